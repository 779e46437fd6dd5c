"""Searching inside a matter, which gives each search a number and keeps it."""

from collections.abc import Callable, Sequence
from datetime import UTC, datetime

from pydantic import ValidationError

from indexer.errors import InputError, NotFoundError
from indexer.query import parse
from indexer.stores.conditions import among, narrowed
from indexer.stores.protocol import Filters
from indexer.stores.reading import StoreReader
from plugin_api.actor import current_actor, is_assistant
from plugin_api.api.matters import NumberedResult, SavedSearch
from plugin_api.api.record import shown_ids
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.context import admit_search, check
from plugin_api.matters import database, progress
from plugin_api.matters.history import number_of, runnable
from plugin_api.matters.names import SearchNames
from plugin_api.matters.scope import inherited_by, other_claim_warnings
from plugin_api.matters.table import Entries
from plugin_api.resources import Resources
from plugin_api.search import cost
from plugin_api.search.running import result_of
from plugin_api.search.search import Search
from reranker.errors import CancelledError

MAX_SEARCHES = 5_000
RESULT_BYTES = database.MAX_BYTES // 2
"""The room for results with their passages. Beyond it, the oldest searches keep only their hits' numbers."""
MOST_HITS_KEPT = 200
"""A longer result is not kept, since a matter would soon be full of them."""
_LISTED_FOR_COUNTS = 20_000

PRESENTATION = {"top", "offset", "sort", "facets", "candidates", "score", "budget", "exhaustive", "exact"}
"""The fields of a request that change how its matches are shown, but not what is searched for."""


def search(
    matter: str,
    request: SearchRequest,
    resources: Resources,
    continues: str | None = None,
    show: Callable[[NumberedResult], None] | None = None,
) -> NumberedResult:
    """`show` gets each result before the last. A search that is stopped stays in the record as unfinished."""
    record = _Recorder(matter, request, resources, continues)
    keep_and_show = (lambda result: show(record.keep(result))) if show else None
    asked = record.inherited.added_to(request)
    try:
        return record.keep(result_of(asked, resources, record.names, keep_and_show))
    except CancelledError:
        record.keep_as_stopped()
        raise


def narrowed_counts(matter: str, name: str, keywords: Sequence[str], store: StoreReader) -> list[int]:
    with database.reading(matter) as entries:
        _, request = runnable(entries, name)
    filters = Search(request, store, SearchNames(matter, store)).filters
    admit_search(cost.of_matching(0, filters.keywords, store))
    if filters.keywords and store.count(filters) <= _LISTED_FOR_COUNTS:
        filters = among(Filters(), store.ids(filters))  # A proximity is slow, and so is run only here.
    counts = []
    for further in keywords:
        check()
        counts.append(store.count(narrowed(filters, parse(further))))
    return counts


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
        self, matter: str, request: SearchRequest, resources: Resources, continues: str | None
    ) -> None:
        self._matter, self._request = matter, request
        earlier, store = _same_search(matter, continues, request), resources.store
        self.inherited, self._warnings = (
            (earlier.inherited, []) if earlier else inherited_by(request, matter, store)
        )
        self._warnings += [] if earlier else other_claim_warnings(request, matter)
        self.names = SearchNames(matter, store)
        dates_records = not resources.settings.store_fields  # An index of the user's own does not.
        # What a grown store gives is another search, which needs its own number and time.
        is_outdated = earlier and dates_records and progress.added_since(store, earlier.at)
        self._name = continues if earlier and not is_outdated else None
        self._store = progress.store_name(resources.settings.store)
        self._seen = progress.as_of_now(store) if dates_records and not self._name else None
        self._unkept: NumberedResult | None = None
        self._started = self._seen.started if self._seen else datetime.now(UTC)

    def keep(self, result: SearchResult) -> NumberedResult:
        # A search that is named keeps its date, which may hide more than this one's.
        limits = [f"{name} {date}" for name, date in self.names.dates.items() if date not in result.filters]
        result = result.model_copy(update={"filters": [*result.filters, *limits]})
        shown = dict(result) | {
            "warnings": [*self._warnings, *result.warnings],
            "presentation": self._request.model_dump(mode="json", include=PRESENTATION),
        }
        if self._name and not result.final:
            self._unkept = NumberedResult(**shown, search=self._name)
            return self._unkept
        with database.writing(self._matter) as entries:
            stored = entries.get("search", self._name) if self._name else None
            if self._name and not stored:
                raise InputError(f"{self._name} was deleted while it ran.")
            if not self._name:
                self._name = _next_name(entries)
                seen = self._seen and self._seen.model_dump(mode="json")
                entries.put(("last_watch", self._name, self._store), seen)
            if (logged := self._logged(result, stored)) != stored:
                entries.put(("search", self._name), logged)
            numbered = NumberedResult(**shown, search=self._name)
            _keep_result(entries, numbered)
        return numbered

    def keep_as_stopped(self) -> None:
        """What was shown last stays, unless the search had finished before."""
        if self._unkept:
            with database.writing(self._matter) as entries:
                if (saved := entries.get("search", self._unkept.search)) and not saved["final"]:
                    _keep_result(entries, self._unkept)

    def _logged(self, result: SearchResult, stored: dict[str, object] | None) -> dict[str, object]:
        """The record of a finished search stays as it is. A further page only adds the hits that it shows."""
        earlier = SavedSearch.model_validate(stored) if stored else None
        hits = [*(earlier.hits if earlier else ()), *(shown_ids(result) if result.final else ())]
        hits = list(dict.fromkeys(hits))
        if earlier and earlier.final:
            return SavedSearch(**dict(earlier) | {"hits": hits}).model_dump(mode="json")
        at, by = (earlier.at, earlier.by) if earlier else (self._started, current_actor().name)
        asked = {"request": self._request, "inherited": self.inherited}
        return SavedSearch.of(result, name=self._name, at=at, by=by, hits=hits, **asked).model_dump(
            mode="json"
        )


def _same_search(matter: str, name: str | None, request: SearchRequest) -> SavedSearch | None:
    """The search of this name, if the request only asks for another page, order or depth of it."""
    with database.reading(matter) as entries:
        stored = entries.get("search", name) if name else None
    saved = SavedSearch.model_validate(stored) if stored else None
    if saved and current_actor().is_assistant and not is_assistant(saved.by):
        return None  # It would add to the hits that the person is taken to have seen.
    asked = saved and saved.request and saved.request.model_dump(exclude=PRESENTATION)
    return saved if asked == request.model_dump(exclude=PRESENTATION) else None


def _next_name(entries: Entries) -> str:
    """The number of a deleted search is not used again."""
    last = max((number_of(name) for _, name in entries.keys_of("search", ever=True)), default=0)
    if last >= MAX_SEARCHES:
        raise InputError(f"A matter holds at most {MAX_SEARCHES:,} searches. Go on in a new one.")
    return f"S{last + 1}"


def _keep_result(entries: Entries, result: NumberedResult) -> None:
    kept = result.model_dump(mode="json") if len(result.hits) <= MOST_HITS_KEPT else None
    entries.put(("result", result.search), kept)
    if entries.size < (room := RESULT_BYTES):
        return
    for key, size in reversed(entries.sizes_of("result").items()):
        if (room := room - size) < 0:
            entries.put(key, None)
