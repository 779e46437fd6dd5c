"""How close a document is to the claim, judged by itself and not by its rank."""

from dataclasses import dataclass
from typing import Literal

from reranker.ranking.scores import Signals, weighted

Match = Literal["close", "related", "distant"]

CLOSENESS = ("embedding", "best", "coverage", "summary_agrees")
"""Each depends on the claim and the document alone."""


@dataclass(frozen=True)
class Closeness:
    weights: dict[str, float]
    close: float
    related: float
    """The least weighted sum for each of the two labels."""

    def level(self, signals: Signals) -> float:
        return weighted(self.weights, signals)

    def match(self, signals: Signals) -> Match:
        level = self.level(signals)
        return "close" if level >= self.close else "related" if level >= self.related else "distant"
