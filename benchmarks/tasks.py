"""The judged tasks, with their corpora indexed once into a work folder."""

from itertools import chain
from pathlib import Path

from benchmarks.data import DATA, corpus, loaded
from plugin_api.embedding import embed_all
from plugin_api.experiments.topics import Task, read_qrels, read_topics
from plugin_api.searcher import Searcher

FOLDERS = {"papers": "pap2pat", "citations": "citations", "examiner": "examiner", "world": "world"}


def searcher(work: Path, name: str) -> Searcher:
    """A name such as papers+examiner puts several corpora into one store."""
    loaded(work / name, chain.from_iterable(map(corpus, name.split("+")))).close()
    opened = Searcher(store=work / name)
    embed_all(opened)
    return opened


def task(name: str, split: str = "dev", sample: int | None = None) -> Task:
    """The split "fusion" is every eighth training judgment. The shipped adapter never saw those."""
    folder = DATA / FOLDERS[name]
    qrels = read_qrels(folder / ("qrels-dev.txt" if split == "dev" else "qrels-train.txt"))
    qrels = qrels if split == "dev" else dict(list(qrels.items())[7::8])
    return Task(read_topics(folder / "topics.jsonl"), qrels).judged(sample)


def by_patent(examiner: Task) -> Task:
    """Each topic of the examiner task is a stored record, so it can be searched by its number."""
    return Task([topic.model_copy(update={"patent": topic.id}) for topic in examiner.topics], examiner.qrels)


def signed(mean: float, interval: tuple[float, float]) -> str:
    return f"{mean:+.3f} ({interval[0]:+.3f} to {interval[1]:+.3f})"
