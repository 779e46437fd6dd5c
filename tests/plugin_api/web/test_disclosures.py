"""In a real Chromium: an invention disclosure, and what its chart leaves out."""

import re

import docx
from playwright.sync_api import expect


def put_back(tab, text):
    tab.press("Put back", tab.locator(".omitted li", has_text=text))


def test_a_disclosure_from_a_word_file_is_searched_whole_with_the_users_features(tab, tmp_path):
    document = docx.Document()
    for paragraph in (
        "Invention disclosure",
        "Problem",
        "Today's packs overheat on hills.",
        "Solution",
        "1. Each module has its own coolant valve.",
        "2. We open the valves before the route climbs.",
    ):
        document.add_paragraph(paragraph)
    document.save(tmp_path / "disclosure.docx")
    with tab.expect_file_chooser() as chooser:
        tab.press("Read from a file")
    chooser.value.set_files(tmp_path / "disclosure.docx")
    expect(tab.box("Claim")).not_to_have_value("")
    tab.press("Edit elements")
    tab.start_matter()
    features = tab.box("Features").input_value()
    assert "coolant valve" in features
    assert "overheat" not in features
    tab.box("Features").fill(f"{features}\nA wax element moves each valve.")
    put_back(tab, "overheat")
    expect(tab.box("Features")).to_have_value(re.compile("wax element.*overheat", re.DOTALL))
    tab.keyboard.press("Escape")
    tab.press("Cancel", tab.get_by_role("dialog", name="Discard what you typed?"))
    tab.press("Use these features")
    tab.search("S1")
    searched = tab.locator(".searched-claim summary")
    expect(searched).to_contain_text(re.compile("^Disclosure: .*Problem.*A wax element", re.DOTALL))
    expect(tab.locator("#notices")).not_to_contain_text("differs")


def test_one_click_puts_a_sentence_back_in_the_chart(tab):
    tab.search("S1", claim="Background\nPacks overheat on hills.\nSolution\nEach module has a coolant valve.")
    tab.categorise(tab.hit_ids()[0], "X")
    tab.view("Chart")
    rows = tab.locator("tr.element th")
    expect(rows).to_contain_text(["coolant valve"])
    put_back(tab, "overheat")
    expect(rows).to_contain_text(["coolant valve", "overheat"])
    tab.reload()
    expect(tab.locator(".omitted li p")).to_have_text(["Background", "Solution"])
