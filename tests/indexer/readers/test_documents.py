"""PDF and Word files, as documents to index and as claims; and other tools' formats, which are refused."""

from itertools import islice

import pytest

from indexer.errors import InputError
from indexer.readers import limits
from indexer.readers.files import InputFiles
from indexer.records.locations import locate_all
from plugin_api.typed_files import claim_text
from tests.fixtures.loading import entries, jsonl, pdf, read_path, word, zipped

LINE = "The kettle has a copper body and a spout through which the"
PAPER = pdf(["On kettles", LINE, "steam leaves.", LINE, "water is poured."], [], ["A lid shuts it."])


def read(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    [entry] = InputFiles([tmp_path / name]).read()
    return entry


def test_pdf_is_a_record_with_paragraphs_located_by_page_and_no_date(tmp_path):
    patent = read(tmp_path, "Roe 2012.pdf", PAPER).patent
    assert (patent.id, patent.title, patent.publication_days) == ("Roe 2012", "On kettles", None)
    assert patent.description[1].text == f"{LINE} steam leaves."
    assert locate_all(patent) == ["page 1", "page 1", "page 1", "page 3"]


def test_pages_outlast_the_store_and_a_row_gives_the_pdf_its_date_and_title(load, command, tmp_path):
    (tmp_path / "Roe 2012.pdf").write_bytes(PAPER)
    command("index", "Roe 2012.pdf")
    load(b"id,title,date\nRoe 2012,Whistling,2012-03-04\n")
    assert command("index", "Roe 2012.pdf").status == 0
    [patent] = load()
    assert (patent.title, str(patent.published), patent.description[-1].page) == (
        "Whistling",
        "2012-03-04",
        3,
    )


def test_scanned_page_among_others_is_named(tmp_path):
    entry = read(tmp_path, "a.pdf", pdf([LINE], ["picture"]))
    assert (entry.patent.id, entry.warnings[0][-3:]) == ("a", ": 2")


def test_word_file_is_read_with_its_tables_and_changes_and_without_its_dates(tmp_path):
    changed = (
        "<w:r><w:t>A </w:t></w:r><w:del><w:r><w:delText>tin</w:delText></w:r></w:del>"
        "<w:ins><w:r><w:t>brass</w:t></w:r></w:ins>"
        '<w:hyperlink w:anchor="a"><w:r><w:t> lid.</w:t></w:r></w:hyperlink>'
    )
    table = "<w:tbl><w:tr><w:tc><w:p><w:r><w:t>It weighs 5 g.</w:t></w:r></w:p></w:tc></w:tr></w:tbl>"
    patent = read(tmp_path, "lids.docx", word("On lids", f"<w:p>{changed}</w:p>", table)).patent
    assert [paragraph.text for paragraph in patent.description] == [
        "On lids",
        "A brass lid.",
        "It weighs 5 g.",
    ]
    assert (patent.id, patent.publication_days) == ("lids", None)


@pytest.mark.parametrize(
    "how", ['<w:pStyle w:val="Claim"/>', '<w:numPr><w:ilvl w:val="0"/><w:numId w:val="1"/></w:numPr>']
)
def test_claims_get_the_numbers_that_word_shows(how):
    claims = [f"<w:p><w:pPr>{how}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>" for text in ("A pot.", "A lid.")]
    assert claim_text(word("Claims", *claims), "a.docx").text == "Claims\n1. A pot.\n2. A lid."


def test_claim_file_as_pdf_keeps_its_lines():
    assert claim_text(pdf(["1. A pot."], ["2. A lid."]), "a.pdf").text == "1. A pot.\n2. A lid."


COMPOUND = b"\xd0\xcf\x11\xe0" + bytes(600)
REFUSED = {
    "a scan": pdf(["picture", "Downloaded on 1 May"], ["picture"]),
    "no text": pdf([]),
    "encrypted PDF": pdf([LINE], encrypted=True),
    "damaged PDF": PAPER[:40],
    "encrypted Word": COMPOUND + "EncryptedPackage\0".encode("utf-16-le"),
    "old .doc": COMPOUND + "WordDocument\0".encode("utf-16-le"),
    "Word file with no text": word(),
    "damaged Word": zipped({"word/document.xml": "<a"}),
}


@pytest.mark.parametrize("cause", REFUSED)
def test_unreadable_file_is_refused_by_name_as_a_document_and_as_a_claim(tmp_path, cause):
    assert cause in read(tmp_path, "file", REFUSED[cause]).reason
    with pytest.raises(InputError, match=cause):
        claim_text(REFUSED[cause], "file")


@pytest.mark.parametrize(
    ("limit", "content"),
    [
        ("DOCUMENT", PAPER),
        ("WORD_FILE", word("A lid.")),
    ],
    ids=["size", "markup"],
)
def test_file_over_a_limit_is_refused(tmp_path, monkeypatch, limit, content):
    monkeypatch.setattr(limits, limit, 2)
    assert "limit" in read(tmp_path, "file", content).reason


OTHER_TOOLS = {
    "RIS": "TY  - PAT\nTI  - Kettle\nER  - \n",
    "BibTeX": "% saved today\n@patent{roe,\n  title = {Kettle},\n}\n",
    "Derwent": "FN Clarivate Analytics Web of Science\nVR 1.0\nPT P\nPN EP3300012-A1\nER\n",
    "PubMed": "PMID- 1\nTI  - Kettles\n",
    "EndNote": "%0 Patent\n%T Kettle\n",
    "tagged text": "Title: Kettle\nNumber: EP1A1\n\nTitle: Pot\nNumber: EP2A1\n",
    "Lens": jsonl(*[{"lens_id": "000-1", "biblio": {}}] * 3),
    "HUPD": jsonl({"publication_number": "US1A1-20160107", "full_description": "A float."}),
    "CSL": '[{"id": "roe", "type": "article", "title": "Kettle", "issued": {"date-parts": [[2012]]}}]',
    "--fields": jsonl({"number": "EP1A1"}),
}


@pytest.mark.parametrize("tool", OTHER_TOOLS)
def test_another_tools_format_is_refused_once_by_name(tool):
    [entry] = entries(OTHER_TOOLS[tool], name="saved/list.txt")
    assert (entry.patent, tool in entry.reason) == (None, True)


def test_no_real_paper_is_taken_for_a_list_of_references(data):
    for paper in islice(read_path(data / "pap2pat" / "papers.jsonl.xz"), 30):
        text = "\n\n".join(paragraph.text for paragraph in paper.description)
        assert [entry.reason for entry in entries(text, name="papers/paper.txt")] == [""]
