"""Matters on disk: one SQLite file each, so that no query can reach two and deleting one leaves nothing.

Every way into a matter is here, and each checks the actor. To a non-member, the matter does not exist.
"""

from __future__ import annotations

import re
import secrets
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from platformdirs import user_data_path

from indexer.errors import InputError, NotFoundError, StoreError
from plugin_api import people
from plugin_api.actor import current_actor, refuse_assistant
from plugin_api.matters.table import Entries, Stamp

if TYPE_CHECKING:  # Listing the matters should not wait for the API's models.
    from plugin_api.api.matters import EntryKey

FORMAT = 4
"""Formats 2 and 3 lack the stamps, and get them with their first change. Format 1 was in the browser."""
MAX_BYTES = 50_000_000
LOCK_SECONDS = 30
SHORT_ID = 8
"""So many characters of an id name a matter to a command, and open none on the server."""

_ID = re.compile("[0-9a-f]{32}")
_MISSING = "There is no such matter, or you are not one of its members."
_OF_THE_DISK = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_READONLY, sqlite3.SQLITE_CANTOPEN)
_SCHEMA = (
    "CREATE TABLE entries (key TEXT PRIMARY KEY, kind TEXT NOT NULL, value TEXT, revision INTEGER UNIQUE)",
    "CREATE INDEX by_kind ON entries (kind, revision)",
)
_ADD_STAMPS = (
    "ALTER TABLE entries ADD COLUMN changed_by TEXT",
    "ALTER TABLE entries ADD COLUMN changed_at TEXT",
    f"PRAGMA user_version = {FORMAT}",
)


class MatterError(StoreError):
    """One matter's file cannot be used. The others still can."""


class BusyError(StoreError):
    """Another process has held the matter's file for too long."""


def folder() -> Path:
    path = user_data_path("claimrank") / "matters"
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    if path.stat().st_mode & 0o077:  # restored from a backup, say
        path.chmod(0o700)
    return path


def all_matters() -> list[str]:
    return sorted(path.stem for path in folder().glob("*.sqlite3"))


def id_in(typed: str) -> str:
    return typed.strip().lower().rpartition("matter=")[2].partition("&")[0]


def find(typed: str, among: Iterable[str] | None = None) -> str:
    """The id that a command was given: whole, in its link, or by its first characters. Not for routes."""
    start, ids = id_in(typed), all_matters() if among is None else set(among)
    found = [matter for matter in ids if matter.startswith(start)] if start[3:] else []
    if not found:
        raise NotFoundError(f"No matter has this id, {start[:SHORT_ID]!r}. `claimrank matters` lists them.")
    if found[1:]:
        raise InputError(f"The ids of {len(found)} matters start like this. Give more characters.")
    return found[0]


def create(entries: Iterable[tuple[EntryKey, Any, Stamp | None]], owner: str | None = None) -> str:
    """A new matter's id. A person owns what they make. After a crash, it is there whole or not at all."""
    owner = people.find(owner) if owner else current_actor().person
    matter = secrets.token_hex(16)
    path = path_of(matter)
    (draft := path.with_suffix(".new")).touch(mode=0o600)  # SQLite gives the journal the same permissions
    # VACUUM writes the header, so that only damage leaves a matter's file empty.
    with closing(sqlite3.connect(draft)) as connection:
        connection.execute("VACUUM")
    draft.rename(path)
    try:
        with _transaction(path, "IMMEDIATE") as connection:
            for statement in (*_SCHEMA, *_ADD_STAMPS):
                connection.execute(statement)
            with _within_limit(connection) as stored:
                for entry in entries:
                    stored.put(*entry)
                if owner:
                    stored.set_members(owner, [])
    except BaseException:
        path.unlink()
        raise
    return matter


@contextmanager
def reading(matter: str) -> Iterator[Entries]:
    with _opened(matter, "DEFERRED") as (_, entries):
        yield entries


@contextmanager
def examining(matter: str) -> Iterator[Entries]:
    """Reading, for work on many matters. An entry of the wrong shape is a `MatterError` too."""
    with reading(matter) as entries, _as_damage():
        yield entries


@contextmanager
def writing(matter: str) -> Iterator[Entries]:
    """Other writers wait. All changes are on the disk when the block ends, or none if it fails."""
    with _opened(matter, "IMMEDIATE") as (connection, _):
        if _known_format(connection) < FORMAT:
            for statement in _ADD_STAMPS:
                connection.execute(statement)
        with _within_limit(connection) as entries:
            yield entries


def delete(matter: str) -> None:
    """Overwrites the matter with zeros, then removes its file and its journal, even if they are damaged."""
    refuse_assistant()
    path = path_of(matter)
    if not current_actor().is_command:
        with suppress(MatterError), reading(matter) as entries:
            entries.check_owner()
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
def _opened(matter: str, mode: str) -> Iterator[tuple[sqlite3.Connection, Entries]]:
    is_admitted = current_actor().is_command
    try:
        with _transaction(path := path_of(matter), mode) as connection:
            with suppress(FileNotFoundError):  # It has just been deleted.
                if not path.stat().st_size:
                    raise sqlite3.DatabaseError("the file is empty")
            entries = Entries(connection, stamped=_known_format(connection) == FORMAT)
            with _as_damage():
                is_admitted = entries.is_open_to_actor()
            if not is_admitted:
                raise NotFoundError(_MISSING)
            yield connection, entries
    except MatterError:
        if is_admitted or not people.were_ever_added():
            raise
        raise NotFoundError(_MISSING) from None  # The file no longer says who may know of it.


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except InputError:
        raise
    except (ValueError, TypeError, LookupError, AttributeError):
        raise sqlite3.DatabaseError("an entry is damaged") from None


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
    except (sqlite3.DatabaseError, UnicodeDecodeError) as error:  # SQLite's message may quote a bad byte
        if not path.exists():
            raise NotFoundError(_MISSING) from None
        code, short_id = getattr(error, "sqlite_errorcode", 0) & 0xFF, path.stem[:SHORT_ID]
        if code == sqlite3.SQLITE_BUSY:
            raise BusyError("Another program holds the matter's file. Nothing was changed.") from None
        if code in _OF_THE_DISK:
            raise MatterError(
                f"The file of matter {short_id} cannot be used: {error}. Nothing was changed. "
                "Check its owner and the disk."
            ) from None
        # Not in SQLite's words, which may quote the claim.
        raise MatterError(
            f"The file of matter {short_id} cannot be used: it is damaged. Restore it from a backup, "
            f"or erase it with `claimrank matters delete {short_id}`."
        ) from None


def _known_format(connection: sqlite3.Connection) -> int:
    version = int(connection.execute("PRAGMA user_version").fetchone()[0])
    if not version:
        if connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            raise sqlite3.DatabaseError("the format is damaged")
        raise NotFoundError(_MISSING)  # its creation or its deletion was cut short
    if version > FORMAT:
        raise MatterError(
            f"The matter has format {version}, and this claimrank reads {FORMAT}. Upgrade it. "
            "If no later release wrote the file, it is damaged: restore it from a backup."
        )
    return version


@contextmanager
def _within_limit(connection: sqlite3.Connection) -> Iterator[Entries]:
    entries = Entries(connection)
    before = entries.size
    yield entries
    if entries.size > max(MAX_BYTES, before):
        raise InputError(f"A matter holds at most {MAX_BYTES // 10**6} MB. Go on in a new one.")
