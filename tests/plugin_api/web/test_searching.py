"""In a real Chromium: a searcher's routine."""

import threading

from playwright.sync_api import expect

from indexer.records.patent import Patent
from tests.fixtures.loading import read_path
from tests.fixtures.page import PATIENCE
from tests.fixtures.workbench import EXAMPLES

VALVED, GRANTED, SEARCHED = "XX2016000101A1", "XX9000101B2", "XX9000115B2"
HOSTILE = '<img src=x onerror="document.title=1"><b>Valve</b>'


def test_hits_lead_with_their_match_and_show_the_elements_that_they_cover(tab, example_claim):
    tab.search("S1", claim=example_claim, before="2019-12-02")
    expect(tab.locator(".hit .match").first).to_have_text("Close match")
    expect(tab.hit("XX2012000114U").locator(".match")).to_have_text("Not assessed")
    title_only = tab.read("XX2012000114U")
    expect(title_only.locator(".classes")).to_contain_text("H01M10/613")
    expect(title_only.locator(".scores")).to_have_count(0)

    expect(tab.read(VALVED).locator(".reasons")).not_to_be_empty()
    tab.press("Elements covered")
    row = tab.locator(".cover li", has_text="a valve at an inlet")
    expect(row.locator(".status")).to_have_text("Found")
    row.get_by_role("button").click()
    expect(tab.locator(".reader p[aria-current]")).to_contain_text("valve")
    expect(tab.locator(".reader p[aria-current]")).to_be_in_viewport()
    tab.go_back()
    expect(tab.locator(".reader")).to_have_count(0)

    tab.new_matter()
    expect(tab.box("Claim")).to_have_value("")
    tab.search("S1", claim="A shampoo comprising a fatty acid and a controller of dandruff.")
    expect(tab.locator("#notices")).to_contain_text("Nothing close was found")


def test_citations_and_families_are_walked_and_searches_combined(tab):
    tab.search("S1", keywords="ti=anticipatory")
    tab.get_by_label("Cards").check()
    tab.press("Cites", tab.hit(SEARCHED))
    tab.await_search("S2")
    expect(tab.locator(".summary h2")).to_contain_text(f"1 document here, cited in {SEARCHED}")
    expect(tab.hit(GRANTED)).to_contain_text("cited by examiner")
    assert tab.hit_ids() == [GRANTED]
    tab.press("Family", tab.hit(GRANTED))
    tab.await_search("S3")
    assert sorted(tab.hit_ids()) == [VALVED, GRANTED]
    tab.hit(GRANTED).locator("h3 button").dblclick(position={"x": 5, "y": 5})
    tab.press("Cited by", tab.locator(".reader"))
    tab.await_search("S4")
    assert tab.hit_ids() == [SEARCHED]
    tab.go_back()
    tab.await_search("S3")
    tab.press("More like this", tab.hit(VALVED))
    tab.await_search("S5")
    assert tab.hit_ids()
    assert not {VALVED, GRANTED} & set(tab.hit_ids())

    tab.view("History")
    tab.press("Add S3")
    tab.press("NOT S2")
    tab.press("Run")
    tab.await_search("S6")
    assert tab.hit_ids() == [VALVED]


def test_pages_show_each_match_once_and_a_facet_narrows_them(open_tab, serve, searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    pumps = [
        Patent(
            id=f"US{7_000_000 + n}B2",
            title=f"Pump {n}",
            abstract="A pump. " * (1 + n % 7),
            published=f"{1970 + n}-01-01",
            inventors=["Odd Namey" if n % 2 else "Even Namey"],
        )
        for n in range(45)
    ]
    searcher.open_store(create=True).write(pumps)
    tab = open_tab(serve(searcher))
    tab.search("S1", keywords="pump")
    seen = tab.hit_ids()
    for start in (21, 41):
        tab.press("Next page")
        expect(tab.locator(".rank").first).to_have_text(str(start))
        seen += tab.hit_ids()
    assert sorted(seen) == [pump.id for pump in pumps]
    expect(tab.button("Next page")).to_be_disabled()
    expect(tab.locator("#results")).to_be_focused()

    tab.box("Sort").select_option("newest")
    expect(tab.locator(".hit").first).to_contain_text("Pump 44")
    tab.await_search("S1")
    tab.press("Inventor")
    tab.press("Odd Namey 22")
    tab.await_search("S2")
    expect(tab.locator(".summary h2")).to_contain_text("22 documents")
    expect(tab.locator(".hit").first).to_contain_text("Pump 43")
    for site in ("Espacenet", "Google Patents"):
        link = tab.read("US7000043B2").get_by_role("link", name=site)
        assert (link.get_attribute("rel"), "7000043" in link.get_attribute("href")) == ("noreferrer", True)


def test_a_class_is_found_by_its_title_and_a_suggestion_keeps_the_search(scheme, tab):
    tab.press("Find classes")
    tab.box("Words of a title, or a code").fill("heating")
    tab.get_by_role("button", name="H01M10/60 Heating or cooling").click()
    expect(tab.locator(".class-row.below").first).to_contain_text("Types of temperature control")
    tab.press("‹ Back to the classes found")
    expect(tab.locator(".class-row", has_text="H01M10/60 Heating")).to_contain_text("H01M BATTERIES")
    tab.press("Use H01M10/60")
    tab.press("Done")
    expect(tab.locator("form .titled")).to_have_text("H01M10/60 Heating or cooling")
    tab.search("S1")
    assert tab.hit_ids()

    tab.new_matter()
    tab.search("S1", claim="A cold plate with a valve in each coolant channel.")
    tab.press("Relevant", tab.hit(VALVED))
    tab.press("Search from marked")
    tab.await_search("S2")
    tab.press("Broader classes")
    expect(tab.get_by_role("group", name="From the claim")).to_contain_text("H01M BATTERIES")
    tab.press("H01M10/00 Secondary cells", tab.get_by_role("group", name="In top hits"))
    tab.await_search("S3")
    expect(tab.locator(".as-run")).to_contain_text("CPC H01M10/00 (Secondary cells)")
    expect(tab.locator(".as-run")).to_contain_text(VALVED)
    assert not {VALVED, GRANTED} & set(tab.hit_ids())


def test_a_class_from_a_classifier_of_ipc_narrows_by_ipc(tab):
    tab.route("**/classify", lambda route: route.fulfill(json=route.fetch().json() | {"scheme": "ipc"}))
    tab.search("S1", claim="A cold plate with a valve in each coolant channel.")
    tab.press("Broader classes")
    tab.get_by_role("group", name="From the claim").get_by_role("button", name="H01M").click()
    tab.await_search("S2")
    expect(tab.locator(".as-run")).to_contain_text("IPC H01M")


def test_a_cancelled_search_says_so_and_can_be_finished(tab, examples, monkeypatch):
    gate, read = threading.Event(), examples.reranker.read

    def held(*arguments, **options):
        gate.wait(PATIENCE / 1000)
        return read(*arguments, **options)

    monkeypatch.setattr(examples.reranker, "read", held)
    tab.fill_in(keywords="wax", claim="A cold plate.")
    tab.keyboard.press("Control+Enter")
    tab.start_matter()
    expect(tab.locator(".hit .match").first).to_have_text("Not read")
    tab.press("Cancel")
    assert tab.evaluate("document.activeElement.tagName") != "BODY"
    gate.set()
    tab.reload()
    tab.press("Finish it")
    expect(tab.locator(".summary")).to_contain_text("The model read")

    tab.route("**/search/stream", lambda route: None)  # a server that has not answered yet
    tab.amend(claim="An orchard irrigated at night.")
    tab.press("Search", tab.locator(".submit"))
    tab.press("Cancel", tab.locator("#results"))
    expect(tab.locator("#notices")).to_contain_text("cancelled before it had any hits")
    tab.reload()
    expect(tab.locator("#notices")).to_contain_text("differs from the matter's claim")
    expect(tab.locator(".searched-claim summary")).to_contain_text("A cold plate.")


def test_a_watch_shows_a_new_document_until_it_is_dismissed(open_tab, serve, searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    store = searcher.open_store(create=True)
    store.write(list(read_path(EXAMPLES / "patents.jsonl")))
    tab = open_tab(serve(searcher))
    tab.search("S1", keywords="valve* NEAR10 coolant")
    tab.view("History")
    tab.box("Watch S1").check()
    tab.press("Check for new documents")
    expect(tab.locator("main")).to_contain_text("found nothing new")

    store.write(list(read_path(EXAMPLES / "next-week.jsonl")))
    tab.press("Check for new documents")
    expect(tab.locator(".new-hits .identity b")).to_have_text(["XX2024000116A1"])
    tab.reload()
    expect(tab.locator(".masthead")).to_contain_text("1 new")
    for removal in ("Dismiss", "Seen"):
        tab.press(removal)
        expect(tab.locator(".masthead")).not_to_contain_text("1 new")
        tab.await_saved()
        tab.press("Undo")
        tab.await_saved()
        tab.reload()
        expect(tab.locator(".masthead")).to_contain_text("1 new")


def test_a_flood_of_new_hits_is_shown_in_parts_and_dismissed_at_once(open_tab, serve, searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    (store := searcher.open_store(create=True)).write([Patent(id="US1A", title="Kettle")])
    tab = open_tab(serve(searcher))
    tab.search("S1", keywords="kettle")
    tab.view("History")
    tab.box("Watch S1").check()
    store.write([Patent(id=f"US{7_000_000 + n}B2", title="Kettle") for n in range(1200)])
    tab.press("Check for new documents")
    expect(tab.locator(".new-hits li")).to_have_count(50)
    tab.get_by_role("button", name="Show more").click()
    expect(tab.locator(".new-hits li")).to_have_count(100)
    tab.press("Dismiss all")
    tab.await_saved()
    tab.reload()
    expect(tab.box("Watch S1")).to_be_checked()
    expect(tab.locator(".new-hits")).to_have_count(0)


def test_markup_in_a_document_or_a_matter_stays_text(open_tab, serve, searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    texts = {"title": HOSTILE, "description": f"A valve {HOSTILE}", "applicants": [HOSTILE]}
    searcher.open_store(create=True).write([Patent(id='"><i>__proto__', **texts)])
    tab = open_tab(serve(searcher))
    tab.search("S1", claim=f"A valve {HOSTILE}.")
    tab.locator(".hit h3").click()
    expect(tab.locator(".reader article")).to_contain_text(HOSTILE)
    tab.press("Relevant", tab.locator(".reader"))
    tab.press("Close")
    tab.view("Chart")
    expect(tab.locator(".grid .title")).to_have_text(HOSTILE)
    tab.view("Report")
    tab.press("Rename")
    tab.box("Matter name").fill(HOSTILE)
    tab.keyboard.press("Enter")
    expect(tab.locator(".matter-name b")).to_have_text(HOSTILE)
    assert tab.locator("img").count() == 1


def test_errors_use_the_pages_words_and_offer_a_retry_only_where_it_can_work(open_tab, serve, examples):
    tab = open_tab(serve(examples, api_key="a-key-of-some-length"))
    tab.sign_in("a-wrong-key")
    expect(tab.get_by_role("alert")).to_contain_text("does not know the key")
    tab.sign_in("a-key-of-some-length")
    tab.fill_in(keywords="zeppelin", before="the spring")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("Before: ")
    expect(tab.button("Try again")).to_have_count(0)
    tab.press("Close")

    tab.route("**/search/stream", lambda route: route.abort(), times=1)
    tab.fill_in(before="")
    tab.keyboard.press("Enter")
    tab.start_matter()
    tab.press("Try again")
    expect(tab.locator("#results")).to_contain_text("Remove a keyword")
