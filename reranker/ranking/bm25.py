"""BM25 within a few texts. It picks the pieces worth reading, and ranks texts that come with no store."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

Stems = Callable[[str], Sequence[str]]
"""Gives the stems of a text, without its stop words."""

SUMMARY_WEIGHT = 0.5


def bm25(claim: str, texts: Iterable[str], terms: Stems, k1: float = 1.2, b: float = 0.75) -> list[float]:
    """Each word of the claim is weighted by the square root of its count."""
    wanted = Counter(terms(claim))
    lengths, counts = [], []
    for words in map(terms, texts):
        lengths.append(len(words))
        counts.append(Counter(filter(wanted.__contains__, words)))
    holders = Counter(term for count in counts for term in count)
    # This idf stays well above zero: the texts are all on the claim's subject, so its key words are common.
    weights = {t: math.sqrt(wanted[t]) * math.log(1 + len(counts) / n) for t, n in holders.items()}
    average = sum(lengths) / len(lengths) if any(lengths) else 1
    return [
        math.fsum(
            weights[t] * n * (k1 + 1) / (n + k1 * (1 - b + b * length / average)) for t, n in count.items()
        )
        for count, length in zip(counts, lengths, strict=True)
    ]


def first_stage(claim: str, texts: Sequence[str], summaries: Sequence[str], terms: Stems) -> list[float]:
    """A prefilter's score for whole documents."""
    full, short = scaled(bm25(claim, texts, terms, k1=8, b=1)), scaled(bm25(claim, summaries, terms))
    return [f + SUMMARY_WEIGHT * s for f, s in zip(full, short, strict=True)]


def coverage(claim: str, texts: Iterable[str], terms: Stems) -> float:
    """The share of the claim's different words that any of the texts has."""
    wanted = set(terms(claim))
    return len(wanted.intersection(terms(" ".join(texts)))) / max(len(wanted), 1)


def scaled(scores: Sequence[float]) -> list[float]:
    """Each score as a share of the highest."""
    top = max(scores, default=0)
    return [score / top if top > 0 else 0.0 for score in scores]


def best_first(scores: Sequence[float]) -> list[int]:
    """Indexes by falling score; ties keep their order."""
    return sorted(range(len(scores)), key=lambda i: -scores[i])
