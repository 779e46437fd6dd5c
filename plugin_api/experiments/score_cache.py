"""The models' outputs on disk, so that an experiment repeats cheaply. Searches never use it."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Generic, TypeVar

import numpy as np

from reranker.ranking.reranker import Reranker
from reranker.runtime.runtime import Runtime

V = TypeVar("V")


class _Table(Generic[V]):
    """Keyed by a digest of the texts, so the file holds no claim."""

    def __init__(self, folder: Path, runtime: Runtime, read: Callable[[Any], V]) -> None:
        self._database = sqlite3.connect(
            folder / f"{runtime.identity}.sqlite", timeout=60, isolation_level=None
        )
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value)"
        )
        self._read = read

    def get(self, key: bytes) -> V | None:
        row = self._database.execute("SELECT value FROM outputs WHERE key = ?", [key]).fetchone()
        return self._read(row[0]) if row else None

    def put(self, key: bytes, value: V) -> None:
        self._database.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", [key, value])

    def close(self) -> None:
        self._database.close()


@contextmanager
def scores_on_disk(reranker: Reranker, cache: Path) -> Iterator[None]:
    folder = cache / "scores"
    folder.mkdir(parents=True, exist_ok=True)
    cross_encoder, embedder = reranker.cross_encoder, reranker.embedder
    in_memory = cross_encoder.memo, embedder.memo
    with (
        closing(_Table(folder, cross_encoder.runtime, float)) as pairs,
        closing(_Table(folder, embedder.runtime, lambda blob: np.frombuffer(blob, np.float32))) as vectors,
    ):
        cross_encoder.memo, embedder.memo = pairs, vectors
        try:
            yield
        finally:
            cross_encoder.memo, embedder.memo = in_memory
