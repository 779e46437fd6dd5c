"""The server with a real OpenSearch: as its store, and as an index of the user's own."""

import uuid
from contextlib import closing

import httpx
import pytest

from plugin_api import Client
from plugin_api.client import ClientError
from tests.fixtures.server import CLAIM, EXAMPLES, TEXTS, until
from tests.fixtures.stores import drop
from tests.servers.relay import Relay


@pytest.fixture
def index(opensearch):
    name = f"claimrank-test-{uuid.uuid4().hex}"
    yield name
    drop(f"{opensearch}/{name}")


def test_a_cluster_that_goes_away_gives_503_until_it_returns(
    serve, searcher_for, opensearch, index, caplog, monkeypatch
):
    monkeypatch.setattr("indexer.stores.cluster.connection.SEARCH_PATIENCE_SECONDS", 0.2)
    caplog.set_level("INFO", "claimrank")
    with closing(Relay(opensearch)) as relay, httpx.Client(timeout=120) as http:
        connected = relay.interfere
        url = serve(searcher_for(f"{relay.url.replace('//', '//user:hush@')}/{index}"))
        assert (
            http.post(f"{url}/v1/patents", json={"id": "XX1A", "abstract": TEXTS[1]}).json()["indexed"] == 1
        )

        relay.interfere = lambda *_: None
        search, health = http.post(f"{url}/v1/search", json={"claim": CLAIM}), http.get(f"{url}/health")
        assert (search.status_code, search.headers["Retry-After"]) == (503, "5")
        assert (health.status_code, health.json()["status"]) == (503, "store unavailable")
        assert health.json()["store"]["location"] == f"{relay.url}/{index}"
        assert http.post(f"{url}/v1/rerank", json={"query": CLAIM, "documents": TEXTS}).status_code == 200
        until(lambda: "is not available" in caplog.text)
        assert "hush" not in search.text + health.text + caplog.text
        assert "coolant" not in search.text + caplog.text

        relay.interfere = connected
        assert http.post(f"{url}/v1/search", json={"claim": CLAIM}).json()["hits"][0]["id"] == "XX1A"
        assert http.post(f"{url}/v1/score", json={"claim": "Dough", "ids": ["XX1A"]}).json()["reranked"] == 1
        until(lambda: http.get(f"{url}/health").status_code == 200)


def test_a_users_own_index_is_searched_and_never_written(serve, searcher_for, opensearch, index):
    documents = [
        {
            "publication_number": f"US-990000{i}-B2",
            "biblio": {"title": "A", "date": "2013-04-16"},
            "full_text": text,
        }
        for i, text in enumerate(TEXTS[:2], start=1)
    ]
    for source in documents:
        httpx.post(f"{opensearch}/{index}/_doc?refresh=true", json=source, timeout=60).raise_for_status()
    url = serve(searcher_for(f"{opensearch}/{index}", store_fields=EXAMPLES.with_name("fields.toml")))
    with Client(url, timeout=120) as client:
        best = client.search(claim=CLAIM, before="2020-01-31").hits[0]
        assert (best.id, best.passages[0].text) == ("US9900002B2", TEXTS[1])
        for write in (
            lambda: client.index([{"id": "XX1A", "title": "Valve"}]),
            lambda: client.delete(best.id),
        ):
            with pytest.raises(ClientError, match="never writes") as refusal:
                write()
            assert refusal.value.status == 403
    assert httpx.get(f"{opensearch}/{index}/_count").json()["count"] == 2
