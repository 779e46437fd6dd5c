"""The server with a real OpenSearch: as its store, and as someone else's search."""

import runpy
import uuid
from contextlib import closing

import httpx
import pytest

from tests.fixtures.server import CLAIM, EXAMPLES, TEXTS, until
from tests.servers.relay import Relay


@pytest.fixture
def index(opensearch):
    name = f"claimrank-test-{uuid.uuid4().hex}"
    yield name
    httpx.delete(f"{opensearch}/{name}", timeout=60)


def test_a_cluster_that_goes_away_gives_503_until_it_returns(
    serve, searcher_for, opensearch, index, caplog, monkeypatch
):
    monkeypatch.setattr("indexer.stores.cluster.store.SEARCH_PATIENCE_SECONDS", 0.2)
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


def test_the_example_reranks_the_hits_of_a_users_own_index(storeless_url, opensearch, index, capsys):
    documents = {
        "spam": {"title": "Valve valve valve"},
        "pack": {"title": "Cooling", "body": [TEXTS[1]]},
        "bread": {"body": TEXTS[0]},
    }
    for id, source in documents.items():
        httpx.put(f"{opensearch}/{index}/_doc/{id}?refresh=true", json=source, timeout=60).raise_for_status()
    main = runpy.run_path(str(EXAMPLES.with_name("rerank_opensearch.py")))["main"]
    main(
        [
            CLAIM,
            "--opensearch",
            opensearch,
            "--claimrank",
            storeless_url,
            "--index",
            index,
            "--field",
            "title",
            "--field",
            "body",
        ]
    )
    first, *others = capsys.readouterr().out.splitlines()
    assert first.split()[1:4] == ["pack", "Cooling", "The"]
    assert "spam" in [line.split()[1] for line in others]
