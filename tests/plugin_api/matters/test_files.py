"""Saving a matter to a file, and opening one of any format."""

import json
from pathlib import Path

import pytest

from tests.fixtures.matters import Caller

FIRST_FORMAT = Path(__file__).with_name("first_format.json")
"""Taken from Chromium's local storage at commit ce28abd, after work on two clients' claims."""


@pytest.fixture
def first_format():
    return json.loads(FIRST_FORMAT.read_text("utf-8"))


def opened(http, content):
    reply = http.post("/v1/matters/open", json=content)
    assert reply.status_code == 200, reply.text
    return Caller(http, reply.json()["matter"])


def test_a_saved_matter_opens_whole_under_a_new_id(matter):
    found = matter.search(query="wax")
    matter.set({"notes": "Ünïcode 蓄电池", ("watched", "S1"): True, ("page", "depth"): {"a": [1.5, False]}})
    saved = matter.post("save")
    assert 'filename="K-17-Cold-plate-matter-' in saved.headers["content-disposition"]
    assert matter.id not in saved.text
    copy = opened(matter.http, saved.json())
    assert copy.id != matter.id
    assert copy.values() == matter.values()
    assert copy.ask("result", search="S1") == found
    assert copy.search(query="S1 AND valve")["search"] == "S2"


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        ({"hits": []}, "not a matter"),
        ({"format": "claimrank matter", "version": 5}, "later claimrank"),
        ({"format": "claimrank matter", "version": 2}, "damaged"),
        (
            {"format": "claimrank matter", "version": 2, "entries": [[["name"], "A"], [["mark", "B"], 1]]},
            "entry 2",
        ),
        ({"version": 1, "form": {}, "reviews": {"not json": {}}}, "damaged"),
    ],
)
def test_a_bad_file_is_refused_and_leaves_no_matter(matters_http, matters_folder, content, reason):
    reply = matters_http.post("/v1/matters/open", json=content)
    assert (reply.status_code, reason in reply.text) == (422, True)
    assert not list(matters_folder.iterdir())


def test_the_browsers_matter_comes_over_with_every_finding_in_its_cell(matters_http, first_format):
    matter = opened(matters_http, first_format)
    values = matter.values()
    assert (values["before",], values["page", "query"]) == ("2021-06-01", "wax OR valve")
    assert values["mark", "XX2016000101A1"]["family"] == ["XX9000101B2"]
    answer = matter.ask("chart", build=2)
    chart = answer["chart"]
    assert [element["text"] for element in chart["elements"]] == first_format["split"]["elements"]
    assert answer["changed_splits"] == []
    wax, anticipatory = chart["documents"]
    assert (wax["category"], wax["comment"]) == ("X", "Closest art")
    first, *_, last = (cell["review"] for cell in anticipatory["cells"])
    assert (first["verdict"], first["comment"]) == ("disclosed", "=Checked against FIG. 2")
    assert (last["verdict"], last["citations"][0]["location"]) == (
        "partly disclosed",
        "column 3, lines 10–24",
    )
    assert first["citations"][0]["check"] == "unchecked"
    assert [["first_format"], first_format] in matter.ask("save")["entries"]
    assert matter.search(query="S2")["matched"] >= len(first_format["result"]["hits"])


def test_another_clients_work_in_the_browsers_matter_is_kept_but_not_exported(matters_http, first_format):
    matter = opened(matters_http, first_format)
    assert "Other client: only background" in matter.values()["notes",]
    assert matter.ask("chart")["unplaced"] == [["XX8000104B1", "a zirconium baffle in the coolant."]]
    for format in ("html", "csv", "marks", "searches"):
        exported = matter.export(format)
        assert b"zirconium" not in exported
        assert b"Other client" not in exported
    assert b"zirconium" in matter.post("export", format="html", unplaced="print").content


def test_findings_on_the_earlier_automatic_split_keep_their_rows(matters_http, first_format):
    chart = opened(matters_http, first_format | {"split": None}).ask("chart")["chart"]
    assert [e["text"] for e in chart["elements"]] == [e["text"] for e in first_format["chart"]["elements"]]


def test_a_browsers_matter_that_was_never_used_opens(matters_http):
    assert opened(matters_http, {"version": 1, "form": {"source": "claim"}}).values()["source",] == "claim"
