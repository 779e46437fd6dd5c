"""What earlier fetches did. Each record is a line, appended once the work that it tells of is durable."""

import json
import time
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from pathlib import Path
from typing import Any

from indexer.records.numbers import Number

_WEEK = 7 * 24 * 3600


def _read(path: Path, *keys: str) -> Iterator[dict[str, Any]]:
    """A line that a killed run cut short, or that is damaged, is left out. Its work is simply done again."""
    for line in path.read_bytes().splitlines() if path.exists() else ():
        try:
            record = json.loads(line)
            date.fromisoformat(record.get("reached", "2000-01-01"))
        except (ValueError, TypeError, AttributeError, RecursionError):
            continue
        if record.keys() >= set(keys):
            yield record


def _append(path: Path, record: dict[str, Any]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a") as file:
        file.write(f"\n{json.dumps(record)}")


class Ledger:
    """Which downloads one store has had, for which classes."""

    def __init__(self, path: Path, any_stored: Callable[[list[str]], bool]) -> None:
        self._path = path
        records = list(_read(path, "downloads", "classes", "some_ids"))
        # A store that was emptied or made anew has lost what the ledger calls done.
        recent_ids = [id for record in records for id in record["some_ids"]][-100:]
        self._outdated = bool(recent_ids) and not any_stored(recent_ids)
        self._labels: dict[str, set[str]] = {}
        for record in () if self._outdated else records:
            for key in record["downloads"]:
                self._labels.setdefault(key, set()).update(record["classes"])
        self._reached = [record for record in records if "reached" in record and not self._outdated]

    def labels(self, key: str) -> set[str]:
        return self._labels.get(key, set())

    def reached(self, covers: Callable[[set[str]], bool]) -> date | None:
        """The day from which to go on, after the earlier fetches whose classes cover those wanted."""
        days = (record["reached"] for record in self._reached if covers(set(record["classes"])))
        return max(map(date.fromisoformat, days), default=None)

    def add(self, keys: Iterable[str], labels: list[str], some_ids: list[str]) -> None:
        keys = list(keys)
        self._write({"downloads": keys, "classes": labels, "some_ids": some_ids})
        for key in keys:
            self._labels.setdefault(key, set()).update(labels)

    def reach(self, day: date, labels: list[str]) -> None:
        self._write({"downloads": [], "classes": labels, "some_ids": [], "reached": str(day)})

    def _write(self, record: dict[str, Any]) -> None:
        if self._outdated:
            self._path.unlink()
            self._outdated = False
        _append(self._path, record)


class Answered:
    """What the offices were asked about single numbers in the last week, after which they may have more."""

    def __init__(self, path: Path) -> None:
        self._path = path
        records = _read(path, "number", "at", "state", "questions")
        self._last = {record["number"]: record for record in records if record["at"] > time.time() - _WEEK}

    def questions(self, number: Number, state: str) -> set[str]:
        """None of them counts once the store's records of the number are in another state."""
        last = self._last.get(number.office + number.serial)
        return set(last["questions"]) if last and last["state"] == state else set()

    def add(self, number: Number, state: str, questions: set[str]) -> None:
        bare = number.office + number.serial
        self._last[bare] = {
            "number": bare,
            "at": round(time.time()),
            "state": state,
            "questions": sorted(questions),
        }
        _append(self._path, self._last[bare])


class Usage:
    """The bytes that this machine took from an office in the last seven days."""

    def __init__(self, path: Path) -> None:
        self._path = path
        records = _read(path, "at", "bytes")
        self.bytes: int = sum(record["bytes"] for record in records if record["at"] > time.time() - _WEEK)

    def add(self, size: int) -> None:
        self.bytes += size
        _append(self._path, {"at": round(time.time()), "bytes": size})
