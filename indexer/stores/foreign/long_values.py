"""Whether a keyword field has values that its `ignore_above` kept out of the index."""

import threading

from cachetools import TTLCache

from indexer.stores.cluster.connection import Connection
from indexer.stores.cluster.layout import IndexField
from indexer.stores.fields import values_at
from indexer.stores.foreign.survey import Field
from indexer.stores.protocol import Json

DOCUMENTS_READ = 1000
_KEPT_SECONDS = 60


class LongValues:
    """OpenSearch does not note which values it ignored, so the likeliest documents are read."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._found: TTLCache[Field, str | None] = TTLCache(100, _KEPT_SECONDS)
        self._lock = threading.Lock()

    def document_with_one(self, field: Field) -> str | None:
        """Its `_id`."""
        if field.longest is None:
            return None
        with self._lock:
            if (found := self._found.get(field, "")) == "":
                found = self._found[field] = self._look(field, field.longest)
            return found

    def _look(self, field: Field, longest: int) -> str | None:
        body = {"size": DOCUMENTS_READ, "_source": [field.source], "query": _likeliest(field)}
        params = {"allow_partial_search_results": "false"}
        for hit in self._connection.request("POST", "/_search", body, params)["hits"]["hits"]:
            if any(len(str(value)) > longest for value in values_at(hit.get("_source"), field.source)):
                return str(hit["_id"])
        return None


def _likeliest(field: Field) -> Json:
    """First those that lack the keyword. If the field is a text too, they must have that."""
    texts = [{"exists": {"field": text.path}} for text in field.texts[:1]]
    lacking = {"bool": {"must_not": {"exists": {"field": field.exact}}, "filter": texts}}
    first = {"constant_score": {"filter": IndexField(field.source, field.nested).within(lacking)}}
    return {"bool": {"must": {"match_all": {}}, "should": first}}
