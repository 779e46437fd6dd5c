"""What goes around the method: the keyword order first, several claims, and showing progress."""

import time
from collections.abc import Callable, Collection
from dataclasses import replace

from indexer.claims.sets import FullClaim
from indexer.query import Searches
from indexer.vectors.protocol import gist
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.context import admit, admit_search
from plugin_api.resources import Resources
from plugin_api.search import cost
from plugin_api.search.candidate import Candidate
from plugin_api.search.meaning import Meanings
from plugin_api.search.method import rank, rerank
from plugin_api.search.ordering import fuse
from plugin_api.search.paging import later_matches
from plugin_api.search.prefilter import Found, by_words, prefilter
from plugin_api.search.ranking import Ranking
from plugin_api.search.reading import Reading
from plugin_api.search.results import Results
from plugin_api.search.search import Search

REFINEMENT_SECONDS = 0.4

Show = Callable[[Ranking], None]


def result_of(
    request: SearchRequest,
    resources: Resources,
    searches: Searches | None = None,
    show: Callable[[SearchResult], None] | None = None,
) -> SearchResult:
    """`searches` says what a name such as S1 stands for. `show` gets each result before the last."""
    search = Search(request, resources.store, searches)
    results = Results(search)
    return results.of(run(search, resources, lambda ranking: show(results.of(ranking)) if show else None))


def run(search: Search, resources: Resources, show: Show = lambda _: None) -> Ranking:
    """The final ranking. Before that, `show` gets the keyword order and each refinement by the model."""
    request, subject = search.request, search.subject
    admit_search(matching := cost.of_matching(len(subject.queries), search.filters.keywords, search.store))
    found = prefilter(subject.words(), request.matches_needed, search)
    found_for_each = _for_each_claim(found, search)
    later = later_matches(found, search)
    ranking = Ranking(search, found, [by_words(own, search) for own in found_for_each], later)
    if not (request.reranks and (found.in_order or search.store.count(search.filters))):
        return ranking

    if request.sorts_all_matches:
        page = ranking.cut(request.offset, request.page_end)
        ranking = replace(ranking, by_claim=[page] * len(subject.queries))
    meanings = Meanings(resources, search.texts)
    readings = [reading_of(claim, meanings, search, resources) for claim in subject.queries]
    pieces = [
        reading.pieces_to_read([candidate.pieces for candidate in candidates if reading.can_read(candidate)])
        for reading, candidates in zip(readings, ranking.by_claim, strict=True)
    ]
    admit(sum(map(Reading.cost, readings, pieces)), matching)  # the clues and the meaning search again
    ranking = replace(
        ranking, model=resources.reranker.name, budget=sum(pieces), final=False, meanings=meanings
    )
    for number, (own, reading) in enumerate(zip(found_for_each, readings, strict=True)):
        show(ranking)
        reading = _showing(reading, ranking, number, show)
        # Under a date order nothing is ranked, and the model reads the page's hits to label them.
        ranked = (
            rerank(ranking.by_claim[number], reading)
            if request.sorts_all_matches
            else rank(own, reading, search)
        )
        ranking = ranking.with_claim(number, ranked)
    return replace(ranking, final=True)


def _for_each_claim(found: Found, search: Search) -> list[Found]:
    """Where several claims or parts of a disclosure are searched, each has matches of its own."""
    subject = search.subject
    if len(subject.queries) < 2 or search.request.sorts_all_matches:
        return [found] * max(len(subject.queries), 1)
    admit_search(cost.of_candidates(len(subject.queries) * len(found.in_order)))
    return [
        prefilter(subject.words(claim), search.request.candidate_limit, search) for claim in subject.queries
    ]


def reading_of(claim: FullClaim, meanings: Meanings, search: Search, resources: Resources) -> Reading:
    request, subject = search.request, search.subject
    page_ends = range(request.offset % request.top or request.top, request.page_end + 1, request.top)
    return Reading(
        resources.reranker,
        search.texts,
        meanings,
        claim.text,
        claim.limitation,
        request.score,
        request.budget,
        request.exhaustive,
        page_ends if request.exact else (),
        subject.language,
        [] if subject.has_own_text else list(map(gist, subject.liked)),
    )


def _showing(reading: Reading, ranking: Ranking, number: int, show: Show) -> Reading:
    """A reading that now and then shows the ranking, with its claim's candidates as they stand."""
    shown = time.monotonic()

    def on_progress(candidates: Collection[Candidate]) -> None:
        nonlocal shown
        if time.monotonic() - shown > REFINEMENT_SECONDS:
            show(ranking.with_claim(number, fuse(candidates, reading.fusion, reading.order_by)))
            shown = time.monotonic()

    return replace(reading, on_progress=on_progress)
