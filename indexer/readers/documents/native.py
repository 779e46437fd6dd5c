"""The native record: JSON Lines, or the same records indented or in an array."""

import json
import re
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from typing import Any, TextIO

from pydantic import ValidationError

from indexer.drawings import exported
from indexer.errors import ReadError, describe_invalid
from indexer.readers import limits
from indexer.readers.containers.streams import lines
from indexer.readers.documents.other_tools import refusal_of_json
from indexer.readers.entry import FileEntry
from indexer.readers.office.bigquery import is_google_row, read_google_row
from indexer.readers.options import ReadOptions
from indexer.records.classes import split_classes
from indexer.records.patent import Patent

_EARLIEST = datetime(1970, 1, 1, tzinfo=UTC)
_BETWEEN = re.compile(r"[\s,\[\]]*")
# Tabs and line breaks typed into a string are kept; NaN is how pandas writes an empty cell.
_DECODER = json.JSONDecoder(strict=False, parse_constant=lambda _: None)


def is_json(head: str) -> bool:
    return bool(
        re.match(r'\s*(?:\[\s*)?\{\s*["}]', head) or re.search(r'^\{ ?"\w+" ?:.*"id"|^\{ ?"id"', head, re.M)
    )


def read_json(text: TextIO, name: str, head: str, options: ReadOptions) -> Iterator[FileEntry]:
    unknown: set[str] = set()
    indented = re.match(r'\s*(?:\[\s*\{|\{[ \t]*\n\s*")', head)
    for position, (place, value) in enumerate(_values(text, name) if indented else _line_values(text, name)):
        if isinstance(value, Exception):
            yield FileEntry(place, reason=str(value))
        elif not isinstance(value, dict):
            yield FileEntry(place, reason="it is no JSON object.")
        elif options.from_json:
            yield _mapped(place, value, options.from_json)
        elif is_google_row(value):
            yield read_google_row(place, value)
        elif (others := value.keys() - Patent.model_fields.keys()) and (refusal := _refusal(value)):
            if not position:  # one line for the file, and not one for each of its records
                raise ReadError(refusal)
            yield FileEntry(place, reason=refusal)
        else:
            entry = _native(place, value)
            if entry.patent and (new := (others & value.keys()) - unknown - {"filled"}):
                unknown |= new
                entry.warnings.append(
                    f"ignored fields that the record does not have: {ascii(sorted(new))[1:-1]}. "
                    "Put your own under 'extra', or map them with --fields"
                )
            yield entry


def _refusal(value: dict[str, Any]) -> str | None:
    """A record with an id of its own and a text of ours is native, whatever else it brings."""
    is_native = "id" in value and value.keys() & {"claims", "description", "published"}
    return None if is_native else refusal_of_json(value.keys())


def _native(place: str, value: dict[str, Any]) -> FileEntry:
    entry = FileEntry(place)
    if "id" not in value:
        return entry.refuse("it has no 'id'. For JSON in a shape of your own, map its fields with --fields.")
    for scheme in ("ipc", "cpc"):
        codes = split_classes(given) if isinstance(given := value.get(scheme), str) else given
        if isinstance(codes, list):
            value[scheme] = entry.classes(map(str, codes))
    if exported.FIELD in value:
        entry.add_sheets(lambda: exported.take_sheets(value))
    if "added" in value:
        entry.added = _take_added(value)
    return entry.fill(value)


def _take_added(record: dict[str, Any]) -> datetime | None:
    """Takes a past moment with its time zone out of the record. Anything else is a field of the user's."""
    try:
        moment = datetime.fromisoformat(record["added"])
    except (TypeError, ValueError):
        return None
    if not (moment.tzinfo and _EARLIEST < moment <= datetime.now(UTC)):
        return None
    del record["added"]
    return moment.astimezone(UTC)


def _mapped(place: str, value: dict[str, Any], from_json: Callable[[dict[str, Any]], Patent]) -> FileEntry:
    try:
        return FileEntry(place).fill(dict(from_json(value)))
    except ValidationError as error:
        return FileEntry(place, reason=describe_invalid(error.errors()))
    except ValueError as error:
        return FileEntry(place, reason=str(error))


def _line_values(text: TextIO, name: str) -> Iterator[tuple[str, Any]]:
    for number, line in lines(text):
        place = f"{name}, line {number}"
        if line is None:
            yield place, ValueError(limits.too_large())
        else:
            yield from ((place, value) for _, value in _decode(line))


def _values(text: TextIO, name: str) -> Iterator[tuple[str, Any]]:
    whole = text.read(limits.DOCUMENT + 1)
    if len(whole) > limits.DOCUMENT:
        yield name, ValueError(f"{limits.too_large()} Write it as JSON Lines, one record a line.")
        return
    for number, value in _decode(whole, _BETWEEN):
        rest = " Nothing after it was read." if isinstance(value, Exception) else ""
        yield f"{name}, record {number}", ValueError(f"{value}{rest}") if rest else value


def _decode(text: str, between: re.Pattern[str] = re.compile(r"[\s,\x1a]*")) -> Iterator[tuple[int, Any]]:
    """Each value in a text, since joining two files can put two on a line."""
    end = number = 0
    while (gap := between.match(text, end)) and gap.end() < len(text):
        number += 1
        try:
            value, end = _DECODER.raw_decode(text, gap.end())
            text[gap.end() : end].encode()  # fails on bytes that the file's encoding lacks
        except UnicodeEncodeError:
            value = ValueError("it is not UTF-8, as JSON must be. Save the file as UTF-8.")
        except (ValueError, RecursionError) as error:
            yield number, ValueError(f"it is not valid JSON ({str(error).replace('line 1 ', '')}).")
            return
        yield number, value
        if not isinstance(value, dict | Exception):
            return
