"""The shipped model on the real runtime."""

import threading
from statistics import fmean
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexer.records.pieces import slice_patent
from plugin_api.settings import Settings
from reranker.errors import CancelledError
from reranker.models.crossencoder import CrossEncoder
from reranker.models.manifest import SHIPPED
from reranker.ranking.reranker import Document
from reranker.runtime.cache import Recent
from reranker.runtime.exports import exported
from reranker.runtime.session import Runtime
from reranker.runtime.workers import Workers
from tests.fixtures.models import EXAMPLES

CLAIM = (EXAMPLES / "claim.txt").read_text("utf-8").strip()


@pytest.fixture(scope="module")
def documents(fictional_patents):
    texts = {p.id: [piece.text for piece in slice_patent(p)] for p in fictional_patents}
    return [
        Document(p.id, f"{p.title}\n{p.abstract}", 20 - rank, lambda key=p.id: texts[key])
        for rank, p in enumerate(p for p in fictional_patents if len(texts[p.id]) > 1)
    ]


def test_equations_1_and_2_agree_with_a_naive_torch_computation(shipped_reranker, documents):
    import torch
    from peft import PeftModel
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    base = "cross-encoder/ms-marco-MiniLM-L6-v2"
    tokenizer = AutoTokenizer.from_pretrained(base)
    model = PeftModel.from_pretrained(
        AutoModelForSequenceClassification.from_pretrained(base), SHIPPED / "reranker"
    )
    bread = ["Knead the dough and leave it to rise overnight. Bake the loaf in a hot oven. " * 7]
    chosen = [*documents[:3], *documents[-2:], Document("bread", "", 1, lambda: bread)]
    fp32 = CrossEncoder(
        Runtime(
            exported(str(SHIPPED / "reranker"), "reranker", Settings().cache), "reranker", "cpu", fp32=True
        )
    )
    ranking = shipped_reranker.rank(CLAIM, chosen, None, by="label")
    assert shipped_reranker.precision == "int8"
    for document, evidence in zip(chosen, ranking.evidence, strict=True):
        with torch.no_grad():
            inputs = [tokenizer(CLAIM, piece, return_tensors="pt") for piece in document.pieces()]
            naive = [model.eval()(**pair).logits.sigmoid().item() for pair in inputs]
        assert fp32.probabilities(CLAIM, document.pieces()) == pytest.approx(naive, abs=1e-3)
        assert evidence.sigmoid == pytest.approx(sum(naive) / len(naive), abs=0.04)
        # int8 may put a piece that is close to one half on the other side.
        assert fmean(p > 0.56 for p in naive) <= evidence.label <= fmean(p > 0.44 for p in naive)
    labels = [ranking.evidence[i].label for i in ranking.order("label")]
    assert labels == sorted(labels, reverse=True)
    assert labels[0] > labels[-1]
    assert ranking.pairs == sum(len(document.pieces()) for document in chosen)


def test_a_pairs_score_is_exactly_the_same_alone_and_among_others(shipped_reranker, documents):
    pieces = [piece for document in documents[:2] for piece in document.pieces()] + ["short"]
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
    first = shipped_reranker.rank(CLAIM, documents, 14)
    scored = shipped_reranker.pairs_scored
    assert shipped_reranker.rank(CLAIM, documents, 14) == first
    assert (first.pairs, shipped_reranker.pairs_scored) == (14, scored)


def test_documents_beyond_the_budget_follow_in_first_stage_order_without_model_scores(
    shipped_reranker, documents
):
    ranking = shipped_reranker.rank(CLAIM, documents, 14)
    unread = [i for i in ranking.first_stage if ranking.evidence[i].sigmoid is None]
    assert 0 < len(unread) < len(documents)
    for by in ("fused", "label", "sigmoid", "best"):
        assert ranking.order(by)[-len(unread) :] == unread
    assert all(0 <= evidence.fused <= 1 for evidence in ranking.evidence)


def test_exact_reads_the_hits_shown_in_full(shipped_reranker, documents):
    ranking = shipped_reranker.rank(CLAIM, documents, 4, exact=2)
    for index in ranking.order()[:2]:
        assert len(ranking.evidence[index].probabilities) == len(documents[index].pieces())
    assert ranking.pairs < sum(len(document.pieces()) for document in documents)


def test_a_document_that_cannot_be_read_keeps_its_place_and_gets_no_model_score(shipped_reranker, documents):
    bare = Document("bare", CLAIM, 100, list)
    ranking = shipped_reranker.rank(CLAIM, [bare, *documents], 14)
    assert ranking.order()[0] == 0
    assert (ranking.evidence[0].best, ranking.evidence[0].probabilities) == (None, {})


def test_cancelling_stops_the_work(shipped_reranker):
    cancel, before = threading.Event(), shipped_reranker.pairs_scored
    stream = shipped_reranker.cross_encoder.stream(CLAIM, [f"piece {n}" for n in range(5000)], cancel)
    next(stream)
    cancel.set()
    with pytest.raises(CancelledError):
        list(stream)
    assert shipped_reranker.pairs_scored - before < 5000
    assert shipped_reranker.queued_pairs == 0


def test_jobs_share_the_workers_time_and_not_their_turns(monkeypatch):
    workers, done, gate = Workers(1), [], threading.Event()
    monkeypatch.setattr("reranker.runtime.workers.time", SimpleNamespace(monotonic=lambda: sum(done)))

    def work(seconds):
        if len(done) == 1:
            gate.wait()
        done.append(seconds)

    slow = workers.run(work, [4] * 50, lambda _: 1)
    next(slow)
    quick = threading.Thread(target=lambda: list(workers.run(work, [1] * 20, lambda _: 1)))
    quick.start()
    while workers.queued < 68:
        pass
    gate.set()
    quick.join()
    list(slow)
    last_quick = len(done) - done[::-1].index(1)
    assert 5 <= done[:last_quick].count(4) <= 7, "20 s of the quick job go with about 20 s of the slow one"


def test_the_memory_of_scores_is_bounded_and_keeps_what_was_used_last():
    memo = Recent(2)
    memo.put(b"a", 1)
    memo.put(b"b", 2)
    memo.get(b"a")
    memo.put(b"c", 3)
    assert [memo.get(key) for key in (b"a", b"b", b"c")] == [1, None, 3]
