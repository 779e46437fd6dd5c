"""The entailment model's int8 export beside torch's fp32, on the pairs that real charts ask it about."""

import argparse
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from benchmarks.chart_threshold import STORE, topics
from benchmarks.data import corpus, loaded
from plugin_api import Searcher
from plugin_api.chart.checking import SUSPECT
from reranker.models.bases import fetch_base
from reranker.models.entailment import ENTAILMENT


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--topics", type=int, default=40)
    parser.add_argument("--store", type=Path, default=STORE)
    options = parser.parse_args()
    loaded(options.store, corpus("papers")).close()
    with Searcher(store=options.store) as searcher:
        judge, asked = searcher.entailment.judge, {}
        searcher.entailment.judge = lambda pairs: asked.update(dict.fromkeys(pairs)) or judge(pairs)
        for claim, papers in topics("dev", options.topics):
            searcher.chart(claim=claim, ids=papers[:1])
        ours = np.array([one.contradicts for one in judge(list(asked))])
    folder = fetch_base(ENTAILMENT).folder
    tokenizer = AutoTokenizer.from_pretrained(folder)
    network = AutoModelForSequenceClassification.from_pretrained(folder)
    with torch.no_grad():
        logits = [network(**tokenizer(*pair, return_tensors="pt")).logits for pair in asked]
    exact = torch.cat(logits).softmax(-1)[:, 0].numpy()
    gaps, changed = np.abs(ours - exact), ((ours > SUSPECT) != (exact > SUSPECT)).sum()
    print(f"{len(asked)} pairs: {changed} verdicts differ; mean gap {gaps.mean():.4f}, most {gaps.max():.3f}")


if __name__ == "__main__":
    main()
