"""The way into the search from Python. It holds the store and the model."""

import threading
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, Self

from indexer.stores.protocol import Store
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.search import pipeline
from plugin_api.search.cost import Admit, admit_all
from plugin_api.search.hits import Results
from plugin_api.settings import Settings

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker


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
        admit: Admit = admit_all,
        **fields: Any,
    ) -> SearchResult:
        """Takes a request or its fields: `search(claim="A valve…", before="2020-01-31")`."""
        request = SearchRequest(**dict(request or ()) | fields) if fields or not request else request
        search = self.ranked(request, cancel, admit)
        return Results(search, self.store).build(search.ranking)

    def stream(
        self, request: SearchRequest, cancel: threading.Event | None = None, admit: Admit = admit_all
    ) -> Iterator[SearchResult]:
        """The keyword order at once, then each refinement. The last is what `search` gives."""
        results = None
        for search in pipeline.run(request, self.store, lambda: self.reranker, cancel, admit):
            results = results or Results(search, self.store)
            yield results.build(search.ranking)

    def ranked(
        self, request: SearchRequest, cancel: threading.Event | None = None, admit: Admit = admit_all
    ) -> pipeline.Search:
        """The finished search, before its hits are written out."""
        return deque(pipeline.run(request, self.store, lambda: self.reranker, cancel, admit), maxlen=1)[0]

    def close(self) -> None:
        with self._store_lock:
            if self._store is not None:
                self._store.close()
            self._store = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
