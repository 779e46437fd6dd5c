"""CSV in which a document's text stays text."""

import codecs
import csv
import io
from collections.abc import Iterable

from plugin_api.reports.inert import inert_lines


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows(map(_as_text, row) for row in rows)
    return out.getvalue().encode()


def csv_file(rows: Iterable[Iterable[object]]) -> bytes:
    """Without the byte-order mark, Excel reads the file in the local code page."""
    return codecs.BOM_UTF8 + csv_bytes(rows)


def _as_text(value: object) -> object:
    """A spreadsheet runs a cell that starts like a formula, quoted or not; an apostrophe stops that."""
    if not isinstance(value, str):
        return value
    text = inert_lines(value)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text
