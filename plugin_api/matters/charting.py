"""A matter's chart: its claim against the documents marked relevant, with the user's findings."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from hashlib import sha256
from importlib.metadata import version

from pydantic import ValidationError
from pydantic_core import to_json

from indexer.errors import InputError, NotFoundError
from indexer.stores import StoreReader
from plugin_api.api.chart import MAX_DOCUMENTS, Chart, ChartRequest, Column, SplitRequest
from plugin_api.api.matters import MatterChart
from plugin_api.chart.build import blank_chart, chart_columns
from plugin_api.chart.pairs import best_pairs
from plugin_api.chart.rows import split_claims
from plugin_api.matters import database
from plugin_api.matters.work import Work, read_work
from plugin_api.search.cost import Admit, admit_all
from plugin_api.search.searcher import Searcher
from plugin_api.search.subject import look_up


def chart(
    matter: str,
    searcher: Searcher,
    build: int = 0,
    cancel: threading.Event | None = None,
    admit: Admit = admit_all,
) -> MatterChart:
    """Charts up to `build` of the pending documents first. The machine's cells are kept in the matter."""
    work, store = read_work(matter), searcher.store
    request = work.split_request()
    blank = blank_chart(request, store)
    blank.record.model = searcher.reranker.name
    basis = [request, blank.elements, blank.record.before, blank.record.model, version("claimrank")]

    columns: dict[str, Column] = {}
    pending: list[str] = []
    refused = dict.fromkeys(work.relevant[MAX_DOCUMENTS:], f"A chart holds {MAX_DOCUMENTS} documents.")
    for document in work.relevant[:MAX_DOCUMENTS]:
        try:
            if document == blank.record.patent:
                raise InputError(f"{document} is the patent whose claim is charted.")
            wanted = {"basis": _digest(basis), "record": _record_digest(document, store)}
            column = _kept_column(matter, document, wanted)
            if not column and (build or not wanted["record"]):
                one = ChartRequest(**request.model_dump(exclude_defaults=True), ids=[document])
                [column] = chart_columns(one, searcher, cancel, admit)
                with database.writing(matter) as entries:
                    entries.put(("column", document), wanted | {"column": column.model_dump(mode="json")})
                build -= 1
        except (InputError, NotFoundError) as error:
            refused[document] = str(error)
            continue
        if column:
            columns[column.id] = column
        else:
            pending.append(document)

    # Read again, since the user may have worked on while the model did.
    work = read_work(matter)
    changed = list(_changed_splits(work, blank, store))
    blank.warnings += [f"Claim {n} was changed after it was split by hand; its rows are as before." for n in changed]
    whole = work.added_to(blank, list(columns.values()))
    whole.pairs = best_pairs(whole)
    return MatterChart(
        chart=whole, pending=pending, refused=refused, changed_splits=changed, unplaced=_unplaced(work, whole, store)
    )


def cell_key(matter: str, document: str, label: str, searcher: Searcher) -> tuple[str, str]:
    """The document and the element's text, under which a finding is saved."""
    work = read_work(matter)
    if document not in work.relevant and (document := look_up(document, searcher.store).patent.id) not in work.relevant:
        raise InputError(f"Mark {document} as relevant first.")
    texts = {element.label: element.text for element in split_claims(work.split_request(), searcher.store).elements}
    if label not in texts:
        raise InputError(f"The chart has no element {label}. It has {', '.join(texts)}.")
    return document, texts[label]


def _digest(value: object) -> str:
    return sha256(to_json(value)).hexdigest()


def _record_digest(document: str, store: StoreReader) -> str | None:
    """A record may gain its description later, or leave the store."""
    with suppress(NotFoundError):
        return _digest(look_up(document, store).patent)
    return None


def _kept_column(matter: str, document: str, wanted: dict[str, str | None]) -> Column | None:
    with database.reading(matter) as entries:
        kept = entries.get("column", document) or {}
    if kept.get("basis") == wanted["basis"] and wanted["record"] in (kept.get("record"), None):
        with suppress(ValidationError):
            return Column.model_validate(kept.get("column"))
    return None


def _changed_splits(work: Work, chart: Chart, store: StoreReader) -> Iterator[int]:
    charted = {element.claim or 1 for element in chart.elements}
    for number, split in work.splits.items():
        if number in charted and split.claim not in ("", work.subject):
            then, now = (_wording(work, subject, number, store) for subject in (split.claim, work.subject))
            if then != now:
                yield number


def _wording(work: Work, subject: str, number: int, store: StoreReader) -> Sequence[str]:
    with suppress(InputError, NotFoundError, ValidationError):
        request = SplitRequest.model_validate({work.source: subject, "claim_number": work.claim_number or None})
        return [e.text for e in split_claims(request, store).elements if (e.claim or 1) == number]
    return []


def _unplaced(work: Work, chart: Chart, store: StoreReader) -> list[tuple[str, str]]:
    """Findings on the other claims of the set are not unplaced: they come back with their claims."""
    charted = {element.text for element in chart.elements}
    loose = [cell for cell in work.reviews if cell[0] in work.relevant and cell[1] not in charted]
    if loose:
        with suppress(InputError):
            charted |= {element.text for element in split_claims(work.split_request("all"), store).elements}
    return [cell for cell in loose if cell[1] not in charted]
