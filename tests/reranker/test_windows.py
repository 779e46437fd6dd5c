import pytest
from hypothesis import given
from hypothesis import strategies as st
from tokenizers import Tokenizer

from reranker.models.bases import fetch_base
from reranker.runtime.condensing import Condenser
from reranker.runtime.windows import Windows

BASE = "sentence-transformers/all-MiniLM-L6-v2"


@pytest.fixture(scope="module")
def tokenizer():
    return Tokenizer.from_file(str(fetch_base(BASE).folder / "tokenizer.json"))


@pytest.fixture(scope="module")
def condensed(tokenizer):
    return Windows(tokenizer, 512, Condenser.of(tokenizer))


@pytest.fixture(scope="module", params=["whole", "condensed"])
def windows(request, tokenizer, condensed):
    return condensed if request.param == "condensed" else Windows(tokenizer, 512)


@pytest.fixture(scope="module")
def different(tokenizer):
    """Words of one token each, no two of which share a stem."""
    known = (word for word in sorted(tokenizer.get_vocab()) if word.isascii() and word.islower())
    return list({word[:3]: word for word in known if word.isalpha() and len(word) > 7}.values())


def rows_of(windows, claim, piece):
    return windows.pairs(windows.claim(claim), [piece])[0]


@given(st.integers(1, 180), st.integers(0, 900))
def test_every_token_of_a_long_claim_meets_every_token_of_a_long_piece(windows, different, elements, words):
    sixes = (different[start : start + 6] for start in range(0, 6 * elements, 6))
    claim = windows.claim("".join(f"a {' '.join(six)}; " for six in sixes))
    (rows,) = windows.pairs(claim, [" ".join(different[:words])])
    parts = [row.ids[row.types % 2 == 0][1:-1] for row in rows]
    stretches = [row.ids[row.types % 2 == 1][:-1] for row in rows]
    assert max(len(row.ids) for row in rows) <= 512
    assert sum(len(a) * len(b) for a, b in zip(parts, stretches, strict=True)) == len(claim.ids) * words
    assert sum(row.weight for row in rows) == pytest.approx(1)
    assert all(len(part) % (len(claim.ids) / elements) == 0 for part in parts), "parts are whole elements"
    assert (len(rows) == 1) == (len(claim.ids) + words <= 509)


@given(st.text(), st.text())
def test_any_two_texts_make_rows(windows, claim, piece):
    rows = rows_of(windows, claim, piece)
    assert sum(row.weight for row in rows) == pytest.approx(1)
    assert all(len(row.ids) == len(row.types) >= 3 for row in rows)


def test_a_special_token_in_the_text_stays_text(windows):
    (row,) = rows_of(windows, "a [SEP] b", "c [SEP] d")
    assert sum(row.ids == row.ids[-1]) == 2


def test_a_long_claims_pairs_count_as_more_work(windows, different):
    assert windows.effort(windows.claim("a valve with a spring")) == 1
    assert 1.5 < windows.effort(windows.claim(" ".join(different[:310]))) < 4


def test_condensing_drops_filler_and_reference_numerals_and_marks_what_the_texts_share(condensed, tokenizer):
    claim = "A valve with a coil spring of 5 turns, wherein said seat is not round."
    (row,) = rows_of(condensed, claim, "The coiled springs (12) press on a ball 14 in each of 5 valves.")
    tokens = [(tokenizer.id_to_token(id), kind // 2) for id, kind in zip(row.ids, row.types, strict=True)]
    assert " ".join(token + "*" * mark for token, mark in tokens) == (
        "[CLS] valve* coil** spring** 5* turns seat not round [SEP] "
        "coiled** springs** press ball 5* valves* [SEP]"
    )


def test_a_repeated_word_stands_once_with_its_strongest_mark(condensed, tokenizer):
    (row,) = rows_of(condensed, "A spring, a seat, a ball, and a ball seat", "Springs close the ball seat.")
    claim = slice(1, list(row.ids).index(row.ids[-1]))
    assert tokenizer.decode(row.ids[claim].tolist()) == "spring seat ball"
    assert (row.types[claim] // 2).tolist() == [1, 5, 5]


def test_saved_windows_make_the_same_rows(windows, tmp_path):
    windows.save(tmp_path)
    (before,), (after,) = (
        rows_of(w, "A valve", "The valves 12") for w in (windows, Windows.load(tmp_path, 512))
    )
    assert (before.ids.tolist(), before.types.tolist()) == (after.ids.tolist(), after.types.tolist())
