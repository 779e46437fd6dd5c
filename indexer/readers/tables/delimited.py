"""Rows out of text with tabs, commas, semicolons or bars."""

import csv
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from indexer.readers import limits
from indexer.readers.options import ReadOptions
from indexer.readers.tables.table import TITLE_ROWS, TableRow, find_header
from indexer.records.numbers import parse_id


def delimited_rows(lines: Iterable[str], delimiter: str) -> Iterator[TableRow]:
    """A quotation mark that breaks the rules of CSV is text, if its line then has as many cells as others."""
    csv.field_size_limit(limits.DOCUMENT)
    source, again, taken = iter(lines), deque[str](), list[str]()

    def next_line() -> str | None:
        line = again.popleft() if again else next(source, None)
        taken.extend(filter(None, [line]))
        return line

    def fits(line: str) -> bool:
        cells = line.split(delimiter)
        return len(cells) in widths and any(cell.isdigit() or parse_id(cell) for cell in cells[:3])

    reader = csv.reader(iter(next_line, None), delimiter=delimiter, skipinitialspace=True, strict=True)
    number, widths = 1, set[int]()
    while True:
        cells: list[str] | str
        try:
            cells = next(reader)
        except StopIteration:
            if not again:
                return
            reader = csv.reader(iter(next_line, None), reader.dialect)
            continue
        except csv.Error as error:
            cells = limits.too_large() if "limit" in str(error) else "a quotation mark is not closed."
        # Two stray marks make one cell of all the rows between them.
        if (isinstance(cells, str) or (len(taken) > 1 and all(map(fits, taken)))) and (
            loose := _loose_cells(taken[0].rstrip("\n"), delimiter, widths)
        ):
            again.extendleft(reversed(taken[1:]))
            cells, taken[1:] = loose, []
        if isinstance(cells, str):
            yield f"lines {number} to {number + len(taken) - 1}" if taken[1:] else f"line {number}", cells
        elif any(map(str.strip, cells)):
            widths |= {len(cells)} - {1}
            yield f"line {number}", cells
        number += len(taken)
        taken.clear()


def _loose_cells(line: str, delimiter: str, widths: set[int]) -> list[str] | None:
    """Quotation marks count only around a whole cell, or else not at all."""
    end = f"[{delimiter}]"
    found = (
        re.findall(rf'"(.{{0,100000}}?)"{end}|([^{delimiter}]*){end}', line + delimiter)
        if line.count('"') < 1000
        else []
    )
    readings = [quoted.replace('""', '"') or bare for quoted, bare in found], line.split(delimiter)
    return next((cells for cells in readings if len(cells) in widths), None)


def find_delimiter(lines: Callable[[], Iterator[str]], options: ReadOptions) -> str | None:
    """The separator under which a header appears."""
    top = list(islice(lines(), 300))
    headers = {d: find_header(delimited_rows(top, d), options) for d in "\t,;|"}
    found = {
        d: len(header[1].columns) + (header[1].site == "PatentsView")
        for d, header in headers.items()
        if header
    }
    # One field alone may be a heading in a paper, unless it heads a list of patent numbers.
    rows = (re.split("[\t;|]|,(?!\\d{3})", line) for line in top[:TITLE_ROWS])
    listed = any(
        parse_id(cell.strip('"\n')) for row in rows for cell in (row if options.ids_only else row[:1])
    )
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
