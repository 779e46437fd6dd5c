"""Changing a matter, one entry at a time. No change replaces another that its sender has not seen."""

from collections.abc import Mapping, Sequence
from typing import Any

from indexer.errors import InputError
from plugin_api.actor import current_actor
from plugin_api.api.matters import (
    SERVER_ENTRIES,
    USER_ENTRIES,
    Change,
    ChangeOutcome,
    Entry,
    EntryKey,
    Wording,
)
from plugin_api.matters import database, suggestions
from plugin_api.matters.entries import checked, subject_of
from plugin_api.matters.history import erase_traces, runnable
from plugin_api.matters.table import WORK_ON_A_DOCUMENT, Entries, StoredEntry

_REMOVABLE = ("search", "new", "wording")


def change(matter: str, changes: Sequence[Change], refused: Mapping[int, str]) -> list[ChangeOutcome]:
    """Tries each change by itself, so that one conflict holds up no other. `refused` has reasons by place."""
    with database.writing(matter) as entries:
        return _save(changes, entries, refused)


def overwrite(matter: str, values: Mapping[EntryKey, Any]) -> list[ChangeOutcome]:
    """For a user who asks for these values whatever the entries hold. One refusal undoes all."""
    with database.writing(matter) as entries:
        changes = [Change(key=key, value=new, base=entries.row(key).revision) for key, new in values.items()]
        outcomes = _save(changes, entries, {})
        for outcome in outcomes:
            if outcome.reason:
                raise InputError(outcome.reason)
        return outcomes


def _save(changes: Sequence[Change], entries: Entries, refused: Mapping[int, str]) -> list[ChangeOutcome]:
    """What a person marks is no longer a new hit, and an amended claim leaves its earlier wording."""
    earlier = _wording(entries)
    outcomes = [_try(change, entries, refused.get(place)) for place, change in enumerate(changes)]
    marks = [one for one in outcomes if one.key[0] == "mark" and one.status == "saved" and one.value]
    if marked := {one.key[1] for one in marks if not one.suggested}:
        for key in entries.keys_of("new"):
            if key[2] in marked:
                entries.put(key, None)
    now = _wording(entries)
    if (earlier.text and earlier.text != now.text) or (earlier.before and earlier.before != now.before):
        last = max((int(number) for _, number in entries.keys_of("wording", ever=True)), default=0)
        entries.put(("wording", str(last + 1)), earlier.model_dump())
    return outcomes


def _wording(entries: Entries) -> Wording:
    source, text = subject_of(entries)
    return Wording.model_validate({"source": source, "text": text, "before": entries.get("before") or ""})


def _erase_splits_of(text: str, entries: Entries) -> None:
    """A split holds the words that it was made of, and the report would print them."""
    for number, split in entries.of_kind("split").items():
        if split["claim"] == text != subject_of(entries)[1]:
            entries.put(("split", *number), None)


def _try(change: Change, entries: Entries, refusal: str | None) -> ChangeOutcome:
    stored, is_assistant = entries.row(change.key), current_actor().is_assistant
    if is_assistant and change.key[0] not in suggestions.KINDS:  # It must not learn the value either.
        reason = f"An assistant can write only these: {', '.join(suggestions.KINDS)}."
        return ChangeOutcome(key=change.key, value=None, revision=0, status="refused", reason=reason)
    stamp = suggestions.stamp() if change.suggested and change.key[0] in suggestions.KINDS else None
    try:
        if refusal:
            raise InputError(refusal)
        value = _allowed(change.value, stored, entries)
        if value == stored.value:  # sent again after a lost reply, or two people agree
            is_settled = is_assistant or value is None or stored.suggested == bool(stamp)
            saved = stored if is_settled else entries.put(change.key, value, stamp)
            return ChangeOutcome(**saved._asdict(), status="saved")
        if is_assistant:
            suggestions.check_allowed(stored, value, entries)
        # A caller who reads the whole matter is not told of deleted entries, and so gives 0 for them.
        if change.base != stored.revision and (change.base or stored.value is not None):
            return ChangeOutcome(**stored._asdict(), status="conflict")
        if change.seen is not None and (clash := _clash(stored, value, change.seen, entries)):
            return ChangeOutcome(**stored._asdict(), status="conflict", clash=Entry(**clash._asdict()))
        if change.key[0] == "search":
            erase_traces(entries, change.key[1])
        if change.key[0] == "wording":
            _erase_splits_of(stored.value["text"], entries)
    except InputError as error:
        return ChangeOutcome(**stored._asdict(), status="refused", reason=str(error))
    return ChangeOutcome(**entries.put(change.key, value, stamp)._asdict(), status="saved")


def _allowed(value: Any, stored: StoredEntry, entries: Entries) -> Any:
    kind, *about = stored.key
    undoes_dismissal = kind == "new" and stored.revision and entries.get("search", about[0])
    is_servers = (kind in _REMOVABLE and value is None) or undoes_dismissal
    value = checked(stored.key, value, SERVER_ENTRIES if is_servers else USER_ENTRIES)
    if kind == "split" and value and not value["claim"]:
        value["claim"] = subject_of(entries)[1]
    if kind == "watched" and value:
        runnable(entries, about[0])
    return value


def _clash(stored: StoredEntry, value: Any, seen: int, entries: Entries) -> StoredEntry | None:
    """Work on a document leaves the report when the document is taken out, so each must know of the other."""
    kind, *about = stored.key
    if kind == "mark" and _is_relevant(stored.value) and not _is_relevant(value):
        later = entries.since(seen, WORK_ON_A_DOCUMENT)
        return next((row for row in later if row.key[1] == about[0] and row.value is not None), None)
    if kind in WORK_ON_A_DOCUMENT and value is not None:
        mark = entries.row(("mark", about[0]))
        return mark if mark.revision > seen and not _is_relevant(mark.value) else None
    return None


def _is_relevant(mark: Any) -> bool:
    return bool(mark) and mark["mark"] == "relevant"
