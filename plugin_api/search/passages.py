"""Showing a document's text: where a passage stands, and which of its words match."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise

from indexer.prefilter.terms import STOP_WORDS, terms
from indexer.query.matching import is_near, word_pattern
from indexer.query.tree import EVERYTHING, Near, Node, QueryPhrase, WordRun, leaves, runs
from indexer.query.umlauts import with_umlauts
from indexer.records.locations import locate
from indexer.records.patent import Patent
from indexer.records.pieces import Piece, Section, passages
from indexer.stores.protocol import Stored
from indexer.words import fold, words
from reranker.ranking.bm25 import best_first, bm25

EXCERPT_WORDS = 55
_WORDS_IN_A_LIST = 22
"""A line of the page's list shows only so much of an excerpt."""
PLAIN_WORDS = STOP_WORDS.union(
    words(
        """about above across after against all along among another around based before behind below beneath
        both during either every how itself many most only onto out over per same so some thereon through
        thus toward towards two under until up use used uses using via whether while whose without"""
    )
)
"""Words of a claim that may help to rank, but say nothing to a reader when they are marked."""
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True)
class Span:
    """The part of one paragraph that lies in one piece."""

    piece: int
    section: Section
    number: str | None
    text: str
    opens_paragraph: bool


def spans(stored: Stored) -> Iterator[Span]:
    source = passages(stored.patent)
    starts = [*(piece.start for piece in stored.pieces), (len(source), 0)]
    for index, ((first, start), (last, end)) in enumerate(pairwise(starts)):
        for i in range(first, last + (end > 0)):
            section, number, text = source[i]
            offset = start if i == first else 0
            if part := text[offset : end if i == last else None].strip():
                yield Span(index, section, number, part, offset == 0)


def location(section: Section, numbers: Sequence[str], text: str) -> str:
    """Paragraph numbers where they are printed; else the section and opening words."""
    if numbers:
        return f"[{numbers[0]}]" + (f"–[{numbers[-1]}]" if numbers[-1] != numbers[0] else "")
    return f"{section.capitalize()}, at “{' '.join(text.split(maxsplit=7)[:7])}…”"


def piece_location(patent: Patent, piece: Piece) -> str:
    """Paragraph numbers where they are printed; else the page, or the heading and the count from it."""
    if piece.section == "description" and not piece.numbers:
        return locate(patent, piece.start[0])
    return location(piece.section, piece.numbers, piece.text)


def _excerpt(text: str, matches: Sequence[str], has_phrase: Callable[[str], bool]) -> str:
    """A stretch with a phrase and many different matching words, from a sentence's start if it can."""
    words, wanted = text.split(), set(matches)
    found = [wanted.intersection(_WORD.findall(word)) for word in words]
    sentences = {i: None for i in range(len(words)) if i == 0 or words[i - 1].endswith(".")}

    def merit(start: int) -> tuple[bool, bool, int]:
        different = len(set().union(*found[start : start + EXCERPT_WORDS]))
        return any(found[start : start + _WORDS_IN_A_LIST]), start in sentences, different

    starts = sorted([0, *sentences, *range(0, len(words), _WORDS_IN_A_LIST // 2)], key=merit, reverse=True)
    lengths = (_WORDS_IN_A_LIST, EXCERPT_WORDS) if has_phrase(text) else ()
    with_phrase = (i for length in lengths for i in starts if has_phrase(" ".join(words[i : i + length])))
    start = next(with_phrase, starts[0])
    end = start + EXCERPT_WORDS
    return ("… " if start else "") + " ".join(words[start:end]) + (" …" if words[end:] else "")


class Marker:
    """Finds the words that a text shares with the claim, by stem, or with the keywords."""

    def __init__(self, claim: str | None, keywords: Node | None = None) -> None:
        self._claim = claim
        self._stems = set(terms(" ".join(word for word in words(claim or "") if word not in PLAIN_WORDS)))
        asked = [leaf for leaf, negated in leaves(keywords or EVERYTHING) if not negated]
        respelt = [
            other
            for leaf in asked
            if isinstance(leaf, QueryPhrase | Near)
            for other, safe in with_umlauts(leaf)
            if safe
        ]
        wanted = [run for leaf in (*asked, *respelt) for run in runs(leaf)]
        self._keyword = any_of(
            [(slot,) for run in wanted for slot in run if len(run) == 1 or set(slot) - PLAIN_WORDS]
        )
        self._phrase = any_of([run for run in wanted if len(run) > 1])
        self._nears = [leaf for leaf in asked if isinstance(leaf, Near)]
        self._wants = cache(self._is_wanted)

    def matches(self, text: str) -> list[str]:
        return [word for word in dict.fromkeys(_WORD.findall(text)) if self._wants(word)]

    def excerpt(self, text: str) -> str:
        return _excerpt(text, self.matches(text), lambda part: self._has_phrase(_as_line(part)))

    def best(self, texts: Sequence[str]) -> list[int]:
        """The index of the text that matches best, if any matches."""
        if self._claim and any(scores := bm25(self._claim, texts, terms)):
            return best_first(scores)[:1]
        lines = list(map(_as_line, texts))
        counts = [len(set(self._keyword.findall(line))) if self._keyword else 0 for line in lines]
        order = [i for i in best_first(counts) if counts[i]]
        with_phrase = (i for i in order if self._has_phrase(lines[i], or_proximity=counts[i] > 1))
        return [next(with_phrase, order[0])] if order else []

    def _has_phrase(self, line: str, *, or_proximity: bool = True) -> bool:
        if self._phrase and self._phrase.search(line):
            return True
        return or_proximity and any(is_near(near, line.strip()) for near in self._nears)

    def _is_wanted(self, word: str) -> bool:
        is_keyword = self._keyword and self._keyword.search(_as_line(word))
        return bool(is_keyword or (self._stems and self._stems.intersection(terms(word))))


def any_of(wanted: Sequence[WordRun]) -> re.Pattern[str] | None:
    """Finds any of these runs of words in a folded text that starts and ends with a space."""
    slots = (("|".join(map(word_pattern, slot)) for slot in run) for run in wanted)
    either = "|".join(dict.fromkeys(" +".join(f"(?:{slot})" for slot in run) for run in slots))
    return re.compile(f" (?:{either})(?= )") if either else None


def _as_line(text: str) -> str:
    """As `any_of` needs it."""
    return f" {fold(text)} "
