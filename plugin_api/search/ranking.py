"""The order of a search's hits. It does not depend on the page asked for, so each match comes once."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from indexer.claims.sets import FullClaim
from plugin_api.search.candidate import Candidate
from plugin_api.search.meaning import Meanings
from plugin_api.search.ordering import standings
from plugin_api.search.prefilter import Found
from plugin_api.search.search import Search


@dataclass(frozen=True)
class Ranking:
    search: Search
    found: Found
    by_claim: Sequence[list[Candidate]]
    """Each claim's candidates, in the order that they have so far. Keywords alone give one list."""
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
            for standing, one in zip(self._standings(candidates), candidates, strict=True)
        ]
        if len(claims) > 1:
            placed.sort(key=lambda pair: pair[0])
        best: dict[str, Candidate] = {}
        for _, candidate in placed:
            best.setdefault(candidate.family_id, candidate)
        return list(best.values())

    def _standings(self, candidates: list[Candidate]) -> list[float]:
        """The parts of a disclosure do not take turns as claims do, since most say nothing technical."""
        if self.search.subject.disclosure and not self.model:
            return [one.lexical for one in candidates]
        return standings(candidates, self.search.request.score)

    @cached_property
    def order(self) -> list[Candidate]:
        """The candidates, and after them the other matches as the engine ordered them."""
        request = self.search.request
        if request.sorts_all_matches:
            read = {candidate.id: candidate for candidate in self.candidates}
            return [read.get(one.id, one) for one in self.found.in_order]
        if request.sort != "relevance":
            return _by_date(self.candidates, newest_first=request.sort == "newest")
        if request.candidates:
            return self.candidates
        placed = {candidate.family_id for candidate in self.candidates}
        return [*self.candidates, *(one for one in self.found.in_order if one.family_id not in placed)]


def _by_date(candidates: Sequence[Candidate], *, newest_first: bool) -> list[Candidate]:
    """Undated documents come last."""
    dated = [(days[0], one) for one in candidates if (days := one.record.publication_days)]
    dated.sort(key=lambda pair: pair[0], reverse=newest_first)
    return [*(one for _, one in dated), *(one for one in candidates if not one.record.publication_days)]
