"""DOCDB's weekly changes, and the abstracts that it borrows."""

from datetime import date
from itertools import permutations

import pytest

from indexer.ingest.pipeline import ingest
from indexer.query import parse
from indexer.records.patent import Patent
from indexer.stores.protocol import Filters
from tests.fixtures.loading import entries, jsonl
from tests.indexer.docdb import ENGLISH, GERMAN, abstract, delivery, exchanged, priority

ID = "DE9900001A1"
BACK_FILE = delivery("20240218", exchanged(ipc=["A47J 27/21", "G10K 5/00"], body=abstract(borrowed=True)))
AMENDED = delivery("20240225", exchanged(status="A", title="Pfeifkessel", family_id="52345678"))
DELETED = delivery("20240303", exchanged(status="D"))
FULL_TEXT = {"id": ID, "title": "Wasserkessel", "claims": ["1. Ein Kessel."], "priority": "2008-07-01"}


def write(store, *contents):
    return [result.outcome for content in contents for result in ingest(store, entries(content))]


def test_weeks_create_amend_and_delete_on_every_store(store):
    assert write(store, BACK_FILE) == ["indexed"]
    for keywords in ("ab=reed", "(kettle NEAR3 spout) NEAR5 reed"):
        assert store.ids(Filters(keywords=parse(keywords))) == [ID]
    assert store.get([ID])[ID].patent == store.heads([ID])[ID].record == entries(BACK_FILE)[0].patent
    assert write(store, AMENDED, BACK_FILE) == ["replaced", "skipped"]
    assert store.get([ID])[ID].patent == entries(AMENDED)[0].patent
    assert write(store, DELETED, DELETED, AMENDED) == ["deleted", "skipped", "skipped"]
    assert store.count(Filters()) == 0


@pytest.mark.parametrize("order", list(permutations([BACK_FILE, AMENDED, DELETED])), ids=lambda _: "")
def test_deleted_record_stays_deleted_in_any_order(load, order):
    assert load(*order) == []


@pytest.mark.parametrize(
    "order", list(permutations([BACK_FILE, AMENDED, jsonl(FULL_TEXT)])), ids=lambda _: ""
)
def test_docdb_changes_and_deletes_only_what_it_gave(load, order):
    [patent] = load(*order)
    assert (patent.title, patent.claims) == ("Wasserkessel", FULL_TEXT["claims"])
    assert (patent.ipc, patent.family, patent.borrowed_abstract) == (["A47J27/21"], "52345678", "")
    [patent] = load(DELETED, *order[:2])
    assert patent.model_copy(update={"docdb": None, "language": None}) == Patent(**FULL_TEXT)


def test_field_from_a_table_stays_and_the_family_is_still_joined(load, command):
    row = f"Publication number,Title,Family number\n{ID},Our kettle,2010-A1234567\n".encode()
    relative = delivery("20240218", exchanged("9900002", family_id="52345678"))
    assert load(BACK_FILE, row, AMENDED, relative)[0].title == "Our kettle"
    [hit] = command("search", "--query", "ipc=A47J", "--format", "json").json["hits"]
    assert len(hit["family"]) == 1


def test_other_priority_date_is_reported_and_not_taken(load, command):
    load(FULL_TEXT)
    earlier = delivery("20240218", exchanged(front=priority("FR", "0701234", "A", "20070102")))
    assert "priority (2008-07-01) against DOCDB's (2007-01-02)" in command("index", "-", stdin=earlier).err
    assert load()[0].priority == date(2008, 7, 1)


@pytest.mark.parametrize(
    ("statuses", "titles"), [("CA", ["1"]), ("CAD", []), ("DC", ["1"]), ("CDC", ["2"]), ("AD", [])]
)
def test_statuses_in_one_file_apply_in_turn_and_a_replay_changes_nothing(load, tmp_path, statuses, titles):
    week = delivery("20240225", *(exchanged(status=one, title=n) for n, one in enumerate(statuses)))
    assert [patent.title for patent in load(BACK_FILE, week)] == titles
    [commit] = (tmp_path / "store").glob("index/*/meta.json")
    segments = commit.read_text().partition('"schema"')[0]
    assert [patent.title for patent in load(week)] == titles
    assert commit.read_text().partition('"schema"')[0] == segments


def test_deletion_of_an_old_key_spares_the_record_under_its_new_key(load):
    old, new = (exchanged(status=status, doc_id=key) for status, key in (("D", 1), ("C", 2)))
    assert len(load(delivery("20240225", new), delivery("20240225", old))) == 1


def test_answer_of_ops_removes_nothing(load, data):
    biblio, family = ((data / f"offices/epo-ops/{name}.xml").read_bytes() for name in ("biblio", "family"))
    stored = {patent.id: patent for patent in load(biblio, family)}
    assert (len(stored), stored["EP2400812A1"]) == (5, entries(biblio)[0].patent)


def test_export_keeps_the_marks_so_that_later_weeks_still_apply(load, command, monkeypatch, tmp_path):
    before = load(BACK_FILE, FULL_TEXT, delivery("20240218", exchanged("9900002", title="")))
    exported = command("export").out.encode()
    assert load(exported) == before
    monkeypatch.setenv("CLAIMRANK_STORE", str(tmp_path / "copy"))
    assert load(exported) == before
    assert (before[0].abstract_from, load(AMENDED)[0].ipc) == ("US9900009B2", ["A47J27/21"])


@pytest.mark.parametrize(("own", "borrowed"), [("The lid of the kettle is hot.", ""), (GERMAN, ENGLISH)])
def test_own_english_abstract_ends_the_loan(load, own, borrowed):
    [patent] = load(BACK_FILE, {"id": ID, "abstract": own}, BACK_FILE)
    assert (patent.abstract, patent.borrowed_abstract) == (own, borrowed)
    assert bool(patent.abstract_from) == bool(borrowed)


def test_borrowed_abstract_finds_the_record_and_is_no_evidence(load, command):
    load(BACK_FILE, delivery("20240218", exchanged("9900002"), exchanged("9900003", title="")))
    hit = command("search", "--claim", ENGLISH, "--format", "json").json["hits"][0]
    assert (hit["id"], hit["abstract"], hit["abstract_from"], hit["passages"]) == (ID, "", "US9900009B2", [])
    assert {"near in meaning", "shares words with the claim"} <= set(hit["reasons"])
    assert "US9900009B2" in hit["note"]
    assert f"Abstract of US9900009B2 (not this publication's text)\n\n{ENGLISH}" in command("show", ID).out
    chart = command("chart", "--claim", "A kettle with a spout.", ID, "--format", "json")
    assert (chart.status, "reed" in chart.out, '"status": "found"' in chart.out) == (0, False, False)
