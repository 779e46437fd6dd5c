"""Building a chart."""

import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from indexer.errors import InputError
from indexer.records.art import art
from indexer.records.language import foreign_language
from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent
from indexer.stores.coverage import missing_weeks
from indexer.stores.format import read_from
from indexer.stores.protocol import Coverage, Stored
from plugin_api.api.chart import (
    Cell,
    Chart,
    ChartRequest,
    Column,
    Cover,
    CoverRequest,
    Element,
    GivenText,
    Split,
)
from plugin_api.api.record import OfficeCoverage, SearchRecord
from plugin_api.chart.caveats import caveats
from plugin_api.chart.cells import cells
from plugin_api.chart.foreign import EXCERPT_BYTES
from plugin_api.chart.matching import PIECES_READ
from plugin_api.chart.pairs import best_pairs
from plugin_api.chart.rows import subject_and_split, wanted_elements
from plugin_api.chart.rule import Rule, fitted_rule
from plugin_api.chart.wanted import Wanted
from plugin_api.context import admit
from plugin_api.records import look_up
from plugin_api.resources import Resources
from plugin_api.search.cost import PAIRS_PER_EMBEDDING, of_cells, of_texts
from plugin_api.search.hits import reference
from plugin_api.search.subject import Subject

_DESIGN = re.compile(
    r"(?:[^:]{0,20}:)?\s*(?:the|an?) (?:(?:new|original|and),? )*(?:ornamental design\b|design .* as shown)",
    re.I,
)
OTHER_MODEL = (
    "The thresholds are fitted for the shipped model. With this one, a cell's status rests on shared words "
    "and the embedding."
)


def build_chart(request: ChartRequest, resources: Resources) -> Chart:
    subject, split = subject_and_split(request, resources.store)
    documents = _admitted(request.ids, request.texts, subject, split.elements, resources)
    chart = blank_chart(subject, split, resources)
    chart.heading, chart.record.searches = request.heading, request.searches
    wanted = wanted_elements(split.elements)
    for stored in documents:
        column = bare_column(stored, subject)
        if request.published_only and column.art not in ("published", "intervening"):
            chart.warnings.append(f"{column.id} is left out: it was not published in time.")
        else:
            chart.documents.append(_with_cells(column, stored, subject, wanted, resources))
    chart.pairs = best_pairs(chart)
    return chart


def cover(request: CoverRequest, resources: Resources) -> Cover:
    """Which elements one document covers, whatever its date."""
    subject, split = subject_and_split(request.model_copy(update={"published_only": False}), resources.store)
    column = chart_column(request.id, subject, split.elements, resources)
    return Cover(id=column.id, elements=split.elements, cells=column.cells)


def chart_column(id: str, subject: Subject, elements: Sequence[Element], resources: Resources) -> Column:
    """One stored document's column, to add to a chart of these elements."""
    (stored,) = _admitted([id], [], subject, elements, resources)
    return _with_cells(bare_column(stored, subject), stored, subject, wanted_elements(elements), resources)


def blank_chart(subject: Subject, split: Split, resources: Resources, *, coverage: bool = True) -> Chart:
    """With its rows, its record and its warnings, and no document yet."""
    record = search_record(subject, resources, coverage=coverage)
    chart = Chart(**dict(split), documents=[], pairs=[], record=record)
    if not subject.cutoff:
        chart.warnings.append("No date was given, so the documents' dates were not checked.")
    if resources.settings.model:
        chart.warnings.append(OTHER_MODEL)
    return chart


def search_record(subject: Subject, resources: Resources, *, coverage: bool = True) -> SearchRecord:
    """With no search in it yet. The coverage is the slow part, since it counts the whole store."""
    groups, rule = resources.store.status().coverage if coverage else [], _rule(resources)
    return SearchRecord(
        date=date.today(),
        patent=subject.patent.id if subject.patent else None,
        before=subject.cutoff.before if subject.cutoff else None,
        model=resources.reranker.name,
        threshold=rule.found,
        possible_threshold=rule.possible,
        searches=[],
        coverage=_by_office(groups),
        missing_weeks=missing_weeks(groups),
        notes=list(caveats(subject)),
    )


def _with_cells(
    column: Column, stored: Stored, subject: Subject, wanted: Sequence[Wanted], resources: Resources
) -> Column:
    if reason := _why_not_assessed(subject) or (not stored.pieces and "no text"):
        column.cells = [Cell(status="not assessed", reason=reason) for _ in wanted]
    else:
        column.cells = cells(stored, wanted, resources, _rule(resources))
    return column


def _why_not_assessed(subject: Subject) -> str | None:
    if subject.claim and _DESIGN.match(" ".join(subject.claim.text.split())):
        return "only the drawings show what a design's claim covers"
    return None if subject.english else "the claim is not in English"


def _rule(resources: Resources) -> Rule:
    return fitted_rule(shipped_model=not resources.settings.model)


def _admitted(
    ids: Sequence[str],
    texts: Sequence[GivenText],
    subject: Subject,
    elements: Sequence[Element],
    resources: Resources,
) -> list[Stored]:
    """The documents to chart, unless the server refuses so much work."""
    _ = resources.entailment  # A first download takes minutes, and admitted work would hold up the others.
    admit(of_texts([given.text for given in texts]))
    documents = {stored.patent.id: stored for stored in (look_up(id, resources.store) for id in ids)}
    for number, given in enumerate(texts, 1):
        stored = _from_text(given, number)
        if documents.setdefault(stored.patent.id, stored) is not stored:
            raise InputError(f"Two documents are called {stored.patent.id}; give each text an id of its own.")
    if subject.patent and subject.patent.id in documents:
        raise InputError(
            f"{subject.patent.id} is the patent whose claim is charted, so it is not art against it."
        )
    foreign = (piece for one in documents.values() if not one.patent.english for piece in one.pieces)
    excerpts = sum(len(piece.text.encode(errors="replace")) for piece in foreign) / EXCERPT_BYTES
    admit(of_cells(len(elements) * len(documents), PIECES_READ) + excerpts * PAIRS_PER_EMBEDDING)
    return list(documents.values())


def _from_text(given: GivenText, number: int) -> Stored:
    fields = {"id": given.id or f"Text {number}", "title": given.title, "published": given.published}
    patent = Patent.model_validate(
        fields | {"description": given.text, "language": foreign_language(given.text)}
    )
    return Stored(patent, slice_patent(patent))


def bare_column(stored: Stored, subject: Subject) -> Column:
    """The document with its dates judged, and no cells yet."""
    patent = stored.patent
    read = read_from(bool(patent.description), len(stored.pieces))
    found = art(patent, subject.cutoff) if subject.cutoff else None
    column = Column(**dict(reference(patent, read, found)), undated=not patent.publication_days, cells=[])
    column.published_in = patent.published_in
    if column.read == "another language":
        column.note = "The text is not in English. Only an English abstract or claim can be checked."
    if subject.cutoff and not found:
        column.too_late = True
        column.art_note = f"Not prior art: no date of it precedes {subject.cutoff.before}."
        column.warning = f"{column.id} is too late to be prior art."
    return column


def _by_office(coverage: Sequence[Coverage]) -> list[OfficeCoverage]:
    offices: dict[str, list[Coverage]] = defaultdict(list)
    for group in coverage:
        offices[group.office or "Other literature"].append(group)
    return [
        OfficeCoverage(
            office=office,
            documents=sum(group.documents for group in groups),
            first=min((group.published for group in groups if group.published), default=None),
            last=max((group.published for group in groups if group.published), default=None),
            without_description=sum(group.documents for group in groups if group.read != "description"),
            not_english=sum(group.documents for group in groups if group.language not in ("", "en")),
        )
        for office, groups in sorted(offices.items())
    ]
