"""The threads that run the models, shared fairly between requests."""

import os
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TypeVar

from reranker.errors import CancelledError

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    """The cores that this process may use, within a container's quota."""
    count = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    quota = Path("/sys/fs/cgroup/cpu.max")
    allowed, period = quota.read_text().split() if quota.exists() else ("max", "")
    return count if allowed == "max" else max(1, min(count, round(int(allowed) / int(period))))


@dataclass(eq=False)
class _Tasks:
    work: Callable[[Any], Any]
    waiting: deque[tuple[int, Any]]
    size: Callable[[Any], int]
    left: int
    served: float = 0
    """Seconds of work, counted on from where the other jobs stood when it came."""
    results: SimpleQueue[tuple[int, Any, BaseException | None]] = field(default_factory=SimpleQueue)


class Workers:
    """Gives each job the same time, so that neither many tasks nor slow ones can hold up another job."""

    def __init__(self, count: int) -> None:
        self.count = count
        self._jobs: list[_Tasks] = []
        self._lock = threading.Lock()
        self._running = 0

    @property
    def queued(self) -> int:
        with self._lock:
            return sum(job.left for job in self._jobs)

    def run(
        self,
        work: Callable[[T], R],
        tasks: Sequence[T],
        size: Callable[[T], int],
        check: Callable[[], None] = lambda: None,
    ) -> Generator[tuple[int, R]]:
        """Each task's index and result, as it finishes. Closing the iterator drops the rest.

        So does an error of `check`, which is called while a result is awaited.
        """
        job = _Tasks(work, deque(enumerate(tasks)), size, sum(map(size, tasks)))
        with self._lock:
            if tasks:
                job.served = min((other.served for other in self._jobs), default=0)
                self._jobs.append(job)
            # Threads end when idle, so that none is inside the runtime when the interpreter exits.
            for _ in range(min(len(tasks), self.count - self._running)):
                self._running += 1
                threading.Thread(target=self._serve, name="claimrank-model", daemon=False).start()
        try:
            for _ in tasks:
                yield _next_result(job, check)
        finally:
            with self._lock:
                if job in self._jobs:
                    self._jobs.remove(job)

    def _serve(self) -> None:
        while True:
            with self._lock:
                if not self._jobs or not threading.main_thread().is_alive():
                    self._running -= 1
                    return
                job = min(self._jobs, key=lambda job: job.served)
                index, task = job.waiting.popleft()
                job.left -= job.size(task)
                if not job.waiting:
                    self._jobs.remove(job)
            started = time.monotonic()
            try:
                job.results.put((index, job.work(task), None))
            except BaseException as error:
                job.results.put((index, None, error))
            with self._lock:
                job.served += time.monotonic() - started


def _next_result(job: _Tasks, check: Callable[[], None]) -> tuple[int, Any]:
    while threading.main_thread().is_alive():
        check()
        try:
            index, result, error = job.results.get(timeout=0.1)
        except Empty:
            continue
        if error:
            raise error
        return index, result
    raise CancelledError("The program is ending.")
