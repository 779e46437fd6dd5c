"""Every record that can be read as a line of JSON, with an account of what could not."""

from collections.abc import Callable, Iterator
from contextlib import closing

from indexer.drawings.exported import line_with
from indexer.drawings.kept import Drawings
from indexer.errors import DamagedError, StoreError, UnreadableRecordError
from indexer.stores.checking import each_record
from indexer.stores.format import DRAWINGS
from indexer.stores.protocol import Filters, Stored
from indexer.stores.reading import StoreReader


class Export:
    """Its attributes are complete once `lines` has ended."""

    def __init__(self, open_store: Callable[[], StoreReader], *, with_drawings: bool) -> None:
        self._open_store, self._with_drawings = open_store, with_drawings
        self.losses: list[str] = []
        """Each record, or record's drawings, that could not be read."""
        self.notes: list[str] = []

    def lines(self) -> Iterator[str]:
        try:
            store = self._open_store()
        except DamagedError as damage:
            yield from self._lines(self._salvaged(damage), Drawings(damage.folder / DRAWINGS))
        else:
            with closing(store):
                yield from self._lines(self._stored(store), store.drawings)
                for fault in store.index_faults():  # Opening it reads only the files that look changed.
                    raise StoreError(f"This export cannot be trusted. {fault}")

    def _lines(self, records: Iterator[Stored], drawings: Drawings) -> Iterator[str]:
        for stored in records:
            patent = stored.patent
            try:
                sheets = drawings.read(patent.id) if self._with_drawings else None
            except StoreError:
                sheets = None
                self.losses.append(f"the drawings of {patent.id}")
            yield line_with(patent, sheets, stored.added)
        if not self._with_drawings and (left_out := drawings.records()):
            self.notes.append(f"Left out the drawings of {left_out:,}; --drawings exports them too.")

    def _stored(self, store: StoreReader) -> Iterator[Stored]:
        last = ""
        try:
            for stored in store.scan_stored():
                yield stored
                last = stored.patent.id
        except UnreadableRecordError:
            ids = store.ids(Filters())
            self._lose_nameless(sum(not id for id in ids))
            for found in each_record(store, sorted(id for id in ids if id and id > last)):
                if isinstance(found, UnreadableRecordError):
                    self.losses.append(found.id)
                else:
                    yield found

    def _salvaged(self, damage: DamagedError) -> Iterator[Stored]:
        from indexer.stores.embedded.salvage import Salvage  # A cluster's export needs no Tantivy.

        salvage = Salvage(damage.folder)
        yield from salvage.records()
        self.notes += [damage.finding, *salvage.doubts]
        self.losses += sorted(salvage.lost)
        self._lose_nameless(salvage.nameless)
        if not salvage.is_counted:
            self.losses.append("an unknown number of records")

    def _lose_nameless(self, count: int) -> None:
        self.losses += [f"{count:,} records whose numbers cannot be read"] * bool(count)
