"""Condensed input: a pair without its filler words, and with the words that its two texts share marked.

Filler is two fifths of a patent's tokens. The marks spare the network the layers that would find the
shared words. A model must be trained on this input, so a change here needs a new model format.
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

MARKS = 3
"""0: the other text lacks the word. 1: it has the word. 2: it has the word with the same neighbour."""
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
    """What is left of a text."""

    kept: NDArray[np.bool_]
    """For each token of the whole text."""
    stems: Ints
    """For each word that is kept, a hash of its stem."""
    lengths: Ints
    """For each word that is kept, its number of tokens."""

    @cached_property
    def phrases(self) -> Ints:
        return self.stems[:-1] * 1_000_003 + self.stems[1:]

    def marks(self, other: "Words") -> Ints:
        """For each token that is kept."""
        marks = _among(self.stems, other.stems).astype(np.int64)
        phrases = _among(self.phrases, other.phrases)
        marks[:-1][phrases] = marks[1:][phrases] = 2
        return marks.repeat(self.lengths)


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
        opens_word, kinds, stems = self.vocabulary.take(ids, axis=1)
        starts = np.flatnonzero(opens_word)
        kinds, stems = np.maximum.reduceat(kinds, starts), np.add.reduceat(stems, starts)
        lengths = np.append(starts[1:], len(ids))[: len(starts)] - starts
        kept = kinds != _FILLER
        if claim:
            kept &= (kinds == _WORD) | _among(stems, claim.stems)
        return Words(kept.repeat(lengths), stems[kept], lengths[kept])


def _kind(token: str) -> int:
    if token.removeprefix("##").isdigit():
        return _NUMBER
    return _WORD if token not in _FILLER_WORDS and token[-1].isalnum() else _FILLER


def _among(values: Ints, others: Ints) -> NDArray[np.bool_]:
    """As `np.isin`, which takes several times as long on so few values."""
    others = np.sort(others)
    found: NDArray[np.bool_] = others.searchsorted(values, "right") > others.searchsorted(values)
    return found
