"""Finding a publication's drawing sheets, and keeping them beside its record."""

import json
from contextlib import closing
from io import BytesIO
from pathlib import Path

import pytest
from PIL import Image

from indexer.drawings.kept import Drawings
from indexer.errors import ReadError
from indexer.readers.documents.pdf import read_pdf
from indexer.readers.pdf.sheets import figures_on
from indexer.records.patent import Patent
from indexer.stores import open_store
from tests.fixtures.loading import jsonl
from tests.fixtures.pdfs import SCAN, at, column, drawn, picture, printed_patent, rule

KETTLE = {"id": "US9000001B2", "title": "Kettle", "description": ["The office's own text of the kettle."]}
PROSE = column(60, 100, ["The kettle has a copper body with a spout, as shown here."] * 12)


@pytest.fixture
def drawings(tmp_path):
    return Drawings(tmp_path / "drawings")


@pytest.fixture
def index(command):
    def run(name, content, *options):
        Path(name).write_bytes(content)
        return command("index", name, "--no-vectors", "--format", "json", *options).json

    return run


def stored_sheets(id, store="store"):
    with closing(open_store(store)) as opened:
        return opened.drawings.figures(id)


def sheets(*labels):
    return drawn(PROSE, *([picture(100, 500, 300), at(200, 550, label)] for label in labels))


def png(mode, colour):
    Image.new(mode, (60, 80), colour).save(file := BytesIO(), "PNG")
    return file.getvalue()


def test_real_scans_give_the_sheets_that_their_heads_count_and_no_wrong_figure(data, drawings):
    folder = data / "offices" / "us-pdf"
    expected = {one["id"]: one["sheets"] for one in json.loads((folder / "expected.json").read_bytes())}
    for id in ("US9046536B2", "US20110268745A1"):
        assert drawings.keep_pdf(id, (folder / f"{id}.pdf").read_bytes()) == expected[id]
    named = {number: on_it for number, on_it in enumerate(drawings.figures("US9046536B2"), 1) if on_it}
    assert len(named) >= 12
    assert all(on_it == [str(number)] for number, on_it in named.items())  # It has one figure a sheet.
    assert len(drawings.read("US9046536B2").pdf) < (folder / "US9046536B2.pdf").stat().st_size / 2


@pytest.mark.parametrize(
    ("line", "figures"),
    [
        ("FIG. 2a", ["2A"]),
        ("Fig.10  Figure 9", ["9", "10"]),
        ("FIG. 1 (PRIOR ART)", ["1"]),
        ("【図３】", ["3"]),
        ("TO FIG. 4", []),
        ("FIG. 1O", []),
        ("Fig. II", []),
        ("FIG. 1 2", []),
    ],
)
def test_only_a_label_that_stands_alone_and_was_read_cleanly_names_a_figure(line, figures):
    assert figures_on([line]) == figures


def test_sheets_of_a_european_print_follow_its_claims():
    codes = ["(19) Office", "(11) EP 9 900 001", "(21) 18000001", "(22) 1.1.2018", "(54) Kettle"]
    head = at(250, 40, "EP 9 900 001 B1")
    pages = (
        [*column(60, 100, codes), picture(100, 700, 300)],
        [head, *PROSE, picture(100, 500, 100)],
        [head, at(60, 100, "9. The kettle of claim 1, with the lid shown in"), at(60, 112, "Fig. 2.")],
        [head, picture(60, 700, 480)],
        [head, rule(100, 300, 200), *PROSE, at(200, 550, "Fig. 2")],
        [head, rule(100, 300, 200), at(150, 190, "controller 12")],
        [head, *PROSE],
    )
    assert read_pdf(drawn(*pages)).sheets == [4, 5, 6]


def test_us_print_whose_front_page_is_unreadable_has_its_sheets_told_by_their_heads():
    garbled, table = ([SCAN, *column(60, 100, ["xx 12 %% 7"] * 40, ocr=True)] for _ in range(2))
    sheet = [SCAN, at(70, 60, "U.S. Patent Sheet 1 of 2", ocr=True)]
    assert read_pdf(drawn(garbled, sheet, [SCAN], table)).sheets == [2, 3]


def test_pictures_of_an_office_become_sheets_with_their_colours(data, drawings):
    tiff = (data / "offices" / "epo-ops" / "page.tiff").read_bytes()
    assert drawings.keep_pictures("EP1A1", [tiff, png("RGB", "red"), png("LA", (0, 0)), drawn([SCAN])]) == 4
    scan, red, clear = (Image.open(BytesIO(drawings.sheet("EP1A1", n).picture())) for n in (1, 2, 3))
    assert scan.height == 3300
    assert scan.histogram()[255] > scan.histogram()[0] > 0
    assert red.getpixel((900, 900))[0] > 200 > 50 > red.getpixel((900, 900))[1]
    assert clear.convert("L").getpixel((900, 900)) == 255


@pytest.mark.parametrize("bad", [b"<html>Quota</html>", b"%PDF-1.4 cut", png("RGB", "red")[:60]])
def test_bad_picture_leaves_the_sheets_that_were_there(drawings, bad):
    drawings.keep_pdf("EP1A1", sheets("Fig. 1"))
    with pytest.raises(ReadError):
        drawings.keep_pictures("EP1A1", [png("1", 1), bad])
    with pytest.raises(ReadError, match="no page 3"):
        drawings.keep_pdf("EP1A1", sheets("Fig. 1"), [2, 3])
    assert drawings.figures("EP1A1") == [["1"]]


def test_id_is_never_a_path(drawings, tmp_path):
    for id in ("../../outside", str(tmp_path / "absolute"), "x" * 500):
        assert drawings.keep_pdf(id, sheets("Fig. 1")) == drawings.count(id) == 1
    assert list(tmp_path.iterdir()) == [drawings.folder]
    assert drawings.records() == 3


def test_picture_is_rendered_once_and_anew_when_the_sheets_are_replaced(drawings):
    drawings.keep_pdf("EP1A1", sheets("Fig. 1"))
    assert not drawings.sheet("EP1A1", 1).kept_picture("thumbnail")
    first = drawings.sheet("EP1A1", 1).picture("thumbnail")
    assert drawings.sheet("EP1A1", 1).kept_picture("thumbnail") == first
    drawings.keep_pdf("EP1A1", sheets("Figure 22"))
    assert drawings.sheet("EP1A1", 1).picture("thumbnail") != first
    assert len(list(drawings.folder.rglob("*.png"))) == 1


def test_thumbnail_leaves_out_the_margins_and_the_running_head(drawings):
    drawings.keep_pdf("EP1A1", drawn([at(60, 60, "U.S. Patent" * 7), picture(100, 500, 300)]), [1])
    assert Image.open(BytesIO(drawings.sheet("EP1A1", 1).picture("thumbnail"))).size == (240, 240)


def test_drawings_go_with_a_deleted_record_on_every_store(store):
    store.write([Patent(id=id, title="Kettle") for id in ("US1A", "US2A")])
    for id in ("US1A", "US2A"):
        store.drawings.keep_pdf(id, sheets("Fig. 1"))
    store.delete(["US1A"])
    assert [store.drawings.count(id) for id in ("US1A", "US2A")] == [0, 1]
    assert len(list(store.drawings.folder.rglob("*.pdf"))) == 1


def test_stored_record_gains_the_sheets_of_its_pdf_and_keeps_its_text(index, command):
    index("office.jsonl", jsonl(KETTLE))
    assert index("print.pdf", printed_patent())["with_drawings"] == 1
    assert command("show", "US9000001", "--format", "json").json["description"] == KETTLE["description"]
    index("office.jsonl", jsonl(KETTLE), "--replace")
    assert "1 (shown on the page, and not searched)" in command("show", "US9000001").out
    assert command("status", "--format", "json").json["with_drawings"] == 1


def test_sheets_follow_a_record_that_gains_its_kind_code(index):
    index("US9000001.pdf", sheets("Fig. 1"))
    index("office.jsonl", jsonl(KETTLE))
    assert (stored_sheets("US9000001"), stored_sheets("US9000001B2")) == ([], [["1"]])


def test_paper_has_no_drawings(index):
    assert index("manual.pdf", sheets("Fig. 1"))["with_drawings"] == 0


def test_scan_without_text_gives_all_its_pages_to_a_stored_record_that_has_nothing_better(index):
    name, scan = "US 9,000,001.pdf", drawn([SCAN], [SCAN], [SCAN])
    assert "OCR" in index(name, scan)["failures"][0]["reason"]
    index("office.jsonl", jsonl(KETTLE))
    assert "all 3 pages" in index(name, scan)["warnings"][0]
    assert len(stored_sheets("US9000001B2")) == 3
    index("print.pdf", printed_patent())
    assert "kept the stored drawing sheets" in index(name, scan)["warnings"][0]
    assert len(stored_sheets("US9000001B2")) == 1


def test_scan_that_is_given_a_title_becomes_a_record_with_drawings(index):
    summary = index("JP2001000001A.pdf", drawn([SCAN]), "--title", "Kettle")
    assert (summary["indexed"], summary["with_drawings"]) == (1, 1)


def test_fewer_sheets_replace_the_stored_ones_only_when_forced(index):
    index("EP9900001B1.pdf", sheets("Fig. 1", "Fig. 2"))
    assert index("EP9900001B1.pdf", sheets("Fig. 2"))["with_drawings"] == 0
    assert stored_sheets("EP9900001B1") == [["1"], ["2"]]
    index("EP9900001B1.pdf", sheets("Fig. 2"), "--replace")
    assert stored_sheets("EP9900001B1") == [["2"]]


def test_export_carries_the_drawings_into_another_store(index, command):
    index("EP9900001B1.pdf", sheets("Fig. 1", "Fig. 2"))
    index("office.jsonl", jsonl(KETTLE))
    plain = command("export")
    assert "Left out the drawings of 1" in plain.err
    restored = index("backup.jsonl", command("export", "--drawings").out.encode(), "--store", "other")
    assert (restored["indexed"], restored["with_drawings"], restored["warnings"]) == (2, 1, [])
    assert stored_sheets("EP9900001B1", "other") == [["1"], ["2"]]
    assert command("export", "--store", "other").out == plain.out


@pytest.mark.parametrize("field", [{"pdf": "AAAA"}, {"pdf": "A?"}, 3])
def test_damaged_or_foreign_field_of_drawings_costs_no_text(index, field):
    summary = index("backup.jsonl", jsonl(KETTLE | {"drawings": field}))
    assert (summary["indexed"], summary["with_drawings"]) == (1, 0)
    assert "drawings" in summary["warnings"][0]
