"""Numbers, classes, dates and the record: every usual spelling means the same thing."""

from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.errors import InputError
from indexer.records.classes import canonical_class, class_levels, office_class
from indexer.records.dates import parse_date
from indexer.records.numbers import (
    application_key,
    canonical_id,
    lookup_numbers,
    matching_ids,
    parse_id,
    us_application,
    without_kind,
)
from indexer.records.patent import Patent

NUMBERS = {
    "US6859910B2": ["US 6,859,910 B2", "us06859910b2", "US-6859910-B2", "US6859910 (B2)", "ＵＳ6859910B2"],
    "US6859910": ["U.S. Pat. No. 6,859,910", "US Patent 6859910", "US 6.859.910", "US\xa06\xa0859\xa0910"],
    "US10000000B2": ["US 10,000,000 B2"],
    "US20190081352A1": ["US-2019081352-A1", "US 2019/0081352 A1", "US 2019/81352 A1", "US-A1- 2019 081 352"],
    "USD435854S": ["USD0435854S", "US D435,854 S", "U.S. Des. 435,854 S"],
    "USRE38000E": ["US RE38,000 E", "USRE038000E"],
    "USPP3821P": ["US PP03,821 P"],
    "EP0600083A1": ["EP 600083 A1", "EP 0 600 083 A1", "EP-A1-0 600 083", "EP0600083NWA1"],
    "WO1999012345A1": ["WO 99/12345 A1", "WO9912345A1", "WO 1999/012345 A1", "WO199912345A1"],
    "WO2003012345": ["WO 03/012345", "WO03012345", "WO 2003/12345"],
    "JPH0812345A": ["JP H08-012345 A", "JP 8-12345 A", "JP08012345A", "JP-H0812345-A"],
    "JP2001012345A": ["JP 2001-12345 A"],
    "KR20150000637U": ["KR20150000637 (U)", "KR 20-2015-0000637 U"],
    "DE19712345A1": ["DE 197 12 345 A1", "DE 000019712345 A1"],
    "WO2008018001A1": ["WO/2008/018001A1", "WO/2008/018001 A1", "WO002008018001A1", "WO2008018001-A1"],
    "GB2372001A": ["GB000002372001A", "GB 02372001 A"],
    "USRE49001E": ["US000000049001E", "RE49,001 E", "US0000RE049001E"],
    "US7000001": ["7,000,001", "Patent No. 7,000,001"],
    "US20130230857A1": ["2013/0230857 A1", "US020130230857A1"],
    "JPH08179001A": [
        "特開平8-179001",
        "特開平０８－１７９００１号公報",
        "JP8179001-A",
        "JP 1996-179001 A",
        "JP000H08179001A",
    ],
    "JP2003213001A": ["特開2003-213001", "JP002003213001A", "JP,2003-213001,A", "JPA2003213001"],
    "JP4219001B2": ["JP04219001B2", "JP000004219001B2"],
    "JP4219001B": ["特許第4219001号", "特許4219001"],
    "KR101234001B1": ["KR 10-1234001 B1", "KR1234001-B1", "KR000101234001B1"],
    "KR20150012345A": ["KR2015012345-A", "KR102015012345A", "KR 10-2015-0012345 A"],
}


@pytest.mark.parametrize(("canonical", "spellings"), NUMBERS.items())
def test_every_spelling_of_a_number_is_the_same_id(canonical, spellings):
    assert {canonical_id(text) for text in [canonical, *spellings]} == {canonical}


@pytest.mark.parametrize(
    "id", ["W100168059", "10.1000/xyz-1", "TR 38.901", "RFC 793", "Pump manual B2", "doc-7"]
)
def test_id_that_is_no_patent_number_is_kept_as_given(id):
    assert canonical_id(id) == without_kind(id) == id


@given(st.from_regex(r"(US|EP|WO|JP|CN|DE)(20)?[0-9]{6,10}([ABC][12]?)?", fullmatch=True))
def test_number_without_spaces_means_what_it_means_with_them(text):
    assert parse_id(text) == parse_id(f"{text[:2]} {text[2:]}")


STORED = [
    "12345678",
    "EP1000000A1",
    "EP1000000B1",
    "JP4219001B2",
    "US12345678B2",
    "US7000001B2",
    "US20130230857",
]


@pytest.mark.parametrize(
    ("typed", "meant"),
    {
        "7000001": ["US7000001B2"],
        "7 000 001 B1": ["US7000001B2"],
        "12345678": ["12345678"],
        "12,345,678": ["US12345678B2"],
        "20130230857": ["US20130230857"],
        "US 2013/0230857 A1": ["US20130230857"],
        "EP1000000": ["EP1000000A1", "EP1000000B1"],
        "EP1000000B": ["EP1000000B1"],
        "EP1000000A2": [],
        "特許第4219001号": ["JP4219001B2"],
    }.items(),
)
def test_typed_number_finds_its_record_and_no_other(typed, meant):
    assert matching_ids(typed, STORED) == meant
    assert set(map(without_kind, meant)) <= set(lookup_numbers(typed))


@given(
    st.from_regex(
        r"(US|EP|WO|JP|KR|DE|GB) ?(D|RE|H|S)?[0-9]{1,4}[ /-]?[0-9]{1,9} ?([ABU][12]?)?", fullmatch=True
    )
)
def test_canonical_id_is_its_own_canonical_form(text):
    assert canonical_id(canonical_id(text)) == canonical_id(text)


@pytest.mark.parametrize(
    ("key", "spellings"),
    {
        "US12772553": ["12/772,553", "US 12/772553", "US201012772553", "U.S. Ser. No. 12/772,553"],
        "US08926532": ["US 8/926,532", "US8926532"],
        "PCT/US2010/012345": ["PCT/US10/12345", "PCTUS2010012345", "WO2010US12345", "US2010012345W"],
        "EP18915123": ["EP 18915123.4", "EP18915123A"],
    }.items(),
)
def test_every_spelling_of_an_application_is_the_same_key(key, spellings):
    assert {application_key(text) for text in [key, *spellings]} == {key}


def test_old_us_serial_number_gets_the_series_of_its_filing_date():
    assert us_application("900302", "1992-06-18") == "US07900302"
    assert us_application("900302", "1978-04-26") == "US05900302"


@pytest.mark.parametrize(
    "text", ["G06T1/20", "g06t 1/20", "G 06 T 0001/20", "G06T0001200000", "G06T 1/20 (2006.01)"]
)
def test_every_spelling_of_a_class_is_the_same_symbol(text):
    assert canonical_class(text) == "G06T1/20"


@pytest.mark.parametrize(
    ("text", "symbol"),
    {
        "G06F  728": "G06F7/28",
        "G06F 7284": "G06F72/84",
        "G06F 728": "G06F7/28",
        "C07D30712": "C07D307/12",
        "A61K 31675": "A61K31/675",
        "G06F017/00": "G06F17/00",
        "2C 07D 307/12 A": "C07D307/12",
        "F16D2500/10437     20130101 LA20211026BHEP": "F16D2500/10437",
    }.items(),
)
def test_fixed_width_class_is_read_by_its_columns(text, symbol):
    assert office_class(text) == symbol


@pytest.mark.parametrize("text", ["", "kettle", "G6T", "Z01B", "G06T/20", "705/26"])
def test_unknown_class_format_is_refused(text):
    with pytest.raises(InputError, match="no IPC or CPC class"):
        canonical_class(text)


def test_classes_are_a_tree_and_not_string_prefixes():
    assert class_levels("G06F16/25") == ["G", "G06", "G06F", "G06F16/00", "G06F16/25"]
    assert canonical_class("G06F1") not in class_levels("G06F16/25")


@pytest.mark.parametrize(
    "text",
    [
        "20130416",
        "2013/4/16",
        "16.04.2013",
        "4/16/2013",
        "Apr. 16, 2013",
        "16-Apr-13",
        "2013-04-16T00:00:00Z",
    ],
)
def test_every_spelling_of_a_date_is_the_same_day(text):
    assert parse_date(text) == date(2013, 4, 16)


@pytest.mark.parametrize("text", ["04/05/2013", "2013-02-30", "2013", "soon", "0001-01-01"])
def test_ambiguous_or_impossible_date_is_refused(text):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        parse_date(text)


@pytest.mark.parametrize(
    ("given", "kept"), [("20120300", "2012-03"), ("March 2012", "2012-03"), (2012, "2012")]
)
def test_publication_date_without_a_day_is_not_given_one(given, kept):
    patent = Patent(id="x", published=given, filed=given)
    assert (patent.published, patent.published_in) == (None, kept)
    assert patent.filed.isoformat() == f"{kept}-01-01"[:10]


def test_priority_is_the_earliest_related_date():
    related = [
        {"number": "61/175,208", "date": "2009-05-04"},
        {"number": "JP2008-1234", "date": "2008-01-09"},
    ]
    assert Patent(id="US1234567B2", related=related).priority == date(2008, 1, 9)


@pytest.mark.parametrize(
    "gone", ["1-2. (canceled)", "1.-2. (Cancelled).", "Claims 1 and 2 (deleted)", "1–2: cancelled"]
)
def test_cancelled_claims_are_dropped_and_the_others_keep_their_numbers(gone):
    assert Patent(id="x", claims=[gone, "3. A lid that is canceled."]).claims == [
        "3. A lid that is canceled."
    ]


def test_unnumbered_claims_keep_their_positions_when_one_is_cancelled():
    assert Patent(id="x", claims=["(canceled)", "A lid."]).claims == ["2. A lid."]


@pytest.mark.parametrize("gap", ["\n", " ", "\n\n", " | "])
def test_claims_in_one_string_are_cut_at_claim_numbers_only(gap):
    claims = [
        "1. A lid of 2. 5 mm as in FIG. 2. It shuts.",
        "2. The lid of claim 1.",
        "3. The lid of claim\n2.",
    ]
    assert Patent(id="x", claims=gap.join(["What is claimed is:", *claims])).claims == claims


@given(
    st.lists(
        st.sampled_from(["1.", "2.", "3.", "A", "lid", "claim", "1-2.", "\n", "|", "shuts."]), max_size=12
    )
)
def test_cutting_claims_loses_no_word(words):
    text = " ".join(["1. A", *words])
    assert (
        " ".join(Patent(id="x", claims=text).claims).replace("|", "").split() == text.replace("|", "").split()
    )


def test_description_in_one_string_keeps_its_printed_numbers():
    paragraphs = Patent(id="x", description="FIELD\n[0001] Lids. [0002] Pots, see [0001] above.").description
    assert [(p.number, p.text) for p in paragraphs] == [
        (None, "FIELD"),
        ("0001", "Lids."),
        ("0002", "Pots, see [0001] above."),
    ]
