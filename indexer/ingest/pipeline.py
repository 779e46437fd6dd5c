"""Records into a store, with an account of every one."""

from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing

from indexer.ingest.batch import ImportBatch, stands_alone
from indexer.ingest.identity import has_local_id, may_be_twins
from indexer.ingest.preparing import PreparedDocument, Preparer
from indexer.ingest.report import ImportResult
from indexer.readers.entry import FileEntry
from indexer.records.numbers import without_kind
from indexer.stores.protocol import Filters
from indexer.stores.writing import Store

# A batch is one commit: large enough to spread its cost, small enough to keep memory flat.
BATCH_RECORDS = 1000
BATCH_CHARACTERS = 40_000_000


def ingest(
    store: Store, entries: Iterable[FileEntry], *, replace: bool = False, workers: bool = True
) -> Iterator[ImportResult]:
    """A result for each entry, in order, once its record is durable. Only the store's errors are raised.

    With `replace`, a record takes the place of the stored one whole, where otherwise the two are merged.
    With `workers`, a large import starts processes, each of which imports the program's main module.
    """
    # To a store that has records, and so may be watched, whatever comes is new.
    restores = not store.count(Filters())
    # The next batch is read and prepared while the engine commits this one.
    with (
        store.importing(),
        closing(Preparer(store.prepare, workers=workers)) as preparer,
        ThreadPoolExecutor(1, "ingest") as writer,
    ):
        writing: Future[list[ImportResult]] | None = None
        for batch in _batches(preparer.run(entries)):
            if writing:
                yield from (results := writing.result())
                # A rerun writes little, so preparing its records would be wasted.
                preparer.only_parse = results[-1].outcome == "replaced" and not replace
                # The engine starts soonest on records that come one by one, but then each commit is a pause.
                preparer.works_ahead = True
            writing = writer.submit(ImportBatch(store, batch, replace=replace, restores=restores).commit)
        yield from writing.result() if writing else ()


def _batches(
    entries: Iterable[tuple[FileEntry, PreparedDocument]],
) -> Iterator[list[tuple[FileEntry, PreparedDocument]]]:
    batch: list[tuple[FileEntry, PreparedDocument]] = []
    ids: dict[str, set[str]] = {}
    size = 0
    for entry, document in entries:
        if patent := entry.patent:
            number = without_kind(patent.id)
            # These are checked against the store, so what they may meet there must be written first.
            if number in ids and (
                not stands_alone(patent)
                or has_local_id(patent)
                or any(may_be_twins(patent.id, id) for id in ids[number])
            ):
                yield batch
                batch, ids, size = [], {}, 0
            ids.setdefault(number, set()).add(patent.id)
            size += entry.size
        batch.append((entry, document))
        if len(batch) >= BATCH_RECORDS or size >= BATCH_CHARACTERS:
            yield batch
            batch, ids, size = [], {}, 0
    if batch:
        yield batch
