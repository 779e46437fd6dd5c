"""What happens when a publication, or only its id, comes twice."""

from datetime import date
from itertools import permutations

import pytest

from indexer.records.patent import Patent
from tests.fixtures.loading import european, grant, jsonl

FULL = {
    "id": "US9900001B2",
    "title": "Kettle",
    "claims": ["1. A kettle.", "2. A lid."],
    "description": ["It boils. It sings."],
}
ROW = b"Publication number,Title,Abstract,CPC,Family number\nUS 9900001 B2,KETTLE,Hot.,A47J27/21,52345678\n"


def test_later_record_corrects_an_earlier_one_and_erases_nothing(load):
    later = FULL | {"id": "US 9,900,001 B2", "description": ["It leaks and drips."]}
    [patent] = load(FULL | {"ipc": ["A47J"]}, later)
    assert (patent.description[0].text, patent.ipc) == ("It leaks and drips.", ["A47J"])


@pytest.mark.parametrize("order", [(FULL, ROW), (ROW, FULL), (ROW, FULL, ROW, FULL), (FULL, ROW, FULL)])
def test_row_fills_gaps_in_a_full_text_and_erases_nothing_in_any_order(load, order):
    gaps = {"abstract": "Hot.", "cpc": ["A47J27/21"], "family": "52345678"}
    assert load(*order) == [Patent(**FULL, **gaps, sources=dict.fromkeys(gaps, "table"))]


@pytest.mark.parametrize(
    "thinner",
    [
        {"id": "US9900001B2", "title": "Other", "abstract": "Hot."},
        {"id": "US9900001", "title": "Other"},
        b"id,description\nUS9900001B2,It boils.\n",
        b"id,claims,description\nUS9900001B2,1. A kettle.,It boils. It sings.\n",
        b"id,description\nUS9900001B2," + b"x" * 32767,
        b"id,family\nUS9900001B2,52345678\n",
    ],
    ids=["abstract", "no kind", "excerpt", "first claim", "cut", "no text"],
)
def test_thinner_record_never_erases_stored_text(load, thinner):
    full = FULL | {"description": ["It boils. It sings." + " More." * 9000 * (len(thinner) > 999)]}
    [patent] = load(full, thinner)
    assert (patent.id, patent.title, patent.claims) == (full["id"], "Kettle", full["claims"])
    assert patent.description[0].text == full["description"][0]


def test_corrected_row_replaces_the_row_before_it(load):
    [patent] = load(b"id,description,cpc\nEP1A1,It is wrong.,A47J\n", b"id,description\nEP1A1,It is right.\n")
    assert (patent.description[0].text, patent.cpc) == ("It is right.", ["A47J"])


@pytest.mark.parametrize(
    "ids", [*permutations(["US3900001", "US3900001A"]), *permutations(["USD1S", "USD1S1"])]
)
@pytest.mark.parametrize("together", [True, False])
def test_kind_code_left_out_or_shortened_is_still_the_same_publication(load, ids, together):
    rows = [{"id": ids[0], "title": "Row", "family": "52345678"}, FULL | {"id": ids[1]}]
    [patent] = load(jsonl(*rows)) if together else load(*rows)
    assert (patent.title, patent.family) == ("Kettle", "52345678")


def test_application_and_grant_with_one_number_stay_apart(load):
    kindless = FULL | {"id": "EP9900001", "published": "2019-01-02"}
    stored = load(kindless, european(kind="A1").encode(), european(kind="B1", date="20230104").encode())
    assert [patent.id for patent in stored] == ["EP9900001", "EP9900001A1", "EP9900001B1"]


def test_two_texts_with_one_file_name_do_not_overwrite_each_other(command, tmp_path):
    for folder in ("lids", "pots"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "manual.txt").write_text(f"Manual\n\nThe {folder} shut.")
    done = command("index", "lids", "pots")
    assert (done.status, "Rename the file" in done.err) == (1, True)
    (tmp_path / "lids" / "manual.txt").write_text("Manual\n\nThe lids open.")
    assert command("index", "lids").out.startswith("0 indexed, 1 replaced")


@pytest.mark.parametrize(
    "text", ["yes", "n/a", "No description available.", "Looks relevant", "https://a.test/1"]
)
def test_flag_placeholder_or_note_neither_replaces_nor_hides_a_text(load, text):
    long = {
        "id": "US1B2",
        "abstract": "A kettle has a whistle in its spout.",
        "description": "It sings. " * 9,
    }
    for record in (long, long | {"id": "US2B2", "description": None}):
        before = load(record)
        assert (
            load(f"id,Full Text\n{record['id']},{text}\n".encode(), record | {"description": text}) == before
        )


def test_office_outranks_a_table_until_replace_forces_the_row(load, command):
    load(grant().encode())
    row = b"id,title,published\nUS9900001B2,Kettle,2001-02-03\n"
    done = command("index", "-", stdin=row)
    assert "kept the stored published (2013-04-16) against the new (2001-02-03)" in done.err
    assert (done.status, done.out[:32]) == (0, "0 indexed, 0 replaced, 1 skipped")
    assert load()[0].published == date(2013, 4, 16)
    command("index", "-", "--replace", stdin=row)
    assert [(patent.published, patent.claims) for patent in load()] == [(date(2001, 2, 3), [])]


def test_later_row_corrects_what_an_earlier_row_filled_in_and_says_so(load, command):
    load(FULL, b"id,published,cpc\nUS9900001B2,2021-03-02,A01B\n")
    done = command("index", "-", stdin=b"id,published,cpc\nUS9900001B2,2012-03-02,F16K\n")
    assert "replaced the stored published (2021-03-02) with the new (2012-03-02)" in done.err
    assert [(patent.published, patent.cpc) for patent in load()] == [(date(2012, 3, 2), ["F16K"])]


@pytest.mark.parametrize("order", [1, -1])
def test_year_never_replaces_a_day_in_it(load, order):
    rows = [
        b"id,title,published,filed\nEP1A1,Lid,2012-03-02,2010-05-06\n",
        b"id,title,published,filed\nEP1A1,Lid,2012,2010\n",
    ]
    [patent] = load(*rows[::order])
    assert (patent.published, patent.published_in, patent.filed) == (date(2012, 3, 2), None, date(2010, 5, 6))


@pytest.mark.parametrize("order", [1, -1])
def test_english_title_and_abstract_survive_a_foreign_record_in_any_order(load, order):
    row = b"id,title,abstract\nEP1A1,Valve,A valve has a seat of zirconia and a spring.\n"
    german = "Ein Ventil hat einen Sitz aus Zirkonoxid und eine Feder, die ihn schließt."
    record = {"id": "EP1A1", "title": "Ventil", "abstract": german, "description": german}
    [patent] = load(*[row, record][::order], record)
    assert (patent.title, patent.abstract[:7], patent.language) == ("Valve", "A valve", "de")


def test_own_data_is_kept_untouched_and_merged_by_key(load):
    extra = {" docket ": " K-17 ", "n": [1, None, {"a": 2.5}]}
    [patent] = load(FULL | {"extra": extra | {"b": 1}}, FULL | {"extra": {"b": 2}}, ROW)
    assert patent.extra == extra | {"b": 2}


def test_fields_that_store_format_1_filled_count_as_a_tables():
    assert Patent(**FULL, family="52345678", filled=["family"]).sources == {"family": "table"}


@pytest.mark.parametrize("id", ["1", "D1", "kettle"])
def test_row_of_another_sheet_with_the_same_id_is_refused_but_a_correction_is_not(
    load, command, tmp_path, id
):
    (tmp_path / "a.csv").write_text(f"ID,Title,Date\n{id},Kettle,2001-01-01\n")
    (tmp_path / "b.csv").write_text(f"ID,Title,Date\n{id},Anode,\n")
    (tmp_path / "c.csv").write_text(f"ID,Title,Date\n{id},Kettle,2002-02-02\n")
    done = command("index", "a.csv", "b.csv", "c.csv", "--format", "json")
    assert [failure["place"] for failure in done.json["failures"]] == ["b.csv, line 2"]
    assert [(patent.title, patent.published) for patent in load()] == [("Kettle", date(2002, 2, 2))]


def test_short_family_number_joins_records_only_inside_its_table(load):
    a, b, c = load(b"id,title,family\nEP1A1,Pot,1\nEP2A1,Pot,1\n", b"id,title,family\nEP3A1,Anode,1\n")
    assert a.family == b.family != c.family


def test_native_records_that_share_only_a_count_as_their_id_are_not_joined(load, command):
    load({"id": "D1", "title": "Kettle", "abstract": "It boils.", "published": "2001-01-01"})
    done = command("index", "-", stdin=jsonl({"id": "D1", "title": "Anode", "abstract": "It is tin."}))
    assert (done.status, "another document" in done.err) == (1, True)
    assert load({"id": "D1", "title": "Pot", "abstract": "It boils."})[0].title == "Pot"


def test_us_row_without_a_kind_code_corrects_the_date_of_its_patent(load):
    [patent] = load(FULL, b"id,date\nUS9900001B2,2021-03-02\n", b'id,date\n"9,900,001",2012-03-02\n')
    assert patent.published == date(2012, 3, 2)
