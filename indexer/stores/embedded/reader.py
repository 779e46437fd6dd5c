"""Reading the embedded store."""

import random
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any, NamedTuple

from cachetools import LRUCache
from tantivy import DocAddress, Document, Occur, Order, Query, Searcher

from indexer.prefilter.terms import stem
from indexer.prefilter.zones import WHOLE_TEXT, ZONES, Zone
from indexer.query.tree import And, Has, Near, Node, System
from indexer.stores.embedded.documents import ID_PARTS, K1, read_head, read_id, read_whole, read_words
from indexer.stores.embedded.folder import Folder
from indexer.stores.embedded.proximity import any_of, settle
from indexer.stores.embedded.query import translate
from indexer.stores.format import FORMAT_VERSION, read_coverage
from indexer.stores.protocol import FACET_VALUES, FACETS, Filters, Head, Matches, Stored, StoreStatus
from indexer.stores.reading import EngineSearch, StoreReader, commonest

# In a large store most candidates come from the disk, which serves several reads at once.
_READERS = 8
_FACET_FIELDS = {"applicant": "applicant_name", "inventor": "inventor_name"}


class _Located(NamedTuple):
    id: str
    score: float
    address: DocAddress


class EmbeddedReader(StoreReader):
    def __init__(self, folder: Folder) -> None:
        super().__init__(folder.path.joinpath)
        self._folder, self._schema = folder, folder.schema
        self._settled = LRUCache[tuple[Near, Node, bytes], Node](16)
        self._settled_lock = threading.Lock()

    def get(self, ids: Sequence[str]) -> dict[str, Stored]:
        return {id: read_whole(document) for id, document in self._by_id(ids).items()}

    def heads(self, ids: Sequence[str]) -> dict[str, Head]:
        return {id: read_head(document) for id, document in self._by_id(ids).items()}

    def class_codes(self, system: System, prefixes: Sequence[str]) -> list[str]:
        return [code for prefix in prefixes for code in self._values(system, prefix)]

    def settle(self, near: Near, among: Node) -> Node:
        """One search asks several times for the same keywords, so the last answers are kept."""
        searcher, key = self._folder.searcher(), (near, among, self._folder.commit)

        def words(address: DocAddress, field: str) -> str:
            return read_words(searcher.doc(address), field)

        with self._settled_lock:
            settled = self._settled.get(key)
        if not settled:
            with self._folder.errors("read", near):
                records = translate(among, self._schema)
                settled = settle(near, records, searcher, self._schema, words, self._folder.check)
            with self._settled_lock:
                self._settled[key] = settled
        return settled

    def status(self) -> StoreStatus:
        searcher = self._folder.searcher()
        pieces = searcher.aggregate(Query.all_query(), {"pieces": {"sum": {"field": "pieces"}}})["pieces"]
        coverage = [read_coverage(value, count) for value, count in sorted(self._values("coverage").items())]
        return StoreStatus(
            "embedded", FORMAT_VERSION, searcher.num_docs, round(pieces["value"] or 0), coverage
        )

    def close(self) -> None:
        """Nothing is held between calls."""

    def _matches(self, search: EngineSearch, limit: int | None, facets: bool) -> Matches:
        searcher = self._folder.searcher()
        total, hits = self._hits(searcher, search, limit)
        documents = zip(self._documents(searcher, hits), hits, strict=True)
        candidates = [read_head(document, hit.score) for document, hit in documents]
        return Matches(total, candidates, facets=self._facets(searcher, search, total) if facets else {})

    def _ranked(self, search: EngineSearch, limit: int | None) -> list[tuple[str, float]]:
        return [(hit.id, hit.score) for hit in self._hits(self._folder.searcher(), search, limit)[1]]

    def ids(self, filters: Filters) -> list[str]:
        """Leaving them unsorted saves most of the time."""
        searcher, search = self._folder.searcher(), self._search(None, filters)
        with self._folder.errors("read", search.condition):
            found = searcher.search(self._query(search), max(searcher.num_docs, 1), count=False)
        return self._ids_at(searcher, [address for _, address in found.hits])

    def _count(self, search: EngineSearch) -> int:
        return self._hits(self._folder.searcher(), search, 0)[0]

    def _scan(self, search: EngineSearch) -> Iterator[Stored]:
        searcher = self._folder.searcher()
        _, hits = self._hits(searcher, search, None)
        if search.seed is not None:
            random.Random(search.seed).shuffle(hits)
        return (read_whole(self._documents(searcher, [hit])[0]) for hit in hits)

    def _class_counts(self, codes: Sequence[str]) -> dict[str, int]:
        return {code: self._count(EngineSearch(Has("classes", (code,)))) for code in codes}

    def _query(self, search: EngineSearch) -> Query:
        def bm25(zones: Sequence[Zone], weights: Mapping[str, float]) -> Query:
            return any_of(
                Query.boost_query(
                    Query.term_query(self._schema, zone.name, stem(word), "freq"),
                    zone.weight * weight / (K1 + 1),
                )
                for zone in zones
                for word, weight in weights.items()
            )

        parts = [(Occur.Must, Query.const_score_query(translate(search.condition, self._schema), 0.0))]
        if search.terms is not None:
            parts.append((Occur.Must if search.needs_word else Occur.Should, bm25(ZONES, search.terms.words)))
            parts.append((Occur.Should, bm25([WHOLE_TEXT], search.terms.feedback)))
        return Query.boolean_query(parts)

    def _hits(
        self, searcher: Searcher, search: EngineSearch, limit: int | None
    ) -> tuple[int, list[_Located]]:
        """The number of matches, and the first of them in order."""
        query = self._query(search)

        def top(size: int, **order: Any) -> tuple[int, list[tuple[Any, DocAddress]]]:
            self._folder.check()
            with self._folder.errors("read", search.condition):
                found = searcher.search(query, max(min(size, searcher.num_docs), 1), **order)
            return found.count, found.hits[:size]  # type: ignore[attr-defined]

        if limit == 0:
            return top(0)[0], []
        limit = top(0)[0] if limit is None else limit
        by_date = search.sort != "relevance"
        if not (search.terms or by_date):
            total, by_id = top(limit, order_by_field="id", order=Order.Asc)
            return total, [_Located(id, 0.0, address) for id, address in by_id]

        sign = 1 if search.sort == "oldest" else -1
        order = (
            {"order_by_field": "published", "order": Order.Asc if sign > 0 else Order.Desc} if by_date else {}
        )

        def place(value: float | None) -> float:
            # The order in which Tantivy adds up a score depends on the filters, and so do its last digits.
            return float("inf") if value is None else sign * (value if by_date else float(f"{value:.5g}"))

        # Tantivy breaks a tie by where the records lie, so all that tie for the last place must be seen.
        size = limit + 16
        total, found = top(size, **order)
        while size < total and place(found[-1][0]) == place(found[limit - 1][0]):
            total, found = top(size := 8 * size, **order)
        ids = self._ids_at(searcher, [address for _, address in found])
        placed = sorted(
            (place(value), id, n) for n, ((value, _), id) in enumerate(zip(found, ids, strict=True))
        )
        return total, [
            _Located(id, 0.0 if by_date else abs(key), found[n][1]) for key, id, n in placed[:limit]
        ]

    def _ids_at(self, searcher: Searcher, addresses: list[DocAddress]) -> list[str]:
        columns: list[list[Any]] = [searcher.fast_field_values(name, addresses) for name in ID_PARTS]
        return [
            read_id(parts) or read_head(searcher.doc(address)).record.id
            for address, *parts in zip(addresses, *columns, strict=True)
        ]

    def _by_id(self, ids: Sequence[str]) -> dict[str, Document]:
        searcher = self._folder.searcher()
        _, hits = self._hits(searcher, EngineSearch(Has("id", tuple(ids))), len(ids))
        found = {
            hit.id: document for hit, document in zip(hits, self._documents(searcher, hits), strict=True)
        }
        return {id: found[id] for id in ids if id in found}

    def _documents(self, searcher: Searcher, hits: Sequence[_Located]) -> list[Document]:
        def read(start: int) -> list[Document]:
            return [searcher.doc(hit.address) for hit in hits[start : start + share]]

        share = max(len(hits) // _READERS + 1, _READERS)
        with self._folder.errors("read"):
            if len(hits) <= share:
                return read(0)
            with ThreadPoolExecutor(_READERS, "read") as readers:
                return [one for some in readers.map(read, range(0, len(hits), share)) for one in some]

    def _facets(
        self, searcher: Searcher, search: EngineSearch, total: int
    ) -> dict[str, list[tuple[str, int]]]:
        # Each segment offers many more values than are kept, or the counts would be short.
        sizes = {"size": 10 * FACET_VALUES, "segment_size": 10_000}
        names = [name for name in FACETS if name != "language"]
        asked = {name: {"terms": {"field": _FACET_FIELDS.get(name, name), **sizes}} for name in names}
        with self._folder.errors("read", search.condition):
            found = searcher.aggregate(self._query(search), asked)
        counts = {name: {b["key"]: b["doc_count"] for b in found[name]["buckets"]} for name in names}
        counts["language"] = self._language_counts(searcher, search, total)
        return {name: commonest(counts[name]) for name in FACETS}

    def _language_counts(self, searcher: Searcher, search: EngineSearch, total: int) -> dict[str, int]:
        """A query for each foreign language in the store, since no field holds the language alone."""
        values = (value for value, _ in searcher.terms_with_prefix("coverage", ""))
        foreign = {value[value.rindex('"', 0, -2) + 1 : -2] for value in values} - {"", "en"}
        counts = {
            code: self._count(replace(search, condition=And((search.condition, Has("language", (code,))))))
            for code in filter(str.isalpha, foreign)
        }
        return {
            code: count for code, count in (counts | {"en": total - sum(counts.values())}).items() if count
        }

    def _values(self, field: str, prefix: str = "") -> dict[str, int]:
        """How many records have each value. Without a query, Tantivy would count replaced ones too."""
        live = Query.boolean_query([(Occur.Must, Query.all_query())])
        return {value: n for value, n in self._folder.searcher().terms_with_prefix(field, prefix, live) if n}
