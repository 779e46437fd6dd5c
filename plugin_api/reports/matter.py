"""A matter as a file: the report that a searcher hands to a client, and the lists of marks and searches."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Literal, NamedTuple

from plugin_api.api.chart import Chart, Column
from plugin_api.api.record import SearchRun
from plugin_api.reports import chart_tables as tables
from plugin_api.reports import record_tables
from plugin_api.reports.printable import page
from plugin_api.reports.sheets import csv_file
from plugin_api.reports.table import Figure, Section, Table, TableCell, balanced, lines, plain

TITLE = "Prior-art search report"


class MarkedDocument(NamedTuple):
    """A row of the list of marks."""

    document: str
    title: str
    mark: str
    category: str | None
    comment: str | None
    family: str
    suggested: str


def marks_list(marks: list[MarkedDocument]) -> bytes:
    return csv_file([MarkedDocument._fields, *marks])


def searches_list(searches: list[SearchRun]) -> bytes:
    names = (
        "search run_at claim keywords filters matched matched_more read model finished shown without_vector"
        " run_by"
    )
    rows = []
    for run in searches:
        asked = [run.name, run.at.isoformat(timespec="seconds"), run.claim, run.query, "; ".join(run.filters)]
        found = [run.matched, run.matched_more, run.reranked, run.model, run.final]
        rows.append([*asked, *found, run.shown, run.without_vector, run.by])
    return csv_file([names.split(), *rows])


def report(
    chart: Chart,
    summary: str,
    uncharted: dict[MarkedDocument, str],
    figures: Iterable[Figure],
    format: Literal["docx", "html"],
    name: str,
) -> bytes:
    """`uncharted` gives the reason for each relevant document that is not in the chart."""
    facts, parts = record_tables.facts(chart, "report"), sections(chart, summary, uncharted, figures)
    if format == "html":
        return page(TITLE, facts, parts, name)
    from plugin_api.reports import word  # python-docx is slow to import

    return word.document(TITLE, facts, parts, chart.heading)


def sections(
    chart: Chart, summary: str, uncharted: dict[MarkedDocument, str], figures: Iterable[Figure]
) -> list[Section]:
    """A document's figures follow its chart."""
    has_claim, key = bool(chart.elements), tables.key(chart)
    has_charts = has_claim and chart.documents
    unplaced = list(figures)
    charts: list[Section] = []
    for column in chart.documents if has_claim else ():
        charts += [*_charted(chart, column), *(one for one in unplaced if one.document == column.id)]
        unplaced = [one for one in unplaced if one.document != column.id]
    parts = [
        summary and _paragraphs("Summary", summary),
        chart.record.notes and _paragraphs("Please note", *chart.record.notes),
        tables.documents(chart) if has_claim else _without("Elements", tables.documents(chart)),
        uncharted and _uncharted(uncharted),
        has_claim and tables.claims(chart),
        *([*tables.overviews(chart), tables.leads(chart)] if has_charts else []),
        key.rows and key,
        *charts,
        *tables.further_findings(chart),
        *unplaced,
        record_tables.searches(chart),
        record_tables.method(chart),
        record_tables.coverage(chart),
    ]
    return [part for part in parts if isinstance(part, Section)]


def _paragraphs(title: str, *texts: str) -> Table:
    return Table(title, {"": 1}, [plain(text) for text in texts])


def _charted(chart: Chart, column: Column) -> list[Table]:
    """The claims on which the searcher has said nothing follow the others, with no empty column."""
    whole = tables.charted(chart, column)
    claims = [element.claim for element in chart.elements]
    reviewed = {claim for claim, cell in zip(claims, column.cells, strict=True) if cell.review} or set(claims)
    own, rest = (
        [row for claim, row in zip(claims, whole.rows, strict=True) if (claim in reviewed) == wanted]
        for wanted in (True, False)
    )
    note = "The searcher has not reviewed these claims against this document."
    columns = {"Element": 12, "Claim text": 46, tables.MACHINE: 70}
    others = Table(whole.title, columns, [row[:-1] for row in rest], note)
    own = [[*row, found if found.text else TableCell("not reviewed")] for *row, found in own]
    return [balanced(replace(whole, rows=own)), *([others] if rest else [])]


def _uncharted(reasons: dict[MarkedDocument, str]) -> Table:
    rows = []
    for marked, reason in reasons.items():
        view = lines(marked.category and f"Category {marked.category}", marked.comment, marked.suggested)
        rows.append(plain(marked.document, marked.title, view, reason))
    columns = {"Document": 22, "Title": 60, "Searcher's view": 50, "Why it has no chart": 50}
    return Table("Further documents", columns, rows)


def _without(column: str, table: Table) -> Table:
    place = list(table.columns).index(column)
    columns = {name: width for name, width in table.columns.items() if name != column}
    return replace(table, columns=columns, rows=[row[:place] + row[place + 1 :] for row in table.rows])
