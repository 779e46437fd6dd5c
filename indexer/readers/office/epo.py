"""The EPO publication server's `ep-patent-document` XML."""

from collections.abc import Iterator
from typing import Any

from indexer.errors import ReadError
from indexer.readers.entry import FileEntry, ItemFields
from indexer.readers.office.markup import XmlElement, raw_text, text_of, texts_of
from indexer.readers.office.st36 import citations
from indexer.records.numbers import application_key, canonical_id, publication_id, without_kind


def read(root: XmlElement, entry: FileEntry) -> dict[str, Any]:
    # The root's `id` holds the application number, not the publication's.
    front = root.find("SDOBI")
    number = root.get("doc-number") or text_of(front, "B100/B110")
    if front is None or not number:
        raise ReadError("it has no publication number.")
    published = root.get("date-publ") or text_of(front, "B100/B140")
    titles = {text_of(tag).lower(): text_of(tag.getnext()) for tag in front.iter("B541")}
    symbols = front.iter("classification-ipcr", "B511", "B512", "B513")
    return {
        "id": publication_id("EP", number, root.get("kind") or text_of(front, "B100/B130")),
        "title": titles.get("en") or text_of(front, ".//B542"),
        **texts_of(root),
        "published": entry.day(published),
        "filed": entry.day(text_of(front, "B200/B220/date")),
        "application": text_of(front, "B200/B210"),
        "related": list(_related(front, entry)),
        "also_published": entry.publications(_earlier(front, number, published)),
        "ipc": entry.classes(map(raw_text, symbols)),
        "cpc": entry.classes(map(raw_text, front.iter("classification-cpc"))),
        "applicants": [text_of(party, "snm") for party in front.iter("B711", "B731")],
        "inventors": [text_of(party, "snm") for party in front.iter("B721")],
        "citations": _citations(root),
    }


def _related(front: XmlElement, entry: FileEntry) -> Iterator[ItemFields]:
    # One B300 holds every priority, as a run of number, date and country.
    for number in front.iterfind("B300/B310"):
        date, office = (next(number.itersiblings(tag), None) for tag in ("B320", "B330"))
        yield entry.related("priority", application_key(text_of(number), text_of(office)), text_of(date))
    for parent in front.iterfind("B600/B620//pdoc"):
        key = application_key(text_of(parent, ".//anum"), "EP")
        publication = publication_id("EP", text_of(parent, ".//pnum"))
        yield entry.related("division", key, text_of(parent, "date"), publication)
    for filing in front.iter("B861"):
        key = application_key("PCT/" + text_of(filing, ".//anum").removeprefix("PCT/"))
        yield entry.related("pct", key, text_of(filing, "date"))


def _earlier(front: XmlElement, number: str, published: str) -> Iterator[tuple[str, str]]:
    # A grant gives the day on which its application was published, but not whether as A1 or A2.
    for path, kind in (("B400/B430/date", "A"), ("B400/B450/date", "B1")):
        if "" < (date := text_of(front, path)) < published:
            yield publication_id("EP", number, kind), date
    for item in front.iter("B871"):
        yield publication_id("WO", text_of(item, ".//pnum")), text_of(item, "date")


def _citations(root: XmlElement) -> list[ItemFields]:
    """One for each document and citer; the search report comes first, since it has the categories."""
    found = [c for report in root.iter("search-report-data") for c in citations(report, "examiner")]
    found += [{"id": text_of(item), "by": "examiner"} for item in root.iter("B561", "B562") if text_of(item)]
    found += [
        c for part in root.iter("ep-reference-list", "description") for c in citations(part, "applicant")
    ]
    unique: dict[tuple[str, str | None], ItemFields] = {}
    for citation in found:
        unique.setdefault((without_kind(canonical_id(str(citation["id"]))), citation["by"]), citation)
    return list(unique.values())
