"""The user's work in a matter by its own names: setting the claim, marking, giving a finding, watching.

An argument of None leaves its entry as it is, and "" clears it.
"""

import secrets
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any, Literal

from indexer.errors import InputError, NotFoundError, StoreError
from indexer.records.dates import parse_date
from indexer.records.numbers import canonical_id
from indexer.stores.reading import StoreReader
from plugin_api.actor import refuse_assistant
from plugin_api.api.findings import Source, Verdict
from plugin_api.api.matters import Change, ChangeOutcome, EntryKey
from plugin_api.matters import charting, database, findings, marks, saving, suggestions
from plugin_api.matters.cited_sheets import refused_sheets
from plugin_api.matters.table import WORK_ON_A_DOCUMENT
from plugin_api.records import look_up
from plugin_api.search.subject import with_current_claims

_ROW_KINDS = {"source", "claim", "patent", "claim_number", "split"}
"""The kinds of entry that decide which rows the chart has."""


def change(
    matter: str, changes: Sequence[Change], open_store: Callable[[], StoreReader]
) -> list[ChangeOutcome]:
    """The store is asked before the matter is locked, since it may be slow to answer."""
    values = marks.completed(matter, [(one.key, one.value) for one in changes], open_store)
    if any(one.key[0] in _ROW_KINDS for one in changes):
        charting.tie_findings(matter, open_store)
    refused = _refused_citations(matter, values, open_store)
    completed = [one.model_copy(update={"value": new}) for one, (_, new) in zip(changes, values, strict=True)]
    return saving.change(matter, completed, refused)


def _refused_citations(
    matter: str, changes: Sequence[tuple[EntryKey, Any]], open_store: Callable[[], StoreReader]
) -> dict[int, str]:
    quotations = findings.refused_quotations(matter, changes, open_store)
    return quotations | refused_sheets(matter, changes, open_store)


def pinned(patent: str, open_store: Callable[[], StoreReader]) -> str:
    """The publication that a number means now, so that a later grant does not change the matter's claim."""
    with suppress(NotFoundError, StoreError):
        return with_current_claims(patent, open_store()).id
    return patent


def set_facts(
    matter: str,
    open_store: Callable[[], StoreReader],
    *,
    claim: str | None = None,
    patent: str | None = None,
    claim_number: str | None = None,
    before: str | None = None,
    **texts: str | None,
) -> list[ChangeOutcome]:
    """`texts` are the name, the client, the searcher, the summary and the notes."""
    if claim and patent:
        raise InputError("Give a claim or a patent, not both.")
    if claim_number and claim_number != "all" and not claim_number.isdecimal():
        raise InputError("The claim number is a number or all.")
    facts = {
        "source": "patent" if patent else "claim" if claim else None,
        "claim": claim,
        "patent": patent and pinned(patent, open_store),
        "claim_number": claim_number,
        "before": before and str(parse_date(before)),
    }
    if not (values := _given(facts | texts)):
        raise InputError("Give something to set, such as the claim or the date.")
    if any(key[0] in _ROW_KINDS for key in values):
        charting.tie_findings(matter, open_store)
    return saving.overwrite(matter, values)


def mark(
    matter: str,
    documents: Sequence[str],
    as_: Literal["relevant", "seen", "none"],
    open_store: Callable[[], StoreReader],
    *,
    category: str | None = None,
    comment: str | None = None,
) -> list[ChangeOutcome]:
    """Takes numbers as typed. The store is asked only about those that the matter does not know."""
    known = marks.known_documents(matter, documents)
    values: dict[EntryKey, Any] = {}
    for typed in documents:
        document = typed if typed in known else look_up(typed, open_store()).patent.id
        values["mark", document] = None if as_ == "none" else {"mark": as_}
        values |= _given({"category": category, "comment": comment}, document)
    return saving.overwrite(matter, dict(marks.completed(matter, list(values.items()), open_store)))


def give_finding(
    matter: str,
    document: str,
    label: str,
    store: StoreReader,
    *,
    verdict: Verdict | None = None,
    location: str = "",
    passage: str = "",
    source: Source | None = None,
    sheet: int | None = None,
    turn: int | None = None,
    comment: str | None = None,
    withdraw: bool = False,
) -> list[ChangeOutcome]:
    """For the element with this label. A location, a passage or a sheet adds a citation."""
    cell = charting.cell_key(matter, document, label, store)
    with database.reading(matter) as stored:
        rows = [row for row in stored.since(0, findings.KINDS) if row.key[1:3] == cell]
    values: dict[EntryKey, Any] = {row.key: None for row in rows if withdraw and row.suggested}
    values |= _given({"verdict": verdict, "remark": comment}, *cell)
    if source and not (passage or sheet):
        raise InputError("The source says what a passage is. Give both.")
    if turn and not sheet:
        raise InputError("The turn says how a sheet is printed. Give both.")
    if location or passage or sheet:
        more = {"source": source, "sheet": sheet, "turn": turn}
        citation = {"location": location, "passage": passage} | {
            name: one for name, one in more.items() if one
        }
        id = next((row.key[3] for row in rows if row.value == citation), secrets.token_hex(6))
        values["citation", *cell, id] = citation
    if not (values or withdraw):
        raise InputError("Give a verdict, a location, a passage, a sheet or a comment.")
    for reason in _refused_citations(matter, list(values.items()), lambda: store).values():
        raise InputError(reason)
    outcomes = saving.overwrite(matter, values)
    charting.tie_findings(matter, lambda: store)
    return outcomes


def settle(matter: str, documents: Sequence[str], *, confirm: bool) -> int:
    """Confirms or rejects the suggestions on these documents, or else all. Gives how many there were."""
    refuse_assistant()
    named = {canonical_id(typed) for typed in documents}
    with database.reading(matter) as stored:
        rows = [row for row in suggestions.waiting(stored) if not named or named & {*row.key[1:2]}]
        assessed = {row.key[1] for row in stored.since(0, WORK_ON_A_DOCUMENT) if not row.suggested}
    if without := named - {row.key[1] for row in rows if row.key[1:]}:
        raise InputError(f"No suggestion waits on {', '.join(sorted(without))}. `matters show` lists them.")
    if not confirm:  # The matter's facts stay, and so does a mark that the person's own work needs.
        kept = {("mark", id) for id in assessed} | {
            (kind,) for kind in ("name", "client", *suggestions.SUBJECT)
        }
        rows = [row for row in rows if row.key not in kept]
    changes = [Change(key=row.key, value=row.value if confirm else None, base=row.revision) for row in rows]
    return sum(outcome.status == "saved" for outcome in saving.change(matter, changes, {}))


def set_watched(matter: str, searches: Sequence[str], *, watched: bool) -> None:
    saving.overwrite(matter, {("watched", name.upper()): watched for name in searches})


def erase(matter: str, searches: Sequence[str], wordings: Sequence[int]) -> None:
    """The latest search goes first, since it may build on the others."""
    names = sorted({name.upper() for name in searches}, key=lambda name: (len(name), name), reverse=True)
    keys = [*(("search", name) for name in names), *(("wording", str(number)) for number in wordings)]
    with database.reading(matter) as stored:
        for key in keys:
            if not stored.get(*key):
                raise InputError(f"This matter has no {' '.join(key)}.")
    saving.overwrite(matter, dict.fromkeys(keys))


def _given(texts: Mapping[str, str | None], *about: str) -> dict[EntryKey, Any]:
    return {(kind, *about): text or None for kind, text in texts.items() if text is not None}
