"""What a budget loses: each budget's ranking beside the one that reads every piece.

python -m benchmarks.budget WORK_FOLDER [--topics 30] [--candidates 30]
"""

import argparse
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.tasks import searcher, signed, task
from plugin_api.cli.output import progress
from plugin_api.experiments.evaluation import interval, per_topic, run_topics
from plugin_api.experiments.score_cache import scores_on_disk
from reranker.ranking.budget import CPU_BUDGET

BUDGETS = (25, 50, CPU_BUDGET, 250, 500)


def compare(work: Path, name: str, topics: int, candidates: int) -> None:
    opened, judged = searcher(work, name), task(name, sample=topics)

    def run(**options):
        found, _, pairs = run_topics(
            opened, judged.topics, {"candidates": candidates, **options}, progress(name)
        )
        return found, np.array(per_topic("nDCG@10", judged.qrels, found)), pairs / len(judged.topics)

    with scores_on_disk(opened.reranker, opened.settings.cache):
        runs = {"exhaustive": run(exhaustive=True)} | {budget: run(budget=budget) for budget in BUDGETS}
    exact, exact_ndcg, _ = runs["exhaustive"]
    for budget, (found, ndcg, pairs) in runs.items():
        overlap = fmean(len({*found[topic][:10]} & {*exact[topic][:10]}) / 10 for topic in found)
        loss = signed((ndcg - exact_ndcg).mean(), interval(ndcg - exact_ndcg))
        print(f"| {name} | {budget} | {pairs:.0f} | {overlap:.0%} | {ndcg.mean():.3f} | {loss} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--topics", type=int, default=30)
    parser.add_argument("--candidates", type=int, default=30)
    options = parser.parse_args()
    print("| task | budget | pairs | share of the exhaustive top 10 | nDCG@10 | less the exhaustive |")
    for name in ("papers", "citations"):
        compare(options.folder, name, options.topics, options.candidates)


if __name__ == "__main__":
    main()
