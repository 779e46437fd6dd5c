"""Finding the nearest of a million made-up vectors under each kind of filter, and embedding real abstracts.

python -m benchmarks.vectors WORK_FOLDER [--records 1000000]

The store is built once in WORK_FOLDER. Each answer is compared with the exact one in floating point.
"""

import argparse
import time
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import islice
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from benchmarks.data import corpus, loaded
from indexer.records.patent import Patent
from indexer.stores.protocol import Filters
from indexer.vectors.nearest import nearest
from indexer.vectors.protocol import WIDTH, Kept
from plugin_api.embedding import embed_all
from plugin_api.search.prefilter import LEAST_NEAREST
from plugin_api.searcher import Searcher

FIRST_DAY, DAYS = date(1990, 1, 1), 10_000
SHARES = (1, 0.5, 0.1, 0.03, 0.01, 0.001)
FIELDS, BLOCK, CLAIMS = 1000, 10_000, 10


def made_up(block: int) -> np.ndarray:
    """So many vectors, which lie around a thousand centres as patents lie around their fields."""
    centres = np.random.default_rng(0).normal(size=(FIELDS, WIDTH))
    chance = np.random.default_rng(block + 1)
    vectors = centres[chance.integers(FIELDS, size=BLOCK)] + chance.normal(size=(BLOCK, WIDTH))
    return vectors.astype(np.float32)


def as_bytes(vector: np.ndarray) -> bytes:
    return np.rint(vector * 127 / np.abs(vector).max()).astype(np.int8).tobytes()


def id_of(number: int) -> str:
    return f"US{5_000_000 + number}B2"


def records(count: int) -> Iterator[Patent]:
    for n in range(count):
        day = FIRST_DAY + timedelta(n % DAYS)
        yield Patent(id=id_of(n), title="Valve", published=day, filed=day)


def time_nearest(work: Path, count: int) -> None:
    store = loaded(work / f"vectors-{count}", records(count))
    vectors, blocks = store.vectors(create=True), range(count // BLOCK)
    for block in blocks[vectors.count() // BLOCK :]:
        vectors.put({id_of(block * BLOCK + n): Kept(as_bytes(v), "") for n, v in enumerate(made_up(block))})
    claims = made_up(len(blocks))[:CLAIMS]
    units = (rows / np.linalg.norm(rows, axis=1, keepdims=True) for rows in map(made_up, blocks))
    exact = np.concatenate([rows @ claims.T for rows in units])
    before = psutil.Process().memory_info().rss
    print("| records that pass | median, s | slowest, s | of the exact top 100 |")
    for share in SHARES:
        filters = Filters(before=FIRST_DAY + timedelta(round(DAYS * share))) if share < 1 else Filters()
        passing = np.flatnonzero(np.arange(count) % DAYS < round(DAYS * share))
        nearest(store, vectors, as_bytes(claims[0]), filters, LEAST_NEAREST)
        seconds, found = [], []
        for claim, cosines in zip(claims, exact.T, strict=True):
            started = time.perf_counter()
            ids = nearest(store, vectors, as_bytes(claim), filters, LEAST_NEAREST)
            seconds.append(time.perf_counter() - started)
            best = passing[np.argsort(-cosines[passing])[:100]]
            found.append(len(set(map(id_of, best)).intersection(ids[:100])) / len(best))
        print(f"| {share:.1%} | {median(seconds):.3f} | {max(seconds):.3f} | {fmean(found):.1%} |")
    print(
        f"Memory grew by {(psutil.Process().memory_info().rss - before) / 1e6:.0f} MB, mapped files included."
    )


def time_embedding() -> None:
    for name in ("examiner", "world"):
        with TemporaryDirectory() as folder, Searcher(store=folder) as searcher:
            loaded(folder, islice(corpus(name), 2000)).close()
            searcher.embedder.meanings(["a valve"])
            started = time.perf_counter()
            print(f"{name}: {embed_all(searcher) / (time.perf_counter() - started):.0f} embedded a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--records", type=int, default=1_000_000, help="a multiple of 10,000")
    options = parser.parse_args()
    time_nearest(options.folder, options.records)
    time_embedding()


if __name__ == "__main__":
    main()
