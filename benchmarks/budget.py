"""Ranking quality against pairs: topics are scored exhaustively once, and budgets replayed from those scores.

python -m benchmarks.budget WORK_FOLDER [--topics 30] [--candidates 30] [--chart FILE.svg]
"""

import argparse
import math
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import NamedTuple
from unittest.mock import patch

import numpy as np

from benchmarks.data import TASKS
from benchmarks.tasks import searcher, signed, task
from plugin_api.cli.options import progress
from plugin_api.experiments.evaluation import interval, per_topic
from plugin_api.experiments.fitting import cases_of
from plugin_api.experiments.score_cache import scores_on_disk
from reranker.ranking import budget as sharing

BUDGETS = (25, 50, sharing.CPU_BUDGET, 250, 500, 1000)
VARIATIONS = (("BREADTH", 0.25), ("BREADTH", 0.5), ("BREADTH", 1), ("PICKED", 0), ("PICKED", 1))


class Replay(NamedTuple):
    pairs: float
    overlap: float
    """Of its top 10 with the exhaustive one."""
    ndcg: np.ndarray
    """For each topic."""


def replay(work: Path, name: str, topics: int, candidates: int) -> dict[str, Replay]:
    opened = searcher(work, name)
    cases, reranker = cases_of([(opened, task(name, sample=topics))]), opened.reranker
    qrels = {case.topic: case.grades for case in cases}
    documents = {
        c.topic: [replace(d, pieces=cache(d.pieces)) for d in c.documents[:candidates]] for c in cases
    }
    exact: dict[str, list[str]] = {}

    def run(budget: int | None) -> Replay:
        orders, pairs = {}, 0
        for case in progress(f"{name}, budget {budget}")(cases):
            ranking = reranker.rank(case.claim, documents[case.topic], budget)
            orders[case.topic] = [case.documents[i].key for i in ranking.order()]
            pairs += ranking.pairs
        if budget is None:
            exact.update(orders)
        overlap = fmean(len({*orders[topic][:10]} & {*exact[topic][:10]}) / 10 for topic in qrels)
        return Replay(pairs / len(cases), overlap, np.array(per_topic("nDCG@10", qrels, orders)))

    with scores_on_disk(reranker, opened.settings.cache):
        replays = {"exhaustive": run(None)} | {str(budget): run(budget) for budget in (0, *BUDGETS)}
        for constant, value in VARIATIONS:
            with patch.object(sharing, constant, value):
                replays[f"{sharing.CPU_BUDGET}, {constant.lower()} {value}"] = run(sharing.CPU_BUDGET)
    return replays


def print_table(tasks: dict[str, dict[str, Replay]]) -> None:
    print(
        "| budget |",
        *(f"{name}: pairs | overlap | nDCG@10 | less exhaustive |" for name in tasks),
        "pooled |",
    )
    for title in tasks["papers"]:
        rows = [(task[title], task[title].ndcg - task["exhaustive"].ndcg) for task in tasks.values()]
        cells = [
            f"{row.pairs:.0f} | {row.overlap:.2f} | {row.ndcg.mean():.3f} | {signed(g.mean(), interval(g))} |"
            for row, g in rows
        ]
        pooled = np.concatenate([gains for _, gains in rows])
        print(f"| {title} |", *cells, signed(pooled.mean(), interval(pooled)), "|")


def chart(curves: dict[str, list[tuple[float, float]]]) -> str:
    def place(pairs: float, overlap: float) -> tuple[int, int]:
        return round(60 + 210 * math.log10(pairs / 15)), round(40 + 450 * (1 - overlap))

    def text(x: int, y: int, words: str, anchor: str = "middle", colour: str = "#333") -> str:
        return f'<text x="{x}" y="{y}" text-anchor="{anchor}" fill="{colour}">{words}</text>'

    parts = ['<rect width="620" height="320" fill="white"/>', text(310, 310, "pairs read for one search")]
    parts.append(text(10, 20, "Share of the exhaustive top 10 that a budget finds", "start"))
    for overlap in (0.5, 0.6, 0.7, 0.8, 0.9, 1.0):
        y = place(15, overlap)[1]
        parts += [f'<path d="M60 {y}H590" stroke="#ddd"/>', text(52, y + 4, f"{overlap:.0%}", "end")]
    parts += [text(place(pairs, 1)[0], 285, f"{pairs:,}") for pairs in (*BUDGETS, 4000)]
    for row, ((name, points), colour) in enumerate(zip(curves.items(), ("#1f5fa8", "#c2571a"), strict=True)):
        line = " ".join("{},{}".format(*place(*point)) for point in points)
        parts.append(f'<polyline points="{line}" fill="none" stroke="{colour}" stroke-width="2"/>')
        parts.append(text(580, 235 + 18 * row, name, "end", colour))
    body = "\n".join(parts)
    style = 'viewBox="0 0 620 320" font-family="sans-serif" font-size="13"'
    return f'<svg xmlns="http://www.w3.org/2000/svg" {style}>\n{body}\n</svg>\n'


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--topics", type=int, default=30)
    parser.add_argument("--candidates", type=int, default=30)
    parser.add_argument("--chart", type=Path)
    options = parser.parse_args()
    tasks = {name: replay(options.folder, name, options.topics, options.candidates) for name in TASKS}
    print_table(tasks)
    if options.chart:
        drawn = [*map(str, BUDGETS), "exhaustive"]
        curves = {name: [task[title][:2] for title in drawn] for name, task in tasks.items()}
        options.chart.write_text(chart(curves))


if __name__ == "__main__":
    main()
