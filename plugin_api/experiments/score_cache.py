"""The cross-encoder's scores on disk, so that an experiment repeats cheaply. Searches never use it."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker


class _ScoreFile:
    """Keyed by a digest of the texts, so the file holds no claim."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
            "CREATE TABLE IF NOT EXISTS outputs (key BLOB PRIMARY KEY, value)"
        )

    def get(self, key: bytes) -> float | None:
        row = self._database.execute("SELECT value FROM outputs WHERE key = ?", [key]).fetchone()
        return float(row[0]) if row else None

    def put(self, key: bytes, value: float) -> None:
        self._database.execute("INSERT OR REPLACE INTO outputs VALUES (?, ?)", [key, value])


@contextmanager
def scores_on_disk(reranker: "Reranker", cache: Path) -> Iterator[None]:
    model, in_memory = reranker.cross_encoder, reranker.cross_encoder.memo
    path = cache / "scores" / f"{model.runtime.identity}.sqlite"
    path.parent.mkdir(parents=True, exist_ok=True)
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
        model.memo = _ScoreFile(database)
        try:
            yield
        finally:
            model.memo = in_memory
