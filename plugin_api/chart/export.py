"""A chart as a file."""

from typing import Literal

from plugin_api.api.chart import Chart
from plugin_api.chart import tables
from plugin_api.chart.printable import printable
from plugin_api.chart.workbook import workbook
from plugin_api.sheets import csv_bytes

Format = Literal["xlsx", "csv", "html", "json"]
MEDIA_TYPES: dict[Format, str] = {
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "csv": "text/csv; charset=utf-8",
    "html": "text/html; charset=utf-8",
    "json": "application/json",
}


def export(chart: Chart, format: Format) -> bytes:
    if format == "json":
        return chart.model_dump_json(indent=2).encode() + b"\n"
    return {"xlsx": workbook, "csv": _csv, "html": printable}[format](chart)


def _csv(chart: Chart) -> bytes:
    """The cells first, as one table; then each appendix under its title."""
    cells = tables.cells(chart)
    rows = [list(cells.columns), *cells.rows]
    for table in tables.appendices(chart):
        rows += [[], [table.title], list(table.columns), *table.rows, *([[table.note]] if table.note else [])]
    # Without the byte-order mark, Excel reads the file in the local code page.
    return b"\xef\xbb\xbf" + csv_bytes(rows)
