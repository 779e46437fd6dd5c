"""What every store does."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal, Protocol

from indexer.patent import Patent
from indexer.pieces import Piece


@dataclass(frozen=True)
class Filters:
    keywords: "Node | None" = None
    ipc: tuple[str, ...] = ()
    """Canonical classes at any level; a record needs one of them."""
    cpc: tuple[str, ...] = ()
    before: date | None = None
    published_only: bool = False
    added_since: date | None = None
    within: tuple[str, ...] | None = None
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class Candidate:
    record: Patent
    """Without its claims and description."""
    score: float
    pieces: int
    read: Literal["description", "abstract and claims", "title only"]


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
class Written:
    id: str
    outcome: Literal["indexed", "replaced", "failed"]
    reason: str = ""


@dataclass(frozen=True)
class Status:
    engine: str
    format_version: int
    documents: int
    pieces: int


class Store(Protocol):
    def write(self, patents: Sequence[Patent]) -> list[Written]:
        """Store each record whole, replacing the one with its id. Durable and searchable on return."""

    def resolve(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """The stored ids that each id stands for, in any usual spelling, with or without a kind code."""

    def get(self, ids: Sequence[str]) -> dict[str, Stored]:
        """The records with exactly these stored ids; an absent one is left out."""

    def delete(self, ids: Sequence[str]) -> int: ...

    def candidates(self, claim: str | None, filters: Filters, limit: int | None) -> Matches:
        """The best matches by BM25 on the claim's words; with no claim, a plain Boolean search."""

    def family(self, patent: Patent) -> list[Patent]:
        """The stored members of its family, without their claims and descriptions."""

    def scan(self, filters: Filters | None = None) -> Iterator[Patent]: ...

    def status(self) -> Status: ...

    def close(self) -> None: ...
