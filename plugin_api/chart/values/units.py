"""Units as patents spell them. Pint converts between them, and is loaded only when two spellings differ."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any, Literal

_BASES = {
    "weight": r"weight|wt|mass|w/w",
    "volume": r"volume|vol|v/v",
    "weight per volume": r"w/v",
    "moles": r"atomic|atoms?|at|molar|moles?|mol",
}
_BASIS = rf"(?:{'|'.join(_BASES.values())})\b\.?"
_SHARE = (
    rf"(?i:(?:{_BASIS}[ -]?)?(?:%|per ?cent\b|pp[mb]\b)(?: ?\({_BASIS}\)| (?:by |in )?(?!at\b){_BASIS})?)"
)
_PARTS = r"parts?(?: by (?:weight|mass|volume))\b|phr\b"
_TEMPERATURE = r"(?:[°º˚] ?|deg(?:rees?|\.)? )(?:[CFK]\b|(?i:celsius|centigrade|fahrenheit|kelvin))|[℃℉]"
_ANGLE = r"[°º˚]|degrees?\b"
_SYMBOL = r"[fpnµμumcdkMGT]?(?:mol|bar|cal|Torr|Hz|Pa|eV|Wh|Ah|Da|Gy|bps|[mgslLVAWJNFΩΩSMTP])"
_NAME = (
    r"(?i:(?:femto|pico|nano|micro|milli|centi|kilo|mega|giga)?-?"
    r"(?:met(?:er|re)|gram|lit(?:er|re)|second|volt"
    r"|amp(?:ere)?|watt|joule|newton|pascal|hertz|ohm|dalton|molar|mole|farad|tesla|torr|bit|byte)s?"
    r"|(?:micron|angstrom|minute|hour|day|week|month|year|pound|ounce|mile|atmosphere|min|hr|sec|msec|lb)s?"
    r"|inch(?:es)?|feet|foot|kelvin|rpm|psi|atm|mmHg|sccm)|[kKMGT]B|dBm?|ft|oz|cc|[hKÅÅ]"
)
_POWER = r"(?:\^?[−–-]?[1-3](?![\d.,]\d|\d)|⁻?[¹²³])"
_ONE = rf"(?:{_TEMPERATURE}|(?:{_NAME}|{_SYMBOL})(?![A-Za-z]))"
_FACTOR = rf"{_ONE}(?:(?![–-]){_POWER})?(?!\d)"
_PRODUCT = rf"{_FACTOR}(?:(?: ?/ ?| per |[·⋅*]){_FACTOR}|[ ·⋅]{_ONE}\^?[−–⁻-][1-3¹²³](?!\d)){{0,3}}"
UNIT = rf"(?:{_SHARE}|{_PARTS}|{_PRODUCT}|{_ANGLE}|(?:fold|times)\b)"

_FOR_PINT = {
    r"(?:[°º˚] ?|deg(?:rees?|\.)? )(?:C\b|(?i:celsius|centigrade))|℃": "degC",
    r"(?:[°º˚] ?|deg(?:rees?|\.)? )(?:F\b|(?i:fahrenheit))|℉": "degF",
    r"(?:[°º˚] ?|deg(?:rees?|\.)? )(?:K\b|(?i:kelvin))": "K",
    r"[µμ]": "u",
    r"Torr": "torr",
    r"[ΩΩ]": "ohm",
    r"[ÅÅ]": "angstrom",
    r"(?i:rpm)": "1/min",
    r"KB": "kB",
    r"[·⋅]": "*",
    r"[−–]": "-",
    r"(?<=[a-z])-(?=[a-z])": "",
    r"(?<=[A-Za-z])\^?(-?\d)": r"**\1",
}


@dataclass(frozen=True)
class Unit:
    kind: Literal["physical", "share", "parts", "angle", "factor", "ratio", "count", "number"]
    name: str = ""
    """As Pint spells it. For a count, what is counted."""
    basis: str | None = None
    """What a share is measured by, where the text says: weight, volume or moles."""


def read_unit(text: str) -> Unit:
    """Takes a match of UNIT."""
    if re.fullmatch(_SHARE, text):
        name = next((name for name in ("ppm", "ppb") if name in text.lower()), "percent")
        basis = next((b for b, names in _BASES.items() if re.search(rf"(?i)\b(?:{names})\b", text)), None)
        return Unit("share", name, basis)
    if re.fullmatch(_PARTS, text):
        return Unit("parts")
    if re.fullmatch(_ANGLE, text):
        return Unit("angle")
    if text in ("fold", "times"):
        return Unit("factor")
    for spelling, name in _FOR_PINT.items():
        text = re.sub(spelling, name, text)
    return Unit("physical", re.sub(r"[A-Z][a-z]{4,}", lambda word: word[0].lower(), text))


@lru_cache(maxsize=4096)
def convert(number: float, unit: Unit, into: Unit, as_change: bool = False) -> float | None:
    """None where the units measure different things. A share's basis is the caller's to check."""
    if unit.kind != into.kind:
        return None
    if unit.name == into.name:
        return number
    if unit.kind not in ("physical", "share"):
        return None
    import pint

    # A change of 1 °C is one of 1 K.
    own, other = (one.name.replace("deg", "delta_deg") if as_change else one.name for one in (unit, into))
    try:
        converted = _registry().Quantity(number, own).to(other).magnitude
    # Pint fails an assertion on a logarithmic unit in a product, such as dB/cm, and takes a dash for a minus.
    except (pint.PintError, ValueError, ArithmeticError, AssertionError, TypeError):
        return None
    # 0.3 µm must equal 300 nm exactly, since a range may end there.
    return float(f"{converted:.10g}")


@cache
def _registry() -> Any:
    import pint

    registry: Any = pint.UnitRegistry()
    registry.define("ppb = 1e-9")
    return registry
