"""The shipped cross-encoder on the real runtime."""

import pytest

from indexer.records.pieces import slice_patent
from plugin_api.context import Context
from plugin_api.settings import Settings
from reranker.errors import CancelledError
from reranker.models.crossencoder import CrossEncoder
from reranker.models.manifest import SHIPPED
from reranker.runtime.cache import Recent
from reranker.runtime.runtime import Runtime
from tests.fixtures.models import EXAMPLES

CLAIM = (EXAMPLES / "claim.txt").read_text("utf-8").strip()


@pytest.fixture
def model(shipped_reranker):
    """With nothing remembered."""
    return CrossEncoder(shipped_reranker.cross_encoder.runtime)


@pytest.fixture(scope="module")
def pieces(fictional_patents):
    openings = [slice_patent(patent)[0].text for patent in fictional_patents if patent.description]
    return [*openings[:10], "Bake bread."]


def test_the_export_and_the_training_pass_agree_with_plain_transformers(model, pieces):
    import torch

    from reranker.training.network import load_network

    folder = str(SHIPPED / "reranker")
    network, windows = load_network(folder, "reranker"), model.runtime.windows
    rows = [row for (row,) in windows.pairs(windows.claim(CLAIM), pieces)]
    with torch.no_grad():
        plain = network.model(**network.inputs(rows)).logits[:, 0].sigmoid().tolist()
        assert network.outputs(rows).sigmoid().tolist() == pytest.approx(plain, abs=1e-4)
    fp32 = CrossEncoder(Runtime(folder, "reranker", "cpu", Settings().cache, fp32=True))
    assert fp32.probabilities(CLAIM, pieces) == pytest.approx(plain, abs=1e-3)
    assert model.probabilities(CLAIM, pieces) == pytest.approx(plain, abs=0.08)
    assert max(plain) - min(plain) > 0.3


def test_a_pairs_score_is_exactly_the_same_alone_and_among_others(model, pieces):
    alone = [CrossEncoder(model.runtime).probabilities(CLAIM, [piece])[0] for piece in pieces]
    assert model.probabilities(CLAIM, pieces) == alone


def test_the_end_of_a_claim_longer_than_the_window_changes_the_score(model):
    start, piece = "a housing having a wall and a lid; " * 170, "The antibody binds the tumour antigen."
    (related,) = model.probabilities(start + "an antibody that binds a tumour antigen; " * 20, [piece])
    (unrelated,) = model.probabilities(start + "a router that forwards a data packet; " * 20, [piece])
    assert related > unrelated


def test_a_pair_is_read_once_and_another_claim_is_another_pair(model):
    first = model.probabilities("A valve", ["a valve", "a router", "a valve"])
    assert (model.scored, first[0]) == (2, first[2])
    assert model.probabilities("A valve", ["a router", "a valve"]) == first[1:]
    assert model.scored == 2
    assert model.probabilities("A router", ["a router"]) != first[1:2]
    assert model.scored == 3


def test_the_pair_used_longest_ago_is_forgotten_first(model):
    model.memo = Recent(2)
    for piece in ("seat", "ball", "seat", "spring", "seat"):
        model.probabilities("A valve", [piece])
    assert model.scored == 3
    model.probabilities("A valve", ["ball"])
    assert model.scored == 4


def test_cancelling_stops_the_work(model):
    context = Context()
    stream = model.stream(CLAIM, [f"piece {n}" for n in range(5000)])
    next(stream)
    context.cancelled.set()
    with pytest.raises(CancelledError):
        context.run(lambda: list(stream))
    assert model.scored < 5000
    assert model.runtime.workers.queued == 0
