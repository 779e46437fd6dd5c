"""What the EPO's Open Patent Services answer: bibliographies, claims and descriptions, and lists of pages.

Each names its publication. What is not the one asked for is left out, since OPS may give a relative's.
"""

import re
from typing import Any

from indexer.claims.splitting import split_claims
from indexer.errors import ReadError
from indexer.readers.office.docdb import read_exchange_document
from indexer.readers.office.markup import (
    XmlElement,
    claims_of,
    in_english,
    paragraphs,
    parse,
    raw_text,
    text_of,
)
from indexer.records.numbers import matching_ids, publication_id
from indexer.records.patent import Patent

_LINK = re.compile(r"(?:published-data/images/)?(([A-Z]{2})/(\w+)/(\w+)/[a-z]+)", re.ASCII)


def bibliographies(answer: bytes) -> list[Patent]:
    documents = _root(answer).iter("exchange-document")
    return [read_exchange_document(one) for one in documents if one.get("status") != "not found"]


def texts(answer: bytes, id: str) -> dict[str, Any]:
    """The record's fields that an answer for claims or for a description fills, in English if it can."""
    own = [
        document
        for document in _root(answer).iter("fulltext-document")
        if _is(id, *(text_of(document, f".//document-id/{tag}") for tag in ("country", "doc-number", "kind")))
    ]
    fields: dict[str, Any] = {}
    for name, read in (("claims", _claims), ("description", paragraphs)):
        if (part := in_english(part for document in own for part in document.iter(name))) is not None:
            language = part.get("lang", "").lower()
            fields |= {name: read(part), "language": None if language in ("", "ol") else language}
    return fields


def _claims(claims: XmlElement) -> list[str]:
    """OPS mostly puts all the claims into one `claim`, where only their numbers part them."""
    if len(each := claims.findall("claim")) > 1:
        return claims_of(each)
    return split_claims("\n".join(raw_text(part).strip() for part in claims.iterfind("claim/*")))


def drawing_pages(answer: bytes, id: str) -> tuple[str, range]:
    """Where the drawing sheets are, as in EP/1000000/A1/thumbnail, and which pages there."""
    found = ("", range(0))
    for instance in _root(answer).iter("document-instance"):
        link = _LINK.fullmatch(instance.get("link", ""))
        if not link or not _is(id, *link.groups()[1:]):
            continue
        end = _count(instance, "number-of-pages") + 1
        if instance.get("desc") == "Drawing":
            return link[1], range(1, end)
        starts = {one.get("name"): _count(one, "start-page") for one in instance.iter("document-section")}
        if instance.get("desc") == "FullDocument" and (first := starts.get("DRAWINGS")):
            found = (
                link[1],
                range(first, min((page for page in starts.values() if page > first), default=end)),
            )
    return found


def _count(element: XmlElement, name: str) -> int:
    if not re.fullmatch("[0-9]{1,6}", given := element.get(name, "")):
        raise ReadError(f"its list of pages has no {name}.")
    return int(given)


def _is(id: str, office: str, number: str, kind: str) -> bool:
    return bool(matching_ids(id, [publication_id(office, number, kind)]))


def _root(answer: bytes) -> XmlElement:
    text = answer.decode(errors="replace")
    if not (start := re.search(r"<(?:\w+:)?world-patent-data[\s>]", text)):
        raise ReadError("it is not the XML that OPS sends.")
    return parse(text[start.start() :])
