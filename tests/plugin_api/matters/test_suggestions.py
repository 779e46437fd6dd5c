"""What an assistant writes is a suggestion, and it cannot touch what is a person's."""

import csv
import io

import httpx
import pytest

from plugin_api.actor import ASSISTANT_HEADER, COMMAND, acting_as
from plugin_api.matters import editing
from tests.fixtures.matters import Caller

DOCUMENT, OTHER = "XX9000115B2", "XX2016000101A1"
CLAIM = "1. A battery pack comprising: a cold plate; and a valve that meters a coolant."
RELEVANT = {"mark": "relevant"}
LABEL = "Assistant's suggestion (unconfirmed):"


@pytest.fixture
def person(start_matter):
    return start_matter(name="Cold plate", claim=CLAIM)


@pytest.fixture
def assistant(person, examples_url):
    with httpx.Client(base_url=examples_url, timeout=120, headers={ASSISTANT_HEADER: "1"}) as http:
        yield Caller(http, person.id)


def entries(caller):
    return {tuple(entry["key"]): entry for entry in caller.ask("read")["entries"]}


def suggested(caller):
    return {key for key, entry in entries(caller).items() if entry["suggested"]}


def refusal(caller, key, value):
    outcome = caller.change(key, value, entries(caller).get(tuple(key), {}).get("revision", 0))
    assert outcome["status"] == "refused", outcome
    return outcome["reason"]


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_person_confirms_a_suggestion_by_saving_it_unchanged(person, assistant):
    first = assistant.change(["category", DOCUMENT], "X")
    assert (first["suggested"], first["by"]) == (True, "(assistant)")
    assert assistant.change(["category", DOCUMENT], "X", first["revision"]) == first
    confirmed = person.change(["category", DOCUMENT], "X", first["revision"])
    assert not confirmed["suggested"]
    assert confirmed["revision"] > first["revision"]
    assert assistant.change(["category", DOCUMENT], "X") == confirmed


def test_a_saved_file_keeps_the_suggestions(person, assistant):
    assistant.set({("mark", DOCUMENT): RELEVANT, "summary": "Not new."})
    copy = person.http.post("/v1/matters/open", json=person.ask("save")).json()["matter"]
    assert suggested(Caller(person.http, copy)) == {("mark", DOCUMENT), ("summary",)}


def test_an_assistant_leaves_alone_what_is_a_persons(person, assistant):
    assistant.set({("mark", DOCUMENT): RELEVANT})
    person.set({("category", DOCUMENT): "A", ("mark", OTHER): {"mark": "seen"}, "notes": "Fee dispute."})
    person.search(query="valve", top=1)
    before = entries(person)
    for key, value in [
        (["category", DOCUMENT], "X"),
        (["category", DOCUMENT], None),
        (["mark", OTHER], RELEVANT),
        (["mark", DOCUMENT], None),  # The person's category would leave the report with it.
        (["claim"], "A hose."),
        (["before"], "1990-01-01"),
        (["source"], "patent"),
        (["split", "1"], {"elements": ["A hose."]}),
        (["search", "S1"], None),
        (["in_report", "S1"], False),
        (["searcher"], "Ann Lee"),
    ]:
        assert refusal(assistant, key, value)
    for route in ("delete", "save", "take", "members", "watch"):
        assert assistant.post(route).status_code == 403
    assert assistant.http.delete(f"/v1/patents/{DOCUMENT}").status_code == 403
    assert "An assistant cannot" in assistant.http.post("/v1/fetch", json={"numbers": []}).text
    assert entries(person) == before
    assert assistant.search("S1", query="valve", top=5)["search"] == "S2"


def test_an_assistant_never_sees_the_private_notes(person, assistant):
    person.set({"notes": "Fee dispute."})
    replies = [assistant.ask("read"), assistant.change(["notes"], "mine"), assistant.change(["notes"], None)]
    assert "dispute" not in str(replies)
    asked = {"words": "dispute", "known": [person.id]}
    assert person.http.post("/v1/matters/list", json=asked).json()["matters"]
    assert not assistant.http.post("/v1/matters/list", json=asked).json()["matters"]


def test_an_assistants_quotation_must_pass_the_check(person, assistant):
    invented = {"passage": "a flux capacitor"}
    assert "does not stand" in refusal(assistant, ["citation", DOCUMENT, "a valve", "1"], invented)
    assert "cannot be checked" in refusal(assistant, ["citation", "US1A", "a valve", "1"], invented)
    for source in ("translation", "drawing"):
        assert refusal(assistant, ["citation", DOCUMENT, "a valve", "1"], invented | {"source": source})


def test_no_export_or_lead_takes_a_suggestion_for_the_searchers_own(person, assistant):
    assistant.search(query="valve")
    assistant.set({("mark", DOCUMENT): RELEVANT})
    unreviewed = person.ask("chart", build=1)
    names = unreviewed["row_names"]
    assistant.set({("verdict", DOCUMENT, name): "not disclosed" for name in names})
    assistant.set({("category", DOCUMENT): "E", "summary": "It is new."})
    assistant.set({("remark", DOCUMENT, names[0]): "Only a tray."})
    chart = person.ask("chart")["chart"]
    assert chart["pairs"] == unreviewed["chart"]["pairs"] != []
    assert all(cell["review"]["suggested"] for cell in chart["documents"][0]["cells"])

    report = person.export("html").decode().replace("&#x27;", "'")
    assert report.count(LABEL) == len(names) + 2
    assert "(assistant)" in report
    assert "NOT DISCLOSED" not in report
    [mark] = rows(person.export("marks"))
    assert (mark["mark"], mark["category"], mark["suggested"]) == ("", "", f"{LABEL}\nrelevant\nCategory E")

    person.set({("verdict", DOCUMENT, names[0]): "not disclosed"})
    first, second, *_ = rows(person.export("csv"))
    assert (first["confirmed_verdict"], first["searcher_comment"]) == ("not disclosed", "")
    assert first["assistant_suggestion"] == f"{LABEL}\nComment: Only a tray."
    assert (second["confirmed_verdict"], second["searcher_category"]) == ("", "")

    with acting_as(COMMAND):
        editing.settle(person.id, [], confirm=True)
    assert "unconfirmed):" not in person.export("html").decode()


def test_rejecting_keeps_the_mark_that_a_persons_work_needs(person, assistant):
    assistant.set({("mark", DOCUMENT): RELEVANT, ("mark", OTHER): RELEVANT, ("comment", DOCUMENT): "Close."})
    person.set({("category", DOCUMENT): "X"})
    assert editing.settle(person.id, [], confirm=False) == 2
    assert suggested(person) == {("mark", DOCUMENT)}


def test_the_command_shows_the_suggestions_and_confirms_those_on_one_document(person, assistant, on_examples):
    assistant.set({("mark", DOCUMENT): RELEVANT, ("category", DOCUMENT): "Y", ("mark", OTHER): RELEVANT})
    assert f"{DOCUMENT} · category: Y" in on_examples("matters", "show", person.id)[1]
    assert on_examples("matters", "confirm", person.id)[0] == 2
    assert on_examples("matters", "confirm", person.id, DOCUMENT)[0] == 0
    assert suggested(person) == {("mark", OTHER)}
