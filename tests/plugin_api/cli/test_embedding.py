"""`claimrank embed`, and the vectors that an import makes."""

import subprocess
import sys

from indexer.stores import open_store
from tests.fixtures.loading import jsonl
from tests.fixtures.server import until

ENGLISH = [{"id": f"US{7_000_000 + n}B2", "title": f"Valve {n}"} for n in range(1200)]
GERMAN = {"id": "ZZ1000001A1", "abstract": "Ein Ventil mit einer Feder, die eine Kugel auf den Sitz drückt."}


def lacking(command):
    return command("status", "--format", "json").json["without_vector"]


def test_index_embeds_its_own_records_and_embed_completes_the_store(command):
    command("index", "-", "--no-vectors", stdin=jsonl(*ENGLISH[:3]))
    assert lacking(command) == 3
    assert command("index", "-", stdin=jsonl(GERMAN) + b"{broken\n").status == 1
    assert lacking(command) == 3
    assert [command("embed", "--format", "json").json["embedded"] for _ in range(2)] == [3, 0]
    assert lacking(command) == 0


def test_embed_mends_damaged_vectors_which_status_reports(command, tmp_path):
    command("index", "-", stdin=jsonl(*ENGLISH[:3]))
    (tmp_path / "store" / "vectors" / "slots.int8").write_bytes(b"")
    status = command("status", "--format", "json")
    assert (status.status, status.json["without_vector"], "claimrank embed" in status.err) == (0, 3, True)
    assert command("embed", "--format", "json").json == {"embedded": 3, "without_vector": 0}


def test_a_killed_import_has_its_words_and_its_foreign_vectors_and_a_rerun_does_the_rest(command, tmp_path):
    (tmp_path / "records.jsonl").write_bytes(jsonl(*ENGLISH, GERMAN))
    with subprocess.Popen([sys.executable, "-m", "plugin_api", "index", "records.jsonl"]) as process:
        until(lambda: (tmp_path / "store" / "vectors").exists())
        store = open_store(tmp_path / "store")
        until(store.vectors().count)
        process.kill()
    assert store.status().documents == len(ENGLISH) + 1
    assert GERMAN["id"] in store.vectors().ids()
    left = lacking(command)
    assert command("embed", "--format", "json").json == {"embedded": left, "without_vector": 0}
