"""Migrating a folder: the new store is built inside it, and replacing the format's marker switches to that.

Format 1 kept its files in index/, and later formats keep theirs a level down, so both fit side by side.
Whatever else the folder holds, such as the fetch ledger, stays where it is.
"""

import json
import shutil
from contextlib import AbstractContextManager, closing
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock, Timeout

from indexer.errors import StoreError, StoreUnavailableError
from indexer.migration.copying import Progress, Watcher, copy
from indexer.migration.format_1 import OldFolder
from indexer.stores import open_store
from indexer.stores.embedded.folder import INDEX, LOCK, MARKER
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
        return Progress(**json.loads(self._note.read_bytes())) if self._note.exists() else None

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
    try:
        with FileLock(folder / LOCK, timeout=0):
            if _is_old(folder):
                progress = _copy_and_switch(folder, new, watcher)
            for file in filter(Path.is_file, (folder / INDEX).iterdir()):
                file.unlink()
            shutil.rmtree(new.folder)
    except Timeout:
        raise StoreUnavailableError(
            f"Another process is writing to {folder}; try again when it has finished."
        ) from None
    return progress


def _copy_and_switch(folder: Path, new: _NewFolder, watcher: Watcher) -> Progress:
    built, final = (store / INDEX / str(FORMAT_VERSION) for store in (new.store, folder))
    if final.exists():  # A run was killed just before the switch, and the old store may have changed since.
        final.rename(built)
    progress = copy(_opened(folder), new, watcher)
    built.rename(final)
    (new.store / MARKER).replace(folder / MARKER)
    return progress


def _is_old(folder: Path) -> bool:
    return bool(json.loads((folder / MARKER).read_bytes())["format_version"] == 1)


def _opened(folder: Path) -> OldFolder:
    try:
        return OldFolder(folder / INDEX)
    except ValueError as error:
        raise StoreError(f"The store at {folder} cannot be opened: {error}") from error
