"""The columns and cells of each search site's export."""

from contextlib import closing
from datetime import date

import pytest

from indexer.records.patent import Patent
from plugin_api.settings import Settings
from plugin_api.typed_files import split_numbers
from tests.fixtures.loading import entries, records


def test_lens_gives_priority_dates_and_its_flag_is_no_text():
    [entry] = entries(
        "#,Jurisdiction,Kind,Publication Number,Application Number,Priority Numbers,Title,"
        "Full Text,Cited Count\n"
        "1,US,B2,US 7000001 B2,US 12345603 A,US 12345603 A 20030506;;DE 10200001 A 20020507,Kettle,yes,0\n"
    )
    patent = entry.patent
    assert (patent.id, patent.priority, patent.description) == ("US7000001B2", date(2002, 5, 7), [])
    # Not 12/345,603, which is a stranger's.
    assert [patent.application, *(link.number for link in patent.related)] == ["US20030123456"] * 2 + [
        "DE10200001"
    ]
    assert [warning.split(".")[0] for warning in entry.warnings] == [
        "columns that were not read: 'Cited Count'"
    ]


def test_patent_public_search_gives_both_kinds_of_class_and_one_inventor():
    [patent] = records(
        "Document ID,Date Published,Family ID,Title,CPCI,CPCA,Inventor,Assignee,Application Number\n"
        "US 11000001 B2,2021-05-11,60000001,Kettle,A47J27/21,A47J2202/00,Roe; Ann,Acme,16/000001\n"
    )
    assert (patent.cpc, patent.inventors) == (["A47J27/21", "A47J2202/00"], ["Ann Roe"])
    assert (patent.family, patent.application) == ("60000001", "US16000001")


def test_patentsview_tables_make_one_us_record_in_any_order_of_their_rows(load):
    patent, _ = load(
        b"patent_id\tpatent_date\tpatent_title\twipo_kind\n7000001\t2006-02-14\tPot\tB2\nD435854\t\tLid\tS\n",
        b"patent_id\tclaim_sequence\tclaim_text\tclaim_number\n7000001\t1\tThe pot of claim 1.\t2\n"
        b"D435854\t0\tThe design.\t1\n7000001\t0\t1. A pot.\t1\n",
        b"patent_id\tcpc_sequence\tcpc_group\n7000001\t0\tA47J27/21\n7000001\t1\tF16K1/00\n",
        b"patent_id\tcitation_sequence\tcitation_patent_id\twipo_kind\n7000001\t0\t5480107\tA\n",
        b"patent_id\tinventor_sequence\tdisambig_inventor_name_first\tdisambig_inventor_name_last\n"
        b"7000001\t0\tAnn\tRoe\n7000001\t1\tAl\tDoe\n",
    )
    assert (patent.id, patent.claims) == ("US7000001B2", ["1. A pot.", "2. The pot of claim 1."])
    assert (patent.cpc, patent.inventors) == (["A47J27/21", "F16K1/00"], ["Ann Roe", "Al Doe"])
    assert [citation.id for citation in patent.citations] == ["US5480107"]


def test_date_of_a_patentsview_priority_is_not_taken_for_the_filing_date():
    [entry] = entries("patent_id\tpriority_claim_sequence\tfiling_date\n7000001\t0\t2002-05-07\n")
    assert "nothing to store" in entry.reason


def test_patentscope_gives_numbers_with_their_country_and_never_its_own_id():
    us, wo = records(
        "Application Id,Application Number,Publication Number,Publication Date,Country,Title,"
        "Priorities Data\n"
        "US41000001,10430001,20040220001,04.11.2004,US,Kettle,10200001 07.05.2002 DE\n"
        "WO2008018001,PCT/GB2007/000001,WO/2008/018001,14.02.2008,WO,Teapot,\n"
    )
    assert (us.id, us.published, wo.id) == ("US20040220001", date(2004, 11, 4), "WO2008018001")
    assert [(link.number, link.date) for link in us.related] == [("DE10200001", date(2002, 5, 7))]
    wo, own = entries("Application Id,Application Number,Title\nWO2013140001,1,Pot\nBR128700001,2,Pan\n")
    assert (wo.patent.id, own.patent, "Application Id" in own.reason) == ("WO2013140001", None, True)


def test_derwent_gives_each_publication_of_a_row_its_own_dates():
    cells = {
        "PN": "CN115000001-A; WO2022240001-A1",
        "TI": "Kettle",
        "AE": "ACME LTD (ACME-C)",
        "IP": "A47J-027/21",
        "PD": "WO2022240001-A1   17 Nov 2022   A47J-027/21   202296; CN115000001-A   18 Nov 2022   Pages: 8",
        "AD": "CN115000001-A    CN10700001    12 May 2021; WO2022240001-A1    WOCN090001    10 May 2022",
        "PI": "CN10700001    12 May 2021",
    }
    cn, wo = records("\t".join(cells) + "\n" + "\t".join(cells.values()))
    assert (cn.published, cn.filed, cn.application) == (
        date(2022, 11, 18),
        date(2021, 5, 12),
        "CN202110700001",
    )
    assert (wo.published, wo.filed, wo.application) == (
        date(2022, 11, 17),
        date(2022, 5, 10),
        "PCT/CN2022/090001",
    )
    assert (wo.related[0].number, wo.ipc, wo.applicants) == (cn.application, ["A47J27/21"], ["ACME LTD"])


def test_english_column_is_preferred_and_an_empty_cell_falls_back():
    first, second = records(
        "Publication Number,Title - DWPI,Title,Title (English),Description,Description (English),"
        "Claims Count\n"
        "DE19712345A1,Pot has lid,Topf,Pot,Er kocht.,It boils.,7\nUS7000001B2,Pan has lid,,,It fries.,,7\n"
    )
    assert (first.title, [p.text for p in first.description], first.claims) == ("Pot", ["It boils."], [])
    assert (second.title, second.description[0].text) == ("Pan has lid", "It fries.")


@pytest.mark.parametrize(
    ("header", "field"),
    {
        "Publ. date": "published",
        "publicationDate": "published",
        "Publication dates (YYYY-MM-DD)": "published",
        "Filed on": "filed",
        "Appl. Date": "filed",
        "Priority Date - Earliest - DWPI": "priority",
        "Date (expiry)": None,
        "Grant date": None,
    }.items(),
)
def test_header_is_known_in_its_usual_spellings_and_in_no_other_sense(header, field):
    [patent] = records(f"No,Patent No.,Title,{header}\n1,EP1A1,Pot,2012-03-04\n")
    assert [name for name in ("published", "filed", "priority") if getattr(patent, name)] == [field] * bool(
        field
    )


def test_number_without_a_country_is_named_once():
    first, second = entries("Patent number,Title\n7000001,Pot\n7000002,Pan\n")
    assert ("no country" in first.warnings[0], second.warnings) == (True, [])


@pytest.mark.parametrize("delimiter", "\t,")
@pytest.mark.parametrize(
    "titles",
    [['"Loud pot', 'A 5" lid', "Pan"], ['"Loud pot', "Lid", 'Pan of 5"'], ['"Smart" pot', "Lid", '"Pan']],
)
def test_stray_quotation_mark_costs_no_row_and_stays_in_the_text(delimiter, titles):
    rows = [["id", "title", "kind"], *([f"EP{n}", title, "A1"] for n, title in enumerate(titles, 1))]
    assert [patent.title for patent in records("\n".join(map(delimiter.join, rows)))] == titles


def test_quotation_mark_that_is_not_doubled_stays_inside_its_cell():
    [patent] = records('id,title,kind\nEP1,"A 5" lid, red",A1\n')
    assert patent.title == 'A 5" lid, red'


def test_application_number_that_looks_like_a_date_is_none():
    [patent] = records(
        "id,title,Application Number,Priority Numbers\nEP1,Pot,EP 20170215 A,EP 20170215 A 20200417\n"
    )
    assert (patent.application, patent.filed, patent.priority) == ("EP20170215", None, date(2020, 4, 17))


def test_typed_list_may_part_us_numbers_by_spaces():
    assert split_numbers("7,000,001 7,000,002, 2013/0230857") == ["US7000001", "US7000002", "US20130230857"]


def test_typed_list_keeps_a_japanese_number_with_commas_whole():
    typed = "JP,11-088002,A, JP,4555002,B2\nJP,4555003,US7000001B2"
    assert split_numbers(typed) == ["JPH1188002A", "JP4555002B2", "JP4555003", "US7000001B2"]


def test_jplatpat_row_has_whole_words_and_numbers_with_an_office():
    [patent] = records(
        "文献番号,出願番号,発明の名称,出願人/権利者,要約\n"
        "再表2019/900002,特願2019-599002,植木鉢,鉢株式会社,浮き<BR>弁。<BR>【効果】10<SUP>3</SUP>倍のH<SUB>2</SUB>O\n"
    )
    assert (patent.id, patent.application) == ("JPWO2019900002A1", "JP2019599002")
    assert (patent.applicants, patent.abstract) == (["鉢株式会社"], "浮き弁。\n【効果】10^3 倍のH₂O")


@pytest.mark.parametrize(
    ("spelled", "usual"),
    [
        ("KR 10-0987002-0000 B1", "KR100987002B1"),
        ("KR2004560020000Y1", "KR200456002Y1"),
        ("KR 10-1995-0010000 B1", "KR19950010000B1"),
        ("JP0004555002B2", "JP4555002B2"),
        ("再表99/012345", "JPWO1999012345A1"),
        ("実全昭60-012345", "JPS6012345U"),
        ("特開2011-45002(P2011-45002A)", "JP2011045002A"),
    ],
)
def test_long_spelling_of_a_number_is_stored_as_the_usual_one(spelled, usual):
    assert [patent.id for patent in records(f"id,title\n{spelled},Ladle\n")] == [usual]


@pytest.mark.parametrize("spelled", ["JP0004555002B2", "再表2019/900002"])
def test_record_stored_under_a_long_spelling_is_found_by_it_before_and_after_a_merge(command, load, spelled):
    with closing(Settings().open_store(create=True)) as store:
        store.write([Patent(id=spelled, title="Ladle", abstract="It has a spout.")])
    assert "spout" in command("show", spelled).out
    [patent] = load(f"id,title,date\n{spelled},Ladle,2010-09-29\n".encode())
    assert (patent.id != spelled, patent.abstract, patent.published.year) == (True, "It has a spout.", 2010)
    assert "spout" in command("show", spelled).out


@pytest.mark.parametrize(
    "header", ["Publication/Patent Number", "Patent or Pub. No.", "Grant / Publication No"]
)
def test_header_may_join_two_names_for_the_number(header):
    [patent] = records(f"Item,{header},Title,Publication/Issue Date\n1,EP2450021A1,Knife,2012-05-16\n")
    assert (patent.id, patent.published) == ("EP2450021A1", date(2012, 5, 16))


def test_row_whose_texts_are_empty_is_skipped_and_no_failure(command):
    export = b"id,title,date\nFI20159012A0,,2015-04-09\nEP3900013A1,Stool,2021-10-27\n"
    done = command("index", "-", "--format", "json", stdin=export)
    assert (done.status, done.json["indexed"], done.json["skipped"]) == (0, 1, 1)
