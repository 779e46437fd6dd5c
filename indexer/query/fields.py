"""The fields of the keyword language, and what a value means in each."""

import re
from datetime import date, timedelta

from indexer.errors import InputError
from indexer.query.classes import classified
from indexer.query.tree import (
    DATES,
    SECTIONS,
    TEXT_FIELDS,
    Between,
    Classified,
    Has,
    Linked,
    Node,
    Numbered,
    Or,
    QueryPhrase,
    Starts,
    System,
    joined,
)
from indexer.query.umlauts import written_out
from indexer.records.dates import parse_date, partial_date, period
from indexer.records.language import language_code
from indexer.records.numbers import application_key, canonical_id
from indexer.words import fold

Fields = tuple[str, ...]

SINGLE = {(field,) for field in ("number", "country", "kind", "application", "language")}
"""The fields in which two values joined by AND would find nothing."""
_SPELLINGS: dict[Fields, str] = {
    ("title",): "ti ttl en_ti",
    ("abstract",): "ab abst en_ab",
    ("claims",): "claim clm clms aclm en_cl",
    ("description",): "desc spec en_de",
    ("title", "abstract"): "ta tiab",
    ("title", "abstract", "claims"): "tac ctxt",
    SECTIONS: "text ftxt alltxt en_alltxt",
    ("applicant",): "pa assignee as an aanm asnm",
    ("inventor",): "in inv",
    ("applicant", "inventor"): "ia",
    ("country",): "cc",
    ("language",): "lang la",
    ("number",): "pn did",
    ("kind",): "kd",
    ("application",): "apn",
    ("family",): "fmid",
    ("cites",): "ct urpn",
    ("citedby",): "",
    ("ipc",): "ic ipcr",
    ("cpc",): "",
    ("ipc", "cpc"): "class",
    ("published",): "pd py dp date_published year_published",
    ("filed",): "ad ay fd",
    ("priority",): "prd",
}
_BY_NAME = {name: fields for fields, names in _SPELLINGS.items() for name in names.split()}
_BY_NAME |= {fields[0]: fields for fields in _SPELLINGS if len(fields) == 1}
# Other tools' names that we do not read, because they mean more or less than our nearest field.
_NEAREST = {
    "ts": "ta=", "tab": "ta=", "ctb": "tac=", "fp": "ta=", "bi": "tac=", "alld": "text=", "txt": "text=",
    "ntxt": "tac=", "nftxt": "text=", "tx": "text=", "full_text": "text=", "detd": "description=",
    "bsum": "description=", "iclm": "claims=", "ae": "applicant=", "au": "inventor=", "ip": "ipc=",
    "icl": "ipc=", "cpcl": "cpc=", "cpci": "cpc=", "cpcc": "cpc=", "class_cpc.symbol": "cpc=",
    "class_ipcr.symbol": "ipc=", "applicant.name": "applicant=", "inventor.name": "inventor=",
    "jurisdiction": "country=", "ctr": "country=", "isd": "published=", "apd": "filed=", "ref": "cites=",
    "ap": "application=", "app": "application=", "num": "number=", "before": "priority<2010 or filed<2010",
    "after": "priority>2010 or filed>2010",
}  # fmt: skip
FIELD_CODES = frozenset(
    re.findall(
        r"\w+",
        "ti ttl ab abst tiab clm clms aclm iclm desc spec detd bi tx iw sa pa an as in inv au pn apn ap ipc "
        "ic icl ccl ccls ncl cpc cpcl cpci pd py isd apd ad ay prd pry epr eprd ref "
        "title abs abstract claims description tac tacd ts apt icn acn lrep govt fref oref parn prir "
        "keyw obj adb odes biex clmen mclm aanm asnm",
    )
)
"""What other tools write before or after a slash, as in TTL/pump and pump/TI."""
_COUNTRY_LANGUAGES = {"cn": "zh", "jp": "ja", "kr": "ko", "us": "en", "gb": "en"}
_NUMBERS = re.compile(r"(?<=\w)[,;] ?(?=[A-Za-z]{2} ?\d)")


def field_name(code: str) -> str | None:
    return ",".join(_BY_NAME.get(code.lower(), ())) or None


def named_fields(names: str) -> Fields:
    """The fields for one name, or for several with commas between them."""
    fields: list[str] = []
    for name in names.lower().split(","):
        if name == "cl":
            raise InputError("cl= is the claims in Google and a class in Espacenet; write claims= or class=")
        if name not in _BY_NAME:
            known = ", ".join(fields[0] for fields in _SPELLINGS if len(fields) == 1)
            advice = f"the nearest is {_NEAREST[name]}" if name in _NEAREST else f"use {known}"
            raise InputError(f"there is no field {name!r}; {advice}, or put the words in quotes")
        fields += _BY_NAME[name]
    return tuple(dict.fromkeys(fields))


def holds_words(fields: Fields) -> bool:
    return set(fields) <= set(TEXT_FIELDS)


def value(fields: Fields, text: str) -> Node:
    if fields == ("applicant",) and re.fullmatch(r"(?:PCT/)?[A-Z]{0,2}[\d/,.]{7,}", text):
        raise InputError(f"this searches the applicant's name; for a number, write application={text}")
    if holds_words(fields):
        spellings = [text, *({written_out(text)} - {text.lower()})]
        return joined(Or, list(dict.fromkeys(_phrase(fields, spelling) for spelling in spellings)))
    if len(fields) > 1:
        return Or(tuple(value((field,), text) for field in fields))
    match field := fields[0]:
        case "ipc" | "cpc":
            return _classified(field, text)
        case "country":
            return _countries(text)
        case "language":
            return _languages(text)
        case "kind":
            return _kinds(text)
        case "number" if re.fullmatch(r"[A-Za-z]{2}[*$]?", text):  # Espacenet's way to ask for a country
            return _countries(text[:2])
        case "number" | "cites" | "citedby" | "family" if len(several := _NUMBERS.split(text)) > 1:
            return Or(tuple(value(fields, one) for one in several))
        case "number":
            return Numbered(_number(text))
        case "application":
            return _application(text)
        case "family" if text.isdecimal():
            return Linked(field, text)
        case "cites" | "citedby" | "family":
            return Linked(field, _number(text))
    ends = re.split(r"\.\.|:|(?<=\d{4})-(?=\d{4})|(?<=\d\d)[, ]+(?=\d{4})", text.strip(), maxsplit=1)
    return between(field, ends[0], ends[-1])


def between(field: str, first: str, last: str) -> Between:
    """Both ends count. An end that is empty or * is open."""
    ends = [(operator, end) for operator, end in ((">=", first), ("<=", last)) if end not in ("", "*")]
    return compared(field, ends or [(">=", first)])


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


def _phrase(fields: Fields, written: str) -> QueryPhrase:
    text = re.sub(r"(?<![\w*?#])([CFJcfj])#(?![\w*?#])", r"\1", written)  # the languages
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
    return QueryPhrase(fields, tuple((word,) for word in found), written)


def _classified(system: System, text: str) -> Classified:
    symbol = re.sub(r"(?<=[A-Z/])[*$]$|(?<=^[A-Z]\d\d)[*$]$", "", text, flags=re.IGNORECASE)
    if re.search(r"[*$?#+]", symbol):
        raise InputError(f"a class cannot be truncated as {text}; every class includes all below it")
    return classified(system, symbol)


def _countries(text: str) -> Has:
    codes = tuple(text.upper().replace(",", " ").split())
    if not codes or not all(re.fullmatch(r"[A-Z]{2}", code) for code in codes):
        raise InputError(f"{text!r} is no country code; write it like US or EP")
    return Has("country", codes)


def _languages(text: str) -> Has:
    codes = tuple(language_code(name) or "" for name in text.replace(",", " ").split())
    if not codes or not all(re.fullmatch(r"[a-z]{2}", code) for code in codes):
        raise InputError(f"{text!r} is no language code; write it like de, ja or zh")
    if meant := {_COUNTRY_LANGUAGES[code] for code in codes if code in _COUNTRY_LANGUAGES}:
        raise InputError(f"{text!r} names a country; its language is {' or '.join(sorted(meant))}")
    return Has("language", codes)


def _kinds(text: str) -> Node:
    """A letter alone stands for all its kinds: B is B, B1, B2 and so on."""
    codes = re.sub(r"(?<=[A-Z])[*$?]", "", text.upper()).replace(",", " ").split()
    if not codes or not all(re.fullmatch(r"[A-Z]\d?", code) for code in codes):
        raise InputError(f"{text!r} is no kind code; write it like B2, or B for all that begin so")
    return joined(Or, [Has("kind", (code,)) if code[1:] else Starts("kind", code) for code in codes])


def _number(text: str) -> str:
    text = re.sub(r"(?<=\d)-[$*]$", "", text)  # the USPTO's "any kind"
    if re.search(r"[*$?]", text) or not text.strip():
        raise InputError(f"{text!r} is no whole number; write it like US8420883 or EP1004359B1")
    return canonical_id(f"US{text}" if re.fullmatch(r"D?[\d,]{6,11}", text) else text)


def _application(text: str) -> Has:
    key = application_key(text)
    if re.search(r"[*$?]", text) or not re.match(r"[A-Z]{2}.*\d", key):
        raise InputError(f"{text!r} is no whole application number; write it like US12/345,678 or EP99124012")
    return Has("application", (key,))
