"""Headers, footers and page numbers. Where it is not sure that a line is one, the line stays."""

import re
from collections import Counter
from itertools import pairwise, takewhile
from statistics import median

from indexer.readers.pdf.page import Page, Text, rows_of

_EDGE = 0.15  # the share of a page's height in which they are looked for
_MARGIN = 54  # Word's header lies within three quarters of an inch, and hardly any body text does.
_INCH = 72
_MOST_ROWS = 4
_PAGE_NUMBER = re.compile(
    r"[-–—\s]*(?:(?:page|seite|p\.) ?)?\d{1,4}(?: ?(?:/|of|von|de) ?\d{1,4})?[-–—\s]*", re.I
)
_NUMBERED_ITEM = re.compile(r"\W?(?:claim |example |step )?\d{1,3}(?:[.):] |\W?$)", re.IGNORECASE)

Row = list[Text]
_Pattern = tuple[bool, int, str]


class _Edge:
    """The top or the bottom of a page, with its rows from the edge inwards."""

    def __init__(self, page: Page, rows: list[Row], *, is_top: bool) -> None:
        self.page, self.is_top, self.rows = page, is_top, rows if is_top else rows[::-1]
        self.depths = [row[0].baseline if is_top else page.height - row[0].baseline for row in self.rows]
        self.near = sum(depth < _EDGE * page.height for depth in self.depths[:_MOST_ROWS])
        self._gaps = [b - a for a, b in pairwise(self.depths)]

    def text(self, index: int) -> str:
        return " ".join(line.text for line in self.rows[index])

    def patterns(self, index: int) -> set[_Pattern]:
        """What a running head shares with those of other pages: all but a number that counts them."""
        text = re.sub(r"^\d+\t|\t\d+$", "", "\t".join(line.text for line in self.rows[index]))
        counted = (
            f"{text[: found.start()]}#{int(found[0]) - self.page.number}#{text[found.end() :]}"
            for found in re.finditer(r"\d{1,6}", text[:200])
        )
        return {(self.is_top, index, "".join(pattern.split())) for pattern in (text, *counted)}

    def is_apart(self, count: int, pitch: float) -> bool:
        """Whether the next baseline after so many rows is more than `pitch` away."""
        return count > len(self._gaps) or self._gaps[count - 1] > pitch


def remove_margins(pages: list[Page]) -> list[str]:
    """Gives the lines that were removed only for their place, since those may be wrong."""
    rows = [rows_of(page.lines) for page in pages]
    edges = [
        _Edge(page, own, is_top=is_top)
        for page, own in zip(pages, rows, strict=True)
        for is_top in (True, False)
    ]
    pitch = median([b[0].baseline - a[0].baseline for own in rows for a, b in pairwise(own)] or [0])
    size = median([line.size for page in pages for line in page.lines] or [0])
    repeats = Counter(
        pattern for edge in edges for index in range(edge.near) for pattern in edge.patterns(index)
    )
    needed = max(2, min(len(pages) // 3, 4))
    sure = [_running_rows(edge, repeats, needed, pitch) for edge in edges]
    placed = [max(count, _outlying_rows(edge, size)) for edge, count in zip(edges, sure, strict=True)]
    # Where the body of any page reaches as far out, the margins are just narrow.
    body = {True: float("inf"), False: float("inf")}
    for edge, count in zip(edges, placed, strict=True):
        body[edge.is_top] = min([body[edge.is_top], *edge.depths[count : count + 1]])
    guessed: list[str] = []
    for edge, count, most in zip(edges, sure, placed, strict=True):
        if most > count and edge.depths[most - 1] < body[edge.is_top] - size:
            guessed += map(edge.text, range(count, most))
            count = most
        gone = {id(line) for row in edge.rows[:count] for line in row}
        edge.page.lines = [line for line in edge.page.lines if id(line) not in gone]
    return guessed


def _running_rows(edge: _Edge, repeats: Counter[_Pattern], needed: int, pitch: float) -> int:
    """How many rows are page numbers, recur on other pages, or are marked by the file as no content."""
    count = 0
    for index in range(edge.near):
        text, line = edge.text(index), edge.rows[index][0]
        is_number = _PAGE_NUMBER.fullmatch(text)
        times = max(repeats[pattern] for pattern in edge.patterns(index))
        recurs = times >= needed and not _NUMBERED_ITEM.match(text)
        if not (line.furniture or is_number or recurs):
            break
        # The text itself may open a page with a bare value, or with the same words as another page.
        is_centred_number = is_number and (line.left > edge.page.width / 3 or not text.isdecimal())
        # In double spacing, a header stands no further from the text than its lines do from each other.
        in_margin = recurs and edge.depths[index] < _INCH and edge.is_apart(index + 1, 1.8 * line.size)
        if line.furniture or is_centred_number or in_margin or edge.is_apart(index + 1, 1.3 * pitch):
            count = index + 1
    return count


def _outlying_rows(edge: _Edge, size: float) -> int:
    """How many rows lie in the margin, far from the text, and look like neither a title nor a claim."""
    outside = takewhile(lambda index: edge.depths[index] < _MARGIN + 1.3 * size * index, range(edge.near))
    for count in range(min(len(list(outside)), len(edge.rows) - 1), 0, -1):
        lines = [line for row in edge.rows[:count] for line in row]
        is_text = any(line.size > 1.1 * size or re.match(r"\d{1,3}[.)] ", line.text) for line in lines)
        # A title has prose right under it, where a header has the title.
        is_title = edge.is_top and re.fullmatch(r"[^\d\t]+", edge.text(0)) and _is_prose(edge.text(count))
        if edge.is_apart(count, 2.6 * size) and not (is_text or is_title):
            return count
    return 0


def _is_prose(text: str) -> bool:
    return len(text.split()) > 8 and not text[0].isdigit()
