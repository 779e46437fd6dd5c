"""A field map: where another program's documents keep each field of a record."""

import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, Self

from indexer.errors import InputError
from indexer.query.tree import DATES, SECTIONS
from indexer.records.classes import split_classes
from indexer.records.language import LANGUAGE_KEYS, in_one_language
from indexer.records.patent import Patent

PARTS = {
    "description": ("text", "number"),
    "citations": ("id", "by", "category"),
    "related": ("number", "kind", "date", "publication"),
    "also_published": ("id", "date"),
}
"""The fields that are lists of objects. A map may give a path for each part; a plain path is the first's."""
NAMES = (
    *("id", *SECTIONS, *DATES, "application", "family", "language", "ipc", "cpc", "applicants", "inventors"),
    *("citations", "related", "also_published", "extra"),
    *(f"{name}.{part}" for name, parts in PARTS.items() for part in parts),
)


@dataclass(frozen=True)
class FieldMap:
    paths: Mapping[str, str]
    """From each of `NAMES`, or `extra.` and a name of the user's, to a dotted path."""

    @classmethod
    def load(cls, file: Path) -> Self:
        try:
            table = tomllib.loads(file.expanduser().read_text("utf-8-sig"))
            paths = dict(_flattened(table))
        except (OSError, ValueError) as error:
            raise InputError(f"The field map {file} cannot be read as TOML: {error}") from None
        except RecursionError:
            raise InputError(f'{file} nests too deeply. Each line should be like title = "a.b".') from None
        for name, path in paths.items():
            if name not in NAMES and not name.startswith("extra."):
                known = get_close_matches(name, NAMES, 1) or [one for one in NAMES if "." not in one]
                raise InputError(f"{file}: a record has no field {name!r}; use {', '.join(known)}.")
            if not isinstance(path, str) or not path:
                raise InputError(f'{file}: {name} must be one dotted path in quotes, such as "biblio.title".')
            whole = name.partition(".")[0]
            if name != whole and whole in PARTS and f"{whole}.{PARTS[whole][0]}" not in paths:
                raise InputError(f"{file}: {name} needs {whole}.{PARTS[whole][0]} as well.")
        if "id" not in paths or not any(name.partition(".")[0] in SECTIONS for name in paths):
            raise InputError(f"{file}: a field map needs id, and one of {', '.join(SECTIONS)}.")
        return cls(paths)

    def patent(self, source: Mapping[str, Any]) -> Patent:
        """The record in one document. A value that cannot be read is a ValueError."""
        return Patent.model_validate(self.record(source))

    def record(self, source: Mapping[str, Any]) -> dict[str, Any]:
        """The document's values under our names, not yet checked."""
        record = {
            name: _as_field(name, found)
            for name, path in self.paths.items()
            if "." not in name and (found := (_texts_at if name in SECTIONS else values_at)(source, path))
        }
        for name in PARTS:
            parts = self._parts(name)
            if len(parts) > 1:
                record[name] = [one for one in _objects(source, parts) if PARTS[name][0] in one]
            elif parts:
                at = _texts_at if name in SECTIONS else values_at
                record[name] = _as_field(name, at(source, *parts.values()))
        for name, path in self._parts("extra").items():
            if found := values_at(source, path):
                record.setdefault("extra", {})[name] = found if len(found) > 1 else found[0]
        return record

    @property
    def needed(self) -> list[str]:
        """The paths that `record` reads: the map's own, and the language beside each text."""
        texts = (path for name, path in self.paths.items() if name.partition(".")[0] in SECTIONS)
        holders = filter(None, (path.rpartition(".")[0] for path in texts))
        return sorted({*self.paths.values(), *(f"{one}.{key}" for one in holders for key in LANGUAGE_KEYS)})

    def _parts(self, name: str) -> dict[str, str]:
        return {key[len(name) + 1 :]: path for key, path in self.paths.items() if key.startswith(f"{name}.")}


def values_at(source: Any, path: str) -> list[Any]:
    """Every value at a dotted path, through any arrays, and also where a key itself has dots."""
    if isinstance(source, list):
        return [value for item in source for value in values_at(item, path)]
    if not path:
        return [] if source in (None, "") else [source]
    if not isinstance(source, Mapping):
        return []
    keys = (key for key in source if f"{path}.".startswith(f"{key}."))
    return [value for key in keys for value in values_at(source[key], path[len(key) + 1 :])]


def _texts_at(source: Any, path: str) -> list[Any]:
    """Like `values_at`, but where the texts stand in objects that name a language, those of one language."""
    holder, _, key = path.rpartition(".")
    every = [one for one in values_at(source, holder) if values_at(one, key)]
    chosen = in_one_language(every)
    return values_at(chosen, key) if len(chosen) < len(every) else values_at(source, path)


def _as_field(name: str, found: list[Any]) -> Any:
    if name in DATES:  # Exports write 0 for a date that is unknown.
        return min((day for day in found if day not in (0, "0")), key=str, default=None)
    if name in ("ipc", "cpc"):
        return [code for text in found for code in split_classes(str(text))]
    if name == "abstract":
        return "\n".join(found) if all(isinstance(text, str) for text in found) else found
    if name == "description" and len(found) == 1 and isinstance(found[0], str):
        return found[0]  # one text, which the record splits into paragraphs
    if name in PARTS:
        return [one if isinstance(one, Mapping) else str(one) for one in found]
    return found if name in ("claims", "applicants", "inventors") and len(found) > 1 else found[0]


def _objects(source: Mapping[str, Any], parts: dict[str, str]) -> Iterator[dict[str, Any]]:
    """Parts belong together if they lie in one object or, in arrays side by side, at one position."""
    first, *others = (path.split(".")[:-1] for path in parts.values())
    depth = next(
        (n for n in range(len(first)) if any(o[: n + 1] != first[: n + 1] for o in others)), len(first)
    )
    for holder in values_at(source, ".".join(first[:depth])):
        columns = {part: values_at(holder, path.split(".", depth)[-1]) for part, path in parts.items()}
        count = max(map(len, columns.values()))
        for n in range(count):
            yield {part: str(column[n]) for part, column in columns.items() if len(column) == count}


def _flattened(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in table.items():
        yield from (
            _flattened(value, f"{prefix}{name}.") if isinstance(value, dict) else [(prefix + name, value)]
        )
