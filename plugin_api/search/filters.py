"""A request's filters, as the store takes them and in words."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

from indexer.query.tree import And, Node
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.api.search import SearchRequest
from plugin_api.search.subject import Subject

Searches = Callable[[str], Node | None]
"""Gives the condition of a matter's earlier search by its name, such as S1."""


def requested_filters(request: SearchRequest, searches: Searches | None = None) -> Filters:
    """What the request itself says. It needs no store."""
    keywords = None
    if request.query:
        from indexer.query import parse

        keywords = parse(request.query, searches)
    return Filters(
        keywords=keywords,
        ipc=tuple(request.ipc),
        cpc=tuple(request.cpc),
        before=request.before,
        published_only=request.published_only,
        added_since=request.added_since,
        within=None if request.within is None else tuple(request.within),
        exclude=tuple(request.exclude),
    )


def search_filters(
    request: SearchRequest, subject: Subject, store: StoreReader, searches: Searches | None
) -> Filters:
    """With the searched patent's date, and without the records that the search starts from."""
    own = [subject.patent, *subject.family] if subject.patent else []
    return replace(
        requested_filters(request, searches),
        before=subject.cutoff.before if subject.cutoff else None,
        within=None if request.within is None else _with_stored(request.within, store),
        exclude=(*_with_stored(request.exclude, store), *(record.id for record in (*own, *subject.liked))),
    )


def _with_stored(ids: list[str], store: StoreReader) -> tuple[str, ...]:
    """Each typed number as the store has it, which may be with another kind code."""
    stored = store.resolve(ids) if ids else {}
    return tuple(dict.fromkeys(one for id in ids for one in stored.get(id, [id])))


def narrowed(filters: Filters, *conditions: Node) -> Filters:
    return replace(filters, keywords=And((*filter(None, [filters.keywords]), *conditions)))


def in_words(request: SearchRequest, subject: Subject) -> list[str]:
    before: date | None = subject.cutoff.before if subject.cutoff else None
    named = {
        "IPC": " or ".join(request.ipc),
        "CPC": " or ".join(request.cpc),
        "published before" if request.published_only else "before": before,
        "added since": request.added_since,
        "within": request.within is not None and f"a list of {len(request.within):,}",
        "like": ", ".join(request.like),
        "without": listed(request.exclude),
        "without the family of": subject.patent and subject.patent.id,
    }
    return [f"{name} {value}" for name, value in named.items() if value]


def listed(ids: list[str], most: int = 20) -> str:
    return ", ".join(ids[:most]) + (f" and {len(ids) - most:,} more" if ids[most:] else "")
