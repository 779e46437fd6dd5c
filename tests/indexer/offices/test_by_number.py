"""`claimrank fetch patent` against mock offices on loopback."""

import json

import pytest

from indexer.offices import connection, uspto
from tests.fixtures.loading import european, grant, jsonl, pdf
from tests.servers.offices import PUBLISHED, ops_answer

BIBLIO = f"{PUBLISHED}/publication/docdb/EP.2400812.A1/biblio"


@pytest.fixture
def fetch(offices, command):
    """Gives how the command ended, with its `results` by number."""

    def run(*arguments, **streams):
        done = command("fetch", "patent", *arguments, "--no-vectors", "--format", "json", **streams)
        done.results = {result["number"]: result for result in done.json["results"]} if done.out else {}
        return done

    return run


@pytest.fixture
def stored(command):
    return lambda id: command("show", id, "--format", "json").json


@pytest.fixture
def no_ops_key(offices, monkeypatch):
    monkeypatch.delenv("CLAIMRANK_OPS_KEY")


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(connection.time, "sleep", (asked := []).append)
    return asked


def test_each_office_gives_its_part_and_a_rerun_asks_for_nothing(offices, command):
    offices.ops.publish("US.11646472.B2")
    numbers = ("US 11,646,472", "EP3383757", "EP 2 400 812 A1", "WO2002/054790")
    first = command("fetch", "patent", *numbers)
    assert (first.status, first.out.splitlines()) == (
        0,
        [
            "US11646472 = US11646472B2: text, classes, family, citations; "
            "from USPTO and OPS. The offices that were asked lack its drawings.",
            "EP3383757 = EP3383757B1: text, classes, citations; "
            "from EPO. The offices that were asked lack its family and drawings.",
            "EP2400812A1: text, classes, family, citations, drawings (2 sheets); from OPS.",
            "WO2002054790 = WO2002054790A2: abstract, family; from OPS. "
            "The offices that were asked lack its text and drawings.",
        ],
    )
    assert command("status", "--format", "json").json["without_vector"] == 0
    asked = len(offices.requests)
    assert command("fetch", "patent", *numbers).out.count("stored already") == 4
    assert len(offices.requests) == asked


def test_recorded_claims_and_description_are_read_with_their_numbers(fetch, stored):
    fetch("EP2400812A1", "--no-drawings")
    record = stored("EP2400812A1")
    assert [claim.split(".")[0] for claim in record["claims"]] == [str(n) for n in range(1, 16)]
    assert (record["description"][1]["number"], record["title"]) == ("0001", "BLUETOOTH NETWORKING")


def test_english_text_is_preferred_and_another_is_marked(fetch, offices, stored):
    german, english = "Ein Kessel mit einer Pfeife, die den Dampf anzeigt.", "A kettle with a whistle."
    claims = "".join(
        f'<claims lang="{language}"><claim><claim-text>1. {text}</claim-text></claim></claims>'
        for language, text in (("DE", german), ("EN", english))
    )
    offices.ops.publish(
        "CH.700001.A1", claims=claims, description=f'<description lang="DE"><p>{german * 3}</p></description>'
    )
    fetch("CH700001")
    record = stored("CH700001")
    assert (record["claims"], record["language"]) == ([f"1. {english}"], "de")


def test_european_number_without_a_kind_brings_the_application_and_the_grant(fetch, offices, no_ops_key):
    offices.epo.publish(european(kind="A2"))
    offices.epo.publish(european(kind="B1", date="20230222"))
    done = fetch("EP9900001")
    result = done.results["EP9900001"]
    assert (done.status, result["id"], result["also"]) == (0, "EP9900001A2", ["EP9900001B1"])
    assert (result["problem"], "CLAIMRANK_OPS_KEY" in result["note"]) == (None, True)


def test_european_drawings_come_from_the_pdf_without_any_key(fetch, offices, no_ops_key, data):
    offices.epo.publish(european(), pdf=(data / "offices" / "epo-ops" / "page.tiff").read_bytes())
    assert "in place of the document" in fetch("EP9900001A1").results["EP9900001A1"]["problem"]
    offices.epo.publish(european(), pdf=pdf(["picture"]))
    assert fetch("EP9900001A1").results["EP9900001A1"]["sheets"] == 1
    assert len(offices.epo.asked("EP9900001NWA1/document.xml")) == 1


def test_drawings_are_cut_from_the_whole_document_and_never_taken_from_a_relative(fetch, offices):
    def pages(link):
        starts = (("DRAWINGS", 5), ("SEARCH_REPORT", 7), ("CLAIMS", 3))
        sections = "".join(
            f'<ops:document-section name="{name}" start-page="{page}"/>' for name, page in starts
        )
        attributes = f'desc="FullDocument" number-of-pages="9" link="published-data/images/{link}/fullimage"'
        return ops_answer(f"<ops:document-instance {attributes}>{sections}</ops:document-instance>")

    ops = offices.ops
    ops.pages[f"{PUBLISHED}/images/WO/02054790/A2/fullimage"] = (200, {}, pdf(["picture"]))
    for reference in ("WO.02054790.A2", "EP.2400812.A1"):
        ops.offer(reference, "images", pages("WO/02054790/A2"))
    assert [one["sheets"] for one in fetch("WO02054790A2", "EP2400812A1").results.values()] == [2, 0]
    assert [headers["X-OPS-Range"] for headers in ops.asked("fullimage")] == ["5", "6"]


def test_search_report_at_ops_joins_the_citations_of_the_office_s_own_file(fetch, offices, stored):
    cited = "<B560><B561><text>WO-A-02/054790</text></B561><B561><text>US-A- 5 000 001</text></B561></B560>"
    offices.epo.publish(european(2400812, front=cited, date="20111228"))
    fetch("EP2400812A1", "--no-drawings")
    citations = stored("EP2400812A1")["citations"]
    assert [citation.get("category") for citation in citations] == ["A", None, "A", "A", "A", "Y,A", "Y,A"]


def test_cited_patents_are_asked_for_as_docdb_writes_them(fetch, offices):
    offices.ops.publish("US.2003060222.A1")
    done = fetch("EP2400812A1", "--cited", "--no-drawings")
    ids = [result["id"] for result in done.results.values()]
    assert (done.status, ids) == (1, ["EP2400812A1", "WO2002054790A2", "US20030060222A1", *[None] * 4])
    assert "not known to the USPTO's portal or OPS" in done.results["US20040097263A1"]["problem"]


@pytest.mark.parametrize(
    "content",
    [
        b"EP 2 400 812 A1\r\n\r\nWO 02/054790 A2\r\n",
        b"1. D1: EP 2 400 812 A1 (Herrala)\n- https://patents.google.com/patent/WO02054790A2/en\n",
        "EP2400812A1; WO-02054790-A2".encode("utf-16"),
        b"\xef\xbb\xbfNo;Publication number;Title\n1;EP2400812 (A1);Bluetooth\n2;WO02054790 (A2);Kettle\n",
    ],
)
def test_list_comes_from_a_file_or_from_standard_input(fetch, tmp_path, content):
    (tmp_path / "list.csv").write_bytes(content)
    for done in (fetch("list.csv", "--no-drawings"), fetch("-", "--no-drawings", stdin=content)):
        assert (done.status, list(done.results)) == (0, ["EP2400812A1", "WO2002054790A2"])


def test_number_that_the_shell_split_is_not_taken_for_another(fetch):
    done = fetch("EP", "3383757", "B1", "11646472", "WO", "02/054790", "--no-drawings")
    assert [one["id"] for one in done.results.values()] == ["EP3383757B1", "US11646472B2", "WO2002054790A2"]


@pytest.mark.parametrize(
    "typed", ["PCT/US2020/012345", "PCT JP2003/012345", "US 10/123,456", "US Serial No. 62/123456"]
)
def test_applications_number_is_never_taken_for_a_publications(fetch, offices, typed):
    assert (fetch(typed).status, fetch(*typed.split()).status, offices.requests) == (2, 2, [])


def test_two_numbers_are_not_joined_into_one(fetch):
    done = fetch("D654,321", "654,322", "7,000,006 and 7,000,007", "USP 5,480,107")
    assert list(done.results) == ["USD654321", "654,322", "US7000006", "US7000007", "USP 5,480,107"]
    assert "not known" in done.results["USP 5,480,107"]["problem"]


def test_grant_is_asked_for_although_it_was_unknown_a_moment_ago(fetch, offices, no_ops_key):
    offices.epo.publish(european())
    fetch("EP9900001")
    offices.epo.publish(european(kind="B1", date="20230222"))
    assert fetch("EP9900001B1").results["EP9900001B1"]["id"] == "EP9900001B1"


def test_bad_number_costs_only_itself_and_no_number_at_all_is_a_usage_error(fetch, offices):
    assert (fetch("a kettle", "2023-05-09", "20230509").status, offices.requests) == (2, [])
    done = fetch("a kettle", "JP2003999999A", "EP3383757B1")
    assert (done.status, [bool(one["id"]) for one in done.results.values()]) == (1, [False, False, True])


def test_missing_keys_are_named(fetch, offices, no_ops_key, monkeypatch):
    monkeypatch.setenv("CLAIMRANK_USPTO_API_KEY", "")
    us, japanese = (one["problem"] for one in fetch("US11646472", "JP2003213001").results.values())
    assert ("CLAIMRANK_USPTO_API_KEY" in us, "CLAIMRANK_OPS_SECRET" in japanese) == (True, True)
    assert offices.requests == []


def test_answer_about_another_number_is_not_stored(fetch, offices, command):
    ops, publication = offices.ops, f"{PUBLISHED}/publication/docdb"
    offices.uspto.publish_grant(9900001, grant(9900002))
    offices.uspto.searches["patentNumber:9900003"] = offices.uspto.searches["patentNumber:11646472"]
    ops.pages[f"{publication}/CN.101234567.A/biblio"] = ops.pages[BIBLIO]
    ops.pages[f"{publication}/WO.02054790.A2/claims"] = ops.pages[f"{publication}/EP.2400812.A1/claims"]
    done = fetch("US9900001", "US9900003", "CN101234567A", "WO02054790A2")
    assert "that of US9900002B2" in done.results["US9900001"]["problem"]
    [record] = map(json.loads, command("export").out.splitlines())
    assert (record["id"], record["claims"]) == ("WO2002054790A2", [])


def test_unreadable_answer_is_named_and_asked_for_again(fetch, offices):
    offices.ops.faults[BIBLIO.replace("biblio", "claims")] = [(200, {}, b"<html>Down</html>")]
    first = fetch("EP2400812A1", "--no-drawings")
    assert (first.status, "unreadable" in first.results["EP2400812A1"]["problem"]) == (1, True)
    assert fetch("EP2400812A1", "--no-drawings").results["EP2400812A1"]["got"][0] == "text"
    assert len(offices.ops.asked("biblio")) == 1


def test_deleted_record_and_a_table_s_row_are_fetched_in_full(fetch, command):
    fetch("EP3383757B1")
    command("delete", "EP3383757B1")
    command("index", "-", "--no-vectors", stdin=jsonl({"id": "EP3383757B1", "title": "From a list"}))
    assert fetch("EP3383757B1").results["EP3383757B1"]["got"][0] == "text"


def test_spent_quota_closes_ops_alone_and_a_rerun_completes_the_record(fetch, offices):
    offices.ops.quota = 1
    done = fetch("EP2400812A1", "WO02054790A2", "EP3383757B1")
    assert [one["got"][:1] for one in done.results.values()] == [["abstract"], [], ["text"]]
    assert all("quota for this week" in one["problem"] for one in done.results.values())
    assert (done.status, len(offices.ops.asked(PUBLISHED))) == (1, 2)
    offices.ops.quota = 100
    assert fetch("EP2400812A1").results["EP2400812A1"]["sheets"] == 2


def test_blocked_publication_server_is_left_alone_and_ops_stands_in(fetch, offices):
    offices.epo.faults["/patents/EP2400812NWA1/document.xml"] = [(200, {}, b"a very high level of data flow")]
    done = fetch("EP2400812A1", "EP3383757B1", "--no-drawings")
    assert (done.results["EP2400812A1"]["got"][0], len(offices.epo.requests)) == ("text", 1)
    assert "blocked" in done.results["EP3383757B1"]["problem"]


def test_office_that_is_down_is_given_up_after_three_numbers(fetch, offices):
    offices.epo.answer = lambda *_: (503, {}, b"")
    done = fetch(*(f"EP990000{n}" for n in range(5)), "US11646472")
    assert (len(offices.epo.requests), done.results["US11646472"]["id"]) == (3 * 3, "US11646472B2")


def test_every_kind_of_store_is_filled_and_remembers(fetch, offices, store_location, monkeypatch):
    monkeypatch.setenv("CLAIMRANK_STORE", store_location)
    assert fetch("EP2400812").results["EP2400812"]["got"][0] == "text"
    offices.ops.requests.clear()
    assert (fetch("EP2400812").results["EP2400812"]["sheets"], offices.ops.requests) == (2, [])


def test_expired_token_is_renewed(fetch, offices):
    offices.ops.calls_a_token = 2
    assert (fetch("EP2400812A1", "--no-drawings").status, len(offices.ops.tokens)) == (0, 2)


def test_ops_sets_the_pace_also_for_the_next_run(fetch, offices, waits):
    offices.ops.throttling = "overloaded (images=green:50, retrieval=yellow:2)"
    fetch("JP2003999999A")
    waits.clear()
    fetch("JP2003999998A")
    assert [wait > 20 for wait in waits if wait] == [True, True]


@pytest.mark.parametrize(("retry_after", "seconds"), [("45000", 45), ("45", 45)])
def test_black_light_is_waited_out(fetch, offices, waits, retry_after, seconds):
    black = {"X-Throttling-Control": "busy (retrieval=black:0)", "Retry-After": retry_after}
    offices.ops.faults[BIBLIO] = [(403, black, b"")]
    assert (fetch("EP2400812A1", "--no-drawings").status, seconds in waits) == (0, True)


def test_keys_reach_only_their_own_hosts_and_no_message(fetch, offices, monkeypatch):
    offices.ops.faults[BIBLIO] = [(302, {"Location": f"{offices.uspto.files.url}/elsewhere"}, b"")]
    fetch("US11646472", "EP2400812A1", "EP3383757B1")
    others = [*offices.uspto.files.asked(""), *offices.epo.asked("")]
    assert {(headers["X-API-KEY"], headers["Authorization"]) for headers in others} == {(None, None)}
    assert {headers["X-API-KEY"] for headers in offices.ops.asked("")} == {None}
    for secret in ("wr0ng", "wr0ng\nsecond line"):
        monkeypatch.setenv("CLAIMRANK_OPS_SECRET", secret)
        done = fetch("JP2003213001")
        assert (done.status != 0, "wr0ng" in done.out + done.err) == (True, False)


def test_mirror_stands_for_the_office_also_in_the_links_of_its_answers(
    fetch, offices, monkeypatch, no_ops_key
):
    # The recorded answer links to the portal itself, whose part the mock of the CPC site plays here.
    portal, mirror = offices.cpc, offices.uspto
    monkeypatch.setattr(uspto, "URL", portal.url)
    monkeypatch.delenv("CLAIMRANK_USPTO_URL")
    mirror.searches = {
        q: answer.replace(mirror.url.encode(), portal.url.encode()) for q, answer in mirror.searches.items()
    }
    assert (fetch("US11646472", "--url", mirror.url).status, portal.requests) == (0, [])
