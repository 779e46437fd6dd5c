"""In a real Chromium: the chart, and the user's findings in it."""

import re

from playwright.sync_api import expect

from indexer.claims.sets import first_independent
from indexer.records.patent import Patent
from plugin_api.matters import files
from tests.fixtures.loading import read_path
from tests.fixtures.matters import SECOND_FORMAT

VALVED, ROUTED, SEARCHED = "XX2016000101A1", "XX2018000102A1", "XX9000115B2"
ADDS_1F = re.compile(r"adds [^.]*1f")


def add_documents(tab, *ids):
    tab.view("Chart")
    tab.start_matter()
    for id in ids:
        tab.press("Add a document")
        tab.keyboard.type(id)
        tab.keyboard.press("Enter")
        tab.locator(".grid thead", has_text=id).wait_for()
    tab.await_chart()


def cell(tab, element, column=0):
    return tab.locator("tr.element", has=tab.locator("th", has_text=element)).locator(".cell").nth(column)


def test_a_real_patents_claim_becomes_a_report_with_the_users_findings(
    open_tab, data, serve, searcher_for, tmp_path
):
    patents = list(read_path(data / "formats/uspto-grant-v4/ipg130416.small.xml"))
    own = next(patent for patent in patents if patent.id == "US8420054B2")
    searcher = searcher_for(tmp_path / "store")
    searcher.open_store(create=True).write([own])
    tab = open_tab(serve(searcher))
    tab.search("S1", claim=first_independent(own.claims).text, before="2014-01-01", keywords="histamine")
    tab.categorise(own.id, "X")
    tab.press("Chart 1 relevant")

    tab.locator(".cell.found").first.dblclick()
    expect(tab.get_by_label("No verdict")).to_be_checked()
    tab.get_by_label("Disclosed", exact=True).check()
    tab.press("Type a citation")
    tab.box("Where it stands").fill("column 3, lines 10-24")
    tab.press("Cite this passage")
    tab.press("Open the full text")
    tab.locator(".reader [data-place=Abstract]").select_text()
    tab.press("Cite the selection")
    expect(tab.box("Passage").last).to_have_value(own.abstract)
    tab.box("Comment").fill("=Checked against FIG. 2")
    tab.reload()
    expect(tab.locator(".finding .quote")).to_have_count(3)

    tab.locator(".cell", has=tab.locator(".finding")).click()
    tab.get_by_label("Not disclosed").check()
    tab.box("Comment").fill("A slip")
    tab.press("Cancel")
    expect(tab.locator(".finding")).to_contain_text("You: disclosed")
    tab.press("Go to the report")
    report = tab.exported_text("Printable page")
    assert all(part in report for part in ("column 3, lines 10-24", "=Checked against FIG. 2", "histamine"))
    assert "A slip" not in report


def test_splits_and_findings_outlast_a_reworded_claim(tab, example_claim):
    claims = (
        f"1. {example_claim}\n2. The pack of claim 1, wherein a spring opens each valve and a pin locks it."
    )
    tab.fill_in(claim=claims, claim_number="2", before="2019-12-02")
    add_documents(tab, VALVED, ROUTED)
    expect(tab.locator(".claim-heading")).to_have_text(["Claim 1", "Claim 2 adds to claim 1"])
    tab.press("Edit elements")
    tab.box("Elements of claim 2").fill("a spring that opens\na pin that locks")
    tab.press("Use this split")
    cell(tab, "a pin that locks").wait_for()
    tab.await_chart()
    tab.press("Y", tab.get_by_role("group", name=f"Category of {VALVED}"))
    cell(tab, "a temperature sensor").click()
    tab.get_by_label("Partly").check()
    tab.press("Done")

    tab.view("Search")
    tab.amend(claim=claims.replace("a temperature sensor", "a thermal sensor").replace("a pin", "a bolt"))
    tab.view("Chart")
    tab.press("Keep my split")
    expect(tab.button("Keep my split")).to_have_count(0)
    tab.press("Move")
    expect(cell(tab, "a thermal sensor")).to_contain_text("You: partly disclosed")
    expect(tab.locator("tr.element p").last).to_have_text("a pin that locks")
    expect(tab.locator(".category[aria-pressed=true]")).to_have_text("Y")
    expect(tab.locator("main .notice")).to_have_count(0)


def test_all_independent_claims_are_charted_and_leads_follow_the_verdicts(tab):
    tab.get_by_label("Patent number").check()
    tab.search("S1", patent=SEARCHED, claim_number="all")
    for id in (VALVED, ROUTED):
        tab.press("Relevant", tab.hit(id))
    tab.view("Chart")
    tab.await_chart()
    expect(tab.locator(".claim-heading").nth(2)).to_have_text("Claim 3 adds to claim 2")

    def judge(column, verdict):
        cell(tab, "1f", column).click()
        tab.get_by_label(verdict, exact=True).check()
        tab.keyboard.press("Escape")

    judge(0, "Not disclosed")
    judge(1, "Disclosed")
    expect(tab.locator(".leads")).to_contain_text(ADDS_1F)
    judge(1, "Partly")
    expect(tab.locator(".leads")).not_to_contain_text(ADDS_1F)

    tab.press("Add a document")
    tab.box("Its number").fill(SEARCHED)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("alert")).to_contain_text("the patent whose claim is charted")
    tab.press("Close")
    tab.go_back()
    tab.await_search("S1")


def test_a_quotation_is_dragged_from_the_text_or_else_must_be_declared(tab, example_claim):
    tab.fill_in(claim=example_claim)
    add_documents(tab, VALVED)
    tab.press("P", tab.get_by_role("group", name=f"Category of {VALVED}"))
    cell(tab, "1c").click()
    tab.press("Open the full text")
    paragraph = tab.locator(".reader [data-place=Abstract]")
    abstract = paragraph.inner_text()
    tab.drag_over(paragraph)
    tab.press("Cite the selection")
    expect(tab.box("Passage")).to_have_value(re.compile(r"\w+ \w+"))
    assert f" {tab.box('Passage').input_value()} " in f" {abstract} "
    tab.await_saved()

    tab.box("Passage").click()
    tab.keyboard.press("Control+End")
    tab.keyboard.type(" of solid gold")
    expect(tab.get_by_role("dialog").get_by_role("alert")).to_contain_text(f"does not stand in {VALVED}")
    tab.box("What the passage is").select_option("My own translation")
    tab.await_saved()
    tab.press("Done")
    expect(tab.locator(".leads")).to_contain_text(f"{VALVED} alone")
    tab.press("Go to the report")
    report = tab.exported_text("Word report")
    assert all(part in report for part in ("own translation", "of solid gold", "Category P"))


def test_a_quotation_of_an_earlier_release_is_unchecked_until_it_is_checked(open_tab, examples_url):
    tab = open_tab(f"{examples_url}/#matter={files.restore_from(SECOND_FORMAT)}")
    tab.view("Chart")
    tab.await_chart()
    expect(tab.locator(".finding", has_text="(unchecked)")).to_have_count(2)
    cell(tab, "1b").click()
    tab.press("Check it")
    expect(tab.button("Check it")).to_have_count(0)
    tab.press("Done")
    cell(tab, "1c").click()
    tab.press("Check it")
    expect(tab.get_by_role("alert")).to_contain_text("does not have it")


def test_a_finding_stays_with_its_claim_and_leaves_no_export_unasked(tab):
    claims = "1. A pack comprising: a plate; and a wax valve.\n2. A car comprising: a wheel; and a wax valve."
    tab.fill_in(claim=claims, claim_number="all")
    add_documents(tab, VALVED)
    for label in ("1c", "2c"):
        cell(tab, label).click()
        tab.box("Comment").fill(f"Said of {label}")
        tab.press("Done")
    expect(tab.locator(".cell .finding i")).to_have_text(["Said of 1c", "Said of 2c"])
    tab.press("Edit elements")
    tab.box("Elements of claim 1").fill("A pack comprising:\na plate\nwax\na valve")
    tab.press("Use this split")
    expect(tab.locator(".unplaced")).to_contain_text("Said of 1c")
    expect(tab.locator(".cell .finding i")).to_have_text(["Said of 2c"])

    tab.view("Report")
    for answer, count in (("Print them apart", 1), ("Leave them out", 0)):
        tab.press("Printable page")
        report = tab.exported_text(answer)
        assert (report.count("Said of 1c"), report.count("Said of 2c")) == (count, 1)


def test_a_conflicting_value_is_shown_with_both_values(open_tab, serve, searcher_for, tmp_path):
    searcher = searcher_for(tmp_path / "store")
    text = "The core of the electrode bears a coating of carbon with a thickness of 300 nm."
    searcher.open_store(create=True).write([Patent(id="US7000001B2", title="Electrode", description=text)])
    tab = open_tab(serve(searcher))
    tab.fill_in(
        claim="An electrode comprising: a core; and a coating of carbon with a thickness of 5 to 20 nm."
    )
    add_documents(tab, "US7000001B2")
    conflict = tab.locator(".cell.conflicts")
    expect(conflict.locator(".quote")).to_contain_text("thickness of 300 nm")
    expect(conflict.locator(".cell-note")).to_contain_text("5 to 20 nm")
    expect(conflict.locator(".cell-note")).to_contain_text("300 nm")


def test_marking_and_charting_work_by_keyboard_on_a_phone(open_tab, examples_url, example_claim):
    tab = open_tab(examples_url, width=360)

    def tab_to(text):
        while not tab.evaluate("text => document.activeElement.textContent.startsWith(text)", text):
            tab.keyboard.press("Tab")
            assert next(presses, None) is not None

    presses = iter(range(200))
    tab.search("S1", claim=example_claim)
    for key in "jrjrj":
        tab.keyboard.press(key)
    expect(tab.button("Close")).to_be_in_viewport()
    tab.keyboard.press("Escape")
    expect(tab.locator(".hit h3 button").nth(2)).to_be_focused()

    for view in ("Search", "History", "Report", "Matter", "Chart"):
        tab.view(view)
        assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.await_chart()
    tab_to("Review 1a")
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        tab.keyboard.press(key)
    expect(tab.get_by_role("dialog")).to_contain_text("1b in")
    tab.keyboard.press("Escape")
    expect(cell(tab, "1b", 1)).to_be_focused()
    tab.keyboard.press("ArrowLeft")
    elements = tab.locator("tr.element th").first.bounding_box()
    assert cell(tab, "1b").bounding_box()["x"] >= elements["x"] + elements["width"] - 1


def test_words_that_a_passage_lacks_are_marked_in_the_cell_and_in_the_element(tab):
    tab.fill_in(claim="A pack comprising: a titanium proportional valve at each coolant channel.")
    add_documents(tab, VALVED)
    expect(cell(tab, "titanium").locator("mark.lacking")).to_have_text(["titanium"])
    cell(tab, "titanium").click()
    expect(tab.get_by_role("dialog").locator(".prose mark.lacking")).to_have_text(["titanium"])
