"""Analyzers with which a cluster splits text into the same words as `indexer.words` does.

No stock analyzer does: they keep 3.5 and user's whole, and drop only some accents. So the rules are made from
`fold` itself, when an index is created.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby, product
from typing import Any

from indexer.prefilter.terms import STOP_WORDS
from indexer.words import MAX_LETTERS, fold

WORDS, STEMS = "claimrank_words", "claimrank_stems"

_IDEOGRAPHS = "\u3400-\u4dbf\u4e00-\u9fff\U00020000-\U000323af"
# The ideographs are too many to ask about, and each is a word as it stands.
_WITHOUT_IDEOGRAPHS = ((0, 0x3400), (0xA000, 0x20000), (0x2F800, 0x2FA20), (0xE0100, 0xE01F0))
_KANA = [*map(chr, range(0x3041, 0x3100)), *map(chr, range(0xFF66, 0xFF9E))]
_VOICING_MARKS = "\u3099\u309a\u309b\u309c\uff9e\uff9f"


@cache
def analysis() -> dict[str, Any]:
    letters = {"char_filter": ["claimrank_letters"], "tokenizer": "claimrank_words"}
    return {
        "char_filter": {"claimrank_letters": {"type": "mapping", "mappings": list(_respellings())}},
        "tokenizer": {"claimrank_words": {"type": "simple_pattern", "pattern": _word_pattern()}},
        "filter": {
            "claimrank_length": {"type": "truncate", "length": MAX_LETTERS},
            "claimrank_stop": {"type": "stop", "stopwords": sorted(STOP_WORDS)},
        },
        "analyzer": {
            WORDS: letters | {"filter": ["claimrank_length"]},
            STEMS: letters | {"filter": ["claimrank_length", "claimrank_stop", "porter_stem"]},
        },
    }


@cache
def _folded() -> dict[str, str]:
    """What `fold` makes of each character that is a word by itself, part of one, or ignored."""
    characters = (chr(point) for block in _WITHOUT_IDEOGRAPHS for point in range(*block))
    possible = (c for c in characters if unicodedata.category(c).startswith(("L", "N", "M", "Cf")))
    return {c: folded for c in possible if (folded := fold(c)) != " "}


def _respellings() -> Iterator[str]:
    voiced = {pair: fold(pair) for pair in map("".join, product(_KANA, _VOICING_MARKS))}
    voiced = {pair: new for pair, new in voiced.items() if new != "".join(map(fold, pair))}
    for old, new in (_folded() | voiced).items():
        if new not in (old, f" {old} "):
            # The server trims a rule, and reads only this form of a space.
            yield f"{old}=>" + new.replace(" ", r"\u0020")


def _word_pattern() -> str:
    letters = (c for c, folded in _folded().items() if folded == c)
    alone = (c for c, folded in _folded().items() if folded == f" {c} ")
    return f"[{_ranges(letters)}]+|[{_ranges(alone)}{_IDEOGRAPHS}]"


def _ranges(characters: Iterable[str]) -> str:
    runs = (
        [c for _, c in run] for _, run in groupby(enumerate(characters), lambda one: ord(one[1]) - one[0])
    )
    return "".join(run[0] if len(run) == 1 else f"{run[0]}-{run[-1]}" for run in runs)
