"""Every error that the indexer raises on purpose. Each message is one line, written for the user."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from shlex import quote
from typing import Any


class IndexerError(Exception):
    """The work could not be done."""


class InputError(IndexerError, ValueError):
    """What the user asked for is malformed: a class, a date, a keyword query, an empty claim."""


class NotFoundError(IndexerError):
    """The store has no such publication."""


class FetchableError(NotFoundError):
    """The store lacks a publication that a patent office may have."""

    def __init__(self, message: str, number: str) -> None:
        super().__init__(message)
        self.number = number


class ReadError(IndexerError):
    """A file, or one document in it, cannot be read."""


class ScanError(ReadError):
    """A PDF has pages, but no text."""


class FetchError(IndexerError):
    """A patent office refused or failed a download."""


class MissingError(FetchError):
    """The office does not have this file, or will not give it. Others may still come."""


class AbsentError(MissingError):
    """HTTP 404."""


class BlockedError(FetchError):
    """The office refuses this client for now, so asking for another file would be pointless and rude."""


class LimitedError(BlockedError):
    """HTTP 429, again and again or with a long wait."""


class StoreError(IndexerError):
    """The store cannot be opened, read or written."""


class EmptyStoreError(StoreError):
    """Nothing has been indexed yet."""


class DamagedError(StoreError):
    """Files of an embedded store are not as they were written."""

    def __init__(self, folder: Path, faults: Sequence[str]) -> None:
        self.folder, self.faults = folder, faults
        more = f", and {len(faults) - 1:,} more" * (len(faults) > 1)
        self.finding = f"The store at {folder} is damaged: {faults[0]}{more}."
        super().__init__(
            f"{self.finding} Restore a backup, or save what can be read: "
            f"`claimrank export --drawings --store {quote(str(folder))} | claimrank index - --store NEW`. "
            "docs/damage.md has all the steps."
        )


class UnreadableRecordError(StoreError):
    """Another program has written a document into claimrank's index."""

    def __init__(self, id: str) -> None:
        self.id = id
        super().__init__(
            f"The store's document {id} cannot be read as a record. Delete that document on the cluster, "
            "and index it again."
        )


class StoreUnavailableError(StoreError):
    """The store may answer later: the cluster is unreachable, or another writer holds it."""


def describe_invalid(errors: Sequence[Mapping[str, Any]]) -> str:
    """Pydantic's first few errors as "field: cause". The input is left out, since it may be a claim."""
    lines = ((".".join(map(str, e["loc"])), e["msg"].removeprefix("Value error, ")) for e in errors[:3])
    return "; ".join(f"{field}: {cause}" if field else cause for field, cause in lines)
