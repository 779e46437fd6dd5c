"""Finding classes by the words of their titles.

A subgroup's title continues those above it: "Cooling" under "Batteries" is about cooling batteries. So a
class is found if each word is in its own title or in one above it, and at least one is in its own.
"""

import math
from bisect import bisect_right
from collections import Counter

from indexer.errors import InputError
from indexer.records.scheme import Scheme
from indexer.words import fold

MAX_WORDS = 12
_LINKING_WORDS = frozenset(("a", "an", "and", "by", "for", "in", "of", "on", "or", "the", "to", "with"))

Branches = list[tuple[int, int]]
"""The first and last place of each, in order."""


def find_places(scheme: Scheme, query: str) -> tuple[list[int], bool]:
    """The places of the classes with the most of the words, and whether some word is still missing.

    Those whose own title has many of the words come first, as do those with much below them.
    """
    with_word = [scheme.with_word(word) for word in _words(query)]
    own_words = Counter(branch for branches in with_word for branch in branches)
    outermost = list(map(_outermost, with_word))
    covered = {branch: sum(_is_inside(branch[0], others) for others in outermost) for branch in own_words}
    most = max(covered.values(), default=0)
    found = sorted(branch for branch, count in covered.items() if count == most)

    def merit(branch: tuple[int, int]) -> float:
        first, last = branch
        return own_words[branch] + math.log10(last - first + 1)

    return [first for first, _ in sorted(found, key=merit, reverse=True)], most < len(with_word)


def _words(query: str) -> list[str]:
    typed = "*".join(map(fold, query.split("*"))).replace("*", "* ").split()
    words = list(dict.fromkeys(word for word in typed if word != "*" and word not in _LINKING_WORDS))
    if not 0 < len(words) <= MAX_WORDS:
        raise InputError(f"Give 1 to {MAX_WORDS} words of a class's title, or a class such as H01M10/60.")
    return words


def _outermost(branches: Branches) -> Branches:
    kept: Branches = []
    for first, last in branches:
        if not kept or first > kept[-1][1]:
            kept.append((first, last))
    return kept


def _is_inside(place: int, branches: Branches) -> bool:
    before = bisect_right(branches, (place, math.inf))
    return before > 0 and place <= branches[before - 1][1]
