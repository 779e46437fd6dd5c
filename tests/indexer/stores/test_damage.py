"""Each file of a store, damaged: it is named in one line, and what is left can be saved."""

import json
import random
import shutil
from contextlib import closing
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from indexer.errors import DamagedError, StoreError
from indexer.records.patent import DocdbVersion, Patent
from indexer.stores import open_store
from indexer.stores.checking import check_store
from indexer.stores.embedded import checksums
from indexer.stores.protocol import Filters
from indexer.vectors.protocol import WIDTH, Kept
from tests.fixtures.pdfs import at, column, drawn, picture
from tests.fixtures.stores import drop

DRAWN, DELETED = "US9000001B2", "US9000005B2"
SHEET = drawn(
    column(60, 100, ["The kettle has a copper body with a spout, as shown here."] * 12),
    [picture(100, 500, 300), at(200, 550, "FIG. 1")],
)


def changed(change):
    return lambda file: file.write_bytes(change(file.read_bytes()))


def zeroed(data):
    start, length = len(data) // 3, min(len(data) // 3, 4096)
    return data[:start] + bytes(length) + data[start + length :]


WAYS = {
    "removed": Path.unlink,
    "emptied": changed(lambda _: b""),
    "cut": changed(lambda data: data[: len(data) // 2]),
    "zeroed": changed(zeroed),
    "other JSON": changed(lambda _: b"[]"),
    "brackets": changed(lambda _: b"[" * 3000),
}
ENGINE_FILES = [*(f"*.{kind}" for kind in (*checksums.KINDS, "del")), "meta.json", "claimrank.json"]


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    """Two segments, with a replaced and a deleted record, and all that lies beside them."""
    folder, chance = tmp_path_factory.mktemp("sound"), random.Random(1)

    def records(numbers):
        return [
            Patent(id=f"US{9000000 + n}B2", abstract=f"A pump {chance.randbytes(450).hex(' ', 3)}")
            for n in numbers
        ]

    with closing(open_store(folder, create=True)) as store:
        store.write(records(range(60)))
        store.write(records(range(58, 62)))
        store.delete([DELETED])
        store.vectors().put({id: Kept(chance.randbytes(WIDTH), "") for id in store.ids(Filters())})
        store.drawings.keep_pdf(DRAWN, SHEET)
        store.deletions.remember([(f"US{n}A", DocdbVersion(weekly=True)) for n in range(200)])
        return folder, {patent.id: patent.to_dict() for patent in store.scan()}


@pytest.fixture
def damage(sound, tmp_path):
    """Makes the command's store anew, and damages the largest of its files with such a name."""

    def do(pattern, way="zeroed"):
        shutil.rmtree(tmp_path / "store", ignore_errors=True)
        files = shutil.copytree(sound[0], tmp_path / "store").rglob(pattern)
        WAYS[way](file := max(files, key=lambda file: file.stat().st_size))
        return file

    return do


def faults(location):
    return check_store(lambda: open_store(location))


def exported(done):
    records = {record["id"]: record for record in map(json.loads, done.out.splitlines())}
    assert all(record.pop("added") for record in records.values())
    return records


def test_a_sound_store_passes(command, sound):
    done = command("status", "--check", "--store", sound[0])
    assert (done.status, done.out, done.err) == (0, "No damage was found.\n", "")


@pytest.mark.parametrize("pattern", ENGINE_FILES)
def test_a_damaged_file_of_the_engine_is_named_before_the_engine_gets_it(damage, tmp_path, capfd, pattern):
    for way in WAYS:
        file = damage(pattern, way)
        with pytest.raises(DamagedError, match=rf"^.*{file.name}.*Restore a backup.*claimrank export.*$"):
            open_store(tmp_path / "store", create=True)
        assert [fault.part for fault in faults(tmp_path / "store")] == ["index"]
    assert not capfd.readouterr().err


@pytest.mark.parametrize(
    ("pattern", "part"),
    [
        ("slots.int8", "vectors"),
        ("slots.sqlite", "vectors"),
        ("*.pdf", "drawings"),
        ("sheets.json", "drawings"),
        ("docdb.sqlite", "deletions"),
    ],
)
def test_damage_beside_the_records_is_found_and_stops_no_search(command, damage, tmp_path, pattern, part):
    for way in ["cut", "brackets"] if part == "deletions" else WAYS:
        damage(pattern, way)
        assert [(one.part, one.message.count("\n")) for one in faults(tmp_path / "store")] == [(part, 0)], way
    assert command("search", "--query", "pump").status == 0


def test_every_command_says_the_same_line(command, damage):
    damage("*.idx")
    asked = ["status", "status --check", "search --query pump", f"show {DRAWN}", f"delete {DRAWN}", "index -"]
    runs = [command(*one.split(), stdin=b'{"id": "US1A", "title": "Pump"}') for one in asked]
    [(status, line)] = {(done.status, done.err) for done in runs}
    assert (status, line.count("\n")) == (1, 1)


def test_a_running_server_answers_with_that_line_and_recovers(serve, searcher_for, sound, tmp_path):
    store = shutil.copytree(sound[0], tmp_path / "store")
    url, file = serve(searcher_for(store)), next(store.rglob("*.idx"))
    before = file.read_bytes()
    assert httpx.get(f"{url}/v1/patents/{DRAWN}").status_code == 200
    with file.open("r+b") as stream:
        stream.write(zeroed(before))
    for reply in (
        httpx.post(f"{url}/v1/search", json={"query": "pump"}),
        httpx.get(f"{url}/v1/patents/{DRAWN}"),
        httpx.delete(f"{url}/v1/patents/{DRAWN}"),
    ):
        assert (reply.status_code, "Restore a backup" in reply.json()["detail"]) == (503, True), reply.text
    assert httpx.get(f"{url}/health").status_code == 503
    with file.open("r+b") as stream:
        stream.write(before)
    assert httpx.post(f"{url}/v1/search", json={"query": "pump"}).status_code == 200


@pytest.mark.parametrize("pattern", ["*.idx", "*.fast", "meta.json", "claimrank.json"])
def test_no_record_is_lost_with_a_file_that_holds_none(command, damage, sound, pattern):
    damage(pattern, "cut")
    done = command("export")
    assert (done.status, exported(done)) == (0, sound[1])


def test_what_is_left_makes_a_sound_store_and_the_rest_is_named(command, damage, sound):
    damage("*.store")
    done = command("export", "--drawings")
    lost = {line.removeprefix("lost: ") for line in done.err.splitlines() if line.startswith("lost: ")}
    assert (done.status, 0 < len(lost) < 30) == (1, True)
    assert command("index", "-", "--store", "new", "--no-vectors", stdin=done.out.encode()).status == 0
    assert not faults("new")
    assert exported(command("export", "--store", "new")) == {
        id: sound[1][id] for id in sound[1].keys() - lost
    }
    assert open_store("new").drawings.count(DRAWN) == 1


def test_without_the_list_of_deleted_records_the_newest_of_each_is_saved(command, damage, sound):
    damage("*.del", "removed")
    done = command("export")
    assert "a deleted record may be back" in done.err
    assert {id: record for id, record in exported(done).items() if id != DELETED} == sound[1]


def test_damaged_drawings_cost_only_themselves(command, damage, sound):
    damage("*.pdf")
    done = command("export", "--drawings")
    assert (done.status, exported(done)) == (1, sound[1])
    assert f"lost: the drawings of {DRAWN}" in done.err


def test_a_damaged_picture_is_rendered_again(sound, tmp_path):
    sheet = open_store(shutil.copytree(sound[0], tmp_path / "store")).drawings.sheet(DRAWN, 1)
    png = sheet.picture("thumbnail")
    WAYS["zeroed"](next(sheet.pdf.parent.glob("*.png")))
    assert sheet.picture("thumbnail") == png


def test_embed_mends_the_vectors(command, load, tmp_path):
    load({"id": "EP1A1", "title": "Kettle"})
    for name, way in (("slots.int8", "zeroed"), ("slots.sqlite", "brackets")):
        WAYS[way](tmp_path / "store" / "vectors" / name)
        assert "claimrank embed" in command("status", "--check").err
        assert (command("embed").status, faults(tmp_path / "store")) == (0, [])


def test_damage_that_left_the_times_alone_is_found_when_a_record_cannot_be_read(
    damage, tmp_path, monkeypatch
):
    file = damage("*.store")
    seen = file.stat()
    notes = {f"{file.name} {seen.st_size} {seen.st_mtime_ns} {seen.st_ctime_ns}": True}
    file.with_name(".verified.json").write_text(json.dumps(notes))
    monkeypatch.setattr(checksums, "_CLOCK_TICK_SECONDS", -1)
    with pytest.raises(DamagedError):
        list(open_store(tmp_path / "store").scan())


def test_a_strange_document_on_a_cluster_costs_only_itself(command, opensearch):
    url = f"{opensearch}/claimrank-test-{uuid4().hex}"
    with closing(open_store(url, create=True)) as store:
        store.write([Patent(id=f"US{n}A", title="Pump") for n in (1, 3)])
        assert not faults(url)
        httpx.put(f"{url}/_doc/US2A?refresh", json={"id": "US2A", "title": "Pump"}).raise_for_status()
        with pytest.raises(StoreError, match="Delete that document"):
            store.get(["US2A"])
    done, found = command("export", "--store", url), faults(url)
    drop(url)
    assert (done.status, list(exported(done)), "lost: US2A" in done.err) == (1, ["US1A", "US3A"], True)
    assert [fault.part for fault in found] == ["records"]


def test_a_store_that_release_0_2_wrote_is_sound(command, tmp_path):
    """A store with another schema counts as damaged, so a change of the schema needs a new format."""
    shutil.unpack_archive(Path(__file__).with_name("written_by_0.2.0.zip"), tmp_path / "store")
    assert not faults(tmp_path / "store")
    assert command("search", "--query", "kettle", "--format", "json").json["matched"] == 1
