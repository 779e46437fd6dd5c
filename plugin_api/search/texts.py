"""The pieces of the documents being ranked. Each document is fetched or cut once."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from cachetools import LRUCache

from indexer.records.pieces import Piece, slice_text
from indexer.stores.protocol import Stored
from indexer.stores.reading import StoreReader

BATCH = 100
"""The most documents to ask for at once. Twice as many are kept, so memory does not grow with a search."""


class Texts(Protocol):
    stored: bool
    """False for texts that a caller sent, of which nothing may be kept on disk."""

    def count(self, key: str) -> int:
        """How many pieces a document has."""

    def pieces(self, keys: Iterable[str]) -> dict[str, list[Piece]]: ...


class StoredTexts:
    stored = True

    def __init__(self, store: StoreReader, counts: Mapping[str, int] | None = None) -> None:
        self._store, self._counts = store, dict(counts or {})
        self._kept: LRUCache[str, Stored] = LRUCache(2 * BATCH)

    def expect(self, counts: Mapping[str, int]) -> None:
        """Note how many pieces these documents have, which the store says without fetching them."""
        self._counts |= counts

    def count(self, key: str) -> int:
        return self._counts[key]

    def pieces(self, keys: Iterable[str]) -> dict[str, list[Piece]]:
        """A record that was deleted meanwhile has no pieces."""
        keys = list(keys)
        found = self.records(keys)
        return {key: found[key].pieces if key in found else [] for key in keys}

    def records(self, keys: Iterable[str]) -> dict[str, Stored]:
        kept = {key: self._kept.get(key) for key in keys}
        missing = [key for key, stored in kept.items() if stored is None]
        found = {key: stored for key, stored in kept.items() if stored} | (
            self._store.get(missing) if missing else {}
        )
        self._kept.update(found)
        return found


class SentTexts:
    stored = False

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._cut: dict[str, list[Piece]] = {}

    def count(self, key: str) -> int:
        return len(self.pieces([key])[key])

    def pieces(self, keys: Iterable[str]) -> dict[str, list[Piece]]:
        found = {key: self._cut.get(key) or slice_text(self._texts[key]) for key in keys}
        self._cut |= found
        return found
