"""Charts each passage of a file against an element that it discloses, and against a contrary one.

The two files beside this script are model-written and model-labelled. No rule was changed after a look at
the results on opposites_held_out.jsonl.
"""

import argparse
import json
import tempfile
from collections import Counter
from pathlib import Path

from plugin_api import Searcher

FILES = sorted(Path(__file__).parent.glob("opposites*.jsonl"))


def cells(searcher, path, kind):
    for case in map(json.loads, path.read_text("utf-8").splitlines()):
        chart = searcher.chart(claim=case[kind], elements=[case[kind]], texts=[case["passage"]])
        yield case, chart.documents[0].cells[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, default=FILES)
    parser.add_argument("--wrong", action="store_true", help="print the cells that are wrong")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, Searcher(store=folder) as searcher:
        searcher.open_store(create=True)
        for path in options.files:
            for kind in ("disclosed", "contrary"):
                charted = list(cells(searcher, path, kind))
                print(path.name, kind, dict(Counter(cell.status for _, cell in charted)))
                for case, cell in charted:
                    if options.wrong and (cell.status == "found") != (kind == "disclosed"):
                        print(f"  {cell.status}: {case[kind]} | {case['passage']} {cell.lacks} {cell.notes}")


if __name__ == "__main__":
    main()
