import numpy as np
import pytest

from indexer.records.patent import Patent
from indexer.stores import open_store
from plugin_api.experiments.class_examples import example, examples, latest_apart
from reranker.models.classifier import measures
from tests.fixtures.models import printed_json


@pytest.mark.parametrize(
    ("claim", "code"),
    [
        ("1. A lithium-ion battery comprising a cathode, an anode, a separator and an electrolyte.", "H01M"),
        ("A golf club head comprising a striking face, a crown, a sole and a hosel.", "A63B"),
    ],
)
def test_the_shipped_classifier_suggests_the_subclass(claim, code):
    classes = printed_json("classify", "--claim", claim, "--top", "3")["classes"]
    assert classes[0]["code"] == code
    assert 1 > classes[0]["probability"] > classes[1]["probability"] > classes[2]["probability"] > 0


def test_precision_and_recall_are_means_over_documents_and_f1_their_harmonic_mean():
    scores = np.array([[6, 5, 4, 3, 2, 1], [1, 2, 3, 4, 5, 6]])
    found = measures(scores, list("abcdef"), [{"a", "b", "f", "unknown"}, {"e"}])
    expected = [0.5, 0.125, 0.2, 0.3, 0.75, 0.4286]
    assert list(found.values()) == pytest.approx(expected)


def test_the_text_is_the_first_claim_or_else_title_and_abstract():
    record = {"id": "X", "title": "Valve", "abstract": "It shuts.", "cpc": ["F16K1/00", "F16K3/02"]}
    assert example(Patent(**record, claims=["1. A seat."]), "cpc") == ("A seat.", {"F16K"})
    assert example(Patent(**record), "cpc") == ("Valve\nIt shuts.", {"F16K"})
    assert example(Patent(**record), "ipc") is None


def test_a_trained_classifier_is_validated_on_the_latest_and_measured_on_another_store(tiny_bert, tmp_path):
    subjects = {"G01N27/00": "a soil moisture sensor", "H04L9/00": "the first and second signal"}

    def store(name, years):
        records = [
            Patent(id=f"{code}-{year}", published=f"{year}-01-02", claims=[f"1. {text} {year}."], ipc=[code])
            for year in years
            for code, text in subjects.items()
        ]
        (opened := open_store(str(tmp_path / name), create=True)).write(records)
        return opened

    _, validation = latest_apart(examples(store("old", range(2009, 1999, -1)), "ipc", 100))
    assert [text[-5:] for text, _ in validation] == ["2009.", "2009."]
    options = ("--base", tiny_bert, "--scheme", "ipc", "--epochs", "5", "--store", tmp_path / "old")
    assert printed_json("train", "classifier", "--out", tmp_path / "model", *options)["subclasses"] == 2
    store("new", range(2020, 2023))
    result = printed_json(
        "classify", "--evaluate", "--model", tmp_path / "model", "--store", tmp_path / "new"
    )
    assert (result["scheme"], result["records"], result["precision@1"]) == ("ipc", 6, 1)
