"""Turning patents' plain text into labelled claim and piece pairs."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate

from reranker.ranking.bm25 import Stems, best_first, bm25

# A near neighbour's piece is on the subject but not the invention: above a stranger's, far below its own.
NEIGHBOUR_TARGET = 0.15
CITED_SHARE = 0.2
"""Of the groups, those whose relevant texts come from a cited document."""
PICKED_SHARE_CITED, PICKED_SHARE_OWN = 0.75, 0.2
"""Of the groups, those whose pieces are picked by their words, as a search picks them."""
SHORT_SHARE = 0.15
"""Of the groups, those whose texts are cut down to a few words."""
SHORT_WORDS = (3, 6, 12, 30)
SUMMARY_SHARE = 0.6
"""Of the picked groups from citations, those with a title and abstract under each label."""
FIRST_CLAIM_SHARE = 0.6
SHORT_CLAIM = 200
"""In characters."""
STRANGER_CHANCES_PICKED, STRANGER_CHANCES_DRAWN = (0.0, 0.4), (0.3, 1.0)
"""For each of a group's two negatives, the chance that it comes from a stranger and not a neighbour."""
PICKS = 4
# A patent is drawn in proportion to its number of pieces, up to this many.
MOST_PIECES = 200
UNCLAIMED_WEIGHT = 0.5
"""Users search with claims, so a record that has none is drawn less often."""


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
    all_cited: list[str] = field(default_factory=list)
    cited: list[str] = field(default_factory=list)
    """Those of `all_cited` that training may use as relevant."""
    cited_neighbours: list[str] = field(default_factory=list)
    """Near documents that others cite and this one does not."""


@dataclass(frozen=True)
class ClaimTexts:
    """Texts that are compared for one claim."""

    claim: str
    texts: list[str]
    targets: list[float]


def permuted(patents: Sequence[Source], rng: random.Random) -> list[ClaimTexts]:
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
        ClaimTexts(patent.claims[0], [piece, foreign], [1, 0])
        for (patent, piece), (source, foreign) in zip(own, other, strict=True)
        if source.family != patent.family
    ]
    rng.shuffle(groups)
    return groups


def against_neighbours(
    patents: Sequence[Source], sources: Mapping[str, Source], rng: random.Random
) -> list[ClaimTexts]:
    """As `permuted`, but each negative is a piece of one of the claim's nearest patents."""
    return [
        ClaimTexts(
            patent.claims[0], [piece, rng.choice(sources[rng.choice(patent.neighbours)].pieces)], [1, 0]
        )
        for patent in patents
        if patent.neighbours
        for piece in patent.pieces
    ]


class HardGroups:
    """Draws groups of two relevant texts and two that a keyword search would confuse with them."""

    def __init__(self, patents: Sequence[Source], sources: Mapping[str, Source], terms: Stems) -> None:
        self._sources = sources
        self._terms = terms
        self._patents = [patent for patent in patents if patent.neighbours]
        self._weights = list(accumulate(map(_weight, self._patents)))
        self._citing = [patent for patent in patents if patent.cited and patent.cited_neighbours]
        self._cited = [sources[key] for patent in self._citing for key in patent.cited]

    def draw(self, rng: random.Random) -> ClaimTexts:
        """Both labels get their texts in the same way, or the model would learn the way."""
        cited = bool(self._citing) and rng.random() < CITED_SHARE
        patent = rng.choice(self._citing) if cited else self._any_patent(rng)
        claim = patent.claims[0] if rng.random() < FIRST_CLAIM_SHARE else rng.choice(patent.claims)
        short = rng.random() < SHORT_SHARE
        # A few words, on either side, say too little to go with just any text of the same patent.
        picked = short or len(claim) < SHORT_CLAIM
        picked |= rng.random() < (PICKED_SHARE_CITED if cited else PICKED_SHARE_OWN)
        relevant = self._sources[rng.choice(patent.cited)] if cited else patent
        chances = STRANGER_CHANCES_PICKED if picked and not short else STRANGER_CHANCES_DRAWN
        negatives = [self._negative(patent, chance, rng, cited=cited) for chance in chances]
        sources, targets = zip((relevant, 1.0), (relevant, 1.0), *negatives, strict=True)
        texts = [self._pick(claim, s, rng) if picked else rng.choice(s.pieces) for s in sources]
        if short:
            # Or every short text that the model saw would share a word with its claim.
            texts[-1] = texts[-1] if targets[-1] else rng.choice(sources[-1].pieces)
            size = rng.choice(SHORT_WORDS)
            texts = [self._excerpt(claim, text, size) for text in texts]
        elif cited and picked and rng.random() < SUMMARY_SHARE:
            texts[1::2] = [s.summary or text for s, text in zip(sources[1::2], texts[1::2], strict=True)]
        return ClaimTexts(claim, texts, list(targets))

    def as_searched(self, patent: Source, rng: random.Random) -> ClaimTexts:
        """A piece of its own and one of a neighbour, each picked by its words as a search picks them."""
        claim, neighbour = patent.claims[0], self._sources[rng.choice(patent.neighbours)]
        return ClaimTexts(claim, [self._pick(claim, source, rng) for source in (patent, neighbour)], [1, 0])

    def _any_patent(self, rng: random.Random) -> Source:
        return rng.choices(self._patents, cum_weights=self._weights)[0]

    def _negative(
        self, patent: Source, stranger_chance: float, rng: random.Random, *, cited: bool
    ) -> tuple[Source, float]:
        """A stranger or a neighbour, with its target. Beside a cited document, it is one that others cite."""
        stranger = rng.choice(self._cited) if cited else self._any_patent(rng)
        if (
            rng.random() < stranger_chance
            and stranger.family != patent.family
            and stranger.key not in patent.cited
        ):
            return stranger, 0.0
        keys = patent.cited_neighbours if cited else patent.neighbours
        # Squaring favours the nearest, which are the ones that a search gets wrong.
        return self._sources[keys[int(rng.random() ** 2 * len(keys))]], NEIGHBOUR_TARGET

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

    def _excerpt(self, claim: str, text: str, size: int) -> str:
        """The run of so many words that shares most with the claim."""
        wanted, words = set(self._terms(claim)), text.split()
        runs = [" ".join(words[start : start + size]) for start in range(0, len(words), size)]
        return max(runs, key=lambda run: len(wanted.intersection(self._terms(run))), default=text)


def _weight(patent: Source) -> float:
    claimed = patent.claims[0] not in patent.summary  # Without claims, the abstract stands first.
    return min(len(patent.pieces), MOST_PIECES) * (1 if claimed else UNCLAIMED_WEIGHT)


def _phrases(words: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return zip(words, words[1:], words[2:], words[3:], strict=False)
