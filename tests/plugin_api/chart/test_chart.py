import csv
import io
import json
import zipfile

import pytest
from lxml import html
from python_calamine import CalamineWorkbook

from indexer.records.patent import Patent
from plugin_api.api.chart import ChartRequest
from plugin_api.api.findings import Review
from plugin_api.chart.build import build_chart
from plugin_api.reports import chart_tables as tables
from plugin_api.reports.chart import chart_file

VALVED, ROUTE = "XX2016000101A1", "XX2018000102A1"
ELEMENTS = [
    "a proportional valve arranged at the inlet of each coolant channel",
    "calculating the current drawn in each segment of a planned route",
    "a sapphire window etched with a diffraction grating",
]


@pytest.fixture(scope="module")
def built(examples):
    documents = [VALVED, ROUTE, "XX2017000113A1", "XX2012000114U"]
    request = ChartRequest(claim="; ".join(ELEMENTS), before="2021-06-01", ids=documents)
    return build_chart(request, examples)


@pytest.fixture
def chart(built):
    return built.model_copy(deep=True)


def sheets(content):
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return {
        name: book.get_sheet_by_name(name, load_merged_cells=False).to_python() for name in book.sheet_names
    }


def test_each_cell_has_a_status_or_the_reason_why_it_was_not_assessed(chart):
    assert [[cell.reason or cell.status for cell in column.cells] for column in chart.documents] == [
        ["found", "not found", "not found"],
        ["possible", "found", "not found"],
        ["found", "not found", "not found"],  # A German record, with an English abstract.
        ["no text"] * 3,
    ]


def test_passage_is_verbatim_from_the_paragraph_that_it_names(chart, examples):
    passage = chart.documents[0].cells[0].passage
    paragraphs = {p.number: p.text for p in examples.store.get([VALVED])[VALVED].patent.description}
    assert passage.location == "[0006]"
    assert passage.text in paragraphs["0006"]


def test_any_one_alternative_satisfies_its_element(examples):
    element = (
        "a rotary plug driven by at least one of a hydraulic ram, a stepper motor, and a piezoelectric stack"
    )
    request = ChartRequest(claim=element, elements=[element], ids=[VALVED])
    (cell,) = build_chart(request, examples).documents[0].cells
    assert (cell.status, cell.alternatives) == ("found", ["a stepper motor"])


def test_feature_that_stands_only_in_a_claim_is_found_there(searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    patent = Patent(id="EP1A1", description="The pump is quiet.", claims=[f"1. A lens with {ELEMENTS[2]}."])
    searcher.open_store(create=True).write([patent])
    (cell,) = build_chart(ChartRequest(claim=ELEMENTS[2], ids=["EP1"]), searcher).documents[0].cells
    assert cell.passage.location == "Claim 1"


def test_added_limitation_is_charted_on_its_own(examples):
    chart = build_chart(ChartRequest(patent="XX9000115B2", claim_number=3, ids=["XX2012000114U"]), examples)
    assert [element.label for element in chart.elements][-3:] == ["1f", "2a", "3a"]
    assert [e.text for e in chart.elements if e.added] == ["a spring opens each valve when power is lost."]


def test_document_that_is_too_late_is_flagged_and_published_only_drops_it(examples):
    fields = {"claim": "A valve.", "before": "2010-01-01", "ids": ["XX2012000114U"]}
    chart = build_chart(ChartRequest(**fields), examples)
    assert chart.documents[0].too_late
    assert "too late" in chart.documents[0].warning
    assert build_chart(ChartRequest(published_only=True, **fields), examples).documents == []


def test_exports_keep_the_machines_suggestion_apart_from_the_users_finding(chart):
    column = chart.documents[0]
    column.cells[0].review = Review(verdict="not disclosed", comment="Only a throttle.")
    column.category = "A"
    quote = column.cells[0].passage.text

    head, subhead, first, *_ = sheets(chart_file(chart, "xlsx").content)["Chart"]
    assert (head[3], subhead[2:4]) == ("Category: A", [tables.MACHINE, tables.USER])
    assert first[2].startswith(f"found: [0006]\n“{quote}”")
    assert first[2:4] == [tables.suggestion(column.cells[0]), "not disclosed\nComment: Only a throttle."]

    row = next(csv.DictReader(io.StringIO(chart_file(chart, "csv").content.decode("utf-8-sig"))))
    assert (row["machine_status"], row["machine_passage"]) == ("found", quote)
    assert (row["confirmed_verdict"], row["confirmed_passage"]) == ("not disclosed", "")

    cells = html.fromstring(chart_file(chart, "html").content).xpath("//section[@class='charted']//td")
    assert [cell.text_content() for cell in cells[2:4]] == first[2:4]


@pytest.mark.parametrize(
    "text", ['=HYPERLINK("x")', "{=1+1}", "@SUM(1)", "<script>x()</script>", "<r><t>x</t></r>"]
)
def test_text_stays_text_in_every_export(chart, text):
    chart.elements[0].text = text
    workbook = chart_file(chart, "xlsx").content
    assert sheets(workbook)["Chart"][2][1].strip() == text
    assert b"<f" not in zipfile.ZipFile(io.BytesIO(workbook)).read("xl/worksheets/sheet1.xml")

    cell = next(csv.DictReader(io.StringIO(chart_file(chart, "csv").content.decode("utf-8-sig"))))[
        "element_text"
    ]
    assert cell == (f"'{text}" if text[0] in "=@" else text)

    page = html.fromstring(chart_file(chart, "html").content)
    assert text in page.xpath("//td/text()")
    assert not page.xpath("//script")


def test_text_too_long_for_a_cell_runs_on_in_the_workbook(chart):
    chart.claim.text = "valve," * 9000
    rows = sheets(chart_file(chart, "xlsx").content)["Search record"]
    assert chart.claim.text in "".join(value for _, value in rows)


def test_command_records_the_search_and_exports_a_corrected_chart(on_examples, tmp_path):
    claim = ("--claim", "A pack with a valve.", "--before", "2020-01-31")
    saved, draft, split = (tmp_path / name for name in ("search.json", "chart.json", "elements.txt"))
    searched = on_examples(
        "search", *claim, "--query", "cool*", "--cpc", "H01M", "--no-rerank", "--format", "json"
    )
    saved.write_text(searched[1])
    split.write_text(f"{ELEMENTS[0]}\n\n{ELEMENTS[2]}\n")
    status, out, _ = on_examples(
        "chart", VALVED, *claim, "--elements", split, "--search", saved, "--out", draft
    )
    assert status == 0
    assert "[0006]" in out

    chart = json.loads(draft.read_text())
    chart["documents"][0]["category"] = "X"
    draft.write_text(json.dumps(chart))
    assert on_examples("chart", "--from", draft, "--out", tmp_path / "chart.xlsx")[0] == 0
    book = sheets((tmp_path / "chart.xlsx").read_bytes())
    assert [row[1] for row in book["Chart"][2:]] == [ELEMENTS[0], ELEMENTS[2]]
    assert book["Chart"][0][3] == "Category: X"
    shown = sum(1 + len(hit["family"]) for hit in json.loads(searched[1])["hits"])
    assert book["Searches run"][1][1:4] == ["as charted", "cool*", "CPC H01M; before 2020-01-31"]
    assert book["Searches run"][1][4].startswith(f"{shown} listed")
    assert "Drawings were not searched" in dict(book["Search record"])["Limits"]
    assert book["Coverage of the store"][1][1] == "16"


def test_a_reviewed_chart_that_is_not_valid_is_named(on_examples, tmp_path):
    (tmp_path / "draft.json").write_text("{}")
    status, _, errors = on_examples("chart", "--from", tmp_path / "draft.json")
    assert status != 0
    assert "draft.json is not a valid chart. claim: Field required" in errors
