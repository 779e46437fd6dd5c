"""The way into the search from Python. It holds the store and the model."""

from __future__ import annotations

import io
import threading
from collections import deque
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from indexer.records.patent import Patent
from indexer.stores import interruptible
from indexer.stores.protocol import Store
from plugin_api import records
from plugin_api.api.calls import Calls
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.search import pipeline
from plugin_api.search.cost import Admit, admit_all
from plugin_api.search.filters import Searches
from plugin_api.search.health import health_of, store_state
from plugin_api.search.results import Results
from plugin_api.settings import Settings
from reranker.errors import CancelledError

if TYPE_CHECKING:
    from plugin_api.api.chart import Chart, ChartRequest
    from plugin_api.api.classes import ClassesRequest, ClassesResult
    from plugin_api.api.classify import ClassifyRequest, ClassifyResult
    from plugin_api.api.reports import Health, IndexReport
    from plugin_api.api.score import ScoreRequest, ScoreResult
    from reranker.ranking.reranker import Reranker


class Searcher(Calls):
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
    def reranker(self) -> Reranker:
        with self._model_lock:
            if self._reranker is None:
                self._reranker = self.settings.load_reranker()
            return self._reranker

    @reranker.setter
    def reranker(self, reranker: Reranker) -> None:
        """Searchers over several stores can share one model."""
        self._reranker = reranker

    def search(
        self,
        request: SearchRequest | None = None,
        cancel: threading.Event | None = None,
        admit: Admit = admit_all,
        searches: Searches | None = None,
        **fields: Any,
    ) -> SearchResult:
        """Takes a request or its fields: `search(claim="A valve…", before="2020-01-31")`."""
        search = self.ranked(_request(request, fields), cancel, admit, searches)
        return Results(search, self.store).build(search)

    def stream(
        self,
        request: SearchRequest | None = None,
        cancel: threading.Event | None = None,
        admit: Admit = admit_all,
        searches: Searches | None = None,
        **fields: Any,
    ) -> Iterator[SearchResult]:
        """The keyword order at once, then each refinement. The last is what `search` gives."""
        results = None
        for search in self._stages(_request(request, fields), cancel, admit, searches):
            results = results or Results(search, self.store)
            yield results.build(search)

    def ranked(
        self,
        request: SearchRequest,
        cancel: threading.Event | None = None,
        admit: Admit = admit_all,
        searches: Searches | None = None,
    ) -> pipeline.Search:
        """The finished search, before its hits are written out."""
        return deque(self._stages(request, cancel, admit, searches), maxlen=1)[0]

    def _stages(
        self, request: SearchRequest, cancel: threading.Event | None, admit: Admit, searches: Searches | None
    ) -> Iterator[pipeline.Search]:
        def check() -> None:
            if cancel and cancel.is_set():
                raise CancelledError("The search was cancelled.")

        stages = pipeline.run(request, self.store, lambda: self.reranker, cancel, admit, searches)
        while True:
            # Each stage may run in another thread, and the store's check belongs to a thread.
            with interruptible(check):
                search = next(stages, None)
            if search is None:
                return
            yield search

    def get(self, id: str) -> Patent:
        return records.get_record(self.store, id)

    def delete(self, id: str) -> str:
        return records.delete_record(self.store, id)

    def health(self) -> Health:
        return health_of(self, store_state(self))

    def close(self) -> None:
        with self._store_lock:
            if self._store is not None:
                self._store.close()
            self._store = None

    # These import what they need when they are called, so that a search starts without it.

    def _score(self, request: ScoreRequest) -> ScoreResult:
        from plugin_api.search.scoring import score

        return score(request, self)

    def _chart(self, request: ChartRequest) -> Chart:
        from plugin_api.chart.build import build_chart

        return build_chart(request, self)

    def _classify(self, request: ClassifyRequest) -> ClassifyResult:
        from plugin_api.search.classify import classify

        return classify(request, self.settings, self.open_store)

    def _classes(self, request: ClassesRequest) -> ClassesResult:
        from plugin_api.search.classes import find_classes

        return find_classes(request)

    def _index(self, lines: bytes, replace: bool) -> IndexReport:
        return records.index_stream(self.open_store(create=True), io.BytesIO(lines), replace=replace)


def _request(request: SearchRequest | None, fields: dict[str, Any]) -> SearchRequest:
    return SearchRequest(**dict(request or ()) | fields) if fields or not request else request
