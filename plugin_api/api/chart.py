"""A chart. The machine fills in everything but `review`, `category` and `comment`, which are the user's."""

from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, computed_field, model_validator

from plugin_api.api.findings import Category, CitedPassage, FurtherFinding, Lead, Review, Verdict
from plugin_api.api.record import ChartHeading, SearchRecord, SearchRun
from plugin_api.api.search import ClaimRequest, Day, Id, Model, Reference, Request, SearchedClaim, TypedClaim

MAX_DOCUMENTS = 100
MAX_ELEMENTS = 500
MAX_TEXT_CHARACTERS = 5_000_000

BOILERPLATE = "the element is only boilerplate"
"""The reason for which such an element is not assessed."""

Status = Literal["found", "possible", "conflicts", "not found", "not assessed"]
OwnSplit = Annotated[list[TypedClaim], Field(min_length=1, max_length=MAX_ELEMENTS)]


class GivenText(Request):
    """A document that is not in the store."""

    text: Annotated[str, Field(max_length=MAX_TEXT_CHARACTERS)]
    """A blank line ends a paragraph."""
    id: Id | None = None
    """What the chart calls it: "Text 1" and so on if unset."""
    title: str = ""
    published: Day | None = None


def _given_text(value: Any) -> Any:
    return {"text": value} if isinstance(value, str) else value


TextOrDocument = Annotated[GivenText, BeforeValidator(_given_text, json_schema_input_type=GivenText | str)]


class SplitRequest(ClaimRequest):
    """The claims that give a chart its rows."""

    claim_numbers: list[Annotated[int, Field(ge=1)]] = Field(default_factory=list, max_length=MAX_ELEMENTS)
    """Several claims in one chart, in place of `claim_number`."""
    dependents: bool | None = None
    """Add rows for what the dependent claims add. If unset, only with the claim number "all"."""
    elements: OwnSplit | None = None
    """The user's own split of all that is charted."""
    splits: dict[int, OwnSplit] = Field(default_factory=dict, max_length=MAX_ELEMENTS)
    """The user's own split of single claims, by number. The other claims are split by the machine."""
    keep: list[TypedClaim] = Field(default_factory=list, max_length=MAX_ELEMENTS)
    """Puts back as rows the `omitted` statements of a disclosure that have one of these texts in them."""

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.claim_number and self.claim_numbers:
            raise ValueError("give claim_number or claim_numbers, not both")
        if self.elements and self.splits:
            raise ValueError("give elements or splits, not both")
        return self


class CoverRequest(SplitRequest):
    id: Id
    """A stored document."""


class ChartRequest(SplitRequest):
    ids: list[Id] = Field(default_factory=list, max_length=MAX_DOCUMENTS)
    """The stored documents to chart."""
    texts: list[TextOrDocument] = Field(default_factory=list, max_length=MAX_DOCUMENTS)
    """Documents to chart that are not in the store. They are not stored."""
    searches: list[SearchRun] = Field(default_factory=list, max_length=5_000)
    """The searches that found the documents, for the record."""
    heading: ChartHeading = ChartHeading()

    @model_validator(mode="after")
    def _has_documents(self) -> Self:
        if not 0 < len(self.ids) + len(self.texts) <= MAX_DOCUMENTS:
            raise ValueError(f"give 1 to {MAX_DOCUMENTS} documents to chart, as ids or texts")
        return self


class Element(Model):
    label: str
    """Unique in the chart: "1a", or "1(b)" where the claim letters its steps, or "F1" in a disclosure."""
    text: str
    claim: int | None = None
    """The number of the claim that it stands in."""
    added: bool = False
    """Part of what a dependent claim adds."""
    depends_on: int | None = None
    """The claim that its own claim refers to."""
    refers_to: list[int] = Field(default_factory=list)
    """Every claim that its own claim names, whether the chart has it or not."""
    known: bool = False
    """In the part of a two-part claim that the applicant admits to be known."""


class Quote(Model):
    text: str
    """Verbatim."""
    location: str
    paragraph: str | None
    piece: int | None
    """Null in the abstract or the claims of a record that has a description."""
    matches: list[str]
    background: bool = False
    """It only describes or criticises earlier work."""


class ValueComparison(Model):
    """A number or range of the element, beside what the passage says of the same thing."""

    claimed: str
    disclosed: str | None = None
    outcome: Literal["overlaps", "conflicts", "unclear", "missing"]
    """Unclear: the passage's value may belong to something else, or cannot be converted."""
    overlap: str | None = None
    """The part that two ranges share, in the claim's unit."""


class Cell(Model):
    status: Status
    reason: str | None = None
    """Why it was not assessed."""
    passage: Quote | None = None
    """For found, possible and conflicts."""
    nearest: Quote | None = None
    """Where nothing was found, the passage that came closest."""
    score: float | None = None
    alternatives: list[str] = Field(default_factory=list)
    """Of each list in the element, a member that the passage has."""
    values: list[ValueComparison] = Field(default_factory=list)
    lacks: list[str] = Field(default_factory=list)
    """The telling words of the element that the passage lacks, as the element spells them."""
    notes: list[str] = Field(default_factory=list)
    """The values, the alternatives, a background passage and each doubt, in sentences."""
    review: Review | None = None
    includes: list[int] = Field(default_factory=list)
    """If the row names another claim and nothing of its own is missing: the places of that claim's rows."""

    @property
    def verdict(self) -> Verdict | None:
        """The searcher's. An assistant's counts for nothing until it is confirmed."""
        return self.review.own_verdict if self.review else None

    @property
    def counts(self) -> bool:
        """Whether the document covers the element: by the searcher's verdict, or else by the machine."""
        if self.verdict:
            return self.verdict == "disclosed"
        return self.status == "found" and not (self.passage and self.passage.background)


class Column(Reference):
    too_late: bool = False
    """Its dates rule it out as prior art."""
    undated: bool = False
    """Not even its year of publication is known."""
    published_in: str | None = None
    """The year or month, where the day is unknown."""
    warning: str | None = None
    cells: list[Cell]
    """One for each element."""
    category: Category | None = None
    comment: str = ""
    suggested: dict[Literal["mark", "category", "comment"], str] = Field(default_factory=dict)
    """What an assistant has said of the document, and no person has confirmed."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def left_out(self) -> str | None:
        """Why the leads for inventive step do not use it."""
        if self.too_late:
            return "not prior art"
        if self.category == "E":
            return "category E"
        if self.art == "undated" or (self.undated and not self.art):
            return None if self.category in ("X", "Y") else "undated"
        return self.art if self.art == "earlier-filed" else None


class Split(Model):
    """The claims of a chart, and its rows."""

    claim: SearchedClaim
    """The first of `claims`."""
    claims: list[SearchedClaim] = Field(default_factory=list)
    """The claims that were asked for. Dependent claims that were added have only rows."""
    disclosure: bool = False
    """The text was read as an invention disclosure in plain words."""
    elements: Annotated[list[Element], Field(max_length=MAX_ELEMENTS)]
    omitted: list[str] = Field(default_factory=list)
    """What a disclosure says that is in no row, such as headings and background. A search uses it too."""
    warnings: list[str]

    @model_validator(mode="after")
    def _at_least_the_first(self) -> Self:
        self.claims = self.claims or [self.claim]
        return self


class Cover(Model):
    """Which elements one document covers."""

    id: str
    elements: list[Element]
    cells: list[Cell]


class Chart(Split):
    heading: ChartHeading = ChartHeading()
    documents: Annotated[list[Column], Field(max_length=MAX_DOCUMENTS)]
    pairs: list[Lead]
    """The leads for inventive step."""
    further_findings: list[FurtherFinding] = Field(default_factory=list)
    """A matter's findings that have no cell in this chart."""
    record: SearchRecord

    @computed_field  # type: ignore[prop-decorator]
    @property
    def lead_note(self) -> str | None:
        """Which documents the leads leave out."""
        left_out = [f"{column.id} ({column.left_out})" for column in self.documents if column.left_out]
        return f"Left out of the leads: {', '.join(left_out)}." if left_out else None

    @property
    def citations(self) -> list[tuple[str, str, CitedPassage]]:
        """Those of all findings, each after its document and its element."""
        reviews = [
            (column.id, element.label, cell.review)
            for column in self.documents
            for element, cell in zip(self.elements, column.cells, strict=True)
            if cell.review
        ]
        reviews += [(one.document, f"“{one.element}”", one.review) for one in self.further_findings]
        return [(id, element, cited) for id, element, review in reviews for cited in review.cited]

    @model_validator(mode="after")
    def _is_a_grid(self) -> Self:
        if any(len(column.cells) != len(self.elements) for column in self.documents):
            raise ValueError("each document needs one cell for each element")
        return self
