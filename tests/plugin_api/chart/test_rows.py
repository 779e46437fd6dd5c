import pytest

from indexer.errors import InputError
from indexer.records.pictures import PICTURE
from plugin_api.api.chart import MAX_ELEMENTS, ChartRequest, SplitRequest
from plugin_api.chart.build import build_chart
from plugin_api.chart.rows import split_claims

CLAIMS = """1. A kettle comprising: a body; and a spout, characterised in that the spout holds a whistle.
2. The kettle of claim 1, wherein the whistle is brass.
3. A method of boiling, comprising: (a) filling a pot, wherein the pot is tin;
(b) heating it by: (i) lighting a flame; and (ii) waiting; and (c) pouring.
4. The method of claim 3, further comprising stirring the water.
5. The method of claim 4, wherein a spoon stirs."""


@pytest.fixture
def split(examples):
    return lambda **fields: split_claims(SplitRequest(**{"claim": CLAIMS} | fields), examples.store)


def labels(split):
    return " ".join(element.label + "+" * element.added for element in split.elements)


def test_known_part_of_a_two_part_claim_is_marked(split):
    assert [element.known for element in split().elements] == [True, True, True, False]


def test_claims_own_step_letters_are_kept(split):
    assert labels(split(claim_number=3)) == "3.1 3(a) 3.2 3(b) 3(b)(ii) 3(c)"


def test_dependent_claims_chart_as_added_rows(split):
    assert labels(split(dependents=True)) == "1a 1b 1c 1d 2a+"
    added = [(e.text, e.depends_on) for e in split(claim_number=3, dependents=True).elements if e.added]
    assert added == [("further comprising stirring the water.", 3), ("a spoon stirs.", 4)]


def test_several_claims_share_one_chart_and_each_can_be_split_by_the_user(split):
    both = split(claim_numbers=[2, 3], splits={3: ["boiling water in a tin pot"]})
    assert [claim.chain for claim in both.claims] == [[1, 2], [3]]
    assert labels(both) == "1a 1b 1c 1d 2a+ 3a"
    with pytest.raises(InputError, match="claim 9, which is not in this chart"):
        split(splits={9: ["a lid"]})


def test_disclosures_points_are_its_elements(split):
    text = (
        "Dry-boil guard\n\nProblem\nKettles boil dry.\n\nSolution\n"
        "1. A float sits in the tank, and it has a magnet.\n2. A switch cuts the power."
    )
    found = split(claim=text)
    assert found.disclosure
    assert [(e.label, e.text) for e in found.elements] == [
        ("F1", "A float sits in the tank, and it has a magnet."),
        ("F2", "A switch cuts the power."),
    ]
    assert (found.claim.text, found.omitted) == (
        text,
        ["Dry-boil guard", "Problem", "Kettles boil dry.", "Solution"],
    )
    kept = split(claim=text, keep=["boil dry"])
    assert (kept.elements[0].text, len(kept.omitted)) == ("Kettles boil dry.", 3)
    with pytest.raises(InputError, match="cannot be kept"):
        split(claim=text, keep=["teapot"])


def test_disclosure_with_more_sentences_than_a_chart_has_rows_loses_none(split):
    text = " ".join(f"Valve {n} is tin." for n in range(MAX_ELEMENTS + 100))
    assert " ".join(element.text for element in split(claim=text).elements) == text


@pytest.mark.parametrize(
    ("fields", "warning"),
    [
        ({"claim": f"A dye of the formula {PICTURE}."}, PICTURE),
        ({"claim": f"1. A dye.\n2. The dye of claim 1, which is {PICTURE}.", "dependents": True}, PICTURE),
        ({"claim": "1. A dye.\nZ. A vat.\n3. The dye of claim 1, in red."}, "jumps from 1 to 3"),
        ({"claim": "It dyes wool well. " * 10 + "\nClaims\n1. A dye comprising woad."}, "Only the claims"),
    ],
)
def test_what_was_not_read_gets_one_warning(split, fields, warning):
    assert sum(warning in text for text in split(**fields).warnings) == 1


def test_each_claim_has_its_own_leads(examples):
    claims = (
        "1. An apparatus comprising: a brass whistle; and a glass lid.\n2. A pot comprising a tin handle."
    )
    texts = [
        {"text": f"It has {part}.", "published": "2001-01-01"} for part in ("a brass whistle", "a glass lid")
    ]
    chart = build_chart(ChartRequest(claim=claims, claim_numbers=[1, 2], texts=texts), examples)
    assert [(pair.claim, pair.covered, pair.of, pair.missing) for pair in chart.pairs] == [(1, 2, 2, [])]


def test_patent_is_refused_in_its_own_chart(examples):
    with pytest.raises(InputError, match="whose claim is charted"):
        build_chart(ChartRequest(patent="XX9000115B2", ids=["XX9000115B2"]), examples)


def test_all_charts_every_independent_claim_with_its_dependents(split):
    everything = split(claim_number="all")
    assert [claim.number for claim in everything.claims] == [1, 3]
    assert [element.label for element in everything.elements if element.added] == ["2a", "4a", "5a"]
    assert not any(element.added for element in split(claim_number="all", dependents=False).elements)


def test_claim_in_another_language_is_not_assessed(examples):
    german = (
        "Ventil mit einer Feder, die den Kolben gegen den Sitz drückt, wenn der Druck im Gehäuse abfällt."
    )
    english = "A valve with a spring that presses the piston against the seat."
    (column,) = build_chart(ChartRequest(claim=german, texts=[english]), examples).documents
    assert {(cell.status, cell.reason) for cell in column.cells} == {
        ("not assessed", "the claim is not in English")
    }


def test_command_lists_what_it_left_out_and_puts_it_back(on_examples):
    text = "Background\nPacks overheat on hills.\nSolution\nEach module has a valve."
    chart = ("chart", "XX2016000101A1", "--claim", text)
    assert "Packs overheat" in on_examples(*chart)[1].partition("Left out")[2]
    assert "F1  Packs overheat" in on_examples(*chart, "--keep", "overheat")[1]
