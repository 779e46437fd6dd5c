"""What every export says. The machine's suggestions and the user's findings never share a cell."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, get_args

from plugin_api.actor import is_person
from plugin_api.api.chart import BOILERPLATE, Cell, Chart, Column, Element
from plugin_api.api.findings import CitedPassage, Lead, Review, Verdict
from plugin_api.chart.pairs import best_pairs
from plugin_api.reports.record_tables import coverage, facts, in_runs, method, searches
from plugin_api.reports.table import FILLS, CellStyle, Table, TableCell, lines, plain

MACHINE = "Machine suggestion (unconfirmed)"
USER = "Searcher's finding"

_UNCHECKED = "quotation unchecked"
_CATEGORIES = {
    "X": "The document alone takes away the claim's novelty or inventive step.",
    "Y": "It takes away inventive step when combined with another document.",
    "A": "It shows the general state of the art.",
    "P": "It came out before the filing date, but not before the priority date that is claimed.",
    "E": "It was filed before the claim's date, and came out on or after it.",
}
_MARKS = {
    "disclosed": "The searcher's verdict: the document discloses the element.",
    "partly disclosed": "The searcher's verdict: it discloses a part of the element.",
    "not disclosed": "The searcher's verdict: it does not disclose the element.",
    "found": "The machine's suggestion: the passage appears to disclose the element.",
    "possible": "The machine's suggestion: the passage may bear on the element, but does not settle it.",
    "conflicts": "The machine's suggestion: the passage gives another value, or says the opposite.",
    "not found": "The machine found no close passage. That does not show that the element is absent.",
    "not assessed": "The machine did not compare the element with the document.",
    "background": "The passage describes earlier work, and is not the document's own teaching.",
    _UNCHECKED: "The searcher's quotation was not compared with the stored text of the document.",
}
_STATUSES = {
    "published": "Published before the claim's date.",
    "intervening": "Intervening: it counts only if the claim is not entitled to its priority date.",
    "earlier-filed": "Earlier-filed: published on or after the claim's date. Its effect depends on the "
    "office (Art. 54(3) EPC, 35 USC 102(a)(2)).",
    "undated": "Undated: its dates do not show whether it is prior art.",
    "not prior art": "Not prior art: none of its dates precedes the claim's.",
}
_TEXT_HELD = {
    "abstract and claims": "Its description was not available.",
    "title only": "Only its title was available.",
    "another language": "Its text is not in English.",
}
_KNOWN = "admitted to be known"
_SOURCES = {"translation": "searcher's own translation", "drawing": "taken from a drawing"}
_SHADES: dict[str, CellStyle] = {style: style for style in FILLS}


def labels(chart: Chart) -> list[str]:
    """The first row of a dependent claim says what it depends on."""
    return [
        lines(row.label, None if above and above.claim == row.claim else _dependence(row), _KNOWN * row.known)
        for above, row in zip([None, *chart.elements], chart.elements, strict=False)
    ]


def suggestion(cell: Cell) -> str:
    if cell.passage:
        lacks = cell.lacks and f"Not in this passage: {', '.join(cell.lacks)}."
        passage = cell.passage
        return lines(
            f"{_status(cell)}: {passage.location}", _quoted(passage.text), *cell.notes, lacks or None
        )
    reason = "the element has only general words" if cell.reason == BOILERPLATE else cell.reason
    return f"not assessed: {reason}" if reason else cell.status


def finding(review: Review | None) -> TableCell:
    review = review or Review()
    own = review.part(suggested=False)
    rest, suggested = _grounds(own), _suggested(review)
    signed = (
        f"({review.by}, {review.at.astimezone():%Y-%m-%d})" if is_person(review.by) and review.at else None
    )
    text = lines(own.verdict or (rest and "no verdict"), rest, signed, suggested)
    return TableCell(text, own.verdict or "lead")


def as_suggestion(*texts: str | None) -> str:
    return lines(*texts) and lines("Assistant's suggestion (unconfirmed):", *texts)


def suggested_view(said: Mapping[Any, str]) -> str:
    """Of a whole document."""
    category = said.get("category")
    return as_suggestion(said.get("mark"), category and f"Category {category}", said.get("comment"))


def heading(column: Column) -> str:
    return " · ".join(filter(None, (column.id, _art(column), column.title)))


def claims(chart: Chart) -> Table:
    if chart.disclosure:
        rows = [plain(element.label, element.text) for element in chart.elements]
        return Table("The invention", {"Feature": 10, "Text": 120}, rows)
    rows = []
    for claim in chart.claims:
        above = ", which ".join(f"depends on claim {number}" for number in reversed(claim.chain[:-1]))
        rows.append(plain(lines(str(claim.number or "Abstract"), above), claim.text))
    note = "What the dependent claims add is in the charts." * any(row.added for row in chart.elements)
    return Table("The claims" if len(rows) > 1 else "The claim", {"Claim": 14, "Text": 116}, rows, note)


def overview(chart: Chart) -> Table:
    """The status of every cell, with the searcher's verdict in its place where there is one."""
    rows = [
        plain(label, _in_short(element.text)) + [_standing(c.cells[index]) for c in chart.documents]
        for index, (label, element) in enumerate(zip(labels(chart), chart.elements, strict=True))
    ]
    names = (column.id + (f" ({column.category})" if column.category else "") for column in chart.documents)
    note = "Capitals are the searcher's verdicts. The rest are the machine's suggestions, and unconfirmed."
    return Table("Overview", {"Element": 25, "In short": 64} | dict.fromkeys(names, 22), rows, note)


def overviews(chart: Chart, documents_each: int = 6) -> list[Table]:
    """The overview in parts that fit the width of a page."""
    starts = range(0, len(chart.documents), documents_each)
    parts = (chart.documents[start : start + documents_each] for start in starts)
    return [overview(chart.model_copy(update={"documents": part})) for part in parts]


def charted(chart: Chart, column: Column) -> Table:
    rows = [
        [
            *plain(label, element.text),
            TableCell(suggestion(cell), "lead" if cell.passage else "plain"),
            finding(cell.review),
        ]
        for label, element, cell in zip(labels(chart), chart.elements, column.cells, strict=True)
    ]
    columns = {"Element": 9, "Claim text": 19, MACHINE: 44, USER: 30}
    return Table(heading(column), columns, rows, own_page=True)


def cells(chart: Chart) -> Table:
    """One row for each element and document."""
    names = (
        "element element_text document art machine_status machine_reason machine_location machine_passage "
        "confirmed_verdict confirmed_location confirmed_passage searcher_comment searcher_category "
        "machine_background machine_notes machine_lacks depends_on assistant_suggestion"
    )
    rows = [
        plain(element.label + " (added)" * element.added + " (known)" * element.known, element.text)
        + plain(column.id, _art(column), *_machine(cell), *_user(cell), column.category)
        + plain("yes" if cell.passage and cell.passage.background else "", lines(*cell.notes))
        + plain(", ".join(cell.lacks), in_runs(sorted(element.refers_to)))
        + plain(_suggested(cell.review or Review()))
        for column in chart.documents
        for element, cell in zip(chart.elements, column.cells, strict=True)
    ]
    return Table("Chart", dict.fromkeys(names.split(), 20), rows)


def appendices(chart: Chart) -> list[Table]:
    last = [searches(chart), coverage(chart), key(chart), *further_findings(chart)]
    return [documents(chart), leads(chart), record(chart), *last]


def documents(chart: Chart) -> Table:
    columns = {
        "Document": 26,
        "Title and applicant": 38,
        "Dates": 27,
        "Status": 30,
        "Elements": 33,
        "Searcher's view": 44,
    }
    rows = []
    for column in chart.documents:
        published = column.published or column.published_in
        dates = {"published": published, "filed": column.filed, "priority": column.priority}
        other = column.published_as
        earlier = other and f"The publication that counts is {other.id}, of {other.published}."
        rows.append(
            plain(
                column.id,
                lines(column.title, *column.applicants),
                lines(*(f"{name} {day}" for name, day in dates.items() if day)),
                lines(_STATUSES.get(_art(column) or ""), earlier or None, _TEXT_HELD.get(column.read)),
                _tally(column),
                lines(
                    column.category and f"Category {column.category}",
                    column.comment,
                    suggested_view(column.suggested),
                ),
            )
        )
    return Table("Documents", columns, rows)


def leads(chart: Chart) -> Table:
    """One row for each claim and main document. Those that stand alone cover the same, and share a row."""
    rows = []
    for _, group in groupby(best_pairs(chart), lambda lead: (lead.claim, lead.documents[:-1])):
        found = list(group)
        first = found[0]
        mains, said, caveats = zip(*((one.documents[0], _lead(one), one.note) for one in found), strict=True)
        alone = f"{first.covered - len(first.adds)} of {first.of}"
        named, told = " or\n".join(dict.fromkeys(mains)), lines(*dict.fromkeys(said + caveats))
        rows.append(plain(None if chart.disclosure else first.claim, named, alone, told))
    columns = {"Claim": 8, "Main document": 22, "Elements it covers": 18, "What other documents add": 110}
    basis = (
        "An element counts by the searcher's verdict, or else if the machine found it. "
        "A claim of which no element counts has no lead."
    )
    return Table("Leads for inventive step", columns, rows, f"{basis} {chart.lead_note or ''}".strip())


def further_findings(chart: Chart) -> list[Table]:
    """No table if there are none."""
    rows = [
        [*plain(one.document, one.claim, one.element), finding(one.review)] for one in chart.further_findings
    ]
    note = "They concern an earlier wording, or a claim or document that has no chart here."
    columns = {"Document": 22, "Claim": 8, "Claim text": 44, USER: 90}
    return [Table("Further findings", columns, rows, note)] if rows else []


def key(chart: Chart) -> Table:
    """Only the marks that this chart has."""
    categories = {column.category for column in chart.documents}
    rows = [plain(f"Category {name}", text) for name, text in _CATEGORIES.items() if name in categories]
    used = {mark for column in chart.documents for cell in column.cells for mark in _marks(cell)}
    rows += [[_shaded(mark), TableCell(meaning)] for mark, meaning in _MARKS.items() if mark in used]
    return Table("Key", {"Mark": 18, "Meaning": 110}, rows)


def record(chart: Chart) -> Table:
    prefix = "" if chart.disclosure else "Text of claim "
    rows = [plain(*fact) for fact in facts(chart).items()]
    rows += [plain(prefix + number.text, claim.text) for number, claim in claims(chart).rows]
    rows += [plain("Please note", text) for text in chart.record.notes]
    rows += [*method(chart).rows, plain("Model", chart.record.model)]
    return Table("Search record", {"Item": 26, "Value": 110}, rows)


def _lead(lead: Lead) -> str:
    missing = f" Still missing: {', '.join(lead.missing)}." if lead.missing else ""
    if not lead.adds:
        return f"No other document adds an element.{missing}" if missing else "It covers every element alone."
    return (
        f"{lead.documents[-1]} adds {', '.join(lead.adds)}, which makes {lead.covered} of {lead.of}.{missing}"
    )


def _tally(column: Column) -> str:
    """Each element is counted once, as in the overview."""
    standings: list[str] = [cell.verdict or cell.status for cell in column.cells]
    counts = {
        mark: f"{standings.count(mark)} {mark}".replace(" ", "\N{NO-BREAK SPACE}")
        for mark in _MARKS
        if mark in standings
    }
    verdicts = ", ".join(counts.pop(mark) for mark in get_args(Verdict) if mark in counts)
    rest = ", ".join(counts.values())
    return lines(verdicts and f"Searcher: {verdicts}", rest and f"Machine, unconfirmed: {rest}")


def _marks(cell: Cell) -> Iterator[str | None]:
    yield from (cell.status, cell.verdict, "background" if cell.passage and cell.passage.background else None)
    if cell.review and any(cited.check == "unchecked" for cited in cell.review.cited):
        yield _UNCHECKED


def _dependence(element: Element) -> str | None:
    numbers = sorted(element.refers_to) or ([element.depends_on] if element.depends_on else [])
    return f"depends on claim{'s' * (len(numbers) > 1)} {in_runs(numbers)}" if numbers else None


def _quoted(text: str) -> str:
    return f"“{' '.join(text.split())}”"


def _grounds(review: Review) -> str:
    cited = (text for one in review.cited for text in (_place(one), one.passage and _quoted(one.passage)))
    return lines(*cited, review.comment and f"Comment: {review.comment}")


def _suggested(review: Review) -> str:
    part = review.part(suggested=True)
    return as_suggestion(part.verdict, _grounds(part))


def _place(cited: CitedPassage) -> str:
    caveat = _UNCHECKED if cited.check == "unchecked" else _SOURCES.get(cited.source or "")
    sheet = f"drawing sheet {cited.sheet}" if cited.sheet else ""
    place = ", ".join(filter(None, (cited.location, sheet * (sheet != cited.location.lower()))))
    if cited.sheet and not cited.passage:  # There is no quotation to say anything of.
        return place
    return f"{place} ({caveat})".strip() if caveat else place


def _status(cell: Cell) -> str:
    return cell.status + (", background" if cell.passage and cell.passage.background else "")


def _standing(cell: Cell) -> TableCell:
    """A passage that is only background counts in no lead, and so gets no colour."""
    if cell.verdict:
        return TableCell(cell.verdict.upper(), cell.verdict)
    return TableCell(_status(cell)) if cell.passage and cell.passage.background else _shaded(cell.status)


def _shaded(status: str) -> TableCell:
    return TableCell(status, _SHADES.get(status, "plain"))


def _machine(cell: Cell) -> tuple[str | None, ...]:
    passage = cell.passage
    return cell.status, cell.reason, *((passage.location, passage.text) if passage else (None, None))


def _user(cell: Cell) -> tuple[str | None, ...]:
    review = (cell.review or Review()).part(suggested=False)
    verdict = review.verdict or (finding(review).text and "no verdict")
    locations, passages = ([_place(one) for one in review.cited], [one.passage for one in review.cited])
    return verdict, lines(*locations), lines(*passages), review.comment


def _art(column: Column) -> str | None:
    return "not prior art" if column.too_late else column.art or ("undated" if column.undated else None)


def _in_short(text: str) -> str:
    """Dependent claims often differ only at their ends."""
    words = text.split()
    return " ".join([*words[:6], "…", *words[-6:]] if len(words) > 14 else words)
