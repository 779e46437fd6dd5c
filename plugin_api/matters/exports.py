"""A matter's report, chart, marks or searches as a file. Nothing but that matter is read."""

from collections import defaultdict
from datetime import date

from plugin_api.api.chart import MAX_DOCUMENTS
from plugin_api.api.findings import FurtherFinding
from plugin_api.api.matters import ExportFormat, Unplaced
from plugin_api.api.record import SearchRecord
from plugin_api.matters import charting, database, findings
from plugin_api.matters.cited_sheets import replaced_sheets
from plugin_api.matters.files import file_name
from plugin_api.matters.first_format import FirstFormat
from plugin_api.matters.history import for_report, history
from plugin_api.matters.table import Entries
from plugin_api.matters.work import SavedWork, read_work
from plugin_api.reports.chart import chart_file
from plugin_api.reports.chart_tables import as_suggestion, suggested_view
from plugin_api.reports.figures import cited_figures
from plugin_api.reports.files import File
from plugin_api.reports.matter import MarkedDocument, marks_list, report, searches_list
from plugin_api.resources import Resources


def extension(format: ExportFormat) -> str:
    return "csv" if format in ("marks", "searches") else format


def export(matter: str, format: ExportFormat, resources: Resources, unplaced: Unplaced | None = None) -> File:
    what = {"docx": "report", "html": "report", "xlsx": "chart", "csv": "chart"}.get(format, format)
    with database.reading(matter) as entries:
        name, searches = file_name(entries, what, extension(format)), for_report(entries)
    work = read_work(matter)
    if format == "marks":
        return File(name, marks_list([_marked(work, document) for document in work.marks]))
    if format == "searches":
        return File(name, searches_list(searches))

    if what == "report" and not work.subject:
        whole = charting.without_claim(work, resources)
    else:
        whole = charting.chart(matter, resources, MAX_DOCUMENTS, coverage=True)
    chart = whole.chart
    chart.record.searches = searches
    chart.documents.sort(key=lambda column: "XYPEA?".index(column.category or "?"))
    chart.record.notes += [
        f"Claim {number} was changed after it was split into elements. Its rows have the earlier wording."
        for number in whole.changed_splits
    ]
    chart.record.notes += _earlier_dates(matter, chart.record)
    uncharted = [f"{document} has no chart. {reason}" for document, reason in whole.refused.items()]
    warnings = [*chart.warnings, *uncharted]
    with database.reading(matter) as entries:
        printed = _to_print(whole.without_cell, unplaced, entries)
        for document, row in whole.without_cell:
            fate = "is printed apart" if (document, row) in printed else "is left out"
            warnings.append(f"Your finding on {document} has no cell in the chart, and {fate}: “{row}”")
        for document, row in printed:
            (claim, words), review = findings.claim_and_words(row, entries), work.reviews[document, row]
            further = FurtherFinding(document=document, claim=claim, element=words, review=review)
            chart.further_findings.append(further)
    replaced = list(replaced_sheets(matter, chart, resources.store))
    chart.record.notes += replaced
    warnings += replaced
    if format == "xlsx" or format == "csv":
        chart.record.notes += uncharted
        content = chart_file(chart, format).content
    else:
        reasons = {_marked(work, document): reason for document, reason in whole.refused.items()}
        summary = as_suggestion(work.summary) if "summary" in work.suggested else work.summary
        figures = list(cited_figures(chart, resources.open_store))
        warnings += [f"{figure.title}. {figure.note}" for figure in figures if not figure.picture]
        content = report(chart, summary, reasons, figures, format, name.removesuffix(f".{format}"))
    return File(name, content, tuple(warnings))


def _earlier_dates(matter: str, record: SearchRecord) -> list[str]:
    """For the searches that took the matter's date before it was moved to a later one."""
    with database.reading(matter) as entries:
        taken = {name: saved.inherited.before for name, saved in history(entries).items()}
    names = defaultdict(list)
    for name in (run.name for run in record.searches if run.name):
        if (day := taken.get(name)) and day < (record.before or date.max):
            names[day].append(name)
    return [f"{', '.join(some)} looked only for art before {day}." for day, some in names.items()]


def _to_print(
    cells: list[tuple[str, str]], asked: Unplaced | None, entries: Entries
) -> list[tuple[str, str]]:
    """A browser's finding that has never had a row may be another client's, so it needs asking for."""
    if asked:
        return cells if asked == "print" else []
    held = FirstFormat.model_validate(old).reviews if (old := entries.get("first_format")) else {}
    return [cell for cell in cells if cell not in held or entries.get("row", cell[1])]


def _marked(work: SavedWork, document: str) -> MarkedDocument:
    mark, said = work.marks[document], work.assessments.get(document, {})
    suggested = said.get("suggested", {})
    own = ("" if "mark" in suggested else mark.mark, said.get("category"), said.get("comment"))
    return MarkedDocument(document, mark.title, *own, " ".join(mark.family), suggested_view(suggested))
