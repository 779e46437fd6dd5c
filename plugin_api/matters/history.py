"""The searches that a matter has kept."""

import re

from indexer.errors import InputError
from plugin_api.api.matters import SavedSearch
from plugin_api.api.record import SearchRun
from plugin_api.api.search import SearchRequest
from plugin_api.matters.table import Entries

_NAME = re.compile(r"(?<![^ (])S\d+\b")
_ABOUT_A_SEARCH = ("result", "in_report", "watched", "last_watch", "new", "reported")


def history(entries: Entries) -> dict[str, SavedSearch]:
    """Every search by its name, in order."""
    saved = {name: SavedSearch.model_validate(value) for (name,), value in entries.of_kind("search").items()}
    return {name: saved[name] for name in sorted(saved, key=number_of)}


def for_report(entries: Entries) -> list[SearchRun]:
    """All but those that the user has unticked. A search that builds on one of those says so."""
    left_out = {name for (name,), ticked in entries.of_kind("in_report").items() if not ticked}

    def operand(name: re.Match[str]) -> str:
        return "(a search that is not listed)" if name[0] in left_out else name[0]

    def printed(name: str, saved: SavedSearch) -> SearchRun:
        run = SearchRun(**dict(saved) | {"name": name})
        run.query = run.query and _NAME.sub(operand, run.query)
        if (asked := saved.request) and asked.like and not (asked.claim or asked.patent):
            run.claim = "none: documents like those under Filters"  # in place of all their abstracts
        return run

    return [printed(name, saved) for name, saved in history(entries).items() if name not in left_out]


def runnable(entries: Entries, name: str, *, for_watch: bool = False) -> tuple[SavedSearch, SearchRequest]:
    """The request has what the search inherited, but for a watch not the date, which would hide the news."""
    if not (value := entries.get("search", name)):
        raise InputError(f"This matter has no search {name}.")
    saved = SavedSearch.model_validate(value)
    if not saved.request:
        raise InputError(f"{name} was moved here from a browser, which kept only its summary. Run it again.")
    return saved, saved.inherited.added_to(saved.request, dated=not for_watch)


def erase_traces(entries: Entries, name: str) -> None:
    """Erases all that the matter has of a search but its record, which the caller then deletes."""
    searches = history(entries)
    if users := [other for other, saved in searches.items() if name in _NAME.findall(saved.query or "")]:
        raise InputError(
            f"{', '.join(users)} build{'s' * (not users[1:])} on {name}, and must be deleted first."
        )
    keys = [key for kind in _ABOUT_A_SEARCH for key in entries.keys_of(kind) if key[1] == name]
    request = searches[name].request
    if request and request.query and entries.holding("page", [request.query]):
        keys += entries.keys_of("page")  # The page's form was saved with this search.
    for key in keys:
        entries.put(key, None)


def number_of(name: str) -> int:
    return int(name.removeprefix("S"))
