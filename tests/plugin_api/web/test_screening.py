"""In a real Chromium, by mouse, key and tap: going through many hits, and citing from them."""

import re

import pytest
from playwright.sync_api import expect

from indexer.records.patent import Patent
from plugin_api import Client
from tests.fixtures.server import running

VALVED, GRANTED, SEARCHED = "XX2016000101A1", "XX9000101B2", "XX9000115B2"
PUMPS = [
    Patent(
        id=f"US{7_000_000 + n}B2",
        title=f"Pump {n}",
        abstract=f"A pump with an impeller of kind {n}.",
        published=f"{2000 + n % 3}-01-01",
        applicants=["Acme Motor" if n % 2 else "Acme Motor Works"],
        cpc=["F04D1/00"],
    )
    for n in range(45)
]


@pytest.fixture(scope="module")
def pumps_url(searcher_for, tmp_path_factory):
    searcher = searcher_for(tmp_path_factory.mktemp("pumps") / "store")
    searcher.open_store(create=True).write(PUMPS)
    with running(searcher) as server:
        yield server.url


def press(tab, *keys):
    for key in keys:
        tab.keyboard.press(key)


def without_its_last_line(route):
    reply = route.fetch()
    route.fulfill(response=reply, body="".join(reply.text().splitlines(keepends=True)[:-1]))


def test_one_key_reads_the_next_hit_and_one_marks_it_across_pages(open_tab, pumps_url):
    tab = open_tab(pumps_url)
    tab.search("S1", claim="A pump with an impeller.", before="2010-01-01")
    ids = tab.hit_ids()
    press(tab, "j", "r", "j", "x", "j", "s")
    expect(tab.locator(".reader header")).to_contain_text(ids[3])
    for shown in (tab.locator(".hit").first, tab.locator(".hit").nth(9), tab.fixed_claim()):
        expect(shown).to_be_in_viewport(ratio=1)
    expect(tab.locator(".hit.relevant .identity b")).to_have_text(ids[:2])
    expect(tab.button("Relevant", tab.hit(ids[1]))).to_have_text("X")
    expect(tab.locator(".hit.seen .identity b")).to_have_text([ids[2]])

    press(tab, *"j" * 16)
    tab.route("**/search/stream", without_its_last_line, times=1)
    press(tab, "j")
    expect(tab.locator("#notices [role=alert]")).to_be_visible()
    assert tab.hit_ids() == ids  # and never the next page in its provisional order
    press(tab, "j")
    expect(tab.locator(".hit[aria-current=true] .rank")).to_have_text("21")
    tab.reload()
    expect(tab.locator(".hit[aria-current=true] .rank")).to_have_text("21")
    press(tab, "k")
    expect(tab.locator(".reader header")).to_contain_text(ids[19])
    press(tab, "Escape")
    tab.reload()
    expect(tab.hit(ids[19]).locator("h3 button")).to_be_focused()

    tab.box("Keywords").press_sequentially("rays")
    press(tab, "Enter")
    tab.await_search("S2")
    tab.keyboard.type(" OR spray")
    expect(tab.box("Keywords")).to_have_value("rays OR spray")
    expect(tab.get_by_role("button", name="Chart 2", exact=True)).to_be_visible()


def test_back_restores_the_form_the_list_and_the_place_in_it(open_tab, pumps_url):
    tab = open_tab(pumps_url)
    tab.search("S1", keywords="pump OR impeller")
    tab.press("Applicant")
    tab.press("Acme Motor 45")  # the name also finds Acme Motor Works
    tab.await_search("S2")
    expect(tab.locator(".summary h2")).to_contain_text("45 documents")
    tab.press("Year")
    tab.press("2001 15")
    tab.await_search("S3")
    conditions = tab.get_by_role("group", name="Further conditions").locator(".condition span")
    expect(conditions).to_have_text(["Applicant Acme Motor", "Published in 2001"])
    expect(tab.box("Keywords")).to_have_value("pump OR impeller")
    tab.press("Remove: Published in 2001", tab.locator("#results"))
    tab.await_search("S4")
    expect(tab.locator(".summary h2")).to_contain_text("45 documents")

    tab.press("Next page")
    expect(tab.locator(".rank").first).to_have_text("21")
    tab.box("Keywords").fill("not searched yet")
    sixteenth = tab.hit_ids()[15]
    tab.press("Family", tab.read(sixteenth))
    tab.await_search("S5")
    expect(tab.box("Keywords")).to_have_value("")
    tab.go_back()
    expect(tab.locator(".reader header")).to_contain_text(sixteenth)
    expect(tab.hit(sixteenth)).to_be_in_viewport()
    expect(tab.box("Keywords")).to_have_value("not searched yet")
    expect(conditions).to_have_text(["Applicant Acme Motor"])

    tab.press("Syntax")
    tab.go_back()
    expect(tab.get_by_role("dialog")).to_have_count(0)
    tab.wait_for_url(re.compile(sixteenth))
    tab.reload()
    tab.go_back()
    tab.go_back()  # to a page of which the matter has kept a later one
    expect(tab.locator(".rank").first).to_have_text("1")
    for search in ("S3", "S2", "S1"):
        tab.go_back()
        tab.await_search(search)
    expect(conditions).to_have_count(0)


def test_each_concept_has_its_colour_also_in_combined_searches_and_words_can_be_found(tab):
    tab.search("S1", keywords="valve* OR restrictor*")
    tab.search("S2", keywords='"cold plate" NOT zeppelin')
    tab.search("S3", keywords="S1 AND S2")
    reader = tab.read(VALVED)
    expect(reader.locator(".concept span")).to_have_text(["valve*, restrictor*", "cold plate"])
    colours = {
        reader.locator("mark", has_text=words).first.evaluate("mark => getComputedStyle(mark).background")
        for words in ("valve", "cold plate")
    }
    assert len(colours) == 2

    press(tab, "/")
    tab.keyboard.type("ALUMIN* cold")
    expect(reader.locator(".find")).to_contain_text("1 of 1")
    expect(reader.locator("p[aria-current]")).to_contain_text("aluminium cold plate")
    expect(reader.locator("p[aria-current]")).to_be_in_viewport()
    tab.press("Claims", reader)
    expect(reader.locator("[data-place='Claim 1']")).to_be_in_viewport()
    reader.locator(".classes button").first.click()
    tab.await_search("S4")
    expect(tab.box("Classes")).to_have_value(re.compile("H01M"))


def test_a_paragraph_is_cited_by_mouse_key_or_tap(open_tab, examples_url, example_claim):
    tab = open_tab(examples_url, has_touch=True)
    tab.search("S1", claim=example_claim)
    reader = tab.read(VALVED)
    tab.drag_over(reader.locator("[data-place='[0002]']"))
    tab.press("Cite the selection")
    tab.get_by_label("a temperature sensor").check()
    tab.press("Cite")
    expect(tab.hit(VALVED)).to_contain_class("relevant")

    reader.locator("[data-place='[0003]']").tap()
    tab.button("Cite [0003]").tap()
    tab.button("Cite").tap()
    reader.locator("[data-place='[0003]']").click()
    press(tab, "ArrowDown", "c")
    expect(tab.get_by_label("a temperature sensor")).to_be_focused()
    press(tab, "Enter")
    tab.view("Chart")
    expect(tab.locator(".finding .quote b")).to_have_text(["[0002]", "[0003]", "[0004]"])
    tab.await_saved()


def test_a_tick_adds_another_word_with_or_and_a_fault_is_marked_in_the_keywords(tab):
    tab.fill_in(keywords='wax -battery AND ti all "cold plate"')
    expect(tab.locator(".keywords button")).to_have_text(["wax"])
    tab.fill_in(keywords="ti=valve AND (pump OR coolant) AND cpc=H01M")
    expect(tab.locator(".keywords button")).to_have_text(["valve", "pump", "coolant"])
    for word, expected in [("valve", "ti=(valve OR {}) AND ("), ("coolant", "(pump OR coolant OR {}) AND")]:
        tab.press(f"Other words for {word}")
        offered = tab.locator(".wordings-found label", has_text=re.compile(r"^[a-z]+$")).first
        offered.click()
        assert expected.format(offered.inner_text()) in tab.box("Keywords").input_value().replace('"', "")
        tab.press("Done")

    tab.fill_in(keywords="valve AND (pump OR coolant")
    press(tab, "Enter")
    tab.start_matter()
    expect(tab.locator("form .fault mark")).to_have_text("(")
    expect(tab.locator("form .fault p")).to_have_text("This bracket is never closed.")
    expect(tab.box("Keywords")).to_be_focused()


def test_the_chain_marks_the_date_and_a_watch_says_that_its_date_hides_new_filings(tab):
    tab.get_by_label("Patent number").check()
    tab.search("S1", patent=SEARCHED)
    tab.locator(".subject > summary").click()
    expect(tab.locator(".chain .used")).to_contain_text(SEARCHED)
    tab.view("History")
    tab.box("Watch S1").check()
    tab.press("Check for new documents")
    expect(tab.locator("main")).to_contain_text("hides later filings")


def test_a_server_that_hangs_is_reported_while_the_change_waits(tab):
    tab.search("S1", keywords="valve")
    tab.clock.install()
    held = []
    tab.route("**/matters/change", lambda route: held.append(route))
    with tab.expect_request("**/matters/change"):
        tab.press("Relevant", tab.hit(VALVED))
    tab.route("**/matters/read", lambda route: held.append(route))
    tab.clock.run_for(6000)
    expect(tab.get_by_role("alert")).to_contain_text("slow to answer. Your changes are kept")
    tab.unroute_all(behavior="ignoreErrors")


def test_an_assistants_work_is_a_suggestion_until_a_person_confirms_it(tab, examples_url, example_claim):
    tab.search("S1", claim=example_claim)
    matter = re.search(r"matter=([\w-]+)", tab.url)[1]
    with Client(examples_url, assistant=True) as assistant:
        assistant.matters.mark(matter, [VALVED], mark="relevant", category="X")
    tab.catch_up()
    expect(tab.hit(VALVED)).to_contain_text("suggested")
    tab.view("Report")
    tab.locator(".suggestions summary").click()
    tab.press("Reject all 2")
    tab.await_saved()
    tab.press("Undo")
    tab.await_saved()
    tab.reload()
    expect(tab.locator(".documents h4")).to_contain_text("suggested")
    tab.locator(".suggestions summary").click()
    tab.press("Reject", tab.locator(".suggestions li", has_text="category"))
    tab.view("Search")
    tab.read(VALVED)
    press(tab, "r")
    tab.view("Report")
    tab.await_saved()
    tab.reload()
    expect(tab.locator(".documents")).to_contain_text(VALVED)
    expect(tab.locator(".suggestions, .category[aria-pressed=true]")).to_have_count(0)
