"""US grants of 1976 to 2001: the APS "Green Book" text format."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, TextIO

from indexer.claims.splitting import numbered
from indexer.readers import limits
from indexer.readers.containers.streams import lines
from indexer.readers.entry import FileEntry, ItemFields
from indexer.records.numbers import application_key, publication_id, us_application
from indexer.records.pictures import PICTURE

_SECTIONS = frozenset(
    re.findall(
        r"\w+",
        "PATN INVT ASSG PRIR REIS RLAP CLAS UREF FREF OREF LREP PCTA ABST GOVT PARN BSUM DRWD DETD CLMS DCLM",
    )
)
_PARENTS = {"1": "continuation", "2": "continuation-in-part", "3": "substitution", "4": "division"}
_OLD_COUNTRIES = {"DT": "DE", "JA": "JP", "UK": "GB", "SW": "SE", "OE": "AT", "SF": "FI"}
_SPELLED_OUT = re.compile(r"(?:(?<=\d)(\.sup\.)|\.([A-Za-z+-]{2,7})\.)")
_PICTURE = re.compile(r"##[A-Z]{3}\d+##")  # a structure, an equation or a table: ##STR1##
_SYMBOLS = {
    unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda"): letter
    for letter in "αβγδεζηθικλμνξοπρστυφχψω"
} | {
    "degree": "°",
    "times": "×",
    "+-": "±",
    "ltoreq": "≤",
    "gtoreq": "≥",
    "ang": "Å",
    "rtm": "®",
    "sub": "",
    "sup": "",
}


@dataclass
class _FieldGroup:
    name: str
    fields: list[tuple[str, list[str]]] = field(default_factory=list)

    def texts(self) -> Iterator[tuple[str, str]]:
        for tag, parts in self.fields:
            yield tag, _PICTURE.sub(PICTURE, _SPELLED_OUT.sub(_symbol, " ".join(" ".join(parts).split())))

    def __getitem__(self, wanted: str) -> str:
        return next((text for tag, text in self.texts() if tag == wanted), "")

    @property
    def country(self) -> str:
        code = self["CNT"][:2]
        return _OLD_COUNTRIES.get(code, code)


def _symbol(found: re.Match[str]) -> str:
    if found[1]:
        return "^"
    symbol = _SYMBOLS.get(found[2].lower(), found[0])
    return symbol.upper() if found[2].isupper() and symbol != found[0] else symbol


def is_aps(head: str) -> bool:
    return bool(re.search(r"^PATN *\n+WKU ", head, re.MULTILINE))


def read_aps(text: TextIO, name: str) -> Iterator[FileEntry]:
    sections: list[_FieldGroup] = []
    start = size = 0
    for number, line in lines(text):
        size += limits.DOCUMENT + 1 if line is None else len(line)
        # The format is ASCII, and a stray byte must not cost a whole patent.
        line = (line or "").encode("utf-8", "surrogateescape").decode("utf-8", "replace")
        tag, value = line[:4].strip(), line[5:]
        if tag == "PATN":
            if sections:
                yield _entry(sections, f"{name}, line {start}", size)
            sections, start, size = [], number, 0
        if size > limits.DOCUMENT:
            continue
        if tag in _SECTIONS:
            sections.append(_FieldGroup(tag))
        elif sections and (tag or not sections[-1].fields):
            sections[-1].fields.append((tag, [value]))
        elif sections:
            sections[-1].fields[-1][1].append(value)
    yield _entry(sections, f"{name}, line {start}", size)


def _entry(sections: list[_FieldGroup], place: str, size: int) -> FileEntry:
    # WKU and APN end in a check digit.
    id = publication_id("US", sections[0]["WKU"][:8]) if sections and sections[0].name == "PATN" else ""
    entry = FileEntry(place, id or None)
    if size > limits.DOCUMENT:
        entry.reason = limits.too_large()
    elif not id:
        entry.reason = "it has no patent number (WKU)."
    elif not (fields := _fields(sections, entry))["claims"] and sections[0]["NCL"].strip("0"):
        entry.reason = "the text ends before this document's claims. Download the file again and rerun."
    else:
        entry.fill(fields)
    return entry


def _fields(sections: list[_FieldGroup], entry: FileEntry) -> dict[str, Any]:
    def named(*names: str) -> list[_FieldGroup]:
        return [section for section in sections if section.name in names]

    def texts(*names: str) -> list[str]:
        return [text for section in named(*names) for _, text in section.texts()]

    front = sections[0]
    filed = entry.day(front["APD"])
    series = f"{front['SRC']}/" if front["SRC"].isdigit() else ""
    symbols = [parts[0] for section in named("CLAS") for tag, parts in section.fields if tag == "ICL"]
    cited = [publication_id(s.country or "US", s["PNO"]) for s in named("UREF", "FREF")] + texts("OREF")
    return {
        "id": entry.id,
        "title": front["TTL"],
        "abstract": "\n".join(texts("ABST")),
        "claims": _claims(named("CLMS", "DCLM")),
        "description": texts("GOVT", "PARN", "BSUM", "DRWD", "DETD"),
        "published": entry.day(front["ISD"]),
        "filed": filed,
        "application": us_application(series + front["APN"][:6], filed),
        "related": [_link(section, entry) for section in named("PRIR", "RLAP", "REIS", "PCTA")],
        "also_published": entry.publications(
            (publication_id("WO", s["PCP"]), s["PCD"]) for s in named("PCTA")
        ),
        "ipc": [] if str(entry.id).startswith("USD") else entry.classes(symbols),  # a design's is Locarno
        "language": "en",
        "applicants": [section["NAM"] for section in named("ASSG")],
        "inventors": [" ".join(reversed(section["NAM"].split("; ", 1))) for section in named("INVT")],
        "citations": [{"id": id} for id in cited if id],
    }


def _link(section: _FieldGroup, entry: FileEntry) -> ItemFields:
    if section.name == "PCTA":
        return entry.related("pct", section["PCN"], section["PD3"])
    if section.name == "PRIR":
        return entry.related("priority", application_key(section["APN"], section.country), section["APD"])
    kind = "reissue" if section.name == "REIS" else _PARENTS.get(section["COD"][-1:], "parent")
    return entry.related_us(kind, section["APN"], section["APD"], publication_id("US", section["PNO"]))


def _claims(sections: list[_FieldGroup]) -> list[str]:
    claims: list[list[str]] = [[]]
    marked = any(section["NUM"] for section in sections)
    for tag, text in (pair for section in sections for pair in section.texts()):
        if tag == "NUM" or (not marked and re.match(r"\d+\. ", text)):
            claims.append([])
        if tag not in ("NUM", "STM"):
            claims[-1].append(text)
    return [numbered("\n".join(parts), n) for n, parts in enumerate(filter(None, claims), 1)]
