"""Writing a store: what every one does, and all of it that is the same on every engine."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, suppress
from datetime import UTC, datetime

from indexer.errors import StoreError
from indexer.records.patent import PROVENANCE, Patent
from indexer.stores.deletions import DELETIONS, Deletions
from indexer.stores.protocol import Json, Merge, Prepare, Prepared, Stored, Written
from indexer.stores.reading import StoreReader
from indexer.vectors.protocol import version


class Store(StoreReader):
    prepare: Prepare | None = None
    """The slow half of writing a record, for another process to run. None if a server does it."""

    @property
    def deletions(self) -> Deletions:
        return Deletions(self._beside(DELETIONS))

    @abstractmethod
    def write(self, records: Sequence[Patent | Prepared], merge: Merge | None = None) -> list[Written]:
        """Store each record whole, in place of the one with its id. Durable and searchable on return.

        No other writer's change can fall between `merge` and the write.
        """

    @abstractmethod
    def writing(self, wait: float | None = None) -> AbstractContextManager[None]:
        """Keep other writers waiting across several calls. A cluster has no such lock; use `merge` there.

        `wait` shortens the time that this waits for another writer to so many seconds.
        """

    @abstractmethod
    def importing(self) -> AbstractContextManager[None]:
        """Around many writes. They may become searchable only at its end; `resolve` and `get` see them."""

    @abstractmethod
    def delete(self, ids: Sequence[str]) -> int:
        """Remove the records with exactly these stored ids, and count them."""

    def _forget_deleted(self, ids: Sequence[str]) -> None:
        """What lay beside these records goes with them."""
        self._forget_vectors(ids)
        self.drawings.forget(ids)

    def _forget_vectors(self, ids: Sequence[str]) -> None:
        """This keeps their count right. A search checks each vector's version, so a failure does no harm."""
        if ids:
            with suppress(StoreError):
                self.vectors().forget(ids)


class Batch:
    """The records of one write, and what becomes of each."""

    def __init__(
        self, records: Sequence[Patent | Prepared], merge: Merge | None, to_document: Callable[[Patent], Json]
    ) -> None:
        self._records = [one if isinstance(one, Prepared) else Prepared(one, None) for one in records]
        self._merge, self._to_document = merge, to_document
        self._versions: dict[str, list[Prepared]] = {}
        for record in self._records:
            self._versions.setdefault(record.patent.id, []).append(record)
        self._existed: dict[str, bool] = {}
        self.ids = list(self._versions)
        self.failed: dict[str, str] = {}
        self.outdated: list[str] = []
        """The records whose vectors no longer fit."""

    def document(self, id: str, stored: Stored | None) -> Json | None:
        """What to store once each version of this record has been merged in turn; None if nothing changes.

        A record that cannot become a document goes into `failed`, so that it does not stop the others.
        """
        self._existed.setdefault(id, stored is not None)
        old = patent = stored.patent if stored else None
        last = self._versions[id][-1]
        try:
            for new in self._versions[id]:
                patent = self._merge(patent, new.patent) if self._merge and patent else new.patent
            if not patent or patent == old:
                return None
            document = (last.document if patent is last.patent else None) or self._to_document(patent)
        except ValueError as error:
            self.failed[id] = " ".join(str(error).split())
            return None
        unchanged_since = stored.added if stored and _says_the_same(patent, stored.patent) else None
        added = self._given_moment(id, stored) or unchanged_since or datetime.now(UTC)
        if stored and version(patent, added) != version(stored.patent, stored.added):
            self.outdated.append(id)
        return document | {"added": added}

    def _given_moment(self, id: str, stored: Stored | None) -> datetime | None:
        """The latest, if each version has one. Going back in time would hide a change from the watches."""
        moments = [one.added for one in (*self._versions[id], *([stored] if stored else ()))]
        return max(filter(None, moments)) if all(moments) else None

    def outcomes(self) -> list[Written]:
        seen = {id for id, existed in self._existed.items() if existed}
        written = []
        for id in (record.patent.id for record in self._records):
            if id in self.failed:
                written.append(Written(id, "failed", self.failed[id]))
            else:
                written.append(Written(id, "replaced" if id in seen else "indexed"))
            seen.add(id)
        return written


def _says_the_same(new: Patent, old: Patent) -> bool:
    """Whether they differ at most in where their fields came from."""
    return new.model_copy(update={name: getattr(old, name) for name in PROVENANCE}) == old
