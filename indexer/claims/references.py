"""A claim's reference to earlier claims, in figures, Roman numerals or words."""

import re
from dataclasses import dataclass

_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen"
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth"
)
_WORDS = {word: n for words in (_CARDINALS, _ORDINALS) for n, word in enumerate(words.split(), 1)} | {
    stem + ending: 10 * n
    for n, stem in enumerate(("twent", "thirt", "fort", "fift", "sixt", "sevent", "eight", "ninet"), 2)
    for ending in ("y", "ieth")
}
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}

_TENS = r"(?:twen|thir|for|fif|six|seven|eigh|nine)t"
_CARDINAL = rf"(?:{_TENS}y[- ])?(?:{_CARDINALS.replace(' ', '|')})|{_TENS}y"
_ORDINAL = rf"(?:(?:{_TENS}y[- ])?(?:{_ORDINALS.replace(' ', '|')})|{_TENS}ieth|\d{{1,3}}(?:st|nd|rd|th))\b"
_NUMERAL = r"(?=[ivxlc])c?(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,3})(?<=[ivxlc])"
_NUMBER = rf"(?:\d{{1,4}}+(?!\.\d)|(?:{_CARDINAL}|{_NUMERAL})\b)"
_CLAIM = r"(?:claims?|anspruch|ansprüchen?|revendications?)"
_TO = r"[-–—−~～]|to|through|bis|à|乃?至|から|내지"
_AND = rf" ?(?:{_TO}|and/or|or|and|oder|ou) ?(?:{_CLAIM} ?)?"
_ASIAN_AND = rf" ?항? ?(?:{_TO}|或|、|又は|または|또는) ?(?:請求項|청구항|제)? ?"
_GROUP = rf"{_NUMBER}(?:{_AND}{_NUMBER}){{0,20}}+"
# After a comma, numbers name claims only if the sentence goes on as it does after a reference.
_GOES_ON = (
    r"(?= ?[,;:.(]|$| (?:where\w*|further|\w{3,}(?:ing|ed)|in which|which|that|with|for|the|an?|said|as"
    r"|to(?= [a-z]))\b)"
)
_EARLIER = (
    r"(?:pr[eo]cee?ding|precedent|previous|foregoing|above|prior|earlier|former|afore-?\w+"
    r"|(?:above|before)[- ]\w+|vorhergehenden|vorstehenden|vorangehenden)"
)
_REFERENCE = re.compile(
    rf"(?:\b{_EARLIER} )?\b{_CLAIM} ?(?:(?:nos?\.?|numbers?|#) ?)?(?:(?<![a-z])|(?=\d))(?P<open>[(\[])?"
    rf"(?P<numbers>{_GROUP}(?:(?:,(?: ?(?:or|and))? ?(?:{_CLAIM} ?)?{_GROUP}){{1,40}}{_GOES_ON})?)"
    rf"(?(open)[)\]])"
    rf"|\b(?P<ordinals>{_ORDINAL}(?:(?:,|{_AND}) ?(?:the )?{_ORDINAL}){{0,20}}) {_CLAIM}\b"
    rf"|\b(?P<previous>the (?:immediately )?(?:{_EARLIER}|last) claim)\b"
    rf"|\b{_EARLIER} (?:\w+ )?{_CLAIM}\b|\bclaims (?:above|hereinbefore)\b"
    rf"|\b(?:any|one) of the claims\b(?! ?\d)"
    rf"|(?:[权權]利要求|請求項|청구항|제(?= ?\d+ ?항)) ?"
    rf"(?P<asian>\d{{1,4}}+(?:{_ASIAN_AND}\d{{1,4}}+){{0,20}})"
    r"|\bclaim(?= ?, | wherein)|\brevendications précédentes",
    re.IGNORECASE,
)
_PART = re.compile(rf"(?P<to>(?<![a-z])(?:{_TO})(?![a-z]))|\d+|\b(?:{_ORDINAL}|(?:{_CARDINAL}|{_NUMERAL})\b)")


@dataclass(frozen=True)
class ClaimReference:
    start: int
    end: int
    claims: tuple[int, ...]
    """Rising."""


def find_reference(text: str, number: int, root: int) -> ClaimReference | None:
    """The first reference in claim `number`. "Any preceding claim" goes back to `root`."""
    found = _REFERENCE.search(text)
    if not found:
        return None
    if named := found["numbers"] or found["ordinals"] or found["asian"]:
        claims = _numbers(named.lower(), number)
    else:
        claims = [number - 1] if found["previous"] else [root]
    return ClaimReference(found.start(), found.end(), tuple(sorted(set(claims))))


def _numbers(named: str, own: int) -> list[int]:
    numbers: list[int] = []
    in_range = False
    for part in _PART.finditer(named):
        if not part["to"]:
            number = _value(part[0])
            numbers += [*(range(numbers[-1] + 1, min(number, own)) if in_range else ()), number]
        in_range = bool(part["to"] and numbers)
    return numbers


def _value(number: str) -> int:
    if number.isdecimal():
        return int(number)
    if set(number) <= _ROMAN.keys():
        digits = [_ROMAN[letter] for letter in number]
        return sum(-d if d < following else d for d, following in zip(digits, [*digits[1:], 0], strict=True))
    return sum(_WORDS[word] for word in re.split("[- ]", number))
