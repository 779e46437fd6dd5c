"""Reading stores of format 1. No other code knows this format.

A record is kept in two byte fields. `head` is JSON with the front page under "record"; `body` is JSON,
compressed with Zstandard, with the claims and the description. `added` is the ordinal of a day.
"""

import json
from base64 import b64decode
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from hashlib import sha256
from pathlib import Path
from typing import Any, Protocol

import tantivy
from pydantic import ValidationError

from indexer.errors import StoreError, describe_invalid
from indexer.records.patent import Patent
from indexer.stores.cluster.connection import Connection
from indexer.stores.packing import decompress

_IDS_A_PAGE = 5000


@dataclass(frozen=True)
class OldRecord:
    id: str
    """As format 1 spelled it."""
    added: date
    head: bytes
    body: bytes

    def patent(self) -> Patent:
        """The record, with its numbers in today's spelling."""
        body = json.loads(decompress(self.body))
        texts = {"claims": body["claims"], "description": body["description"]}
        try:
            return Patent.model_validate(json.loads(self.head)["record"] | texts)
        except ValidationError as error:
            raise StoreError(f"{self.id} cannot be migrated: {describe_invalid(error.errors())}") from None


class OldStore(Protocol):
    def count(self) -> int: ...

    def fingerprint(self) -> str:
        """Changes with every write and every deletion."""

    def ids(self) -> Iterator[str]:
        """Every id, in ascending order."""

    def get(self, ids: Sequence[str]) -> list[OldRecord]:
        """The records with these ids. An absent one is left out."""


class OldFolder:
    def __init__(self, index: Path) -> None:
        self._commit = index / "meta.json"
        opened = tantivy.Index.open(str(index))
        opened.config_reader("manual")
        self._schema, self._searcher = opened.schema, opened.searcher()

    def count(self) -> int:
        return self._searcher.num_docs

    def fingerprint(self) -> str:
        return sha256(self._commit.read_bytes()).hexdigest()

    def ids(self) -> Iterator[str]:
        return (id for id, _ in self._sorted(tantivy.Query.all_query(), "id", self.count()))

    def get(self, ids: Sequence[str]) -> list[OldRecord]:
        records = []
        query = tantivy.Query.term_set_query(self._schema, "id", list(ids))
        # `added` was not stored with the document, but a search that sorts by it reports it.
        for added, address in self._sorted(query, "added", len(ids)):
            document = self._searcher.doc(address)
            id, head, body = (document[name][0] for name in ("id", "head", "body"))
            records.append(OldRecord(id, date.fromordinal(added), head, body))
        return records

    def _sorted(self, query: tantivy.Query, by: str, most: int) -> list[tuple[Any, tantivy.DocAddress]]:
        return self._searcher.search(query, max(most, 1), False, by, order=tantivy.Order.Asc).hits


class OldIndex:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def count(self) -> int:
        return int(self._search(size=0, track_total_hits=True)["hits"]["total"]["value"])

    def fingerprint(self) -> str:
        # The server gives a document a higher sequence number whenever it is written.
        self._connection.request("POST", "/_refresh")
        answer = self._search(size=0, aggs={"writes": {"sum": {"field": "_seq_no"}}})
        return f"{self.count()} {answer['aggregations']['writes']['value']:.0f}"

    def ids(self) -> Iterator[str]:
        after: dict[str, Any] = {}
        while hits := self._search(size=_IDS_A_PAGE, sort="id", _source=False, **after)["hits"]["hits"]:
            yield from (hit["_id"] for hit in hits)
            after = {"search_after": hits[-1]["sort"]}

    def get(self, ids: Sequence[str]) -> list[OldRecord]:
        answer = self._search(query={"ids": {"values": ids}}, size=len(ids), docvalue_fields=["added"])
        return [
            OldRecord(
                hit["_id"],
                date.fromordinal(hit["fields"]["added"][0]),
                b64decode(hit["_source"]["head"]),
                b64decode(hit["_source"]["body"]),
            )
            for hit in answer["hits"]["hits"]
        ]

    def _search(self, **body: Any) -> Any:
        return self._connection.request("POST", "/_search", body, {"allow_partial_search_results": "false"})
