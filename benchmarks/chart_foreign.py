"""How well the cosine of two meanings tells a foreign passage on an element from one on something else.

Each English title of the world task's dev topics is charted against its own foreign abstract, and against
those of the other topics.
"""

import json
import tempfile

import numpy as np

from benchmarks.data import DATA, corpus
from plugin_api import Searcher


def main():
    records = {record.id: record for record in corpus("world")}
    lines = (DATA / "world/topics.jsonl").read_text().splitlines()
    titles = {topic["id"]: topic["claim"] for topic in map(json.loads, lines)}
    judged = map(str.split, (DATA / "world/qrels-dev.txt").read_text().splitlines())
    own = {id: titles[topic] for topic, _, id, _ in judged if topic.startswith("title")}
    with tempfile.TemporaryDirectory() as folder, Searcher(store=folder) as searcher:
        searcher.open_store(create=True)
        rows = list(own.values())
        charts = (searcher.chart(claim=rows[0], elements=rows, texts=[records[id].abstract]) for id in own)
        columns = [chart.documents[0] for chart in charts]
    possible = np.array([[cell.status == "possible" for cell in column.cells] for column in columns])
    same = np.eye(len(own), dtype=bool)
    print(
        f"{len(own)} titles. Possible: own {possible[same].mean():.0%}, others {possible[~same].mean():.0%}"
    )


if __name__ == "__main__":
    main()
