"""Fits the claim chart's "not found" threshold, and measures its error rates on other patents.

An element of claim 1 should be found in the patent's own description, and mostly not in that of its
nearest neighbour. Paragraphs that repeat the claim are removed first, since prior art never does that.
The research paper on the same invention, which takes no part in the fit, shows the effect of other wording.
"""

import argparse
import json
import lzma
import random
from dataclasses import asdict, replace
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.data import DATA
from indexer.claims.elements import elements
from indexer.claims.sets import first_independent
from indexer.records.patent import Patent
from indexer.records.pieces import slice_patent
from indexer.stores.protocol import Stored
from indexer.words import words
from plugin_api.chart.matching import Rule, Text, Wanted
from plugin_api.search.passages import spans
from plugin_api.settings import Settings

ROOT = Path(__file__).parent.parent
ELEMENTS_A_PATENT = 4
# A missed disclosure costs more than a passage that the searcher rejects at a glance.
MISS_RATE = 0.05
# Prior art uses other words than the claim, so go lower still while few neighbours pass.
NEIGHBOUR_RATE = 0.10
SAME_INVENTION = 0.6  # cosine of two abstracts above which they are taken for relatives


def shingles(text):
    found = words(text)
    return set(zip(*(found[i:] for i in range(5)), strict=False))


def text_of(record, claim):
    """The description, less each paragraph that has a quarter of the claim, or is a quarter claim."""
    claimed = shingles(claim)
    kept = [
        paragraph
        for paragraph in record["description"]
        if len((own := shingles(paragraph)) & claimed) <= min(len(own), len(claimed)) / 4
    ]
    patent = Patent(id=record["id"], description=kept)
    return Text(list(spans(Stored(patent, slice_patent(patent)))))


def read(name):
    with lzma.open(DATA / "pap2pat" / name, "rt", encoding="utf-8") as lines:
        return [record for record in map(json.loads, lines) if record.get("description")]


def neighbours(records):
    vectors = TfidfVectorizer(stop_words="english", sublinear_tf=True).fit_transform(
        f"{record['title']} {record['abstract']}" for record in records
    )
    cosines = (vectors @ vectors.T).toarray()
    nearest = np.where(cosines < SAME_INVENTION, cosines, 0).argmax(axis=1)
    return {record["id"]: records[i] for record, i in zip(records, nearest, strict=True)}


def papers():
    by_id = {paper["id"]: paper for paper in read("papers.jsonl.xz")}
    judgments = map(str.split, (DATA / "pap2pat" / "qrels-dev.txt").read_text().splitlines())
    return {patent: by_id[paper] for patent, _, paper, _ in judgments if paper in by_id}


def cells(records, others, reranker, rng):
    """(patent, kind of document, matches) for some elements of each record."""
    for index, record in enumerate(records):
        claim = first_independent(record["claims"]).text
        wanted = [element for element in map(Wanted, elements(claim)) if element.has_words]
        sample = rng.sample(wanted, min(len(wanted), ELEMENTS_A_PATENT))
        documents = {"own": record} | {kind: found.get(record["id"]) for kind, found in others.items()}
        for kind, text in ((kind, text_of(one, claim)) for kind, one in documents.items() if one):
            found = (text.matches(element, reranker) for element in sample)
            yield from ((index, kind, matches) for matches in found if matches)


def scores(rule, rows):
    return np.array([max(map(rule.score, matches)) for _, _, matches in rows])


def fit(rows, names, model):
    """Which of a document's matches counts depends on the weights, so choose and fit in turn."""
    own = np.array([kind == "own" for _, kind, _ in rows])
    rule = Rule(dict.fromkeys(names, 1.0), 0, 0, model)
    for _ in range(4):
        best = [max(matches, key=rule.score) for _, _, matches in rows]
        fitted = LogisticRegression(C=10).fit(
            [[match.evidence[name] for name in names] for match in best], own
        )
        weights = dict(zip(names, fitted.coef_[0].round(3).tolist(), strict=True))
        rule = replace(rule, weights=weights, bias=round(float(fitted.intercept_[0]), 3))
    values = scores(rule, rows)
    threshold = min(np.quantile(values[own], MISS_RATE), np.quantile(values[~own], 1 - NEIGHBOUR_RATE))
    return replace(rule, threshold=round(float(threshold), 3))


def rate(patents, wrong):
    """With a 95% bootstrap interval over patents, since one claim's elements are not independent."""
    counts, errors = np.bincount(patents), np.bincount(patents, wrong)
    draws = np.random.default_rng(0).choice(np.flatnonzero(counts), (2000, np.count_nonzero(counts)))
    low, high = np.quantile(errors[draws].sum(1) / counts[draws].sum(1), [0.025, 0.975])
    return f"{wrong.mean():.0%} ({low:.0%} to {high:.0%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--patents", type=int, default=60, help="in each half; 60 is about 3,000 pairs")
    parser.add_argument("--write", action="store_true", help="store the rule as the shipped one")
    options = parser.parse_args()

    records = [record for record in read("patents-test.jsonl.xz") if first_independent(record["claims"])]
    rng = random.Random(0)
    rng.shuffle(records)
    reranker, others = Settings().load_reranker(), {"neighbour": neighbours(records)}
    chosen = list(cells(records[::2][: options.patents], others, reranker, rng))
    held_out = list(cells(records[1::2][: options.patents], others | {"paper": papers()}, reranker, rng))

    patents, kinds = (np.array([row[i] for row in held_out]) for i in (0, 1))
    own, near, paper = (kinds == kind for kind in ("own", "neighbour", "paper"))
    print(f"Fitted on {len(chosen)} cells, measured on {own.sum()} own, {near.sum()} neighbour", end=" ")
    print(f"and {paper.sum()} paper cells; {reranker.pairs_scored} pairs.\n")
    print(
        "| evidence | AUC | not found in its own patent | found in the neighbour | not found in the paper |"
    )
    print("| --- " * 5 + "|")
    for title, names in {
        "model alone": ["model"],
        "shared words alone": ["piece_words", "quote_words"],
        "words and embedding": ["piece_words", "quote_words", "embedding"],
        "all (shipped)": ["piece_words", "quote_words", "embedding", "model"],
    }.items():
        rule = fit(chosen, names, reranker.name)
        values = scores(rule, held_out)
        found = values >= rule.threshold
        errors = (rate(patents[rows], found[rows] == (rows is near)) for rows in (own, near, paper))
        print(f"| {title} | {roc_auc_score(own[~paper], values[~paper]):.3f} | {' | '.join(errors)} |")
    print(f"\n{rule}")
    if options.write:
        (ROOT / "plugin_api/chart/threshold.json").write_text(json.dumps(asdict(rule), indent=2) + "\n")


if __name__ == "__main__":
    main()
