"""Fits the chart's rule on the papers task's training topics, and measures it on the dev topics.

Each element of claim 1 is charted against the paper on the same invention, where it should mostly be found,
and against a near stranger: the third other hit of a search without the model.
"""

import argparse
import json
import random
import tempfile
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.data import TASKS, corpus, loaded
from plugin_api import Searcher
from plugin_api.api.chart import SplitRequest
from plugin_api.chart.cells import best_match, texts_of
from plugin_api.chart.rows import split_claims, wanted_elements
from plugin_api.chart.rule import Rule, fitted_rule

RULES = Path(__file__).parents[1] / "plugin_api/chart/threshold.json"
EVIDENCE = {"shipped model": ("words", "embedding", "model"), "other models": ("words", "embedding")}
TRAINING_TOPICS = 200
STATUSES = ("found", "possible", "conflicts", "not found")
# What is asked of the shares. Each threshold is set where its two have the same room to spare.
FOUND_IN_PAPER, FOUND_IN_STRANGER = 0.40, 0.10
NOT_FOUND_IN_PAPER, NOT_FOUND_IN_STRANGER = 0.22, 0.50


def topics(split, count):
    """Claims, each with the papers on its invention."""
    papers = {}
    for topic, _, paper, _ in map(
        str.split, (TASKS["papers"] / f"qrels-{split}.txt").read_text().splitlines()
    ):
        papers.setdefault(topic, []).append(paper)
    lines = (TASKS["papers"] / "topics.jsonl").read_text().splitlines()
    judged = [
        (topic["claim"], papers[topic["id"]]) for topic in map(json.loads, lines) if topic["id"] in papers
    ]
    random.Random(0).shuffle(judged)
    return judged[:count]


def cells(searcher, judged):
    """(topic, whether the document is its paper, the matches in the description, those in the abstract)."""
    for index, (claim, papers) in enumerate(judged):
        hits = searcher.search(claim=claim, no_rerank=True, top=3 + len(papers)).hits
        stranger = [hit.id for hit in hits if hit.id not in papers][2]
        elements = wanted_elements(split_claims(SplitRequest(claim=claim), searcher.store).elements)
        for id, stored in searcher.store.get([papers[0], stranger]).items():
            body, front = texts_of(stored)
            for wanted in (wanted for wanted in elements if not wanted.is_boilerplate):
                yield (
                    index,
                    id != stranger,
                    *(text.matches(wanted, searcher.reranker) for text in (body, front())),
                )


def chosen(rule, rows):
    return [best_match(rule, body, lambda front=front: front)[0] for _, _, body, front in rows]


def statuses(rule, rows):
    return np.array([rule.status(match) for match in chosen(rule, rows)])


def fit(rows, names):
    """Which of a document's matches counts depends on the weights, so choose and fit in turn."""
    paper = np.array([row[1] for row in rows])
    rule = Rule(dict.fromkeys(names, 1.0), 0, 0, 0)
    for _ in range(3):
        best = [max(body, key=rule.score) for _, _, body, _ in rows]
        fitted = LogisticRegression(C=3).fit(
            [[match.evidence[name] for name in names] for match in best], paper
        )
        weights = dict(zip(names, fitted.coef_[0].round(3).tolist(), strict=True))
        rule = replace(rule, weights=weights, bias=round(float(fitted.intercept_[0]), 3))

    def room(status, in_paper, in_stranger, **thresholds):
        """How far the nearer of the two shares is from its bound, in standard deviations of one cell."""
        has = statuses(replace(rule, **thresholds), rows) == status
        sign = 1 if status == "found" else -1
        gaps = ((has[paper].mean() - in_paper, in_paper), (in_stranger - has[~paper].mean(), in_stranger))
        return min(sign * gap / (bound * (1 - bound)) ** 0.5 for gap, bound in gaps)

    grid = np.arange(0.2, 0.85, 0.01).round(2).tolist()
    found = max(grid, key=lambda t: room("found", FOUND_IN_PAPER, FOUND_IN_STRANGER, found=t, possible=t / 2))
    lower = [t for t in grid if t < found]
    bounds = (NOT_FOUND_IN_PAPER, NOT_FOUND_IN_STRANGER)
    return replace(
        rule,
        found=found,
        possible=max(lower, key=lambda t: room("not found", *bounds, found=found, possible=t)),
    )


def share(topics, has):
    """With a 95% bootstrap interval over topics, since one claim's elements are not independent."""
    counts, hits = np.bincount(topics), np.bincount(topics, has)
    draws = np.random.default_rng(0).choice(np.flatnonzero(counts), (2000, np.count_nonzero(counts)))
    low, high = np.quantile(hits[draws].sum(1) / counts[draws].sum(1), [0.025, 0.975])
    return f"{has.mean():.1%} ({low * 100:.0f} to {high * 100:.0f})"


def report(rules, rows):
    index, paper = (np.array([row[i] for row in rows]) for i in (0, 1))
    print(f"{len(set(index))} topics, {paper.sum()} cells in papers and {(~paper).sum()} in strangers\n")
    print(f"| rule | document | {' | '.join(STATUSES)} | AUC |\n{'| --- ' * 7}|")
    for name, rule in rules.items():
        given, auc = statuses(rule, rows), roc_auc_score(paper, [rule.score(m) for m in chosen(rule, rows)])
        for title, kind in (("matching paper", paper), ("near stranger", ~paper)):
            shares = " | ".join(share(index[kind], given[kind] == status) for status in STATUSES)
            print(f"| {name} | {title} | {shares} | {auc:.3f} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--topics", type=int, help="of the dev split. Default: all, which is about 15,000 pairs"
    )
    parser.add_argument("--fit", action="store_true", help="fit the rules first, and store them")
    parser.add_argument("--store", type=Path, default=Path(tempfile.gettempdir()) / "claimrank-chart-papers")
    options = parser.parse_args()

    loaded(options.store, corpus("papers")).close()
    with Searcher(store=options.store) as searcher:
        if options.fit:
            rows = list(cells(searcher, topics("train", TRAINING_TOPICS)))
            fitted = {name: asdict(fit(rows, names)) for name, names in EVIDENCE.items()}
            RULES.write_text(json.dumps(fitted, indent=2) + "\n")
        rules = {name: fitted_rule(shipped_model=name == "shipped model") for name in EVIDENCE}
        report(rules, list(cells(searcher, topics("dev", options.topics))))


if __name__ == "__main__":
    main()
