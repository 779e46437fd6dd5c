"""`claimrank migrate` on stores that the release of format 1 wrote."""

import json
import re
import shutil
import signal
import subprocess
import sys
import uuid
from base64 import b64decode, b64encode
from contextlib import closing
from datetime import date
from pathlib import Path

import httpx
import pytest
from filelock import FileLock

from indexer.stores import open_store
from indexer.stores.protocol import Filters
from tests.conftest import ROOT
from tests.servers.relay import Relay

FORMAT_1 = Path(__file__).with_name("format_1")
OLD = {
    record["id"]: record for record in map(json.loads, (FORMAT_1 / "export.jsonl").read_bytes().splitlines())
}
ADDED_LATER = {"US99000001B2", "US99000002B1", "WO2099000001A1"}
IDS = ADDED_LATER | {"EP9999001A1", "EP9999001B1", "GB9999001A", "Kettle manual, 2nd edition"}

IN_SMALL_BATCHES = "import indexer.migration.copying as c, plugin_api.cli as cli; c.BATCH = 4; cli.main()"
DIE_BEFORE = """
import os, sys
seen = []
def step(event, arguments):
    if event in ("os.rename", "shutil.rmtree") and os.path.basename(arguments[0]) == %r:
        seen.append(event)
        if len(seen) == %d:
            os.kill(os.getpid(), 9)
sys.addaudithook(step)
"""
"""Kills its own process when a file of the given name is about to be moved or removed for the nth time."""


@pytest.fixture
def old_folder(tmp_path):
    shutil.unpack_archive(FORMAT_1 / "embedded.zip", tmp_path / "old")
    return tmp_path / "old"


@pytest.fixture
def cluster(opensearch):
    with httpx.Client(base_url=opensearch, timeout=120) as client:
        yield client


@pytest.fixture
def name(cluster):
    name = f"claimrank-test-{uuid.uuid4().hex}"
    yield name
    for index in cluster.get(f"/{name}*/_alias").json():
        cluster.delete(f"/{index}")


def old_index(cluster, name, **more):
    body = json.loads((FORMAT_1 / "cluster-index.json").read_bytes()) | more
    cluster.put(f"/{name}", json=body).raise_for_status()
    for document in map(json.loads, (FORMAT_1 / "cluster-documents.jsonl").read_bytes().splitlines()):
        put(cluster, name, document)
    return f"{cluster.base_url}/{name}"


def put(cluster, name, document):
    lines = f"{json.dumps({'index': {'_id': document['id']}})}\n{json.dumps(document)}\n"
    reply = cluster.post(f"/{name}/_bulk", content=lines, headers={"content-type": "application/x-ndjson"})
    assert not reply.json()["errors"]


def old_files(folder):
    return {path.name: path.read_bytes() for path in (folder / "index").iterdir() if path.is_file()}


def migrating(store, script=""):
    command = [sys.executable, "-c", script + IN_SMALL_BATCHES, "migrate", "--store", store]
    return subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)


def assert_asks_for_migration(command, store, *arguments):
    refused = command(*arguments or ["status"], "--store", store)
    assert (refused.status, refused.err.count("\n")) == (1, 1)
    assert "claimrank migrate" in refused.err


def assert_migrated(store):
    with closing(open_store(store)) as opened:
        new = {patent.id: patent.to_dict() for patent in opened.scan()}

        def added_since(day):
            return {patent.id for patent in opened.scan(Filters(added_since=date.fromisoformat(day)))}

        assert new.keys() == IDS
        assert [added_since(day) for day in ("2024-03-01", "2024-03-02", "2025-06-30", "2025-07-01")] == [
            IDS,
            ADDED_LATER,
            ADDED_LATER,
            set(),
        ]
    for id in ("EP9999001A1", "EP9999001B1", "Kettle manual, 2nd edition"):
        assert new[id] == OLD[id]
    assert new["GB9999001A"] == OLD["GB000009999001A"] | {"id": "GB9999001A"}

    kettle = json.loads(json.dumps(OLD["US99000001B2"]).replace("WO/2099/000001A1", "WO2099000001A1"))
    assert kettle.pop("filled") == list(new["US99000001B2"].pop("sources")) == ["applicants"]
    assert new["US99000001B2"] == kettle

    teapot, cord = new["WO2099000001A1"], new["US99000002B1"]
    assert (teapot["abstract"], teapot["published"]) == (OLD["WO/2099/000001A1"]["abstract"], "2008-02-14")
    assert (cord["description"], cord["applicants"]) == (
        OLD["99,000,002"]["description"],
        ["Example Cords Ltd"],
    )


def test_a_folder_is_migrated_whole_with_its_ledger(command, old_folder):
    ledger = (old_folder / "fetched-uspto.jsonl").read_bytes()
    done = command("migrate", "--store", old_folder)
    assert (done.status, done.out.splitlines()[0]) == (0, "Migrated 9 records, which are 7 publications.")
    assert "9 of 9 records copied" in done.err
    assert (
        "'WO/2099/000001A1' and 'WO2099000001A1' are both WO2099000001A1; replaced the stored title"
        in done.err
    )
    assert_migrated(old_folder)
    assert (old_folder / "fetched-uspto.jsonl").read_bytes() == ledger
    with closing(open_store(old_folder)) as store:
        assert store.resolve(json.loads(ledger)["some_ids"])  # or `fetch` would take the store for a new one

    found = command("search", "--query", "whistle AND copper", "--store", old_folder, "--format", "json")
    assert [hit["id"] for hit in found.json["hits"]] == ["US99000001B2"]
    assert command("migrate", "--store", old_folder, "--format", "json").json["migrated"] is False


@pytest.mark.parametrize(
    "arguments",
    [
        ["search", "--query", "kettle"],
        ["show", "EP9999001A1"],
        ["export"],
        ["delete", "EP9999001A1"],
        ["index", ROOT / "examples" / "patents.jsonl"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_other_commands_ask_for_it_and_change_nothing(command, old_folder, arguments):
    def content():
        return {path: path.read_bytes() for path in old_folder.rglob("*") if path.is_file()}

    before = content()
    assert_asks_for_migration(command, old_folder, *arguments)
    assert content() == before


@pytest.mark.parametrize(
    ("step", "read", "switched"),
    [
        pytest.param(("progress.new", 3), 4, False, id="a batch is written and not noted"),
        pytest.param(("claimrank.json", 1), 9, False, id="the new index is in place"),
        pytest.param(("migration", 1), 9, True, id="clearing up"),
    ],
)
def test_a_folder_survives_kill_9(command, old_folder, step, read, switched):
    before = old_files(old_folder)
    assert migrating(old_folder, DIE_BEFORE % step).wait() == -signal.SIGKILL
    if not switched:
        assert_asks_for_migration(command, old_folder)
    again = command("migrate", "--store", old_folder)
    assert "already" in again.out if switched else again.err.startswith(f"{read} of 9 records copied")
    assert_migrated(old_folder)
    assert old_files(old_folder) == before
    assert [path.name for path in (old_folder / "index").iterdir() if path.is_dir()] == ["2"]


def test_a_folders_old_data_stays_until_it_may_go(command, old_folder):
    before, marker = old_files(old_folder), old_folder / "claimrank.json"
    for _ in range(2):
        assert "--delete-old" in command("migrate", "--store", old_folder).out
    assert old_files(old_folder) == before

    marker.write_text('{"format_version": 1}')  # the documented way back
    assert "left from an earlier migration" in command("migrate", "--store", old_folder).err
    shutil.rmtree(old_folder / "index" / "2")
    assert "Deleted the old data" in command("migrate", "--delete-old", "--store", old_folder).out
    assert not old_files(old_folder)
    assert_migrated(old_folder)


def test_a_damaged_folder_is_named_and_not_migrated(command, old_folder):
    file = next((old_folder / "index").glob("*.store"))
    file.write_bytes(bytes(200) + file.read_bytes()[200:])
    refused = command("migrate", "--store", old_folder)
    assert (refused.status, refused.err.count("\n")) == (1, 1)
    assert f"{file.name} fails its checksum. Restore a backup" in refused.err


def test_a_folder_that_changed_since_the_interruption_is_copied_anew(command, old_folder):
    import tantivy

    migrating(old_folder, DIE_BEFORE % ("claimrank.json", 1)).wait()
    assert (old_folder / "index" / "2").exists()
    writer = tantivy.Index.open(str(old_folder / "index")).writer()
    writer.delete_documents_by_term("id", "EP9999001A1")
    writer.commit()
    writer.wait_merging_threads()

    assert command("migrate", "--store", old_folder, "--format", "json").json["read"] == 8
    exported = command("export", "--store", old_folder).out.splitlines()
    assert {json.loads(line)["id"] for line in exported} == IDS - {"EP9999001A1"}


def test_it_does_not_start_beside_a_writer(command, old_folder):
    with FileLock(old_folder / "writer.lock"):
        refused = command("migrate", "--store", old_folder)
    assert refused.status == 1
    assert "Another process is writing" in refused.err


def test_it_refuses_a_field_map_and_a_missing_store(command, tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("CLAIMRANK_STORE_FIELDS", "map.toml")
        mapped = command("migrate")
    assert (mapped.status, "only ever read" in mapped.err) == (2, True)
    assert "is empty" in command("migrate").err
    assert not (tmp_path / "store").exists()


def test_an_index_becomes_an_alias_and_keeps_its_settings_and_aliases(
    command, cluster, name, opensearch_as_elasticsearch
):
    settings = {"number_of_shards": 3, "number_of_replicas": 0, "codec": "best_compression"}
    store = old_index(cluster, name, settings=settings, aliases={f"{name}-other": {}})
    assert_asks_for_migration(command, store)
    assert command("migrate", "--store", f"{opensearch_as_elasticsearch}/{name}").status == 0

    assert_migrated(store)
    ((new_name, new),) = cluster.get(f"/{name}").json().items()
    assert (new_name, set(new["aliases"])) == (f"{name}-v2", {name, f"{name}-other"})
    assert {key: new["settings"]["index"][key] for key in settings} == {
        k: str(v) for k, v in settings.items()
    }
    assert command("index", ROOT / "examples" / "patents.jsonl", "--store", store).status == 0
    assert re.search(f"already.\n.* kept in {name}-v1", command("migrate", "--store", store).out)
    assert cluster.get(f"/{name}-v1/_count").json()["count"] == len(OLD)
    assert command("migrate", "--delete-old", "--store", store, "--format", "json").json["old_deleted"]
    assert list(cluster.get(f"/{name}*/_alias").json()) == [f"{name}-v2"]
    assert "old data" not in command("migrate", "--delete-old", "--store", store).out


def test_another_index_with_the_clones_name_stops_the_switch(command, cluster, name):
    store = old_index(cluster, name)
    cluster.put(f"/{name}-v1").raise_for_status()
    assert f"{name}-v1 is in the way" in command("migrate", "--delete-old", "--store", store).err
    assert cluster.get(f"/{name}/_count").json()["count"] == len(OLD)


def test_an_alias_moves_and_its_old_index_stays(command, cluster, name):
    old_index(cluster, f"{name}-2024", aliases={name: {}})
    store = f"{cluster.base_url}/{name}"
    assert f"kept in {name}-2024" in command("migrate", "--store", store).out
    assert_migrated(store)
    assert cluster.get(f"/{name}-2024/_count").json()["count"] == len(OLD)
    put(cluster, f"{name}-2024", {"id": "US1A"})
    assert "has changed since the migration" in command("migrate", "--delete-old", "--store", store).err


def test_a_number_that_could_be_either_of_two_publications_joins_neither(command, cluster, name):
    store = old_index(cluster, name)
    documents = map(json.loads, (FORMAT_1 / "cluster-documents.jsonl").read_bytes().splitlines())
    grant = next(document for document in documents if document["id"] == "US99000002B1")
    head = b64encode(b64decode(grant["head"]).replace(b"B1", b"B2")).decode()
    put(cluster, name, grant | {"id": "US99000002B2", "head": head})
    assert command("migrate", "--store", store).status == 0
    ids = {json.loads(line)["id"] for line in command("export", "--store", store).out.splitlines()}
    assert ids == IDS | {"US99000002", "US99000002B2"}


def test_an_alias_of_several_indices_is_refused(command, cluster, name):
    for part in "ab":
        old_index(cluster, f"{name}-{part}", aliases={name: {}})
    assert "Migrate each by its own name" in command("migrate", "--store", f"{cluster.base_url}/{name}").err


def test_an_index_survives_kill_9_and_goes_on_where_it_was(command, cluster, opensearch, name):
    store, bulks = old_index(cluster, name), []
    with closing(Relay(opensearch)) as relay:

        def kill_after_the_second_batch(request, body, forward):
            reply = forward(body)
            if "_bulk" in request.path:
                bulks.append(body)
                if len(bulks) == 2:
                    process.kill()
                    return None
            return reply

        relay.interfere = kill_after_the_second_batch
        process = migrating(f"{relay.url}/{name}")
        assert process.wait() == -signal.SIGKILL
        assert_asks_for_migration(command, store)
        assert cluster.get(f"/{name}/_count").json()["count"] == len(OLD)
        assert command("migrate", "--store", f"{relay.url}/{name}").status == 0
    assert_migrated(store)
    assert sum(b"Wasserkessel" in body for body in bulks) == 1


def test_a_write_to_the_old_index_meanwhile_is_not_lost(command, cluster, opensearch, name):
    store = old_index(cluster, name)
    document = json.loads((FORMAT_1 / "cluster-documents.jsonl").read_bytes().splitlines()[0])
    with closing(Relay(opensearch)) as relay:

        def write_meanwhile(request, body, forward):
            if "_bulk" in request.path:
                put(cluster, name, document)
            return forward(body)

        relay.interfere = write_meanwhile
        assert "changed during the migration" in command("migrate", "--store", f"{relay.url}/{name}").err
    assert f"{name}-v2 is in the way" in command("migrate", "--store", store).err
    assert_asks_for_migration(command, store)


def test_a_lacking_privilege_is_named_and_the_documented_ones_suffice(command, cluster, opensearch, name):
    """The relay stands in for the server's security, which this build of OpenSearch lacks."""
    store, granted = old_index(cluster, name), {}
    needs = {"_search": "read", "_count": "read", "_mget": "read", "_bulk": "write"}

    def enforce(request, body, forward):
        index, action = re.match(r"/([^/?]*)/?([^/?]*)", request.path).groups()
        wanted = (
            {(index, needs.get(action, "view" if request.command == "GET" else "manage"))} if index else set()
        )
        if index == "_aliases":
            wanted = {
                (part["index"], "manage") for step in json.loads(body)["actions"] for part in step.values()
            }
        if all(privilege in granted.get(index, ()) for index, privilege in wanted):
            return forward(body)
        return 403, b'{"error": {"type": "security_exception", "reason": "unauthorized"}, "status": 403}'

    with closing(Relay(opensearch)) as relay:
        relay.interfere = enforce
        granted[name] = {"read", "view", "write", "manage"}
        refused = command("migrate", "--store", f"{relay.url}/{name}")
        assert f"manage, read and write on {name}, {name}-v1 and {name}-v2" in refused.err
        assert list(cluster.get(f"/{name}*/_alias").json()) == [name]
        granted[f"{name}-v1"] = granted[f"{name}-v2"] = granted[name]
        assert command("migrate", "--store", f"{relay.url}/{name}").status == 0
    assert_migrated(store)
