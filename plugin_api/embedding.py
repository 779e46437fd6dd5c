"""Giving stored records their vectors, as the command, the routes and `Searcher` all do it."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from indexer.errors import StoreError
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from indexer.vectors.protocol import Kept, Vectors, gist, version
from plugin_api.resources import Resources
from reranker.errors import RerankerError

# A batch is one commit: what a killed process has to do again.
BATCH_RECORDS = 512

Progress = Callable[[int, int], None]
"""Gets how many records have been embedded, and how many will be."""


def embed_all(resources: Resources, progress: Progress = lambda *_: None) -> int:
    """Makes every vector that is missing, outdated or damaged, and drops those of records that are gone."""
    store = resources.store
    vectors = store.vectors(create=True)
    vectors.repair()
    # In this order, so that a record which another process adds meanwhile keeps its vector.
    kept, ids = set(vectors.ids()), store.ids(Filters())
    for batch in _batches(sorted(kept.difference(ids))):
        vectors.forget(batch)
    return _embed(resources, vectors, ids, progress)


def embed_imported(
    resources: Resources, ids: Iterable[str] | None, progress: Progress = lambda *_: None
) -> list[str]:
    """For these records, or else for all that have no vector. A failure is only a warning, which it gives."""
    try:
        vectors = resources.store.vectors(create=True)
        ids = set(resources.store.ids(Filters())).difference(vectors.ids()) if ids is None else set(ids)
        _embed(resources, vectors, sorted(ids), progress)
    except (StoreError, RerankerError) as error:
        return [f"The records are stored, but not all have a vector; run `claimrank embed`. {error}"]
    return []


def without_vector(store: StoreReader) -> int:
    return max(store.count(Filters()) - store.vectors().count(), 0)


def _embed(resources: Resources, vectors: Vectors, ids: Sequence[str], progress: Progress) -> int:
    store = resources.store
    wanted, done = _outdated(store, vectors, ids), 0
    for batch in _batches(wanted):
        progress(done, len(wanted))
        heads = store.heads(batch)
        records = {id: (gist(head.record), version(head.record, head.added)) for id, head in heads.items()}
        for some in _batches([id for id, head in heads.items() if not head.record.abstract], 50):
            whole = store.get(some).items()
            records |= {id: (gist(one.patent), version(one.patent, one.added)) for id, one in whole}
        meanings = resources.embedder.meanings([text for text, _ in records.values()])
        vectors.put(
            {id: Kept(meaning, records[id][1]) for id, meaning in zip(records, meanings, strict=True)}
        )
        done += len(records)
    return done


def _outdated(store: StoreReader, vectors: Vectors, ids: Sequence[str]) -> list[str]:
    """Foreign records come first, since a claim in English has no other way to find them."""
    english: list[str] = []
    foreign: list[str] = []
    for batch in _batches(ids):
        kept = vectors.get(batch)
        for id, head in store.heads(batch).items():
            if id not in kept or kept[id].version != version(head.record, head.added):
                (english if head.record.english else foreign).append(id)
    return foreign + english


def _batches(ids: Sequence[str], size: int = BATCH_RECORDS) -> Iterator[Sequence[str]]:
    return (ids[start : start + size] for start in range(0, len(ids), size))
