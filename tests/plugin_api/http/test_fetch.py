"""`POST /v1/fetch` against the mock offices."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from filelock import FileLock

from indexer.offices.connection import Patience
from tests.fixtures.loading import european
from tests.fixtures.server import CLAIM, until


def post(url, path, **body):
    return httpx.post(url + path, json=body, timeout=60)


@pytest.fixture
def url(offices, serve):
    return serve(allow_fetch=True)


def test_server_asks_no_office_unless_its_operator_allows_it(offices, serve):
    url = serve()
    refused = post(url, "/v1/fetch", numbers=["EP2400812A1"])
    assert (refused.status_code, "--allow-fetch" in refused.json()["detail"]) == (403, True)
    assert (post(url, "/v1/me").json()["may_fetch"], offices.requests) == (False, [])


def test_number_that_the_store_lacks_is_named_then_fetched_and_searched(url):
    assert post(url, "/v1/me").json()["may_fetch"]
    post(url, "/v1/fetch", numbers=["WO 02/054790"]).raise_for_status()
    lacking = post(url, "/v1/search/stream", patent="ep 2 400 812")
    assert (lacking.status_code, lacking.json()["fetchable"]) == (404, "EP2400812")
    assert "fetchable" not in post(url, "/v1/search", patent="Roe 2012").json()

    [result] = post(url, "/v1/fetch", numbers=["ep 2 400 812"]).json()["results"]
    assert (result["number"], result["id"], result["problem"]) == ("ep 2 400 812", "EP2400812A1", None)
    assert result["got"] == ["text", "classes", "family", "citations", "drawings"]
    found = post(url, "/v1/search", claim="A bridge between two Bluetooth piconets.").json()
    assert (found["hits"][0]["id"], found["without_vector"]) == ("EP2400812A1", 0)
    assert httpx.get(f"{url}/v1/patents/EP2400812A1/drawings/2").is_success


def test_only_publication_numbers_leave(url, offices):
    numbers = [CLAIM, "valve NEAR3 plate", "EP1/../../search", "EP١٢٣٤٥٦٧"]
    results = post(url, "/v1/fetch", numbers=numbers).json()["results"]
    assert [(one["id"], "no publication number" in one["problem"]) for one in results] == [(None, True)] * 4
    assert post(url, "/v1/fetch", numbers=[f"EP{n}" for n in range(1, 52)]).status_code == 422
    assert offices.requests == []


def test_store_that_an_import_holds_is_refused_before_any_office_is_asked(
    url, offices, tmp_path, monkeypatch
):
    monkeypatch.setattr("plugin_api.fetching.AT_A_CLICK", Patience(longest_wait=0.05))
    post(url, "/v1/fetch", numbers=["none"])
    with FileLock(tmp_path / "served" / "writer.lock"):
        held = post(url, "/v1/fetch", numbers=["EP2400812A1"])
    assert (held.status_code, "Another process is writing" in held.json()["detail"]) == (503, True)
    assert offices.requests == []


def test_searches_go_on_while_an_office_is_slow_and_a_second_fetch_waits_its_turn(url, offices):
    def slowly(*_):
        release.wait(60)
        return 200, {}, european().encode()

    release, epo = threading.Event(), offices.epo
    post(url, "/v1/fetch", numbers=["WO02054790"])
    epo.pages["/patents/EP9900001NWA1/document.xml"] = slowly
    with ThreadPoolExecutor() as pool:
        first = pool.submit(post, url, "/v1/fetch", numbers=["EP9900001A1"])
        until(lambda: epo.requests)
        second = pool.submit(post, url, "/v1/fetch", numbers=["EP3383757B1"])
        assert post(url, "/v1/search", claim="A kettle that whistles.").json()["hits"]
        asked_meanwhile = len(epo.requests)
        release.set()
    assert asked_meanwhile == 1
    assert [one.result().json()["results"][0]["id"] for one in (first, second)] == [
        "EP9900001A1",
        "EP3383757B1",
    ]
