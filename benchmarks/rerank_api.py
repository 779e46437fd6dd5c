"""What /v1/rerank adds to someone else's search: stock BM25's top 20 on the papers task, before and after.

python -m benchmarks.rerank_api WORK_FOLDER [--topics 100] [--depth 20]

Each paper goes as one text, with no option set, to a server that has no store. The stock index is built once
in WORK_FOLDER, which benchmarks/prefilter.py can share.
"""

import argparse
import time
from itertools import islice
from pathlib import Path
from statistics import median

import httpx
import numpy as np
from rich.progress import track

from benchmarks.data import DATA, corpus
from benchmarks.prefilter import stock
from benchmarks.serving import server
from plugin_api.experiments.evaluation import interval, per_topic
from plugin_api.experiments.topics import Task, read_qrels, read_topics


def with_interval(values: np.ndarray, sign: str = "") -> str:
    low, high = interval(values)
    return f"{values.mean():{sign}.3f} ({low:{sign}.3f} to {high:{sign}.3f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--topics", type=int, help="a seeded sample of the 392 dev topics")
    parser.add_argument("--depth", type=int, default=20)
    options = parser.parse_args()

    folder = DATA / "pap2pat"
    task = Task(read_topics(folder / "topics.jsonl"), read_qrels(folder / "qrels-dev.txt")).judged(
        options.topics
    )
    papers = list(corpus("papers", 1))
    bm25 = stock(options.folder / "papers-stock", iter(papers))
    texts = {p.id: "\n\n".join([p.title, p.abstract, *(part.text for part in p.description)]) for p in papers}

    before, after, seconds = {}, {}, []
    with server() as (url, _), httpx.Client(base_url=url, timeout=60, trust_env=False) as http:
        for topic in track(task.topics, "Reranking"):
            ids = before[topic.id] = list(islice(bm25(topic.claim, ()), options.depth))
            started = time.perf_counter()
            reply = http.post(
                "/v1/rerank", json={"query": topic.claim, "documents": [texts[id] for id in ids]}
            )
            seconds.append(time.perf_counter() - started)
            after[topic.id] = [ids[result["index"]] for result in reply.raise_for_status().json()["results"]]

    old, new = (np.array(per_topic("nDCG@10", task.qrels, run)) for run in (before, after))
    print(f"nDCG@10 on {len(task.topics)} dev topics, top {options.depth}, with 95% intervals")
    print("\n| ranking | nDCG@10 |\n| --- | --- |")
    print(f"| stock BM25 (Tantivy, k1 1.2, b 0.75) | {with_interval(old)} |")
    print(f"| reranked | {with_interval(new)} |")
    print(f"| difference | {with_interval(new - old, '+')} |\n")
    print(f"{sum(new > old)} topics better, {sum(new < old)} worse")
    print(f"median {median(seconds):.1f} s a request")


if __name__ == "__main__":
    main()
