"""A matter as a file: the report that a searcher hands to a client, and the lists of marks and searches."""

from dataclasses import replace
from typing import Literal, NamedTuple

from plugin_api.api.chart import Chart
from plugin_api.api.record import SearchRun
from plugin_api.reports import chart_tables as tables
from plugin_api.reports.printable import page
from plugin_api.reports.sheets import csv_file
from plugin_api.reports.table import Table, TableCell, lines, plain

TITLE = "Prior-art search report"
_SCOPE = (
    "Only the text of the documents in the store was searched. No search can show that no other art exists."
)


class MarkedDocument(NamedTuple):
    """A row of the list of marks."""

    document: str
    title: str
    mark: str
    category: str | None
    comment: str | None
    family: str


def marks_list(marks: list[MarkedDocument]) -> bytes:
    return csv_file([MarkedDocument._fields, *marks])


def searches_list(searches: list[SearchRun]) -> bytes:
    names = "search run_at claim keywords filters matched matched_more read model finished"
    rows = []
    for run in searches:
        asked = [run.name, run.at.isoformat(timespec="seconds"), run.claim, run.query, "; ".join(run.filters)]
        rows.append([*asked, run.matched, run.matched_more, run.reranked, run.model, run.final])
    return csv_file([names.split(), *rows])


def report(
    chart: Chart,
    summary: str,
    uncharted: dict[MarkedDocument, str],
    format: Literal["docx", "html"],
    name: str,
) -> bytes:
    """`uncharted` gives the reason for each relevant document that is not in the chart."""
    facts, sections = tables.facts(chart), _sections(chart, summary, uncharted)
    facts["Date of the report"] = facts.pop("Date of the chart")
    if format == "html":
        return page(TITLE, facts, sections, name)
    from plugin_api.reports import word  # python-docx is slow to import

    return word.document(TITLE, facts, sections, chart.heading)


def _sections(chart: Chart, summary: str, uncharted: dict[MarkedDocument, str]) -> list[Table]:
    has_claim, warnings = bool(chart.elements), tables.warnings(chart)
    sections = [
        summary and _paragraphs("Summary", summary),
        has_claim and tables.claims(chart),
        warnings and _paragraphs("Please note", *warnings),
        tables.documents(chart) if has_claim else _without("Elements", tables.documents(chart)),
        uncharted and _uncharted(uncharted),
        *(_charts(chart) if has_claim and chart.documents else [tables.category_key()]),
        tables.searches(chart),
        tables.coverage(chart),
        replace(tables.method(chart), note=_SCOPE) if has_claim else _paragraphs("Scope", _SCOPE),
    ]
    return [section for section in sections if isinstance(section, Table)]


def _paragraphs(title: str, *texts: str) -> Table:
    return Table(title, {"": 1}, [plain(text) for text in texts])


def _charts(chart: Chart) -> list[Table]:
    leads = [tables.leads(chart)] if len(chart.documents) > 1 else []
    charted = (_balanced(tables.charted(chart, column)) for column in chart.documents)
    return [*tables.overviews(chart), *leads, tables.key(), *charted]


def _balanced(charted: Table) -> Table:
    """The machine's column and the searcher's share their width by how much each has to say."""
    machine, searcher = (sum(len(row[place].text) for row in charted.rows) for place in (-2, -1))
    both = charted.columns[tables.MACHINE] + charted.columns[tables.USER]
    width = round(both * min(max(searcher / (machine + searcher), 0.25), 0.6))
    columns = charted.columns | {tables.MACHINE: both - width, tables.USER: width}
    rows = [[*rest, found if found.text else TableCell("not reviewed")] for *rest, found in charted.rows]
    return replace(charted, columns=columns, rows=rows)


def _uncharted(reasons: dict[MarkedDocument, str]) -> Table:
    rows = []
    for marked, reason in reasons.items():
        view = lines(marked.category and f"Category {marked.category}", marked.comment)
        rows.append(plain(marked.document, marked.title, view, reason))
    columns = {"Document": 22, "Title": 60, "Searcher's view": 50, "Why it has no chart": 50}
    return Table("Further documents", columns, rows)


def _without(column: str, table: Table) -> Table:
    place = list(table.columns).index(column)
    columns = {name: width for name, width in table.columns.items() if name != column}
    return replace(table, columns=columns, rows=[row[:place] + row[place + 1 :] for row in table.rows])
