"""A row of Google's `patents.publications` table on BigQuery, exported as JSON."""

import html
import re
from collections.abc import Iterator
from typing import Any

from indexer.readers.entry import FileEntry, ItemFields
from indexer.readers.office import docdb_numbers
from indexer.readers.office.docdb import merged_citations
from indexer.readers.office.st36 import CITED_BY
from indexer.records.language import in_one_language

_Row = dict[str, Any]
_TEXTS = ("title", "abstract", "claims", "description")
_ENTITY = re.compile(r"&#?\w+;")
_NUMBER = re.compile(r"([A-Z]{2})-(.+?)(?:-([A-Z]\d?)?)?")


def is_google_row(row: _Row) -> bool:
    return "id" not in row and any(f"{name}_localized" in row for name in _TEXTS)


def read_google_row(place: str, row: _Row) -> FileEntry:
    """It ranks as a table. As in a table, a row without text only adds to a stored record."""
    entry = FileEntry(place)
    if not (id := _publication(row)):
        return entry.refuse("it has no publication_number. Export that column too.")
    own = _application(row)
    links = [_link(claim, entry) for claim in _objects(row, "priority_claim")]
    entry.fill(
        {
            "id": id,
            **_texts(row, entry),
            "published": entry.day(_value(row, "publication_date")),
            "filed": entry.day(_value(row, "filing_date")),
            "priority": entry.day(_value(row, "priority_date")),
            "application": own,
            "related": [link for link in links if link["number"] != own or not own],
            "ipc": entry.classes(_strings(row, "ipc", "code")),
            "cpc": entry.classes(_strings(row, "cpc", "code")),
            "family": _value(row, "family_id").removeprefix("-1").lstrip("0"),
            "applicants": _strings(row, "assignee", "name") or _strings(row, "assignee_harmonized", "name"),
            "inventors": _strings(row, "inventor", "name") or _strings(row, "inventor_harmonized", "name"),
            "citations": merged_citations(_citations(row)),
        },
        "table",
    )
    entry.skipped = bool(entry.patent) and not any(getattr(entry.patent, name) for name in _TEXTS)
    return entry


def _texts(row: _Row, entry: FileEntry) -> dict[str, Any]:
    texts: dict[str, Any] = {}
    for name in _TEXTS:
        given = [one for one in _objects(row, f"{name}_localized") if _value(one, "text")]
        for chosen in sorted(in_one_language(given), key=lambda one: not one.get("language"))[:1]:
            text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), _value(chosen, "text"))
            texts |= {name: text, "language": _value(chosen, "language") or None}
            if _value(chosen, "truncated").lower() == "true":
                entry.cut = True
                entry.warnings.append(f"Google has cut its {name} short")
    # Google writes a paragraph on each line.
    return texts | {"description": texts.get("description", "").splitlines()}


def _link(claim: _Row, entry: FileEntry) -> ItemFields:
    kind = "provisional" if _value(claim, "application_number").endswith("-P") else "priority"
    return entry.related(kind, _application(claim), _value(claim, "filing_date"))


def _citations(row: _Row) -> Iterator[tuple[str, str | None, str]]:
    """Google's `category` is the phase in which a document was cited, and its `type` is X, Y or A."""
    for citation in _objects(row, "citation"):
        words = re.findall(r"[\w&]+", f"{_value(citation, 'category')} {_value(citation, 'type')}".upper())
        citers: list[str | None] = [CITED_BY[word.lower()] for word in words if word.lower() in CITED_BY]
        letters = "".join(word for word in words if word.lower() not in CITED_BY and word != "APL")
        filing = _application(citation)
        id = _publication(citation) or _value(citation, "npl_text") or docdb_numbers.as_filed(filing)
        yield from ((id, by, letters) for by in citers or [None])


def _publication(row: _Row) -> str:
    found = _NUMBER.fullmatch(number := _value(row, "publication_number"))
    return docdb_numbers.publication(*found.groups("")) if found else number


def _application(row: _Row) -> str:
    if not (found := _NUMBER.fullmatch(number := _value(row, "application_number"))):
        return number
    office, number, kind = found.groups("")
    original = _value(row, "application_number_formatted")
    return docdb_numbers.application(office, number, kind, _value(row, "filing_date"), original)


def _value(row: _Row, name: str) -> str:
    """A number may come as text, and after pandas with a decimal point."""
    value = row.get(name)
    return str(int(value) if isinstance(value, float) and value.is_integer() else value or "").strip()


def _items(row: _Row, name: str) -> list[Any]:
    value = row.get(name) or []
    return value if isinstance(value, list) else [value]


def _objects(row: _Row, name: str) -> list[_Row]:
    return [item if isinstance(item, dict) else {"text": item} for item in _items(row, name)]


def _strings(row: _Row, name: str, part: str) -> list[str]:
    return [_value(item, part) if isinstance(item, dict) else str(item or "") for item in _items(row, name)]
