"""`index`, `show`, `status`, `export` and `delete`."""

import time

import httpx
import pytest

from indexer.records.language import is_english
from tests.fixtures.loading import european, grant, jsonl, read_path, zipped


def test_summary_counts_every_document_names_each_failure_and_exits_1(command, tmp_path):
    listing = "<sequence-cwu>acgt</sequence-cwu>"
    (tmp_path / "week.xml").write_text(grant(1) + grant(1) + listing + grant(2)[:400])
    (tmp_path / "bare.jsonl").write_bytes(jsonl({"id": "US3B2"}))
    done = command("index", ".", "absent.xml", "--format", "json")
    assert done.status == 1
    assert [done.json[name] for name in ("indexed", "replaced", "skipped", "failed")] == [1, 1, 1, 3]
    assert "week.xml, document 4 (US2B2): the text ends inside this document" in done.err
    assert [f["place"] for f in done.json["failures"]] == [
        "bare.jsonl, line 1",
        "week.xml, document 4",
        "absent.xml",
    ]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Der Kessel ist mit einer Pfeife versehen, die durch Dampf betrieben wird.", "de"),
        ("La bouilloire est munie d'une soupape qui siffle dans le bec.", "fr"),
        ("このやかんは蒸気で鳴る笛を備えている。", "ja"),
        ("一种带有哨子的水壶。", "zh"),
        ("The α-helix of Müller et al., van der Waals and Le Chatelier et al.", None),
    ],
)
def test_text_that_is_not_english_is_stored_and_marked(load, command, text, language):
    assert load({"id": "x", "description": text})[0].language == language
    assert ("not assessed" in command("show", "x").out) == bool(language)


def test_no_real_english_abstract_is_taken_for_foreign(data):
    assert [p.id for p in read_path(data / "classes" / "test.jsonl.xz") if not is_english(p.abstract)] == []


def test_status_shows_coverage_and_the_weeks_without_text(load, command):
    assert command("status", "--format", "json").json["documents"] == 0
    weeks = (grant(1, date="20121225") + grant(2, date="20130115")).encode()
    load(weeks, b"id,title,published\nUS3B2,Row,2013-01-08\n", {"id": "paper", "abstract": "Lids shut."})
    status = command("status", "--format", "json").json
    assert [status[name] for name in ("documents", "pieces", "without_full_text", "title_only")] == [
        4,
        3,
        2,
        1,
    ]
    assert [tuple(row.values()) for row in status["coverage"]] == [
        (None, None, None, 1, 1),
        ("US", "B2", 2012, 1, 0),
        ("US", "B2", 2013, 2, 1),
    ]
    assert status["missing_weeks"] == {"US grants": ["2013-01-01", "2013-01-08"]}
    assert "US grants: 2 (2013-01-01 to 2013-01-08)" in command("status").out


def test_show_and_delete_take_any_spelling_but_delete_does_not_guess(load, command):
    load((european(kind="A1") + european(kind="B1", date="20230104")).encode())
    shown = command("show", "EP 9 900 001")
    assert ("[0001] The kettle whistles." in shown.out, "EP9900001B1" in shown.err) == (True, True)
    assert command("delete", "EP9900001").status == 2
    assert command("delete", "ep 9900001 b1", "EP5").status == 1
    assert [patent.id for patent in load()] == ["EP9900001A1"]
    assert command("show", "EP5").err.endswith(
        "not in the store. Get it with `claimrank fetch patent EP0000005`.\n"
    )


def test_delete_never_takes_one_kind_for_another(load, command):
    load({"id": "US20130230857A1", "title": "Pot"}, {"id": "US7000001B2", "title": "Lid"})
    assert command("show", "2013/0230857 A9").status == 0
    assert command("delete", "2013/0230857 A9", "7,000,001", "--format", "json").json["deleted"] == 1
    assert [patent.id for patent in load()] == ["US20130230857A1"]


MAP = 'id = "number"\ntitle = "biblio.title"\ndescription = "text"\npublished = "biblio.date"\n'
OWN = {"number": "US-7000001-B2", "biblio": {"title": "Pot", "date": "20060214"}, "text": "It boils."}


def test_field_map_loads_json_in_a_firms_own_shape(load, command, tmp_path, monkeypatch):
    (tmp_path / "map.toml").write_text(MAP)
    done = command("index", "-", "--fields", "map.toml", stdin=jsonl(OWN, {"text": "No number."}))
    assert (done.out[:43], "line 2" in done.err) == ("1 indexed, 0 replaced, 0 skipped, 1 failed.", True)
    [patent] = load()
    assert (patent.id, patent.title, str(patent.published)) == ("US7000001B2", "Pot", "2006-02-14")
    monkeypatch.setenv("CLAIMRANK_STORE_FIELDS", "map.toml")
    assert command("index", "-", stdin=jsonl(OWN, patent.to_dict())).out.startswith("0 indexed, 2 replaced")


def test_firms_index_is_copied_by_export_and_never_written(opensearch, load, command, tmp_path, monkeypatch):
    (tmp_path / "map.toml").write_text(MAP)
    url = f"{opensearch}/claimrank-test-firm-{time.time_ns()}"
    theirs = ("--store", url, "--fields", "map.toml")
    httpx.put(f"{url}/_doc/1?refresh=true", json=OWN, timeout=60).raise_for_status()
    try:
        assert command("index", "-", *theirs, stdin=jsonl(OWN | {"number": "US2"})).status == 1
        with monkeypatch.context() as patch:
            patch.setenv("CLAIMRANK_STORE_FIELDS", "map.toml")
            refused = command("delete", "US7000001B2", "--store", url)
        assert (refused.status, "never written" in refused.err) == (1, True)
        assert command("status", *theirs).status == 0
        assert [patent.id for patent in load(command("export", *theirs).out.encode())] == ["US7000001B2"]
    finally:
        httpx.delete(url, timeout=60)


def test_title_list_among_the_files_is_loaded_as_the_class_scheme(no_scheme, command, tmp_path):
    section = "A\t\tNECESSITIES\nA47\t\tFURNITURE\nA47J\t\tKITCHEN\nA47J27/00\t0\tCooking-vessels\n"
    (tmp_path / "CPCTitleList.zip").write_bytes(zipped({"cpc-section-A_20240101.txt": section}))
    done = command(
        "index", "CPCTitleList.zip", "-", stdin=jsonl({"id": "x", "title": "Pot", "cpc": "A47J27/00"})
    )
    assert ("Loaded 4 classes" in done.err, done.out[:9]) == (True, "1 indexed")
    assert "A47J27/00 (Cooking-vessels)" in command("show", "x").out
