"""One row of a table as records."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from datetime import date, timedelta
from itertools import pairwise
from typing import Any

from indexer.errors import InputError
from indexer.readers.entry import Entry
from indexer.readers.tables.columns import LONG_FIELDS
from indexer.records.classes import split_classes
from indexer.records.dates import DateOrder, parse_date, partial_date
from indexer.records.numbers import application_key, parse_id, publication_id, without_kind

EXCEL_CELL = 32_767

_BLANK = re.compile(r"|-+|[–—?]|#?n/?a|n\.[ad]\.|nan|nat|null|none|unknown|\\n", re.IGNORECASE)
_LIST = re.compile(r"[;|\n]")
_COMMA = re.compile(
    r", (?!(?:inc|ltd|llc|l\.?l\.?c|l\.?p|co|corp|limited|incorporated|jr|sr|ii+|s\.?a|n\.?v)\b)", re.I
)


def cell_dates(cell: str) -> list[str]:
    """The dates in a cell, as written; a spreadsheet's count of days is turned into one."""
    texts = [text.strip() for text in _LIST.split(cell) if not _BLANK.fullmatch(text.strip())]
    if len(texts) == 1 and re.fullmatch(r"(?:[\d./-]{8,10},? +)+[\d./-]{8,10}", texts[0]):
        texts = texts[0].replace(",", " ").split()
    return [
        str(date(1899, 12, 30) + timedelta(int(text[:5])))
        if re.fullmatch(r"\d{5}(?:[.,]\d+)?", text)
        else re.sub(r"^(\d{4}|\d{8})\.0$", r"\1", text)
        for text in texts
    ]


def read_row(
    place: str, cells: Mapping[str, list[str]], orders: Mapping[str, DateOrder | None], *, commas: bool
) -> Iterator[Entry]:
    """A record for each publication that the row names. With `commas`, a comma parts two names."""
    text = {field: _joined(parts) for field, parts in cells.items()}
    text = {field: value for field, value in text.items() if field == "title" or not _BLANK.fullmatch(value)}
    entry = Entry(place)
    if re.fullmatch(r"(?:grand )?total:?|sum|summe|`{3,}", text.get("id", ""), re.IGNORECASE):
        yield Entry(place, reason="a row of totals", skipped=True)
        return
    try:
        ids = _ids(text)
        entry.id = ids[0][:100]
        days = {
            field: [_day(d, order, field) for d in cell_dates(text.get(field, ""))]
            for field, order in orders.items()
        }
    except InputError as error:
        entry.reason = str(error)
        yield entry
        return
    for field in LONG_FIELDS:
        last = next((part for part in reversed(cells.get(field, [])) if part.strip()), "")
        if EXCEL_CELL - 8 <= len(last.encode("utf-16-le", "replace")) // 2 <= EXCEL_CELL:
            entry.cut = True
            entry.warnings.append(
                f"the {field} cell was cut at Excel's limit of {EXCEL_CELL:,} characters; "
                f"continue it in a column '{field} 2'"
            )
    published = days.get("published", [])
    if len(ids) == 1 and published:
        published = [min(published)]
    elif len(published) not in (0, len(ids)):
        entry.warnings.append(f"{len(ids)} numbers have {len(published)} publication dates, so none was used")
        published = []
    dated = dict(zip(ids, published, strict=False))
    shared = _fields(text, entry, commas) | {field: min(days[field], default=None) for field in days}
    for id in ids:
        earlier = [
            {"id": other, "date": day}
            for other, day in dated.items()
            if without_kind(other) == without_kind(id) and len(day) == 10 and day < dated[id]
        ]
        own = Entry(place, cut=entry.cut, warnings=entry.warnings if id == ids[0] else [])
        yield own.fill(shared | {"id": id, "published": dated.get(id), "also_published": earlier}, "table")


def _joined(parts: list[str]) -> str:
    """A text that was split by length goes on mid-word; any other, at a word or a paragraph."""
    parts = [part for part in parts if part.strip()]
    glue = [
        "" if len(part) >= 32_000 or len(part) % 1000 == 0 else "\n\n" if part.rstrip()[-1] in ".:" else " "
        for part, _ in pairwise(parts)
    ]
    return "".join(part + gap for part, gap in zip(parts, [*glue, ""], strict=False)).strip()


def _ids(text: Mapping[str, str]) -> list[str]:
    cell = text.get("id", "")
    if link := re.fullmatch(r'=HYPERLINK\(".*"[,;] ?"(.*)"\)|="(.*)"', cell[:2000], re.IGNORECASE):
        cell = link[1] or link[2] or ""
    if not cell:
        raise InputError("it has no publication number.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", cell, re.IGNORECASE):
        raise InputError(f"a spreadsheet has rounded its number to {cell}. Export the column as text.")
    several = [
        part.strip() for part in re.split(r"[;|\n]|,? (?=[A-Z]{2}[ -]?[A-Z]?\d{3})", cell) if part.strip()
    ]
    if 1 < len(several) <= 500 and all(map(parse_id, several)):
        return list(dict.fromkeys(several))
    joined = parse_id(publication_id(text.get("office", ""), cell) if cell[0].isdigit() else cell)
    if not joined:
        return [cell]
    kind = text.get("kind", "").upper()
    return ["".join(joined) + (kind if not joined.kind and re.fullmatch(r"[A-Z]\d?", kind) else "")]


def _day(text: str, order: DateOrder | None, field: str) -> str:
    try:
        return partial_date(text) or parse_date(text, order).isoformat()
    except InputError as error:
        raise InputError(f"{field}: {error}") from None


def _fields(text: Mapping[str, str], entry: Entry, commas: bool) -> dict[str, Any]:
    fields: dict[str, Any] = {name: text.get(name) for name in (*LONG_FIELDS, "language")}
    fields["title"] = " ".join(text.get("title", "").replace("\0", "").split())
    fields["family"] = _whole_number(text.get("family", ""))
    for name in ("ipc", "cpc"):
        # Espacenet follows a class with the offices that gave it: "H01M10/0562 (EP,US)".
        bare = re.sub(r"\([^()]*\)", " ", text.get(name, ""))
        fields[name] = entry.classes(split_classes(bare))
    for name in ("applicants", "inventors"):
        names = (_COMMA if commas else _LIST).split(text.get(name, ""))
        fields[name] = [re.sub(r"\[[A-Z]{2}\]$", "", party.strip()) for party in names]
    fields["application"] = _numbers(text.get("application", ""))[0][0] if text.get("application") else None
    fields["related"] = [
        {"number": number, "kind": "priority", "date": day}
        for number, day in _numbers(text.get("related", ""))
        if number
    ]
    fields["citations"] = [id for id in _LIST.split(text.get("citations", "")) if id.strip()]
    return fields


def _whole_number(cell: str) -> str:
    """A family number as a spreadsheet may print it. One that it has rounded would join strangers."""
    cell = unicodedata.normalize("NFKC", cell[:200])
    if re.fullmatch(r"\d{1,3}(?:[,. ']\d{3})+", cell):
        return re.sub(r"\D", "", cell)
    if found := re.fullmatch(r"(\d)[.,](\d+)E\+?(\d\d?)", cell, re.IGNORECASE):
        return (found[1] + found[2])[: int(found[3]) + 1] if len(found[2]) >= int(found[3]) else ""
    return re.sub(r"^(\d+)[.,]0$", r"\1", cell)


def _numbers(cell: str) -> list[tuple[str, str | None]]:
    """Application numbers, each of which Espacenet follows with its date."""
    parts = [part.strip() for part in _LIST.split(cell) if part.strip()] or [""]
    dated = [
        (part, re.search(r"(?<=\d)[A-Z]? ((?:19|20)\d\d(?:0[1-9]|1[0-2])[0-3]\d)$", part)) for part in parts
    ]
    return [(application_key(part[: d.start()] if d else part), d[1] if d else None) for part, d in dated]
