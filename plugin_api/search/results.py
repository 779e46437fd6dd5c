"""The result of a search: one page of hits, and the record of what was searched."""

from collections.abc import Iterator
from functools import cached_property, lru_cache

from indexer.query.tree import Has
from indexer.records.scheme import titles
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.search import HITS_FOR_GROUPS, Facet, SearchResult
from plugin_api.search.facets import facets, main_groups
from plugin_api.search.filters import in_words, listed
from plugin_api.search.hits import HitWriter
from plugin_api.search.pipeline import Search
from plugin_api.search.searched_patent import describe_patent


class Results:
    """Builds each result of one search. What its refinements share is looked up once."""

    def __init__(self, search: Search, store: StoreReader) -> None:
        self._store, self._request, self._subject = store, search.request, search.subject
        self._hits = HitWriter(search)
        self._patent = describe_patent(search.subject, store)
        self._unclassified = store.unclassified(search.filters)
        self._facets_of = lru_cache(1)(self._count_facets)

    def build(self, search: Search) -> SearchResult:
        request, subject, matches = self._request, self._subject, search.found.matches
        hits = self._hits.page(search)
        read = [place.evidence for place in search.candidates if place.evidence.probabilities]
        groups = main_groups([place.entry.record for place in search.order[:HITS_FOR_GROUPS]])
        counted = self._facets(search)
        codes = [code for hit in hits for code in (*hit.cpc, *hit.ipc)] + [group.code for group in groups]
        codes += [facet.value for facet in (counted or {}).get("cpc", ())]
        codes += [code.removesuffix("/exact") for code in (*request.cpc, *request.ipc)]
        return SearchResult(
            matched=max(matches.total, len(search.order)),
            matched_more=matches.more,
            has_more=len(search.order) > request.page_end,
            candidates=_ranked(search),
            reranked=len(read),
            pairs=search.pairs,
            budget=search.budget,
            model=search.model,
            query=str(search.filters.keywords) if search.filters.keywords else None,
            filters=in_words(request, subject),
            claim=subject.searched_claim(),
            claims=[shown for claim in subject.claims if (shown := subject.searched_claim(claim))],
            other_claims=list(subject.other_claims),
            nothing_close=bool(read) and not search.unfinished and all(e.match != "close" for e in read),
            before=search.filters.before,
            patent=self._patent,
            unclassified=self._unclassified,
            not_in_store=self._absent,
            main_groups=groups,
            facets=counted,
            class_titles=titles(list(dict.fromkeys(codes))),
            warnings=[*subject.warnings, *matches.notes, *self._warnings(search)],
            final=not search.unfinished,
            hits=hits,
        )

    def _facets(self, search: Search) -> dict[str, list[Facet]] | None:
        if not self._request.facets:
            return None
        if not self._request.has_text:
            return facets(search.found.matches.facets)
        return self._facets_of(frozenset(place.entry.record.id for place in search.candidates))

    def _count_facets(self, ids: frozenset[str]) -> dict[str, list[Facet]]:
        return facets(
            self._store.matches(None, Filters(keywords=Has("id", tuple(ids))), 0, facets=True).facets
        )

    @cached_property
    def _absent(self) -> list[str]:
        ids = self._request.within or []
        stored = self._store.resolve(ids) if ids else {}
        return [id for id in dict.fromkeys(ids) if id not in stored]

    def _warnings(self, search: Search) -> Iterator[str]:
        request = self._request
        if self._absent:
            yield f"Not in the store, so not searched: {listed(self._absent)}."
        if count := self._unclassified:
            records = "1 record that has" if count == 1 else f"{count:,} records that have"
            yield f"The class filter passed over {records} no class."
        ranked = len(search.candidates)
        if (request.exact or request.exhaustive) and ranked < min(request.page_end, len(search.order)):
            yield f"Only the {ranked:,} candidates are read. To read the later hits, ask for more candidates."


def _ranked(search: Search) -> int:
    """Without the model the engine ranks the candidates, and only those up to the page are fetched."""
    request, fetched = search.request, len(search.candidates)
    if search.model or fetched != request.matches_needed:
        return fetched
    return min(search.found.matches.total, request.candidate_limit or fetched)
