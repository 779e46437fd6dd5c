"""A user's own index: its map, what it refuses, and that it is never written. test_reading.py reads it."""

import json
import re
import tomllib
from contextlib import ExitStack, closing
from datetime import date
from uuid import uuid4

import httpx
import pytest

from indexer.errors import InputError, StoreError
from indexer.query import parse
from indexer.records.numbers import parse_id
from indexer.stores import open_store
from indexer.stores.fields import FieldMap
from indexer.stores.foreign import spellings
from indexer.stores.protocol import Filters
from tests.fixtures.stores import drop
from tests.indexer.stores.contract import CUTOFF, ids
from tests.indexer.stores.shapes import BARE, FLAT, NESTED, Shape
from tests.indexer.stores.test_reading import PUMP, RECORDS
from tests.servers.relay import Relay

ALL = {"flat": FLAT, "nested": NESTED, "bare": BARE}


@pytest.fixture(scope="module")
def urls(opensearch):
    urls = {name: f"{opensearch}/claimrank-test-{uuid4().hex}" for name in ALL}
    for name, shape in ALL.items():
        shape.fill(urls[name], RECORDS)
    yield urls
    for url in urls.values():
        drop(url)


@pytest.fixture
def bare(urls, tmp_path):
    with closing(open_store(urls["bare"], fields=BARE.save_map(tmp_path))) as store:
        yield store


@pytest.fixture
def map_file(tmp_path):
    def save(text):
        (tmp_path / "map.toml").write_text(text)
        return tmp_path / "map.toml"

    return save


@pytest.mark.parametrize("name", ALL)
def test_the_proposed_map_reads_the_records_as_a_persons_map_does(command, urls, name, tmp_path):
    done = command("fields", "--store", urls[name])
    assert done.status == 0, done.err
    (tmp_path / "proposed.toml").write_text(done.out)
    files = [tmp_path / "proposed.toml", ALL[name].save_map(tmp_path)]
    with (
        closing(open_store(urls[name], fields=files[0])) as one,
        closing(open_store(urls[name], fields=files[1])) as other,
    ):
        assert list(one.scan()) == list(other.scan()), done.out


def test_the_proposal_says_what_it_left_out_and_what_will_be_refused(command, urls):
    text = command("fields", "--store", urls["flat"]).out
    assert tomllib.loads(text)["description"] == "full_text"
    assert "#   updated (date)" in text
    assert "#   --ipc: the field map has no ipc" in text
    assert re.search(r"These will work:.*phrases", text)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            'id = "biblio.docNumber"\ntitle = "biblio.titel.en"',
            "biblio.titel.en.*Did you mean biblio.title.en",
        ),
        ('id = "biblio.docNumber"\ntitle = "biblio.title"', "an object. Give one of biblio.title.de"),
        ('id = "biblio.docNumber"\ntitel = "biblio.title.en"', "no field 'titel'; use title"),
        ('id = "text.abstract"\ntitle = "biblio.title.en"', "must be a keyword field"),
        ('id = "biblio.docNumber"\ntitle = "biblio.familyId"', "is indexed as text"),
        ('id = "biblio.docNumber"\ndescription = "all_text"', "not in the documents' _source"),
        ('id = "biblio.docNumber"', "needs id, and one of title"),
        ('id = "a"\ntitle = ["b", "c"]', "one dotted path"),
        ("id = biblio.docNumber", "cannot be read as TOML"),
        pytest.param("id = " + "[" * 3000, "nests too deeply", id="3,000 brackets"),
        pytest.param("a." * 3000 + 'b = "c"', "nests too deeply", id="3,000 dots"),
    ],
)
def test_a_wrong_map_is_named_at_once(urls, map_file, text, message):
    with pytest.raises(InputError, match=message):
        open_store(urls["nested"], fields=map_file(text))


@pytest.mark.parametrize(
    ("filters", "message"),
    [
        ({"keywords": '"vane pump"'}, '"vane pump": body is indexed without the positions'),
        ({"keywords": "vane NEAR3 pump"}, "without the positions"),
        ({"keywords": "vane NOT electro*"}, r"electro\*: body is stemmed"),
        ({"keywords": '"the"'}, "without words such as 'the'"),
        ({"keywords": "claims=vane"}, "has no claims"),
        ({"keywords": "applicant=acme"}, "has no applicants"),
        ({"keywords": "cpc=H01M"}, "has no cpc"),
        ({"keywords": "citedby=US7000001"}, "has no citations"),
        ({"keywords": "family=US7000001"}, "has no family"),
        ({"keywords": "country=US"}, "an id in a keyword field"),
        ({"keywords": "priority<2010"}, "has no priority"),
        ({"ipc": ("H01M",)}, "--ipc: the field map has no ipc"),
        ({"before": CUTOFF}, "--before: the field map has no published"),
        ({"added_since": CUTOFF}, "--added-since"),
        ({"sort": "newest"}, "--sort newest"),
    ],
)
def test_what_the_fields_cannot_answer_is_refused_by_name(bare, filters, message):
    keywords = filters.get("keywords")
    with pytest.raises(InputError, match=message):
        ids(bare, "pump", **filters | {"keywords": keywords and parse(keywords)})


def test_an_id_and_one_text_are_enough(bare):
    assert ids(bare, "Cooled batteries", 5) == [PUMP.id]
    assert sorted(ids(bare, keywords=parse("vanes NOT battery"), exclude=("EP1004359A1",))) == ["EP1004359B1"]
    assert bare.resolve(["US 2011/0081352"]) == {"US 2011/0081352": ["US20110081352A1"]}
    assert bare.get([PUMP.id])[PUMP.id].pieces[0].text == PUMP.summary
    assert bare.status().documents == len(RECORDS)
    assert "count applicant" in bare.matches(None, Filters(), 0, facets=True).notes[0]


def test_an_index_with_no_id_to_sort_by_is_read_to_its_end(bare, monkeypatch):
    monkeypatch.setattr("indexer.stores.cluster.reader._RECORDS_A_PAGE", 7)
    assert sorted(patent.id for patent in bare.scan()) == sorted(record.id for record in RECORDS)


def test_reading_needs_only_read_privileges_and_writing_is_refused(opensearch, urls, tmp_path):
    reads = re.compile(r"/[\w*-]+/(_mapping|_search)\b")
    with closing(Relay(opensearch, as_elasticsearch=True)) as relay:
        relay.interfere = lambda request, body, forward: (
            forward(body)
            if reads.match(request.path)
            else (403, b'{"error": {"type": "security_exception"}}')
        )
        pattern, fields = urls["flat"].replace(opensearch, relay.url) + "-*", FLAT.save_map(tmp_path)
        with closing(open_store(pattern, fields=fields)) as store:
            assert ids(store, "rotor", keywords=parse("electro*"), cpc=("H01M",), before=CUTOFF) == [PUMP.id]
            for change in (lambda: store.write([PUMP]), lambda: store.delete([PUMP.id]), store.importing):
                with pytest.raises(StoreError, match="only read, never written"):
                    change()
        with pytest.raises(StoreError, match="only read, never written"):
            open_store(pattern, fields=fields, create=True)


def test_the_commands_search_copy_and_refuse_to_change_a_users_index(command, urls, tmp_path, monkeypatch):
    theirs = ("--store", urls["nested"], "--fields", NESTED.save_map(tmp_path))
    search = (
        "search",
        "--claim",
        PUMP.description[0].text,
        "--before",
        CUTOFF,
        "--facets",
        "--no-rerank",
        "--format",
        "json",
    )
    found = command(*search, *theirs)
    assert found.status == 0, found.err
    assert json.loads(found.out)["hits"][0]["id"] == PUMP.id
    exported = command("export", *theirs).out
    assert command("index", "-", stdin=exported.encode()).out.startswith(f"{len(RECORDS)} indexed")
    assert json.loads(command(*search).out)["hits"][0]["id"] == PUMP.id
    monkeypatch.setenv("CLAIMRANK_STORE", urls["nested"])
    monkeypatch.setenv("CLAIMRANK_STORE_FIELDS", str(theirs[-1]))
    for change in (("index", "-", *theirs), ("delete", PUMP.id), ("migrate",)):
        refused = command(*change, stdin=json.dumps(NESTED.document(PUMP)).encode())
        assert (refused.status > 0, refused.err.count("\n")) == (True, 1), refused.err
    assert json.loads(command("status", *theirs, "--format", "json").out)["documents"] == len(RECORDS)


def test_odd_documents_neither_stop_a_search_nor_come_twice(opensearch, tmp_path):
    url = f"{opensearch}/claimrank-test-{uuid4().hex}"
    FLAT.fill(url, [PUMP, PUMP, RECORDS[1]])
    odd = {
        "publication_number": "US-9000001-B2",
        "title": "Pump",
        "cpc": ["n/a", "F04B 1/00; F04C 2/00"],
        "publication_date": 20139999,
    }
    for document in (odd, {"title": "A pump with no number"}):
        httpx.post(f"{url}-0/_doc?refresh", json=document).raise_for_status()
    with closing(open_store(url, fields=FLAT.save_map(tmp_path))) as store:
        assert sorted(ids(store, "pump", 3)) == ["US20110081352A1", PUMP.id, "US9000001B2"]
        assert ids(store, cpc=("F04C2/00/exact",)) == ["US9000001B2"]
        record = store.heads(["US9000001B2"])["US9000001B2"].record
    drop(url)
    assert (record.cpc, record.published) == (["F04B1/00", "F04C2/00"], None)


def test_a_map_reads_json_lines_too(map_file, tmp_path):
    assert FieldMap.load(FLAT.save_map(tmp_path)).patent(json.loads(json.dumps(FLAT.document(PUMP)))) == PUMP
    dotted = FieldMap.load(map_file('id = "a.b"\ntitle = "a.c.d"\npublished = "p"\nextra.docket = "k"'))
    patent = dotted.patent(
        {"a.b": "US-7000001-B2", "a": [{"c.d": ["Pump"]}], "p": "2009-03-03T00:00:00Z", "k": 17}
    )
    assert (patent.id, patent.title, patent.published, patent.extra) == (
        PUMP.id,
        "Pump",
        date(2009, 3, 3),
        {"docket": 17},
    )
    with pytest.raises(ValueError, match="no date"):
        dotted.patent({"a.b": "US1A", "p": "soon"})


@pytest.mark.parametrize(
    "spelled",
    [
        *("US-7000001-B2", "US 7,000,001 B2", "US07000001B2", "us7000001", "US-2019081352-A1", "USD435854S1"),
        *("US 2019/0081352 A1", "US-RE40000-E", "EP 1 004 359 B1", "EP0600000 (A1)", "WO/2008/018001"),
        *("WO-9912345-A1", "JP-H0812345-A", "JP2003-213001A", "KR10-2015-0000637", "DE102004000001A1"),
    ],
)
def test_a_numbers_pattern_matches_its_spellings_and_no_longer_number(spelled):
    pattern = re.compile(spellings.publication(parse_id(spelled), any_kind=True), re.IGNORECASE)
    assert pattern.fullmatch(spelled)
    assert not pattern.fullmatch(re.sub(r"(\d{3})(?!.*\d{3})", r"\g<1>7", spelled))


@pytest.fixture
def own_index(opensearch, map_file):
    """Gives the store of these documents. What `properties` leaves out is mapped dynamically."""
    url = f"{opensearch}/claimrank-test-{uuid4().hex}"
    with ExitStack() as stack:
        stack.callback(drop, url)

        def make(documents, field_map, **properties):
            Shape({"mappings": {"properties": properties}}, "", dict).fill(url, documents)
            fields = map_file(f'id = "number"\nabstract = "abstract"\n{field_map}')
            return stack.enter_context(closing(open_store(url, fields=fields)))

        yield make


def pumps(count, **more):
    return [{"number": f"US{7000000 + n}B2", "abstract": "A pump.", **more} for n in range(count)]


MANY_CLASSES = "; ".join(f"H01M 10/{600 + n}" for n in range(25))
SHORT_KEYWORD = {"type": "keyword", "ignore_above": 256}


@pytest.mark.parametrize(
    ("others", "value", "properties"),
    [
        pytest.param(30, MANY_CLASSES, {}, id="dynamic mapping"),
        pytest.param(30, MANY_CLASSES, {"cpc": SHORT_KEYWORD}, id="a keyword alone"),
        pytest.param(3, ["F04B 1/00", MANY_CLASSES], {}, id="beside a short value"),
    ],
)
def test_a_class_filter_is_refused_where_a_value_is_too_long_to_be_seen(
    own_index, monkeypatch, others, value, properties
):
    monkeypatch.setattr("indexer.stores.foreign.long_values.DOCUMENTS_READ", 5)
    hidden = {"_id": "long", "number": "US1A", "abstract": "A pump.", "cpc": value, "ipc": "H01M 10/60"}
    documents = [*pumps(others, cpc="F04B 1/00", ipc="F04B 1/00"), hidden]
    store = own_index(documents, 'cpc = "cpc"\nipc = "ipc"', **properties)
    for filters in ({"cpc": ("H01M",)}, {"keywords": parse("pump NOT cpc=H01M")}):
        with pytest.raises(InputError, match="over 256 characters, and the document long has one"):
            ids(store, **filters)
    assert ids(store, ipc=("H01M",)) == ["US1A"]
    assert len(ids(store, "pump")) == others + 1


def test_words_are_refused_in_a_keyword_that_is_too_long_to_be_seen(own_index):
    store = own_index(pumps(1, owner="Acme " * 60), 'applicants = "owner"', owner=SHORT_KEYWORD)
    with pytest.raises(InputError, match="owner ignores values of over 256 characters"):
        ids(store, keywords=parse("applicant=acme"))


@pytest.mark.parametrize("sort", ["newest", "oldest"])
def test_a_page_in_date_order_may_end_on_an_undated_record(own_index, monkeypatch, sort):
    monkeypatch.setattr("indexer.stores.cluster.reader._HEADS_A_PAGE", 2)
    dated = {"number": "US9000001B2", "abstract": "A pump.", "day": "19600105"}
    store = own_index([*pumps(4), dated], 'published = "day"', day={"type": "date", "format": "basic_date"})
    assert ids(store, sort=sort) == [one["number"] for one in (dated, *pumps(4))]
