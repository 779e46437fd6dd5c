"""Proximity with phrases and truncation on the embedded store, beside an earlier version.

python -m benchmarks.proximity WORK_FOLDER --baseline SOURCE_FOLDER

Each search is a whole command. The table gives its processor time, start-up included, its peak memory,
and what `indexer.query.cost` expected. The stores are built once in WORK_FOLDER.
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from benchmarks.data import DATA
from benchmarks.serving import CURRENT, Version
from indexer.query import cost, parse

FILES = ("patents-train.jsonl.xz", "patents-test.jsonl.xz", "papers.jsonl.xz")
_CELLS = '"solid electro*" OR "ion conduct*"', '"positive electrod*" OR "active mat*"'
_COMMON = '"stem cell*" OR "neural net*"', '"growth fact*" OR "training dat*"'
QUERIES = {
    "one word": "electrode",
    "two phrases a side, NEAR5": f"({_CELLS[0]}) NEAR5 ({_CELLS[1]})",
    "two phrases a side, NEAR100": f"({_CELLS[0]}) NEAR100 ({_CELLS[1]})",
    "two common phrases a side, NEAR5": f"({_COMMON[0]}) NEAR5 ({_COMMON[1]})",
    "two common phrases a side, NEAR100": f"({_COMMON[0]}) NEAR100 ({_COMMON[1]})",
    "no truncation, NEAR100": '"at least one" NEAR100 "the first"',
    "single words, NEAR5": "cell* NEAR5 electro*",
}
TOO_LARGE_FOR_THE_BASELINE = {
    "four phrases a side, NEAR100": f"({_CELLS[0]} OR {_COMMON[0]}) NEAR100 ({_CELLS[1]} OR {_COMMON[1]})",
    "nested, rare words": "(stem ADJ2 cell*) NEAR10 differentiat*",
    "nested, common words": "cell* NEAR3 cultur* NEAR5 medi*",
}


class Run(NamedTuple):
    matched: int
    seconds: float
    megabytes: int


def search(version: Version, store: Path, query: str) -> Run:
    options = ("--query", query, "--top", 1, "--format", "json", "--store", store)
    with version.start("search", *options, home=store.parent, stdout=subprocess.PIPE) as process:
        assert process.stdout
        matched = json.load(process.stdout)["matched"]
        _, process.returncode, usage = os.wait4(process.pid, 0)
    return Run(matched, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--baseline", type=Path, required=True, help="the source of the earlier version")
    parser.add_argument("--baseline-python", default=sys.executable, help="one that has its dependencies")
    options = parser.parse_args()

    baseline, folder = (
        Version(options.baseline.absolute(), options.baseline_python),
        options.folder.absolute(),
    )
    folder.mkdir(parents=True, exist_ok=True)
    stores = {baseline: folder / "proximity-baseline", CURRENT: folder / "proximity-current"}
    for version, store in stores.items():
        if not store.with_suffix(".built").exists():
            version.run("index", *(DATA / "pap2pat" / name for name in FILES), "--store", store)
            store.with_suffix(".built").touch()
    documents = search(CURRENT, stores[CURRENT], "NOT zzzzzz").matched

    print(f"{documents:,} records")
    print("| query | matches | before | now | expected |\n| --- | --- | --- | --- | --- |")
    for name, query in (QUERIES | TOO_LARGE_FOR_THE_BASELINE).items():
        runs = {v: search(v, store, query) for v, store in stores.items() if name in QUERIES or v is CURRENT}
        matched = " and ".join(map(str, {run.matched for run in runs.values()}))
        cells = {v: f"{run.seconds:.2f} s, {run.megabytes} MB" for v, run in runs.items()}
        expected = cost.seconds(parse(query), documents)
        print(f"| {name} | {matched} | {cells.get(baseline, '')} | {cells[CURRENT]} | {expected:.2f} s |")


if __name__ == "__main__":
    main()
