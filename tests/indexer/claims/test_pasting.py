import json
import lzma
from itertools import islice

import pytest

from benchmarks.split_sets import LAYOUTS, structure, wording
from indexer.claims.alternatives import choices
from indexer.claims.elements import elements
from indexer.claims.pasting import gaps, pasted_claims
from indexer.claims.sets import chosen_claims, full_claim, independent_claims, live_claims
from indexer.records.pictures import PICTURE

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
        f"Independent claims\n\nClaim 1 (Apparatus claim)\n\n{KETTLE}\n\nDependent claims\n\nClaim 2. {TIN}",
        f"# Claims\n\n### Claim 1 (Device)\n\n{KETTLE}\n\n---\n\n## Further claims\n\n**Claim 2.** {TIN}",
        f"**Independent Claim 1 – Apparatus**\n{KETTLE}\n\n**Dependent Claim 2 – Tin**\n{TIN}",
        f"**Claim 1 (System):** {KETTLE}\nClaim 2 (dependent on claim 1): {TIN}",
        f"Claim 1: Apparatus\n{KETTLE}\nClaim 2: Material\n{TIN}",
        f"### **Claim 1: Smart Kettle**\n\n{KETTLE}\n\n*Claim 2 (Tin (pure))*\n\n{TIN}",
        f"Claim 1 (System) {KETTLE} Claim 2 (Tin) {TIN}",
        f"1. (Apparatus) {KETTLE}\n2. (Dependent) {TIN}",
        f"1. Abstract\nIt boils.\n2. Claims\n{KETTLE}\n{TIN}",
        f"Apparatus claims\n1. {KETTLE}\nDependent claims\n2. {TIN}",
        f"(211) LENGTH: 5\n(400) SEQUENCE: 3\nGly Ser Ala\nIt is claimed:\n1. {KETTLE}\n2. {TIN}",
        f"<213> Artificial, containing a linker\n<400> 2\nGly Gly Ser Ala\n1\n\n1. {KETTLE}\n2. {TIN}",
        f"(54) KETTLE COMPRISING A SPOUT\n(57) ABSTRACT\nIt boils. What is claimed is: 1. {KETTLE} 2. {TIN}",
        f"1. Field\nKettles.\n2. Draft claims\n1. {KETTLE}\n2. {TIN}\n3. Abstract\nA kettle boils.",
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
    assert all(pasted_claims(claim.text) for texts in real_sets for claim in independent_claims(texts))


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("A kettle comprising:\n- a body;\n- a spout.", 1),
        ("A method comprising: a. Heating the tin. b. Cooling it in a mould. c. Turning it out.", 1),
        ("a kettle that whistles", 1),
        ("1. A kettle with a spout.\n2. A pot with a lid.", 2),
        ("1. Kettle with a spout.\n2. Pot having a lid.", 2),
        ("Title: Kettle\nClaims:\n1. A kettle with a spout.\n2. Kettle with a lid.", 2),
        ("1. Ventil mit einer Feder.\n2. Pumpe mit einem Ventil.", 2),
        ("REIVINDICACIONES\n1. Válvula con un muelle.\n2. Bomba con una válvula.", 2),
        ("权利要求书\n1.一种猫门，包括摄像头。\n2.一种锁，包括电机。", 2),
        ("Patenttivaatimukset\n1. Venttiili, jossa on jousi.\n2. Vaatimuksen 1 mukainen venttiili.", 2),
    ],
)
def test_terse_and_foreign_claims_stay_claims(text, count):
    assert len(pasted_claims(text)) == count


@pytest.mark.parametrize(
    ("text", "jumps"),
    [
        (f"1. {KETTLE}\nZ. {TIN}\n3. {TIN}", [(1, 3)]),
        (f"1. {KETTLE}\n2-4. (Canceled)\n5. {TIN}\n7. {TIN}", [(5, 7)]),
        (f"Please cancel claims 2 and 3.\n1. {KETTLE}\n4. {TIN}", []),
        (f"21. {KETTLE}\n22. A pot comprising a lid.", []),
    ],
)
def test_only_numbers_that_are_not_cancelled_make_a_gap(text, jumps):
    assert gaps(pasted_claims(text), text) == jumps


def test_mark_of_a_picture_is_no_deletion():
    assert read(f"1. (Amended) A [red] dye of the formula {PICTURE} in water.") == {
        1: f"A dye of the formula {PICTURE} in water."
    }


def test_longest_text_allowed_is_read_without_backtracking():
    units = (
        "a, |one of |x or |(|[[|claim 1, | |1.\n|wherein: |5 a\n|Aa Bb\n1\n|It is. |Problem\n"
        "|R1, |the a is, |a-\n"
    )
    for lead in ("A valve comprising ", "It leaks. "):
        text = lead + "".join(unit * (6_000 // len(unit)) for unit in units.split("|"))
        assert all(choices(element) for element in elements(full_claim(pasted_claims(text) or [text]).text))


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


@pytest.mark.parametrize(
    "text",
    [
        "Idea: a kettle that sings.\nTo do:\n1. Build a rig.\n2. Check claim 1 of the Roe patent.",
        f"Our pot floats. It has a cork hull.\nFor reference, their claim reads:\n1. {KETTLE}",
        f"Key points of the invention\n1. {KETTLE}\n2. A lid comprising a knob.",
    ],
)
def test_notes_that_speak_of_claims_or_sound_like_them_are_searched_whole(text):
    assert pasted_claims(text) == []


@pytest.mark.parametrize(
    "text",
    [
        f"l. {KETTLE}\n2. The kettle of clairn 1, wherein it is tin.\n3, A pot comprising a lid.",
        f"Claim 1\n{KETTLE}\nRationale: broad.\nClaim 2 (depends on claim 1): wherein it is tin.\n"
        "Claim 3\nA pot comprising a lid.",
    ],
)
def test_misread_and_headed_references_keep_their_chain(text):
    claims = pasted_claims(text)
    assert full_claim(claims, 2).parts == [KETTLE, "it is tin."]
    assert [claim.number for claim in independent_claims(claims)] == [1, 3]


@pytest.mark.parametrize(
    ("first", "second", "limitation"),
    [
        (KETTLE, "Kettle with ceramic feet according to claim 1, wherein it is tin.", "ceramic"),
        ("モータを備える装置。", "前記モータが水冷である、請求項１に記載の装置。", "水冷"),
    ],
)
def test_limitation_before_the_reference_is_kept(first, second, limitation):
    assert limitation in full_claim(pasted_claims(f"1. {first}\n2. {second}"), 2).text


def test_table_that_is_pasted_cell_by_cell_keeps_its_figures():
    assert read("1. A paste comprising:\nresin\n60\nfiller\n33\nin parts.") == {
        1: "A paste comprising: resin 60 filler 33 in parts."
    }


def test_steps_that_only_lines_part_get_their_own_rows():
    claim = "A controller configured to:\nmonitor a cell\nderate the torque\ncommand a brake."
    assert elements(claim)[-2:] == ["derate the torque", "command a brake."]


@pytest.mark.parametrize(
    "rows",
    [
        [
            "- a boiler (2),",
            "- a vibration pump (3) feeding the boiler,",
            "- 1-2 wt% yeast extract and",
            "- water.",
        ],
        ["Candelilla wax | 12 | 18", "Shea butter | 20.5 | 35"],
    ],
)
def test_each_line_of_a_list_or_table_is_a_row_however_long(rows):
    assert len(elements("\n".join(["A machine comprising", *rows]))) == 1 + len(rows)


def test_figure_on_a_line_of_its_own_stays_before_its_unit():
    assert "at 20 mm" in read("1. A mast comprising a sledge that travels at\n20\nmm per second.")[1]
