"""Searching inside a matter, which gives each search a number and keeps it."""

from collections.abc import Callable
from datetime import UTC, datetime

from pydantic import ValidationError

from indexer.errors import InputError, NotFoundError
from plugin_api.api.matters import NumberedResult, SavedSearch
from plugin_api.api.record import shown_ids
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.matters import database, progress
from plugin_api.matters.database import Entries
from plugin_api.matters.history import number_of
from plugin_api.matters.names import SearchNames
from plugin_api.searcher import Searcher

MAX_SEARCHES = 5_000
RESULTS_KEPT = 20
MOST_HITS_KEPT = 200
"""A longer result is not kept, since a matter would soon be full of them."""

PRESENTATION = {"top", "offset", "sort", "facets", "candidates", "score", "budget", "exhaustive", "exact"}
"""The fields of a request that change how its matches are shown, but not what is searched for."""


def search(
    matter: str,
    request: SearchRequest,
    searcher: Searcher,
    continues: str | None = None,
    show: Callable[[NumberedResult], None] | None = None,
) -> NumberedResult:
    """`show` gets each result before the last. A search that is stopped stays in the record as unfinished."""
    record = _Recorder(matter, request, searcher, continues)
    keep_and_show = (lambda result: show(record.keep(result))) if show else None
    return record.keep(
        searcher.search(request, searches=SearchNames(matter, searcher.store), show=keep_and_show)
    )


def last_result(matter: str, name: str) -> NumberedResult:
    with database.reading(matter) as entries:
        result = entries.get("result", name) or {}
    try:
        return NumberedResult.model_validate(result | {"search": name})
    except ValidationError:  # none is kept, or an earlier release wrote it
        raise NotFoundError(f"The result of {name} is not kept. Run it again.") from None


class _Recorder:
    """Writes one search into its matter: its first result, to get a number, and its last."""

    def __init__(
        self, matter: str, request: SearchRequest, searcher: Searcher, continues: str | None
    ) -> None:
        self._matter, self._request = matter, request
        with database.reading(matter) as entries:
            earlier = entries.get("search", continues) if continues else None
        asked = earlier and SavedSearch.model_validate(earlier).request
        same = asked and asked.model_dump(exclude=PRESENTATION) == request.model_dump(exclude=PRESENTATION)
        self._name = continues if same else None
        self._store = progress.store_name(searcher.settings.store)
        # A further page has its mark already. An index of the user's own does not date its records.
        needs_mark = not (self._name or searcher.settings.store_fields)
        self._seen = progress.as_of_now(searcher.store) if needs_mark else None
        self._started = self._seen.started if self._seen else datetime.now(UTC)

    def keep(self, result: SearchResult) -> NumberedResult:
        if result.final or not self._name:
            with database.writing(self._matter) as entries:
                if not self._name:
                    self._name = _next_name(entries)
                    seen = self._seen and self._seen.model_dump(mode="json")
                    entries.put(("last_watch", self._name, self._store), seen)
                saved = self._saved(result, entries.get("search", self._name))
                entries.put(("search", self._name), saved.model_dump(mode="json"))
                _keep_result(entries, self._name, result)
        return NumberedResult(**dict(result), search=self._name)

    def _saved(self, result: SearchResult, stored: object) -> SavedSearch:
        earlier = SavedSearch.model_validate(stored) if stored else None
        hits = [*(earlier.hits if earlier else ()), *(shown_ids(result) if result.final else ())]
        logged = {"at": earlier.at if earlier else self._started, "hits": list(dict.fromkeys(hits))}
        if earlier and earlier.final:  # The counts belong to that time, and the store may have changed since.
            logged |= earlier.model_dump(include={"matched", "matched_more", "without_vector"})
        return SavedSearch.of(result, name=self._name, request=self._request, **logged)


def _next_name(entries: Entries) -> str:
    last = max((number_of(name) for _, name in entries.keys_of("search")), default=0)
    if last >= MAX_SEARCHES:
        raise InputError(f"A matter holds at most {MAX_SEARCHES:,} searches. Go on in a new one.")
    return f"S{last + 1}"


def _keep_result(entries: Entries, name: str, result: SearchResult) -> None:
    kept = result.model_dump(mode="json") if len(result.hits) <= MOST_HITS_KEPT else None
    entries.put(("result", name), kept)
    for key in entries.keys_of("result")[:-RESULTS_KEPT]:
        entries.put(key, None)
