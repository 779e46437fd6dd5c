"""Ranking quality against pairs: topics are scored exhaustively once, and budgets replayed from those scores.

python -m benchmarks.budget WORK_FOLDER [--topics 30] [--candidates 30] [--chart FILE.svg]
"""

import argparse
import math
from pathlib import Path
from statistics import fmean

import numpy as np

from benchmarks.tasks import searcher, signed, task
from plugin_api.cli.options import progress
from plugin_api.evaluation import interval, per_topic
from plugin_api.score_cache import scores_on_disk
from plugin_api.tuning import cases_of
from reranker import budget as sharing

BUDGETS = (25, 50, sharing.CPU_BUDGET, 250, 500, 1000)
BREADTHS = (0.25, 0.5, 1.0)


def replay(work: Path, name: str, topics: int, candidates: int) -> list[tuple[float, float]]:
    """Prints a row for each budget, and gives its pairs and top-10 overlap."""
    opened = searcher(work, name)
    cases, reranker = cases_of([(opened, task(name, sample=topics))]), opened.reranker
    qrels = {case.topic: case.grades for case in cases}

    def run(budget: int | None) -> tuple[dict[str, list[str]], float]:
        orders, pairs = {}, 0
        for case in progress(f"{name}, budget {budget}")(cases):
            ranking = reranker.rank(case.claim, case.documents[:candidates], budget)
            orders[case.topic] = [case.documents[i].key for i in ranking.order()]
            pairs += ranking.pairs
        return orders, pairs / len(cases)

    def row(title: str, orders: dict[str, list[str]], pairs: float) -> tuple[float, float]:
        values = np.array(per_topic("nDCG@10", qrels, orders))
        gains = values - per_topic("nDCG@10", qrels, exact)
        overlap = fmean(len({*orders[topic][:10]} & {*exact[topic][:10]}) / 10 for topic in qrels)
        cells = f"{pairs:.0f} | {overlap:.2f} | {values.mean():.3f} | {signed(gains.mean(), interval(gains))}"
        print(f"| {name} | {title} | {cells} |", flush=True)
        return pairs, overlap

    with scores_on_disk(reranker, opened.settings.cache):
        exact, everything = run(None)
        points = [row(str(budget), *run(budget)) for budget in BUDGETS]
        points.append(row("exhaustive", exact, everything))
        usual = sharing.BREADTH
        for sharing.BREADTH in BREADTHS:
            row(f"{sharing.CPU_BUDGET}, breadth {sharing.BREADTH}", *run(sharing.CPU_BUDGET))
        sharing.BREADTH = usual
    return points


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
    parts += [text(place(pairs, 1)[0], 285, f"{pairs:,}") for pairs in (*BUDGETS, 2500)]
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
    print("| task | budget | pairs | top-10 overlap | nDCG@10 | less exhaustive |")
    curves = {
        n: replay(options.folder, n, options.topics, options.candidates) for n in ("papers", "citations")
    }
    if options.chart:
        options.chart.write_text(chart(curves))


if __name__ == "__main__":
    main()
