"""The stages that order candidates: before the model has read them, and after."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from plugin_api.search.candidate import Candidate
from reranker.ranking.fusion import Fusion
from reranker.ranking.scores import Score

# Bare titles score high on words. However many there are, so many texts are among the candidates.
LEAST_TEXTS = 25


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
    """Weighs the signals of those that were read, and puts them first. The others keep their order."""
    most_of_records = max((fusion.of_records(candidate.signals) for candidate in candidates), default=0)

    def fused(one: Candidate) -> Candidate:
        score = fusion.after_reading(one.signals, most_of_records)
        return replace(one.adding(scores={"fused": score}), match=fusion.closeness.match(one.signals))

    return by_score([fused(one) if one.probabilities else one for one in candidates], order_by)


def by_score(candidates: Sequence[Candidate], name: Score) -> list[Candidate]:
    """Equation 1 ties often. Equation 2 breaks the ties, so that the model alone decides."""

    def place(one: Candidate) -> tuple[float, bool, float, float]:
        return one.settled_at, not one.probabilities, -one.scores.get(name, 0), -one.scores.get("sigmoid", 0)

    return sorted(candidates, key=place)
