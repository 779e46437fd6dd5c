"""A whole table: its header, what only a whole column can tell, and the rows that belong together."""

import marshal
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from itertools import islice

from indexer.errors import ReadError
from indexer.readers.entry import FileEntry
from indexer.readers.options import ReadOptions
from indexer.readers.tables.cells import cell_dates, joined, without_tags
from indexer.readers.tables.columns import (
    DATE_FIELDS,
    ID_FIELDS,
    LIST_FIELDS,
    LONG_FIELDS,
    Header,
    find_column,
    read_header,
)
from indexer.readers.tables.rows import RowReader, Values
from indexer.records.dates import DateOrder, readings
from indexer.records.placeholders import is_blank, is_no_text

TableRow = tuple[str, list[str] | str]
"""A row's place, and its cells or what is wrong with it."""

TITLE_ROWS = 50
NO_HEADER = (
    "no header names a column of publication numbers. "
    "Name the columns, as in --column id=HEADER --column description=HEADER."
)
EXCEL_CELL = 32_767


def find_header(rows: Iterable[TableRow], options: ReadOptions) -> tuple[int, Header] | None:
    """The position of the row near the top that names the most fields, an id among them, and its meaning."""
    headers = [
        (position, header)
        for position, (_, cells) in enumerate(islice(rows, TITLE_ROWS))
        if isinstance(cells, list) and (header := read_header(cells, options))
    ]
    return max(headers, key=lambda found: len(found[1].columns), default=None)


def read_table(
    rows: Callable[[], Iterator[TableRow]], name: str, options: ReadOptions
) -> Iterator[FileEntry]:
    if not (found := find_header(rows(), options)):
        raise ReadError(NO_HEADER)
    position, header = found
    for _, wanted in options.columns:
        if not find_column(header.cells, wanted):
            raise ReadError(f"it has no column {wanted!r}, which --column names.")
    unread = (
        f"columns that were not read: {', '.join(map(repr, header.unread))}. --column FIELD=HEADER reads one"
    )
    if header.unread and header.columns.keys() <= {*ID_FIELDS} and not options.ids_only:
        raise ReadError(f"it gives numbers and nothing to store with them. There are {unread}.")

    # The rows wait in a temporary database, since those of one publication may lie anywhere in a large file.
    with closing(sqlite3.connect("", check_same_thread=False)) as waiting:
        try:
            dates = _put_aside(islice(rows(), position + 1, None), header, waiting)
            orders = {field: _date_order(seen, header.name(field), options) for field, seen in dates.items()}
            entries = _entries(waiting, name, RowReader(name, header, orders))
            first = next(entries, FileEntry(name, reason="a table with no rows", skipped=True))
            first.warnings = [unread] * bool(header.unread) + first.warnings
            yield first
            yield from entries
        except sqlite3.OperationalError as error:
            raise ReadError(f"the temporary folder (TMPDIR) cannot take its rows: {error}.") from None


def _put_aside(
    rows: Iterable[TableRow], header: Header, waiting: sqlite3.Connection
) -> dict[str, dict[str, str]]:
    """Returns each date column's values, each with the place where it first stands."""
    dates: dict[str, dict[str, str]] = {field: {} for field in DATE_FIELDS if field in header.columns}
    waiting.execute("CREATE TABLE rows (key TEXT, row BLOB)")
    for where, cells in rows:
        if cells == header.cells:
            continue
        values = cells if isinstance(cells, str) else _values(cells, header)
        key = where if isinstance(values, str) else [values.get(field) for field in ID_FIELDS]
        waiting.execute("INSERT INTO rows VALUES (?, ?)", (ascii(key), marshal.dumps((where, values))))
        for field, seen in dates.items():
            for _, text in () if isinstance(values, str) else cell_dates(values.get(field, "")):
                seen.setdefault(text, where)
    return dates


def _values(cells: list[str], header: Header) -> Values | str:
    """Each field's text, or what is wrong with the row."""
    width, runs_on = len(header.cells), header.columns.get("description", [[-1]])[0][-1]
    extra = list(range(width, len(cells)))
    if any(cells[i].strip() for i in extra) and (runs_on != width - 1 or len(cells[runs_on]) <= 5000):
        return "it has more cells than the header. Put quotes around text with separators."
    values = {}
    for field, choices in header.columns.items():
        is_empty = is_no_text if field in LONG_FIELDS else is_blank
        for choice in choices:
            positions = choice + extra if choice[-1] == runs_on else choice
            if parts := [cells[i] for i in positions if i < len(cells) and not is_empty(cells[i])]:
                values[field] = without_tags(_joined(field, parts, header))
                if field in LONG_FIELDS and _is_full_cell(parts[-1]):
                    values["cut"] = field
                break
    return values


def _joined(field: str, parts: list[str], header: Header) -> str:
    if field == "inventors":  # PatentsView has a column for each part of a name; others have versions of it
        return " ".join(parts) if header.site == "PatentsView" else parts[0].strip()
    return joined(parts) if field in LONG_FIELDS else "\n".join(parts).strip()


def _is_full_cell(text: str) -> bool:
    return (
        len(text) > 16_000 and EXCEL_CELL - 8 <= len(text.encode("utf-16-le", "replace")) // 2 <= EXCEL_CELL
    )


def _entries(waiting: sqlite3.Connection, name: str, reader: RowReader) -> Iterator[FileEntry]:
    """Rows that share a number and differ only in lists, such as one claim a row, come together."""
    for (listed,) in waiting.execute("SELECT group_concat(rowid) FROM rows GROUP BY key ORDER BY min(rowid)"):
        place, rows = "", list[Values]()
        for rowid in sorted(map(int, listed.split(","))):
            [row] = waiting.execute("SELECT row FROM rows WHERE rowid = ?", (rowid,)).fetchone()
            where, values = marshal.loads(row)
            if isinstance(values, str):
                yield FileEntry(f"{name}, {where}", reason=values)
            elif rows and _continues(rows[0], values):
                rows.append(values)
            else:
                yield from reader.read(place, rows) if rows else ()
                place, rows = f"{name}, {where}", [values]
        yield from reader.read(place, rows) if rows else ()


def _continues(first: Values, row: Values) -> bool:
    """An empty cell fits any row above, since a sheet often gives the title only once."""
    if "id" not in row or ("title" in row and row == first):
        return False
    single = row.keys() - {*LIST_FIELDS, "claim_number"}
    return all(first.get(field, row[field]) == row[field] for field in single)


def _date_order(places: dict[str, str], column: str, options: ReadOptions) -> DateOrder | None:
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
