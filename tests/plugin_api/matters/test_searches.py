"""Numbered searches, and combining them."""

import json

import pytest

from indexer.errors import InputError
from indexer.records.patent import Patent
from plugin_api import SearchRequest
from plugin_api.matters import database, entries, names, searches
from plugin_api.streaming import streamed
from reranker.errors import CancelledError


def ids(result):
    return {hit.id for hit in result.hits}


def test_searches_combine_as_sets_on_every_store(
    store, store_location, searcher_for, fictional_patents, matters_folder
):
    store.write(fictional_patents)
    searcher, matter = searcher_for(store_location), entries.start({})

    def search(**fields):
        return searches.search(matter, SearchRequest(**{"top": 50, "collapse": False} | fields), searcher)

    coolant, valve, wax = (
        search(query="coolant"),
        search(query="valve", before="2019-01-01"),
        search(query="wax"),
    )
    combined = search(query="S1 AND S2 NOT S3")
    assert (combined.search, combined.query) == ("S4", "S1 AND S2 AND NOT S3")
    assert ids(combined) == ids(coolant) & ids(valve) - ids(wax)
    assert set() < ids(combined) < ids(coolant) & ids(valve)
    assert ids(search(query="s4 OR S3")) == ids(combined) | ids(wax)

    assert len(search(query="coolant", top=1).hits) == 1
    assert ids(search(query="S6")) == ids(coolant), "a keyword search stands for all that it matches"
    ranked = search(claim="A valve that meters coolant.", no_rerank=True, top=3)
    assert ids(search(query=f"coolant NOT {ranked.search}")) == ids(coolant) - ids(ranked)


def test_a_list_of_words_stands_in_a_proximity_and_keeps_its_date(
    store, store_location, searcher_for, matters_folder
):
    records = {
        "old": ("A cold plate feeds the valve.", "2001-01-01"),
        "new": ("A cold plate feeds the valve.", "2021-01-01"),
        "pump": ("The valve of the pump.", "2021-01-01"),
        "far": ("A chiller is one of the parts beside the valve.", "2001-01-01"),
    }
    store.write([Patent(id=id, abstract=text, published=day) for id, (text, day) in records.items()])
    searcher, matter = searcher_for(store_location), entries.start({})

    def search(**fields):
        return searches.search(matter, SearchRequest(**fields), searcher)

    search(query='"cold plate" OR chiller', before="2010-01-01")
    near = search(query="s1 NEAR5 valve")
    assert (near.query, ids(near)) == ("(S1 NEAR5 valve)", {"old"})
    assert near.hits[0].passages[0].matches == ["cold", "plate", "valve"]
    assert ids(search(query="(S1 OR pump) NEAR5 valve the")) == {"old", "pump"}
    nested = search(query="a ADJ S2")
    assert ids(nested) == {"old"}
    assert nested.hits[0].passages[0].matches == ["A", "cold", "plate", "valve"]
    ranked = search(claim="A cold plate.", no_rerank=True).search
    with pytest.raises(InputError, match=f"{ranked} is no list of words or phrases"):
        search(query=f"{ranked} NEAR5 valve")


def test_a_name_means_nothing_in_another_matter_or_outside_one(matter, start_matter):
    matter.search(query="wax")
    other = start_matter()
    assert "no search S1" in other.post("search", request={"query": "S1"}).json()["detail"]
    assert matter.http.post("/v1/search", json={"query": "S1"}).status_code == 422
    assert other.search(query="valve")["search"] == "S1", "a refused search takes no number"


def test_a_further_page_keeps_its_number_and_another_query_does_not(matter):
    first = matter.search(query="coolant", top=2)
    more = matter.search("S1", query="coolant", top=2, offset=2)
    shown = {hit["id"] for result in (first, more) for hit in result["hits"]}
    assert more["search"] == "S1"
    assert len(shown) == 4
    assert shown <= set(matter.values()["search", "S1"]["hits"])
    assert matter.search("S1", query="wax")["search"] == "S2"


def test_a_stream_is_one_search_whose_last_result_is_kept(matter, example_claim):
    reply = matter.post("search/stream", request={"claim": example_claim, "budget": 8})
    results = [json.loads(line) for line in reply.content.splitlines()]
    assert {result["search"] for result in results} == {"S1"}
    assert (results[0]["final"], results[-1]["final"]) == (False, True)
    assert matter.ask("result", search="S1") == results[-1]


def test_what_a_cancelled_search_showed_last_is_kept(matter, examples, example_claim, monkeypatch):
    monkeypatch.setattr("plugin_api.search.running.REFINEMENT_SECONDS", 0)
    shown = []

    def cancel_once_the_model_has_read(result):
        shown.append(result)
        if result.pairs:
            raise CancelledError

    request = SearchRequest(claim=example_claim, exhaustive=True)
    with pytest.raises(CancelledError):
        searches.search(matter.id, request, examples, show=cancel_once_the_model_has_read)
    assert not shown[-1].final
    assert matter.ask("result", search="S1")["pairs"] == shown[-1].pairs > 0


def test_a_stopped_search_is_recorded_as_such_and_cannot_be_combined(matter, examples, example_claim):
    next(
        streamed(
            lambda show: searches.search(matter.id, SearchRequest(claim=example_claim), examples, show=show)
        )
    )
    assert matter.values()["search", "S1"]["final"] is False
    assert "did not finish" in matter.post("search", request={"query": "S1"}).text


def test_the_first_result_outlasts_many_searches_and_its_hits_outlast_a_full_matter(matter, monkeypatch):
    first = matter.search(query="wax")
    for _ in range(30):
        matter.search(query="valve", top=1)
    assert matter.ask("result", search="S1") == first
    monkeypatch.setattr(searches, "RESULT_BYTES", 50_000)
    matter.search(query="valve", top=1)
    assert [matter.post("result", search=name).status_code for name in ("S1", "S32")] == [404, 200]
    assert matter.values()["search", "S1"]["hits"][0] == first["hits"][0]["id"]


def test_a_logged_search_stays_as_it_is_and_a_grown_store_gives_another(
    searcher_for, tmp_path, fictional_patents, matters_folder
):
    searcher, matter = searcher_for(tmp_path / "store"), entries.start({})
    searcher.open_store(create=True).write(fictional_patents[5:])

    def run(**fields):
        return searches.search(matter, SearchRequest(query="coolant", top=50, **fields), searcher, "S1")

    def logged():
        return next(entry for entry in entries.read(matter).entries if entry.key == ("search", "S1"))

    first, record = run(), logged()
    assert (run(sort="newest").search, logged().value["request"]) == ("S1", record.value["request"])
    record = logged()
    searcher.store.write(fictional_patents[:5])
    later = run(sort="oldest")
    assert (later.search, later.matched > first.matched, logged()) == ("S2", True, record)


def test_a_deleted_search_leaves_nothing_and_its_number_is_not_used_again(matter):
    for query in ("wax", "valve OR hafnium", "S2 AND plate"):
        matter.search(query=query)
    matter.set({("watched", "S2"): True, ("page", "query"): "valve OR hafnium"})
    revisions = {tuple(entry["key"]): entry["revision"] for entry in matter.ask("read")["entries"]}
    assert "S3 builds on S2" in matter.change(["search", "S2"], None, revisions["search", "S2"])["reason"]
    matter.set({("search", "S3"): None, ("search", "S2"): None})
    assert b"hafnium" not in database.path_of(matter.id).read_bytes()
    assert (matter.ask("watch"), matter.search(query="wax")["search"]) == ([], "S4")


def test_a_search_that_is_deleted_while_it_runs_does_not_come_back(matter, examples, example_claim):
    def delete(result):
        matter.set({("search", result.search): None})

    with pytest.raises(InputError, match="deleted"):
        searches.search(matter.id, SearchRequest(claim=example_claim), examples, show=delete)
    assert ("search", "S1") not in matter.values()


def test_searches_build_on_each_other_up_to_the_limit(examples, matters_folder):
    matter = entries.start({})
    result = searches.search(matter, SearchRequest(query="wax", top=1), examples)
    matched = result.matched
    for _ in range(names.MAX_DEPTH + 1):
        result = searches.search(matter, SearchRequest(query=f"{result.search} NOT bread", top=1), examples)
    assert result.matched == matched
    with pytest.raises(InputError, match="deep"):
        searches.search(matter, SearchRequest(query=result.search), examples)


def test_a_matter_keeps_its_publication_when_the_grant_comes(searcher_for, tmp_path, matters_folder):
    searcher = searcher_for(tmp_path / "store")
    store = searcher.open_store(create=True)
    store.write([Patent(id="EP2400812A1", claims=["1. A kettle."], published="2011-12-28")])
    started, empty = searcher.matters.start("A", patent="EP 2 400 812"), searcher.matters.start("B")
    searcher.matters.set(empty.matter, patent="EP 2 400 812")
    store.write([Patent(id="EP2400812B1", claims=["1. A copper kettle."], published="2014-01-01")])
    for matter in (started.matter, empty.matter):
        result = searcher.matters.search(matter, no_rerank=True, **entries.read(matter).claim_fields())
        assert result.patent.id == "EP2400812A1"
        assert any("later claims, in EP2400812B1" in warning for warning in result.warnings)
