"""The report and the other files that leave a matter."""

import csv
import io
import re
import zipfile

import docx
import lxml.etree
import lxml.html
import pytest

from indexer.records.patent import Patent
from plugin_api.api.search import SearchRequest
from plugin_api.matters import entries, exports, saving, searches
from plugin_api.reports import chart_tables as tables
from tests.plugin_api.chart.test_chart import sheets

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
            ("citation", COOLING, valve, "a"): {
                "location": "[0002]",
                "passage": "a heated wax element",
                "source": "drawing",
            },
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
    assert cooling[-1][3] == "disclosed\n[0002] (taken from a drawing)\n“a heated wax element”\nFIG. 2"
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


def test_no_text_reverses_a_report(matter):
    work_on(matter, "wax")
    text = "K\u202e71-\u2067\x9b"
    matter.set({"name": text, "client": text, "summary": text, ("comment", WAX): text})
    for format in FORMATS:
        assert not re.search(r"[\u202e\u2067]|\\00202e", all_text(matter.export(format))), format


@pytest.mark.parametrize(("words", "is_whole"), [(20, True), (2_000, False)])
def test_only_a_row_that_fits_on_a_page_is_kept_in_one_piece(matter, words, is_whole):
    matter.set({"summary": "coolant " * words})
    row = docx.Document(io.BytesIO(matter.export("docx"))).tables[0].rows[1]
    assert bool(row._tr.xpath("w:trPr/w:cantSplit")) == is_whole


def test_a_cell_is_coloured_for_its_verdict_and_never_for_a_users_words(matter):
    work_on(matter, "wax")
    verdicts = ("disclosed", "partly disclosed", "not disclosed")
    rows = matter.ask("chart")["row_names"]
    matter.set({("verdict", WAX, row): verdict for row, verdict in zip(rows, verdicts, strict=True)})
    matter.set({"summary": "found", ("comment", WAX): "conflicts"})

    page = lxml.html.fromstring(matter.export("html"))
    assert not page.xpath("//section[.//h2='Summary' or .//h2='Documents']//td[@class]")
    kinds = page.xpath("//section[@class='charted']//td[4]/@class")
    assert kinds == ["disclosed", "partly-disclosed", "not-disclosed"]

    word = docx.Document(io.BytesIO(matter.export("docx")))
    [charted] = (table for table in word.tables if table.cell(0, 0).text.startswith(WAX))
    assert len(set(charted._tbl.xpath("w:tr[position() > 2]/w:tc[4]//w:shd/@w:fill"))) == 3

    with zipfile.ZipFile(io.BytesIO(matter.export("xlsx"))) as book:
        chart, documents = (lxml.etree.fromstring(book.read(f"xl/worksheets/sheet{n}.xml")) for n in (1, 3))
    assert len({chart.find(f".//{{*}}c[@r='D{row}']").get("s") for row in (3, 4, 5)}) == 3
    assert len({cell.get("s") for cell in documents.findall(".//{*}row[@r='2']/{*}c")}) == 1


def test_a_search_is_logged_with_what_it_stands_for_and_names_none_that_is_left_out(matter):
    claim = "A battery pack with a cold plate and a wax valve."
    matter.set({"claim": claim})
    ranked = matter.search(claim=claim, no_rerank=True, top=2, collapse=False)
    matter.search(query="thermostat")
    combined = matter.search(query="S1 NOT S2")
    matter.set({("in_report", "S2"): False})
    _, first, last = word_tables(matter.export("docx"))["Searches run"]
    assert ranked["matched"] > 2
    assert (first[1], first[-1]) == ("as charted", "2 listed, by words")
    assert last[2:] == ["S1 AND NOT (a search that is not listed)", "", f"{combined['matched']} matched"]


def test_the_report_says_how_each_search_found_documents_at_its_time(searcher_for, tmp_path, matters_folder):
    searcher, matter = searcher_for(tmp_path / "store"), entries.start({})
    records = [
        Patent(id=f"US{number}B2", abstract=f"A kettle with {number} whistles.") for number in (1, 2, 3)
    ]
    searcher.index(records[:2], vectors=False)

    def report_after(continues=None, **request):
        searches.search(matter, SearchRequest(**request), searcher, continues)
        found = word_tables(exports.export(matter, "docx", searcher).content)
        return found["Searches run"][-1], [row[0] for row in found["Method"][1:]]

    assert report_after(claim="A kettle.", no_rerank=True)[1] == ["Search by words", "Limits"]
    run, kinds = report_after(claim="A kettle.", top=1)
    unindexed = "2 of the stored documents had not yet been indexed by meaning."
    assert run[-1].startswith(f"1 listed, by words and meaning\n{unindexed}")
    assert kinds[0] == "Search by words and meaning"
    searcher.index(records)
    run, _ = report_after(like=["US1B2"])
    assert unindexed in exports.export(matter, "html", searcher).content.decode()
    assert (run[-1], "kettle" in run[1]) == ("2 listed, by words and meaning", False)


def test_only_the_search_on_the_features_that_are_charted_is_called_so(matter):
    disclosure = "Our new kettle has a brass whistle in its spout. The lid is made of glass."
    features = ["a steel whistle", "a glass lid"]
    matter.set({"claim": disclosure})
    matter.search(claim=disclosure, no_rerank=True)
    matter.set({("split", "1"): {"elements": features}})
    matter.search(claim="\n".join(f"- {feature}" for feature in features), no_rerank=True)
    _, old, new = word_tables(matter.export("docx"))["Searches run"]
    assert ("brass whistle" in old[1], new[1]) == (True, "as charted")


def test_no_advice_for_the_searcher_reaches_the_client(searcher_for, tmp_path, matters_folder):
    searcher, matter = searcher_for(tmp_path / "store"), entries.start({"patent": "US9B2"})
    claims = ["1. A pack with a valve.", "2. The pack of claim 1, wherein it is wax.", "3. A car."]
    text = {"description": "A pack with a wax valve."}
    earlier = [{"id": "US2001002A1", "date": "2001-01-04"}]
    records = [
        Patent(id="US9B2", claims=claims, filed="2010-01-01"),
        Patent(id="US1B2", filed="2001-01-01", **text),
        Patent(id="US2B2", published="2012-01-03", also_published=earlier, **text),
        Patent(id="US3B2", filed="2009-01-01", published="2012-01-03", **text),
    ]
    searcher.open_store(create=True).write(records)
    saving.overwrite(matter, {("mark", one.id): {"mark": "relevant"} for one in records[1:]})
    for number in (None, "2"):
        saving.overwrite(matter, {("claim_number",): number})
        for format in ("docx", "html", "xlsx", "csv"):
            file = exports.export(matter, format, searcher)
            printed = all_text(file.content)
            assert not re.search("takes every one|check it|cite that|read it|threshold", printed, re.I)
            assert "The publication that counts is" in printed
            assert ("depends on claim 1" in printed) == bool(number)
            assert any("takes every one" in warning for warning in file.warnings) == (not number)


def test_the_workbook_names_its_matter_and_shows_all_of_a_long_finding(matter):
    valve = work_on(matter, "wax")
    comment = " ".join(f"Remark {number} concerns the VALVE and 阀门." for number in range(300))
    matter.set({("remark", WAX, valve): comment})
    content = matter.export("xlsx")
    sheet = sheets(content)["Chart"]
    assert sheet[0][1] == "Matter: Cold plate\nClient: K-17"
    assert comment in "".join(row[3] for row in sheet)
    with zipfile.ZipFile(io.BytesIO(content)) as book:
        layout = lxml.etree.fromstring(book.read("xl/worksheets/sheet1.xml"))
    width = float(layout.find(".//{*}col[@min='4']").get("width"))
    for row, laid in zip(sheet, layout.iter("{*}row"), strict=True):
        assert 15 * len(row[3]) / width <= float(laid.get("ht")) <= 409
