"""Verifying a whole store, which reads all of it and changes none of its data."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Literal, NamedTuple

from indexer.errors import DamagedError, StoreError, UnreadableRecordError
from indexer.stores.protocol import Filters, Stored
from indexer.stores.reading import StoreReader
from indexer.stores.writing import Store

Progress = Callable[[int, int], None]
"""Gets how many records have been read, and how many there are."""
_READ_AT_ONCE = 100


class Fault(NamedTuple):
    part: Literal["index", "records", "vectors", "drawings", "deletions"]
    message: str
    """One line, with the way out."""


def check_store(open_store: Callable[[], Store], progress: Progress = lambda *_: None) -> list[Fault]:
    """A store whose index is damaged cannot list its records, so nothing else of it is checked."""
    try:
        with closing(open_store()) as store:
            if faults := store.index_faults():
                return [Fault("index", fault) for fault in faults]
            return [*_of_records(store, progress), *_of_the_rest(store)]
    except DamagedError as error:
        from indexer.stores.embedded.folder import damaged_files  # A cluster's check needs no Tantivy.

        each = dict.fromkeys([*error.faults, *damaged_files(error.folder)])
        return [Fault("index", str(DamagedError(error.folder, [fault]))) for fault in each]


def each_record(store: StoreReader, ids: Sequence[str]) -> Iterator[Stored | UnreadableRecordError]:
    """One that cannot be read costs only itself."""
    for start in range(0, len(ids), _READ_AT_ONCE):
        some = ids[start : start + _READ_AT_ONCE]
        try:
            yield from store.get(some).values()
        except UnreadableRecordError as error:
            yield from (one for id in some for one in each_record(store, [id])) if some[1:] else [error]


def _of_records(store: Store, progress: Progress) -> Iterator[Fault]:
    """Also of their drawings."""
    ids, has_drawings = store.ids(Filters()), store.drawings.folder.exists()
    if nameless := sum(not id for id in ids):
        yield Fault("records", f"{nameless:,} of the index's documents have no id. Delete them there.")
    for done, found in enumerate(each_record(store, list(filter(None, ids)))):
        progress(done, len(ids))
        if isinstance(found, UnreadableRecordError):
            yield Fault("records", str(found))
        elif has_drawings:
            try:
                store.drawings.read(found.patent.id)
            except StoreError as error:
                yield Fault("drawings", f"{found.patent.id}: {error}")


def _of_the_rest(store: Store) -> Iterator[Fault]:
    try:
        faults = store.vectors().faults()
    except StoreError as error:
        faults = [str(error)]
    yield from (Fault("vectors", f"{fault} Run `claimrank embed`.") for fault in faults)
    try:
        store.deletions.verify()
    except StoreError as error:
        yield Fault("deletions", str(error))
