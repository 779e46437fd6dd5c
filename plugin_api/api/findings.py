"""What the searcher says of a chart's documents and cells, and the leads that follow from it."""

from typing import Literal

from pydantic import Field

from plugin_api.api.search import Model

Verdict = Literal["disclosed", "partly disclosed", "not disclosed"]
Category = Literal["X", "Y", "A", "P", "E"]


class CitedPassage(Model):
    location: str = ""
    passage: str = ""


class Review(Model):
    verdict: Verdict | None = None
    passage: str = ""
    location: str = ""
    citations: list[CitedPassage] = Field(default_factory=list)
    """Further passages."""
    comment: str = ""

    @property
    def cited(self) -> list[CitedPassage]:
        first = CitedPassage(location=self.location, passage=self.passage)
        return [one for one in (first, *self.citations) if one.location or one.passage]


class FurtherFinding(Model):
    """A finding whose element or document the chart does not have."""

    document: str
    claim: int | None
    element: str
    review: Review


class Lead(Model):
    """A lead for inventive step; whether anyone would combine the two is for the user to judge."""

    documents: tuple[str, str]
    claim: int | None = None
    covered: int
    of: int | None = None
    """How many elements the claim has, boilerplate aside."""
    adds: list[str]
    """The elements that the second document adds to the first."""
    missing: list[str]
    note: str | None
