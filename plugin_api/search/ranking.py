"""The order of a search's hits. It does not depend on the page asked for, so each match comes once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from indexer.claims.sets import FullClaim
from plugin_api.search.candidate import Candidate
from plugin_api.search.meaning import NEAR, Meanings
from plugin_api.search.ordering import standings
from plugin_api.search.paging import Unloaded, loaded
from plugin_api.search.prefilter import Found
from plugin_api.search.search import Search


@dataclass(frozen=True)
class Ranking:
    search: Search
    found: Found
    by_claim: Sequence[list[Candidate]]
    """Each claim's candidates, in the order that they have so far. Keywords alone give one list."""
    later: Sequence[Unloaded] = ()
    """The matches after those that were found first, as far as the page needs them."""
    model: str | None = None
    budget: int | None = None
    """About how many pieces the model will read."""
    final: bool = True
    meanings: Meanings | None = None
    """None for a search that uses no model."""

    def with_claim(self, number: int, candidates: list[Candidate]) -> "Ranking":
        return replace(self, by_claim=[*self.by_claim[:number], candidates, *self.by_claim[number + 1 :]])

    @property
    def pairs(self) -> int:
        return sum(candidate.pairs for candidates in self.by_claim for candidate in candidates)

    @cached_property
    def candidates(self) -> list[Candidate]:
        """Those of all claims in one list, each under the claim for which it does best."""
        claims: list[FullClaim | None] = [*self.search.subject.queries] or [None]
        placed = [
            (-standing, replace(one, claim=claim))
            for claim, candidates in zip(claims, self.by_claim, strict=True)
            for standing, one in zip(self._standings(claim, candidates), candidates, strict=True)
        ]
        if len(claims) > 1:
            placed.sort(key=lambda pair: pair[0])
        best: dict[str, Candidate] = {}
        for _, candidate in placed:
            best.setdefault(candidate.family_id, candidate)
        return list(best.values())

    def _standings(self, claim: FullClaim | None, candidates: list[Candidate]) -> list[float]:
        """The parts of a disclosure do not take turns as claims do, since most say nothing technical."""
        subject, values = self.search.subject, standings(candidates, self.search.request.score)
        if not (subject.disclosure and claim):
            return values
        is_invention = claim not in subject.background
        if not self.model:
            return [one.lexical * (1 if is_invention else 0.5) for one in candidates]
        # A score only compares the candidates of one part. The label and the cosine mean the same in all.
        nearest = max([0.05, *(one.scores.get("embedding", 0) for one in candidates)])
        return [
            _comes_near(one) * (2 if is_invention else 1) + value * nearest
            for one, value in zip(candidates, values, strict=True)
        ]

    @cached_property
    def order(self) -> Sequence[Candidate | Unloaded]:
        """The candidates, and after them the other matches as the engine ordered them."""
        request = self.search.request
        matches: list[Candidate | Unloaded] = [*self.found.in_order, *self.later]
        if request.sorts_all_matches:
            read = {candidate.id: candidate for candidate in self.candidates}
            return [read.get(one.id, one) for one in matches]
        if request.sort != "relevance":
            return _by_date(self.candidates, newest_first=request.sort == "newest")
        if request.candidates:
            return self.candidates
        placed = {candidate.family_id for candidate in self.candidates}
        return [*self.candidates, *(one for one in matches if one.family_id not in placed)]

    def cut(self, start: int, end: int) -> list[Candidate]:
        """So much of the order, loaded."""
        return loaded(self.order[start:end], self.found, self.search)


def _by_date(candidates: Sequence[Candidate], *, newest_first: bool) -> list[Candidate]:
    """Undated documents come last."""
    dated = [(days[0], one) for one in candidates if (days := one.record.publication_days)]
    dated.sort(key=lambda pair: pair[0], reverse=newest_first)
    return [*(one for _, one in dated), *(one for one in candidates if not one.record.publication_days)]


def _comes_near(candidate: Candidate) -> bool:
    return candidate.match != "distant" if candidate.match else candidate.scores.get("embedding", 0) >= NEAR
