"""Loading and searching a cluster, in turns with an earlier version.

python -m benchmarks.cluster --baseline SOURCE_FOLDER [--patents 8000] [--copies 10] [--shards 3]

It starts the tests' OpenSearch, unless --cluster names a server. The patents are those of the citations task,
and the searches are `--no-rerank` through a warm server. With --copies, the corpus is indexed that many times
under new ids. Times are by the clock, and in the processor time of claimrank and OpenSearch together.
"""

import argparse
import json
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from uuid import uuid4

import httpx
import psutil

from benchmarks.data import TASKS, corpus
from benchmarks.serving import CURRENT, Version, connect, server
from tests.fixtures.stores import drop
from tests.servers.opensearch import OpenSearch

WARM_UP = 15
WARM_UP_PATENTS = 1500


class Trial:
    """One version with its index."""

    def __init__(self, version: Version, url: str, engine: list[psutil.Process]) -> None:
        self.version, self.url, self.processes = version, url, list(engine)
        self.times: dict[str, list[tuple[float, float]]] = {}

    @contextmanager
    def timing(self, job: str) -> Iterator[None]:
        def processor() -> float:
            ended = resource.getrusage(resource.RUSAGE_CHILDREN)
            return ended.ru_utime + ended.ru_stime + sum(sum(p.cpu_times()[:2]) for p in self.processes)

        clock, used = time.perf_counter(), processor()
        yield
        self.times.setdefault(job, []).append((time.perf_counter() - clock, processor() - used))

    def statistics(self) -> dict[str, dict[str, int]]:
        return dict(httpx.get(f"{self.url}/_stats", timeout=60).json()["_all"]["primaries"])


def load(trial: Trial, file: Path, shards: int) -> None:
    address, _, name = trial.url.rpartition("/")
    template = {"index_patterns": [name], "template": {"settings": {"number_of_shards": shards}}}
    httpx.put(f"{address}/_index_template/{name}", json=template).raise_for_status()
    with trial.timing("load"):
        trial.version.run("index", file, "--store", trial.url, *trial.version.words_only)
    httpx.delete(f"{address}/_index_template/{name}")
    # So that no merge competes with what is timed next.
    httpx.post(f"{trial.url}/_forcemerge?max_num_segments=5&flush=true", timeout=None).raise_for_status()


def write_patents(file: Path, copies: int, most: int | None) -> None:
    with file.open("w") as lines:
        for patent in islice(corpus("citations", copies), most):
            print(patent.to_json(), file=lines)


def searcher(trial: Trial, stack: ExitStack) -> Callable[[str], None]:
    url, pid = stack.enter_context(server(trial.url, trial.version))
    http = stack.enter_context(connect(url))
    trial.processes.append(psutil.Process(pid))

    def search(claim: str) -> None:
        with trial.timing("search"):
            http.post("/v1/search", json={"claim": claim, "no_rerank": True}).raise_for_status()

    return search


def report(name: str, trial: Trial, shards: int) -> None:
    numbers = trial.statistics()
    documents, [(load_clock, load_processor)] = numbers["docs"]["count"], trial.times["load"]
    clock, processor = (median(column) for column in zip(*trial.times["search"][WARM_UP:], strict=True))
    queries = numbers["search"]["query_total"] / shards / len(trial.times["search"])
    size, load_each = numbers["store"]["size_in_bytes"] / documents, load_processor / documents
    print(f"{name}: {documents:,} patents, {size / 1000:.0f} kB each")
    print(f"  load    {documents / load_clock:.0f} a second, {1000 * load_each:.1f} ms of processor each")
    print(f"  search  median {1000 * clock:.0f} ms, {1000 * processor:.0f} ms of processor")
    print(f"          {queries:.1f} queries a shard")


def run(options: argparse.Namespace, stack: ExitStack) -> None:
    if not options.cluster:
        started = stack.enter_context(closing(OpenSearch(quick_start=False)))
        started.start()
        options.cluster, options.cluster_pid = started.url, started.process.pid
    engine = [psutil.Process(options.cluster_pid)] if options.cluster_pid else []
    versions = {"this version": CURRENT} | (
        {"baseline": Version(options.baseline.absolute())} if options.baseline else {}
    )
    trials = {
        name: Trial(one, f"{options.cluster}/benchmark-{uuid4().hex}", engine)
        for name, one in versions.items()
    }
    file = Path(stack.enter_context(TemporaryDirectory()), "patents.jsonl")
    # A new server is still compiling its own code, which would count against the version that goes first.
    write_patents(file, 1, WARM_UP_PATENTS)
    for trial in trials.values():
        trial.version.run("index", file, "--store", warm_up := f"{trial.url}-warm-up")
        drop(warm_up)
    write_patents(file, options.copies, options.patents)
    for trial in trials.values():
        stack.callback(drop, trial.url)
        load(trial, file, options.shards)
    searchers = [searcher(trial, stack) for trial in trials.values()]
    for line in (TASKS["citations"] / "topics.jsonl").read_bytes().splitlines()[: WARM_UP + options.searches]:
        for search in searchers:
            search(json.loads(line)["claim"])
    for name, trial in trials.items():
        report(name, trial, options.shards)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--baseline", type=Path, help="the source folder of the earlier version")
    parser.add_argument("--cluster", help="the URL of a server, without an index name")
    parser.add_argument("--cluster-pid", type=int, help="that server's process, if it runs on this machine")
    parser.add_argument("--patents", type=int, help="index only so many")
    parser.add_argument("--copies", type=int, default=1)
    parser.add_argument("--shards", type=int, default=1)
    parser.add_argument("--searches", type=int, default=60)
    with ExitStack() as stack:
        run(parser.parse_args(), stack)


if __name__ == "__main__":
    main()
