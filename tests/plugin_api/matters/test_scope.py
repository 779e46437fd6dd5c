"""A search takes its matter's date and leaves out its patent's family, and a watch takes no such date."""

import json

import pytest

from plugin_api import SearchRequest
from plugin_api.matters import editing, entries, searches, watch
from tests.fixtures.loading import read_path
from tests.fixtures.workbench import EXAMPLES

SEARCHED = "XX9000115B2"


def labels(result):
    return {hit["id"]: hit["art"] for hit in result["hits"]}


def keywords(matter, query="coolant", **fields):
    return matter.search(query=query, top=50, collapse=False, **fields)


def test_the_command_takes_the_matters_date_unless_it_is_told_otherwise(on_examples, matter):
    matter.set({"before": "1 Jan 2017"})

    def date_of(*options):
        command = ("search", "--matter", matter.id, "--query", "coolant", "--format", "json", *options)
        return json.loads(on_examples(*command)[1])["before"]

    assert [
        date_of(),
        date_of("--published-only"),
        date_of("--before", "2019-05-05"),
        date_of("--any-date"),
    ] == [
        "2017-01-01",
        "2017-01-01",
        "2019-05-05",
        None,
    ]
    assert matter.export("html").count(b"any date") == 1
    assert on_examples("search", "--query", "wax", "--any-date", "--before", "2019-05-05")[0] == 2


def test_keywords_in_a_patents_matter_get_the_date_labels_and_family_of_its_claim_search(matter):
    matter.set({"patent": SEARCHED})
    by_claim = matter.http.post(
        "/v1/search",
        json={"patent": SEARCHED, "query": "coolant", "top": 50, "collapse": False, "no_rerank": True},
    ).json()
    found = keywords(matter)
    assert (labels(found), found["filters"]) == (labels(by_claim), by_claim["filters"])
    assert "intervening" in labels(found).values()
    assert SEARCHED not in labels(keywords(matter, before="2030-01-01"))
    assert SEARCHED in labels(keywords(matter, any_date=True))


def test_a_saved_search_keeps_the_date_that_it_had(matter):
    undated = keywords(matter)
    matter.set({"before": "2017-01-01"})
    dated = keywords(matter)
    matter.set({"before": "2030-01-01"})
    assert set() < set(labels(dated)) < set(labels(undated))
    for first in (undated, dated):
        assert set(labels(keywords(matter, first["search"]))) == set(labels(first))
        again = matter.search(first["search"], query="coolant", top=50, collapse=False, sort="newest")
        assert (again["search"], again["before"]) == (first["search"], first["before"])


def test_a_date_that_cannot_be_read_stops_the_search_and_an_absent_patent_warns(matter):
    matter.set({"before": "the spring"})
    assert "matter's date" in matter.post("search", request={"query": "wax"}).json()["detail"]
    matter.set({"before": None, "patent": "US1234567B2"})
    assert "this search has no date" in keywords(matter)["warnings"][0]


@pytest.mark.parametrize(
    ("requests", "reported"),
    [
        ([{"query": "valve*"}], True),
        ([{"query": "valve*", "published_only": True}], True),
        ([{"query": "valve*", "published_only": True}, {"query": "S1 AND coolant"}], True),
        ([{"claim": "A valve for the coolant of a battery.", "no_rerank": True}], True),
        ([{"query": "valve*", "before": "2019-12-02"}], False),
    ],
)
def test_a_watch_takes_only_a_date_of_the_searchs_own(
    searcher_for, tmp_path, matters_folder, requests, reported
):
    searcher, matter = searcher_for(tmp_path / "store"), entries.start({"before": "2019-12-02"})
    searcher.open_store(create=True).write(list(read_path(EXAMPLES / "patents.jsonl")))
    names = [searches.search(matter, SearchRequest(**fields), searcher).search for fields in requests]
    editing.set_watched(matter, names[-1:], watched=True)
    searcher.store.write(list(read_path(EXAMPLES / "next-week.jsonl")))
    (report,) = watch.run(matter, searcher)
    assert (report.problem, "XX2024000116A1" in [hit.id for hit in report.hits]) == (None, reported)


def test_the_record_names_an_earlier_date_that_a_search_took_or_builds_on(matter):
    matter.set({"before": "2017-01-01"})
    keywords(matter)
    assert keywords(matter, "S1 OR wax")["filters"] == ["before 2017-01-01"]
    assert keywords(matter, "S1", any_date=True)["filters"] == ["S1 before 2017-01-01"]
    assert b"looked only" not in matter.export("html")
    matter.set({"before": "2020-01-01"})
    assert b"S1, S2 looked only for art before" in matter.export("html")


def test_the_command_searches_the_matters_own_claim_and_warns_of_another(on_examples, matter):
    matter.set({"claim": "A valve of wax."})
    command = ("search", "--matter", matter.id, "--no-rerank", "--format", "json")
    _, result, told = on_examples(*command)
    assert (json.loads(result)["claim"]["text"], "warning" in told) == ("A valve of wax.", False)
    assert "not the matter's own claim" in on_examples(*command, "--claim", "A valve of hafnium.")[2]
