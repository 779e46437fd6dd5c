"""The chart as a workbook. Every cell is written as a string, so none can become a formula or a link."""

import io
from collections.abc import Sequence
from math import ceil
from typing import Any

import xlsxwriter

from plugin_api.api.chart import Chart
from plugin_api.reports import chart_tables as tables

# Excel cuts a cell at 32,767 UTF-16 units, and a character may take two.
CELL_CHARACTERS = 16_000
_TEXT = {"text_wrap": True, "valign": "top", "border": 1, "border_color": "#D5D9DE", "num_format": "@"}
_STYLES: dict[str, dict[str, Any]] = {
    "plain": {},
    "head": {"bold": True, "bg_color": "#14283C", "font_color": "#FFFFFF"},
    "subhead": {"bold": True, "bg_color": "#E9EDF1"},
    "found": {"bg_color": "#EEF4FB"},
    "possible": {"bg_color": "#FFF8E5"},
    "conflicts": {"bg_color": "#FCEDEB"},
    "disclosed": {},
    "partly disclosed": {},
    "note": {"italic": True, "text_wrap": False, "border": 0},
    "absent": {"italic": True, "font_color": "#5B6673"},
    "finding": {"bg_color": "#F1F8F2"},
}


def workbook(chart: Chart) -> bytes:
    out = io.BytesIO()
    with xlsxwriter.Workbook(out, {"in_memory": True}) as book:
        styles = {name: book.add_format(_TEXT | style) for name, style in _STYLES.items()}
        _grid(_Sheet(book, "Chart", [12, 44, *[52, 34] * len(chart.documents)], styles), chart)
        for table in (tables.overview(chart), *tables.appendices(chart)):
            sheet = _Sheet(book, table.title, list(table.columns.values()), styles)
            sheet.add([(heading, "head") for heading in table.columns])
            for row in table.rows:
                sheet.add(row)
            if table.note:
                sheet.add_note(table.note)
            sheet.page.repeat_rows(0)
            sheet.page.fit_to_pages(ceil(sum(table.columns.values()) / 240), 0)
    return out.getvalue()


class _Sheet:
    def __init__(self, book: Any, name: str, widths: Sequence[int], styles: dict[str, Any]) -> None:
        self.page = book.add_worksheet(name)
        self._widths, self._styles, self._row = widths, styles, 0
        self.page.set_landscape()
        self.page.set_footer("&L&A&RPage &P of &N")
        for index, width in enumerate(widths):
            self.page.set_column(index, index, width)

    def add(self, cells: Sequence[tuple[str, str]]) -> None:
        """A row of texts with their styles. A text too long for a cell runs on below."""
        for start in range(0, max(1, *(len(text) for text, _ in cells)), CELL_CHARACTERS):
            lines = 1
            for index, (text, style) in enumerate(cells):
                part = text[start : start + CELL_CHARACTERS]
                # The writer would pass text of this shape through as rich-text markup.
                part += " " if part.startswith("<r>") and part.endswith("</r>") else ""
                self.page.write_string(self._row, index, part, self._styles[style])
                lines = max(lines, sum(len(line) // self._widths[index] + 1 for line in part.split("\n")))
            self.page.set_row(self._row, min(409, 15 * lines + 4))
            self._row += 1

    def add_note(self, text: str) -> None:
        self.page.write_string(self._row + 1, 0, text, self._styles["note"])


def _grid(sheet: _Sheet, chart: Chart) -> None:
    top = [("Element", "head"), ("Claim text", "head")]
    for column in chart.documents:
        top += [(tables.heading(column), "head"), (f"Category: {column.category or 'not given'}", "head")]
    sheet.add(top)
    sheet.add([(text, "subhead") for text in ("", "", *[tables.MACHINE, tables.USER] * len(chart.documents))])
    for index, element in enumerate(chart.elements):
        row = [(tables.label(element), "subhead"), (element.text, "plain")]
        for cell in (column.cells[index] for column in chart.documents):
            shade = cell.status if cell.passage and cell.status in _STYLES else "absent"
            row += [(tables.suggestion(cell), shade), (tables.finding(cell), "finding")]
        sheet.add(row)
    sheet.page.freeze_panes(2, 2)
    sheet.page.repeat_rows(0, 1)
    sheet.page.repeat_columns(0, 1)
    # Each printed page has one document, with both of its columns.
    sheet.page.set_v_pagebreaks(list(range(4, 2 + 2 * len(chart.documents), 2)))
    sheet.page.set_print_scale(64)
