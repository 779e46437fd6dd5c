"""Turning patents' plain text into labelled claim and piece pairs."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from reranker.ranking.bm25 import Terms, best_first, bm25

# A near neighbour's piece is on the subject but not the invention: above a stranger's, far below its own.
NEIGHBOUR_TARGET = 0.2
# Shares of the groups: from citations, where there are any; and with the pieces that a search would pick.
CITED_SHARE = 0.5
PICKED_SHARE_CITED = 0.75
PICKED_SHARE_OWN = 0.3
PICKS = 4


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
        self._sources, self._terms = sources, terms
        self._patents = [patent for patent in patents if patent.neighbours]
        self._citing = [patent for patent in patents if patent.cited and patent.cited_neighbours]
        self._cited = [sources[key] for patent in self._citing for key in patent.cited]

    def draw(self, rng: random.Random) -> Group:
        cited = bool(self._citing) and rng.random() < CITED_SHARE
        patent = rng.choice(self._citing if cited else self._patents)
        claim = patent.claims[0] if rng.random() < 0.6 else rng.choice(patent.claims)
        relevant = self._sources[rng.choice(patent.cited)] if cited else patent
        keys = patent.cited_neighbours if cited else patent.neighbours
        # Squaring favours the nearest, which are the ones that a search gets wrong.
        near = [self._sources[keys[int(rng.random() ** 2 * len(keys))]] for _ in range(2)]
        # Both labels get their pieces the same way, or the model would learn the way.
        if rng.random() < (PICKED_SHARE_CITED if cited else PICKED_SHARE_OWN):
            abstracts = cited and rng.random() < 0.6
            texts = [
                s.summary if abstracts and i % 2 and s.summary else _pick(claim, s, self._terms, rng)
                for i, s in enumerate([relevant, relevant, *near])
            ]
            return Group(claim, texts, [1, 1, NEIGHBOUR_TARGET, NEIGHBOUR_TARGET])
        stranger = rng.choice(self._cited if cited else self._patents)
        if stranger.family == patent.family or stranger.key in patent.cited:
            stranger = near[1]
        texts = [rng.choice(source.pieces) for source in (relevant, relevant, near[0], stranger)]
        return Group(claim, texts, [1, 1, NEIGHBOUR_TARGET, 0])


def _pick(claim: str, source: Source, terms: Terms, rng: random.Random) -> str:
    """One of the best pieces by their words, but none that only repeats the claim."""
    phrases = set(_phrases(terms(claim)))
    picks = []
    for index in best_first(bm25(claim, source.pieces, terms)):
        own = list(_phrases(terms(source.pieces[index])))
        if sum(phrase in phrases for phrase in own) <= 0.3 * min(len(own), len(phrases)):
            picks.append(source.pieces[index])
        if len(picks) == PICKS:
            break
    return rng.choice(picks or source.pieces)


def _phrases(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(words, words[1:], words[2:], words[3:], strict=False)
