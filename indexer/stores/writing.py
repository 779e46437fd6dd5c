"""All that a store does in the same way on every engine when it is written."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime
from typing import Any

from indexer.records.patent import Patent
from indexer.stores.protocol import Merge, Prepared, Stored, Written

Document = dict[str, Any]
ToDocument = Callable[[Patent], Document]

_PROVENANCE = ("sources", "origin")


class Batch:
    """The records of one write, and what becomes of each."""

    def __init__(
        self, records: Sequence[Patent | Prepared], merge: Merge | None, to_document: ToDocument
    ) -> None:
        self._records = [one if isinstance(one, Prepared) else Prepared(one, None) for one in records]
        self._merge, self._to_document = merge, to_document
        self._versions: dict[str, list[Prepared]] = {}
        for record in self._records:
            self._versions.setdefault(record.patent.id, []).append(record)
        self._existed: dict[str, bool] = {}
        self.ids = list(self._versions)
        self.failed: dict[str, str] = {}

    def document(self, id: str, stored: Stored | None) -> Document | None:
        """What to store once each version of this record has been merged in turn; None if nothing changes.

        A record that cannot become a document goes into `failed`, so that it does not stop the others.
        """
        self._existed.setdefault(id, stored is not None)
        old = patent = stored.patent if stored else None
        last = self._versions[id][-1]
        try:
            for version in self._versions[id]:
                patent = self._merge(patent, version.patent) if self._merge and patent else version.patent
            if not patent or patent == old:
                return None
            document = (last.document if patent is last.patent else None) or self._to_document(patent)
        except ValueError as error:
            self.failed[id] = " ".join(str(error).split())
            return None
        unchanged_since = stored.added if stored and _says_the_same(patent, stored.patent) else None
        return document | {"added": last.added or unchanged_since or datetime.now(UTC)}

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
    return new.model_copy(update={name: getattr(old, name) for name in _PROVENANCE}) == old
