"""Sharing a budget of pairs among documents, before any is scored."""

import random
from collections.abc import Iterable, Sequence
from threading import Lock

from cachetools import LRUCache, cached

from reranker.ranking.bm25 import Stems, best_first, bm25

# So many candidates are embedded during a search, if the store has no vectors for them.
EMBEDDED_CANDIDATES = 100
CPU_BUDGET = 100
GPU_BUDGET = 50_000
# What every examined document gets: its title and abstract, two picked pieces and one sampled piece.
OPENING = 4
# The share of the budget that goes on openings, and so decides how many documents are examined.
BREADTH = 0.75
# The share of a document's pieces that is picked for its words. At least one is picked, and one sampled.
PICKED = 0.5
REMEMBERED_DOCUMENTS = 2000


def share_out(budget: int, sizes: Iterable[int]) -> list[int]:
    """Pairs for each of the first documents, by rank. `sizes` says how many each can use.

    Only the sizes of the documents within reach are taken, so the others need not be measured.
    """
    if not budget:
        return []
    waiting, left = iter(sizes), budget
    shares: list[int] = []
    room: list[int] = []

    def open_documents(reserve: float) -> bool:
        nonlocal left
        while left - OPENING >= reserve or left == budget:
            if (size := next(waiting, None)) is None:
                return False
            room.append(size)
            shares.append(min(OPENING, left, size))
            left -= shares[-1]
        return True

    more = open_documents(budget * (1 - BREADTH))
    while True:
        # The rest deepens the reading, in proportion to 1 / sqrt(rank).
        turns = [
            (share * (rank + 1) ** 0.5, rank)
            for rank in range(len(shares))
            for share in range(shares[rank], min(room[rank], shares[rank] + left))
        ]
        for _, rank in sorted(turns)[:left]:
            shares[rank] += 1
        left -= min(left, len(turns))
        if not (left and more):
            return shares
        more = open_documents(1 - OPENING)


def choose(
    claim: str, key: str, pieces: Sequence[str], count: int, terms: Stems
) -> tuple[list[int], list[int]]:
    """The indexes of `count` pieces, in two lists.

    About half are picked for their words, best first. The others are a sample of the rest, seeded by claim
    and document.
    """
    by_words = _by_words(claim, pieces, terms)
    picks = 1 if count < 3 else min(int(count * PICKED) + 1, count - 1)
    picked = by_words[:picks]
    shuffled = random.Random(f"{claim}\0{key}".encode(errors="replace")).sample(
        range(len(pieces)), len(pieces)
    )
    taken = set(picked)
    return picked, [index for index in shuffled if index not in taken][: count - picks]


@cached(LRUCache(REMEMBERED_DOCUMENTS), lambda claim, pieces, terms: hash((claim, *pieces, terms)), Lock())
def _by_words(claim: str, pieces: Sequence[str], terms: Stems) -> list[int]:
    """Remembered, since each further page of a search asks again."""
    return best_first(bm25(claim, pieces, terms))
