"""DOCDB, the answers of the Open Patent Services, and Google's rows."""

import gzip
import html
import re
from datetime import date

import pytest
from lxml import etree

from indexer.readers.office.docdb import read_exchange_document
from indexer.records.families import links
from indexer.stores.fields import FieldMap
from indexer.words import fold
from tests.fixtures.loading import entries, jsonl, read_path, records, zipped
from tests.indexer.docdb import ENGLISH, GERMAN, abstract, delivery, exchanged, priority


def test_back_file_gives_dates_classes_families_and_citations(data):
    found = {p.id: p for p in read_path(data / "offices/epo-docdb/DE-backfile.xml")}
    assert len(found) == 10
    own, foreign = found["DE1258188B"], found["DE1258193B"]
    assert (own.published, own.filed, own.related) == (date(1968, 1, 4), date(1964, 7, 10), [])
    assert (own.family, own.language, own.applicants) == ("6979546", "de", ["ROBERT BOSCH G.M.B.H."])
    assert own.cpc == ["F02M59/34", "F02M41/125", "F02M59/36", "F02M2700/1358"]
    assert (own.citations[0].id, own.citations[0].by) == ("DE814968C", "examiner")
    assert (foreign.priority, foreign.related[0].number) == (date(1962, 12, 11), "FR918235")


def test_single_document_reads_alike_with_and_without_prefix(data):
    text = (data / "offices/epo-docdb/WO-2023012807-A1_507242069.xml").read_text()
    [patent] = records(text)
    assert records(text.replace("exch:", "")) == records(text.replace("exch:", "ns0:")) == [patent]
    assert (patent.title, patent.abstract[:15]) == ("METHOD FOR HUMANIZING ANTIBODIES", "Provided herein")
    assert (patent.application, patent.related[0].number) == ("PCT/IL2022/050854", "US63230089")
    cited = {c.id: (c.by, c.category) for c in patent.citations}
    assert (cited["US20200223945A1"], cited["US8343489B2"]) == (("examiner", "X,Y"), ("applicant", None))


def test_answers_of_ops_give_a_record_for_each_document_and_family_member(data):
    folder = data / "offices/epo-ops"
    first, *others = read_path(folder / "biblio_multiple.xml")
    assert [p.id for p in others] == ["EP2533477A1", "EP2533477B1"]
    assert (first.title, first.ipc, first.filed) == ("BLUETOOTH NETWORKING", ["H04W84/20"], date(2010, 6, 24))
    assert (first.applicants, first.related, first.citations[-1].category) == (["9SOLUTIONS OY"], [], "Y,A")
    assert read_exchange_document(etree.parse(folder / "biblio.xml").find(".//{*}exchange-document")) == first
    members = list(read_path(folder / "family.xml"))
    assert (len(members), {member.family for member in members}) == (5, {"43088294"})
    assert "only `biblio` and `family`" in entries((folder / "claims.xml").read_bytes())[0].reason


def test_every_entity_of_the_dtd_is_read_without_it(data):
    declared = re.findall(
        r'<!ENTITY\s+(\S+)\s+"([^"]*)"', (data / "offices/epo-docdb/docdb-entities.dtd").read_text()
    )
    [patent] = records(exchanged(title=" ".join(f"&{name};" for name, _ in declared)))
    assert re.findall(r"&[\w.]+;", patent.title) == []
    letters = {
        name: html.unescape(text) for name, text in declared if re.search(r"gr$|^[A-Z]{5,}$|CY$", name)
    }
    [patent] = records(exchanged(title=" x ".join(f"&{name};" for name in letters)))
    assert fold(patent.title).split() == fold(" x ".join(letters.values())).split()


def test_delivery_of_zips_in_a_zip_loads_past_its_side_files_and_a_broken_record():
    inner = zipped(
        {"DE.xml": delivery("20240218", exchanged(), exchanged("9900002", front="<a><b></a></b>"))}
    )
    side_files = {"w/Root/index.xml": "<docdb-package-file/>", "w/Root/DOC/statistics_202407.csv": "a;b\n1;2"}
    found = entries(
        zipped(side_files | {"w/Root/DOC/DE.zip": inner, "w/Root/DTDS/docdb-entities.dtd": "<!>"})
    )
    assert [(e.id, bool(e.patent)) for e in found if not e.skipped] == [
        ("DE9900001A1", True),
        ("DE9900002A1", False),
    ]


@pytest.mark.parametrize(
    ("body", "own", "borrowed"),
    [
        (abstract(borrowed=True), "", ENGLISH),
        (f"<exch:patent-family>{abstract(borrowed=True)}</exch:patent-family>", "", ENGLISH),
        (abstract(borrowed=True) + abstract(GERMAN, "de"), GERMAN, ENGLISH),
        (abstract(GERMAN, "de") + abstract() + abstract("Other.", borrowed=True), ENGLISH, ""),
        (abstract().replace(" lang", ' country="DE" doc-number="9900001" kind="A1" lang'), ENGLISH, ""),
    ],
)
def test_abstract_of_a_relative_is_kept_apart(body, own, borrowed):
    [patent] = records(exchanged(body=body))
    assert (patent.abstract, patent.borrowed_abstract) == (own, borrowed)
    assert patent.abstract_from == ("US9900009B2" if borrowed else None)


@pytest.mark.parametrize(
    ("claim", "link"),
    [
        (("US", "201113167395", "A", "20110623"), "US13167395"),
        (("US", "10167109", "A", "20090105", "12/101,671"), "US12101671"),
        (("US", "10167109", "A", "20090105"), "US20090101671"),  # and not the application 10/167,109
        (("US", "10167109", "P", "20090105"), "US20090101671P"),
        (("GB", "0302557", "W", "20030613"), "PCT/GB2003/002557"),
        (("JP", "2009001234", "A", "20090105"), "JP2009001234"),
        (("JP", "2009001234", "U", "20090105"), "JP2009001234UM"),
        (("US", "9900001X", "A", "19610313"), None),
    ],
)
def test_priority_links_only_to_the_application_that_it_names(claim, link):
    [patent] = records(exchanged(front=priority(*claim)))
    assert links(patent)[1:] == [f"application {link}"] * bool(link)
    assert patent.priority == date.fromisoformat(claim[3])


def localized(**texts):
    return [{"text": text, "language": language} for language, text in texts.items()]


ROW = {
    "publication_number": "EP-9900001-A1",
    "application_number": "EP-10167109-A",
    "family_id": "43088294",
    "title_localized": localized(de="Kessel", en="Kettle", fr="Bouilloire"),
    "abstract_localized": localized(de=GERMAN, en=ENGLISH),
    "claims_localized": localized(en="1. A kettle.\n2. The kettle of claim 1."),
    "description_localized": localized(en="It boils.\nIt sings."),
    "publication_date": "20111228",
    "filing_date": 20100624,
    "priority_date": "0",
    "priority_claim": [{"application_number": "US-201061360000-P", "filing_date": "20100301"}],
    "cpc": [{"code": "A47J27/21", "inventive": True}],
    "assignee": ["Kettles Oy"],
    "citation": [
        {"publication_number": "US-2003060222-A1", "category": "SEA", "type": "XY"},
        {"publication_number": "", "npl_text": "Roe, On kettles", "category": "APP", "type": ""},
    ],
}


def test_google_row_needs_no_field_map():
    [patent] = records(gzip.compress(jsonl(ROW).replace(b'"Kettle"', b'"K&#101;ttle"')))
    assert (patent.id, patent.title, patent.abstract) == ("EP9900001A1", "Kettle", ENGLISH)
    assert (len(patent.claims), len(patent.description), patent.language) == (2, 2, "en")
    assert (patent.published, patent.filed) == (date(2011, 12, 28), date(2010, 6, 24))
    assert (patent.priority, patent.cpc, patent.applicants) == (
        date(2010, 3, 1),
        ["A47J27/21"],
        ["Kettles Oy"],
    )
    assert links(patent)[1:] == ["application EP10167109", "application US61360000", "family 43088294"]
    assert [tuple(dict(c).values()) for c in patent.citations] == [
        ("US20030060222A1", "examiner", "X,Y"),
        ("Roe, On kettles", "applicant", None),
    ]


def test_google_row_without_english_keeps_one_language():
    row = {"publication_number": "DE-9900001-A1", "publication_date": 0, "family_id": "-1"}
    [patent] = records(jsonl(row | {"abstract_localized": localized(de=GERMAN, fr="Une bouilloire.")}))
    assert (patent.abstract, patent.language, patent.published, patent.family) == (GERMAN, "de", None, None)


def test_field_map_takes_the_english_text_of_several():
    paths = {name: f"{name}_localized.text" for name in ("title", "abstract", "description")}
    row = ROW | {"description_localized": localized(de="Er kocht.", fr="Elle bout.")}
    patent = FieldMap(paths | {"id": "publication_number"}).patent(row)
    assert (patent.title, patent.abstract) == ("Kettle", ENGLISH)
    assert [paragraph.text for paragraph in patent.description] == ["Er kocht."]
