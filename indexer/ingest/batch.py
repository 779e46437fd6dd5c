"""Writing one batch: finding the stored record that each new one is, and merging the two."""

from collections.abc import Iterator

from indexer.ingest.amending import amend, is_outdated
from indexer.ingest.deleting import apply_deletions
from indexer.ingest.identity import are_twins, has_local_id, is_stranger, may_be_twins
from indexer.ingest.merging import TEXTS, merge
from indexer.ingest.preparing import PreparedDocument
from indexer.ingest.report import ImportOutcome, ImportResult
from indexer.readers.entry import FileEntry
from indexer.records.numbers import without_kind
from indexer.records.patent import Patent
from indexer.stores.protocol import Prepared, Written
from indexer.stores.writing import Store

_READ_AT_ONCE = 50  # whole records, so few
_NO_TEXT = "it has no title, abstract, claims or description"


def stands_alone(patent: Patent) -> bool:
    """It needs a text. But many of DOCDB's older records have none, and are found by class or citation."""
    return bool(patent.docdb) or any(getattr(patent, name) for name in (*TEXTS, "borrowed_abstract"))


def _needs_a_look(patent: Patent, stored_id: str) -> bool:
    return may_be_twins(stored_id, patent.id) or (stored_id == patent.id and has_local_id(patent))


class ImportBatch:
    def __init__(
        self,
        store: Store,
        entries: list[tuple[FileEntry, PreparedDocument]],
        *,
        replace: bool,
        restores: bool,
    ) -> None:
        """Empties `entries`, so that the documents are freed once they are written.

        With `restores`, an exported record keeps the moment at which it was added.
        """
        self._store, self._replace = store, replace
        self._entries = [entry for entry, _ in entries]
        self._prepared = {
            id(entry): Prepared(entry.patent, document, entry.added if restores else None)
            for entry, document in entries
            if entry.patent
        }
        entries.clear()
        self._renamed: dict[str, str] = {}
        """The ids that take over from vaguer ones."""
        self._conflicts: dict[int, list[str]] = {}
        self._overruled: set[int] = set()

    def commit(self) -> list[ImportResult]:
        with self._store.writing():
            deleted = apply_deletions(self._store, self._entries, replace=self._replace)
            self._match_stored()
            # The store hands back the record that it was given, so identity leads to its entry.
            entry_of = {id(entry.patent): entry for entry in self._entries}
            records = [self._record(entry, entry.patent) for entry in self._entries if entry.patent]
            written = []
            if records:
                written = self._store.write(
                    records, lambda old, new: self._merge(old, new, entry_of[id(new)])
                )
            # The old id goes only once the new one is durable. After a crash, a rerun removes it.
            if done := [w.id for w in written if w.id in self._renamed and w.outcome != "failed"]:
                self._leave_old_ids(done)
            outcomes = iter(written)
            return [deleted.get(id(entry)) or self._result(entry, outcomes) for entry in self._entries]

    def _leave_old_ids(self, new_ids: list[str]) -> None:
        drawings = self._store.drawings
        for new in new_ids:
            if (sheets := drawings.read(self._renamed[new])) and not drawings.has_better(new, sheets):
                drawings.keep(new, sheets)
        self._store.delete([self._renamed[new] for new in new_ids])

    def _keep_sheets(self, entry: FileEntry, id: str) -> int:
        if not (sheets := entry.sheets):
            return 0
        if not self._replace and self._store.drawings.has_better(id, sheets):
            why = "the file has no text to tell its sheets by" if sheets.all_pages else "the file has fewer"
            entry.warnings.append(f"kept the stored drawing sheets: {why}")
            return 0
        if sheets.all_pages:
            entry.warnings.append(
                f"with no text to tell its sheets by, all {len(sheets.figures)} pages are shown as drawings"
            )
        return self._store.drawings.keep(id, sheets)

    def _record(self, entry: FileEntry, patent: Patent) -> Patent | Prepared:
        """A document is of no use once its record has been given another id."""
        prepared = self._prepared.pop(id(entry))
        return prepared if prepared.patent is patent else patent

    def _merge(self, stored: Patent, new: Patent, entry: FileEntry) -> Patent:
        if self._replace:
            return new
        patent, conflicts = amend(stored, new) if new.docdb else merge(stored, new, cut=entry.cut)
        self._conflicts[id(entry)] = conflicts
        if (conflicts or is_outdated(new, stored)) and patent == stored:
            self._overruled.add(id(entry))
        return patent

    def _match_stored(self) -> None:
        patents = [(entry, entry.patent) for entry in self._entries if entry.patent]
        numbers = {without_kind(p.id) for _, p in patents} | {e.long_id for e, _ in patents if e.long_id}
        known = self._store.resolve(list(numbers)) if patents else {}
        for start in range(0, len(patents), _READ_AT_ONCE):
            some = [
                (entry, p, known.get(without_kind(p.id), []))
                for entry, p in patents[start : start + _READ_AT_ONCE]
            ]
            wanted = {id for _, patent, ids in some for id in ids if _needs_a_look(patent, id)}
            wanted |= {e.long_id for e, _, _ in some if e.long_id and e.long_id in known.get(e.long_id, ())}
            found = self._store.get(sorted(wanted)) if wanted else {}
            for entry, patent, ids in some:
                if entry.long_id in found and (stands_alone(patent) or not self._replace):
                    self._take_over(entry, patent, found[entry.long_id].patent)
                else:
                    self._match(entry, patent, ids, {id: found[id].patent for id in ids if id in found})

    def _take_over(self, entry: FileEntry, patent: Patent, stored: Patent) -> None:
        """Merge the stored record into the new one, whose id is the better."""
        entry.patent = self._merge(stored, patent, entry).model_copy(update={"id": patent.id})
        self._renamed[patent.id] = stored.id
        self._overruled.discard(id(entry))

    def _match(self, entry: FileEntry, patent: Patent, ids: list[str], stored: dict[str, Patent]) -> None:
        """Point the entry at the stored record that it is, or refuse it. `ids` are those of its number."""
        twins = [other for other in stored.values() if are_twins(other, patent)]
        twins = [twin for twin in twins if twin.published and twin.published == patent.published] or twins
        if not stands_alone(patent) and self._replace:
            entry.refuse(entry.reason or f"{_NO_TEXT} to replace a record with.")
        elif len(twins) == 1 and len(twins[0].id) < len(patent.id):
            self._take_over(entry, patent, twins[0])
        elif len(twins) == 1 and patent.id not in ids:
            entry.patent = patent.model_copy(update={"id": twins[0].id})
        elif not stands_alone(patent) and patent.id not in ids:
            unsure = f", and could be {' or '.join(twin.id for twin in twins)}" if twins else ""
            entry.refuse(f"{_NO_TEXT}{unsure}." if unsure else entry.reason or f"{_NO_TEXT}.")
        elif (
            patent.id in stored
            and has_local_id(patent)
            and not self._replace
            and is_stranger(stored[patent.id], patent)
        ):
            entry.refuse(
                f"another document has this id ({stored[patent.id].title[:60]!r}). "
                "Rename the file or give the row an id of its own; --replace overwrites the other."
            )

    def _result(self, entry: FileEntry, outcomes: Iterator[Written]) -> ImportResult:
        outcome: ImportOutcome = "skipped" if entry.skipped else "failed"
        if not entry.patent:
            return ImportResult(entry.place, entry.id, outcome, entry.reason, tuple(entry.warnings))
        write = next(outcomes)
        outcome, reason = write.outcome, write.reason
        sheets = self._keep_sheets(entry, write.id) if outcome != "failed" else 0
        if id(entry) in self._overruled:
            outcome, reason = "skipped", "the stored record was kept as it is; --replace forces the new one"
        elif write.id in self._renamed and outcome == "indexed":
            outcome = "replaced"
        warnings, conflicts = tuple(entry.warnings), tuple(self._conflicts.get(id(entry), ()))
        return ImportResult(
            entry.place, write.id, outcome, reason, warnings, entry.encoding, conflicts, sheets
        )
