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

from benchmarks.data import TASKS, corpus, loaded
from plugin_api import Searcher
from plugin_api.api.chart import SplitRequest
from plugin_api.chart.cells import cells, checked_matches
from plugin_api.chart.checking import check
from plugin_api.chart.rows import split_claims, wanted_elements
from plugin_api.chart.rule import Rule, fitted_rule

RULES = Path(__file__).parents[1] / "plugin_api/chart/threshold.json"
STORE = Path(tempfile.gettempdir()) / "claimrank-chart-papers"
EVIDENCE = {"shipped model": ("words", "model"), "other models": ("words", "embedding")}
TRAINING_TOPICS = 400
STATUSES = ("found", "possible", "conflicts", "not found")
FOUND = 0.41, 0.07
"""A wrong "found" is the worse error: its threshold falls only until papers or strangers have so much."""
NOT_FOUND = 0.25, 0.50
"""At most so much in the papers, and at least so much in the strangers, with the same room for both."""


def judgments(split):
    """The papers on each topic's invention."""
    papers = {}
    for line in (TASKS["papers"] / f"qrels-{split}.txt").read_text().splitlines():
        topic, _, paper, _ = line.split()
        papers.setdefault(topic, []).append(paper)
    return papers


def topics(split, count):
    """Claims, each with the papers on its invention."""
    papers = judgments(split)
    lines = (TASKS["papers"] / "topics.jsonl").read_text().splitlines()
    judged = [
        (topic["claim"], papers[topic["id"]]) for topic in map(json.loads, lines) if topic["id"] in papers
    ]
    random.Random(0).shuffle(judged)
    return judged[:count]


def documents(searcher, judged):
    """(topic, whether the document is its paper, the document, the elements to assess)."""
    for index, (claim, papers) in enumerate(judged):
        hits = searcher.search(claim=claim, no_rerank=True, top=3 + len(papers)).hits
        stranger = [hit.id for hit in hits if hit.id not in papers][2]
        elements = wanted_elements(split_claims(SplitRequest(claim=claim), searcher.store).elements)
        for id, stored in searcher.store.get([papers[0], stranger]).items():
            yield index, id != stranger, stored, [wanted for wanted in elements if not wanted.is_boilerplate]


def fit(searcher, judged, names):
    """Which of a document's matches counts depends on the weights, so choose and fit in turn."""
    rule = Rule(dict.fromkeys(names, 1.0), 0, found=2, possible=2)  # Nothing is found, so all is read.
    rows = [
        (is_paper, matches)
        for _, is_paper, stored, elements in documents(searcher, judged)
        for matches in checked_matches(stored, elements, searcher, rule).values()
    ]
    paper = np.array([is_paper for is_paper, _ in rows])
    for _ in range(3):
        best = [max(matches, key=replace(rule, found=0).score) for _, matches in rows]
        fitted = LogisticRegression(C=3).fit([[m.evidence[name] for name in names] for m in best], paper)
        weights = dict(zip(names, fitted.coef_[0].round(3).tolist(), strict=True))
        rule = replace(rule, weights=weights, bias=round(float(fitted.intercept_[0]), 3))

    def shares(status, **thresholds):
        """In the papers and in the strangers."""
        tried, candidates = replace(rule, **thresholds), [list(map(replace, ms)) for _, ms in rows]
        check(candidates, tried, searcher.entailment)
        has = np.array([tried.status(tried.best(matches)) == status for matches in candidates])
        return has[paper].mean(), has[~paper].mean()

    def room(threshold):
        in_papers, in_strangers = shares("not found", found=2, possible=threshold)
        return min(NOT_FOUND[0] - in_papers, in_strangers - NOT_FOUND[1])

    falling = (percent / 100 for percent in range(90, 0, -1))
    found = next(t for t in falling if any(np.array(shares("found", found=t, possible=t / 2)) >= FOUND))
    return replace(rule, found=found, possible=max((percent / 100 for percent in range(20, 55)), key=room))


def share(topics, has):
    """With a 95% bootstrap interval over topics, since one claim's elements are not independent."""
    counts, hits = np.bincount(topics), np.bincount(topics, has)
    draws = np.random.default_rng(0).choice(np.flatnonzero(counts), (2000, np.count_nonzero(counts)))
    low, high = np.quantile(hits[draws].sum(1) / counts[draws].sum(1), [0.025, 0.975])
    return f"{has.mean():.1%} ({low * 100:.0f} to {high * 100:.0f})"


def report(searcher, judged, name):
    rule = fitted_rule(shipped_model=name == "shipped model")
    rows = [
        (index, is_paper, cell.status)
        for index, is_paper, stored, elements in documents(searcher, judged)
        for cell in cells(stored, elements, searcher, rule)
    ]
    index, paper, given = map(np.array, zip(*rows, strict=True))
    for title, kind in (("matching paper", paper), ("near stranger", ~paper)):
        shares = " | ".join(share(index[kind], given[kind] == status) for status in STATUSES)
        print(f"| {name} | {title} | {kind.sum()} | {shares} |", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, help="of the dev split. Default: all")
    parser.add_argument("--fit", action="store_true", help="fit the rules first, and store them")
    parser.add_argument("--store", type=Path, default=STORE)
    options = parser.parse_args()

    loaded(options.store, corpus("papers")).close()
    with Searcher(store=options.store) as searcher:
        if options.fit:
            training = topics("train", TRAINING_TOPICS)
            fitted = {name: asdict(fit(searcher, training, names)) for name, names in EVIDENCE.items()}
            RULES.write_text(json.dumps(fitted, indent=2) + "\n")
        print(f"| rule | document | cells | {' | '.join(STATUSES)} |\n{'| --- ' * 7}|")
        for name in EVIDENCE:
            report(searcher, topics("dev", options.topics), name)


if __name__ == "__main__":
    main()
