import json
import lzma
from itertools import islice

import pytest

from benchmarks.split_sets import LAYOUTS, structure, wording
from indexer.claims.alternatives import choices
from indexer.claims.disclosures import features, is_disclosure, searchable_text
from indexer.claims.elements import elements
from indexer.claims.sets import chosen_claims, full_claim, independent_claims, live_claims, pasted_claims

KETTLE, TIN = "A kettle comprising a spout.", "The kettle of claim 1, in tin."


def read(text):
    return {claim.number: " ".join(claim.text.split()) for claim in live_claims(pasted_claims(text))}


@pytest.mark.parametrize(
    "text",
    [
        f"Claims\n1. {KETTLE}\n2. {TIN}",
        f"CLAIMS (2)\n\n1. {KETTLE}\n\n2. {TIN}\n\nABSTRACT\nA kettle is shown.",
        f"This listing replaces every earlier listing of the claims.\n1. (Original) {KETTLE}\n2. (New) {TIN}",
        f"A kettle is described, including its lid.\n1. First example\nIt boils.\n\nWe claim:\n1. "
        f"{KETTLE}\n2. {TIN}",
        f"What is claimed is: 1. {KETTLE} 2. {TIN}",
        f"## Claims\n\n**1.** {KETTLE}\n\n**2.** {TIN}",
        f"Claims\n{KETTLE}\n{TIN}",
        f"I. {KETTLE}\nII. {TIN}",
        f"1. A kettle comprising\nWO 2020/123456 A1 12 PCT/US2019/012345\na spout.\n2. {TIN}",
        f"[Claim 1]\n{KETTLE}\n[Claim 2]\n{TIN}",
        f"Claim 1 (new): {KETTLE}\nClaim 2 (withdrawn): {TIN}\nClaims 3-10 (cancelled)",
        f"1. {KETTLE}\n2. {TIN}\n3. Canceled without prejudice.",
        f"1. {KETTLE}\n5 2. {TIN}",
        f"1. {KETTLE}\n14\nEP 1 000 001 A1\n2. {TIN}",
        f"1. A kettle\nApplication No. 12/345,678\nPage 3 of 9\n\fcomprising a spout.\n2. {TIN}",
        f"1. A kettle com-\nprising a spout.\n2. {TIN}\n\nNote: unlike claim 1, comprising no lid.",
        "1. (Currently amended) A kettle comprising a [[copper]] spout[[s]].\n2. The kettle of claim "
        "[[3]] 1, in tin.",
        f"1. (Amended) A kettle comprising a [copper] spout.\n2. {TIN}",
        f"1. A kettle comprising a ~~copper~~ <u>spout</u>.\n2. {TIN}",
        "1 1. A kettle\n2 comprising a spout.\n1 2. The kettle of\n2 claim 1, in tin.",
    ],
)
def test_layout_leaves_no_trace(text):
    assert read(text) == {1: KETTLE, 2: TIN}


def test_values_and_formulas_that_look_like_layout_stay():
    claim = (
        "A film of 2-[[4-(methyl)phenyl]amino]ethanol,\nwherein it\nis\nabout\n"
        "5 nm thick and from\n10 to 15 mm wide."
    )
    assert pasted_claims(claim) == [claim]


@pytest.mark.parametrize(
    ("reference", "chain", "added"),
    [
        ("claim II, in red", [2, 4], "in red."),
        ("claim two, in red", [2, 4], "in red."),
        ("the second claim, in red", [2, 4], "in red."),
        ("claims II to III, in red", [2, 4], "in red."),
        ("any of the aforementioned claims, in red", [2, 4], "in red."),
        ("the preceding claim, in red", [2, 3, 4], "in red."),
        ("claim 3, 1 to 5 mm thick", [2, 3, 4], "1 to 5 mm thick."),
        ("claim 3, 2 or 1, wherein it is red", [1, 4], "it is red."),
    ],
)
def test_reference_is_read_in_figures_numerals_and_words(reference, chain, added):
    text = (
        f"1. A pot with a lid.\n2. A valve with a seat.\n3. The valve of claim 2, in tin.\n"
        f"4. The valve of {reference}."
    )
    claim = full_claim(pasted_claims(text), 4)
    assert ([link.number for link in claim.chain], claim.limitation) == (chain, added)


def test_range_of_claims_reaches_past_a_cancelled_one():
    texts = [
        "1. (Canceled)",
        "2. A pot.",
        "3. The pot of claim 2, in tin.",
        "4. The pot of any of claims 1 to 3, in red.",
    ]
    assert [link.number for link in full_claim(texts, 4).chain] == [2, 4]


def test_all_means_every_independent_claim():
    texts = pasted_claims(f"1. {KETTLE}\n2. {TIN}\n3. A pot comprising a lid.")
    assert [claim.number for claim in chosen_claims(texts, "all")] == [1, 3]


@pytest.fixture(scope="module")
def real_sets(data):
    with lzma.open(data / "pap2pat/patents-train.jsonl.xz") as lines:
        return [json.loads(line)["claims"] for line in islice(lines, 25)]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_real_sets_are_read_the_same_in_each_layout(real_sets, layout):
    for stored in map(live_claims, real_sets):
        pasted = live_claims(pasted_claims(LAYOUTS[layout](stored)))
        assert (structure(pasted), wording(pasted)) == (structure(stored), wording(stored))


def test_real_claim_is_no_disclosure(real_sets):
    assert not [
        claim for texts in real_sets for claim in independent_claims(texts) if is_disclosure(claim.text)
    ]


FEATURES = ["A float with a magnet sits in the tank.", "A reed switch cuts the power when the float sinks."]


@pytest.mark.parametrize(
    "template",
    [
        "Invention disclosure: dry-boil guard\nInventors: A. Person\n\nProblem\nKettles boil "
        "dry.\n\nSolution\n1. {}\n2. {}\n\nTest notes\nIt ran 500 cycles.",
        "# Dry-boil guard\n\n## Background\n\nKettles boil dry.\n\n## How it works\n\n* {}\n* {}\n\n## "
        "Results\n\n* No failures.",
        "Title: Dry-boil guard\nProblem: Kettles boil dry. That ruins them.\nSolution: {} {}\nTests: 500 "
        "cycles passed.",
        "1. BACKGROUND\nKettles boil dry.\n2. DESCRIPTION OF THE INVENTION\n{}\n{}\n3. ADVANTAGES\nIt is "
        "cheap.",
        "What problem does it solve?\nKettles boil dry.\n\nHow does it work?\nIt has these parts:\na) "
        "{}\nb) {}",
        "Today, kettles boil dry. {} {} We tested it for 500 cycles.",
        "The problem is that kettles boil dry.\n\n1) {}\n2) {}\n\nIn our tests it never failed.",
        "Magnetic field test rig\n\nPrior kettles boil dry.\n\nStatus lamp\n{}\n{}",
        "Title: A guard comprising a float\nProblem: Users said that kettles boil dry.\nIdea: {} {}",
        "We forget kettles. Existing ones boil dry.\n\n{} {}\n\nWe built two and tested them. None failed.",
        "1. {}\n2. {}",
        "{} {}",
    ],
)
def test_disclosures_features_are_its_points_or_sentences(template):
    (text,) = pasted_claims(template.format(*FEATURES))
    assert is_disclosure(text)
    assert features(text) == FEATURES
    assert pasted_claims(text) == [text]


def test_users_own_list_is_kept_whole():
    own = ["Today's date is printed on the lid.", "Test notes", "a float, comprising a magnet; and a stem"]
    (text,) = pasted_claims("\n".join(f"- {feature}" for feature in own))
    assert features(text) == own


@pytest.mark.parametrize(
    "claim",
    [
        KETTLE,
        "A kettle comprising:\n- a body;\n- a spout.",
        "1. A kettle with a spout.\n2. A pot with a lid.",
        "1. Ventil mit einer Feder.\n2. Pumpe mit einem Ventil.",
        "Title: Kettle\nClaims:\n1. A kettle with a spout.\n2. Kettle with a lid.",
        "a kettle that whistles",
    ],
)
def test_claim_passes_through_unchanged(claim):
    assert searchable_text(claim) == claim


def test_longest_text_allowed_is_read_without_backtracking():
    units = (
        "a, |one of |x or |(|[[|claim 1, | |1.\n|wherein: |5 a\n|Aa Bb\n1\n|It is. |Problem\n"
        "|R1, |the a is, |a-\n"
    )
    for lead in ("A valve comprising ", "It leaks. "):
        text = lead + "".join(unit * (6_000 // len(unit)) for unit in units.split("|"))
        assert all(choices(element) for element in elements(full_claim(pasted_claims(text)).text))


@pytest.mark.parametrize(
    "text",
    [
        "1.一种猫门，包括摄像头。\n2.根据权利要求1所述的猫门，还包括锁。\n3.根据权利要求1或2所述的猫门。",
        "【請求項１】猫用扉。\n【請求項２】請求項１に記載の扉。\n【請求項３】請求項１～２に記載の扉。",
        "청구항 1\n고양이 문.\n청구항 2\n제1항에 있어서, 문.\n청구항 3\n청구항 1 또는 청구항 2에 있어서, 문.",
    ],
)
def test_chinese_japanese_and_korean_claims_refer_to_earlier_ones(text):
    assert [claim.refers for claim in live_claims(pasted_claims(text))] == [(), (1,), (1, 2)]
    assert [claim.number for claim in independent_claims(pasted_claims(text))] == [1]
