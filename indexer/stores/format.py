"""The store's format: its version, and what every engine keeps of a record so that it can be found."""

import json
from datetime import date
from typing import Any

from indexer.errors import StoreError
from indexer.prefilter.zones import opening
from indexer.records.classes import class_levels
from indexer.records.families import links
from indexer.records.numbers import without_kind
from indexer.records.patent import Patent
from indexer.stores.protocol import Coverage, ReadFrom

FORMAT_VERSION = 2
VECTORS, DRAWINGS = "vectors", "drawings"
"""The folders beside a store."""
LEDGERS = "fetched-"
"""How the files begin in which an embedded store notes its downloads."""

DERIVED_VALUES = (
    "own_number",  # the id without its kind code
    "number",  # that, and the numbers in `also_published`
    "country",
    "kind",
    "cites",  # without kind codes
    "links",  # what ties it to its family
    "classes",  # every level of its IPC and CPC codes
    "readable",
    "coverage",  # its row in `claimrank status`
)
DERIVED_DAYS = (
    "published",  # the first day on which it may have come out
    "published_by",  # the last such day
    "public",  # when its content was surely out, under this number or another
    "priority",  # the first date that it can claim
)


class OldFormatError(StoreError):
    """The store must be migrated before it can be used."""


def check_format(version: object, where: str) -> None:
    if not isinstance(version, int):
        advice = "; to search it as it is, run `claimrank fields`" if "://" in where else ""
        raise StoreError(f"{where} is not a claimrank store. Give --store another place{advice}.")
    if version < FORMAT_VERSION:
        raise OldFormatError(f"{where} has the old store format {version}. Run `claimrank migrate`.")
    if version > FORMAT_VERSION:
        raise StoreError(
            f"{where} has store format {version}, newer than this claimrank's format {FORMAT_VERSION}; "
            "upgrade claimrank."
        )


def derived(patent: Patent, pieces: int) -> dict[str, Any]:
    """Each of `DERIVED_VALUES` and `DERIVED_DAYS` that the record has, and its opening."""
    first, last = patent.publication_days or (None, None)
    published = patent.published and patent.published.isoformat()
    read = read_from(bool(patent.description), pieces)
    values = {
        "own_number": without_kind(patent.id),
        "number": sorted(set(map(without_kind, [patent.id, *(other.id for other in patent.also_published)]))),
        "country": patent.office,
        "kind": patent.kind,
        # A paper's reference may be a page long, and an engine refuses so long a value.
        "cites": sorted({without_kind(citation.id)[:1000] for citation in patent.citations}),
        "links": links(patent),
        "classes": sorted({level for code in patent.ipc + patent.cpc for level in class_levels(code)}),
        "readable": "yes" if pieces and patent.english else None,
        "coverage": json.dumps(
            [patent.office or "", patent.kind or "", published, read, patent.language or ""]
        ),
        "published": first,
        "published_by": last,
        "public": min(filter(None, [last, *(other.date for other in patent.also_published)]), default=None),
        "priority": min(filter(None, [patent.priority, patent.filed]), default=None),
        "opening": opening(paragraph.text for paragraph in patent.description),
    }
    return {name: value for name, value in values.items() if value}


def read_from(has_description: bool, pieces: int) -> ReadFrom:
    return "description" if has_description else "abstract and claims" if pieces else "title only"


def read_coverage(value: str, documents: int) -> Coverage:
    office, kind, published, read, language = json.loads(value)
    return Coverage(office, kind, published and date.fromisoformat(published), read, language, documents)
