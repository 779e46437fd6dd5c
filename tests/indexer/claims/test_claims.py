import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.claims.alternatives import choices
from indexer.claims.elements import elements
from indexer.claims.pasting import pasted_claims
from indexer.claims.sets import first_independent, full_claim, independent_claims
from indexer.errors import InputError

CLAIMS = [
    "1-18. (canceled)",
    "19. (Currently amended) A valve comprising a seat and a ball.",
    "20. The valve of claim 19, wherein the ball is ceramic.",
    "21. A valve according to claim 20 or 19, further comprising a spring.",
    "22. The valve as claimed in claim 20, characterised in that the ceramic is zirconia.",
    "23. A pump comprising the valve of claim 19.",
    "24. Valve according to any one of the preceding claims, wherein the seat is conical.",
]


def test_first_independent_claim_skips_cancelled_ones():
    claim = first_independent(CLAIMS)
    assert (claim.number, claim.text) == (19, "A valve comprising a seat and a ball.")


def test_claim_that_only_mentions_another_is_independent():
    assert [claim.number for claim in independent_claims(CLAIMS)] == [19, 23]


def test_dependent_claim_is_read_with_its_whole_chain():
    claim = full_claim(CLAIMS, 22)
    assert [link.number for link in claim.chain] == [19, 20, 22]
    assert claim.limitation == "the ceramic is zirconia."
    assert "a seat and a ball" in claim.text
    assert "the ball is ceramic" in claim.text


@pytest.mark.parametrize("number", [21, 24])
def test_multiple_dependent_claim_is_read_on_the_broadest_claim(number):
    assert [link.number for link in full_claim(CLAIMS, number).chain] == [19, number]


def test_claim_that_refers_to_itself_or_to_a_cancelled_one_names_what_is_missing():
    assert full_claim(["7. The method of claim 7, wherein it rains."]).missing == 7
    assert full_claim([*CLAIMS, "25. The valve of claim 3, made of brass."], 25).missing == 3


def test_cancelled_claim_cannot_be_searched():
    with pytest.raises(InputError, match="no live claim 5"):
        full_claim(CLAIMS, 5)


def test_pasted_claim_set_is_split_but_numbered_steps_are_not():
    assert pasted_claims("\r\n\r\n".join(CLAIMS)) == CLAIMS
    steps = "1. A method comprising:\n1. heating;\n2. cooling; and\n3. drying."
    assert pasted_claims(steps) == [steps]
    assert len(pasted_claims(steps.replace(";", ".").replace(" and", ""))) == 1
    assert len(pasted_claims(f"{steps[:-1]}\n2. The method of claim 1, at night")) == 2


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        (
            "A valve comprising: a seat (2; 4); a ball, wherein the ball is\nhollow; and a spring.",
            ["A valve comprising:", "a seat (2; 4)", "a ball", "wherein the ball is hollow", "a spring."],
        ),
        (
            "A valve comprising a seat, a ball, and a spring, characterised in that the seat is soft.",
            ["A valve comprising", "a seat", "a ball", "a spring", "characterised in that the seat is soft."],
        ),
        (
            "A kit comprising: a dye selected from the group consisting of: (a) eosin; (b) indigo; and "
            "(c) woad; and a buffer.",
            [
                "A kit comprising:",
                "a dye selected from the group consisting of: (a) eosin; (b) indigo; and (c) woad",
                "a buffer.",
            ],
        ),
        (
            "A method comprising: heating the part; or cooling the part; and drying it.",
            ["A method comprising:", "heating the part; or cooling the part", "drying it."],
        ),
        ("A peptide of SEQ ID NO: 2.", ["A peptide of SEQ ID NO: 2."]),
        (
            "A vaccine, wherein said protein is: a spike protein; wherein it is dried.",
            ["A vaccine", "wherein said protein is: a spike protein", "wherein it is dried."],
        ),
        (
            "A compound of formula I, wherein R1 is H or F, R2 and R3 are selected from H; Cl; and methyl; "
            "and n is 0 to 4.",
            [
                "A compound of formula I",
                "wherein R1 is H or F",
                "R2 and R3 are selected from H; Cl; and methyl",
                "n is 0 to 4.",
            ],
        ),
        (
            "A method comprising heating a melt and cooling the melt, wherein the melt is tin and the "
            "mould is steel.",
            [
                "A method comprising",
                "heating a melt",
                "cooling the melt",
                "wherein the melt is tin",
                "the mould is steel.",
            ],
        ),
        (
            "A method comprising: receiving, by a server, the data including a key; and storing it.",
            ["A method comprising:", "receiving, by a server, the data including a key", "storing it."],
        ),
        (
            "An alloy comprising 10 to 20 % chromium, between 1 and 2 % nickel and at least 5 % cobalt.",
            [
                "An alloy comprising",
                "10 to 20 % chromium",
                "between 1 and 2 % nickel",
                "at least 5 % cobalt.",
            ],
        ),
        (
            "A pump comprising a lid having a knob, a vent and a seal.",
            ["A pump comprising", "a lid having a knob, a vent and a seal."],
        ),
        (
            "A scale comprising: a chip configured to: read, from a cell, a weight, a time, and a tare, "
            "when the weight is steady, round the weight, and transmit data to a phone; and a pan.",
            [
                "A scale comprising:",
                "a chip configured to: read, from a cell, a weight, a time, and a tare",
                "when the weight is steady, round the weight",
                "transmit data to a phone",
                "a pan.",
            ],
        ),
        (
            "A pram comprising: - a frame 10 - 20 cm wide - a hood, and - wheels on the frame.",
            ["A pram comprising:", "- a frame 10 - 20 cm wide", "- a hood", "- wheels on the frame."],
        ),
        (
            "A car comprising: a motor; and the pack of claim 1.",
            ["A car comprising:", "a motor", "the pack of claim 1."],
        ),
    ],
)
def test_claim_splits_into_its_elements(claim, expected):
    assert elements(claim) == expected


WORDS = [
    "a",
    "seat",
    "ball;",
    "spring,",
    "comprising:",
    "wherein",
    "one of:",
    "or",
    "(",
    ")",
    "\n",
    "heating",
]


@given(st.lists(st.sampled_from(WORDS)))
def test_splitting_loses_no_word(words):
    def letters(text):
        return "".join(filter(str.isalpha, text))

    assert letters(" ".join(elements(" ".join(words)))) == letters(" ".join(words))


@pytest.mark.parametrize(
    ("element", "options"),
    [
        ("a ball made of steel, brass or titanium", [("steel", "brass", "titanium")]),
        ("at least one of a fan, a pump, and a vent, driven by the motor", [("a fan", "a pump", "a vent")]),
        ("a dye selected from the group consisting of eosin and indigo.", [("eosin", "indigo")]),
        ("one or more sensors", []),
        ("a fan, a pump and a vent", []),
        ("a joint without screws or glue", []),
    ],
)
def test_alternatives_are_found_only_where_any_one_would_do(element, options):
    assert [slot for slot in choices(element) if len(slot) > 1] == options
