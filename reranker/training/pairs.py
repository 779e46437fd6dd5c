"""Turning patents' plain text into labelled claim and piece pairs."""

import random
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from reranker.ranking.bm25 import Terms, best_first, bm25

# A near neighbour's piece is on the subject but not the invention: above a stranger's, far below its own.
NEIGHBOUR_TARGET = 0.1
# Shares of the groups.
CITED_SHARE = 0.25
"""Of patents that cite: the relevant texts come from a cited document."""
PICKED_SHARE_CITED = 0.75
PICKED_SHARE_OWN = 0.2
"""The pieces are those that a search would pick by their words."""
SHORT_SHARE = 0.12
"""Each text is cut down to one sentence."""
FIRST_CLAIM_SHARE = 0.55
PICKS = 4
# A patent is drawn in proportion to its number of pieces, up to this many.
MOST_PIECES = 100


@dataclass
class Source:
    """One document's text, and the keys of the documents that it is trained against."""

    key: str
    family: str
    summary: str
    pieces: list[str]
    claims: list[str] = field(default_factory=list)
    """The first claim, then other wordings of the invention."""
    neighbours: list[str] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    cited_neighbours: list[str] = field(default_factory=list)
    """Near documents that others cite and this one does not."""


@dataclass(frozen=True)
class Group:
    """Texts that are compared for one claim."""

    claim: str
    texts: list[str]
    targets: list[float]


def permuted(patents: Sequence[Source], rng: random.Random) -> list[Group]:
    """Each first claim with each of its own pieces, and with the same pieces permuted across families.

    Freunek and Bodmer 2021, section 3.1.
    """
    own = [(patent, piece) for patent in patents for piece in patent.pieces]
    other = rng.sample(own, len(own))
    for i, (patent, _) in enumerate(own):
        for _ in range(100):  # Bounded: one family may hold most of the pieces.
            if other[i][0].family != patent.family:
                break
            j = rng.randrange(len(own))
            if patent.family not in (other[j][0].family, own[j][0].family):
                other[i], other[j] = other[j], other[i]
    groups = [
        Group(patent.claims[0], [piece, foreign], [1, 0])
        for (patent, piece), (source, foreign) in zip(own, other, strict=True)
        if source.family != patent.family
    ]
    rng.shuffle(groups)
    return groups


def against_neighbours(
    patents: Sequence[Source], sources: Mapping[str, Source], rng: random.Random
) -> list[Group]:
    """As `permuted`, but each negative is a piece of one of the claim's nearest patents."""
    return [
        Group(patent.claims[0], [piece, rng.choice(sources[rng.choice(patent.neighbours)].pieces)], [1, 0])
        for patent in patents
        if patent.neighbours
        for piece in patent.pieces
    ]


class HardGroups:
    """Draws groups of two relevant texts and two that a keyword search would confuse with them."""

    def __init__(self, patents: Sequence[Source], sources: Mapping[str, Source], terms: Terms) -> None:
        self._sources = sources
        self._terms = terms
        self._patents = [patent for patent in patents if patent.neighbours]
        self._weights = list(accumulate(min(len(patent.pieces), MOST_PIECES) for patent in self._patents))
        self._citing = [patent for patent in patents if patent.cited and patent.cited_neighbours]
        self._cited = [sources[key] for patent in self._citing for key in patent.cited]

    def draw(self, rng: random.Random) -> Group:
        """Both labels get their texts in the same way, or the model would learn the way."""
        cited = bool(self._citing) and rng.random() < CITED_SHARE
        patent, stranger = rng.choices(self._patents, cum_weights=self._weights, k=2)
        if cited:
            patent, stranger = rng.choice(self._citing), rng.choice(self._cited)
        claim = patent.claims[0] if rng.random() < FIRST_CLAIM_SHARE else rng.choice(patent.claims)
        relevant = self._sources[rng.choice(patent.cited)] if cited else patent
        keys = patent.cited_neighbours if cited else patent.neighbours
        # Squaring favours the nearest, which are the ones that a search gets wrong.
        near = [self._sources[keys[int(rng.random() ** 2 * len(keys))]] for _ in range(2)]
        # An element or a title says too little to go with just any piece of its own patent.
        picked = len(claim) < 200 or rng.random() < (PICKED_SHARE_CITED if cited else PICKED_SHARE_OWN)
        strange = rng.random() < (0.25 if picked else 0.7)
        strange &= stranger.family != patent.family and stranger.key not in patent.cited
        sources = [relevant, relevant, near[0], stranger if strange else near[1]]
        texts = [self._pick(claim, s, rng) if picked else rng.choice(s.pieces) for s in sources]
        if rng.random() < SHORT_SHARE:
            texts = [self._sentence(claim, text) for text in texts]
        elif cited and picked and rng.random() < 0.6:
            texts[1::2] = [s.summary or text for s, text in zip(sources[1::2], texts[1::2], strict=True)]
        return Group(claim, texts, [1, 1, NEIGHBOUR_TARGET, 0 if strange else NEIGHBOUR_TARGET])

    def _pick(self, claim: str, source: Source, rng: random.Random) -> str:
        """One of the best pieces by their words, but none that only repeats the claim."""
        wanted = self._terms(claim)
        phrases = set(_phrases(wanted))
        picks = []
        for index in best_first(bm25(claim, source.pieces, self._terms)):
            own = list(_phrases(self._terms(source.pieces[index])))
            if sum(phrase in phrases for phrase in own) <= 0.3 * min(len(own), len(phrases)):
                picks.append(source.pieces[index])
            if len(picks) == PICKS:
                break
        return rng.choice(picks or source.pieces)

    def _sentence(self, claim: str, text: str) -> str:
        """The sentence that shares most words with the claim."""
        wanted = set(self._terms(claim))
        return max(re.split(r"(?<=\.)\s+(?=[A-Z])", text), key=lambda s: len(wanted & set(self._terms(s))))


def _phrases(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(words, words[1:], words[2:], words[3:], strict=False)
