"""From a page's lines to its text. A line that merely wraps is joined to the next."""

import re
from itertools import pairwise
from statistics import median

from indexer.claims.hyphens import with_whole_words
from indexer.readers.pdf.columns import CELL
from indexer.readers.pdf.page import Page, Text

_PARAGRAPH, _LINE = "\n\n", "\n"
_ITEM = re.compile(r"[(\[]?(?:\d{1,5}|[a-z]|[ivx]{2,4})[.)\]]|[•◦▪–—-] ")
_CAPITALISED = re.compile(r"[A-Z][a-z ]")
_PRINTED_NUMBER = re.compile(r"\[\d{4,5}\]")
_SENTENCE_ENDS = (".", ":", "!", "?")


def texts_of(pages: list[Page]) -> list[str]:
    """A word that is parted at the end of a page goes on that page."""
    text = with_whole_words("\n\f".join(map(page_text, pages)))
    # Any other hyphen is the word's own, as in 10-20 or anti-TFPI.
    text = re.sub(r"(?<=\S-)\n(?!(?:and|or|to)\b)(?=\w)", "", text)
    return [page.strip() for page in text.split("\f")]


def page_text(page: Page) -> str:
    """A blank line ends a paragraph. Where a break within one may be the author's own, it stays."""
    lines = page.lines
    steps = [b.baseline - a.baseline for a, b in pairwise(lines) if b.baseline > a.baseline]
    pitch = median(sorted(steps)[: len(steps) // 2 + 1] or [0])
    parts = []
    for index, line in enumerate(lines):
        parts.append(line.text)
        if index + 1 < len(lines):
            nearby = lines[max(0, index - 6) : index + 7]
            edge = max(other.right for other in nearby if other is line or _share_a_column(line, other))
            parts.append(_break(line, lines[index + 1], edge, pitch, is_ocr=page.is_ocr))
    text = _PARAGRAPH.join(["".join(parts), _LINE.join(page.sideways)])
    # Struck words leave empty lines and spaces behind.
    return re.sub(r" ++(?=[ \n])|(?<=\n) ++", "", text).strip()


def _share_a_column(a: Text, b: Text) -> bool:
    return CELL not in b.text and a.overlaps(b) and abs(a.left - b.left) < 7 * a.size


def _break(line: Text, following: Text, edge: float, pitch: float, *, is_ocr: bool) -> str:
    """`edge` is where the lines of its column end."""
    text, next_text = line.text, following.text
    first_word = len(next_text.partition(" ")[0]) + 1
    is_justified = abs(line.right - following.right) < 0.5 and len(text) > 30
    is_full = is_justified or line.right + first_word * 0.6 * following.size > edge
    is_closed = text.endswith(_SENTENCE_ENDS)
    step = following.baseline - line.baseline
    in_same_column = step > 0 and line.overlaps(following)
    if CELL in text:  # The last cell may wrap, but a line under the first starts another row.
        in_same_column = in_same_column and following.left > line.left + line.size
    if next_text and not next_text[0].islower() and not text.endswith("-"):
        stands_apart = step > 1.25 * pitch or not (is_full and in_same_column)
        looks_new = (
            CELL in next_text
            or (not is_ocr and abs(following.size - line.size) > 0.5)
            or (is_closed and (following.left > line.left + 0.7 * line.size or _ITEM.match(next_text)))
            or (_PRINTED_NUMBER.match(next_text) and not text[-1:].islower())
        )
        if stands_apart or looks_new:
            return _PARAGRAPH
    may_be_new = _ITEM.match(next_text) or _CAPITALISED.match(next_text)
    if may_be_new or text.endswith((*_SENTENCE_ENDS, ";", "-")) or not (is_full and in_same_column):
        return _LINE
    return " "
