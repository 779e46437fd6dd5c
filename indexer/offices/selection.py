"""The classes that a fetch keeps."""

from collections.abc import Iterable

from indexer.records.classes import canonical_class, class_levels
from indexer.records.patent import Patent

EVERYTHING = "all"


class Selection:
    """A record is kept if it is in any of the classes."""

    def __init__(self, ipc: Iterable[str] = (), cpc: Iterable[str] = ()) -> None:
        self._ipc, self._cpc = set(map(canonical_class, ipc)), set(map(canonical_class, cpc))
        labels = [f"ipc {code}" for code in self._ipc] + [f"cpc {code}" for code in self._cpc]
        self.labels = sorted(labels) or [EVERYTHING]

    def keeps(self, patent: Patent) -> bool:
        ipc, cpc = (
            {level for code in codes for level in class_levels(code)} for codes in (patent.ipc, patent.cpc)
        )
        # As in a search, a record with no CPC is judged by its IPC main group.
        groups = {class_levels(code)[:4][-1] for code in self._cpc} if not cpc else set()
        return self.labels == [EVERYTHING] or bool(ipc & (self._ipc | groups) or cpc & self._cpc)

    def covered_by(self, done: set[str]) -> bool:
        """Whether fetches with these labels have already kept all that this one would."""
        return EVERYTHING in done or all(
            any(f"{label[:3]} {level}" in done for level in class_levels(label[4:])) for label in self.labels
        )
