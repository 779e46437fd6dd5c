"""The offices' formats: the real samples, and each kind of fault that readers of them are known for."""

import json

import pytest

from indexer.claims.sets import independent_claims
from indexer.readers import limits
from indexer.records.patent import Patent
from indexer.records.pictures import PICTURE
from indexer.words import words
from tests.fixtures.loading import document_id, entries, european, grant, read_path, records


def test_every_sample_gives_its_expected_facts(data):
    facts = json.loads((data / "formats" / "expected.json").read_text())
    assert len(facts) >= 24
    for expected in facts:
        patents = list(read_path(data / "formats" / expected.pop("file")))
        words = sum(len(paragraph.text.split()) for paragraph in patents[0].description)
        assert words == pytest.approx(expected.pop("description_words"), rel=0.15), expected["id"]
        expected["claims"] = expected.pop("live_claims", expected["claims"])
        found = patents[0].to_dict() | {
            "documents": len(patents),
            "claims": len(patents[0].claims),
            "all_ids": [patent.id for patent in patents],
            "all_claims": [len(patent.claims) for patent in patents],
        }
        found["cpc"] = None if expected["cpc"] is None else found["cpc"]
        assert {name: found[name] for name in expected} == expected
        assert all(Patent.model_validate_json(patent.to_json()) == patent for patent in patents)


@pytest.mark.parametrize(
    ("file", "application", "links", "earlier"),
    [
        ("uspto-grant-v4/US06859910.xml", "US09832323", {"US60195933": "provisional"}, ["US20010037361A1"]),
        (
            "uspto-patdoc/US06336130.xml",
            "US09413215",
            {"NO971605": "priority", "PCT/NO1998/000107": "continuation"},
            [],
        ),
        (
            "uspto-pap/pa20010031492.xml",
            "US09728320",
            {"GB9811845": "priority", "PCT/GB1999/001730": "continuation"},
            [],
        ),
        (
            "uspto-aps/US04347903.greenbook",
            "US06192529",
            {"JP5384696": "priority", "PCT/JP1979/000178": "pct"},
            ["WO1980000272"],
        ),
        (
            "epo-publication-server/v1-5-1-B1.xml",
            "EP16849316",
            {"US14865040": "priority", "PCT/US2016/049186": "pct"},
            ["EP3383757A", "WO2017053015"],
        ),
    ],
)
def test_links_and_earlier_publications_come_with_their_kinds_and_dates(
    data, file, application, links, earlier
):
    [patent] = read_path(data / "formats" / file)
    assert patent.application == application
    assert {link.number: link.kind for link in patent.related if link.date} == links
    assert [other.id for other in patent.also_published if other.date] == earlier
    assert patent.inventors
    assert patent.applicants


def test_trilingual_grant_gives_its_english_claims_and_title(data):
    [patent] = read_path(data / "formats" / "st36" / "sample2.xml")
    assert patent.claims[0].startswith("1. Compounds")
    assert patent.claims[14].startswith("15. ")
    assert patent.title.startswith("Derivatives")
    assert not patent.english


@pytest.mark.parametrize("gap", ["", "\n", "\ufeff", "<!-- <us-patent-grant> -->"])
@pytest.mark.parametrize("declared", [True, False])
def test_concatenated_documents_are_all_read(gap, declared):
    texts = [grant(n, text="word " * (n * 331 % 3000)) for n in range(1, 30)]
    texts = [text if declared else text[text.index("<us-patent-grant") :] for text in texts]
    assert [patent.id for patent in records(gap.join(texts))] == [f"US{n}B2" for n in range(1, 30)]


def test_documents_inside_a_wrapping_element_are_read():
    assert len(records(f"<batch>{european(1)}{european(2)}</batch>")) == 2


@pytest.mark.parametrize("bad", [grant(2)[:400], grant(2).replace("</p>", "</b>"), grant(2, text="<!-- x")])
def test_one_broken_document_is_named_and_those_around_it_are_read(bad):
    first, broken, last = entries(grant(1) + bad + grant(3), "week.xml")
    assert (first.patent.id, last.patent.id) == ("US1B2", "US3B2")
    assert (broken.place, broken.id, broken.patent, broken.skipped) == (
        "week.xml, document 2",
        "US2B2",
        None,
        False,
    )


@pytest.mark.parametrize("stray", ['<?xml version="1.0"?><memo>Hello</memo>', grant(2)[300:]])
def test_document_of_unknown_kind_or_without_its_beginning_does_not_vanish(stray):
    found = entries(grant(1) + stray + grant(3))
    assert [(bool(entry.patent), entry.skipped) for entry in found] == [
        (True, False),
        (False, False),
        (True, False),
    ]


def test_sequence_listing_is_skipped_whatever_its_size(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT", 2000)
    listing = f'<?xml version="1.0"?><sequence-cwu id="S">{"acgt" * 9000}</sequence-cwu>'
    assert [entry.skipped for entry in entries(grant(1) + listing + grant(2))] == [False, True, False]


def test_document_over_the_limit_is_refused_and_the_next_is_read(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT", 2000)
    large, small = entries(grant(1, text="word " * 9000) + grant(2))
    assert "limit" in large.reason
    assert (large.id, small.patent.id) == ("US1B2", "US2B2")


def test_text_beyond_the_xml_parsers_own_ten_megabytes_is_read():
    [patent] = records(grant(text="w" * 11_000_000))
    assert len(patent.description[0].text) == 11_000_000


def test_long_header_does_not_hide_the_format():
    subset = "".join(f'<!ENTITY D{n}.TIF SYSTEM "D{n}.TIF" NDATA TIF>\n' for n in range(8000))
    assert records(grant(subset=subset))[0].id == "US9900001B2"


def test_undeclared_entities_become_their_characters_and_unknown_ones_stay():
    [patent] = records(grant(text="5 &mgr;m &lsqb;&OHgr;&rsqb; &lt;&#x3b1; R&D &odd; <![CDATA[a & b]]>"))
    assert patent.description[0].text == "5 μm [Ω] <α R&D &odd; a & b"


def test_no_entity_is_loaded_from_a_file_or_expanded(tmp_path):
    (secret := tmp_path / "secret.txt").write_text("swordfish")
    subset = f'<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b "ha"><!ENTITY c "&b;&b;&b;">'
    assert records(grant(subset=subset, text="&a; &c;"))[0].description[0].text == "&a; &c;"


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16", "UTF-8"])
def test_declared_encoding_is_honoured(encoding):
    content = grant(text="Müller").replace("UTF-8", encoding).encode(encoding)
    assert records(content)[0].description[0].text == "Müller"


@pytest.mark.parametrize(
    "front",
    [
        "<classification-ipc><edition>7</edition><main-classification>A47J027/21</main-classification>"
        "</classification-ipc>",
        "<classifications-ipcr><classification-ipcr><section>A</section><class>47</class>"
        "<subclass>J</subclass><main-group>27</main-group><subgroup>21</subgroup></classification-ipcr></classifications-ipcr>",
    ],
)
def test_ipc_is_read_from_the_old_and_the_new_element(front):
    assert records(grant(front=front))[0].ipc == ["A47J27/21"]


@pytest.mark.parametrize("us", ["", "us-"])
def test_citations_are_read_under_both_names_and_an_odd_one_harms_nothing(us):
    cited = [
        f"<patcit>{document_id('2002/0152126', 'A1', '20021000')}</patcit>"
        "<category>cited by examiner</category>",
        "<patcit><document-id/></patcit>",
        f"<patcit>{document_id('N/A ??', date='99999999', country='XX')}</patcit>",
        "<nplcit><othercit>On <i>kettles</i>.</othercit></nplcit><category>cited by applicant</category>",
    ]
    front = "".join(f"<{us}citation>{item}</{us}citation>" for item in cited)
    [patent] = records(grant(front=f"<{us}references-cited>{front}</{us}references-cited>"))
    assert [(citation.id, citation.by) for citation in patent.citations] == [
        ("US20020152126A1", "examiner"),
        ("XX N/A ??", None),
        ("On kettles.", "applicant"),
    ]


def test_search_report_gives_the_categories():
    report = '<citation><patcit dnum="US5480107A"/><category>X</category><category>Y</category></citation>'
    front = "<B560><B561><text>US-A- 5 480 107</text></B561></B560>"
    [patent] = records(european(front=front, body=f"<search-report-data>{report}</search-report-data>"))
    assert [c.model_dump() for c in patent.citations] == [
        {"id": "US5480107A", "by": "examiner", "category": "X,Y"}
    ]


def test_st36_citation_has_its_source_and_the_record_its_family():
    cited = '<patcit ucid="US-5480107-A"><sources><source name="SEA" category="X"/></sources></patcit>'
    reference = f"<publication-reference>{document_id('1', 'A1', country='EP')}</publication-reference>"
    [patent] = records(
        f'<patent-document family-id="77"><bibliographic-data>{reference}{cited}</bibliographic-data>'
        "</patent-document>"
    )
    assert (patent.family, patent.citations[0].by, patent.citations[0].category) == ("77", "examiner", "X")


def test_every_priority_of_a_european_document_has_its_own_date_and_country():
    claim = "<B310>{}</B310><B320><date>{}</date></B320><B330><ctry>{}</ctry></B330>"
    both = claim.format("2019123456", "20190701", "JP") + claim.format("19305001.1", "20190102", "EP")
    [patent] = records(european(front=f"<B300>{both}</B300>"))
    assert [(link.number, str(link.date)) for link in patent.related] == [
        ("JP2019123456", "2019-07-01"),
        ("EP19305001", "2019-01-02"),
    ]


def test_odd_date_or_class_costs_only_itself_and_is_reported():
    claim = "<priority-claim><country>JP</country><doc-number>1</doc-number><date>{}</date></priority-claim>"
    ipc = "<classification-ipc><main-classification>??</main-classification></classification-ipc>"
    [entry] = entries(grant(front=claim.format("20110700") + claim.format("20111399") + ipc))
    assert [str(link.date) for link in entry.patent.related] == ["2011-07-01", "None"]
    assert len(entry.warnings) == 2


def test_nested_claim_text_is_read_whole_after_leading_cancelled_claims():
    claims = (
        '<claim num="01-04"><claim-text><b>1</b>-<b>4</b>. (canceled)</claim-text></claim>'
        '<claim num="00005"><claim-text>5. A kettle with:<claim-text>a lid of<claim-text>H<sub>2</sub>O at '
        "10<sup>3</sup> K;</claim-text></claim-text>and a spout.</claim-text></claim>"
        '<claim num="00006"><claim-text>6. A method of making the kettle of <claim-ref>claim 5</claim-ref>, '
        "comprising welding.</claim-text></claim>"
    )
    [patent] = records(grant(claims=claims))
    assert patent.claims[0] == "5. A kettle with:\na lid of\nH2O at 10^3 K;\nand a spout."
    assert [claim.number for claim in independent_claims(patent.claims)] == [5, 6]


def test_paragraph_numbers_are_kept_only_where_they_are_printed():
    text = 'One<ul><li num="0002">two</li><li num="0000">still two</li></ul>'
    [granted] = records(grant(text=text))
    [applied] = records(grant(20130000001, text=text).replace("-grant", "-application"))
    assert [p.number for p in granted.description] == [None]
    assert [(p.number, p.text) for p in applied.description] == [("0001", "One"), ("0002", "two still two")]


def test_patdoc_of_2001_is_read_although_it_is_sgml():
    [patent] = records(
        '<!DOCTYPE PATDOC PUBLIC "-//USPTO//DTD ST.32 US PATENT GRANT V2.4 2000-09-20//EN" []>\n'
        "<PATDOC><SDOBI><B100><B110><DNUM><PDAT>06100001</PDAT></DNUM></B110><B130><PDAT>B1</PDAT></B130></B100>"
        "<B561><PCIT><DOC><DNUM><PDAT>5000001</PDAT></DNUM></DOC></PCIT><CITED-BY-EXAMINER></B561></SDOBI></PATDOC>"
    )
    assert (patent.id, patent.citations[0].by) == ("US6100001B1", "examiner")


APS = """PATN
WKU  {number}
SRC  5
APN  5184542
APD  19741029
TTL  Kettle
ISD  19760210
NCL  1
UREF
PNO  2542907
ISD  19510200
DETD
PAR  It boils at
      100.degree. C.
{claims}
PAR  The ornamental design for a kettle.
"""


@pytest.mark.parametrize(
    ("number", "section", "id"),
    [
        ("039000015", "CLMS", "US3900001"),
        ("D02400018", "DCLM", "USD240001"),
        ("RE028001&", "CLMS", "USRE28001"),
    ],
)
def test_aps_drops_check_digits_and_finds_claims_under_both_headings(number, section, id):
    first, _ = records("HHHHHT APS1 ISSUE-760210\n" + APS.format(number=number, claims=section) * 2)
    assert (first.id, first.application, str(first.published)) == (id, "US05518454", "1976-02-10")
    assert first.claims == ["1. The ornamental design for a kettle."]
    assert first.description[0].text == "It boils at 100° C."


def test_aps_document_that_ends_before_its_claims_fails():
    whole = APS.format(number="039000015", claims="CLMS")
    assert [bool(entry.patent) for entry in entries(whole + whole[: whole.index("CLMS")])] == [True, False]


@pytest.mark.parametrize(
    "field", ['<p num="0001">A "lid" < 5 & more</p>', '"<p num=""0001"">A ""lid"" < 5 & more</p>"']
)
def test_text_analytics_fragment_is_read_bare_or_quoted_and_a_stray_line_is_named(field):
    line = "EP\t0900001\tA1\t1994-06-08\t{}\t{}\t{}\n".format
    record, stray = entries(
        line("de", "TITLE", "Topf") + "oops\n" + line("en", "TITLE", "Pot") + line("en", "DESCR", field)
    )
    assert (record.patent.title, record.patent.description[0].text) == ("Pot", 'A "lid" < 5 & more')
    assert (stray.place, stray.patent) == ("file, line 2", None)


@pytest.mark.parametrize("text", ["x < 5", "a<b and c>d", "<First trial", "<Example>", "<Example 1> <5 <?"])
def test_stray_bracket_costs_no_document_and_stays_in_the_text(text):
    [patent] = records(grant(text=f"{text} <b>holds</b><br/>"))
    assert patent.description[0].text == f"{text} holds"


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ('<chemistry><chem file="a.cdx"/><img file="a.tif"/></chemistry>', PICTURE),
        ('<chemistry><chem file="a.cdx"/></chemistry>', PICTURE),
        ("<maths><math/><img/></maths>", PICTURE),
        ("<tables><img/></tables>", PICTURE),
        (
            "<tables><table><row><entry>Dye</entry><entry><img/></entry></row></table><img/></tables>",
            f"Dye {PICTURE}",
        ),
        ("<CWU><CHEM-US><CHEMMOL/><EMI/></CHEM-US></CWU>", PICTURE),
        ("<chemistry-cwu><chemistry><image/></chemistry></chemistry-cwu>", PICTURE),
        ("<maths><math><mfrac><mn>1</mn><mn>2</mn></mfrac><mi>m</mi></math><img/></maths>", "1/2 m"),
        ("<math><msqrt><msup><mn>10</mn><mn>3</mn></msup><mo>+</mo><mi>a</mi></msqrt></math>", "√(10^3+a)"),
        ("<math><msub><mi>x</mi><mrow><mi>n</mi><mo>+</mo><mn>1</mn></mrow></msub></math>", "x_(n+1)"),
    ],
)
def test_formula_keeps_its_structure_or_leaves_the_marker(markup, text):
    [patent] = records(grant(text=f"It is{markup}where"))
    assert patent.description[0].text == f"It is {text} where"


def test_drawing_beside_an_abstract_leaves_no_marker():
    body = '<abstract lang="en"><p>A pot.<img img-content="drawing"/></p></abstract>'
    assert records(european(body=body))[0].abstract == "A pot."


def test_structure_in_a_green_book_leaves_a_marker_that_is_not_the_word_picture(data):
    [patent] = read_path(data / "formats" / "uspto-aps" / "pftaps057006474.txt")
    assert PICTURE in patent.claims[0]
    assert "picture" not in words(patent.claims[0])


def test_st36_document_may_have_its_number_and_date_on_the_root():
    [patent] = records(
        '<patent-document country="WO" docnumber="2006900002" kind="A1" date-publ="20060105">'
        "<description><p>A stool.</p></description></patent-document>"
    )
    assert (patent.id, str(patent.published)) == ("WO2006900002A1", "2006-01-05")
