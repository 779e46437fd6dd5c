"""The store that needs no server: a Tantivy index in a folder."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

from indexer.query.tree import Has
from indexer.records.patent import Patent
from indexer.stores.embedded.documents import for_tantivy, to_document
from indexer.stores.embedded.reader import EmbeddedReader
from indexer.stores.protocol import Merge, Prepared, Written
from indexer.stores.writing import Batch, Store


class EmbeddedStore(EmbeddedReader, Store):
    @staticmethod
    def prepare(patent: Patent) -> Prepared:
        try:
            return Prepared(patent, to_document(patent))
        except ValueError:  # writing it will say why
            return Prepared(patent, None)

    def write(self, records: Sequence[Patent | Prepared], merge: Merge | None = None) -> list[Written]:
        batch = Batch(records, merge, to_document)
        with self._folder.writer() as writer:
            existing = set(self._ids(Has("id", tuple(batch.ids))))
            for id in batch.ids:
                stored = self.get([id])[id] if id in existing else None
                if document := batch.document(id, stored):
                    with self._folder.errors("written"):
                        if stored:
                            writer.delete_documents_by_term("id", id)
                        writer.add_document(for_tantivy(document))
        self._forget_vectors(batch.outdated)
        return batch.outcomes()

    def delete(self, ids: Sequence[str]) -> int:
        with self._folder.writer() as writer:
            existing = self._ids(Has("id", tuple(ids)))
            for id in existing:
                writer.delete_documents_by_term("id", id)
        self._forget_deleted(existing)
        return len(existing)

    def writing(self, wait: float | None = None) -> AbstractContextManager[None]:
        return self._folder.locked(wait)

    def importing(self) -> AbstractContextManager[None]:
        return nullcontext()
