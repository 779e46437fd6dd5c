"""All that a store does in the same way on every engine when it is read."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from cachetools import TTLCache

from indexer.prefilter.terms import Terms
from indexer.query.resolving import resolved
from indexer.query.tree import EVERYTHING, Has, Near, Node, System
from indexer.records import families
from indexer.records.numbers import lookup_numbers, matching_ids, without_kind
from indexer.records.patent import Patent
from indexer.stores import conditions
from indexer.stores.protocol import Filters, Head, Matches, Sort, Stored

_FREQUENCY_SECONDS = 600


@dataclass(frozen=True)
class Search:
    """What an engine is asked: its condition needs no further look-up."""

    condition: Node
    terms: Terms | None = None
    needs_word: bool = False
    """Whether a record must have one of the terms' words."""
    sort: Sort = "relevance"


class EngineReader(ABC):
    """`StoreReader` describes the public methods."""

    def __init__(self) -> None:
        self._frequencies: TTLCache[str, int] = TTLCache(100_000, _FREQUENCY_SECONDS)
        self._frequencies_lock = threading.Lock()

    @abstractmethod
    def get(self, ids: Sequence[str]) -> dict[str, Stored]: ...

    @abstractmethod
    def heads(self, ids: Sequence[str]) -> dict[str, Head]: ...

    @abstractmethod
    def class_codes(self, system: System, prefixes: Sequence[str]) -> list[str]:
        """The distinct codes with any of these prefixes that records have."""

    @abstractmethod
    def _matches(self, search: Search, limit: int | None, facets: bool) -> Matches:
        """The total may be a lower bound only where the search needs a word."""

    @abstractmethod
    def _ranked(self, search: Search, limit: int | None) -> list[tuple[str, float]]: ...

    @abstractmethod
    def _count(self, search: Search) -> int: ...

    @abstractmethod
    def _scan(self, condition: Node, seed: int | None) -> Iterator[Patent]: ...

    @abstractmethod
    def _class_counts(self, codes: Sequence[str]) -> dict[str, int]:
        """How many records have each class; one that none has may be left out."""

    def matches(
        self,
        terms: Terms | None,
        filters: Filters,
        limit: int | None,
        sort: Sort = "relevance",
        facets: bool = False,
    ) -> Matches:
        notes: list[str] = []
        found = self._matches(self._search(terms, filters, sort, notes), limit, facets)
        return replace(found, notes=notes + found.notes)

    def ranked(
        self, terms: Terms | None, filters: Filters, limit: int | None, sort: Sort = "relevance"
    ) -> list[tuple[str, float]]:
        return self._ranked(self._search(terms, filters, sort), limit)

    def count(self, filters: Filters, terms: Terms | None = None) -> int:
        return self._count(self._search(terms, filters))

    def unclassified(self, filters: Filters) -> int:
        condition = conditions.passed_over(filters)
        return self._count(Search(self._runnable(condition))) if condition else 0

    def scan(self, filters: Filters | None = None, seed: int | None = None) -> Iterator[Patent]:
        return self._scan(self._search(None, filters or Filters()).condition, seed)

    def resolve(self, ids: Sequence[str]) -> dict[str, list[str]]:
        numbers = {typed: lookup_numbers(typed) for typed in ids}
        stored: dict[str, list[str]] = {}
        for id in sorted(self._with_numbers({number for found in numbers.values() for number in found})):
            stored.setdefault(without_kind(id), []).append(id)
        meant = {
            typed: matching_ids(typed, [id for number in numbers[typed] for id in stored.get(number, ())])
            for typed in numbers
        }
        return {typed: found for typed, found in meant.items() if found}

    def family(self, patent: Patent) -> list[Patent]:
        return self.families([patent])[0]

    def families(self, patents: Sequence[Patent]) -> list[list[Patent]]:
        # Most records are their whole family, and the caller has those already.
        known = {patent.id: patent.model_copy(update={"claims": [], "description": []}) for patent in patents}

        def linked(links: list[str]) -> list[Patent]:
            ids = self._ids(Has("links", tuple(links)))
            new = self.heads([id for id in ids if id not in known])
            known.update((id, head.record) for id, head in new.items())
            return [known[id] for id in ids if id in known]

        return families.families(patents, linked)

    def class_frequencies(self, codes: Sequence[str]) -> tuple[int, dict[str, int]]:
        with self._frequencies_lock:
            counts = {code: self._frequencies.get(code, -1) for code in ("", *codes)}  # "" is every record
        if missing := [code for code, count in counts.items() if count < 0]:
            found = self._class_counts([code for code in missing if code]) if any(missing) else {}
            if "" in missing:
                found[""] = self._count(Search(EVERYTHING))
            counts |= (new := {code: found.get(code, 0) for code in missing})
            with self._frequencies_lock:
                self._frequencies.update(new)
        return counts.pop(""), counts

    def settle(self, near: Near) -> Node:
        """The same condition in a form that the engine runs cheaply."""
        return near

    def _forget_frequencies(self) -> None:
        with self._frequencies_lock:
            self._frequencies.clear()

    def _search(
        self, terms: Terms | None, filters: Filters, sort: Sort = "relevance", notes: list[str] | None = None
    ) -> Search:
        # What the user singled out is a match even if it shares no word with the claim.
        singled_out = filters.keywords or filters.ipc or filters.cpc or filters.within is not None
        condition = self._runnable(conditions.passing(filters), notes)
        return Search(condition, terms, terms is not None and not singled_out, sort)

    def _runnable(self, condition: Node, notes: list[str] | None = None) -> Node:
        plain = resolved(condition, self, notes)
        return conditions.with_leaves(plain, lambda leaf, _: conditions.on_stored_fields(leaf))

    def _with_numbers(self, numbers: set[str]) -> set[str]:
        """The stored ids that are one of these numbers, with or without a kind code."""
        return set(self._ids(Has("own_number", tuple(numbers)))) if numbers else set()

    def _ids(self, condition: Node) -> list[str]:
        return [id for id, _ in self._ranked(Search(condition), None)]
