"""Fitting the fusion's weights to judged rankings."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import brentq, minimize
from scipy.special import expit, log_softmax

from reranker.errors import TrainingError
from reranker.ranking.closeness import CLOSENESS, Closeness
from reranker.ranking.fusion import RECORDS
from reranker.ranking.scores import Signals, weighted

# Of the squared weights, in units of each signal's spread. It keeps signals that say the same from
# trading large weights on a few topics.
PENALTY = 0.01
# The share of the fitted topics whose best wrong document may be called close. Other topics have a few more.
WRONGLY_CLOSE = 0.05
# The share of all relevant documents that may be called distant.
WRONGLY_DISTANT = 0.1


@dataclass(frozen=True)
class Judged:
    """One topic's candidates, best first."""

    task: int
    signals: list[Signals]
    relevant: list[bool]

    def those(self, *, relevant: bool) -> list[Signals]:
        return [
            signals for signals, it_is in zip(self.signals, self.relevant, strict=True) if it_is == relevant
        ]


def fit_weights(topics: Sequence[Judged], names: Sequence[str]) -> dict[str, float]:
    """Weights, none negative, that make the relevant candidates likeliest under a softmax.

    Each task counts the same. It has a temperature of its own, so that an easy task and a hard one can
    agree on the weights.
    """
    topics = [topic for topic in topics if any(topic.relevant) and not all(topic.relevant)]
    if not topics:
        raise TrainingError("No topic has both a relevant and another document among its candidates.")
    matrices = [
        np.array([[signals.get(name, 0) for name in names] for signals in topic.signals]) for topic in topics
    ]
    matrices = [matrix - matrix.mean(axis=0) for matrix in matrices]
    spread = np.maximum(np.concatenate(matrices).std(axis=0), 1e-6)
    sizes = Counter(topic.task for topic in topics)
    tasks = {task: column for column, task in enumerate(sorted({topic.task for topic in topics}))}

    def loss(values: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        weights, heats = values[: len(names)], values[len(names) :]
        scales = np.exp(heats - heats.mean())
        total, by_weight, by_heat = 0.0, np.zeros(len(names)), np.zeros(len(tasks))
        for topic, matrix in zip(topics, matrices, strict=True):
            scaled = matrix / spread * scales[tasks[topic.task]]
            target, logs = np.array(topic.relevant) / sum(topic.relevant), log_softmax(scaled @ weights)
            share = 1 / (sizes[topic.task] * len(tasks))
            total -= share * target @ logs
            slope = share * (np.exp(logs) - target) @ scaled
            by_weight += slope
            by_heat[tasks[topic.task]] += slope @ weights
        slopes = [by_weight + 2 * PENALTY * weights, by_heat - by_heat.mean()]
        return float(total + PENALTY * weights @ weights), np.concatenate(slopes)

    start = np.array([0.5] * len(names) + [0.0] * len(tasks))
    fitted = minimize(loss, start, jac=True, bounds=[(0, None)] * len(names) + [(-2, 2)] * len(tasks)).x
    return {
        name: round(float(weight), 4)
        for name, weight in zip(names, fitted[: len(names)] / spread, strict=True)
    }


def fit_offset(topics: Sequence[Judged], weights: dict[str, float]) -> float:
    """Puts the relevant candidates' mean fused score at 0.5, by their texts alone. It changes no order."""
    weights = {name: weight for name, weight in weights.items() if name not in RECORDS}
    sums = [weighted(weights, signals) for topic in topics for signals in topic.those(relevant=True)]
    offset = brentq(lambda shift: expit(np.add(sums, shift)).mean() - 0.5, -max(sums) - 1, 1 - min(sums))
    return round(float(offset), 4)


def fit_closeness(disclosing: Sequence[Judged], topics: Sequence[Judged]) -> Closeness:
    """A logistic regression that tells a document which discloses the claim from the best wrong one.

    In `disclosing`, relevant means the same invention. All the `topics` set where `related` ends.
    """
    right = [signals for topic in disclosing for signals in topic.those(relevant=True)]
    wrong = [signals for topic in disclosing for signals in topic.those(relevant=False)[:1]]
    if not (right and wrong):
        raise TrainingError("The model read no relevant document, or no other, in the first task.")
    matrix = np.array([[signals[name] for name in CLOSENESS] for signals in (*right, *wrong)])
    spread, signs = np.maximum(matrix.std(axis=0), 1e-6), np.repeat([1, -1], [len(right), len(wrong)])
    scaled = (matrix - matrix.mean(axis=0)) / spread

    def loss(values: NDArray[np.float64]) -> float:
        margins = signs * (scaled @ values[1:] + values[0])
        return float(np.logaddexp(0, -margins).mean() + PENALTY * values[1:] @ values[1:])

    fitted = minimize(
        loss, np.zeros(1 + len(CLOSENESS)), bounds=[(None, None)] + [(0, None)] * len(CLOSENESS)
    ).x
    weights = {name: round(float(w), 4) for name, w in zip(CLOSENESS, fitted[1:] / spread, strict=True)}
    relevant = [signals for topic in topics for signals in topic.those(relevant=True)]
    close, related = (
        round(float(np.quantile([weighted(weights, signals) for signals in documents], share)), 4)
        for documents, share in ((wrong, 1 - WRONGLY_CLOSE), (relevant, WRONGLY_DISTANT))
    )
    return Closeness(weights, close, min(related, close))
