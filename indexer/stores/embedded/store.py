"""The store that needs no server: a Tantivy index in a folder."""

import json
import os
import shutil
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any

import tantivy
from tantivy import Occur, Query

from indexer.errors import EmptyStoreError, StoreError, StoreUnavailableError
from indexer.query.tree import EVERYTHING, Has, Node
from indexer.records.patent import Patent
from indexer.stores import stored_fields
from indexer.stores.conditions import too_broad
from indexer.stores.embedded.query import any_of, translate
from indexer.stores.engine import Boosts, EngineStore, by_id, outcomes, updated
from indexer.stores.protocol import Merge, Prepared, Written
from indexer.stores.stored_fields import Row

if TYPE_CHECKING:
    from filelock import BaseFileLock

WRITER_WAIT_SECONDS = 300.0
# Among replaced records, a stem is counted up to here and estimated above, where a few make no difference.
_COUNTED_RECORDS = 2000
_HEAP_BYTES = 256_000_000
# In a large store most candidates come from the disk, which serves several reads at once.
_READERS = 8
_MARKER, _LOCK, _INDEX, _UNFINISHED = "claimrank.json", "writer.lock", "index", "index.new"


class EmbeddedStore(EngineStore):
    engine = "embedded"

    def __init__(self, folder: Path, *, create: bool = False) -> None:
        self._folder = folder
        self._lock: BaseFileLock | None = None
        self._guard = threading.Lock()
        with self._errors("opened"):
            if not (folder / _INDEX).exists():
                self._create(create)
            marker = folder / _MARKER
            version = json.loads(marker.read_bytes()).get("format_version") if marker.exists() else None
            stored_fields.check_format(version, str(folder))
            self._index = tantivy.Index.open(str(folder / _INDEX))
            self._index.config_reader("manual")
        self._schema = self._index.schema
        self._commit = b""
        self._listed = 0
        """The records in the segments, replaced ones included."""

    def write(
        self, records: Sequence[Patent | Prepared], merge: Merge | None = None, _: object = None
    ) -> list[Written]:
        versions = by_id(records)
        failed: dict[str, str] = {}
        with self._writer() as writer:
            existed = {row["id"] for row in self._find(Has("id", tuple(versions)), ())}
            for id in versions:
                stored = next(self._find(Has("id", (id,)), ("head", "body"))) if id in existed else None
                if row := updated(versions[id], stored, merge, failed):
                    with self._errors("written"):
                        if stored:
                            writer.delete_documents_by_term("id", id)
                        writer.add_document(_document(row))
        return outcomes(records, existed, failed)

    def delete(self, ids: Sequence[str]) -> int:
        with self._writer() as writer:
            count = self._count(Has("id", tuple(ids)))
            for id in ids:
                writer.delete_documents_by_term("id", id)
        return count

    @contextmanager
    def writing(self) -> Iterator[None]:
        from filelock import FileLock  # It is slow to import, and a search takes no lock.

        with self._guard:
            lock = self._lock = self._lock or FileLock(self._folder / _LOCK)
        try:
            with self._errors("written"):
                lock.acquire(WRITER_WAIT_SECONDS)
            yield
        finally:
            lock.release()

    def close(self) -> None:
        """Nothing is held between calls."""

    def _find(self, condition: Node, fields: Sequence[str], limit: int | None = None) -> Iterator[Row]:
        searcher, query = self._searcher(), translate(condition, self._schema)
        with self._errors("read", condition):
            size = _count(searcher, query) if limit is None else min(limit, searcher.num_docs)
            hits = searcher.search(query, size, False, "id", order=tantivy.Order.Asc).hits if size else []
            for id, address in hits:
                yield _row(searcher.doc(address), fields) if fields else {"id": id}

    def _best(self, condition: Node, boosts: Boosts, fields: Sequence[str], limit: int) -> list[Row]:
        terms = any_of(
            Query.boost_query(Query.term_query(self._schema, field, stem, "freq"), boost)
            for (field, stem), boost in boosts.items()
        )
        passing = Query.const_score_query(translate(condition, self._schema), 0.0)
        query = Query.boolean_query([(Occur.Must, passing), (Occur.Should, terms)])
        searcher = self._searcher()
        with self._errors("read", condition):
            hits = searcher.search(query, min(limit, searcher.num_docs + 1), count=False).hits

            def read(start: int) -> list[Row]:
                return [_row(searcher.doc(address), fields) for _, address in hits[start::_READERS]]

            with ThreadPoolExecutor(_READERS, "read") as readers:
                return list(chain.from_iterable(readers.map(read, range(_READERS))))

    def _count(self, condition: Node) -> int:
        searcher, query = self._searcher(), translate(condition, self._schema)
        with self._errors("read", condition):
            return _count(searcher, query)

    def _frequencies(self, stems: Sequence[str]) -> list[int]:
        searcher = self._searcher()
        live = searcher.num_docs / max(self._listed, 1)

        def frequency(stem: str) -> int:
            # Tantivy's own figure includes replaced records until their segment is merged.
            if (listed := searcher.doc_freq("stems", stem)) > _COUNTED_RECORDS or live == 1:
                return round(listed * live)
            return _count(searcher, Query.term_query(self._schema, "stems", stem, "basic"))

        return list(map(frequency, stems))

    def _totals(self) -> tuple[int, dict[str, int]]:
        searcher = self._searcher()
        sums = searcher.aggregate(
            Query.all_query(), {size: {"sum": {"field": size}} for size in stored_fields.SIZES}
        )
        return searcher.num_docs, {size: round(sums[size]["value"] or 0) for size in stored_fields.SIZES}

    def _coverage(self) -> dict[str, int]:
        live = Query.boolean_query([(Occur.Must, Query.all_query())])
        return {value: n for value, n in self._searcher().terms_with_prefix("coverage", "", live) if n}

    def _searcher(self) -> tantivy.Searcher:
        """Tantivy's own watcher notices a commit only after a while, so every call looks for itself."""
        with self._errors("read"), self._guard:
            if (commit := (self._folder / _INDEX / "meta.json").read_bytes()) != self._commit:
                self._index.reload()
                self._commit = commit
                self._listed = sum(segment["max_doc"] for segment in json.loads(commit)["segments"])
            return self._index.searcher()

    @contextmanager
    def _writer(self) -> Iterator[tantivy.IndexWriter]:
        """One transaction. Tantivy's own `with` would commit half of one after an interrupt."""
        with self.writing():
            with self._errors("written"):
                writer = self._index.writer(_HEAP_BYTES, num_threads=1)
                writer.garbage_collect_files()  # what a killed writer left behind
            try:
                yield writer
                with self._errors("written"):
                    writer.commit()
            finally:
                with self._errors("written"):
                    writer.wait_merging_threads()

    def _create(self, allowed: bool) -> None:
        """The index takes its name last, so a folder is either a whole store or none."""
        if self._folder.is_file():
            raise StoreError(f"{self._folder} is a file; give --store a folder.")
        ours = (_MARKER, _LOCK, _INDEX, _UNFINISHED, "lost+found")
        if any(p.name not in ours and not p.name.startswith(".") for p in self._folder.glob("*")):
            raise StoreError(
                f"{self._folder} holds other files and no claimrank store; give an empty folder."
            )
        if not allowed:
            raise EmptyStoreError(
                f"The store at {self._folder} is empty; add patents with `claimrank index`."
            )
        with self.writing():
            if not (self._folder / _INDEX).exists():
                unfinished = self._folder / _UNFINISHED
                shutil.rmtree(unfinished, ignore_errors=True)
                unfinished.mkdir()
                tantivy.Index(_schema(), str(unfinished)).config_reader("manual")
                with (self._folder / _MARKER).open("w") as marker:
                    json.dump({"format_version": stored_fields.FORMAT_VERSION}, marker)
                    marker.flush()
                    os.fsync(marker.fileno())
                unfinished.rename(self._folder / _INDEX)

    @contextmanager
    def _errors(self, action: str, condition: Node = EVERYTHING) -> Iterator[None]:
        try:
            yield
        except TimeoutError as error:
            raise StoreUnavailableError(
                f"Another process is writing to {self._folder}; try again when it has finished."
            ) from error
        except (OSError, ValueError) as error:
            cause = " ".join(str(error).split())
            if "max expansions" in cause:
                raise too_broad(condition) from error
            if "Worker thread failed" in cause:  # Tantivy keeps the cause to itself
                free = shutil.disk_usage(self._folder).free
                cause = f"the disk refused a write, with {free // 10**6:,} MB free. Make room and rerun."
            raise StoreError(f"The store at {self._folder} cannot be {action}: {cause}") from error


def _schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    for name in stored_fields.EXACT:
        is_id = name == "id"
        builder.add_text_field(name, stored=is_id, fast=is_id, tokenizer_name="raw", index_option="basic")
    for name in stored_fields.WORDS:
        builder.add_text_field(name, tokenizer_name="whitespace")
    for name in stored_fields.STEMS:
        builder.add_text_field(name, tokenizer_name="whitespace", index_option="freq")
    for name in stored_fields.DATES + stored_fields.SIZES:
        builder.add_integer_field(name, fast=True)
    for name in stored_fields.STORED:
        builder.add_bytes_field(name, stored=True)
    return builder.build()


def _document(row: Row) -> tantivy.Document:
    document = tantivy.Document()
    add: dict[type, Callable[[str, Any], None]] = {
        str: document.add_text,
        int: document.add_integer,
        bytes: document.add_bytes,
    }
    for name, values in row.items():
        for value in values if isinstance(values, list) else [values]:
            add[type(value)](name, value)
    return document


def _row(document: tantivy.Document, fields: Sequence[str]) -> Row:
    return {name: document.get_first(name) for name in ("id", *fields)}


def _count(searcher: tantivy.Searcher, query: Query) -> int:
    return int(searcher.search(query, 1).count)  # type: ignore[attr-defined]
