"""The store's format: the fields that a record becomes, the same on every engine."""

import json
from calendar import monthrange
from collections.abc import Mapping
from datetime import date
from typing import Any

from indexer.classes import class_levels
from indexer.errors import StoreError
from indexer.families import links
from indexer.numbers import without_kind
from indexer.patent import Patent
from indexer.pieces import Cut, patent_cuts
from indexer.query.tree import SECTIONS
from indexer.stores.packing import compress, decompress
from indexer.stores.protocol import Coverage, Read
from indexer.stores.vectors import Vector, count_stems
from indexer.words import words

FORMAT_VERSION = 1
OPENING_WORDS = 400

EXACT = ("id", "number", "country", "links", "ipc", "cpc", "has", "coverage")
WORDS = (*SECTIONS, "applicant", "inventor")
"""Unstemmed and with positions, for keywords."""
STEMS = ("stems", "summary")
"""Counts only, for the engine's BM25: the whole text, and the title with the abstract."""
DATES = ("published", "filed", "priority", "public", "earliest", "added")
"""As ordinals. `public` is when the content was surely out, `earliest` the first date that it can claim."""
SIZES = ("pieces", "length", "summary_length")
STORED = ("head", "vector", "body")
"""Bytes. A candidate needs only the first two."""

Row = dict[str, Any]


def check_format(version: object, where: str) -> None:
    if not isinstance(version, int):
        raise StoreError(f"{where} is not a claimrank store; give --store another place.")
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{where} has store format {version}, newer than this claimrank's format {FORMAT_VERSION}; "
            "upgrade claimrank."
        )


def to_row(patent: Patent) -> Row:
    cuts = patent_cuts(patent)
    read: Read = "description" if patent.description else "abstract and claims" if cuts else "title only"
    record = patent.to_dict()
    body = {"claims": record.pop("claims"), "description": record.pop("description"), "cuts": cuts}
    published = _publication_days(patent)
    public = [*published[-1:], *(other.date for other in patent.also_published if other.date)]
    earliest = [day for day in (patent.priority, patent.filed) if day]
    dates = {
        "published": published,
        "filed": [patent.filed] if patent.filed else [],
        "priority": sorted(earliest)[:1],
        "public": sorted(public)[:1],
        "earliest": sorted(earliest)[:1],
        "added": [date.today()],
    }
    present = {"ipc": patent.ipc, "cpc": patent.cpc, "country": patent.office, **dates}
    coverage = [patent.office or "", patent.kind or "", record["published"], read, patent.language or ""]
    return {
        "id": patent.id,
        "number": without_kind(patent.id),
        "country": [patent.office] if patent.office else [],
        "links": [link[:600] for link in links(patent)],
        "ipc": sorted({level for code in patent.ipc for level in class_levels(code)}),
        "cpc": sorted({level for code in patent.cpc for level in class_levels(code)}),
        "has": [name for name, value in present.items() if value],
        "coverage": json.dumps(coverage),
        **{name: [day.toordinal() for day in days] for name, days in dates.items()},
        **_text_fields(patent),
        "pieces": len(cuts),
        "head": _encode({"record": record, "pieces": len(cuts), "read": read}),
        "body": compress(_encode(body)),
    }


def read_head(row: Row) -> tuple[Patent, int, Read]:
    """The record without claims and description, its number of pieces, and what they are cut from."""
    head = json.loads(row["head"])
    return Patent.model_validate(head["record"]), head["pieces"], head["read"]


def read_whole(row: Row) -> tuple[Patent, list[Cut]]:
    body = json.loads(decompress(row["body"]))
    cuts = [(paragraph, offset) for paragraph, offset in body.pop("cuts")]
    return Patent.model_validate(json.loads(row["head"])["record"] | body), cuts


def read_coverage(value: str, documents: int) -> Coverage:
    office, kind, published, read, language = json.loads(value)
    return Coverage(office, kind, published and date.fromisoformat(published), read, language, documents)


def _text_fields(patent: Patent) -> Row:
    title, abstract = words(patent.title), words(patent.abstract)
    claims = words(" ".join(patent.claims))
    description = words(" ".join(paragraph.text for paragraph in patent.description))
    whole = count_stems(title + abstract + claims + description)
    summary = count_stems(title + abstract)
    return {
        **dict(zip(SECTIONS, map(" ".join, (title, abstract, claims, description)), strict=True)),
        # No query word matches the bar, so a phrase cannot run from one name into the next.
        "applicant": " | ".join(" ".join(words(name)) for name in patent.applicants),
        "inventor": " | ".join(" ".join(words(name)) for name in patent.inventors),
        "stems": _spelled_out(whole),
        "summary": _spelled_out(summary),
        "length": sum(whole.values()),
        "summary_length": sum(summary.values()),
        "vector": Vector.of([whole, summary, count_stems(description[:OPENING_WORDS])]).pack(),
    }


def _spelled_out(counts: Mapping[str, int]) -> str:
    return "".join([f"{stem} " * count for stem, count in counts.items()])


def _publication_days(patent: Patent) -> list[date]:
    """The day, or the first and last day of the month or year where only that is known."""
    if patent.published or not patent.published_in:
        return [patent.published] if patent.published else []
    year, *month = map(int, patent.published_in.split("-"))
    first, last = month * 2 or (1, 12)
    return [date(year, first, 1), date(year, last, monthrange(year, last)[1])]


def _encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()
