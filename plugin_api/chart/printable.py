"""The chart as one self-contained page for printing. It has no script, and its policy allows none."""

from collections.abc import Iterable
from html import escape
from importlib.resources import files

from plugin_api.api.chart import Chart, Column
from plugin_api.chart import tables
from plugin_api.chart.tables import Table

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Claim chart</title>
<style>{style}</style>
<h1>Claim chart</h1>
<p class="lead">{lead}</p>
{sections}
</html>
"""


def printable(chart: Chart) -> bytes:
    record = chart.record
    facts = (record.patent, f"claim {chart.claim.number}", record.before and f"art before {record.before}")
    documents, pairs, *rest = tables.appendices(chart)
    charted = (_section(_charted(chart, column), "charted") for column in chart.documents)
    return _PAGE.format(
        style=files(__package__).joinpath("printable.css").read_text(),
        lead=escape(" · ".join(map(str, filter(None, (*facts, f"charted {record.date}"))))),
        sections="\n".join([_section(documents), _section(pairs), *charted, *map(_section, rest)]),
    ).encode()


def _charted(chart: Chart, column: Column) -> Table:
    rows = [
        [tables.label(element), element.text, tables.suggestion(cell), tables.finding(cell)]
        for element, cell in zip(chart.elements, column.cells, strict=True)
    ]
    return Table(tables.heading(column), {"": 6, "Element": 28, tables.MACHINE: 40, tables.USER: 26}, rows)


def _section(table: Table, kind: str = "") -> str:
    total = sum(table.columns.values())
    widths = "".join(f'<col style="width:{width / total:.1%}">' for width in table.columns.values())
    rows = "\n".join(_row("td", row) for row in table.rows)
    body = (
        f"<table>{widths}<thead>{_row('th', table.columns)}</thead>\n{rows}</table>"
        if rows
        else "<p>None.</p>"
    )
    return f'<section class="{kind}"><h2>{escape(table.title)}</h2>\n{body}</section>'


def _row(tag: str, texts: Iterable[str]) -> str:
    return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"
