"""The kinds of entry that a matter has; starting a matter, and reading it."""

import re
from collections.abc import Mapping
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from indexer.errors import InputError, describe_invalid
from plugin_api.actor import current_actor
from plugin_api.api.matters import (
    SEARCH_NAME,
    SERVER_ENTRIES,
    USER_ENTRIES,
    Entry,
    EntryKey,
    LastWatch,
    Matter,
    subject_in,
)
from plugin_api.matters import database, suggestions
from plugin_api.matters.table import Entries

MAX_VALUE_BYTES = 2_000_000

VISIBLE_ENTRIES = USER_ENTRIES | SERVER_ENTRIES
ALL_ENTRIES: dict[str, tuple[tuple[str, ...], Any]] = VISIBLE_ENTRIES | {
    # A search's last result and a document's chart. Both can be worked out again, so their shape is free.
    "result": (("search",), dict[str, Any]),
    "column": (("document",), dict[str, Any]),
    "first_format": ((), dict[str, Any]),  # what a browser held, untouched
    "last_watch": (("search", "store"), LastWatch),
    "row": (("element",), str),  # the place of the row that these words name
    "guessed_row": (("element",), bool),  # several rows had these words
    "preamble": (("claim",), str),  # a digest of the first row of the claim, or of the one above it
    "quoted": (("document", "digest of the passage"), Literal["checked", "unchecked"]),
    "cited_sheet": (("document", "sheet"), int),  # how many sheets the document had then
    "reported": (("search", "document"), Literal["due", "done"]),
}


def start(facts: Mapping[str, str], owner: str | None = None) -> str:
    """Makes a matter with its name, its client and the like, and gives its id."""
    given = {(kind,): text for kind, text in facts.items() if text}
    return database.create(
        ((key, checked(key, text, USER_ENTRIES), None) for key, text in given.items()), owner
    )


def read(matter: str, since: int = 0) -> Matter:
    kinds = VISIBLE_ENTRIES.keys() - (suggestions.PRIVATE if current_actor().is_assistant else ())
    with database.reading(matter) as entries:
        changed = [Entry(**row._asdict()) for row in entries.since(since, kinds)]
        return Matter(matter=matter, revision=entries.revision, entries=changed)


def subject_of(entries: Entries) -> tuple[str, str]:
    return subject_in(entries.get)


def checked(key: EntryKey, value: Any, kinds: Mapping[str, tuple[tuple[str, ...], Any]]) -> Any:
    """The value as it is stored, if the key is of one of these kinds and the value is of its type."""
    kind, *parts = key
    if kind not in kinds:
        raise InputError(f"A key starts with one of: {', '.join(kinds)}.")
    if len(parts) != len(kinds[kind][0]) or not all(parts):
        raise InputError(f"The key must be [{', '.join((repr(kind), *kinds[kind][0]))}].")
    if kinds[kind][0][:1] == ("search",) and not re.fullmatch(SEARCH_NAME, parts[0]):
        raise InputError("A search's name is S and its number, such as S1.")
    if kind in ("split", "wording") and not re.fullmatch("[1-9][0-9]{0,5}", parts[0]):
        raise InputError(f"A {kind}'s key ends in its {kinds[kind][0][0]}.")
    if value is None:
        return None
    try:
        adapter = _adapter(kind)
        value = adapter.dump_python(
            adapter.validate_python(value), mode="json", exclude_none=kind == "citation"
        )
    except ValidationError as error:
        raise InputError(f"{kind}: {describe_invalid(error.errors())}") from None
    if len(to_json(value)) > MAX_VALUE_BYTES and kind in USER_ENTRIES:
        raise InputError(f"{kind}: an entry holds at most {MAX_VALUE_BYTES // 10**6} MB.")
    return value


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(ALL_ENTRIES[kind][1])
