import psutil

from indexer.ingest import pipeline, preparing
from indexer.ingest.pipeline import ingest
from indexer.readers.entry import FileEntry
from indexer.records.patent import Patent
from indexer.stores import open_store
from tests.fixtures.loading import entries, grant
from tests.fixtures.server import until
from tests.indexer.ingest.test_lose_nothing import start

LONG = [{"id": f"paper {n:03}", "description": "The kettle boils. " * 9000} for n in range(120)]
WEEK = "".join(grant(n, text="The kettle boils. " * 9000) for n in range(1, 121))


def workers(parent=None):
    return [p for p in psutil.Process(parent).children() if "--multiprocessing-fork" in p.cmdline()]


def test_an_import_is_whole_even_if_a_worker_dies(tmp_path, monkeypatch):
    monkeypatch.setattr(preparing, "HAS_SPARE_CORE", True)
    patents = [Patent(**record) for record in LONG]

    def killing():
        for number, patent in enumerate(patents):
            if number == 110:
                until(workers)
                workers()[0].kill()
            yield FileEntry(str(number), patent.id, patent)

    store = open_store(tmp_path / "store", create=True)
    assert {result.outcome for result in ingest(store, killing())} == {"indexed"}
    assert list(store.scan()) == patents


def test_two_cores_prepare_parsed_records_with_no_worker_and_ahead_of_the_writer(tmp_path, monkeypatch):
    monkeypatch.setattr(preparing, "HAS_SPARE_CORE", False)
    monkeypatch.setattr(preparing, "FIRST_CHARACTERS", 0)
    monkeypatch.setattr(pipeline, "BATCH_RECORDS", 2)
    patents = [Patent(**record) for record in LONG[:7]]
    store, ahead = open_store(tmp_path / "store", create=True), []
    prepare = store.prepare
    monkeypatch.setattr(store, "prepare", lambda patent: ahead.append(patent) or prepare(patent))

    for result in ingest(store, (FileEntry(patent.id, patent.id, patent) for patent in patents)):
        assert result.outcome == "indexed"
        assert not workers()
    assert ahead == patents[4:]
    assert list(store.scan()) == patents


def test_the_workers_end_with_a_killed_import(tmp_path):
    (file := tmp_path / "week.xml").write_text(WEEK)
    with start(file, "-", "--store", tmp_path / "store") as process:
        until(lambda: workers(process.pid))
        started = workers(process.pid)
        process.kill()
        process.stderr.read()  # they share it, so it closes only when all have ended
    until(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in started))


def test_documents_that_workers_parse_arrive_as_those_parsed_here(command, load):
    week = WEEK + grant(121, text="</b>")
    done = command("index", "-", "--format", "json", stdin=week.encode())
    assert [failure["id"] for failure in done.json["failures"]] == ["US121B2"]
    assert load() == sorted((e.patent for e in entries(week) if e.patent), key=lambda patent: patent.id)
