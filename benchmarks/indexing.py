"""Loading the embedded store: speed beside bare Tantivy, memory, disk, and the prefilter on the result.

python -m benchmarks.indexing [--documents 8000] [--rounds 3] [--times 10] [--folder DIR]

`claimrank index` reads the citations corpus from its xz files; bare Tantivy indexes and stores the same text.
They take turns, and each one's median round counts.
Then the corpus goes `--times` times, under new ids, into a second store, on which the prefilter is timed.
The exit status is 1 if a target is missed.
"""

import argparse
import json
import lzma
import os
import shutil
import subprocess
import sys
import threading
import time
from contextlib import suppress
from itertools import islice
from operator import itemgetter
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

DATA = Path(os.environ.get("CLAIMRANK_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
CORPUS = sorted((DATA / "citations").glob("patents-*.jsonl.xz"))


def lines(paths):
    for path in paths:
        with lzma.open(path) as file:
            yield from file


def bare_tantivy(folder, *paths):
    """What the engine needs by itself: default tokenizer, stored text, one commit."""
    import tantivy

    builder = tantivy.SchemaBuilder()
    for field in ("id", "title", "abstract", "description"):
        builder.add_text_field(field, stored=True)
    Path(folder).mkdir()
    writer = tantivy.Index(builder.build(), folder).writer(256_000_000)
    for record in map(json.loads, lines(paths)):
        record["description"] = "\n".join(record.get("description", ()))
        writer.add_document(
            tantivy.Document(**{f: record.get(f, "") for f in ("id", "title", "abstract", "description")})
        )
    writer.commit()
    writer.wait_merging_threads()


def measure(arguments, folder, documents, feed=None):
    """A process and its children. Resident memory includes mapped index files; private memory does not."""
    started, resident, private = time.perf_counter(), 0, 0
    with subprocess.Popen(
        [sys.executable, *map(str, arguments)], stdin=subprocess.PIPE, stdout=sys.stderr
    ) as child:
        if feed:
            threading.Thread(target=feed, args=[child.stdin], daemon=True).start()
        process = psutil.Process(child.pid)
        while child.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [one.memory_info() for one in (process, *process.children())]
                resident = max(resident, sum(memory.rss for memory in family))
                private = max(private, sum(memory.rss - getattr(memory, "shared", 0) for memory in family))
            time.sleep(0.2)
    if child.returncode:
        sys.exit(f"{arguments} failed")
    seconds = time.perf_counter() - started
    return {
        "documents": documents,
        "patents_per_second": round(documents / seconds, 1),
        "peak_resident_mb": resident // 10**6,
        "peak_private_mb": private // 10**6,
        "disk_bytes_per_patent": sum(p.stat().st_size for p in folder.rglob("*") if p.is_file()) // documents,
    }


def copies(plain, times):
    def feed(pipe):
        with pipe:
            for copy in range(times):
                with plain.open("rb") as file:
                    pipe.writelines(line.replace(b'"US', b'"copy%d-US' % copy, 1) for line in file)

    return feed


def prefilter(folder, documents):
    from indexer.prefilter.terms import claim_terms
    from indexer.stores import open_store
    from indexer.stores.protocol import Filters

    store, took = open_store(folder), []
    assert store.status().documents == documents
    for line in (DATA / "citations" / "topics.jsonl").read_text().splitlines()[:101]:
        started = time.perf_counter()
        assert store.matches(claim_terms(json.loads(line)["claim"]), Filters(), 100).heads
        took.append((time.perf_counter() - started) * 1000)
    first, *rest = took
    return {
        "first_ms": round(first),
        "median_ms": round(median(rest)),
        "p95_ms": round(quantiles(rest, n=20)[-1]),
    }


def run(work, limit, rounds, times):
    plain, sources = work / "corpus.jsonl", CORPUS
    with plain.open("wb") as file:
        documents = sum(bool(file.write(line)) for line in islice(lines(CORPUS), limit))
    if limit:
        sources = [work / "corpus.jsonl.xz"]
        sources[0].write_bytes(lzma.compress(plain.read_bytes(), preset=0))
    index = ["-m", "plugin_api", "index", "--no-vectors", "--store"]
    runs = {"bare": [], "ours": []}
    for _ in range(rounds):
        for name, command in (("bare", [__file__, "bare"]), ("ours", index)):
            runs[name].append(measure([*command, work / name, *sources], work / name, documents))
            shutil.rmtree(work / name)
    speed = itemgetter("patents_per_second")
    bare, ours = (sorted(taken, key=speed)[(rounds - 1) // 2] for taken in runs.values())
    large = measure([*index, work / "large", "-"], work / "large", documents * times, copies(plain, times))
    latency = prefilter(work / "large", documents * times)
    return {
        "json_bytes_per_patent": plain.stat().st_size // documents,
        "rounds": {name: list(map(speed, taken)) for name, taken in runs.items()},
        "bare_tantivy": bare,
        "claimrank": ours,
        "speed_against_bare": round(ours["patents_per_second"] / bare["patents_per_second"], 2),
        "claimrank_large": large,
        "prefilter_on_large": latency,
        "targets": {
            "150 patents a second": ours["patents_per_second"] >= 150,
            "under 1.5 GB resident": max(ours["peak_resident_mb"], large["peak_resident_mb"]) < 1500,
            "private memory grows by under a quarter": large["peak_private_mb"]
            < 1.25 * ours["peak_private_mb"],
            "prefilter under 200 ms at the 95th percentile": latency["p95_ms"] < 200,
        },
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--documents", type=int, help="use only so many of the 8,000")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--times", type=int, default=10)
    parser.add_argument(
        "--folder", type=Path, help="where the stores are built; the full run needs about 6 GB"
    )
    options = parser.parse_args()
    if not CORPUS:
        sys.exit(f"No corpus in {DATA / 'citations'}; set CLAIMRANK_TEST_DATA.")
    with TemporaryDirectory(dir=options.folder) as work:
        report = run(Path(work), options.documents, options.rounds, options.times)
    print(json.dumps(report, indent=2))
    sys.exit(not all(report["targets"].values()))


if __name__ == "__main__":
    bare_tantivy(*sys.argv[2:]) if sys.argv[1:2] == ["bare"] else main()
