"""Imports that are killed, starved or crowded: the store opens, and the same command finishes the job."""

import random
import resource
import subprocess
import sys
import time
from itertools import count

import pytest

from tests.conftest import ROOT
from tests.fixtures.loading import jsonl
from tests.servers.relay import Relay

RECORDS = 120
# Small batches, so that a short import has many commits to be killed in.
PROGRAM = "import indexer.ingest.pipeline as i; i.BATCH_RECORDS = 8; from plugin_api.cli import main; main()"


def version(name, numbers=range(RECORDS)):
    words = random.Random(name)
    return jsonl(
        *(
            {
                "id": f"US{9900000 + n}B2",
                "title": name,
                "language": "en",
                "description": words.randbytes(1500).hex(" ", 3),
            }
            for n in numbers
        )
    )


def start(*args, **options):
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM, "index", *map(str, args)], cwd=ROOT, **streams, **options
    )


@pytest.fixture
def exported(command):
    def export(location):
        done = command("export", "--store", location)
        assert done.status == 0, done.err
        return [line.rpartition(', "added": ')[0] + "}" for line in done.out.splitlines()]

    return export


@pytest.fixture
def clean(command, exported, tmp_path):
    """The export after an undisturbed import, each into a new embedded store."""
    names = count()

    def run(content):
        location = tmp_path / f"clean-{next(names)}"
        assert command("index", "-", "--store", location, stdin=content).status == 0
        return exported(location)

    return run


def test_import_killed_part_way_leaves_whole_records_and_a_rerun_finishes(
    store, store_location, command, exported, clean, tmp_path
):
    old, new, last = version("old", range(0, RECORDS, 2)), version("new"), version("new", [RECORDS])
    (file := tmp_path / "new.jsonl").write_bytes(new)
    whole, expected = set(clean(old)), clean(new + last)
    command("index", "-", "--store", store_location, stdin=old)
    for reached, delay in ((64, 0.0), (80, 0.013), (96, 0.031)):
        # Standard input stays open, so the import cannot end before it is killed.
        with start(file, "-", "--store", store_location) as process:
            while store.status().documents < reached:
                assert process.poll() is None, process.stderr.read()
                time.sleep(0.01)
            time.sleep(delay)
            process.kill()
        found = exported(store_location)
        assert set(found) <= whole.union(expected)
        assert reached <= len(found) < len(expected)
    assert command("index", file, "-", "--store", store_location, stdin=last).status == 0
    assert exported(store_location) == expected


def test_full_disk_is_one_line_and_a_rerun_finishes(command, exported, clean, tmp_path):
    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (300_000, 300_000))

    large = jsonl(
        {"id": "large", "language": "en", "description": random.Random(0).randbytes(600_000).hex(" ", 3)}
    )
    (file := tmp_path / "new.jsonl").write_bytes(version("new", range(16)) + large)
    with start(file, "--store", tmp_path / "store", preexec_fn=fill_disk) as process:
        out, err = process.communicate()
    assert (process.returncode, err.count(b"\n")) == (1, 1), err
    assert out.startswith(b"16 indexed"), err
    assert exported(tmp_path / "store") == clean(version("new", range(16)))
    assert command("index", file).status == 0
    assert exported(tmp_path / "store") == clean(file.read_bytes())


def test_two_writers_at_once_lose_neither_text_nor_filled_gaps(store_location, exported, clean, tmp_path):
    rows = "id,family,title\n" + "".join(f"US{9900000 + n}B2,{n + 52345678},New\n" for n in range(RECORDS))
    (tmp_path / "rows.csv").write_text(rows)
    (tmp_path / "texts.jsonl").write_bytes(version("new"))
    writers = [start(tmp_path / name, "--store", store_location) for name in ("rows.csv", "texts.jsonl")]
    assert [(writer.communicate()[1], writer.returncode) for writer in writers] == [(b"", 0)] * 2
    found = exported(store_location)
    assert len(found) == RECORDS
    assert all('"title": "new"' in line and '"sources": {"family": "table"}' in line for line in found)


def test_cluster_that_is_busy_or_drops_the_line_costs_no_record(opensearch, command, exported, clean):
    faults = ["drop", "429"]

    def interfere(request, body, forward):
        if "_bulk" not in request.path or not faults:
            return forward(body)
        if faults.pop() == "429":
            return 429, b'{"error": {"type": "es_rejected_execution_exception"}, "status": 429}'
        forward(body)  # written, but the answer is lost, as in a restart
        return None

    relay = Relay(opensearch)
    relay.interfere = interfere
    location = f"{relay.url}/claimrank-test-busy-{time.time_ns()}"
    try:
        done = command("index", "-", "--store", location, stdin=version("new", range(10)))
        assert (done.status, faults) == (0, []), done.err
        assert exported(location) == clean(version("new", range(10)))
    finally:
        relay.client.delete(location.removeprefix(relay.url))
        relay.close()


def test_export_piped_into_index_moves_a_store_unchanged(data, command, exported, store_location, tmp_path):
    folders = ["uspto-aps", "uspto-pap", "epo-publication-server", "st36", "google-csv/gp-search-1.csv"]
    assert command("index", *(data / "formats" / folder for folder in folders)).status == 0
    command("index", "-", stdin=b"id,family,title,published\nUS3937375A,77,Row,\npaper,,Lids,2012\n")
    before = exported(tmp_path / "store")
    assert command("index", "-", "--store", store_location, stdin="\n".join(before).encode()).status == 0
    assert len(before) == 12
    assert exported(store_location) == before
