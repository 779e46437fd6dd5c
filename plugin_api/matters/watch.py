"""Running a matter's watched searches on what the store has gained or changed."""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import cache, partial

from indexer.errors import InputError, NotFoundError
from indexer.stores.protocol import Filters
from plugin_api.actor import refuse_assistant
from plugin_api.api.matters import LastWatch, NewHit, WatchReport
from plugin_api.api.search import Hit, SearchRequest, SearchResult
from plugin_api.embedding import embed_imported
from plugin_api.matters import database, progress
from plugin_api.matters.history import number_of, runnable
from plugin_api.matters.names import SearchNames
from plugin_api.resources import Resources
from plugin_api.search.running import result_of

MAX_NEW_HITS = 5_000
LEAST_COSINE = 0.35
"""A new record that the model did not read is reported if it is so near in meaning."""


def run(
    matter: str, resources: Resources, show: Callable[[WatchReport, NewHit], None] | None = None
) -> list[WatchReport]:
    """Runs the watched searches, and gives the hits that no earlier run gave. `show` gets each in turn."""
    refuse_assistant()  # A hit that it was told of would never be reported to the person.
    reports = _unreported(matter, resources)
    for report in reports:
        if not show:
            _note_reported(matter, report.search, report.hits)
            continue
        for hit in report.hits:
            # One at a time, so that a crash repeats at most the hit that it interrupts.
            show(report, hit)
            _note_reported(matter, report.search, [hit])
    return reports


def _unreported(matter: str, resources: Resources) -> list[WatchReport]:
    """A hit comes again with each run until it is noted as reported."""
    with database.reading(matter) as entries:
        watched = [name for (name,), on in entries.of_kind("watched").items() if on]
    watch = _Watch(matter, resources)
    problems = {name: watch.run(name) for name in sorted(watched, key=number_of)}
    with database.reading(matter) as entries:
        states = entries.of_kind("reported")
        due = {key: hit for key, hit in entries.of_kind("new").items() if states.get(key) == "due"}
    return [
        WatchReport(search=name, hits=[hit for key, hit in due.items() if key[0] == name], problem=problem)
        for name, problem in problems.items()
    ]


def _note_reported(matter: str, search: str, hits: Sequence[NewHit]) -> None:
    with database.writing(matter) as entries:
        for hit in hits:
            entries.put(("reported", search, hit.id), "done")


class _Watch:
    def __init__(self, matter: str, resources: Resources) -> None:
        self._matter, self._resources = matter, resources
        self._store = progress.store_name(resources.settings.store)
        self._hits = cache(self._search)

    def run(self, name: str) -> str | None:
        """Saves the search's new hits with how far it has looked, in one step. Gives what stopped it."""
        try:
            seen = progress.as_of_now(self._resources.store)
            since = self._since(name)
            unembedded = self._embed_new(name, since)
            hits = self._hits(name, since)
        except (InputError, NotFoundError) as error:
            return str(error)
        with database.writing(self._matter) as entries:
            marked = (row.key[1] for row in entries.since(0, ["mark"]) if not row.suggested)
            known = {*runnable(entries, name)[0].hits, *marked}
            for hit in hits:
                if hit.id not in known and not entries.get("reported", name, hit.id):
                    new = NewHit.model_validate(dict(hit) | {"found": seen.started})
                    entries.put(("new", name, hit.id), new.model_dump(mode="json"))
                    entries.put(("reported", name, hit.id), "due")
            if not unembedded:
                entries.put(("last_watch", name, self._store), seen.model_dump(mode="json"))
        return f"Only the words of new records were searched. {unembedded[0]}" if unembedded else None

    def _embed_new(self, name: str, since: datetime) -> list[str]:
        """A foreign record that has no vector yet would be passed over for good. Gives what failed."""
        with database.reading(self._matter) as entries:
            _, request = runnable(entries, name)
        ids = self._resources.store.ids(Filters(added_since=since)) if request.reranks else []
        return embed_imported(self._resources, ids) if ids else []

    def _since(self, name: str) -> datetime:
        with database.reading(self._matter) as entries:
            first_run, stored = runnable(entries, name)[0].at, entries.get("last_watch", name, self._store)
        if not stored:
            return first_run
        return progress.unseen_from(LastWatch.model_validate(stored), first_run, self._resources.store)

    def _search(self, name: str, since: datetime) -> list[Hit]:
        if not progress.added_since(self._resources.store, since):
            return []
        with database.reading(self._matter) as entries:
            saved, request = runnable(entries, name, for_watch=True)

        def new_hits_of(other: str) -> list[str]:
            is_earlier = number_of(other) < number_of(name)
            return [hit.id for hit in self._hits(other, since)] if is_earlier else []

        names = SearchNames(self._matter, self._resources.store, new_hits_of)
        search = partial(result_of, resources=self._resources, searches=names)
        result = search(_on_new(request, since))
        if request.has_text:
            return _worth_reading(result.hits, request, max(request.page_end, len(saved.hits)), search)
        if result.matched > MAX_NEW_HITS:
            raise InputError(
                f"It matches {result.matched:,} new records; the limit is {MAX_NEW_HITS:,}. "
                "Watch a narrower search."
            )
        return result.hits


def _on_new(request: SearchRequest, since: datetime) -> SearchRequest:
    """A family's new member is news too, so families are not collapsed."""
    fields = request.model_dump(exclude_defaults=True, exclude={"offset", "sort", "facets", "exact"})
    if request.has_text:
        top = request.candidate_limit or MAX_NEW_HITS
    else:
        top, fields["candidates"] = MAX_NEW_HITS, None
    return SearchRequest(**fields | {"added_since": since, "collapse": False, "top": min(top, MAX_NEW_HITS)})


def _worth_reading(
    hits: list[Hit], request: SearchRequest, top: int, search: Callable[[SearchRequest], SearchResult]
) -> list[Hit]:
    """Nearly every new record shares a word with a claim, so those of a ranked search are sifted.

    `top` is how many hits the search has shown.
    """

    def promising(hit: Hit) -> bool:
        if hit.match:
            return hit.match != "distant"
        if hit.scores.embedding is None:
            return hit.rank <= top
        return hit.scores.embedding >= LEAST_COSINE

    shown: set[str] = set()
    if not all(map(promising, hits[:top])):
        # Some relevant documents are rated distant. They still rank well against the whole store.
        today = search(request.model_copy(update={"offset": 0, "top": top, "sort": "relevance"}))
        shown = {id for hit in today.hits for id in (hit.id, *(member.id for member in hit.family))}
    return [hit for hit in hits if promising(hit) or hit.id in shown]
