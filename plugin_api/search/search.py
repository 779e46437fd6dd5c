"""A search: a request, with its subject and its filters looked up in the store."""

from indexer.query import Searches, parse
from indexer.stores.protocol import Filters, Sort
from indexer.stores.reading import StoreReader
from plugin_api.api.search import SearchRequest
from plugin_api.search.subject import resolve_search_subject
from plugin_api.search.texts import StoredTexts


class Search:
    def __init__(self, request: SearchRequest, store: StoreReader, searches: Searches | None = None) -> None:
        self.request, self.store, self.texts = request, store, StoredTexts(store)
        self.subject = subject = resolve_search_subject(request, store)
        keywords = parse(request.query, searches) if request.query else None
        within, self.not_in_store = _as_stored(request.within or [], store)
        excluded, _ = _as_stored(request.exclude, store)
        own = [subject.patent, *subject.family] if subject.patent else []
        if not subject.has_own_text:  # the nearest to a document are its own relatives
            own += [member for family in store.families(subject.liked) for member in family]
        self.filters = Filters(
            keywords=keywords,
            ipc=tuple(request.ipc),
            cpc=tuple(request.cpc),
            before=subject.cutoff.before if subject.cutoff else None,
            published_only=request.published_only,
            added_since=request.added_since,
            within=None if request.within is None else within,
            exclude=(*excluded, *(record.id for record in (*own, *subject.against, *subject.liked))),
        )

    @property
    def engine_sort(self) -> Sort:
        return self.request.sort if self.request.sorts_all_matches else "relevance"


def _as_stored(ids: list[str], store: StoreReader) -> tuple[tuple[str, ...], list[str]]:
    """Each typed number as the store has it, which may be with another kind code; and those that it lacks."""
    stored = store.resolve(ids) if ids else {}
    spelt = dict.fromkeys(one for id in ids for one in stored.get(id, [id]))
    return tuple(spelt), [id for id in dict.fromkeys(ids) if id not in stored]
