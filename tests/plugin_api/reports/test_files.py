"""Every command that writes a claim to a file keeps it from other users, and keeps the old file safe."""

import os
import resource
import signal

import pytest

from plugin_api.matters import entries
from plugin_api.reports.files import File, write_private

CLAIM = "A pack with a wax valve."


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "out").mkdir()
    before = os.umask(0o022)
    yield tmp_path / "out"
    os.umask(before)


@pytest.fixture(params=["chart", "export", "save"])
def write(request, on_examples, matters_folder):
    command = ("matters", request.param, entries.start({"claim": CLAIM}))
    if request.param == "chart":
        command = ("chart", "XX8000104B1", "--claim", CLAIM)
    return lambda out: on_examples(*command, "--out", out)


def test_only_its_owner_can_read_the_file_even_if_all_could_read_the_old_one(write, folder):
    (folder / "old.html").write_text("old")
    for path in (folder / "new.html", folder / "old.html"):
        assert write(path)[0] == 0
        assert CLAIM in path.read_text()
        assert path.stat().st_mode & 0o777 == 0o600
    assert len(list(folder.iterdir())) == 2


def test_a_link_is_replaced_and_does_not_lead_the_claim_elsewhere(write, folder):
    link, public = folder / "link.html", folder / "public.html"
    public.write_text("old")
    link.symlink_to(public)
    assert write(link)[0] == 0
    assert (link.is_symlink(), link.stat().st_mode & 0o777, public.read_text()) == (False, 0o600, "old")


def test_a_place_that_cannot_hold_a_file_is_named(write, folder):
    (folder / "folder.html").mkdir()
    os.mkfifo(folder / "pipe.html")
    for name, reason in {"folder": "is a folder", "pipe": "a device", "absent/a": "does not exist"}.items():
        status, _, errors = write(folder / f"{name}.html")
        assert (status, reason in errors) == (2, True)


def test_a_write_that_runs_out_of_room_leaves_the_old_file_whole(folder):
    path = folder / "chart.csv"
    path.write_text("old")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"chart\.csv was not written"):
            write_private(File("chart.csv", b"x" * 2_000), path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [(file.name, file.read_text()) for file in folder.iterdir()] == [("chart.csv", "old")]
