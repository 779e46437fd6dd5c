"""Each job as users call it, small and at ten times the size, in turns with an earlier version.

make bench, or: python -m benchmarks.jobs WORK_FOLDER --baseline SOURCE_FOLDER [--minutes 20]

Its times are those of docs/speed.md. Both versions get the same inputs. No claim is used twice, so no pair's
score comes from a cache. The stores are built once in WORK_FOLDER; --prepare does only that.
"""

import argparse
import json
import lzma
import random
import re
import resource
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import cycle, islice
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import psutil

from benchmarks.data import CORPORA, DATA
from benchmarks.serving import CURRENT, Version, connect, server

MOST_TURNS = 15


@dataclass(frozen=True)
class Case:
    """The input of one turn."""

    claim: str
    patents: list[dict[str, Any]]
    """Of the store, in random order. Jobs that take documents take the first few."""
    scale: int

    @property
    def keywords(self) -> str:
        """A searcher's query from the claim's long words, with truncation, alternatives and proximity."""
        words = list(dict.fromkeys(re.findall(r"[a-z]{6,}", self.claim.lower()))) * 4
        return f"({words[0][:6]}* OR {words[2]}) AND ((data NEAR5 {words[1][:5]}*) OR {words[3]})"


@dataclass
class Runner:
    """One version with its store and its server. It keeps what each job took."""

    version: Version
    store: Path
    http: httpx.Client
    clock: Callable[[], float]
    seconds: list[float] = field(default_factory=list)
    replies: list[dict[str, Any]] = field(default_factory=list)

    @contextmanager
    def timing(self) -> Iterator[None]:
        started = self.clock()
        yield
        self.seconds.append(self.clock() - started)

    def post(self, path: str, **body: Any) -> Any:
        content = json.dumps(body).encode()
        with self.timing():
            reply = self.http.post(path, content=content)
        if not reply.is_success:
            raise SystemExit(f"{path}: {reply.text}")
        return reply.json()

    def index(self, file: Path) -> None:
        self.command("index", file, "--store", file.with_name("store"), *self.version.words_only)

    def command(self, *arguments: object) -> Any:
        with self.timing():
            output = self.version.run(*arguments, "--format", "json")
        return json.loads(output)


def search(runner: Runner, case: Case) -> None:
    runner.replies.append(runner.post("/v1/search", claim=case.claim))


def search_among_known(runner: Runner, case: Case) -> None:
    """The server has met most candidates in a search for another claim, as in a store that is in use."""
    earlier = {"claim": f"In short: {case.claim}", "budget": 1}
    runner.http.post("/v1/search", json=earlier).raise_for_status()
    search(runner, case)


def next_page(runner: Runner, case: Case) -> None:
    runner.http.post("/v1/search", json={"claim": case.claim, "top": 10}).raise_for_status()
    runner.post("/v1/search", claim=case.claim, top=10, offset=10)


def rerank(runner: Runner, case: Case) -> None:
    """`/v1/score` is `/v1/rerank` with a reply that says how much was read."""
    texts = [_whole_text(patent) for patent in case.patents[: 10 * case.scale]]
    runner.replies.append(runner.post("/v1/score", claim=case.claim, texts=texts, passages=0))


def chart(runner: Runner, case: Case) -> None:
    runner.post("/v1/chart", claim=case.claim, ids=[patent["id"] for patent in case.patents[: case.scale]])


def keywords(runner: Runner, case: Case) -> None:
    runner.post("/v1/search", query=case.keywords)


def facets(runner: Runner, case: Case) -> None:
    runner.post("/v1/search", query=case.keywords, facets=True)


def classify(runner: Runner, case: Case) -> None:
    runner.post("/v1/classify", claim=case.claim)


def command(runner: Runner, case: Case) -> None:
    runner.replies.append(runner.command("search", "--claim", case.claim, "--store", runner.store))


def command_without_model(runner: Runner, case: Case) -> None:
    runner.command("search", "--claim", case.claim, "--no-rerank", "--store", runner.store)


def index(runner: Runner, case: Case) -> None:
    with TemporaryDirectory() as folder:
        _write(file := Path(folder, "patents.jsonl"), case.patents[: len(case.patents) // 8])
        runner.index(file)


def index_xml(runner: Runner, case: Case) -> None:
    """Part of a week's grants, as the USPTO publishes them. The samples are repeated under new numbers."""
    samples = "".join(path.read_text() for path in sorted(DATA.glob("formats/uspto-grant-v4/*.small.xml")))
    documents = (one for one in re.split(r"(?=<\?xml )", samples) if "<us-patent-grant" in one)
    grants = islice(cycle(documents), len(case.patents) // 8)
    with TemporaryDirectory() as folder:
        with (file := Path(folder, "grants.xml")).open("w") as week:
            for number, grant in enumerate(grants, start=9_000_000):
                week.write(re.sub(r"<doc-number>\w+", f"<doc-number>{number}", grant, count=1))
        runner.index(file)


@dataclass(frozen=True)
class Job:
    title: str
    run: Callable[[Runner, Case], None]
    size: Callable[[int, int], str] = lambda stored, _scale: f"store of {stored:,}"
    share: float = 1
    """Of the time, relative to the other jobs. Each gets at least one turn."""


JOBS = (
    Job("keywords", keywords, share=0.2),
    Job("keywords with facets", facets, share=0.2),
    Job("classify", classify, share=0.2),
    Job("`claimrank search --no-rerank`", command_without_model, share=0.5),
    Job("`claimrank index --no-vectors`, JSON Lines", index, lambda stored, _: f"{stored // 8:,} patents"),
    Job(
        "`claimrank index --no-vectors`, USPTO XML",
        index_xml,
        lambda stored, _: f"{stored // 8:,} patents",
        share=1.5,
    ),
    Job("chart", chart, lambda _, scale: f"{scale} document{'s' * (scale > 1)}"),
    Job("rerank", rerank, lambda _, scale: f"{10 * scale} patents", share=1.2),
    Job("search", search, share=1.5),
    Job("search, candidates met before", search_among_known),
    Job("next page", next_page, share=0.7),
    Job("`claimrank search`", command, share=1.5),
)


def compare(job: Job, runners: list[Runner], cases: Iterator[Case], seconds: float) -> str:
    """The cells after a row's title. The versions take turns at going first."""
    for runner in runners:
        runner.seconds, runner.replies = [], []
    started = time.monotonic()
    for turn, case in enumerate(islice(cases, MOST_TURNS), start=1):
        for runner in runners[:: 1 if turn % 2 else -1]:
            time.sleep(0.2)  # The other version's threads may still be spinning.
            job.run(runner, case)
        if (time.monotonic() - started) * (turn + 1) / turn > seconds:
            break
    before, now = runners[0], runners[-1]
    ratio = median(old / new for old, new in zip(before.seconds, now.seconds, strict=True))
    read = [" to ".join(_mean(runner, name) for runner in runners) for name in ("reranked", "pairs")]
    cells = [
        f"{median(before.seconds):.3g}",
        f"{median(now.seconds):.3g}",
        f"{ratio:.1f}",
        str(len(now.seconds)),
        *(read if now.replies else ("", "")),
    ]
    return " | ".join(cells)


def prepared(version: Version, store: Path, patents: list[dict[str, Any]]) -> Path:
    """The store as this version builds it."""
    if not store.with_suffix(".built").exists():
        with TemporaryDirectory() as folder:
            _write(file := Path(folder, "patents.jsonl"), patents)
            version.run("index", file, "--store", store)
        store.with_suffix(".built").touch()
    return store


def started(stack: ExitStack, version: Version, store: Path, processor_time: bool) -> Runner:
    url, pid = stack.enter_context(server(store, version))

    def used() -> float:
        commands = resource.getrusage(resource.RUSAGE_CHILDREN)
        return sum(psutil.Process(pid).cpu_times()[:2]) + commands.ru_utime + commands.ru_stime

    http = stack.enter_context(connect(url))
    runner = Runner(version, store, http, used if processor_time else time.perf_counter)
    runner.post("/v1/classify", claim="A valve.")  # This model loads at its first use.
    runner.post("/v1/search", query="valve")
    return runner


def _whole_text(patent: dict[str, Any]) -> str:
    description = patent["description"]
    parts = [description] if isinstance(description, str) else description
    paragraphs = (part if isinstance(part, str) else part["text"] for part in parts)
    return "\n\n".join([patent.get("title", ""), patent.get("abstract", ""), *paragraphs])


def _write(file: Path, patents: list[dict[str, Any]]) -> None:
    with file.open("w") as lines:
        lines.writelines(f"{json.dumps(patent)}\n" for patent in patents)


def _mean(runner: Runner, name: str) -> str:
    return f"{fmean([reply[name] for reply in runner.replies] or [0]):.0f}"


def _patents(count: int) -> list[dict[str, Any]]:
    patents: list[dict[str, Any]] = []
    for path in sorted(DATA.glob(CORPORA["citations"])):
        with lzma.open(path) as lines:
            patents += map(json.loads, islice(lines, count - len(patents)))
    return patents


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--baseline", type=Path, required=True, help="the source of the earlier version")
    parser.add_argument("--baseline-python", default=sys.executable, help="one that has its dependencies")
    parser.add_argument(
        "--minutes", type=float, default=20, help="for the whole run, once the stores are built"
    )
    parser.add_argument(
        "--patents", type=int, default=800, help="in the small store; the large has ten times"
    )
    parser.add_argument("--jobs", nargs="+", choices=[job.run.__name__ for job in JOBS])
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--processor-time", action="store_true", help="for a machine that is not quiet")
    parser.add_argument("--prepare", action="store_true", help="only build the stores and export the models")
    options = parser.parse_args()

    began, chance = time.monotonic(), random.Random(options.seed)
    versions = {"baseline": Version(options.baseline.absolute(), options.baseline_python), "current": CURRENT}
    jobs = [job for job in JOBS if not options.jobs or job.run.__name__ in options.jobs]
    topics = (DATA / "pap2pat" / "topics.jsonl").read_bytes().splitlines()
    claims = (json.loads(topic)["claim"] for topic in chance.sample(topics, len(topics)))
    patents = _patents(10 * options.patents)
    folder = options.folder.absolute()
    folder.mkdir(parents=True, exist_ok=True)
    stores = {
        (name, scale): prepared(version, folder / f"{name}-{size}", patents[:size])
        for name, version in versions.items()
        for scale, size in ((1, options.patents), (10, 10 * options.patents))
    }
    end = time.monotonic() + 60 * options.minutes

    rows, shares = {}, 2 * sum(job.share for job in jobs)
    for scale in (10, 1):  # The large cases may overrun their shares, and the small ones make up for it.
        stored = patents[: scale * options.patents]
        cases = (Case(claim, chance.sample(stored, len(stored)), scale) for claim in claims)
        with ExitStack() as stack:
            runners = [
                started(stack, versions[n], stores[n, scale], options.processor_time) for n in versions
            ]
            if options.prepare:
                return
            for job in jobs:
                cells = compare(job, runners, cases, (end - time.monotonic()) * job.share / shares)
                shares -= job.share
                rows[job, scale] = f"| {job.title} | {job.size(len(stored), scale)} | {cells} |"
                print(rows[job, scale], file=sys.stderr)

    print("\n| job | size | baseline, s | now, s | times as fast | turns | documents read | pairs read |")
    print("| --- " * 8 + "|")
    print(*(rows[job, scale] for job in jobs for scale in (1, 10)), sep="\n")
    print(f"\nThe run took {(time.monotonic() - began) / 60:.1f} minutes.")


if __name__ == "__main__":
    main()
