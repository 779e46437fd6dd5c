"""The numbers that Word puts before the paragraphs of a list. The file holds only the rules for them."""

import re
from collections import defaultdict

from indexer.readers.wordml.parts import Element, W, find, is_on, value
from indexer.readers.wordml.styles import Styles

BULLET = "•"
_ROMAN = {
    "m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9,
    "v": 5, "iv": 4, "i": 1,
}  # fmt: skip


class Lists:
    def __init__(self, part: Element, styles: Styles) -> None:
        self._styles = styles
        self._lists = {item.get(f"{W}numId"): item for item in part.iter(f"{W}num")}
        self._schemes = {item.get(f"{W}abstractNumId"): item for item in part.iter(f"{W}abstractNum")}
        self._counts: dict[Element, dict[int, int]] = defaultdict(dict)
        """The number that each level has reached. Lists of one scheme count on from each other."""
        self._started: set[tuple[str, int]] = set()

    def next_label(self, paragraph: Element) -> str:
        """Counts the paragraph. It gives "" for one that is in no list."""
        styles = list(self._styles.lineage(self._styles.of_paragraph(paragraph)))
        name = next(filter(None, (value(one, "pPr/numPr/numId") for one in (paragraph, *styles))), "")
        if (scheme := self._scheme(name)) is None:
            return ""
        overrides = _by_depth(self._lists[name], "lvlOverride")
        levels = _by_depth(scheme, "lvl") | {
            depth: level for depth, one in overrides.items() if (level := find(one, "lvl")) is not None
        }
        if (depth := _depth(paragraph, styles, levels)) not in levels:
            return ""

        counts = self._counts[scheme]
        for above in range(depth + 1):
            restart = value(overrides.get(above), "startOverride")
            if above not in counts or (restart and (name, above) not in self._started):
                counts[above] = int(restart or value(levels.get(above), "start", "0"))
                self._started.add((name, above))
            elif above == depth:
                counts[depth] += 1
        for below in [below for below in counts if below > depth]:
            if depth < int(value(levels.get(below), "lvlRestart", str(below))):
                del counts[below]
        return _label(levels, depth, counts)

    def _scheme(self, name: str) -> Element | None:
        """A list may name a style, whose own list has the scheme."""
        scheme = self._schemes.get(value(self._lists.get(name), "abstractNumId"))
        for style in self._styles.lineage(value(scheme, "numStyleLink")):
            linked = self._lists.get(value(style, "pPr/numPr/numId"))
            return self._schemes.get(value(linked, "abstractNumId"))
        return scheme


def formatted(number: int, form: str) -> str:
    """In one of Word's formats, such as lowerLetter. Any other gives figures."""
    if form.endswith("Letter") and number > 0:
        rounds, letter = divmod(number - 1, 26)
        text = chr(ord("a") + letter) * (rounds + 1)
    elif form.endswith("Roman") and number > 0:
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    else:
        return str(number).zfill(2 if form == "decimalZero" else 1)
    return text.upper() if form.startswith("upper") else text


def _by_depth(parent: Element, tag: str) -> dict[int, Element]:
    return {int(item.get(f"{W}ilvl", "0")): item for item in parent.iterchildren(W + tag)}


def _depth(paragraph: Element, styles: list[Element], levels: dict[int, Element]) -> int:
    """As the paragraph or a style gives it, or that of the level which names the style."""
    for one in (paragraph, *styles):
        if given := value(one, "pPr/numPr/ilvl"):
            return int(given)
        for depth, level in levels.items():
            if value(level, "pStyle") == one.get(f"{W}styleId"):
                return depth
    return 0


def _label(levels: dict[int, Element], depth: int, counts: dict[int, int]) -> str:
    own = levels[depth]

    def number(place: re.Match[str]) -> str:
        level, count = levels.get(at := int(place[1]) - 1), counts.get(at, 0)
        form = None if level is None else next(level.iter(f"{W}numFmt"), None)
        if form is None or (is_on(find(own, "isLgl")) and form.get(f"{W}val") != "decimalZero"):
            return str(count)
        if padded := re.match(r"0+1", form.get(f"{W}format", "")):  # "0001, 0002, ..."
            return str(count).zfill(len(padded[0]))
        return "" if form.get(f"{W}val") == "none" else formatted(count, form.get(f"{W}val", ""))

    if value(own, "numFmt") == "bullet":
        return BULLET
    return re.sub(r"%([1-9])", number, value(own, "lvlText", f"%{depth + 1}.")).strip()
