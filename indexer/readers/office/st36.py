"""WIPO ST.36 `patent-document` XML, and the USPTO's version 4 (2005 on), which is built on it."""

from collections.abc import Iterator
from typing import Any

from indexer.errors import ReadError
from indexer.readers.entry import FileEntry, ItemFields
from indexer.readers.office.markup import XmlElement, in_english, raw_text, text_of, texts_of
from indexer.records.numbers import application_key, publication_id

# The USPTO's words, and the EPO's codes for the phase in which a document was cited.
CITED_BY = {
    "cited by examiner": "examiner", "cited by applicant": "applicant", "cited by other": "other",
    "cited by third party": "third-party", "sea": "examiner", "isr": "examiner", "sup": "examiner",
    "exa": "examiner", "app": "applicant", "opp": "opponent", "115": "third-party", "tpo": "third-party",
    "prs": "examiner", "ch2": "examiner", "fop": "opponent",
}  # fmt: skip


def read(root: XmlElement, entry: FileEntry) -> dict[str, Any]:
    front = next((child for child in root if "bibliographic-data" in child.tag), root)
    reference = front.find("publication-reference")
    number = root.get("doc-number") or root.get("docnumber", "")
    id = (
        _publication(reference)
        or root.get("ucid")
        or publication_id(root.get("country", ""), number, root.get("kind", ""))
    )
    if not id:
        raise ReadError("it has no publication number.")
    published = text_of(reference, ".//date") or root.get("date-publ") or root.get("date", "")
    earlier = [
        *front.iterfind("*/related-publication"),
        *front.iterfind("*/correction/document-corrected"),
        *front.iterfind(".//pct-or-regional-publishing-data"),
    ]
    applicants = [*front.iter("applicant", "us-applicant")]
    inventing = [party for party in applicants if party.get("app-type") == "applicant-inventor"]
    return {
        "id": id,
        "title": text_of(in_english(front.iter("invention-title"))),
        # US grants are cited by column and line, and do not print the numbers that their XML has.
        **texts_of(root, printed=not (id[:2] == "US" and _is_grant(root, id))),
        "published": entry.day(published),
        "filed": entry.day(text_of(front, "application-reference//date")),
        "application": _application(front.find("application-reference")),
        "related": list(_related(front, entry)),
        "also_published": entry.publications((_publication(e), text_of(e, ".//date")) for e in earlier),
        "ipc": entry.classes([*map(class_symbol, front.iter("classification-ipcr")), *_old_ipc(front)]),
        "cpc": entry.classes(map(class_symbol, front.iterfind(".//classifications-cpc//classification-cpc"))),
        "family": root.get("family-id", "").removeprefix("-1") or None,
        "applicants": _names([p for p in applicants if p not in inventing])
        + _names([*front.iter("assignee")]),
        "inventors": _names([*inventing, *front.iter("inventor")]),
        "citations": list(citations(front)),
    }


def citations(parent: XmlElement, by: str | None = None) -> Iterator[ItemFields]:
    for cited in parent.iter("patcit", "nplcit"):
        if cited.tag == "patcit":
            id = _publication(cited) or cited.get("ucid") or cited.get("dnum") or text_of(cited)
        else:
            id = text_of(cited, "text") or text_of(cited)
        categories = [text_of(c) for c in cited.itersiblings("category")] if _alone(cited) else []
        sources = [*cited.iter("source")]
        words = [word.lower() for word in (*categories, *(source.get("name", "") for source in sources))]
        letters = [
            c for c in (*categories, *(source.get("category", "") for source in sources)) if 0 < len(c) < 6
        ]
        if id:
            who = next((CITED_BY[word] for word in words if word in CITED_BY), by)
            yield {"id": id, "by": who, "category": ",".join(dict.fromkeys(letters)) or None}


def _alone(cited: XmlElement) -> bool:
    parent = cited.getparent()
    return parent is not None and parent.tag in ("citation", "us-citation")


def _is_grant(root: XmlElement, id: str) -> bool:
    return root.tag == "us-patent-grant" or (root.tag == "patent-document" and len(id) < 13)


def _publication(element: XmlElement | None) -> str:
    return publication_id(
        *(text_of(element, f"document-id/{tag}") for tag in ("country", "doc-number", "kind"))
    )


def _application(element: XmlElement | None) -> str:
    number, office = text_of(element, ".//doc-number"), text_of(element, ".//country")
    if text_of(element, ".//kind") == "W" and number.isdigit():
        return application_key(f"{office}{number}W")
    return application_key(number, office)


def _related(front: XmlElement, entry: FileEntry) -> Iterator[ItemFields]:
    def link(element: XmlElement, kind: str, publication: str = "") -> ItemFields:
        return entry.related(kind, _application(element), text_of(element, ".//date"), publication)

    for claim in front.iter("priority-claim"):
        yield link(claim, "priority")
    for group in (*front.iterfind("us-related-documents/*"), *front.iterfind("related-documents/*")):
        if group.tag == "us-provisional-application":
            yield link(group, "provisional")
        for parent in group.iter("parent-doc"):
            kind = group.get("type", group.tag).removeprefix("us-")
            granted = _publication(parent.find("parent-grant-document"))
            yield from (link(own, kind, granted) for own in parent.findall("document-id")[:1])
            yield from (link(pct, "pct") for pct in parent.iterfind("parent-pct-document"))
    for filing in front.iterfind(".//pct-or-regional-filing-data/document-id"):
        yield link(filing, "pct")


def class_symbol(element: XmlElement) -> str:
    if element.find("section") is None:
        return raw_text(element)
    section, number, subclass, group, subgroup = (
        text_of(element, tag) for tag in ("section", "class", "subclass", "main-group", "subgroup")
    )
    return f"{section}{number.zfill(2)}{subclass}" + (f"{group}/{subgroup}" if group else "")


def _old_ipc(front: XmlElement) -> Iterator[str]:
    for path in ("classification-ipc/*", "technical-data/classification-ipc/*"):
        yield from (raw_text(e) for e in front.iterfind(path) if e.tag.endswith(("-classification", "-info")))


def _names(parties: list[XmlElement]) -> list[str]:
    """ST.36 repeats each party in up to three spellings, of which one set is enough."""
    given = {party.get("format") for party in parties}
    best = next((form for form in ("original", "intermediate", "epo") if form in given), None)
    tags = ("orgname", "name", "first-name", "middle-name", "last-name")
    return [
        " ".join(filter(None, (text_of(party, f".//{tag}") for tag in tags)))
        for party in parties
        if party.get("format") in (best, None)
    ]
