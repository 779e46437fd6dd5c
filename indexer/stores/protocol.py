"""What every store does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal, Protocol

from indexer.query.tree import Node
from indexer.records.patent import Patent
from indexer.records.pieces import Piece

Read = Literal["description", "abstract and claims", "title only"]
"""The text that a record's pieces are cut from."""

Merge = Callable[[Patent, Patent], Patent]
"""Given the stored record and a new one with its id, the record to keep."""


@dataclass(frozen=True)
class Filters:
    """A record must pass every filter that is set."""

    keywords: Node | None = None
    ipc: tuple[str, ...] = ()
    """Classes at any level; a record needs one of them."""
    cpc: tuple[str, ...] = ()
    before: date | None = None
    published_only: bool = False
    added_since: date | None = None
    """Indexed or changed on that day or later."""
    within: tuple[str, ...] | None = None
    """Ids in any usual spelling, with or without a kind code, as are those in `exclude`."""
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class Candidate:
    record: Patent
    """Without its claims and description."""
    score: float
    pieces: int
    read: Read


@dataclass(frozen=True)
class Matches:
    total: int
    candidates: list[Candidate]
    unclassified: int = 0
    """Records that a class filter passed over because they have no class."""


@dataclass(frozen=True)
class Stored:
    patent: Patent
    pieces: list[Piece]


@dataclass(frozen=True)
class Prepared:
    """A record with the document that a store makes of it, or with None if it can make none."""

    patent: Patent
    document: dict[str, Any] | None


@dataclass(frozen=True)
class Written:
    id: str
    outcome: Literal["indexed", "replaced", "failed"]
    reason: str = ""


@dataclass(frozen=True)
class Coverage:
    """How many records are alike in these respects. Non-patent literature has no office and no kind."""

    office: str
    kind: str
    published: date | None
    read: Read
    language: str
    documents: int


@dataclass(frozen=True)
class Status:
    engine: str
    format_version: int
    documents: int
    pieces: int
    coverage: list[Coverage] = field(default_factory=list)


class StoreReader(Protocol):
    """Safe to share between threads. Every call sees all that any process had written before it."""

    def resolve(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """The stored ids that each id stands for, in any usual spelling; an absent one is left out."""

    def get(self, ids: Sequence[str]) -> dict[str, Stored]:
        """The records with exactly these stored ids; an absent one is left out."""

    def candidates(self, claim: str | None, filters: Filters, limit: int | None) -> Matches:
        """The best matches by BM25 on the claim's words; with no claim, a plain Boolean search."""

    def family(self, patent: Patent) -> list[Patent]:
        """The stored members of its family, without their claims and descriptions."""

    def families(self, patents: Sequence[Patent]) -> list[list[Patent]]:
        """`family` for each record, in a few look-ups for all. One family's members get equal lists."""

    def scan(self, filters: Filters | None = None) -> Iterator[Patent]:
        """Every record that passes, whole, in the order of the ids."""

    def status(self) -> Status: ...

    def close(self) -> None: ...


class StoreWriter(Protocol):
    @staticmethod
    def prepare(patent: Patent) -> Prepared:
        """The slow half of writing a record. It needs no open store, so another process can run it."""

    def write(
        self, records: Sequence[Patent | Prepared], merge: Merge | None = None, _: object = None
    ) -> list[Written]:
        """Store each record whole, in place of the one with its id. Durable and searchable on return.

        No other writer's change can fall between `merge` and the write.
        """

    def writing(self) -> AbstractContextManager[None]:
        """Keep other writers waiting across several calls. A cluster has no such lock; use `merge` there."""

    def delete(self, ids: Sequence[str]) -> int:
        """Remove the records with exactly these stored ids, and count them."""


class Store(StoreReader, StoreWriter, Protocol):
    """A store that can be both read and written."""
