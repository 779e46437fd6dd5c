"""Numbers and ranges as a text states them: "about 5 nm", "between 1 and 4 wt %", "pH 7 or more"."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from math import inf

from indexer.prefilter.terms import STOP_WORDS, stem
from plugin_api.chart.values.units import UNIT, Unit, convert, read_unit

MOST_NUMBERS = 60
"""Read in one sentence. One with more is a table."""
ABOUT = 0.1
"""How far "about" may stretch a bound, as a share of it."""

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = dict(zip(f"{_SMALL} {_TENS}".split(), [*range(20), *range(20, 100, 10)], strict=True))
_TO_99 = rf"(?:(?:{'|'.join(_TENS.split())})[- ])?(?:{'|'.join(_WORDS)})\b"
NUMBER_WORD = (
    rf"(?i:{'|'.join(_WORDS)}|hundreds?|thousands?|[bm]illions?|dozens?|half|quarters?|thirds|\w+(?:f|x|n)ths"
    r"|(?<=one.)(?:third|\w+th))\b"
)
# A number beside another is part of one that was not read: "5 million", "two and a half", "10 000".
_NUMBER_BEFORE = re.compile(rf"\b(?:\d+|{NUMBER_WORD}|thousand and|point)(?: an?| of an?)?[ -]$")
_NUMBER_AFTER = re.compile(rf"[ -](?:and an? (?:half|third|quarter)|point \w|{NUMBER_WORD})| \d{{3}}\b")
_DECIMAL = (
    r"(?:\d{1,3}(?:,\d{3}(?!\d)){1,4}(?:\.\d{1,9})?|\d{1,12}(?:\.\d{1,9}|,\d{1,2}(?![\d,]))?|\.\d{1,9})"
)
_EXPONENT = r"(?: ?[×x*] ?10\^?(?:[−–-]?\d{1,2}|⁻?[⁰¹²³⁴-⁹]{1,2})|[eE][−+-]?\d{1,2})"
_NUMBER = (
    r"(?:\d{1,4}[ -]\d{1,2}[/⁄]\d{1,2}(?!\d)|(?:\d{1,4} ?)?[¼-¾⅐-⅞]"
    rf"|[−–+-]?{_DECIMAL}(?:{_EXPONENT}| ?: ?{_DECIMAL}|[/⁄]\d{{1,2}}|\^[−-]?\d{{1,2}})?(?!\d)"
    rf"|(?i:(?>{_TO_99}(?: hundred(?: (?:and )?{_TO_99})?)?)))"
)
_ABOUT = r"(?:(?i:about|approximately|approx\.|around|roughly|substantially|ca\.) |[~∼≈] ?)"
_MORE = r"(?:more|greater|higher|larger|longer|thicker|bigger|wider|faster)"
_LESS = r"(?:less|fewer|lower|smaller|shorter|thinner|narrower|slower)"
_NOT = r"(?:no|(?:(?:can)?not|never)(?: be)?)"
_BOUNDS = {
    "at_least": rf"at least|{_NOT} (?:{_LESS} than|below)|{_MORE} than or equal to|equal to or {_MORE} than"
    r"|at or above|a minimum of|[≥≧]|>=",
    "at_most": rf"at most|up to|{_NOT} (?:{_MORE} than|above|(?:to )?exceed(?:s|ing)?)"
    rf"|{_LESS} than or equal to|equal to or {_LESS} than|at or below|a maximum of|within|[≤≦]|<=",
    "above": rf"{_MORE} than|above|over|exceed(?:s|ing)?|in excess of|>",
    "below": rf"{_LESS} than|below|under|<",
}
_LEAD = "|".join(f"(?P<{name}>{words})" for name, words in _BOUNDS.items())
_RANGE = re.compile(
    rf"(?<![\w.,/′'’#^*×–-])(?:(?i:{_LEAD}|(?P<between>between)|from) ?)?"
    rf"(?P<about>{_ABOUT})?(?P<low>{_NUMBER})(?:[ -]?(?P<low_unit>{UNIT})(?:\.(?= to | and | or |-))?)?"
    r"(?:(?:(?P<spread> ?(?:±|\+/[−-]) ?)|-? (?:up )?to | through | ?[-–—~∼] ?|(?(between) and |(?!))"
    r"| ?(?P<from_sign>[<≤≦]) ?(?P<symbol>[^\W\d][\w/+−-]{0,8}) ?(?P<to_sign>[<≤≦]) ?)"
    rf"(?P<short_of>{_LESS} than |below )?(?P<about_high>{_ABOUT})?(?P<high>{_NUMBER})"
    rf"(?:[ -]?(?P<high_unit>{UNIT}))?)?"
    rf"(?:\.? (?:or|and(?= above| below)) (?:(?P<or_more>{_MORE}|above|over)"
    rf"|(?P<or_less>{_LESS}|below|under))\b"
    r"(?! than| \d| about))?(?![\w′'’]|-[a-z]{3}(?<!thi)(?<!lon)(?<!wid)|[.,]\d)"
)
_NAMES = re.compile(
    r"(?:\b(?:fig(?:ure)?s?|claims?|steps?|nos?|formulae?|tables?|examples?|embodiments?|samples?"
    r"|equations?|refs?"
    r"|positions?|residues?|paragraphs?|sections?|type|class|group|al)[.:]{0,2} ?|[(\[])$",
    re.IGNORECASE,
)
_ANNOUNCES = re.compile(r"(?:\b(?:of|is|are|was|were|be|at|pH|equals?|equal to)|=) ?$")
_PLURAL = re.compile(r" (?P<words>(?:[a-z][\w-]* ){0,2}?(?P<noun>[a-z]{2,}[^\Wsu]s))\b")
_ALTERNATIVE = re.compile(
    r"\.?,? ?\(?(?:(?:and|or),? )?(?:(?:(?:even|still|more|most) ){0,2}"
    r"(?:preferabl[ye]|especially|particularly"
    r"|in particular|such as|e\.g\.|i\.e\.|for example|typically|ideally),? "
    r"(?:in (?:the|a) range (?:of )?)?)?"
)


@dataclass(frozen=True)
class Range:
    """A single number is a range whose ends meet."""

    low: float
    high: float
    unit: Unit
    low_open: bool = False
    high_open: bool = False
    about: bool = False
    written_unit: str = ""

    def in_unit_of(self, other: "Range", *, as_change: bool = False) -> "Range | None":
        low, high = (convert(end, self.unit, other.unit, as_change) for end in (self.low, self.high))
        if low is None or high is None:
            return None
        return replace(self, low=low, high=high, unit=other.unit, written_unit=other.written_unit)

    def overlap(self, other: "Range") -> "Range | None":
        """Both must be in one unit."""
        low, low_open = max((self.low, self.low_open), (other.low, other.low_open))
        high, high_closed = min((self.high, not self.high_open), (other.high, not other.high_open))
        if low > high or (low == high and (low_open or not high_closed)):
            return None
        return replace(self, low=low, high=high, low_open=low_open, high_open=not high_closed)

    def stretched(self) -> "Range":
        """As far as "about" may reach."""
        if not self.about:
            return self
        low, high = (
            end * (1 + ABOUT if (end > 0) == up else 1 - ABOUT)
            for end, up in ((self.low, False), (self.high, True))
        )
        return replace(self, low=low, high=high)

    def __str__(self) -> str:
        low, high = self._written(self.low), self._written(self.high)
        if self.low == self.high:
            text = low
        elif self.low == -inf:
            text = f"{'less than' if self.high_open else 'at most'} {high}"
        elif self.high == inf:
            text = f"{'more than' if self.low_open else 'at least'} {low}"
        else:
            text = f"{'more than ' * self.low_open}{low} to {'less than ' * self.high_open}{high}"
        return f"{text} {self.written_unit}".strip()

    def _written(self, number: float) -> str:
        if self.unit.kind != "ratio":
            return f"{number:.10g}"
        return f"1:{1 / number:.4g}" if 0 < number < 1 else f"{number:.4g}:1"


@dataclass(frozen=True)
class Value:
    """What a text says of one quantity: a range, and any that it offers instead ("preferably 2 to 5 %")."""

    ranges: tuple[Range, ...]
    start: int
    end: int
    symbol: str | None = None
    """The x of "0 < x ≤ 1"."""


def find_values(sentence: str) -> list[Value]:
    values: list[Value] = []
    for value in islice(_single_values(sentence), MOST_NUMBERS):
        if values and (ranges := _joined(sentence, values[-1], value)):
            values[-1] = replace(values[-1], ranges=ranges, end=value.end)
        else:
            values.append(value)
    return [value for value in values if _is_quantity(sentence, value)]


def _single_values(sentence: str) -> Iterator[Value]:
    for found in _RANGE.finditer(sentence):
        written = found["high_unit"] or found["low_unit"] or ""
        before = sentence[max(0, found.start() - 25) : found.start()]
        follows_number = found.start() == found.start("low") and _NUMBER_BEFORE.search(before)
        if follows_number or _NUMBER_AFTER.match(sentence, found.end()):
            continue
        # "12A" and "the 1990s" are a reference sign and a decade.
        if written and not re.search(r"(?<![\w.])\d+[AFNPSTs]$|\d[’']", found[0]):
            unit = read_unit(written)
        elif written:
            continue
        elif ":" in found["low"]:
            unit = Unit("ratio")
        else:
            counted = _PLURAL.match(sentence, found.end())
            is_count = counted and STOP_WORDS.isdisjoint(counted["words"].split())
            unit = Unit("count", stem(counted["noun"])) if counted and is_count else Unit("number")
        if range_ := _range(found, unit, written):
            yield Value((range_,), found.start(), found.end(), found["symbol"])


def _range(found: re.Match[str], unit: Unit, written: str) -> Range | None:
    low: float | None = _number(found["low"])
    high = _number(found["high"]) if found["high"] else low
    if low is None or high is None:
        return None
    first = read_unit(found["low_unit"]) if found["low_unit"] else unit
    about = bool(found["about"] or found["about_high"])
    if found["spread"]:
        spread = low * high / 100 if first.kind != unit.kind == "share" else high
        return Range(
            low - spread, low + spread, first, about=about, written_unit=found["low_unit"] or written
        )
    if (low := convert(low, first, unit)) is None:
        return None
    unit = replace(unit, basis=unit.basis or first.basis)
    if not found["high"]:
        if found["at_least"] or found["above"] or found["or_more"]:
            high = inf
        elif found["at_most"] or found["below"] or found["or_less"]:
            low = -inf
    low_open = bool(found["above"]) or found["from_sign"] == "<"
    high_open = bool(found["short_of"] or (found["below"] and low == -inf)) or found["to_sign"] == "<"
    return Range(
        min(low, high),
        max(low, high),
        unit,
        low_open and low != high,
        high_open and low != high,
        about,
        written,
    )


def _number(text: str) -> float | None:
    if text[0].isalpha():
        hundreds, _, rest = text.lower().replace("-", " ").rpartition("hundred")
        high, low = (sum(_WORDS.get(word, 0) for word in part.split()) for part in (hundreds, rest))
        return 100 * high + low
    if mixed := re.fullmatch(r"(\d*)[ -]?(\D)|(\d+)[ -](\d+[/⁄]\d+)", text):
        part = unicodedata.numeric(mixed[2]) if mixed[2] else _number(mixed[4])
        return int(mixed[1] or mixed[3] or 0) + part if part and part < 1 else None
    text = text.translate(str.maketrans("−–⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "---0123456789"))
    text = re.sub(r",(?=\d{3})", "", text) if not text.startswith("0,") else text
    text = re.sub(r" ?[×x*] ?10\^?", "e", re.sub(r"^10\^", "1e", text.replace(",", ".")))
    try:
        first, *second = map(float, re.split(r"[:/⁄]", text))
        return first / second[0] if second else first
    except (ValueError, ZeroDivisionError):
        return None


def _joined(sentence: str, first: Value, second: Value) -> tuple[Range, ...] | None:
    """The ranges of one quantity, if the words between them show that they are that."""
    earlier, last, later = first.ranges, first.ranges[-1], second.ranges[0]
    gap = sentence[first.end : second.start]
    if first.symbol or second.symbol:
        return None
    if (
        last.unit.kind == "number" and last.low == last.high and re.fullmatch(r", |,? (?:or|and) ", gap)
    ):  # "5, 10 or 20 mg"
        return (*(replace(one, unit=later.unit, written_unit=later.written_unit) for one in earlier), later)
    # "from 1 % nickel to 5 % nickel"
    opens = re.match(r"(?i)from|between", sentence[first.start : first.end]) and last.low == last.high
    interrupted = opens and re.fullmatch(r" (?:[\w-]+ ){1,4}(?:to|and) ", gap)
    if last.unit.kind != later.unit.kind or not (
        interrupted or _ALTERNATIVE.fullmatch(gap.replace(" but ", " and "))
    ):
        return None
    if (same := later.in_unit_of(last)) is None:
        return None
    if interrupted:
        return (replace(last, low=min(last.low, same.low), high=max(last.high, same.high)),)
    one_sided = {last.low, same.low, last.high, same.high} >= {-inf, inf}
    if one_sided and " or " not in gap and (both := last.overlap(same)):  # "at least 5 and less than 9"
        return (*earlier[:-1], both)
    # "5 mm and 9 mm" are of two things, but "1 mm, 5 mm and 9 mm" is a list.
    return None if gap.strip(" .,") == "and" and len(earlier) == 1 else (*earlier, later)


def _is_quantity(sentence: str, value: Value) -> bool:
    """A number without a unit may be a reference sign, a figure's number or a year."""
    first, text = value.ranges[0], sentence[value.start : value.end]
    before = sentence[max(0, value.start - 20) : value.start]
    if first.unit.kind not in ("number", "count", "ratio"):
        return True
    if _NAMES.search(before) or re.search(r"(?i)(?<!ty.)\bone\b(?! to| hundred)|^\D*(?:19|20)\d\d$", text):
        return False
    if first.unit.kind == "count":
        previous = before.split()[-1:]
        return (
            not previous
            or not previous[0].isalpha()
            or previous[0].lower() in STOP_WORDS
            or not text.isdecimal()
            or previous[0].endswith(("ing", "s"))
        )
    worded = re.search(r"[a-z<>≤≥≦≧:]", re.sub(r"\b(?:and|or)\b", "", text)) and re.search(r"\d", text)
    return bool(worded or (_ANNOUNCES.search(before) and re.search(r"\d", text)))
