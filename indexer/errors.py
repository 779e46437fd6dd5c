"""Every error that the indexer raises on purpose. Each message is one line, written for the user."""


class IndexerError(Exception):
    """The work could not be done."""


class InputError(IndexerError, ValueError):
    """What the user asked for is malformed: a class, a date, a keyword query, an empty claim."""


class NotFoundError(IndexerError):
    """The store has no such publication."""


class ReadError(IndexerError):
    """A file, or one document in it, cannot be read."""


class FetchError(IndexerError):
    """A patent office refused or failed a download."""


class StoreError(IndexerError):
    """The store cannot be opened, read or written."""


class EmptyStoreError(StoreError):
    """Nothing has been indexed yet."""


class StoreUnavailableError(StoreError):
    """The store may answer later: the cluster is unreachable, or another writer holds it."""
