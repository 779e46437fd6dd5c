"""What a search asks of the embedder and the store's vectors. Where either fails, the search goes on."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property

from indexer.errors import StoreError
from indexer.stores.protocol import Filters
from indexer.vectors.nearest import nearest
from indexer.vectors.protocol import Kept, Vectors, gist, version
from plugin_api.resources import Resources
from plugin_api.search.candidate import Candidate
from plugin_api.search.texts import StoredTexts
from reranker.errors import ModelError

NEAR = 0.4
"""A document that the model did not read may be close if its cosine with the claim is at least this.

More than four in five papers reach it with the claim to their own invention.
"""


class Meanings:
    """For one request. With no stored texts, it is for those that a caller sent, and needs no store."""

    def __init__(self, resources: Resources, texts: StoredTexts | None) -> None:
        self._resources, self._texts = resources, texts
        self._kept: dict[str, Kept | None] = {}
        self._vectors_failed = False
        self.lost: dict[str, None] = {}
        """What failed and what that cost, in order and once each."""
        self.unusable: set[str] = set()
        """The records that the search met whose vectors are outdated or damaged."""

    def nearest(self, about: Sequence[str], filters: Filters, count: int) -> list[str]:
        """The ids of the records that pass the filters and are nearest to these texts."""
        with self._or_without():
            if vectors := self._vectors():
                meaning = self._resources.embedder.shared_meaning(about)
                return nearest(self._resources.store, vectors, meaning, filters, count)
        return []

    def kept(self, candidates: Sequence[Candidate]) -> dict[str, bytes]:
        """The stored vectors of those that have not changed since, by id."""
        if new := [one.id for one in candidates if one.id not in self._kept]:
            self._kept |= dict.fromkeys(new)
            with self._or_without():
                self._kept |= vectors.get(new) if (vectors := self._vectors()) else {}
        return {
            one.id: kept.vector
            for one in candidates
            if (kept := self._kept[one.id]) and kept.version == version(one.record, one.added)
        }

    def cosines(
        self, about: Sequence[str], candidates: Sequence[Candidate], embed: Sequence[Candidate] = ()
    ) -> dict[str, float]:
        """By id, for each that has a vector. Those of `embed` get one for this request if they have none."""
        from reranker.models.embedder import cosines  # It imports onnxruntime.

        vectors = self.kept(candidates)
        gists = self._gists([one for one in embed if one.id not in vectors])
        with self._or_without():
            embedder = self._resources.embedder
            vectors |= zip(gists, embedder.meanings(list(gists.values())), strict=True)
            found = cosines(embedder.shared_meaning(about), list(vectors.values()))
            return dict(zip(vectors, found, strict=True))
        return {}

    @property
    def without_vector(self) -> int:
        """All the records, once the vectors or the embedder have failed."""
        records, vectors = self._counts
        return records if self.lost else max(records - vectors, 0) + len(self.unusable)

    @cached_property
    def _counts(self) -> tuple[int, int]:
        records = self._resources.store.count(Filters())
        with self._or_without():
            return records, vectors.count() if (vectors := self._vectors()) else 0
        return records, 0

    def _vectors(self) -> Vectors | None:
        """They are not asked again once they have failed, since each try may take seconds."""
        return self._opened if self._texts and not self._vectors_failed else None

    @cached_property
    def _opened(self) -> Vectors:
        return self._resources.store.vectors()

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
            self._vectors_failed = True
            self.lost[f"No record was found by its meaning; run `claimrank embed`. {error}"] = None
        except ModelError as error:
            self.lost[f"Without the embedder, no hit was found by its meaning, or labelled. {error}"] = None
