"""What every export says. The machine's suggestions and the user's findings never share a cell."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from indexer.stores.coverage import gap_in_words, gaps
from plugin_api.api.chart import Cell, Chart, Column, Element
from plugin_api.api.findings import Review
from plugin_api.chart.pairs import best_pairs
from plugin_api.reports.table import CellStyle, Table, TableCell, lines, plain

MACHINE = "Machine suggestion (unconfirmed)"
USER = "Searcher's finding"
GAPS_NAMED = 12

_CATEGORIES = {
    "Category X": "The document alone takes away the claim's novelty or inventive step.",
    "Category Y": "It takes away inventive step when combined with another document.",
    "Category A": "It shows the general state of the art.",
}
_MARKS = {
    "published": "The document came out before the claim's date.",
    "intervening": "It came out between the claim's priority date and its filing date.",
    "earlier-filed": "It was filed before the claim's date, and came out on or after it.",
    "undated": "Its date of publication is not known.",
    "found": "The passage appears to disclose the element, and agrees with its values.",
    "possible": "The passage is close, or leaves a value or a negation open. Read it.",
    "conflicts": "The passage states another value, or has what the element excludes, or the reverse.",
    "not found": "No passage came close. That does not show that the element is absent.",
    "not assessed": "The element is only boilerplate, or the document has no text in English.",
    "background": "The passage describes earlier work. It counts in no lead.",
    "added": "The row is what a dependent claim adds.",
    "known": "The row is in the part of a two-part claim that the applicant admits to be known.",
}
_SHADES: dict[str, CellStyle] = {
    "found": "found",
    "possible": "possible",
    "conflicts": "conflicts",
    "disclosed": "disclosed",
    "partly disclosed": "partly disclosed",
}
"""The statuses and verdicts that have a colour."""


def facts(chart: Chart) -> dict[str, str]:
    """What stands at the head of a chart."""
    record, heading = chart.record, chart.heading
    numbers = ", ".join(str(claim.number) for claim in chart.claims if claim.number and not chart.disclosure)
    named = {
        "Matter": heading.matter,
        "Client": heading.client,
        "Searcher": heading.searcher,
        "Patent": record.patent,
        "Claims" if len(chart.claims) > 1 else "Claim": numbers,
        "Art before": record.before or "no date was given",
        "Date of the chart": record.date,
    }
    return {name: str(value) for name, value in named.items() if value}


def label(element: Element) -> str:
    return element.label + " (added)" * element.added + " (known)" * element.known


def suggestion(cell: Cell) -> str:
    if cell.passage:
        return lines(f"{_status(cell)}: {cell.passage.location}", cell.passage.text, *cell.notes)
    return f"not assessed: {cell.reason}" if cell.reason else cell.status


def finding(cell: Cell) -> str:
    review = cell.review or Review()
    cited = (text for one in review.cited for text in (one.location, one.passage))
    rest = lines(*cited, review.comment and f"Comment: {review.comment}")
    return lines(review.verdict or (rest and "no verdict"), rest)


def heading(column: Column) -> str:
    return " · ".join(filter(None, (column.id, _art(column), column.title)))


def claims(chart: Chart) -> Table:
    if chart.disclosure:
        rows = [plain(element.label, element.text) for element in chart.elements]
        return Table("The invention", {"Feature": 10, "Text": 120}, rows)
    rows = [plain(" with ".join(map(str, reversed(claim.chain))), claim.text) for claim in chart.claims]
    return Table("The claims" if len(rows) > 1 else "The claim", {"Claim": 10, "Text": 120}, rows)


def overview(chart: Chart) -> Table:
    """The status of every cell, with the searcher's verdict in its place where there is one."""
    rows = [
        plain(label(element), _opening(element.text)) + [_standing(c.cells[index]) for c in chart.documents]
        for index, element in enumerate(chart.elements)
    ]
    names = (column.id + (f" ({column.category})" if column.category else "") for column in chart.documents)
    note = "Capitals are the searcher's verdicts. The rest are the machine's suggestions, and unconfirmed."
    return Table("Overview", {"Element": 10, "Opening words": 40} | dict.fromkeys(names, 20), rows, note)


def overviews(chart: Chart, documents_each: int = 6) -> list[Table]:
    """The overview in parts that fit the width of a page."""
    starts = range(0, len(chart.documents), documents_each)
    parts = (chart.documents[start : start + documents_each] for start in starts)
    return [overview(chart.model_copy(update={"documents": part})) for part in parts]


def charted(chart: Chart, column: Column) -> Table:
    rows = [
        [
            *plain(label(element), element.text),
            TableCell(suggestion(cell), "plain" if cell.status == "not found" else "suggestion"),
            TableCell(finding(cell), "finding"),
        ]
        for element, cell in zip(chart.elements, column.cells, strict=True)
    ]
    columns = {"Element": 8, "Claim text": 28, MACHINE: 42, USER: 24}
    return Table(heading(column), columns, rows, own_page=True)


def cells(chart: Chart) -> Table:
    """One row for each element and document."""
    names = (
        "element element_text document art machine_status machine_reason machine_location machine_passage "
        "confirmed_verdict confirmed_location confirmed_passage searcher_comment searcher_category "
        "machine_background machine_notes"
    )
    rows = [
        plain(label(element), element.text, column.id, _art(column), *_machine(cell), *_user(cell))
        + plain(
            column.category, "yes" if cell.passage and cell.passage.background else "", lines(*cell.notes)
        )
        for column in chart.documents
        for element, cell in zip(chart.elements, column.cells, strict=True)
    ]
    return Table("Chart", dict.fromkeys(names.split(), 20), rows)


def appendices(chart: Chart) -> list[Table]:
    return [documents(chart), leads(chart), record(chart), searches(chart), coverage(chart), key()]


def documents(chart: Chart) -> Table:
    columns = {
        "Document": 22,
        "Title and applicant": 40,
        "Dates": 25,
        "Status": 36,
        "Elements": 28,
        "Searcher's view": 32,
    }
    rows = []
    for column in chart.documents:
        dates = {"published": column.published, "filed": column.filed, "priority": column.priority}
        statuses = [cell.status for cell in column.cells]
        counts = (f"{statuses.count(name)} {name}" for name in ("found", "possible", "conflicts"))
        confirmed = sum(bool(cell.review and cell.review.verdict == "disclosed") for cell in column.cells)
        rows.append(
            plain(
                column.id,
                lines(column.title, *column.applicants),
                lines(*(f"{name} {day}" for name, day in dates.items() if day)),
                lines(column.art, column.art_note, column.note),
                lines(f"Machine: {', '.join(counts)}", f"Searcher: {confirmed} disclosed"),
                lines(column.category and f"Category {column.category}", column.comment),
            )
        )
    return Table("Documents", columns, rows)


def leads(chart: Chart) -> Table:
    columns = {
        "Main document": 22,
        "With": 22,
        "Elements": 20,
        "Which adds": 20,
        "Still missing": 20,
        "Note": 44,
    }
    several = len(chart.claims) > 1
    rows = [
        plain(
            *pair.documents,
            f"{pair.covered} of {pair.of}" + f" in claim {pair.claim}" * several,
            *(", ".join(pair.adds), ", ".join(pair.missing) or "none", pair.note),
        )
        for pair in best_pairs(chart)
    ]
    basis = "A machine's leads, from the searcher's verdicts where given and from found cells elsewhere."
    return Table("Leads for inventive step", columns, rows, f"{basis} {chart.lead_note or ''}".strip())


def category_key() -> Table:
    return Table("Key", {"Mark": 18, "Meaning": 110}, [plain(*entry) for entry in _CATEGORIES.items()])


def key() -> Table:
    marks = [[_shaded(mark), TableCell(meaning)] for mark, meaning in _MARKS.items()]
    categories = category_key()
    return replace(categories, rows=categories.rows + marks)


def warnings(chart: Chart) -> list[str]:
    of_documents = (column.warning for column in chart.documents if column.warning)
    return list(dict.fromkeys([*chart.warnings, *of_documents]))


def method(chart: Chart) -> Table:
    """The part of the search record that says how the chart was made."""
    made = chart.record
    thresholds = {"found": made.threshold, "possible": made.possible_threshold}
    rows = [
        plain("Model", made.model),
        *(plain(f"Threshold for “{name}”", f"{score:.3f}") for name, score in thresholds.items() if score),
        plain("Searches recorded", len(made.searches)),
        plain("Drawings", "Drawings were not searched."),
    ]
    return Table("Search record", {"Item": 26, "Value": 110}, rows)


def record(chart: Chart, *, with_claims: bool = True) -> Table:
    rows = [plain(*fact) for fact in facts(chart).items()]
    if with_claims:
        prefix = "" if chart.disclosure else "Text of claim "
        rows += [plain(prefix + number.text, claim.text) for number, claim in claims(chart).rows]
    how = method(chart)
    return replace(how, rows=rows + how.rows + [plain("Warning", text) for text in warnings(chart)])


def searches(chart: Chart) -> Table:
    columns = {
        "Search": 24,
        "Claim": 40,
        "Keywords": 40,
        "Filters": 36,
        "Matched": 14,
        "Read": 10,
        "Model": 30,
    }
    charted_texts = {claim.text for claim in chart.claims}
    rows = [
        plain(
            lines(run.name, f"{run.at.astimezone():%Y-%m-%d %H:%M %Z}"),
            "as charted" if run.claim in charted_texts else run.claim,
            *(run.query, "; ".join(run.filters), f"{'more than ' * run.matched_more}{run.matched:,}"),
            *(f"{run.reranked:,}{'' if run.final else ' (cancelled)'}", run.model or "none"),
        )
        for run in chart.record.searches
    ]
    return Table("Searches run", columns, rows)


def coverage(chart: Chart) -> Table:
    names = (
        "Office",
        "Documents",
        "First published",
        "Last published",
        "Without description",
        "Not in English",
    )
    rows = [
        plain(
            *office.model_dump().values(),
            lines(
                *(
                    _gaps(series, days)
                    for series, days in chart.record.missing_weeks.items()
                    if days and series.split()[0] == office.office
                )
            ),
        )
        for office in chart.record.coverage
    ]
    note = "The first and last dates do not mean that everything between them is in the store."
    return Table("Coverage of the store", dict.fromkeys(names, 16) | {"Missing weeks": 60}, rows, note)


def _gaps(series: str, days: Sequence[date]) -> str:
    """The longest gaps are named."""
    found = gaps(days)
    named = list(map(gap_in_words, sorted(sorted(found, key=len, reverse=True)[:GAPS_NAMED])))
    more = [f"and {len(found) - GAPS_NAMED:,} shorter gaps"] if len(found) > GAPS_NAMED else []
    return f"{series}, {len(days):,} missing: {', '.join(named + more)}"


def _status(cell: Cell) -> str:
    return cell.status + (", background" if cell.passage and cell.passage.background else "")


def _standing(cell: Cell) -> TableCell:
    """A passage that is only background counts in no lead, and so gets no colour."""
    if cell.review and (verdict := cell.review.verdict):
        return _shaded(verdict)._replace(text=verdict.upper())
    return TableCell(_status(cell)) if cell.passage and cell.passage.background else _shaded(cell.status)


def _shaded(status: str) -> TableCell:
    return TableCell(status, _SHADES.get(status, "plain"))


def _machine(cell: Cell) -> tuple[str | None, ...]:
    passage = cell.passage
    return cell.status, cell.reason, *((passage.location, passage.text) if passage else (None, None))


def _user(cell: Cell) -> tuple[str | None, ...]:
    review = cell.review or Review()
    verdict = review.verdict or (finding(cell) and "no verdict")
    locations, passages = ([one.location for one in review.cited], [one.passage for one in review.cited])
    return verdict, lines(*locations), lines(*passages), review.comment


def _art(column: Column) -> str | None:
    return "not prior art" if column.too_late else column.art or ("undated" if column.undated else None)


def _opening(text: str, count: int = 12) -> str:
    words = text.split()
    return " ".join(words[:count]) + " …" * (len(words) > count)
