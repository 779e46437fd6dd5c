"""Matters on disk: one SQLite file each, so that no query can reach two and deleting one leaves nothing."""

from __future__ import annotations

import json
import os
import re
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from platformdirs import user_data_path

from indexer.errors import InputError, NotFoundError, StoreError

if TYPE_CHECKING:  # Listing the matters should not wait for the API's models.
    from plugin_api.api.matters import EntryKey

FORMAT = 3
"""Format 2 lacks some kinds of entry, and is read as it is. Format 1 was in the browser's local storage."""
MAX_BYTES = 50_000_000
LOCK_SECONDS = 30
SHORT_ID = 8
"""So many characters of an id name a matter to a command, and open none on the server."""

_ID = re.compile("[0-9a-f]{32}")
_MISSING = "There is no such matter on this server. It may have been deleted."
_SCHEMA = (
    # A deleted entry keeps its row, with a null value, so that other tabs learn of it.
    "CREATE TABLE entries (key TEXT PRIMARY KEY, kind TEXT NOT NULL, value TEXT, revision INTEGER UNIQUE)",
    "CREATE INDEX by_kind ON entries (kind, revision)",
    f"PRAGMA user_version = {FORMAT}",
)


class MatterError(StoreError):
    """One matter's file cannot be used. The others still can."""


class StoredEntry(NamedTuple):
    key: EntryKey
    value: Any
    revision: int


class Entries:
    """One matter's entries, inside one transaction. Lists come with the oldest change first."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._sql = connection.execute

    @property
    def revision(self) -> int:
        return self._sql("SELECT max(revision) FROM entries").fetchone()[0] or 0

    def row(self, key: EntryKey) -> StoredEntry:
        return next(iter(self._rows("key = ?", _json(key))), StoredEntry(key, None, 0))

    def get(self, *key: str) -> Any:
        return self.row(key).value

    def of_kind(self, kind: str) -> dict[EntryKey, Any]:
        """The values, each under the rest of its key."""
        return {row.key[1:]: row.value for row in self._rows("kind = ? AND value IS NOT NULL", kind)}

    def keys_of(self, kind: str) -> list[EntryKey]:
        select = "SELECT key FROM entries WHERE kind = ? AND value IS NOT NULL ORDER BY revision"
        return [tuple(json.loads(key)) for (key,) in self._sql(select, [kind])]

    def since(self, revision: int, kinds: Iterable[str]) -> list[StoredEntry]:
        """Revision 0 gives what there is now. A later one also gives what was deleted since."""
        changed = "revision > ?1 AND (?1 OR value IS NOT NULL) AND kind IN (SELECT value FROM json_each(?2))"
        return self._rows(changed, revision, _json(list(kinds)))

    def put(self, key: EntryKey, value: Any) -> StoredEntry:
        """A value of None deletes the entry."""
        text, revision = None if value is None else _json(value), self.revision + 1
        self._sql("REPLACE INTO entries VALUES (?, ?, ?, ?)", [_json(key), key[0], text, revision])
        return StoredEntry(key, value, revision)

    def _rows(self, condition: str, *values: object) -> list[StoredEntry]:
        select = f"SELECT key, value, revision FROM entries WHERE {condition} ORDER BY revision"
        return [
            StoredEntry(tuple(json.loads(key)), json.loads(value or "null"), revision)
            for key, value, revision in self._sql(select, values)
        ]


def folder() -> Path:
    path = user_data_path("claimrank") / "matters"
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:  # restored from a backup, say
        path.chmod(0o700)
    return path


def all_matters() -> list[str]:
    """Their ids, the last changed first."""
    return [path.stem for path in sorted(folder().glob("*.sqlite3"), key=os.path.getmtime, reverse=True)]


def find(typed: str) -> str:
    """The id that a command was given: whole, in its link, or by its first characters. Not for routes."""
    start = typed.strip().lower().rpartition("matter=")[2]
    found = [matter for matter in all_matters() if matter.startswith(start)] if start[3:] else []
    if not found:
        raise NotFoundError("No matter has this id. `claimrank matters` lists them.")
    if found[1:]:
        raise InputError(f"The ids of {len(found)} matters start like this. Give more characters.")
    return found[0]


def create(entries: Iterable[tuple[EntryKey, Any]]) -> str:
    """A new matter's id. After a crash, the matter is there whole or not at all."""
    matter = secrets.token_hex(16)
    path = path_of(matter)
    path.touch(mode=0o600)  # SQLite gives the journal the same permissions
    try:
        with _transaction(path, "IMMEDIATE") as connection:
            for statement in _SCHEMA:
                connection.execute(statement)
            with _within_limit(connection):
                stored = Entries(connection)
                for key, value in entries:
                    stored.put(key, value)
    except BaseException:
        path.unlink()
        raise
    return matter


@contextmanager
def reading(matter: str) -> Iterator[Entries]:
    with _transaction(path_of(matter), "DEFERRED") as connection:
        _known_format(connection)
        yield Entries(connection)


@contextmanager
def writing(matter: str) -> Iterator[Entries]:
    """Other writers wait. All changes are on the disk when the block ends, or none if it fails."""
    with _transaction(path_of(matter), "IMMEDIATE") as connection:
        if _known_format(connection) < FORMAT:  # An earlier release would misread what is written now.
            connection.execute(f"PRAGMA user_version = {FORMAT}")
        with _within_limit(connection):
            yield Entries(connection)


def delete(matter: str) -> None:
    """Overwrites the matter with zeros, then removes its file and its journal, even if they are damaged."""
    path = path_of(matter)
    with suppress(MatterError), _transaction(path, "IMMEDIATE") as connection:
        connection.execute("DROP TABLE IF EXISTS entries")
        connection.execute("PRAGMA user_version = 0")  # for a writer that has the file open and is waiting
    for file in (path.with_name(f"{path.name}-journal"), path):
        file.unlink(missing_ok=True)


def path_of(matter: str) -> Path:
    if not _ID.fullmatch(matter):
        raise NotFoundError(_MISSING)
    return folder() / f"{matter}.sqlite3"


@contextmanager
def _transaction(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        address = f"{path.absolute().as_uri()}?mode=rw"
        with closing(sqlite3.connect(address, LOCK_SECONDS, isolation_level=None, uri=True)) as connection:
            for pragma in ("secure_delete = ON", "temp_store = MEMORY", "synchronous = EXTRA"):
                connection.execute(f"PRAGMA {pragma}")
            connection.execute(f"BEGIN {mode}")
            yield connection
            connection.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        if not path.exists():
            raise NotFoundError(_MISSING) from None
        raise MatterError(f"The matter's file cannot be used: {error}. Nothing was changed.") from None


def _known_format(connection: sqlite3.Connection) -> int:
    version = _pragma(connection, "user_version")
    if not version:  # its creation or its deletion was cut short
        raise NotFoundError(_MISSING)
    if version > FORMAT:
        raise MatterError(f"The matter has format {version}, and this claimrank reads {FORMAT}. Upgrade it.")
    return version


@contextmanager
def _within_limit(connection: sqlite3.Connection) -> Iterator[None]:
    def size() -> int:
        pages = _pragma(connection, "page_count") - _pragma(connection, "freelist_count")
        return pages * _pragma(connection, "page_size")

    before = size()
    yield
    if size() > max(MAX_BYTES, before):
        raise InputError(f"A matter holds at most {MAX_BYTES // 10**6} MB. Go on in a new one.")


def _pragma(connection: sqlite3.Connection, name: str) -> int:
    return int(connection.execute(f"PRAGMA {name}").fetchone()[0])


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
