"""The stages that order candidates: before the model has read them, and after."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import pairwise

from plugin_api.search.candidate import Candidate
from plugin_api.search.meaning import NEAR
from reranker.ranking.fusion import Fusion
from reranker.ranking.scores import Score

# Bare titles score high on words. However many there are, so many texts are among the candidates.
LEAST_TEXTS = 25
SURE, LIKELY = 0.95, 0.5
"""Probabilities that a piece discloses the claim."""
VERY_NEAR = 0.6
"""A cosine that few texts on another invention reach."""
_LEAST_ROOM = 0.01


def by_promise(candidates: Sequence[Candidate], fusion: Fusion) -> list[Candidate]:
    """The first-stage order, in which they are read."""
    return sorted(candidates, key=lambda candidate: -fusion.before_reading(candidate.signals))


def most_promising(candidates: Sequence[Candidate], limit: int | None, fusion: Fusion) -> list[Candidate]:
    """The best so many, where the best that have a text come before all others."""
    ranked = by_promise(candidates, fusion)
    texts = [candidate.id for candidate in ranked if candidate.readable][:LEAST_TEXTS]
    texts_first = sorted(ranked, key=lambda candidate: candidate.id not in texts)
    kept = {candidate.id for candidate in texts_first[:limit]}
    return [candidate for candidate in ranked if candidate.id in kept]


def fuse(candidates: Collection[Candidate], fusion: Fusion, order_by: Score) -> list[Candidate]:
    """Weighs the signals of those that were read, and gives all candidates one order."""
    most_of_records = max((fusion.of_records(candidate.signals) for candidate in candidates), default=0)

    def fused(one: Candidate) -> Candidate:
        match = fusion.closeness.match(one.signals) if "embedding" in one.scores else None
        score = fusion.after_reading(one.signals, most_of_records)
        return replace(one.adding(scores={"fused": score}), match=match)

    weighed = [fused(one) if one.probabilities else one for one in candidates]
    ranked = _titles_below_disclosures(by_score(by_promise(weighed, fusion), order_by))
    return sorted(ranked, key=lambda one: one.settled_at)


def by_score(candidates: Sequence[Candidate], name: Score) -> list[Candidate]:
    """Those that were read change places among themselves. Each of the others keeps its place.

    Equation 1 ties often. Equation 2 breaks the ties, so that the model alone decides.
    """
    read = [one for one in candidates if one.probabilities]
    best_first = iter(sorted(read, key=lambda one: (-one.scores[name], -one.scores["sigmoid"])))
    return [next(best_first) if one.probabilities else one for one in candidates]


def standings(ranked: Sequence[Candidate], name: Score) -> list[float]:
    """A value from 0 to 1 for each: its score or, if it was not read, one between its neighbours' scores."""
    scored = [(place, one.scores[name]) for place, one in enumerate(ranked) if name in one.scores]
    scored.append((len(ranked), 0.0))
    # Above the first that was read, there is the more room the nearer the leader is in meaning.
    room = max(ranked[0].scores.get("embedding", 0), _LEAST_ROOM) if ranked else 0
    ceiling = scored[0][1] + (1 - scored[0][1]) * room
    values = [
        above + (below - above) * (place - start) / (end - start)
        for (start, above), (end, below) in pairwise([(-1, ceiling), *scored])
        for place in range(start, end)
    ]
    return values[1:]


def _titles_below_disclosures(ranked: Sequence[Candidate]) -> list[Candidate]:
    """A bare title discloses nothing, however well its words match. The best text needs the least proof."""
    texts = [(place, one) for place, one in enumerate(ranked) if not one.is_bare_title]
    disclosing = [place for place, one in texts if one.match == "close" or _reaches(one, SURE, VERY_NEAR)]
    disclosing += [place for place, one in texts[:1] if _reaches(one, LIKELY, NEAR)]
    end = max(disclosing, default=0) + 1
    return [*sorted(ranked[:end], key=lambda one: one.is_bare_title), *ranked[end:]]


def _reaches(text: Candidate, probability: float, cosine: float) -> bool:
    """By its best piece or, if it was not read, by its meaning."""
    if text.probabilities:
        return text.scores["best"] > probability
    return text.scores.get("embedding", 0) >= cosine
