"""Reading a matter and changing it, one entry at a time."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from indexer.errors import InputError, describe_invalid
from plugin_api.api.matters import (
    SEARCH_NAME,
    SERVER_ENTRIES,
    USER_ENTRIES,
    ChangeOutcome,
    Entry,
    EntryKey,
    LastWatch,
    Matter,
)
from plugin_api.matters import database
from plugin_api.matters.database import Entries
from plugin_api.matters.history import runnable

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
    "reported": (("search", "document"), Literal["due", "done"]),
}


def start(facts: Mapping[str, str]) -> str:
    """Makes a matter with its name, its client and the like, and gives its id."""
    given = {(kind,): text for kind, text in facts.items() if text}
    return database.create((key, checked(key, text, USER_ENTRIES)) for key, text in given.items())


def read(matter: str, since: int = 0) -> Matter:
    with database.reading(matter) as entries:
        changed = [Entry(**row._asdict()) for row in entries.since(since, VISIBLE_ENTRIES)]
        return Matter(matter=matter, revision=entries.revision, entries=changed)


def change(
    matter: str, changes: Sequence[tuple[EntryKey, Any, int]], refused: Mapping[int, str]
) -> list[ChangeOutcome]:
    """Tries each key with its value and its base by itself, so that one conflict holds up no other."""
    with database.writing(matter) as entries:
        return _save(changes, entries, refused)


def overwrite(matter: str, values: Mapping[EntryKey, Any]) -> None:
    """For a command, where the user asks for these values whatever the entries hold."""
    with database.writing(matter) as entries:
        changes = [(key, value, entries.row(key).revision) for key, value in values.items()]
        for outcome in _save(changes, entries, {}):
            if outcome.reason:
                raise InputError(outcome.reason)


def subject_of(entries: Entries) -> tuple[str, str]:
    """Whether the matter is about a "claim" or a "patent", and its text or number."""
    only_a_patent = entries.get("patent") and not entries.get("claim")
    source = entries.get("source") or ("patent" if only_a_patent else "claim")
    return source, (entries.get(source) or "").strip()


def checked(key: EntryKey, value: Any, kinds: Mapping[str, tuple[tuple[str, ...], Any]]) -> Any:
    """The value as it is stored, if the key is of one of these kinds and the value is of its type."""
    kind, *parts = key
    if kind not in kinds:
        raise InputError(f"A key starts with one of: {', '.join(kinds)}.")
    if len(parts) != len(kinds[kind][0]) or not all(parts):
        raise InputError(f"The key must be [{', '.join((repr(kind), *kinds[kind][0]))}].")
    if kinds[kind][0][:1] == ("search",) and not re.fullmatch(SEARCH_NAME, parts[0]):
        raise InputError("A search's name is S and its number, such as S1.")
    if kind == "split" and not re.fullmatch("[1-9][0-9]{0,5}", parts[0]):
        raise InputError("A split's key ends in its claim's number.")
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


def _save(
    changes: Sequence[tuple[EntryKey, Any, int]], entries: Entries, refused: Mapping[int, str]
) -> list[ChangeOutcome]:
    """`refused` gives reasons by place. A document that is marked is no longer a new hit."""
    outcomes = [_try(*change, entries, refused.get(place)) for place, change in enumerate(changes)]
    if marked := {one.key[1] for one in outcomes if one.key[0] == "mark" and one.status == "saved"}:
        for key in entries.keys_of("new"):
            if key[2] in marked:
                entries.put(key, None)
    return outcomes


def _try(key: EntryKey, value: Any, base: int, entries: Entries, refusal: str | None) -> ChangeOutcome:
    stored = entries.row(key)
    try:
        value = _allowed(key, value, entries)
    except InputError as error:
        refusal = str(error)
    if refusal:
        return ChangeOutcome(**stored._asdict(), status="refused", reason=refusal)
    if value == stored.value:  # sent again after a lost reply, or two people agree
        return ChangeOutcome(**stored._asdict(), status="saved")
    if stored.value is not None and stored.revision != base:
        return ChangeOutcome(**stored._asdict(), status="conflict")
    return ChangeOutcome(**entries.put(key, value)._asdict(), status="saved")


def _allowed(key: EntryKey, value: Any, entries: Entries) -> Any:
    is_dismissal = key[0] == "new" and value is None
    value = checked(key, value, SERVER_ENTRIES if is_dismissal else USER_ENTRIES)
    if key[0] == "split" and value and not value["claim"]:
        value["claim"] = subject_of(entries)[1]
    if key[0] == "watched" and value:
        runnable(entries, key[1])
    return value


@cache
def _adapter(kind: str) -> TypeAdapter[Any]:
    return TypeAdapter(ALL_ENTRIES[kind][1])
