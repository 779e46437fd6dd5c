"""A chart as a file."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Literal

from plugin_api.api.chart import Chart
from plugin_api.reports import chart_tables as tables
from plugin_api.reports import record_tables
from plugin_api.reports.files import File
from plugin_api.reports.inert import inert_json
from plugin_api.reports.matter import sections
from plugin_api.reports.printable import page
from plugin_api.reports.sheets import csv_file
from plugin_api.reports.table import Figure
from plugin_api.reports.workbook import workbook

ChartFormat = Literal["xlsx", "csv", "html", "json"]


def chart_file(chart: Chart, format: ChartFormat, figures: Iterable[Figure] = ()) -> File:
    """Only the page for printing takes up the figures."""
    name = _name(chart)
    match format:
        case "xlsx":
            content = workbook(chart)
        case "csv":
            content = csv_file(_csv_rows(chart))
        case "html":
            content = page("Claim chart", record_tables.facts(chart), sections(chart, "", {}, figures), name)
        case "json":
            content = inert_json(chart.model_dump_json(indent=2)).encode() + b"\n"
    return File(f"{name}.{format}", content)


def _name(chart: Chart) -> str:
    """In plain letters, and with no word of the claim, which may be a secret."""
    parts = (chart.heading.matter, chart.record.patent, "claim chart", str(chart.record.date))
    plain = unicodedata.normalize("NFKD", " ".join(part[:60] for part in parts if part))
    return "-".join(re.findall("[A-Za-z0-9]+", plain.encode("ascii", "ignore").decode()))


def _csv_rows(chart: Chart) -> Iterator[list[str]]:
    """The cells first, as one table; then each appendix under its title."""
    for place, table in enumerate([tables.cells(chart), *tables.appendices(chart)]):
        if place:
            yield from ([], [table.title])
        yield list(table.columns)
        yield from ([cell.text for cell in row] for row in table.rows)
        if table.note:
            yield [table.note]
