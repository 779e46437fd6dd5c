"""Records into a store, with an account of every one."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from contextlib import suppress
from itertools import count

from indexer.ingest.merging import are_twins, depth, may_be_twins, merge
from indexer.ingest.preparing import worker_pool
from indexer.ingest.report import Result
from indexer.readers import Entry
from indexer.records.language import foreign_language
from indexer.records.numbers import without_kind
from indexer.records.patent import Patent
from indexer.stores.protocol import Prepared, Store

# A batch is one commit: large enough to spread its cost, small enough to keep memory flat.
BATCH_RECORDS = 1000
BATCH_CHARACTERS = 40_000_000
UNDRAFTED_RECORDS = 100
# A longer record is not drafted, since both processes would hold it.
DRAFTED_CHARACTERS = 10_000_000

Drafting = list[tuple[Patent, Future[Prepared]]]


def ingest(store: Store, entries: Iterable[Entry]) -> Iterator[Result]:
    """A result for each entry, in order, once its record is durable. Only the store's errors are raised."""
    # The next batch is read and drafted while the engine commits this one.
    with worker_pool() as workers, ThreadPoolExecutor(1, "ingest") as writer:
        writing: list[Future[list[Result]]] = []
        results: list[Result] = []
        drafting: Drafting = []
        seen = count()

        def draft(patent: Patent) -> None:
            # A rerun writes little, and a few records are done before a process has started.
            rerun = results and results[-1].outcome == "replaced"
            if next(seen) >= UNDRAFTED_RECORDS and not rerun:
                with suppress(BrokenExecutor):  # the store makes the rows that it is not given
                    drafting.append((patent, workers.submit(store.prepare, patent)))

        for batch in _batches(entries, draft):
            if writing:
                yield from (results := writing.pop().result())
            writing.append(writer.submit(list, _commit(store, batch, drafting)))
            drafting = []
        yield from writing.pop().result()


def _batches(entries: Iterable[Entry], draft: Callable[[Patent], None]) -> Iterator[list[Entry]]:
    batch: list[Entry] = []
    ids: dict[str, set[str]] = {}
    size = 0
    for entry in entries:
        if patent := entry.patent:
            number = without_kind(patent.id)
            # These are checked against the store, so what they may meet there must be written first.
            if number in ids and (
                not depth(patent)
                or entry.named_by_file
                or any(may_be_twins(patent.id, id) for id in ids[number])
            ):
                yield batch
                batch, ids, size = [], {}, 0
            ids.setdefault(number, set()).add(patent.id)
            texts = [p.text for p in patent.description] or [patent.abstract, *patent.claims]
            sample = " ".join(text[:400] for text in texts[:: len(texts) // 8 + 1])
            patent.language = patent.language or foreign_language(sample)
            length = sum(map(len, [patent.abstract, *patent.claims, *(p.text for p in patent.description)]))
            size += length
            if length <= DRAFTED_CHARACTERS:
                draft(patent)
        batch.append(entry)
        if len(batch) >= BATCH_RECORDS or size >= BATCH_CHARACTERS:
            yield batch
            batch, ids, size = [], {}, 0
    yield batch


def _commit(store: Store, batch: list[Entry], drafting: Drafting) -> Iterator[Result]:
    documents = {id(patent): done.result().document for patent, done in drafting if not done.exception()}
    with store.writing():
        renamed = _match_stored(store, batch)
        patents = [entry.patent for entry in batch if entry.patent]
        # The store hands back the record that it was given, so identity leads to its entry.
        entry_of = {id(entry.patent): entry for entry in batch}

        def merged(stored: Patent, new: Patent) -> Patent:
            return merge(stored, new, partial=entry_of[id(new)].partial, cut=entry_of[id(new)].cut)

        records = [Prepared(p, documents[id(p)]) if id(p) in documents else p for p in patents]
        written = store.write(records, merged) if records else []
        # The old id goes only once the new one is durable; if the run dies in between, a rerun removes it.
        if done := [renamed[w.id] for w in written if w.id in renamed and w.outcome != "failed"]:
            store.delete(done)
    outcomes = iter(written)
    for entry in batch:
        if entry.patent:
            write = next(outcomes)
            outcome = "replaced" if write.id in renamed and write.outcome == "indexed" else write.outcome
            yield Result(entry.place, write.id, outcome, write.reason, tuple(entry.warnings), entry.encoding)
        else:
            yield Result(entry.place, entry.id, "skipped" if entry.skipped else "failed", entry.reason)


def _match_stored(store: Store, batch: list[Entry]) -> dict[str, str]:
    """Point each record at the stored one that it is. Returns the ids that take over from vaguer ones."""
    patents = [(entry, entry.patent) for entry in batch if entry.patent]
    known = store.resolve(list({without_kind(patent.id) for _, patent in patents})) if patents else {}
    renamed = {}
    for entry, patent in patents:
        ids = known.get(without_kind(patent.id), [])
        wanted = [
            id for id in ids if may_be_twins(id, patent.id) or (id == patent.id and entry.named_by_file)
        ]
        stored = {id: found.patent for id, found in store.get(wanted).items()} if wanted else {}
        twins = [other for other in stored.values() if are_twins(other, patent)]
        twin = twins[0] if len(twins) == 1 else None
        if twin and not twin.kind and depth(patent) >= depth(twin):
            entry.patent = merge(twin, patent, partial=entry.partial, cut=entry.cut)
            entry.patent.id, renamed[patent.id] = patent.id, twin.id
        elif twin and patent.id not in ids:
            entry.patent = patent = patent.model_copy(update={"id": twin.id})
        if not depth(patent) and patent.id not in ids and patent.id not in renamed:
            entry.patent = None
            entry.reason = "it has no title, abstract, claims or description."
        elif (
            (other := stored.get(patent.id))
            and entry.named_by_file
            and not other.office
            and other.title != patent.title
        ):
            entry.patent = None
            entry.reason = (
                f"another document has this id ({other.title[:60]!r}). Rename the file, or delete that one."
            )
    return renamed
