"""Vectors in a folder: a flat file with a slot for each, and a database that says whose each slot is.

A search compares the claim with every slot, so it is exact. The file is mapped and not loaded, so a command
starts at once and processes share the memory.
"""

import json
import os
import shutil
import sqlite3
from collections import deque
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from zlib import crc32

import numkong
import numpy as np
from numpy.typing import NDArray

from indexer.errors import StoreError
from indexer.vectors.protocol import WIDTH, Kept, Vectors

_WAIT_SECONDS = 30
# A slot with no id is free.
_TABLE = "CREATE TABLE IF NOT EXISTS slots (slot INTEGER PRIMARY KEY, id TEXT UNIQUE, version TEXT, crc INT)"
_USED = "SELECT coalesce(max(slot) + 1, 0) FROM slots"
_NO_DAMAGE = (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_PERM, sqlite3.SQLITE_READONLY)
_OF_IDS = "FROM json_each(?) JOIN slots ON slots.id = value"


class LocalVectors(Vectors):
    most_nearest = 10**9

    def __init__(self, folder: Path) -> None:
        self._folder, self._owners, self._file = folder, folder / "slots.sqlite", folder / "slots.int8"
        self._mapped: tuple[tuple[int, int], NDArray[np.int8]] = (0, 0), np.zeros((0, WIDTH), np.int8)

    def count(self) -> int:
        with self._database() as database:
            (free,) = database.execute("SELECT count(*) FROM slots WHERE id IS NULL").fetchone()
            return len(self._slots(database)) - int(free)

    def ids(self) -> list[str]:
        with self._database() as database:
            return [id for (id,) in database.execute("SELECT id FROM slots WHERE id IS NOT NULL")]

    def get(self, ids: Sequence[str]) -> dict[str, Kept]:
        with self._database() as database:
            slots = self._slots(database)
            rows = database.execute(f"SELECT slots.id, slot, version, crc {_OF_IDS}", [json.dumps(ids)])
            return {
                id: Kept(vector, version)
                for id, slot, version, crc in rows
                if crc32(vector := slots[slot].tobytes()) == crc
            }

    def nearest(self, vector: bytes, count: int, among: Sequence[str] | None = None) -> list[str]:
        with self._database() as database:
            slots, chosen = self._slots(database), None
            if among is not None:
                chosen = np.array(_slots_of(among, database), np.int64)
            if not (count := min(count, len(slots if chosen is None else chosen))):
                return []
            # Picking a few slots out is quicker than comparing with all, and takes little memory.
            few = chosen is not None and len(chosen) < len(slots) / 20
            wanted = np.frombuffer(vector, np.int8)[None]
            distances = np.asarray(numkong.cdist(wanted, slots[chosen] if few else slots, metric="angular"))[
                0
            ]
            distances = distances if few or chosen is None else distances[chosen]
            best = np.argpartition(distances, count - 1)[:count]
            best = best[np.lexsort((best, distances[best]))]
            owners = "SELECT slots.id FROM json_each(?) JOIN slots ON slot = value ORDER BY key"
            found = json.dumps((best if chosen is None else chosen[best]).tolist())
            return [id for (id,) in database.execute(owners, [found]) if id]

    def put(self, vectors: Mapping[str, Kept]) -> None:
        with self._database(writing=True) as database:
            own = dict(database.execute(f"SELECT slots.id, slot {_OF_IDS}", [json.dumps([*vectors])]))
            free = database.execute("SELECT slot FROM slots WHERE id IS NULL LIMIT ?", [len(vectors)])
            (end,) = database.execute(_USED).fetchone()
            unused = iter([*(slot for (slot,) in free), *range(end, end + len(vectors))])
            placed = {own[id] if id in own else next(unused): id for id in vectors}
            self._write({slot: vectors[id].vector for slot, id in placed.items()})
            rows = [(slot, id, vectors[id].version, crc32(vectors[id].vector)) for slot, id in placed.items()]
            database.executemany("REPLACE INTO slots VALUES (?, ?, ?, ?)", rows)

    def forget(self, ids: Sequence[str]) -> None:
        if self._owners.exists():
            with self._database(writing=True) as database:
                slots = _slots_of(ids, database)
                self._write(dict.fromkeys(slots, bytes(WIDTH)))
                database.executemany("REPLACE INTO slots (slot) VALUES (?)", zip(slots))

    def faults(self) -> list[str]:
        if fault := self._unusable():
            return [f"The vectors in {self._folder} cannot be used: {fault}."]
        with self._database() as database:
            slots = self._slots(database)
            rows = database.execute("SELECT slot, crc FROM slots WHERE id IS NOT NULL")
            wrong = sum(crc32(slots[slot].tobytes()) != crc for slot, crc in rows)
        return [f"In {self._file}, {wrong:,} of the vectors fail their checksums."] if wrong else []

    def repair(self) -> None:
        if self._unusable():
            with self._errors():
                shutil.rmtree(self._folder)

    def _unusable(self) -> str | None:
        """Why they must all be made again, if so."""
        with self._errors():
            try:
                with self._opened(writing=False) as database:
                    if database.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
                        return f"{self._owners.name} is damaged"
                    if self._file.exists() and not (self._owners.exists() and self._owners.stat().st_size):
                        return f"{self._owners.name} is missing or empty"
                    deque(database.execute("SELECT slot, id, version, crc FROM slots"), 0)  # reads each
                    self._slots(database)
            except (sqlite3.DatabaseError, ValueError, FileNotFoundError) as error:
                if getattr(error, "sqlite_errorcode", 0) & 0xFF in _NO_DAMAGE:
                    raise
                return _one_line(error)
        return None

    def _slots(self, database: sqlite3.Connection) -> NDArray[np.int8]:
        """Mapping the file anew would cost as much as a search of it."""
        (used,) = database.execute(_USED).fetchone()
        (known, slots), now = self._mapped, (used and self._file.stat().st_ino, used)
        if used and self._file.stat().st_size < used * WIDTH:
            raise ValueError(f"{self._file.name} is cut short")
        if known != now:
            slots = (
                np.asarray(np.memmap(self._file, np.int8, "r", shape=(used, WIDTH))) if used else slots[:0]
            )
            self._mapped = now, slots
        return slots

    def _write(self, vectors: Mapping[int, bytes]) -> None:
        """They reach the disk before the database names them."""
        self._file.touch()
        with self._file.open("r+b") as file:
            for slot, vector in sorted(vectors.items()):
                file.seek(slot * WIDTH)
                file.write(vector)
            file.flush()
            os.fsync(file.fileno())

    @contextmanager
    def _database(self, *, writing: bool = False) -> Iterator[sqlite3.Connection]:
        with self._errors(), self._opened(writing) as database:
            yield database

    @contextmanager
    def _opened(self, writing: bool) -> Iterator[sqlite3.Connection]:
        """One transaction. Reading makes no file."""
        if writing:
            self._folder.mkdir(parents=True, exist_ok=True)
        place = (
            self._owners if writing or (self._owners.exists() and self._owners.stat().st_size) else ":memory:"
        )
        with closing(sqlite3.connect(place, _WAIT_SECONDS)) as database, database:
            database.execute(_TABLE)
            database.execute("BEGIN IMMEDIATE" if writing else "BEGIN")
            yield database

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (OSError, ValueError, TypeError, IndexError, sqlite3.Error) as error:
            raise StoreError(f"The vectors in {self._folder} cannot be used: {_one_line(error)}.") from error


def _one_line(error: Exception) -> str:
    """SQLite may quote what is damaged."""
    return " ".join(str(error).split())[:200]


def _slots_of(ids: Sequence[str], database: sqlite3.Connection) -> list[int]:
    return [slot for (slot,) in database.execute(f"SELECT slot {_OF_IDS}", [json.dumps(ids)])]
