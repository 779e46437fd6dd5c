"""Word matching on plain texts: picks the pieces worth reading, and stands in for a store's first stage."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain

import Stemmer

_WORD = re.compile(r"[^\W_]{2,}")
_BOILERPLATE = frozenset(
    re.findall(
        r"\w+",
        """an and any are as at be been being between by can each for from further has have having if in
        into is it its least may more not of on one or other said such than that the their then thereby
        thereof these this to upon was were when where whereby wherein which with within according adapted
        characterised characterized claim claimed claims comprise comprises comprising configured consisting
        first include includes including method plurality respective second selected step steps""",
    )
)
SUMMARY_WEIGHT = 0.5


class _Stems(dict[str, list[str]]):
    """The terms of each run of text between spaces. Looking one up is several times faster than a pattern."""

    def __missing__(self, run: str) -> list[str]:
        words = [w for w in _WORD.findall(run.lower()) if w not in _BOILERPLATE and not w.isdigit()]
        # A stemmer is cheap to make and cannot be shared between threads.
        stems: list[str] = Stemmer.Stemmer("english", 0).stemWords(words)
        if len(self) > 100_000:
            self.clear()
        if len(run) < 40:
            self[run] = stems
        return stems


_STEMS = _Stems()


def terms(text: str) -> list[str]:
    """Stems, without function words, claim boilerplate and bare numbers."""
    return list(chain.from_iterable(map(_STEMS.__getitem__, text.split())))


def bm25(claim: str, texts: Iterable[str], k1: float = 1.2, b: float = 0.75) -> list[float]:
    """BM25 within these texts, each claim word weighted by the square root of its count."""
    wanted = Counter(terms(claim))
    lengths, counts = [], []
    for text in texts:
        words = terms(text)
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


def first_stage(claim: str, texts: Sequence[str], summaries: Sequence[str]) -> list[float]:
    """A prefilter's score for whole documents that come with no store."""
    full, short = scaled(bm25(claim, texts, k1=8, b=1)), scaled(bm25(claim, summaries))
    return [f + SUMMARY_WEIGHT * s for f, s in zip(full, short, strict=True)]


def scaled(scores: Sequence[float]) -> list[float]:
    """Each score as a share of the highest."""
    top = max(scores, default=0)
    return [score / top if top > 0 else 0.0 for score in scores]


def best_first(scores: Sequence[float]) -> list[int]:
    """Indexes by falling score; ties keep their order."""
    return sorted(range(len(scores)), key=lambda i: -scores[i])
