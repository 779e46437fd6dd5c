"""What keeps a cell from being found. Every test runs the real models."""

import os

import pytest

from indexer.records.patent import Patent
from plugin_api.api.chart import ChartRequest
from plugin_api.chart.build import build_chart
from plugin_api.chart.cells import FOREIGN
from tests.fixtures.models import run_claimrank
from tests.plugin_api.chart.test_cells import chart_of

CLAIMS = """1. A kettle comprising: a brass whistle; and a glass lid.
2. A stove comprising: a gas burner; and {}."""
GERMAN = """Die Erfindung betrifft einen Wasserkessel für den Haushalt, der auf dem Herd erhitzt wird.

Eine Feder drückt den Kolben gegen den Ventilsitz, wenn der Druck im Gehäuse abfällt."""
SPRING = "a spring that presses a piston against a valve seat"


@pytest.fixture
def cell(examples):
    return lambda element, text: chart_of(examples, [element], text).documents[0].cells[0]


@pytest.mark.parametrize(
    ("passage", "disclosed", "contrary"),
    [
        ("The lamps are wired in parallel.", "lamps wired in parallel", "lamps wired in series"),
        ("The alloy contains no cobalt.", "the alloy is free of cobalt", "the alloy contains cobalt"),
        ("The membrane is nonporous.", "a non-porous membrane", "a porous membrane"),
        ("The cathode is made of nickel foam.", "a cathode of nickel foam", "an anode of nickel foam"),
        ("A spring urges the lid shut.", "a spring biases the lid shut", "a spring biases the lid open"),
        ("The probe detects CD19.", "a probe that detects CD19", "a probe that detects CD20"),
        ("The cells secrete IL2.", "cells that secrete IL-2", "cells that secrete IL-21"),
        ("The tablet contains vitamin D.", "a tablet containing vitamin D", "a tablet containing vitamin K"),
        ("The bus follows RS-485.", "a bus that follows RS-485", "a bus that follows RS-232"),
        ("The pack is charged to 85%.", "the pack is charged to 85%", "the pack is charged to 80%"),
    ],
)
def test_element_is_found_and_its_contrary_is_not(cell, passage, disclosed, contrary):
    assert cell(disclosed, passage).status == "found"
    assert cell(contrary, passage).status != "found"


def test_contradiction_sends_the_cell_to_a_passage_that_agrees(cell):
    agrees = "In another design, the lamps of the sign are joined one after the other, wired in series."
    found = cell("the lamps are wired in series", f"The lamps are not wired in series.\n\n{agrees}")
    assert (found.status, found.passage.text) == ("found", agrees)


def test_silence_does_not_show_that_something_is_absent(cell):
    assert cell("the cast alloy is free of cobalt", "The cast alloy is tested.").status != "found"


def test_cell_lists_the_words_and_names_that_its_passage_lacks(cell):
    lacking = cell("a humanised antibody that binds to PD-1", "The antibody binds PD-L1.")
    assert lacking.lacks == ["humanised", "PD-1"]
    assert "The passage does not name PD-1." in lacking.notes


def test_command_prints_the_words_that_a_passage_lacks(on_examples):
    claim = "a titanium proportional valve arranged at the inlet of each coolant channel"
    assert "Not in this passage: titanium" in on_examples("chart", "XX2016000101A1", "--claim", claim)[1]


def test_same_sequence_number_in_another_document_is_only_possible(cell):
    same = cell(
        "a lipase having the sequence of SEQ ID NO: 4", "The lipase has the sequence of SEQ ID NO: 4."
    )
    assert same.status == "possible"


def test_number_that_cannot_be_read_is_only_possible(cell):
    assert cell("curing the resin for two and a half hours", "The resin is cured for 2 hours.").status == (
        "possible"
    )


def test_only_an_alternative_that_the_passage_has_is_named(cell):
    element = "reinforcing fibres selected from the group consisting of steel fibres and carbon fibres"
    other = cell(element, "The reinforcing fibres are basalt fibres.")
    assert (other.status, other.alternatives) == ("possible", [])
    assert cell(element, "The reinforcing fibres are carbon fibres.").alternatives == ["carbon fibres"]


@pytest.mark.parametrize("reference", ["a kettle as claimed in claim 1", "a device according to claim 1"])
def test_row_that_names_a_claim_is_found_only_with_all_of_its_rows(examples, reference):
    partly = "The stove has a gas burner.\n\nThe kettle has a brass whistle."
    texts = [partly, f"{partly}\n\nThe kettle has a glass lid."]
    chart = build_chart(ChartRequest(claim=CLAIMS.format(reference), claim_number=2, texts=texts), examples)
    lacking, whole = (column.cells[-1] for column in chart.documents)
    assert reference in chart.elements[-1].text
    assert (lacking.status, whole.status) == ("not found", "found")
    assert "Not established: 1c." in lacking.notes[0]


def test_claim_of_a_design_is_not_assessed(cell):
    design = "The ornamental design for a hat, as shown and described."
    assert cell(design, design).status == "not assessed"


def test_foreign_description_gives_its_nearest_passage_as_possible_at_most(cell):
    near = cell(SPRING, GERMAN)
    assert (near.status, near.passage.text, near.notes) == ("possible", GERMAN.split("\n")[-1], [FOREIGN])
    assert cell("an antibody that inhibits tumour growth", GERMAN).status == "not found"


def test_text_without_spaces_is_cited_by_its_sentences(cell):
    filler = "本发明涉及一种家用水壶，其外壳由不锈钢制成，便于清洗。" * 12
    near = cell(SPRING, f"{filler}\n\n弹簧将活塞压在阀座上。\n\n{filler}")
    assert (near.status, near.passage.text) == ("possible", "弹簧将活塞压在阀座上。")


def test_english_abstract_of_a_foreign_record_is_charted(searcher_for, tmp_path):
    searcher, abstract = searcher_for(tmp_path / "store"), "The kettle has a brass whistle in the spout."
    record = Patent(id="DE1A1", language="de", abstract=abstract, description=GERMAN)
    searcher.open_store(create=True).write([record])
    (column,) = chart_of(searcher, ["a brass whistle in a spout", SPRING], ids=["DE1A1"]).documents
    assert [cell.status for cell in column.cells] == ["found", "possible"]
    assert column.cells[0].passage.location == "Abstract"


def test_without_the_checking_model_a_search_works_and_a_chart_says_why_not(examples, tmp_path):
    (tmp_path / "cache/models").mkdir(parents=True)
    for export in (examples.settings.cache / "models").iterdir():
        if export.is_dir() and not export.name.startswith("entailment"):
            (tmp_path / "cache/models" / export.name).symlink_to(export)
    hub = {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path / "hub")}
    env = os.environ | hub | {"CLAIMRANK_CACHE": str(tmp_path / "cache")}
    options = ("--claim", "A pack with a valve.", "--store", examples.settings.store)
    assert run_claimrank("search", *options, env=env).returncode == 0
    chart = run_claimrank("chart", "XX2016000101A1", *options, env=env)
    assert chart.returncode == 1
    assert "Downloading cross-encoder/nli-deberta-v3-small (580 MB)" in chart.stderr
    assert "A chart needs the model that checks its cells" in chart.stderr


@pytest.mark.parametrize(
    ("element", "passage"),
    [
        ("the rate is at least 20 mm/min", "The rate is 1 mm/min."),
        ("adding PMSF to a final concentration of 1 mM", "EDTA is added to a final concentration of 10 mM."),
        ("the wafer has a thickness of 500 µm", "The wafer is a silicon wafer with 300 nm oxide."),
        ("the rejection threshold is 1%", "The rejection threshold is >1%."),
        ("eluting with 20% ethanol", "It is eluted with 20%, 60% and 100% ethanol."),
    ],
)
def test_value_that_may_be_of_something_else_is_no_conflict(cell, element, passage):
    assert cell(element, passage).status != "conflicts"


@pytest.mark.parametrize("label", ["S2.1", "S3:", "step (S4)"])
def test_label_of_a_step_is_not_taken_for_a_name(cell, label):
    assert cell(f"{label} drying the coated foil", "The coated foil is dried.").status == "found"


@pytest.mark.parametrize(
    ("element", "passage"),
    [
        ("the cold plate is copper", "The battery pack has a cold plate."),
        ("the drive shaft is hollow", "The motor 3 turns the drive shaft 5."),
        ("an antibody that binds IL-6", "The antibody binds the IL-6 receptor."),
        ("a capsid of AAV2", "The capsid is of AAV2/8."),
        ("a lipase of Sequence ID No. 7", "It is a lipase of Sequence ID No. 7."),
    ],
)
def test_passage_that_leaves_the_limitation_open_is_only_possible(cell, element, passage):
    assert cell(element, passage).status == "possible"


def test_heading_of_a_foreign_description_is_no_passage(cell):
    assert cell("an anode", f"Beispiel 1\n\n{GERMAN}").passage is None
