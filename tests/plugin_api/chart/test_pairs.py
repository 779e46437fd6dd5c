"""The leads for inventive step."""

import pytest

from plugin_api.api.chart import ChartRequest
from plugin_api.api.findings import Review
from plugin_api.chart.build import build_chart
from plugin_api.chart.pairs import best_pairs

KETTLE = "1. An apparatus comprising: a spout; a whistle; a lid; a handle; a window; and a heater."
SET = f"""{KETTLE}
2. The apparatus of claim 1, wherein the lid is hinged.
3. The apparatus of claim 2, wherein the hinge is brass.
4. The apparatus of claim 1, wherein the handle is cork."""


@pytest.fixture
def judged(examples):
    """A chart in which the searcher found in each document the rows with these labels, and no others."""

    def chart_of(claim=KETTLE, **documents):
        texts = [{"id": id, "text": "A teapot.", "published": "2001-01-01"} for id in documents]
        request = ChartRequest(claim=claim, dependents=True, before="2020-01-01", texts=texts)
        chart = build_chart(request, examples)
        for column in chart.documents:
            for element, cell in zip(chart.elements[1:], column.cells[1:], strict=True):
                is_found = element.label in documents[column.id].split()
                cell.review = Review(verdict="disclosed" if is_found else "not disclosed")
        return chart

    return chart_of


def leads(chart):
    return [(*lead.documents, lead.covered, " ".join(lead.adds)) for lead in best_pairs(chart)]


@pytest.mark.parametrize(
    ("documents", "expected"),
    [
        ({"A": "1b 1c", "B": "1d 1e", "C": "1b 1c 1d 1e 1f"}, [("C", 5, "")]),
        ({"A": "1b"}, [("A", 1, "")]),
        ({"A": "", "B": ""}, []),
        ({"A": "1g", "B": "1f 1g", "C": "1b 1c 1d"}, [("C", "B", 5, "1f 1g"), ("C", "A", 4, "1g")]),
        ({"A": "1b 1c", "B": "1b 1c"}, [("A", 2, ""), ("B", 2, "")]),
        (
            {"A": "1b 1c 1d 1e", "B": "1b 1c 1f", "C": "1d 1e 1g"},
            [("A", "B", 5, "1f"), ("A", "C", 5, "1g"), ("B", "C", 6, "1d 1e 1g")],
        ),
    ],
)
def test_leads_start_from_the_document_that_covers_most(judged, documents, expected):
    assert leads(judged(**documents)) == expected


def test_a_dependent_claim_has_leads_over_its_own_rows_and_those_above_it(judged):
    chart = judged(SET, A="1b 1c 1d 1e 1f 1g", B="2a 4a")
    assert [(lead.claim, lead.documents, lead.of, lead.adds, lead.missing) for lead in best_pairs(chart)] == [
        (1, ("A",), 6, [], []),
        (2, ("A", "B"), 7, ["2a"], []),
        (3, ("A", "B"), 8, ["2a"], ["3a"]),
        (4, ("A", "B"), 7, ["4a"], []),
    ]


def test_a_verdict_counts_on_boilerplate_too(judged):
    chart = judged(A="1b 1c 1d 1e 1f 1g")
    chart.documents[0].cells[0].review = Review(verdict="not disclosed")
    assert [(lead.of, lead.missing) for lead in best_pairs(chart)] == [(7, ["1a"])]


def test_a_background_passage_counts_only_by_the_searchers_verdict(examples):
    element = "a brass whistle in the spout"
    text = {"text": f"Conventional kettles have {element}.", "published": "2001-01-01"}
    chart = build_chart(ChartRequest(claim=element, elements=[element], texts=[text]), examples)
    (cell,) = chart.documents[0].cells
    assert (cell.status, cell.passage.background, chart.pairs) == ("found", True, [])
    cell.review = Review(verdict="disclosed", passage=cell.passage.text)
    assert leads(chart) == [("Text 1", 1, "")]
    cell.review, cell.status, cell.passage.background = None, "possible", False
    assert leads(chart) == []


def test_an_undated_document_leads_once_the_searcher_has_called_it_art(judged):
    chart = judged(A="1b 1c 1d")
    chart.documents[0].art = "undated"
    assert leads(chart) == []
    chart.documents[0].category = "Y"
    assert [lead.note for lead in best_pairs(chart)] == ["A: only if it was published in time."]


@pytest.mark.parametrize("earlier_filed", [{"art": "earlier-filed"}, {"category": "E"}])
def test_earlier_filed_art_is_in_no_lead_and_intervening_art_has_its_caveat(judged, earlier_filed):
    chart = judged(A="1b 1c 1d", B="1e")
    chart.documents[0] = chart.documents[0].model_copy(update=earlier_filed)
    chart.documents[1].category = "P"
    (lead,) = best_pairs(chart)
    assert (lead.documents, lead.note) == (("B",), "B: only if the claim lacks its priority.")
    assert chart.lead_note.startswith("Left out of the leads: A (")


def test_a_row_that_names_a_claim_is_covered_once_the_lead_covers_that_claim(examples):
    claims = (
        "1. A kettle comprising: a brass whistle; and a glass lid.\n"
        "2. A stove comprising: a gas burner; a kettle as claimed in claim 1; and a timer."
    )
    said = {
        "A": "The stove has a gas burner and a timer.\n\nThe kettle has a brass whistle.",
        "B": "A glass lid.",
    }
    texts = [{"id": id, "text": text, "published": "2001-01-01"} for id, text in said.items()]
    chart = build_chart(
        ChartRequest(claim=claims, claim_number=2, before="2020-01-01", texts=texts), examples
    )
    lead = best_pairs(chart)[0]
    assert (lead.documents, lead.adds, lead.missing) == (("A", "B"), ["1c", "2c"], [])
