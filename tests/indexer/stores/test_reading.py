"""The reading half of the contract: on claimrank's own stores, and on users' indices under a field map."""

from contextlib import closing
from itertools import islice
from uuid import uuid4

import pytest

from indexer.prefilter.terms import claim_terms
from indexer.query import parse
from indexer.query.tree import Has
from indexer.records.pieces import slice_patent
from indexer.stores import open_store
from indexer.stores.conditions import CITING, READABLE
from indexer.stores.protocol import Filters
from plugin_api.context import Context, check
from reranker.errors import CancelledError
from tests.fixtures.stores import CLUSTERS, drop, server_of
from tests.indexer.stores.contract import CUTOFF, ids, record
from tests.indexer.stores.shapes import SHAPES

FILLER = "The housing is cast in one part and painted. " * 30
PUMP = record(
    "US7000001B2",
    "A vane pump for cooling a battery.",
    title="Vane pump",
    claims=["1. A pump with a sliding vane.", "2. The pump of claim 1, with a spring."],
    description=["The rotor turns inside the stator.", FILLER.strip(), "Solid electrolytes stay cool."],
    published="2009-03-03",
    filed="2005-01-10",
    application="US11000001",
    cpc=["H01M10/613", "F04C2/344"],
    family="77",
    applicants=["Müller Pumpen GmbH", "Acme Corp"],
    inventors=["Ada Lovelace"],
    citations=[{"id": "US5480107A", "by": "examiner"}, {"id": "EP1004359A1", "by": "applicant"}],
)
RECORDS = [
    PUMP,
    record(
        "US20110081352A1",
        "A piston pump.",
        published="2011-04-07",
        filed="2009-10-01",
        cpc=["F04B1/00"],
        applicants=["Acme Corp"],
        citations=[{"id": "US7000001B2", "by": "examiner"}],
    ),
    record("EP1004359A1", "A vane valve.", published="2000-05-31", cpc=["H01M10/052"], family="77"),
    record("EP1004359B1", "A vane valve.", published="2012-01-04", filed="2010-06-15", cpc=["H01M1/00"]),
    record("US5480107A", "A lawn mower.", published="1996-01-02", applicants=["Acme Corp"]),
    record("Pump manual", "", title="Pump"),
    *(record(f"WO20150000{n:02}A1", "A garden hose.", published="2015-01-08") for n in range(1, 41)),
]
HOSES = [one.id for one in RECORDS[6:]]


@pytest.fixture(scope="module", params=["embedded", *CLUSTERS, *SHAPES])
def reader(request, tmp_path_factory):
    folder, server = tmp_path_factory.mktemp("reader"), server_of(request, request.param)
    location = f"{server}/claimrank-test-{uuid4().hex}" if server else folder
    if shape := SHAPES.get(request.param):
        shape.fill(location, RECORDS[::-1])
        store = open_store(location, fields=shape.save_map(folder), check=check)
    else:
        store = open_store(location, create=True, check=check)
        store.write(RECORDS[::-1])
    with closing(store):
        yield store
    if server:
        drop(location)


def found(reader, query):
    return sorted(ids(reader, keywords=parse(query)))


def test_a_record_comes_back_in_our_spelling_with_its_pieces(reader):
    stored = reader.get([PUMP.id, "US1A", "Pump manual"])
    assert list(stored) == [PUMP.id, "Pump manual"]
    assert (stored[PUMP.id].patent, stored[PUMP.id].pieces) == (PUMP, slice_patent(PUMP))
    heads = reader.heads([PUMP.id, "US5480107A", "Pump manual"])
    assert heads[PUMP.id].record == PUMP.model_copy(update={"claims": [], "description": []})
    assert [(head.read, head.pieces) for head in heads.values()] == [
        ("description", 2),
        ("abstract and claims", 1),
        ("title only", 0),
    ]
    assert "rotor" in heads[PUMP.id].opening.split()


def test_any_spelling_of_a_number_is_resolved(reader):
    assert reader.resolve(["EP 1 004 359", "US 2011/0081352 A1", "7,000,001", "US700000", "Pump manual"]) == {
        "EP 1 004 359": ["EP1004359A1", "EP1004359B1"],
        "US 2011/0081352 A1": ["US20110081352A1"],
        "7,000,001": [PUMP.id],
        "Pump manual": ["Pump manual"],
    }
    assert ids(reader, within=("EP1004359", "US5480107A"), exclude=("EP1004359A1",), sort="oldest") == [
        "US5480107A",
        "EP1004359B1",
    ]


def test_a_score_depends_on_neither_filters_nor_limit(reader):
    terms = claim_terms("A pump with a sliding vane, a spring, a stator and a rotor.")
    scores = dict(reader.ranked(terms, Filters(), None))
    assert list(scores.values()) == sorted(scores.values(), reverse=True)
    assert reader.count(Filters(), terms) == len(scores) == 5
    [best] = reader.matches(terms, Filters(exclude=(PUMP.id,)), 1).heads
    assert best.score == pytest.approx(scores[best.record.id])
    singled_out = reader.ranked(terms, Filters(within=("US5480107A", "EP1004359B1")), 5)
    assert singled_out == [("EP1004359B1", pytest.approx(scores["EP1004359B1"])), ("US5480107A", 0)]


@pytest.mark.parametrize("sort", ["relevance", "newest"])
def test_a_longer_list_only_adds_to_a_shorter_one_even_among_ties(reader, sort):
    whole = ids(reader, "hose", sort=sort)
    assert sorted(whole) == HOSES
    assert all(ids(reader, "hose", limit, sort) == whole[:limit] for limit in (1, 7, 39))


def test_date_orders_put_the_undated_last(reader):
    assert ids(reader, "pump", sort="newest") == ["US20110081352A1", PUMP.id, "Pump manual"]
    assert ids(reader, "pump", sort="oldest") == [PUMP.id, "US20110081352A1", "Pump manual"]
    assert ids(reader, limit=2, sort="oldest") == ["US5480107A", "EP1004359A1"]


def test_facets_count_every_match(reader):
    matches = reader.matches(None, Filters(keywords=parse("pump OR mower")), 0, facets=True)
    assert (matches.total, matches.more, matches.heads) == (4, False, [])
    # The two indices of another program have no field for the language, and say so.
    assert matches.facets.pop("language") == ([] if "language" in "".join(matches.notes) else [("en", 4)])
    assert matches.facets == {
        "applicant": [("Acme Corp", 3), ("Müller Pumpen GmbH", 1)],
        "inventor": [("Ada Lovelace", 1)],
        "cpc": [("F04B1/00", 1), ("F04C2/344", 1), ("H01M10/613", 1)],
        "year": [("1996", 1), ("2009", 1), ("2011", 1)],
        "country": [("US", 3)],
    }


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("vane NOT valve", [PUMP.id]),
        ("rotor electrolytes spring", [PUMP.id]),
        ('"sliding vane" AND title=pump', [PUMP.id]),
        ('"vane sliding"', []),
        ("claims=rotor", []),
        ("electro* AND rot?r", [PUMP.id]),
        ("stator NEAR4 rot*", [PUMP.id]),
        ("stator ADJ4 rotor", []),
        ("applicant=Müller", [PUMP.id]),
        ('applicant="acme corp" NOT inventor=ada', ["US20110081352A1", "US5480107A"]),
        ("cpc=H01M10/60", [PUMP.id]),
        ("cpc=H01M10/60/exact", []),
        ("cpc=H01M1/00", ["EP1004359B1"]),
        ("cpc=F04 OR cpc=H01M10/00", ["EP1004359A1", "US20110081352A1", PUMP.id]),
        ("published=2009-03-03..2011", ["US20110081352A1", PUMP.id]),
        ("filed<2009-10-01", [PUMP.id]),
        ("country=EP kind=B1", ["EP1004359B1"]),
        ("number=EP1004359", ["EP1004359A1", "EP1004359B1"]),
        ("number=EP1004359B1", ["EP1004359B1"]),
        ("application=US11/000,001", [PUMP.id]),
        ("cites=US7000001", ["US20110081352A1"]),
        ("citedby=US7000001B2", ["EP1004359A1", "EP1004359B1", "US5480107A"]),
        ("family=US7000001", ["EP1004359A1", "EP1004359B1", PUMP.id]),
    ],
)
def test_keywords(reader, scheme, query, expected):
    assert found(reader, query) == expected


def test_the_date_filter_keeps_what_was_published_or_filed_in_time_and_the_undated(reader):
    keywords = parse("NOT hose")
    published = {PUMP.id, "EP1004359A1", "US5480107A"}
    assert set(ids(reader, keywords=keywords, before=CUTOFF, published_only=True)) == published
    assert set(ids(reader, keywords=keywords, before=CUTOFF)) == {
        *published,
        "US20110081352A1",
        "Pump manual",
    }


def test_classes_are_counted_at_every_level(reader):
    counts = {"H01M": 3, "H01M10/00": 2, "H01M10/613": 1, "A01B": 0}
    assert reader.class_frequencies(list(counts)) == (len(RECORDS), counts)
    assert reader.unclassified(Filters(keywords=parse("pump"), cpc=("F04",))) == 1


def test_hundreds_of_classes_and_numbers_fit_beside_a_claim(reader):
    groups = tuple(f"{subclass}{n}/00" for subclass in ("F04B", "G06F", "H04L") for n in range(1, 51))
    claim = " ".join(f"word{n}" for n in range(200))
    assert ids(reader, claim, cpc=groups) == ["US20110081352A1"]
    codes = tuple(f"H01M{group}/{n:02}" for group in range(1, 30) for n in range(590, 620, 7))
    assert ids(reader, claim, keywords=Has("cpc", (*codes, "H01M10/613"))) == [PUMP.id]
    numbers = (*(f"US{7_100_000 + 7919 * n}B2" for n in range(200)), "US5480107")
    assert ids(reader, claim, within=numbers) == ["US5480107A"]


def test_the_conditions_that_the_search_itself_adds(reader):
    assert sorted(ids(reader, keywords=CITING)) == ["US20110081352A1", PUMP.id]
    assert reader.count(Filters(keywords=READABLE)) == len(RECORDS) - 1
    assert ids(reader, keywords=Has("ipc", ("H01M10/613",))) == []


def test_a_family_is_followed_from_link_to_link(reader):
    families = reader.families([PUMP, RECORDS[4]])
    assert [[member.id for member in family] for family in families] == [
        ["EP1004359A1", "EP1004359B1", PUMP.id],
        ["US5480107A"],
    ]
    assert not any(member.description for member in families[0])


def test_a_seed_gives_every_record_once_in_a_repeatable_order(reader):
    shuffled = [patent.id for patent in reader.scan(seed=1)]
    assert (
        sorted(shuffled) == sorted(patent.id for patent in reader.scan()) == sorted(one.id for one in RECORDS)
    )
    assert [patent.id for patent in islice(reader.scan(seed=1), 9)] == shuffled[:9]
    assert [patent.id for patent in reader.scan(seed=2)] != shuffled


def test_status_counts_the_records_of_each_office(reader):
    status = reader.status()
    assert status.documents == len(RECORDS)
    assert sum(row.documents for row in status.coverage if row.office == "US") == 3


def test_a_search_stops_when_its_caller_has_gone(reader):
    context = Context()
    context.cancelled.set()
    with pytest.raises(CancelledError):
        context.run(lambda: ids(reader, "pump"))


def test_families_by_ids_are_those_of_the_records(reader):
    families = reader.families(RECORDS[:7])
    assert reader.family_ids([one.id for one in RECORDS[:7]]) == [[m.id for m in one] for one in families]
