"""The classifier beside TF-IDF with a linear SVM, on abstracts and on first claims; ONNX against torch.

python -m benchmarks.classes [--store-only]

It also gives what a store of the training records adds through the best matches' classes.
"""

import sys
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from benchmarks.data import DATA
from indexer.records.classes import main_group
from plugin_api.api.classify import Suggestion
from plugin_api.experiments.class_examples import example
from plugin_api.searcher import Searcher
from plugin_api.settings import Settings
from reranker.models.classifier import TOKENS, measures
from reranker.models.manifest import SHIPPED
from reranker.runtime.session import Outputs
from reranker.training.loop import predict
from reranker.training.network import load_network
from tests.fixtures.loading import read_path


def with_a_store() -> None:
    """The test abstracts, through the same call as `claimrank classify`."""
    test = [
        patent for patent in read_path(DATA / "classes" / "test.jsonl.xz") if patent.abstract and patent.cpc
    ]
    with TemporaryDirectory() as folder, Searcher(store=folder) as searcher:
        searcher.open_store(create=True).write(list(read_path(DATA / "classes" / "train.jsonl.xz")))
        results = [searcher.classify(patent.abstract) for patent in test]
    classifier = searcher.classifier
    subclasses = [{code[:4] for code in patent.cpc} for patent in test]
    groups = [set(map(main_group, patent.cpc)) for patent in test]
    alone = classifier.probabilities([patent.abstract for patent in test])
    print(f"{len(test)} abstracts")
    print("  the classifier alone   ", measures(alone, classifier.labels, subclasses))
    print("  with the best matches  ", measures(*_table([result.classes for result in results]), subclasses))
    print("  their main groups      ", measures(*_table([result.groups for result in results]), groups))


def _table(suggestions: list[list[Suggestion]]) -> tuple[Outputs, list[str]]:
    """Five columns of no class come first, to fill the top five of a record with fewer suggestions."""
    labels = [*[""] * 5, *sorted({one.code for found in suggestions for one in found})]
    scores = np.zeros((len(suggestions), len(labels)), np.float32)
    scores[:, 5:] = -1
    for row, found in zip(scores, suggestions, strict=True):
        row[[labels.index(one.code) for one in found]] = [one.probability for one in found]
    return scores, labels


def beside_peers() -> None:
    settings = Settings()
    classifier = settings.load_classifier()
    training, test = (
        list(filter(None, (example(p, "cpc") for p in read_path(DATA / "classes" / f"{name}.jsonl.xz"))))
        for name in ("train", "test")
    )
    # Most of these predate the CPC, whose subclasses are nearly all the IPC's.
    offices = [
        p
        for folder in sorted(DATA.glob("formats/*/"))
        if "api" not in folder.name
        for p in read_path(folder)
        if p.claims
    ]
    claims = list(filter(None, (example(p, "cpc") or example(p, "ipc") for p in offices)))

    tfidf, labels = TfidfVectorizer(sublinear_tf=True, stop_words="english", min_df=2), MultiLabelBinarizer()
    texts, truths = zip(*training, strict=True)
    svm = OneVsRestClassifier(LinearSVC()).fit(tfidf.fit_transform(texts), labels.fit_transform(truths))
    for name, examples in {"abstracts": test, "first claims": claims}.items():
        texts, truths = zip(*examples, strict=True)
        print(f"{len(texts)} {name}")
        print(
            "  TF-IDF, SVM", measures(svm.decision_function(tfidf.transform(texts)), labels.classes_, truths)
        )
        print("  claimrank  ", measures(classifier.probabilities(texts), classifier.labels, truths))

    network = load_network(settings.classifier or str(SHIPPED / "classifier"), "classifier")
    texts = [text for text, _ in test]
    rows = classifier.encoder.runtime.windows.openings(texts, TOKENS)
    exact = classifier.from_vectors(predict(network.outputs, rows, network.model.device).numpy())
    agreement = np.mean(exact.argmax(axis=1) == classifier.probabilities(texts).argmax(axis=1))
    print(
        f"ONNX ({classifier.encoder.runtime.precision}) and torch agree on the top class for {agreement:.2%}"
    )


if __name__ == "__main__":
    with_a_store()
    if "--store-only" not in sys.argv:
        beside_peers()
