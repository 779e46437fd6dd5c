"""Building a chart."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from indexer.errors import InputError
from indexer.records.art import art
from indexer.records.language import foreign_language
from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent
from indexer.stores.coverage import missing_weeks
from indexer.stores.protocol import Coverage, Stored
from indexer.stores.reading import StoreReader
from plugin_api.api.chart import (
    Cell,
    Chart,
    ChartRequest,
    Column,
    Cover,
    CoverRequest,
    GivenText,
    OfficeCoverage,
    Record,
    Split,
    SplitRequest,
)
from plugin_api.api.search import Read
from plugin_api.chart.cells import cells
from plugin_api.chart.matching import PIECES_READ
from plugin_api.chart.pairs import best_pairs
from plugin_api.chart.rows import chart_subject, split_of, wanted_elements
from plugin_api.chart.rule import Rule, fitted_rule
from plugin_api.context import admit
from plugin_api.records import look_up
from plugin_api.search.cost import of_cells, of_texts
from plugin_api.search.hits import reference
from plugin_api.search.subject import Subject
from plugin_api.searcher import Searcher

_UNREADABLE = {"title only": "no text", "another language": "another language"}
OTHER_MODEL = (
    "The thresholds are fitted for the shipped model. With this one, a cell's status rests on shared words "
    "and the embedding, and the model only helps to choose the passage."
)


def build_chart(request: ChartRequest, searcher: Searcher) -> Chart:
    subject = chart_subject(request, searcher.store)
    split = split_of(request, subject)
    columns, left_out = _columns(request, subject, split, searcher)
    split.warnings += chart_warnings(subject, searcher)
    split.warnings += [f"{id} is left out: it was not published in time." for id in left_out]
    record = search_record(subject, searcher)
    record.searches = request.searches
    chart = Chart(**dict(split), heading=request.heading, documents=columns, pairs=[], record=record)
    chart.pairs = best_pairs(chart)
    return chart


def chart_columns(request: ChartRequest, searcher: Searcher) -> list[Column]:
    """The documents' columns alone, to add to a chart of the same claims."""
    subject = chart_subject(request, searcher.store)
    return _columns(request, subject, split_of(request, subject), searcher)[0]


def cover(request: CoverRequest, searcher: Searcher) -> Cover:
    """Which elements one document covers, whatever its date."""
    fields = {name: getattr(request, name) for name in SplitRequest.model_fields} | {"published_only": False}
    one = ChartRequest(**fields, ids=[request.id])
    subject = chart_subject(one, searcher.store)
    split = split_of(one, subject)
    (column,), _ = _columns(one, subject, split, searcher)
    return Cover(id=column.id, elements=split.elements, cells=column.cells)


def chart_warnings(subject: Subject, searcher: Searcher) -> list[str]:
    warnings = [] if subject.cutoff else ["No date was given, so the documents' dates were not checked."]
    return [*warnings, OTHER_MODEL] if searcher.settings.model else warnings


def search_record(subject: Subject, searcher: Searcher, *, coverage: bool = True) -> Record:
    """With no search in it yet. The coverage is the slow part, since it counts the whole store."""
    groups, rule = searcher.store.status().coverage if coverage else [], _rule(searcher)
    return Record(
        date=date.today(),
        patent=subject.patent.id if subject.patent else None,
        before=subject.cutoff.before if subject.cutoff else None,
        model=searcher.reranker.name,
        threshold=rule.found,
        possible_threshold=rule.possible,
        searches=[],
        coverage=_by_office(groups),
        missing_weeks={
            series: [date.fromisoformat(day) for day in days]
            for series, days in missing_weeks(groups).items()
        },
    )


def _columns(
    request: ChartRequest, subject: Subject, split: Split, searcher: Searcher
) -> tuple[list[Column], list[str]]:
    """Also the ids of the documents that published-only left out."""
    cell_count = len(split.elements) * (len(request.ids) + len(request.texts))
    admit(of_cells(cell_count, PIECES_READ) + of_texts([given.text for given in request.texts]))
    wanted = wanted_elements(split.elements)
    columns, left_out = [], []
    for stored in _documents(request, subject, searcher.store):
        column = bare_column(stored, subject)
        if request.published_only and column.art not in ("published", "intervening"):
            left_out.append(column.id)
            continue
        if reason := _UNREADABLE.get(column.read) or (not subject.english and "the claim is not in English"):
            column.cells = [Cell(status="not assessed", reason=reason) for _ in wanted]
        else:
            column.cells = cells(stored, wanted, searcher.reranker, _rule(searcher))
        columns.append(column)
    return columns, left_out


def _rule(searcher: Searcher) -> Rule:
    return fitted_rule(shipped_model=not searcher.settings.model)


def _documents(request: ChartRequest, subject: Subject, store: StoreReader) -> list[Stored]:
    documents = {stored.patent.id: stored for stored in (look_up(id, store) for id in request.ids)}
    for number, given in enumerate(request.texts, 1):
        stored = _from_text(given, number)
        if documents.setdefault(stored.patent.id, stored) is not stored:
            raise InputError(f"Two documents are called {stored.patent.id}; give each text an id of its own.")
    if subject.patent and subject.patent.id in documents:
        raise InputError(
            f"{subject.patent.id} is the patent whose claim is charted, so it is not art against it."
        )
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
    read: Read = (
        "description" if patent.description else "abstract and claims" if stored.pieces else "title only"
    )
    found = art(patent, subject.cutoff) if subject.cutoff else None
    column = Column(**dict(reference(patent, read, found)), undated=not patent.publication_days, cells=[])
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
