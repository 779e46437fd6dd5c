"""A chart. The machine fills in everything but `review`, `category` and `comment`, which are the user's."""

import datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from plugin_api.api.search import Claim, ClaimRequest, Id, Model, Reference, SearchedClaim

MAX_DOCUMENTS = 100
MAX_ELEMENTS = 200

Status = Literal["found", "not found", "not assessed"]
Verdict = Literal["disclosed", "partly disclosed", "not disclosed"]


class SearchRun(Model):
    """One search, as the record shows it."""

    at: datetime.datetime
    claim: str | None = None
    query: str | None = None
    filters: list[str]
    matched: int
    reranked: int
    model: str | None = None
    final: bool = True
    """False for a search that was cancelled."""


class ChartRequest(ClaimRequest):
    ids: Annotated[list[Id], Field(min_length=1, max_length=MAX_DOCUMENTS)]
    """The stored documents to chart."""
    elements: Annotated[list[Claim], Field(min_length=1, max_length=MAX_ELEMENTS)] | None = None
    """The user's own split of the claim."""
    searches: list[SearchRun] = Field(default_factory=list, max_length=5_000)
    """The searches that found the documents, for the record."""


class Element(Model):
    label: str
    """The claim's number and a letter."""
    text: str
    added: bool = False
    """Part of what a dependent claim adds."""


class Quote(Model):
    text: str
    """Verbatim."""
    location: str
    paragraph: str | None
    piece: int | None
    """Null in the abstract or the claims of a record that has a description."""
    matches: list[str]


class Review(Model):
    verdict: Verdict | None = None
    passage: str = ""
    location: str = ""
    comment: str = ""


class Cell(Model):
    status: Status
    reason: str | None = None
    """Why it was not assessed."""
    passage: Quote | None = None
    nearest: Quote | None = None
    """Where nothing was found, the passage that came closest."""
    score: float | None = None
    alternatives: list[str] = Field(default_factory=list)
    """Of each list in the element, the member that the passage comes closest to."""
    review: Review | None = None

    @property
    def covers(self) -> bool:
        """The user's verdict, or else the machine's."""
        verdict = self.review and self.review.verdict
        return verdict == "disclosed" if verdict else self.status == "found"


class Column(Reference):
    too_late: bool = False
    """Its dates rule it out as prior art."""
    cells: list[Cell]
    """One for each element."""
    category: Literal["X", "Y", "A"] | None = None
    comment: str = ""


class Pair(Model):
    """A lead for inventive step; whether anyone would combine the two is for the user to judge."""

    documents: tuple[str, str]
    covered: int
    adds: list[str]
    """The elements that the second document adds to the first."""
    missing: list[str]
    note: str | None


class OfficeCoverage(Model):
    office: str
    documents: int
    first: datetime.date | None
    last: datetime.date | None
    without_description: int
    not_english: int


class Record(Model):
    """What was searched, and what was not."""

    date: datetime.date
    patent: str | None
    before: datetime.date | None
    model: str
    threshold: float
    searches: list[SearchRun]
    coverage: list[OfficeCoverage]
    drawings_searched: Literal[False] = False


class Chart(Model):
    claim: SearchedClaim
    elements: Annotated[list[Element], Field(max_length=MAX_ELEMENTS)]
    documents: Annotated[list[Column], Field(max_length=MAX_DOCUMENTS)]
    pairs: list[Pair]
    record: Record
    warnings: list[str]

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        if any(len(column.cells) != len(self.elements) for column in self.documents):
            raise ValueError("each document needs one cell for each element")
        return self
