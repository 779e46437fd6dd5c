"""Migrating a folder: the new store is built inside it, and replacing the format's marker switches to that.

Format 1 kept its files in index/, and later formats keep theirs a level down, so both stay side by side.
Whatever else the folder holds, such as the fetch ledger, stays where it is.
"""

import json
import shutil
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from indexer.errors import DamagedError, StoreError, StoreUnavailableError
from indexer.migration.copying import Progress, Watcher, copy
from indexer.migration.format_1 import OldFolder
from indexer.stores import open_store
from indexer.stores.embedded.checksums import Verifier
from indexer.stores.embedded.folder import INDEX, LOCK, MARKER, damaged_files
from indexer.stores.format import FORMAT_VERSION
from indexer.stores.writing import Store


class _NewFolder:
    def __init__(self, folder: Path) -> None:
        self.folder = folder / INDEX / "migration"
        self.store = self.folder / "store"
        self._note = self.folder / "progress.json"

    def open(self) -> AbstractContextManager[Store]:
        return closing(open_store(self.store, create=True))

    def progress(self) -> Progress | None:
        """A note that is damaged counts as none."""
        with suppress(FileNotFoundError, ValueError):
            return TypeAdapter(Progress).validate_json(self._note.read_bytes())
        return None

    def save(self, progress: Progress) -> None:
        draft = self._note.with_suffix(".new")
        draft.write_text(json.dumps(asdict(progress)))
        draft.replace(self._note)

    def start_anew(self) -> None:
        self._note.unlink(missing_ok=True)
        if self.store.exists():
            shutil.rmtree(self.store)
        self.store.mkdir(parents=True)


def migrate_folder(folder: Path, watcher: Watcher) -> Progress | None:
    """None if the store was current already. A run may be killed between any two steps."""
    new, progress = _NewFolder(folder), None
    if not (_is_old(folder) or new.folder.exists()):
        return None
    with _locked(folder):
        if _is_old(folder):
            progress = _copy_and_switch(folder, new, watcher)
        shutil.rmtree(new.folder)
    return progress


def old_files(folder: Path) -> list[Path]:
    """Of a store that has been migrated."""
    return [file for file in (folder / INDEX).iterdir() if file.is_file()]


def delete_old_files(folder: Path) -> None:
    """Only while the new ones are sound, since the old may be all that could replace them."""
    with _locked(folder):
        if faults := damaged_files(folder):
            raise DamagedError(folder, faults)
        for file in old_files(folder):
            file.unlink()


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        with FileLock(folder / LOCK, timeout=0):
            yield
    except Timeout:
        raise StoreUnavailableError(
            f"Another process is writing to {folder}; try again when it has finished."
        ) from None


def _copy_and_switch(folder: Path, new: _NewFolder, watcher: Watcher) -> Progress:
    built, final = (store / INDEX / str(FORMAT_VERSION) for store in (new.store, folder))
    if final.exists():
        if not (new.store / MARKER).exists():
            raise StoreError(
                f"{final} is left from an earlier migration, and may hold records that were added since. "
                "Move it away, and run the migration again."
            )
        final.rename(built)  # A run was killed just before the switch, and the old store may have changed.
    progress = copy(_opened(folder, new), new, watcher)
    built.rename(final)
    (new.store / MARKER).replace(folder / MARKER)
    return progress


def _is_old(folder: Path) -> bool:
    return bool(json.loads((folder / MARKER).read_bytes())["format_version"] == 1)


def _opened(folder: Path, new: _NewFolder) -> OldFolder:
    verifier = Verifier(folder / INDEX, new.folder / "verified.json")
    try:
        for name, fault in verifier.faults(anew=True, limit=float("inf")).items():
            raise ValueError(f"{INDEX}/{name} {fault}")
        return OldFolder(folder / INDEX)
    except ValueError as error:
        raise StoreError(
            f"The store at {folder} is damaged: {' '.join(str(error).split())[:200]}. Restore a backup and "
            "migrate that, or index the files into a new store."
        ) from error
