"""The store's format: the fields that a record becomes, the same on every engine."""

import json
from datetime import date
from typing import Any

from pydantic_core import to_json

from indexer.errors import StoreError
from indexer.prefilter.stem_counts import Vector, as_text
from indexer.query.tree import SECTIONS
from indexer.records.classes import class_levels
from indexer.records.families import links
from indexer.records.numbers import without_kind
from indexer.records.patent import Patent
from indexer.records.pieces import Cut, patent_cuts
from indexer.stores.packing import compress, decompress
from indexer.stores.protocol import Coverage, Read
from indexer.words import fold

FORMAT_VERSION = 1

EXACT = ("id", "number", "country", "links", "ipc", "cpc", "has", "coverage")
WORDS = (*SECTIONS, "applicant", "inventor")
"""Unstemmed and with positions, for keywords."""
STEMS = ("stems", "summary")
"""Counts only, for the engine's BM25: the whole text, and the title with the abstract."""
DATES = ("published", "filed", "priority", "public", "added")
"""As ordinals. `public` is when the content was surely out, `priority` the first date that it can claim."""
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
    published = sorted(set(patent.publication_days or ()))
    public = [*published[-1:], *(other.date for other in patent.also_published if other.date)]
    earliest = [day for day in (patent.priority, patent.filed) if day]
    dates = {
        "published": published,
        "filed": [patent.filed] if patent.filed else [],
        "priority": sorted(earliest)[:1],
        "public": sorted(public)[:1],
        "added": [date.today()],
    }
    present = {"ipc": patent.ipc, "cpc": patent.cpc, "country": patent.office, **dates}
    coverage = [patent.office or "", patent.kind or "", record["published"], read, patent.language or ""]
    return {
        "id": patent.id,
        "number": without_kind(patent.id),
        "country": [patent.office] if patent.office else [],
        "links": links(patent),
        "ipc": sorted({level for code in patent.ipc for level in class_levels(code)}),
        "cpc": sorted({level for code in patent.cpc for level in class_levels(code)}),
        "has": [name for name, value in present.items() if value],
        "coverage": json.dumps(coverage),
        **{name: [day.toordinal() for day in days] for name, days in dates.items()},
        **_text_fields(patent),
        "pieces": len(cuts),
        "head": to_json({"record": record, "pieces": len(cuts), "read": read}),
        "body": compress(to_json(body), 1),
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
    title, abstract = fold(patent.title), fold(patent.abstract)
    claims = fold(" ".join(patent.claims))
    description = fold(" ".join(paragraph.text for paragraph in patent.description))
    vector = Vector.of(f"{title} {abstract}", claims, description)
    return {
        **dict(zip(SECTIONS, (title, abstract, claims, description), strict=True)),
        # No query word matches the bar, so a phrase cannot run from one name into the next.
        "applicant": " | ".join(map(fold, patent.applicants)),
        "inventor": " | ".join(map(fold, patent.inventors)),
        # A third of each count makes the engine's fixed k1 saturate later, as the prefilter's does.
        "stems": as_text(vector.whole["stem"].repeat((vector.whole["count"] - 1) // 3 + 1)),
        "summary": as_text(vector.summary["stem"].repeat(vector.summary["count"])),
        "length": int(vector.whole["count"].sum()),
        "summary_length": int(vector.summary["count"].sum()),
        "vector": vector.pack(),
    }
