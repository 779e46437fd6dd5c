"""Showing a document's text: where a passage stands, and which of its words match."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from itertools import pairwise

from indexer.prefilter.terms import terms
from indexer.query.tree import Node, wanted_words
from indexer.records.pieces import Section, passages
from indexer.stores.protocol import Stored
from indexer.words import fold

EXCERPT_WORDS = 55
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


def excerpt(text: str, matches: Sequence[str]) -> str:
    """The stretch, from the start of a sentence, with the most different matching words."""
    words, wanted = text.split(), set(matches)
    found = [wanted.intersection(_WORD.findall(word)) for word in words]
    starts = [i for i in range(len(words)) if i == 0 or words[i - 1].endswith(".")]
    start = max(starts, key=lambda i: len(set().union(*found[i : i + EXCERPT_WORDS])), default=0)
    end = start + EXCERPT_WORDS
    return ("… " if start else "") + " ".join(words[start:end]) + (" …" if words[end:] else "")


class Marker:
    """Finds the words that a text shares with the claim, by stem, or with the keywords."""

    def __init__(self, claim: str | None, keywords: Node | None = None) -> None:
        self._stems = set(terms(claim or ""))
        wanted = wanted_words(keywords) if keywords else []
        self._keywords = {word for word in wanted if word.isalnum()}
        # `?` is one letter or none, `#` exactly one. Marking a little too much does no harm.
        self._patterns = [word.replace("?", "*").replace("#", "?") for word in wanted if not word.isalnum()]
        self._known: dict[str, bool] = {}

    def matches(self, text: str) -> list[str]:
        return [word for word in dict.fromkeys(_WORD.findall(text)) if self._wants(word)]

    def _wants(self, word: str) -> bool:
        if word not in self._known:
            plain = fold(word).strip()
            self._known[word] = (
                plain in self._keywords
                or not self._stems.isdisjoint(terms(word))
                or any(fnmatchcase(plain, pattern) for pattern in self._patterns)
            )
        return self._known[word]
