"""Indexing, looking up and deleting publications, as the command, the routes and `Searcher` all do it."""

from collections.abc import Sequence
from typing import IO

from indexer.errors import InputError, NotFoundError
from indexer.records.numbers import canonical_id, parse_id
from indexer.records.patent import Patent
from indexer.stores.protocol import Store, StoreReader
from plugin_api.api.reports import IndexReport, RecordReport


def index_stream(
    store: Store, stream: IO[bytes], *, replace: bool = False, workers: bool = False
) -> IndexReport:
    """Workers are off unless asked for, since each would run a user's script again."""
    from indexer.ingest.pipeline import ingest
    from indexer.readers.files import read_stream
    from indexer.readers.options import ReadOptions

    results = ingest(
        store, read_stream(stream, "body", ReadOptions(unparsed=True)), replace=replace, workers=workers
    )
    return IndexReport.of([RecordReport.of(result) for result in results])


def get_record(store: StoreReader, id: str) -> Patent:
    from plugin_api.search.lookup import look_up

    return look_up(id, store).patent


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
