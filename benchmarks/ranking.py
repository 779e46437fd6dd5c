"""nDCG@10 of the default order on both tasks, with each signal taken out in turn and the weights refitted.

python -m benchmarks.ranking WORK_FOLDER

The papers figures use weights fitted on other topics. The citations task has only one set of judgments, so
its figures are cross-validated: each fifth of the topics is ranked with weights fitted without it.
"""

import argparse
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.tasks import searcher, signed, task
from plugin_api.cli.options import progress
from plugin_api.experiments.evaluation import interval, per_topic
from plugin_api.experiments.fitting import Case, cases_of, judged, read_case
from plugin_api.experiments.score_cache import scores_on_disk
from reranker.ranking.fitting import fit_weights
from reranker.ranking.fusion import FIRST_STAGE, MODEL
from reranker.ranking.reranker import Ranking

FOLDS = 5
FITTING, CITATIONS, PAPERS = range(3)
Ranked = list[tuple[Case, Ranking]]


def ndcg(ranked: Ranked, orders: Sequence[Sequence[int]]) -> np.ndarray:
    run = {
        case.topic: [case.documents[i].key for i in order]
        for (case, _), order in zip(ranked, orders, strict=True)
    }
    return np.array(per_topic("nDCG@10", {case.topic: case.grades for case, _ in ranked}, run))


def refitted(tasks: Sequence[Ranked], names: Sequence[str], *, read: bool = True) -> list[np.ndarray]:
    """With `read`, the weights order the candidates that the budget reaches; without, all of them."""

    def fit(ranked: Ranked) -> dict[str, float]:
        return fit_weights(
            [judged(case, ranking, read=read) for case, ranking in tasks[FITTING] + ranked], names
        )

    def order(ranking: Ranking, weights: dict[str, float]) -> list[int]:
        def key(index: int) -> float:
            evidence = ranking.evidence[index]
            reached = evidence.probabilities or not read
            return -sum(w * evidence.signals[name] for name, w in weights.items()) if reached else np.inf

        return sorted(ranking.first_stage, key=key)

    citations, weights = tasks[CITATIONS], fit(tasks[CITATIONS])
    folds = [fit([item for i, item in enumerate(citations) if i % FOLDS != fold]) for fold in range(FOLDS)]
    return [
        ndcg(tasks[PAPERS], [order(ranking, weights) for _, ranking in tasks[PAPERS]]),
        ndcg(citations, [order(ranking, folds[i % FOLDS]) for i, (_, ranking) in enumerate(citations)]),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    papers, citations = searcher(folder, "papers"), searcher(folder, "citations")
    cases = cases_of(
        [(papers, task("papers", "fusion")), (citations, task("citations")), (papers, task("papers"))]
    )
    reranker, tasks = papers.reranker, [[], [], []]
    with scores_on_disk(reranker, papers.settings.cache):
        for case in progress("Reading")(cases):
            tasks[case.task].append((case, read_case(reranker, case, reranker.default_budget)))

    def by(order) -> list[np.ndarray]:
        return [ndcg(tasks[t], [order(ranking) for _, ranking in tasks[t]]) for t in (PAPERS, CITATIONS)]

    signals = FIRST_STAGE + MODEL
    default = refitted(tasks, signals)
    rows = {
        "default": default,
        "without the cross-encoder": refitted(tasks, FIRST_STAGE),
        "the same, fitted on all 100 candidates": refitted(tasks, FIRST_STAGE, read=False),
        "prefilter alone": by(lambda ranking: range(len(ranking.evidence))),
        **{f"without {name}": refitted(tasks, [n for n in signals if n != name]) for name in signals},
        **{f"{name} alone": by(lambda ranking, name=name: ranking.order(name)) for name in MODEL[:3]},
        "stored weights, not cross-validated": by(Ranking.order),
    }
    print("| order | papers | citations | default's gain, papers | citations | pooled |")
    for name, values in rows.items():
        gains = [ours - theirs for ours, theirs in zip(default, values, strict=True)]
        cells = [signed(fmean(gain), interval(gain)) for gain in (*gains, np.concatenate(gains))]
        print("|", " | ".join([name, *(f"{fmean(v):.3f}" for v in values), *cells]), "|", flush=True)


if __name__ == "__main__":
    main()
