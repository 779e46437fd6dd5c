"""The store on Elasticsearch or OpenSearch: one index, with a document for each publication."""

import re
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from pydantic_core import to_json

from indexer.errors import EmptyStoreError, InputError, StoreError
from indexer.query.tree import EVERYTHING, Node
from indexer.records.patent import Patent
from indexer.stores import stored_fields
from indexer.stores.cluster.connection import BUSY, Connection, RefusedError, attempts, reason
from indexer.stores.cluster.query import Json, Translator
from indexer.stores.conditions import too_broad
from indexer.stores.engine import Boosts, EngineStore, by_id, outcomes, updated
from indexer.stores.protocol import Merge, Prepared, Written
from indexer.stores.stored_fields import Row

# A search should fail soon; an import should outlast a restart.
SEARCH_PATIENCE_SECONDS = 3.0
WRITE_PATIENCE_SECONDS = 300.0
BULK_BYTES = 8_000_000

_writing = ContextVar("writing", default=False)


class ClusterStore(EngineStore):
    def __init__(self, connection: Connection, *, create: bool = False) -> None:
        self._connection = connection
        self._where = f"{connection.server}/{connection.index}"
        self.engine = f"{connection.product} {connection.version}"
        try:
            if create:
                self._create()
            for index in self._request("GET", "/_mapping").values():
                stored_fields.check_format(
                    index["mappings"].get("_meta", {}).get("claimrank_format"), self._where
                )
        except StoreError:
            connection.close()
            raise

    def write(
        self, records: Sequence[Patent | Prepared], merge: Merge | None = None, _: object = None
    ) -> list[Written]:
        versions = by_id(records)
        existed: dict[str, bool] = {}
        failed: dict[str, str] = {}

        def action(id: str, found: Json) -> bytes:
            existed.setdefault(id, found["found"])
            row = updated(versions[id], _row(found) if found["found"] else None, merge, failed)
            if not row:
                return b""
            # Both forms fail with 409 if another writer came between, and the record is then merged anew.
            if found["found"]:
                seen = {"if_seq_no": found["_seq_no"], "if_primary_term": found["_primary_term"]}
                command = {"index": {"_id": id, **seen}}
            else:
                command = {"create": {"_id": id}}
            return _lines(
                command, row | {name: b64encode(row[name]).decode() for name in stored_fields.STORED}
            )

        failed.update(self._change(list(versions), ("head", "body"), action))
        return outcomes(records, {id for id in existed if existed[id]}, failed)

    def delete(self, ids: Sequence[str]) -> int:
        existed = set()

        def action(id: str, found: Json) -> bytes:
            if not found["found"]:
                return b""
            existed.add(id)
            return _lines({"delete": {"_id": id}})

        for id, cause in self._change([id for id in dict.fromkeys(ids) if id], (), action).items():
            raise StoreError(f"{id} cannot be deleted from {self._where}: {cause}")
        return len(existed)

    @contextmanager
    def writing(self) -> Iterator[None]:
        token = _writing.set(True)
        try:
            yield
        finally:
            _writing.reset(token)

    def close(self) -> None:
        self._connection.close()

    def _change(
        self, ids: list[str], fields: Sequence[str], action: Callable[[str, Json], bytes]
    ) -> dict[str, str]:
        """Read each document and send its action, again and again until it is done or refused for good."""
        failed: dict[str, str] = {}
        errors: dict[str, tuple[int, object]] = {}

        def actions(documents: list[Json]) -> Iterator[tuple[str, bytes]]:
            for found in documents:
                if "error" not in found:
                    yield found["_id"], action(found["_id"], found)
                elif "index_not_found" in str(
                    found["error"]
                ):  # a bulk request would make one without a mapping
                    raise self._empty()
                else:
                    errors[found["_id"]] = 503, found

        source = {"_source_includes": ",".join(["id", *fields])}
        for attempt in attempts(WRITE_PATIENCE_SECONDS):
            with attempt, self.writing():
                errors.clear()
                documents = self._request("POST", "/_mget", {"ids": ids}, source)["docs"] if ids else []
                for chunk in _chunks(actions(documents)):
                    errors.update(self._bulk(chunk))
                ids = [id for id, (status, _) in errors.items() if status == 409 or status in BUSY]
                failed.update((id, reason(error)) for id, (_, error) in errors.items() if id not in ids)
                if ids:
                    raise self._connection.unavailable(errors[ids[0]][1])
                self._request("POST", "/_refresh")
        return failed

    def _bulk(self, actions: dict[str, bytes]) -> dict[str, tuple[int, object]]:
        """The status and error of each action that failed."""
        try:
            items = self._request("POST", "/_bulk", b"".join(actions.values()))["items"]
        except RefusedError as error:
            if error.status != 413:
                raise
            return dict.fromkeys(actions, (413, "the request is larger than the cluster accepts"))
        results = [result for item in items for result in item.values() if "error" in result]
        for result in results:
            # A full disk is a 429 too, but waiting does not cure it.
            if result["error"].get("type") == "cluster_block_exception" and result["status"] != 503:
                raise StoreError(f"The store at {self._where} cannot be written: {reason(result)}")
        return {result["_id"]: (result["status"], result) for result in results}

    def _find(self, condition: Node, fields: Sequence[str], limit: int | None = None) -> Iterator[Row]:
        return self._pages(condition, [], fields, limit)

    def _best(self, condition: Node, boosts: Boosts, fields: Sequence[str], limit: int) -> list[Row]:
        terms = [{"term": {f: {"value": stem, "boost": boost}}} for (f, stem), boost in boosts.items()]
        return list(self._pages(condition, terms, fields, limit))

    def _count(self, condition: Node) -> int:
        return int(self._search(condition, {"size": 0, "track_total_hits": True})["hits"]["total"]["value"])

    def _frequencies(self, stems: Sequence[str]) -> list[int]:
        searches = b"".join(
            _lines({}, {"query": {"term": {"stems": stem}}, "size": 0, "track_total_hits": True})
            for stem in stems
        )
        answers = self._request("POST", "/_msearch", searches)["responses"] if stems else []
        if faulty := [a for a in answers if "error" in a or a["_shards"]["failed"]]:
            raise self._connection.unavailable(faulty[0])
        return [answer["hits"]["total"]["value"] for answer in answers]

    def _totals(self) -> tuple[int, dict[str, int]]:
        sums = {size: {"sum": {"field": size}} for size in stored_fields.SIZES}
        answer = self._search(EVERYTHING, {"size": 0, "track_total_hits": True, "aggs": sums})
        return answer["hits"]["total"]["value"], {s: round(answer["aggregations"][s]["value"]) for s in sums}

    def _coverage(self) -> dict[str, int]:
        counts: dict[str, int] = {}
        page: Json = {"size": 10_000, "sources": [{"value": {"terms": {"field": "coverage"}}}]}
        while True:
            body = {"size": 0, "aggs": {"coverage": {"composite": page}}}
            found = self._search(EVERYTHING, body)["aggregations"]["coverage"]
            if not found["buckets"]:
                return counts
            counts.update((bucket["key"]["value"], bucket["doc_count"]) for bucket in found["buckets"])
            page["after"] = found["after_key"]

    def _pages(
        self, condition: Node, terms: list[Json], fields: Sequence[str], limit: int | None
    ) -> Iterator[Row]:
        """By `search_after` on the id, since the two servers' point-in-time requests differ."""
        page = 100 if "body" in fields else 1000
        body: Json = {"sort": ["_score", "id"] if terms else ["id"], "_source": ["id", *fields]}
        while size := page if limit is None else min(page, limit):
            hits = self._search(condition, body | {"size": size, "track_total_hits": False}, terms)["hits"][
                "hits"
            ]
            yield from map(_row, hits)
            if len(hits) < size:
                return
            body["search_after"] = hits[-1]["sort"]
            limit = limit and limit - size

    def _search(self, condition: Node, body: Json, terms: Sequence[Json] = ()) -> Any:
        # A fixed preference keeps every page on the same replicas, whose scores differ slightly.
        params = {"allow_partial_search_results": "false", "preference": "claimrank"}
        for split in (False, True):
            passing = Translator(self._connection.product == "OpenSearch", split).query(condition)
            query = {"bool": {"filter": passing, "should": list(terms)}}
            try:
                return self._request("POST", "/_search", body | {"query": query}, params)
            except RefusedError as error:
                if re.search("too_many_(nested_)?clauses|maxClauseCount", error.text) and not split:
                    raise InputError(
                        "The keywords have more terms than the cluster allows in one query; shorten them, "
                        "or name fields, since each field searched counts."
                    ) from error
                if not re.search("expanded to too many terms|too_many_|maxClauseCount", error.text):
                    raise
        raise too_broad(condition)

    def _request(self, method: str, path: str, body: Any = None, params: dict[str, str] | None = None) -> Any:
        patience = WRITE_PATIENCE_SECONDS if _writing.get() else SEARCH_PATIENCE_SECONDS
        try:
            return self._connection.request(method, path, body, params or {}, patience)
        except RefusedError as error:
            if "index_not_found_exception" in error.text:
                raise self._empty() from None
            raise

    def _empty(self) -> EmptyStoreError:
        return EmptyStoreError(f"The store at {self._where} is empty; add patents with `claimrank index`.")

    def _create(self) -> None:
        try:
            self._request("GET", "/_mapping")
        except EmptyStoreError:
            try:
                self._request("PUT", "", {"mappings": _mappings()})
            except RefusedError as error:
                if "resource_already_exists_exception" not in error.text:
                    raise


def _mappings() -> Json:
    text = {"type": "text", "analyzer": "whitespace"}
    kinds: list[tuple[Sequence[str], Json]] = [
        (stored_fields.EXACT, {"type": "keyword"}),
        (stored_fields.WORDS, text | {"norms": False}),
        (stored_fields.STEMS, text | {"index_options": "freqs"}),
        (stored_fields.DATES + stored_fields.SIZES, {"type": "integer"}),
        (stored_fields.STORED, {"type": "binary"}),
    ]
    return {
        "_meta": {"claimrank_format": stored_fields.FORMAT_VERSION},
        "dynamic": "strict",
        # The rest can be made again from these, and would triple the index.
        "_source": {"includes": ["id", *stored_fields.STORED]},
        "properties": {name: kind for names, kind in kinds for name in names},
    }


def _row(hit: Json) -> Row:
    return {name: value if name == "id" else b64decode(value) for name, value in hit["_source"].items()}


def _lines(*objects: Json) -> bytes:
    return b"".join(to_json(one) + b"\n" for one in objects)


def _chunks(actions: Iterable[tuple[str, bytes]]) -> Iterator[dict[str, bytes]]:
    chunk: dict[str, bytes] = {}
    size = 0
    for id, action in actions:
        if chunk and size + len(action) > BULK_BYTES:
            yield chunk
            chunk, size = {}, 0
        if action:
            chunk[id] = action
            size += len(action)
    if chunk:
        yield chunk
