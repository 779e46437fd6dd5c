"""Running a request's work off the event loop: admitted first, and stopped when the caller leaves."""

import asyncio
import threading
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Annotated, Any, TypeVar

from anyio import to_thread
from fastapi import APIRouter, Body, Depends, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic_core import from_json
from starlette.exceptions import HTTPException

from indexer.memory import hand_back
from indexer.stores import interruptible
from plugin_api.http import problems
from plugin_api.http.admission import Admission, Ticket
from plugin_api.http.health import Readiness
from plugin_api.search.searcher import Searcher
from reranker.errors import CancelledError

T = TypeVar("T")

CLAIM = "A battery pack comprising a cold plate with coolant channels, and a valve that meters the coolant."
TEXTS = ["A nozzle for a garden hose.", "Each channel of the battery's cold plate has its own valve."]
LARGE_PAIRS = 10
"""After so much work, there is enough freed memory to be worth handing back."""


class Work:
    def __init__(self, request: Request) -> None:
        self.searcher: Searcher = request.app.state.searcher
        self.cancel = threading.Event()
        self.exhaustive = False
        """Set by a route whose caller asked for every piece, and so expects to wait."""
        self._admission: Admission = request.app.state.admission
        self._readiness: Readiness = request.app.state.readiness
        self._route: str = request.scope["route"].path
        self._arrived = time.monotonic()
        self._tickets: list[Ticket] = []
        self._pairs = 0.0
        """What its steps have cost so far."""

    async def run(self, function: Callable[[], T]) -> T:
        def unless_cancelled() -> T:
            with interruptible(self._check):
                return function()

        return await to_thread.run_sync(unless_cancelled)

    def admit(self, pairs: float) -> None:
        """Refuses by raising if the request's next step, which costs so many pairs, would end too late."""
        self._release()
        self._pairs += pairs
        lately = self.searcher.reranker.pair_seconds
        try:
            if not self.exhaustive:
                self._admission.check_possible(self._pairs * min(lately, self._readiness.idle_pair_seconds))
            if pairs:
                ticket = self._admission.admit(
                    pairs * lately, self._arrived, self._route, exhaustive=self.exhaustive
                )
                self._tickets.append(ticket)
        except HTTPException:
            if not self._admission.running:
                self._readiness.retime()
            raise

    def end(self) -> None:
        self.cancel.set()
        self._release()
        if self._pairs >= LARGE_PAIRS:
            asyncio.get_running_loop().run_in_executor(None, hand_back)

    def _check(self) -> None:
        if self.cancel.is_set():
            raise CancelledError("The caller left.")

    def _release(self) -> None:
        while self._tickets:
            self._admission.release(self._tickets.pop())


async def _work(request: Request) -> AsyncIterator[Work]:
    if not request.app.state.readiness.warm:
        raise HTTPException(503, "The model is still loading.", problems.RETRY_SOON)
    work = Work(request)

    async def cancel_on_disconnect() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        work.cancel.set()

    watching = asyncio.create_task(cancel_on_disconnect())
    try:
        yield work
    finally:
        watching.cancel()
        work.end()


Job = Annotated[Work, Depends(_work)]
"""For a route with a JSON body. It lasts until the reply's last byte is sent."""


class _JsonRequest(Request):
    async def json(self) -> Any:
        """Needs no decoded copy of the body, and refuses the half characters that break tokenizers."""
        try:
            return from_json((await self.body()).removeprefix(b"\xef\xbb\xbf"), allow_inf_nan=False)
        except ValueError as error:
            raise HTTPException(422, f"The body is not valid JSON in UTF-8: {error}.") from None


class _JsonRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def handle_json(request: Request) -> Response:
            return await handle(_JsonRequest(request.scope, request.receive))

        return handle_json


def example(**fields: Any) -> Any:
    """The body that /docs offers to try. One made from the schema would set fields that conflict."""
    return Body(openapi_examples={"example": {"value": fields}})


def api_router() -> APIRouter:
    """A router whose routes declare the key and the refusals that the guard enforces."""
    key = HTTPBearer(scheme_name="key", description="Needed if the server has keys.", auto_error=False)

    return APIRouter(route_class=_JsonRoute, responses=problems.RESPONSES, dependencies=[Security(key)])
