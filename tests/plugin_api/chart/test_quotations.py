"""A quotation must stand in its document, however it was pasted."""

import json

import httpx
import pytest

from indexer.records.patent import Patent
from plugin_api.chart.quotations import DocumentText

VALVED = "XX2016000101A1"
TEXT = DocumentText(
    Patent(
        id="US1B2",
        abstract="A kettle that is unable to boil dry.",
        claims=["1. A kettle with a sapphire window."],
        description=[
            'The so-called "flow" filter isn\'t fixed; it is 2.5 mm thick, works at -20 °C, or in 10-20 s.',
            "The coolant passes a valve of **brass** at < 5 bar.",
            "The housing is painted. " * 40,
            "A thermostat switches the heater off at the boil. 该阀门由黄铜制成。",
        ],
    )
)


@pytest.mark.parametrize(
    "quotation",
    [
        "The so‑called “ﬂow” ﬁlter isn’t ﬁxed",
        "“the cool-\r\nant\u00a0passes a\nvalve of brass”",
        "the cool\u00adant passes",
        "[t]he coolant passes [sic] a valve",
        "works at −20 °C, or in 10–20 s. [0002] The coolant",
        "… filter isn't fixed […] works at . . . 10-20 s...",
        "The coolant passes a valve of brass … A thermostat switches the heater off",
        "a sapphire window",
        "UNABLE TO BOIL DRY",
        "阀门由黄\n铜制成",
    ],
)
def test_a_quotation_stands_as_people_paste_it(quotation):
    assert TEXT.fault(quotation) is None


@pytest.mark.parametrize(
    ("quotation", "departure"),
    [
        ("The coolant passes a valve of steel at", "steel at"),
        ("able to boil dry", "able to boil dry"),
        ("it is 25 mm thick", "25 mm"),
        ("5 mm thick", "5 mm"),
        ("works at 20 °C", "20 °C"),
        ("in 1020 s", "1020 s"),
        ("brass at > 5 bar", "> 5 bar"),
        ("The coolant [never] passes", "[never]"),
        ("a valve of brass … The coolant passes", "The coolant passes"),
        ("The coolant … switches the heater off", "switches"),
    ],
)
def test_a_quotation_that_says_anything_else_is_refused_with_the_place(quotation, departure):
    assert f"does not stand in US1B2, from “{departure}" in TEXT.fault(quotation)


def test_a_corrected_chart_is_checked_by_the_command_and_the_route(on_examples, examples_url, tmp_path):
    draft, out = tmp_path / "chart.json", tmp_path / "chart.csv"
    on_examples("chart", VALVED, "--claim", "A pack with a valve.", "--out", draft)
    chart = json.loads(draft.read_text())

    def exported(**review):
        chart["documents"][0]["cells"][0]["review"] = review
        draft.write_text(json.dumps(chart))
        status, _, errors = on_examples("chart", "--from", draft, "--out", out)
        body = {"chart": chart, "format": "csv"}
        reply = httpx.post(f"{examples_url}/v1/chart/export", json=body, trust_env=False)
        assert reply.is_success == (status == 0)
        return errors if status else reply.text

    assert "1a: The quotation does not stand" in exported(passage="solid gold", check="checked")
    assert "does not stand" in exported(citations=[{"passage": "solid gold"}])
    assert "own translation" in exported(passage="solid gold", source="translation")
    assert "unchecked" not in exported(passage="proportional valve")
    chart["documents"][0]["id"] = "Datasheet"
    assert "quotation unchecked" in exported(passage="solid gold")
    further = {"document": VALVED, "claim": 2, "element": "a lid", "review": {"passage": "solid gold"}}
    chart["further_findings"] = [further]
    assert "a lid: The quotation does not stand" in exported()


@pytest.mark.parametrize("quotation", ["aqueous solvents", "the … aqueous", "below [100] 10 GPa", "???"])
def test_a_quotation_cannot_drop_a_negation_add_a_number_or_say_nothing(quotation):
    text = DocumentText(Patent(id="US1B2", abstract="It is below 10 GPa in the non-aqueous solvents."))
    assert text.fault("the nonaqueous solvents") is None
    assert text.fault(quotation)
