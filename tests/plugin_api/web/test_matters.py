"""In a real Chromium: no work in a matter is lost."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
import pytest
from playwright.sync_api import expect

from tests.fixtures.server import until

VALVED = "XX2016000101A1"
CLAIM = "A battery pack comprising: a cold plate with coolant channels; and a valve at each inlet."
ROUTED = "XX2018000102A1"


def chart_and_comment(tab, comment):
    tab.press("Relevant", tab.hit(VALVED))
    tab.view("Chart")
    tab.locator(".cell").last.click()
    tab.box("Comment").fill(comment)
    tab.press("Done")


def test_two_tabs_on_one_matter_lose_no_edit(tab, open_tab):
    tab.search("S1", claim=CLAIM)
    other = open_tab(tab.url)
    other.categorise(VALVED, "Y")
    other.view("Matter")

    # One types while the other searches and marks.
    tab.fill_in(keywords="wax")
    tab.keyboard.press("Enter")
    other.box("Private notes").press_sequentially("Ask about the valve.")
    tab.await_search("S2")
    tab.press("Seen", tab.hit("XX8000104B1"))
    tab.view("Matter")
    tab.catch_up()
    expect(tab.box("Private notes")).to_have_value("Ask about the valve.")

    # Both change one entry while one of them is cut off from the server.
    other.context.set_offline(True)
    other.box("Private notes").fill("Ask about the valve. Written offline.\nCall on Monday.")
    other.press("Rename")
    other.box("Matter name").fill("Cold plate")
    other.keyboard.press("Enter")
    expect(other.locator(".banners")).to_contain_text("kept in this tab")
    tab.box("Private notes").fill("Written online.\nAsk about the valve.\nCall on Monday.")
    tab.await_saved()
    other.context.set_offline(False)
    other.reload()
    expect(other.locator(".version p")).to_contain_text(["Written offline.", "Written online."])
    other.press("Keep both")
    other.await_saved()

    tab.reload()
    expect(tab.box("Private notes")).to_have_value(
        "Written online.\nAsk about the valve.\nWritten offline.\nCall on Monday."
    )
    expect(tab.locator(".matter-name b")).to_have_text("Cold plate")
    tab.view("Search")
    expect(tab.hit("XX8000104B1")).to_contain_class("seen")
    tab.view("Report")
    expect(tab.button("Y")).to_have_attribute("aria-pressed", "true")


@contextmanager
def server_process(store, port, data_folder):
    """Ends it as `kill -9` does."""
    command = [sys.executable, "-m", "plugin_api", "serve", "--store", store, "--port", str(port)]
    environment = os.environ | {"XDG_DATA_HOME": str(data_folder)}
    url = f"http://127.0.0.1:{port}"

    def is_ready():
        assert process.poll() is None
        with suppress(httpx.TransportError):
            return httpx.get(f"{url}/health").status_code == 200

    with subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL) as process:
        try:
            until(is_ready)
            yield url
        finally:
            process.kill()


def test_a_matter_is_whole_after_the_server_is_killed_and_the_browser_cleared(open_tab, examples, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as free:
        place = examples.settings.store, free.getsockname()[1], tmp_path
    with server_process(*place) as url:
        tab = open_tab(url)
        tab.search("S1", claim=CLAIM, before="2019-12-02", keywords="valve")
        hits = tab.hit_ids()
        tab.press("Edit elements")
        tab.box("Elements of claim 1").fill("a cold plate\na valve at each inlet")
        tab.press("Use this split")
        chart_and_comment(tab, "See figure 2")
        tab.press("X")
        tab.await_saved()
        address = tab.url
        tab.close()

    with server_process(*place):
        tab = open_tab(address)
        expect(tab.locator("tr.element p")).to_have_text(["a cold plate", "a valve at each inlet"])
        expect(tab.locator(".finding")).to_contain_text("See figure 2")
        expect(tab.button("X")).to_have_attribute("aria-pressed", "true")
        tab.view("Search")
        tab.await_search("S1")
        assert tab.hit_ids() == hits
        expect(tab.fixed_claim()).to_have_text(CLAIM)
        expect(tab.locator(".field.fixed")).to_contain_text("2019-12-02")
        expect(tab.box("Keywords")).to_have_value("valve")


@pytest.fixture
def two_tabs(tab, open_tab):
    """Both show the report of one matter. The second has stopped hearing of the first's changes."""
    tab.search("S1", claim=CLAIM)
    tab.press("Relevant", tab.hit(VALVED))
    tab.view("Report")
    tab.box("Summary").fill("Nothing yet.")
    tab.await_saved()
    other = open_tab(tab.url)
    expect(other.locator(".documents")).to_contain_text(VALVED)
    other.context.set_offline(True)
    return tab, other


def come_back(tab):
    tab.context.set_offline(False)
    tab.catch_up()


@pytest.mark.parametrize("first", ["Take out", "Y"])
def test_taking_a_document_out_conflicts_with_work_on_it(two_tabs, first):
    clicks = {"Take out": f"Take out {VALVED}", "Y": "Y"}
    tab, other = two_tabs
    tab.press(clicks.pop(first))
    tab.await_saved()
    other.press(*clicks.values())
    come_back(other)
    expect(other.locator(".conflict")).to_contain_text("Should it be in the report?")
    expect(other.locator("#saving")).to_have_text("Not saved")
    other.press("Keep it in")
    other.await_saved()
    tab.reload()
    expect(tab.button("Y")).to_have_attribute("aria-pressed", "true")


def test_an_edit_conflicts_with_a_cleared_field_and_the_answer_can_be_undone(two_tabs):
    tab, other = two_tabs
    tab.box("Summary").clear()
    tab.await_saved()
    other.box("Summary").press_sequentially(" Read on.")
    come_back(other)
    expect(other.locator(".version p")).to_have_text(["Nothing yet. Read on.", "(nothing)"])
    other.press("Keep theirs")
    expect(other.box("Summary")).to_have_value("")
    other.press("Undo")
    other.press("Keep mine")
    other.await_saved()
    tab.catch_up()
    expect(tab.box("Summary")).to_have_value("Nothing yet. Read on.")


def test_a_double_click_takes_out_one_document_and_each_removal_can_be_undone(tab):
    tab.search("S1", claim=CLAIM)
    for id in (VALVED, ROUTED):
        tab.categorise(id, "X")
    tab.view("Report")
    tab.button(f"Take out {VALVED}").dblclick(delay=30)
    expect(tab.locator(".documents h4 button")).to_have_text([ROUTED])
    tab.press("X")
    tab.press(f"Take out {ROUTED}")
    tab.await_saved()
    tab.press("Undo")
    tab.keyboard.press("Control+z")
    tab.keyboard.press("Control+z")
    tab.await_saved()
    tab.reload()
    expect(tab.locator(".category[aria-pressed=true]")).to_have_text(["X", "X"])


def test_an_amendment_is_saved_once_confirmed_and_leaves_the_earlier_wording(tab):
    tab.search("S1", claim=CLAIM, before="2 Dec 2019")
    tab.press("Amend this claim")
    tab.get_by_label("Patent number").check()
    expect(tab.box("Before")).to_have_value("2019-12-02")
    tab.get_by_label("Claim text").check()
    expect(tab.box("Before")).to_have_value("2019-12-02")
    tab.fill_in(claim=CLAIM.replace("inlet", "outlet"), before="next spring")
    tab.press("Save the amendment")
    expect(tab.get_by_role("alert")).to_contain_text("Before: ")
    tab.press("Close")
    tab.box("Before").fill("2017-01-01")
    tab.keyboard.press("Enter")
    expect(tab.fixed_claim()).to_contain_text("outlet")

    tab.get_by_label("Keywords alone").check()
    tab.search("S2", keywords="valve")
    expect(tab.locator(".as-run")).to_contain_text("Before 2017-01-01")
    tab.press("Without the date")
    tab.await_search("S3")
    expect(tab.locator(".as-run")).to_contain_text("Any date")
    tab.view("Matter")
    expect(tab.locator(".wordings li")).to_contain_text([f"{CLAIM}Before 2019-12-02"])
    tab.press("Erase")
    tab.press("Delete for good")
    expect(tab.locator(".wordings")).to_have_count(0)


def test_a_patent_that_is_amended_to_a_text_keeps_its_filing_date(tab):
    tab.get_by_label("Patent number").check()
    tab.search("S1", patent="XX9000115B2")
    filed = tab.locator(".as-run .terms span").first.inner_text().split()[-1]
    tab.press("Amend this claim")
    tab.get_by_label("Claim text").check()
    expect(tab.get_by_role("dialog")).to_contain_text("no longer leave out XX9000115B2")
    tab.box("Claim").fill(CLAIM)
    tab.press("Save the amendment")
    expect(tab.locator(".field.fixed")).to_contain_text(filed)
    tab.view("Matter")
    tab.press("Restore")
    tab.press("Save the amendment")
    tab.view("Search")
    expect(tab.fixed_claim()).to_have_text("XX9000115B2")


def test_a_matter_is_renamed_saved_deleted_and_opened_again(tab, open_tab, matters_folder):
    tab.search("S1", claim=CLAIM, keywords="wax")
    tab.view("Matter")
    tab.press("Rename")
    tab.box("Matter name").fill("Kühlplatte")
    tab.keyboard.press("Enter")
    file = tab.download("Save to a file")
    assert "Kühlplatte" in file.suggested_filename
    other = open_tab(tab.url, beside=tab)
    expect(other.locator(".matter-name b")).to_have_text("Kühlplatte")
    other.route("**/change", lambda route: route.abort())
    other.box("Private notes").fill("Not saved yet")

    tab.press("Delete this matter")
    tab.press("Delete for good")
    expect(tab.box("Claim")).to_have_value("")
    other.catch_up()
    expect(other.locator("main")).to_contain_text("Not saved yet")
    expect(other.locator("main")).to_contain_text("cannot be opened")
    assert list(matters_folder.glob("*.sqlite3")) == []
    assert [tab.stored_in_browser(), other.stored_in_browser()] == ['{"claimrank.tab.new":"{}"}', "{}"]
    assert "Kühlplatte" not in other.content()

    tab.view("Matter")
    with tab.expect_file_chooser() as chooser:
        tab.press("Open from a file")
    chooser.value.set_files({"name": "list.json", "mimeType": "application/json", "buffer": b"[]"})
    expect(tab.get_by_role("alert")).to_contain_text("list.json is not a matter")
    tab.press("Close")
    with tab.expect_file_chooser() as chooser:
        tab.press("Open from a file")
    chooser.value.set_files(file.path())
    expect(tab.fixed_claim()).to_have_text(CLAIM)
    expect(tab.page).to_have_title("Kühlplatte · claimrank")


def test_the_matter_in_local_storage_is_erased_only_once_it_is_on_the_server(tab):
    old = {
        "version": 1,
        "form": {"source": "claim", "scheme": "cpc", "claim": CLAIM, "query": "wax"},
        "marks": [{"id": VALVED, "mark": "relevant", "family": []}],
    }
    tab.evaluate("old => localStorage.setItem('claimrank.matter', old)", json.dumps(old))
    tab.reload()
    assert json.loads(tab.exported_text("Move it to a file")) == old
    tab.press("Cancel")
    tab.context.set_offline(True)
    tab.press("Move it to the server")
    expect(tab.get_by_role("dialog")).to_contain_text("does not answer")
    assert CLAIM in tab.stored_in_browser()

    tab.context.set_offline(False)
    tab.press("Try again", tab.get_by_role("dialog"))
    expect(tab.fixed_claim()).to_have_text(CLAIM)
    expect(tab.box("Keywords")).to_have_value("wax")
    tab.await_saved()
    assert CLAIM not in tab.stored_in_browser()
    tab.view("Report")
    expect(tab.locator(".documents")).to_contain_text(VALVED)
