"""The time and peak memory of each job on a large store, and late pages in turns with an earlier version.

python -m benchmarks.growth STORE [--baseline SOURCE_FOLDER] [--turns 3]

`benchmarks.large_store` builds the store, which is only read here. With --baseline, only the jobs that page
are run. Each turn has another claim, other keywords and another class. Memory is counted without mapped
files, which the system takes back when it needs them.
"""

import argparse
import random
import re
import resource
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import httpx
import psutil

from benchmarks.data import corpus
from benchmarks.serving import CURRENT, Version, connect, server
from benchmarks.vectors import id_of

LATE = 5000


class Case(NamedTuple):
    claim: str
    words: list[str]
    section: str
    id: str

    @property
    def broad(self) -> str:
        return f"{self.words[0]} OR {self.words[1]} OR device"

    @property
    def narrow(self) -> str:
        return f"({self.words[0][:5]}* NEAR5 {self.words[1][:5]}*) OR ({self.words[2]} AND {self.words[3]})"


class Run(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float


@dataclass
class Runner:
    """One version with its server. It keeps what each job took."""

    version: Version
    store: Path
    http: httpx.Client
    pid: int
    runs: list[Run] = field(default_factory=list)

    def post(self, path: str, **body: Any) -> Any:
        with self._measuring(self.pid):
            reply = self.http.post(path, json=body)
        if not reply.is_success:
            raise SystemExit(f"{path}: {reply.text}")
        return reply.json()

    def search(self, **body: Any) -> list[list[str]]:
        """Each hit with its family."""
        hits = self.post("/v1/search", **body)["hits"]
        return [[one["id"] for one in (hit, *hit["family"])] for hit in hits]

    def command(self, *arguments: object, lines: int | None = None) -> None:
        """Until it ends, or has written so many lines."""
        with TemporaryDirectory() as home:
            streams = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
            process = self.version.start(*arguments, "--store", self.store, home=Path(home), **streams)
            with self._measuring(process.pid), process:
                assert process.stdout
                if any(count == lines for count, _ in enumerate(process.stdout, start=1)):
                    process.terminate()
                elif process.wait():
                    raise SystemExit(f"`claimrank {arguments[0]}` failed.")

    @contextmanager
    def _measuring(self, pid: int) -> Iterator[None]:
        process, ended, peak = psutil.Process(pid), threading.Event(), 0

        def sample() -> None:
            nonlocal peak
            with suppress(psutil.NoSuchProcess):
                while not ended.is_set():
                    used = process.memory_info()
                    peak = max(peak, used.rss - getattr(used, "shared", 0))
                    ended.wait(0.02)

        (sampler := threading.Thread(target=sample, daemon=True)).start()
        started, processor = time.perf_counter(), self._processor_seconds()
        yield
        took = time.perf_counter() - started, self._processor_seconds() - processor
        ended.set()
        sampler.join()
        self.runs.append(Run(*took, peak / 1e6))

    def _processor_seconds(self) -> float:
        commands = resource.getrusage(resource.RUSAGE_CHILDREN)
        return sum(psutil.Process(self.pid).cpu_times()[:2]) + commands.ru_utime + commands.ru_stime


Job = Callable[[Runner, Case], object]

PAGING: dict[str, Job] = {
    "broad keywords": lambda r, c: r.search(query=c.broad),
    "broad keywords, offset 5,000": lambda r, c: r.search(query=c.broad, offset=LATE),
    "broad keywords, newest first": lambda r, c: r.search(query=c.broad, sort="newest"),
    "broad keywords, newest first, offset 5,000": lambda r, c: r.search(
        query=c.broad, sort="newest", offset=LATE
    ),
    "a whole section, such as `cpc=F`": lambda r, c: r.search(query=f"cpc={c.section}"),
    "a whole section, offset 5,000": lambda r, c: r.search(query=f"cpc={c.section}", offset=LATE),
    "claim by its words": lambda r, c: r.search(claim=c.claim, no_rerank=True),
    "claim by its words, offset 5,000": lambda r, c: r.search(claim=c.claim, no_rerank=True, offset=LATE),
}
OTHERS: dict[str, Job] = {
    "broad keywords, offset 100,000": lambda r, c: r.search(query=f"{c.broad} OR the", offset=100_000),
    "broad keywords with facets": lambda r, c: r.search(query=c.broad, facets=True),
    "keywords with truncation and proximity": lambda r, c: r.search(query=c.narrow),
    "`cites=` and `family=`": lambda r, c: r.search(query=f"cites={c.id} OR family={c.id}"),
    "search": lambda r, c: r.search(claim=c.claim),
    "search with a date and a class": lambda r, c: r.search(
        claim=c.claim, before="2002-01-01", cpc=[c.section]
    ),
    "classify": lambda r, c: r.post("/v1/classify", claim=c.claim),
    "other words": lambda r, c: r.post("/v1/terms", phrase=c.words[0]),
    "`claimrank search`": lambda r, c: r.command("search", "--claim", c.claim),
    "`claimrank status`": lambda r, _: r.command("status"),
    "`claimrank export`, the first line": lambda r, _: r.command("export", lines=1),
    "`claimrank export`, 20,000 lines": lambda r, _: r.command("export", lines=20_000),
}


def cases(seed: int) -> Iterator[Case]:
    """Real abstracts stand for claims, since the store's phrases come from their fields."""
    real = [one for one in corpus("examiner") if one.english and one.cpc]
    (chance := random.Random(seed)).shuffle(real)
    for one in real:
        if len(words := list(dict.fromkeys(re.findall(r"[a-z]{6,}", one.abstract.lower())))) > 10:
            yield Case(one.abstract, words, chance.choice("BFH"), id_of(chance.randrange(1000)))


def row(job: Job, runners: list[Runner], turns: list[Case]) -> str:
    """The cells after the title: medians, but the highest memory. The versions take turns at going first."""
    same = 0
    for runner in runners:
        runner.runs = []
    for turn, case in enumerate(turns):
        answers = [job(runner, case) for runner in runners[:: 1 if turn % 2 else -1]]
        same += answers[0] == answers[-1]
    cells = [
        f"{median(run.seconds for run in runs):.2f} | {median(run.processor_seconds for run in runs):.2f} | "
        f"{max(run.megabytes for run in runs):.0f}"
        for runs in (runner.runs for runner in runners)
    ]
    if len(runners) > 1:
        pairs = list(zip(*(runner.runs for runner in runners), strict=True))
        cells += [f"{median(old[n] / max(new[n], 0.01) for new, old in pairs):.1f}" for n in (0, 1)]
        cells.append(f"{same} of {len(turns)}")
    return " | ".join(cells)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--baseline", type=Path, help="the source of the earlier version")
    parser.add_argument("--baseline-python", default=sys.executable, help="one that has its dependencies")
    parser.add_argument("--turns", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", default="", metavar="PATTERN", help="only those whose titles match")
    options = parser.parse_args()

    store, inputs = options.store.absolute(), cases(options.seed)
    versions, columns = [CURRENT], ["job", "seconds", "processor seconds", "peak MB"]
    if options.baseline:
        versions.append(Version(options.baseline.absolute(), options.baseline_python))
        columns += [
            *(f"baseline, {name}" for name in columns[1:]),
            "times as fast",
            "by processor",
            "same hits",
        ]
    jobs = PAGING if options.baseline else PAGING | OTHERS
    with ExitStack() as stack:
        runners = []
        for version in versions:
            url, pid = stack.enter_context(server(store, version))
            runners.append(runner := Runner(version, store, stack.enter_context(connect(url)), pid))
            records = runner.post("/v1/search", query="NOT zzzzzz")["matched"]
        print(f"{records:,} records\n\n| {' | '.join(columns)} |\n{'| --- ' * len(columns)}|")
        for title, job in jobs.items():
            if re.search(options.jobs, title):
                turns = [next(inputs) for _ in range(options.turns)]
                print(f"| {title} | {row(job, runners, turns)} |", flush=True)


if __name__ == "__main__":
    main()
