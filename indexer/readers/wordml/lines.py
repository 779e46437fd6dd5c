"""A paragraph as it is gathered from its runs, and its text."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from indexer.readers.notation import joined, lowered, raised, with_degrees
from indexer.readers.wordml.parts import Element
from indexer.readers.wordml.styles import PLAIN, Look

_SCRIPT_HEIGHT = 3
"""In half points. Programs that convert from PDF move text by less, to line it up."""
_SCRIPT_LENGTH = 20


@dataclass
class Stretch:
    text: str
    look: Look = PLAIN
    cites: str = ""
    """The bookmark of the paragraph whose list number it repeats."""


@dataclass
class Line:
    paragraph: Element | None = None
    """The one that gives it its number. Several make one line where the marks between them are deleted."""
    label: str = ""
    stretches: list[Stretch] = field(default_factory=list)
    bookmarks: list[str] = field(default_factory=list)
    floating: list[Element] = field(default_factory=list)
    """The text boxes and pictures that are anchored in it, and follow it."""
    has_deletions: bool = False

    @property
    def is_empty(self) -> bool:
        return not any(stretch.text.strip() for stretch in self.stretches)

    def text(self, labels: dict[str, str]) -> str:
        """`labels` has the list number at each bookmark."""
        baseline = min((s.look.height for s in self.stretches if s.text.strip()), key=abs, default=0)
        parts = [f"{self.label} "]
        if not self.has_deletions:  # In an amendment, an underline marks what is new.
            _read_underlined_signs(self.stretches)
        for script, group in groupby(self.stretches, lambda stretch: _script(stretch.look, baseline)):
            text = "".join(_renumbered(stretch, labels) for stretch in group)
            core = text.strip().rstrip(".,;")
            if script in ("superscript", "subscript") and len(core) <= _SCRIPT_LENGTH:
                before = parts[-1] if text.startswith(core) else ""
                text = text.replace(core, raised(core, before) if script == "superscript" else lowered(core))
            parts.append(text)
        text = joined(with_degrees("".join(parts)))
        text = re.sub(r"(?<! ) ++(?=[,;.](?!\d))", "", text) if self.has_deletions else text
        return "\n".join(re.sub(" {2,}", " ", line).strip() for line in text.split("\n") if line.strip())


def as_row(lines: list[Line], cells: int) -> list[Line]:
    """A row with a figure in a cell is one line, since a figure on its own would pass for a page number.

    In any other row each cell keeps its lines, so that a form's label stays apart from its answer.
    """
    if len(lines) < 2:
        return lines
    first, *others = lines
    if first.label and first.is_empty and not others[0].label:  # A list number has a cell to itself.
        second = others.pop(0)
        first.stretches, first.bookmarks = second.stretches, first.bookmarks + second.bookmarks
        lines, cells = [first, *others], cells - 1
    has_figure = any(not line.is_empty and not re.search(r"[^\W\d]", line.text({})) for line in others)
    if len(lines) > cells or not has_figure or any(line.label for line in others):
        return lines
    for line in others:
        first.stretches += [Stretch(" | "), *line.stretches]
    return [first]


def _read_underlined_signs(stretches: list[Stretch]) -> None:
    """People underline +, < and > to get the signs that their keyboard lacks."""
    for underlined, group in groupby(stretches, lambda stretch: stretch.look.underlined):
        alike = list(group)
        if underlined and "".join(stretch.text for stretch in alike).strip() in ("+", "<", ">"):
            for stretch in alike:
                stretch.text = stretch.text.translate(str.maketrans("+<>", "±≤≥"))


def _script(look: Look, baseline: float) -> str:
    if look.script == "baseline" and abs(look.height - baseline) >= _SCRIPT_HEIGHT:
        return "superscript" if look.height > baseline else "subscript"
    return look.script


def _renumbered(stretch: Stretch, labels: dict[str, str]) -> str:
    """The file has the number that a cited claim had when its fields were last updated."""
    if not (label := labels.get(stretch.cites)):
        return stretch.text
    now = re.findall(r"\d+", label)
    if len(now) == len(re.findall(r"\d+", stretch.text)) == 1:
        return re.sub(r"\d+", now[0], stretch.text)
    return stretch.text or label.rstrip(".")
