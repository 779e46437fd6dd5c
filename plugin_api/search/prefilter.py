"""Asking the store for the matches of one text, under a search's filters."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from indexer.errors import EmptyStoreError
from indexer.prefilter import feedback
from indexer.prefilter.clues import BEST_MATCHES
from indexer.prefilter.terms import Terms, claim_terms, keyword_terms
from indexer.query.tree import Has, Node, Not
from indexer.stores.conditions import READABLE
from indexer.stores.protocol import Filters, Head, Matches
from indexer.stores.reading import StoreReader
from plugin_api.api.search import SearchRequest
from plugin_api.context import admit
from plugin_api.search import cost
from plugin_api.search.entries import Entry, collapsed, labelled
from plugin_api.search.filters import narrowed
from plugin_api.search.subject import Subject


@dataclass(frozen=True)
class Found:
    """The first matches in the engine's order. Fetching more only adds to their end."""

    entries: list[Entry]
    matches: Matches


class Prefilter:
    def __init__(
        self, store: StoreReader, request: SearchRequest, subject: Subject, filters: Filters, text: str | None
    ) -> None:
        """With no text, this is a plain keyword search."""
        self.store, self.request, self.subject, self.filters = store, request, subject, filters
        self._sort = "relevance" if text else request.sort
        self._facets = request.facets and not text
        self.best: list[Head] = []
        """The best matches of any date and class. An excluded record is never among them."""
        self._terms: Terms | None
        if text:
            terms = claim_terms(text)
            count = BEST_MATCHES if request.reranks else feedback.RECORDS
            self.best = store.matches(terms, Filters(exclude=filters.exclude), count).heads
            self._terms = feedback.with_feedback(terms, self.best)
        else:
            self._terms = keyword_terms(filters.keywords) if filters.keywords else None

    def first(self, wanted: int | None) -> Found:
        """So many entries, if there are as many. None means all."""
        # Families shrink the list, so fetch a margin, and more if that was too little.
        limit = wanted and wanted + wanted // 4 * self.request.collapse
        while True:
            if limit is None or limit > cost.FREE_CANDIDATES:
                total = self.store.count(self.filters, self._terms)
                admit(cost.of_candidates(min(total, limit or total)))
            matches = self.store.matches(self._terms, self.filters, limit, self._sort, self._facets)
            entries = self._entries(matches.heads)
            if not (wanted and limit) or len(matches.heads) < limit or len(entries) >= wanted:
                break
            limit *= 2
        if not matches.total and not self.store.count(Filters()):
            raise EmptyStoreError("The store is empty. Load patents with `claimrank index PATH`.")
        return Found(entries[:wanted], matches)

    def others(self, conditions: Sequence[Node], known: Sequence[Entry], each: int) -> list[Entry]:
        """The best matches under each condition, beyond the known ones. They need not share a word."""
        seen = [record.id for entry in known for record in entry.records]
        found: list[Head] = []
        for condition in conditions:
            new = Not(Has("id", (*seen, *(candidate.record.id for candidate in found))))
            found += self.store.matches(self._terms, narrowed(self.filters, condition, new), each).heads
        return self._entries(found)

    def readable(self, most: int) -> Node:
        """The condition for the best matches that have a text to read and a word of the claim."""
        own_words = self._terms and replace(self._terms, feedback={})
        ranked = self.store.ranked(own_words, narrowed(self.filters, READABLE), most)
        return Has("id", tuple(id for id, score in ranked if score))

    def _entries(self, candidates: Sequence[Head]) -> list[Entry]:
        entries = self._labelled(candidates)
        if not (self.request.collapse and entries):
            return entries
        families = self.store.families([entry.record for entry in entries])
        return collapsed(entries, families, self._qualifying, keep_first=self._sort != "relevance")

    def _qualifying(self, ids: list[str]) -> list[Entry]:
        among = narrowed(self.filters, Has("id", tuple(ids)))
        return self._labelled(self.store.matches(self._terms, among, len(ids), self._sort).heads)

    def _labelled(self, candidates: Sequence[Head]) -> list[Entry]:
        return labelled(candidates, self.subject.cutoff, self.request.published_only)
