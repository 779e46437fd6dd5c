"""What the searcher says of a chart's documents and cells, and the leads that follow from it."""

import datetime
from typing import Annotated, Literal

from pydantic import Field

from plugin_api.api.search import Model

Verdict = Literal["disclosed", "partly disclosed", "not disclosed"]
Category = Literal["X", "Y", "A", "P", "E"]
Source = Literal["translation", "drawing"]
"""A quotation that is not the document's own text is the searcher's translation, or from a drawing."""
SheetNumber = Annotated[int, Field(ge=1)]
Turn = Literal[0, 90, 180, 270]
"""In degrees, clockwise."""


class CitedPassage(Model):
    location: str = ""
    passage: str = ""
    source: Source | None = None
    """Unless this is given, the passage must stand in the document."""
    sheet: SheetNumber | None = None
    """A drawing sheet of the document, which the report prints."""
    turn: Turn = 0
    """How far the report turns the sheet, clockwise."""
    check: Literal["checked", "unchecked"] | None = None
    """Whether the passage was compared with the document. claimrank sets it."""
    suggested: bool = False
    """An assistant gave it, and no person has confirmed it. Of a whole finding: this holds for some part."""


class Review(CitedPassage):
    verdict: Verdict | None = None
    citations: list[CitedPassage] = Field(default_factory=list)
    """Further passages."""
    comment: str = ""
    confirmed: list[Literal["verdict", "comment"]] = Field(default_factory=list)
    """In a finding that is `suggested`: which of these two are a person's. Each citation says so itself."""
    by: str | None = None
    """In a matter: who changed the finding last, suggestions aside."""
    at: datetime.datetime | None = None

    @property
    def cited(self) -> list[CitedPassage]:
        return [one for one in (self, *self.citations) if one.location or one.passage or one.sheet]

    def part(self, *, suggested: bool) -> "Review":
        """Only what is an assistant's suggestion, or only what is the searcher's own."""
        names = [name for name in ("verdict", "comment") if self._is_suggested(name) == suggested]
        citations = [one for one in self.cited if one.suggested == suggested]
        return Review(citations=citations, **{name: getattr(self, name) for name in names})

    @property
    def own_verdict(self) -> Verdict | None:
        return None if self._is_suggested("verdict") else self.verdict

    def _is_suggested(self, name: str) -> bool:
        return self.suggested and name not in self.confirmed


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
