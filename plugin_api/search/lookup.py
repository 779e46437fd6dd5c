"""Which stored publication a typed number means."""

from datetime import date

from indexer.errors import NotFoundError
from indexer.query.tree import Has
from indexer.records.numbers import without_kind
from indexer.stores.protocol import Filters, Stored, StoreReader


def publications(id: str, store: StoreReader) -> list[Stored]:
    """What a number stands for. The earliest publication with text comes first: it is the best prior art."""
    found = store.get(store.resolve([id]).get(id, [])).values()
    if not found:
        raise NotFoundError(f"{id} is not in the store. {_nearest(id, store)}")
    return sorted(found, key=lambda s: (not s.pieces, s.patent.published or date.max, s.patent.id))


def look_up(id: str, store: StoreReader) -> Stored:
    """The publication that a number means, with or without its kind code."""
    return publications(id, store)[0]


def _nearest(id: str, store: StoreReader) -> str:
    """Another kind of the same number, or a later publication of the same application."""
    same_number = Filters(keywords=Has("number", (without_kind(id),)))
    others = [candidate.record.id for candidate in store.matches(None, same_number, 5).candidates]
    return f"Did you mean {' or '.join(others)}?" if others else "Index it first."
