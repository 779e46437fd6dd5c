"""A matter's chart: its claim against the documents marked relevant, with the user's findings."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version

from pydantic import ValidationError
from pydantic_core import to_json

from indexer.errors import IndexerError, InputError, NotFoundError
from indexer.stores.reading import StoreReader
from plugin_api.api.chart import MAX_DOCUMENTS, Chart, Column, Element, SplitRequest
from plugin_api.api.matters import MatterChart
from plugin_api.api.search import SearchedClaim
from plugin_api.chart.build import bare_column, blank_chart, chart_column, search_record
from plugin_api.chart.pairs import best_pairs
from plugin_api.chart.rows import split_claims, subject_and_split
from plugin_api.matters import database, findings
from plugin_api.matters.work import SavedWork, read_work
from plugin_api.records import look_up
from plugin_api.resources import Resources
from plugin_api.search.subject import resolve_subject

_RELEASE = version("claimrank")
_BASIS_FORMAT = "0.1.0"  # Part of every stored digest of a basis, so it must not change.


def chart(matter: str, resources: Resources, build: int = 0, *, coverage: bool = False) -> MatterChart:
    """Charts up to `build` of the pending documents first. The store's coverage is slow to count."""
    work, store = read_work(matter), resources.store
    request = _with_splits(work, store)
    subject, split = subject_and_split(request, store)
    blank = blank_chart(subject, split, resources, coverage=coverage)
    made_with = blank.record.model_dump(include={"model", "threshold", "possible_threshold"})
    documents = work.relevant[:MAX_DOCUMENTS]
    rows = [row.model_dump(exclude={"refers_to"}) for row in blank.elements]
    kept = _KeptColumns(matter, [rows, subject.cutoff, made_with, _BASIS_FORMAT], documents, store)

    columns: dict[str, Column] = {}
    pending: list[str] = []
    refused = dict.fromkeys(work.relevant[MAX_DOCUMENTS:], f"A chart holds {MAX_DOCUMENTS} documents.")
    for document in documents:
        if document == blank.record.patent:
            refused[document] = "It is the patent whose claim is charted."
            continue
        try:
            if not (column := kept.get(document)) and build:
                column = kept.put(document, chart_column(document, subject, split.elements, resources))
                build -= 1
        except (InputError, NotFoundError) as error:
            refused[document] = str(error)
            continue
        if column:
            columns[column.id] = column
        else:
            pending.append(document)

    names = findings.row_names(matter, blank.elements)
    whole = work.added_to(blank, list(columns.values()), names)
    whole.pairs = best_pairs(whole)
    whole.warnings += _guessed_rows(matter, whole.elements, names)
    loose = [cell for cell in work.relevant_cells if cell[1] not in names]
    shown = {*columns, *pending}
    return MatterChart(
        chart=whole,
        pending=pending,
        refused=refused,
        changed_splits=[number for number in request.splits if _has_changed(work, number, store)],
        row_names=names,
        unplaced=_unplaced(matter, loose, work, whole, store),
        without_cell=[cell for cell in work.relevant_cells if cell[1] not in names or cell[0] not in shown],
    )


def _guessed_rows(matter: str, elements: list[Element], names: list[str]) -> Iterator[str]:
    rows = dict(zip(names, elements, strict=True))
    with database.reading(matter) as entries:
        guessed = [
            (document, rows[name]) for document, name in findings.on_guessed_rows(entries) if name in rows
        ]
    for document, row in guessed:
        if others := [one.label for one in elements if one.text == row.text and one is not row]:
            yield (
                f"Your finding on {document} stands at {row.label}, but was saved for words that are also in "
                f"{', '.join(others)}. Check its row. This note goes once you change the finding."
            )


def without_claim(work: SavedWork, resources: Resources) -> MatterChart:
    """A chart with no rows, for the report on a search by keywords alone."""
    subject = resolve_subject(work.request(), resources.store)
    columns, refused = [], {}
    for document in work.relevant:
        try:
            columns.append(bare_column(look_up(document, resources.store), subject))
        except NotFoundError:
            refused[document] = f"{document} is not in the store."
    record = search_record(subject, resources)
    no_claim = SearchedClaim(text="", number=None, chain=[], limitation=None)
    blank = Chart(claim=no_claim, elements=[], documents=[], pairs=[], record=record, warnings=[])
    return MatterChart(
        chart=work.added_to(blank, columns, []), refused=refused, without_cell=work.relevant_cells
    )


def tie_findings(matter: str, open_store: Callable[[], StoreReader]) -> None:
    """Notes each finding's row before the rows change, so that it cannot pass to another with its words."""
    with database.writing(matter) as entries:
        any_finding = findings.settle_names(entries)
    if any_finding:
        with suppress(IndexerError):  # There is no chart, and so no row.
            store = open_store()
            findings.row_names(matter, split_claims(_with_splits(read_work(matter), store), store).elements)


def cell_key(matter: str, document: str, label: str, store: StoreReader) -> tuple[str, str]:
    """The document and the row's name, under which a finding is saved."""
    work = read_work(matter)
    document = document if document in work.relevant else look_up(document, store).patent.id
    if document not in work.relevant:
        raise InputError(f"Mark {document} as relevant first.")
    rows = split_claims(_with_splits(work, store), store).elements
    names = {row.label: name for row, name in zip(rows, findings.row_names(matter, rows), strict=True)}
    if label not in names:
        raise InputError(f"The chart has no element {label}. It has {', '.join(names)}.")
    return document, names[label]


class _KeptColumns:
    """The machine's columns, kept in the matter for as long as what they were made from stays the same."""

    def __init__(self, matter: str, basis: object, documents: list[str], store: StoreReader) -> None:
        self._matter, self._basis = matter, _digest(basis)
        stored = store.resolve(documents) if documents else {}
        heads = store.heads([id for ids in stored.values() for id in ids]) if stored else {}
        self._records = {
            document: _digest([_RELEASE, *map(heads.get, ids)]) for document, ids in stored.items()
        }
        with database.reading(matter) as entries:
            self._kept = entries.of_kind("column")

    def get(self, document: str) -> Column | None:
        """A changed record, or a new release, is charted anew. A record that has left keeps its column."""
        kept, record = self._kept.get((document,), {}), self._records.get(document)
        if kept.get("basis") == self._basis and record in (None, kept.get("record")):
            with suppress(ValidationError):
                return Column.model_validate(kept.get("column"))
        if not record:
            raise NotFoundError(f"{document} is not in the store.")
        return None

    def put(self, document: str, column: Column) -> Column:
        made_from = {"basis": self._basis, "record": self._records[document]}
        with database.writing(self._matter) as entries:
            entries.put(("column", document), made_from | {"column": column.model_dump(mode="json")})
        return column


def _digest(value: object) -> str:
    return sha256(to_json(value)).hexdigest()


def _with_splits(work: SavedWork, store: StoreReader) -> SplitRequest:
    """The matter's claims, with the user's splits of those claims. Its splits of others wait their turn."""
    if not work.subject:
        raise InputError("The matter has no claim yet. Give it a claim or a patent.")
    request = work.request()
    charted = {row.claim for row in split_claims(request, store).elements} if work.splits else set()
    request.splits = {number: split.elements for number, split in work.splits.items() if number in charted}
    return request


def _rows(work: SavedWork, store: StoreReader, **changes: str) -> Iterator[Element]:
    """The machine's rows if these fields were different; none if the claim could not then be read."""
    with suppress(InputError, NotFoundError):
        yield from split_claims(work.request(**changes), store).elements


def _has_changed(work: SavedWork, number: int, store: StoreReader) -> bool:
    """Whether this claim, and not only another of the set, was reworded after it was split."""
    if (earlier := work.splits[number].claim) in ("", work.subject):
        return False
    then, now = (
        [row.text for row in _rows(work, store, **{work.source: subject}) if row.claim == number]
        for subject in (earlier, work.subject)
    )
    return then != now


def _unplaced(
    matter: str, loose: list[tuple[str, str]], work: SavedWork, chart: Chart, store: StoreReader
) -> list[tuple[str, str]]:
    """Findings on the other claims of the set are not unplaced: they come back with their claims."""
    if not loose:
        return []
    rows = {(row.claim, row.text) for row in _rows(work, store, claim_number="all")}
    rows = {row for row in rows if row[0] not in work.splits}
    rows |= {(n, " ".join(text.split())) for n, split in work.splits.items() for text in split.elements}
    charted = {row.claim for row in chart.elements}
    elsewhere = {(number, text) for claim, text in rows if claim not in charted for number in (claim, None)}
    with database.reading(matter) as entries:
        return [cell for cell in loose if findings.claim_and_words(cell[1], entries) not in elsewhere]
