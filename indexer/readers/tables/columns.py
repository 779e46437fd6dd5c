"""Which column of a table holds which field of the record."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from indexer.errors import InputError
from indexer.readers.options import ReadOptions

# Each field's headers, the most trusted first. `_words` and `_QUALIFIERS` make each stand for many spellings.
_HEADERS = {
    "id": "display key, publication number, patent number, document number, document id, patent id, "
    "publication id, pgpub id, pn, veröffentlichungsnummer, numéro de publication, 公开号, "
    "公开公告号, 公報番号, 文献番号, id, patent, publication, number, grant number",
    "office": "publication country code, publication country, jurisdiction, country code, country, authority",
    "kind": "publication kind code, kind code, wipo kind, publication kind",
    "title": "invention title, patent title, application title, title of invention, ti, titel, titre, 标题, "
    "発明の名称, タイトル",
    "abstract": "abstract text, patent abstract, application abstract, ab, zusammenfassung, abrégé, "
    "摘要, 要約, 抄録, summary",
    "claims": "claims text, ansprüche, revendications, 权利要求, 請求項, independent claims, first claim",
    "description": "description text, detailed description, full description, full text, specification, "
    "beschreibung, text, body, summary text",
    "published": "publication date, date of publication, date published, published date, pd, "
    "veröffentlichungsdatum, date de publication, 公开日期, 公开公告日, "
    "公報発行日, 公知日, issue date, patent date, date, publication year",
    "filed": "filing date, application date, date of application, filing/creation date, date filed, "
    "filed date, date of filing, ad, anmeldedatum, date de dépôt, 申请日期, 申请日, "
    "出願日, application year, filing year",
    "priority": "earliest priority date, priority date earliest, earliest priority, priority date, "
    "prioritätsdatum, date de priorité, 优先权日, earliest priority year, priority year",
    "application": "application number, serial number, anmeldenummer, 申请号, 出願番号",
    "related": "priority numbers, priority data, priority details, priority information, pi",
    "ipc": "ipcr classifications, international classification, ipc classifications, ip, ipcr, ipc classes, "
    "international patent classification, ipc codes, ipc symbols, ipc分类号, ipc class codes",
    "cpc": "cpc classifications, cooperative patent classification, cpc classes, cpc codes, cpc symbols, "
    "cpci, cpca, cpc group, cpc group id, cpc subgroup id, cpc class codes",
    "family": "family number, family id, simple family id, simple family number, docdb family id, "
    "docdb family number, inpadoc family id, derwent accession number, accession number dwpi",
    "language": "lang, publication language",
    "applicants": "applicant name, assignee/applicant, applicant/assignee, assignee, assignee name, ae, "
    "anmelder, owners, patentee, disambig assignee organization, raw assignee organization, "
    "assignee organization, 申请人, 出願人, 権利者",
    "inventors": "inventor name, inventor/author, authors, au, erfinder, 发明人, 発明者, "
    "disambig inventor name first, raw inventor name first, disambig inventor name last, "
    "raw inventor name last",
    "citations": "cited patents, patents cited in the search report, backward citations, cited documents, "
    "cited refs patent, citation patent id, citation document number",
    "claim_number": "claim num",
    "application_id": "",
}
ID_FIELDS = ("id", "application_id", "office", "kind")
LONG_FIELDS = ("abstract", "claims", "description")
DATE_FIELDS = ("published", "filed", "priority")
LIST_FIELDS = ("claims", "ipc", "cpc", "applicants", "inventors", "citations")
"""A table may give these one item a row."""
_ALTERNATIVES = ("title", "abstract", "claims", "applicants")
"""Where the best column's cell is empty, the next one's counts."""

_SHORT = {
    "no": "number", "nr": "number", "num": "number", "pub": "publication", "publ": "publication",
    "publn": "publication", "app": "application", "appl": "application", "appln": "application",
    "pat": "patent", "doc": "document", "prio": "priority", "priorities": "priority", "on": "date",
}  # fmt: skip
# Words that say which version of a field a column holds, and how much less that version is wanted.
_QUALIFIERS = (
    dict.fromkeys(("en", "eng", "english"), -2)
    | dict.fromkeys(("translated", "translation"), -1)
    | dict.fromkeys(("all", "current", "basic", "main", "full", "inventive", "additional", "further"), 1)
    | dict.fromkeys(("original", "language", "dwpi", "standardized", "normalized", "optimized", "latest"), 2)
)
# In brackets, these make another column of it: "Claims (count)", "Date (filing)".
_DECISIVE = re.compile(r"count|number|length|date|filing|filed|priority|expir|grant|citing|link|url")

Site = Literal["Google Patents", "Patent Public Search", "PatentsView", "Derwent"]
# Each is looked for in the header's words, with a comma before and after each cell.
_SITES: dict[Site, re.Pattern[str]] = {
    "Google Patents": re.compile(",result link,"),
    "Patent Public Search": re.compile(",(?:cpc[ia]|xref|primary examiner),"),
    "PatentsView": re.compile(
        r"^(?=.*,(?:patent id|pgpub id|patent number|document number),).*,(?:pgpub id|wipo kind|patent date"
        r"|number claims|[\w ]*sequence|series code|description length|summary text),"
    ),
    "Derwent": re.compile(",pn,"),
}


@dataclass(frozen=True)
class Header:
    cells: list[str]
    columns: dict[str, list[list[int]]]
    """For each field, the columns to try in turn. Each is one position, or several that are read together."""
    site: Site | None
    """Whose export it is, where that changes how a cell is read."""

    @property
    def unread(self) -> list[str]:
        read = {i for choices in self.columns.values() for choice in choices for i in choice}
        return [cell.strip() for i, cell in enumerate(self.cells) if i not in read and _words(cell)]

    def name(self, field: str) -> str:
        return self.cells[self.columns[field][0][0]].strip()


def _words(header: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])", " ", unicodedata.normalize("NFKC", header[:200]))
    words = re.findall(r"[^\W_]+", spaced.casefold().replace("(s)", ""))
    return [_SHORT.get(word, word) for word in words]


def _key(words: Iterable[str]) -> str:
    """Without spaces and plurals."""
    return "".join(re.sub(r"(?<=ss)es$|(?<=\w\w)(?<!s)s$", "", word) for word in words)


_KNOWN = {
    _key(_words(header)): (field, rank)
    for field, headers in _HEADERS.items()
    for rank, header in enumerate(headers.split(", ") if field == "id" else [field, *headers.split(", ")])
    if header
}


def _recognise(header: str) -> tuple[str, int] | None:
    """The field that a header names, and its rank among such columns."""
    words = _words(header)
    if known := _KNOWN.get(_key(words)):
        return known
    extra = sum(_QUALIFIERS.get(word, 0) for word in words) * 100
    bare = re.sub(
        r"[(\[][^()]*[)\]]", lambda aside: aside[0] if _DECISIVE.search(aside[0].lower()) else " ", header
    )
    for key in (_key(_words(bare)), _key(word for word in _words(bare) if word not in _QUALIFIERS)):
        if known := _KNOWN.get(key):
            return known[0], known[1] + (extra or 50)
        part = _KNOWN.get(re.sub(r"(?:part|cont|contd|continued)?\d{0,3}$", "", key))
        if part and part[0] in LONG_FIELDS:
            return part[0], part[1] + extra
    return _recognise_joined(bare)


def _recognise_joined(header: str) -> tuple[str, int] | None:
    """Two names for one field, which may share their last word: "Publication/Patent Number"."""
    first, *others = map(_words, re.split(r"[/&|]|\b(?:or|and)\b", header, flags=re.IGNORECASE))
    if len(others) != 1 or not (second := _KNOWN.get(_key(others[0]))):
        return None
    known = _KNOWN.get(_key(first + others[0][-1:])) or _KNOWN.get(_key(first))
    return (second[0], min(known[1], second[1])) if known and known[0] == second[0] else None


def parse_columns(mappings: Iterable[str]) -> tuple[tuple[str, str], ...]:
    fields = [field for field in _HEADERS if field != "application_id"]
    pairs = []
    for mapping in mappings:
        field, _, header = (part.strip() for part in mapping.partition("="))
        if field.lower() not in fields and header.lower() in fields:
            field, header = header, field
        if field.lower() not in fields or not header:
            raise InputError(f"--column {mapping!r} is not FIELD=HEADER. The fields: {', '.join(fields)}.")
        pairs.append((field.lower(), header))
    return tuple(pairs)


def find_column(row: Sequence[str], header: str) -> list[int]:
    exact = [i for i, cell in enumerate(row) if cell.strip().casefold() == header.casefold()]
    return exact or [i for i, cell in enumerate(row) if _key(_words(cell)) == _key(_words(header)) != ""]


def read_header(row: list[str], options: ReadOptions) -> Header | None:
    """None unless the row names a column of ids."""
    if sum(cell.count(" ") > 8 for cell in row) > len(row) / 4:
        return None  # prose, which its commas have cut up
    named: dict[str, list[int]] = {}
    for field, header in options.columns:
        if found := find_column(row, header):
            named.setdefault(field, []).extend(found)
    taken = {i for positions in named.values() for i in positions}
    columns = {field: _choices(field, ranks) for field, ranks in _ranked(row, taken).items()}
    names = f",{','.join(' '.join(_words(cell)) for cell in row)},"
    site = next((site for site, sign in _SITES.items() if sign.search(names)), None)
    if site == "PatentsView":
        columns.pop("application_id", None)
        # A row of such a table is one claim, citation or priority, and its dates are not the patent's.
        if "sequence," in names:
            columns = {f: at for f, at in columns.items() if f in ("id", "claim_number", *LIST_FIELDS)}
    elif "id" in columns or "application" not in columns:
        columns.pop("application_id", None)  # only PATENTSCOPE's stands for a publication
    columns |= {field: [positions] for field, positions in named.items()}
    if options.ids_only:
        columns = {f: at for f, at in columns.items() if f in ID_FIELDS}
    return Header(row, columns, site) if columns.keys() & {"id", "application_id"} else None


def _ranked(row: Sequence[str], taken: set[int]) -> dict[str, dict[int, list[int]]]:
    """For each field, the positions of its columns by their rank."""
    ranked: dict[str, dict[int, list[int]]] = {}
    previous, derwent = None, "PN" in map(str.strip, map(str.upper, row))
    for i, cell in enumerate(row):
        known = _recognise(cell[:200])
        if cell.strip().casefold() in ("no", "no.", "nr", "nr."):
            known = ("id", 1000)  # it counts the rows, unless no other column has the numbers
        if cell.strip().upper() in ("AD", "AE", "AU", "IP", "PI") and not derwent:
            known = None
        if not cell.strip() and previous and previous[0] == "description":
            known = previous  # it ran on into cells that have no header
        if (previous := None if i in taken else known) is not None:
            ranked.setdefault(previous[0], {}).setdefault(previous[1], []).append(i)
    return ranked


def _choices(field: str, ranks: dict[int, list[int]]) -> list[list[int]]:
    best_first = [ranks[rank] for rank in sorted(ranks)]
    if field in ("ipc", "cpc", "inventors"):
        return [[i for at in best_first for i in at]]
    if field == "description":  # parts are joined, but a translation is not joined to its original
        versions = sorted({(rank + 25) // 100 for rank in ranks})
        return [sorted(i for r, at in ranks.items() if (r + 25) // 100 == v for i in at) for v in versions]
    choices = best_first if field in LONG_FIELDS else [[i] for at in best_first for i in at]
    return choices if field in _ALTERNATIVES else choices[:1]
