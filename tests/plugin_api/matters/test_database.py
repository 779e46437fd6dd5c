"""What is on disk: private, whole after a crash, and gone once it is deleted."""

import json
import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from indexer.errors import InputError, NotFoundError
from plugin_api.actor import Actor, acting_as
from plugin_api.matters import database, entries, files, listing, saving
from tests.fixtures.matters import SECOND_FORMAT

pytestmark = pytest.mark.usefixtures("matters_folder")

RELEASED_SCHEMA = (
    "CREATE TABLE entries (key TEXT PRIMARY KEY, kind TEXT NOT NULL, value TEXT, revision INTEGER UNIQUE);"
    "CREATE INDEX by_kind ON entries (kind, revision)"
)
KILLED_WHILE_WRITING = """
import os, pathlib, sys
from plugin_api.matters import database
database.folder = lambda: pathlib.Path(sys.argv[1])
with database.writing(sys.argv[2]) as entries:
    entries.put(("notes",), "saved before the crash")
with database.writing(sys.argv[2]) as entries:
    entries.put(("name",), "half written")
    for number in range(50):  # more than SQLite holds back in memory, so the file itself changes
        entries.put(("page", str(number)), "x" * 100_000)
    os.kill(os.getpid(), 9)
"""


def crash_in(matter):
    command = [sys.executable, "-c", KILLED_WHILE_WRITING, database.folder(), matter]
    assert subprocess.run(command).returncode == -9


def test_a_crash_keeps_what_was_saved_and_nothing_of_the_change_under_way():
    matter = entries.start({"name": "Cold plate"})
    crash_in(matter)
    assert database.path_of(matter).stat().st_size > 1_000_000
    assert [entry.value for entry in entries.read(matter).entries] == ["Cold plate", "saved before the crash"]


def test_only_the_user_can_read_a_matter_or_its_journal(matters_folder):
    matters_folder.chmod(0o755)
    mask = os.umask(0)
    try:
        crash_in(entries.start({"name": "Cold plate"}))
    finally:
        os.umask(mask)
    assert [path.stat().st_mode & 0o777 for path in (matters_folder, *matters_folder.iterdir())] == [
        0o700,
        0o600,
        0o600,
    ]


def test_deleting_leaves_no_file_and_none_of_the_text(matters_folder, tmp_path):
    matter, other = entries.start({"claim": "A zirconium baffle. " * 999}), entries.start({"name": "Other"})
    crash_in(matter)
    (blocks := tmp_path / "the same blocks").hardlink_to(database.path_of(matter))
    database.delete(matter)
    assert b"zirconium" not in blocks.read_bytes()
    assert list(matters_folder.iterdir()) == [database.path_of(other)]
    for use in (entries.read, database.delete, lambda id: saving.overwrite(id, {("notes",): "late"})):
        with pytest.raises(NotFoundError):
            use(matter)
    assert database.all_matters() == [other]


def test_a_damaged_matter_says_so_and_can_be_deleted(matters_folder):
    matter = entries.start({"name": "Cold plate"})
    database.path_of(matter).write_bytes(b"not a database" * 100)
    with pytest.raises(database.MatterError, match="cannot be used"):
        entries.read(matter)
    database.delete(matter)
    assert not list(matters_folder.iterdir())


def test_a_matter_of_a_later_format_is_left_alone():
    matter = entries.start({"name": "Cold plate"})
    with closing(sqlite3.connect(database.path_of(matter))) as connection:
        connection.execute("PRAGMA user_version = 5")
    with pytest.raises(database.MatterError, match="format 5"):
        saving.overwrite(matter, {("name",): "Renamed"})


@pytest.mark.parametrize("version", [2, 3])
def test_a_matter_of_an_earlier_format_is_read_whole_and_migrated_by_its_first_change(version):
    released, matter = json.loads(SECOND_FORMAT.read_text())["entries"], "f" * 32
    rows = [(json.dumps(key, separators=(",", ":")), key[0], json.dumps(value)) for key, value in released]
    with closing(sqlite3.connect(database.path_of(matter), isolation_level=None)) as connection:
        connection.executescript(f"{RELEASED_SCHEMA}; PRAGMA user_version = {version}")
        connection.executemany(
            "INSERT INTO entries VALUES (?, ?, ?, (SELECT count(*) + 1 FROM entries))", rows
        )
        assert json.loads(files.save(matter).content)["entries"] == released
        assert listing.listed(matter).by_link
        assert connection.execute("PRAGMA user_version").fetchone() == (version,)
        with acting_as(Actor("ann")):
            saving.overwrite(matter, {("notes",): "Seen"})
        assert connection.execute("PRAGMA user_version").fetchone() == (4,)
    saved = json.loads(files.save(matter).content)
    assert saved["entries"] == [*released, [["notes"], "Seen"]]
    assert [stamp["by"] for stamp in saved["stamps"]] == [*[None] * len(released), "ann"]


def test_a_command_finds_a_matter_by_its_link_or_the_start_of_its_id(monkeypatch):
    ids = iter(["abcd1" + "0" * 27, "abcd2" + "0" * 27])
    monkeypatch.setattr(database.secrets, "token_hex", lambda _: next(ids))
    first, second = entries.start({}), entries.start({})
    assert (database.find("ABCD1"), database.find(f"http://127.0.0.1:8000/#matter={second}&view=chart")) == (
        first,
        second,
    )
    with pytest.raises(InputError, match="2 matters"):
        database.find("abcd")
    for typed in ("", "ffff"):
        with pytest.raises(NotFoundError):
            database.find(typed)
