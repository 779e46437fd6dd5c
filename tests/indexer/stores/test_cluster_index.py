"""claimrank's own index, as the cluster's other tools see it."""

import inspect
import json
import sys
import unicodedata
from contextlib import closing
from uuid import uuid4

import httpx
import pytest
from elasticsearch import dsl
from elasticsearch.dsl import types

from indexer.errors import StoreError
from indexer.prefilter.feedback import with_feedback
from indexer.prefilter.terms import claim_terms
from indexer.query import parse
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.cluster.analysis import WORDS
from indexer.stores.cluster.creation import index_body
from indexer.stores.protocol import Filters
from indexer.words import fold, words
from plugin_api import Searcher
from tests.fixtures.stores import drop
from tests.indexer.stores.contract import CUTOFF, ids
from tests.indexer.stores.test_reading import PUMP, RECORDS
from tests.servers.relay import Relay


@pytest.fixture(scope="module")
def server(opensearch):
    with httpx.Client(base_url=opensearch, timeout=60) as client:
        yield client


@pytest.fixture(scope="module")
def patents(opensearch, server):
    """The name of a store that a template gives three shards."""
    name = f"claimrank-test-{uuid4().hex}"
    template = {"index_patterns": [name], "template": {"settings": {"number_of_shards": 3}}}
    server.put(f"_index_template/{name}", json=template).raise_for_status()
    with closing(open_store(f"{opensearch}/{name}", create=True)) as store:
        store.write(RECORDS)
    yield name
    drop(f"{opensearch}/{name}")
    server.delete(f"_index_template/{name}")


@pytest.fixture
def name(opensearch):
    name = f"claimrank-test-{uuid4().hex}"
    yield name
    drop(f"{opensearch}/{name}")


@pytest.fixture
def relay(opensearch):
    """It presents the server as Elasticsearch, and keeps the path and body of each request."""
    with closing(Relay(opensearch, as_elasticsearch=True)) as relay:
        relay.seen = []
        relay.interfere = lambda request, body, forward: (
            relay.seen.append((request.path, body)) or forward(body)
        )
        yield relay


def test_the_name_is_an_alias_and_its_template_holds_for_the_index_behind_it(server, patents):
    [(index, about)] = server.get(patents).json().items()
    assert (index, about["settings"]["index"]["number_of_shards"]) == (f"{patents}-v2", "3")


def test_a_user_who_may_use_only_the_name_itself_gets_a_plain_index(relay, server, name):
    relay.interfere = lambda request, body, forward: (
        (403, b'{"error": {"type": "security_exception"}}') if "-v2" in request.path else forward(body)
    )
    with closing(open_store(f"{relay.url}/{name}", create=True)) as store:
        store.write([PUMP])
    assert list(server.get(name).json()) == [name]


def test_plain_requests_find_highlight_and_count(server, patents):
    query = {"must": {"match": {"pieces.text": "Rotor"}}, "filter": {"range": {"published": {"lt": "2010"}}}}
    answer = server.post(
        f"{patents}/_search",
        json={
            "query": {"bool": query},
            "highlight": {"fields": {"pieces.text": {}}},
            "aggs": {"by": {"terms": {"field": "applicants.keyword"}}},
        },
    ).json()
    [hit] = answer["hits"]["hits"]
    assert "The <em>rotor</em> turns" in hit["highlight"]["pieces.text"][0]
    assert (hit["_source"]["published"], hit["_source"]["cpc"]) == ("2009-03-03", PUMP.cpc)
    assert json.dumps(hit["_source"]).count("turns inside the stator") == 1
    assert [bucket["key"] for bucket in answer["aggregations"]["by"]["buckets"]] == sorted(PUMP.applicants)


def test_a_reindexed_copy_on_one_shard_is_the_same_store(opensearch, server, patents, name):
    server.put(name, json=index_body()).raise_for_status()
    server.post("_reindex?refresh", json={"source": {"index": patents}, "dest": {"index": name}})
    terms = claim_terms("A pump with a vane, a rotor and a hose.")
    with (
        closing(open_store(f"{opensearch}/{patents}")) as old,
        closing(open_store(f"{opensearch}/{name}")) as new,
    ):
        assert list(new.scan()) == list(old.scan()) == sorted(RECORDS, key=lambda record: record.id)
        assert new.matches(terms, Filters(), 9, facets=True) == old.matches(terms, Filters(), 9, facets=True)


def test_an_alias_over_several_indices_is_read_and_never_written(opensearch, server, patents, name):
    with closing(open_store(f"{opensearch}/{name}", create=True)) as store:
        store.write([Patent(id="US9A", abstract="A pump.")])
    server.put(f"{patents}-v2,{name}-v2/_alias/{name}-both").raise_for_status()
    with closing(open_store(f"{opensearch}/{name}-both")) as both:
        assert list(both.get(["US9A", PUMP.id])) == ["US9A", PUMP.id]
        with pytest.raises(StoreError, match="several indices"):
            both.write([PUMP])


def test_the_server_splits_every_character_into_words_as_claimrank_does(server, patents):
    assigned = [
        c for c in map(chr, range(sys.maxunicode)) if unicodedata.category(c) not in ("Cn", "Co", "Cs")
    ]
    some = [
        c
        for n, c in enumerate(assigned)
        if n % 50 == 0 or not (unicodedata.east_asian_width(c) == "W" and ord(c) > 0x33FF)
    ]
    texts = ["".join(f"a{c}b " for c in some[start : start + 1000]) for start in range(0, len(some), 1000)]
    for text in [*texts, "ｶﾞｽ か\u3099 ガス İSTANBUL ΟΔΟΣ user's 3.5 µm " + "acgt" * 200]:
        tokens = server.post(f"{patents}/_analyze", json={"analyzer": WORDS, "text": text}).json()["tokens"]
        assert [token["token"] for token in tokens] == words(fold(text))


def test_an_import_refreshes_once(relay, name):
    with closing(open_store(f"{relay.url}/{name}", create=True)) as store, store.importing():
        for record in RECORDS[:3]:
            store.write([record])
    assert [n for n, (path, _) in enumerate(relay.seen, 1) if "_refresh" in path] == [len(relay.seen)]


def test_matches_and_heads_take_one_request_each_and_claims_go_to_different_replicas(relay, patents):
    with closing(open_store(f"{relay.url}/{patents}")) as store:
        relay.seen.clear()
        for claim in ("pump", "pump", "valve"):
            ids(store, claim, 10, before=CUTOFF)
        store.get([record.id for record in RECORDS])
    first, again, other, get = (path for path, _ in relay.seen)
    assert first == again != other
    assert "_mget" in get


def test_a_whole_search_costs_a_shard_at_most_12_queries(opensearch, server, patents):
    def queries():
        return server.get(f"{patents}/_stats/search").json()["_all"]["total"]["search"]["query_total"]

    with closing(Searcher(store=f"{opensearch}/{patents}")) as searcher:
        before = queries()
        hits = searcher.search(claim="A sliding rotor with a spring.", before=CUTOFF, no_rerank=True).hits
        assert hits[0].id == PUMP.id
        assert 0 < (queries() - before) / 3 <= 12


def test_a_claims_matches_are_counted_only_so_far(opensearch, patents, monkeypatch):
    monkeypatch.setattr("indexer.stores.cluster.reader.COUNTED_MATCHES", 5)
    with closing(open_store(f"{opensearch}/{patents}")) as store:
        by_claim = store.matches(claim_terms("hose"), Filters(), 1)
        by_keywords = store.matches(claim_terms("hose"), Filters(keywords=parse("hose")), 1)
    assert (by_claim.total, by_claim.more, by_keywords.total, by_keywords.more) == (5, True, 40, False)


def test_the_mapping_and_the_requests_use_only_what_elasticsearch_specifies(relay, patents, scheme):
    """`elasticsearch.dsl` is made from Elastic's specification. No Elasticsearch server runs here."""
    with closing(open_store(f"{relay.url}/{patents}")) as store:
        relay.interfere = lambda request, body, forward: (
            relay.seen.append((request.path, body))
            or forward(body.replace(b'"ordered":true', b'"mode":"ordered"'))
        )
        terms = claim_terms("vane pump")
        terms = with_feedback(terms, store.matches(terms, Filters(), 5).heads)
        keywords = parse('(rot?r NEAR5 stat*) "sliding vane" electro* cpc=H01M10/60 NOT cites=US1234567')
        assert store.matches(terms, Filters(keywords=keywords, before=CUTOFF), 5, "newest", True).total == 1
        store.class_frequencies(["H01M"])
        store.status()
        next(store.scan(seed=1))
    bodies = [json.loads(body) for path, body in relay.seen if "_search" in path]
    assert len(bodies) > 5
    for body in bodies:
        check_query(body["query"])
        for aggregation in body.get("aggs", {}).values():
            check_options(dsl.aggs.Agg, *next(iter(aggregation.items())))
    check_fields(index_body()["mappings"]["properties"])


def options(kind):
    return set(inspect.signature(kind.__init__).parameters)


def check_options(family, name, given):
    assert set(given) <= options(family.get_dsl_class(name)), name


def check_query(query):
    [(name, given)] = query.items()
    for_a_field = {"match": types.MatchQuery, "intervals": types.IntervalsQuery}
    if name in for_a_field:
        [inner] = given.values()
        assert set(inner) <= options(for_a_field[name])
        if name == "intervals":
            check_interval(inner)
    elif name in ("terms", "range", "regexp", "prefix"):
        assert dsl.query.Query.get_dsl_class(name)
    else:
        check_options(dsl.query.Query, name, given)
        inner = (
            [one for clauses in given.values() for one in clauses]
            if name == "bool" and "minimum_should_match" not in given
            else given.get("should", [])
        )
        for one in [*inner, *([given["query"]] if "query" in given else [])]:
            check_query(one)


def check_interval(rule):
    [(name, given)] = rule.items()
    assert set(given) <= options(getattr(types, f"Intervals{name.title().replace('_', '')}"))
    for inner in given.get("intervals", []):
        check_interval(inner)


def check_fields(properties):
    for field in properties.values():
        check_options(dsl.field.Field, field.get("type", "object"), set(field) - {"type"})
        check_fields(field.get("properties", {}) | field.get("fields", {}))
