"""The paper's pre-test (Freunek and Bodmer 2021, section 4.3.1) on 100 patents that the model never saw.

python -m benchmarks.pretest WORK_FOLDER [--pieces 18]

Each first claim meets its own pieces, and as many of other patents: the same pieces permuted, or pieces of
its nearest neighbours. The TF-IDF baseline gets the best threshold for each test, which flatters it.
"""

import argparse
import random
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, precision_recall_curve, roc_auc_score

from benchmarks.data import corpus, loaded
from plugin_api.experiments.examples import add_neighbours, is_trainable, patent_sources
from plugin_api.experiments.score_cache import scores_on_disk
from plugin_api.settings import Settings
from reranker.training.pairs import against_neighbours, permuted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pieces", type=int, default=18, help="of each patent; the paper has 18 on average")
    options = parser.parse_args()
    store = loaded(options.folder / "patents-test", corpus("patents-test"))
    training = list(corpus("patents-train"))
    sources = patent_sources(store, [p for p in (*store.scan(), *training) if is_trainable(p)])
    seen = {sources[patent.id].family for patent in training if patent.id in sources}
    unseen = [source for source in sources.values() if source.family not in seen]

    rng = random.Random(0)
    patents = [
        replace(p, pieces=rng.sample(p.pieces, min(options.pieces, len(p.pieces))))
        for p in rng.sample(unseen, 100)
    ]
    add_neighbours(store, patents, unseen, sources)
    tfidf = TfidfVectorizer(sublinear_tf=True, stop_words="english")
    tfidf.fit(piece for patent in training if patent.id in sources for piece in sources[patent.id].pieces)
    reranker = (settings := Settings()).load_reranker()

    print(f"{reranker.precision}; neighbours from {len(unseen)} patents")
    print("| negatives | pairs | F1 | AUC | TF-IDF F1 | TF-IDF AUC |")
    tests = {"random": permuted(patents, rng), "nearest": against_neighbours(patents, sources, rng)}
    for name, groups in tests.items():
        labels = [target for group in groups for target in group.targets]
        with scores_on_disk(reranker, settings.cache):
            ours = np.concatenate([reranker.probabilities(group.claim, group.texts) for group in groups])
        claims = tfidf.transform([group.claim for group in groups for _ in group.texts])
        cosines = (
            claims.multiply(tfidf.transform([t for group in groups for t in group.texts])).sum(axis=1).A1
        )
        precision, recall, _ = precision_recall_curve(labels, cosines)
        best = np.max(2 * precision * recall / np.maximum(precision + recall, 1e-9))
        figures = (
            f1_score(labels, ours > 0.5),
            roc_auc_score(labels, ours),
            best,
            roc_auc_score(labels, cosines),
        )
        print(
            f"| {name} | {len(labels)} |", " | ".join(f"{figure:.3f}" for figure in figures), "|", flush=True
        )


if __name__ == "__main__":
    main()
