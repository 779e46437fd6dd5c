"""Completing a mark with its document's title and relatives, whichever way the mark arrives.

A search from the marked documents leaves out their relatives too. So a mark holds the relatives that were
shown with its hit, and none that came later. Only a document that the matter has not shown gets the store's.
"""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

from pydantic import ValidationError

from indexer.errors import StoreError
from indexer.stores.reading import StoreReader
from plugin_api.api.matters import MAX_RELATIVES, EntryKey, Mark
from plugin_api.api.search import SearchResult
from plugin_api.matters import database


def completed(
    matter: str, changes: Sequence[tuple[EntryKey, Any]], open_store: Callable[[], StoreReader]
) -> list[tuple[EntryKey, Any]]:
    """The changes, with what each mark among them leaves out filled in. What the caller gives stays."""
    documents = {key[1] for key, value in changes if _is_incomplete_mark(key, value)}
    if not documents:
        return list(changes)
    known = known_documents(matter, documents)
    if unknown := sorted(documents - known.keys()):
        known |= _from_store(unknown, open_store)
    return [
        (key, known.get(key[1], {}) | value if _is_incomplete_mark(key, value) else value)
        for key, value in changes
    ]


def known_documents(matter: str, documents: Collection[str]) -> dict[str, dict[str, Any]]:
    """The title and relatives of those that the matter knows: from the mark, or else as last shown."""
    with database.reading(matter) as entries:
        new, marks = entries.of_kind("new"), entries.of_kind("mark")
        results = entries.holding("result", documents)
    known = {document: {"title": hit["title"]} for (_, document), hit in new.items()}
    for result in results:
        with suppress(ValidationError):  # an earlier release wrote it
            for hit in SearchResult.model_validate(result.value).hits:
                known[hit.id] = {"title": hit.title, "family": [member.id for member in hit.family]}
    for (document,), mark in marks.items():
        known[document] = {"title": mark["title"], "family": mark["family"]}
    return known


def _is_incomplete_mark(key: EntryKey, value: Any) -> bool:
    is_mark = key[0] == "mark" and len(key) == 2 and isinstance(value, dict)
    return is_mark and value.keys() < Mark.model_fields.keys()


def _from_store(ids: Sequence[str], open_store: Callable[[], StoreReader]) -> dict[str, dict[str, Any]]:
    """A mark is worth more than its title, so it is saved even if the store cannot give one."""
    found = {}
    with suppress(StoreError):
        records = [head.record for head in open_store().heads(ids).values()]
        for record, family in zip(records, open_store().families(records), strict=True):
            relatives = [member.id for member in family if member.id != record.id]
            found[record.id] = {"title": record.title, "family": relatives[:MAX_RELATIVES]}
    return found
