"""The result of a search: one page of hits, and the record of what was searched."""

from collections.abc import Iterator
from functools import cached_property

from indexer.query.tree import Has
from indexer.records.scheme import titles
from indexer.stores.protocol import Filters
from plugin_api.api.search import HITS_FOR_GROUPS, Facet, SearchedPatent, SearchResult
from plugin_api.search.facets import facets, main_groups
from plugin_api.search.hits import HitWriter
from plugin_api.search.nothing_close import nothing_close
from plugin_api.search.ranking import Ranking
from plugin_api.search.search import Search
from plugin_api.search.searched_patent import describe_patent


class Results:
    """Builds each result of one search. What its refinements share is looked up once."""

    def __init__(self, search: Search) -> None:
        self._search, self._request, self._subject = search, search.request, search.subject
        self._hits = HitWriter(search)

    def of(self, ranking: Ranking) -> SearchResult:
        request, subject, filters = self._request, self._subject, self._search.filters
        matches, hits, counted = ranking.found.matches, self._hits.page(ranking), self._facets(ranking)
        read = [candidate for candidate in ranking.candidates if candidate.probabilities]
        groups = main_groups([candidate.record for candidate in ranking.cut(0, HITS_FOR_GROUPS)])
        codes = [code for hit in hits for code in (*hit.cpc, *hit.ipc)] + [group.code for group in groups]
        codes += [facet.value for facet in (counted or {}).get("cpc", ())]
        codes += [code.removesuffix("/exact") for code in (*request.cpc, *request.ipc)]
        without_vector = ranking.meanings.without_vector if ranking.meanings else 0
        in_words = self._filters_in_words()
        note = nothing_close(ranking, in_words, without_vector)
        return SearchResult(
            matched=max(matches.total, len(ranking.order)),
            matched_more=matches.more,
            has_more=len(ranking.order) > request.page_end,
            candidates=_count_ranked(ranking),
            reranked=len(read),
            pairs=ranking.pairs,
            budget=ranking.budget,
            model=ranking.model,
            query=str(filters.keywords) if filters.keywords else None,
            filters=in_words,
            claim=subject.searched_claim(),
            claims=[shown for claim in subject.claims if (shown := subject.searched_claim(claim))],
            other_claims=list(subject.other_claims),
            nothing_close=bool(note),
            nothing_close_note=note,
            without_vector=without_vector,
            before=filters.before,
            patent=self._patent,
            unclassified=self._unclassified,
            not_in_store=self._search.not_in_store,
            cited_not_in_store=self._hits.citations.not_in_store,
            main_groups=groups,
            facets=counted,
            class_titles=titles(list(dict.fromkeys(codes))),
            warnings=[*subject.warnings, *matches.notes, *self._warnings(ranking)],
            final=ranking.final,
            hits=hits,
        )

    @cached_property
    def _patent(self) -> SearchedPatent | None:
        return describe_patent(self._subject, self._search.store)

    @cached_property
    def _unclassified(self) -> int:
        return self._search.store.unclassified(self._search.filters)

    def _facets(self, ranking: Ranking) -> dict[str, list[Facet]] | None:
        if not self._request.facets:
            return None
        if not self._request.ranks_candidates:
            return facets(ranking.found.matches.facets)
        among = Filters(keywords=Has("id", tuple(candidate.id for candidate in ranking.candidates)))
        return facets(self._search.store.matches(None, among, 0, facets=True).facets)

    def _filters_in_words(self) -> list[str]:
        request, patents = self._request, [self._subject.patent, *self._subject.against[:1]]
        named = {
            "IPC": " or ".join(request.ipc),
            "CPC": " or ".join(request.cpc),
            "published before" if request.published_only else "before": self._search.filters.before,
            "added since": request.added_since,
            "within": request.within is not None and f"a list of {len(request.within):,}",
            "like": ", ".join(request.like),
            "without": listed(request.exclude),
            "without the family of": " and ".join(patent.id for patent in patents if patent),
        }
        return [f"{name} {value}" for name, value in named.items() if value]

    def _warnings(self, ranking: Ranking) -> Iterator[str]:
        if absent := self._search.not_in_store:
            yield f"Not in the store, so not searched: {listed(absent)}."
        if count := self._unclassified:
            records = "1 record that has" if count == 1 else f"{count:,} records that have"
            yield f"The class filter passed over {records} no class."
        if meanings := ranking.meanings:
            if (count := meanings.without_vector) and not meanings.lost:
                records = "1 record has" if count == 1 else f"{count:,} records have"
                yield f"{records} no vector yet, and cannot be found by meaning. Run `claimrank embed`."
            yield from meanings.lost
        ranked = len(ranking.candidates)
        if (
            self._request.reads_in_full
            and self._request.ranks_candidates
            and ranked < min(self._request.page_end, len(ranking.order))
        ):
            yield f"Only the {ranked:,} candidates are read. To read the later hits, ask for more candidates."


def listed(ids: list[str], most: int = 20) -> str:
    return ", ".join(ids[:most]) + (f" and {len(ids) - most:,} more" if ids[most:] else "")


def _count_ranked(ranking: Ranking) -> int:
    """Without the model the engine ranks the candidates, and only those up to the page are fetched."""
    request, fetched = ranking.search.request, len(ranking.candidates)
    if ranking.model or fetched != request.matches_needed:
        return fetched
    return min(ranking.found.matches.total, request.candidate_limit or fetched)
