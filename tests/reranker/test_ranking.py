"""The shipped model on the real runtime."""

import threading
from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.records.pieces import slice_patent, slice_text
from plugin_api.search.reranking import Reading, rerank
from plugin_api.search.texts import SentTexts
from plugin_api.settings import Settings
from reranker.errors import CancelledError
from reranker.models.crossencoder import CrossEncoder
from reranker.models.manifest import SHIPPED
from reranker.ranking.examination import Document
from reranker.runtime.exports import exported
from reranker.runtime.session import Runtime
from tests.fixtures.models import EXAMPLES

CLAIM = (EXAMPLES / "claim.txt").read_text("utf-8").strip()


@pytest.fixture(scope="module")
def documents(fictional_patents):
    """Each patent's description, by its id."""
    long = (patent for patent in fictional_patents if len(slice_patent(patent)) > 1)
    return {patent.id: "\n\n".join(p.text for p in patent.description) for patent in long}


def pieces_of(text):
    return [piece.text for piece in slice_text(text)]


def rank(reranker, texts, budget, **options):
    """The keywords like the first text best."""
    documents = [
        Document(key, text[:200], {"lexical": 1 - place / 20}, readable=bool(text))
        for place, (key, text) in enumerate(texts.items())
    ]
    *_, ranking = rerank(Reading(reranker, CLAIM, None, budget, **options), documents, SentTexts(texts))
    return ranking


def test_equations_1_and_2_agree_with_a_naive_torch_computation(shipped_reranker, documents):
    import torch
    from peft import PeftModel
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    base = "cross-encoder/ms-marco-MiniLM-L6-v2"
    tokenizer = AutoTokenizer.from_pretrained(base)
    model = PeftModel.from_pretrained(
        AutoModelForSequenceClassification.from_pretrained(base), SHIPPED / "reranker"
    )
    bread = "Knead the dough and leave it to rise overnight. Bake the loaf in a hot oven. " * 7
    chosen = dict(list(documents.items())[::3]) | {"bread": bread}
    fp32 = CrossEncoder(
        Runtime(
            exported(str(SHIPPED / "reranker"), "reranker", Settings().cache), "reranker", "cpu", fp32=True
        )
    )
    ranking = rank(shipped_reranker, chosen, None, by="label")
    assert shipped_reranker.precision == "int8"
    for evidence in ranking.evidence:
        pieces = pieces_of(chosen[evidence.key])
        with torch.no_grad():
            inputs = [tokenizer(CLAIM, piece, return_tensors="pt") for piece in pieces]
            naive = [model.eval()(**pair).logits.sigmoid().item() for pair in inputs]
        assert fp32.probabilities(CLAIM, pieces) == pytest.approx(naive, abs=1e-3)
        assert evidence.sigmoid == pytest.approx(sum(naive) / len(naive), abs=0.04)
        # int8 may put a piece that is close to one half on the other side.
        assert fmean(p > 0.56 for p in naive) <= evidence.label <= fmean(p > 0.44 for p in naive)
    labels = [evidence.label for evidence in ranking.evidence]
    assert labels == sorted(labels, reverse=True)
    assert labels[0] > labels[-1]
    assert ranking.pairs == sum(len(pieces_of(text)) for text in chosen.values())


def test_a_pairs_score_is_exactly_the_same_alone_and_among_others(shipped_reranker, documents):
    pieces = [*pieces_of("\n\n".join(list(documents.values())[:2])), "short"]
    runtime = shipped_reranker.cross_encoder.runtime
    alone = [CrossEncoder(runtime).probabilities(CLAIM, [piece])[0] for piece in pieces]
    assert CrossEncoder(runtime).probabilities(CLAIM, pieces) == alone


@given(st.integers(1, 90), st.integers(0, 900))
def test_every_token_of_a_long_claim_meets_every_token_of_a_long_piece(shipped_reranker, elements, words):
    windows = shipped_reranker.cross_encoder.runtime.windows
    claim = windows.claim("a valve with a round seat; " * elements * 2)
    rows = windows.pair(claim, "spring " * words)
    assert max(len(row.ids) for row in rows) <= 512
    assert sum((row.second - 2) * (len(row.ids) - row.second - 1) for row in rows) == len(claim.ids) * words
    assert sum(row.weight for row in rows) == pytest.approx(1)
    assert {row.ids[row.second - 2] for row in rows} == {claim.ids[-1]}, "parts end where an element does"
    assert (len(rows) == 1) == (len(claim.ids) + words <= 509)


def test_the_end_of_a_claim_longer_than_the_window_changes_the_score(shipped_reranker):
    start, piece = "a housing having a wall and a lid; " * 70, "The antibody binds the tumour antigen."
    (related,) = shipped_reranker.probabilities(
        start + "an antibody that binds a tumour antigen; " * 20, [piece]
    )
    (unrelated,) = shipped_reranker.probabilities(
        start + "a router that forwards a data packet; " * 20, [piece]
    )
    assert related > unrelated


def test_a_special_token_in_the_text_stays_text(shipped_reranker):
    windows = shipped_reranker.cross_encoder.runtime.windows
    (row,) = windows.pair(windows.claim("a [SEP] b"), "c [SEP] d")
    assert row.ids.count(row.ids[-1]) == 2


def test_a_repeated_search_reuses_its_scores_and_counts_them_against_the_budget(shipped_reranker, documents):
    first = rank(shipped_reranker, documents, 14)
    scored = shipped_reranker.pairs_scored
    assert rank(shipped_reranker, documents, 14) == first
    assert (first.pairs, shipped_reranker.pairs_scored) == (14, scored)


@pytest.mark.parametrize("by", ["fused", "label", "sigmoid", "best"])
def test_documents_beyond_the_budget_follow_those_that_were_read(shipped_reranker, documents, by):
    ranked = rank(shipped_reranker, documents, 14, by=by).evidence
    read = [evidence for evidence in ranked if evidence.probabilities]
    assert 0 < len(read) < len(documents)
    assert ranked[: len(read)] == sorted(read, key=lambda evidence: -evidence.score(by))
    assert all(evidence.sigmoid is None for evidence in ranked[len(read) :])


def test_exact_reads_the_hits_shown_in_full(shipped_reranker, documents):
    ranking = rank(shipped_reranker, documents, 4, in_full=2)
    for evidence in ranking.evidence[:2]:
        assert len(evidence.probabilities) == len(pieces_of(documents[evidence.key]))
    assert ranking.pairs < sum(len(pieces_of(text)) for text in documents.values())


def test_a_document_that_cannot_be_read_gets_no_model_score_and_does_not_lead(shipped_reranker, documents):
    ranked = rank(shipped_reranker, {"bare": ""} | documents, 14).evidence
    (bare,) = (evidence for evidence in ranked[1:] if evidence.key == "bare")
    assert (bare.best, bare.probabilities) == (None, {})


def test_cancelling_stops_the_work(shipped_reranker):
    cancel, before = threading.Event(), shipped_reranker.pairs_scored
    stream = shipped_reranker.cross_encoder.stream(CLAIM, [f"piece {n}" for n in range(5000)], cancel)
    next(stream)
    cancel.set()
    with pytest.raises(CancelledError):
        list(stream)
    assert shipped_reranker.pairs_scored - before < 5000
    assert shipped_reranker.queued_pairs == 0
