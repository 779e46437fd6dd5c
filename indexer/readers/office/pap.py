"""US applications of 2001 to 2004: `patent-application-publication` XML."""

from collections.abc import Iterator
from typing import Any

from indexer.errors import ReadError
from indexer.readers.entry import FileEntry
from indexer.readers.office.markup import XmlElement, abstract_of, claims_of, paragraphs, raw_text, text_of
from indexer.records.numbers import application_key, publication_id, us_application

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
    earlier = [("WO", item) for item in front.iterfind(".//pct-publication")]
    earlier += [("US", item) for item in front.iterfind(".//prior-publication")]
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
        "also_published": [
            entry.publication(number, text_of(item, ".//document-date"))
            for office, item in earlier
            if (
                number := publication_id(
                    office, text_of(item, ".//doc-number"), text_of(item, ".//kind-code")
                )
            )
        ],
        "ipc": entry.classes(map(raw_text, front.iter("ipc"))),
        "language": "en",
        "applicants": [
            text_of(party, "organization-name") or _name(party) for party in front.iter("assignee")
        ],
        "inventors": [_name(party) for party in front.iter("first-named-inventor", "inventor")],
    }


def _related(front: XmlElement, entry: FileEntry) -> Iterator[dict[str, str | None]]:
    def link(element: XmlElement, kind: str, publication: str = "") -> dict[str, str | None]:
        date = entry.day(text_of(element, ".//document-date"))
        number = us_application(text_of(element, ".//doc-number"), date)
        return {"number": number, "kind": kind, "date": date, "publication": publication or None}

    for claim in front.iter("foreign-priority-data"):
        number = application_key(text_of(claim, ".//doc-number"), text_of(claim, "country-code"))
        yield {"number": number, "kind": "priority", "date": entry.day(text_of(claim, "filing-date"))}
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
