"""Bringing a store of an earlier format to the current one."""

from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from indexer.migration.cluster import migrate_index
from indexer.migration.copying import Watcher
from indexer.migration.embedded import migrate_folder
from indexer.stores import open_store
from indexer.stores.cluster.connection import Connection, patient
from indexer.stores.format import OldFormatError


@dataclass(frozen=True)
class Migrated:
    read: int
    written: int
    """Fewer than were read, if some turned out to be one publication."""
    old_index: str | None = None
    """A cluster's old index, if it is still there. Nothing uses it any more."""


def migrate(location: str, watcher: Watcher, **access: Any) -> Migrated | None:
    """None if the store is current already. `access` is what `open_store` takes to reach a cluster."""
    try:
        open_store(location, **access).close()
        current = True
    except OldFormatError:
        current = False
    if "://" not in location:
        # Also for a current store: a killed run may have left the old index in the folder.
        progress = migrate_folder(Path(location).expanduser(), watcher)
        return Migrated(progress.read, progress.written) if progress else None
    if current:
        return None
    with closing(Connection(location, **access)) as connection, patient():
        done, old_index = migrate_index(connection, watcher)
    return Migrated(done.read, done.written, old_index)
