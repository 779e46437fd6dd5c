"""The store and the models that one process works with."""

from __future__ import annotations

import threading
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from indexer.stores.writing import Store
from plugin_api.context import check
from plugin_api.settings import Settings

if TYPE_CHECKING:
    from reranker.models.classifier import Classifier
    from reranker.models.embedder import Embedder
    from reranker.models.entailment import Entailment
    from reranker.ranking.reranker import Reranker

_ENTAILMENT_LOCK = threading.Lock()


@cache
def _load_entailment(folder: Path) -> Entailment:
    from reranker.models.entailment import Entailment

    return Entailment(folder, check)


class Resources:
    """Each is opened or loaded on first use. Threads may share them."""

    def __init__(self, settings: Settings | None = None, **overrides: Any) -> None:
        given = {name: getattr(settings, name) for name in settings.model_fields_set} if settings else {}
        overrides = {name: str(v) if name in ("store", "model") and v else v for name, v in overrides.items()}
        self.settings = settings if settings and not overrides else Settings(**given | overrides)
        self._store: Store | None = None
        self._reranker: Reranker | None = None
        self._embedder: Embedder | None = None
        self._classifier: Classifier | None = None
        self._store_lock, self._model_lock, self._classifier_lock = (threading.Lock() for _ in range(3))

    @property
    def store(self) -> Store:
        return self.open_store()

    def open_store(self, *, create: bool = False) -> Store:
        with self._store_lock:
            if self._store is None:
                self._store = self.settings.open_store(create=create)
            else:
                self._store.verify()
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

    @property
    def embedder(self) -> Embedder:
        """The reranker's, if that is loaded. An import needs no other model."""
        with self._model_lock:
            if self._reranker:
                self._embedder = self._reranker.embedder
            elif self._embedder is None:
                self._embedder = self.settings.load_embedder()
            return self._embedder

    @property
    def classifier(self) -> Classifier:
        with self._classifier_lock:
            if self._classifier is None:
                self._classifier = self.settings.load_classifier()
            return self._classifier

    @property
    def entailment(self) -> Entailment:
        """No setting chooses it, so the whole process shares one."""
        with _ENTAILMENT_LOCK:
            return _load_entailment(self.settings.cache)

    def close(self) -> None:
        with self._store_lock:
            if self._store is not None:
                self._store.close()
            self._store = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
