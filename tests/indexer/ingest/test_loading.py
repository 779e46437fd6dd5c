"""`index`, `show`, `status`, `export` and `delete`, and what happens when a publication comes twice."""

from itertools import permutations

import pytest

from indexer.readers import read_path
from indexer.records.language import is_english
from indexer.records.patent import Patent
from tests.fixtures.loading import european, grant, jsonl

FULL = {
    "id": "US9900001B2",
    "title": "Kettle",
    "claims": ["1. A kettle.", "2. A lid."],
    "description": ["It boils. It sings."],
}
ROW = b"Publication number,Title,Abstract,CPC,Family number\nUS 9900001 B2,KETTLE,Hot.,A47J27/21,77\n"


@pytest.fixture
def load(command):
    def run(*contents):
        for content in contents:
            done = command("index", "-", stdin=jsonl(content) if isinstance(content, dict) else content)
            assert done.status == 0, done.err
        return [Patent.model_validate_json(line) for line in command("export").out.splitlines()]

    return run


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


def test_indexing_a_publication_again_replaces_it(load):
    [patent] = load(FULL | {"ipc": ["A47J"]}, FULL | {"id": "US 9,900,001 B2", "description": ["It leaks."]})
    assert (patent.description[0].text, patent.ipc) == ("It leaks.", [])


@pytest.mark.parametrize("order", [(FULL, ROW), (ROW, FULL), (ROW, FULL, ROW, FULL), (FULL, ROW, FULL)])
def test_row_fills_gaps_in_a_full_text_and_erases_nothing_in_any_order(load, order):
    gaps = {"abstract": "Hot.", "cpc": ["A47J27/21"], "family": "77"}
    assert load(*order) == [Patent(**FULL, **gaps, filled=sorted(gaps))]


@pytest.mark.parametrize(
    "thinner",
    [
        {"id": "US9900001B2", "title": "Other", "abstract": "Hot."},
        {"id": "US9900001", "title": "Other"},
        b"id,description\nUS9900001B2,It boils.\n",
        b"id,claims,description\nUS9900001B2,1. A kettle.,It boils. It sings.\n",
        b"id,description\nUS9900001B2," + b"x" * 32767,
        b"id,family\nUS9900001B2,77\n",
    ],
    ids=["abstract", "no kind", "excerpt", "first claim", "cut", "no text"],
)
def test_thinner_record_never_erases_stored_text(load, thinner):
    full = FULL | {"description": ["It boils. It sings." + " More." * 9000 * (len(thinner) > 999)]}
    [patent] = load(full, thinner)
    assert (patent.id, patent.title, patent.claims) == (full["id"], "Kettle", full["claims"])
    assert patent.description[0].text == full["description"][0]


def test_corrected_row_replaces_the_row_before_it(load):
    [patent] = load(b"id,description,cpc\nEP1A1,A long wrong text.,A47J\n", b"id,description\nEP1A1,Right.\n")
    assert (patent.description[0].text, patent.cpc) == ("Right.", ["A47J"])


@pytest.mark.parametrize(
    "ids", [*permutations(["US3900001", "US3900001A"]), *permutations(["USD1S", "USD1S1"])]
)
@pytest.mark.parametrize("together", [True, False])
def test_kind_code_left_out_or_shortened_is_still_the_same_publication(load, ids, together):
    rows = [{"id": ids[0], "title": "Row", "family": "77"}, FULL | {"id": ids[1]}]
    [patent] = load(jsonl(*rows)) if together else load(*rows)
    assert (patent.title, patent.family) == ("Kettle", "77")


def test_application_and_grant_with_one_number_stay_apart(load):
    kindless = FULL | {"id": "EP9900001", "published": "2019-01-02"}
    stored = load(kindless, european(kind="A1").encode(), european(kind="B1", date="20230104").encode())
    assert [patent.id for patent in stored] == ["EP9900001", "EP9900001A1", "EP9900001B1"]


def test_two_texts_with_one_file_name_do_not_overwrite_each_other(command, tmp_path):
    for folder in ("lids", "pots"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "manual.txt").write_text(f"On {folder}\n\nThey shut.")
    done = command("index", "lids", "pots")
    assert (done.status, "Rename the file" in done.err) == (1, True)
    assert command("index", "lids").out.startswith("0 indexed, 1 replaced")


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
    assert command("show", "EP5").err == "claimrank: EP5 is not in the store. Index it first.\n"
