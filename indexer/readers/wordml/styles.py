"""How a run or a paragraph is formatted: by itself, by its styles, or by the file's defaults."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from indexer.readers.wordml.parts import Element, W, find, is_on, value

_SWITCHES = {f"{W}strike": "struck", f"{W}dstrike": "double_struck", f"{W}vanish": "hidden"}
_HALF_POINTS = {"": 1, "pt": 2, "mm": 5.67, "cm": 56.7, "in": 144}


class Look(NamedTuple):
    struck: bool = False
    double_struck: bool = False
    hidden: bool = False
    underlined: bool = False
    script: str = "baseline"
    """Or superscript, or subscript."""
    height: float = 0
    """How far it is moved up, in half points."""
    font: str = ""

    @property
    def is_read(self) -> bool:
        return not (self.struck or self.double_struck or self.hidden)


PLAIN = Look()


class Styles:
    def __init__(self, part: Element) -> None:
        self._styles = {style.get(f"{W}styleId"): style for style in part.iter(f"{W}style")}
        self._defaults = _settings(find(part, "docDefaults/rPrDefault/rPr"))
        usual = (s for s in self._styles.values() if s.get(f"{W}default") in ("1", "true", "on"))
        self._usual = next((s.get(f"{W}styleId") for s in usual if s.get(f"{W}type") == "paragraph"), "")
        self._styled = cache(self._look_of_styles)

    def of_paragraph(self, paragraph: Element) -> str:
        return value(paragraph, "pPr/pStyle", self._usual)

    def look(self, properties: Element | None, paragraph_style: str) -> Look:
        """`properties` are those of a run, or of a paragraph's mark."""
        look = self._styled(paragraph_style, value(properties, "rStyle"))
        return look._replace(**own) if (own := _settings(properties)) else look

    def lineage(self, name: str) -> Iterator[Element]:
        """The style, and then those that it is based on."""
        seen = set()
        while name in self._styles and name not in seen:
            seen.add(name)
            yield self._styles[name]
            name = value(self._styles[name], "basedOn")

    def _look_of_styles(self, paragraph_style: str, run_style: str) -> Look:
        paragraph, run = self._inherited(paragraph_style), self._inherited(run_style)
        # Set in both styles, these two cancel out.
        toggled = {
            name: paragraph[name] != run[name]
            for name in ("struck", "hidden")
            if name in paragraph and name in run
        }
        return Look(**self._defaults | paragraph | run | toggled)

    def _inherited(self, name: str) -> dict[str, Any]:
        layers = [_settings(find(style, "rPr")) for style in self.lineage(name)]
        return {key: setting for layer in reversed(layers) for key, setting in layer.items()}


def _settings(properties: Element | None) -> dict[str, Any]:
    """Those fields of a `Look` that the properties set."""
    settings: dict[str, Any] = {}
    for setting in () if properties is None else properties:
        if (tag := setting.tag) in _SWITCHES:
            settings[_SWITCHES[tag]] = is_on(setting)
        elif tag == f"{W}u":
            settings["underlined"] = setting.get(f"{W}val") != "none"
        elif tag == f"{W}vertAlign":
            settings["script"] = setting.get(f"{W}val")
        elif tag == f"{W}position":
            if found := re.fullmatch(r"(-?\d+(?:\.\d+)?)(|pt|mm|cm|in)", setting.get(f"{W}val", "")):
                settings["height"] = float(found[1]) * _HALF_POINTS[found[2]]
        elif tag == f"{W}rFonts" and (font := setting.get(f"{W}asciiTheme") or setting.get(f"{W}ascii")):
            settings["font"] = font
    return settings
