import json
import logging

import httpx
import pytest
from pydantic import ValidationError

from plugin_api import Client
from plugin_api.http.settings import ServerSettings
from plugin_api.settings import Settings
from tests.fixtures.server import CLAIM, TEXTS

RERANK = {"query": CLAIM, "documents": TEXTS}
JSON = {"Content-Type": "application/json"}
RECORD = {"id": "XX1A", "title": "Valve", "abstract": "A valve."}


def bearer(key):
    return {"Authorization": f"Bearer {key}"}


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "192.0.2.7", "search.example"])
def test_an_address_beyond_loopback_needs_an_api_key(host):
    with pytest.raises(ValidationError, match="CLAIMRANK_API_KEY") as refusal:
        ServerSettings(host=host, write_key="hush")
    assert "hush" not in str(refusal.value)
    assert ServerSettings(host=host, api_key="key").host == host


@pytest.mark.parametrize("value", ["", " \n"])
@pytest.mark.parametrize(
    ("settings", "name"),
    [(ServerSettings, "API_KEY"), (ServerSettings, "WRITE_KEY"), (Settings, "STORE_API_KEY")],
)
def test_a_key_that_is_set_but_empty_is_refused(monkeypatch, settings, name, value):
    monkeypatch.setenv(f"CLAIMRANK_{name}", value)
    with pytest.raises(ValidationError, match=f"CLAIMRANK_{name} is set but empty"):
        settings()


def test_an_empty_host_is_loopback_and_not_every_address(monkeypatch):
    monkeypatch.setenv("CLAIMRANK_HOST", "")
    assert ServerSettings().host == ServerSettings(host="").host == "127.0.0.1"


def test_a_key_in_a_lower_case_variable_closes_the_server(serve, monkeypatch):
    monkeypatch.setenv("claimrank_api_key", "reader")
    url = serve()
    assert httpx.post(f"{url}/v1/rerank", json=RERANK).status_code == 401
    with Client(url) as client:
        assert client.rerank(CLAIM, []) == []


def test_the_write_key_must_be_its_own():
    with pytest.raises(ValidationError, match="must differ"):
        ServerSettings(api_key="same", write_key="same\n")


def test_every_route_but_health_needs_the_key(serve):
    url = serve(api_key="reader")
    paths = httpx.get(f"{url}/openapi.json").json()["paths"]
    found = {
        (path, httpx.request(method, url + path.replace("{id}", "XX1A"), headers=bearer("wrong")).status_code)
        for path, methods in paths.items()
        for method in methods
    }
    assert found == {(path, 200 if path == "/health" else 401) for path in paths}
    assert httpx.get(url).status_code == 200


def test_the_key_is_taken_as_clients_send_it(serve):
    url = serve(api_key="reader\n")
    sent = [
        bearer("reader"),
        {"Authorization": "bearer reader"},
        {"Authorization": "reader"},
        {"X-API-Key": "reader"},
    ]
    assert {httpx.post(f"{url}/v1/rerank", json=RERANK, headers=h).status_code for h in sent} == {200}
    wrong = [{}, bearer("reade"), bearer("readerr"), {"Authorization": "Bearer clé".encode()}]
    assert {httpx.post(f"{url}/v1/rerank", json=RERANK, headers=h).status_code for h in wrong} == {401}


def test_only_the_write_key_writes(serve):
    url = serve(api_key="reader", write_key="writer")
    assert httpx.post(f"{url}/v1/patents", json=RECORD, headers=bearer("reader")).status_code == 403
    assert httpx.post(f"{url}/v1/patents", json=RECORD, headers=bearer("writer")).json()["indexed"] == 1
    assert httpx.delete(f"{url}/v1/patents/XX1A", headers=bearer("reader")).status_code == 403
    assert httpx.get(f"{url}/v1/patents/XX1A", headers=bearer("reader")).status_code == 200
    assert httpx.delete(f"{url}/v1/patents/XX1A", headers=bearer("writer")).status_code == 200


@pytest.mark.parametrize("keys", [{"api_key": "key"}, {"write_key": "other"}])
def test_with_either_key_set_nobody_writes_without_the_write_key(serve, keys):
    assert httpx.post(f"{serve(**keys)}/v1/patents", json=RECORD, headers=bearer("key")).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "rebound.example"}, 403),
        ({"Host": "localhost.rebound.example:8000"}, 403),
        ({"Host": "[broken"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Host": "localhost:8000", "Origin": "http://localhost:8000"}, 200),
        ({"Host": "[::1]:8000"}, 200),
    ],
)
def test_only_the_servers_own_page_may_call_it(storeless_url, headers, status):
    for reply in (
        httpx.get(f"{storeless_url}/health", headers=headers),
        httpx.post(f"{storeless_url}/v1/rerank", json=RERANK, headers=headers),
    ):
        assert reply.status_code == status
        assert "access-control-allow-origin" not in reply.headers


def test_a_listed_sites_page_may_search_but_never_use_matters(serve, browser):
    site, stranger = serve(), serve()
    url = serve(api_key="reader", allowed_origins=f"https://other.example, {site.upper()}/")
    call = """([url, key, body]) => fetch(url, {
        method: "POST", headers: {"Content-Type": "application/json", Authorization: key}, body
    }).then(reply => reply.status, () => "blocked")"""
    with browser.new_context(bypass_csp=True) as context:
        page = context.new_page()

        def status(path, key="reader"):
            return page.evaluate(call, [url + path, key, json.dumps(RERANK)])

        page.goto(f"{site}/health")
        assert [status("/v1/rerank"), status("/v1/rerank", "wrong"), status("/v1/matters")] == [
            200,
            401,
            "blocked",
        ]
        page.goto(f"{stranger}/health")
        assert status("/v1/rerank") == "blocked"
    for headers in ({"Origin": site}, {"Sec-Fetch-Site": "same-site"}):
        assert httpx.post(f"{url}/v1/matters", json={}, headers=headers | bearer("reader")).status_code == 403


@pytest.mark.parametrize(
    "site", ["*", "null", "search.example", "https://*.example", "https://a.example/page"]
)
def test_an_allowed_origin_is_one_whole_site(site):
    with pytest.raises(ValidationError, match="CLAIMRANK_ALLOWED_ORIGINS"):
        ServerSettings(allowed_origins=site)


def test_a_proxys_name_can_be_allowed(serve):
    url = serve(allowed_hosts="Search.example, other.example", api_key="sesame")
    passed_on = {"Host": "search.example", "Origin": "https://search.example"}
    assert httpx.get(f"{url}/health", headers=passed_on).status_code == 200
    assert httpx.get(f"{url}/health", headers={"Origin": "https://search.example"}).status_code == 200
    assert httpx.get(f"{url}/health", headers={"Host": "third.example"}).status_code == 403


@pytest.mark.parametrize("path", ["/v1/patents", "/v1/rerank"])
@pytest.mark.parametrize(
    "kind", [None, "text/plain; x=application/json", "application/x-www-form-urlencoded"]
)
def test_what_a_form_can_send_is_refused(storeless_url, path, kind):
    reply = httpx.post(storeless_url + path, content=b"{}", headers={"Content-Type": kind} if kind else {})
    assert reply.status_code == 415


def test_a_large_body_is_refused_whether_or_not_it_says_its_length(serve):
    url = serve(max_body_mb=0.01)
    for content in (b" " * 20_000, iter([b" " * 5000] * 4)):
        reply = httpx.post(f"{url}/v1/rerank", content=content, headers=JSON)
        assert reply.status_code == 413
        assert "0.01 MB" in reply.json()["detail"]
    assert httpx.post(f"{url}/v1/rerank", json=RERANK).status_code == 200
    assert (
        httpx.post(f"{url}/v1/patents", json=RECORD | {"description": "valve " * 4000}).json()["indexed"] == 1
    )


@pytest.mark.parametrize(
    ("body", "limit"), [({"documents": ["a"] * 10_001}, "10000"), ({"query": "valve " * 20_000}, "100,000")]
)
def test_a_refusal_names_the_limit_and_repeats_no_input(storeless_url, body, limit):
    reply = httpx.post(f"{storeless_url}/v1/rerank", json=RERANK | body)
    assert reply.status_code == 422
    assert limit in reply.json()["detail"]
    assert "valve" not in reply.text


@pytest.mark.parametrize(
    "content", [b'{"query": "valve', b'{"query": "valve \\ud83d"}', b'{"query": "valve \xe9"}']
)
def test_broken_json_is_explained_without_quoting_it(storeless_url, content):
    reply = httpx.post(f"{storeless_url}/v1/rerank", content=content, headers=JSON)
    assert reply.status_code == 422
    assert "not valid JSON" in reply.text
    assert "valve" not in reply.text


def test_json_saved_with_a_byte_order_mark_is_read(storeless_url):
    content = '{"query": "valve", "documents": []}'.encode("utf-8-sig")
    assert httpx.post(f"{storeless_url}/v1/rerank", content=content, headers=JSON).status_code == 200


def test_a_crash_reports_its_place_but_not_the_claim(serve, searcher_for, tmp_path, caplog):
    searcher = searcher_for(tmp_path)
    searcher.search = lambda request, *_: {}[request.claim]
    with caplog.at_level(logging.DEBUG):
        reply = httpx.post(f"{serve(searcher)}/v1/search", json={"claim": CLAIM})
    assert reply.status_code == 500
    assert "KeyError" in caplog.text
    assert "coolant" not in caplog.text + reply.text
