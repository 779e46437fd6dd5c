"""The EPO's `exchange-document`: a record of DOCDB, or of an answer of the Open Patent Services (OPS)."""

import re
from collections.abc import Iterable, Iterator
from copy import deepcopy
from typing import Any

from indexer.errors import ReadError
from indexer.readers.entry import FileEntry, ItemFields
from indexer.readers.office import docdb_numbers
from indexer.readers.office.markup import XmlElement, abstract_of, drop_namespaces, in_english, text_of
from indexer.readers.office.st36 import CITED_BY, class_symbol
from indexer.records.dates import partial_date
from indexer.records.patent import DocdbVersion, Patent

_LINKS = {"W": "pct", "1": "continuation", "2": "continuation-in-part", "3": "division"}
# For the names of parties: as printed but in Latin letters, then standardised, and last in any script.
_SPELLINGS = ("docdba", "docdb", "epodoc", "original")
_PREFIX = re.compile(r"<(/?)\w++:")
_OLD_IPC = ("main-classification", "further-classification", "text")

_Spellings = dict[str, dict[str, str]]
"""The parts of one number (country, doc-number, kind, date) in each format: docdb, epodoc or original."""


def read_exchange_document(element: XmlElement) -> Patent:
    """The record in an `exchange-document` or an OPS `family-member`, in any namespace or none.

    Its `sources` name DOCDB for each field that it has. What a caller adds, such as claims, is not named
    there, and so counts as an office's full text. That caller also sets `language` to that of the text.
    """
    root, entry = drop_namespaces(deepcopy(element)), FileEntry("")
    fill(entry, root)
    if not entry.patent:
        raise ReadError(entry.reason)
    return entry.patent


def without_prefixes(markup: str) -> str:
    """A record that is cut from its file no longer declares the prefixes that it uses."""
    plain = _PREFIX.sub(
        r"<\1", markup.replace("<exch:", "<").replace("</exch:", "</")
    )  # the usual one, quickly
    return plain.replace(" xsi:", " xsi-").replace(" xlink:", " xlink-")


def records_in(answer: XmlElement) -> list[XmlElement]:
    """In an answer of OPS. Each member of a family is a record, unless it comes with a fuller one."""
    found = answer.iter("exchange-document", "family-member")
    return [one for one in found if one.find("exchange-document") is None]


def fill(entry: FileEntry, root: XmlElement, delivered: str = "") -> None:
    """`delivered` is the date of the file, for a record that has none of its own."""
    front = next(root.iterchildren("bibliographic-data"), root)
    reference = _spellings(front.iterchildren("publication-reference")).get("docdb", {})
    entry.id = _publication(reference) or _publication(root.attrib) or None
    status = root.get("status", "").upper()
    family = root.get("family-id", "").removeprefix("-1").lstrip("0") or None
    date = entry.day(root.get("date-of-last-exchange") or delivered)
    version = {
        "date": None if partial_date(date or "") else date,
        "weekly": bool(status),
        "key": root.get("doc-id"),
    }
    if status == "NOT FOUND":
        entry.reason, entry.skipped = "a number that the EPO does not know", True
    elif not entry.id:
        entry.reason = "it has no publication number."
    elif status in ("CV", "DV"):
        entry.reason, entry.skipped = "a note that a number was withdrawn before it was published", True
    elif status == "D":
        entry.deletion = DocdbVersion.model_validate(version)
        entry.reason, entry.skipped = "a deletion that applies to nothing that DOCDB gave the store", True
    elif status not in ("", "C", "A"):
        entry.reason = f"its status {status[:40]!r} is none of C (created), A (amended) and D (deleted)."
    else:
        fields = {
            "id": entry.id,
            "published": entry.day(reference.get("date") or root.get("date-publ", "")),
            "docdb": version | {"family": family},
            **_texts(root, front, entry.id),
            **_filings(front, entry),
            **_classes(front, entry),
            "family": family,
            "applicants": _names(front.findall("parties/applicants/applicant")),
            "inventors": _names(front.findall("parties/inventors/inventor")),
            "citations": merged_citations(_citations(front)),
        }
        entry.fill(fields, "docdb")


def merged_citations(citations: Iterable[tuple[str, str | None, str]]) -> list[ItemFields]:
    """From id, citer and category letters: one for each document and citer, with all its categories."""
    letters: dict[tuple[str, str | None], str] = {}
    for id, by, categories in citations:
        letters[id, by] = letters.get((id, by), "") + categories
    return [
        {"id": id, "by": by, "category": ",".join(dict.fromkeys(re.findall("[A-Z&]", found))) or None}
        for (id, by), found in letters.items()
        if id
    ]


def _texts(root: XmlElement, front: XmlElement, id: str) -> dict[str, Any]:
    """An abstract that names another publication, or that stands in the family's part, is not its own."""
    own = [one for one in root.iterchildren("abstract") if _publication(one.attrib) in ("", id)]
    others = [*root.iterchildren("abstract"), *root.iterfind("patent-family/abstract")]
    own += [one for one in others if _publication(one.attrib) == id]
    title, abstract = in_english(front.iterchildren("invention-title")), in_english(own)
    borrowed = in_english(one for one in others if one not in own)
    language = next((_language(one) for one in (abstract, title) if one is not None), None)
    texts = {"title": text_of(title), "abstract": abstract_of(abstract), "language": language}
    if borrowed is not None and _language(borrowed) == "en" and (abstract is None or language != "en"):
        texts["borrowed_abstract"] = abstract_of(borrowed)
        texts["abstract_from"] = _publication(borrowed.attrib)
    return texts


def _language(text: XmlElement) -> str | None:
    """OPS writes ol for an original language that it does not name."""
    code = text.get("lang", "").lower()
    return code if code not in ("", "ol") else None


def _filings(front: XmlElement, entry: FileEntry) -> dict[str, Any]:
    own, filed = _application(_spellings(front.iterchildren("application-reference")))
    claims: dict[str, list[XmlElement]] = {}
    for n, claim in enumerate([*front.iterfind("priority-claims/*"), *front.iterchildren("priority-claim")]):
        claims.setdefault(claim.get("sequence") or f"at {n}", []).append(claim)
    links = []
    for group in claims.values():
        spellings = _spellings(group)
        number, date = _application(spellings)
        linkage = next(filter(None, (claim.findtext("priority-linkage-type") for claim in group)), "")
        usual = "provisional" if spellings.get("docdb", {}).get("kind") == "P" else "priority"
        if number or date:
            links.append(entry.related(_LINKS.get(linkage.strip(), usual), number, date))
    return {
        "application": own,
        "filed": entry.day(filed),
        # A first filing is listed as its own priority.
        "related": [link for link in links if link["number"] != own or not own],
        "priority": min(filter(None, (link["date"] for link in links)), default=None),
    }


def _spellings(references: Iterable[XmlElement]) -> _Spellings:
    """DOCDB repeats a reference for each format. OPS repeats the `document-id` inside it."""
    found: _Spellings = {}
    for reference in references:
        for id in reference.iterchildren("document-id"):
            format = id.get("document-id-type") or reference.get("data-format") or "docdb"
            found.setdefault(format, {part.tag: (part.text or "").strip() for part in id})
    return found


def _publication(parts: Any) -> str:
    return docdb_numbers.publication(*(parts.get(name, "") for name in ("country", "doc-number", "kind")))


def _application(spellings: _Spellings) -> tuple[str, str]:
    """Its key and its date."""
    date = next(filter(None, (parts.get("date") for parts in spellings.values())), "")
    original = spellings.get("original", {}).get("doc-number", "")
    if parts := spellings.get("docdb"):
        office, number, kind = (parts.get(name, "") for name in ("country", "doc-number", "kind"))
        return docdb_numbers.application(office, number, kind, date, original), date
    return docdb_numbers.epodoc_application(spellings.get("epodoc", {}).get("doc-number", ""), original), date


def _classes(front: XmlElement, entry: FileEntry) -> dict[str, list[str]]:
    """The IPC's first seven editions count only for a record that was never reclassified."""
    ipc = [class_symbol(one) for one in front.iterfind("classifications-ipcr/*")] or [
        one.text or "" for one in front.iterfind("classification-ipc/*") if one.tag in _OLD_IPC
    ]
    cpc = [
        one.findtext("classification-symbol") or class_symbol(one)
        for one in front.iter("patent-classification")
        if all(
            scheme.get("scheme", "CPC")[:3] == "CPC" for scheme in one.iterchildren("classification-scheme")
        )
    ]
    return {"ipc": entry.classes(dict.fromkeys(ipc)), "cpc": entry.classes(dict.fromkeys(cpc))}


def _names(parties: list[XmlElement]) -> list[str]:
    """Each party is repeated in several spellings, of which one set is enough."""
    given = {party.get("data-format") for party in parties}
    best = next((spelling for spelling in _SPELLINGS if spelling in given), None)
    names = (party.findtext(".//name") or "" for party in parties if party.get("data-format") == best)
    return [re.sub(r"\s*\[[A-Z]{2}\]$", "", " ".join(name.split()).strip(", ")) for name in names]


def _citations(front: XmlElement) -> Iterator[tuple[str, str | None, str]]:
    for citation in front.iterfind("references-cited/citation"):
        who = f"cited by {citation.get('cited-by', '')}".lower().replace("-", " ")
        by = CITED_BY.get(who) or CITED_BY.get(citation.get("cited-phase", "").lower())
        by = by or ("opponent" if "oppo" in who else None)
        letters = "".join(category.text or "" for category in citation.iter("category"))
        for cited in citation.iterchildren("patcit", "nplcit"):
            yield _cited(cited), by, letters


def _cited(cited: XmlElement) -> str:
    if cited.tag == "nplcit":
        return (text_of(cited, "text") or text_of(cited)).removeprefix("- ")
    spellings = _spellings([cited])
    if cited.get("dnum-type", "").startswith("application"):
        return docdb_numbers.as_filed(_application(spellings)[0])
    return (
        _publication(spellings.get("docdb", {}))
        or cited.get("dnum")
        or spellings.get("epodoc", {}).get("doc-number", "")
    )
