"""A mark is the same from the command, the page and a program, and hides nothing that was not shown."""

import httpx
import pytest

from indexer.errors import StoreUnavailableError
from indexer.records.patent import Patent
from plugin_api.api.matters import Change
from plugin_api.matters import editing, entries
from tests.fixtures.matters import Caller

SHOWN, RELATIVE, TOO_LATE, OTHER, NEW = (f"US700000{number}B2" for number in range(1, 6))


def record(id, published="2010-01-05", abstract="A valve.", **fields):
    return Patent(id=id, title=f"Title of {id}", abstract=abstract, published=published, **fields)


@pytest.fixture
def searcher(searcher_for, tmp_path, matters_folder):
    searcher = searcher_for(tmp_path / "store")
    family = [record(SHOWN, family="7"), record(RELATIVE, family="7")]
    others = [
        record(TOO_LATE, "2024-01-02", filed="2022-01-03", family="7"),
        record(OTHER, abstract="An oven."),
    ]
    searcher.open_store(create=True).write([*family, *others])
    return searcher


@pytest.fixture
def searched(searcher, serve):
    """Starts a matter with a watched search, whose one hit stands for one relative."""
    with httpx.Client(base_url=serve(searcher), timeout=120) as http:

        def start():
            tab = Caller(http, entries.start({}))
            [hit] = tab.search(query="valve", before="2020-01-01")["hits"]
            assert (hit["id"], [member["id"] for member in hit["family"]]) == (SHOWN, [RELATIVE])
            tab.set({("watched", "S1"): True})
            return tab

        yield start


def of_kinds(tab, *kinds):
    return {key: value for key, value in tab.values().items() if key[0] in kinds}


def test_the_command_and_the_route_give_the_same_entries(searched, searcher, on_examples):
    by_command, by_route = searched(), searched()
    searcher.store.write([record(NEW)])
    for tab in (by_command, by_route):
        tab.ask("watch")
        assert of_kinds(tab, "new")

    command = ("matters", "mark", by_command.id, "--as", "seen", "--store", searcher.settings.store)
    assert on_examples(*command, SHOWN, "US 7,000,004", NEW) == (0, "", "")
    by_route.set({("mark", id): {"mark": "seen"} for id in (SHOWN, OTHER, NEW)})
    expected = {
        ("mark", id): {"mark": "seen", "family": family, "title": f"Title of {id}"}
        for id, family in {SHOWN: [RELATIVE], OTHER: [], NEW: []}.items()
    }
    assert of_kinds(by_command, "mark", "new") == of_kinds(by_route, "mark", "new") == expected


def test_a_mark_neither_holds_nor_dismisses_a_relative_that_came_later(searched, searcher):
    tab = searched()
    searcher.store.write([record(NEW, family="7")])
    tab.ask("watch")
    assert tab.change(["mark", SHOWN], {"mark": "seen"})["value"]["family"] == [RELATIVE]
    assert list(of_kinds(tab, "new")) == [("new", "S1", NEW)]


def test_what_a_caller_gives_stays_through_later_marks_and_a_resend_is_harmless(searched):
    tab = searched()
    given = {"family": [], "title": "On paper"}
    base = tab.change(["mark", SHOWN], {"mark": "relevant", **given})["revision"]
    first, again = (tab.change(["mark", SHOWN], {"mark": "seen"}, base) for _ in range(2))
    assert first == again
    assert (first["status"], first["value"]) == ("saved", {"mark": "seen", **given})


def test_marking_works_without_the_store(searched):
    def unavailable():
        raise StoreUnavailableError("The cluster does not answer.")

    tab = searched()
    [outcome] = editing.change(tab.id, [Change(key=("mark", OTHER), value={"mark": "seen"})], unavailable)
    assert outcome.status == "saved"
    editing.mark(tab.id, [OTHER, SHOWN], "relevant", unavailable)
    assert [mark["mark"] for mark in of_kinds(tab, "mark").values()] == ["relevant"] * 2


def test_a_marked_document_that_left_the_store_keeps_its_title(searched, searcher):
    tab = searched()
    editing.mark(tab.id, [OTHER], "relevant", searcher.open_store)
    searcher.store.delete([OTHER])
    editing.mark(tab.id, [OTHER], "seen", searcher.open_store)
    assert tab.values()["mark", OTHER] == {"mark": "seen", "family": [], "title": f"Title of {OTHER}"}


def test_a_document_that_the_matter_has_not_shown_gets_its_relatives_from_the_store(searcher):
    matter = entries.start({})
    editing.mark(matter, [SHOWN], "relevant", searcher.open_store)
    [mark] = entries.read(matter).entries
    assert sorted(mark.value["family"]) == [RELATIVE, TOO_LATE]


def test_giving_a_category_leaves_a_mark_in_its_place(searcher):
    matter = entries.start({})
    editing.mark(matter, [SHOWN, OTHER], "relevant", searcher.open_store)
    editing.mark(matter, [SHOWN], "relevant", searcher.open_store, category="X")
    assert [entry.key[1] for entry in entries.read(matter).entries if entry.key[0] == "mark"] == [
        SHOWN,
        OTHER,
    ]
