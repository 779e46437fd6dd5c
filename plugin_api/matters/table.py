"""The one table of a matter's file: each entry with its revision, and who changed it when."""

from __future__ import annotations

import json
import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any, NamedTuple

from plugin_api.actor import ForbiddenError, current_actor, is_assistant, refuse_assistant

if TYPE_CHECKING:  # Listing the matters should not wait for the API's models.
    from plugin_api.api.matters import EntryKey

WORK_ON_A_DOCUMENT = ("category", "comment", "verdict", "remark", "citation")
"""The kinds of entry that are in the report only while their document is marked relevant."""

_OF_KINDS = "kind IN (SELECT value FROM json_each(?1))"


class Stamp(NamedTuple):
    """Unknown for an entry from before format 4. Whoever holds only a link has no name."""

    by: str | None = None
    at: datetime | None = None


class StoredEntry(NamedTuple):
    key: EntryKey
    value: Any
    revision: int
    by: str | None = None
    at: datetime | None = None

    @property
    def suggested(self) -> bool:
        return self.value is not None and is_assistant(self.by)


class Entries:
    """One matter's entries, inside one transaction. Lists come with the oldest change first."""

    def __init__(self, connection: sqlite3.Connection, *, stamped: bool = True) -> None:
        self._sql = connection.execute
        self._stamp = "changed_by, changed_at" if stamped else "NULL, NULL"

    @property
    def revision(self) -> int:
        return self._sql("SELECT max(revision) FROM entries").fetchone()[0] or 0

    @property
    def size(self) -> int:
        """Of all entries, in bytes on the disk."""
        used = "SELECT (page_count - freelist_count) * page_size"
        return int(
            self._sql(f"{used} FROM pragma_page_count, pragma_freelist_count, pragma_page_size").fetchone()[0]
        )

    def check_file(self) -> None:
        """Raises if the table and its indexes disagree. It reads the whole file."""
        if self._sql("PRAGMA integrity_check(1)").fetchone()[0] != "ok":
            raise sqlite3.DatabaseError("the file is damaged")

    def row(self, key: EntryKey) -> StoredEntry:
        return next(iter(self._rows("key = ?", _json(key))), StoredEntry(key, None, 0))

    def get(self, *key: str) -> Any:
        return self.row(key).value

    def of_kind(self, kind: str) -> dict[EntryKey, Any]:
        """The values, each under the rest of its key."""
        return {row.key[1:]: row.value for row in self._rows("kind = ? AND value IS NOT NULL", kind)}

    def keys_of(self, kind: str, *, ever: bool = False) -> list[EntryKey]:
        """`ever` adds those that were deleted."""
        select = "SELECT key FROM entries WHERE kind = ? AND (? OR value IS NOT NULL) ORDER BY revision"
        return [tuple(_parsed(key)) for (key,) in self._sql(select, [kind, ever])]

    def sizes_of(self, kind: str) -> dict[EntryKey, int]:
        select = "SELECT key, length(CAST(value AS BLOB)) FROM entries WHERE kind = ? AND value IS NOT NULL"
        return {tuple(_parsed(key)): size for key, size in self._sql(f"{select} ORDER BY revision", [kind])}

    def holding(self, kind: str, texts: Iterable[str]) -> list[StoredEntry]:
        """Those whose value is one of these texts, or has one among its parts."""
        has_one = "EXISTS (SELECT 1 FROM json_each(?) AS text WHERE instr(entries.value, text.value))"
        return self._rows(f"kind = ? AND {has_one}", kind, _json(list(map(_json, texts))))

    def since(self, revision: int, kinds: Iterable[str]) -> list[StoredEntry]:
        """Revision 0 gives what there is now. A later one also gives what was deleted since."""
        changed = f"{_OF_KINDS} AND revision > ?2 AND (?2 OR value IS NOT NULL)"
        return self._rows(changed, _json(list(kinds)), revision)

    def last_change(self, kinds: Iterable[str]) -> Stamp:
        latest = f"revision = (SELECT max(revision) FROM entries WHERE {_OF_KINDS})"
        return next((Stamp(row.by, row.at) for row in self._rows(latest, _json(list(kinds)))), Stamp())

    def put(self, key: EntryKey, value: Any, stamp: Stamp | None = None) -> StoredEntry:
        """A value of None deletes the entry. Its row stays, so that other tabs learn of it."""
        by, at = stamp or Stamp(current_actor().name, datetime.now(UTC))
        text, revision = None if value is None else _json(value), self.revision + 1
        row = [_json(key), key[0], text, revision, by, at and at.isoformat()]
        self._sql("REPLACE INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)
        return StoredEntry(key, value, revision, by, at)

    def set_members(self, owner: str | None, members: Iterable[str]) -> None:
        everyone = dict.fromkeys(filter(None, (owner, *members)))
        self.put(("members",), {"owner": owner, "members": list(everyone)})

    def is_open_to_actor(self) -> bool:
        actor, access = current_actor(), self.get("members")
        return actor.is_command or not access or actor.person in access["members"]

    def check_owner(self) -> None:
        refuse_assistant()
        actor, access = current_actor(), self.get("members")
        if access and not actor.is_command and actor.person != access["owner"]:
            raise ForbiddenError(
                f"Only the matter's owner, {access['owner']}, can do this."
                if access["owner"]
                else "The matter has no owner. On the server, `claimrank matters give` names one."
            )

    def _rows(self, condition: str, *values: object) -> list[StoredEntry]:
        select = f"SELECT key, value, revision, {self._stamp} FROM entries WHERE {condition}"
        return [
            StoredEntry(tuple(_parsed(key)), _parsed(value), revision, by, at and _moment(at))
            for key, value, revision, by, at in self._sql(f"{select} ORDER BY revision", values)
        ]


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _parsed(text: str | None) -> Any:
    try:
        return json.loads(text or "null")
    except (TypeError, ValueError):
        raise sqlite3.DatabaseError("an entry is damaged") from None


def _moment(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except (TypeError, ValueError):
        raise sqlite3.DatabaseError("a stamp is damaged") from None
