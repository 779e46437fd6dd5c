"""A page, and text with its place on it. Lengths are in points, from the page's top left corner."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple


@dataclass(slots=True)
class Text:
    """A part of a word, a word or a line."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    furniture: bool = False
    """The file itself says that this is no content, as it may of a header."""

    def is_level_with(self, other: "Text") -> bool:
        return abs(self.baseline - other.baseline) < 0.5 * max(self.size, other.size)

    def overlaps(self, other: "Text") -> bool:
        """Whether one stands above or below the other."""
        return self.left < other.right and other.left < self.right


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


@dataclass
class Page:
    number: int
    width: float
    height: float
    lines: list[Text]
    sideways: list[str]
    """The lines that run in another direction than most."""
    is_picture: bool
    """A picture covers it, and it has next to no text."""
    is_ocr: bool


def joined(parts: list[Text], text: str) -> Text:
    """The parts of a row as one. The longest gives the baseline and the size."""
    main = max(parts, key=lambda part: len(part.text))
    return Text(text, parts[0].left, parts[-1].right, main.baseline, main.size, parts[0].furniture)


def rows_of(texts: Iterable[Text]) -> list[list[Text]]:
    """From the top down, and each from left to right."""
    rows: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: text.baseline):
        if rows and rows[-1][0].is_level_with(text):
            rows[-1].append(text)
        else:
            rows.append([text])
    return [sorted(row, key=lambda text: text.left) for row in rows]
