"""A matter is a set of small entries, each saved by itself. These are its requests and results."""

import datetime
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, JsonValue, computed_field, field_serializer, model_validator

from indexer.stores.protocol import FACET_VALUES
from plugin_api.actor import is_assistant
from plugin_api.api.chart import Chart, OwnSplit
from plugin_api.api.findings import Category, SheetNumber, Source, Turn, Verdict
from plugin_api.api.listed_matter import ListedMatter
from plugin_api.api.record import SearchRun
from plugin_api.api.search import MAX_CLAIM_CHARACTERS, Id, Ids, Model, Request, SearchRequest, SearchResult

MAX_CHANGES = 1_000
MAX_RELATIVES = 1_000
MAX_ENTRIES = 1_000_000
"""More than a full matter can hold."""
SEARCH_NAME = r"^S[1-9][0-9]{0,5}$"

Line = Annotated[str, Field(max_length=500)]
LongText = Annotated[str, Field(max_length=MAX_CLAIM_CHARACTERS)]
EntryKey = Annotated[tuple[LongText, ...], Field(min_length=1, max_length=4)]
"""The kind of entry, then what it is about: `["verdict", "US5643588A", "a coolant valve"]`."""
SearchName = Annotated[str, Field(pattern=SEARCH_NAME)]
ExportFormat = Literal["docx", "html", "xlsx", "csv", "marks", "searches"]
Unplaced = Literal["print", "leave-out"]


class Mark(Request):
    """The server fills in the title and the relatives where a change leaves them out."""

    mark: Literal["relevant", "seen"]
    family: list[Id] = Field(default_factory=list, max_length=MAX_RELATIVES)
    """The relatives that the hit stood for."""
    title: LongText = ""


class SavedSplit(Request):
    """The user's own elements for a claim."""

    elements: OwnSplit
    claim: LongText = ""
    """The matter's claim or patent at the time, to tell whether it has changed. Empty: as it is now."""


class SavedCitation(Request):
    location: LongText = ""
    passage: LongText = ""
    """It must stand in the document, unless `source` is given."""
    source: Source | None = None
    sheet: SheetNumber | None = None
    """A drawing sheet of the document, which the report prints."""
    turn: Turn | None = None
    """How far the report turns the sheet, clockwise."""


class Inherited(Model):
    """What a search took from its matter. It keeps these, whatever the matter becomes."""

    before: datetime.date | None = None
    against: Id | None = None

    def added_to(self, request: SearchRequest, *, dated: bool = True) -> SearchRequest:
        taken = self.model_dump(exclude_none=True)
        if not dated and taken.pop("before", None):
            taken["published_only"] = False  # It went with that date.
        return request.model_copy(update=taken)


class SavedSearch(SearchRun):
    request: SearchRequest | None
    """As it was asked. Null for a search of the page's first format, which kept only its description."""
    inherited: Inherited = Inherited()
    hits: list[Id] = Field(default_factory=list)
    """What it has shown, with the relatives that those hits stood for."""

    @model_validator(mode="after")
    def _count_shown(self) -> Self:
        self.shown = len(self.hits) if self.claim and self.request else None
        return self

    @field_serializer("request")
    def _as_asked(self, request: SearchRequest | None) -> dict[str, Any] | None:
        return request.model_dump(mode="json", exclude_defaults=True) if request else None


class NewHit(Model):
    """A document that a watch found."""

    id: Id
    title: str
    applicants: list[str]
    published: datetime.date | None
    art: str | None
    match: str | None
    found: datetime.datetime


class Wording(Model):
    """The claim or the patent, with its date, as it stood until an amendment."""

    source: Literal["claim", "patent"]
    text: LongText
    before: Line = ""


class Members(Model):
    """Who can open the matter. Without this entry, whoever has its id can."""

    owner: str | None
    """Null once the owner has been removed from the server."""
    members: list[str]
    """The owner is among them."""


USER_ENTRIES: dict[str, tuple[tuple[str, ...], Any]] = {
    "name": ((), Line),
    "client": ((), Line),
    "searcher": ((), Line),
    "summary": ((), LongText),  # the searcher's conclusion, which opens the report
    "notes": ((), LongText),  # private: in no report
    # The claim and its date are kept as typed, finished or not. A chart checks them.
    "source": ((), Literal["claim", "patent"]),
    "claim": ((), LongText),
    "patent": ((), Line),
    "claim_number": ((), Line),
    "before": ((), Line),
    "page": (("name",), JsonValue),
    "mark": (("document",), Mark),
    "category": (("document",), Category),
    "comment": (("document",), LongText),
    "split": (("claim number",), SavedSplit),
    "verdict": (("document", "element"), Verdict),
    "remark": (("document", "element"), LongText),
    "citation": (("document", "element", "citation id"), SavedCitation),
    "in_report": (("search",), bool),
    "watched": (("search",), bool),
}
"""Each kind of entry that a caller may write: the other parts of its key, and the type of its value."""

SERVER_ENTRIES: dict[str, tuple[tuple[str, ...], Any]] = {
    "search": (("search",), SavedSearch),
    "new": (("search", "document"), NewHit),
    "wording": (("number",), Wording),
    "members": ((), Members),
}
"""Each kind of entry that the server writes. A caller may delete any but `members`."""


def subject_in(fact: Callable[[str], Any]) -> tuple[str, str]:
    """Whether a matter with these facts is about a "claim" or a "patent", and its text or number."""
    source = fact("source") or ("patent" if fact("patent") and not fact("claim") else "claim")
    return source, (fact(source) or "").strip()


class LastWatch(Model):
    started: datetime.datetime
    recent: int
    """How many records the store had gained in the day before."""
    since: datetime.datetime | None = None
    """This round searches the records that were added from then on."""
    older: int = 0
    """How many of those were more than a day old."""
    reached: str | None = None
    """The last id that it has searched, until it ends."""


class Stamp(Model):
    by: Line | None = None
    """Who changed the entry last: a person, "(command)", "(assistant)" or "(assistant of NAME)".

    Null for someone who had not signed in.
    """
    at: datetime.datetime | None = None
    """Null for a change that an earlier release saved."""


class Entry(Stamp):
    key: EntryKey
    value: JsonValue
    """Null once it is deleted."""
    revision: int
    """The matter's revision when this entry last changed."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def suggested(self) -> bool:
        """An assistant wrote it. Saving the same value confirms it, and deleting rejects it."""
        return is_assistant(self.by) and self.value is not None and self.key[0] in USER_ENTRIES


class Matter(Model):
    matter: str
    """Its id. Unless the matter has members, whoever has the id can read and change it."""
    revision: int
    entries: list[Entry]
    """Oldest change first."""

    def claim_fields(self) -> dict[str, str]:
        """Its own claim or patent, as fields of a request."""
        facts = {entry.key[0]: entry.value for entry in self.entries}
        source, subject = subject_in(facts.get)
        fields = {source: subject, "claim_number": str(facts.get("claim_number") or "").strip().lower()}
        return {name: text for name, text in fields.items() if subject and text}


class NewMatter(Request):
    """Its first entries."""

    name: Line = ""
    client: Line = ""
    source: Literal["claim", "patent", ""] = ""
    claim: LongText = ""
    patent: Line = ""
    claim_number: Line = ""
    before: Line = ""


class ListRequest(Request):
    words: Line = ""
    """Only matters that have each of these in their name, client, searcher, claim, summary or notes."""
    known: list[Line] = Field(default_factory=list, max_length=10_000)
    """The ids of matters that open by their link, to list these too."""


class MatterList(Model):
    matters: list[ListedMatter]


class MatterRequest(Request):
    matter: Line
    """The matter's id. It travels in the body, so that it reaches no log."""


class MembersRequest(MatterRequest):
    add: list[Line] = Field(default_factory=list, max_length=1_000)
    remove: list[Line] = Field(default_factory=list, max_length=1_000)


class ReadRequest(MatterRequest):
    since: Annotated[int, Field(ge=0, le=2**53)] = 0
    """Only the entries that changed after this revision, deleted ones too."""


class Change(Request):
    key: EntryKey
    value: JsonValue
    """Null deletes the entry."""
    base: Annotated[int, Field(ge=0)] = 0
    """The revision of the entry that the caller last saw; 0 if it saw none."""
    seen: Annotated[int, Field(ge=0, le=2**53)] | None = None
    """The matter's revision that the caller had read. With it, taking a document out conflicts with later
    work on that document, and the other way round."""
    suggested: bool = False
    """Saves it as an assistant's suggestion. Undoing a rejection must not confirm what was rejected."""


class ChangeRequest(MatterRequest):
    changes: Annotated[list[Change], Field(max_length=MAX_CHANGES)]


class ChangeOutcome(Entry):
    """An entry as it is stored after a change was tried."""

    status: Literal["saved", "conflict", "refused"]
    """`conflict`: someone else changed it first. To replace their value, send its revision as `base`."""
    reason: str | None = None
    """Why it was refused."""
    clash: Entry | None = None
    """If the conflict is with another entry: that one. To go ahead, send its revision as `seen`."""


class Changed(Model):
    outcomes: list[ChangeOutcome]
    """One for each change, in order."""


class FactsRequest(MatterRequest):
    """Null leaves a fact as it is, and "" clears it."""

    name: Line | None = None
    client: Line | None = None
    searcher: Line | None = None
    summary: LongText | None = None
    notes: LongText | None = None
    claim: LongText | None = None
    patent: Line | None = None
    claim_number: Line | None = None
    before: Line | None = None


class MarkRequest(MatterRequest):
    documents: Annotated[Ids, Field(min_length=1, max_length=MAX_CHANGES)]
    mark: Literal["relevant", "seen", "none"] = "relevant"
    """The report charts the relevant ones. "none" takes the mark away."""
    category: Category | Literal[""] | None = None
    comment: LongText | None = None
    """Null leaves it or the category as it is, and "" clears it."""


class FindingRequest(MatterRequest):
    document: Id
    element: Line
    """Its label in the matter's chart, such as 1b."""
    verdict: Verdict | None = None
    location: LongText = ""
    passage: LongText = ""
    """With `location`, it adds a citation. It must stand in the document, unless `source` is given."""
    source: Source | None = None
    sheet: SheetNumber | None = None
    turn: Turn | None = None
    comment: LongText | None = None
    withdraw: bool = False
    """First delete what an assistant has suggested for this element and document."""


class MatterSearchRequest(MatterRequest):
    request: SearchRequest
    """Its keywords may name the matter's earlier searches: `S1 AND S2 NOT S3`."""
    continues: SearchName | None = None
    """Another page, order or depth of this search. It keeps its number, unless the store has grown since."""


class NumberedResult(SearchResult):
    search: str
    """Its name in the matter: S1, S2, …"""
    presentation: dict[str, JsonValue] = Field(default_factory=dict)
    """The fields of the request that chose this page, order and depth."""


class ResultRequest(MatterRequest):
    search: SearchName


class CountRequest(ResultRequest):
    keywords: Annotated[list[Annotated[str, Field(max_length=2_000)]], Field(max_length=FACET_VALUES)]
    """Such as the `query` of each value of a facet."""


class MatterChartRequest(MatterRequest):
    build: Annotated[int, Field(ge=0)] = 0
    """How many of the pending documents to chart first."""


class MatterChart(Model):
    chart: Chart
    """For the claim, date and splits as they are saved now, with the findings and the leads.

    Its record lists no searches and no coverage; the exports do.
    """
    pending: list[str] = Field(default_factory=list)
    """Relevant documents that are not charted yet for today's claim, date and split."""
    refused: dict[str, str]
    """Relevant documents that cannot be charted, each with the reason."""
    changed_splits: list[int] = Field(default_factory=list)
    """Claims that were reworded after the user split them. The chart still follows that split."""
    row_names: list[str] = Field(default_factory=list)
    """What names each element in the key of a finding: its text, with its place if another row has that."""
    unplaced: list[tuple[str, str]] = Field(default_factory=list)
    """Document and row's name of each finding whose element is no longer in the chart."""
    without_cell: list[tuple[str, str]]
    """Those, and the findings on claims or documents that are not charted."""


class WatchReport(Model):
    """What one watched search has found."""

    search: str
    hits: list[NewHit]
    problem: str | None = None
    """Why it did not finish. The next run makes up for it."""
    remaining: int = 0
    """How many new records it had no time for. Ask again at once, and it goes on with them."""


class MatterExportRequest(MatterRequest):
    format: ExportFormat
    """The report (docx, html), the chart (xlsx, csv), or the marks or the searches as CSV."""
    unplaced: Unplaced | None = None
    """What to do with the findings that have no cell. If unset, they are printed after the charts."""


class MatterFile(Model):
    """A whole matter, without its id and its members."""

    format: Literal["claimrank matter"] = "claimrank matter"
    version: Literal[2, 3, 4] = 4
    entries: Annotated[list[tuple[EntryKey, JsonValue]], Field(max_length=MAX_ENTRIES)]
    """Each key with its value, oldest change first."""
    stamps: list[Stamp] = Field(default_factory=list, max_length=MAX_ENTRIES)
    """Who changed each of them last, and when. Earlier formats have none."""
