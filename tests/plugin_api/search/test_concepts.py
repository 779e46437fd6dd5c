"""What is marked in a text, and as which concept."""

import pytest

from indexer.query import parse
from plugin_api.search.concepts import Concepts


def marks(text, query=None, claim=None):
    concepts = Concepts(claim, parse(query) if query else None)
    return {
        words: index if index is None else concepts.labels(text)[index]
        for words, index in concepts.marks(text).items()
    }


def test_alternatives_are_one_concept_and_a_phrase_is_marked_only_whole():
    text = "The State-of-charge, or SOC, of a battery is a state of mind."
    assert marks(text, '("state of charge" OR soc) AND batter* NOT mind AND pa=state') == {
        "State-of-charge": "state of charge, soc",
        "SOC": "state of charge, soc",
        "battery": "batter*",
    }


def test_each_side_of_a_nested_proximity_is_a_concept():
    found = marks("A braking resistor warms the battery.", "(brak* ADJ2 resist*) NEAR10 batter*")
    assert found == {"braking": "brak*", "resistor": "resist*", "battery": "batter*"}


@pytest.mark.parametrize(
    ("query", "text", "expected"),
    [("电池", "一种电池包", "电池"), ("kuehlplatte", "Die Kühlplatte", "Kühlplatte")],
)
def test_foreign_words_are_marked_as_the_text_writes_them(query, text, expected):
    assert list(marks(text, query)) == [expected]


def test_a_claims_elements_are_its_concepts_and_plain_words_are_not_marked():
    claim = "A pack comprising: a pump that drives coolant through a plate; and a valve before the pump."
    found = marks("Valves open before coolant flows through the pumps.", claim=claim)
    assert found == {"Valves": "valve", "coolant": "pump coolant", "pumps": "pump coolant"}
    assert Concepts(claim, None).labels("A plate.")[1:] == ["plate", "valve"]


def test_beside_keywords_the_claims_words_have_no_concept():
    assert marks("A valve and a pump.", "valve", "A pump with a valve.") == {"valve": "valve", "pump": None}
