"""A request to the server as a context: each step is admitted first, and all stop if the caller leaves."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import ExitStack
from typing import Annotated, TypeVar

from anyio import to_thread
from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from indexer.memory import hand_back
from plugin_api.context import Context
from plugin_api.http import problems
from plugin_api.http.admission import Admission
from plugin_api.http.health import Readiness
from plugin_api.searcher import Searcher

T = TypeVar("T")

LARGE_PAIRS, LARGE_SECONDS = 10, 0.1
"""After so much work, there is enough freed memory to be worth handing back."""


class Job(Context):
    def __init__(self, request: Request) -> None:
        super().__init__()
        self.searcher: Searcher = request.app.state.searcher
        self.caller_waits = False
        """Whether the caller asked for so much that they expect to wait."""
        self.until_end = ExitStack()
        self._step = self.until_end.enter_context(ExitStack())
        """Holds the ticket of the step that is running."""
        self._admission: Admission = request.app.state.admission
        self._readiness: Readiness = request.app.state.readiness
        self._route: str = request.scope["route"].path
        self._arrived = time.monotonic()
        self._pairs = 0.0
        self._seconds = 0.0
        """With `_pairs`, what its steps have cost so far."""
        self._searching = False

    async def in_thread(self, work: Callable[[], T]) -> T:
        return await to_thread.run_sync(self.run, work)

    def admit_search(self, seconds: float) -> None:
        self.admit(0, seconds)
        self._searching = True

    def check(self) -> None:
        """An estimate for the store is rough, so a step there is also stopped at the deadline."""
        super().check()
        if self._searching and not self.caller_waits:
            self._admission.check_in_time(self._arrived)

    def admit(self, pairs: float, seconds: float) -> None:
        """Refuses by raising if the request's next step would end too late."""
        self._step.close()
        self._pairs += pairs
        self._seconds += seconds
        self._searching = False
        lately = self.searcher.reranker.pair_seconds
        try:
            if not self.caller_waits:
                idle = min(lately, self._readiness.idle_pair_seconds)
                self._admission.check_possible(self._pairs * idle + self._seconds)
            if pairs or seconds:
                self._take_ticket(pairs * lately + seconds)
        except HTTPException:
            if not self._admission.running:
                self._readiness.retime()
            raise

    def admit_seconds(self, seconds: float) -> None:
        """For work that needs no model. An idle server always takes it."""
        self._take_ticket(min(seconds, self._admission.deadline))

    def share_of_time_used(self) -> float:
        return (time.monotonic() - self._arrived) / self._admission.deadline

    def _take_ticket(self, cost: float) -> None:
        ticket = self._admission.admit(cost, self._arrived, self._route, exhaustive=self.caller_waits)
        self._step.callback(self._admission.release, ticket)

    def end(self) -> None:
        self.cancelled.set()
        self.until_end.close()
        if self._pairs >= LARGE_PAIRS or self._seconds >= LARGE_SECONDS:
            asyncio.get_running_loop().run_in_executor(None, hand_back)


async def job_without_model(request: Request) -> AsyncIterator[Job]:
    """For a route whose body has been read. The job lasts until the reply's last byte is sent."""
    job = Job(request)

    async def cancel_on_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        job.cancelled.set()

    watching = asyncio.create_task(cancel_on_disconnect())
    try:
        yield job
    finally:
        watching.cancel()
        job.end()


async def job_of(request: Request, job: Annotated[Job, Depends(job_without_model)]) -> Job:
    if not request.app.state.readiness.warm:
        raise HTTPException(503, "The model is still loading.", problems.RETRY_SOON)
    return job
