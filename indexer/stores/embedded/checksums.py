"""Whether Tantivy's files are still as it wrote them.

Each ends in a checksum that Tantivy does not look at. From a damaged one it gives wrong hits, or ends the
process. So a file is verified before Tantivy gets it, and again whenever its size or times have changed.
"""

import errno
import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple
from uuid import UUID, uuid4
from zlib import crc32

COMMIT, _MANAGED = "meta.json", ".managed.json"
KINDS = ("store", "fast", "term", "idx", "pos", "fieldnorm")
"""The files of a segment, apart from that of its deleted records."""
QUICK_BYTES = 4_000_000_000
"""The most that is verified on the way to other work. Every file of a store that was copied looks new."""

_MAGIC = (1337).to_bytes(4, "little")
_LONGEST_FOOTER, _READ_AT_ONCE = 1000, 1 << 20
_CLOCK_TICK_SECONDS = 0.02
_OF_DAMAGE = (errno.ENOENT, errno.EIO, errno.EISDIR, errno.EBADMSG)
"""Any other failure to read a file, such as too many open ones, says nothing of the file."""


class Segment(NamedTuple):
    name: str
    size: int
    """Its records, with the deleted ones."""
    deleted_at: int | None
    """The number in the name of the file that says which are deleted."""

    @property
    def files(self) -> dict[str, str]:
        """By their kinds."""
        deletions = {} if self.deleted_at is None else {"del": f"{self.name}.{self.deleted_at}.del"}
        return {kind: f"{self.name}.{kind}" for kind in KINDS} | deletions


def segments_of(commit: bytes) -> list[Segment]:
    """A ValueError if these are not the bytes of a commit."""
    try:
        return [
            Segment(UUID(one["segment_id"]).hex, int(one["max_doc"]), _deleted_at(one["deletes"]))
            for one in json.loads(commit)["segments"]
        ]
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise ValueError(error) from error


def _deleted_at(deletes: dict[str, int] | None) -> int | None:
    if deletes is not None and deletes["num_deleted_docs"] < 1:
        raise ValueError("Tantivy would ignore these deletions")
    return None if deletes is None else int(deletes["opstamp"])


def is_sound(path: Path, *, whole: bool = True) -> bool:
    """Without `whole`, only its end is read."""
    try:
        with path.open("rb") as file:
            length, expected = _footer(file)
            file.seek(found := 0)
            for start in range(0, length if whole else 0, _READ_AT_ONCE):
                found = crc32(file.read(min(_READ_AT_ONCE, length - start)), found)
    except OSError as error:
        if error.errno not in _OF_DAMAGE:
            raise
        return False
    except (ValueError, LookupError, TypeError):
        return False
    return found == expected or not whole


def size_of(folder: Path, segment: str) -> int:
    """How many records a segment's own files say it has. One has a byte for each field of each record."""
    with (folder / f"{segment}.fieldnorm").open("rb") as file:
        file.seek((end := _footer(file)[0]) - 4)
        start = file.seek(end - 4 - int.from_bytes(file.read(4), "little"))
        return start // (file.read(1)[0] & 0x7F)


def _footer(file: IO[bytes]) -> tuple[int, int]:
    """The length of the content and its checksum. After it come some JSON, that JSON's length and a mark."""
    size = file.seek(0, os.SEEK_END)
    file.seek(max(size - _LONGEST_FOOTER, 0))
    tail = file.read()
    length = int.from_bytes(tail[-8:-4], "little")
    if tail[-4:] != _MAGIC or length + 8 > len(tail):
        raise ValueError("no footer")
    return size - 8 - length, json.loads(tail[-8 - length : -8])["crc"]


class Verifier:
    """It keeps its verdicts in the file `notes`, so that a command need not read the store anew."""

    def __init__(self, folder: Path, notes: Path) -> None:
        self._folder, self._notes = folder, notes
        self._verdicts: dict[str, bool] = {}
        """Whether a file is sound, by its name, size and times."""
        self._matching = b""
        """The last commit that was seen to match its segments."""

    def faults(self, *, anew: bool = False, limit: float = QUICK_BYTES) -> dict[str, str]:
        """What is wrong with each damaged file, by its name. With `anew`, no earlier verdict counts."""
        while True:
            commit = self._read(COMMIT)
            faults = self._faults(commit, anew, limit)
            # A writer removes the files of the commit before its own.
            if not faults or commit == self._read(COMMIT):
                return faults

    def _faults(self, commit: bytes | None, anew: bool, limit: float) -> dict[str, str]:
        if commit is None:
            return {COMMIT: "is missing"}
        try:
            segments = segments_of(commit)
        except ValueError:
            return {COMMIT: "cannot be read"}
        faults = self._of_files([name for one in segments for name in one.files.values()], anew, limit)
        if not faults and (anew or commit != self._matching):
            try:
                json.loads(self._read(_MANAGED) or b"[]")
            except PermissionError:  # Only a writer needs it.
                pass
            except (ValueError, RecursionError):
                return {_MANAGED: "cannot be read"}
            with suppress(FileNotFoundError):  # It has just been merged.
                if any(one.size != size_of(self._folder, one.name) for one in segments):
                    return {COMMIT: "does not match the other files"}
            self._matching = commit
        return faults

    def _of_files(self, names: list[str], anew: bool, limit: float) -> dict[str, str]:
        faults, seen = {}, {}
        for name in names:
            try:
                seen[name] = os.stat(f"{self._folder}/{name}")  # noqa: PTH116 (a Path takes thrice as long)
            except FileNotFoundError:
                faults[name] = "is missing"
        states = {name: f"{name} {s.st_size} {s.st_mtime_ns} {s.st_ctime_ns}" for name, s in seen.items()}
        known = (
            self._verdicts if self._verdicts.keys() >= {*states.values()} else self._noted() | self._verdicts
        )
        verdicts = {}
        for name in sorted(seen, key=lambda name: seen[name].st_size):
            sound = known.get(states[name])
            if sound is None or (anew and seen[name].st_size <= limit):
                limit -= seen[name].st_size
                sound = is_sound(self._folder / name, whole=limit >= 0)
            if not sound:
                faults[name] = "fails its checksum"
            # A change in the same tick of the clock as the last would leave the times as they are.
            if abs(time.time() - seen[name].st_ctime) > _CLOCK_TICK_SECONDS:
                verdicts[states[name]] = sound
        self._verdicts = verdicts
        if verdicts != known:
            self._note()
        return faults

    def _read(self, name: str) -> bytes | None:
        with suppress(FileNotFoundError, IsADirectoryError):
            return (self._folder / name).read_bytes()
        return None

    def _noted(self) -> dict[str, bool]:
        with suppress(OSError, ValueError, AttributeError, RecursionError):
            return dict(json.loads(self._notes.read_bytes()).items())
        return {}

    def _note(self) -> None:
        draft = self._notes.with_suffix(f".{uuid4().hex}")
        with suppress(OSError):
            self._notes.parent.mkdir(parents=True, exist_ok=True)
            try:
                draft.write_text(json.dumps(self._verdicts))
                draft.replace(self._notes)
            finally:
                draft.unlink(missing_ok=True)
