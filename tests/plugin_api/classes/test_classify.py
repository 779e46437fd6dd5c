from contextlib import closing

import numpy as np
import pytest

from indexer.records.patent import Patent
from indexer.stores import open_store
from plugin_api import Searcher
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


CLAIM = "A lithium-ion battery comprising a cathode, an anode and a cold plate that cools the cells."
NEIGHBOURS = [
    Patent(id="US1000001B2", abstract="A cold plate cools the cells of a battery.", cpc=["H01M10/613"]),
    Patent(id="US1000002B2", abstract="A lithium battery with a cathode.", ipc=["H01M4/02"]),
    Patent(id="US1000003B2", abstract=CLAIM, cpc=["H01M10/6556", "H99Z99/00"]),
    Patent(id="unclassified", abstract=CLAIM),
]


def test_the_best_matches_add_main_groups_and_subclasses_that_the_classifier_lacks(
    store, store_location, scheme
):
    store.write(NEIGHBOURS)
    with Searcher(store=store_location) as searcher:
        result = searcher.classify(CLAIM)
    assert [one.code for one in result.classes[:2]] == ["H01M", "H99Z"]
    assert [one.code for one in result.groups] == ["H01M10/00", "H99Z99/00", "H01M4/00"]
    assert (result.classes[0].title, result.groups[0].title, result.matches) == (
        "BATTERIES",
        "Secondary cells",
        3,
    )
    assert 1 > result.classes[0].probability > result.groups[0].probability > 0.5


def test_a_store_of_another_field_does_not_outvote_the_classifier(command, tmp_path):
    abstract = (
        "A golf club head has a striking plate, a crown, a sole, a hosel and two weights behind the face."
    )
    clubs = [Patent(id=f"club{n}", abstract=abstract, cpc=["A63B53/04"]) for n in range(30)]
    with closing(open_store(str(tmp_path / "store"), create=True)) as store:
        store.write(clubs)
    alone = command("classify", "--claim", CLAIM, "--model-only", "--format", "json").json
    both = command("classify", "--claim", CLAIM, "--format", "json").json
    assert (alone["matches"], alone["groups"], both["matches"]) == (0, [], 20)
    assert both["classes"][0]["code"] == "H01M"
    assert both["classes"][0]["probability"] > 0.9 * alone["classes"][0]["probability"]


def test_a_store_that_cannot_be_opened_is_named_and_the_classifier_answers(command, tmp_path):
    (tmp_path / "store").write_text("a file")
    done = command("classify", "--claim", CLAIM)
    assert (done.status, done.out[:4], "Only the classifier" in done.err) == (0, "H01M", True)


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
