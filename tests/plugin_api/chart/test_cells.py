import csv
import io

import pytest
from lxml import html

from plugin_api.api.chart import ChartRequest
from plugin_api.chart.antecedents import antecedents
from plugin_api.chart.background import background_sections, is_background
from plugin_api.chart.build import build_chart
from plugin_api.chart.wanted import Wanted
from plugin_api.reports.chart import chart_file
from tests.plugin_api.chart.test_chart import sheets

ALLOY = """An alloy for a furnace hook is melted under argon and cast into rods.

The matrix of the cast alloy contains at least 24 percent cobalt.

The alloy contains nickel in an amount from 1 percent to 41 percent.

The rods are annealed in a vacuum furnace."""
STATUSES = {
    "An apparatus comprising:": "not assessed",
    "the alloy contains nickel in an amount from 30 percent to 60 percent": "found",
    "the rods are annealed in a vacuum furnace at 900 to 1000 °C": "possible",
    "the alloy contains nickel in an amount from 70 percent to 90 percent": "conflicts",
    "the matrix of the cast alloy is free of cobalt": "conflicts",
    "a sapphire window etched with a diffraction grating": "not found",
}


def chart_of(searcher, elements, *texts, **fields):
    return build_chart(
        ChartRequest(claim="; ".join(elements), elements=elements, texts=texts, **fields), searcher
    )


@pytest.fixture(scope="module")
def alloy(examples):
    return chart_of(examples, list(STATUSES), ALLOY)


def test_values_and_negations_decide_the_status(alloy):
    assert [cell.status for cell in alloy.documents[0].cells] == list(STATUSES.values())


def test_cell_shows_the_passage_with_both_values(alloy):
    _, overlapping, silent, apart, *_ = alloy.documents[0].cells
    assert overlapping.values[0].overlap == "30 to 41 percent"
    assert (silent.passage.text, silent.values[0].outcome) == (
        "The rods are annealed in a vacuum furnace.",
        "missing",
    )
    assert (apart.values[0].claimed, apart.values[0].disclosed) == (
        "from 70 percent to 90 percent",
        "from 1 percent to 41 percent",
    )


def test_every_status_shows_in_every_export_and_in_the_commands_table(alloy, on_examples, tmp_path):
    (tmp_path / "chart.json").write_bytes(chart_file(alloy, "json").content)
    table = on_examples("chart", "--from", tmp_path / "chart.json")[1]
    rows = list(csv.DictReader(io.StringIO(chart_file(alloy, "csv").content.decode("utf-8-sig"))))[
        : len(STATUSES)
    ]
    page = html.fromstring(chart_file(alloy, "html").content)
    shown = {
        "xlsx": [row[2] for row in sheets(chart_file(alloy, "xlsx").content)["Chart"][2:]],
        "html": [cell.text_content() for cell in page.xpath("//section[@class='charted']//td[3]")],
        "csv": [f"{row['machine_status']}: {row['machine_passage']} {row['machine_notes']}" for row in rows],
        "table": table.split("    Text 1  ")[1:],
    }
    for cells in shown.values():
        assert [cell.split(":")[0].split("\n")[0] for cell in cells] == list(STATUSES.values())
        assert "Overlap: 30 to 41 percent" in cells[1]
        assert "The rods are annealed in a vacuum furnace." in cells[2]
        assert "“from 70 percent to 90 percent”. The passage has “from 1 percent to 41 percent”" in cells[3]


def test_overlapping_value_far_down_a_document_outranks_those_that_conflict(examples):
    filler = " The rods are then cooled, cut, straightened and packed for the next stage of the work." * 8
    examples_of_alloys = [f"The alloy contains {n} percent nickel.{filler}" for n in (*range(1, 15), 75)]
    element = "the alloy contains nickel in an amount from 70 percent to 90 percent"
    (cell,) = chart_of(examples, [element], "\n\n".join(examples_of_alloys)).documents[0].cells
    assert (cell.status, cell.passage.text) == ("found", "The alloy contains 75 percent nickel.")


def test_element_is_read_with_its_antecedent(examples):
    elements = [
        "a first layer of copper",
        "a second layer of silicon nitride",
        "wherein said second layer is porous",
    ]
    both = "The copper layer is porous.\n\nThe silicon nitride layer is porous."
    chart = chart_of(examples, elements, both, "The copper layer is porous.")
    right, wrong = (column.cells[2] for column in chart.documents)
    assert (right.status, right.passage.text) == ("found", "The silicon nitride layer is porous.")
    assert wrong.status != "found"


@pytest.mark.parametrize(
    ("element", "expected"),
    [
        ("said second layer covers the base", ["second layer of silicon nitride"]),
        ("the pump is quiet", ["peristaltic pump"]),
        ("the base is flat", []),
        ("the layer is thin", []),
    ],
)
def test_antecedent_is_the_phrase_that_introduced_the_thing(element, expected):
    earlier = ["a base", "a first layer of copper", "a second layer of silicon nitride", "a peristaltic pump"]
    assert antecedents(element, earlier) == expected


@pytest.mark.parametrize(
    ("element", "expected"),
    [
        ("An apparatus comprising:", True),
        ("A computer-implemented method, comprising the following steps:", True),
        ("A non-transitory computer-readable medium storing instructions that cause a processor to:", True),
        ("A compound of formula (I):", True),
        ("A kettle comprising:", False),
        ("a processor", False),
    ],
)
def test_only_boilerplate_is_boilerplate(element, expected):
    assert Wanted(element).is_boilerplate == expected


@pytest.mark.parametrize(
    ("before", "sentence", "expected"),
    [
        ([], "Conventional kettles have a whistle, which clogs.", True),
        ([], "U.S. Pat. No. 5,000,000 discloses a kettle with a whistle.", True),
        ([], "Smith et al. (2004) reported a kettle with a whistle.", True),
        (["A whistling kettle has been proposed."], "Its spout is made of tin.", True),
        (
            ["Prior art kettles clog.", "The present invention avoids this."],
            "The spout is made of tin.",
            False,
        ),
        ([], "Unlike conventional kettles, this one has a whistle.", False),
        ([], "A conventional thermostat 14 opens the circuit.", False),
        ([], "The lid was sealed as described by Smith et al. (2004).", False),
        ([], "The kettle has a whistle.", False),
    ],
)
def test_passage_on_earlier_work_is_background(before, sentence, expected):
    assert is_background([sentence], before, under_heading=False) == expected


def test_background_runs_from_its_heading_to_the_next_part():
    paragraphs = ["Kettles.", "BACKGROUND", "1. Field of the Invention", "Kettles clog.", "SUMMARY", "A lid."]
    assert list(background_sections(paragraphs)) == [False, True, True, True, False, False]


def test_documents_own_teaching_is_cited_before_its_background(examples):
    text = (
        "Background\n\nKettles have a brass whistle in the spout.\n\n"
        "Summary\n\nThe spout of the new kettle holds a whistle of brass."
    )
    (cell,) = chart_of(examples, ["a brass whistle in the spout"], text).documents[0].cells
    assert (cell.status, cell.passage.background) == ("found", False)


def test_undated_document_is_no_lead_and_the_chart_says_so(examples):
    chart = chart_of(
        examples, ["a brass whistle", "a glass lid"], "It has a brass whistle.", "It has a glass lid."
    )
    assert chart.pairs == []
    assert chart.lead_note == "Left out of the leads: Text 1 (undated), Text 2 (undated)."
    assert chart.lead_note in chart_file(chart, "html").content.decode()


def test_another_models_scale_changes_no_status(examples, searcher_for, monkeypatch):
    other = searcher_for(examples.settings.store)
    other.settings = other.settings.model_copy(update={"model": "my-model"})
    for level in (0.001, 0.999):
        monkeypatch.setattr(other.reranker, "probabilities", lambda _, texts, *__, p=level: [p] * len(texts))
        chart = chart_of(other, list(STATUSES), ALLOY)
        assert [cell.status for cell in chart.documents[0].cells] == list(STATUSES.values())
        assert "fitted for the shipped model" in chart.warnings[-1]
