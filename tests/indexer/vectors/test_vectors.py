"""Keeping vectors and finding the nearest: in a folder, beside a cluster, and in a cluster's own index."""

from contextlib import closing
from datetime import date
from uuid import uuid4

import httpx
import numpy as np
import pytest
from elasticsearch import dsl
from elasticsearch.dsl import types

from indexer.errors import StoreError
from indexer.query import parse
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.protocol import Filters
from indexer.vectors.cluster import ClusterVectors
from indexer.vectors.local import LocalVectors
from indexer.vectors.nearest import nearest
from indexer.vectors.protocol import WIDTH, Kept
from tests.fixtures.stores import drop
from tests.servers.relay import Relay
from tests.servers.vector_search import VectorSearch

COUNT = 600
NUMBERS = np.random.default_rng(0).integers(-127, 128, (COUNT + 1, WIDTH), np.int8)
WANTED = NUMBERS[COUNT].tobytes()
IDS = [f"US{7_000_000 + n}B2" for n in range(COUNT)]
COSINES = NUMBERS[:COUNT].astype(float) @ NUMBERS[COUNT] / np.linalg.norm(NUMBERS[:COUNT], axis=1)
EXACT = [IDS[n] for n in np.argsort(-COSINES)]
# The nearest half is too late for the date, so that a cut before the filter would leave nothing.
RECORDS = [
    Patent(
        id=id,
        abstract="A rare valve." if n % 50 == 0 else "A valve.",
        published="2020-01-07" if id in EXACT[: COUNT // 2] else "2001-01-02",
    )
    for n, id in enumerate(IDS)
]


def filled(store):
    store.write(RECORDS)
    vectors = store.vectors(create=True)
    vectors.put({id: Kept(NUMBERS[n].tobytes(), "first") for n, id in enumerate(IDS)})
    return vectors


@pytest.fixture
def native(request, opensearch):
    """A store on a cluster that has vector search, and what that was asked."""
    name = f"claimrank-test-{uuid4().hex}"
    with closing(Relay(opensearch, as_elasticsearch=request.param == "elasticsearch")) as relay:
        relay.interfere = VectorSearch()
        with closing(open_store(f"{relay.url}/{name}", create=True)) as store:
            yield store, relay.interfere, f"{opensearch}/vectors-{name}"
    drop(f"{opensearch}/{name}")
    drop(f"{opensearch}/vectors-{name}")


def check_the_nearest(store, vectors):
    def near(count, **filters):
        return nearest(store, vectors, WANTED, Filters(**filters), count)

    assert near(10) == EXACT[:10]
    assert near(10, exclude=tuple(EXACT[:3])) == EXACT[3:13]
    assert near(10, before=date(2010, 1, 1), published_only=True) == EXACT[COUNT // 2 :][:10]
    assert near(10, keywords=parse("rare")) == [id for id in EXACT if id in IDS[::50]][:10]
    assert near(10, keywords=parse("absent")) == []
    assert near(COUNT + 1) == EXACT


def check_changes(store, vectors):
    changed, redated, deleted = EXACT[:3]
    store.write([Patent(id=changed, abstract="A hose.")])
    store.write([RECORDS[IDS.index(redated)].model_copy(update={"filed": date(1999, 1, 1)})])
    store.delete([deleted])
    assert nearest(store, vectors, WANTED, Filters(), 2) == [redated, EXACT[3]]
    assert (vectors.count(), set(vectors.ids())) == (COUNT - 2, set(IDS) - {changed, deleted})
    assert vectors.get(EXACT[:3]) == {redated: Kept(NUMBERS[IDS.index(redated)].tobytes(), "first")}


def test_filters_bind_before_the_cut_and_a_changed_record_loses_its_vector(store):
    vectors = filled(store)
    assert isinstance(vectors, LocalVectors) or "Elasticsearch" in store.status().engine
    check_the_nearest(store, vectors)
    check_changes(store, vectors)


@pytest.mark.parametrize("native", ["elasticsearch", "opensearch"], indirect=True)
def test_a_cluster_with_vector_search_keeps_them_in_a_second_index(native):
    store, _, _ = native
    vectors = filled(store)
    assert isinstance(store.vectors(), ClusterVectors)
    check_the_nearest(store, vectors)
    check_changes(store, vectors)


@pytest.mark.parametrize("native", ["elasticsearch"], indirect=True)
def test_the_requests_to_elasticsearch_fit_its_specification(native):
    """The `dsl` classes are generated from it. Their named parameters are all that it allows."""
    store, asked, _ = native
    nearest(store, filled(store), WANTED, Filters(keywords=parse("rare")), 5)
    field = asked.indexes[0]["mappings"]["properties"]["vector"]
    options = types.DenseVectorIndexOptions(**field["index_options"])
    named = {name: value for name, value in field.items() if name != "type"} | {"index_options": options}
    assert dsl.DenseVector.name == field["type"]
    assert set(named) <= set(dsl.DenseVector.__init__.__annotations__)
    for name, value in named.items():
        allowed = str(dsl.DenseVector.__init__.__annotations__[name])
        assert not isinstance(value, str) or repr(value) in allowed
    assert repr(options.type) in str(types.DenseVectorIndexOptions.__init__.__annotations__["type"])
    [search] = asked.searches
    assert dsl.Search().knn(**search["knn"]).to_dict()["knn"] == search["knn"]
    assert search["knn"]["k"] <= search["knn"]["num_candidates"] <= 10_000
    assert len(search["knn"]["query_vector"]) == field["dims"]


@pytest.mark.parametrize("native", ["opensearch"], indirect=True)
def test_an_index_of_someone_else_under_that_name_is_left_alone(native):
    store, _, theirs = native
    httpx.put(f"{theirs}/_doc/{IDS[0]}?refresh", json={"mine": True}).raise_for_status()
    assert isinstance(filled(store), LocalVectors)
    store.delete(IDS[:1])
    assert httpx.get(f"{theirs}/_count").json()["count"] == 1


@pytest.fixture
def local(tmp_path):
    return filled(open_store(tmp_path, create=True))


def test_freed_slots_are_used_again_and_another_process_sees_it(local, tmp_path):
    reader, file = LocalVectors(tmp_path / "vectors"), tmp_path / "vectors" / "slots.int8"
    assert reader.nearest(WANTED, 1) == EXACT[:1]
    local.forget(IDS[:2])
    local.put({"new": Kept(WANTED, "1"), "other": Kept(NUMBERS[0].tobytes(), "1")})
    assert (reader.nearest(WANTED, 1), file.stat().st_size) == (["new"], COUNT * WIDTH)


def test_reading_makes_no_file(tmp_path):
    vectors = LocalVectors(tmp_path / "vectors")
    vectors.forget(["US1A"])
    assert (vectors.count(), vectors.nearest(WANTED, 5), vectors.get(["US1A"])) == (0, [], {})
    assert not list(tmp_path.iterdir())


def test_a_vector_whose_bytes_were_damaged_reads_as_absent(local, tmp_path):
    with (tmp_path / "vectors" / "slots.int8").open("r+b") as file:
        file.write(b"damage")
    assert list(local.get(IDS[:2])) == IDS[1:2]


@pytest.mark.parametrize("name", ["slots.int8", "slots.sqlite"])
def test_a_damaged_file_is_a_store_error_until_it_is_repaired(local, tmp_path, name):
    local.repair()
    assert local.count() == COUNT
    (tmp_path / "vectors" / name).write_bytes(b"junk" * 100)
    with pytest.raises(StoreError, match="cannot be used"):
        local.nearest(WANTED, 5)
    local.repair()
    assert local.count() == 0
