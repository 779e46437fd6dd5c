"""The search: candidates from the store, evidence from the model, hits for the user."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from indexer.stores.protocol import Store
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.search.candidates import Entry, Scope, gather
from plugin_api.search.hits import Results
from plugin_api.settings import Settings

if TYPE_CHECKING:
    from reranker.ranking.reranker import Document, Ranking, Reranker

Admit = Callable[[int], None]
"""Told how many pairs the work may take before any is scored; it refuses by raising."""


class Searcher:
    """Searches in this process. The store and the model load on first use; threads may share it."""

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        given = {name: getattr(settings, name) for name in settings.model_fields_set} if settings else {}
        overrides = {name: str(v) if name in ("store", "model") and v else v for name, v in overrides.items()}
        self.settings = settings if settings and not overrides else Settings(**given | overrides)
        self._store: Store | None = None
        self._reranker: Reranker | None = None
        self._store_lock, self._model_lock = threading.Lock(), threading.Lock()

    @property
    def store(self) -> Store:
        return self.open_store()

    def open_store(self, *, create: bool = False) -> Store:
        with self._store_lock:
            if self._store is None:
                self._store = self.settings.open_store(create=create)
            return self._store

    @property
    def reranker(self) -> "Reranker":
        with self._model_lock:
            if self._reranker is None:
                self._reranker = self.settings.load_reranker()
            return self._reranker

    @reranker.setter
    def reranker(self, reranker: "Reranker") -> None:
        """Searchers over several stores can share one model."""
        self._reranker = reranker

    def search(
        self,
        request: SearchRequest | None = None,
        cancel: threading.Event | None = None,
        admit: Admit | None = None,
        **fields: Any,
    ) -> SearchResult:
        """Takes a request or its fields: `search(claim="A valve…", before="2020-01-31")`."""
        request = SearchRequest(**dict(request or ()) | fields) if fields or not request else request
        scope = gather(request, self.store)
        results = self._results(request, scope, admit)
        return results.build(_last(self._rankings(request, scope, cancel)))

    def stream(
        self, request: SearchRequest, cancel: threading.Event | None = None, admit: Admit | None = None
    ) -> Iterator[SearchResult]:
        """The keyword order at once, then each refinement. The last is what `search` gives."""
        scope = gather(request, self.store)
        results = self._results(request, scope, admit)
        yield results.build(None)
        yield from map(results.build, self._rankings(request, scope, cancel))

    def order(self, request: SearchRequest) -> tuple[list[str], list[int], int]:
        """For evaluation: the candidates' ids in prefilter order, their indexes best first, and the pairs."""
        scope = gather(request, self.store)
        ids = [entry.record.id for entry in scope.entries]
        ranking = _last(self._rankings(request, scope, None))
        return (
            (ids, ranking.order(request.score), ranking.pairs) if ranking else (ids, list(range(len(ids))), 0)
        )

    def _rankings(
        self, request: SearchRequest, scope: Scope, cancel: threading.Event | None
    ) -> Iterator["Ranking"]:
        if request.reranks and scope.claim and scope.entries:
            yield from self.reranker.refine(
                scope.claim,
                documents(scope, self.store),
                self._budget(request),
                limitation=scope.limitation,
                exact=request.read_in_full,
                by=request.score,
                cancel=cancel,
            )

    def _results(self, request: SearchRequest, scope: Scope, admit: Admit | None) -> Results:
        if not (request.reranks and scope.claim and scope.entries):
            return Results(request, scope, self.store)
        passes = self.reranker.passes(scope.claim, scope.limitation)
        sizes = [entry.candidate.pieces for entry in scope.entries if entry.readable]
        pieces = sum(sizes)
        if budget := self._budget(request):
            affordable = self.reranker.affordable(budget, scope.claim, scope.limitation)
            pieces = min(pieces, affordable + sum(sizes[: request.read_in_full]))
        if admit:
            admit(self.reranker.load_of(pieces * passes, scope.claim))
        return Results(request, scope, self.store, model=self.reranker.name, budget=pieces)

    def _budget(self, request: SearchRequest) -> int | None:
        return None if request.exhaustive else request.budget or self.reranker.default_budget

    def close(self) -> None:
        with self._store_lock:
            if self._store is not None:
                self._store.close()
            self._store = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def documents(scope: Scope, store: Store) -> list["Document"]:
    """The candidates as the model sees them. One that it cannot assess has no pieces."""
    from reranker.ranking.reranker import Document

    def pieces(entry: Entry) -> list[str]:
        stored = store.get([entry.record.id]).get(entry.record.id) if entry.readable else None
        return [piece.text for piece in stored.pieces] if stored else []

    return [
        Document(
            key=entry.record.id,
            summary=entry.record.summary,
            lexical=entry.lexical,
            pieces=partial(pieces, entry),
        )
        for entry in scope.entries
    ]


def _last(rankings: Iterator["Ranking"]) -> "Ranking | None":
    return next(iter(deque(rankings, maxlen=1)), None)
