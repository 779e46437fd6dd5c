"""What a record's vector is made from, and what every place that keeps vectors does."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from datetime import datetime
from hashlib import blake2b
from typing import NamedTuple

from indexer.claims.sets import live_claims
from indexer.records.patent import Patent

WIDTH = 384
"""A vector is so many signed bytes. Only its direction counts."""


class Kept(NamedTuple):
    vector: bytes
    version: str
    """Of the record, when the vector was made."""


class Vectors(ABC):
    """Safe to share between threads and processes. Every failure is a StoreError."""

    most_nearest: int
    """The most that `nearest` can give."""

    @abstractmethod
    def count(self) -> int: ...

    @abstractmethod
    def ids(self) -> list[str]: ...

    @abstractmethod
    def get(self, ids: Sequence[str]) -> dict[str, Kept]:
        """An absent or damaged one is left out."""

    @abstractmethod
    def nearest(self, vector: bytes, count: int, among: Sequence[str] | None = None) -> list[str]:
        """The ids with the highest cosine, best first."""

    @abstractmethod
    def put(self, vectors: Mapping[str, Kept]) -> None:
        """Durable on return."""

    @abstractmethod
    def forget(self, ids: Sequence[str]) -> None: ...

    def faults(self) -> list[str]:
        """What is wrong with them, as far as can be told. It may read them all."""
        self.count()
        return []

    def repair(self) -> None:  # noqa: B027
        """Throws the vectors away if their files are damaged, so that they can be made again."""


def gist(record: Patent) -> str:
    """What a record says it is about: its title, with its abstract or else its first claim or its opening."""
    if summary := _summary(record):
        return summary
    claims = live_claims(record.claims)
    more = claims[0].text if claims else " ".join(p.text for p in record.description[:20])[:2000]
    return f"{record.title}\n{more}".strip()


def _summary(record: Patent) -> str:
    """Empty without an abstract. A relative's will do, since a vector only helps to find the record."""
    abstract = record.abstract or record.borrowed_abstract
    return abstract and f"{record.title}\n{abstract}".strip()


def version(record: Patent, added: datetime | None) -> str:
    """Changes whenever the gist may have. It needs neither claims nor description, so a head will do."""
    text = _summary(record) or f"{record.title}\n{added}"
    return blake2b(text.encode(errors="replace"), digest_size=8).hexdigest()
