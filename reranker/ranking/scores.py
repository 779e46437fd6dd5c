"""A document's scores, from the probabilities of its pieces."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

Score = Literal["fused", "label", "sigmoid", "best"]
"""What documents can be ordered by."""

Signals = Mapping[str, float]
"""The numbers that are known of a document, by name."""


@dataclass(frozen=True)
class Sample:
    """The probabilities of the pieces read: those picked for their words, and a sample of the rest."""

    picked: Sequence[float]
    sampled: Sequence[float]
    total: int

    def mean(self, value: Callable[[float], float]) -> float:
        """Over all pieces. The sample stands for every piece not picked, so the picks do not inflate it."""
        if len(self.picked) + len(self.sampled) == self.total or not self.sampled:
            read = [*self.picked, *self.sampled]
            return math.fsum(map(value, read)) / len(read)
        rest = (self.total - len(self.picked)) * math.fsum(map(value, self.sampled)) / len(self.sampled)
        return (math.fsum(map(value, self.picked)) + rest) / self.total


def label(sample: Sample) -> float:
    """Share of pieces labelled relevant (Freunek and Bodmer 2021, equation 1)."""
    return sample.mean(lambda p: p > 0.5)


def sigmoid(sample: Sample) -> float:
    """Mean probability of the pieces (Freunek and Bodmer 2021, equation 2)."""
    return sample.mean(lambda p: p)


def best(sample: Sample) -> float:
    """The highest probability: it finds the isolated disclosure that the means treat as noise."""
    return max([*sample.picked, *sample.sampled])


def weighted(weights: Mapping[str, float], signals: Signals) -> float:
    """A signal that is not known counts as 0: a text sent by a caller has no citations."""
    return sum(weight * signals.get(name, 0) for name, weight in weights.items())


def logistic(logit: float) -> float:
    return 1 / (1 + math.exp(-max(logit, -700)))


def log_odds(probability: float) -> float:
    p = min(max(probability, 1e-9), 1 - 1e-9)
    return math.log(p / (1 - p))
