"""The data that the benchmarks run on, and stores of it that are built once in a work folder."""

import lzma
import os
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from indexer.records.language import foreign_language
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.writing import Store

DATA = Path(os.environ.get("CLAIMRANK_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
CORPORA = {
    "papers": "pap2pat/papers.jsonl.xz",
    "citations": "citations/patents-*.jsonl.xz",
    "examiner": "examiner/records.jsonl.xz",
    "world": "world/records.jsonl.xz",
    "patents-train": "pap2pat/patents-train.jsonl.xz",
    "patents-test": "pap2pat/patents-test.jsonl.xz",
}
TASKS = {"papers": DATA / "pap2pat", "citations": DATA / "citations", "examiner": DATA / "examiner"}
"""Where each task's topics and judgments are."""


def corpus(name: str, copies: int = 1) -> Iterator[Patent]:
    for copy in range(copies):
        for path in sorted(DATA.glob(CORPORA[name])):
            with lzma.open(path) as lines:
                for patent in map(Patent.model_validate_json, lines):
                    if not (patent.language or patent.description):  # as `index` does
                        patent.language = foreign_language(patent.abstract)
                    yield patent.model_copy(update={"id": f"{patent.id} copy {copy}"}) if copy else patent


def loaded(place: str | Path, patents: Iterator[Patent]) -> Store:
    """The store at this place, filled with the patents if it is empty."""
    store = open_store(place, create=True)
    if not store.status().documents:
        start = time.perf_counter()
        with store.importing():
            while batch := list(islice(patents, 500)):
                store.write(batch)
        print(f"indexed {store.status().documents / (time.perf_counter() - start):.0f} documents a second")
    return store
