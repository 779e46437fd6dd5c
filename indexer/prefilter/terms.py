"""The words of a text that say what it is about."""

import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice

import Stemmer

from indexer.query.tree import Node, wanted_words
from indexer.words import fold_to_bytes, words

# Over three zones and with feedback, this leaves half of a cluster's 1,024 clauses to the keywords.
MAX_TERMS = 150
REMEMBERED_WORDS = 1 << 17
"""A search or an import stems every word of whole patents."""

STOP_WORDS = frozenset(
    words(
        """a an and any are as at be been being between but by can each for from has have having if in into
        is it its may more not of on one or other such than that the their then there these they this those
        to upon was were when where which will with within

        according adapted also apparatus aspect aspects characterised characterized claim claimed claims
        comprise comprised comprises comprising configured consisting described disclosed embodiment
        embodiments example examples first further herein include included includes including invention least
        method methods plurality present provide provided provides providing respective said second step steps
        system systems thereby therein thereof thereto third whereby wherein"""
    )
)
"""Function words, and then the wording that every claim has."""

_ENDINGS = words("e y ion ive or er al ic ant ent ate ous um on ure")
_NUMERAL = r"\d{1,4}[a-z'′]{0,2}"
_NUMERALS = re.compile(rf"\A\s*\d+\.(?!\d)|\( ?{_NUMERAL}(?: ?[,;–-] ?{_NUMERAL})* ?\)")


@dataclass(frozen=True)
class Terms:
    """What an engine ranks by: a weight for each word. The engine stems them, and adds their rarity."""

    words: Mapping[str, float]
    feedback: Mapping[str, float] = field(default_factory=dict)
    """Other words for the same subject. They add to a score, but make no record a match."""

    def __bool__(self) -> bool:
        return bool(self.words)


def claim_terms(claim: str) -> Terms:
    """One word for each stem, weighted by the square root of its count."""
    counts = by_stem(Counter(telling_words(_NUMERALS.sub(" ", claim))).items())
    return Terms({word: math.sqrt(count) for word, count in heaviest(counts, MAX_TERMS).items()})


def keyword_terms(keywords: Node) -> Terms:
    """For ordering a search that has no claim. Records are ranked by stems, and batter* is not the stem of
    battery. So a truncated word stands with the usual endings; one that makes no word adds nothing.
    """
    asked = [word.replace("?", "") for word in wanted_words(keywords)]
    whole = [word.rstrip("*") + ending for ending in _ENDINGS for word in asked if word.endswith("*")]
    by_its_stem = by_stem((word, 1) for word in telling_words(" ".join([*asked, *whole])))
    return Terms(dict.fromkeys(islice(by_its_stem, MAX_TERMS), 1.0))


def terms(text: str) -> list[str]:
    """The stems of a text in order, without stop words, bare numbers and single letters."""
    return list(filter(None, map(_term, fold_to_bytes(text).split())))


def telling_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


def by_stem(weights: Iterable[tuple[str, float]]) -> dict[str, float]:
    """Add up the weights of the words that share a stem, under the first of them."""
    first: dict[str, str] = {}
    totals: dict[str, float] = {}
    for word, weight in weights:
        word = first.setdefault(stem(word), word)
        totals[word] = totals.get(word, 0) + weight
    return totals


def heaviest(weights: Mapping[str, float], most: int) -> dict[str, float]:
    """Of equal weights the longer word is kept, since it is usually the rarer."""
    return dict(sorted(weights.items(), key=lambda item: (-item[1], -len(item[0]), item[0]))[:most])


@lru_cache(REMEMBERED_WORDS)
def stem(word: str) -> str:
    # A stemmer is cheap to make and cannot be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


class _Remembered(dict[bytes, str]):
    def __init__(self, make: Callable[[str], str]) -> None:
        self._make = make

    def __missing__(self, word: bytes) -> str:
        if len(self) >= REMEMBERED_WORDS:
            self.clear()
        self[word] = made = self._make(word.decode())
        return made


def for_each_word(make: Callable[[str], str]) -> Callable[[bytes], str]:
    """`make` for words in UTF-8, with its answers remembered. `lru_cache` is slower for each word."""
    return _Remembered(make).__getitem__


@for_each_word
def _term(word: str) -> str:
    return "" if word in STOP_WORDS or word.isdigit() or len(word.encode()) < 2 else stem(word)
