"""The numbers that count a page's lines, in a margin or between two columns.

They are told by their place and not by their words: a value that opens a line has text above or below it.
"""

from bisect import bisect
from itertools import pairwise
from operator import attrgetter

from indexer.readers.pdf.page import Text, rows_of

_BASELINE = attrgetter("baseline")


class LineNumbers:
    """Takes a file's pages in turn, since a last page may have too few numbers to go by."""

    def __init__(self) -> None:
        self._known: list[Text] = []
        """One number from each strip of the last page that had any."""

    def without(self, rows: list[list[Text]], height: float, *, is_ocr: bool) -> list[list[Text]]:
        words = [word for row in rows for word in row]
        numbers = [word for word in words if _is_number(word)]
        if not numbers and not is_ocr:
            return rows
        prose = [word for word in words if len(word.text) > 2 and not word.text.isdecimal()]
        body = [word for word in prose if 0.07 < word.baseline / height < 0.93]
        strips = [strip for strip in _strips(numbers, prose) if _counts_lines(strip, body)]
        gone = {id(number) for strip in strips for number in strip}
        self._known = [strip[-1] for strip in strips] or self._known
        for known in self._known:
            middle = [
                word for word in words if known.left - 1 < (word.left + word.right) / 2 < known.right + 1
            ]
            across = [word for word in body if word.overlaps(known)]
            if is_ocr:  # It misreads many of them, as "so" or "4O".
                gone |= {id(word) for word in middle if len(word.text) <= 2 and _is_clear(word, across)}
            elif not across:
                gone |= {id(word) for word in middle if _is_number(word) and int(word.text) % 5 == 0}
        return [kept for row in rows if (kept := [word for word in row if id(word) not in gone])]


def _is_number(word: Text) -> bool:
    return len(word.text) <= 4 and word.text.isdecimal()


def _strips(numbers: list[Text], prose: list[Text]) -> list[list[Text]]:
    """Numbers that stand under each other, with no words near them in that strip."""
    prose = sorted(prose, key=_BASELINE)
    strips: list[list[Text]] = []
    for number in sorted(numbers, key=lambda number: number.left):
        near = [bisect(prose, number.baseline + lines * number.size, key=_BASELINE) for lines in (-4, 4)]
        if _is_clear(number, prose[near[0] : near[1]]):
            if not strips or not strips[-1][0].overlaps(number):
                strips.append([])
            strips[-1].append(number)
    return [sorted(strip, key=_BASELINE) for strip in strips]


def _is_clear(word: Text, prose: list[Text]) -> bool:
    """Whether no word stands in the three lines above or below it."""
    over = (other for other in prose if other.left < word.right and word.left < other.right)
    return all(abs(other.baseline - word.baseline) >= 4 * word.size for other in over)


def _counts_lines(strip: list[Text], body: list[Text]) -> bool:
    values = [int(number.text) for number in strip]
    if not any(value % 5 == 0 for value in values):
        return False
    left = [word for word in body if word.right < strip[0].left]
    right = [word for word in body if word.left > strip[-1].right]
    in_margin = bool(body) and len(body) in (len(left), len(right))
    if len(strip) == 1:
        return in_margin and values == [5] and _lines_down_to(strip[0], body) in range(3, 9)
    if in_margin and len(strip) > 4 and all(b == a + 1 for a, b in pairwise(values)):
        # Each line has one. The items of a list would each start a sentence, or skip lines.
        lines = rows_of(body)
        return sum(row[0].text[0].islower() for row in lines) > 1 and len(lines) < 1.2 * len(strip) + 3
    fives = [(number, value) for number, value in zip(strip, values, strict=True) if value % 5 == 0]
    # From one to the next is as far as their difference in lines, whether those are set close or wide.
    steps = [
        0.6 < (b.baseline - a.baseline) / (y - x) / a.size < 6 for (a, x), (b, y) in pairwise(fives) if y > x
    ]
    between_columns = _is_column(left, strip) and _is_column(right, strip)
    return (in_margin or between_columns) and 2 * sum(steps) >= len(strip)


def _lines_down_to(number: Text, prose: list[Text]) -> int:
    return len(rows_of(word for word in prose if word.baseline < number.baseline + 1))


def _is_column(words: list[Text], strip: list[Text]) -> bool:
    """Whether they are a column of prose that comes close to the strip, and not a table's cells."""
    near = [w for w in words if max(w.left - strip[0].right, strip[0].left - w.right) < 6 * strip[0].size]
    return len(near) >= 2 and len(words) >= 8 * len(strip)
