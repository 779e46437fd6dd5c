"""The records that DOCDB has deleted. They are remembered, so that an older file does not bring them back."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

from indexer.errors import StoreError
from indexer.records.patent import DocdbVersion

DELETIONS = "deletions"
_WAIT_SECONDS = 30
_TABLE = "CREATE TABLE IF NOT EXISTS deleted (id TEXT, version TEXT, PRIMARY KEY (id, version)) WITHOUT ROWID"


class Deletions:
    def __init__(self, folder: Path) -> None:
        self._file = folder / "docdb.sqlite"

    def remember(self, deleted: Sequence[tuple[str, DocdbVersion]]) -> None:
        if deleted:
            with self._database() as database:
                rows = [(id, version.model_dump_json()) for id, version in deleted]
                database.executemany("INSERT OR IGNORE INTO deleted VALUES (?, ?)", rows)

    def of(self, ids: Sequence[str]) -> list[tuple[str, DocdbVersion]]:
        if not ids or not self._file.exists():
            return []
        with self._database() as database:
            rows = database.execute(
                "SELECT id, version FROM deleted WHERE id IN (SELECT value FROM json_each(?))",
                [json.dumps(ids)],
            )
            return [(id, DocdbVersion.model_validate_json(version)) for id, version in rows]

    def verify(self) -> None:
        """Reads all of it, and raises if it is damaged."""
        if self._file.exists():
            with self._database() as database:
                if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                    raise ValueError("it is damaged")
                for (version,) in database.execute("SELECT DISTINCT version FROM deleted"):
                    DocdbVersion.model_validate_json(version)

    @contextmanager
    def _database(self) -> Iterator[sqlite3.Connection]:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(self._file, _WAIT_SECONDS)) as database, database:
                database.execute(_TABLE)
                yield database
        except (OSError, ValueError, sqlite3.Error) as error:
            cause = "it is damaged" if isinstance(error, ValueError) else " ".join(str(error).split())[:200]
            raise StoreError(
                f"The list of DOCDB's deletions, {self._file}, cannot be used: {cause}. If it is damaged, "
                "restore it, or delete it and load DOCDB's weekly files again."
            ) from error
