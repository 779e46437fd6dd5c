"""Fitting a claim and a piece into BERT's window without dropping any of either."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean

import numpy as np
from sentencepiece import SentencePieceProcessor
from tokenizers import Tokenizer

from reranker.runtime.condensing import Condenser, Ints, Words

# A claim and a piece that do not fit together: the piece keeps at most this share of the window.
PIECE_SHARE = 0.6
USUAL_PIECE_TOKENS = 180
USUAL_PAIR_TOKENS = 350
CONDENSED_SHARE = 0.37
"""Of a usual text's tokens, those that condensing keeps."""
TOKENIZER = "tokenizer.json"
VOCABULARY = "vocabulary.npy"
SENTENCE_PIECES = "sentencepiece.bpe.model"


@dataclass(frozen=True, slots=True)
class Row:
    """One input of the network."""

    ids: Ints
    types: Ints
    """For each token: 1 in the second segment, plus twice its mark if the input is condensed."""
    weight: float = 1.0
    """Its share in the pair's probability."""


@dataclass(frozen=True, slots=True)
class TokenisedClaim:
    """A claim, tokenised once for all its pairs."""

    ids: Ints
    elements: list[int]
    """The tokens at which an element starts."""
    words: list[int]
    condensed: Words | None


class Windows:
    def __init__(self, tokenizer: Tokenizer, size: int, condenser: Condenser | None = None) -> None:
        self._tokenizer = tokenizer
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()
        self._tokenizer.encode_special_tokens = True  # "[SEP]" in a patent is text.
        sample = self._tokenizer.encode("a", "a")
        marked = groupby(zip(sample.ids, sample.special_tokens_mask, strict=True), key=lambda token: token[1])
        self._open, self._between, self._close = (
            np.array([i for i, _ in run]) for special, run in marked if special
        )
        self._second = max(sample.type_ids)
        self._condenser = condenser
        self._size = size
        kept = CONDENSED_SHARE if condenser else 1
        self._usual_piece, self.usual_pair = round(kept * USUAL_PIECE_TOKENS), round(kept * USUAL_PAIR_TOKENS)
        self._room = size - len(self._open) - len(self._between) - len(self._close)

    @classmethod
    def load(cls, folder: Path, size: int) -> "Windows":
        if (folder / SENTENCE_PIECES).exists():
            return _Multilingual(folder / SENTENCE_PIECES, size)
        condenser = Condenser(np.load(folder / VOCABULARY)) if (folder / VOCABULARY).exists() else None
        return cls(Tokenizer.from_file(str(folder / TOKENIZER)), size, condenser)

    def save(self, folder: Path) -> None:
        self._tokenizer.save(str(folder / TOKENIZER), pretty=False)
        if self._condenser:
            np.save(folder / VOCABULARY, self._condenser.vocabulary)

    def claim(self, text: str) -> TokenisedClaim:
        encoding = self._tokenizer.encode(text, add_special_tokens=False)
        elements, words = [], []
        for i, ((_, end), (start, _)) in enumerate(pairwise(encoding.offsets), start=1):
            if start > end:
                words.append(i)
                if text[end - 1] in ";:" or "\n" in text[end:start] or text.startswith("wherein", start):
                    elements.append(i)
        ids = np.array(encoding.ids, np.int64)
        if not self._condenser:
            return TokenisedClaim(ids, elements, words, None)
        condensed = self._condenser.words(ids)
        places: Ints = np.cumsum(condensed.kept) - condensed.kept
        return TokenisedClaim(
            ids[condensed.kept], places[elements].tolist(), places[words].tolist(), condensed
        )

    def parts(self, claim: TokenisedClaim) -> int:
        """How many passes of the network this claim needs with a usual piece."""
        room = self._room - min(self._usual_piece, self._room // 2)
        return max(1, math.ceil(len(claim.ids) / room))

    def effort(self, claim: TokenisedClaim) -> float:
        """What each of those passes costs, in usual pairs. A long claim fills the window."""
        sizes = [min(round(share * self._usual_piece), self._room // 2) for share in (0.8, 1.2, 1.6)]
        tokens = fmean(
            len(claim.ids) + size * math.ceil(len(claim.ids) / (self._room - size)) for size in sizes
        )
        return max(1.0, tokens / self.parts(claim) / self.usual_pair)

    def pairs(self, claim: TokenisedClaim, pieces: Sequence[str]) -> list[list[Row]]:
        """Each piece's rows: one if both fit, else one for each part of the claim with each stretch of it."""
        return [self._rows(claim, ids) for ids in self._encode(pieces)]

    def openings(self, texts: Sequence[str], tokens: int) -> list[Row]:
        """The first tokens of each text, for the models that are defined to read no more."""
        room = min(tokens, self._size) - len(self._open) - len(self._close)
        encoded = self._encode([text[: tokens * 40] for text in texts])
        rows = [np.concatenate([self._open, ids[:room], self._close]) for ids in encoded]
        return [Row(ids, np.zeros_like(ids)) for ids in rows]

    def _encode(self, texts: Sequence[str]) -> list[Ints]:
        """Unlike `encode`, this call lets other threads run, and spreads a large batch over the cores."""
        encodings = self._tokenizer.encode_batch_fast(list(texts), add_special_tokens=False)
        return [np.array(encoding.ids, np.int64) for encoding in encodings]

    def _rows(self, claim: TokenisedClaim, ids: Ints) -> list[Row]:
        claim_marks, marks = np.zeros_like(claim.ids), np.zeros_like(ids)
        if self._condenser and claim.condensed:
            piece = self._condenser.words(ids, claim.condensed)
            ids = ids[piece.kept]
            claim_marks, marks = claim.condensed.marks(piece), piece.marks(claim.condensed)
        longest = max(self._room - len(claim.ids), int(self._room * PIECE_SHARE))
        rows = []
        for stretch in _split(len(ids), longest, [], []):
            for part in _split(len(claim.ids), self._room - len(ids[stretch]), claim.elements, claim.words):
                first = [self._open, claim.ids[part], self._between]
                row = np.concatenate([*first, ids[stretch], self._close])
                types, second = np.zeros_like(row), sum(map(len, first))
                types[len(self._open) : second - len(self._between)] = 2 * claim_marks[part]
                types[second : -len(self._close)] = 2 * marks[stretch]
                types[second:] += self._second
                rows.append(Row(row, types, _share(part, claim.ids) * _share(stretch, ids)))
        return rows


class _Multilingual(Windows):
    """The embedder's openings. For its 250,000 tokens, `tokenizers` takes four times the memory."""

    def __init__(self, model: Path, size: int) -> None:
        self._model = model
        self._open, self._close = np.array([0]), np.array([2])
        self._size, self.usual_pair = size, USUAL_PAIR_TOKENS

    @cached_property
    def _pieces(self) -> SentencePieceProcessor:
        """Slow to load, and a chart of English texts embeds nothing."""
        return SentencePieceProcessor(str(self._model))

    def _encode(self, texts: Sequence[str]) -> list[Ints]:
        """XLM-RoBERTa numbers each token one higher than SentencePiece, and gives an unknown one 3."""
        encoded = (self._pieces.encode(text.encode(errors="replace")) for text in texts)
        return [np.array([id + 1 if id else 3 for id in ids], np.int64) for ids in encoded]


def padded(rows: Sequence[Row], pad: int, length: int = 0) -> dict[str, Ints]:
    """The rows as a network's inputs, at least `length` wide."""
    lengths = np.array([[len(row.ids)] for row in rows])
    mask = np.arange(max(length, lengths.max())) < lengths
    ids, types = np.full(mask.shape, pad), np.zeros(mask.shape, np.int64)
    ids[mask] = np.concatenate([row.ids for row in rows])
    types[mask] = np.concatenate([row.types for row in rows])
    return {"input_ids": ids, "attention_mask": mask.astype(np.int64), "token_type_ids": types}


def _share(part: slice, whole: Ints) -> float:
    return len(whole[part]) / len(whole) if len(whole) else 1.0


def _split(length: int, longest: int, elements: list[int], words: list[int]) -> list[slice]:
    """Parts of about equal length, cut between elements if possible, else between words."""
    cuts = [0]
    while (left := length - cuts[-1]) > longest:
        start = cuts[-1]
        even = start + left // math.ceil(left / longest)
        lowest, highest = start + longest // 4, start + longest
        near = (
            marks[bisect_left(marks, lowest) : bisect_right(marks, highest)] for marks in (elements, words)
        )
        cuts.append(min(next(filter(None, near), [even]), key=lambda mark: abs(mark - even)))
    return [slice(start, end) for start, end in pairwise([*cuts, length])]
