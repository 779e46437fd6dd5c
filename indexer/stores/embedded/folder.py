"""The folder of an embedded store: making it, locking it, and opening the index in it."""

import json
import os
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import tantivy
from platformdirs import user_cache_path

from indexer.errors import DamagedError, EmptyStoreError, InputError, StoreError, StoreUnavailableError
from indexer.query.tree import EVERYTHING, Node
from indexer.stores.conditions import too_broad
from indexer.stores.deletions import DELETIONS
from indexer.stores.embedded.checksums import COMMIT, Verifier
from indexer.stores.embedded.documents import schema
from indexer.stores.format import DRAWINGS, FORMAT_VERSION, LEDGERS, VECTORS, check_format
from indexer.stores.packing import ZstdError

if TYPE_CHECKING:
    from filelock import BaseFileLock

WRITER_WAIT_SECONDS = 300.0
_HEAP_BYTES = 256_000_000
MARKER, LOCK, INDEX, _UNFINISHED = "claimrank.json", "writer.lock", "index", "index.new"


def engine_files(folder: Path) -> Path:
    """A level down, so that a release with another format, still running, cannot write into them."""
    return folder / INDEX / str(FORMAT_VERSION)


def damaged_files(folder: Path) -> list[str]:
    """What is wrong with each of the engine's files. It reads them all, and needs no store that opens."""
    return _worded(_verifier(folder).faults(anew=True, limit=float("inf")))


def _verifier(folder: Path) -> Verifier:
    files = engine_files(folder)
    if os.access(files, os.W_OK):
        return Verifier(files, files / ".verified.json")
    name = sha256(os.fsencode(files.absolute())).hexdigest()[:16]
    return Verifier(files, user_cache_path("claimrank") / "verified" / f"{name}.json")


def _worded(faults: dict[str, str]) -> list[str]:
    return [f"{INDEX}/{FORMAT_VERSION}/{name} {fault}" for name, fault in faults.items()]


class Folder:
    def __init__(self, path: Path, create: bool, check: Callable[[], None]) -> None:
        self.path, self.check = path, check
        self._files = engine_files(path)
        self._verifier: Verifier | None = None
        self._guard = threading.Lock()
        self._links: Path | None = None
        self.commit = b""
        """Changes whenever the records do."""
        with self.errors("opened"):
            if not (path / INDEX).exists():
                self._create(create)
            self._check_format()
            self._verifier = _verifier(path)
            self.verify()
            if not all(os.access(one, os.W_OK) for one in (self._files, *self._files.glob(".*.lock"))):
                self._links = Path(tempfile.mkdtemp(prefix="claimrank-"))
                weakref.finalize(self, shutil.rmtree, self._links, ignore_errors=True)
                self._link_files()
            self._index = self._opened()
            self._index.config_reader("manual")
        self.schema = self._index.schema

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock  # It is slow to import, and a search takes no lock.

        return FileLock(self.path / LOCK)

    def verify(self, *, anew: bool = False) -> None:
        """Raises a DamagedError. Without `anew`, it reads only the files that it has not seen as they are."""
        if self._verifier and (faults := self._verifier.faults(anew=anew)):
            raise DamagedError(self.path, _worded(faults))

    def searcher(self) -> tantivy.Searcher:
        """Tantivy's own watcher notices a commit only after a while, so every call looks for itself."""
        self.check()
        with self.errors("read"), self._guard:
            if (commit := (self._files / COMMIT).read_bytes()) != self.commit:
                self.verify()
                self._link_files()
                self._index.reload()
                self.commit = commit
            return self._index.searcher()

    @contextmanager
    def locked(self, wait: float | None = None) -> Iterator[None]:
        if self._links:
            raise StoreError(f"The store at {self.path} cannot be written: the folder is read-only.")
        with self._guard:  # so that two threads make one lock
            lock = self._lock
        try:
            with self.errors("written"):
                lock.acquire(min(wait or WRITER_WAIT_SECONDS, WRITER_WAIT_SECONDS))
            yield
        finally:
            lock.release()

    @contextmanager
    def writer(self) -> Iterator[tantivy.IndexWriter]:
        """One transaction. Tantivy's own `with` would commit half of one after an interrupt."""
        with self.locked():
            with self.errors("written"):
                self.verify()  # A merge would give what is damaged a new checksum.
                writer = self._index.writer(_HEAP_BYTES, num_threads=1)
                writer.garbage_collect_files()  # what a killed writer left behind
            try:
                yield writer
                with self.errors("written"):
                    writer.commit()
            finally:
                with self.errors("written"):
                    writer.wait_merging_threads()
                with suppress(OSError):  # Tantivy lets only the writer's user read it
                    shutil.copymode(self.path / MARKER, self._files / COMMIT)

    @contextmanager
    def errors(self, action: str, condition: Node = EVERYTHING) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            raise StoreUnavailableError(
                f"Another process is writing to {self.path}; try again when it has finished."
            ) from error
        except InputError:
            raise
        except BaseException as error:
            # Tantivy's panics are of a class that cannot be imported.
            is_panic = type(error).__name__ == "PanicException"
            if not (is_panic or isinstance(error, OSError | ValueError | LookupError | ZstdError)):
                raise
            cause = " ".join(str(error).split())
            if "max expansions" in cause:
                raise too_broad(condition) from error
            with suppress(OSError):  # A disk can change a file and leave its times as they were.
                self.verify(anew=True)
            if is_panic:
                cause = "its engine failed. Run `claimrank status --check`."
            elif "Worker thread failed" in cause:  # Tantivy keeps the cause to itself
                free = shutil.disk_usage(self.path).free
                cause = f"the disk refused a write, with {free // 10**6:,} MB free. Make room and rerun."
            raise StoreError(f"The store at {self.path} cannot be {action}: {cause}") from error

    def _opened(self) -> tantivy.Index:
        """The commit has no checksum, and it holds the schema."""
        try:
            index = tantivy.Index.open(str(self._links or self._files))
        except ValueError as error:
            if "Data corrupted" not in str(error):
                raise
        else:
            if index.schema == schema():
                return index
        raise DamagedError(self.path, _worded({COMMIT: "cannot be read"}))

    def _link_files(self) -> None:
        """Even to read, Tantivy writes a lock beside the files, so read-only ones are linked to."""
        if self._links:
            for link in self._links.glob("[!.]*"):
                link.unlink()
            for file in self._files.glob("[!.]*"):
                (self._links / file.name).symlink_to(file.absolute())

    def _check_format(self) -> None:
        marker, version = self.path / MARKER, None
        with suppress(FileNotFoundError, ValueError, LookupError, TypeError, RecursionError):
            version = json.loads(marker.read_bytes())["format_version"]
        if (type(version) is not int or version < 1) and self._files.exists():
            fault = "cannot be read" if marker.exists() else "is missing"
            raise DamagedError(self.path, [f"{MARKER} {fault}"])
        check_format(version, str(self.path))

    def _create(self, allowed: bool) -> None:
        """The index takes its name last, so a folder is either a whole store or none."""
        if self.path.is_file():
            raise StoreError(f"{self.path} is a file; give --store a folder.")
        if (self.path / MARKER).exists() and (self.path / MARKER).stat().st_size:
            self._check_format()  # a migration may have been cut short
            if not any((self.path / name).exists() for name in (_UNFINISHED, INDEX)):
                raise DamagedError(self.path, [f"the folder {INDEX} is missing"])
        ours = (MARKER, LOCK, INDEX, VECTORS, DRAWINGS, DELETIONS, _UNFINISHED, "lost+found")
        if any(p.name not in ours and not p.name.startswith((".", LEDGERS)) for p in self.path.glob("*")):
            raise StoreError(f"{self.path} holds other files and no claimrank store; give an empty folder.")
        if not allowed:
            raise EmptyStoreError(f"The store at {self.path} is empty; add patents with `claimrank index`.")
        with self.locked():
            if not (self.path / INDEX).exists():
                unfinished = self.path / _UNFINISHED
                shutil.rmtree(unfinished, ignore_errors=True)
                (files := unfinished / self._files.name).mkdir(parents=True)
                tantivy.Index(schema(), str(files)).config_reader("manual")
                with (self.path / MARKER).open("w") as marker:
                    json.dump({"format_version": FORMAT_VERSION}, marker)
                    marker.flush()
                    os.fsync(marker.fileno())
                unfinished.rename(self.path / INDEX)
