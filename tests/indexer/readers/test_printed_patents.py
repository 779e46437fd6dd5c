"""Printed patents as documents and as claim files, and what the user says of a paper."""

import json
from datetime import date
from io import BytesIO

import pytest
from pypdfium2 import PdfDocument

from indexer.errors import InputError
from indexer.readers.documents.pdf import read_pdf
from plugin_api.typed_files import claim_text
from tests.fixtures.loading import entries, grant, jsonl, pdf
from tests.fixtures.pdfs import SCAN, at, column, drawn, printed_patent

CLAIMS = [
    "1. A kettle comprising a whistle that floats.",
    "2. The kettle of claim 1, with a cork whistle.",
    "3. The kettle of claim 2, with a lid.",
]


def read(content, name="scans/D1.pdf"):
    [entry] = entries(content, name)
    return entry


def test_front_page_columns_and_claims_are_read_whatever_the_files_name():
    entry = read(printed_patent())
    patent = entry.patent
    assert (patent.id, patent.title) == ("US9000001B2", "KETTLE WITH A FLOATING WHISTLE")
    assert (patent.published, patent.filed, patent.priority) == (
        date(2015, 4, 7),
        date(2012, 1, 5),
        date(2011, 1, 6),
    )
    assert (patent.abstract, patent.claims) == (
        "A kettle has a whistle that floats on the water in it.",
        CLAIMS,
    )
    assert patent.description[-1].text.endswith("so that it is lifted as the kettle is filled.")
    assert ({paragraph.page for paragraph in patent.description}, entry.warnings) == ({3}, [])


def test_marks_that_ocr_sets_apart_change_nothing():
    patent = read(printed_patent(number="US 9 , 000 , 001 B2", date="Apr . 7 , 2015")).patent
    assert (patent.id, patent.published) == ("US9000001B2", date(2015, 4, 7))


@pytest.mark.parametrize(
    ("misread", "field", "warning"),
    [
        ({"date": "Apr. 1, 2015"}, "published", "publication date"),
        ({"head_date": "Apr. 14, 2015"}, "published", "publication date"),
        ({"priority": "Jam. 6, 2O11"}, "priority", "priority date"),
    ],
    ids=["no Tuesday", "two readings", "garbled"],
)
def test_doubtful_date_is_left_out_and_named(misread, field, warning):
    entry = read(printed_patent(**misread))
    assert (getattr(entry.patent, field), warning in entry.warnings[0]) == (None, True)


def test_one_misread_number_is_outvoted_and_a_single_reading_is_not_trusted():
    assert read(printed_patent(barcode="US009000007B2")).id == "US9000001B2"
    entry = read(printed_patent(number="US 9,OOO,OO1 B2"))
    assert (entry.id, "number" in entry.warnings[0]) == ("D1", True)


def test_file_named_for_another_patent_is_stored_under_its_own_number():
    entry = read(printed_patent(), "scans/US7000001B2.pdf")
    assert (entry.id, "not the one in its name" in entry.warnings[0]) == ("US9000001B2", True)


def test_another_offices_print_gives_a_warning_and_no_guess():
    codes = ["(19)", "(11) EP 1 000 000 B1", "(12) EUROPEAN PATENT", "(45) 12.02.2003", "(21) 99203729.1"]
    entry = read(drawn(column(70, 100, [*codes, "(22) 08.11.1999", "(54) Brick press", "(51) B28B 5/02"])))
    assert (entry.id, entry.patent.title, entry.patent.published) == ("D1", "", None)
    assert "front page" in entry.warnings[0]


def test_claim_file_is_the_claims_with_warnings_of_the_sheets_and_the_ocr():
    text, warnings = claim_text(printed_patent(), "a.pdf")
    assert text.split("\n") == CLAIMS
    assert ["drawing sheets" in warnings[0], "OCR" in warnings[1]] == [True, True]


def test_certificate_is_no_part_of_the_last_claim_and_missing_claims_are_counted():
    certificate = [at(70, 100, "CERTIFICATE OF CORRECTION"), at(70, 130, "In claim 1, read sinks.")]
    text, warnings = claim_text(printed_patent(claims=["We claim:", CLAIMS[0]], more=[certificate]), "a.pdf")
    assert (text, "certificate on page 4" in warnings[0], "counts 3" in warnings[1]) == (
        CLAIMS[0],
        True,
        True,
    )


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"claims": ["It also has a lid."]}, "claims were not found"),
        ({"claims": ["We claim:", "1. A kettle with"], "more": [[SCAN]]}, "page 4 is only a picture"),
    ],
)
def test_claim_file_whose_claims_are_missing_or_cut_is_refused(parts, cause):
    with pytest.raises(InputError, match=cause):
        claim_text(printed_patent(**parts), "a.pdf")


def test_short_last_page_with_ocr_text_is_read_as_text():
    last = [
        SCAN,
        at(260, 60, "US 9,000,001 B2", ocr=True),
        at(70, 100, "that has two lids and one spout.", 7, ocr=True),
    ]
    text, warnings = claim_text(printed_patent(claims=["We claim:", "1. A kettle"], more=[last]), "a.pdf")
    assert text == "1. A kettle\nthat has two lids and one spout."
    assert not any("picture" in warning for warning in warnings)


def test_real_scans_give_their_number_date_sheets_and_claims(data):
    folder = data / "offices" / "us-pdf"
    for expected in json.loads((folder / "expected.json").read_text()):
        content = (folder / f"{expected['id']}.pdf").read_bytes()
        patent = read(content).patent
        assert (patent.id, str(patent.published)) == (expected["id"], expected["published"])
        assert len(patent.claims) == expected["claims"] if expected["claims"] else len(patent.claims) > 15
        assert len(read_pdf(content).patent.sheets) == expected["sheets"]
        if patent.id == "US20100068199A1":
            assert any("33.4% kcal" in paragraph.text for paragraph in patent.description)


def test_an_excerpts_references_are_not_taken_for_sheets(data):
    excerpt = PdfDocument.new()
    excerpt.import_pages(PdfDocument(data / "offices/us-pdf/US9046536B2.pdf"), "1-4,15-17")
    excerpt.save(file := BytesIO())
    assert list(read_pdf(file.getvalue()).sheets) == [4, 5, 6, 7]


@pytest.mark.parametrize(
    "text", ["It sings.", "Der Kessel pfeift, wenn das Wasser in dem Kessel kocht und dampft."]
)
@pytest.mark.parametrize("pdf_first", [True, False])
def test_offices_text_beats_a_pdfs_in_either_order_and_after_an_export(load, command, text, pdf_first):
    office = grant(9000001, text=text, date="20150414").encode()
    first, second = (printed_patent(), office) if pdf_first else (office, printed_patent())
    exported = jsonl(*(patent.to_dict() for patent in load(first)))
    command("delete", "US9000001B2")
    [patent] = load(exported, second)
    assert (patent.title, patent.claims, patent.published) == ("Kettle", ["1. A kettle."], date(2015, 4, 14))
    assert [paragraph.text for paragraph in patent.description] == [text]


def test_given_date_and_title_outlast_loading_the_file_again(load, command, tmp_path):
    (tmp_path / "lm1.pdf").write_bytes(pdf(["Rev. C", "It regulates."]))
    assert command("index", "lm1.pdf", "--date", "March 2012", "--title", "LM1 regulator").status == 0
    assert command("index", "lm1.pdf").status == 0
    assert [(p.id, p.title, p.published_in) for p in load()] == [("lm1", "LM1 regulator", "2012-03")]


@pytest.mark.parametrize(
    ("files", "day", "cause"),
    [
        (["a.pdf", "b.pdf"], "2012-03-04", "for one document"),
        (["c.jsonl"], "2012-03-04", "text, PDF or Word"),
        (["a.pdf"], "03/04/2012", "more than one date"),
    ],
)
def test_given_date_is_refused_before_anything_is_stored(load, command, tmp_path, files, day, cause):
    for name in files:
        (tmp_path / name).write_bytes(jsonl({"id": "c", "title": "C"}) if "json" in name else pdf([name]))
    done = command("index", *files, "--date", day)
    assert (done.status, cause in done.err, load()) == (2, True, [])


@pytest.mark.parametrize(("day", "earlier"), [("Jul. 12", [date(2012, 7, 12)]), ("Jul. 17", [])])
def test_grants_earlier_publication_is_read_if_its_date_is_a_thursday(day, earlier):
    lines = ["(65) Prior Publication Data", f"US 2012/0170001 Al {day}, 2012"]
    published = read(printed_patent(after_filing=lines)).patent.also_published
    assert [(one.id, one.date) for one in published] == [("US20120170001A1", day) for day in earlier]


def test_claims_that_break_off_warn_where_the_front_page_does_not_count_them():
    cut = ["What is claimed is:", CLAIMS[0], "2. The kettle according to clauu 1, with a"]
    entry = read(printed_patent(claims=cut, count="Fig. 1"))
    assert ("to claim 1" in entry.patent.claims[1], "breaks off" in entry.warnings[0]) == (True, True)


def test_claims_on_the_front_page_of_an_extract_are_read():
    front = [
        "(12) United States Patent",
        "(10) Patent No.: US 9,000,001 B2",
        "(45) Date of Patent: Apr. 7, 2015",
    ]
    front += ["(54) KETTLE", "(72) Inventor: A. Roe", "(57) ABSTRACT", "It floats.", "3 Claims, No Drawings"]
    patent = read(drawn(column(70, 70, [*front, "We claim:", *CLAIMS]))).patent
    assert (patent.abstract, patent.claims) == ("It floats.", CLAIMS)
