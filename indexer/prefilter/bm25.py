"""The first-stage score: BM25 on the claim's own words, from stored counts, so every engine ranks alike.

The engine's stock BM25 only chooses the pool that is scored here. docs/prefilter.md has the measurements.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from indexer.prefilter.stem_counts import OPENING_WORDS, Counts, Vector, as_text, count_stems
from indexer.prefilter.terms import without_numerals
from indexer.words import fold

POOL = 300
# Over two fields, this leaves most of a cluster's 1,024 clauses to the keywords.
MAX_TERMS = 150

FEEDBACK_DOCUMENTS = 20
FEEDBACK_TERMS = 40
FEEDBACK_SHARE = 0.6
# A document that scores this share less than the best has 1/e of its say, so a clear winner stays first.
FEEDBACK_FALLOFF = 0.15

Weights = Mapping[int, float]
Scores = NDArray[np.float64]

_OPENING_LENGTH = 0.65 * OPENING_WORDS  # the rest are function words


@dataclass(frozen=True)
class Collection:
    documents: int
    length: float
    summary_length: float
    """Means, in stems."""
    frequencies: Callable[[Sequence[str]], Sequence[int]]

    def weigh(self, terms: Weights, most: int) -> dict[int, float]:
        """The heaviest terms that some record has, each times its inverse document frequency."""
        stems = list(_heaviest(terms, 10 * most))
        found = zip(stems, self.frequencies(as_text(stems).split()), strict=True)
        idf = {stem: math.log(1 + (max(self.documents - n, 0) + 0.5) / (n + 0.5)) for stem, n in found if n}
        return _heaviest({stem: terms[stem] * idf[stem] for stem in idf}, most)


def claim_terms(claim: str) -> dict[int, float]:
    """Stems by the square root of their count, without reference numerals and the wording of every claim."""
    counts = count_stems(fold(without_numerals(claim)))
    return {stem: math.sqrt(count) for stem, count in counts.tolist()}


def boosts(terms: Weights, weights: Weights) -> dict[tuple[str, str], float]:
    """The engine's query for the pool. The engine adds the inverse document frequency itself."""
    shares = {"stems": 1.0, "summary": 0.25}
    return {(f, as_text([stem])): share * terms[stem] for stem in weights for f, share in shares.items()}


def score(weights: Weights, vectors: Sequence[Vector], collection: Collection) -> Scores:
    """Each part is scaled by its best document, and the sum by the best BM25 of a whole text."""
    if not vectors:
        return np.zeros(0)
    wholes, summaries, openings = (_Zone(zone) for zone in zip(*vectors, strict=True))
    # A patent repeats what it is about hundreds of times, so its counts must saturate late.
    on_whole_text = partial(wholes.bm25, k1=6, b=0.9, mean_length=collection.length)
    whole = on_whole_text(weights)
    if not whole.any():
        return whole
    summary = summaries.bm25(weights, k1=1.2, b=0.75, mean_length=collection.summary_length)
    opening = openings.bm25(weights, k1=2, b=0.75, mean_length=_OPENING_LENGTH)
    first = _scaled(_scaled(whole) + 0.3 * _scaled(summary) + 0.15 * _scaled(opening))
    feedback = on_whole_text(collection.weigh(_feedback_terms(vectors, first), FEEDBACK_TERMS))
    return _scaled(first + FEEDBACK_SHARE * _scaled(feedback)) * float(whole.max())


class _Zone:
    """The counts of one part of many records, end to end."""

    def __init__(self, records: Sequence[Counts]) -> None:
        self.stems = np.concatenate([record["stem"] for record in records])
        self.counts = np.concatenate([record["count"] for record in records])
        self.ends = np.cumsum([len(record) for record in records])
        self.lengths = np.array([record["count"].sum() for record in records], float)

    def bm25(self, weights: Weights, k1: float, b: float, mean_length: float) -> Scores:
        # A table of the low bits rules out nearly every entry far faster than a search would.
        possible = np.zeros(1 << 16, bool)
        possible[[stem & 0xFFFF for stem in weights]] = True
        found = np.flatnonzero(possible.take(self.stems.astype(np.uint16)))
        weight = np.fromiter(map(weights.get, self.stems[found].tolist(), repeat(0)), float, len(found))
        counts, owners = self.counts[found], self.ends.searchsorted(found, "right")
        half = k1 * (1 - b + b * self.lengths / max(mean_length, 1))
        return np.bincount(owners, weight * counts / (counts + half[owners]), len(half)).astype(float)


def _feedback_terms(vectors: Sequence[Vector], scores: Scores) -> dict[int, float]:
    """How the best documents open: the field's other words for what the claim is about (Rocchio)."""
    terms: dict[int, float] = {}
    for index in np.argsort(-scores, kind="stable")[:FEEDBACK_DOCUMENTS]:
        vector, say = vectors[index], math.exp((scores[index] - 1) / FEEDBACK_FALLOFF)
        counts = vector.opening if len(vector.opening) else vector.whole
        half = int(counts["count"].sum()) / 200
        for stem, count in counts.tolist():
            terms[stem] = terms.get(stem, 0) + say * count / (count + half)
    return _heaviest(terms, 4 * FEEDBACK_TERMS)  # each costs a look-up of its frequency


def _scaled(scores: Scores) -> Scores:
    return scores / (float(scores.max()) or 1)


def _heaviest(terms: Weights, most: int) -> dict[int, float]:
    return dict(sorted(terms.items(), key=lambda item: (-item[1], item[0]))[:most])
