"""Running a matter's watched searches on what the store has gained or changed, a part at a time."""

from collections.abc import Callable, Sequence
from functools import cache, partial

from indexer.errors import InputError, NotFoundError
from plugin_api.actor import refuse_assistant
from plugin_api.api.matters import LastWatch, NewHit, WatchReport
from plugin_api.context import share_of_time_used
from plugin_api.matters import database, progress
from plugin_api.matters.history import history, number_of, runnable
from plugin_api.matters.news import News, parts
from plugin_api.matters.table import Entries
from plugin_api.resources import Resources
from reranker.errors import ModelError

TIME_FOR_PARTS = 0.5
"""After this share of a server's deadline, no further part starts."""
ROOM_FOR_HITS = 0.9
"""The share of a matter that a watch may fill, so that the searcher's own work can still be saved."""


def run(
    matter: str, resources: Resources, show: Callable[[WatchReport, NewHit], None] | None = None
) -> list[WatchReport]:
    """Runs the watched searches, and gives the hits that no earlier run gave. `show` gets each in turn."""
    refuse_assistant()  # A hit that it was told of would never be reported to the person.
    watch, reports = _Watch(matter, resources), []
    for name in _watched(matter):
        reports.append(report := watch.report(name))
        if show:
            for hit in report.hits:
                # One at a time, so that a crash repeats at most the hit that it interrupts.
                show(report, hit)
                _note_reported(matter, name, [hit])
    if not show:  # Only now, since a later search that fails the run takes these reports with it.
        for report in reports:
            _note_reported(matter, report.search, report.hits)
    return reports


def _watched(matter: str) -> list[str]:
    """A damaged file could hide a watch without a word, so all of it is checked first."""
    with database.examining(matter) as entries:
        entries.check_file()
        names = sorted((name for (name,), on in entries.of_kind("watched").items() if on), key=number_of)
        if names:
            history(entries)
        return names


def _note_reported(matter: str, search: str, hits: Sequence[NewHit]) -> None:
    with database.writing(matter) as entries:
        for hit in hits:
            entries.put(("reported", search, hit.id), "done")


class _Watch:
    def __init__(self, matter: str, resources: Resources) -> None:
        self._matter, self._resources = matter, resources
        self._store = progress.store_name(resources.settings.store)
        self._news = cache(partial(News, matter, resources))
        self._has_moved_on = False

    def report(self, name: str) -> WatchReport:
        """A hit comes again with each run until it is noted as reported."""
        try:
            remaining = self._catch_up(name)
            problem = f"{remaining:,} new records remain to be searched. Run it again." if remaining else None
        except (InputError, NotFoundError, ModelError) as error:
            remaining, problem = 0, str(error)
        with database.examining(self._matter) as entries:
            states, new = entries.of_kind("reported"), entries.of_kind("new")
            due = [NewHit(**hit) for key, hit in new.items() if key[0] == name and states.get(key) == "due"]
        due.sort(key=lambda hit: (hit.match != "close", hit.match != "related"))
        return WatchReport(search=name, hits=due, problem=problem, remaining=remaining)

    def _catch_up(self, name: str) -> int:
        """Ends the round that an earlier run began, and makes a new one. Gives how many records remain."""
        with database.examining(self._matter) as entries:
            first_run, stored = runnable(entries, name)[0].at, entries.get("last_watch", name, self._store)
            last = LastWatch.model_validate(stored) if stored else None
        if last and last.reached is not None and (remaining := self._go_on(name, last)):
            return remaining
        store = self._resources.store
        since = progress.unseen_from(last, first_run, store) if last else first_run
        return self._go_on(name, progress.as_of_now(store, since))

    def _go_on(self, name: str, round: LastWatch) -> int:
        """Saves the hits of each part with how far it has got, in one step."""
        if not (round.since and progress.added_since(self._resources.store, round.since)):
            return 0  # It stays where it is, since the store may be waiting for its backup.
        news = self._news(round.since)
        candidates, size = news.candidates(name)
        with database.examining(self._matter) as entries:
            known = _known(entries, name)
        ids = [id for id in candidates if id > (round.reached or "") and id not in known]
        for number, part in enumerate(parts(ids, size)):
            if self._has_moved_on and share_of_time_used() > TIME_FOR_PARTS:
                return len(ids) - number * size
            self._save(name, news.hits(name, part), round.model_copy(update={"reached": part[-1]}))
            self._has_moved_on = True
        self._save(name, [], round.model_copy(update={"reached": None}))
        return 0

    def _save(self, name: str, hits: Sequence[NewHit], round: LastWatch) -> None:
        with database.writing(self._matter) as entries:
            runnable(entries, name)  # It may have been erased meanwhile.
            if hits and entries.size > ROOM_FOR_HITS * database.MAX_BYTES:
                raise InputError(
                    "The matter has no room for more hits. Dismiss its new hits on the page, and the watch "
                    "goes on from here. Or watch a narrower search in a new matter."
                )
            for hit in hits:
                if not (_is_marked(entries, hit.id) or entries.get("reported", name, hit.id)):
                    entries.put(("new", name, hit.id), hit.model_dump(mode="json"))
                    entries.put(("reported", name, hit.id), "due")
            entries.put(("last_watch", name, self._store), round.model_dump(mode="json"))


def _known(entries: Entries, name: str) -> set[str]:
    """The documents that the search has shown, or its watch has found."""
    found = (id for _, search, id in entries.keys_of("reported") if search == name)
    return {*runnable(entries, name)[0].hits, *found}


def _is_marked(entries: Entries, id: str) -> bool:
    mark = entries.row(("mark", id))
    return mark.value is not None and not mark.suggested
