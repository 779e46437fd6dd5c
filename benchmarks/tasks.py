"""The judged tasks, with their corpora indexed once into a work folder."""

from pathlib import Path

from benchmarks.data import TASKS, corpus, loaded
from plugin_api.experiments.topics import Task, read_qrels, read_topics
from plugin_api.search.searcher import Searcher


def searcher(work: Path, name: str) -> Searcher:
    loaded(work / name, corpus(name)).close()
    return Searcher(store=work / name)


def task(name: str, split: str = "dev", sample: int | None = None) -> Task:
    """The split "fusion" is every eighth training judgment. The shipped adapter never saw those."""
    folder = TASKS[name]
    qrels = read_qrels(folder / ("qrels-dev.txt" if split == "dev" else "qrels-train.txt"))
    qrels = qrels if split == "dev" else dict(list(qrels.items())[7::8])
    return Task(read_topics(folder / "topics.jsonl"), qrels).judged(sample)


def signed(mean: float, interval: tuple[float, float]) -> str:
    return f"{mean:+.3f} ({interval[0]:+.3f} to {interval[1]:+.3f})"
