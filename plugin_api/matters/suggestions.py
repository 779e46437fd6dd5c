"""What an assistant may write into a matter. All of it is a suggestion, until a person saves it again."""

from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from plugin_api.actor import ForbiddenError, current_actor
from plugin_api.matters.table import WORK_ON_A_DOCUMENT, Entries, Stamp, StoredEntry

SUBJECT = ("source", "claim", "patent", "claim_number", "before")
"""The kinds of entry that say what is searched, and up to which date."""
KINDS = ("name", "client", "summary", *SUBJECT, "mark", *WORK_ON_A_DOCUMENT)
PRIVATE = ("notes", "page", "wording")
"""An assistant does not even read these."""


def stamp() -> Stamp:
    """That of the actor's assistant."""
    return Stamp(replace(current_actor(), is_assistant=True).name, datetime.now(UTC))


def waiting(entries: Entries) -> list[StoredEntry]:
    return [row for row in entries.since(0, KINDS) if row.suggested]


def check_allowed(stored: StoredEntry, value: Any, entries: Entries) -> None:
    """Raises unless an assistant may give the entry this new value."""
    kind, *about = stored.key
    if stored.value is not None and not stored.suggested:
        raise ForbiddenError(
            f"A person gave or confirmed “{kind}”, so an assistant cannot change it. Tell them your view."
        )
    if kind in SUBJECT and _by_people(entries, *SUBJECT, "split", *WORK_ON_A_DOCUMENT):
        raise ForbiddenError(
            "A person has worked on this matter, so only a person can change its claim or date."
        )
    # The mark decides whether their work on the document is in the report.
    if kind == "mark" and any(row.key[1] == about[0] for row in _by_people(entries, *WORK_ON_A_DOCUMENT)):
        raise ForbiddenError(f"A person has assessed {about[0]}, so only a person can change its mark.")
    if kind == "citation" and value and (value.get("source") or value.get("sheet")):
        raise ForbiddenError("An assistant quotes only the stored text, and no translation or drawing.")


def _by_people(entries: Entries, *kinds: str) -> list[StoredEntry]:
    return [row for row in entries.since(0, kinds) if row.value and not row.suggested]
