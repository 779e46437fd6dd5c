"""Many callers on one server that is indexing at the same time, all on loopback.

python -m benchmarks.load [--callers 32] [--seconds 120] [--documents 20] [--store STORE]

First each routine of benchmarks/callers.py runs alone, which must reach every route. Then the callers repeat
them together, each time with the next of 1,653 claims, and obey Retry-After. Afterwards some of the answered
rerank requests go alone to a fresh server. The exit status is 1 after a 5xx, a reply that differs or comes
after 30 s, or memory that grows or passes 1 GB.

With --store, the server gets a copy of that embedded store, and its mapped files do not count as memory.
"""

import argparse
import json
import math
import os
import secrets
import shutil
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from itertools import count, cycle, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.callers import MEMBER, MIX, OWNER, WRITERS, Call, Caller, Corpus, GivenUpError, rerank
from benchmarks.data import DATA, corpus
from benchmarks.serving import CURRENT, Version, connect, server
from indexer.drawings.sheets import sheets_of_pictures
from indexer.stores import open_store
from indexer.stores.embedded.folder import INDEX
from tests.servers.offices import Offices

STORED = 200
COMPARED = 8
MAX_GROWTH = 1.1
NO_DEADLINE = ("POST /v1/matters/export", "POST /v1/matters/watch")


def alone(url: str, texts: Corpus) -> None:
    """This also has the server load all that it will need, which would otherwise look like growth."""
    calls: list[Call] = []
    with connect(url) as http:
        for seed, routine in enumerate(dict.fromkeys([*MIX, *WRITERS]), start=1):
            try:
                routine(Caller(http, texts, -seed, calls, math.inf))
            except GivenUpError:
                raise SystemExit(f"{calls[-1].route}: {calls[-1].reply.decode()}") from None
        # Few claims need the language detector, which takes 95 MB.
        caller = Caller(http, texts, 0, calls, math.inf)
        caller.post("/v1/search", claim="Ventil mit einer Feder, die einen Sitz schließt.")
        paths = caller.send("GET", "/openapi.json", "/openapi.json")["paths"]
    routes = {f"{method.upper()} {path}" for path in paths for method in paths[path]}
    if missed := routes - {call.route for call in calls}:
        raise SystemExit(f"No routine calls {', '.join(sorted(missed))}.")


def together(
    url: str, pid: int, texts: Corpus, callers: int, seconds: float
) -> tuple[list[Call], list[tuple[float, float]]]:
    """The calls, and samples of the server's resident memory in MB: all, and without mapped files."""
    calls: list[Call] = []
    seeds, memory, end = count(), [], time.monotonic() + seconds

    def repeat(routine: Callable[[Caller], None]) -> None:
        with connect(url) as http:
            while time.monotonic() < end:
                with suppress(GivenUpError):
                    routine(Caller(http, texts, next(seeds), calls, end))

    with ThreadPoolExecutor(callers + len(WRITERS)) as pool:
        running = [pool.submit(repeat, routine) for routine in (*WRITERS, *islice(cycle(MIX), callers))]
        while time.monotonic() < end:
            used = psutil.Process(pid).memory_info()
            memory.append((used.rss / 1e6, (used.rss - getattr(used, "shared", 0)) / 1e6))
            time.sleep(0.25)
        for caller in running:
            caller.result()
    return calls, memory


def differing(reranks: list[Call], texts: Corpus) -> int:
    again: list[Call] = []
    with server() as (url, _), connect(url) as http:
        for call in reranks:
            rerank(Caller(http, texts, call.seed, again, math.inf))
    return sum(first.reply != second.reply for first, second in zip(reranks, again, strict=True))


def fill(store: Path, texts: Corpus, original: Path | None) -> None:
    if original:
        # The index never changes a file, so links are as good as copies.
        shutil.copytree(original, store, ignore=shutil.ignore_patterns(INDEX))
        locks = shutil.ignore_patterns("*.lock")
        shutil.copytree(original / INDEX, store / INDEX, ignore=locks, copy_function=os.link)
    with closing(open_store(store, create=True)) as opened:
        opened.write(texts.patents)
        sheets = sheets_of_pictures([texts.sheet])
        for patent in texts.patents:
            opened.drawings.keep(patent.id, sheets)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--callers", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--documents", type=int, default=20, help="descriptions in a rerank request")
    parser.add_argument("--store", type=Path, help="such as benchmarks.large_store builds")
    options = parser.parse_args()

    claims = [
        json.loads(line)["claim"] for line in (DATA / "pap2pat" / "topics.jsonl").read_bytes().splitlines()
    ]
    patents, sheet = list(islice(corpus("patents-test"), STORED)), DATA / "offices" / "epo-ops" / "page.tiff"
    beside = options.store and options.store.absolute().parent
    with TemporaryDirectory(dir=beside) as folder, closing(Offices()) as offices:
        home, store, write_key = Path(folder), Path(folder, "store"), secrets.token_hex()
        keys = {
            name: CURRENT.run("users", "add", name, home=home).decode().strip() for name in (OWNER, MEMBER)
        }
        texts = Corpus(
            patents, claims, options.documents, offices, sheet.read_bytes(), write_key, keys[OWNER]
        )
        fill(store, texts, options.store)
        CURRENT.run(
            "index", *DATA.absolute().glob("schemes/*.zip"), "--no-vectors", "--store", store, home=home
        )
        settings = offices.settings | {"CLAIMRANK_ALLOW_FETCH": "1", "CLAIMRANK_WRITE_KEY": write_key}
        with server(store, Version(settings=tuple(settings.items())), home) as (url, pid):
            alone(url, texts)
            calls, samples = together(url, pid, texts, options.callers, options.seconds)

    for route, status in sorted({(call.route, call.status) for call in calls}):
        times = [call.seconds for call in calls if (call.route, call.status) == (route, status)]
        print(
            f"{route} {status}: {len(times)} replies, median {median(times):.2f} s, most {max(times):.2f} s"
        )
    statuses, answered = (
        Counter(call.status for call in calls),
        [call for call in calls if call.status == 200],
    )
    uploads = [json.loads(call.reply) for call in answered if call.route == "POST /v1/patents"]
    reranks = [call for call in answered if call.route == "POST /v1/rerank"][:COMPARED]
    resident, memory = zip(*samples, strict=True)
    quarters = [median(memory[len(memory) * i // 4 : len(memory) * (i + 1) // 4]) for i in range(4)]
    longest = max(call.seconds for call in calls if call.route not in NO_DEADLINE)
    changed = differing(reranks, texts)
    table = {
        "answered, refused with 429, anything else": (
            f"{statuses[200]:,}; {statuses[429]:,}; {len(calls) - statuses[200] - statuses[429]}"
        ),
        "routes that were answered under load": len({call.route for call in answered}),
        "longest answer to a request with a deadline": f"{longest:.1f} s",
        "patents indexed meanwhile": f"{sum(report['indexed'] for report in uploads):,}",
        "rerank replies that differ when sent alone to a fresh server": f"{changed} of {len(reranks)}",
        "memory without mapped files, in each quarter": f"{', '.join(f'{q:.0f}' for q in quarters)} MB",
        "peak memory, without and with mapped files": f"{max(memory):.0f} and {max(resident):.0f} MB",
    }
    print("\n| measure | result |\n| --- | --- |", *(f"| {k} | {v} |" for k, v in table.items()), sep="\n")

    faults = {
        "a reply other than 200 or 429": statuses.keys() - {200, 429},
        "a stream that ends in an error": any(b'\n{"detail":' in call.reply for call in answered),
        "a record that failed": any(report["failed"] for report in uploads),
        "no rerank request answered": not reranks,
        "replies that differ": changed,
        "a reply after 30 s": longest > 30,
        # The first quarter is spent filling the runtime's buffers.
        "growing memory": quarters[3] > MAX_GROWTH * quarters[1],
        "more than 1 GB": max(memory if options.store else resident) > 1000,
    }
    if failed := [fault for fault, found in faults.items() if found]:
        raise SystemExit(f"Failed: {'; '.join(failed)}.")


if __name__ == "__main__":
    main()
