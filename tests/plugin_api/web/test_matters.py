"""In a real Chromium: each client's work stays apart, and none of it is lost."""

import json
import os
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress

import httpx
from playwright.sync_api import expect

from tests.fixtures.server import until

VALVED = "XX2016000101A1"
EXPORTS = [
    "Word report",
    "Printable page",
    "Chart as Excel",
    "Chart as CSV",
    "Marks as CSV",
    "Searches as CSV",
]
SHARED_WORDS = "A battery pack comprising: a cold plate with coolant channels; and a valve "
CLAIM = SHARED_WORDS + "at the inlet of each channel."


def chart_and_comment(tab, comment):
    tab.press("Relevant", tab.hit(VALVED))
    tab.view("Chart")
    tab.locator(".cell").last.click()
    tab.box("Comment").fill(comment)
    tab.press("Done")


def test_two_tabs_with_two_claims_from_one_field_share_nothing_in_any_export(tab, open_tab, examples_url):
    secrets = {tab: "zirconia", open_tab(examples_url, beside=tab): "hafnium"}
    for each, secret in secrets.items():
        each.search("S1", claim=f"{SHARED_WORDS}made of {secret}.", keywords=f"valve OR {secret}")
    for each, secret in secrets.items():
        chart_and_comment(each, f"Remark on {secret}")
        each.view("Report")
        each.box(f"Comment on {VALVED}").fill(f"Comment on {secret}")

    for each, secret in secrets.items():
        (other,) = set(secrets.values()) - {secret}
        texts = [each.exported_text(name) for name in EXPORTS]
        each.view("Matter")
        texts.append(each.exported_text("Save to a file"))
        assert all(secret in text and other not in text for text in texts)
        assert secret not in each.url + each.stored_in_browser().replace(f"valve OR {secret}", "")


def test_two_tabs_on_one_matter_lose_no_edit(tab, open_tab):
    tab.search("S1", claim=CLAIM)
    other = open_tab(tab.url)
    other.press("Y", other.hit(VALVED))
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
    other.box("Private notes").fill("Written offline.")
    other.box("Matter name").fill("Cold plate")
    expect(other.locator(".banners")).to_contain_text("kept in this tab")
    tab.box("Private notes").fill("Written online.")
    tab.await_saved()
    other.context.set_offline(False)
    other.reload()
    expect(other.locator(".version p")).to_have_text(["Written offline.", "Written online."])
    other.press("Keep both")
    other.await_saved()

    tab.reload()
    expect(tab.box("Private notes")).to_have_value("Written online.\nWritten offline.")
    expect(tab.box("Matter name")).to_have_value("Cold plate")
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
        assert [tab.box(label).input_value() for label in ("Claim", "Before", "Keywords")] == [
            CLAIM,
            "2019-12-02",
            "valve",
        ]


def test_another_claim_starts_clean_in_a_new_matter_and_leaves_the_first_as_it_was(tab):
    tab.search("S1", claim=CLAIM, before="2019-12-02")
    tab.press("Relevant", tab.hit(VALVED))
    tab.search("S2", claim=CLAIM.replace("inlet", "outlet"))  # a correction, so no question
    tab.get_by_label("Patent number").check()
    expect(tab.box("Before")).to_have_value("")
    tab.get_by_label("Claim text").check()
    expect(tab.box("Before")).to_have_value("2019-12-02")

    tab.fill_in(claim="An allotment irrigated at night by a forecast.")
    tab.keyboard.press("Control+Enter")
    tab.press("Start a new matter")
    tab.await_search("S1")
    expect(tab.box("Before")).to_have_value("")
    expect(tab.locator(".hit.relevant")).to_have_count(0)

    tab.view("Matter")
    tab.get_by_role("link", name="Unnamed matter").click()
    expect(tab.box("Claim")).to_have_value(CLAIM.replace("inlet", "outlet"))
    tab.view("Matter")
    assert "allotment" not in tab.exported_text("Save to a file")


def test_a_matter_is_renamed_saved_deleted_and_opened_again(tab, open_tab, matters_folder):
    tab.fill_in(claim=CLAIM)
    tab.view("Matter")
    tab.box("Matter name").fill("Kühlplatte")
    file = tab.download("Save to a file")
    assert "Kühlplatte" in file.suggested_filename
    other = open_tab(tab.url, beside=tab)
    expect(other.box("Matter name")).to_have_value("Kühlplatte")

    tab.press("Delete this matter")
    tab.press("Delete for good")
    expect(tab.box("Claim")).to_have_value("")
    other.catch_up()
    expect(other.locator("main")).to_contain_text("not on the server")
    assert list(matters_folder.glob("*.sqlite3")) == []
    assert "Kühlplatte" not in tab.stored_in_browser()

    tab.view("Matter")
    with tab.expect_file_chooser() as chooser:
        tab.press("Open from a file")
    chooser.value.set_files(file.path())
    expect(tab.box("Claim")).to_have_value(CLAIM)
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
    expect(tab.box("Claim")).to_have_value(CLAIM)
    expect(tab.box("Keywords")).to_have_value("wax")
    tab.await_saved()
    assert CLAIM not in tab.stored_in_browser()
    tab.view("Report")
    expect(tab.locator(".documents")).to_contain_text(VALVED)
