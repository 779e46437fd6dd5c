"""Reading an index on Elasticsearch or OpenSearch, whichever layout it has."""

import hashlib
import re
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from platformdirs import user_data_path

from indexer.errors import EmptyStoreError, InputError, StoreUnavailableError
from indexer.prefilter.terms import Terms
from indexer.query.tree import EVERYTHING, And, Has, Near, Node, Or, Starts, System
from indexer.stores.cluster.connection import Connection, RefusedError
from indexer.stores.cluster.layout import IndexField, Layout, alternations
from indexer.stores.cluster.proximity import settle
from indexer.stores.cluster.query import Translator
from indexer.stores.cluster.scale import observed_scale
from indexer.stores.conditions import too_broad
from indexer.stores.protocol import FACET_VALUES, FACETS, Head, Json, Matches, Stored
from indexer.stores.reading import EngineSearch, StoreReader, commonest

COUNTED_MATCHES = 10_000
"""Beyond so many, a claim's matches are not counted, and the engine can skip the weak ones."""

IDS_A_PAGE, _HEADS_A_PAGE, _RECORDS_A_PAGE = 10_000, 1000, 100
_MOST_BUCKETS = 10_000
_SHARD_REMEDY = "Ask the cluster why, with GET _cluster/allocation/explain, or restore a snapshot."
_TOO_DEEP = re.compile("nested.depth")
_TOO_MANY_CLAUSES = re.compile("too_many_(nested_)?clauses|maxClauseCount")


class ClusterReader(StoreReader):
    def __init__(self, connection: Connection, layout: Layout) -> None:
        address = hashlib.sha256(str(connection).encode()).hexdigest()[:16]
        super().__init__(lambda name: user_data_path("claimrank") / name / address)
        self._connection, self._layout = connection, layout
        self._scales_bm25 = connection.server.scales_bm25

    def get(self, ids: Sequence[str]) -> dict[str, Stored]:
        found = {one.patent.id: one for one in map(self._layout.whole, self._documents(ids, whole=True))}
        return {id: found[id] for id in ids if id in found}

    def heads(self, ids: Sequence[str]) -> dict[str, Head]:
        heads = (self._layout.head(hit, 0.0) for hit in self._documents(ids, whole=False))
        found = {head.record.id: head for head in heads}
        return {id: found[id] for id in ids if id in found}

    def class_codes(self, system: System, prefixes: Sequence[str]) -> list[str]:
        return self._values_like(system, prefixes, alternations(prefixes, "{}.*"))

    def settle(self, near: Near, among: Node) -> Node:
        return settle(near, lambda condition: self._ids(And((among, condition))), self.get)

    def index_faults(self) -> list[str]:
        """The cluster verifies its own files, and takes a shard out of use if they fail."""
        try:
            shards = self._request("POST", "/_search", {"size": 0}, {"allow_partial_search_results": "true"})
        except (RefusedError, StoreUnavailableError) as error:
            return [f"{error} {_SHARD_REMEDY}"]
        total, answered = shards["_shards"]["total"], shards["_shards"]["successful"]
        finding = f"Of the {total} shards of {self._connection}, only {answered} answer."
        return [f"{finding} {_SHARD_REMEDY}"] if answered < total else []

    def close(self) -> None:
        self._connection.close()

    def _documents(self, ids: Sequence[str], whole: bool) -> Iterator[Json]:
        body, page = self._layout.fetch(whole), _RECORDS_A_PAGE if whole else _HEADS_A_PAGE
        return self._hits(EngineSearch(Has("id", tuple(ids))), body, page, None) if ids else iter(())

    def _matches(self, search: EngineSearch, limit: int | None, facets: bool) -> Matches:
        first: Json = {"track_total_hits": COUNTED_MATCHES if search.needs_word else True}
        if facets:
            first["aggs"] = {name: asked for name in FACETS if (asked := self._facet(name))}
        answers = list(self._pages(search, self._layout.fetch(whole=False), _HEADS_A_PAGE, limit, first))
        hits = (hit for answer in answers for hit in answer["hits"]["hits"])
        total, counted = answers[0]["hits"]["total"], answers[0].get("aggregations", {})
        lacking = [name for name in FACETS if facets and name not in counted]
        return Matches(
            total["value"],
            [self._layout.head(hit, hit_score(search, hit)) for hit in hits],
            more=total["relation"] != "eq",
            facets={name: self._facet_values(name, counted.get(name)) for name in FACETS if facets},
            notes=[f"The index has no field by which to count {', '.join(lacking)}."] if lacking else [],
        )

    def _ranked(self, search: EngineSearch, limit: int | None) -> list[tuple[str, float]]:
        # The id is the last sort value, so the server need not open any document.
        hits = self._hits(search, {"stored_fields": "_none_"}, IDS_A_PAGE, limit)
        return [(hit["sort"][-1], hit_score(search, hit)) for hit in hits]

    def _count(self, search: EngineSearch) -> int:
        return int(self._ask(search, {"size": 0, "track_total_hits": True})["hits"]["total"]["value"])

    def _scan(self, search: EngineSearch) -> Iterator[Stored]:
        hits = self._hits(search, self._layout.fetch(whole=True), _RECORDS_A_PAGE, None)
        return map(self._layout.whole, hits)

    def _class_counts(self, codes: Sequence[str]) -> dict[str, int]:
        field = self._layout.values["classes"]
        return self._value_counts(Has("classes", tuple(codes)), field, include=list(codes))

    def _links(self, ids: Sequence[str]) -> dict[str, list[str]]:
        path = self._layout.values["links"].path
        body = {"stored_fields": "_none_", "docvalue_fields": [path]}
        hits = self._hits(EngineSearch(Has("id", tuple(ids))), body, IDS_A_PAGE, None)
        return {hit["sort"][-1]: hit["fields"][path] for hit in hits}

    def _facet(self, name: str) -> Json | None:
        if name == "year":
            by_year = {"calendar_interval": "year", "format": "yyyy", "min_doc_count": 1}
            field = self._layout.days.get("published")
            return _on_records(field, {"date_histogram": {"field": field.path, **by_year}}) if field else None
        # Each shard offers many more values than are kept, or the counts would be short.
        sizes: Json = {"size": 5 * FACET_VALUES, "shard_size": 2000}
        sizes |= {"missing": "en"} if name == "language" else {}
        field = self._layout.values.get(name)
        return _on_records(field, {"terms": {"field": field.path, **sizes}}) if field else None

    def _facet_values(self, name: str, counted: Json | None) -> list[tuple[str, int]]:
        return commonest(self._merged(name, bucket_counts(counted))) if counted else []

    def _merged(self, field: str, counts: dict[str, int]) -> dict[str, int]:
        """Counts by the values in the index, as counts by the values of records."""
        return counts

    def _values_like(self, name: str, prefixes: Sequence[str], patterns: Iterable[str]) -> list[str]:
        """A field's values that match a pattern, in the records that have one of the prefixes there."""
        condition, field = Or(tuple(Starts(name, prefix) for prefix in prefixes)), self._layout.values[name]
        # Without the hint, OpenSearch 2.19 fails on a prefix that sorts after a shard's last value.
        found = (self._value_counts(condition, field, include=one, execution_hint="map") for one in patterns)
        return [value for values in found for value in values]

    def _value_counts(self, condition: Node, field: IndexField, **options: Any) -> dict[str, int]:
        values = {"terms": {"field": field.path, "size": _MOST_BUCKETS, **options}}
        return bucket_counts(self._aggregate(condition, _on_records(field, values)))

    def _aggregate(self, condition: Node, aggregation: Json) -> Any:
        body = {"size": 0, "track_total_hits": False, "aggs": {"all": aggregation}}
        return self._ask(EngineSearch(condition), body)["aggregations"]["all"]

    def _every_bucket(self, source: Json, condition: Node = EVERYTHING, **aggs: Json) -> Iterator[Json]:
        composite: Json = {"size": _MOST_BUCKETS, "sources": [{"value": source}]}
        while True:
            found = self._aggregate(condition, {"composite": composite, "aggs": aggs})
            yield from found["buckets"]
            if len(found["buckets"]) < _MOST_BUCKETS:
                return
            composite["after"] = found["after_key"]

    def _hits(self, search: EngineSearch, body: Json, page: int, limit: int | None) -> Iterator[Json]:
        return (hit for answer in self._pages(search, body, page, limit) for hit in answer["hits"]["hits"])

    def _pages(
        self, search: EngineSearch, body: Json, page: int, limit: int | None, first: Json | None = None
    ) -> Iterator[Json]:
        """By `search_after`, since the two servers' point-in-time requests differ.

        `first` is asked only with the first page.
        """
        body = body | {"sort": self._order(search), "track_total_hits": False}
        more = first or {}
        while True:
            size = page if limit is None else min(page, limit)
            yield (answer := self._ask(search, body | more | {"size": size}))
            hits = answer["hits"]["hits"]
            if len(hits) < size or size == limit:
                return
            more, limit = {"search_after": hits[-1]["sort"]}, limit and limit - size

    def _order(self, search: EngineSearch) -> list[Json | str]:
        id = self._layout.values.get("id")
        by_id: Json | str = {id.path: {"order": "asc", "unmapped_type": "keyword"}} if id else "_doc"
        if search.sort == "relevance":
            return ["_score", by_id] if search.terms or search.seed is not None else [by_id]
        day = self._layout.days["published"]
        order = {
            "order": "asc" if search.sort == "oldest" else "desc",
            "mode": "min",
            # The default is no date that a format can read back, so the next page would never come.
            "missing": 0,
            "unmapped_type": "date",
        }
        return ["_score", {day.path: order | ({"nested": {"path": day.nested}} if day.nested else {})}, by_id]

    def _ask(self, search: EngineSearch, body: Json, **params: str) -> Any:
        # Replicas score slightly differently. So one claim always goes to the same, and another to others.
        preference = zlib.crc32(repr(search.terms.words if search.terms else search.condition).encode())
        params |= {"allow_partial_search_results": "false", "preference": f"claimrank-{preference}"}
        if search.terms and search.sort == "relevance":
            # Otherwise each shard would have its own idea of how rare a word is.
            params["search_type"] = "dfs_query_then_fetch"
        scales_bm25 = bool(search.terms and self._has_scaled_bm25(search.terms))
        for split in (False, True):
            query = Translator(self._layout, self._connection.server, split, scales_bm25).search(search)
            try:
                return self._request("POST", "/_search", body | {"query": query}, params)
            except RefusedError as error:
                if _TOO_DEEP.search(error.text):
                    raise InputError("The keywords nest more deeply than the cluster allows.") from error
                if _TOO_MANY_CLAUSES.search(error.text) and not split:
                    raise InputError(
                        "The keywords have more terms than the cluster allows in one query; shorten them, "
                        "or name fields, since each field searched counts."
                    ) from error
                if not (_TOO_MANY_CLAUSES.search(error.text) or "expanded to too many terms" in error.text):
                    raise
        raise too_broad(search.condition)

    def _has_scaled_bm25(self, terms: Terms) -> bool | None:
        if self._scales_bm25 is None:
            ask = partial(self._request, "POST", "/_search")
            self._scales_bm25 = observed_scale(self._layout.scored, terms.words, ask)
        return self._scales_bm25

    def _request(self, method: str, path: str, body: Any = None, params: dict[str, str] | None = None) -> Any:
        try:
            return self._connection.request(method, path, body, params)
        except RefusedError as error:
            if "index_not_found_exception" in error.text:
                raise self._absent() from None
            raise

    def _absent(self) -> Exception:
        return EmptyStoreError(
            f"The store at {self._connection} is empty; add patents with `claimrank index`."
        )


def hit_score(search: EngineSearch, hit: Json) -> float:
    return float(hit["sort"][0]) if search.terms and search.sort == "relevance" else 0.0


def _on_records(field: IndexField, aggregation: Json) -> Json:
    """The aggregation, made to count records also where the field lies in nested objects."""
    if not field.nested:
        return aggregation
    inner: Json = aggregation | {"aggs": {"records": {"reverse_nested": {}}}}
    return {"nested": {"path": field.nested}, "aggs": {"nested": inner}}


def bucket_counts(counted: Json) -> dict[str, int]:
    buckets = counted.get("nested", counted)["buckets"]
    if isinstance(buckets, dict):  # from a query for each value
        return {value: bucket["doc_count"] for value, bucket in buckets.items() if bucket["doc_count"]}
    return {str(b.get("key_as_string", b["key"])): b.get("records", b)["doc_count"] for b in buckets}
