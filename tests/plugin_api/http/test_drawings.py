"""Drawing sheets through the API, and in a matter's findings and reports."""

import csv
import io
from base64 import b64decode
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import docx
import httpx
import lxml.html
import pytest
from PIL import Image

from indexer.readers import limits
from plugin_api import Client
from tests.fixtures.matters import Caller
from tests.fixtures.pdfs import at, drawn, picture
from tests.fixtures.server import CLAIM, TEXTS, running

PACK, PAPER = "US20100000001A1", "10.1000/hose"
KEY = {"Authorization": "Bearer a-key-of-this-test"}


def tall_sheets(count):
    return drawn(*([picture(100, 400, 200), at(120, 700, f"FIG. {n + 1}")] for n in range(count)))


def size_of(png):
    return Image.open(io.BytesIO(png), formats=["PNG"]).size


@pytest.fixture(scope="module")
def searcher(searcher_for, tmp_path_factory):
    searcher = searcher_for(tmp_path_factory.mktemp("drawings") / "store")
    texts = {PACK: TEXTS[1], PAPER: TEXTS[2]}
    searcher.index([{"id": id, "title": "Valve", "description": text} for id, text in texts.items()])
    return searcher


@pytest.fixture(scope="module")
def url(searcher):
    with running(searcher, api_key="a-key-of-this-test") as server:
        yield server.url


@pytest.fixture
def http(url, searcher, matters_folder):
    searcher.store.drawings.keep_pdf(PACK, tall_sheets(2))
    with httpx.Client(base_url=url, headers=KEY, timeout=120) as client:
        yield client


@pytest.fixture
def matter(http):
    matter = Caller(http, http.post("/v1/matters", json={"claim": CLAIM}).json()["matter"])
    matter.set({("mark", PACK): {"mark": "relevant"}})
    matter.rows = matter.ask("chart")["row_names"]
    return matter


def cite(matter, row, base=0, **citation):
    return matter.change(["citation", PACK, matter.rows[row], "1"], {"source": "drawing", **citation}, base)


def test_sheets_are_listed_and_shown_under_any_spelling_of_the_number(http, url):
    path = f"/v1/patents/{quote('US 2010/0000001')}/drawings"
    listed = [{"number": 1, "figures": ["1"]}, {"number": 2, "figures": ["2"]}]
    assert http.get(path).json() == {"sheets": listed}
    full = http.get(f"{path}/2")
    assert (full.headers["Content-Type"], full.headers["Cache-Control"]) == ("image/png", "no-store")
    assert size_of(full.content)[1] == 3300
    with Client(url, "a-key-of-this-test") as client:
        assert client.drawings(PAPER).sheets == []
        assert size_of(client.sheet(PACK, 1, "thumbnail"))[1] == 240
        hits = client.search(query="valve").hits
    assert {hit.id: hit.sheets for hit in hits} == {PACK: 2, PAPER: 0}


def test_what_is_not_there_is_refused_and_so_is_a_caller_without_the_key(http, url):
    for path in ("US1A/drawings", f"{PAPER}/drawings/1", *(f"{PACK}/drawings/{n}" for n in (0, -1, 3))):
        assert http.get(f"/v1/patents/{path}").status_code == 404
    for path in ("drawings/one", "drawings/1?size=huge"):
        assert http.get(f"/v1/patents/{PACK}/{path}").status_code == 422
    for path in ("drawings", "drawings/1"):
        assert httpx.get(f"{url}/v1/patents/{PACK}/{path}").status_code == 401


def test_long_list_gets_every_thumbnail(http, searcher):
    searcher.store.drawings.keep_pdf(PACK, tall_sheets(50))
    paths = [f"/v1/patents/{PACK}/drawings/{n}?size=thumbnail" for n in range(1, 51)]
    with ThreadPoolExecutor(50) as pool:
        assert {reply.status_code for reply in pool.map(http.get, paths)} == {200}


def test_huge_page_gets_the_usual_size_and_one_over_the_limit_costs_only_itself(http, searcher, monkeypatch):
    searcher.store.drawings.keep_pdf(
        PACK, drawn([], [], page_entries="/MediaBox[0 0 9000000 9000000]"), [1, 2]
    )
    with monkeypatch.context() as patch:
        patch.setattr(limits, "RENDERING_SECONDS", 0)
        refused = http.get(f"/v1/patents/{PACK}/drawings/1")
    assert (refused.status_code, "Sheet 1 cannot be shown" in refused.json()["detail"]) == (422, True)
    assert size_of(http.get(f"/v1/patents/{PACK}/drawings/2").content) == (3300, 3300)


def test_reports_print_each_cited_sheet_once_and_the_tables_name_it(matter):
    cite(matter, 0, location="FIG. 2", sheet=2, turn=90)
    cite(matter, 1, location="<b>22</b>", sheet=2)
    word = docx.Document(io.BytesIO(matter.export("docx")))
    (shape,) = word.inline_shapes
    assert shape.width > shape.height
    caption = [f"{PACK} · drawing sheet 2", "Cited for 1a (FIG. 2), 1b (<b>22</b>)."]
    assert set(caption) <= {paragraph.text for paragraph in word.paragraphs}
    (figure,) = lxml.html.fromstring(matter.export("html")).xpath("//figure")
    assert [part.text_content() for part in figure.xpath("figcaption/*")] == caption
    width, height = size_of(b64decode(figure.find("img").get("src").partition(",")[2]))
    assert width > height
    row = next(csv.DictReader(io.StringIO(matter.export("csv").decode("utf-8-sig"))))
    assert row["confirmed_location"] == "FIG. 2, drawing sheet 2"


def test_sheet_that_the_document_lacks_is_refused(matter):
    assert "has no drawing sheet 3" in cite(matter, 0, sheet=3)["reason"]
    for citation in ({"sheet": 0}, {"sheet": "3"}, {"sheet": 1, "turn": 45}):
        assert cite(matter, 0, **citation)["status"] == "refused"


def test_report_says_so_where_the_drawings_were_replaced_or_have_gone(matter, searcher):
    saved = cite(matter, 0, sheet=2)
    searcher.store.drawings.keep_pdf(PACK, tall_sheets(3))
    assert b"had 2 drawing sheets when sheet 2 was cited, and now has 3" in matter.export("html")
    searcher.store.drawings.forget([PACK])
    assert cite(matter, 0, saved["revision"], sheet=2, location="FIG. 2")["status"] == "saved"
    word = docx.Document(io.BytesIO(matter.export("docx")))
    assert not word.inline_shapes
    assert any("The sheet is not printed" in paragraph.text for paragraph in word.paragraphs)


def test_chart_without_a_matter_prints_a_cited_sheet_and_refuses_one_that_is_lacking(http):
    chart = http.post("/v1/chart", json={"claim": CLAIM, "ids": [PACK]}).json()

    def export(sheet):
        chart["documents"][0]["cells"][0]["review"] = {"sheet": sheet}
        return http.post("/v1/chart/export", json={"chart": chart, "format": "html"})

    assert len(lxml.html.fromstring(export(1).content).xpath("//figure/img")) == 1
    assert "has no drawing sheet 3" in export(3).json()["detail"]
