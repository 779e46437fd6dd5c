"""The page in a real Chromium, against a real server."""

import re
import threading

import pytest
from playwright.sync_api import expect

from indexer.claims.sets import first_independent
from indexer.readers import read_path
from indexer.records.patent import Patent
from tests.plugin_api.chart.test_chart import sheets

PATIENCE = 120_000
HOSTILE = '<img src=x onerror="document.title=1"><b>Valve</b>'
VALVED = "XX2016000101A1"


@pytest.fixture
def page(browser):
    """Fails the test on a script error, a breach of the content policy, or a URL with anything in it."""
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, faults, urls = context.new_page(), [], []
        page.set_default_timeout(PATIENCE)
        expect.set_options(timeout=PATIENCE)
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "console",
            lambda message: "Failed to load resource" in message.text or faults.append(message.text),
        )
        page.on("request", lambda request: urls.append(request.url))
        yield page
        assert faults == []
        allowed = r"http://127\.0\.0\.1:\d+/(web/\w+\.\w+|v1/[a-z/]+)?"
        assert [url for url in (*urls, page.url) if not re.fullmatch(allowed, url)] == []


def search(page, claim):
    page.get_by_role("textbox", name="Claim", exact=True).fill(claim)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#hits")).to_have_attribute("aria-busy", "false")


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def download(page, name):
    with page.expect_download() as started:
        press(page, name)
    return started.value.path()


def test_pasted_claim_becomes_a_downloaded_chart_on_real_patents(page, data, serve, searcher_for, tmp_path):
    patents = list(read_path(data / "formats/uspto-grant-v4/ipg130416.small.xml"))
    own = next(patent for patent in patents if patent.id == "US8420054B2")
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write(patents)
    page.goto(serve(searcher))
    page.get_by_label("Before").fill("2014-01-01")
    page.get_by_label("Keywords", exact=False).first.fill("histamine OR absorbent")
    search(page, first_independent(own.claims).text)

    best = page.locator(".hit").first
    expect(best).to_contain_text(own.id)
    expect(best.locator(".badge")).to_have_text("published")
    assert best.locator("mark").count()
    best.locator(".strip").click()
    expect(page.locator("#reader .current").first).to_be_in_viewport()
    page.keyboard.press("Escape")

    press(best, "Relevant")
    press(page, "Chart 1 relevant")
    page.locator(".cell.has-passage").first.click()
    page.get_by_label("Disclosed", exact=True).check()
    press(page, "Cite this passage")
    page.get_by_label("Comment").fill("=Checked against FIG. 2")
    page.reload()
    press(page, "Categorise")
    page.get_by_label("X: alone").check()
    press(page, "Done")
    expect(page.locator(".finding")).to_contain_text("You: disclosed")

    book = sheets(download(page, "Excel").read_bytes())
    head, _, *rows = book["Chart"]
    assert (head[2].split()[0], head[3]) == (own.id, "Category: X")
    ((suggested, confirmed),) = [row[2:4] for row in rows if row[3]]
    assert confirmed == f"disclosed\n{suggested}\nComment: =Checked against FIG. 2"
    assert any(suggested.split("\n", 1)[1] in paragraph.text for paragraph in own.description)
    assert book["Searches run"][1][2] == "histamine OR absorbent"


def test_hostile_title_shows_as_plain_text(page, serve, searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    hostile = Patent(
        id='"><i>__proto__', title=HOSTILE, description=f"A valve {HOSTILE}", applicants=[HOSTILE]
    )
    searcher.open_store(create=True).write([hostile])
    page.goto(serve(searcher))
    search(page, "A valve.")
    expect(page.locator(".hit h3")).to_have_text(HOSTILE)
    press(page, HOSTILE)
    expect(page.locator("#reader article")).to_contain_text(HOSTILE)
    press(page, "Close")
    press(page, "Relevant")
    press(page, "Chart 1 relevant")
    expect(page.locator(".grid .title")).to_have_text(HOSTILE)
    assert (page.title(), page.locator("main img, dialog img").count()) == ("claimrank", 0)


def test_keyword_order_shows_at_once_and_a_cancelled_search_can_be_finished(
    page, serve, examples, monkeypatch
):
    gate, examine = threading.Event(), examples.reranker.examine

    def held(*arguments, **options):
        gate.wait(PATIENCE / 1000)
        return examine(*arguments, **options)

    page.goto(serve(examples))
    monkeypatch.setattr(examples.reranker, "examine", held)
    page.get_by_label("Keywords").first.fill("wax")
    page.get_by_role("textbox", name="Claim", exact=True).fill("A cold plate.")
    page.keyboard.press("Control+Enter")
    expect(page.locator(".hit").first).to_contain_text("Not read")
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Cancel")
    expect(page.locator("#notices")).to_contain_text("did not finish")
    gate.set()
    press(page, "Finish it")
    expect(page.locator("#summary")).to_contain_text("The model read")
    expect(page.locator("#record-count")).to_have_text("1")


def test_marking_works_by_keyboard_on_a_phone_and_survives_a_reload(page, examples_url, example_claim):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(examples_url)
    search(page, example_claim)
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent") == "Relevant":
            break
    page.keyboard.press("Enter")
    expect(page.locator(".hit.relevant .toggle.relevant")).to_be_focused()
    marked = page.locator(".hit.relevant .identity b").inner_text()

    page.reload()
    expect(page.get_by_role("textbox", name="Claim", exact=True)).to_have_value(example_claim)
    expect(page.locator(".hit.relevant")).to_contain_text(marked)
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    press(page, "Search from marked")
    expect(page.locator(".terms")).to_contain_text(f"like {marked}")
    expect(page.locator(".hit.relevant")).to_have_count(0)

    press(page, "New matter")
    press(page, "Erase and start")
    expect(page.locator(".hit")).to_have_count(0)
    assert "battery" not in page.evaluate("JSON.stringify({...localStorage, ...sessionStorage})")


def test_suggested_class_filters_only_once_it_is_clicked(page, examples_url, example_claim):
    page.goto(examples_url)
    search(page, example_claim)
    expect(page.get_by_role("group", name="From the claim").get_by_role("button")).to_have_count(3)
    expect(page.locator("#summary")).to_contain_text("16 documents")
    press(page.get_by_role("group", name="In top hits"), "H01M10/00")
    expect(page.locator(".terms")).to_contain_text("CPC H01M10/00")
    expect(page.locator("#summary")).to_contain_text("13 documents")


def test_edited_split_is_charted_and_an_unrelated_claim_stays_out_of_the_export(page, examples_url):
    page.goto(examples_url)
    search(page, "An orchard irrigated at night.")
    search(page, "A pack with a return spring and a rotary plug.")
    page.get_by_role("button", name="Claim chart").click()
    press(page, "Add a document")
    page.get_by_label("Its number").fill(VALVED)
    page.keyboard.press("Enter")
    expect(page.locator(".grid tbody tr")).to_have_count(1)
    press(page, "Edit elements")
    page.get_by_role("textbox", name="Elements").fill("a return spring\na rotary plug")
    press(page, "Use this split")
    expect(page.locator(".grid tbody th p")).to_have_text(["a return spring", "a rotary plug"])
    assert "orchard" not in download(page, "Printable page").read_text()

    press(page, "See the record")
    page.get_by_label("Export search 1").check()
    page.get_by_role("button", name="Claim chart").click()
    assert "orchard" in download(page, "CSV").read_text()


def test_empty_and_error_states_say_what_to_do(page, serve, examples):
    page.goto(serve())
    expect(page.locator("#results")).to_contain_text("Paste a claim")
    search(page, "A valve.")
    expect(page.locator("#notices")).to_contain_text("claimrank index")

    page.goto(serve(examples, api_key="a-key-of-some-length"))
    page.get_by_label("Keywords").first.fill("zeppelin")
    page.keyboard.press("Enter")
    page.get_by_label("API key").fill("a-key-of-some-length")
    page.keyboard.press("Enter")
    expect(page.locator("#results")).to_contain_text("Remove a keyword")
