"""The chart as a workbook. Every cell is written as a string, so none can become a formula or a link."""

import io
import re
from collections.abc import Iterator, Sequence
from math import ceil
from typing import Any
from unicodedata import east_asian_width

import xlsxwriter

from plugin_api.api.chart import Chart
from plugin_api.reports import chart_tables as tables
from plugin_api.reports.inert import inert, inert_lines
from plugin_api.reports.record_tables import facts
from plugin_api.reports.table import FILLS, lines

LINES_IN_A_ROW = 26
"""Excel shows at most 409 points of a row."""
_LINE_POINTS, _A4 = 15, 9
_TEXT = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#D5D9DE", "num_format": "@"}
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "head": {"bold": True, "bg_color": "#14283C", "font_color": "#FFFFFF"},
    "subhead": {"bold": True, "bg_color": "#E9EDF1"},
    "lead": {},
    "note": {"italic": True, "border": 0},
    **{style: {"bg_color": f"#{fill}"} for style, fill in FILLS.items()},
}


def workbook(chart: Chart) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        styles = {name: book.add_format(_TEXT | style) for name, style in _STYLES.items()}
        whose = " · ".join(filter(None, (chart.heading.client, chart.heading.matter)))
        _grid(_Sheet(book, whose, "Chart", [13, 32, *[66, 80] * len(chart.documents)], styles), chart)
        for table in (tables.overview(chart), *tables.appendices(chart)):
            sheet = _Sheet(book, whose, table.title, list(table.columns.values()), styles)
            sheet.add([(heading, "head") for heading in table.columns])
            for row in table.rows:
                sheet.add(row)
            if table.note:
                sheet.add_across(table.note, "note", len(table.columns))
            sheet.page.repeat_rows(0)
            sheet.page.fit_to_pages(ceil(sum(table.columns.values()) / 240), 0)
    return out.getvalue()


class _Sheet:
    def __init__(
        self, book: Any, whose: str, name: str, widths: Sequence[int], styles: dict[str, Any]
    ) -> None:
        self.page = book.add_worksheet(name)
        self._widths, self._styles, self._row = widths, styles, 0
        self.page.set_landscape()
        self.page.set_paper(_A4)
        self.page.set_footer(
            f"&L&A  {' '.join(inert(whose).split())[:100].replace('&', '&&')}&RPage &P of &N"
        )
        for index, width in enumerate(widths):
            self.page.set_column(index, index, width)

    def add(self, cells: Sequence[tuple[str, str]]) -> None:
        """A row of texts with their styles. A text too long for a row runs on below."""
        wrapped = [list(_wrapped(text, width)) for (text, _), width in zip(cells, self._widths, strict=True)]
        height = max(1, *map(len, wrapped))
        for start in range(0, height, LINES_IN_A_ROW):
            for index, (_, style) in enumerate(cells):
                part = "".join(wrapped[index][start : start + LINES_IN_A_ROW])
                is_label = start and not (index or part)
                self._write(index, "(continued)" if is_label else part, style)
            self.page.set_row(self._row, _LINE_POINTS * min(height - start, LINES_IN_A_ROW) + 4)
            self._row += 1

    def add_across(self, text: str, style: str, columns: int) -> None:
        """One cell over the first columns of the next row."""
        self.page.merge_range(self._row, 0, self._row, columns - 1, "", self._styles[style])
        self._write(0, text, style)
        height = len(list(_wrapped(text, sum(self._widths[:columns]))))
        self.page.set_row(self._row, _LINE_POINTS * min(height, LINES_IN_A_ROW) + 4)
        self._row += 1

    def _write(self, column: int, text: str, style: str) -> None:
        text = inert_lines(text)
        # The writer would pass text of this shape through as rich-text markup.
        text += " " if text.startswith("<r>") and text.endswith("</r>") else ""
        self.page.write_string(self._row, column, text, self._styles[style])


def _wrapped(text: str, width: int) -> Iterator[str]:
    """The lines that Excel would make, or a few more. Joined, they are the text."""
    line = ""
    for word in re.findall(rf"\S{{1,{width // 2}}} ?|\s", text):
        if _width(line + word.rstrip()) > width:
            yield line
            line = ""
        line += word
        if word == "\n":
            yield line
            line = ""
    if line:
        yield line


def _width(text: str) -> float:
    """In digits, which is how Excel measures a column."""
    return sum(2 if east_asian_width(c) in "WF" else 1.3 if c.isupper() else 1 for c in text)


def _grid(sheet: _Sheet, chart: Chart) -> None:
    whose = (
        f"{name}: {text}" for name, text in facts(chart).items() if name in ("Matter", "Client", "Patent")
    )
    top = [("Claim chart", "head"), (lines(*whose), "head")]
    for column in chart.documents:
        top += [(tables.heading(column), "head"), (f"Category: {column.category or 'not given'}", "head")]
    sheet.add(top)
    names = ("Element", "Claim text", *[tables.MACHINE, tables.USER] * len(chart.documents))
    sheet.add([(name, "subhead") for name in names])
    for index, (label, element) in enumerate(zip(tables.labels(chart), chart.elements, strict=True)):
        row = [(label, "subhead"), (element.text, "plain")]
        for cell in (column.cells[index] for column in chart.documents):
            shade = cell.status if cell.status in FILLS else "plain"
            row += [(tables.suggestion(cell), shade), tables.finding(cell.review)]
        sheet.add(row)
    sheet.page.freeze_panes(2, 2)
    sheet.page.repeat_rows(0, 1)
    sheet.page.repeat_columns(0, 1)
    # Each printed page has one document, with both of its columns.
    sheet.page.set_v_pagebreaks(list(range(4, 2 + 2 * len(chart.documents), 2)))
    sheet.page.set_margins(0.4, 0.4, 0.5, 0.7)
    sheet.page.set_print_scale(72)
