"""The record: one publication, in the shape of the native JSON Lines format.

Validation makes ids, classes and dates canonical, so a record is the same whichever file it came from.
"""

import datetime
import json
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    model_validator,
)

from indexer.claims.splitting import split_claims, split_paragraphs, without_cancelled
from indexer.records.classes import canonical_class, split_classes
from indexer.records.dates import earliest_day, parse_date, partial_date, period
from indexer.records.language import language_code
from indexer.records.numbers import application_key, canonical_id, parse_id

MAX_ID_BYTES = 500  # a cluster refuses a document id above 512
_PRINTED_NUMBER = re.compile(r"\[(\d{4,5})\]\s*(?=\S)")


def _date(parse: Callable[[str], datetime.date]) -> BeforeValidator:
    def read(value: Any) -> Any:
        # A number is 20130416, never a count of seconds, as pydantic would have it.
        if not isinstance(value, str | int | float):
            return value
        text = str(value).strip()
        if re.fullmatch(r"(?:19|20)\d\d-\d\d-(?!00)\d\d", text):
            return text
        return parse(text) if text else None

    return BeforeValidator(read)


def _list(split: Callable[[str], list[str]]) -> BeforeValidator:
    return BeforeValidator(lambda value: split(value) if isinstance(value, str) else value)


def _classes(codes: list[str]) -> list[str]:
    return list(dict.fromkeys(canonical_class(code) for code in codes if code.strip()))


def _names(names: list[str]) -> list[str]:
    return list(dict.fromkeys(name for name in names if name))


def _id(text: str) -> str:
    if not text or len(text.encode()) > MAX_ID_BYTES:
        raise ValueError(f"must be 1 to {MAX_ID_BYTES} bytes long")
    return canonical_id(text)


LesserSource = Literal["table", "docdb", "document"]
"""What ranks below an office's file and a native record: an export, DOCDB, or a text, PDF or Word file."""

_ExactDay = Annotated[datetime.date | None, _date(parse_date)]
# Rounding a filing date down can only bring a document into a search, never keep it out.
_EarliestDay = Annotated[datetime.date | None, _date(earliest_day)]
_CanonicalId = Annotated[str, AfterValidator(_id)]
_ClassList = Annotated[list[str], _list(split_classes), AfterValidator(_classes)]
_NameList = Annotated[list[str], _list(lambda text: text.split(";")), AfterValidator(_names)]


class _Part(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, str_strip_whitespace=True, defer_build=True)


def _from_text(field: str) -> BeforeValidator:
    return BeforeValidator(lambda value: {field: value} if isinstance(value, str) else value)


# Not a model: a patent has hundreds, and a model is several times slower to pickle.
@dataclass
class Paragraph:
    text: str
    number: str | None = None
    """Only where the publication prints one."""
    page: int | None = None
    """Where it starts in a PDF, counted from the file's first page."""

    def __post_init__(self) -> None:
        if not self.number and (found := _PRINTED_NUMBER.match(self.text)):
            self.number, self.text = found[1], self.text[found.end() :]

    def to_native(self) -> str | dict[str, Any]:
        place = {name: value for name, value in (("number", self.number), ("page", self.page)) if value}
        return place | {"text": self.text} if place else self.text


class Related(_Part):
    """An earlier application that this one draws a date from."""

    number: str
    kind: str | None = None
    """priority, provisional, pct, continuation, continuation-in-part, division, reissue or parent."""
    date: _EarliestDay = None
    publication: _CanonicalId | None = None
    """The number under which it was granted or published, where the record says."""


class Publication(_Part):
    """An earlier publication of the same application."""

    id: _CanonicalId
    date: _ExactDay = None


class Citation(_Part):
    id: Annotated[str, AfterValidator(canonical_id)]
    """A publication number, or the reference to a paper as printed."""
    by: str | None = None
    """examiner, applicant, third-party, opponent, or other (anyone but the examiner)."""
    category: str | None = None


class DocdbVersion(_Part):
    """Which of DOCDB's deliveries of a publication this is."""

    date: _ExactDay = None
    weekly: bool = False
    """From a week's changes, and not from the back file."""
    key: str | None = None
    """DOCDB's `doc-id`, which tells apart its records that have one publication number."""
    family: str | None = None
    """It joins the family also where another source has given the record a family number of its own."""

    @property
    def is_delivery(self) -> bool:
        """False for an answer of the Open Patent Services."""
        return self.weekly or self.date is not None


class Patent(_Part):
    id: _CanonicalId
    title: str = ""
    abstract: str = ""
    borrowed_abstract: str = ""
    """A relative's English abstract. It helps to find the record, and is no evidence of what it discloses."""
    abstract_from: Annotated[str, AfterValidator(canonical_id)] | None = None
    """That relative's number."""
    claims: Annotated[list[str], _list(split_claims), AfterValidator(without_cancelled)] = []
    description: Annotated[
        list[Annotated[Paragraph, _from_text("text")]],
        _list(split_paragraphs),
        AfterValidator(lambda paragraphs: [p for p in paragraphs if p.text]),
    ] = []
    published: _ExactDay = None
    published_in: Annotated[str | None, Field(pattern=r"^(1[6-9]|20)[0-9]{2}(-(0[1-9]|1[0-2]))?$")] = None
    """The year or month, where the day of publication is unknown."""
    filed: _EarliestDay = None
    priority: _EarliestDay = None
    application: str | None = None
    related: list[Annotated[Related, _from_text("number")]] = []
    also_published: list[Annotated[Publication, _from_text("id")]] = []
    ipc: _ClassList = []
    cpc: _ClassList = []
    family: str | None = None
    language: Annotated[str, AfterValidator(language_code)] | None = None
    """Of the text that the model would read."""
    applicants: _NameList = []
    inventors: _NameList = []
    citations: list[Annotated[Citation, _from_text("id")]] = []
    extra: dict[Annotated[str, StringConstraints(strip_whitespace=False)], Any] = {}
    """The user's own data, stored and returned untouched."""
    sources: dict[str, LesserSource] = {}
    """The fields that came neither from an office's file nor from a native record."""
    docdb: DocdbVersion | None = None
    origin: str | None = None
    """A digest of its file's path, for a record whose id means something only in that file."""

    @model_validator(mode="before")
    @classmethod
    def _absent_and_partial(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        data = {name: value for name, value in data.items() if value is not None}
        if isinstance(filled := data.pop("filled", None), list):  # how store format 1 noted a table's fields
            data.setdefault("sources", dict.fromkeys(map(str, filled), "table"))
        if isinstance(day := data.get("published"), str | int) and (part := partial_date(str(day))):
            data |= {"published": None, "published_in": part}
        if data.get("abstract_from") and not data.get("borrowed_abstract"):
            data["borrowed_abstract"] = data.pop("abstract", "")
        return data

    @model_validator(mode="after")
    def _derive(self) -> Self:
        office = self.office or ""
        self.application = application_key(self.application or "", office) or None
        self.family = self.family or None
        self.abstract_from = (self.abstract_from or "a relative") if self.borrowed_abstract else None
        for link in self.related:
            link.number = application_key(link.number, "" if link.kind in (None, "priority") else office)
        dates = [self.priority, *(link.date for link in self.related)]
        self.priority = min(filter(None, dates), default=None)
        return self

    @property
    def office(self) -> str | None:
        """None for non-patent literature."""
        number = parse_id(self.id)
        return number.office if number else None

    @property
    def kind(self) -> str | None:
        number = parse_id(self.id)
        return number.kind or None if number else None

    @property
    def summary(self) -> str:
        """The title and the abstract."""
        return f"{self.title}\n{self.abstract}".strip()

    @property
    def publication_days(self) -> tuple[datetime.date, datetime.date] | None:
        """The first and last day on which it may have been published."""
        if self.published:
            return self.published, self.published
        return period(self.published_in) if self.published_in else None

    @property
    def english(self) -> bool:
        """False where the default model cannot assess the text."""
        return self.language in (None, "en")

    def mark_source(self, source: LesserSource) -> None:
        """Note that every field it has came from this kind of source."""
        self.sources = {name: source for name in CONTENT if getattr(self, name)}

    def to_dict(self) -> dict[str, Any]:
        """The native record, ready for JSON."""
        record = self.model_dump(mode="json", exclude={"description"})
        for name in ("related", "also_published", "citations"):
            record[name] = [{k: v for k, v in item.items() if v is not None} for item in record[name]]
        for name in ("borrowed_abstract", "abstract_from", "published_in", "extra", *PROVENANCE):
            if not record[name]:
                del record[name]
        return record | {"description": [paragraph.to_native() for paragraph in self.description]}

    def to_json(self) -> str:
        """One line, which `Patent.model_validate_json` reads back unchanged."""
        return json.dumps(self.to_dict(), ensure_ascii=False)


PROVENANCE = ("sources", "docdb", "origin")
"""The fields that say where the others came from."""
CONTENT = tuple(name for name in Patent.model_fields if name not in ("id", "language", "extra", *PROVENANCE))
"""The fields that say something of the publication, each of which may have a source of its own."""
