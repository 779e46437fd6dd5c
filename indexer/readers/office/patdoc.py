"""US grants of 2001 to 2004: PATDOC, the USPTO's form of WIPO ST.32."""

import re
from collections.abc import Iterator
from typing import Any

from indexer.errors import ReadError
from indexer.readers.entry import FileEntry, ItemFields
from indexer.readers.office.markup import XmlElement, abstract_of, claims_of, paragraphs, raw_text, text_of
from indexer.records.numbers import application_key, publication_id

_PARENTS = {
    "B610": "addition", "B620": "division", "B631": "continuation", "B632": "continuation-in-part",
    "B633": "continuation", "B640": "reissue", "B641US": "reissue", "B660": "substitution",
}  # fmt: skip


def close_empty_tags(markup: str) -> str:
    """The files of 2001 are SGML, in which an empty element has no closing slash."""
    closed = set(re.findall(r"</([\w-]+)", markup))
    return re.sub(
        r"<([A-Za-z][\w-]*+)[^<>]*+(?<!/)>",
        lambda tag: tag[0] if tag[1] in closed else f"{tag[0][:-1]}/>",
        markup,
    )


def read(root: XmlElement, entry: FileEntry) -> dict[str, Any]:
    front = root.find("SDOBI")
    id = publication_id("US", text_of(front, "B100/B110"), text_of(front, "B100/B130"))
    if front is None or not id:
        raise ReadError("it has no publication number.")
    earlier = [*front.iterfind(".//B871/DOC"), *front.iterfind(".//B650/DOC")]
    symbols = map(raw_text, front.iter("B511", "B512", "B513"))
    return {
        "id": id,
        "title": text_of(front, ".//B540"),
        "abstract": abstract_of(root.find("SDOAB")),
        "claims": claims_of(root.iter("CLM")),
        "description": paragraphs(root.find("SDODE")),
        "published": entry.day(text_of(front, "B100/B140")),
        "filed": entry.day(text_of(front, "B200/B220")),
        "application": text_of(front, "B200/B210"),
        "related": list(_related(front, entry)),
        "also_published": entry.publications((_id(doc), text_of(doc, "DATE")) for doc in earlier),
        "ipc": [] if id.startswith("USD") else entry.classes(symbols),  # a design has a Locarno class here
        "language": "en",
        "applicants": [_name(party) for party in front.iterfind(".//B731//NAM")],
        "inventors": [_name(party) for party in front.iterfind(".//B721//NAM")],
        "citations": [
            {"id": cited, "by": "other" if item.find("CITED-BY-EXAMINER") is None else "examiner"}
            for item in front.iter("B561", "B562")
            if (cited := _id(item.find("PCIT/DOC")) or text_of(item, "NCIT"))
        ],
    }


def _id(doc: XmlElement | None) -> str:
    kind = text_of(doc, "KIND")
    return publication_id(
        text_of(doc, "CTRY") or "US", text_of(doc, "DNUM"), kind if kind[:1].isalpha() else ""
    )


def _related(front: XmlElement, entry: FileEntry) -> Iterator[ItemFields]:
    def link(doc: XmlElement, kind: str, publication: str = "") -> ItemFields:
        return entry.related_us(kind, text_of(doc, "DNUM"), text_of(doc, "DATE"), publication)

    for claim in front.iterfind("B300"):
        number = application_key(text_of(claim, "B310"), text_of(claim, "B330"))
        yield entry.related("priority", number, text_of(claim, "B320"))
    for group in front.iter(*_PARENTS):
        for parent in group.iterfind("PARENT-US"):
            granted = _id(parent.find("PPUB/DOC"))
            yield from (link(doc, _PARENTS[group.tag], granted) for doc in parent.iterfind("PDOC/DOC"))
    yield from (link(doc, "provisional") for doc in front.iterfind(".//B680US/DOC"))
    yield from (link(doc, "pct") for doc in front.iterfind(".//B861/DOC"))


def _name(name: XmlElement) -> str:
    return " ".join(map(text_of, name))
