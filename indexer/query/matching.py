"""Proximity judged on the text itself, in time and memory that hardly depend on the distance.

A set of places in the text is a whole number, with bit n for the place before word n. So one shift moves
all places on by a word, and no combination of words is ever tried by itself.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any

from indexer.query.tree import NAMES, Near, Side, Slot
from indexer.words import SHAPE, fold

_ANYWHERE = -1


def field_text(record: Mapping[str, Any], field: str) -> str:
    """One field of a native record, as the stores index it."""
    if field in NAMES:
        # No query word matches the bar, so a phrase cannot run from one name into the next.
        return " | ".join(map(fold, record[f"{field}s"]))
    parts = [record[field]] if isinstance(record[field], str) else record[field]
    if field == "abstract":
        parts = [*parts, record.get("borrowed_abstract", "")]
    return fold(" ".join(part if isinstance(part, str) else part["text"] for part in parts))


def is_near(near: Near, folded: str) -> bool:
    """`folded` is one field's text, as `field_text` gives it."""
    text = f" {folded} "
    shape = text.encode("ascii", "replace").translate(SHAPE)
    return bool(_ends((near,), _ANYWHERE, cache(lambda slot: _places(slot, text, shape))))


def word_pattern(word: str) -> str:
    """A truncated word for Python's `re`, in a form that does not backtrack from one * into another."""
    first, *rest = (part.replace("?", "[^ ]??").replace("#", "[^ ]") for part in word.split("*"))
    middle = "".join(f"(?>[^ ]*?{part})" for part in rest[:-1])
    return f"{first}{middle}[^ ]*{rest[-1]}" if rest else first


def _ends(side: Side, starts: int, places: Callable[[Slot], int]) -> int:
    """Where any of these can end, if it begins at one of `starts`."""
    found = 0
    for one in side if starts else ():
        if isinstance(one, Near):
            for first, second in one.orders:
                found |= _ends(second, _skipping(_ends(first, starts, places), one.distance - 1), places)
        else:
            reached = starts
            for slot in one:
                reached = reached and (reached & places(slot)) << 1
            found |= reached
    return found


def _skipping(places: int, words: int) -> int:
    """These places, and those up to so many words further on."""
    for _ in range(words):
        places |= places << 1
    return places


def _places(slot: Slot, text: str, shape: bytes) -> int:
    """A pattern for each word is far quicker than one for all, since `re` can skip to its first letters."""
    starts = (found.start() for word in slot for found in re.finditer(f" {word_pattern(word)}(?= )", text))
    bits, place, counted = bytearray(len(text) // 16 + 1), 0, 0
    for start in sorted(starts):
        place, counted = place + shape.count(b" x", counted, start), start
        bits[place // 8] |= 1 << place % 8
    return int.from_bytes(bits, "little")
