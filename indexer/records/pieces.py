"""Cutting a text into the pieces that the model reads (Freunek and Bodmer 2021, section 4.1)."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

from indexer.records.language import is_plainly_english
from indexer.records.patent import Patent

MIN_WORDS = 100
MAX_WORDS = 200
# Up to this length a piece runs on to its paragraph's end, since searchers cite whole paragraphs.
PARAGRAPH_WORDS = 160
# Sequences, and scripts that have no spaces, make words of any length. A piece's cost must stay bounded.
MAX_CHARACTERS = 4000

Section = Literal["description", "abstract", "claims"]
Cut = tuple[int, int]
"""Where a piece starts: the index of a paragraph, and a character offset in it."""

_FRONT: tuple[Section, Section] = ("abstract", "claims")
_ABBREVIATION = re.compile(
    r"\W*(?:figs?|nos?|pat|ser|appl?|pub|al|eqs?|refs?|vol|pp|approx|cf|vs|inc|corp|ltd|co|dr|ca"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|(?:[a-z]\.)*[a-z])\.",
    re.IGNORECASE,
)
_WIDE_SPACE = re.compile("[\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]")
_SPACE, _LETTER, _STOP = range(3)
_KINDS = bytes(_SPACE if c.isspace() else _STOP if c in ".!?)]\"'" else _LETTER for c in map(chr, range(256)))


@dataclass(frozen=True, slots=True)
class Piece:
    text: str
    """Verbatim, with a line break between paragraphs."""
    section: Section
    start: Cut
    """Its place in `passages(patent)`."""
    numbers: tuple[str, ...] = ()
    """The printed numbers of the paragraphs that it touches."""

    @property
    def paragraph(self) -> str | None:
        return self.numbers[0] if self.numbers else None


def passages(patent: Patent) -> list[tuple[Section, str | None, str]]:
    """Section, printed number and text of what is read: the description, or else abstract and claims."""
    if any(p.text.strip() for p in patent.description):
        return [("description", p.number, p.text) for p in patent.description]
    return [("abstract", None, patent.abstract), *(("claims", None, claim) for claim in patent.claims)]


def patent_cuts(patent: Patent) -> list[Cut]:
    """Where each piece starts. A record with only a title has none."""
    return _cuts([text for _, _, text in passages(patent)])


def slice_patent(patent: Patent, cuts: Sequence[Cut] | None = None) -> list[Piece]:
    """The patent's pieces; a store passes the cuts that it kept."""
    return _pieces(passages(patent), patent_cuts(patent) if cuts is None else cuts)


def english_pieces(patent: Patent, pieces: list[Piece]) -> list[Piece]:
    """What the model reads: all the pieces, or those of a foreign record's English abstract and claims."""
    if patent.english:
        return pieces
    parts: list[tuple[Section, str | None, str]] = [
        (section, None, text if is_plainly_english(" ".join(texts)) else "")
        for section, texts in zip(_FRONT, ([patent.abstract], patent.claims), strict=True)
        for text in texts
    ]
    return _pieces(parts, _cuts([text for _, _, text in parts]))


def slice_text(text: str) -> list[Piece]:
    """The pieces of a plain text in which a blank line ends a paragraph."""
    paragraphs = re.split(r"\n[^\S\n]*\n", text)
    return _pieces([("description", None, p) for p in paragraphs], _cuts(paragraphs))


def split_at(paragraphs: Sequence[str], cuts: Sequence[Cut]) -> tuple[list[str], list[str]]:
    """The text of each piece, and the white space before, between and after them. `rejoin` undoes it."""
    text, offsets = "\n".join(paragraphs), _offsets(map(len, paragraphs))
    starts = [offsets[index] + offset for index, offset in cuts]
    texts, gaps, position = [], [], 0
    for start, end in pairwise([*starts, len(text)]):
        texts.append(piece := text[start:end].strip())
        start = text.index(piece[:1], start)
        gaps.append(text[position:start])
        position = start + len(piece)
    return texts, [*gaps, text[position:]]


def rejoin(texts: Sequence[str], gaps: Sequence[str], lengths: Sequence[int]) -> tuple[list[str], list[Cut]]:
    """The paragraphs, which have these lengths, and their cuts."""
    text = "".join(gap + piece for gap, piece in zip(gaps, [*texts, ""], strict=True))
    offsets = _offsets(lengths)
    cuts, position = [], 0
    for gap, piece in zip(gaps, texts, strict=False):
        index = bisect_right(offsets, position + len(gap)) - 1
        cuts.append((index, max(position - offsets[index], 0)))
        position += len(gap) + len(piece)
    return [text[start : end - 1] for start, end in pairwise(offsets)], cuts


def _offsets(lengths: Iterable[int]) -> list[int]:
    """Where each paragraph starts once they are joined by line breaks, and where another would."""
    return [0, *accumulate(length + 1 for length in lengths)]


class _WordPlaces:
    """Where the words of a text lie. Making a string of each would take a third of an import's time."""

    def __init__(self, text: str) -> None:
        import numpy as np  # It is slow to import, and reading a stored record needs none of this.

        self._text = text
        # One byte a character. All that is not ASCII becomes a question mark, closing quotes included.
        plain = (text if text.isascii() else _WIDE_SPACE.sub(" ", text)).encode("ascii", "replace")
        kinds = np.frombuffer(plain.translate(_KINDS), np.uint8)
        edges = np.flatnonzero(np.diff(kinds != _SPACE, prepend=False, append=False))
        overlong = edges.reshape(-1, 2)[edges[1::2] - edges[::2] > MAX_CHARACTERS]
        if breaks := [i for start, end in overlong for i in range(start, end, MAX_CHARACTERS)[1:]]:
            edges = np.sort(np.concatenate([edges, breaks, breaks]))
        starts, ends = edges[::2], edges[1::2]
        # One item of a memoryview is read several times faster than one of an array.
        self.starts, self.ends = starts.data, ends.data
        self.characters = np.concatenate([[0], np.cumsum(ends - starts)]).data
        """In all the words before each."""
        self.stops: list[int] = (np.flatnonzero(kinds[ends - 1] == _STOP) + 1).tolist()
        """The words that may start a sentence."""

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: int) -> str:
        return self._text[self.starts[index] : self.ends[index]]


def _cuts(paragraphs: Sequence[str]) -> list[Cut]:
    words = _WordPlaces("\n".join(paragraphs))
    offsets = _offsets(map(len, paragraphs))
    starts = [bisect_left(words.starts, offset) for offset in offsets]
    cuts: list[Cut] = []
    position = 0
    while position < len(words):
        index = bisect_right(starts, position) - 1
        cuts.append((index, 0 if position == starts[index] else words.ends[position - 1] - offsets[index]))
        end, most = _piece_end(words, starts, position), words.characters[position] + MAX_CHARACTERS
        position = end if words.characters[end] <= most else bisect_right(words.characters, most) - 1
    return cuts


def _piece_end(words: _WordPlaces, paragraph_starts: Sequence[int], start: int) -> int:
    if len(words) - start <= MAX_WORDS:
        return len(words)
    earliest = start + MIN_WORDS
    latest = min(start + MAX_WORDS, len(words) - MIN_WORDS)
    paragraph_end = paragraph_starts[bisect_right(paragraph_starts, earliest - 1)]
    if paragraph_end <= min(latest, start + PARAGRAPH_WORDS):
        return paragraph_end
    first, last = (bisect_right(words.stops, place) for place in (earliest - 1, min(latest, paragraph_end)))
    for end in words.stops[first:last]:
        if _ends_sentence(words[end - 1], words[end]):
            return end
    return paragraph_end if paragraph_end <= latest else (earliest + latest) // 2


def _ends_sentence(word: str, following: str) -> bool:
    return (
        word.rstrip(")]\"'”’").endswith((".", "!", "?"))
        and not following[0].islower()
        and not (len(word) < 12 and _ABBREVIATION.fullmatch(word))
    )


def _pieces(source: Sequence[tuple[Section, str | None, str]], cuts: Sequence[Cut]) -> list[Piece]:
    pieces = []
    for (first, start), (last, end) in pairwise([*cuts, (len(source), 0)]):
        spans = [
            (source[i][1], source[i][2][start if i == first else 0 : end if i == last else None].strip())
            for i in range(first, last + (end > 0))
        ]
        text = "\n".join(span for _, span in spans if span)
        numbers = tuple(number for number, span in spans if number and span)
        pieces.append(Piece(text, source[first][0], (first, start), numbers))
    return pieces
