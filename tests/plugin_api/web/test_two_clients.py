"""In a real Chromium, with the mouse and the keys: one client's text never reaches another's matter.

Client A's texts all have "zirconia", and B's have "hafnium". Both claims are from one field.
"""

import itertools

import pytest
from playwright.sync_api import expect

from plugin_api.matters import database, entries

VALVED = "XX2016000101A1"
SHARED_WORDS = "A battery pack comprising: a cold plate with coolant channels; and a valve made of "
A, B = "zirconia", "hafnium"
EXPORTS = [
    "Word report",
    "Printable page",
    "Chart as Excel",
    "Chart as CSV",
    "Marks as CSV",
    "Searches as CSV",
]


def claim(secret):
    return f"{SHARED_WORDS}{secret}."


def paste(tab, target, text):
    """Through the clipboard, over all that the target holds."""
    tab.context.grant_permissions(["clipboard-read", "clipboard-write"])
    tab.evaluate("text => navigator.clipboard.writeText(text)", text)
    target.click()
    tab.keyboard.press("Control+a")
    tab.keyboard.press("Control+v")


def type_into(tab, target, text):
    target.click()
    tab.keyboard.press("Control+a")
    tab.keyboard.type(text)


def on_screen(tab):
    """But for the list of matters, whose job is to name the others."""
    return tab.evaluate(
        """() => {
          const page = document.body.cloneNode(true);
          page.querySelectorAll('.matters').forEach(list => list.remove());
          const typed = [...document.querySelectorAll('input, textarea')].map(box => box.value);
          return [document.title, page.textContent, ...typed].join();
        }"""
    )


def on_disk():
    """For each matter, the secrets among the bytes of its file."""
    files = (path.read_bytes() for path in database.folder().glob("*.sqlite3"))
    return sorted([secret for secret in (A, B) if secret.encode() in file] for file in files)


def work_for(tab, secret, before):
    """From an empty form to a search, with the client's secret in every field."""
    expect(tab.box("Claim")).to_have_value("")
    assert [tab.box(label).input_value() for label in ("Before", "Keywords")] == ["", ""]
    paste(tab, tab.box("Claim"), claim(secret))
    type_into(tab, tab.box("Before"), before)
    type_into(tab, tab.box("Keywords"), f"valve OR {secret}")
    tab.keyboard.press("Enter")
    tab.start_matter(f"Job {secret}", f"Client {secret}")
    tab.await_search("S1")
    tab.await_saved()


def leave_for_new_matter(tab, *, asked):
    with tab.expect_event("load"):
        tab.new_matter()
        if asked:
            tab.press("Discard it")


@pytest.fixture
def in_a(open_tab, examples_url, matters_folder):
    facts = {"name": f"Job {A}", "client": f"Client {A}", "claim": claim(A), "before": "2019-12-02"}
    tab = open_tab(f"{examples_url}/#matter={entries.start(facts)}")
    expect(tab.fixed_claim()).to_have_text(claim(A))
    return tab


def paste_on_the_claim(tab):
    paste(tab, tab.fixed_claim(), claim(B))
    tab.keyboard.type(B)


def paste_as_amendment(tab):
    tab.press("Amend this claim")
    paste(tab, tab.box("Claim"), claim(B))
    type_into(tab, tab.box("Before"), "2023-03-03")


def paste_as_elements(tab):
    tab.press("Edit elements")
    paste(tab, tab.box("Elements of claim 1"), claim(B))
    expect(tab.get_by_role("dialog")).to_contain_text("Not in the matter's own text")


def type_as_name(tab):
    tab.view("Matter")
    tab.press("Rename")
    type_into(tab, tab.box("Matter name"), f"Job {B}")


def cancel(tab):
    if tab.get_by_role("dialog").count():
        tab.press("Cancel")


def escape(tab):
    tab.keyboard.press("Escape")
    if tab.button("Discard").count():
        tab.press("Discard")


def reload(tab):
    tab.reload()
    tab.await_saved()


def cancel_offline(tab):
    tab.context.set_offline(True)
    if tab.button("Save the amendment").count():
        tab.press("Save the amendment")
        tab.press("Close")
        tab.box("Before").wait_for()
    cancel(tab)
    tab.context.set_offline(False)


def test_whatever_is_typed_in_one_matter_and_not_confirmed_stays_out_of_it(in_a):
    tab, address = in_a, in_a.url
    slips, ways_out = (
        (paste_on_the_claim, paste_as_amendment, paste_as_elements, type_as_name),
        (cancel, escape, reload, cancel_offline),
    )
    for slip, way_out in itertools.product(slips, ways_out):
        slip(tab)
        assert B not in tab.stored_in_browser(), slip
        way_out(tab)
        expect(tab.locator("dialog")).to_have_count(0)
        tab.view("Search")
        tab.catch_up()
        tab.await_saved()
        expect(tab.fixed_claim()).to_have_text(claim(A))
        assert (B in on_screen(tab), on_disk(), tab.url) == (False, [[A]], address), (slip, way_out)
    tab.search("S1")
    assert on_disk() == [[A]]
    expect(tab.locator(".as-run")).to_contain_text("Before 2019-12-02")


def search_and_cancel(tab):
    tab.keyboard.press("Control+Enter")
    type_into(tab, tab.box("Matter name"), f"Job {A}")
    tab.press("Cancel")


def chart_and_escape(tab):
    tab.view("Chart")
    tab.box("Matter name").wait_for()
    tab.keyboard.press("Escape")


def search_offline(tab):
    tab.context.set_offline(True)
    tab.keyboard.press("Control+Enter")
    tab.press("Close")
    tab.context.set_offline(False)


def name_it_offline(tab):
    tab.keyboard.press("Control+Enter")
    type_into(tab, tab.box("Matter name"), f"Job {A}")
    tab.context.set_offline(True)
    tab.keyboard.press("Enter")
    tab.press("Close")
    tab.context.set_offline(False)


def test_a_draft_reaches_no_matter_and_a_new_matter_starts_empty(tab):
    for step in (
        search_and_cancel,
        chart_and_escape,
        search_offline,
        name_it_offline,
        lambda tab: tab.reload(),
    ):
        paste(tab, tab.box("Claim"), claim(A))
        type_into(tab, tab.box("Before"), "2019-12-02")
        type_into(tab, tab.box("Keywords"), A)
        step(tab)
        tab.new_matter()
        tab.press("Stay")
        expect(tab.box("Claim")).to_have_value(claim(A))
        leave_for_new_matter(tab, asked=True)
        expect(tab.box("Claim")).to_have_value("")
        assert (A in on_screen(tab) + tab.stored_in_browser(), on_disk()) == (False, []), step
    work_for(tab, B, "2021-01-01")
    assert on_disk() == [[B]]


def test_a_claim_typed_while_the_server_is_down_is_not_in_the_next_matter(tab, examples_url):
    paste(tab, tab.box("Claim"), claim(A))
    tab.context.set_offline(True)
    leave_for_new_matter(tab, asked=True)
    tab.context.set_offline(False)
    tab.goto(examples_url)
    work_for(tab, B, "2021-01-01")
    assert (A in tab.stored_in_browser(), on_disk()) == (False, [[B]])


def test_one_tab_takes_nothing_along_from_one_client_to_the_next_and_back(tab):
    work_for(tab, A, "2019-12-02")
    first = tab.url
    tab.press("Relevant", tab.hit(VALVED))
    tab.press("Edit elements")
    type_into(tab, tab.box("Elements of claim 1"), f"a {A} valve")
    tab.press("Use this split")
    type_into(tab, tab.box("Keywords"), f"{A} plate")
    leave_for_new_matter(tab, asked=False)
    work_for(tab, B, "2021-01-01")
    expect(tab.locator(".hit.relevant")).to_have_count(0)

    for move in (tab.reload, tab.go_back):
        move()
        expect(tab.fixed_claim()).to_have_text(claim(B))
        assert A not in on_screen(tab) + tab.stored_in_browser()
    tab.go_back()
    expect(tab.fixed_claim()).to_have_text(claim(A))
    assert (B in on_screen(tab) + tab.stored_in_browser(), tab.url) == (False, first)
    tab.view("Matter")
    tab.get_by_role("link", name=f"Job {B}").click()
    expect(tab.fixed_claim()).to_have_text(claim(B))
    assert A not in on_screen(tab) + tab.stored_in_browser()
    assert on_disk() == [[B], [A]]


def test_staying_with_unsaved_changes_keeps_the_address_and_leaving_drops_them(in_a, examples_url):
    tab, other = in_a, entries.start({"name": f"Job {B}", "claim": claim(B)})
    tab.evaluate("id => localStorage.setItem(`claimrank.matters.${id}`, '')", other)
    tab.view("Matter")
    address = tab.url
    tab.route("**/change", lambda route: route.abort())
    type_into(tab, tab.box("Private notes"), f"Ask about {A}.")
    tab.get_by_role("link", name=f"Job {B}").click()
    tab.press("Stay")
    assert tab.url == address
    expect(tab.box("Private notes")).to_have_value(f"Ask about {A}.")

    tab.get_by_role("link", name=f"Job {B}").click()
    tab.press("Discard it")
    expect(tab.fixed_claim()).to_have_text(claim(B))
    tab.unroute("**/change")
    tab.catch_up()
    tab.await_saved()
    assert (A in on_screen(tab) + tab.stored_in_browser(), on_disk()) == (False, [[B], [A]])

    paste_as_amendment(tab)
    address = tab.url
    tab.go_back()
    tab.get_by_role("dialog", name="Discard what you typed?").get_by_role("button", name="Cancel").click()
    assert tab.url == address
    expect(tab.box("Before")).to_have_value("2023-03-03")


def test_keywords_that_were_run_in_the_wrong_matter_are_erased_with_their_search(in_a, open_tab):
    tab = in_a
    type_into(tab, tab.box("Keywords"), f"valve OR {B}")
    tab.catch_up()
    tab.await_saved()
    assert on_disk() == [[A]], "typing alone saves nothing"
    tab.keyboard.press("Enter")
    tab.await_search("S1")
    tab.await_saved()
    colleague = open_tab(tab.url)
    colleague.await_search("S1")
    assert on_disk() == [[A, B]]

    tab.view("History")
    tab.box("Watch S1").check()
    tab.press("Delete S1")
    tab.press("Cancel")
    tab.press("Delete S1")
    tab.press("Delete for good")
    expect(tab.locator("main")).to_contain_text("No searches yet")
    tab.view("Search")
    colleague.catch_up()
    for each in (tab, colleague):
        expect(each.box("Keywords")).to_have_value("")
        assert B not in on_screen(each) + each.stored_in_browser()
    assert on_disk() == [[A]]
    tab.search("S2")


def test_two_tabs_of_one_browser_share_nothing_in_any_export(tab, open_tab, examples_url):
    secrets = {tab: A, open_tab(examples_url, beside=tab): B}
    for each, secret in secrets.items():
        each.bring_to_front()
        work_for(each, secret, "2019-12-02")
    for each, secret in secrets.items():
        each.press("Relevant", each.hit(VALVED))
        each.view("Chart")
        each.locator(".cell").last.click()
        type_into(each, each.box("Comment"), f"Remark on {secret}")
        each.press("Done")
        each.view("Report")
        type_into(each, each.box(f"Comment on {VALVED}"), f"Comment on {secret}")

    for each, secret in secrets.items():
        (other,) = set(secrets.values()) - {secret}
        texts = [each.exported_text(name) for name in EXPORTS]
        each.view("Matter")
        texts.append(each.exported_text("Save to a file"))
        assert all(secret in text and other not in text for text in texts)
        assert other not in on_screen(each) + each.stored_in_browser()
        assert secret not in each.url + each.stored_in_browser().replace(f"valve OR {secret}", "")
