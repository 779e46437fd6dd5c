"""A finding belongs to one claim's element, is never lost, and quotes only what the document says."""

import json

import pytest

from plugin_api.matters import files
from tests.fixtures.matters import SECOND_FORMAT, Caller

WAX, VALVE = "XX8000104B1", "a wax valve."
CLAIMS = f"1. A pack comprising: a plate; and {VALVE}\n2. A car comprising: a wheel; and {VALVE}"
SPLIT = {"elements": ["A pack comprising:", "a plate", "wax", "a valve"]}


@pytest.fixture
def repeated(matter):
    matter.set({"claim": CLAIMS, "claim_number": "all", ("mark", WAX): {"mark": "relevant"}})
    return matter


def reviews(matter):
    chart = matter.ask("chart", build=1)["chart"]
    cells = zip(chart["elements"], chart["documents"][0]["cells"], strict=True)
    return {element["label"]: cell["review"] for element, cell in cells if cell["review"]}


def comments(matter):
    return {label: review["comment"] for label, review in reviews(matter).items()}


def test_rows_with_the_same_words_have_findings_of_their_own(repeated):
    names = repeated.ask("chart")["row_names"]
    repeated.set({("remark", WAX, names[2]): "On the pack", ("remark", WAX, names[5]): "On the car"})
    assert comments(repeated) == {"1c": "On the pack", "2c": "On the car"}
    repeated.set({"claim_number": "2"})
    assert comments(repeated) == {"2c": "On the car"}
    assert repeated.ask("chart")["unplaced"] == []


@pytest.mark.parametrize(
    "change", [{("split", "1"): SPLIT}, {"claim": CLAIMS.replace("wax", "brass", 1)}, {"claim_number": "2"}]
)
def test_a_finding_never_passes_to_another_claim_and_leaves_an_export_only_if_asked(repeated, change):
    repeated.set({("remark", WAX, VALVE): "On the pack"})
    repeated.set(change)
    assert (comments(repeated), repeated.ask("chart")["without_cell"]) == ({}, [[WAX, VALVE]])
    for format in ("html", "csv"):
        assert repeated.export(format).count(b"On the pack") == 1
        assert b"On the pack" not in repeated.post("export", format=format, unplaced="leave-out").content
    repeated.set({("split", "1"): None, "claim": CLAIMS, "claim_number": "all"})
    assert comments(repeated) == {"1c": "On the pack"}


def test_a_claim_that_takes_anothers_number_does_not_take_its_findings(repeated):
    names = repeated.ask("chart")["row_names"]
    repeated.set({("remark", WAX, names[2]): "On the pack", ("remark", WAX, names[5]): "On the car"})
    repeated.set({"claim": CLAIMS.replace("A pack", "A cooled pack")})
    assert comments(repeated) == {"1c": "On the pack", "2c": "On the car"}
    repeated.set({"claim": f"1. A car comprising: a wheel; and {VALVE}"})
    assert (comments(repeated), len(repeated.ask("chart")["unplaced"])) == ({}, 2)


def test_a_finding_on_words_that_two_rows_have_names_the_other_row_until_it_is_changed(repeated):
    def warned():
        return any("also in 2c" in warning for warning in repeated.ask("chart", build=1)["chart"]["warnings"])

    repeated.set({("remark", WAX, VALVE): "On either"})
    assert warned()
    repeated.set({("remark", WAX, VALVE): "On the pack"})
    assert not warned()


def test_words_alone_name_the_first_charted_row_that_has_them(repeated):
    repeated.set({"claim_number": "2", ("remark", WAX, VALVE): "On the car"})
    repeated.set({"claim_number": "all"})
    assert comments(repeated) == {"2c": "On the car"}


def test_a_claim_that_repeats_its_own_words_keeps_their_findings_apart(repeated):
    repeated.set({("split", "1"): {"elements": ["a seal", "a plate", "a seal"]}})
    repeated.set({("remark", WAX, repeated.ask("chart")["row_names"][0]): "The first"})
    assert comments(repeated) == {"1a": "The first"}
    repeated.set({("split", "1"): {"elements": ["a ring", "a plate", "a seal"]}})
    assert (comments(repeated), repeated.ask("chart")["unplaced"]) == (
        {},
        [[WAX, "a seal [claim 1, 1 of 2]"]],
    )


def test_a_quotation_is_saved_only_if_it_stands_in_the_document_or_is_declared(repeated):
    key = ("citation", WAX, VALVE, "a")
    made_up = {"location": "[0002]", "passage": "a valve of solid gold"}
    outcome = repeated.change(key, made_up)
    assert (outcome["status"], "does not stand" in outcome["reason"]) == ("refused", True)
    declared = repeated.change(key, made_up | {"source": "drawing"})
    assert repeated.change(key, made_up, declared["revision"])["status"] == "refused"
    true = {"location": "", "passage": "WAX\nelement"}
    repeated.set({key: true})
    assert repeated.values()[key] == true
    assert reviews(repeated)["1c"]["citations"][0]["check"] == "checked"


def test_a_quotation_from_a_document_that_the_store_lacks_is_printed_as_unchecked(repeated):
    citation = {"location": "page 3", "passage": "a valve of solid gold"}
    repeated.set({("mark", "XX1A"): {"mark": "relevant"}, ("citation", "XX1A", VALVE, "a"): citation})
    assert "page 3 (quotation unchecked)\n“a valve of solid gold”" in repeated.export("html").decode()


def test_a_released_matter_opens_whole_with_its_quotations_unchecked(matters_http):
    matter = Caller(matters_http, files.restore_from(SECOND_FORMAT))
    saved = {tuple(key): value for key, value in json.loads(SECOND_FORMAT.read_text())["entries"]}

    def checks():
        return {
            label: [one["check"] for one in review["citations"]] for label, review in reviews(matter).items()
        }

    assert checks() == {"1b": ["unchecked"], "1c": ["unchecked"]}
    assert matter.export("html").count(b"(quotation unchecked)") == 2
    citations = {key: value for key, value in saved.items() if key[0] == "citation"}
    assert citations.items() <= matter.values().items()

    (true_key, true), (key, made_up) = citations.items()
    matter.set({true_key: true, key: None})
    matter.set({("citation", WAX, matter.ask("chart")["row_names"][-1], "moved"): made_up})
    assert checks() == {"1b": ["checked"], "1c": [], "2c": ["unchecked"]}
