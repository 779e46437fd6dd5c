"""Reading a store: what every one does, and all of it that is the same on every engine."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from cachetools import TTLCache

from indexer.drawings.kept import Drawings
from indexer.prefilter.terms import Terms
from indexer.query.resolving import resolved
from indexer.query.tree import FOREIGN, Has, Near, Node, System
from indexer.records import families
from indexer.records.numbers import lookup_numbers, matching_ids, without_kind
from indexer.records.patent import Patent
from indexer.stores import conditions
from indexer.stores.format import DRAWINGS, VECTORS
from indexer.stores.protocol import FACET_VALUES, Extent, Filters, Head, Matches, Sort, Stored, StoreStatus
from indexer.vectors.protocol import Vectors

_FREQUENCY_SECONDS = 600
"""A user's own index does not show that a record was changed in place."""


@dataclass(frozen=True)
class EngineSearch:
    """What an engine is asked: its condition needs no further look-up."""

    condition: Node
    terms: Terms | None = None
    needs_word: bool = False
    """Whether a record must have one of the terms' words."""
    sort: Sort = "relevance"
    seed: int | None = None
    """For a scan in a random order."""
    notes: Sequence[str] = ()
    """What the user should know of how the filters were read."""


class StoreReader(ABC):
    """Safe to share between threads. Every call sees all that any process had written before it."""

    def __init__(self, beside: Callable[[str], Path]) -> None:
        """`beside` gives the folder in which the store keeps something other than records, by its name."""
        self._frequencies: TTLCache[tuple[Extent, str], int] = TTLCache(30_000, _FREQUENCY_SECONDS)
        self._frequencies_lock = threading.Lock()
        self._beside = beside
        self.drawings = Drawings(beside(DRAWINGS))

    @abstractmethod
    def get(self, ids: Sequence[str]) -> dict[str, Stored]:
        """The records with exactly these stored ids; an absent one is left out."""

    @abstractmethod
    def heads(self, ids: Sequence[str]) -> dict[str, Head]:
        """Like `get`, but without claims and descriptions, and so quicker. Every score is 0."""

    @abstractmethod
    def status(self) -> StoreStatus: ...

    @abstractmethod
    def extent(self) -> Extent:
        """Quick enough to ask in every search."""

    @abstractmethod
    def close(self) -> None: ...

    @abstractmethod
    def class_codes(self, system: System, prefixes: Sequence[str]) -> list[str]:
        """The distinct codes with any of these prefixes that records have."""

    @abstractmethod
    def settle(self, near: Near, among: Node) -> Node:
        """For the records `among`, the same condition in a form that the engine runs exactly and cheaply."""

    @abstractmethod
    def _matches(self, search: EngineSearch, limit: int | None, facets: bool) -> Matches:
        """The total may be a lower bound only where the search needs a word."""

    @abstractmethod
    def _ranked(self, search: EngineSearch, limit: int | None) -> list[tuple[str, float]]: ...

    @abstractmethod
    def _count(self, search: EngineSearch) -> int: ...

    @abstractmethod
    def _scan(self, search: EngineSearch) -> Iterator[Stored]: ...

    @abstractmethod
    def _class_counts(self, codes: Sequence[str]) -> dict[str, int]:
        """How many records have each class; one that none has may be left out."""

    @abstractmethod
    def _links(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """What ties each record to its family. Links, and so records, that nothing shares may be left out."""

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
        search = self._search(terms, filters, sort)
        found = self._matches(search, limit, facets)
        return replace(found, notes=[*search.notes, *found.notes])

    def ranked(
        self, terms: Terms | None, filters: Filters, limit: int | None, sort: Sort = "relevance"
    ) -> list[tuple[str, float]]:
        """Only the ids and scores that `matches` would give, which costs far less."""
        return self._ranked(self._search(terms, filters, sort), limit)

    def ids(self, filters: Filters) -> list[str]:
        """Of all the records that pass, in no particular order."""
        return [id for id, _ in self.ranked(None, filters, None)]

    def count(self, filters: Filters, terms: Terms | None = None) -> int:
        """The exact number of matches."""
        return self._count(self._search(terms, filters))

    def verify(self) -> None:  # noqa: B027
        """Raises if its files have been damaged since it was opened. It is quick while they are not."""

    @abstractmethod
    def index_faults(self) -> list[str]:
        """What is wrong with the engine's own data, as far as can be told. It may read all of it."""

    def has_foreign_records(self) -> bool:
        return self._count(EngineSearch(FOREIGN)) > 0

    def unclassified(self, filters: Filters) -> int:
        """How many records a class filter passes over only because they have no class."""
        condition = conditions.passed_over(filters)
        return self._count(self._runnable(condition)) if condition else 0

    def scan(self, filters: Filters | None = None, seed: int | None = None) -> Iterator[Patent]:
        """Every record that passes, whole, in the order of the ids or, with a seed, in a random order.

        Records are read as they are asked for, so a sample costs only what it takes.
        """
        return (stored.patent for stored in self.scan_stored(filters, seed))

    def scan_stored(self, filters: Filters | None = None, seed: int | None = None) -> Iterator[Stored]:
        """Like `scan`, with what the store knows of each record."""
        return self._scan(replace(self._search(None, filters or Filters()), seed=seed))

    def resolve(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """The stored ids that each id stands for, in any usual spelling; an absent one is left out."""
        numbers = {typed: lookup_numbers(typed) for typed in ids}
        stored: dict[str, list[str]] = {}
        for id in sorted(self._with_numbers({number for found in numbers.values() for number in found})):
            stored.setdefault(without_kind(id), []).append(id)
        meant = {
            typed: matching_ids(typed, [id for number in numbers[typed] for id in stored.get(number, ())])
            for typed in numbers
        }
        return {typed: found for typed, found in meant.items() if found}

    def lacking(self, cited: Sequence[str]) -> list[str]:
        """Those that are stored under no kind code, and as no later publication of their application."""
        stored = self.resolve(cited)
        absent = {without_kind(id): id for id in cited if id not in stored}
        found = (
            self.matches(None, Filters(keywords=Has("number", tuple(absent))), None).heads if absent else []
        )
        for record in (head.record for head in found):
            for id in (record.id, *(other.id for other in record.also_published)):
                absent.pop(without_kind(id), None)
        return list(absent.values())

    def family(self, patent: Patent) -> list[Patent]:
        """The stored members of its family, without their claims and descriptions."""
        return self.families([patent])[0]

    def families(self, patents: Sequence[Patent]) -> list[list[Patent]]:
        """`family` for each record, in a few look-ups for all. One family's members get equal lists."""
        # Most records are their whole family, and the caller has those already.
        known = {patent.id: patent.model_copy(update={"claims": [], "description": []}) for patent in patents}

        def linked(links: list[str]) -> dict[str, list[str]]:
            ids = self._ids(Has("links", tuple(links)))
            new = self.heads([id for id in ids if id not in known])
            known.update((id, head.record) for id, head in new.items())
            return {id: families.links(known[id]) for id in ids if id in known}

        found = families.families(list(map(families.links, patents)), linked)
        return [[known[id] for id in family] for family in found]

    def family_ids(self, ids: Sequence[str]) -> list[list[str]]:
        """The ids that `families` would give for these stored records, which costs far less."""
        known = self._links(ids)
        tied = list(known)

        def linked(links: list[str]) -> dict[str, list[str]]:
            new = [id for id in self._ids(Has("links", tuple(links))) if id not in known]
            known.update(self._links(new) if new else {})
            return known

        found = dict(zip(tied, families.families([known[id] for id in tied], linked), strict=True))
        return [found.get(id) or [id] for id in ids]

    def class_frequencies(self, codes: Sequence[str]) -> tuple[int, dict[str, int]]:
        """The number of records, and how many have each of these `class_levels` in the IPC or the CPC.

        They are counted in one query, and remembered until the store changes.
        """
        extent = self.extent()
        with self._frequencies_lock:
            counts = {code: self._frequencies.get((extent, code), -1) for code in codes}
        if missing := [code for code, count in counts.items() if count < 0]:
            found = self._class_counts(missing)
            counts |= {code: found.get(code, 0) for code in missing}
            with self._frequencies_lock:
                self._frequencies.update({(extent, code): counts[code] for code in missing})
        return extent.records, counts

    def vectors(self, *, create: bool = False) -> Vectors:
        """Where its records' vectors are. With `create`, a cluster gets an index for them if it can."""
        return self._local_vectors

    @cached_property
    def _local_vectors(self) -> Vectors:
        # It imports numpy, which a search with no model does without.
        from indexer.vectors.local import LocalVectors

        return LocalVectors(self._beside(VECTORS))

    def _search(self, terms: Terms | None, filters: Filters, sort: Sort = "relevance") -> EngineSearch:
        # What the user singled out is a match even if it shares no word with the claim.
        singled_out = filters.keywords or filters.ipc or filters.cpc or filters.within is not None
        search = self._runnable(conditions.passing(filters))
        return replace(search, terms=terms, needs_word=terms is not None and not singled_out, sort=sort)

    def _runnable(self, condition: Node) -> EngineSearch:
        plain, notes = resolved(condition, self)
        on_fields = conditions.with_leaves(plain, lambda leaf, _: conditions.on_stored_fields(leaf))
        return EngineSearch(on_fields, notes=notes)

    def _with_numbers(self, numbers: set[str]) -> set[str]:
        """The stored ids that are one of these numbers, with or without a kind code."""
        return set(self._ids(Has("own_number", tuple(numbers)))) if numbers else set()

    def _ids(self, condition: Node) -> list[str]:
        return [id for id, _ in self._ranked(EngineSearch(condition), None)]


def commonest(counts: Mapping[str, int]) -> list[tuple[str, int]]:
    """The values that a facet shows."""
    return sorted(counts.items(), key=lambda one: (-one[1], one[0]))[:FACET_VALUES]
