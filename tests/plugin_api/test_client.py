import socket
import subprocess
import sys
import threading
from base64 import b64encode
from types import SimpleNamespace

import pytest

from indexer.errors import NotFoundError
from plugin_api import Client
from plugin_api.client import ClientError
from tests.fixtures.pdfs import drawn, picture
from tests.fixtures.server import CLAIM, TEXTS, running


@pytest.fixture
def pauses(monkeypatch):
    """The client's pauses, taken without waiting."""
    taken = []
    monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=taken.append))
    return taken


def test_it_waits_as_long_as_a_starting_server_asks(searcher_for, tmp_path, monkeypatch):
    searcher, may_warm, asked = searcher_for(tmp_path), threading.Event(), []
    monkeypatch.setattr(searcher.reranker, "warm", may_warm.wait)
    with running(searcher, warm=False) as server, Client(server.url) as client:

        def pause(seconds):
            asked.append(seconds)
            may_warm.set()
            server.app.state.readiness.warming.result()

        monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=pause))
        assert [result.index for result in client.rerank(CLAIM, TEXTS, top=1)] == [1]
        assert client.health().status == "ready"
    assert len(asked) == 1
    assert asked[0] >= 5


def test_it_gives_up_after_its_retries_with_the_servers_reason(searcher_for, tmp_path, monkeypatch, pauses):
    searcher, may_warm = searcher_for(tmp_path), threading.Event()
    monkeypatch.setattr(searcher.reranker, "warm", may_warm.wait)
    with running(searcher, warm=False) as server, Client(server.url, retries=2) as client:
        with pytest.raises(ClientError, match="still loading") as refusal:
            client.rerank(CLAIM, TEXTS)
        may_warm.set()
    assert (refusal.value.status, len(pauses)) == (503, 2)


def test_a_request_that_can_never_finish_is_not_retried(serve, pauses):
    with Client(serve(deadline=1e-6)) as client, pytest.raises(ClientError, match="Lower the budget"):
        client.rerank(CLAIM, TEXTS)
    assert pauses == []


def test_a_wrong_key_is_neither_retried_nor_repeated(serve, pauses):
    with Client(serve(api_key="right"), "mistaken") as client, pytest.raises(ClientError) as refusal:
        client.rerank(CLAIM, TEXTS)
    assert (refusal.value.status, pauses) == (401, [])
    assert "mistaken" not in str(refusal.value)


@pytest.mark.parametrize(
    ("listening", "cause", "retries"), [(False, "ConnectError", 3), (True, "ReadTimeout", 0)]
)
def test_a_server_that_does_not_answer_is_named_without_credentials(pauses, listening, cause, retries):
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        url = f"http://user:hush@127.0.0.1:{silent.getsockname()[1]}"
        with Client(url, timeout=0.05) as client, pytest.raises(ClientError, match=cause) as failure:
            client.health()
    assert len(pauses) == retries
    assert "hush" not in str(failure.value)


def test_a_proxy_in_the_environment_never_sees_a_local_call(storeless_url, monkeypatch):
    with socket.socket() as proxy:
        proxy.bind(("127.0.0.1", 0))
        monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{proxy.getsockname()[1]}")
        monkeypatch.setenv("no_proxy", "")
        with Client(storeless_url, retries=0) as client:
            assert client.health().status == "ready"


def test_records_are_sent_in_batches_and_reported_as_one(serve, monkeypatch):
    monkeypatch.setattr("plugin_api.api.store._BATCH_BYTES", 50)
    records = [{"id": f"note {i}", "title": "Oven\u2028door" if i != 3 else ""} for i in range(5)]
    with Client(serve()) as client:
        report = client.index(iter(records))
        assert next(client.stream(query="oven")).hits[0].title.startswith("Oven")
    assert (report.indexed, report.failed) == (4, 1)
    assert [(r.place, r.id) for r in report.records if r.outcome == "failed"] == [("record 4", "note 3")]


def test_a_chart_comes_back_typed(examples_url):
    with Client(examples_url, timeout=120) as client:
        chart = client.chart(claim=CLAIM, ids=["XX2013000112A1"])
    assert chart.elements


def test_importing_it_loads_no_engine():
    script = "import sys; from plugin_api import Client; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    engines = {"elasticsearch", "fastapi", "lxml", "numpy", "onnxruntime", "opensearchpy", "tantivy", "torch"}
    assert "httpx" in loaded
    assert not loaded & engines


def work_in_a_matter(matters):
    id = matters.start("Kühler", client="K-17").matter
    matters.set(id, claim=CLAIM, before="2021-06-01")
    found = matters.search(id, top=2)
    matters.mark(id, "XX1A", category="X")
    matters.finding(id, "XX1A", "1b", verdict="disclosed", passage="sits on a cold plate")
    [outcome] = matters.change(id, [{"key": ["category", "XX1A"], "value": "Y"}]).outcomes
    copy = matters.open(matters.save(id).content).matter
    matters.delete(id)
    with pytest.raises((ClientError, NotFoundError), match="no such matter"):
        matters.read(id)
    [listed] = matters.list("kühler", known=[id, copy])
    assert (outcome.status, listed.searches, matters.result(copy, "S1")) == ("conflict", 1, found)
    chart = matters.chart(copy).chart
    assert chart.documents[0].cells[1].verdict == "disclosed"
    return found.hits, chart.pairs, matters.export(copy, "marks"), matters.watch(copy)


@pytest.mark.usefixtures("matters_folder")
def test_a_searcher_has_the_same_methods_and_gives_the_same_results(serve, searcher_for, tmp_path):
    def use(either):
        records = [{"id": f"XX{i}A", "title": "Note", "description": text} for i, text in enumerate(TEXTS)]
        records[1]["drawings"] = {"pdf": b64encode(drawn([picture(100, 400, 200)])).decode()}
        with pytest.raises((ClientError, NotFoundError), match="scheme") as no_scheme:
            either.classes("battery")
        return {
            "index": either.index(records),
            "search": either.search(claim=CLAIM).hits,
            "stream": list(either.stream(query="valve"))[-1].hits,
            "score": either.score(CLAIM, ids=["XX1A"]),
            "rerank": either.rerank(CLAIM, TEXTS, top=2),
            "chart": either.chart(claim=CLAIM, texts=TEXTS[1:2]).documents,
            "classify": either.classify(CLAIM, top=2),
            "classes": str(no_scheme.value),
            "terms": either.terms("cold plate"),
            "get": either.get("XX1A"),
            "drawings": either.drawings("XX1A"),
            "sheet": either.sheet("XX1A", 1, "thumbnail"),
            "matters": work_in_a_matter(either.matters),
            "delete": either.delete("XX1A"),
            "health": either.health().model_dump(exclude={"store": {"location"}}),
            "close": either.close(),
        }

    remote = use(Client(serve(), timeout=120))
    assert remote.keys() == {name for name in dir(Client) if not name.startswith("_")}
    assert use(searcher_for(tmp_path / "local")) == remote
