import psutil

from indexer.ingest.pipeline import ingest
from indexer.readers.entry import FileEntry
from indexer.records.patent import Patent
from indexer.stores import open_store
from tests.fixtures.loading import entries, grant, jsonl
from tests.fixtures.server import until
from tests.indexer.ingest.test_lose_nothing import start

LONG = [{"id": f"paper {n:03}", "description": "The kettle boils. " * 9000} for n in range(120)]


def workers(parent=None):
    return [p for p in psutil.Process(parent).children() if "--multiprocessing-fork" in p.cmdline()]


def test_an_import_is_whole_even_if_a_worker_dies(tmp_path):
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


def test_the_workers_end_with_a_killed_import(tmp_path):
    (file := tmp_path / "patents.jsonl").write_bytes(jsonl(*LONG))
    with start(file, "-", "--store", tmp_path / "store") as process:
        until(lambda: workers(process.pid))
        started = workers(process.pid)
        process.kill()
        process.stderr.read()  # they share it, so it closes only when all have ended
    until(lambda: all(not p.is_running() or p.status() == psutil.STATUS_ZOMBIE for p in started))


def test_documents_that_workers_parse_arrive_as_those_parsed_here(command, load):
    week = "".join(grant(n, text="The kettle boils. " * 9000) for n in range(1, 121)) + grant(
        121, text="</b>"
    )
    done = command("index", "-", "--format", "json", stdin=week.encode())
    assert [failure["id"] for failure in done.json["failures"]] == ["US121B2"]
    assert load() == sorted((e.patent for e in entries(week) if e.patent), key=lambda patent: patent.id)
