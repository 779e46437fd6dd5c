"""claimrank's own index on Elasticsearch or OpenSearch, with a document for each publication."""

import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress

from pydantic_core import to_json

from indexer.errors import EmptyStoreError, StoreError
from indexer.query.tree import EVERYTHING
from indexer.records.numbers import without_kind
from indexer.records.patent import Patent
from indexer.stores.cluster.connection import BUSY, Connection, RefusedError, attempts, patient, reason
from indexer.stores.cluster.creation import create_store
from indexer.stores.cluster.documents import NOT_IN_A_HEAD, OwnLayout, to_document
from indexer.stores.cluster.reader import ClusterReader
from indexer.stores.format import FORMAT_VERSION, check_format, read_coverage
from indexer.stores.protocol import Extent, Json, Merge, Prepared, StoreStatus, Written
from indexer.stores.reading import EngineSearch
from indexer.stores.writing import Batch, Store
from indexer.vectors.cluster import ClusterVectors
from indexer.vectors.protocol import Vectors

BULK_BYTES = 4_000_000
# A server gives one thread to each request for a shard, and analysing the text is most of an import's work.
BULKS_AT_ONCE = 3
_IDS_A_REQUEST = 1000
_MOST_UNREFRESHED = 100_000


class ClusterStore(ClusterReader, Store):
    def __init__(self, connection: Connection, *, create: bool = False) -> None:
        super().__init__(connection, OwnLayout())
        self._imports = 0
        self._unrefreshed: dict[tuple[str, str], bool] = {}
        """By number and id, what a search may not see yet: True for a write, False for a deletion."""
        self._guard = threading.Lock()
        try:
            indices = self._request("GET", "/_mapping")
        except EmptyStoreError:
            if not create:
                raise
            create_store(connection)
            indices = self._request("GET", "/_mapping")
        if not indices:
            raise self._absent()
        for index in indices.values():
            check_format(index["mappings"].get("_meta", {}).get("claimrank_format"), str(connection))
        self._indices = sorted(indices)

    def write(self, records: Sequence[Patent | Prepared], merge: Merge | None = None) -> list[Written]:
        batch = Batch(records, merge, to_document)

        def action(id: str, found: Json) -> bytes:
            if not (document := batch.document(id, self._layout.whole(found) if found["found"] else None)):
                return b""
            # Both forms fail with 409 if another writer came between, and the record is then merged anew.
            if found["found"]:
                seen = {"if_seq_no": found["_seq_no"], "if_primary_term": found["_primary_term"]}
                return _lines({"index": {"_id": id, **seen}}, document)
            return _lines({"create": {"_id": id}}, document)

        batch.failed.update(self._change(batch.ids, action))
        self._changed({id: True for id in batch.ids if id not in batch.failed})
        self._forget_vectors(batch.outdated)
        return batch.outcomes()

    def delete(self, ids: Sequence[str]) -> int:
        existed = set()

        def action(id: str, found: Json) -> bytes:
            if not found["found"]:
                return b""
            existed.add(id)
            return _lines({"delete": {"_id": id}})

        failed = self._change([id for id in dict.fromkeys(ids) if id], action)
        self._changed({id: False for id in existed if id not in failed})
        self._forget_deleted(sorted(existed - failed.keys()))
        for id, cause in failed.items():
            raise StoreError(f"{id} cannot be deleted from {self._connection}: {cause}")
        return len(existed)

    def writing(self, wait: float | None = None) -> AbstractContextManager[None]:
        return patient()

    @contextmanager
    def importing(self) -> Iterator[None]:
        with self._guard:
            self._imports += 1
        try:
            yield
        except BaseException:
            with suppress(StoreError):  # what stopped the import is the error to report
                self._refresh()
            raise
        else:
            with patient():
                self._refresh()
        finally:
            with self._guard:
                self._imports -= 1

    def status(self) -> StoreStatus:
        buckets = self._every_bucket({"terms": {"field": self._layout.values["coverage"].path}})
        coverage = [read_coverage(bucket["key"]["value"], bucket["doc_count"]) for bucket in buckets]
        documents = sum(row.documents for row in coverage)
        return StoreStatus(
            str(self._connection.server), FORMAT_VERSION, documents, self.extent().pieces, coverage
        )

    def extent(self) -> Extent:
        """The server remembers this answer until the index changes."""
        asked = {"pieces": {"sum": {"field": "piece_count"}}, "added": {"stats": {"field": "added"}}}
        found = self._ask(EngineSearch(EVERYTHING), {"size": 0, "track_total_hits": False, "aggs": asked})
        pieces, added = (found["aggregations"][name] for name in asked)
        return Extent(
            added["count"], round(pieces["value"]), found["_shards"]["total"], (added["max"], added["sum"])
        )

    def vectors(self, *, create: bool = False) -> Vectors:
        """Asked anew each time, since another process may make or delete the cluster's index for them."""
        is_one_index = len(self._indices) == 1 and "*" not in self._connection.index
        return (is_one_index and ClusterVectors.beside(self._connection, create=create)) or super().vectors()

    def _documents(self, ids: Sequence[str], whole: bool) -> Iterator[Json]:
        """By `_mget`, which needs no search. It cannot read an alias over several indices."""
        if len(self._indices) > 1:
            yield from super()._documents(ids, whole)
            return
        params = {} if whole else {"_source_excludes": ",".join(NOT_IN_A_HEAD)}
        wanted = [id for id in dict.fromkeys(ids) if id]
        for start in range(0, len(wanted), _IDS_A_REQUEST):
            yield from (
                one for one in self._get(wanted[start : start + _IDS_A_REQUEST], params) if one["found"]
            )

    def _get(self, ids: list[str], params: dict[str, str]) -> list[Json]:
        for attempt in attempts():
            with attempt:
                documents: list[Json] = self._request("POST", "/_mget", {"ids": ids}, params)["docs"]
                for failed in (one for one in documents if "error" in one):
                    if "index_not_found" in str(failed):  # a bulk request would make one without a mapping
                        raise self._absent()
                    if "illegal_argument" in str(failed):  # the alias has come to name several indices
                        raise StoreError(f"The store at {self._connection} cannot be read: {reason(failed)}")
                    raise self._connection.unavailable(failed)
        return documents

    def _with_numbers(self, numbers: set[str]) -> set[str]:
        with self._guard:
            changed = {id: kept for (number, id), kept in self._unrefreshed.items() if number in numbers}
        return {id for id in super()._with_numbers(numbers).union(changed) if changed.get(id, True)}

    def _changed(self, ids: dict[str, bool]) -> None:
        with self._guard:
            self._unrefreshed |= {(without_kind(id), id): kept for id, kept in ids.items()}
            can_wait = self._imports and len(self._unrefreshed) < _MOST_UNREFRESHED
        if not can_wait:
            with patient():
                self._refresh()

    def _refresh(self) -> None:
        with self._guard:
            covered = dict(self._unrefreshed)
        self._request("POST", "/_refresh")
        with self._guard:
            self._unrefreshed = dict(self._unrefreshed.items() - covered.items())

    def _change(self, ids: list[str], action: Callable[[str, Json], bytes]) -> dict[str, str]:
        """Read each document and send its action, again and again until it is done or refused for good."""
        if len(self._indices) > 1:
            names = ", ".join(self._indices)
            raise StoreError(f"{self._connection} stands for several indices; write to one of {names}.")
        failed: dict[str, str] = {}
        with patient(), ThreadPoolExecutor(BULKS_AT_ONCE, "bulk") as senders:
            for attempt in attempts():
                with attempt:
                    errors: dict[str, tuple[int, object]] = {}
                    documents = self._get(ids, {}) if ids else []
                    chunks = _chunks((one["_id"], action(one["_id"], one)) for one in documents)
                    for refused in senders.map(self._bulk, chunks):
                        errors.update(refused)
                    ids = [id for id, (status, _) in errors.items() if status == 409 or status in BUSY]
                    failed.update((id, reason(error)) for id, (_, error) in errors.items() if id not in ids)
                    if ids:
                        raise self._connection.unavailable(errors[ids[0]][1])
        return failed

    def _bulk(self, actions: dict[str, bytes]) -> dict[str, tuple[int, object]]:
        """The status and error of each action that failed."""
        try:
            with patient():
                items = self._request("POST", "/_bulk", b"".join(actions.values()))["items"]
        except RefusedError as error:
            if error.status != 413:
                raise
            return dict.fromkeys(actions, (413, "the request is larger than the cluster accepts"))
        results = [result for item in items for result in item.values() if "error" in result]
        for result in results:
            # A full disk is a 429 too, but waiting does not cure it.
            if result["error"].get("type") == "cluster_block_exception" and result["status"] != 503:
                raise StoreError(f"The store at {self._connection} cannot be written: {reason(result)}")
        return {result["_id"]: (result["status"], result) for result in results}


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
