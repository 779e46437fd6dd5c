"""The named characters of the offices' DTDs, so that a file can be read without its DTD."""

import unicodedata
from html.entities import html5

_HTML = {name[:-1]: text for name, text in html5.items() if name.endswith(";")}
# ISO 8879's Greek letters, which HTML does not have: &agr; to &OHgr;, and with accents, such as &aacgr;.
_GREEK_NAMES = "a b g d e z ee th i k l m n x o p r sf s t u ph kh ps oh"
_GREEK_ACCENTS = {"": "", "ac": "\u0301", "di": "\u0308", "dia": "\u0308\u0301"}
_GREEK = {
    f"{case(name)}{accent}gr": unicodedata.normalize("NFC", case(chr(code)) + marks)
    for code, name in enumerate(_GREEK_NAMES.split(), ord("α"))
    for accent, marks in _GREEK_ACCENTS.items()
    for case in (str.lower, str.upper)
}
# The USPTO's and the EPO's own names. Where theirs is a character for private use, the nearest stands here.
_OWN = {
    "Circlesolid": "●", "circlef": "●", "null": "", "LeftBracketingBar": "|", "RightBracketingBar": "|",
    "rlarr2": "⇄", "thetas": "θ", "phis": "φ", "supl": "¹", "degree": "°", "newline": "\n", "litre": "ℓ",
    "lparstr": "′", "rparstr": "‶", "percent": "%", "efdot": "≒", "sl0": "Ø", "Trade": "™", "Check": "✓",
    "Mldr": "…", "Quadbond": "≣", "Linevertsplit": "¦", "Parenopenst": "(", "Parenclosest": ")",
    "Brketopenst": "[", "Brketclosest": "]", "Ovalhollow": "⬭", "Ovalsolid": "⬬", "Lhalfcircle": "◖",
    "Rhalfcircle": "◗", "Dotthalfcircle": "◠", "Dotlhalfcircle": "◖", "Dotrhalfcircle": "◗",
}  # fmt: skip
_NAMED = _HTML | _GREEK | _OWN


def character(name: str) -> str | None:
    """DOCDB also has names in capitals, such as &AUML;, and Greek letters in bold, such as &b.alpha;."""
    name = name.removeprefix("b.")
    spellings = [name, name[:1] + name[1:].lower(), name[:-2] + name[-2:].lower(), name.lower()]
    return next((_NAMED[one] for one in spellings[: 4 if name.isupper() else 1] if one in _NAMED), None)
