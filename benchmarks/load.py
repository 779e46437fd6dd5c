"""Many callers on one server that is indexing at the same time, all on loopback.

python -m benchmarks.load [--callers 32] [--seconds 120] [--documents 20]

Three callers in four rerank whole descriptions, the others search, each time with the next of 1,653 claims;
all obey Retry-After. Afterwards every answered rerank request goes alone to a fresh server. The exit status
is 1 after a 5xx, a reply that differs or comes after 30 s, or memory that grows or passes 1 GB.
"""

import argparse
import json
import lzma
import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil

from benchmarks.data import DATA
from benchmarks.serving import connect, server
from indexer.records.patent import Patent
from indexer.stores import open_store

CORPUS = 200
UPLOAD = 20
"""Patents that are indexed at a time, once a second."""
MAX_GROWTH = 1.1


@dataclass
class Call:
    path: str
    seed: int
    status: int
    seconds: float
    reply: bytes


class Load:
    def __init__(self, documents: int) -> None:
        with lzma.open(DATA / "pap2pat" / "patents-test.jsonl.xz") as lines:
            self.patents = [Patent.model_validate_json(line) for line in islice(lines, CORPUS)]
        self._texts = ["\n\n".join(part.text for part in p.description) for p in self.patents]
        self._claims = [json.loads(line)["claim"] for line in (DATA / "pap2pat" / "topics.jsonl").open("rb")]
        self._documents = documents
        self._seeds = count()
        self.calls: list[Call] = []

    def body(self, path: str, seed: int) -> bytes:
        chance = random.Random(seed)
        if path == "/v1/patents":
            copies = (
                p.model_copy(update={"id": f"{p.id} copy {seed}"})
                for p in chance.sample(self.patents, UPLOAD)
            )
            return "\n".join(patent.to_json() for patent in copies).encode()
        claim = self._claims[seed % len(self._claims)]
        if path == "/v1/search":
            return json.dumps({"claim": claim}).encode()
        return json.dumps({"query": claim, "documents": chance.sample(self._texts, self._documents)}).encode()

    def call(self, url: str, path: str, end: float) -> None:
        with connect(url) as http:
            while time.monotonic() < end:
                body = self.body(path, seed := next(self._seeds))
                started = time.monotonic()
                reply = http.post(path, content=body)
                self.calls.append(
                    Call(path, seed, reply.status_code, time.monotonic() - started, reply.content)
                )
                pause = int(reply.headers.get("Retry-After", path == "/v1/patents"))
                time.sleep(max(0, min(pause, end - time.monotonic())))


def under_load(load: Load, callers: int, seconds: float) -> list[tuple[float, float]]:
    """Samples of the server's resident memory in MB: all, and without mapped files."""
    paths = ["/v1/patents", *("/v1/search" if i % 4 == 3 else "/v1/rerank" for i in range(callers))]
    with TemporaryDirectory() as folder:
        store = open_store(Path(folder, "store"), create=True)
        store.write(load.patents)
        store.close()
        with server(Path(folder, "store")) as (url, pid), ThreadPoolExecutor(len(paths)) as pool:
            end, memory = time.monotonic() + seconds, []
            running = [pool.submit(load.call, url, path, end) for path in paths]
            while time.monotonic() < end:
                used = psutil.Process(pid).memory_info()
                memory.append((used.rss / 1e6, (used.rss - getattr(used, "shared", 0)) / 1e6))
                time.sleep(0.25)
            for caller in running:
                caller.result()
    return memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--callers", type=int, default=32)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--documents", type=int, default=20, help="descriptions in a rerank request")
    options = parser.parse_args()

    load = Load(options.documents)
    resident, memory = zip(*under_load(load, options.callers, options.seconds), strict=True)
    for path, status in sorted(Counter((call.path, call.status) for call in load.calls)):
        times = [call.seconds for call in load.calls if (call.path, call.status) == (path, status)]
        print(f"{path} {status}: {len(times)} replies, median {median(times):.2f} s, most {max(times):.2f} s")
    answered = [call for call in load.calls if call.status == 200]
    uploads = [json.loads(call.reply) for call in answered if call.path == "/v1/patents"]
    print(f"indexed meanwhile: {sum(report['indexed'] for report in uploads)} patents")
    quarters = [median(memory[len(memory) * i // 4 : len(memory) * (i + 1) // 4]) for i in range(4)]
    print("MB without mapped files, which grow with the index, in each quarter:", *map(round, quarters))
    print(f"peak resident memory: {max(resident):.0f} MB")

    reranks = [call for call in answered if call.path == "/v1/rerank"]
    with server() as (url, _), connect(url) as http:
        differing = sum(
            http.post(c.path, content=load.body(c.path, c.seed)).content != c.reply for c in reranks
        )
    print(f"rerank replies that differ from the same request sent alone: {differing} of {len(reranks)}")

    faults = {
        "a reply other than 200 or 429": any(call.status not in (200, 429) for call in load.calls),
        "a record that failed": any(report["failed"] for report in uploads),
        "no rerank request answered": not reranks,
        "replies that differ": differing,
        "a reply after 30 s": any(call.seconds > 30 for call in load.calls),
        # The first quarter is spent filling the runtime's buffers.
        "growing memory": quarters[3] > MAX_GROWTH * quarters[1],
        "more than 1 GB": max(resident) > 1000,
    }
    if failed := [fault for fault, found in faults.items() if found]:
        raise SystemExit(f"Failed: {'; '.join(failed)}.")


if __name__ == "__main__":
    main()
