"""A user's own index as a store. Nothing is ever written there."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Any, NoReturn

from indexer.errors import StoreError
from indexer.prefilter.terms import Terms
from indexer.query.cost import PIECES_OF_A_FULL_TEXT
from indexer.query.tree import EVERYTHING, And, Has, Node, Not, Starts, System
from indexer.records.classes import class_levels
from indexer.records.families import links
from indexer.records.language import language_code
from indexer.records.numbers import OFFICES
from indexer.stores.cluster.connection import Connection
from indexer.stores.cluster.layout import NOTHING, alternations
from indexer.stores.cluster.reader import IDS_A_PAGE, ClusterReader, bucket_counts, hit_score
from indexer.stores.fields import FieldMap
from indexer.stores.foreign import abilities, spellings
from indexer.stores.foreign.layout import ForeignLayout, SpelledDay, readable_classes
from indexer.stores.foreign.survey import survey
from indexer.stores.protocol import Coverage, Extent, Filters, Json, Matches, ReadFrom, Sort, StoreStatus
from indexer.stores.reading import EngineSearch
from indexer.stores.writing import Store

_FIRST_YEAR = 1790


class ForeignStore(ClusterReader, Store):
    _layout: ForeignLayout

    def __init__(self, connection: Connection, fields: Path, *, create: bool = False) -> None:
        self._connection = connection
        if create:
            self._refuse()
        super().__init__(connection, ForeignLayout(FieldMap.load(fields), survey(connection)))

    def _refuse(self, *_: Any, **__: Any) -> NoReturn:
        raise StoreError(
            f"With a field map, {self._connection} is only read, never written. To copy it, pipe "
            "`claimrank export` into `claimrank index - --store OTHER`."
        )

    write = delete = writing = importing = _refuse

    def class_codes(self, system: System, prefixes: Sequence[str]) -> list[str]:
        if not self._layout.takes_patterns(system):
            return []
        patterns = alternations(map(spellings.classes_from, prefixes), spellings.AROUND_CLASSES_FROM)
        codes = readable_classes(self._values_like(system, prefixes, patterns))
        return sorted({code for code in codes if code.startswith(tuple(prefixes))})

    def status(self) -> StoreStatus:
        """Kinds, languages and pieces could be counted only by reading every record."""
        by_office = self._facet("country")
        offices = list(bucket_counts(self._aggregate(EVERYTHING, by_office))) if by_office else []
        coverage = [row for office in offices for row in self._coverage(office, Has("country", (office,)))]
        coverage += self._coverage("", Not(Has("country", tuple(offices))))
        return StoreStatus(
            str(self._connection.server), None, sum(row.documents for row in coverage), None, coverage
        )

    def extent(self) -> Extent:
        found = self._ask(EngineSearch(EVERYTHING), {"size": 0, "track_total_hits": True})
        records = found["hits"]["total"]["value"]
        pieces = records * (PIECES_OF_A_FULL_TEXT if "description" in self._layout.words else 1)
        return Extent(records, pieces, found["_shards"]["total"])

    def _coverage(self, office: str, condition: Node) -> Iterator[Coverage]:
        description, day = self._layout.words.get("description"), self._layout.days.get("published")
        full, readable = description.present() if description else NOTHING, self._layout.holds("readable", ())
        texts: Json = {"filters": {"filters": {"full": full, "readable": readable}}}
        if day and self._layout.is_date("published"):
            by_day = {
                "field": day.path,
                "calendar_interval": "day",
                "format": "strict_date",
                "missing_bucket": True,
            }
            buckets = list(self._every_bucket({"date_histogram": by_day}, condition, texts=texts))
        else:
            buckets = [self._aggregate(condition, {"filter": {"match_all": {}}, "aggs": {"texts": texts}})]
        for bucket in buckets:
            published = bucket.get("key", {}).get("value")
            have = Counter(bucket_counts(bucket["texts"]))
            counts: dict[ReadFrom, int] = {
                "description": have["full"],
                "abstract and claims": have["readable"] - have["full"],
                "title only": bucket["doc_count"] - have["readable"],
            }
            for read, count in counts.items():
                if count:
                    yield Coverage(office, "", published and date.fromisoformat(published), read, "", count)

    def _search(self, terms: Terms | None, filters: Filters, sort: Sort = "relevance") -> EngineSearch:
        abilities.check(self._layout, filters, sort)
        return super()._search(terms, filters, sort)

    def _runnable(self, condition: Node) -> EngineSearch:
        """A document without an id is no record."""
        has_id = [Starts("id", "")] if "id" in self._layout.values else []
        return super()._runnable(And((condition, *has_id)))

    def _matches(self, search: EngineSearch, limit: int | None, facets: bool) -> Matches:
        """Two indices may hold one publication. The better match stands for both."""
        found = super()._matches(search, limit, facets)
        first: dict[str, Any] = {}
        for head in found.heads:
            first.setdefault(head.record.id, head)
        if limit and len(first) < len(found.heads) == limit:
            more = self._matches(search, 2 * limit, False).heads
            return replace(found, heads=more[:limit])
        return replace(found, heads=list(first.values()))

    def _ranked(self, search: EngineSearch, limit: int | None) -> list[tuple[str, float]]:
        first: dict[str, float] = {}
        body = {"_source": [self._layout.map.paths["id"]]}
        hits = list(self._hits(search, body, IDS_A_PAGE, limit))
        for hit in hits:
            first.setdefault(self._layout.id(hit), hit_score(search, hit))
        if limit and len(first) < len(hits) == limit:
            return self._ranked(search, 2 * limit)[:limit]
        return list(first.items())

    def _class_counts(self, codes: Sequence[str]) -> dict[str, int]:
        """Added up from the commonest codes, so two codes of one record in a subclass count twice."""
        counts: Counter[str] = Counter()
        for system in ("ipc", "cpc"):
            if self._layout.takes_patterns(system):
                levels: Counter[str] = Counter()
                for value, count in self._value_counts(EVERYTHING, self._layout.values[system]).items():
                    found = {level for code in readable_classes([value]) for level in class_levels(code)}
                    levels.update(dict.fromkeys(found, count))
                counts |= levels
        documents = self._count(EngineSearch(EVERYTHING))
        return {code: min(counts[code], documents) for code in codes}

    def _links(self, ids: Sequence[str]) -> dict[str, list[str]]:
        """No field holds them."""
        return {id: links(head.record) for id, head in self.heads(ids).items()}

    def _facet(self, name: str) -> Json | None:
        if name == "country" and self._layout.takes_patterns("id"):
            return {"filters": {"filters": {one: self._layout.holds(name, [one]) for one in sorted(OFFICES)}}}
        if name == "year" and isinstance(day := self._layout.days.get("published"), SpelledDay):
            years = range(_FIRST_YEAR, date.today().year + 2)
            return {
                "filters": {"filters": {str(y): day.between(date(y, 1, 1), date(y, 12, 31)) for y in years}}
            }
        return super()._facet(name)

    def _merged(self, field: str, counts: dict[str, int]) -> dict[str, int]:
        merged: Counter[str] = Counter()
        for value, count in counts.items():
            meant = language_code(value) if field == "language" else value
            merged.update(
                dict.fromkeys(readable_classes([value]) if field == "cpc" else filter(None, [meant]), count)
            )
        return merged

    def _pages(
        self, search: EngineSearch, body: Json, page: int, limit: int | None, first: Json | None = None
    ) -> Iterator[Json]:
        """`_id` cannot be sorted by, so an index with no other id is scrolled."""
        if "id" in self._layout.values or (limit is not None and limit <= page):
            yield from super()._pages(search, body, page, limit, first)
            return
        body = body | (first or {}) | {"size": page, "sort": self._order(search), "track_total_hits": True}
        answer, server = self._ask(search, body, scroll="10m"), self._connection.to("")
        try:
            while True:
                hits = answer["hits"]["hits"] = answer["hits"]["hits"][:limit]
                yield answer
                if len(hits) < page or (limit := limit and limit - page) == 0:
                    return
                answer = server.request(
                    "POST", "/_search/scroll", {"scroll_id": answer["_scroll_id"], "scroll": "10m"}
                )
                if answer["_shards"]["failed"]:
                    raise server.unavailable(answer["_shards"]["failures"][0])
        finally:
            with suppress(StoreError):  # it expires by itself
                server.request("DELETE", "/_search/scroll", {"scroll_id": answer["_scroll_id"]})

    def _absent(self) -> Exception:
        return StoreError(f"There is no index at {self._connection} any more.")
