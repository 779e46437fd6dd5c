"""What a search asks of the embedder and the store's vectors. Where either fails, the search goes on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from indexer.errors import StoreError
from indexer.stores.protocol import Filters, Head
from indexer.stores.reading import StoreReader
from indexer.vectors.nearest import nearest
from indexer.vectors.protocol import Kept, gist, version
from plugin_api.embedding import without_vector
from plugin_api.resources import Resources
from plugin_api.search.candidate import Candidate
from plugin_api.search.texts import StoredTexts
from reranker.errors import ModelError


class Meanings:
    """For one request. Without a store, it is for texts that a caller sent."""

    def __init__(self, resources: Resources, store: StoreReader | None, texts: StoredTexts | None) -> None:
        self._resources, self._store, self._texts = resources, store, texts
        self._kept: dict[str, Kept | None] = {}
        self.lost: dict[str, None] = {}
        """What failed and what that cost, in order and once each."""

    def nearest(self, about: Sequence[str], filters: Filters, count: int) -> list[str]:
        """The ids of the records that pass the filters and are nearest to these texts."""
        with self._or_without():
            if self._store:
                meaning = self._resources.embedder.shared_meaning(about)
                return nearest(self._store, self._store.vectors(), meaning, filters, count)
        return []

    def current(self, heads: Sequence[Head]) -> list[Head]:
        """Those that have not changed since their vectors were made."""
        vectors = self._stored([Candidate.of(head) for head in heads])
        return [head for head in heads if head.record.id in vectors]

    def cosines(
        self, about: Sequence[str], candidates: Sequence[Candidate], embed: Sequence[Candidate] = ()
    ) -> dict[str, float]:
        """By id, for each that has a vector. Those of `embed` get one for this request if they have none."""
        from reranker.models.embedder import cosines  # It imports onnxruntime.

        vectors = self._stored(candidates)
        with self._or_without():
            embedder = self._resources.embedder
            gists = self._gists([one for one in embed if one.id not in vectors])
            vectors |= zip(gists, embedder.meanings(list(gists.values())), strict=True)
            found = cosines(embedder.shared_meaning(about), list(vectors.values()))
            return dict(zip(vectors, found, strict=True))
        return {}

    @cached_property
    def without_vector(self) -> int:
        """All the records, if the vectors cannot be read."""
        with self._or_without():
            return without_vector(self._store) if self._store else 0
        return self._store.count(Filters()) if self._store else 0

    def _stored(self, candidates: Sequence[Candidate]) -> dict[str, bytes]:
        if self._store and (new := [one.id for one in candidates if one.id not in self._kept]):
            self._kept |= dict.fromkeys(new)
            with self._or_without():
                self._kept |= self._store.vectors().get(new)
        return {
            one.id: kept.vector
            for one in candidates
            if (kept := self._kept.get(one.id)) and kept.version == version(one.record, one.added)
        }

    def _gists(self, candidates: Sequence[Candidate]) -> dict[str, str]:
        """A candidate comes without its claims and description, which stand in for a missing abstract."""
        lacking = [one.id for one in candidates if one.pieces and not one.record.abstract]
        whole = self._texts.records(lacking) if self._texts else {}
        gists = {one.id: gist(whole[one.id].patent if one.id in whole else one.record) for one in candidates}
        return {id: text for id, text in gists.items() if text}

    @contextmanager
    def _or_without(self) -> Iterator[None]:
        try:
            yield
        except StoreError as error:
            self.lost[f"{error} No record was found by its meaning. Run `claimrank embed`."] = None
        except ModelError as error:
            self.lost[f"{error} Without the embedder, no hit was found by its meaning or labelled."] = None
