"""Migrating a cluster's index: a new one is built beside it, and the store's name becomes its alias."""

from contextlib import AbstractContextManager, nullcontext
from dataclasses import asdict
from typing import Any

from indexer.errors import StoreError
from indexer.migration.copying import Progress, Watcher, copy
from indexer.migration.format_1 import OldIndex
from indexer.stores.cluster.connection import Connection, RefusedError
from indexer.stores.cluster.creation import concrete_name, create_index
from indexer.stores.cluster.store import ClusterStore
from indexer.stores.writing import Store

_NOTE = "claimrank_migration"
"""The key in the new index's `_meta` under which the progress is kept."""
_OLD = "claimrank_old_index"
"""And the one that names the index with the old data."""
_NO_WRITES = "index.blocks.write"
_KEPT_SETTINGS = (
    "index.auto_expand_replicas",
    "index.codec",
    "index.number_of_",
    "index.refresh_interval",
    "index.routing.allocation.",
)


class _NewIndex:
    def __init__(self, connection: Connection, settings: dict[str, Any]) -> None:
        self._connection, self._settings = connection, settings

    def open(self) -> AbstractContextManager[Store]:
        return nullcontext(ClusterStore(self._connection))  # closing it would close the shared connection

    def progress(self) -> Progress | None:
        note = (self._meta() or {}).get(_NOTE)
        return Progress(**note) if note else None

    def save(self, progress: Progress) -> None:
        self.note(_NOTE, asdict(progress))

    def note(self, key: str, value: object) -> None:
        self._connection.request("PUT", "/_mapping", {"_meta": (self._meta() or {}) | {key: value}})

    def start_anew(self) -> None:
        """An index that holds anything is never deleted, since it may be someone's store."""
        if self._meta() is None:
            create_index(self._connection, self._settings)
            return
        self._connection.request("POST", "/_refresh")
        if self._connection.request("GET", "/_count")["count"]:
            raise StoreError(
                f"The index {self._connection.index} is in the way. If it is left from an earlier migration, "
                "the store has changed since: delete that index and run the migration again."
            )

    def _meta(self) -> dict[str, Any] | None:
        try:
            (index,) = self._connection.request("GET", "/_mapping").values()
        except RefusedError as error:
            if error.status == 404:
                return None
            raise
        return dict(index["mappings"].get("_meta", {}))


def migrate_index(connection: Connection, watcher: Watcher) -> Progress:
    """An index that has the store's own name must give it up, so a clone of it keeps the old data."""
    name, new_name = connection.index, concrete_name(connection.index)
    clone_name = f"{name}-v1"
    try:
        indices = connection.request("GET", "", None, {"flat_settings": "true"})
        if len(indices) > 1:
            raise StoreError(f"{name} stands for {', '.join(sorted(indices))}. Migrate each by its own name.")
        ((old_name, old),) = indices.items()
        settings = {
            key: value
            for key, value in old["settings"].items()
            if key.startswith(_KEPT_SETTINGS) and "initial_recovery" not in key
        }
        new = _NewIndex(connection.to(new_name), settings)
        progress = copy(OldIndex(connection.to(old_name)), new, watcher)
        if old_name == name:
            _clone(connection, connection.to(clone_name), old["settings"], progress.source)
        kept = clone_name if old_name == name else old_name
        new.note(_OLD, {"name": kept, "fingerprint": progress.source})
        connection.to("").request(
            "POST", "/_aliases", {"actions": _switch(name, old_name, new_name, old["aliases"])}
        )
    except RefusedError as error:
        if error.status != 403 or "cluster_block" in error.text:
            raise
        raise StoreError(
            f"Migrating needs the privileges manage, read and write on {name}, {clone_name} and {new_name}. "
            f"The store is unchanged, and a rerun goes on from here. {error}"
        ) from None
    return progress


def old_indices(connection: Connection) -> dict[str, str]:
    """Those that migrations have kept and that are still there, with the fingerprints that they had."""
    indices = connection.request("GET", "/_mapping").values()
    notes = filter(None, (index["mappings"]["_meta"].get(_OLD) for index in indices))
    return {note["name"]: note["fingerprint"] for note in notes if _exists(connection.to(note["name"]))}


def delete_old_indices(connection: Connection) -> None:
    for name, fingerprint in old_indices(connection).items():
        if OldIndex(connection.to(name)).fingerprint() != fingerprint:
            raise StoreError(
                f"The index {name} has changed since the migration, so it may hold what the store lacks. "
                "If it can go, delete it on the cluster."
            )
        connection.to(name).request("DELETE", "")


def _exists(index: Connection) -> bool:
    return bool(index.request("GET", "/_mapping", None, {"ignore_unavailable": "true"}))


def _clone(old: Connection, clone: Connection, settings: dict[str, Any], fingerprint: str) -> None:
    """The server links the files and copies nothing. It needs the old index to refuse writes meanwhile."""
    if not _exists(clone):
        own = {key: value for key, value in settings.items() if key.endswith("_replicas")}
        old.request("PUT", "/_settings", {_NO_WRITES: True})
        try:
            old.request("POST", f"/_clone/{clone.index}", {"settings": own | {_NO_WRITES: None}})
        finally:
            old.request("PUT", "/_settings", {_NO_WRITES: settings.get(_NO_WRITES)})
    if OldIndex(clone).fingerprint() != fingerprint:
        raise StoreError(
            f"The index {clone.index} is in the way: it should keep the old data, but holds other records. "
            "Move or delete it, and run the migration again."
        )


def _switch(name: str, old: str, new: str, aliases: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    """Actions that the server takes all at once. An alias can have an index's name only once that is gone."""
    moved = [{"add": {"index": new, "alias": alias, **options}} for alias, options in aliases.items()]
    if old == name:
        return [{"remove_index": {"index": old}}, {"add": {"index": new, "alias": name}}, *moved]
    return [*({"remove": {"index": old, "alias": alias}} for alias in aliases), *moved]
