"""What every export says. The machine's suggestions and the user's findings never share a cell."""

from dataclasses import dataclass

from plugin_api.api.chart import Cell, Chart, Column, Element, Review
from plugin_api.chart.pairs import best_pairs

MACHINE = "Machine suggestion (unconfirmed)"
USER = "Confirmed by the searcher"


@dataclass(frozen=True)
class Table:
    title: str
    columns: dict[str, int]
    """Each heading, and its width in characters."""
    rows: list[list[str]]


def label(element: Element) -> str:
    return element.label + (" (added)" if element.added else "")


def suggestion(cell: Cell) -> str:
    if cell.passage:
        alternatives = f" (alternative: {'; '.join(cell.alternatives)})" if cell.alternatives else ""
        return f"{cell.passage.location}{alternatives}\n{cell.passage.text}"
    return f"not assessed: {cell.reason}" if cell.reason else cell.status


def finding(cell: Cell) -> str:
    review = cell.review or Review()
    comment = review.comment and f"Comment: {review.comment}"
    return _lines(review.verdict, review.location, review.passage, comment)


def heading(column: Column) -> str:
    status = "not prior art" if column.too_late else column.art
    return " · ".join(filter(None, (column.id, status, column.title)))


def cells(chart: Chart) -> Table:
    """One row for each element and document."""
    names = (
        "element element_text document art machine_status machine_reason machine_location machine_passage "
        "confirmed_verdict confirmed_location confirmed_passage searcher_comment searcher_category"
    )
    rows = [
        _texts(
            *(label(element), element.text, column.id, "not prior art" if column.too_late else column.art),
            *(
                cell.status,
                cell.reason,
                cell.passage and cell.passage.location,
                cell.passage and cell.passage.text,
            ),
            *(review.verdict, review.location, review.passage, review.comment, column.category),
        )
        for column in chart.documents
        for element, cell in zip(chart.elements, column.cells, strict=True)
        for review in [cell.review or Review()]
    ]
    return Table("Chart", dict.fromkeys(names.split(), 20), rows)


def appendices(chart: Chart) -> list[Table]:
    return [_documents(chart), _pairs(chart), _record(chart), _searches(chart), _coverage(chart)]


def _documents(chart: Chart) -> Table:
    columns = {
        "Document": 22,
        "Title and applicant": 40,
        "Dates": 25,
        "Status": 40,
        "Elements": 28,
        "Searcher's view": 32,
    }
    rows = []
    for column in chart.documents:
        dates = {"published": column.published, "filed": column.filed, "priority": column.priority}
        found = sum(cell.status == "found" for cell in column.cells)
        confirmed = sum(bool(cell.review and cell.review.verdict == "disclosed") for cell in column.cells)
        rows.append(
            [
                column.id,
                _lines(column.title, *column.applicants),
                _lines(*(f"{name} {day}" for name, day in dates.items() if day)),
                _lines(column.art, column.art_note, column.note),
                _lines(f"{found} suggested by the machine", f"{confirmed} confirmed"),
                _lines(column.category and f"Category {column.category}", column.comment),
            ]
        )
    return Table("Documents", columns, rows)


def _pairs(chart: Chart) -> Table:
    basis = (
        "A machine's lead, from the searcher's verdicts where given and unconfirmed suggestions elsewhere."
    )
    columns = {
        "Main document": 20,
        "With": 20,
        "Elements": 12,
        "Which adds": 18,
        "Still missing": 18,
        "Note": 60,
    }
    rows = [
        _texts(
            *(*pair.documents, f"{pair.covered} of {len(chart.elements)}"),
            *(", ".join(pair.adds), ", ".join(pair.missing) or "none", f"{basis} {pair.note or ''}".strip()),
        )
        for pair in best_pairs(chart)
    ]
    return Table("Leads for inventive step", columns, rows)


def _record(chart: Chart) -> Table:
    record, claim = chart.record, chart.claim
    rows = [
        _texts("Date of the chart", record.date),
        *([_texts("Patent", record.patent)] if record.patent else []),
        _texts(f"Claim {' with '.join(map(str, reversed(claim.chain)))}", claim.text),
        _texts("Art before", record.before or "no date was given"),
        _texts("Model", record.model),
        _texts("Threshold for “found”", f"{record.threshold:.3f}"),
        _texts("Searches recorded", len(record.searches)),
        _texts("Drawings", "Drawings were not searched."),
        _texts(
            "“Not found”", "No passage reached the threshold. It does not show that the element is absent."
        ),
        *(_texts("Warning", warning) for warning in chart.warnings),
    ]
    return Table("Search record", {"Item": 24, "Value": 110}, rows)


def _searches(chart: Chart) -> Table:
    columns = {
        "Run at": 22,
        "Claim": 40,
        "Keywords": 40,
        "Filters": 36,
        "Matched": 10,
        "Read": 10,
        "Model": 30,
    }
    rows = [
        _texts(
            run.at.isoformat(" ", "minutes"),
            "as charted" if run.claim == chart.claim.text else run.claim,
            *(run.query, "; ".join(run.filters), run.matched),
            *(f"{run.reranked}{'' if run.final else ' (cancelled)'}", run.model or "none"),
        )
        for run in chart.record.searches
    ]
    return Table("Searches run", columns, rows)


def _coverage(chart: Chart) -> Table:
    names = (
        "Office",
        "Documents",
        "First published",
        "Last published",
        "Without description",
        "Not in English",
    )
    rows = [_texts(*office.model_dump().values()) for office in chart.record.coverage]
    return Table("Coverage of the store", dict.fromkeys(names, 20), rows)


def _texts(*values: object) -> list[str]:
    return ["" if value is None else str(value) for value in values]


def _lines(*texts: str | None) -> str:
    return "\n".join(filter(None, texts))
