"""All that a store does in the same way on every engine."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence

from indexer.prefilter import bm25
from indexer.prefilter.stem_counts import Vector, as_text
from indexer.query.tree import EVERYTHING, And, Has, Node, wanted_words
from indexer.records import families
from indexer.records.numbers import canonical_id, without_kind
from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent
from indexer.stores import conditions
from indexer.stores.protocol import Candidate, Filters, Matches, Merge, Prepared, Status, Stored, Written
from indexer.stores.stored_fields import FORMAT_VERSION, Row, read_coverage, read_head, read_whole, to_row

Boosts = Mapping[tuple[str, str], float]
"""The weight of each (field, stem) in the engine's own BM25."""


class EngineStore(ABC):
    engine: str

    @abstractmethod
    def _find(self, condition: Node, fields: Sequence[str], limit: int | None = None) -> Iterator[Row]:
        """The id and these stored fields of each match, in the order of the ids."""

    @abstractmethod
    def _best(self, condition: Node, boosts: Boosts, fields: Sequence[str], limit: int) -> list[Row]:
        """The same for the matches with the highest BM25, in any order."""

    @abstractmethod
    def _count(self, condition: Node) -> int: ...

    @abstractmethod
    def _frequencies(self, stems: Sequence[str]) -> list[int]:
        """How many records have each stem."""

    @abstractmethod
    def _totals(self) -> tuple[int, dict[str, int]]:
        """The number of records, and the sum of each of `SIZES`."""

    @abstractmethod
    def _coverage(self) -> dict[str, int]:
        """How many records have each value of `coverage`."""

    @staticmethod
    def prepare(patent: Patent) -> Prepared:
        try:
            return Prepared(patent, to_row(patent))
        except ValueError:
            return Prepared(patent, None)

    def resolve(self, ids: Sequence[str]) -> dict[str, list[str]]:
        by_number: dict[str, list[str]] = {}
        for row in self._find(conditions.numbered(ids), ()):
            by_number.setdefault(without_kind(row["id"]), []).append(row["id"])
        resolved = {}
        for given in ids:
            id, number = canonical_id(given), without_kind(given)
            stored = by_number.get(number, [])
            if found := stored if id == number else [one for one in (id, number) if one in stored][:1]:
                resolved[given] = found
        return resolved

    def get(self, ids: Sequence[str]) -> dict[str, Stored]:
        whole = {row["id"]: read_whole(row) for row in self._find(Has("id", tuple(ids)), ("head", "body"))}
        return {id: Stored(whole[id][0], slice_patent(*whole[id])) for id in ids if id in whole}

    def scan(self, filters: Filters | None = None) -> Iterator[Patent]:
        rows = self._find(conditions.passing(filters or Filters()), ("head", "body"))
        return (read_whole(row)[0] for row in rows)

    def family(self, patent: Patent) -> list[Patent]:
        return self.families([patent])[0]

    def families(self, patents: Sequence[Patent]) -> list[list[Patent]]:
        def linked(links: list[str]) -> Iterator[Patent]:
            return (read_head(row)[0] for row in self._find(Has("links", tuple(links)), ("head",)))

        return families.families(patents, linked)

    def status(self) -> Status:
        documents, sums = self._totals()
        coverage = [read_coverage(value, count) for value, count in sorted(self._coverage().items())]
        return Status(self.engine, FORMAT_VERSION, documents, sums["pieces"], coverage)

    def candidates(self, claim: str | None, filters: Filters, limit: int | None) -> Matches:
        condition: Node = conditions.passing(filters)
        text = claim or " ".join(wanted_words(filters.keywords or EVERYTHING))
        terms = bm25.claim_terms(text)
        documents, sums = self._totals()
        length, summary_length = (sums[size] / max(documents, 1) for size in ("length", "summary_length"))
        collection = bm25.Collection(documents, length, summary_length, self._frequencies)
        weights = collection.weigh(terms, bm25.MAX_TERMS)
        # What the user singled out is a match even if it shares no word with the claim.
        if claim and not (filters.keywords or filters.ipc or filters.cpc or filters.within is not None):
            condition = And((condition, Has("stems", tuple(as_text(list(weights)).split()))))

        fields = ("head", "vector")
        if weights and limit is not None:
            rows = self._best(condition, bm25.boosts(terms, weights), fields, max(limit, bm25.POOL))
        else:
            rows = list(self._find(condition, fields, limit))
        rows.sort(key=lambda row: row["id"])  # so that ties fall alike on every engine
        scores = bm25.score(weights, [Vector.unpack(row["vector"]) for row in rows], collection)
        ranked = sorted(zip(scores.tolist(), rows, strict=True), key=lambda hit: -hit[0])
        heads = ((score, read_head(row)) for score, row in ranked[:limit])
        unclassified = conditions.passed_over(filters)
        return Matches(
            self._count(condition),
            [Candidate(record, score, pieces, read) for score, (record, pieces, read) in heads],
            self._count(unclassified) if unclassified else 0,
        )


def updated(
    versions: Sequence[Prepared], stored: Row | None, merge: Merge | None, failed: dict[str, str]
) -> Row | None:
    """The row that results from writing these versions of one record in turn, or None if nothing changes.

    A record that cannot become a row goes into `failed`, so that it does not stop its batch.
    """
    old = patent = read_whole(stored)[0] if stored else None
    try:
        for version in versions:
            patent = merge(patent, version.patent) if merge and patent else version.patent
        if not patent or patent == old:
            return None
        return (version.document if patent is version.patent else None) or to_row(patent)
    except ValueError as error:
        failed[versions[0].patent.id] = " ".join(str(error).split())
        return None


def by_id(records: Sequence[Patent | Prepared]) -> dict[str, list[Prepared]]:
    versions: dict[str, list[Prepared]] = {}
    for record in records:
        version = record if isinstance(record, Prepared) else Prepared(record, None)
        versions.setdefault(version.patent.id, []).append(version)
    return versions


def outcomes(
    records: Sequence[Patent | Prepared], existed: set[str], failed: Mapping[str, str]
) -> list[Written]:
    seen, written = set(existed), []
    for id in (record.patent.id if isinstance(record, Prepared) else record.id for record in records):
        if id in failed:
            written.append(Written(id, "failed", failed[id]))
        else:
            written.append(Written(id, "replaced" if id in seen else "indexed"))
        seen.add(id)
    return written
