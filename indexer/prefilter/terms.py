"""The words of a text that say what it is about."""

import re
from functools import lru_cache

import Stemmer

from indexer.words import words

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

_NUMERAL = r"\d{1,4}[a-z'′]{0,2}"
_NUMERALS = re.compile(rf"\A\s*\d+\.(?!\d)|\( ?{_NUMERAL}(?: ?[,;–-] ?{_NUMERAL})* ?\)")


@lru_cache(maxsize=1 << 18)
def stem(word: str) -> str:
    # A stemmer is cheap to make and cannot be shared between threads.
    return str(Stemmer.Stemmer("english", 0).stemWord(word))


def terms(text: str) -> list[str]:
    """The stems of a text in order, without stop words, bare numbers and single letters."""
    return [stem(w) for w in words(text) if w not in STOP_WORDS and not w.isdigit() and len(w.encode()) > 1]


def without_numerals(claim: str) -> str:
    """Leave out a claim's own number, and reference numerals such as (12a, 14)."""
    return _NUMERALS.sub(" ", claim)
