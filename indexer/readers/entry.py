"""What a reader finds at one place in a file: a record, or the reason why there is none."""

import os
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from datetime import datetime
from hashlib import blake2s
from typing import Any, NamedTuple

from pydantic import ValidationError

from indexer.drawings.sheets import Sheets
from indexer.errors import InputError, ReadError, describe_invalid
from indexer.records.classes import office_class
from indexer.records.dates import parse_date, partial_date
from indexer.records.numbers import canonical_id, us_application, usual_id
from indexer.records.patent import DocdbVersion, LesserSource, Paragraph, Patent
from indexer.records.placeholders import is_no_text

ItemFields = dict[str, str | None]
"""One item of a record's list, such as a citation or a related application, before it is validated."""


@dataclass
class FileEntry:
    place: str
    id: str | None = None
    patent: Patent | None = None
    reason: str = ""
    """Why there is no record."""
    skipped: bool = False
    """Nothing is missing if it gives no record: what stands here is no document, or one without any text."""
    warnings: list[str] = field(default_factory=list)
    encoding: str | None = None
    """What its bytes were read as, unless that is Unicode."""
    cut: bool = False
    """Its text is known to stop early."""
    long_id: str | None = None
    """The id as the file spells it, where that is not the usual way. A store may have the record under it."""
    sheets: Sheets | None = None
    added: datetime | None = None
    """When the store that exported it had gained it."""
    deletion: DocdbVersion | None = None
    """It is no record, but DOCDB's notice that the one with this id is deleted."""
    unparsed: "Unparsed | None" = None
    """Only under `ReadOptions.unparsed`, until `parse` is called."""

    @property
    def size(self) -> int:
        """The characters of its text and the bytes of its drawings, or its markup until that is parsed."""
        if not (patent := self.patent):
            return len(self.unparsed.markup) if self.unparsed else 0
        texts = (patent.abstract, *patent.claims, *(p.text for p in patent.description))
        return sum(map(len, texts)) + (len(self.sheets.pdf) if self.sheets else 0)

    def parse(self) -> "FileEntry":
        if unparsed := self.unparsed:
            self.unparsed = None
            unparsed.read(self, unparsed.markup)
        return self

    def add_sheets(self, read: Callable[[], Sheets | None]) -> None:
        """Drawings that cannot be read do not cost the record its text."""
        try:
            self.sheets = read()
        except ReadError as error:
            self.warnings.append(f"left out its drawings: {str(error).removesuffix('.')}")

    def refuse(self, reason: str) -> "FileEntry":
        self.patent, self.reason = None, reason
        return self

    def fill(self, fields: dict[str, Any], source: LesserSource | None = None) -> "FileEntry":
        """Validate the record, or keep the reason why it is none."""
        fields = fields | {
            name: None for name in ("abstract", "claims", "description") if _is_placeholder(fields.get(name))
        }
        try:
            self.patent = Patent.model_validate(fields)
            if (usual := usual_id(self.patent.id)) != self.patent.id:
                self.long_id, self.patent.id = self.patent.id, usual
            self.id = self.patent.id
            if source:
                self.patent.mark_source(source)
        except ValidationError as error:
            given = fields.get("id")
            self.id = canonical_id(given[:100]) if isinstance(given, str) and given.isprintable() else None
            self.reason = describe_invalid(error.errors())
            if error.errors()[0]["type"] == "string_unicode":
                self.reason = "its bytes do not fit the file's encoding. Name that with --encoding."
        return self

    def day(self, text: str) -> str | None:
        """A date as an office gives it. An impossible one costs the record only that date."""
        if not text.strip("0 "):
            return None
        try:
            return partial_date(text) or parse_date(text).isoformat()
        except InputError:
            self.warnings.append(f"left out the date {text[:40]!r}, which is impossible or ambiguous")
            return None

    def publications(self, dated: Iterable[tuple[str, str]]) -> list[ItemFields]:
        """Earlier publications, from their ids and dates. A date counts only if the day is known."""
        return [
            {"id": id, "date": None if partial_date(date) else self.day(date)} for id, date in dated if id
        ]

    def related(self, kind: str, number: str, date: str, publication: str = "") -> ItemFields:
        """An earlier application that the record draws a date from."""
        return {"number": number, "kind": kind, "date": self.day(date), "publication": publication or None}

    def related_us(self, kind: str, number: str, date: str, publication: str = "") -> ItemFields:
        """The same for the older US formats, where only the date tells the number's series."""
        link = self.related(kind, number, date, publication)
        return link | {"number": us_application(number, link["date"])}

    def classes(self, texts: Iterable[str]) -> list[str]:
        """Classes as a file gives them. An odd one costs the record only that class, or only its group."""
        codes = []
        for text in filter(str.strip, texts):
            try:
                codes.append(office_class(text))
            except InputError:
                shown = text.strip()[:40]
                if subclass := re.match(r"[A-HY]\d\d[A-Z](?=[\d /])", shown):
                    codes.append(subclass[0])
                    self.warnings.append(f"kept only the subclass of {shown!r}, whose group cannot be read")
                else:
                    self.warnings.append(f"left out {shown!r}, which is no IPC or CPC class")
        return codes


class Unparsed(NamedTuple):
    """A document's markup and the function that fills an entry from it, which another process can run."""

    markup: str
    read: Callable[[FileEntry, str], None]


def origin_of(name: str) -> str:
    """Tells a file from any other, without showing its path to those who search."""
    return blake2s(os.fsencode(os.path.realpath(name)), digest_size=8).hexdigest()


def _is_placeholder(value: object) -> bool:
    text = value[0] if isinstance(value, list) and len(value) == 1 else value
    text = text.text if isinstance(text, Paragraph) else text
    return isinstance(text, str) and is_no_text(text)
