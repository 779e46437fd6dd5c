"""A matter's report, chart, marks or searches as a file. Nothing but that matter is read."""

import codecs
from collections.abc import Iterator

from plugin_api.api.chart import MAX_DOCUMENTS, SearchRun
from plugin_api.api.matters import ExportFormat
from plugin_api.chart import export as chart_export
from plugin_api.chart.printable import page
from plugin_api.matters import charting, database, report
from plugin_api.matters.files import File, file_name
from plugin_api.matters.history import for_report
from plugin_api.matters.work import Work, read_work
from plugin_api.searcher import Searcher
from plugin_api.sheets import csv_bytes

MEDIA_TYPES: dict[str, str] = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    **{str(name): kind for name, kind in chart_export.MEDIA_TYPES.items() if name != "json"},
}
"""By a file's extension."""


def extension(format: ExportFormat) -> str:
    return "csv" if format in ("marks", "searches") else format


def export(matter: str, format: ExportFormat, searcher: Searcher) -> File:
    what = {"docx": "report", "html": "report", "xlsx": "chart", "csv": "chart"}.get(format, format)
    with database.reading(matter) as entries:
        name, searches = file_name(entries, what, extension(format)), for_report(entries)
    work, media_type = read_work(matter), MEDIA_TYPES[extension(format)]
    if format == "marks" or format == "searches":
        # Without the byte-order mark, Excel reads the file in the local code page.
        rows = _marks(work) if format == "marks" else _searches(searches)
        return File(name, media_type, codecs.BOM_UTF8 + csv_bytes(rows))

    if what == "report" and not work.subject:
        whole = charting.without_claim(work, searcher)
    else:
        whole = charting.chart(matter, searcher, MAX_DOCUMENTS, coverage=True)
    chart = whole.chart
    chart.record.searches = searches
    chart.documents.sort(key=lambda column: "XYA?".index(column.category or "?"))
    chart.warnings += [
        f"Claim {number} was changed after it was split by hand. Its rows have the earlier wording."
        for number in whole.changed_splits
    ]
    uncharted = [f"{document} has no chart. {reason}" for document, reason in whole.refused.items()]
    warnings = [*chart.warnings, *uncharted]
    warnings += [
        f"Your finding on {document} is left out, since the claim no longer has the element “{element}”."
        for document, element in whole.unplaced
    ]
    if format == "xlsx" or format == "csv":
        chart.warnings += uncharted
        content = chart_export.export(chart, format)
    else:
        content = _written(report.report(chart, work, whole.refused), format, name)
    return File(name, media_type, content, tuple(warnings))


def _written(said: report.Report, format: ExportFormat, name: str) -> bytes:
    if format == "html":
        facts = [f"{fact}: {value}" for fact, value in said.facts.items()]
        return page(report.TITLE, facts, said.sections, name.removesuffix(".html"))
    from plugin_api.matters import word  # python-docx is slow to import

    whose = " · ".join(said.facts[fact] for fact in ("Client", "Matter") if fact in said.facts)
    return word.document(report.TITLE, said.facts, said.sections, whose)


def _marks(work: Work) -> Iterator[list[object]]:
    yield ["document", "title", "mark", "category", "comment", "family"]
    for document, mark in work.marks.items():
        said = work.assessments.get(document, {})
        yield [
            document,
            mark.title,
            mark.mark,
            said.get("category"),
            said.get("comment"),
            " ".join(mark.family),
        ]


def _searches(searches: list[SearchRun]) -> Iterator[list[object]]:
    yield [
        "search",
        "run_at",
        "claim",
        "keywords",
        "filters",
        "matched",
        "matched_more",
        "read",
        "model",
        "finished",
    ]
    for run in searches:
        asked = [run.name, run.at.isoformat(timespec="seconds"), run.claim, run.query, "; ".join(run.filters)]
        yield [*asked, run.matched, run.matched_more, run.reranked, run.model, run.final]
