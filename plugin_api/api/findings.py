"""What the searcher says of a chart's documents and cells, and the leads that follow from it."""

import datetime
from typing import Annotated, Literal

from pydantic import Field

from plugin_api.api.search import Model

Verdict = Literal["disclosed", "partly disclosed", "not disclosed"]
Category = Literal["X", "Y", "A", "P", "E"]
Source = Literal["translation", "drawing"]
"""A quotation that is not the document's own text is the searcher's translation, or from a drawing."""


class CitedPassage(Model):
    location: str = ""
    passage: str = ""
    source: Source | None = None
    """Unless this is given, the passage must stand in the document."""
    check: Literal["checked", "unchecked"] | None = None
    """Whether the passage was compared with the document. claimrank sets it."""


class Review(CitedPassage):
    verdict: Verdict | None = None
    citations: list[CitedPassage] = Field(default_factory=list)
    """Further passages."""
    comment: str = ""
    by: str | None = None
    """In a matter: who changed the finding last."""
    at: datetime.datetime | None = None

    @property
    def cited(self) -> list[CitedPassage]:
        return [one for one in (self, *self.citations) if one.location or one.passage]


class FurtherFinding(Model):
    """A finding whose element or document the chart does not have."""

    document: str
    claim: int | None
    element: str
    review: Review


class Lead(Model):
    """A lead for inventive step; whether anyone would combine its documents is for the user to judge."""

    documents: Annotated[tuple[str, ...], Field(min_length=1, max_length=2)]
    """The main document, and then its partner, unless no document adds anything to it."""
    claim: int | None = None
    covered: int
    of: int | None = None
    """How many elements the claim has, boilerplate aside."""
    adds: list[str]
    """The elements that the second document adds to the first."""
    missing: list[str]
    note: str | None
