"""In a real Chromium: drawings, and publications that the store lacks."""

import zipfile

from playwright.sync_api import expect

from indexer.records.patent import Patent
from plugin_api.records import index_stream

KEY = "a-key-of-some-length"


def test_a_real_pdfs_sheets_are_read_beside_its_text_and_one_is_printed(
    open_tab, data, serve, searcher_for, tmp_path
):
    searcher = searcher_for(tmp_path / "store")
    with (data / "offices/us-pdf/US8399646B2.pdf").open("rb") as file:
        index_stream(searcher, file, replace=False, vectors=False)
    tab = open_tab(serve(searcher, api_key=KEY))
    tab.sign_in(KEY)
    tab.search("S1", claim="An antibody that binds to PCSK9.")
    expect(tab.locator(".hit img")).to_be_visible()

    reader = tab.read("US8399646B2")
    reader.get_by_role("link", name="FIG. 3", exact=True).first.click()
    sheet = reader.get_by_role("img", name="Drawing sheet 3 of US8399646B2")
    upright, text = sheet.bounding_box(), reader.locator("article").bounding_box()
    assert upright["x"] >= text["x"] + text["width"]
    assert upright["height"] > upright["width"]
    tab.press("Zoom in")
    assert sheet.bounding_box()["width"] > 1.4 * upright["width"]
    tab.keyboard.press("t")
    assert sheet.bounding_box()["width"] > sheet.bounding_box()["height"]

    tab.press("Cite this sheet")
    tab.press("Cite")
    tab.view("Chart")
    expect(tab.locator(".finding")).to_contain_text("FIG. 3")
    tab.view("Report")
    with zipfile.ZipFile(tab.download("Word report").path()) as report:
        assert sum(name.startswith("word/media/") for name in report.namelist()) == 1


def test_a_number_that_the_store_lacks_is_fetched_at_a_click_and_searched(open_tab, offices, serve):
    offices.ops.publish("US.2003060222.A1")
    tab = open_tab(serve(allow_fetch=True))
    tab.get_by_label("Patent number").check()
    tab.fill_in(patent="EP2400812A1")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("offices learn which numbers")
    assert offices.requests == []
    tab.press("Get EP2400812A1")
    tab.start_matter()
    tab.await_search("S1")

    tab.locator(".subject > summary").click()
    tab.press("Cites")
    tab.await_search("S2")
    tab.press("Get US20030060222A1")
    tab.press("Search again")
    tab.await_search("S3")
    assert len(tab.hit_ids()) == 1


def test_the_text_of_a_record_that_has_only_an_abstract_is_fetched_from_the_reader(
    open_tab, offices, serve, searcher_for, tmp_path
):
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write([Patent(id="EP2400812A1", abstract="A Bluetooth network.")])
    tab = open_tab(serve(searcher, allow_fetch=True))
    tab.search("S1", keywords="bluetooth")
    reader = tab.read("EP2400812A1")
    tab.press("Get the full text")
    expect(reader.locator("article")).to_contain_text("The invention relates to")


def test_a_server_that_may_not_fetch_offers_nothing(tab):
    tab.get_by_label("Patent number").check()
    tab.fill_in(patent="EP2400812A1")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("not in the store")
    expect(tab.get_by_role("alert").get_by_role("button")).to_have_count(0)
