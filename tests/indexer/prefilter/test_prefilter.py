import math

import pytest

from indexer.prefilter.feedback import SHARE, with_feedback
from indexer.prefilter.terms import MAX_TERMS, claim_terms, keyword_terms, terms
from indexer.prefilter.zones import OPENING_WORDS, opening
from indexer.query import parse
from indexer.records.patent import Patent
from indexer.stores.protocol import Filters


def test_boilerplate_and_reference_numerals_carry_no_weight():
    claim = "1. An apparatus comprising a first vane (12a, 14), wherein said 5 vanes (12) pump."
    assert claim_terms(claim).words == {"vane": math.sqrt(2), "5": 1, "pump": 1}
    assert not claim_terms("A system and method.")


def test_a_long_text_keeps_its_most_repeated_words():
    found = claim_terms(" ".join(f"word{n}" for n in range(1000)) + " vane vane")
    assert len(found.words) == MAX_TERMS
    assert "vane" in found.words


def test_terms_are_stems_without_bare_numbers_and_single_letters():
    assert terms("The rotating Vanes/pumps (12), x 泵") == ["rotat", "vane", "pump", "泵"]


def test_keywords_are_ordered_by_the_words_that_they_want():
    assert set(keyword_terms(parse("(vane OR rotor) NOT piston")).words) == {"vane", "rotor"}


def test_the_opening_ends_after_its_number_of_words():
    assert opening(["the " * (OPENING_WORDS - 2) + "Vane", "pump rotor"]) == "pump vane"


def test_feedback_lifts_a_record_with_the_best_matchs_other_words_but_makes_no_match(store):
    texts = {
        "best": "vane pump rotor stator",
        "alien": "vane weather roof",
        "kin": "vane rotor stator",
        "unmatched": "rotor stator",
    }
    store.write([Patent(id=id, description=text) for id, text in texts.items()])
    plain = claim_terms("vane pump")
    best = store.matches(plain, Filters(), 10).heads
    assert [match.record.id for match in best] == ["best", "alien", "kin"]
    widened = with_feedback(plain, best)
    assert sum(widened.feedback.values()) == pytest.approx(2 * SHARE)
    assert [id for id, _ in store.ranked(widened, Filters(), 10)] == ["best", "kin", "alien"]
