"""Copying an old store's records into a new store beside it, in batches that outlast a killed run."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime, time
from itertools import chain, islice, tee
from typing import NamedTuple, Protocol

from indexer.errors import StoreError
from indexer.ingest.identity import are_twins
from indexer.ingest.merging import merge
from indexer.ingest.preparing import PreparedDocument, Preparer
from indexer.migration.format_1 import OldRecord, OldStore
from indexer.readers.entry import FileEntry
from indexer.records.numbers import canonical_id, without_kind
from indexer.records.patent import Patent
from indexer.stores.protocol import Filters, Prepared
from indexer.stores.writing import Store

BATCH = 500
"""Records written at a time. A killed run loses one batch's work."""


@dataclass(frozen=True)
class Progress:
    source: str
    """The old store's fingerprint. If it changes, what was copied is out of date."""
    total: int
    """The old store's records."""
    groups: int = 0
    """How many groups of `_groups` are done."""
    read: int = 0
    written: int = 0
    """Fewer than were read, if some turned out to be one publication."""


class _Converted(NamedTuple):
    """What a group of old records became."""

    read: int
    publications: list[tuple[Patent, datetime]]
    """Each with the moment at which it was added."""
    merges: list[str]


class Watcher(Protocol):
    def advanced(self, progress: Progress) -> None: ...

    def merged(self, account: str) -> None:
        """Two records turned out to be one. The account names them, and any field in which they disagreed."""


class Destination(Protocol):
    """The unfinished store, and the note of how far it has come."""

    def open(self) -> AbstractContextManager[Store]: ...

    def progress(self) -> Progress | None: ...

    def save(self, progress: Progress) -> None: ...

    def start_anew(self) -> None:
        """Leaves an empty store, or raises."""


def copy(old: OldStore, destination: Destination, watcher: Watcher) -> Progress:
    """Returns only once the new store is complete and counted. The old one is only read."""
    source, progress = old.fingerprint(), destination.progress()
    if progress is None or progress.source != source:
        destination.start_anew()
        destination.save(progress := Progress(source, old.count()))
    watcher.advanced(progress)

    with destination.open() as new:
        with new.importing(), closing(Preparer(new.prepare)) as preparer:
            groups, ahead = tee(_read(old, islice(_groups(old), progress.groups, None)))
            # Other processes prepare the next records while a batch is written.
            entries = (
                FileEntry(patent.id, patent=patent) for group in ahead for patent, _ in group.publications
            )
            documents = (document for _, document in preparer.run(entries))
            while batch := list(islice(groups, BATCH)):
                progress = _write(new, batch, documents, progress, watcher)
                destination.save(progress)
                watcher.advanced(progress)
        stored = new.count(Filters())

    if old.fingerprint() != source:
        raise StoreError(
            "The store changed during the migration. Stop whatever writes to it, and run it again."
        )
    if (progress.read, stored) != (progress.total, progress.written):
        raise StoreError(
            f"Of {progress.total:,} records, {progress.read:,} were read, {progress.written:,} written and "
            f"{stored:,} counted in the new store. The old store is unchanged."
        )
    return progress


def _groups(old: OldStore) -> Iterator[list[str]]:
    """Every old id once, always in the same order. Those that may now be one publication come together."""
    respelled = {without_kind(id) for id in old.ids() if canonical_id(id) != id}
    together: dict[str, list[str]] = {}
    for id in old.ids():
        if (number := without_kind(id)) in respelled:
            together.setdefault(number, []).append(id)
        else:
            yield [id]
    yield from together.values()


def _read(old: OldStore, groups: Iterator[list[str]]) -> Iterator[_Converted]:
    while batch := list(islice(groups, BATCH)):
        found = {record.id: record for record in old.get(list(chain(*batch)))}
        yield from (_converted([found[id] for id in ids if id in found]) for ids in batch)


def _converted(group: list[OldRecord]) -> _Converted:
    """Records are merged as if they were indexed again, in the order in which they came."""
    kept: dict[str, tuple[OldRecord, Patent]] = {}
    merges = []
    records = sorted(group, key=lambda record: (record.added, record.id))
    patents = [record.patent() for record in records]
    for record, patent in zip(records, patents, strict=True):
        # An id without its kind code joins the publication that has one, unless that could be several.
        fuller = {
            other.id for other in patents if len(other.id) > len(patent.id) and are_twins(other, patent)
        }
        id = fuller.pop() if len(fuller) == 1 else patent.id
        if id in kept:
            other, earlier = kept[id]
            merged, conflicts = merge(earlier, patent)
            patent = merged.model_copy(update={"id": id})
            merges.append("; ".join([f"{other.id!r} and {record.id!r} are both {id}", *conflicts]))
        kept[id] = record, patent
    publications = [(patent, datetime.combine(last.added, time.min, UTC)) for last, patent in kept.values()]
    return _Converted(len(group), publications, merges)


def _write(
    new: Store,
    groups: list[_Converted],
    documents: Iterator[PreparedDocument],
    done: Progress,
    watcher: Watcher,
) -> Progress:
    records = [
        Prepared(patent, next(documents), added) for group in groups for patent, added in group.publications
    ]
    for written in new.write(records):
        if written.outcome == "failed":
            raise StoreError(f"{written.id} cannot be migrated: {written.reason}")
    for group in groups:
        for account in group.merges:
            watcher.merged(account)
    return replace(
        done,
        groups=done.groups + len(groups),
        read=done.read + sum(group.read for group in groups),
        written=done.written + len(records),
    )
