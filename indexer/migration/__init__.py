"""Bringing a store of an earlier format to the current one."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from indexer.migration.cluster import delete_old_indices, migrate_index, old_indices
from indexer.migration.copying import Watcher
from indexer.migration.embedded import delete_old_files, migrate_folder, old_files
from indexer.stores import open_store
from indexer.stores.cluster.connection import Connection, patient
from indexer.stores.embedded.folder import INDEX
from indexer.stores.format import OldFormatError


@dataclass(frozen=True)
class Migrated:
    migrated: bool
    """False if the store was current already."""
    read: int
    written: int
    """Fewer than were read, if some turned out to be one publication."""
    old_index: str | None
    """Where the old data is, or was until this run deleted it. Nothing uses it any more."""
    old_deleted: bool


def migrate(location: str, watcher: Watcher, *, delete_old: bool = False, **access: Any) -> Migrated:
    """`access` is what `open_store` takes to reach a cluster."""
    try:
        open_store(location, **access).close()
        current = True
    except OldFormatError:
        current = False
    if "://" in location:
        with closing(Connection(location, **access)) as connection, patient():
            done = None if current else migrate_index(connection, watcher)
            old = ", ".join(old_indices(connection)) or None
            if old and delete_old:
                delete_old_indices(connection)
    else:
        folder = Path(location).expanduser()
        done = migrate_folder(folder, watcher)  # Also for a current store, to clear up after a killed run.
        old = str(folder / INDEX) if old_files(folder) else None
        if old and delete_old:
            delete_old_files(folder)
    read, written = (done.read, done.written) if done else (0, 0)
    return Migrated(bool(done), read, written, old, bool(old) and delete_old)
