"""A whole matter as one JSON file, and back."""

import json
import re
from collections.abc import Iterator
from datetime import date
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_core import from_json

from indexer.errors import InputError, describe_invalid
from plugin_api.actor import refuse_assistant
from plugin_api.api.matters import EntryKey, MatterFile
from plugin_api.matters import database
from plugin_api.matters.entries import ALL_ENTRIES, checked
from plugin_api.matters.first_format import FirstFormat
from plugin_api.matters.table import Entries, Stamp
from plugin_api.reports.files import File

MAX_FILE_BYTES = 100_000_000
_IN_A_FILE = {kind: shape for kind, shape in ALL_ENTRIES.items() if kind != "members"}
"""Whoever opens a file owns the new matter. On another server, its members' names would be other people's."""


def file_name(entries: Entries, what: str, extension: str) -> str:
    """The client, the matter, what the file is and the day, in words that any file system takes."""
    words = re.findall(r"\w+", f"{entries.get('client') or ''} {entries.get('name') or ''}")
    while len("-".join(words).encode()) > 100:
        words.pop()
    return "-".join([*words, what, f"{date.today()}.{extension}"])


def save(matter: str) -> File:
    refuse_assistant()
    with database.reading(matter) as entries:
        rows = entries.since(0, _IN_A_FILE)
        stamps = [{"by": row.by, "at": row.at} for row in rows]
        file = MatterFile.model_validate({"entries": [row[:2] for row in rows], "stamps": stamps})
        name = file_name(entries, "matter", "json")
    return File(name, file.model_dump_json().encode() + b"\n")


def restore_from(path: Path, owner: str | None = None) -> str:
    with path.open("rb") as stream:
        data = stream.read(MAX_FILE_BYTES + 1)
    if len(data) > MAX_FILE_BYTES:
        raise InputError(f"{path} is over the limit of {MAX_FILE_BYTES // 10**6} MB.")
    try:
        content = from_json(data.decode(json.detect_encoding(data)), allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"{path} is not a saved matter, or it is cut short: {error}.") from None
    return restore(content, owner)


def restore(content: Any, owner: str | None = None) -> str:
    """Makes a new matter from a file's JSON, and gives its id. One fault refuses the whole file."""
    refuse_assistant()
    try:
        return database.create(_checked(*_entries(content)), owner)
    except ValidationError as error:
        raise InputError(f"The matter's file is damaged: {describe_invalid(error.errors())}") from None


def _entries(content: Any) -> tuple[list[tuple[EntryKey, Any]], list[Stamp]]:
    content = content if isinstance(content, dict) else {}
    if content.get("version") == 1 and "form" in content:
        return [*FirstFormat.model_validate(content).entries(), (("first_format",), content)], []
    if content.get("format") != "claimrank matter":
        raise InputError("This is not a matter that claimrank saved.")
    if isinstance(version := content.get("version"), int) and version > database.FORMAT:
        raise InputError("This matter was saved by a later claimrank. Upgrade to open it.")
    file = MatterFile.model_validate(content)
    if file.stamps and len(file.stamps) != len(file.entries):
        raise InputError("The matter's file is damaged: it does not have one stamp for each entry.")
    return file.entries, [Stamp(one.by, one.at) for one in file.stamps]


def _checked(
    entries: list[tuple[EntryKey, Any]], stamps: list[Stamp]
) -> Iterator[tuple[EntryKey, Any, Stamp]]:
    for place, (key, value) in enumerate(entries):
        try:
            value = checked(key, value, _IN_A_FILE)
        except InputError as error:
            raise InputError(f"The matter's file is damaged at entry {place + 1}: {error}") from None
        if value is not None:
            yield key, value, stamps[place] if stamps else Stamp()
