"""The phrase that other wordings are sought for."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from indexer.errors import InputError
from indexer.query import parse
from indexer.query.fields import value
from indexer.query.matching import word_pattern
from indexer.query.tree import SECTIONS, Node, Or, QueryPhrase, joined, leaves
from indexer.words import fold


class Phrase:
    """Words in a row, or what a searcher's keyword stands for: `"cold plate"`, `batter*`, `cell OR stack`."""

    def __init__(self, text: str) -> None:
        choices = _choices(text)
        self.keywords: Node = joined(Or, [QueryPhrase(SECTIONS, one.run, one.written) for one in choices])
        self.written = [one.written or " ".join(slot[0] for slot in one.run) for one in choices]
        runs = (" +".join(f"(?:{'|'.join(map(word_pattern, s))})" for s in one.run) for one in choices)
        self.pattern = re.compile(f"(?<![^ ])(?:{'|'.join(runs)})(?![^ ])")
        """Finds it in folded text."""

    def untruncated(self, texts: Sequence[str]) -> list[str]:
        """As it is written, but with what a truncation most often stands for in these texts."""
        plain = [text for text in self.written if not re.search(r"[*?#$]", text)]
        if len(plain) == len(self.written):
            return plain
        found = Counter(" ".join(one.split()) for text in texts for one in self.pattern.findall(fold(text)))
        usual = [text for text, _ in found.most_common(len(self.written))]
        return list(dict.fromkeys(plain + usual)) or [re.sub(r"[*?#$]", "", text) for text in self.written]


def _choices(text: str) -> list[QueryPhrase]:
    """Whatever is no such keyword is taken as words, as "near field" and "pick and place" must be."""
    if not any(map(str.isalnum, text)):
        raise InputError("The phrase has no word. Give one such as: state of charge")
    with suppress(InputError):
        keyword = parse(text)
        parts = keyword.parts if isinstance(keyword, Or) else (keyword,)
        if len(choices := [part for part in parts if isinstance(part, QueryPhrase)]) == len(parts):
            return choices
    as_words = value(SECTIONS, text.replace('"', " ").strip())
    return [leaf for leaf, _ in leaves(as_words) if isinstance(leaf, QueryPhrase)]
