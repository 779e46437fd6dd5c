import pytest

from plugin_api.settings import Settings
from reranker.models.bases import fetch_base
from reranker.models.entailment import ENTAILMENT, Entailment

PASSAGE = "The lamps of the sign are wired in parallel, and each has a fuse of its own."
STATEMENTS = ["The lamps are wired in series.", "Each lamp has a fuse.", "The sign hangs above a door."]


@pytest.fixture(scope="module")
def model():
    return Entailment(Settings().cache)


@pytest.mark.filterwarnings("ignore:`torch.jit.script` is deprecated")  # transformers' DeBERTa calls it.
def test_export_judges_short_and_long_passages_as_torch_does(model):
    from transformers import AutoModelForSequenceClassification, AutoTokenizer

    folder = fetch_base(ENTAILMENT).folder
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSequenceClassification.from_pretrained(folder)
    assert list(network.config.id2label.values())[:2] == ["contradiction", "entailment"]
    long = "The frame is welded from steel tubes and painted. " * 30 + PASSAGE
    pairs = [*((PASSAGE, statement) for statement in STATEMENTS), (long, STATEMENTS[1])]
    for pair, judgment in zip(pairs, model.judge(pairs), strict=True):
        expected = network(**tokenizer(*pair, return_tensors="pt")).logits.softmax(-1)[0, :2].tolist()
        assert list(judgment) == pytest.approx(expected, abs=0.05)


def test_contradiction_beyond_the_models_window_is_seen(model):
    passage = "The frame is welded from steel tubes and painted. " * 55 + "The sign has no fuse. " * 20
    assert model.judge([(passage, "The sign has a fuse.")])[0].contradicts > 0.5
