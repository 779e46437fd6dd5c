import math
import zlib
from collections import Counter

import pytest
import Stemmer
from hypothesis import given
from hypothesis import strategies as st

from indexer.prefilter.bm25 import claim_terms
from indexer.prefilter.stem_counts import as_text, count_stems
from indexer.records.patent import Patent
from indexer.stores import Filters, open_store
from indexer.words import fold, words


def ranking(folder, claim, **texts):
    store = open_store(folder, create=True)
    store.write([Patent(id=id, description=text) for id, text in texts.items()])
    return {found.record.id: found.score for found in store.candidates(claim, Filters(), 10).candidates}


@given(
    st.lists(st.text("bcsé泵 ", max_size=22) | st.sampled_from(["pumps", "pumping", "x" * 40]), max_size=40)
)
def test_counting_in_arrays_equals_counting_word_by_word(parts):
    text = " ".join(parts * 2)
    stems = Counter(Stemmer.Stemmer("english").stemWords(words(text)))
    assert sorted(count_stems(fold(text))["count"].tolist()) == sorted(stems.values())


def test_stems_keep_the_form_that_existing_stores_hold():
    """If this fails, the store's format has changed and needs a new version."""
    assert as_text(count_stems("the pumps")["stem"]) == f"{zlib.crc32(b'pump'):08x}"


def test_boilerplate_and_reference_numerals_carry_no_weight():
    claim = "1. An apparatus comprising a first vane (12a, 14), wherein said 5 vanes (12) pump."
    assert claim_terms(claim) == claim_terms("vane vane 5 pump")
    assert sorted(claim_terms(claim).values()) == [1, 1, math.sqrt(2)]


def test_the_best_score_is_bm25_of_the_whole_text(tmp_path):
    scores = ranking(tmp_path, "vane", a="vane vane pump", b="hose tank lid tap cap")
    idf = math.log(1 + 1.5 / 1.5)
    assert scores == {"a": pytest.approx(idf * 2 / (2 + 6 * (0.1 + 0.9 * 3 / 4)))}


def test_feedback_lifts_a_record_that_shares_the_best_matchs_other_words(tmp_path):
    texts = {"best": "vane pump rotor stator", "alien": "vane weather roof", "kin": "vane rotor stator"}
    assert list(ranking(tmp_path, "vane pump", **texts)) == ["best", "kin", "alien"]


def test_long_words_that_differ_in_one_letter_stay_apart_however_often_they_are_met():
    text = " ".join("7" * place + "x" + "7" * (size - place) for size in range(40) for place in range(size))
    for _ in range(2):
        assert count_stems(text)["count"].tolist() == [1] * len(text.split())


@pytest.mark.parametrize(("counted", "tolerance"), [(2000, 1e-9), (2, 0.1)])
def test_replaced_records_do_not_count_towards_a_words_frequency(
    tmp_path, monkeypatch, fictional_patents, counted, tolerance
):
    patents = list(fictional_patents)
    monkeypatch.setattr("indexer.stores.embedded.store._COUNTED_RECORDS", counted)
    fresh, used = (open_store(tmp_path / name, create=True) for name in ("fresh", "used"))
    used.write([*(p.model_copy(update={"family": "old"}) for p in patents[1:]), patents[0]])
    for store in (fresh, used):
        store.write(patents)
    expected, found = (
        {c.record.id: c.score for c in store.candidates(patents[3].claims[0], Filters(), 5).candidates}
        for store in (fresh, used)
    )
    assert found == pytest.approx(expected, rel=tolerance)


def test_no_word_of_a_very_long_text_is_cut_or_lost():
    assert count_stems("valves open slowly " * 60_000)["count"].tolist() == [60_000] * 3
