"""The pieces of the documents being ranked. Each document is fetched or cut once."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from cachetools import LRUCache

from indexer.records.pieces import Piece, slice_text
from indexer.stores.protocol import Store

BATCH = 100
"""The most documents to ask for at once. Twice as many are kept, so memory does not grow with a search."""


class Texts(Protocol):
    def count(self, key: str) -> int:
        """How many pieces a document has."""

    def pieces(self, keys: Iterable[str]) -> dict[str, list[Piece]]: ...


class StoredTexts:
    def __init__(self, store: Store, counts: Mapping[str, int]) -> None:
        self._store, self._counts = store, counts
        self._kept: LRUCache[str, list[Piece]] = LRUCache(2 * BATCH)

    def count(self, key: str) -> int:
        return self._counts[key]

    def pieces(self, keys: Iterable[str]) -> dict[str, list[Piece]]:
        """A record that was deleted meanwhile has no pieces."""
        found = {key: self._kept.get(key) for key in keys}
        if missing := [key for key, pieces in found.items() if pieces is None]:
            found |= {key: stored.pieces for key, stored in self._store.get(missing).items()}
        pieces = {key: value or [] for key, value in found.items()}
        self._kept.update(pieces)
        return pieces


class SentTexts:
    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._cut: dict[str, list[Piece]] = {}

    def count(self, key: str) -> int:
        return len(self.pieces([key])[key])

    def pieces(self, keys: Iterable[str]) -> dict[str, list[Piece]]:
        found = {key: self._cut.get(key) or slice_text(self._texts[key]) for key in keys}
        self._cut |= found
        return found
