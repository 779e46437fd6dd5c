"""Fitting a claim and a piece into BERT's window without dropping any of either."""

import math
from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean

from tokenizers import Tokenizer

# A claim and a piece that do not fit together: the piece keeps at most this share of the window.
PIECE_SHARE = 0.6
USUAL_PIECE_TOKENS = 180
USUAL_PAIR_TOKENS = 350


@dataclass(frozen=True, slots=True)
class Row:
    """One input of the network."""

    ids: list[int]
    second: int
    """Where the second segment starts; past the end if there is none."""
    weight: float = 1.0
    """Its share in the pair's probability."""


@dataclass(frozen=True, slots=True)
class Claim:
    """A claim, tokenised once for all its pairs."""

    ids: list[int]
    elements: list[int]
    """The tokens at which an element starts."""
    words: list[int]


class Windows:
    def __init__(self, tokenizer: Path, size: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a patent is text.
        sample = self._tokenizer.encode("a", "a")
        marked = groupby(zip(sample.ids, sample.special_tokens_mask, strict=True), key=lambda token: token[1])
        self._open, self._between, self._close = ([i for i, _ in run] for special, run in marked if special)
        self._typed = any(sample.type_ids)
        self._size = size
        self._room = size - len(self._open + self._between + self._close)

    def claim(self, text: str) -> Claim:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        elements, words = [], []
        for i, ((_, end), (start, _)) in enumerate(pairwise(encoding.offsets), start=1):
            if start > end:
                words.append(i)
                if text[end - 1] in ";:" or "\n" in text[end:start] or text.startswith("wherein", start):
                    elements.append(i)
        return Claim(encoding.ids, elements, words)

    def parts(self, claim: Claim) -> int:
        """How many passes of the network this claim needs with a usual piece."""
        room = self._room - min(USUAL_PIECE_TOKENS, self._room // 2)
        return max(1, math.ceil(len(claim.ids) / room))

    def effort(self, claim: Claim) -> float:
        """What each of those passes costs, in usual pairs. A long claim fills the window."""
        sizes = [min(round(share * USUAL_PIECE_TOKENS), self._room // 2) for share in (0.8, 1.2, 1.6)]
        tokens = fmean(
            len(claim.ids) + size * math.ceil(len(claim.ids) / (self._room - size)) for size in sizes
        )
        return max(1.0, tokens / self.parts(claim) / USUAL_PAIR_TOKENS)

    def pair(self, claim: Claim, piece: str) -> list[Row]:
        """One row if both fit, else a row for each part of the claim with each stretch of the piece."""
        ids = self._tokenizer.encode(piece, add_special_tokens=False).ids
        longest = max(self._room - len(claim.ids), int(self._room * PIECE_SHARE))
        rows = []
        for stretch in _split(ids, longest, [], []):
            for part in _split(claim.ids, self._room - len(stretch), claim.elements, claim.words):
                first = self._open + part + self._between
                weight = _share(part, claim.ids) * _share(stretch, ids)
                rows.append(
                    Row(first + stretch + self._close, len(first) if self._typed else self._size, weight)
                )
        return rows

    def opening(self, text: str, tokens: int) -> Row:
        """The first tokens of one text, for the models that are defined to read no more."""
        ids = self._tokenizer.encode(text[: tokens * 40], add_special_tokens=False).ids
        room = min(tokens, self._size) - len(self._open + self._close)
        return Row(self._open + ids[:room] + self._close, self._size)


def _share(part: list[int], whole: list[int]) -> float:
    return len(part) / len(whole) if whole else 1.0


def _split(ids: list[int], longest: int, elements: list[int], words: list[int]) -> list[list[int]]:
    """Parts of about equal length, cut between elements if possible, else between words."""
    cuts = [0]
    while (left := len(ids) - cuts[-1]) > longest:
        start = cuts[-1]
        even = start + left // math.ceil(left / longest)
        lowest, highest = start + longest // 4, start + longest
        near = (
            marks[bisect_left(marks, lowest) : bisect_right(marks, highest)] for marks in (elements, words)
        )
        cuts.append(min(next(filter(None, near), [even]), key=lambda mark: abs(mark - even)))
    return [ids[start:end] for start, end in pairwise([*cuts, len(ids)])]
