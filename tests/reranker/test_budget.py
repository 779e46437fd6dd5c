import random
from itertools import combinations
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.prefilter.terms import terms
from reranker.ranking import scores
from reranker.ranking.budget import choose, share_out


@given(st.integers(0, 600), st.lists(st.integers(0, 120), max_size=100))
def test_the_budget_is_spent_whole_and_never_exceeded(budget, sizes):
    shares = share_out(budget, sizes)
    assert sum(shares) == min(budget, sum(sizes))
    assert all(min(1, size) <= share <= size for share, size in zip(shares, sizes, strict=False))


def test_higher_ranks_get_more_and_documents_out_of_reach_are_not_read():
    asked = set()
    shares = share_out(160, (asked.add(rank) or 80 for rank in range(100)))
    assert shares == sorted(shares, reverse=True)
    assert shares[0] > shares[-1]
    assert asked == set(range(len(shares)))
    assert len(shares) < 100


def test_the_best_pieces_by_their_words_are_picked_and_the_rest_sampled_by_claim_and_document():
    pieces = [f"filler text number {n}" for n in range(60)]
    pieces[41], pieces[7] = "a spring urges the ball against the seat", "the seat is round"
    claim = "A valve wherein a spring urges a ball against a seat"
    picked, sampled = choose(claim, "US1", pieces, 9, terms)
    assert picked[:2] == [41, 7]
    assert len({*picked, *sampled}) == 9
    assert choose(claim, "US1", pieces, 9, terms) == (picked, sampled)
    assert choose(claim, "US2", pieces, 9, terms)[1] != sampled


@pytest.mark.parametrize("score", [scores.label, scores.sigmoid])
def test_the_picks_do_not_inflate_the_estimated_mean(score):
    rng = random.Random(0)
    picked, rest = [0.99, 0.98], [rng.random() * 0.7 for _ in range(9)]
    estimates = [score(scores.Sample(picked, sample, 11)) for sample in combinations(rest, 3)]
    assert fmean(estimates) == pytest.approx(score(scores.Sample(picked, rest, 11)))
