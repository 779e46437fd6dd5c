"""Where patents are kept and candidates are found: in a folder, or on a cluster."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from indexer.errors import InputError

if TYPE_CHECKING:
    from indexer.stores.writing import Store


def open_store(
    location: str | Path,
    *,
    create: bool = False,
    fields: Path | None = None,
    check: Callable[[], None] = lambda: None,
    **access: Any,
) -> "Store":
    """The store in a folder or at a URL. Without `create`, one that does not exist is an EmptyStoreError.

    With `fields`, the file of a field map, it is the user's own index, and refuses to be written.
    The store calls `check` before each call of its engine, so that a caller can stop a search by raising.
    `access` is what a `Connection` takes to sign in to a cluster.
    """
    if "://" not in str(location):
        from indexer.stores.embedded.folder import Folder
        from indexer.stores.embedded.store import EmbeddedStore

        if fields:
            raise InputError("A field map describes an index on a cluster; give its URL with --store.")
        return EmbeddedStore(Folder(Path(location).expanduser(), create, check))

    from indexer.stores.cluster.connection import Connection
    from indexer.stores.cluster.store import ClusterStore
    from indexer.stores.foreign.store import ForeignStore

    connection = Connection(str(location), check=check, **access)
    try:
        if fields:
            return ForeignStore(connection, fields, create=create)
        return ClusterStore(connection, create=create)
    except BaseException:
        connection.close()
        raise
