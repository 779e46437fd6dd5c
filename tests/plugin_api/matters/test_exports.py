"""The report and the other files that leave a matter."""

import csv
import io
import zipfile

import docx
import lxml.etree
import lxml.html
import pytest

from plugin_api.reports import chart_tables as tables

WAX, COOLING = "XX8000104B1", "XX9000115B2"
FORMATS = ("docx", "html", "xlsx", "csv", "marks", "searches")
MARKUP = '=1+1 <script>alert(1)</script> </w:t><w:fldSimple w:instr="X"/> &amp;'


def all_text(content):
    if not content.startswith(b"PK"):
        return content.decode()
    with zipfile.ZipFile(io.BytesIO(content)) as parts:
        return "".join(parts.read(name).decode(errors="ignore") for name in parts.namelist())


def word_tables(content):
    """Each table's rows, under its title."""
    found = docx.Document(io.BytesIO(content)).tables
    rows = ([[cell.text for cell in row.cells] for row in table.rows] for table in found)
    return {title[0].splitlines()[0]: body for title, *body in rows}


def work_on(matter, word):
    claim = f"A battery pack comprising: a cold plate with coolant channels; and a {word} valve."
    matter.set({"claim": claim, "before": "2021-06-01", ("mark", WAX): {"mark": "relevant"}})
    matter.search(claim=claim, no_rerank=True)
    valve = matter.ask("chart")["chart"]["elements"][-1]["text"]
    matter.set({("comment", WAX): f"On {word}.", ("remark", WAX, valve): f"No {word} here."})
    return valve


def test_two_matters_from_one_field_share_nothing_in_any_export(start_matter):
    matters = {"zirconium": start_matter(), "titanium": start_matter()}
    for word, matter in matters.items():
        work_on(matter, word)
    for own, other in (matters, reversed(matters)):
        for text in (*(all_text(matters[own].export(f)) for f in FORMATS), matters[own].post("save").text):
            assert own in text
            assert other not in text
            assert matters[own].id not in text


def test_the_report_has_every_part_and_nothing_private(matter):
    valve = work_on(matter, "wax")
    matter.search(query="thermostat")
    matter.set(
        {
            "searcher": "Search desk",
            "summary": "One document anticipates the claim.",
            "notes": "The client pays late.",
            ("in_report", "S2"): False,
            ("mark", COOLING): {"mark": "relevant"},
            ("mark", "XX1A"): {"mark": "relevant", "title": "Read on paper"},
            ("category", COOLING): "X",
            ("verdict", COOLING, valve): "disclosed",
            ("citation", COOLING, valve, "a"): {"location": "[0002]", "passage": "a heated wax element"},
            ("citation", COOLING, valve, "b"): {"location": "FIG. 2"},
        }
    )
    content = matter.export("docx")
    word, found = docx.Document(io.BytesIO(content)), word_tables(content)
    head = [paragraph.text for paragraph in word.paragraphs]
    assert {"Matter\tCold plate", "Client\tK-17", "Searcher\tSearch desk", "Art before\t2021-06-01"} <= set(
        head
    )
    assert word.core_properties.author == "Search desk"
    assert {"Summary", "The claim", "Key", "Overview", "Searches run", "Coverage of the store"} <= set(found)
    assert [row[0] for row in found["Documents"][1:]] == [COOLING, WAX], "category X comes first"
    assert found["Further documents"][1][:2] == ["XX1A", "Read on paper"]

    cooling, wax = (rows for title, rows in found.items() if title.startswith((WAX, COOLING)))
    assert cooling[0][2:] == [tables.MACHINE, tables.USER]
    assert cooling[-1][3] == "disclosed\n[0002]\na heated wax element\nFIG. 2"
    assert wax[-1][3] == "no verdict\nComment: No wax here."
    assert all(table.rows[0]._tr.xpath("w:trPr/w:tblHeader") for table in word.tables), "titles repeat"

    page = lxml.html.fromstring(matter.export("html"))
    assert [title.text_content() for title in page.iter("h2")] == list(found)
    for text in map(all_text, map(matter.export, FORMATS)):
        assert "pays late" not in text
        assert "thermostat" not in text.lower()


def test_a_search_by_keywords_alone_gets_a_report_without_charts(matter):
    matter.search(query="wax")
    matter.set({("mark", WAX): {"mark": "relevant"}, ("category", WAX): "A"})
    found = word_tables(matter.export("docx"))
    assert (found["Documents"][1][0], found["Documents"][1][-1]) == (WAX, "Category A")
    assert "Overview" not in found
    assert "no claim yet" in matter.post("export", format="xlsx").text


def test_users_text_stays_text(matter):
    work_on(matter, "wax")
    name = f'../{MARKUP}\r\nSet-Cookie: a="蓄电池"\x00\x0b'
    matter.set({"name": name, "searcher": name, "summary": MARKUP, ("comment", WAX): f"{MARKUP}\x00"})
    reply = matter.post("export", format="docx")
    assert "set-cookie" not in reply.headers
    assert "/" not in reply.headers["content-disposition"]
    assert word_tables(reply.content)["Summary"] == [[MARKUP]]
    page = lxml.html.fromstring(matter.export("html"))
    assert not page.xpath("//script")
    assert MARKUP in page.text_content()
    [mark] = csv.DictReader(io.StringIO(matter.export("marks").decode("utf-8-sig")))
    assert mark["comment"].startswith("'=1+1")


@pytest.mark.parametrize(("words", "is_whole"), [(20, True), (2_000, False)])
def test_only_a_row_that_fits_on_a_page_is_kept_in_one_piece(matter, words, is_whole):
    matter.set({"summary": "coolant " * words})
    row = docx.Document(io.BytesIO(matter.export("docx"))).tables[0].rows[1]
    assert bool(row._tr.xpath("w:trPr/w:cantSplit")) == is_whole


def test_a_cell_is_coloured_for_its_status_and_never_for_a_users_words(matter):
    valve = work_on(matter, "wax")
    matter.set({"summary": "found", ("comment", WAX): "conflicts", ("verdict", WAX, valve): "disclosed"})
    coloured = {"Overview", "Key"}

    page = lxml.html.fromstring(matter.export("html"))
    assert {title.text for title in page.xpath("//section[.//td[@class]]//h2")} == coloured
    assert page.xpath("//td[@class='disclosed']/text()") == ["DISCLOSED"]

    word = docx.Document(io.BytesIO(matter.export("docx")))
    shaded = (
        table for table in word.tables if table._tbl.xpath(".//w:shd[@w:fill='DDEAF8' or @w:fill='FBE0DC']")
    )
    assert {"Key"} <= {table.cell(0, 0).paragraphs[0].text for table in shaded} <= coloured

    with zipfile.ZipFile(io.BytesIO(matter.export("xlsx"))) as book:
        documents = lxml.etree.fromstring(book.read("xl/worksheets/sheet3.xml"))
    assert len({cell.get("s") for cell in documents.findall(".//{*}row[@r='2']/{*}c")}) == 1
