"""The searcher's concepts, each of which a page can mark in a colour of its own."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import accumulate

from indexer.claims.elements import elements
from indexer.prefilter.terms import terms
from indexer.query.tree import NAMES, SECTIONS, And, Near, Node, Or, QueryPhrase, WordRun
from indexer.query.umlauts import with_umlauts
from indexer.words import fold, words
from plugin_api.search.passages import PLAIN_WORDS, any_of

MOST_CONCEPTS = 40
_WORDS_IN_A_LABEL = 3
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\uff66-\uff9f"
_WORD = re.compile(rf"[{_UNSPACED}]|[^\W_{_UNSPACED}]+")


class Concepts:
    """Each group of alternatives in the keywords is a concept. The claim's words then belong to none.

    Without keywords, each element of the claim is one, with the words that no element before it has.
    """

    def __init__(self, claim: str | None, keywords: Node | None) -> None:
        groups = list(dict.fromkeys(filter(None, _groups(keywords))))[:MOST_CONCEPTS]
        self._labels = list(map(_label, groups))
        self._elements: list[dict[str, str]] = []
        self._patterns = [any_of(_respelt(group)) for group in groups]
        self._of_stem: dict[str, int | None] = dict.fromkeys(_telling(claim or ""))
        for element in elements(claim)[:MOST_CONCEPTS] if claim and not groups else ():
            new = {stem: word for stem, word in _telling(element).items() if self._of_stem.get(stem) is None}
            if new:
                self._of_stem |= dict.fromkeys(new, len(self._elements))
                self._elements.append(new)

    def __bool__(self) -> bool:
        return bool(self._labels or self._elements)

    def labels(self, text: str) -> list[str]:
        """An element is named by the words of it that the text has, so no count is of another word."""
        stems = set(terms(text)) if self._elements else set()
        named = ([own[stem] for stem in own if stem in stems] or [*own.values()] for own in self._elements)
        return self._labels + [
            " ".join(words[:_WORDS_IN_A_LABEL]) + " …" * bool(words[_WORDS_IN_A_LABEL:]) for words in named
        ]

    def marks(self, text: str) -> dict[str, int | None]:
        """Each word or phrase to mark, as the text writes it, with the index of its concept."""
        found = list(_WORD.finditer(text))
        folded = {word: fold(word).strip() for word in dict.fromkeys(word[0] for word in found)}
        stems = ((word, stem) for word in folded for stem in _telling(word)) if self._of_stem else ()
        marks = {word: self._of_stem[stem] for word, stem in stems if stem in self._of_stem}
        if not self._patterns:
            return marks
        plain = [folded[word[0]] for word in found]
        line, starts = f" {' '.join(plain)} ", [0, *accumulate(len(word) + 1 for word in plain)]
        for index, pattern in reversed(list(enumerate(self._patterns))):
            for match in pattern.finditer(line) if pattern else ():
                first, last = (found[bisect_right(starts, i) - 1] for i in (match.start(), match.end() - 1))
                marks[text[first.start() : last.end()]] = index
        return marks


def _telling(text: str) -> dict[str, str]:
    """A word for each stem that is worth marking."""
    return {stem: word for word in words(text) if word not in PLAIN_WORDS for stem in terms(word)}


def _groups(node: Node | None) -> Iterator[tuple[WordRun, ...]]:
    """Runs of words that stand for each other. What a NOT keeps out is no concept, and neither is a name."""
    if isinstance(node, QueryPhrase | Near) and set(node.fields) <= set(NAMES):
        return
    if isinstance(node, QueryPhrase):
        yield (node.run,)
    elif isinstance(node, Near):
        for side in (node.left, node.right):
            yield tuple(one for one in side if not isinstance(one, Near))
            yield from (group for one in side if isinstance(one, Near) for group in _groups(one))
    elif isinstance(node, Or):
        parts = [list(_groups(part)) for part in node.parts]
        yield tuple(run for groups in parts if len(groups) == 1 for run in groups[0])
        yield from (group for groups in parts if len(groups) > 1 for group in groups)
    elif isinstance(node, And):
        yield from (group for part in node.parts for group in _groups(part))


def _respelt(group: Iterable[WordRun]) -> list[WordRun]:
    phrases = [QueryPhrase(SECTIONS, run) for run in group]
    others = [other for phrase in phrases for other, safe in with_umlauts(phrase) if safe]
    runs = [one.run for one in (*phrases, *others) if isinstance(one, QueryPhrase)]
    return sorted(runs, key=len, reverse=True)  # "state of charge" is marked whole beside "state"


def _label(group: Sequence[WordRun]) -> str:
    return ", ".join(" ".join("/".join(slot) for slot in run) for run in group)
