"""Tables as search sites export them and as people save them again."""

import csv
import io
from datetime import date

import pytest
import xlsxwriter
import xlwt

from tests.fixtures.loading import entries, records

LENS = [
    [
        "#",
        "Lens ID",
        "Display Key",
        "Publication Date",
        "Application Date",
        "Title",
        "Applicants",
        "CPC Classifications",
    ],
    [
        "1",
        "000-1",
        "US 2011/0999700 A1",
        date(2011, 8, 4),
        date(2010, 1, 29),
        "Café lid, 20 °C",
        "Müller;;Acme",
        "F16K1/00;;A47J27/21",
    ],
    [
        "2",
        "000-2",
        "EP 9900001 B1",
        date(2003, 4, 16),
        date(1999, 11, 3),
        'A "green" pot',
        "Société",
        "B28B5/02",
    ],
]


def saved(rows, *, days="%Y-%m-%d", above="", encoding="utf-8", **dialect):
    text = io.StringIO(above, newline="")
    text.seek(0, 2)
    csv.writer(text, **dialect).writerows(
        [c.strftime(days) if isinstance(c, date) else c for c in r] for r in rows
    )
    return text.getvalue().encode(encoding)


def xlsx(*sheets, top=0):
    with xlsxwriter.Workbook(buffer := io.BytesIO(), {"default_date_format": "m/d/yy"}) as workbook:
        for rows in sheets:
            sheet = workbook.add_worksheet()
            for number, row in enumerate(rows, top):
                sheet.write_row(number, 0, row)
    return buffer.getvalue()


def xls(rows):
    workbook, style = xlwt.Workbook(), xlwt.easyxf(num_format_str="dd/mm/yy")
    sheet = workbook.add_sheet("Results")
    for number, row in enumerate(rows):
        for position, cell in enumerate(row):
            sheet.write(number, position, cell, *[style] * isinstance(cell, date))
    workbook.save(buffer := io.BytesIO())
    return buffer.getvalue()


def test_lens_export_gives_numbers_dates_parties_and_classes():
    first, second = records(saved(LENS))
    assert (first.id, first.published, first.filed) == (
        "US20110999700A1",
        date(2011, 8, 4),
        date(2010, 1, 29),
    )
    assert (first.applicants, first.cpc) == (["Müller", "Acme"], ["F16K1/00", "A47J27/21"])
    assert (second.id, second.title) == ("EP9900001B1", 'A "green" pot')


RESAVED = {
    "semicolons": saved(LENS, delimiter=";", above="sep=;\n"),
    "tabs in UTF-16": saved(LENS, delimiter="\t", encoding="utf-16"),
    "byte-order mark": saved(LENS, encoding="utf-8-sig"),
    "Windows code page": saved(LENS, encoding="cp1252"),
    "old Mac": saved(LENS, lineterminator="\r"),
    "title rows": saved(LENS, above="Results\n\nid,7\nQuery:,kettle\n"),
    "header case": saved([[f" {cell.upper().replace(' ', '_')}" for cell in LENS[0]], *LENS[1:]]),
    "repeated header and totals": saved([*LENS[:2], LENS[0], [], LENS[2], ["", "", "Total", "2"]]),
    "month first": saved(LENS, days="%m/%d/%y"),
    "day first": saved(LENS, days="%d/%m/%y"),
    "dots": saved(LENS, days="%d.%m.%Y"),
    "month names and times": saved(LENS, days="%b %d, %Y 00:00"),
    "xlsx": xlsx([["Notes"]], [["Results"], *LENS]),
    "xls": xls(LENS),
}


@pytest.mark.parametrize("how", RESAVED)
def test_table_saved_another_way_gives_the_same_records(how):
    assert records(RESAVED[how]) == records(saved(LENS))


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *(
            (name, "cp1252")
            for name in [
                "Müller",
                "Société Générale",
                "Öl",
                "5 µm",
                "Ångström",
                "a “lid” – b",
                "Peña",
                "Straße",
            ]
        ),
        ("Чайник со свистком и крышкой", "cp1251"),
        ("笛付きのやかんとその製造方法", "cp932"),
        ("一种带有哨子的水壶及其制造方法", "gb18030"),
        ("휘파람이 있는 주전자 및 그 제조 방법", "cp949"),
        ("ℵ∰ Ã© ¤¤¤", "utf-8"),
    ],
)
def test_encoding_is_detected_and_named_unless_it_is_unicode(text, encoding):
    plain_rows = 20_000 if encoding in ("cp1252", "utf-8") else 2
    content = "id,title\n" + f"US9900001B2,{'Kettle ' * plain_rows}\nUS9900002B2,{text}\n"
    last = entries(content.encode(encoding))[-1]
    assert (last.patent.title, bool(last.encoding)) == (text, encoding != "utf-8")


def test_summary_names_the_encoding_and_the_option_overrides_it(command):
    table = "id,title\nUS9900001B2,Łódź\n".encode("cp1250")
    assert "Read 1 as Windows-125" in command("index", "-", stdin=table).out
    assert "--encoding" in command("index", "-", "--encoding", "utf-8", stdin=table).err
    assert command("index", "-", "--encoding", "klingon", stdin=table).status == 2
    assert command("index", "-", "--encoding", "cp1250", stdin=table).status == 0
    assert "Łódź" in command("show", "US9900001").out


def test_day_and_month_are_decided_for_each_column():
    first, _ = records("id,title,published,filed\nEP1A1,a,03/04/13,03/04/11\nEP2A1,b,25/04/13,04/25/11\n")
    assert (first.published, first.filed) == (date(2013, 4, 3), date(2011, 3, 4))


@pytest.mark.parametrize("others", ["", "EP2A1,b,25/04/13\nEP3A1,c,04/25/13\n"])
def test_ambiguous_column_is_refused_and_the_option_named(others):
    [refusal] = entries(f"id,title,Publication date\nEP1A1,a,03/04/13\n{others}")
    assert "'Publication date'" in refusal.reason
    assert "line 2: 03/04/13" in refusal.reason
    assert "--date-order" in refusal.reason


def test_date_order_settles_only_the_columns_that_are_open():
    [patent] = records("id,title,published,filed\nEP1A1,a,03/04/13,25/04/11\n", date_order="mdy")
    assert (patent.published, patent.filed) == (date(2013, 3, 4), date(2011, 4, 25))


def test_espacenet_row_gives_a_record_for_each_number_with_its_own_date():
    header = [
        "No",
        "Title",
        "Inventors",
        "Publication number",
        "Earliest priority",
        "CPC",
        "Publication date",
        "Family number",
    ]
    numbers, dates = "EP9900001A1\nEP9900001B1\nKR20150000637 (U)", "2015-02-11\n2017-03-01\n2015-02-10"
    row = [
        "1",
        "Lid",
        "ROE JO [GB]\nDOE AL [US]",
        numbers,
        "2013-08-01",
        "A47J27/21 (EP,US)\nF16K1/00 (KR)",
        dates,
        "052345678",
    ]
    a1, b1, korean = records(saved([header, row], above="Espacenet\n" * 7, delimiter=";"))
    assert (korean.id, korean.published, korean.family) == ("KR20150000637U", date(2015, 2, 10), "052345678")
    assert [(other.id, other.date) for other in b1.also_published] == [(a1.id, date(2015, 2, 11))]
    assert (a1.inventors, a1.cpc) == (["ROE JO", "DOE AL"], ["A47J27/21", "F16K1/00"])


def test_numbers_and_dates_that_do_not_pair_up_give_no_date_and_a_warning():
    first, second = entries('id,title,published\n"EP1A1\nEP1B1",Lid,2015-02-11\n')
    assert (first.patent.published, second.patent.published) == (None, None)
    assert "2 numbers have 1 publication dates" in first.warnings[0]


def test_own_headers_need_a_mapping_and_the_refusal_says_so(command, tmp_path):
    (tmp_path / "own.txt").write_text("Akte;Inhalt\nEP 9 900 001 A1;The lid shuts.\n")
    assert "--column id=HEADER" in command("index", "own.txt").err
    assert (
        "no column 'Txt'"
        in command("index", "own.txt", "--column", "id=Akte", "--column", "description=Txt").err
    )
    assert command("index", "own.txt", "--column", "colour=Akte").status == 2
    assert command("index", "own.txt", "--column", "id=Akte", "--column", "description=inhalt").status == 0
    assert command("show", "EP9900001", "--format", "json").json["description"] == ["The lid shuts."]


@pytest.mark.parametrize(
    "headers", [["Description 1", "Description 2"], ["Description", "description (cont.)"], ["Text", ""]]
)
def test_description_over_several_cells_is_joined_even_inside_a_word(headers):
    text = " ".join(f"word{n}" for n in range(5000))
    [entry] = entries(xlsx([["id", *headers], ["EP1A1", text[:32767], text[32767:]]]))
    assert (entry.patent.description[0].text, entry.warnings) == (text, [])


def test_description_cut_at_excels_limit_is_reported_with_its_row():
    [entry] = entries(xlsx([["id", "description"], ["EP1A1", ("word " * 7000)[:32767]]], top=2), "own.xlsx")
    assert entry.place == "own.xlsx, sheet 'Sheet1', row 4"
    assert "Excel's limit" in entry.warnings[0]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (",Lid,", "no publication number"),
        ("2.01101E+10,Lid,", "rounded"),
        ("EP2A1,Lid,2013-02-30", "no date"),
        ("EP2A1,Lid, red,2013-02-03", "more cells"),
    ],
)
def test_bad_row_is_named_and_the_others_are_read(row, cause):
    first, bad, last = entries(f"id,title,published\nEP1A1,Pot,\n{row}\nEP3A1,Pan,\n")
    assert (first.patent.title, bad.place, last.patent.title) == ("Pot", "file, line 3", "Pan")
    assert cause in bad.reason


def test_sheet_with_one_far_cell_is_refused_before_it_fills_memory():
    with xlsxwriter.Workbook(buffer := io.BytesIO()) as workbook:
        sheet = workbook.add_worksheet()
        sheet.write("A1", "id")
        sheet.write("XFD1048576", "x")
    assert "cells" in entries(buffer.getvalue())[0].reason


def test_list_of_ids_ignores_what_the_other_columns_hold():
    assert records("Country,Number,Kind,Date\nEP,600083,A1,03/04/13\n", ids_only=True)[0].id == "EP0600083A1"
