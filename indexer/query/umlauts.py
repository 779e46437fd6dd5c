"""German also writes ä, ö and ü as ae, oe and ue, while the index holds an umlaut as its plain vowel."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, islice

from indexer.query.tree import NAMES, Near, QueryPhrase, WordRun, runs

# A shorter word may turn into another English one, as "toe" and "poet" would.
_SAFE_LETTERS = 9
_MOST_SPELLINGS = 7
_WRITTEN_OUT = re.compile("(?<=[ao])e|(?<=u)(?<![aeq]u)e")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})


def written_out(text: str) -> str:
    """Gefälle as gefaelle."""
    return unicodedata.normalize("NFC", text).lower().translate(_UMLAUTS)


def with_umlauts(leaf: QueryPhrase | Near) -> Iterator[tuple[QueryPhrase | Near, bool]]:
    """Each way to read its ae, oe and ue as umlauts, and whether that is safe in English text too."""
    words = dict.fromkeys(word for run in runs(leaf) for slot in run for word in slot)
    places = [(word, found.start()) for word in words for found in _WRITTEN_OUT.finditer(word)]
    choices = (some for count in range(len(places), 0, -1) for some in combinations(places, count))
    for dropped in islice(choices, _MOST_SPELLINGS):
        safe = set(leaf.fields) <= set(NAMES) or all(len(word) >= _SAFE_LETTERS for word, _ in dropped)
        if isinstance(leaf, Near):
            yield _respelt(leaf, set(dropped)), safe
        else:
            yield QueryPhrase(leaf.fields, _without(leaf.run, set(dropped))), safe


def _respelt(near: Near, dropped: set[tuple[str, int]]) -> Near:
    left, right = (
        tuple(_respelt(one, dropped) if isinstance(one, Near) else _without(one, dropped) for one in side)
        for side in (near.left, near.right)
    )
    return replace(near, left=left, right=right)


def _without(run: WordRun, dropped: set[tuple[str, int]]) -> WordRun:
    return tuple(
        tuple("".join(letter for n, letter in enumerate(word) if (word, n) not in dropped) for word in slot)
        for slot in run
    )
