"""The tree of classes with their titles, from the offices' CPC title list. IPC codes use the same tree.

It is an SQLite file in the user's data folder. Every use opens it anew, so a running server sees a new list.
"""

import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple

from platformdirs import user_data_path

from indexer.errors import StoreError
from indexer.records.classes import main_group, twin

FORMAT_VERSION = 1
HOW_TO_LOAD = "`claimrank fetch cpc` or `claimrank index CPCTitleList….zip`"


class ClassHeading(NamedTuple):
    """One line of the scheme. Those below it have the places after its own, up to `last`."""

    place: int
    last: int
    parent: int | None
    code: str
    title: str


class Scheme:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def heading(self, code: str) -> ClassHeading | None:
        """An IPC indexing code such as B29K23/00 is found under its CPC name, B29K2023/00."""
        found = self._headings("code = ?", code)
        if not found and self.is_indexing_group(main_group(code)):
            found = self._headings("code = ?", twin(code))
        return found[0] if found else None

    def is_indexing_group(self, group: str) -> bool:
        """Whether the CPC has this whole IPC main group in its 2000 series."""
        return twin(group) != group and bool(self._headings("code = ?", twin(group)))

    def parents(self, heading: ClassHeading) -> list[ClassHeading]:
        """From the section down."""
        if heading.parent is None:
            return []
        parent = self.at(heading.parent)
        return [*self.parents(parent), parent]

    def children(self, heading: ClassHeading | None) -> list[ClassHeading]:
        """The sections, for no heading."""
        return self._headings("parent IS ? ORDER BY place", heading and heading.place)

    def codes_from(self, heading: ClassHeading) -> list[str]:
        """Its own code and all those below it."""
        query = "SELECT code FROM headings WHERE place BETWEEN ? AND ?"
        return [code for (code,) in self._database.execute(query, (heading.place, heading.last))]

    def at(self, place: int) -> ClassHeading:
        return self._headings("place = ?", place)[0]

    def with_word(self, word: str) -> list[tuple[int, int]]:
        """`place` and `last` of each heading whose own title has a form of the word, which may end in *."""
        query = "SELECT place, last FROM titles JOIN headings ON place = titles.rowid WHERE titles MATCH ?"
        term = f'"{word.rstrip("*")}"' + "*" * word.endswith("*")
        return sorted(self._database.execute(query, (term,)))

    def _headings(self, condition: str, value: object) -> list[ClassHeading]:
        query = "SELECT place, last, parent, code, title FROM headings JOIN titles ON titles.rowid = place"
        return list(map(ClassHeading._make, self._database.execute(f"{query} WHERE {condition}", (value,))))


def scheme_path() -> Path:
    return user_data_path("claimrank") / "classes.sqlite"


@contextmanager
def open_scheme() -> Iterator[Scheme | None]:
    """None if no title list has been loaded."""
    if not scheme_path().exists():
        yield None
        return
    with connect() as database:
        yield Scheme(database) if format_version(database) else None


def titles(codes: Iterable[str]) -> dict[str, str]:
    """The title of each code that the scheme has."""
    with open_scheme() as scheme:
        found = ((code, scheme.heading(code)) for code in set(codes)) if scheme else ()
        return {code: heading.title for code, heading in found if heading}


@contextmanager
def connect() -> Iterator[sqlite3.Connection]:
    path = scheme_path()
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
            yield database
    except sqlite3.DatabaseError as error:
        raise StoreError(
            f"The class scheme at {path} cannot be used ({error}). Delete it and load it with {HOW_TO_LOAD}."
        ) from None


def format_version(database: sqlite3.Connection) -> int:
    """0 until a first load has finished."""
    version: int = database.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT_VERSION:
        raise sqlite3.DatabaseError("a newer claimrank wrote it")
    return version
