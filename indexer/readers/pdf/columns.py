"""Putting a page's lines in the order in which they are read.

Most programs draw text in that order, tables and columns included, so their order is kept. But some draw
straight across two columns, and OCR software often mixes them up.
"""

import re
from bisect import bisect_left, bisect_right
from itertools import pairwise

from indexer.readers.pdf.page import Text, joined, rows_of
from indexer.records.pictures import PICTURE

CELL = "\t"
"""Stands between the cells of a table's row."""
_ITEM_LABEL = re.compile(r"\W{0,2}|[(\[]?(?:[\d.]{1,6}|[A-Za-z]|[ivxIVX]{2,4})[.)\]:]{1,2}|o")


def lines_in_order(rows: list[list[Text]], width: float, *, by_place: bool, is_patent: bool) -> list[Text]:
    """`by_place` distrusts the order of drawing. A printed patent always has two columns."""
    spans = [span for row, following in pairwise([*rows, []]) for span in _spans(row, following)]
    gutter = _gutter(spans, width)
    left = [span for span in spans if span.right <= gutter]
    right = [span for span in spans if span.left >= gutter]
    if is_patent or (_is_prose(left, width) and _is_prose(right, width)):
        sides = [
            span.left >= gutter for span in spans if _runs_on(span, width) and not _crosses(span, gutter)
        ]
        turns = sum(a != b for a, b in pairwise(sides))
        # A table changes sides with each cell, which is less often than with each line.
        if (
            is_patent
            or by_place
            or (sides[0] and turns == 1)
            or turns >= min(sum(sides), len(sides) - sum(sides))
        ):
            spans = _down_the_columns(spans, gutter, width)
    elif by_place:
        spans = [span for row in rows_of(spans) for span in row]
    return _lines(spans, " " if is_patent else CELL)


def _spans(row: list[Text], following: list[Text]) -> list[Text]:
    """A row is cut at a wide gap, and at a narrow one under which the next row starts."""
    groups = [[row[0]]]
    for before, word in pairwise(row):
        gap = (word.left - before.right) / word.size
        if gap > 0.9 or (gap > 0.4 and following and abs(following[0].left - word.left) < 0.3):
            groups.append([])
        groups[-1].append(word)
    return [joined(words, " ".join([word.text for word in words if word.text])) for words in groups]


def _gutter(spans: list[Text], width: float) -> float:
    """The place near the middle that the fewest spans cross."""
    lefts, rights = sorted(span.left for span in spans), sorted(span.right for span in spans)
    places = [x for x in (width / 2, *(left - 1 for left in lefts)) if 0.42 < x / width < 0.6]
    return min(places, key=lambda x: (bisect_left(lefts, x) - bisect_right(rights, x), abs(x - width / 2)))


def _crosses(span: Text, gutter: float) -> bool:
    return span.left < gutter < span.right


def _runs_on(span: Text, width: float) -> bool:
    """Whether it fills a column, and its sentence goes on."""
    return span.right - span.left > width / 4 and not span.text.endswith((".", ":", "?"))


def _is_prose(side: list[Text], width: float) -> bool:
    running = sum(_runs_on(span, width) for span in side)
    return running >= 8 or (running >= 2 and 2 * running >= len(side))


def _down_the_columns(spans: list[Text], gutter: float, width: float) -> list[Text]:
    """Both columns end at a line across the page. They also start anew below a table across it."""
    ordered: list[Text] = []
    left: list[Text] = []
    right: list[Text] = []

    def end_columns() -> None:
        ordered.extend(span for side in (left, right) for row in rows_of(side) for span in row)
        left.clear()
        right.clear()

    rows = rows_of(spans)
    for above, row in pairwise([rows[0], *rows] if rows else []):
        if any(_crosses(span, gutter) for span in row):
            end_columns()
            ordered += row
            continue
        below_a_gap = row[0].baseline - above[0].baseline > 3 * row[0].size
        if below_a_gap and not any(_runs_on(span, width) for span in right):
            end_columns()
        for span in row:
            (right if span.left >= gutter else left).append(span)
    end_columns()
    return ordered


def _lines(spans: list[Text], cell: str) -> list[Text]:
    lines: list[Text] = []
    for span in spans:
        if lines and (line := lines[-1]).is_level_with(span) and span.left > line.left:
            # Justified lines have wide gaps too, but within a sentence.
            is_cell = not _ITEM_LABEL.fullmatch(line.text) and not (
                span.text[:1].islower() or PICTURE in span.text
            )
            lines[-1] = joined([line, span], f"{line.text}{cell if is_cell else ' '}{span.text}")
        else:
            lines.append(span)
    return lines
