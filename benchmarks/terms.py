"""Other words: how many of the first twenty suggestions are useful, for thirty phrases from three fields.

python -m benchmarks.terms WORK_FOLDER

terms_labels.json is model-labelled. A wording is useful if a searcher would add it to the phrase with OR: it
is a `form` of the phrase, or `other` words for the same thing, such as a synonym, an abbreviation or a
translation. A wording that is only related, or far broader or narrower, is `useless`. The phrases were chosen
after the weights were fixed, and before their suggestions were seen. Do not tune on them. A wording with no
label counts as useless, and is printed. The stores are built once in WORK_FOLDER.
"""

import argparse
import json
import time
from pathlib import Path
from statistics import median

from benchmarks.data import corpus, loaded
from plugin_api.embedding import embed_imported
from plugin_api.searcher import Searcher

LABELS = Path(__file__).with_name("terms_labels.json")
WITHOUT_VECTORS = "citations"


def measure(searcher: Searcher, phrases: dict[str, dict[str, list[str]]]) -> str:
    with_any = with_other = useful = shown = 0
    seconds, processor = [], []
    for phrase, labels in phrases.items():
        started, used = time.perf_counter(), time.process_time()
        terms = {one.term for one in searcher.terms(phrase).terms}
        seconds.append(time.perf_counter() - started)
        processor.append(time.process_time() - used)
        forms, others = (terms.intersection(labels.get(kind, ())) for kind in ("form", "other"))
        if unlabelled := terms.difference(*labels.values()):
            print(f"No label for {phrase}: {json.dumps(sorted(unlabelled), ensure_ascii=False)}")
        with_any += bool(forms or others)
        with_other += bool(others)
        useful += len(forms | others)
        shown += len(terms)
    times = (f"{median(some):.1f}, {max(some):.1f}" for some in (seconds, processor))
    return f"{with_any} | {with_other} | {useful} of {shown} | {' | '.join(times)}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    folder, rows = parser.parse_args().folder, []
    for name, phrases in json.loads(LABELS.read_bytes()).items():
        loaded(folder / name, corpus(name)).close()
        with Searcher(store=folder / name) as searcher:
            if name != WITHOUT_VECTORS:
                embed_imported(searcher, None)
            searcher.terms("device")  # loads the model
            rows.append(f"| {name} | {measure(searcher, phrases)} |")
    print("| store | with a useful one | with more than a form | useful | seconds | processor seconds |")
    print("\n".join(rows))


if __name__ == "__main__":
    main()
