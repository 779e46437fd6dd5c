"""Condensed input: a pair without filler and repeats, and with the words that its two texts share marked.

Filler and repeats are nearly two thirds of a patent's tokens. The marks spare the network the layers that
would find the shared words. A model must be trained on this input, so a change needs a new model format.
"""

import re
from dataclasses import dataclass
from functools import cached_property
from zlib import crc32

import numpy as np
import Stemmer
from numpy.typing import NDArray
from tokenizers import Tokenizer

Ints = NDArray[np.int64]

MARKS = 6
"""0: the other text lacks the word. 1: it has the word. 2: it has the word with the same neighbour."""
_REPEATED = 3
"""Added to the mark of a word that its own text has more than once."""
_FILLER, _NUMBER, _WORD = range(3)
_FILLER_WORDS = frozenset(
    re.findall(
        r"\S+",
        """[UNK] a also an and are as at be been being by can each for from has have in is it its may of
        on one or other said such that the thereof these this to was were wherein which with""",
    )
)
_ENDING = re.compile(r"^##|(?:ing|ed|e?s|e)$")


@dataclass(frozen=True)
class Words:
    """What is left of a text: each word that is no filler, where it first stands."""

    kept: NDArray[np.bool_]
    """For each token of the whole text."""
    stems: Ints
    """A hash of each different stem, in rising order."""
    sequence: Ints
    """The text with its repeats, as indexes of `stems`."""
    tokens: Ints
    """For each token that is kept, the index of its word's stem."""

    @cached_property
    def phrases(self) -> Ints:
        stems = self.stems[self.sequence]
        return stems[:-1] * 1_000_003 + stems[1:]

    def marks(self, other: "Words") -> Ints:
        """For each token that is kept."""
        marks = _among(self.stems, other.stems).astype(np.int64)
        phrases = _among(self.phrases, np.sort(other.phrases))
        marks[self.sequence[:-1][phrases]] = marks[self.sequence[1:][phrases]] = 2
        marks[np.bincount(self.sequence) > 1] += _REPEATED
        return marks[self.tokens]


@dataclass(frozen=True)
class Condenser:
    """Works on the ids of a WordPiece tokenizer, so that no text is read a second time."""

    vocabulary: Ints
    """Three rows with a column for each token: whether it opens a word, its kind, and a hash of its stem."""

    @classmethod
    def of(cls, tokenizer: Tokenizer) -> "Condenser":
        tokens = [tokenizer.id_to_token(id) for id in range(tokenizer.get_vocab_size())]
        stem = Stemmer.Stemmer("english", 0).stemWord
        stems = [_ENDING.sub("", token) if token.startswith("##") else stem(token) for token in tokens]
        opens_word = [not token.startswith("##") for token in tokens]
        return cls(np.array([opens_word, list(map(_kind, tokens)), [crc32(s.encode()) for s in stems]]))

    def words(self, ids: Ints, claim: Words | None = None) -> Words:
        """A piece keeps only the numbers that its claim has, since most others point into a drawing."""
        kinds, stems, lengths = self._split(ids)
        telling = kinds != _FILLER
        if claim:
            telling &= (kinds == _WORD) | _among(stems, claim.stems)
        different, first, sequence = np.unique(stems[telling], return_index=True, return_inverse=True)
        kept = np.zeros_like(telling)
        kept[np.flatnonzero(telling)[first]] = True
        return Words(kept.repeat(lengths), different, sequence, sequence[kept[telling]].repeat(lengths[kept]))

    def _split(self, ids: Ints) -> tuple[Ints, Ints, Ints]:
        """For each word: its kind, a hash of its stem, and its number of tokens."""
        opens_word, kinds, stems = self.vocabulary.take(ids, axis=1)
        starts = np.flatnonzero(opens_word)
        lengths = np.append(starts[1:], len(ids))[: len(starts)] - starts
        return np.maximum.reduceat(kinds, starts), np.add.reduceat(stems, starts), lengths


def _among(values: Ints, rising: Ints) -> NDArray[np.bool_]:
    """As `np.isin`, which takes several times as long for so few values."""
    return np.less(rising.searchsorted(values), rising.searchsorted(values, "right"))


def _kind(token: str) -> int:
    if token.removeprefix("##").isdigit():
        return _NUMBER
    return _WORD if token not in _FILLER_WORDS and token[-1].isalnum() else _FILLER
