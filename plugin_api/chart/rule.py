"""From the evidence for a passage to a cell's status."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from plugin_api.api.chart import Status
from plugin_api.chart.matching import ExcerptMatch
from reranker.ranking.scores import logistic


@dataclass(frozen=True)
class Rule:
    """A logistic regression on a match's evidence, and the scores from which it is found and possible."""

    weights: dict[str, float]
    bias: float
    found: float
    possible: float

    def score(self, match: ExcerptMatch) -> float:
        score = logistic(
            self.bias + sum(weight * match.evidence[name] for name, weight in self.weights.items())
        )
        # "Not found" would be plainly wrong beside a sentence that has every word of the element.
        return max(score, self.found) if match.verbatim else score

    def status(self, match: ExcerptMatch) -> Status:
        score, outcomes = self.score(match), {value.outcome for value in match.values}
        if score < self.possible:
            return "not found"
        if "conflicts" in outcomes:
            return "conflicts"
        in_full = outcomes <= {"overlaps"} and not match.lacks_antecedents
        return "found" if score >= self.found and in_full else "possible"

    def best(self, matches: Sequence[ExcerptMatch]) -> ExcerptMatch:
        """Between passages of equal standing, the document's own teaching comes before its background."""

        def merit(match: ExcerptMatch) -> tuple[int, bool, float]:
            # A rule that gives the model no weight still lets it break a near tie.
            nudge = 0 if "model" in self.weights else 0.05 * logistic(match.evidence["model"])
            return self.standing(match), not match.passage.background, self.score(match) + nudge

        return max(matches, key=merit)

    def standing(self, match: ExcerptMatch) -> int:
        """A passage that may agree with the element's values outranks one that conflicts with them."""
        status = self.status(match)
        if status == "possible":
            may_agree = bool(match.values) and all(v.overlap or v.outcome == "overlaps" for v in match.values)
            return 3 if may_agree else 1
        return {"found": 4, "conflicts": 2}.get(status, 0)


@cache
def fitted_rule(*, shipped_model: bool) -> Rule:
    """Written by benchmarks/chart_threshold.py.

    Another model's scores are on an unknown scale, so its rule weighs only the words and the embedding.
    """
    rules = json.loads(files(__package__).joinpath("threshold.json").read_text())
    return Rule(**rules["shipped model" if shipped_model else "other models"])
