"""The routes of matters: who can reach them, and what they give away."""

import logging

import pytest


@pytest.fixture
def routes(matters_http):
    paths = matters_http.get("/openapi.json").json()["paths"]
    return {path: set(methods) for path, methods in paths.items() if "matter" in path}


def test_no_route_lists_matters_or_opens_one_without_its_whole_id(matter, routes):
    assert set(map(frozenset, routes.values())) == {frozenset({"post"})}
    fields = {"change": {"changes": []}, "export": {"format": "marks"}, "result": {"search": "S1"}}
    fields["search"] = fields["search/stream"] = {"request": {"query": "wax"}}
    for route in {path.removeprefix("/v1/matters/") for path in routes} - {"/v1/matters", "open"}:
        for id in ("", matter.id[:8], "0" * 32, f"../matters/{matter.id}"):
            assert matter.post(route, matter=id, **fields.get(route, {})).status_code == 404, route


def test_not_even_a_listed_origin_may_call_them(serve, examples, matter, routes):
    site = {"Origin": "https://search.example.com"}
    url = serve(examples, allowed_origins=site["Origin"])
    assert matter.http.post(f"{url}/v1/search", json={"query": "wax"}, headers=site).status_code == 200
    for path in routes:
        asking = matter.http.options(url + path, headers=site | {"Access-Control-Request-Method": "POST"})
        for reply in (asking, matter.http.post(url + path, json={"matter": matter.id}, headers=site)):
            assert reply.status_code == 403
            assert "access-control-allow-origin" not in reply.headers


def test_the_id_does_not_replace_the_key(serve, examples, matter):
    url, body = f"{serve(examples, api_key='sesame')}/v1/matters/read", {"matter": matter.id}
    assert matter.http.post(url, json=body).status_code == 401
    assert matter.http.post(url, json=body, headers={"Authorization": "Bearer sesame"}).status_code == 200


def test_an_id_reaches_no_log_and_no_metric(matter, caplog):
    with caplog.at_level(logging.DEBUG):
        matter.search(query="wax")
        matter.post("search", request={"query": "(("})
        matter.export("docx")
        matter.ask("delete")
        matter.post("read")
        metrics = matter.http.get("/metrics").text
    for text in (caplog.text, metrics):
        assert "/v1/matters/search" in text
        assert matter.id[:8] not in text


def test_a_search_outside_a_matter_stores_nothing(matter, matters_folder):
    before = {path: path.read_bytes() for path in matters_folder.iterdir()}
    assert matter.http.post("/v1/search", json={"claim": "A zirconium valve.", "no_rerank": True}).is_success
    assert {path: path.read_bytes() for path in matters_folder.iterdir()} == before
