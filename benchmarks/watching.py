"""What a claim's watch reports of many new full texts, beside a search that reads every piece of them.

python -m benchmarks.watching WORK_FOLDER [--texts 400] [--claim 0]
"""

import argparse
import os
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from benchmarks.data import corpus
from plugin_api import Searcher
from plugin_api.embedding import embed_all
from plugin_api.matters import saving

OLD_TEXTS = 50


def compare(folder: Path, texts: int, claim_of: int) -> None:
    os.environ["XDG_DATA_HOME"] = str(folder)
    patents = list(corpus("patents-test"))
    claim = patents[-1 - claim_of].claims[0]
    with Searcher(store=str(folder / "store")) as searcher:
        store = searcher.open_store(create=True)
        store.write(patents[:OLD_TEXTS])
        embed_all(searcher)
        matter = searcher.matters.start("Watched").matter
        saving.overwrite(matter, {("watched", searcher.matters.search(matter, claim=claim).search): True})
        since = datetime.now(UTC)
        store.write(patents[OLD_TEXTS : OLD_TEXTS + texts])
        embed_all(searcher)

        start = time.process_time()
        [report] = searcher.matters.watch(matter)
        reported = {hit.id for hit in report.hits}
        print(f"The watch reported {len(reported)} in {time.process_time() - start:.0f} CPU s.", flush=True)
        print(*sorted(reported), flush=True)
        every = {"exhaustive": True, "candidates": "all", "top": texts, "collapse": False}
        result = searcher.search(claim=claim, added_since=since, **every)
    related = {hit.id for hit in result.hits if hit.match in ("close", "related")}
    print(f"All {result.pairs:,} pairs of {result.reranked} texts make {len(related)} close or related:")
    print(*sorted(related))
    print(f"The watch missed {len(related - reported)} of them.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--texts", type=int, default=400)
    parser.add_argument("--claim", type=int, default=0, help="Whose claim 1, counted from the corpus's end.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=options.folder) as folder:
        compare(Path(folder), options.texts, options.claim)


if __name__ == "__main__":
    main()
