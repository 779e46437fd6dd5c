"""Regular expressions for the usual spellings of numbers, classes and names, for Lucene and Python alike."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import product

from indexer.query.tree import WordRun
from indexer.records.numbers import OFFICES, Number
from indexer.words import fold

_GAP = r"[ _/\-]?"
_BEFORE_KIND = r"[ _(\-]*"
_ANY_KIND = rf"({_BEFORE_KIND}[A-Z][0-9]?\)?)?"
_USUAL_KINDS = [letter + digit for letter in "ABCEHPSTUY" for digit in ("", *"123489")]
_SUBGROUPS_A_PATTERN = 80

# One value may list several classes. Were each alternative to have its own end, the server would give up.
AROUND_CLASSES = "(.*[ ;,|])?{}([^0-9].*)?"
AROUND_CLASSES_FROM = "(.*[ ;,|])?{}.*"


def publication(number: Number, any_kind: bool) -> str:
    """US7000001B2 as US-7000001-B2, US 7,000,001 B2, US07000001B2 and so on."""
    letters = number.serial.rstrip("0123456789")
    digits = number.serial[len(letters) :]
    if not letters and len(digits) >= 10 and digits[:2] in ("19", "20"):
        century = f"({digits[:2]})?" if number.office == "WO" else digits[:2]
        serial = f"{century}{digits[2:4]}{_GAP}0*{digits[4:].lstrip('0')}"
    else:
        grouped = re.sub(r"(?<=\d)(?=(\d{3})+$)", "[ ,.]?", digits.lstrip("0"))
        serial = f"{letters}{_GAP * bool(letters)}0*{grouped}"
    prefix = r"([12]0\-?)?" if number.office == "KR" else ""
    kind = _ANY_KIND if any_kind else rf"{_BEFORE_KIND}{number.kind}\)?" if number.kind else ""
    return f"{number.office}{_GAP}{prefix}{serial}{kind}"


def publications_like(number: Number, any_kind: bool, examples: Sequence[str]) -> set[str]:
    """For a field that takes no expression: the number spelled as these examples are."""
    found = (re.fullmatch(r"[A-Z]{2}([ _-]?).*\d([ _-]?)(?:[A-Z]\d?)?", example) for example in examples)
    gaps = {match.groups() for match in found if match}
    serials = {number.serial}
    if number.office == "US" and number.serial.isdigit():
        short = re.sub(r"^(20\d\d)0(?=\d{6}$)", r"\1", number.serial)
        serials |= {short, number.serial.zfill(8), f"{int(number.serial):,}"}
    kinds = ("", *_USUAL_KINDS) if any_kind else (number.kind,)
    return {
        number.office + before + serial + (after + kind if kind else "")
        for (before, after), serial, kind in product(gaps or [("", "")], serials, kinds)
    }


def from_offices(offices: Iterable[str]) -> str:
    return f"({'|'.join(sorted(OFFICES.intersection(offices)))}){_GAP}[A-Z]{{0,3}}{_GAP}[0-9].*"


def of_kind(kind: str, whole: bool) -> str:
    return rf"[A-Z]{{2}}.*[0-9]{_BEFORE_KIND}{kind}{'' if whole else '[0-9]?'}\)?"


def application(key: str) -> str:
    """US11000001 as US 11/000,001, 11000001, US-200511000001-A and so on."""
    office, serial = (key[:2], key[2:]) if key[:2] in OFFICES else ("", key)
    spaced = r"[ ,-/]?".join(re.findall("[A-Z0-9]", serial))
    year = "([12][0-9]{3})?" if office == "US" else ""
    return rf"{f'({office}{_GAP})?' * bool(office)}{year}{spaced}(\.[0-9X])?({_GAP}[A-Z])?"


def classes(codes: Iterable[str]) -> Iterator[str]:
    """The groups among these codes: H01M10/613 as H01M 10/613, H01M0010613000 and so on."""
    subgroups: dict[str, list[str]] = {}
    for code in codes:
        group, slash, subgroup = code.partition("/")
        if slash:
            subgroups.setdefault(group, []).append(subgroup.rstrip("0") or "0")
    for group, found in subgroups.items():
        for start in range(0, len(found), _SUBGROUPS_A_PATTERN):
            some = "|".join(found[start : start + _SUBGROUPS_A_PATTERN])
            yield f"{_main_group(group)}({some})0*"


def classes_from(prefix: str) -> str:
    """The classes that begin with a section, class or subclass, or with a main group and its slash."""
    if prefix.endswith("/"):
        return _main_group(prefix[:-1])
    return _spaced(prefix) + " ?[0-9]{2}" * (len(prefix) == 1)


def words(run: WordRun) -> str:
    """Words in a row, within a value that was not split into words."""
    between = "[ -/:-@]"
    phrase = f"{between}+".join(f"({'|'.join(word(one, '[^ -/:-@]') for one in slot)})" for slot in run)
    return f"(.*{between})?{phrase}({between}.*)?"


def word(folded: str, letter: str = ".") -> str:
    """A word or truncation, with or without accents."""
    marks = {"*": f"{letter}*", "?": f"{letter}?", "#": letter}
    return "".join(marks.get(one) or _accented(one) for one in folded)


def _spaced(code: str) -> str:
    return " ?".join(filter(None, (code[:1], code[1:3], code[3:])))


def _main_group(group: str) -> str:
    return rf"{_spaced(group[:4])}([ \-]*0*{group[4:]} ?[/:\-] ?|{group[4:].zfill(4)})"


@cache
def _accented(letter: str) -> str:
    others = {one for one in map(chr, range(0xC0, 0x180)) if fold(one) == letter} | {letter.upper()[0]}
    return (
        f"[{letter}{''.join(sorted(others))}]"
        if others - {letter, letter.upper()} or not letter.isascii()
        else letter
    )
