import gzip
import json
import socket

import httpx
import pytest

from plugin_api import Client
from plugin_api.client import ClientError
from tests.fixtures.loading import pdf, read_path
from tests.fixtures.server import CLAIM, EXAMPLES, TEXTS, metric, until

NDJSON = {"Content-Type": "application/x-ndjson"}


@pytest.fixture
def client(examples_url):
    with Client(examples_url, timeout=120) as client:
        yield client


def test_the_stream_starts_in_keyword_order_and_ends_as_the_search_does(client):
    first, *_, last = client.stream(claim=CLAIM, budget=8)
    assert (first.pairs, first.final, last.final) == (0, False, True)
    assert [hit.id for hit in first.hits] == [
        hit.id for hit in client.search(claim=CLAIM, no_rerank=True).hits
    ]
    assert last == client.search(claim=CLAIM, budget=8)
    assert 0 < last.pairs <= 8


@pytest.mark.parametrize("path", ["/v1/search", "/v1/search/stream"])
@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        ({"claim": " "}, 422, "empty"),
        ({"claim": CLAIM, "ipc": ["batteries"]}, 422, "ipc"),
        ({"claim": CLAIM, "befor": "2020-01-01"}, 422, "befor"),
        ({"query": "valve AND ("}, 422, ""),
        ({"patent": "US1234567"}, 404, "US1234567"),
    ],
)
def test_bad_input_gets_one_line(examples_url, path, body, status, cause):
    reply = httpx.post(examples_url + path, json=body)
    assert reply.status_code == status
    assert cause in reply.json()["detail"]


def test_searching_with_no_store_says_so(storeless_url):
    reply = httpx.post(f"{storeless_url}/v1/search", json={"claim": CLAIM})
    assert reply.status_code == 409
    assert "claimrank index" in reply.json()["detail"]


@pytest.mark.parametrize("path", ["/v1/search", "/v1/search/stream"])
def test_work_stops_when_the_caller_disconnects(serve, path):
    url, pieces = serve(), 1000
    paragraphs = [f"{path} {i}. " + " ".join([TEXTS[1]] * 6) for i in range(pieces)]
    httpx.post(f"{url}/v1/patents", json={"id": "XX1A", "description": paragraphs}, timeout=120)
    before = metric(url, "claimrank_pairs_total")
    body = json.dumps({"claim": CLAIM, "exhaustive": True})
    head = f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    with socket.create_connection(("127.0.0.1", httpx.URL(url).port)) as connection:
        connection.sendall(f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode())
        until(lambda: metric(url, "claimrank_pairs_total") > before)
        assert metric(url, "claimrank_queued_pairs") > 0
        assert metric(url, "claimrank_queued_requests") == 1
    until(lambda: metric(url, "claimrank_queued_requests") == metric(url, "claimrank_queued_pairs") == 0)
    assert metric(url, "claimrank_pairs_total") - before < pieces / 2


def test_classify_suggests_subclasses_best_first(storeless_url):
    with Client(storeless_url, timeout=600) as client:
        classes = client.classify(CLAIM, top=3).classes
    assert [len(found.code) for found in classes] == [4, 4, 4]
    assert classes[0].probability >= classes[1].probability >= classes[2].probability > 0


def test_indexing_reports_each_record_and_a_bad_one_stops_no_other(serve):
    url = serve()
    lines = [{"id": "XX1A", "abstract": TEXTS[1]}, {"id": "XX2A", "title": "x", "published": "soon"}]
    body = "\n".join(
        [*map(json.dumps, lines), "{broken", json.dumps({"id": "XX3A", "title": "Oven"})]
    ).encode()
    chunks = (body[i : i + 7] for i in range(0, len(body), 7))
    report = httpx.post(f"{url}/v1/patents", content=chunks, headers=NDJSON).json()
    assert (report["indexed"], report["failed"]) == (2, 2)
    outcomes = [(record["id"], record["outcome"]) for record in report["records"]]
    assert outcomes == [("XX1A", "indexed"), ("XX2A", "failed"), (None, "failed"), ("XX3A", "indexed")]
    assert "published" in report["records"][1]["reason"]
    assert "line 3" in report["records"][2]["place"]
    hits = httpx.post(f"{url}/v1/search", json={"query": "coolant"}).json()["hits"]
    assert [hit["id"] for hit in hits] == ["XX1A"]


def test_records_are_stored_while_the_body_is_still_arriving(serve, monkeypatch):
    monkeypatch.setattr("indexer.ingest.pipeline.BATCH_RECORDS", 1)
    url = serve()

    def body():
        # The blank line fills the readers' buffers.
        yield b'{"id": "first", "title": "Oven"}\n' + b" " * 3_000_000 + b"\n"
        until(lambda: httpx.get(f"{url}/v1/patents/first").status_code == 200)
        yield b'{"id": "last", "title": "Oven"}'

    assert httpx.post(f"{url}/v1/patents", content=body(), headers=NDJSON, timeout=120).json()["indexed"] == 2


def test_a_compressed_body_is_read(serve):
    reply = httpx.post(f"{serve()}/v1/patents", content=gzip.compress(EXAMPLES.read_bytes()), headers=NDJSON)
    assert reply.json()["indexed"] == len(EXAMPLES.read_bytes().splitlines())


def test_what_another_writer_adds_is_found_without_a_restart(serve, searcher_for, tmp_path):
    url = serve(searcher_for(tmp_path / "store"))
    assert httpx.get(f"{url}/health").json()["store"]["state"] == "none"
    other = searcher_for(tmp_path / "store").open_store(create=True)
    for patent in list(read_path(EXAMPLES))[:2]:
        other.write([patent])
        assert httpx.get(f"{url}/v1/patents/{patent.id}").json() == patent.to_dict()


def test_a_record_is_indexed_replaced_fetched_and_deleted(serve):
    paper = {"id": "doi:10.1000/a b?c#d", "title": "Ovens", "description": "Hot air."}
    with Client(serve()) as client:
        assert client.index([paper]).indexed == 1
        assert client.index([client.get(paper["id"])]).replaced == 1
        assert client.delete(paper["id"]) == paper["id"]
        for call in (client.get, client.delete):
            with pytest.raises(ClientError, match="not in the store"):
                call(paper["id"])


def test_deleting_an_ambiguous_number_removes_nothing(serve):
    with Client(serve()) as client:
        client.index([{"id": f"EP1000000{kind}", "title": kind} for kind in ("A1", "B1")])
        with pytest.raises(ClientError, match="EP1000000A1 or EP1000000B1"):
            client.delete("EP 1 000 000")
        assert client.delete("EP 1 000 000 B1") == "EP1000000B1"
        assert client.get("EP1000000").title == "A1"


def test_uploaded_paper_takes_its_name_title_and_date_from_the_address(serve):
    url, given = serve(), {"name": "lm1.pdf", "title": "LM1", "date": "2012-03-04", "vectors": False}
    headers = {"Content-Type": "application/pdf"}
    httpx.post(f"{url}/v1/patents", params=given, content=pdf(["It regulates."]), headers=headers, timeout=60)
    stored = httpx.get(f"{url}/v1/patents/lm1").json()
    assert (stored["title"], stored["published"]) == ("LM1", "2012-03-04")
