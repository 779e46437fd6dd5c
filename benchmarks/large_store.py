"""Builds a store of made-up abstracts with classes, citations, families and vectors.

python -m benchmarks.large_store STORE [--records 1000000]

A run that was stopped goes on where it was. The same number always gives the same record.
"""

import argparse
import gc
import random
import time
from datetime import date, timedelta
from functools import cache, partial
from multiprocessing import Pool
from pathlib import Path

from benchmarks.data import corpus
from benchmarks.vectors import BLOCK, as_bytes, id_of, made_up
from indexer.records.patent import Patent
from indexer.stores import open_store
from indexer.stores.embedded.store import EmbeddedStore
from indexer.vectors.protocol import Kept, version

FIRST_DAY, WEEK = date(2000, 1, 4), 1000
"""So many records come out each Tuesday."""
PHRASE_WORDS = 4
FAMILY_SHARE, FAMILY_REACH = 0.35, 200_000
"""This share of the records repeat one of the last so many, as a grant repeats its application."""
DESCRIBED = 100
"""One in so many has claims and a description."""


@cache
def _models() -> list[tuple[Patent, list[str]]]:
    """Real abstracts, each cut into phrases."""
    real = [one for one in corpus("examiner") if one.english and one.cpc and len(one.abstract) > 200]
    return [(one, _phrases(one.abstract.split())) for one in real]


@cache
def _all_phrases() -> list[str]:
    return [phrase for _, phrases in _models() for phrase in phrases]


def _phrases(words: list[str]) -> list[str]:
    return [" ".join(words[start : start + PHRASE_WORDS]) for start in range(0, len(words), PHRASE_WORDS)]


def _first_of_family(number: int) -> int:
    chance = random.Random(f"family {number}")
    if number and chance.random() < FAMILY_SHARE:
        return _first_of_family(chance.randrange(max(number - FAMILY_REACH, 0), number))
    return number


def record(number: int) -> Patent:
    """Half its phrases and classes are those of one real record, so that a real claim finds its field."""
    first = _first_of_family(number)
    chance, models = random.Random(first), _models()
    (model, own), (other, _) = chance.choices(models, k=2)

    def text(phrases: int) -> str:
        pairs = zip(*(chance.choices(some, k=phrases // 2) for some in (own, _all_phrases())), strict=True)
        return " ".join(map(" ".join, pairs))

    group = chance.choice(model.cpc).partition("/")[0]
    whole = number % DESCRIBED == 0
    return Patent.model_validate(
        {
            "id": id_of(number),
            "title": text(2),
            "abstract": text(chance.randint(12, 28)),
            "cpc": [*model.cpc[:3], chance.choice(other.cpc), f"{group}/{chance.randint(10, 99)}"],
            "citations": [id_of(int(first * chance.random() ** 2)) for _ in range(chance.randint(0, 10))],
            "applicants": [f"Maker {int(chance.paretovariate(0.3))}"],
            "inventors": [f"Inventor {chance.randrange(500_000)}" for _ in range(2)],
            "family": str(first + 1),
            "filed": FIRST_DAY + timedelta(weeks=first // WEEK - 80),
            "published": FIRST_DAY + timedelta(weeks=number // WEEK),
            "claims": [f"1. {text(30)}"] * whole,
            "description": [text(30) for _ in range(20 * whole)],
        }
    )


def add_block(folder: Path, block: int) -> None:
    store, numbers = open_store(folder), range(block * BLOCK, (block + 1) * BLOCK)
    if not store.vectors().get([id_of(numbers[-1])]):
        records = list(map(record, numbers))
        store.write(list(map(EmbeddedStore.prepare, records)))
        made = zip(records, made_up(block), strict=True)
        store.vectors().put({one.id: Kept(as_bytes(vector), version(one, None)) for one, vector in made})


def build(folder: Path, count: int) -> None:
    open_store(folder, create=True)
    started = time.monotonic()
    # Records hold no cycles, so the collector would only cost time.
    with Pool(initializer=gc.disable) as workers:
        for done, _ in enumerate(workers.imap(partial(add_block, folder), range(count // BLOCK)), start=1):
            print(f"{done * BLOCK:,} records after {time.monotonic() - started:.0f} s", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--records", type=int, default=1_000_000, help="a multiple of 10,000")
    options = parser.parse_args()
    build(options.store, options.records)


if __name__ == "__main__":
    main()
