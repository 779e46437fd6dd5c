"""Which of a store's new records are hits of a matter's search. It can be asked a part at a time."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime
from functools import cache
from typing import TypeVar

from indexer.stores.conditions import among
from indexer.stores.protocol import Filters
from plugin_api.api.matters import NewHit
from plugin_api.api.search import SearchRequest
from plugin_api.context import admit_search
from plugin_api.embedding import embed_imported
from plugin_api.matters import database
from plugin_api.matters.history import number_of, runnable
from plugin_api.matters.names import SearchNames
from plugin_api.resources import Resources
from plugin_api.search import cost
from plugin_api.search.candidate import Candidate
from plugin_api.search.prefilter import as_candidates
from plugin_api.search.running import result_of
from plugin_api.search.screening import screened
from plugin_api.search.search import Search

PART, PART_TO_READ = 1000, 10
"""How many records are searched at once: by words alone, and where the model reads them."""
LEAST_COSINE = 0.35
"""A new record that the model cannot read is reported if it is so near in meaning."""

T = TypeVar("T")
Ids = tuple[str, ...]


class News:
    """Among the records that the store has gained or changed since one moment."""

    def __init__(self, matter: str, resources: Resources, since: datetime) -> None:
        self._matter, self._resources, self._since = matter, resources, since
        self._store = resources.store
        self._asked, self._shown, self.hits = (
            cache(self._as_asked),
            cache(self._shown_today),
            cache(self._hits),
        )

    def candidates(self, name: str) -> tuple[list[str], int]:
        """The records that may be hits of this search, in the order of their ids, and the size of a part."""
        ranked: list[str] = []

        def note(other: str) -> Ids:
            ranked.append(other)
            return ()

        request = self._on_new(name)
        filters = Search(request, self._store, SearchNames(self._matter, self._store, note)).filters
        if ranked:  # Their hits are known only once the records have been read.
            filters = Filters(added_since=self._since)
        admit_search(cost.of_matching(0, filters.keywords, self._store))
        return sorted(self._store.ids(filters)), PART_TO_READ if ranked or request.reranks else PART

    def _hits(self, name: str, ids: Ids) -> list[NewHit]:
        search = Search(self._on_new(name), self._store, self._names(name, ids))
        heads = self._store.matches(None, among(search.filters, ids), len(ids)).heads
        found, request = as_candidates(heads, None, search), search.request
        if request.reranks:
            found = [one for part in parts(found, PART_TO_READ) for one in self._screened(part, search)]
        if request.has_text:
            # Some relevant documents are rated distant. They still rank well against the whole store.
            found = [one for one in found if _is_promising(one) or one.id in self._shown(name)]
        return list({one.id: _as_hit(one) for one in sorted(found, key=_closeness)}.values())

    def _screened(self, candidates: Sequence[Candidate], search: Search) -> list[Candidate]:
        # A vector that cannot be kept is made for this search alone, so a failure here loses nothing.
        embed_imported(self._resources, [one.id for one in candidates])
        return screened(candidates, search, self._resources)

    def _shown_today(self, name: str) -> set[str]:
        """As many hits as the search has shown: of the whole store or, with no model, of the new records."""
        request, top = self._asked(name)
        if request.reranks:
            names = self._names(name, ())
        else:
            new = tuple(self._store.ids(Filters(added_since=self._since)))
            request, names = self._on_new(name), self._names(name, new)
        first_page = {"offset": 0, "top": top, "sort": "relevance", "facets": False}
        hits = result_of(request.model_copy(update=first_page), self._resources, names).hits
        return {id for hit in hits for id in (hit.id, *(member.id for member in hit.family))}

    def _as_asked(self, name: str) -> tuple[SearchRequest, int]:
        with database.reading(self._matter) as entries:
            saved, request = runnable(entries, name, for_watch=True)
        return request, max(request.page_end, len(saved.hits))

    def _on_new(self, name: str) -> SearchRequest:
        """A family's new member is news too, so families are not collapsed."""
        return self._asked(name)[0].model_copy(update={"added_since": self._since, "collapse": False})

    def _names(self, name: str, ids: Ids) -> SearchNames:
        """In its keywords, an earlier ranked search also stands for its hits among these records."""

        def new_hits(other: str) -> list[str]:
            return (
                [hit.id for hit in self.hits(other, ids)]
                if ids and number_of(other) < number_of(name)
                else []
            )

        return SearchNames(self._matter, self._store, new_hits)


def parts(items: Sequence[T], size: int) -> Iterator[tuple[T, ...]]:
    return (tuple(items[start : start + size]) for start in range(0, len(items), size))


def _is_promising(one: Candidate) -> bool:
    return one.match != "distant" if one.match else one.scores.get("embedding", 0) >= LEAST_COSINE


def _closeness(one: Candidate) -> int:
    """Of a record's labels for several claims, the closest comes last, and so counts."""
    return ("distant", None, "related", "close").index(one.match)


def _as_hit(one: Candidate) -> NewHit:
    facts = one.record.model_dump(include={"id", "title", "applicants", "published"})
    return NewHit(**facts, art=one.art.label if one.art else None, match=one.match, found=datetime.now(UTC))
