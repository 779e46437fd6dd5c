"""Tables: delimited text and workbooks, from a search site or a user's own."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date
from itertools import islice

from indexer.errors import ReadError
from indexer.readers import limits
from indexer.readers.entry import Entry
from indexer.readers.tables.columns import DATE_FIELDS, TableOptions, find_column, map_header
from indexer.readers.tables.rows import cell_dates, read_row
from indexer.records.dates import DateOrder, readings
from indexer.records.numbers import parse_id

Row = tuple[str, list[str] | str]
"""A row's place, and its cells or what is wrong with it."""

TITLE_ROWS = 50
NO_HEADER = (
    "no header names a column of publication numbers. "
    "Name the columns, as in --column id=HEADER --column description=HEADER."
)


@dataclass(frozen=True)
class Header:
    position: int
    cells: list[str]
    columns: dict[str, list[int]]


def find_header(rows: Iterable[Row], options: TableOptions) -> Header | None:
    """The row near the top that names the most fields, an id among them."""
    headers = [
        Header(position, cells, map_header(cells, options))
        for position, (_, cells) in enumerate(islice(rows, TITLE_ROWS))
        if isinstance(cells, list)
    ]
    return max((h for h in headers if "id" in h.columns), key=lambda h: len(h.columns), default=None)


def delimited_rows(lines: Iterable[str], delimiter: str) -> Iterator[Row]:
    csv.field_size_limit(limits.DOCUMENT)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    while True:
        first = reader.line_num + 1
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            place = f"lines {first} to {reader.line_num}" if reader.line_num > first else f"line {first}"
            yield (
                place,
                limits.too_large()
                if "limit" in str(error)
                else "a quotation mark is not closed or not doubled.",
            )
        else:
            if any(map(str.strip, cells)):
                yield f"line {first}", cells


def find_delimiter(lines: Callable[[], Iterator[str]], options: TableOptions) -> str | None:
    """The separator under which a header appears."""
    headers = {d: find_header(delimited_rows(islice(lines(), 300), d), options) for d in "\t,;|"}
    found = {d: len(header.columns) for d, header in headers.items() if header}
    # One field alone may be a heading in a paper, unless it heads a list of patent numbers.
    listed = any(parse_id(re.split("[\t,;|]", line)[0].strip('"\n')) for line in islice(lines(), TITLE_ROWS))
    return max(found, key=found.__getitem__) if found and (max(found.values()) > 1 or listed) else None


def looks_tabular(head: str) -> bool:
    """Whether text without a known header has rows of like width, and so is no prose."""
    lines = head.splitlines(keepends=True)[:200]
    for delimiter in "\t,;|":
        rows = [cells for _, cells in delimited_rows(lines, delimiter) if isinstance(cells, list)][:20]
        wide = [cells for cells in rows if len(cells) == len(rows[-1]) > 1]
        numbered = sum(any(map(parse_id, cells[:5])) for cells in wide)
        if len(wide) > len(rows) / 2 and numbered >= len(wide) / 2:
            return True
    return False


def workbook_rows(values: Iterable[Iterable[object]]) -> Iterator[Row]:
    for number, row in enumerate(values, 1):
        cells = [_cell(value) for value in row]
        if any(map(str.strip, cells)):
            yield f"row {number}", cells


def _cell(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    return (
        str(int(value))
        if isinstance(value, float) and value.is_integer()
        else str(value).replace("\r\n", "\n")
    )


def read_table(rows: Callable[[], Iterator[Row]], name: str, options: TableOptions) -> Iterator[Entry]:
    """Goes through the rows twice, since only a whole column tells whether days or months come first."""
    if not (header := find_header(rows(), options)):
        raise ReadError(NO_HEADER)
    for _, wanted in options.columns:
        if not find_column(header.cells, wanted):
            raise ReadError(f"it has no column {wanted!r}, which --column names.")

    if options.ids_only:
        header = replace(
            header, columns={f: at for f, at in header.columns.items() if f in ("id", "office", "kind")}
        )

    def body() -> Iterator[Row]:
        return (row for row in islice(rows(), header.position + 1, None) if row[1] != header.cells)

    orders = _date_orders(body(), header, options)
    commas = "result link" in (cell.strip().lower() for cell in header.cells)  # as Google Patents does
    runs_on = header.columns.get("description", [-1])[-1] == len(header.cells) - 1
    empty = True
    for where, cells in body():
        place, empty = f"{name}, {where}", False
        if isinstance(cells, str):
            yield Entry(place, reason=cells)
            continue
        found = {field: [cells[i] for i in at if i < len(cells)] for field, at in header.columns.items()}
        extra = cells[len(header.cells) :]
        if runs_on and extra and len(cells[len(header.cells) - 1]) > 5000:
            found["description"] += extra
        elif any(map(str.strip, extra)):
            yield Entry(
                place, reason="it has more cells than the header. Put quotes around text with separators."
            )
            continue
        yield from read_row(place, found, orders, commas=commas)
    if empty:
        yield Entry(name, reason="a table with no rows", skipped=True)


def _date_orders(rows: Iterable[Row], header: Header, options: TableOptions) -> dict[str, DateOrder | None]:
    positions = {field: header.columns[field][0] for field in DATE_FIELDS if field in header.columns}
    seen: dict[str, dict[str, str]] = {field: {} for field in positions}
    for where, cells in rows:
        for field, i in positions.items():
            for text in cell_dates(cells[i]) if isinstance(cells, list) and i < len(cells) else ():
                seen[field].setdefault(text, where)
    return {field: _order(seen[field], header.cells[i].strip(), options) for field, i in positions.items()}


def _order(places: dict[str, str], column: str, options: TableOptions) -> DateOrder | None:
    read = {text: days for text in places if (days := readings(text))}
    # Two-digit years come last unless nothing else fits, as spreadsheets write them.
    usual: tuple[DateOrder, ...] = ("dmy", "mdy")
    fitting = [order for order in (*usual, "ymd") if all(order in days for days in read.values())]
    if options.date_order and (options.date_order in fitting or not fitting):
        return options.date_order
    fitting = [order for order in fitting if order in usual] or fitting
    if len(fitting) == 1:
        return fitting[0]
    for text, days in read.items():
        # Dots mean that the day comes first, unless the column contradicts itself.
        if len({days[order] for order in usual if order in days}) > 1 and not (fitting and "." in text):
            raise ReadError(
                f"column {column!r} is ambiguous: day or month could come first ({places[text]}: {text}). "
                "Nothing in this table was indexed; rerun with --date-order dmy or --date-order mdy."
            )
    return "dmy" if fitting else None
