"""The search, from request to ranking. Searches, streams, evaluations and fits all run it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING

from indexer.claims.sets import FullClaim
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.search import SearchRequest
from plugin_api.context import admit
from plugin_api.search import cost
from plugin_api.search.candidates import find_candidates
from plugin_api.search.filters import Searches, search_filters
from plugin_api.search.ordering import Place, Ranked, merged, whole_order
from plugin_api.search.prefilter import Found, Prefilter
from plugin_api.search.reranking import Reading, rerank
from plugin_api.search.subject import Subject, resolve_search_subject
from plugin_api.search.texts import StoredTexts

if TYPE_CHECKING:
    from reranker.ranking.reranker import Reranker


def run(
    request: SearchRequest,
    store: StoreReader,
    load_reranker: Callable[[], "Reranker"],
    searches: Searches | None = None,
) -> Iterator["Search"]:
    """The keyword order first, and then each refinement by the model. The last is final."""
    subject = resolve_search_subject(request, store)
    filters = search_filters(request, subject, store, searches)
    admit(cost.of_keywords(filters.keywords, store))
    prefilter = Prefilter(store, request, subject, filters, subject.words())
    found = prefilter.first(request.matches_needed)
    claims = _each_claim(prefilter, found)
    by_words = [Ranked.by_words(claim, own.entries[: request.candidate_limit]) for claim, _, own in claims]
    search = Search(request, subject, filters, found, StoredTexts(store), by_words)
    if not (request.reranks and subject.english and found.entries):
        yield search
        return

    reranker = load_reranker()
    readings = [Reading.asked_for(request, claim, reranker) for claim in subject.claims]
    pieces = [
        r.pieces_to_read([*w.candidates.piece_counts().values()])
        for r, w in zip(readings, by_words, strict=True)
    ]
    admit(sum(map(cost.of_claim, readings, pieces)))
    search = replace(search, model=reranker.name, budget=sum(pieces), unfinished=len(claims))
    yield search

    for number, (claim, own_prefilter, own) in enumerate(claims):
        candidates = find_candidates(own_prefilter, own, reranker.fusion)
        search.texts.expect(candidates.piece_counts())
        for ranking in rerank(readings[number], candidates.documents, search.texts):
            search = search.with_ranking(number, Ranked(claim, candidates, ranking))
            yield search


def _each_claim(prefilter: Prefilter, found: Found) -> list[tuple[FullClaim | None, Prefilter, Found]]:
    """Where several claims are searched, each has matches of its own."""
    store, request, subject = prefilter.store, prefilter.request, prefilter.subject
    if len(subject.claims) < 2:
        return [(subject.claim, prefilter, found)]
    admit(cost.of_candidates(len(subject.claims) * len(found.entries)))
    own = [Prefilter(store, request, subject, prefilter.filters, subject.words(c)) for c in subject.claims]
    return [(c, p, p.first(request.candidate_limit)) for c, p in zip(subject.claims, own, strict=True)]


@dataclass(frozen=True)
class Search:
    """A search as it stands after one of its stages."""

    request: SearchRequest
    subject: Subject
    filters: Filters
    found: Found
    texts: StoredTexts
    rankings: Sequence[Ranked]
    """One for each claim."""
    model: str | None = None
    budget: int | None = None
    """About how many pieces the model will read."""
    unfinished: int = 0
    """The claims that the model has yet to finish."""

    @cached_property
    def candidates(self) -> list[Place]:
        return merged(self.rankings, self.request.score)

    @cached_property
    def order(self) -> list[Place]:
        return whole_order(self.candidates, self.found.entries, self.request)

    @property
    def pairs(self) -> int:
        return sum(one.ranking.pairs for one in self.rankings)

    def with_ranking(self, number: int, ranked: Ranked) -> "Search":
        rankings = [*self.rankings[:number], ranked, *self.rankings[number + 1 :]]
        return replace(self, rankings=rankings, unfinished=self.unfinished - ranked.ranking.final)
