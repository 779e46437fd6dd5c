"""`claimrank fetch uspto`, `epo` and `cpc` against mock offices on loopback."""

import json
import shutil

import pytest
from filelock import FileLock

from indexer.offices import connection, epo
from indexer.records.scheme import titles
from tests.fixtures.loading import european, grant, ipcr
from tests.fixtures.scheme import title_list


@pytest.fixture
def portal(empty_offices, command):
    portal = empty_offices.uspto
    portal.fetch = lambda *more: command("fetch", "uspto", "--since", "2013-04-01", "--format", "json", *more)
    portal.publish_week("ipg130326.zip", "2013-03-26", grant(9))
    portal.publish_week(
        "ipg130416.zip",
        "2013-04-16",
        grant(1, front=ipcr("A47J  27/21")) + grant(2, front=ipcr("G06F  16/25")),
    )
    portal.publish_week("ipa130418.zip", "2013-04-18", grant(20130000003), "APPXML")
    return portal


def test_a_field_map_in_the_environment_is_refused(portal, opensearch, monkeypatch):
    monkeypatch.setenv("CLAIMRANK_STORE_FIELDS", "map.toml")
    refused = portal.fetch("--store", f"{opensearch}/claimrank-test-firm")
    assert (refused.status, "only read, never written" in refused.err) == (1, True)


def test_grants_and_applications_are_indexed_and_a_rerun_gets_only_the_new_week(portal):
    assert portal.fetch().json["indexed"] == 3
    portal.publish_week("ipg130423.zip", "2013-04-23", grant(4))
    assert portal.fetch().json["indexed"] == 1
    assert [path for path, _ in portal.files.requests] == [
        "/ipg130416.zip",
        "/ipa130418.zip",
        "/ipg130423.zip",
    ]


def test_key_does_not_follow_the_redirect_to_another_host(portal):
    portal.fetch()
    assert {headers["X-API-KEY"] for headers in portal.asked("")} == {"k3y"}
    assert {headers["X-API-KEY"] for headers in portal.files.asked("")} == {None}


def test_dry_run_gives_files_and_bytes_and_changes_nothing(portal, tmp_path):
    plan = portal.fetch("--dry-run", "--until", "2013-04-17").json
    assert (plan["files"], plan["bytes"]) == (1, len(portal.files.pages["/ipg130416.zip"][2]))
    assert (portal.files.requests, (tmp_path / "store").exists()) == ([], False)


def test_real_listing_gives_each_week_once_with_corrections_and_no_dtds(portal, data):
    listing = json.loads((data / "formats" / "uspto-odp-api" / "PTGRXML-product-listing.json").read_text())
    portal.listed.update(PTGRXML=listing["bulkDataProductBag"][0]["productFileBag"]["fileDataBag"], APPXML=[])
    portal.page_size = 100
    plan = portal.fetch("--dry-run", "--since", "2002-01-01", "--until", "2026-06-02").json
    names = {download["name"] for download in plan["downloads"]}
    assert len(names) == 1301 - 9 - 17
    assert ("ipg260414_r1.zip" in names, "ipg260414.zip" in names) == (True, False)


def test_corrected_file_replaces_the_week_that_was_done(portal, command):
    portal.fetch()
    portal.publish_week("ipg130416_r1.zip", "2013-04-16", grant(1, text="Corrected."))
    assert portal.fetch().json["replaced"] == 1
    assert "Corrected." in command("show", "US1").out


def test_each_class_selection_is_remembered_by_itself(portal):
    first = portal.fetch("--ipc", "A47").json
    assert (first["indexed"], first["skipped"]) == (1, 2)
    assert portal.fetch("--ipc", "A47J27/00", "--dry-run").json["files"] == 0
    assert portal.fetch("--ipc", "G06F1").json["indexed"] == 0
    assert portal.fetch("--cpc", "G06F16/00").json["indexed"] == 1
    assert portal.fetch().json["indexed"] == 1
    assert portal.fetch("--ipc", "H", "--dry-run").json["files"] == 0


def test_store_that_was_emptied_or_removed_is_filled_again(portal, command, tmp_path):
    portal.fetch()
    command("delete", "US1B2", "US2B2", "US20130000003B2")
    assert portal.fetch().json["indexed"] == 3
    shutil.rmtree(tmp_path / "store")
    assert portal.fetch().json["indexed"] == 3


def test_broken_download_resumes_and_the_wait_asked_for_is_kept(portal, monkeypatch):
    waits = []
    monkeypatch.setattr(connection.time, "sleep", waits.append)
    portal.faults["/ipg130416.zip"] = [(429, {"Retry-After": "7"}, b""), (503, {}, b"")]
    portal.files.faults["/ipg130416.zip"] = ["cut"]
    assert portal.fetch().json["indexed"] == 3
    assert 7 in waits
    half = len(portal.files.pages["/ipg130416.zip"][2]) // 2
    assert [headers["Range"] for headers in portal.files.asked("ipg130416")] == [None, f"bytes={half}-"]


@pytest.mark.parametrize("faults", [["cut"] * 5, [(404, {}, b"")], [(200, {}, b"<html>Down</html>")]])
def test_failed_week_does_not_stop_the_others_and_comes_with_the_next_run(portal, faults):
    portal.files.faults["/ipg130416.zip"] = list(faults)
    first = portal.fetch()
    assert (first.status, first.json["indexed"], first.json["failures"][0]["place"]) == (
        1,
        1,
        "ipg130416.zip",
    )
    second = portal.fetch()
    assert (second.status, second.json["indexed"]) == (0, 2)


def test_week_with_a_bad_document_is_reported_and_kept_but_not_downloaded_again(portal, tmp_path):
    portal.publish_week("ipg130423.zip", "2013-04-23", grant(4)[:400] + grant(5))
    done = portal.fetch()
    [kept] = (tmp_path / "data").rglob("*.zip")
    assert (done.status, done.json["indexed"], str(kept) in done.err) == (1, 4, True)
    assert portal.fetch("--dry-run").json["files"] == 0


def test_office_that_limits_the_whole_key_is_left_alone(portal):
    tomorrow = (429, {"Retry-After": "86400"}, b"")
    portal.faults["/ipg130416.zip"] = [tomorrow]
    portal.faults["/datasets/products/PTGRXML"] = [None, None, None, tomorrow]
    assert portal.fetch().status == 1
    assert len(portal.asked(".zip")) == 1


@pytest.mark.parametrize("headers", [{}, {"Retry-After": "9000000"}])
def test_files_whose_allowance_is_spent_do_not_block_later_weeks(portal, headers):
    portal.publish_week("ipg130423.zip", "2013-04-23", grant(4))
    portal.publish_week("ipg130430.zip", "2013-04-30", grant(5))
    for name in ("ipg130416", "ipa130418", "ipg130423"):
        portal.pages[f"/{name}.zip"] = (429, headers, b"")
    done = portal.fetch()
    assert (done.status, done.json["indexed"], done.err.count("20 times a year")) == (1, 1, 3)
    assert portal.fetch("--dry-run").json["files"] == 3


def test_period_with_no_files_is_no_error(portal):
    portal.listed["APPXML"] = []
    assert portal.fetch().json["indexed"] == 2
    portal.listed["PTGRXML"] = []
    done = portal.fetch()
    assert (done.status, done.json["indexed"], "lists nothing" in done.err) == (0, 0, True)


def test_subgroup_keeps_those_below_it_even_after_a_fetch_of_itself_alone(portal, scheme):
    codes = ("H01M  10/60", "H01M  10/613", "H01M  10/44")
    portal.publish_week(
        "ipg130423.zip", "2013-04-23", "".join(grant(4 + n, front=ipcr(c)) for n, c in enumerate(codes))
    )
    assert portal.fetch("--ipc", "H01M10/60/exact").json["indexed"] == 1
    assert portal.fetch("--ipc", "H01M10/60").json["indexed"] == 1
    assert portal.fetch("--ipc", "H01M10/613", "--dry-run").json["files"] == 0
    assert portal.fetch("--ipc", "H01M10/44", "--dry-run").json["files"] == 3


def test_subgroup_without_the_scheme_is_refused_before_any_call(portal):
    done = portal.fetch("--cpc", "H01M10/60")
    assert (done.status, "fetch cpc" in done.err, portal.requests) == (2, True, [])


@pytest.mark.parametrize(
    ("key", "status", "words"), [("", 2, "CLAIMRANK_USPTO_API_KEY"), ("wrong", 1, "API key")]
)
def test_missing_or_wrong_key_gets_one_line(portal, monkeypatch, key, status, words):
    monkeypatch.setenv("CLAIMRANK_USPTO_API_KEY", key)
    done = portal.fetch()
    assert (done.status, words in done.err, done.err.count("\n")) == (status, True, 1)


def test_second_fetch_makes_no_call_while_one_is_running(portal, tmp_path):
    with FileLock(tmp_path / "data" / "claimrank" / "downloads" / "uspto" / "lock"):
        assert "is running" in portal.fetch().err
    assert portal.requests == []


@pytest.fixture
def server(empty_offices, command):
    host = empty_offices.epo
    for xml in (european(9900000, date="20210217"), european(9900001), european(9900002, "B1")):
        host.publish(xml)
    host.fetch = lambda *more: command(
        "fetch", "epo", "--since", "2021-02-20", "--url", host.url, "--format", "json", *more
    )
    return host


def test_european_document_that_failed_is_the_only_one_asked_for_again(server):
    assert server.fetch("--dry-run").json["files"] == 2
    server.faults["/patents/EP9900001NWA1/document.xml"] = [(200, {}, b"<html>Try later</html>")]
    first, second = server.fetch(), server.fetch()
    assert [(done.status, done.json["indexed"]) for done in (first, second)] == [(1, 1), (0, 1)]
    assert len(server.asked("document.xml")) == 3


def test_fair_use_limit_stops_the_run_and_holds_across_runs(server, monkeypatch):
    monkeypatch.setattr(epo, "WEEKLY_BYTES", 10)
    first, second = server.fetch(), server.fetch()
    assert (first.status, first.json["indexed"], "fair-use" in second.err) == (1, 1, True)
    assert len(server.asked("document.xml")) == 1


def test_fetch_goes_on_from_the_first_document_that_is_lacking(server, command):
    def go_on(*more):
        return command("fetch", "epo", "--format", "json", *more)

    assert (go_on().status, server.requests) == (2, [])
    server.faults["/patents/EP9900001NWA1/document.xml"] = [(404, {}, b"")]
    server.publish(european(9900003, date="20210303"))
    assert server.fetch().json["indexed"] == 2
    server.publish(european(9900004, date="20210310"))
    assert go_on().json["indexed"] == 2
    server.requests.clear()
    assert go_on("--cpc", "H01M").json["indexed"] == 0
    assert [path for path, _ in server.requests] == [
        "/publication-dates",
        "/publication-dates/20210310/patents",
    ]


def test_fetch_of_other_classes_does_not_go_on_from_the_last_one(portal, command):
    portal.fetch("--ipc", "A47")
    portal.publish_week(
        "ipg130416_r1.zip", "2013-04-16", grant(1, front=ipcr("A47J  27/21"), text="The kettle sings.")
    )
    assert command("fetch", "uspto", "--ipc", "A47", "--format", "json").json["replaced"] == 1
    refused = command("fetch", "uspto")
    assert (refused.status, "--since" in refused.err) == (2, True)


def test_european_downloads_keep_to_the_speed_that_the_office_allows(server, monkeypatch):
    waits = []
    monkeypatch.setattr(epo, "BYTES_A_SECOND", 1)
    monkeypatch.setattr(connection.time, "sleep", waits.append)
    server.fetch("--no-vectors")
    assert sum(waits) == pytest.approx(
        sum(len(server.pages[path][2]) for path, _ in server.requests), rel=0.05
    )


BLOCKED = (
    200,
    {},
    b"<html><p>We have detected a very high level\n of data flow from your address.</p></html>",
)


@pytest.mark.parametrize("path", ["/publication-dates", "/patents/EP9900001NWA1/document.xml"])
def test_block_page_stops_the_run_at_once(server, path):
    server.faults[path] = [BLOCKED]
    done = server.fetch()
    assert (done.status, "blocked" in done.err, server.requests[-1][0]) == (1, True, path)
    assert server.fetch().json["indexed"] == 2


@pytest.fixture
def cpc_site(empty_offices):
    site, folder = empty_offices.cpc, "/sites/default/files/cpc/bulk"
    names = ["CPCTitleList202308.zip", "CPCSchemeXML202405.zip", "CPCTitleList202401.zip"]
    links = "".join(f'<a href="{folder}/{name}">{name}</a>' for name in names)
    site.pages["/cpcSchemeAndDefinitions/bulk"] = (200, {}, links.encode())
    site.newest = f"{folder}/{names[-1]}"
    site.pages[site.newest] = (200, {}, title_list())
    return site


@pytest.mark.parametrize("page", ["", "/cpcSchemeAndDefinitions/bulk"])
def test_fetch_cpc_loads_the_newest_title_list(cpc_site, command, page):
    assert "202401" in command("fetch", "cpc", "--url", cpc_site.url + page, "--dry-run").out
    assert titles(["H01M10/60"]) == {}
    assert command("fetch", "cpc", "--url", cpc_site.url + page, "--format", "json").json["classes"] == 24
    assert titles(["H01M10/60"]) == {"H01M10/60": "Heating or cooling"}


@pytest.mark.parametrize(
    "body", [b"<html>Moved</html>", title_list()[:-40], title_list({})], ids=["page", "cut", "empty"]
)
def test_damaged_title_list_leaves_the_loaded_scheme(cpc_site, command, scheme, body):
    cpc_site.pages[cpc_site.newest] = (200, {}, body)
    done = command("fetch", "cpc", "--url", cpc_site.url)
    assert (done.status, done.err.count("\n")) == (1, 1)
    assert titles(["H01M10/44"]) == {"H01M10/44": "Charging"}
