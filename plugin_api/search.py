"""The search: candidates from the store, evidence from the model, hits for the user."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from indexer.stores.protocol import Store
from plugin_api.results import Results
from plugin_api.schema import SearchRequest, SearchResult
from plugin_api.scope import Entry, Scope, gather
from plugin_api.settings import Settings

if TYPE_CHECKING:
    from reranker.ranking import Document, Ranking, Reranker

Admit = Callable[[int], None]
"""Told how many pairs the work may take before any is scored; it refuses by raising."""
Stage = Callable[[], SearchResult]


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

    def search(
        self,
        request: SearchRequest | None = None,
        cancel: threading.Event | None = None,
        admit: Admit | None = None,
        **fields: Any,
    ) -> SearchResult:
        """Takes a request or its fields: `search(claim="A valve…", before="2020-01-31")`."""
        request = SearchRequest(**dict(request or ()) | fields) if fields or not request else request
        (last,) = deque(self._stages(request, cancel, admit), maxlen=1)
        return last()

    def stream(
        self, request: SearchRequest, cancel: threading.Event | None = None, admit: Admit | None = None
    ) -> Iterator[SearchResult]:
        """The keyword order at once, then each refinement. The last result is the one that `search` gives."""
        return (stage() for stage in self._stages(request, cancel, admit))

    def _stages(
        self, request: SearchRequest, cancel: threading.Event | None, admit: Admit | None
    ) -> Iterator[Stage]:
        """Each state of the search, to be built only if someone will see it."""
        scope = gather(request, self.store)
        results = Results(request, scope, self.store)
        if not (request.reranks and scope.claim and scope.entries):
            yield partial(results.build, None, final=True)
            return

        reranker = self.reranker
        budget = None if request.exhaustive else request.budget or reranker.default_budget
        exact = request.offset + request.top if request.exact else 0
        pairs = _expected_pairs(scope, budget, exact)
        if admit:
            admit(pairs)

        def stage(ranking: "Ranking | None") -> Stage:
            final = bool(ranking and ranking.final)
            return partial(results.build, ranking, final=final, model=reranker.name, budget=pairs)

        yield stage(None)
        rankings = reranker.refine(
            scope.claim,
            documents(scope, self.store),
            budget,
            limitation=scope.limitation,
            exact=exact,
            by=request.score,
            cancel=cancel,
        )
        yield from map(stage, rankings)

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
    from reranker.ranking import Document

    def pieces(entry: Entry) -> list[str]:
        stored = store.get([entry.record.id]).get(entry.record.id) if entry.readable else None
        return [piece.text for piece in stored.pieces] if stored else []

    return [
        Document(
            key=entry.record.id,
            summary=f"{entry.record.title}\n{entry.record.abstract}".strip(),
            lexical=entry.lexical,
            pieces=partial(pieces, entry),
        )
        for entry in scope.entries
    ]


def _expected_pairs(scope: Scope, budget: int | None, exact: int) -> int:
    sizes = [entry.candidate.pieces for entry in scope.entries if entry.readable]
    return sum(sizes) if budget is None else min(sum(sizes), budget + sum(sizes[:exact]))
