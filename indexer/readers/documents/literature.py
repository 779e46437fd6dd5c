"""A paper, manual or standard as plain text, PDF or Word: one file, one record."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import IO

from indexer.claims.splitting import split_paragraphs
from indexer.drawings.sheets import sheets_of_pdf, sheets_of_scan
from indexer.errors import ScanError
from indexer.readers import limits
from indexer.readers.documents.pdf import pictures_warning, read_pdf
from indexer.readers.documents.word import read_word
from indexer.readers.entry import FileEntry, origin_of
from indexer.readers.pdf.result import PrintedPatent
from indexer.records.numbers import canonical_id, parse_id, without_kind
from indexer.records.pictures import PICTURE

_FIELDS = {
    "id": "id",
    "title": "title",
    "date": "published",
    "published": "published",
    "authors": "inventors",
}
_PRINTED = {
    "id": "number",
    "title": "title",
    "published": "publication date",
    "filed": "filing date",
    "priority": "priority date",
    "abstract": "abstract",
    "claims": "claims",
}
_HEADER = re.compile(rf"\s*({'|'.join(_FIELDS)}) ?:[ \t]*(\S.*)(?:\n|\Z)", re.IGNORECASE)
_SUFFIXES = re.compile(r"(?:\.(?:txt|text|md|pdf|doc[xm]))?(?:\.(?:gz|xz|bz2|zst))?$", re.IGNORECASE)


def read_plain_text(lines: Iterable[str], name: str, *, named: bool) -> FileEntry:
    kept, size = [], 0
    for line in lines:
        if (size := size + len(line)) > limits.DOCUMENT:
            return FileEntry(name, reason=limits.too_large())
        kept.append(line.rstrip())
    fields, text = _front("\n".join(kept))
    return _entry(fields | {"description": text}, name, named)


def read_word_file(file: IO[bytes], name: str, *, named: bool) -> FileEntry:
    fields, text = _front("\n\n".join(read_word(file)))
    return _entry(fields | {"description": text}, name, named)


def read_pdf_file(data: bytes, name: str, *, named: bool) -> FileEntry:
    """No paragraph runs over the end of a page, so that each has one page to be cited by."""
    try:
        pdf = read_pdf(data, named=canonical_id(_stem(name)), seconds=limits.PDF_LOADING_SECONDS)
    except ScanError as error:
        if not parse_id(_stem(name)):
            raise
        return _scan(data, name, str(error))
    pages = list(pdf.pages)
    if pdf.patent:
        fields, warnings = _printed(pdf.patent, _stem(name))
    else:
        first = next((number for number, page in enumerate(pages) if page), 0)
        fields, pages[first] = _front(pages[first])
        warnings = []
    if pdf.has_unread_front:
        fields["title"] = ""
        warnings.append(
            "its title, dates and claims were not read from its front page, as is done only for a file with "
            "one US patent. The office's file would give them"
        )
    fields["description"] = [
        {"text": text.replace("\n", " "), "page": number}
        for number, page in enumerate(pages, 1)
        for text in split_paragraphs(page)
    ]
    entry = _entry(fields, name, named)
    is_patent = pdf.patent or pdf.has_unread_front or (entry.patent and entry.patent.office)
    if is_patent and pdf.sheets:
        entry.add_sheets(lambda: sheets_of_pdf(data, pdf.sheets))
    entry.warnings += warnings + [pictures_warning(pdf.pictures)] * bool(pdf.pictures)
    return entry


def _scan(data: bytes, name: str, reason: str) -> FileEntry:
    """It can only add drawings to the record that it is named after. With no such record, `reason` stands."""
    entry = FileEntry(name, reason=reason, sheets=sheets_of_scan(data))
    return entry.fill({"id": _stem(name)}, "document")


def _printed(patent: PrintedPatent, stem: str) -> tuple[dict[str, object], list[str]]:
    """A printed patent's fields, and warnings of what is missing among them."""
    fields = {name: value for name in _PRINTED if (value := getattr(patent, name))}
    warnings = patent.warnings
    if unread := [shown for name, shown in _PRINTED.items() if name not in fields]:
        warnings.append(
            f"could not read this patent's {', '.join(unread)}. The office's file would give them"
        )
    fields["also_published"] = patent.also_published
    if patent.priority == patent.filed:
        fields.pop("priority", None)
    if patent.id and parse_id(stem) and without_kind(stem) != without_kind(patent.id):
        warnings.append("it is stored under the number that it prints, which is not the one in its name")
    return fields, warnings


def _front(text: str) -> tuple[dict[str, object], str]:
    """The fields that opening lines such as `Title:` and `Date:` set, and the text below them."""
    fields: dict[str, object] = {}
    end = 0
    while (found := _HEADER.match(text, end)) and (key := _FIELDS[found[1].lower()]) not in fields:
        fields[key], end = found[2], found.end()
    text = text[end:].strip()
    lines = text[:1000].replace(PICTURE, "").split("\n")
    first_line = next((line for line in lines if any(map(str.isalpha, line))), "").lstrip()[:200]
    return {"title": " ".join(first_line.split()).lstrip("# ")} | fields, text


def _entry(fields: dict[str, object], name: str, named: bool) -> FileEntry:
    """Without a line `Id:`, the file's name is the id."""
    if "id" in fields:
        return FileEntry(name).fill(fields, "document")
    if not named:
        return FileEntry(
            name, reason="it is in no known format. A text needs a file name, or a first line 'Id: ...'."
        )
    stem = _stem(name)
    return FileEntry(name).fill(
        fields | {"id": stem, "origin": None if parse_id(stem) else origin_of(name)}, "document"
    )


def _stem(name: str) -> str:
    return _SUFFIXES.sub("", PurePosixPath(name).name)
