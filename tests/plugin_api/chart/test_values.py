import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.claims.sentences import sentences
from plugin_api.chart.values.ranges import find_values
from plugin_api.chart.wanted import Reading

NICKEL = "the alloy contains nickel in an amount from 70 percent to 90 percent"
LAYER = "wherein the oxide layer has a thickness of between 10 and 100 nm"
HEATING = "heating the substrate to a temperature of 300 to 400° C."
CHARGE = "charging the battery to a state of charge of 80%"


def compare(element, passage):
    return Reading(element, "").compare(sentences(passage))


def outcomes(element, passage):
    return " ".join(comparison.outcome for comparison in compare(element, passage))


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("is from about 5 to about 10 wt. %", "5 to 10 wt. %"),
        ("has 5-10% by weight", "5 to 10 % by weight"),
        ("between 500 nm and 2 µm", "0.5 to 2 µm"),
        ("at −20 to −5° C. for", "-20 to -5 ° C"),
        ("from 900° C. to 1,350° C.", "900 to 1350 ° C"),
        ("not less than 0,5 mm", "at least 0.5 mm"),
        ("5 mm or less", "at most 5 mm"),
        ("at least 5 MPa but less than 9 MPa", "5 to less than 9 MPa"),
        ("5 % or more and 9 % or less", "5 to 9 %"),
        ("does not exceed 3 mg/mL", "at most 3 mg/mL"),
        ("≥1×10^18 S/cm", "at least 1e+18 S/cm"),
        ("of 37 ± 2 °C", "35 to 39 °C"),
        ("for five minutes", "5 minutes"),
        ("a ratio of 1:10 to 2:1", "1:10 to 2:1"),
        ("at pH 7.4", "7.4"),
        ("has at least three blades", "at least 3"),
        ("a 5-nm-thick film", "5 nm"),
        ("takes 5, 10 or 20 mg", "5 mg; 10 mg; 20 mg"),
        ("is 2 3/4 inches wide", "2.75 inches"),
        ("is 2½ inches wide", "2.5 inches"),
        ("for thirty-six hours", "36 hours"),
        ("for one hundred and twenty minutes", "120 minutes"),
        ("cannot exceed 20 nm", "at most 20 nm"),
        ("for two and a half hours", ""),
        ("has 5 million cells", ""),
        ("the valve 12 in FIG. 3 and the seat (14) of claim 1", ""),
        ("the lever 12A moves SEQ ID NO: 4 and IL-6 to a 3D 5′ end", ""),
        ("one or more C1-6 alkyl groups of 5-methylcytosine [3-5]", ""),
    ],
)
def test_values_are_read_as_they_are_written(text, read):
    assert "; ".join(str(one) for value in find_values(text) for one in value.ranges) == read


@pytest.mark.parametrize(
    ("element", "passage", "expected"),
    [
        (NICKEL, "The alloy contains nickel in an amount from 1 percent to 41 percent.", "conflicts"),
        (NICKEL, "The alloy has 80 % nickel and 5 % cobalt.", "overlaps"),
        (NICKEL, "The alloy has 5 % nickel and 80 % cobalt.", "conflicts"),
        (NICKEL, "The alloy contains nickel and 80 % of cobalt.", "missing"),
        (NICKEL, "The nickel alloy contains 24 percent cobalt.", "missing"),
        (NICKEL, "The nickel content is 10 to 95 %, preferably 20 to 30 %.", "overlaps"),
        (NICKEL, "The alloy contains nickel.", "missing"),
        (NICKEL, "The coating contains 5 % nickel.", "unclear"),
        (NICKEL, "If the nickel content exceeds 41 %, the alloy cracks.", "missing"),
        (NICKEL, "Nickel is 1 to 41 %. If the nickel content exceeds 41 %, the alloy cracks.", "conflicts"),
        (NICKEL, "Nickel and cobalt make up 5 % and 80 %, respectively.", "missing"),
        ("10 to 20 wt % of nickel", "It has 30 at. % nickel.", "unclear"),
        ("less than 50 ppm of sulfur", "The sulfur content is 0.2 %.", "conflicts"),
        ("less than 5 % of iron", "It has 5 to 9 % of iron.", "conflicts"),
        ("at most 5 % of iron", "It has 5 to 9 % of iron.", "overlaps"),
        ("about 50 % of iron", "It has 53 % of iron.", "unclear"),
        (LAYER, "The oxide layer is 0.05 µm thick.", "overlaps"),
        (LAYER, "The oxide layer 12 is 2 microns thick.", "conflicts"),
        (LAYER, "A 500 Å oxide layer is grown.", "overlaps"),
        (LAYER, "The oxide layer has a width of 50 nm.", "missing"),
        (LAYER, "The oxide layer has a width of 50 nm and a thickness of 5 nm.", "conflicts"),
        (LAYER, "The oxide layer is grown at 50 °C.", "missing"),
        (LAYER, "The oxide layer lies on a metal layer with a thickness of 50 nm.", "unclear"),
        (LAYER, "The oxide layer on the substrate has a thickness of 300 nm.", "conflicts"),
        (LAYER, "An oxide layer is grown. Its thickness is 50 nm.", "overlaps"),
        ("the second layer is 5 nm thick", "The first layer is 50 nm thick.", "unclear"),
        (HEATING, "The substrate is heated to 623 K.", "overlaps"),
        (HEATING, "The substrate is heated to 350 °F.", "conflicts"),
        (HEATING, "The substrate is cooled to 20 °C.", "unclear"),
        ("curing for 1 to 2 hours at 80 °C", "It is cured at 80 °C for 30 min.", "conflicts overlaps"),
        ("the solution has a pH of 3 to 5", "The pH of the solution is 7.4.", "conflicts"),
        ("spinning the wafer at 3000 rpm or more", "The wafer is spinning at 60 Hz.", "overlaps"),
        ("a rotor with at least four blades", "The rotor has three blades.", "conflicts"),
        ("a rotor with three blades", "The rotor has five blades.", "unclear"),
        ("with at least 70%, 80% or 90% identity", "It has 75% identity.", "overlaps"),
        ("more than 90% of the cells are alive", "Only 40% of the cells are alive.", "conflicts"),
        ("from 1 mg/ml chitosan to 10 mg/ml chitosan", "It has 5 mg/ml of chitosan.", "overlaps"),
        ("where 0<x≤0.1 and 0.5≤y≤1", "Here x = 0.3 and y is 0.6.", "conflicts overlaps"),
        (
            "the anode is 50 to 60 µm thick",
            "The cathode is 55 µm thick and the anode is 2 µm thick.",
            "conflicts",
        ),
        ("a coating of carbon with a thickness of 5 to 20 nm", "The coating is 300 nm thick.", "conflicts"),
        ("a coating of carbon 5 to 20 nm thick", "A coating of gold is 300 nm thick.", "unclear"),
        ("a guide with a loss below 2 dB/cm", "The guide has a loss of 3 dB/km.", "missing"),
        (CHARGE, "The battery is charged to a state of charge of 85%.", "conflicts"),
        (CHARGE, "The state of charge of the battery is 85% and its state of health is 80%.", "conflicts"),
        (CHARGE, "The state of charge of the battery is 85%, and the humidity is 80%.", "conflicts"),
        (
            "a film with a porosity of 20 to 40%",
            "The film is 5 nm thick, with a porosity of 30%.",
            "overlaps",
        ),
        ("a protein of 5 to 9 kDa", "The protein is 7 Kilo-Daltons.", "missing"),
        ("at least two electrodes", "An anode faces a cathode.", ""),
    ],
)
def test_value_is_compared_with_the_quantity_that_it_belongs_to(element, passage, expected):
    assert outcomes(element, passage) == expected


@pytest.mark.parametrize(
    ("element", "passage", "expected"),
    [
        ("a noise reduction of 30 to 40 %", "The noise is 35 %.", "unclear"),
        ("the drag is reduced by 30 to 40 %", "The drag is reduced by 35 %.", "overlaps"),
        ("the drag is reduced by 30 to 40 %", "The drag is reduced to 35 %.", "unclear"),
        ("the drag is reduced by 30 to 40 %", "The drag is reduced to 65 %.", "unclear"),
        ("a temperature difference of 10 to 20 °C", "The temperature difference is 15 K.", "overlaps"),
        ("the oven is 10 to 20 °C above the melting point", "The oven is at 15 °C.", "unclear"),
    ],
)
def test_difference_is_not_compared_with_a_level(element, passage, expected):
    assert outcomes(element, passage) == expected


def test_both_values_and_their_overlap_are_given():
    (comparison,) = compare(LAYER, "The oxide layer has a thickness of 0.05 to 2 µm.")
    assert (comparison.claimed, comparison.disclosed, comparison.overlap) == (
        "between 10 and 100 nm",
        "0.05 to 2 µm",
        "50 to 100 nm",
    )


SPELLINGS = (
    "from {0} to {1} {2}",
    "{0}-{1} {2}",
    "between {0} {2} and {1} {2}",
    "at least {0} {2} and at most {1} {2}",
)
NANOMETRES = {"nm": 1, "µm": 1000, "micrometers": 1000, "Å": 0.1, "mm": 10**6}
ranges = st.lists(st.integers(1, 40).map(lambda n: 50 * n), min_size=2, max_size=2, unique=True).map(sorted)
styles = st.tuples(st.sampled_from(SPELLINGS), st.sampled_from(sorted(NANOMETRES)))


def written(nanometres, style):
    spelling, unit = style
    return spelling.format(
        *(f"{end / NANOMETRES[unit]:f}".rstrip("0").rstrip(".") for end in nanometres), unit
    )


@given(ranges, ranges, styles, styles)
def test_ranges_overlap_exactly_when_they_share_a_point_in_any_spelling_and_unit(
    one, other, style, others_style
):
    texts = [
        f"the film has a thickness of {written(*pair)}" for pair in ((one, style), (other, others_style))
    ]
    expected = "overlaps" if max(one[0], other[0]) <= min(one[1], other[1]) else "conflicts"
    assert outcomes(*texts) == outcomes(*reversed(texts)) == expected


@given(ranges, ranges, styles)
def test_overlap_is_the_shared_part_in_the_claims_unit(claimed, disclosed, style):
    (comparison,) = compare(
        f"a film {claimed[0]} to {claimed[1]} nm thick", f"The film is {written(disclosed, style)} thick."
    )
    shared = sorted({max(claimed[0], disclosed[0]), min(claimed[1], disclosed[1])})
    overlaps = max(claimed[0], disclosed[0]) <= min(claimed[1], disclosed[1])
    assert comparison.overlap == (f"{' to '.join(map(str, shared))} nm" if overlaps else None)


@given(
    st.integers(1, 9), st.integers(1, 9), st.sampled_from(["at least", "more than", "at most", "less than"])
)
def test_open_range_holds_a_value_as_its_words_say(bound, value, words):
    holds = {
        "at least": value >= bound,
        "more than": value > bound,
        "at most": value <= bound,
        "less than": value < bound,
    }
    outcome = outcomes(f"{words} {bound} wt % of tin", f"It has {value} wt % of tin.")
    assert outcome == ("overlaps" if holds[words] else "conflicts")


@given(ranges, ranges, ranges)
def test_another_quantitys_value_never_changes_the_outcome(claimed, own, other):
    element = "{} to {} ppm of tin".format(*claimed)
    tin, zinc = "{} to {} ppm of tin".format(*own), "{} to {} ppm of zinc".format(*other)
    assert outcomes(element, f"It has {tin} and {zinc}.") == outcomes(element, f"It has {tin}.")
    assert outcomes(element, f"It has {zinc} and {tin}.") == outcomes(element, f"It has {tin}.")


def test_units_library_is_loaded_only_to_convert():
    code = (
        "import sys, plugin_api.chart.build; from plugin_api.chart.wanted import Reading;"
        "assert Reading('a film 5 nm thick', '').compare(['The film is 9 nm thick.']);"
        "sys.exit('pint' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


TOKENS = "0 1:0 -5 1e99 2,5 1/0 to between and < x ± about not no free of non- tin % °C /min K dB m has , ."


@given(*[st.lists(st.sampled_from(TOKENS.split()), max_size=12).map(" ".join)] * 2)
def test_values_shown_are_taken_from_the_texts_whatever_they_are(element, passage):
    for comparison in Reading(element, "").compare([passage]):
        assert comparison.claimed.split()[0] in element
        assert (comparison.disclosed is None) == (comparison.outcome == "missing")
