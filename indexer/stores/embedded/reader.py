"""Reading the embedded store."""

import random
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from cachetools import LRUCache
from tantivy import DocAddress, Document, Occur, Query, Searcher

from indexer.errors import DamagedError
from indexer.prefilter.terms import stem
from indexer.prefilter.zones import WHOLE_TEXT, ZONES, Zone
from indexer.query.tree import And, Has, Near, Node, System
from indexer.stores.embedded.documents import K1, read_head, read_whole, read_words
from indexer.stores.embedded.folder import Folder, damaged_files
from indexer.stores.embedded.ordering import Located, Ordering
from indexer.stores.embedded.proximity import any_of, settle
from indexer.stores.embedded.query import translate
from indexer.stores.format import FORMAT_VERSION, read_coverage
from indexer.stores.protocol import (
    FACET_VALUES,
    FACETS,
    Extent,
    Filters,
    Head,
    Matches,
    Stored,
    StoreStatus,
)
from indexer.stores.reading import EngineSearch, StoreReader, commonest

# In a large store most candidates come from the disk, which serves several reads at once.
_READERS = 8
_MOST_BUCKETS = 30_000
"""Tantivy refuses an answer with more than 65,000 in all."""
_FACET_FIELDS = {"applicant": "applicant_name", "inventor": "inventor_name"}


class EmbeddedReader(StoreReader):
    def __init__(self, folder: Folder) -> None:
        super().__init__(folder.path.joinpath)
        self._folder, self._schema = folder, folder.schema
        self._settled = LRUCache[tuple[Near, Node, bytes], Node](16)
        self._settled_lock = threading.Lock()
        self._extent = Extent(0, 0)

    def get(self, ids: Sequence[str]) -> dict[str, Stored]:
        with self._folder.errors("read"):
            return {id: read_whole(document) for id, document in self._by_id(ids).items()}

    def heads(self, ids: Sequence[str]) -> dict[str, Head]:
        with self._folder.errors("read"):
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
        extent = self.extent()
        coverage = [read_coverage(value, count) for value, count in sorted(self._values("coverage").items())]
        return StoreStatus("embedded", FORMAT_VERSION, extent.records, extent.pieces, coverage)

    def extent(self) -> Extent:
        self._folder.searcher()
        # The commit is read before the searcher is taken, so that the figures are never older than it.
        commit, extent = self._folder.commit, self._extent
        if extent.last_write != commit:
            searcher = self._folder.searcher()
            with self._folder.errors("read"):
                pieces = searcher.aggregate(Query.all_query(), {"all": {"sum": {"field": "pieces"}}})["all"]
            self._extent = extent = Extent(searcher.num_docs, round(pieces["value"] or 0), last_write=commit)
        return extent

    def verify(self) -> None:
        with self._folder.errors("read"):
            self._folder.verify()

    def index_faults(self) -> list[str]:
        return [str(DamagedError(self._folder.path, [fault])) for fault in damaged_files(self._folder.path)]

    def close(self) -> None:
        """Nothing is held between calls."""

    def _matches(self, search: EngineSearch, limit: int | None, facets: bool) -> Matches:
        searcher = self._folder.searcher()
        total, hits = self._hits(searcher, search, limit)
        documents = zip(self._documents(searcher, hits), hits, strict=True)
        with self._folder.errors("read"):
            candidates = [read_head(document, hit.score) for document, hit in documents]
        return Matches(total, candidates, facets=self._facets(searcher, search, total) if facets else {})

    def _ranked(self, search: EngineSearch, limit: int | None) -> list[tuple[str, float]]:
        return [(hit.id, hit.score) for hit in self._hits(self._folder.searcher(), search, limit)[1]]

    def ids(self, filters: Filters) -> list[str]:
        """Leaving them unsorted saves most of the time."""
        searcher, search = self._folder.searcher(), self._search(None, filters)
        with self._folder.errors("read", search.condition):
            found = searcher.search(self._query(search), max(searcher.num_docs, 1), count=False)
        return self._ordering(searcher).ids_at([address for _, address in found.hits])

    def _count(self, search: EngineSearch) -> int:
        return self._hits(self._folder.searcher(), search, 0)[0]

    def _scan(self, search: EngineSearch) -> Iterator[Stored]:
        searcher = self._folder.searcher()
        with self._folder.errors("read", search.condition):
            hits = self._ordering(searcher).all_by_id(self._query(search))
            if search.seed is not None:
                random.Random(search.seed).shuffle(shuffled := list(hits))
                hits = iter(shuffled)
        return self._records(searcher, hits)

    def _records(self, searcher: Searcher, hits: Iterator[Located]) -> Iterator[Stored]:
        with self._folder.errors("read"):
            yield from (read_whole(searcher.doc(hit.address)) for hit in hits)

    def _class_counts(self, codes: Sequence[str]) -> dict[str, int]:
        searcher, counts = self._folder.searcher(), dict[str, int]()
        with self._folder.errors("read"):
            for start in range(0, len(codes), _MOST_BUCKETS):
                some = tuple(codes[start : start + _MOST_BUCKETS])
                counts |= self._value_counts(searcher, Has("classes", some), "classes", include=list(some))
        return counts

    def _links(self, ids: Sequence[str]) -> dict[str, list[str]]:
        searcher, wanted = self._folder.searcher(), set(ids)
        with self._folder.errors("read"):
            links = self._value_counts(searcher, Has("id", tuple(ids)), "links")
            if len(links) == _MOST_BUCKETS and len(ids) > 1:
                return self._links(ids[: len(ids) // 2]) | self._links(ids[len(ids) // 2 :])
            held = [
                (link, address)
                for link in links
                if (holders := searcher.doc_freq("links", link)) > 1
                for _, address in searcher.search(Query.term_query(self._schema, "links", link), holders).hits
            ]
            holder_ids = self._ordering(searcher).ids_at([address for _, address in held])
        found: dict[str, list[str]] = {}
        for (link, _), id in zip(held, holder_ids, strict=True):
            if id in wanted:
                found.setdefault(id, []).append(link)
        return found

    def _value_counts(self, searcher: Searcher, records: Node, field: str, **options: Any) -> dict[str, int]:
        """How many of these records have each value in the field."""
        terms = {"field": field, "size": _MOST_BUCKETS, "segment_size": _MOST_BUCKETS, **options}
        found = searcher.aggregate(translate(records, self._schema), {"values": {"terms": terms}})
        return {bucket["key"]: bucket["doc_count"] for bucket in found["values"]["buckets"]}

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

    def _hits(self, searcher: Searcher, search: EngineSearch, limit: int | None) -> tuple[int, list[Located]]:
        """The number of matches, and the first of them in order."""
        query, ordering = self._query(search), self._ordering(searcher)
        with self._folder.errors("read", search.condition):
            if limit == 0:
                return ordering.count(query), []
            if search.sort != "relevance":
                newest_first = search.sort == "newest"
                return ordering.by_date(query, limit or ordering.count(query), newest_first=newest_first)
            if search.terms and (search.terms.words or search.terms.feedback):
                return ordering.by_score(query, limit or ordering.count(query))
            return ordering.by_id(query, limit)

    def _ordering(self, searcher: Searcher) -> Ordering:
        return Ordering(searcher, self._schema, self._folder.check)

    def _by_id(self, ids: Sequence[str]) -> dict[str, Document]:
        searcher = self._folder.searcher()
        _, hits = self._hits(searcher, EngineSearch(Has("id", tuple(ids))), len(ids))
        found = {
            hit.id: document for hit, document in zip(hits, self._documents(searcher, hits), strict=True)
        }
        return {id: found[id] for id in ids if id in found}

    def _documents(self, searcher: Searcher, hits: Sequence[Located]) -> list[Document]:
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
