"""The report that a searcher hands to a client: what it says, and in which order."""

from dataclasses import dataclass, replace

from plugin_api.api.chart import Chart
from plugin_api.chart import tables
from plugin_api.chart.tables import Table
from plugin_api.matters.work import Work

TITLE = "Prior-art search report"
NOT_REVIEWED = "not reviewed"
_SCOPE = (
    "Only the text of the documents in the store was searched. No search can show that no other art exists."
)


@dataclass(frozen=True)
class Report:
    facts: dict[str, str]
    sections: list[Table]


def report(chart: Chart, work: Work, uncharted: dict[str, str]) -> Report:
    """`uncharted` gives the reason for each relevant document that is not in the chart."""
    facts = tables.facts(chart)
    record = tables.record(chart, with_claims=False)
    warnings = [[text] for item, text in record.rows if item == "Warning"]
    method = [row for row in record.rows if row[0] not in (*facts, "Warning")]
    has_claim = bool(chart.elements)
    sections = [
        work.summary and Table("Summary", {"": 1}, [[work.summary]]),
        has_claim and tables.claims(chart),
        warnings and Table("Please note", {"": 1}, warnings),
        tables.documents(chart) if has_claim else _without("Elements", tables.documents(chart)),
        uncharted and _uncharted(work, uncharted),
        *(_charts(chart) if has_claim and chart.documents else [_categories(tables.key())]),
        tables.searches(chart),
        tables.coverage(chart),
        replace(record, rows=method, note=_SCOPE) if has_claim else Table("Scope", {"": 1}, [[_SCOPE]]),
    ]
    facts["Date of the report"] = facts.pop("Date of the chart")
    return Report(facts, [section for section in sections if isinstance(section, Table)])


def _charts(chart: Chart) -> list[Table]:
    leads = [tables.leads(chart)] if len(chart.documents) > 1 else []
    charted = (_balanced(tables.charted(chart, column)) for column in chart.documents)
    return [*tables.overviews(chart), *leads, tables.key(), *charted]


def _balanced(charted: Table) -> Table:
    """The machine's column and the searcher's share their width by how much each has to say."""
    machine, searcher = (sum(len(row[place]) for row in charted.rows) for place in (-2, -1))
    both = charted.columns[tables.MACHINE] + charted.columns[tables.USER]
    width = round(both * min(max(searcher / (machine + searcher), 0.25), 0.6))
    columns = charted.columns | {tables.MACHINE: both - width, tables.USER: width}
    return replace(
        charted, columns=columns, rows=[[*row[:-1], row[-1] or NOT_REVIEWED] for row in charted.rows]
    )


def _uncharted(work: Work, reasons: dict[str, str]) -> Table:
    rows = []
    for document, reason in reasons.items():
        said = work.assessments.get(document, {})
        view = (said.get("category") and f"Category {said['category']}", said.get("comment"))
        rows.append([document, work.marks[document].title, "\n".join(filter(None, view)), reason])
    columns = {"Document": 22, "Title": 60, "Searcher's view": 50, "Why it has no chart": 50}
    return Table("Further documents", columns, rows)


def _without(column: str, table: Table) -> Table:
    place = list(table.columns).index(column)
    columns = {name: width for name, width in table.columns.items() if name != column}
    return replace(table, columns=columns, rows=[row[:place] + row[place + 1 :] for row in table.rows])


def _categories(key: Table) -> Table:
    return replace(key, rows=[row for row in key.rows if row[0].startswith("Category")])
