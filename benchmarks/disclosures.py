"""What a form's boilerplate costs: an application's abstract is searched alone, and inside a long form.

python -m benchmarks.disclosures WORK_FOLDER [--topics 30]
"""

import argparse
import time
from pathlib import Path

from benchmarks.data import corpus
from benchmarks.tasks import searcher, task

FORM = Path(__file__).with_name("disclosure_form.txt").read_text(encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--topics", type=int, default=30)
    options = parser.parse_args()
    opened, qrels = searcher(options.folder, "papers"), task("papers").qrels
    patents = [patent for patent in corpus("patents-test") if patent.id in qrels]
    patents = patents[:: len(patents) // options.topics][: options.topics]
    print("| text | search | its paper is first | in the first ten | seconds |")
    for name, template in {"abstract": "{invention}", "form": FORM}.items():
        for no_rerank in (False, True):
            start, first, found = time.perf_counter(), 0, 0
            for patent in patents:
                claim = template.format(invention=patent.abstract)
                hits = opened.search(claim=claim, top=10, no_rerank=no_rerank).hits
                right = [hit.id in qrels[patent.id] for hit in hits]
                first, found = first + right[0], found + any(right)
            seconds = (time.perf_counter() - start) / len(patents)
            print(f"| {name} | {'words' if no_rerank else 'default'} | {first} | {found} | {seconds:.1f} |")


if __name__ == "__main__":
    main()
