"""The names and codes in an element, which no other word can stand for: PD-1, IEEE 802.11, vitamin D."""

import re

from indexer.prefilter.terms import STOP_WORDS
from plugin_api.chart.values.ranges import NUMBER_WORD

SEQUENCE_NUMBER = re.compile(
    r"\bSEQ(?:uence)?\W{0,2}ID(?:entif\w+)?\W{0,2}(?:(?:NO|number)s?\b\W{0,3})?\d*", re.IGNORECASE
)
_GREEK = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "κ": "kappa", "λ": "lambda"}
_LETTER = rf"[α-ω]|{'|'.join(_GREEK.values())}"
_WORD = re.compile(r"(?:[A-Z][a-z]{2} ){3,}[A-Z][a-z]{2}\b|[^\W_]+(?:(?:[-‐–]|\.(?=\d))[^\W_]+)*")
_NAME = re.compile(rf"\d|\b(?:{_LETTER})\b|[A-Z].*[A-Z]|[a-z][A-Z]|^[a-zA-Z]-|^(?!one\b|two\b){NUMBER_WORD}")
_LABEL = re.compile(rf"[\d.]+[a-z]?|[A-Z]|[IVX]+|{_LETTER}")
# The plain words of "anti-PD-1" and "CD8-positive", and a plural. That of "caspase-3" is the name itself.
_PLAIN = re.compile(rf"^[a-z]{{3,}}-(?=[A-Z]\w)|(?<=\w\w)-(?!{_LETTER})[a-z]{{4,}}$|(?<=[A-Z])s$")
_PARTNER = re.compile(" (?:receptor|ligand)")
_SHORT_FORM = re.compile(r"(?<=[a-z]) \([A-Z]{2,6}s?\)")


def names(element: str) -> list[str]:
    """Takes it without the values that were read. So a number that was not read counts as a name."""
    element = _SHORT_FORM.sub("", element.lower() if element.isupper() and " " in element else element)
    found, previous = [], "a"
    for word in _WORD.finditer(element):
        is_label = _LABEL.fullmatch(word[0]) and element.endswith(f"{previous} ", 0, word.start())
        if is_label and previous.lower() not in STOP_WORDS:
            found.append(f"{previous} {word[0]}")
        elif _NAME.search(word[0]):
            partner = _PARTNER.match(element, word.end())
            found.append(_PLAIN.sub("", word[0]) + (partner[0] if partner else ""))
        previous = word[0]
    return found


def has_name(text: str, name: str) -> bool:
    """IL-2 is also spelt IL2 and IL 2. It is not a part of IL-21, IL-2R, IL-2/15 or the IL-2 receptor."""
    text, name = (one.translate(str.maketrans(_GREEK)) for one in (text, name))
    spelt = r"[\W_]?".join(re.findall(r"\d+(?:\.\d+)*|[^\W\d_]+", name)).replace(".", r"\.")
    end = rf"s?(?![^\W_]|[.,/]\d|{_PARTNER.pattern})"
    return bool(re.search(rf"(?<![^\W_])(?<!\d\.){spelt}{end}", text, re.IGNORECASE))
