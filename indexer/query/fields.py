"""The fields of the keyword language, and what a value means in each."""

import re
from datetime import date, timedelta
from typing import Literal

from indexer.errors import InputError
from indexer.query.tree import SECTIONS, Between, Classified, Has, Node, Numbered, Or, Phrase
from indexer.records.classes import canonical_class
from indexer.records.dates import parse_date, partial_date, period
from indexer.records.numbers import canonical_id
from indexer.words import fold

Fields = tuple[str, ...]

TEXT = (*SECTIONS, "applicant", "inventor")
DATES = ("published", "filed", "priority")
_SPELLINGS: dict[Fields, str] = {
    ("title",): "ti ttl",
    ("abstract",): "ab abst",
    ("claims",): "claim clm clms aclm",
    ("description",): "desc spec",
    ("title", "abstract"): "ta",
    ("title", "abstract", "claims"): "tac ctxt",
    SECTIONS: "text ftxt",
    ("applicant",): "pa assignee as an aanm asnm",
    ("inventor",): "in inv",
    ("applicant", "inventor"): "ia",
    ("country",): "cc",
    ("number",): "pn did",
    ("ipc",): "ic ipcr",
    ("cpc",): "",
    ("ipc", "cpc"): "class",
    ("published",): "pd py",
    ("filed",): "ad ay fd",
    ("priority",): "prd",
}
_NAMES = {name: fields for fields, names in _SPELLINGS.items() for name in names.split()}
_NAMES |= {fields[0]: fields for fields in _SPELLINGS if len(fields) == 1}


def named_fields(names: str) -> Fields:
    """The fields for one name, or for several with commas between them."""
    fields: list[str] = []
    for name in names.lower().split(","):
        if name == "cl":
            raise InputError("cl= is the claims in Google and a class in Espacenet; write claims= or class=")
        if name not in _NAMES:
            known = ", ".join(fields[0] for fields in _SPELLINGS if len(fields) == 1)
            raise InputError(f"there is no field {name!r}; use {known}, or put the words in quotes")
        fields += _NAMES[name]
    return tuple(dict.fromkeys(fields))


def value(fields: Fields, text: str) -> Node:
    if set(fields) <= set(TEXT):
        return _phrase(fields, text)
    if len(fields) > 1:
        return Or(tuple(value((field,), text) for field in fields))
    match fields[0]:
        case "ipc":
            return _classified("ipc", text)
        case "cpc":
            return _classified("cpc", text)
        case "country":
            return _countries(text)
        case "number":
            return _number(text)
    ends = re.split(r"\.\.|:|(?<=^\d{4})-(?=\d{4}$)|(?<=\d\d)[, ]+(?=\d{4})", text.strip(), maxsplit=1)
    return compared(fields[0], [(">=", ends[0]), ("<=", ends[-1])])


def compared(field: str, comparisons: list[tuple[str, str]]) -> Between:
    """A year or a month stands for all its days, so `>2010` begins in 2011."""
    if field not in DATES:
        raise InputError(f"{field} holds no date to compare; use {', '.join(DATES)}")
    first, last = date.min, date.max
    for operator, text in comparisons:
        start, end = _period(text)
        if operator.startswith(">"):
            first = max(first, start if operator == ">=" else end + timedelta(days=1))
        else:
            last = min(last, end if operator == "<=" else start - timedelta(days=1))
    if first > last:
        raise InputError("the dates end before they begin")
    return Between(field, first, last)


def _period(text: str) -> tuple[date, date]:
    if part := partial_date(re.sub(r"^(\d{4})(\d\d)$", r"\1-\2", text)):
        return period(part)
    day = parse_date(text)
    return day, day


def _phrase(fields: Fields, text: str) -> Phrase:
    text = re.sub(r"\$([1-9])(?!\d)", lambda mark: "?" * int(mark[1]), text).replace("$", "*")
    parts = re.split(r"([*?#]+)", text)
    found = "".join(part if index % 2 else fold(part) for index, part in enumerate(parts)).split()
    if not found:
        raise InputError(f"{text!r} has no letter or digit to search for")
    for word in found:
        if not word.strip("*?#"):
            raise InputError(f"the truncation {word} is too broad: it needs at least one letter")
        if sum(map(word.count, "*?#")) > 9:
            raise InputError(f"the truncation {word} has more than 9 marks")
    return Phrase(fields, tuple((word,) for word in found))


def _classified(scheme: Literal["ipc", "cpc"], text: str) -> Classified:
    symbol = re.sub(r"/low$|(?<=[A-Z/])[*$]$|(?<=^[A-Z]\d\d)[*$]$", "", text, flags=re.IGNORECASE)
    if re.search(r"[*$?#]", symbol):
        raise InputError(f"a class cannot be truncated as {text}; G06F and G06F16/00 include all below them")
    code = canonical_class(symbol)
    if symbol != text and "/" in code and not code.endswith("/00"):
        raise InputError(f"the subgroups below {code} are not known; list them, or give the main group")
    return Classified(scheme, code)


def _countries(text: str) -> Has:
    codes = tuple(text.upper().replace(",", " ").split())
    if not codes or not all(re.fullmatch(r"[A-Z]{2}", code) for code in codes):
        raise InputError(f"{text!r} is no country code; write it like US or EP")
    return Has("country", codes)


def _number(text: str) -> Node:
    if re.fullmatch(r"[A-Za-z]{2}[*$]?", text):  # Espacenet's way to ask for a country
        return _countries(text[:2])
    if re.search(r"[*$]", text) or not text.strip():
        raise InputError(f"{text!r} is no whole number; write it like US8420883 or EP1004359B1")
    return Numbered(canonical_id(f"US{text}" if re.fullmatch(r"[\d,]{6,11}", text) else text))
