"""What the server reports of itself and of changes to its store. The routes and the client share these."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, Literal, Self

from indexer.ingest.report import OUTCOMES, ImportOutcome, ImportResult
from indexer.records.patent import Patent
from plugin_api.api.search import Model

_BATCH_BYTES = 16_000_000

StoreState = Literal["available", "none", "unavailable"]


class StoreHealth(Model):
    location: str
    """Its folder, or its URL without credentials."""
    state: StoreState
    """`none`: there is no store at that place yet. The rerank routes work without one."""


class Health(Model):
    status: Literal["ready", "starting", "store unavailable"]
    model: str | None
    device: str | None
    store: StoreHealth


class RecordReport(Model):
    place: str
    """Where it stood in the body."""
    id: str | None
    outcome: ImportOutcome
    reason: str
    """Why it failed or was skipped."""
    warnings: list[str]
    encoding: str | None = None
    """What its bytes were read as, unless that is Unicode."""
    conflicts: tuple[str, ...] = ()
    """Where it disagrees with the stored record, and what was done."""
    sheets: int = 0
    """How many drawing sheets it gave the record."""

    @classmethod
    def of(cls, result: ImportResult) -> Self:
        return cls.model_validate(result, from_attributes=True)


class IndexReport(Model):
    indexed: int
    replaced: int
    skipped: int
    failed: int
    deleted: int = 0
    """By a weekly file of DOCDB."""
    records: list[RecordReport]
    """In the order of the body."""
    warnings: tuple[str, ...] = ()
    """Says so if the records were stored but could not be embedded."""

    @classmethod
    def of(cls, records: list[RecordReport], warnings: Iterable[str]) -> Self:
        counts = Counter(record.outcome for record in records)
        details = {"records": records, "warnings": tuple(dict.fromkeys(warnings))}
        return cls.model_validate({outcome: counts[outcome] for outcome in OUTCOMES} | details)


class Deleted(Model):
    deleted: str
    """The id under which it was stored."""


def index_in_batches(
    records: Iterable[Patent | Mapping[str, Any]], index: Callable[[bytes], IndexReport]
) -> IndexReport:
    """One report for all the records, which `index` gets as JSON Lines."""
    parts = [index(batch) for batch in _batches(records)]
    reports = [report for part in parts for report in part.records]
    for number, report in enumerate(reports, start=1):
        report.place = f"record {number}"
    return IndexReport.of(reports, (warning for part in parts for warning in part.warnings))


def _batches(records: Iterable[Patent | Mapping[str, Any]]) -> Iterator[bytes]:
    """JSON Lines, in parts small enough to send again after a failure."""
    batch = bytearray()
    for record in records:
        line = record.to_json() if isinstance(record, Patent) else json.dumps(dict(record), default=str)
        batch += f"{line}\n".encode()
        if len(batch) >= _BATCH_BYTES:
            yield bytes(batch)
            batch.clear()
    if batch:
        yield bytes(batch)
