"""The first-stage score: BM25 on the claim's own words, from stored counts, so every engine ranks alike."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from indexer.stores.vectors import Vector, count_stems
from indexer.words import words

POOL = 300
"""How many of the engine's best are scored here."""
MAX_TERMS = 200
"""Over two fields, this leaves most of a cluster's 1,024 clauses to the keywords."""


@dataclass(frozen=True)
class Collection:
    documents: int
    length: float
    summary_length: float


def claim_terms(claim: str) -> dict[str, int]:
    return count_stems(words(claim))


def idf(frequency: int, documents: int) -> float:
    return math.log(1 + (documents - frequency + 0.5) / (frequency + 0.5))


def weigh(terms: Mapping[str, int], frequencies: Mapping[str, int], documents: int) -> dict[str, float]:
    weights = {t: math.sqrt(n) * idf(frequencies[t], documents) for t, n in terms.items() if frequencies[t]}
    return dict(sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:MAX_TERMS])


def score(
    weights: Mapping[str, float], vectors: Sequence[Vector], collection: Collection
) -> NDArray[np.float64]:
    columns = {term: column for column, term in enumerate(weights)}
    counts = np.zeros((len(vectors), 3, len(columns) + 1))
    for row, vector in zip(counts, vectors, strict=True):
        row[:, np.fromiter(map(columns.get, vector.stems, repeat(-1)), int, len(vector.stems))] = (
            vector.counts
        )
    lengths = np.array([vector.counts.sum(axis=1) for vector in vectors]).reshape(-1, 3)
    total = np.zeros(len(vectors))
    for zone, average, k1, b, share in (
        (0, collection.length, 4, 1, 1),
        (1, collection.summary_length, 1.2, 0.75, 0.4),
    ):
        tf = counts[:, zone, :-1]
        norm = k1 * (1 - b + b * lengths[:, zone, None] / max(average, 1)) + 1e-9
        bm25 = (tf / (tf + norm)) @ np.array(list(weights.values()))
        total += share * bm25 / max(bm25.max(initial=0), 1e-9)
    return total
