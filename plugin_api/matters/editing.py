"""The user's work in a matter by its own names: setting the claim, marking, giving a finding, watching.

An argument of None leaves its entry as it is, and "" clears it.
"""

import secrets
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal

from indexer.errors import InputError
from indexer.records.dates import parse_date
from indexer.stores.reading import StoreReader
from plugin_api.api.findings import Verdict
from plugin_api.api.matters import EntryKey
from plugin_api.matters import charting, entries, marks
from plugin_api.records import look_up


def set_facts(
    matter: str,
    *,
    claim: str | None = None,
    patent: str | None = None,
    claim_number: str | None = None,
    before: str | None = None,
    **texts: str | None,
) -> None:
    """`texts` are the name, the client, the searcher, the summary and the notes."""
    if claim and patent:
        raise InputError("Give a claim or a patent, not both.")
    if claim_number and claim_number != "all" and not claim_number.isdecimal():
        raise InputError("--claim-number takes a number or all.")
    facts = {
        "source": "patent" if patent else "claim" if claim else None,
        "claim": claim,
        "patent": patent,
        "claim_number": claim_number,
        "before": before and str(parse_date(before)),
    }
    if not (values := _given(facts | texts)):
        raise InputError("Give something to set, such as --claim-file or --before.")
    entries.overwrite(matter, values)


def mark(
    matter: str,
    documents: Sequence[str],
    as_: Literal["relevant", "seen", "none"],
    open_store: Callable[[], StoreReader],
    *,
    category: str | None = None,
    comment: str | None = None,
) -> None:
    """Takes numbers as typed. The store is asked only about those that the matter does not know."""
    known = marks.known_documents(matter)
    values: dict[EntryKey, Any] = {}
    for typed in documents:
        document = typed if typed in known else look_up(typed, open_store()).patent.id
        values["mark", document] = None if as_ == "none" else {"mark": as_}
        values |= _given({"category": category, "comment": comment}, document)
    entries.overwrite(matter, dict(marks.completed(matter, list(values.items()), open_store)))


def give_finding(
    matter: str,
    document: str,
    label: str,
    store: StoreReader,
    *,
    verdict: Verdict | None = None,
    location: str = "",
    passage: str = "",
    comment: str | None = None,
) -> None:
    """For the element with this label. A location or a passage adds a citation."""
    cell = charting.cell_key(matter, document, label, store)
    values = _given({"verdict": verdict, "remark": comment}, *cell)
    if location or passage:
        values["citation", *cell, secrets.token_hex(6)] = {"location": location, "passage": passage}
    if not values:
        raise InputError("Give a --verdict, a --location, a --passage or a --comment.")
    entries.overwrite(matter, values)


def set_watched(matter: str, searches: Sequence[str], *, watched: bool) -> None:
    entries.overwrite(matter, {("watched", name.upper()): watched for name in searches})


def _given(texts: Mapping[str, str | None], *about: str) -> dict[EntryKey, Any]:
    return {(kind, *about): text or None for kind, text in texts.items() if text is not None}
