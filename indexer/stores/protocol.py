"""What every store does."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal, Protocol

from indexer.prefilter.terms import Terms
from indexer.query.tree import Node
from indexer.records.patent import Patent
from indexer.records.pieces import Piece

Read = Literal["description", "abstract and claims", "title only"]
"""The text that a record's pieces are cut from."""

Sort = Literal["relevance", "newest", "oldest"]

FACETS = ("applicant", "inventor", "cpc", "year", "country")
FACET_VALUES = 20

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
    """Indexed or changed at that moment or later. A day stands for its beginning in UTC."""
    within: tuple[str, ...] | None = None
    """Ids in any usual spelling, with or without a kind code, as are those in `exclude`."""
    exclude: tuple[str, ...] = ()


@dataclass(frozen=True)
class Head:
    """A record without its claims and description, as a query finds it."""

    record: Patent
    score: float
    pieces: int
    """An estimate on an index that claimrank did not write."""
    read: Read
    opening: str = ""
    """The telling words at the start of its description, in any order."""
    added: datetime | None = None


@dataclass(frozen=True)
class Matches:
    total: int
    heads: list[Head]
    more: bool = False
    """Whether `total` is only a lower bound. It never is for keywords."""
    facets: dict[str, list[tuple[str, int]]] = field(default_factory=dict)
    """The commonest values of each of `FACETS` among all matches, with their counts."""
    notes: list[str] = field(default_factory=list)
    """What the user should know of how the filters were read."""


@dataclass(frozen=True)
class Stored:
    patent: Patent
    pieces: list[Piece]
    added: datetime | None = None


@dataclass(frozen=True)
class Prepared:
    """A record with the document that a store makes of it. With None, that is made when it is written."""

    patent: Patent
    document: dict[str, Any] | None
    added: datetime | None = None
    """When it counts as added; by default, when it is written."""


Prepare = Callable[[Patent], Prepared]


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
    format_version: int | None
    documents: int
    pieces: int | None
    """Like `format_version`, None for an index that claimrank did not write."""
    coverage: list[Coverage] = field(default_factory=list)


class StoreReader(Protocol):
    """Safe to share between threads. Every call sees all that any process had written before it."""

    def resolve(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """The stored ids that each id stands for, in any usual spelling; an absent one is left out."""

    def get(self, ids: Sequence[str]) -> dict[str, Stored]:
        """The records with exactly these stored ids; an absent one is left out."""

    def heads(self, ids: Sequence[str]) -> dict[str, Head]:
        """Like `get`, but without claims and descriptions, and so quicker. Every score is 0."""

    def matches(
        self,
        terms: Terms | None,
        filters: Filters,
        limit: int | None,
        sort: Sort = "relevance",
        facets: bool = False,
    ) -> Matches:
        """The first `limit` records that pass the filters, by BM25 on the terms or by publication date.

        A score depends on neither the filters nor the limit, and ties go by id. Under a date order every
        score is 0, and undated records come last. A record must have one of the terms' words, unless
        keywords, a class or `within` singled it out.
        """

    def ranked(
        self, terms: Terms | None, filters: Filters, limit: int | None, sort: Sort = "relevance"
    ) -> list[tuple[str, float]]:
        """Only the ids and scores that `matches` would give, which costs far less."""

    def count(self, filters: Filters, terms: Terms | None = None) -> int:
        """The exact number of matches."""

    def unclassified(self, filters: Filters) -> int:
        """How many records a class filter passes over only because they have no class."""

    def class_frequencies(self, codes: Sequence[str]) -> tuple[int, dict[str, int]]:
        """The number of records, and how many have each of these `class_levels` in the IPC or the CPC.

        The figures may be some minutes old.
        """

    def family(self, patent: Patent) -> list[Patent]:
        """The stored members of its family, without their claims and descriptions."""

    def families(self, patents: Sequence[Patent]) -> list[list[Patent]]:
        """`family` for each record, in a few look-ups for all. One family's members get equal lists."""

    def scan(self, filters: Filters | None = None, seed: int | None = None) -> Iterator[Patent]:
        """Every record that passes, whole, in the order of the ids or, with a seed, in a random order.

        Records are read as they are asked for, so a sample costs only what it takes.
        """

    def status(self) -> Status: ...

    def close(self) -> None: ...


class StoreWriter(Protocol):
    @property
    def prepare(self) -> Prepare | None:
        """The slow half of writing a record, for another process to run. None if a server does it."""

    def write(self, records: Sequence[Patent | Prepared], merge: Merge | None = None) -> list[Written]:
        """Store each record whole, in place of the one with its id. Durable and searchable on return.

        No other writer's change can fall between `merge` and the write.
        """

    def writing(self) -> AbstractContextManager[None]:
        """Keep other writers waiting across several calls. A cluster has no such lock; use `merge` there."""

    def importing(self) -> AbstractContextManager[None]:
        """Around many writes. They may become searchable only at its end; `resolve` and `get` see them."""

    def delete(self, ids: Sequence[str]) -> int:
        """Remove the records with exactly these stored ids, and count them."""


class Store(StoreReader, StoreWriter, Protocol):
    """A store that can be both read and written."""
