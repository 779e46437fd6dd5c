"""The search request and its result, shared by the command, the routes, the page and the client."""

import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from indexer.records.art import Label
from indexer.records.classes import canonical_filter
from indexer.records.dates import parse_date
from indexer.records.patent import Citation, Related
from indexer.stores.protocol import ReadFrom, Sort
from reranker.ranking.closeness import Match
from reranker.ranking.scores import Score

MAX_CLAIM_CHARACTERS = 100_000
MAX_IDS = 50_000
DEFAULT_CANDIDATES = 100
HITS_FOR_GROUPS = 20

ClaimNumber = Annotated[int, Field(ge=1)] | Literal["all"]
Read = Literal[ReadFrom, "another language"]
Marks = dict[str, int | None]
"""Words and phrases as a text writes them, each with the index of its concept."""


def _claim(text: str) -> str:
    if len(text) > MAX_CLAIM_CHARACTERS:
        raise ValueError(f"it has {len(text):,} characters; the limit is {MAX_CLAIM_CHARACTERS:,}")
    if not any(map(str.isalnum, text)):
        raise ValueError("it is empty; give the text of a patent claim")
    return text.strip()


def _day(value: Any) -> Any:
    # Left to pydantic, 20130416 would be a count of seconds.
    return parse_date(str(value)) if isinstance(value, str | int | float) else value


def _moment(value: Any) -> Any:
    """A day, or a time of day. A time with no zone is in UTC."""
    if isinstance(value, str) and ":" in value:
        value = datetime.datetime.fromisoformat(value.strip())
    if isinstance(value, datetime.datetime):
        return value.replace(tzinfo=value.tzinfo or datetime.UTC)
    return _day(value)


def _one_or_many(value: Any) -> Any:
    return [] if value is None else [value] if isinstance(value, str) else value


def _classes(entries: list[str]) -> list[str]:
    codes = (code for entry in entries for code in entry.replace(";", ",").strip(", ").split(","))
    return list(dict.fromkeys(map(canonical_filter, codes)))


TypedClaim = Annotated[str, AfterValidator(_claim)]
Day = Annotated[datetime.date, BeforeValidator(_day)]
Moment = Annotated[datetime.date | datetime.datetime, BeforeValidator(_moment)]
Id = Annotated[str, Field(min_length=1, max_length=500)]
Ids = Annotated[list[Id], Field(max_length=MAX_IDS), BeforeValidator(_one_or_many)]
Classes = Annotated[list[str], Field(max_length=200), BeforeValidator(_one_or_many), AfterValidator(_classes)]


class Model(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Request(Model):
    # A misspelt filter must not be ignored.
    model_config = ConfigDict(extra="forbid", hide_input_in_errors=True)


class ClaimRequest(Request):
    """The claim, and the date that art must precede."""

    claim: TypedClaim | None = None
    """One claim, or a numbered claim set."""
    patent: Id | None = None
    """A stored patent, whose claim is searched up to its filing date. If it has none, its abstract is."""
    claim_number: ClaimNumber | None = None
    """The first live independent claim if unset; "all" is every independent claim."""
    before: Day | None = None
    published_only: bool = False
    """Drop earlier-filed and undated documents."""

    @model_validator(mode="after")
    def _one_claim(self) -> Self:
        if self.claim and self.patent:
            raise ValueError("give a claim or a patent, not both")
        if self.claim_number and not (self.claim or self.patent):
            raise ValueError("a claim number needs a patent or a claim set")
        return self


class SearchRequest(ClaimRequest):
    query: str | None = None
    """Keywords that every hit must satisfy. Without a claim, a plain Boolean search."""
    any_date: bool = False
    """Take no date from the matter or the patent. In a matter, also keep its patent's family."""
    against: Id | None = None
    """A stored patent whose claim is not searched. Its family is left out, and its dates label the art."""
    ipc: Classes = []
    cpc: Classes = []
    added_since: Moment | None = None
    """Indexed or changed since this day or moment, in UTC."""
    within: Ids | None = None
    exclude: Ids = []
    like: Annotated[Ids, Field(max_length=50)] = []
    """Documents known to be relevant. They widen the search and are left out of it. They need no claim."""
    collapse: bool = True
    """Show one member of each family."""
    top: Annotated[int, Field(ge=1, le=10_000)] = 10
    offset: Annotated[int, Field(ge=0, le=1_000_000)] = 0
    candidates: Annotated[int, Field(ge=1, le=1_000_000)] | Literal["all"] | None = None
    """How many documents are ranked. If unset, 100 are, and the other matches follow in keyword order."""
    sort: Sort = "relevance"
    """By publication date: all matches of the keywords or, with none, the candidates of the claim."""
    facets: bool = False
    """Count the same documents by applicant, inventor, class, year, country and language."""
    score: Score = "fused"
    budget: Annotated[int, Field(ge=1, le=10**9)] | None = None
    """How many (claim, piece) pairs the model may score."""
    exhaustive: bool = False
    no_rerank: bool = False
    exact: bool = False
    """After the budget is spent, read the hits shown in full."""

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        self.query = self.query if self.query and self.query.strip() else None
        if not (self.has_text or self.query or self.ipc or self.cpc):
            raise ValueError("give a claim, a patent, keywords or a class to search for")
        if self.any_date and (self.before or self.published_only):
            raise ValueError("any-date cannot go with a date or with published-only")
        if (self.budget is not None) + self.exhaustive + self.no_rerank > 1:
            raise ValueError("choose one of budget, exhaustive and no-rerank")
        if not self.reranks and (self.score != "fused" or self.exact or self.exhaustive or self.budget):
            reason = "cannot go with no-rerank" if self.no_rerank else "need a claim"
            raise ValueError(f"score, budget, exhaustive and exact use the model, so they {reason}")
        if self.exact and self.sort != "relevance":
            raise ValueError("exact reads the best hits in full, so it cannot go with a sort by date")
        return self

    @property
    def has_text(self) -> bool:
        """False for a plain keyword search."""
        return bool(self.claim or self.patent or self.like)

    @property
    def reranks(self) -> bool:
        return self.has_text and not self.no_rerank

    @property
    def sorts_all_matches(self) -> bool:
        """Whether the engine orders by date. A claim with no keywords has only its candidates sorted."""
        return self.sort != "relevance" and bool(not self.has_text or (self.query and not self.candidates))

    @property
    def ranks_candidates(self) -> bool:
        return self.has_text and not self.sorts_all_matches

    @property
    def reads_in_full(self) -> bool:
        return self.exhaustive or self.exact

    @property
    def page_end(self) -> int:
        return self.offset + self.top

    @property
    def candidate_limit(self) -> int | None:
        return None if self.candidates == "all" else self.candidates or DEFAULT_CANDIDATES

    @property
    def lists_all_matches(self) -> bool:
        """Whether the other matches follow the candidates."""
        return not self.candidates and (self.sort == "relevance" or self.sorts_all_matches)

    @property
    def matches_needed(self) -> int | None:
        """How many are loaded at first: the candidates, or an early page and one match after it."""
        if not self.lists_all_matches:
            return self.candidate_limit
        uses_candidates = self.ranks_candidates and (self.reranks or self.facets)
        early = (self.page_end if self.offset < DEFAULT_CANDIDATES else DEFAULT_CANDIDATES) + 1
        return max(early, DEFAULT_CANDIDATES if uses_candidates else HITS_FOR_GROUPS)


class Scores(Model):
    """The model's scores are null where it read nothing. None is a probability of anticipation."""

    fused: float | None = None
    label: float | None = None
    sigmoid: float | None = None
    best: float | None = None
    embedding: float | None = None
    lexical: float


class PieceCount(Model):
    scored: int
    total: int


class Passage(Model):
    paragraph: str | None
    """The printed number of its first paragraph, where the publication has one."""
    text: str
    probability: float | None
    """Null for a passage chosen by its words alone."""
    location: str
    """How to cite it: paragraph numbers, or else the section and opening words."""
    piece: int | None
    """Null in the English abstract or claims of a foreign record."""
    excerpt: str
    """A few lines of it, for a list."""
    matches: list[str]
    """Its words that the claim or the keywords also have."""


class Member(Model):
    """Another publication of a family."""

    id: str
    published: datetime.date | None = None
    art: Label | None = None
    art_note: str | None = None
    in_store: bool = True


class Reference(Model):
    """What a searcher needs to cite a document."""

    id: str
    title: str
    applicants: list[str]
    published: datetime.date | None
    filed: datetime.date | None
    priority: datetime.date | None
    art: Label | None
    """Null when no date was given."""
    art_note: str | None
    published_as: Member | None
    """The earlier publication of the same application that makes it art."""
    read: Read
    """The text that there is to assess."""
    note: str | None
    """Says so if that is less than a description in English."""


class Links(Model):
    """The patent's pages at other sites, which have its drawings."""

    espacenet: str
    google_patents: str


class Hit(Reference):
    rank: int
    match: Match | None
    """How close it is to the claim, whatever its rank. Null where the model read nothing."""
    reasons: list[str]
    """Why it is among the hits."""
    claim_number: int | None
    """The claim for which it does best."""
    inventors: list[str]
    language: str | None = None
    """Of its text, as a code such as en or de."""
    english_relative: Member | None = None
    """For a foreign hit, a member of its family in English. It may be too late to be art itself."""
    links: Links | None
    """Null for non-patent literature."""
    sheets: int = 0
    """How many drawing sheets the store has of it. They are shown, and not searched."""
    abstract: str
    borrowed_abstract: str = ""
    """A relative's English abstract. It helps to find the record, and is no evidence of what it discloses."""
    abstract_from: str | None = None
    """That relative's number."""
    ipc: list[str]
    cpc: list[str]
    score: float | None
    """The score that the hits are ordered by. In a reranked search, null where the model read nothing."""
    scores: Scores
    pieces: PieceCount
    passages: list[Passage]
    strip: list[tuple[int, float]]
    """Index and probability of each piece that the model read."""
    family: list[Member]
    """Its relatives that pass the filters, for which it stands."""
    cited: Citation | None
    """Set if the searched patent already cites it or a relative."""
    followed: Citation | None = None
    """The citation by which `cites=` or `citedby=` found it."""
    marks: Marks = {}
    """What to mark in its title and its first excerpt."""


class SearchedClaim(Model):
    text: str
    """With the claims that it depends on."""
    number: int | None
    chain: list[int]
    limitation: str | None
    """What a dependent claim adds."""
    disclosure: bool = False
    """The text is no claim but an invention disclosure, and all of it is searched."""


class Filing(Model):
    """An earlier application, as a reader should see it."""

    date: datetime.date | None
    number: str
    role: str


class SearchedPatent(Model):
    """The patent whose claim is searched."""

    id: str
    title: str
    filed: datetime.date | None
    priority: datetime.date | None
    priority_chain: list[Related]
    filings: list[Filing]
    """The priority chain in words."""
    relatives: list[Member]
    """Its own family is left out of the ranking, but these came out early enough to count, or may have."""
    cited_not_in_store: list[str]


class Group(Model):
    scheme: Literal["ipc", "cpc"]
    code: str
    hits: int


class Facet(Model):
    value: str
    count: int
    query: str
    """The keywords that narrow a search to this value."""


class SearchResult(Model):
    matched: int
    """Publications that pass the filters and share a word with the claim."""
    matched_more: bool
    """The engine stopped counting, so there are more than `matched`. Never so with keywords."""
    has_more: bool
    """Another page follows."""
    candidates: int
    """How many of them were ranked."""
    reranked: int
    """How many of them the model read, in whole or in part."""
    pairs: int
    budget: int | None
    """About how many pairs the model will score."""
    model: str | None
    query: str | None
    """The keywords as parsed."""
    filters: list[str]
    """The other filters, in words, for the record of the search."""
    claim: SearchedClaim | None
    claims: list[SearchedClaim]
    """Every claim that was searched; `claim` is the first."""
    other_claims: list[int]
    """The independent claims that were not searched."""
    nothing_close: bool
    """The model has finished. No document that it read is close, and none that it did not read comes near."""
    nothing_close_note: str | None = None
    """Then: what limited the search, and what to try next."""
    without_vector: int = 0
    """Stored records that could not be found by their meaning. 0 for a search that uses no model."""
    before: datetime.date | None
    patent: SearchedPatent | None
    unclassified: int
    """Records that a class filter passed over because they have no class."""
    not_in_store: list[str]
    """Numbers in `within` that the store lacks."""
    cited_not_in_store: list[str] = []
    """What `citedby=` would have found too, if the store had it."""
    main_groups: list[Group]
    """The most common ones among the top hits."""
    facets: dict[str, list[Facet]] | None
    """`applicant`, `inventor`, `cpc`, `year`, `country` and `language`, each largest first."""
    class_titles: dict[str, str]
    """The titles of the classes in this result, if the scheme is loaded."""
    warnings: list[str]
    final: bool
    hits: list[Hit]
