"""Cutting a text into the pieces that the model reads (Freunek and Bodmer 2021, section 4.1)."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from typing import Literal

from indexer.patent import Patent

MIN_WORDS = 100
MAX_WORDS = 200
# Up to this length a piece runs on to its paragraph's end, since searchers cite whole paragraphs.
PARAGRAPH_WORDS = 160
# Sequences, and scripts that have no spaces, make words of any length. A piece's cost must stay bounded.
MAX_CHARACTERS = 4000

Section = Literal["description", "abstract", "claims"]
Cut = tuple[int, int]
"""Where a piece starts: the index of a paragraph, and a character offset in it."""

_ABBREVIATION = re.compile(
    r"\W*(?:figs?|nos?|pat|ser|appl?|pub|al|eqs?|refs?|vol|pp|approx|cf|vs|inc|corp|ltd|co|dr|ca"
    r"|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec|(?:[a-z]\.)*[a-z])\.",
    re.IGNORECASE,
)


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


def slice_text(text: str) -> list[Piece]:
    """The pieces of a plain text in which a blank line ends a paragraph."""
    paragraphs = re.split(r"\n[^\S\n]*\n", text)
    return _pieces([("description", None, p) for p in paragraphs], _cuts(paragraphs))


def _cuts(paragraphs: Sequence[str]) -> list[Cut]:
    split = [_words(paragraph) for paragraph in paragraphs]
    words = [word for paragraph in split for word in paragraph]
    starts = [0, *accumulate(map(len, split))]
    cuts: list[Cut] = []
    position, index, passed, offset = 0, -1, 0, 0
    while position < len(words):
        if (found := bisect_right(starts, position) - 1) != index:
            index, passed, offset = found, starts[found], 0
        # Walking on from the last cut keeps one huge paragraph linear.
        for word in words[passed:position]:
            offset = paragraphs[index].index(word, offset) + len(word)
        passed = position
        cuts.append((index, offset))
        piece = words[position : _piece_end(words, starts, position)]
        position += bisect_right(list(accumulate(map(len, piece))), MAX_CHARACTERS)
    return cuts


def _words(paragraph: str) -> list[str]:
    if len(paragraph) <= MAX_CHARACTERS:
        return paragraph.split()
    return re.findall(rf"\S{{1,{MAX_CHARACTERS}}}", paragraph)


def _piece_end(words: Sequence[str], paragraph_starts: Sequence[int], start: int) -> int:
    if len(words) - start <= MAX_WORDS:
        return len(words)
    earliest = start + MIN_WORDS
    latest = min(start + MAX_WORDS, len(words) - MIN_WORDS)
    paragraph_end = paragraph_starts[bisect_right(paragraph_starts, earliest - 1)]
    if paragraph_end <= min(latest, start + PARAGRAPH_WORDS):
        return paragraph_end
    for end in range(earliest, latest + 1):
        if end == paragraph_end or _ends_sentence(words[end - 1], words[end]):
            return end
    return (earliest + latest) // 2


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
