"""Where patents are kept and candidates are found: in a folder, or on a cluster."""

from pathlib import Path

from indexer.stores.protocol import (
    Candidate,
    Filters,
    Prepared,
    Status,
    Store,
    Stored,
    StoreReader,
    StoreWriter,
)

__all__ = [
    "Candidate",
    "Filters",
    "Prepared",
    "Status",
    "Store",
    "StoreReader",
    "StoreWriter",
    "Stored",
    "open_store",
]


def open_store(
    location: str | Path,
    *,
    create: bool = False,
    api_key: str | None = None,
    user: str | None = None,
    password: str | None = None,
    ca: Path | None = None,
) -> Store:
    """The store in a folder or at a URL. Without `create`, one that does not exist is an EmptyStoreError."""
    if "://" in str(location):
        from indexer.stores.cluster.connection import Connection
        from indexer.stores.cluster.store import ClusterStore

        return ClusterStore(Connection(str(location).strip(), api_key, user, password, ca), create=create)
    from indexer.stores.embedded.store import EmbeddedStore

    return EmbeddedStore(Path(location).expanduser(), create=create)
