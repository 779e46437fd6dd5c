"""A paper, manual or standard as plain text, PDF or Word: one file, one record."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import IO

from indexer.claims.splitting import split_paragraphs
from indexer.readers import limits
from indexer.readers.documents.pdf import read_pdf, with_paragraphs
from indexer.readers.documents.word import read_word
from indexer.readers.entry import FileEntry, origin_of
from indexer.records.numbers import parse_id

_FIELDS = {
    "id": "id",
    "title": "title",
    "date": "published",
    "published": "published",
    "authors": "inventors",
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
    pages, scanned = read_pdf(data)
    first = next(number for number, page in enumerate(pages) if page)
    fields, pages[first] = _front(pages[first])
    fields["description"] = [
        {"text": text, "page": number}
        for number, page in enumerate(pages, 1)
        for text in split_paragraphs(with_paragraphs(page))
    ]
    entry = _entry(fields, name, named)
    if scanned:
        listed = ", ".join(map(str, scanned[:20])) + "…" * (len(scanned) > 20)
        entry.warnings.append(f"pages that are a picture or a scan were not read: {listed}")
    return entry


def _front(text: str) -> tuple[dict[str, object], str]:
    """The fields that opening lines such as `Title:` and `Date:` set, and the text below them."""
    fields: dict[str, object] = {}
    end = 0
    while (found := _HEADER.match(text, end)) and (key := _FIELDS[found[1].lower()]) not in fields:
        fields[key], end = found[2], found.end()
    text = text[end:].strip()
    return {"title": " ".join(text[:200].partition("\n")[0].split()).lstrip("# ")} | fields, text


def _entry(fields: dict[str, object], name: str, named: bool) -> FileEntry:
    """Without a line `Id:`, the file's name is the id."""
    if "id" in fields:
        return FileEntry(name).fill(fields, "document")
    if not named:
        return FileEntry(
            name, reason="it is in no known format. A text needs a file name, or a first line 'Id: ...'."
        )
    stem = _SUFFIXES.sub("", PurePosixPath(name).name)
    return FileEntry(name).fill(
        fields | {"id": stem, "origin": None if parse_id(stem) else origin_of(name)}, "document"
    )
