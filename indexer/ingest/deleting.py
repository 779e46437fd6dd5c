"""DOCDB's deletions. One removes what DOCDB gave, and the record only if nothing else is left of it."""

from collections import defaultdict
from collections.abc import Sequence

from indexer.ingest.amending import without_docdb
from indexer.ingest.report import ImportResult
from indexer.readers.entry import FileEntry
from indexer.records.patent import DocdbVersion, Patent
from indexer.stores.writing import Store

_REMEMBERED = -1  # Stands for the place in the batch of a deletion that came before the batch.


def apply_deletions(store: Store, entries: Sequence[FileEntry], *, replace: bool) -> dict[int, ImportResult]:
    """Carries out a batch's deletions, and empties the entries whose records DOCDB has since deleted.

    Gives the result of each deletion that changed the store, by the `id()` of its entry.
    """
    deletions = [(place, e.id, e.deletion) for place, e in enumerate(entries) if e.id and e.deletion]
    incoming = [entry.patent.id for entry in entries if entry.patent and entry.patent.docdb]
    earlier = [(_REMEMBERED, *one) for one in store.deletions.of([] if replace else incoming)]
    if not (deletions or earlier):
        return {}
    store.deletions.remember([(number, version) for _, number, version in deletions])
    returning = _leave_out_deleted(entries, earlier + deletions)
    stored = {number: head.record for number, head in store.heads([one[1] for one in deletions]).items()}
    changes: dict[str, tuple[FileEntry, DocdbVersion]] = {}
    for place, number, deletion in deletions:
        version = stored[number].docdb if number in stored else None
        # To delete a record and then create it again would cost it its drawings, and make it new to a watch.
        again = number in returning and not _is_older(returning[number], deletion)
        if version and not _outlives(version, deletion, came_later=False) and not again:
            changes.setdefault(number, (entries[place], deletion))
    return _remove(store, changes)


def _leave_out_deleted(
    entries: Sequence[FileEntry], deletions: Sequence[tuple[int, str, DocdbVersion]]
) -> dict[str, DocdbVersion]:
    """Gives the deliveries that outlive all the deletions of their number."""
    by_number = defaultdict(list)
    for place, number, deletion in deletions:
        by_number[number].append((place, deletion))
    returning = {}
    for place, entry in enumerate(entries):
        if (patent := entry.patent) and patent.docdb and patent.id in by_number:
            if not all(
                _outlives(patent.docdb, one, came_later=place > at) for at, one in by_number[patent.id]
            ):
                entry.patent = without_docdb(patent)
                entry.reason, entry.skipped = "a record that DOCDB has since deleted", True
            elif patent.docdb.is_delivery:
                returning[patent.id] = patent.docdb
    return returning


def _outlives(record: DocdbVersion, deletion: DocdbVersion, *, came_later: bool) -> bool:
    """DOCDB gives a record a new key by deleting and creating it in one week, in files of any order."""
    if record.key and deletion.key and record.key != deletion.key:
        return True
    if record.date and deletion.date and record.date != deletion.date:
        return record.date > deletion.date
    return came_later and (record.weekly or not record.date)


def _is_older(record: DocdbVersion, deletion: DocdbVersion) -> bool:
    return bool(record.date and deletion.date and record.date < deletion.date)


def _remove(store: Store, changes: dict[str, tuple[FileEntry, DocdbVersion]]) -> dict[int, ImportResult]:
    def remainder(patent: Patent) -> Patent | None:
        rest = without_docdb(patent)
        return rest and rest.model_copy(update={"docdb": changes[patent.id][1]})

    results: dict[int, ImportResult] = {}
    gone, kept = [], []
    for number, (entry, _) in changes.items():
        for stored in store.get([number]).values():
            if not (rest := remainder(stored.patent)):
                gone.append(number)
                results[id(entry)] = ImportResult(entry.place, number, "deleted")
            elif rest != stored.patent:
                kept.append(rest)
                results[id(entry)] = ImportResult(entry.place, number, "replaced")
    if kept:
        store.write(kept, lambda stored, rest: remainder(stored) or rest)
    if gone:
        store.delete(gone)
    return results
