"""Changes are saved one by one, and none is lost."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from plugin_api.matters import database


def test_two_tabs_that_change_different_things_lose_nothing(matter):
    def mark(number):
        return matter.change(["mark", f"US{number}B2"], {"mark": "seen"})["status"]

    with ThreadPoolExecutor(8) as pool:
        assert set(pool.map(mark, range(40))) == {"saved"}
    assert sum(key[0] == "mark" for key in matter.values()) == 40


def test_a_change_over_someone_elses_is_refused_until_its_sender_has_seen_theirs(matter):
    base = matter.change(["notes"], "first")["revision"]
    theirs = matter.change(["notes"], "theirs", base)
    for mine in ("mine", None):
        refused = matter.change(["notes"], mine, base)
        assert (refused["status"], refused["value"]) == ("conflict", "theirs")
    assert matter.change(["notes"], "mine", theirs["revision"])["status"] == "saved"
    assert matter.values()["notes",] == "mine"


def test_an_edit_conflicts_with_a_removal_that_its_sender_has_not_seen(matter):
    base = matter.change(["notes"], "first")["revision"]
    removal = matter.change(["notes"], None, base)
    assert matter.change(["notes"], "mine", base)["status"] == "conflict"
    assert matter.change(["notes"], "mine", removal["revision"])["status"] == "saved"
    matter.set({"notes": None})
    assert matter.change(["notes"], "from a tab that was opened since")["status"] == "saved"


@pytest.mark.parametrize("order", [1, -1])
def test_taking_a_document_out_conflicts_with_unseen_work_on_it(matter, order):
    seen = matter.change(["mark", "US1A"], {"mark": "relevant"})["revision"]
    matter.change(["category", "US2A"], "A")
    first, second = [(["mark", "US1A"], None, seen), (["category", "US1A"], "X", 0)][::order]
    assert matter.change(*first, seen=seen)["status"] == "saved"
    outcome = matter.change(*second, seen=seen)
    assert (outcome["status"], outcome["clash"]["key"]) == ("conflict", first[0])
    assert matter.change(*second, seen=outcome["clash"]["revision"])["status"] == "saved"


def test_each_replaced_claim_or_date_is_kept_until_it_is_erased(matter):
    matter.set(
        {"claim": "A zirconia valve.", "before": "2020-01-01", ("split", "1"): {"elements": ["zirconia"]}}
    )
    matter.set({"claim": "A steel valve.", "before": "2019-01-01"})
    assert {key[1]: value for key, value in matter.values().items() if key[0] == "wording"} == {
        "1": {"source": "claim", "text": "A zirconia valve.", "before": "2020-01-01"},
        "2": {"source": "claim", "text": "A steel valve.", "before": "2020-01-01"},
    }
    matter.set({("wording", "1"): None})
    assert b"zirconia" not in database.path_of(matter.id).read_bytes()


def test_a_change_sent_again_after_a_lost_reply_is_no_conflict(matter):
    assert matter.change(["notes"], "typed") == matter.change(["notes"], "typed")


def test_a_tab_learns_what_changed_and_what_was_deleted(matter):
    seen = matter.change(["category", "US1A"], "X")["revision"]
    matter.set({("category", "US1A"): None, "name": "Renamed"})
    changed = matter.ask("read", since=seen)["entries"]
    assert [(e["key"], e["value"]) for e in changed] == [(["category", "US1A"], None), (["name"], "Renamed")]
    assert ("category", "US1A") not in matter.values()


@pytest.mark.parametrize(
    ("key", "value", "reason"),
    [
        (["category", "US1A"], "Z", "'X', 'Y', 'A', 'P' or 'E'"),
        (["verdict", "US1A"], "disclosed", "document, element"),
        (["search", "S1"], {}, "A key starts with"),
        (["members"], None, "A key starts with"),
        (["new", "S1", "US1A"], {}, "A key starts with"),
        (["split", "one"], {"elements": ["a valve"]}, "claim number"),
        (["watched", "S9"], True, "no search S9"),
        (["watched", "nine"], False, "such as S1"),
        (["name"], "n" * 501, "at most 500"),
        (["page", "within"], "n" * 2_000_001, "at most 2 MB"),
    ],
    ids=range(10),
)
def test_a_bad_change_is_refused_with_its_reason_and_holds_up_no_other(matter, key, value, reason):
    changes = [{"key": key, "value": value}, {"key": ["notes"], "value": "kept"}]
    bad, good = matter.ask("change", changes=changes)["outcomes"]
    assert (bad["status"], good["status"]) == ("refused", "saved")
    assert reason in bad["reason"]


def test_a_full_matter_refuses_more_but_can_be_read_and_thinned(matter, monkeypatch):
    matter.set({"notes": "n" * 90_000})
    monkeypatch.setattr(database, "MAX_BYTES", 50_000)
    reply = matter.post("change", changes=[{"key": ["summary"], "value": "s" * 90_000}])
    assert (reply.status_code, "holds at most" in reply.text) == (422, True)
    matter.set({"notes": None})
    assert matter.values() == {("name",): "Cold plate", ("client",): "K-17"}
