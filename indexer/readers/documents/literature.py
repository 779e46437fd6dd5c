"""A paper, manual or standard as plain text: one file, one record."""

import re
from collections.abc import Iterable
from pathlib import PurePosixPath

from indexer.readers import limits
from indexer.readers.entry import Entry, origin_of
from indexer.records.numbers import parse_id

_FIELDS = {
    "id": "id",
    "title": "title",
    "date": "published",
    "published": "published",
    "authors": "inventors",
}
_HEADER = re.compile(rf"\s*({'|'.join(_FIELDS)}) ?:[ \t]*(\S.*)(?:\n|\Z)", re.IGNORECASE)


def read_literature(lines: Iterable[str], name: str, *, named: bool) -> Entry:
    """Opening lines such as `Title:` and `Date:` set fields; otherwise the file's name is the id."""
    kept, size = [], 0
    for line in lines:
        if (size := size + len(line)) > limits.DOCUMENT:
            return Entry(name, reason=limits.too_large())
        kept.append(line.rstrip())
    text, fields, end = "\n".join(kept).strip(), {}, 0
    while (found := _HEADER.match(text, end)) and (key := _FIELDS[found[1].lower()]) not in fields:
        fields[key], end = found[2], found.end()
    text = text[end:].strip()
    if not named and "id" not in fields:
        return Entry(
            name, reason="it is in no known format. Plain text needs a file name, or a first line 'Id: ...'."
        )
    title = " ".join(text[:200].partition("\n")[0].split()).lstrip("# ")
    stem = re.sub(
        r"(?:\.(?:txt|text|md))?(?:\.(?:gz|xz|bz2|zst))?$", "", PurePosixPath(name).name, flags=re.I
    )
    origin = None if "id" in fields or parse_id(stem) else origin_of(name)
    return Entry(name).fill(
        {"id": stem, "title": title, "description": text, "origin": origin} | fields, "document"
    )
