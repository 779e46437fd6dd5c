"""In a real Chromium: people who sign in, and their matters."""

import pytest
from playwright.sync_api import expect

from plugin_api import people
from plugin_api.matters import database, entries

VALVED = "XX2016000101A1"


def test_a_colleague_sees_a_matter_only_as_a_member_and_the_chart_names_them(
    open_tab, examples_url, example_claim
):
    keys = {name: people.add(name) for name in ("ann", "ben")}
    ann = open_tab(examples_url)
    ann.sign_in(keys["ann"])
    ann.fill_in(claim=example_claim)
    ann.view("Chart")
    ann.start_matter("Cold plate", "K-17")
    ann.view("Search")
    ann.search("S1")
    ann.press("Relevant", ann.hit(VALVED))
    ann.await_saved()

    ben = open_tab(ann.url)
    ben.sign_in(keys["ben"])
    expect(ben.locator("main")).to_contain_text("you are not one")
    ann.view("Matter")
    ann.press("Add a member")
    ann.get_by_role("combobox").select_option("ben")
    ann.press("Add")
    ann.button("Remove ben").wait_for()

    ben = open_tab(examples_url)  # on another computer, and without the link
    ben.sign_in(keys["ben"])
    ben.view("Matter")
    ben.box("Find a matter").fill("zeppelin")
    expect(ben.locator("main")).to_contain_text("No matter of yours")
    ben.box("Find a matter").fill("COOLANT k-17")
    expect(ben.locator(".matters li")).to_contain_text(["owner: ann"])
    ben.get_by_role("link", name="Cold plate").click()
    ben.fixed_claim().wait_for()
    ben.view("Chart")
    ben.locator(".cell").last.click()
    ben.get_by_label("Partly").check()
    ben.press("Done")
    ben.await_saved()
    ben.view("Matter")
    expect(ben.button("Delete this matter").or_(ben.button("Add a member"))).to_have_count(0)
    assert "claimrank.matters." not in ben.stored_in_browser()

    ann.view("Chart")
    expect(ann.locator(".finding")).to_contain_text("ben: partly disclosed")
    ann.view("Report")
    assert "ann, ben" in ann.exported_text("Printable page")
    ann.view("Matter")
    ann.press("Remove ben")
    expect(ann.button("Remove ben")).to_have_count(0)
    ben.catch_up()
    expect(ben.locator("main")).to_contain_text("cannot be opened")
    assert "Cold plate" not in ben.content()

    ann.press("Sign out")
    ann.box("API key").wait_for()
    assert (keys["ann"] in ann.stored_in_browser(), "matter=" in ann.url) == (False, False)


def test_a_matter_opens_by_its_link_until_a_person_takes_it(open_tab, serve, examples):
    url, matter = serve(examples, api_key="the-shared-key"), entries.start({"name": "Old job"})
    link = f"{url}/#matter={matter}&view=matter"
    shared, ann = open_tab(link), open_tab(link)
    shared.sign_in("the-shared-key")
    expect(shared.locator(".matter-name b")).to_have_text("Old job")
    ann.sign_in(key := people.add("ann"))
    ann.press("Make it mine")
    ann.press("Make it mine", ann.get_by_role("dialog"))
    expect(ann.get_by_role("list", name="Members")).to_have_text("annowner")

    shared.reload()
    expect(shared.locator("main")).to_contain_text("have not signed in")
    shared.press("Sign in")
    shared.sign_in(key)
    expect(shared.locator(".matter-name b")).to_have_text("Old job")


def test_a_withdrawn_key_hides_the_matter_and_its_unsaved_work_waits_for_the_same_person(
    open_tab, examples_url
):
    key, bens = people.add("ann"), people.add("ben")
    tab = open_tab(f"{examples_url}/#matter={entries.start({'name': 'Cold plate'}, 'ann')}&view=matter")
    tab.sign_in(key)
    tab.box("Private notes").wait_for()

    def type_with_a_withdrawn_key(notes):
        tab.route("**/v1/**", lambda route: route.abort())
        tab.box("Private notes").fill(notes)
        new = people.replace_key("ann")
        tab.unroute("**/v1/**")
        tab.catch_up()
        tab.box("API key").wait_for()
        assert ("Cold plate" in tab.content(), tab.box("Private notes").count()) == (False, 0)
        return new

    tab.sign_in(type_with_a_withdrawn_key("Typed by Ann"))
    tab.await_saved()
    expect(tab.box("Private notes")).to_have_value("Typed by Ann")
    type_with_a_withdrawn_key("Not for Ben")
    tab.sign_in(bens)
    expect(tab.locator(".me span")).to_have_text("ben")
    expect(tab.locator("main")).to_contain_text("you are not one")
    assert "Not for Ben" not in tab.content() + tab.stored_in_browser()


def test_the_list_is_fresh_whenever_it_comes_into_view(open_tab, examples_url):
    tab = open_tab(f"{examples_url}/#view=matter")
    key = people.add("ann")
    tab.reload()
    tab.sign_in(key)
    expect(tab.locator("main")).to_contain_text("no matters yet")
    tab.view("History")
    entries.start({"name": "Cold plate"}, "ann")
    tab.view("Matter")
    expect(tab.locator(".matters")).to_contain_text("Cold plate", timeout=20_000)


def test_a_draft_waits_for_its_person_while_the_tab_has_the_shared_key(open_tab, serve, examples):
    tab = open_tab(serve(examples, api_key="the-shared-key"))
    tab.sign_in(people.add("ann"))
    tab.fill_in(claim="A zirconia valve.")
    key = people.replace_key("ann")
    tab.catch_up()
    tab.sign_in("the-shared-key")
    tab.reload()
    tab.press("Sign in")
    assert tab.box("Claim").count() == 0
    tab.sign_in(key)
    expect(tab.box("Claim")).to_have_value("A zirconia valve.")


@pytest.mark.parametrize("then", ["reload", "search"])
def test_a_draft_does_not_pass_to_the_next_person_whom_the_proxy_names(open_tab, serve, examples, then):
    def name(person):
        tab.set_extra_http_headers({"X-Claimrank-User": person, "X-Claimrank-Proxy-Secret": "secret"})

    tab = open_tab(serve(examples, proxy_secret="secret"))
    name("ann")
    tab.reload()
    tab.fill_in(claim="A zirconia valve.")
    name("ben")
    if then == "reload":
        tab.reload()
    else:
        tab.keyboard.press("Control+Enter")
        tab.press("Start the matter")
    expect(tab.locator(".me")).to_have_text("ben")
    expect(tab.box("Claim")).to_have_value("")
    assert ("zirconia" in tab.stored_in_browser(), database.all_matters()) == (False, [])
