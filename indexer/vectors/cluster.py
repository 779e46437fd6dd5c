"""Vectors in a second index of the store's cluster, which finds the nearest itself."""

from array import array
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self

from pydantic_core import to_json

from indexer.errors import StoreError
from indexer.stores.cluster.connection import Connection, RefusedError, patient, reason
from indexer.stores.cluster.layout import IndexField
from indexer.stores.protocol import Json
from indexer.vectors.protocol import WIDTH, Kept, Vectors

# With fewer than this, a server's graph search misses some of the nearest.
_LEAST_CANDIDATES = 1000
_MARK = {"claimrank_vectors": 1}
_ELASTICSEARCH_FIELD = {
    "type": "dense_vector",
    "dims": WIDTH,
    "element_type": "byte",
    "index": True,
    "similarity": "cosine",
    "index_options": {"type": "hnsw"},
}
_OPENSEARCH_FIELD = {
    "type": "knn_vector",
    "dimension": WIDTH,
    "data_type": "byte",
    "method": {"name": "hnsw", "engine": "lucene", "space_type": "cosinesimil"},
}


class ClusterVectors(Vectors):
    most_nearest = 10_000

    def __init__(self, connection: Connection) -> None:
        self._connection, self._opensearch = connection, connection.server.is_opensearch

    @classmethod
    def beside(cls, store: Connection, *, create: bool) -> Self | None:
        """None if the server has no vector search or forbids the index, or if its name is another's."""
        vectors = cls(connection := store.to(f"vectors-{store.index}"))
        with suppress(RefusedError):  # also if it exists
            if create:
                connection.request("PUT", "", vectors._index())
        with suppress(RefusedError):
            marks = [
                index["mappings"].get("_meta") for index in connection.request("GET", "/_mapping").values()
            ]
            return vectors if marks == [_MARK] else None
        return None

    def count(self) -> int:
        return int(self._connection.request("GET", "/_count")["count"])

    def ids(self) -> list[str]:
        ids: list[str] = []
        while page := self._found({"sort": ["id"], **({"search_after": ids[-1:]} if ids else {})}, 10_000):
            ids += page
        return ids

    def get(self, ids: Sequence[str]) -> dict[str, Kept]:
        if not ids:
            return {}
        found = self._connection.request(
            "POST", "/_mget", {"ids": ids}, {"_source_includes": "bytes,version"}
        )
        sources = {one["_id"]: one["_source"] for one in found["docs"] if one.get("found")}
        return {id: Kept(b64decode(source["bytes"]), source["version"]) for id, source in sources.items()}

    def nearest(self, vector: bytes, count: int, among: Sequence[str] | None = None) -> list[str]:
        # Inside `knn`, a filter binds before the cut.
        knn: Json = {} if among is None else {"filter": IndexField("id").among(among)}
        numbers, examined = array("b", vector).tolist(), max(count, _LEAST_CANDIDATES)
        if self._opensearch:
            return self._found(
                {"query": {"knn": {"vector": knn | {"vector": numbers, "k": examined}}}}, count
            )
        knn |= {"field": "vector", "query_vector": numbers, "k": count, "num_candidates": examined}
        return self._found({"knn": knn}, count)

    def put(self, vectors: Mapping[str, Kept]) -> None:
        lines: list[Json] = []
        for id, (vector, version) in vectors.items():
            # Newer servers leave a vector field out of a document's source, so `get` reads a copy.
            both = {"vector": array("b", vector).tolist(), "bytes": b64encode(vector).decode()}
            lines += [{"index": {"_id": id}}, {"id": id, "version": version, **both}]
        self._bulk(lines)

    def forget(self, ids: Sequence[str]) -> None:
        self._bulk([{"delete": {"_id": id}} for id in ids])

    def _index(self) -> Json:
        fields = {"id": {"type": "keyword"}, "version": {"type": "keyword"}, "bytes": {"type": "binary"}}
        vector = _OPENSEARCH_FIELD if self._opensearch else _ELASTICSEARCH_FIELD
        body = {"mappings": {"_meta": _MARK, "dynamic": "strict", "properties": fields | {"vector": vector}}}
        return body | {"settings": {"index.knn": True}} if self._opensearch else body

    def _found(self, body: Json, size: int) -> list[str]:
        body = body | {"size": size, "_source": False}
        answer = self._connection.request("POST", "/_search", body, {"allow_partial_search_results": "false"})
        return [hit["_id"] for hit in answer["hits"]["hits"]]

    def _bulk(self, lines: Sequence[Json]) -> None:
        body = b"".join(to_json(line) + b"\n" for line in lines)
        with patient():
            items = (
                self._connection.request("POST", "/_bulk", body, {"refresh": "true"})["items"] if body else []
            )
        for failed in (result for item in items for result in item.values() if "error" in result):
            raise StoreError(f"The vectors at {self._connection} cannot be written: {reason(failed)}")
