from collections import Counter

from hypothesis import example, given
from hypothesis import strategies as st

from indexer.stores.embedded import counting
from indexer.words import fold_to_bytes

# Few letters, so that words often share their first 8 or 16 bytes.
WORDS = st.builds(lambda n, ending: "a" * n + ending, st.integers(0, 18), st.text("abя水 ", max_size=3))


def stem(word):
    return word.decode().removesuffix("b")


def assert_exact(texts):
    counter = counting.StemCounter(stem)
    for words in texts:
        folded = fold_to_bytes(" ".join(words))
        assert sorted(counter.counts(folded)) == sorted(Counter(map(stem, folded.split())).items())


@given(st.lists(st.lists(WORDS), max_size=4))
@example([["a" * 16 + "я"], ["a" * 16], ["a" * 16 + "水", "a" * 15], []])
def test_the_counts_are_those_of_one_word_at_a_time(texts):
    assert_exact(texts)


def test_the_counts_stay_exact_when_words_share_slots_and_are_forgotten(monkeypatch):
    monkeypatch.setattr(counting, "_SLOT_BITS", 3)
    monkeypatch.setattr(counting, "REMEMBERED_WORDS", 25)
    assert_exact([f"w{n % 7 + start}" + "b" * (n % 2) for n in range(50)] for start in range(0, 90, 3))
