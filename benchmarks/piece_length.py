"""Do pieces as long as the claim rank better than the stored ones? (An open question of Freunek and Bodmer.)

python -m benchmarks.piece_length WORK_FOLDER [--topics 100]

The best eight candidates of the first stage get four pairs each, once with each kind of piece.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.tasks import searcher, signed, task
from indexer.records import pieces
from plugin_api.experiments.evaluation import interval, per_topic
from plugin_api.experiments.fitting import Case, cases_of, read_case
from plugin_api.experiments.score_cache import scores_on_disk
from reranker.ranking import budget
from reranker.ranking.reranker import Document


def fitted(case: Case) -> Case:
    """With pieces of 0.75 to 1.5 times the claim's words, as far as the window has room."""
    least = min(max(round(0.75 * len(case.claim.split())), 25), 130)

    def recut(document: Document) -> list[str]:
        text = "\n".join(document.pieces()).replace("\n", "\n\n")
        with patch.multiple(pieces, MIN_WORDS=least, PARAGRAPH_WORDS=least * 8 // 5, MAX_WORDS=2 * least):
            return [piece.text for piece in pieces.slice_text(text)]

    return replace(case, documents=[replace(d, pieces=lambda d=d: recut(d)) for d in case.documents])


def compare(work: Path, name: str, split: str, topics: int) -> str:
    opened = searcher(work, name)
    cases, reranker = cases_of([(opened, task(name, split, topics))]), opened.reranker

    def ndcg(cases: list[Case]) -> np.ndarray:
        orders = {c.topic: [c.documents[i].key for i in read_case(reranker, c, 32).order()] for c in cases}
        return np.array(per_topic("nDCG@10", {case.topic: case.grades for case in cases}, orders))

    with scores_on_disk(reranker, opened.settings.cache), patch.object(budget, "BREADTH", 1):
        stored, recut = ndcg(cases), ndcg(list(map(fitted, cases)))
    gain = signed((recut - stored).mean(), interval(recut - stored))
    return f"| {name} | {len(cases)} | {stored.mean():.3f} | {recut.mean():.3f} | {gain} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--topics", type=int, default=100)
    options = parser.parse_args()
    print("| task | topics | nDCG@10, stored pieces | fitted pieces | gain |")
    for name, split in (("papers", "fusion"), ("citations", "dev")):
        print(compare(options.folder, name, split, options.topics), flush=True)


if __name__ == "__main__":
    main()
