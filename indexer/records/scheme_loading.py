"""Loading the CPC title list: a zip with a file for each section, or one of those files by itself."""

import io
import re
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from indexer.errors import ReadError
from indexer.records.scheme import FORMAT_VERSION, ClassHeading, connect, format_version, scheme_path

MAX_SECTION_BYTES = 30_000_000  # the largest has 4 MB
_PLACES_IN_A_SECTION = 10**8
_SECTION_FILE = re.compile(r"cpc-section-[A-HY](?![a-z]).*\.txt", re.IGNORECASE)
_LINE = re.compile(r"([A-HY](?:\d\d[A-Z]?)?)\t\t([^\t]*)|([A-HY]\d\d[A-Z]\d{1,4}/\d{2,6})\t(\d\d?)\t([^\t]*)")
_BRACKETS = re.compile(r"\((?:[^()]|\([^()]*\))*\)")
_CODE = re.compile(r"\b[A-HY]\d\d(?:[A-Z]|\b)")
_TABLES = (
    "CREATE TABLE headings (place INTEGER PRIMARY KEY, last INTEGER, parent INTEGER, code TEXT)",
    "CREATE INDEX codes ON headings (code)",
    "CREATE INDEX parents ON headings (parent)",
    "CREATE VIRTUAL TABLE titles USING fts5(title, tokenize='porter unicode61', detail=column, columnsize=0)",
    f"PRAGMA user_version = {FORMAT_VERSION}",
)


def is_title_list(path: Path) -> bool:
    if _SECTION_FILE.fullmatch(path.name):
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            return bool(_section_names(archive))
    except (OSError, zipfile.BadZipFile):
        return False


def install_scheme(path: Path) -> int:
    """Puts the file's sections in place of those loaded before, all or none, and counts their headings."""
    scheme_path().parent.mkdir(parents=True, exist_ok=True)
    with connect() as database:
        database.execute("PRAGMA cache_spill = OFF")  # so that searches can read until the commit
        database.execute("BEGIN IMMEDIATE")
        for statement in () if format_version(database) else _TABLES:
            database.execute(statement)
        try:
            count = sum(_replace_section(database, _headings(name, file)) for name, file in _files(path))
        except (OSError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
            raise ReadError(f"the title list cannot be read ({error}). Download it again.") from None
        if not count:
            raise ReadError("this is no title list: it holds no cpc-section file.")
        database.execute("COMMIT")
    return count


def _section_names(archive: zipfile.ZipFile) -> list[str]:
    return [name for name in archive.namelist() if _SECTION_FILE.fullmatch(PurePosixPath(name).name)]


def _files(path: Path) -> Iterator[tuple[str, IO[bytes]]]:
    if _SECTION_FILE.fullmatch(path.name):
        with path.open("rb") as file:
            yield path.name, file
        return
    with zipfile.ZipFile(path) as archive:
        for name in _section_names(archive):
            with archive.open(name) as member:
                yield name, member


def _headings(name: str, file: IO[bytes]) -> list[ClassHeading]:
    """A heading's parent is the nearest earlier line with a lower level."""
    content = file.read(MAX_SECTION_BYTES + 1)
    if len(content) > MAX_SECTION_BYTES:
        raise ReadError(f"{name} is larger than the limit of {MAX_SECTION_BYTES:,} bytes for one section.")
    rows: list[tuple[int, int | None, str, str]] = []
    above: list[tuple[int, int]] = []  # the level and place of each heading that is still open
    last: dict[int, int] = {}
    for number, line in enumerate(io.StringIO(content.decode("utf-8-sig", "replace"), newline=None), 1):
        if line.isspace():
            continue
        if not (found := _LINE.match(line)) or (rows and line[0] != rows[0][2][0]):
            raise ReadError(
                f"{name}, line {number}: this is no class, level and title with tabs between. "
                "Load the newest title list as the offices give it."
            )
        code, title = found[1] or found[3], found[2] or found[5] or ""
        level = int(found[4]) if found[4] else len(code) - 5
        place = ord(code[0]) * _PLACES_IN_A_SECTION + len(rows)
        while above and above[-1][0] >= level:
            last[above.pop()[1]] = place - 1
        rows.append((place, above[-1][1] if above else None, code, _plain(title)))
        above.append((level, place))
    if not rows:
        raise ReadError(f"{name} is empty. Download the title list again.")
    return [ClassHeading(place, last.get(place, rows[-1][0]), *rest) for place, *rest in rows]  # type: ignore[arg-type]


def _plain(title: str) -> str:
    """Without the references to other classes, and the braces that mark what the IPC lacks."""
    title = _BRACKETS.sub(lambda found: "" if _CODE.search(found[0]) else found[0], title)
    return " ".join(re.sub(r"[{}\x00-\x1f]", "", title).split())


def _replace_section(database: sqlite3.Connection, headings: list[ClassHeading]) -> int:
    section = (headings[0].place, headings[0].place + _PLACES_IN_A_SECTION - 1)
    database.execute("DELETE FROM headings WHERE place BETWEEN ? AND ?", section)
    database.execute("DELETE FROM titles WHERE rowid BETWEEN ? AND ?", section)
    database.executemany("INSERT INTO headings VALUES (?, ?, ?, ?)", (h[:4] for h in headings))
    database.executemany(
        "INSERT INTO titles (rowid, title) VALUES (?, ?)", ((h.place, h.title) for h in headings)
    )
    return len(headings)
