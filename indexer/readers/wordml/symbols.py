"""Symbol fonts, in which the letter m shows as μ."""

import re
from functools import cache

UNKNOWN = "\ufffd"
_PRIVATE = 0xF000
"""Word stores a symbol under its place in the font, or under that plus this."""


def _places(rows: dict[int, str]) -> dict[int, str]:
    return {start + offset: shown for start, row in rows.items() for offset, shown in enumerate(row)}


_SYMBOL = _places(
    {
        0x20: " !∀#∃%&∋()*+,−./0123456789:;<=>?",
        0x40: "≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_",
        0x60: "‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
        0xA0: " ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…|—↵",
        0xC0: "ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
        0xE0: "◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪ ⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
    }
)
# Of the fonts of small pictures, only the boxes, ticks, bullets and arrows mean something in a text.
_FONTS = {
    "symbol": _SYMBOL,
    "wingdings": _places(
        {0x6C: "●❍■□☐❑❒", 0x75: "◆❖", 0x78: "☒", 0x9F: "•", 0xA1: "○", 0xA7: "▪☐", 0xD8: "➢"}
        | {0xDF: "←→↑↓", 0xE7: "←→↑↓", 0xEF: "⇦⇨⇧⇩⇔", 0xFB: "✗✓☒☑"}
    ),
    "wingdings 2": _places({0x4F: "✗✓☒☑☒☒", 0xA3: "☐"}),
}
_OF_SYMBOLS = re.compile(r"symbol(?: ?mt)?|w(?:ing|eb)dings(?: \d)?|mt extra|wp .*")
_HYPHENS = {0x2011: "-", 0xAD: ""}


def shown(text: str, font: str) -> str:
    return text.translate(_table(font.lower()))


def inserted(code: int, font: str) -> str:
    """A character from Word's dialog of symbols."""
    is_symbol = code < 0x100 or _PRIVATE <= code < _PRIVATE + 0x100
    if is_symbol and font:
        code = code % 0x100 + _PRIVATE * bool(_OF_SYMBOLS.fullmatch(font.lower()))
    return shown(chr(code), font)


@cache
def _table(font: str) -> dict[int, str]:
    """A symbol that has lost its font most likely had Symbol."""
    of_symbols = _OF_SYMBOLS.fullmatch(font)
    known = _FONTS.get(font, {}) if of_symbols and not font.startswith("symbol") else _SYMBOL
    places = {place: known.get(place, UNKNOWN) for place in range(0x21, 0x100)} | {0x20: " ", 0xA0: " "}
    private = {_PRIVATE + place: symbol for place, symbol in places.items()}
    # The sign µ has the place of ∝, but whoever types it means micro.
    return _HYPHENS | private | (places | {0xB5: "µ"} if of_symbols else {})
