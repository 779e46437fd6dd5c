"""The contract that every store keeps."""

import json
import lzma
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import UTC, datetime, timedelta
from itertools import islice, product

import pytest

from indexer.errors import EmptyStoreError, InputError
from indexer.prefilter.terms import claim_terms
from indexer.query import parse
from indexer.records.art import Cutoff, art
from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent
from indexer.stores import open_store
from indexer.stores.protocol import Coverage, Filters, Prepared
from tests.indexer.stores.contract import CUTOFF, ids, record


def test_a_store_that_was_never_made_is_reported_empty(store_location):
    with pytest.raises(EmptyStoreError, match="claimrank index"):
        open_store(store_location)
    with closing(open_store(store_location, create=True)) as store:
        assert store.status().documents == store.matches(claim_terms("pump"), Filters(), 10).total == 0
        assert store.write([]) == list(store.scan()) == store.families([]) == []
        assert store.get([]) == store.resolve([]) == {}
        assert store.delete([]) == 0


def test_a_record_comes_back_whole_and_a_candidate_without_its_text(store):
    patent = record(
        'Müller et al./2009 "Pumps" #1?',
        claims=["1. A pump."],
        description=[
            {"number": "0001", "text": "The vane turns at 5 µm. " * 90},
            {"page": 2, "text": "泵 \n\n" + "acgt" * 20_000},
        ],
        related=[{"number": "US61175208", "kind": "provisional", "date": "2009-05-04"}],
        citations=[{"id": "US5480107A", "by": "examiner"}],
        extra={"docket": "K-17", "a.b": [1, "x", {"y": None}], "": {}},
        sources={"abstract": "table"},
    )
    store.write([patent])
    stored = store.get([patent.id, "absent"])
    assert list(stored) == [patent.id]
    assert (stored[patent.id].patent, stored[patent.id].pieces) == (patent, slice_patent(patent))
    [head] = store.matches(claim_terms("vanes"), Filters(), 10).heads
    assert head.record == patent.model_copy(update={"claims": [], "description": []})
    assert (head.pieces, head.read) == (len(slice_patent(patent)), "description")


def test_a_description_of_white_space_comes_back_too(store):
    patent = record("US1A", claims=["1. A pump. " * 300], description=["\x1c"])
    store.write([patent])
    assert store.get(["US1A"])["US1A"].pieces == slice_patent(patent)


def test_writing_again_replaces_and_deleting_removes(store):
    first = store.write([record("US1A", "A pump."), record("US2A"), record("US1A", "A valve.")])
    assert [written.outcome for written in first] == ["indexed", "indexed", "replaced"]
    assert store.write([record("US1A", "A turbine.")])[0].outcome == "replaced"
    assert (ids(store, "valve"), ids(store, "turbine")) == ([], ["US1A"])
    assert store.delete(["US2A", "US2A", "US3A"]) == 1
    assert [patent.abstract for patent in store.scan()] == ["A turbine."]


def test_a_record_that_cannot_be_stored_fails_alone(store):
    broken = record("US1A").model_copy(update={"published_in": "2012-13"})
    assert [written.outcome for written in store.write([broken, record("US2A")])] == ["failed", "indexed"]
    assert ids(store) == ["US2A"]


def test_concurrent_merges_from_separate_handles_lose_nothing(store, store_location):
    def add_inventor(name):
        def merge(old, new):
            return old.model_copy(update={"inventors": old.inventors + new.inventors})

        with closing(open_store(store_location)) as other:
            other.write([record("US1A", inventors=[name])], merge)

    assert ids(store) == []
    with ThreadPoolExecutor(5) as pool:
        list(pool.map(add_inventor, "ABCDE"))
    assert sorted(store.get(["US1A"])["US1A"].patent.inventors) == list("ABCDE")


def test_any_spelling_of_a_number_finds_the_publication(store):
    store.write(
        [record(id) for id in ("EP1004359A1", "EP1004359B1", "US3937375", "US39373750B2", "A manual")]
    )
    assert store.resolve(["EP 1 004 359", "ep1004359 b1", "US3937375A", "EP1004359B2", "A manual"]) == {
        "EP 1 004 359": ["EP1004359A1", "EP1004359B1"],
        "ep1004359 b1": ["EP1004359B1"],
        "US3937375A": ["US3937375"],
        "A manual": ["A manual"],
    }
    assert ids(store, within=("EP-1004359", "US 3,937,375"), exclude=("EP1004359A1",)) == [
        "EP1004359B1",
        "US3937375",
    ]
    assert ids(store, within=()) == []
    assert ids(store, within=(*(f"US{n}" for n in range(1, 67_000)), "A manual")) == ["A manual"]


def test_classes_match_at_every_level_and_never_as_prefixes(store, scheme):
    store.write(
        [
            record("US1A", ipc=["G06F1/16"], cpc=["G06F1/1601"]),
            record("US2A", ipc=["G06F16/30"], cpc=["H04L9/32"]),
            record("US3A", ipc=["G06F1/32"]),
            record("US4A", cpc=["G06F1/32"]),
            record("US5A"),
            record("US6A", "A valve."),
        ]
    )
    for code in ("G", "G06", "g06f"):
        assert ids(store, ipc=(code,)) == ["US1A", "US2A", "US3A", "US4A"]
    assert ids(store, ipc=("G06F 1/00",)) == ["US1A", "US3A", "US4A"]
    assert ids(store, ipc=("G06F16/30", "A61K")) == ["US2A"]
    assert ids(store, cpc=("G06F1/32/exact",)) == ["US3A", "US4A"], "one with no CPC goes by its IPC"
    assert ids(store, cpc=("G06F16/00",)) == []
    assert ids(store, ipc=("G06F",), cpc=("H04L",)) == ["US2A"]
    assert ids(store, keywords=parse("cpc=H04L OR ipc=G06F1/16/exact")) == ["US1A", "US2A"]
    with pytest.raises(InputError, match="no IPC or CPC class"):
        ids(store, ipc=("pumps",))

    def passed_over(**filters):
        return store.unclassified(Filters(**filters))

    assert passed_over(ipc=("G06F",)) == 2
    assert (
        passed_over(cpc=("G06F",), keywords=parse("valve")) == passed_over(keywords=parse("cpc=G pump")) == 1
    )
    assert passed_over() == passed_over(keywords=parse("NOT cpc=G")) == 0


def test_the_date_filter_admits_exactly_the_records_that_get_an_art_label(store):
    days = [None, *(CUTOFF + timedelta(days) for days in (-1, 0, 1))]
    published = [*days, "2010", "2010-05", "2010-06", "2010-07"]
    cases = product(["US{}A", "paper {}"], published, days, days[:3], days[:3])
    patents = [
        record(
            form.format(n),
            published=day,
            filed=filed,
            priority=priority,
            also_published=[{"id": "US9A1", "date": also}],
        )
        for n, (form, day, filed, priority, also) in enumerate(cases, 1)
    ]
    store.write(patents)
    labels = {patent.id: found.label for patent in patents if (found := art(patent, Cutoff(CUTOFF)))}
    assert set(labels.values()) == {"published", "earlier-filed", "undated"}
    assert len(labels) < len(patents)
    assert set(ids(store, "pump", before=CUTOFF)) == set(labels)
    only_published = ids(store, "pump", before=CUTOFF, published_only=True)
    assert set(only_published) == {id for id in labels if labels[id] == "published"}
    with pytest.raises(InputError, match="needs a date"):
        ids(store, published_only=True)


def test_added_moves_only_when_a_record_really_changes(store):
    then = datetime(2020, 1, 2, 3, 4, 5, 6000, UTC)
    store.write([Prepared(record(f"US{n}A"), None, then) for n in (1, 2, 3)])
    assert store.get(["US1A"])["US1A"].added == store.heads(["US1A"])["US1A"].added == then
    assert len(ids(store, added_since=then)) == len(ids(store, added_since=then.date())) == 3
    store.write([record("US1A"), record("US2A", description="In full."), record("US4A")])
    store.write([record("US3A", sources={"abstract": "table"})])
    assert ids(store, added_since=then + timedelta(milliseconds=1)) == ["US2A", "US4A"]
    assert ids(store, added_since=datetime.now(UTC) + timedelta(seconds=1)) == []


def test_filters_apply_inside_the_engine_and_the_count_is_true(store):
    strong = [record(f"US{n}A", "A vane pump with a vane.", ipc=["F04C"]) for n in range(1, 1102)]
    weak = record("EP1000000A1", "A pump, a hose, a tank and a lid.", ipc=["A01G"])
    store.write([*strong, weak, record("EP2000000A1", "A lawn.", ipc=["A01G"])])
    assert ids(store, "vane pump", 5, ipc=("A01G",)) == ["EP1000000A1", "EP2000000A1"]
    assert store.matches(claim_terms("vane pump"), Filters(), 5).total == 1102
    assert ids(store, "vane pump")[-1] == ids(store, "vane pump", 1102)[-1] == weak.id
    assert len(set(ids(store, "vane pump", 1050))) == 1050
    assert [patent.id for patent in store.scan()] == sorted([*(p.id for p in strong), weak.id, "EP2000000A1"])


@pytest.mark.parametrize("backwards", [False, True])
def test_a_family_is_found_through_its_links_in_any_load_order(store, backwards):
    patents = [
        record("US7000001B2", application="US10000001", also_published=["US20050000001A1"]),
        record("US20050000001A1", related=[{"number": "DE10200001", "kind": "priority"}]),
        record("DE10200001A1", application="DE10200001", family="77"),
        record("JP2005000001A", family="77"),
        record("US10000001B2", family="0", related=[{"number": "123", "kind": "priority"}]),
        record("US7000002B2", family="0", related=[{"number": "123", "kind": "priority"}]),
    ]
    for patent in reversed(patents) if backwards else patents:
        store.write([patent])
    family = sorted(patent.id for patent in patents[:4])
    found = store.families([patents[0], patents[3], patents[4], record("US5A")])
    assert [[member.id for member in members] for members in found] == [family, family, ["US10000001B2"], []]
    assert [member.id for member in store.family(record("US6A", application="US10000001"))] == family


def test_status_counts_live_records_by_office_kind_day_and_text(store):
    full = [record(f"US{n}B2", published=CUTOFF, description="word " * 300) for n in (1, 2, 3)]
    store.write(
        [*full, Patent(id="EP1000000A1", title="Pumpe", language="de"), record("paper"), record("US4A")]
    )
    store.delete(["US3B2", "US4A"])
    status = store.status()
    assert (status.documents, status.pieces) == (4, 5)
    assert status.coverage == [
        Coverage("", "", None, "abstract and claims", "", 1),
        Coverage("EP", "A1", None, "title only", "de", 1),
        Coverage("US", "B2", CUTOFF, "description", "", 2),
    ]


def test_real_claims_find_their_own_patents_which_come_back_unchanged(store, data):
    with lzma.open(data / "pap2pat" / "patents-test.jsonl.xz") as lines:
        patents = [Patent(**json.loads(line)) for line in islice(lines, 15)]
    store.write(patents)
    stored = store.get([patent.id for patent in patents])
    assert [(one.patent, one.pieces) for one in stored.values()] == [(p, slice_patent(p)) for p in patents]
    for patent in patents[:3]:
        assert ids(store, patent.claims[0], 1) == [patent.id]
    many_pages = " ".join(paragraph.text for paragraph in patents[2].description)[:30_000]
    assert ids(store, many_pages, 1) == [patents[2].id]


def test_an_import_finds_its_own_records_before_it_ends(store):
    store.write([record("US1A")])
    with store.importing():
        store.write([record("US2A")])
        store.delete(["US1A"])
        assert store.resolve(["US1", "US2"]) == {"US2": ["US2A"]}
        assert list(store.get(["US1A", "US2A"])) == ["US2A"]
    assert ids(store, "pump") == ["US2A"]


def test_class_counts_follow_what_another_process_writes_changes_and_deletes(store, store_location):
    def counts():
        return store.class_frequencies(["F16K", "H01M"])

    with closing(open_store(store_location)) as other:
        assert counts() == (0, {"F16K": 0, "H01M": 0})
        other.write([record(f"US700000{n}B2", "A valve.", cpc=["F16K1/14", "F16K3/00"]) for n in (1, 2)])
        assert counts() == (2, {"F16K": 2, "H01M": 0})
        other.write([record("US7000001B2", "A valve.", cpc=["H01M10/613"])])
        assert counts() == (2, {"F16K": 1, "H01M": 1})
        other.delete(["US7000002B2"])
        assert counts() == (1, {"F16K": 0, "H01M": 1})
