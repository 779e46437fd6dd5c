"""Whether the server can answer: the model is warm, and the store, if there is one, responds."""

import asyncio
import threading
import time
from concurrent.futures import Future

from fastapi import APIRouter, Request, Response

from indexer.errors import IndexerError
from plugin_api.api.store import Health, StoreState
from plugin_api.health import health_of, store_state
from plugin_api.http.problems import RESPONSES, RETRY_SOON, log
from plugin_api.searcher import Searcher

STORE_PATIENCE = 3
"""Seconds. A cluster that hangs must not hang the health check."""
TIMED_PAIRS = 32
RETIMING_SECONDS = 30
_FINDINGS = {
    "available": "The store is available.",
    "none": "Nothing is indexed yet. Reranking works without a store.",
}

router = APIRouter()


class Readiness:
    def __init__(self, searcher: Searcher) -> None:
        self._searcher = searcher
        self._probe: asyncio.Task[StoreState] | None = None
        self._last_state: StoreState = "available"
        self._timed = time.monotonic()
        self.warming: Future[None] = Future()
        self.idle_pair_seconds = 0.0
        """What a pair cost when the server last timed itself, with no request running."""

    @property
    def warm(self) -> bool:
        return self.warming.done() and not self.warming.exception()

    def start_warming(self) -> None:
        # A daemon, so that a first download or export doesn't hold up a shutdown.
        threading.Thread(target=self._warm, name="warming", daemon=True).start()

    def retime(self) -> None:
        """For an idle server that refuses work. If a slow spell has passed, nothing else would tell it."""
        if (now := time.monotonic()) - self._timed > RETIMING_SECONDS:
            self._timed = now
            threading.Thread(target=self._time_model, args=(now,), name="timing", daemon=True).start()

    async def health(self) -> Health:
        if self._probe is None or self._probe.done():
            self._probe = asyncio.create_task(asyncio.to_thread(self._store_state))
        answered, _ = await asyncio.wait([self._probe], timeout=STORE_PATIENCE)
        state = answered.pop().result() if answered else "unavailable"
        return health_of(self._searcher, state, starting=not self.warm)

    def _warm(self) -> None:
        try:
            self._searcher.reranker.warm()
            self._time_model(0)
            self._timed = time.monotonic()
        except Exception as error:
            self.warming.set_exception(error)
        else:
            self.warming.set_result(None)
            self._store_state()  # so that a wrong URL or password shows in the log at the start

    def _time_model(self, salt: float) -> None:
        """Admission needs this machine's speed, on pairs of usual length that are not in the cache."""
        # Different words, since the model may read a repeated one only once.
        claim = " ".join(first + second for first in "bcdfghlmnprst" for second in "aeiou")
        pieces = [f"{salt} {i} {claim} {claim} {claim}" for i in range(TIMED_PAIRS)]
        self._searcher.reranker.probabilities(claim, pieces)
        self.idle_pair_seconds = self._searcher.reranker.pair_seconds

    def _store_state(self) -> StoreState:
        try:
            state = store_state(self._searcher)
            finding = _FINDINGS[state]
        except IndexerError as error:
            state, finding = "unavailable", str(error)
        # The probe holds no claim, so this message, unlike a search's, is safe to log.
        if state != self._last_state:
            log.info(finding)
        self._last_state = state
        return state


@router.get("/health", responses={403: RESPONSES[403], 503: {"model": Health, "description": "Not ready."}})
async def health(request: Request, response: Response) -> Health:
    """Readiness, with the model, the device and the store. It needs no key."""
    readiness: Readiness = request.app.state.readiness
    found = await readiness.health()
    if found.status != "ready":
        response.status_code = 503
        response.headers.update(RETRY_SOON)
    return found
