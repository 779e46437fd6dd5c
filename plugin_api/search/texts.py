"""The pieces of the documents being ranked. Each document is fetched or cut once."""

from collections.abc import Iterable, Mapping
from typing import Protocol

from cachetools import LRUCache

from indexer.records.language import is_english, is_plainly_english
from indexer.records.pieces import Piece, english_pieces, slice_text
from indexer.stores.protocol import Stored
from indexer.stores.reading import StoreReader
from plugin_api.search.candidate import Candidate

BATCH = 100
"""The most documents to ask for at once. Twice as many are kept, so memory does not grow with a search."""


class Texts(Protocol):
    stored: bool
    """False for texts that a caller sent, of which nothing may be kept on disk."""

    def count(self, candidate: Candidate) -> int:
        """How many pieces a document has."""

    def pieces(self, ids: Iterable[str]) -> dict[str, list[Piece]]: ...


class StoredTexts:
    stored = True

    def __init__(self, store: StoreReader) -> None:
        self._store = store
        self._kept: LRUCache[str, Stored] = LRUCache(2 * BATCH)

    def count(self, candidate: Candidate) -> int:
        return candidate.pieces

    def pieces(self, ids: Iterable[str]) -> dict[str, list[Piece]]:
        """Those in English. A record that was deleted meanwhile has none."""
        ids = list(ids)
        found = self.records(ids)
        return {id: english_pieces(found[id].patent, found[id].pieces) if id in found else [] for id in ids}

    def records(self, ids: Iterable[str]) -> dict[str, Stored]:
        kept = {id: self._kept.get(id) for id in ids}
        missing = [id for id, stored in kept.items() if stored is None]
        found = {id: stored for id, stored in kept.items() if stored} | (
            self._store.get(missing) if missing else {}
        )
        self._kept.update(found)
        return found


class SentTexts:
    stored = False

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._texts = texts
        self._cut: dict[str, list[Piece]] = {}

    def count(self, candidate: Candidate) -> int:
        return len(self.pieces([candidate.id])[candidate.id])

    def pieces(self, ids: Iterable[str]) -> dict[str, list[Piece]]:
        found = {id: self._cut.get(id) or _in_english(slice_text(self._texts[id])) for id in ids}
        self._cut |= found
        return found


def _in_english(pieces: list[Piece]) -> list[Piece]:
    """All of a text that opens in English, and the English ones of any other."""
    if not pieces or is_english(pieces[0].text):
        return pieces
    return [piece for piece in pieces if is_plainly_english(piece.text)]
