"""Raised and lowered text, fractions and roots, written on one line so that no figure changes its meaning."""

import re

_FIGURES = "0123456789+-−–‑()"
_RAISED = str.maketrans(_FIGURES, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁻⁽⁾")
_LOWERED = str.maketrans(_FIGURES, "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₋₍₎")
_ONE_TERM = re.compile(r"[-−+]?\d++(?:[.,]\d+)?|[^\W\d]\w*+|\([^()]*\)")
# Whatever stands high by its nature, and the endings of 1st or 2nd.
_AS_IT_IS = re.compile(r"[°º˚®™©*†‡′″'’\".,;:]+|st|nd|rd|th")
GAP = "\x1f"
"""Stands beside a term that must not touch a letter or figure. `joined` makes it a space, or drops it."""
_DEGREE = re.compile(rf"(?:(?<=\d)|(?<=\d ))\^o{GAP}|(?<![^\W\d])(?:\^[oO0]{GAP}|⁰)(?= ?[CF]\b)")


def raised(text: str, before: str) -> str:
    """`before` is the text that it follows."""
    if text == "TM":
        return "™"
    if not text or _AS_IT_IS.fullmatch(text):
        return text
    # Keyword search reads a raised figure as a plain one: 10³ would be 103, and PVDF¹² no longer PVDF.
    if not text.strip(_FIGURES) and not re.search(r"(?:\d|[^\W\d]{3})$", before[-3:]):
        return text.translate(_RAISED)
    return f"^{_grouped(re.sub('[–‑]', '-', text))}{GAP}"


def with_degrees(text: str) -> str:
    """People raise an o or a 0 for the sign of degrees."""
    return _DEGREE.sub("°", text)


def lowered(text: str) -> str:
    """With letters in it, it stays on the line, as in the offices' texts: SiOx."""
    return text if text.strip(f"{_FIGURES}.,") else text.translate(_LOWERED)


def index(text: str) -> str:
    """Lowered text in an equation, where x with the index n+1 must not read as xn+1."""
    shown = lowered(text)
    return shown if shown != text or not text or text.isalnum() else f"_({text})"


def fraction(numerator: str, denominator: str) -> str:
    return f"{GAP}{_grouped(numerator)}/{_grouped(denominator)}{GAP}"


def root(radicand: str, degree: str = "") -> str:
    if degree.strip() in ("", "2"):
        return f"√({radicand})"
    return f"({radicand})^({fraction('1', degree)})"


def joined(text: str) -> str:
    return re.sub(rf"(?<=[\w)\]]){GAP}++(?=[\w(\[√])", " ", text).replace(GAP, "")


def _grouped(text: str) -> str:
    text = joined(text).strip()
    return text if _ONE_TERM.fullmatch(text) else f"({text})"
