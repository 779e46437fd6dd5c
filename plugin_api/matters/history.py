"""The searches that a matter has kept."""

import re

from indexer.errors import InputError
from plugin_api.api.matters import SavedSearch
from plugin_api.api.record import SearchRun
from plugin_api.api.search import SearchRequest
from plugin_api.matters.database import Entries

_NAME = re.compile(r"(?<![^ (])S\d+\b")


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


def runnable(entries: Entries, name: str) -> tuple[SavedSearch, SearchRequest]:
    if not (value := entries.get("search", name)):
        raise InputError(f"This matter has no search {name}.")
    saved = SavedSearch.model_validate(value)
    if not saved.request:
        raise InputError(f"{name} was moved here from a browser, which kept only its summary. Run it again.")
    return saved, saved.request


def number_of(name: str) -> int:
    return int(name.removeprefix("S"))
