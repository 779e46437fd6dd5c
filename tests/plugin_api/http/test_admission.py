import json
import random
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection

import httpx
import pytest
from starlette.exceptions import HTTPException

from indexer.stores.protocol import Filters
from plugin_api.http.admission import Admission
from tests.fixtures.server import CLAIM, TEXTS, metric, running, until


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


def simulate(costs, speed=1.0, seconds=400, step=0.05):
    """A flood of requests on a server that shares itself equally. Returns each one's start and duration."""
    clock, chance = Clock(), random.Random(0)
    admission, working, done = Admission(25, clock), {}, []
    while clock.now < seconds:
        try:
            cost = chance.choice(costs)
            working[admission.admit(cost, clock.now, "/rerank")] = [clock.now, cost]
        except HTTPException as refusal:
            assert int(refusal.headers["Retry-After"]) >= 1  # noqa: PT017
        clock.now += step
        share = speed * step / len(working)
        for ticket, state in list(working.items()):
            state[1] -= share
            if state[1] <= 0:
                admission.release(ticket)
                done.append((state[0], clock.now - working.pop(ticket)[0]))
    return done


@pytest.mark.parametrize("costs", [[4], [0.5, 4, 12]])
def test_under_a_flood_every_admitted_request_ends_in_time(costs):
    durations = [duration for _, duration in simulate(costs)]
    assert len(durations) >= 90
    assert max(durations) < 25.5


def test_a_flood_on_one_route_leaves_room_for_another_when_it_returns():
    admission = Admission(25, clock := Clock())

    def flood():
        tickets = []
        with suppress(HTTPException):
            while True:
                tickets.append(admission.admit(4, clock.now, "/rerank"))
        return tickets

    def end(tickets):
        for ticket in tickets:
            admission.release(ticket)

    for _ in range(5):  # It starts cautiously.
        end(flood())
    full = flood()
    with pytest.raises(HTTPException, match="busy"):
        admission.admit(4, clock.now, "/search")
    end(full)
    fewer = flood()
    assert len(fewer) == len(full) - 1
    end([*fewer, admission.admit(4, clock.now, "/search")])

    full = flood()
    with pytest.raises(HTTPException, match="busy"):
        admission.admit(4, clock.now, "/search")
    end(full)
    clock.now += 60
    assert len(flood()) == len(full), "the room is not kept for a caller who never returns"


@pytest.mark.parametrize(("others", "status"), [(0, 422), (1, 429)])
def test_a_stopped_search_may_be_tried_again_if_it_ever_had_to_share(others, status):
    admission = Admission(25, clock := Clock())
    _, *shared = (admission.admit(1, 0, "/search") for _ in range(1 + others))
    clock.now = 24
    for ticket in shared:
        admission.release(ticket)
    admission.check_in_time(0)
    clock.now = 26
    with pytest.raises(HTTPException, match=f"{status}: The search was stopped"):
        admission.check_in_time(0)


def test_a_small_first_step_does_not_shrink_the_room_kept_for_its_route():
    admission = Admission(25, clock := Clock())
    late = admission.admit(1, -30, "/rerank")
    for cost in (12, 0.01):
        with pytest.raises(HTTPException, match="busy"):
            admission.admit(cost, clock.now, "/search")
    admission.release(late)
    admission.admit(6, clock.now, "/rerank")
    with pytest.raises(HTTPException, match="busy"):
        admission.admit(6, clock.now, "/rerank")


def test_it_learns_that_the_machine_is_slower_than_predicted():
    assert max(duration for start, duration in simulate([2], speed=0.5) if start > 100) < 26


def test_an_exhaustive_request_has_no_deadline_and_leaves_room_for_short_ones():
    admission = Admission(25, Clock())
    for _ in range(2):
        admission.admit(600, 0, "/search", exhaustive=True)
    with pytest.raises(HTTPException, match="busy"):
        admission.admit(600, 0, "/search", exhaustive=True)
    admission.admit(5, 0, "/search")
    assert admission.running == 3


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/v1/rerank", {"query": CLAIM, "documents": TEXTS}),
        ("/v1/search", {"claim": CLAIM}),
        ("/v1/search/stream", {"claim": CLAIM}),
        ("/v1/search", {"query": '"cold plat*" NEAR100 "cool* chan*"'}),
    ],
)
def test_what_an_idle_server_cannot_finish_is_refused_for_good_before_any_work(serve, path, body):
    url = serve(deadline=1e-6)
    httpx.post(f"{url}/v1/patents", json={"id": "XX1A", "abstract": TEXTS[1]})
    before = metric(url, "claimrank_pairs_total")
    reply = httpx.post(url + path, json=body)
    assert (reply.status_code, reply.headers.get("Retry-After")) == (422, None)
    assert metric(url, "claimrank_pairs_total") == before
    assert httpx.post(f"{url}/v1/search", json={"claim": CLAIM, "exhaustive": True}).status_code == 200


def test_a_search_that_outruns_its_estimate_is_stopped_at_the_deadline(serve, monkeypatch):
    monkeypatch.setattr("plugin_api.search.cost.of_matching", lambda *_: 0)
    url = serve(deadline=1e-6)
    httpx.post(f"{url}/v1/patents", json={"id": "XX1A", "abstract": TEXTS[1]})
    reply = httpx.post(f"{url}/v1/search", json={"query": "valve"})
    assert (reply.status_code, "stopped at the limit" in reply.text) == (422, True)


def test_what_is_late_only_in_a_slow_spell_may_be_tried_again(searcher_for, tmp_path):
    with running(searcher_for(tmp_path), deadline=1e-6) as server:
        server.app.state.readiness.idle_pair_seconds = 1e-9
        reply = httpx.post(f"{server.url}/rerank", json={"query": CLAIM, "texts": TEXTS})
    assert (reply.status_code, reply.headers["Retry-After"]) == (429, "5")


def test_an_idle_server_that_refuses_work_measures_its_speed_again(serve, monkeypatch):
    monkeypatch.setattr("plugin_api.http.health.RETIMING_SECONDS", 0)
    monkeypatch.setattr("plugin_api.http.health.TIMED_PAIRS", 2)
    url = serve(deadline=1e-6)
    before = metric(url, "claimrank_pairs_total")
    assert httpx.post(f"{url}/rerank", json={"query": CLAIM, "texts": TEXTS}).status_code == 422
    until(lambda: metric(url, "claimrank_pairs_total") == before + 2)


@pytest.mark.parametrize(
    ("path", "body"), [("/v1/search", {"query": "valve"}), ("/v1/classify", {"claim": CLAIM})]
)
def test_the_stores_work_stops_when_the_caller_leaves(serve, searcher_for, tmp_path, monkeypatch, path, body):
    searcher, started = searcher_for(tmp_path / "store"), threading.Event()
    searcher.index([{"id": "XX1A", "abstract": TEXTS[1]}])
    url = httpx.URL(serve(searcher))

    def endless(*_, **__):
        started.set()
        until(lambda: not searcher.store.count(Filters()))

    monkeypatch.setattr(searcher.store, "matches", endless)
    with closing(HTTPConnection(url.host, url.port)) as connection:
        connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
        until(started.is_set)
    until(lambda: metric(url, f'claimrank_requests_total{{route="{path}",status="499"}}') == 1)
