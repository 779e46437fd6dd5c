"""The probability that a piece belongs with a claim."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from reranker.ranking.scores import logistic
from reranker.runtime.cache import Memo, Recent, digest
from reranker.runtime.runtime import Runtime

REMEMBERED_PAIRS = 200_000


class CrossEncoder:
    def __init__(self, runtime: Runtime) -> None:
        self.runtime = runtime
        self.memo: Memo[float] = Recent(REMEMBERED_PAIRS)
        self.scored = 0
        """Pairs that the network has read, remembered ones aside."""

    def parts(self, claim: str) -> int:
        return self.runtime.windows.parts(self.runtime.windows.claim(claim))

    def probabilities(self, claim: str, pieces: Sequence[str]) -> list[float]:
        found = dict(self.stream(claim, pieces))
        return [found[i] for i in range(len(pieces))]

    def stream(self, claim: str, pieces: Sequence[str]) -> Iterator[tuple[int, float]]:
        """Each piece's index and probability: the length-weighted mean, if the pair needs several rows."""
        prefix = digest(claim)
        places: dict[str, list[int]] = {}
        for index, piece in enumerate(pieces):
            if (known := self.memo.get(digest(piece, prefix))) is None:
                places.setdefault(piece, []).append(index)
            else:
                yield index, known
        texts, windows = list(places), self.runtime.windows
        encode = partial(windows.pairs, windows.claim(claim))
        with closing(self.runtime.run(texts, encode)) as results:
            for i, rows, logits in results:
                p = min(
                    1.0, math.fsum(r.weight * logistic(float(x)) for r, x in zip(rows, logits, strict=True))
                )
                self.memo.put(digest(texts[i], prefix), p)
                self.scored += 1
                yield from ((index, p) for index in places[texts[i]])
