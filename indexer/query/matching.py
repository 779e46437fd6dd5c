"""Proximity judged on the text itself, in time and memory that do not depend on the distance."""

import re
from bisect import bisect_right
from collections.abc import Iterator

from indexer.query.tree import Near, WordRun

Spans = list[tuple[int, int]]


def is_near(near: Near, folded: str) -> bool:
    """`folded` is one field's text, as `indexer.words.fold` gives it."""
    text = f" {folded} "
    left, right = ([span for run in side for span in _spans(run, text)] for side in (near.left, near.right))
    return _followed(text, left, right, near.distance) or (
        not near.ordered and _followed(text, right, left, near.distance)
    )


def word_pattern(word: str) -> str:
    """A truncated word for Python's `re`, in a form that does not backtrack from one * into another."""
    first, *rest = (part.replace("?", "[^ ]??").replace("#", "[^ ]") for part in word.split("*"))
    middle = "".join(f"(?>[^ ]*?{part})" for part in rest[:-1])
    return f"{first}{middle}[^ ]*{rest[-1]}" if rest else first


def _followed(text: str, firsts: Spans, seconds: Spans, distance: int) -> bool:
    """Only the nearest pairs are measured, so no word is counted twice."""
    ends = sorted(end for _, end in firsts)
    measured = 0
    for start, _ in sorted(seconds):
        if (nearest := bisect_right(ends, start)) > measured:
            if len(text[ends[nearest - 1] : start].split(maxsplit=distance)) < distance:
                return True
            measured = nearest
    return False


def _spans(run: WordRun, text: str) -> Iterator[tuple[int, int]]:
    """Each begins with the space before its first word. They may overlap."""
    slots = (f"(?>(?:{'|'.join(map(word_pattern, slot))})(?= ))" for slot in run)
    pattern, start = re.compile(" " + " +".join(slots)), 0
    while found := pattern.search(text, start):
        yield found.span()
        start = found.start() + 1
