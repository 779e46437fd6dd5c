import psutil

from indexer.ingest.pipeline import ingest
from indexer.ingest.preparing import Drafter
from indexer.readers import Entry, read_path
from indexer.stores import open_store
from indexer.stores.stored_fields import to_row
from tests.conftest import ROOT
from tests.fixtures.server import until
from tests.indexer.ingest.test_lose_nothing import start, version

PATENTS = list(read_path(ROOT / "examples" / "patents.jsonl"))


def drafters(parent=None):
    return [p for p in psutil.Process(parent).children() if "indexer.ingest.preparing" in p.cmdline()]


def test_a_drafted_row_is_the_row_that_the_store_would_make():
    drafter = Drafter()
    futures = [drafter.draft(patent) for patent in PATENTS]
    assert [future.result() for future in futures] == list(map(to_row, PATENTS))
    drafter.close()
    assert not drafters()


def test_an_import_is_whole_even_if_the_drafting_process_dies(tmp_path, monkeypatch):
    monkeypatch.setattr("indexer.ingest.pipeline.UNDRAFTED_RECORDS", 0)

    def entries():
        for number, patent in enumerate(PATENTS):
            if number == 8:
                until(drafters)
                drafters()[0].kill()
            yield Entry(str(number), patent.id, patent)

    store = open_store(tmp_path / "store", create=True)
    assert {result.outcome for result in ingest(store, entries())} == {"indexed"}
    assert list(store.scan()) == sorted(PATENTS, key=lambda patent: patent.id)


def test_the_drafting_process_ends_with_a_killed_import(tmp_path):
    (file := tmp_path / "patents.jsonl").write_bytes(version("new"))
    with start(file, "-", "--store", tmp_path / "store") as process:
        until(lambda: drafters(process.pid))
        (drafter,) = drafters(process.pid)
        process.kill()
        # It shares the import's standard error, which closes only when both have ended.
        assert process.stderr.read() == b""
    until(lambda: not drafter.is_running() or drafter.status() == psutil.STATUS_ZOMBIE)
