"""The order of a search's hits. It does not depend on the page asked for, so each match comes once."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from indexer.claims.sets import FullClaim
from plugin_api.api.search import Score, SearchRequest, Sort
from plugin_api.search.candidates import Candidates
from plugin_api.search.entries import Entry
from plugin_api.search.reranking import Ranking
from reranker.ranking.examination import Evidence


@dataclass(frozen=True)
class Ranked:
    """One claim's candidates, in the order that they have so far."""

    claim: FullClaim | None
    candidates: Candidates
    ranking: Ranking

    @classmethod
    def by_words(cls, claim: FullClaim | None, entries: Sequence[Entry]) -> "Ranked":
        ranking = Ranking([Evidence(entry.record.id) for entry in entries])
        return cls(claim, Candidates.by_words(entries), ranking)


@dataclass(frozen=True)
class Place:
    entry: Entry
    evidence: Evidence
    claim: FullClaim | None = None
    reasons: Sequence[str] = ()


def merged(rankings: Sequence[Ranked], by: Score) -> list[Place]:
    """The candidates of all claims in one list, each under the claim for which it does best."""
    places = [
        (rank, Place(one.candidates.entries[e.key], e, one.claim, one.candidates.reasons.get(e.key, ())))
        for one in rankings
        for rank, e in enumerate(one.ranking.evidence)
    ]
    if len(rankings) > 1:
        places.sort(
            key=lambda pair: (not pair[1].evidence.probabilities, -(pair[1].evidence.score(by) or 0), pair[0])
        )
    best: dict[str, Place] = {}
    for _, place in places:
        best.setdefault(place.entry.key, place)
    return list(best.values())


def whole_order(candidates: Sequence[Place], matches: Sequence[Entry], request: SearchRequest) -> list[Place]:
    """The candidates, and after them the other matches as the engine ordered them."""
    if request.has_text and request.sort != "relevance":
        return _by_date(candidates, request.sort)
    if request.candidates:
        return list(candidates)
    placed = {place.entry.key for place in candidates}
    return [*candidates, *(Place(e, Evidence(e.record.id)) for e in matches if e.key not in placed)]


def _by_date(places: Sequence[Place], sort: Sort) -> list[Place]:
    """Undated documents come last."""
    days = [(place.entry.record.publication_days, place) for place in places]
    dated: list[tuple[date, Place]] = [(span[0], place) for span, place in days if span]
    dated.sort(key=lambda pair: pair[0], reverse=sort == "newest")
    return [*(place for _, place in dated), *(place for span, place in days if not span)]
