"""From the evidence for a passage to a cell's status."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from plugin_api.api.chart import Status
from plugin_api.chart.matching import Match
from reranker.ranking.scores import logistic


@dataclass(frozen=True)
class Rule:
    """A logistic regression on a match's evidence, and the scores from which it is found and possible."""

    weights: dict[str, float]
    bias: float
    found: float
    possible: float

    def score(self, match: Match) -> float:
        score = logistic(self.bias + sum(w * match.evidence[name] for name, w in self.weights.items()))
        # "Not found" would be plainly wrong beside a sentence that has every word of the element.
        if score < self.found and match.verbatim:
            return max(score, self.found if match.in_a_row else self.possible)
        return score

    def status(self, match: Match) -> Status:
        score, outcomes = self.score(match), {value.outcome for value in match.values}
        if score < self.possible:
            return "not found"
        is_sure = score >= self.found and not match.doubts
        if match.says_opposite or (is_sure and "conflicts" in outcomes and not match.reading.is_terse):
            return "conflicts"
        return "found" if is_sure and outcomes <= {"overlaps"} else "possible"

    def best(self, matches: Sequence[Match]) -> Match:
        """Of equal standing, the own teaching comes before the background, and the body before a claim."""
        return max(
            matches, key=lambda m: (self._standing(m), not m.passage.background, m.in_body, self.score(m))
        )

    def _standing(self, match: Match) -> int:
        """A passage that may agree with the element's values outranks one that conflicts with them."""
        status = self.status(match)
        if status == "possible":
            return 3 if match.values and all(value.overlap for value in match.values) else 1
        return {"found": 4, "conflicts": 2}.get(status, 0)


@cache
def fitted_rule(*, shipped_model: bool) -> Rule:
    """Written by benchmarks/chart_threshold.py.

    Another model's scores are on an unknown scale, so its rule weighs the embedding in their place.
    """
    rules = json.loads(files(__package__).joinpath("threshold.json").read_text())
    return Rule(**rules["shipped model" if shipped_model else "other models"])
