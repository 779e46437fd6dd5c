"""The classifier beside TF-IDF with a linear SVM, on abstracts and on first claims; ONNX against torch.

python -m benchmarks.classes
"""

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import MultiLabelBinarizer
from sklearn.svm import LinearSVC

from benchmarks.data import DATA
from indexer.readers import read_path
from plugin_api.experiments.class_examples import example
from plugin_api.search.classify import load_classifier
from plugin_api.settings import Settings
from reranker.models.classifier import TOKENS, measures
from reranker.models.manifest import SHIPPED
from reranker.training.loop import predict
from reranker.training.network import load_network


def main() -> None:
    settings = Settings()
    classifier = load_classifier(settings)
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
    rows = [classifier.encoder.runtime.windows.opening(text, TOKENS) for text in texts]
    exact = classifier.from_vectors(predict(network.outputs, rows, network.model.device).numpy())
    agreement = np.mean(exact.argmax(axis=1) == classifier.probabilities(texts).argmax(axis=1))
    print(
        f"ONNX ({classifier.encoder.runtime.precision}) and torch agree on the top class for {agreement:.2%}"
    )


if __name__ == "__main__":
    main()
