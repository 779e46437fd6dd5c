"""US applications of 2001 to 2004: `patent-application-publication` XML."""

from collections.abc import Iterator
from typing import Any

from indexer.errors import ReadError
from indexer.readers.entry import FileEntry, ItemFields
from indexer.readers.office.markup import XmlElement, abstract_of, claims_of, paragraphs, raw_text, text_of
from indexer.records.numbers import application_key, publication_id

_PARENTS = {
    "continuation-of": "continuation",
    "continuation-in-part-of": "continuation-in-part",
    "division-of": "division",
    "substitution-for": "substitution",
    "a-371-of-international": "pct",
}


def read(root: XmlElement, entry: FileEntry) -> dict[str, Any]:
    front = root.find("subdoc-bibliographic-information")
    id = publication_id(
        "US", text_of(front, "document-id/doc-number"), text_of(front, "document-id/kind-code")
    )
    if front is None or not id:
        raise ReadError("it has no publication number.")
    return {
        "id": id,
        "title": text_of(front, ".//title-of-invention"),
        "abstract": abstract_of(root.find("subdoc-abstract")),
        "claims": claims_of(root.iter("claim")),
        "description": paragraphs(root.find("subdoc-description")),
        "published": entry.day(text_of(front, "document-id/document-date")),
        "filed": entry.day(text_of(front, "domestic-filing-data/filing-date")),
        "application": text_of(front, "domestic-filing-data/application-number"),
        "related": list(_related(front, entry)),
        "also_published": entry.publications(_earlier(front)),
        "ipc": entry.classes(map(raw_text, front.iter("ipc"))),
        "language": "en",
        "applicants": [
            text_of(party, "organization-name") or _name(party) for party in front.iter("assignee")
        ],
        "inventors": [_name(party) for party in front.iter("first-named-inventor", "inventor")],
    }


def _earlier(front: XmlElement) -> Iterator[tuple[str, str]]:
    for office, path in (("WO", ".//pct-publication"), ("US", ".//prior-publication")):
        for item in front.iterfind(path):
            id = publication_id(office, text_of(item, ".//doc-number"), text_of(item, ".//kind-code"))
            yield id, text_of(item, ".//document-date")


def _related(front: XmlElement, entry: FileEntry) -> Iterator[ItemFields]:
    def link(element: XmlElement, kind: str, publication: str = "") -> ItemFields:
        number, date = text_of(element, ".//doc-number"), text_of(element, ".//document-date")
        return entry.related_us(kind, number, date, publication)

    for claim in front.iter("foreign-priority-data"):
        number = application_key(text_of(claim, ".//doc-number"), text_of(claim, "country-code"))
        yield entry.related("priority", number, text_of(claim, "filing-date"))
    for group in front.iterfind("continuity-data//parent-child/.."):
        for pair in group.iterfind("parent-child"):
            granted = publication_id("US", text_of(pair, "parent-patent//doc-number"))
            yield from (
                link(parent, _PARENTS.get(group.tag, "parent"), granted) for parent in pair.iterfind("parent")
            )
    yield from (link(item, "provisional") for item in front.iterfind(".//non-provisional-of-provisional/*"))
    yield from (link(item, "pct") for item in front.iter("pct-application"))


def _name(party: XmlElement) -> str:
    parts = (text_of(party, f".//{tag}") for tag in ("given-name", "middle-name", "family-name"))
    return " ".join(filter(None, parts))
