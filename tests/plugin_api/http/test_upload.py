import json
import threading
import time
from base64 import b64encode
from contextlib import ExitStack, closing
from http.client import HTTPConnection

import httpx
import pytest

from indexer.readers.documents.child import in_child
from tests.fixtures.loading import pdf, word
from tests.fixtures.server import metric, running, until

POT = {"file": b64encode(word("1. A pot.")).decode()}


@pytest.fixture
def upload(storeless_url):
    def send(content):
        body = {"file": b64encode(content).decode(), "name": "claims.pdf"}
        return httpx.post(f"{storeless_url}/v1/claim-text", json=body, timeout=60)

    return send


@pytest.mark.parametrize(
    "content",
    [pdf(["1. A pot."]), word("1. A pot."), "1. A pot.".encode("utf-16")],
    ids=["pdf", "word", "text"],
)
def test_claim_file_comes_back_as_text_without_a_store(upload, content):
    assert upload(content).json() == {"text": "1. A pot.", "warnings": []}


def test_an_empty_claim_file_is_named_as_such(upload):
    assert upload(b" \r\n").json()["detail"].startswith("claims.pdf is empty.")


def test_scan_is_refused_by_name(upload):
    reply = upload(pdf(["picture"]))
    assert (reply.status_code, "claims.pdf: it is a scan" in reply.text) == (422, True)


def test_text_longer_than_a_claim_may_be_is_refused(upload):
    reply = upload(word("A pot. " * 15_000))
    assert (reply.status_code, "the limit for a claim is 100,000" in reply.text) == (422, True)


def test_file_is_read_while_the_model_loads_and_refused_while_the_server_is_busy(searcher_for, tmp_path):
    searcher = searcher_for(tmp_path)
    with ExitStack() as server_end, searcher._model_lock:
        server = server_end.enter_context(running(searcher, warm=False))
        assert httpx.post(f"{server.url}/v1/claim-text", json=POT).status_code == 200
        until(lambda: not server.app.state.admission.running)
        server.app.state.admission.admit(24, time.monotonic(), "/v1/search")
        assert httpx.post(f"{server.url}/v1/claim-text", json=POT).status_code == 429


def test_reading_stops_when_the_caller_leaves(serve, monkeypatch):
    started = threading.Event()

    def endless(*_, check):
        started.set()
        in_child(time.sleep, 600, check=check, seconds=600)

    monkeypatch.setattr("indexer.readers.documents.word.in_child", endless)
    url = httpx.URL(serve())
    with closing(HTTPConnection(url.host, url.port)) as connection:
        connection.request("POST", "/v1/claim-text", json.dumps(POT), {"Content-Type": "application/json"})
        until(started.is_set)
    until(lambda: metric(url, 'claimrank_requests_total{route="/v1/claim-text",status="499"}') == 1)
