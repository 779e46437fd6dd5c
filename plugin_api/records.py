"""Indexing, looking up and deleting publications, as the command, the routes and `Searcher` all do it."""

from collections.abc import Sequence
from datetime import date
from typing import IO

from indexer.drawings.kept import KeptSheet
from indexer.errors import FetchableError, InputError, NotFoundError
from indexer.query.tree import Has
from indexer.records.numbers import canonical_id, parse_id, publication_number, without_kind
from indexer.stores.protocol import Filters, Stored
from indexer.stores.reading import StoreReader
from indexer.stores.writing import Store
from plugin_api.api.drawings import Sheet, SheetList
from plugin_api.api.store import IndexReport, RecordReport
from plugin_api.embedding import embed_imported
from plugin_api.resources import Resources


def index_stream(
    resources: Resources,
    stream: IO[bytes],
    *,
    replace: bool,
    vectors: bool,
    workers: bool = False,
    name: str | None = None,
    title: str | None = None,
    date: str | None = None,
) -> IndexReport:
    """Workers are off unless asked for, since each would run a user's script again."""
    # The readers are slow to import, and a search should start without them.
    from indexer.ingest.pipeline import ingest
    from indexer.readers.documents.given import with_given
    from indexer.readers.files import read_stream
    from indexer.readers.options import ReadOptions

    found = read_stream(stream, f"body/{name}" if name else "body", ReadOptions(unparsed=True))
    entries = with_given(found, title=title, date=date)
    results = ingest(resources.open_store(create=True), entries, replace=replace, workers=workers)
    records = [RecordReport.of(result) for result in results]
    ids = [record.id for record in records if record.id and vectors]
    return IndexReport.of(records, embed_imported(resources, ids) if ids else [])


def publications(id: str, store: StoreReader) -> list[Stored]:
    """What a number stands for. The earliest publication with text comes first: it is the best prior art."""
    found = store.get(store.resolve([id]).get(id, [])).values()
    if not found:
        raise _absent(id, store)
    return sorted(found, key=lambda s: (not s.pieces, s.patent.published or date.max, s.patent.id))


def look_up(id: str, store: StoreReader) -> Stored:
    """The publication that a number means, with or without its kind code."""
    return publications(id, store)[0]


def list_sheets(id: str, store: StoreReader) -> SheetList:
    figures = store.drawings.figures(look_up(id, store).patent.id)
    return SheetList(sheets=[Sheet(number=number, figures=on_it) for number, on_it in enumerate(figures, 1)])


def look_up_sheet(id: str, number: int, store: StoreReader) -> KeptSheet:
    stored = look_up(id, store).patent.id
    if sheet := store.drawings.sheet(stored, number):
        return sheet
    if count := store.drawings.count(stored):
        raise NotFoundError(f"{stored} has no drawing sheet {number}. Its last is {count}.")
    raise NotFoundError(f"The store has no drawings of {stored}. Index its PDF, or fetch it.")


def _absent(id: str, store: StoreReader) -> NotFoundError:
    """It names another kind of the same number, or a later publication of the same application."""
    same_number = Filters(keywords=Has("number", (without_kind(id),)))
    others = [head.record.id for head in store.matches(None, same_number, 5).heads]
    absent, guess = f"{id} is not in the store.", f" Did you mean {' or '.join(others)}?" * bool(others)
    if number := "".join(publication_number(id) or ()):
        return FetchableError(f"{absent}{guess} Get it with `claimrank fetch patent {number}`.", number)
    return NotFoundError(absent + (guess or " Index it first."))


def delete_record(store: Store, id: str) -> str:
    """Gives the id under which it was stored."""
    stored = ids_to_delete(store, [id]).get(id)
    if not stored or not store.delete([stored]):
        raise NotFoundError(f"{id} is not in the store.")
    return stored


def ids_to_delete(store: StoreReader, typed: Sequence[str]) -> dict[str, str]:
    """The one stored id that each means, if any. Unlike a look-up, this never takes one kind for another."""
    found = {}
    for id, stored in store.resolve(typed).items():
        kind = number.kind if (number := parse_id(id) or parse_id(f"US {id}")) else ""
        fitting = [other for other in stored if _kind_fits(kind, other)]
        if canonical_id(id) in stored:
            fitting = [canonical_id(id)]
        if len(fitting) > 1:
            raise InputError(f"{id} could be {' or '.join(fitting)}. Add the kind code; nothing was deleted.")
        if fitting:
            found[id] = fitting[0]
    return found


def _kind_fits(kind: str, id: str) -> bool:
    number = parse_id(id)
    return not number or number.kind.startswith(kind) or kind.startswith(number.kind)
