"""The routes of matters: who can reach them, and what they give away."""

import logging
from contextlib import ExitStack
from functools import cache
from itertools import product

import httpx
import pytest

from plugin_api import people
from plugin_api.matters import database
from tests.fixtures.matters import Caller

VALVED = "XX2016000101A1"


@pytest.fixture
def routes(matters_http):
    paths = matters_http.get("/openapi.json").json()["paths"]
    return {path: set(methods) for path, methods in paths.items() if "matter" in path}


FIELDS = {"change": {"changes": []}, "export": {"format": "marks"}, "result": {"search": "S1"}}
FIELDS |= {"set": {"claim": "A valve of wax."}, "mark": {"documents": [VALVED]}}
FIELDS["count"] = {"search": "S1", "keywords": ["wax"]}
FIELDS["finding"] = {"document": VALVED, "element": "1a", "verdict": "disclosed"}
FIELDS["search"] = FIELDS["search/stream"] = {"request": {"query": "wax"}}


@pytest.fixture
def by_id(routes):
    """The routes that take a matter's id."""
    return sorted({path.removeprefix("/v1/matters/") for path in routes} - {"/v1/matters", "open", "list"})


@pytest.fixture
def firm(serve, examples, matters_folder):
    """`firm(key)` calls a server that has a shared key, and the people ann and ben under their names."""
    url = serve(examples, api_key="shared", write_key="writing")
    keys = {name: people.add(name) for name in ("ann", "ben")}
    with ExitStack() as stack:
        yield cache(
            lambda who: stack.enter_context(
                httpx.Client(base_url=url, headers={"X-API-Key": keys.get(who, who)}, timeout=120)
            )
        )


@pytest.fixture
def anns(firm):
    facts = {"name": "Zirconia valve", "claim": "A valve of wax."}
    matter = Caller(firm("ann"), firm("ann").post("/v1/matters", json=facts).json()["matter"])
    matter.search(query="wax")
    return matter


def listed(http, **body):
    return http.post("/v1/matters/list", json=body).json()["matters"]


def test_no_route_lists_or_opens_a_matter_without_its_whole_id(matter, routes, by_id):
    assert set(map(frozenset, routes.values())) == {frozenset({"post"})}
    wrong = ["", matter.id[:8], "0" * 32, f"../matters/{matter.id}"]
    for route, id in product(by_id, wrong):
        assert matter.post(route, matter=id, **FIELDS.get(route, {})).status_code == 404, route
    assert listed(matter.http, known=wrong) == []
    assert [one["name"] for one in listed(matter.http, known=[matter.id])] == ["Cold plate"]


def assert_cannot_tell_it_from_none(http, id, routes):
    def answer(route, id, fields):
        reply = http.post(f"/v1/matters/{route}", json={"matter": id, **fields})
        return reply.status_code, reply.text, reply.headers.keys()

    stored = database.path_of(id).read_bytes()
    probes = [(route, FIELDS.get(route, {})) for route in routes] + [
        ("change", {"changes": [{"key": key, "value": None}]})
        for key in (["members"], ["claim"], ["search", "S1"], ["citation", "US1A", "a", "1"], ["nothing"])
    ]
    probes += [("members", {"add": ["ben"]}), ("search", {"request": {"query": "S1 (("}, "continues": "S1"})]
    for route, fields in probes:
        assert answer(route, id, fields) == answer(route, "0" * 32, fields), route
        assert answer(route, id, fields)[0] == 404
    assert listed(http, known=[id]) == listed(http, words="zirconia") == []
    assert database.path_of(id).read_bytes() == stored


def test_a_non_member_learns_nothing_on_any_route_not_even_that_the_matter_exists(firm, anns, by_id):
    for outsider in ("ben", "shared", "writing"):
        assert_cannot_tell_it_from_none(firm(outsider), anns.id, by_id)
    anns.ask("members", add=["BEN"])
    anns.ask("mark", **FIELDS["mark"])
    for route in set(by_id) - {"delete", "take", "members"}:
        Caller(firm("ben"), anns.id).post(route, **FIELDS.get(route, {})).raise_for_status()
    anns.ask("members", remove=["ben"])
    assert_cannot_tell_it_from_none(firm("ben"), anns.id, by_id)


def test_a_damaged_matter_is_not_given_away_either(firm, anns, by_id):
    database.path_of(anns.id).write_bytes(b"not a database" * 100)
    assert_cannot_tell_it_from_none(firm("ben"), anns.id, by_id)


def test_a_matter_stays_closed_after_every_person_is_removed(firm, anns, by_id, matters_http, on_examples):
    assert anns.id[:8] in on_examples("users", "remove", "ann")[2]
    on_examples("users", "remove", "ben")
    assert anns.post("read").status_code == 401
    for http in (firm("shared"), matters_http):
        assert_cannot_tell_it_from_none(http, anns.id, by_id)

    namesake = firm(on_examples("users", "add", "ann")[1].strip())
    assert_cannot_tell_it_from_none(namesake, anns.id, by_id)
    assert "Zirconia valve" in on_examples("matters", "show", anns.id[:8])[1]
    assert on_examples("matters", "give", anns.id[:8], "ann")[0] == 0
    assert [(one["matter"], one["owner"]) for one in listed(namesake)] == [(anns.id, "ann")]


def test_only_the_owner_changes_members_and_deletes(firm, anns):
    for fields in ({"add": ["carl"]}, {"remove": ["ann"]}):
        assert anns.post("members", **fields).status_code == 422
    anns.ask("members", add=["ben"])
    bens = Caller(firm("ben"), anns.id)
    assert [bens.post(route).status_code for route in ("members", "take", "delete")] == [403] * 3
    anns.ask("delete")
    assert listed(firm("ben")) == []


def test_a_matter_opens_by_its_link_until_a_person_takes_it(firm, by_id):
    old = Caller(firm("shared"), firm("shared").post("/v1/matters", json={}).json()["matter"])
    assert (old.post("take").status_code, listed(firm("ben"))) == (403, [])
    Caller(firm("ann"), old.id).set({"notes": "by link"})
    Caller(firm("ben"), old.id).ask("take")
    for outsider in ("ann", "shared"):
        assert_cannot_tell_it_from_none(firm(outsider), old.id, by_id)


def test_entries_say_who_changed_them_also_in_a_copy_that_only_its_opener_has(firm, anns, on_examples):
    anns.ask("members", add=["ben"])
    bens = Caller(firm("ben"), anns.id)
    bens.set({("mark", VALVED): {"mark": "relevant"}, ("verdict", VALVED, "A valve of wax."): "disclosed"})
    assert listed(firm("ann"))[0]["changed_by"] == "ben"
    on_examples("matters", "set", anns.id, "--summary", "Close art.")
    report = anns.export("html").decode()
    assert ("ann, ben" in report, "(ben, " in report, "(command)" in report) == (True, True, False)

    def stamps(matter):
        return {
            one["key"][0]: (one["by"], one["at"]) for one in matter["entries"] if one["key"] != ["members"]
        }

    original, copy = anns.ask("read"), firm("ben").post("/v1/matters/open", json=bens.ask("save")).json()
    assert stamps(copy) == stamps(original)
    assert [stamps(copy)[kind][0] for kind in ("search", "verdict", "summary")] == ["ann", "ben", "(command)"]
    assert Caller(firm("ann"), copy["matter"]).post("read").status_code == 404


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
