"""Charts each passage of a file against an element that it discloses, and against a contrary one."""

import argparse
import json
from collections import Counter
from pathlib import Path

from benchmarks.data import DATA
from plugin_api import Searcher
from plugin_api.api.chart import ChartRequest
from plugin_api.chart.build import build_chart

OWN = Path(__file__).with_name("opposites.jsonl")


def cells(searcher, path, kind):
    for case in map(json.loads, path.read_text().splitlines()):
        request = ChartRequest(claim=case[kind], elements=[case[kind]], texts=[case["passage"]])
        yield case, build_chart(request, searcher).documents[0].cells[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=[DATA.parent / "cases/opposites.jsonl", OWN])
    parser.add_argument("--store", help="any store; nothing is read from it")
    parser.add_argument("--wrong", action="store_true", help="print the cells that are wrong")
    options = parser.parse_args()
    with Searcher(**{"store": options.store} if options.store else {}) as searcher:
        for path in options.files:
            for kind in ("disclosed", "contrary"):
                charted = list(cells(searcher, path, kind))
                print(path, kind, dict(Counter(cell.status for _, cell in charted)))
                for case, cell in charted:
                    if options.wrong and (cell.status == "found") != (kind == "disclosed"):
                        print(f"  {cell.status}: {case[kind]} | {case['passage']} {cell.lacks} {cell.notes}")


if __name__ == "__main__":
    main()
