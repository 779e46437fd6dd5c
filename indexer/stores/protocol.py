"""What every store is asked, and what it answers."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, Literal

from indexer.query.tree import Node
from indexer.records.patent import Patent
from indexer.records.pieces import Piece

Json = dict[str, Any]

ReadFrom = Literal["description", "abstract and claims", "title only"]
"""The text that a record's pieces are cut from."""

Sort = Literal["relevance", "newest", "oldest"]

FACETS = ("applicant", "inventor", "cpc", "year", "country", "language")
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
    read: ReadFrom
    opening: str = ""
    """The telling words at the start of its description, in any order."""
    added: datetime | None = None
    """When it last changed. Nothing else in a head shows that a paragraph was corrected."""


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
    document: Json | None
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
    read: ReadFrom
    language: str
    documents: int


@dataclass(frozen=True)
class Extent:
    """How much a store holds. Two are unequal if any process wrote to it between them."""

    records: int
    pieces: int
    """An estimate on an index that claimrank did not write."""
    shards: int = 1
    """They are searched at the same time."""
    last_write: Hashable = None


@dataclass(frozen=True)
class StoreStatus:
    engine: str
    format_version: int | None
    documents: int
    pieces: int | None
    """Like `format_version`, None for an index that claimrank did not write."""
    coverage: list[Coverage] = field(default_factory=list)
