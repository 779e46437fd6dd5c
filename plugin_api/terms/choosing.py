"""Choosing the wordings to show, so that each place offers something new."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import nlargest

from indexer.prefilter.terms import STOP_WORDS, stem
from indexer.words import words
from plugin_api.api.terms import Term
from plugin_api.terms.phrase import Phrase

CONSIDERED = 400
FOR_A_SHARED_ROOT = -0.02
"""Added to a score for each wording already chosen that has a word which begins alike."""
FOR_BEING_COMMON = -0.15
"""Times the logarithm of how many times more records it finds than a wording of the phrase should."""
_ROOT_LETTERS = 6


@dataclass
class _Offer:
    text: str
    score: float
    words: list[str]
    count: int | None = None

    @property
    def spaced(self) -> str:
        """Without plurals, and so that one can be sought in another."""
        return f" {' '.join(self.words)} ".replace("ies ", "y ").replace("s ", " ")


def chosen(
    scores: Mapping[str, float],
    phrase: Phrase,
    about: Sequence[str],
    count: Callable[[str], int],
    usual: float,
) -> Iterator[Term]:
    """Best first. `count` runs keywords, and only for those that come up. `usual` is a count to expect."""
    best = (
        _Offer(text, scores[text], words(text)) for text in nlargest(CONSIDERED, scores, scores.__getitem__)
    )
    own = [words(text) for text in about]
    offers = [
        one
        for one in best
        if not (phrase.pattern.search(" ".join(one.words)) or any(_is_in(one.words, some) for some in own))
    ]
    while offers:
        offer = max(offers, key=lambda one: one.score)
        if offer.count is None:
            offer.count = count(_as_keywords(offer.text))
            offer.score += FOR_BEING_COMMON * math.log(max(offer.count / usual, 1))
            continue
        offers.remove(offer)
        if offer.count:
            yield Term(term=offer.text, count=offer.count, query=_as_keywords(offer.text))
            offers = [one for one in offers if not _repeats(one, offer)]
            for one in offers:
                one.score += FOR_A_SHARED_ROOT * _share_a_root(one, offer)


def _as_keywords(text: str) -> str:
    """In quotes, nothing is an operator. A wording has no quotation mark or truncation of its own."""
    return f'"{text}"'


def _is_in(some: list[str], own: list[str]) -> bool:
    """Whether it is a mere part of the phrase, or a form of the phrase with further words."""
    stems, own_stems = _stems(some), _stems(own)
    if len(stems) > len(own_stems) and f" {' '.join(own_stems)} " in f" {' '.join(stems)} ":
        return True
    if stems != own_stems and "".join(some) in "".join(own) and len("".join(some)) < len("".join(own)):
        return len(some[0]) > 3 or not some[0].isascii() or set(some) < set(own)  # "ad" is no part
    return "".join(some).isascii() and set(stems) < set(own_stems)


def _repeats(offer: _Offer, taken: _Offer) -> bool:
    """It differs only by a plural, or adds words to the phrase, or is a piece of that foreign wording."""
    return (
        offer.spaced == taken.spaced
        or (len(taken.words) > 1 and taken.spaced in offer.spaced)
        or (not offer.text.isascii() and offer.spaced in taken.spaced)
    )


def _share_a_root(offer: _Offer, taken: _Offer) -> bool:
    text = " ".join(offer.words)
    return any(word[:_ROOT_LETTERS] in text for word in taken.words if len(word) > 2 or not word.isascii())


def _stems(some: Sequence[str]) -> list[str]:
    return [stem(word) for word in some if word not in STOP_WORDS]
