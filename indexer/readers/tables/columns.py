"""Which column of a table holds which field of the record."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from indexer.errors import InputError
from indexer.records.dates import DateOrder

# Each field's headers, the most trusted first: those of Google Patents, Lens and Espacenet, and usual others.
_HEADERS = {
    "id": "display key, publication number, publication no, pub number, pub no, patent number, patent no, "
    "document number, document id, doc number, patent id, publication id, pn, veröffentlichungsnummer, "
    "numéro de publication, id, patent, publication, number",
    "office": "jurisdiction, country code, country, authority",
    "kind": "kind code",
    "title": "invention title, patent title, title of invention, ti, titel, titre",
    "abstract": "abstract text, ab, zusammenfassung, abrégé, summary",
    "claims": "claims text, claim text, all claims, claim, ansprüche, "
    "revendications, independent claims, first claim",
    "description": "description text, detailed description, full text, specification, "
    "beschreibung, text, body",
    "published": "publication date, date of publication, date published, published date, pub date, pd, "
    "veröffentlichungsdatum, date de publication, issue date, patent date, date, publication year",
    "filed": "filing date, application date, date of application, filing/creation date, date filed, "
    "date of filing, app date, anmeldedatum, date de dépôt",
    "priority": "earliest priority date, earliest priority, priority date, prioritätsdatum, date de priorité",
    "application": "application number, application no, app number, app no, serial number, anmeldenummer",
    "related": "priority numbers, priority number",
    "ipc": "ipcr classifications, international classification, ipc classifications, ipc classification, "
    "international patent classification, ipc classes, ipc class, ipc codes, ipc code, ipcr",
    "cpc": "cpc classifications, cooperative patent classification, cpc classification, cpc classes, "
    "cpc class, cpc codes, cpc code",
    "family": "family number, family id, simple family id, docdb family id",
    "language": "lang, publication language",
    "applicants": "applicant, assignee, assignees, current assignee, anmelder, owners",
    "inventors": "inventor, inventor/author, authors, author, erfinder",
    "citations": "cited patents, patents cited in the search report, backward citations, cited documents",
}
LONG_FIELDS = ("abstract", "claims", "description")
DATE_FIELDS = ("published", "filed", "priority")


def _key(header: str) -> str:
    return re.sub(r"[\W_]", "", re.sub(r"\([^()]*\)", "", header[:200].casefold()))


_KNOWN = {
    _key(header): (field, rank)
    for field, headers in _HEADERS.items()
    for rank, header in enumerate(headers.split(", ") if field == "id" else [field, *headers.split(", ")])
}


@dataclass(frozen=True)
class TableOptions:
    columns: tuple[tuple[str, str], ...] = ()
    """Field and header, for headers that are not recognised."""
    date_order: DateOrder | None = None
    """For the columns whose own values leave it open."""
    ids_only: bool = False
    encoding: str | None = None

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError:
            raise InputError(f"{self.encoding!r} is no encoding; name one like utf-8 or cp1252.") from None


def parse_columns(mappings: Iterable[str]) -> tuple[tuple[str, str], ...]:
    pairs = []
    for mapping in mappings:
        field, _, header = (part.strip() for part in mapping.partition("="))
        if field.lower() not in _HEADERS and header.lower() in _HEADERS:
            field, header = header, field
        if field.lower() not in _HEADERS or not header:
            raise InputError(f"--column {mapping!r} is not FIELD=HEADER. The fields: {', '.join(_HEADERS)}.")
        pairs.append((field.lower(), header))
    return tuple(pairs)


def find_column(row: Sequence[str], header: str) -> list[int]:
    exact = [i for i, cell in enumerate(row) if cell.strip().casefold() == header.casefold()]
    return exact or [i for i, cell in enumerate(row) if _key(cell) == _key(header) != ""]


def map_header(row: Sequence[str], options: TableOptions) -> dict[str, list[int]]:
    """The positions of each field's cells. Only a long text has several, which are joined."""
    mapped: dict[str, list[int]] = {}
    for field, header in options.columns:
        if found := find_column(row, header):
            mapped.setdefault(field, []).extend(found)
    taken = {i for positions in mapped.values() for i in positions}
    ranked: dict[str, list[tuple[int, int]]] = {}
    previous = None
    for i, cell in enumerate(row):
        known = _KNOWN.get(_key(cell))
        part = _KNOWN.get(re.sub(r"(?:part|cont|contd|continued)?\d{0,3}$", "", _key(cell)))
        if not known and part and part[0] in LONG_FIELDS:
            known = part
        if not cell.strip() and previous and previous[0] == "description":
            known = previous  # it ran on into cells that have no header
        if (previous := None if i in taken else known) is not None:
            ranked.setdefault(previous[0], []).append((previous[1], i))
    for field, found_at in ranked.items():
        best = [i for rank, i in found_at if rank == min(found_at)[0] or field == "description"]
        mapped.setdefault(field, best if field in LONG_FIELDS else best[:1])
    return mapped
