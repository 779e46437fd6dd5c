"""The field's other words for what a claim is about, taken from how its best matches open (Rocchio)."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from indexer.prefilter.terms import Terms, by_stem, heaviest, telling_words
from indexer.stores.protocol import Head

RECORDS = 20
WORDS = 40
SHARE = 0.7
"""The weight of all feedback words together, as a share of the weight of the claim's."""
FALLOFF = 0.15
"""A record that scores this share less than the best counts 1/e as much, so a clear winner stays first."""


def with_feedback(terms: Terms, best: Sequence[Head]) -> Terms:
    """`best` are the first matches of `terms`, in order."""
    weighted: list[tuple[str, float]] = []
    for match in best[:RECORDS]:
        if match.score > 0:
            influence = math.exp((match.score / best[0].score - 1) / FALLOFF)
            counts = by_stem(Counter(match.opening.split() or telling_words(match.record.summary)).items())
            length_norm = sum(counts.values()) / 200
            weighted += [(word, influence * n / (n + length_norm)) for word, n in counts.items()]
    chosen = heaviest(by_stem(weighted), WORDS)
    scale = SHARE * sum(terms.words.values()) / (sum(chosen.values()) or 1)
    return replace(terms, feedback={word: scale * weight for word, weight in chosen.items()})
