"""What all routes of the API share: strict JSON, the declared refusals, and running as a job."""

from collections.abc import AsyncIterator, Callable, Coroutine, Generator
from contextlib import closing
from typing import Annotated, Any, get_args

from fastapi import APIRouter, Body, Depends, Request, Response, Security
from fastapi.responses import StreamingResponse
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from pydantic import BaseModel
from pydantic_core import from_json
from starlette.exceptions import HTTPException

from plugin_api.http import problems
from plugin_api.http.job import Job, job_of
from plugin_api.searcher import Searcher

CLAIM = "A battery pack comprising a cold plate with coolant channels, and a valve that meters the coolant."
TEXTS = ["A nozzle for a garden hose.", "Each channel of the battery's cold plate has its own valve."]
JSON_LINES = "application/x-ndjson"


class Routes(APIRouter):
    def __init__(self, **options: Any) -> None:
        """Each route declares the key and the refusals that the guard enforces."""
        key = HTTPBearer(scheme_name="key", description="Needed if the server has keys.", auto_error=False)
        super().__init__(
            route_class=_JsonRoute, responses=problems.RESPONSES, dependencies=[Security(key)], **options
        )

    def job(
        self, path: str, *, waits: Callable[[Any], bool] = lambda _: False, **options: Any
    ) -> Callable[[Callable[[Any, Searcher], Any]], None]:
        """Declares a POST route that may use the models, from a function of `body` and the searcher.

        The function runs as a `Job`. If it returns a generator, each result is sent as a line. `waits` says
        of a body whether its caller expects to wait, and so has no deadline.
        """

        def declare(work: Callable[[Any, Searcher], Any]) -> None:
            types = work.__annotations__
            streams = getattr(types["return"], "__origin__", None) is Generator

            async def route(body: Any, job: Annotated[Job, Depends(job_of)]) -> Any:
                job.caller_waits = waits(body)
                result = await job.in_thread(lambda: work(body, job.searcher))
                return await _json_lines(result, job) if streams else result

            route.__annotations__ |= {"body": types["body"], "return": types["return"]}
            route.__name__, route.__doc__ = work.__name__, work.__doc__
            self.post(path, **options, **(_lines_of(get_args(types["return"])[0]) if streams else {}))(route)

        return declare


async def _searcher(request: Request) -> Any:
    return request.app.state.searcher


Served = Annotated[Searcher, Depends(_searcher)]
"""For a route that needs only the store, and so answers while the model is still loading."""


def example(**fields: Any) -> Any:
    """The body that /docs offers to try. One made from the schema would set fields that conflict."""
    return Body(openapi_examples={"example": {"value": fields}})


async def _json_lines(results: Generator[BaseModel], job: Job) -> StreamingResponse:
    """A failure before the first result gets its own status. A later one becomes the last line."""
    job.until_end.enter_context(closing(results))

    def next_line() -> str:
        result = next(results, None)
        return f"{result.model_dump_json()}\n" if result else ""

    async def lines(line: str) -> AsyncIterator[str]:
        try:
            while line:
                yield line
                line = await job.in_thread(next_line)
        except Exception as error:
            yield f"{problems.Problem(detail=problems.explain(error).detail).model_dump_json()}\n"

    first = await job.in_thread(next_line)
    return StreamingResponse(lines(first), headers={"X-Accel-Buffering": "no"}, media_type=JSON_LINES)


def _lines_of(model: type[BaseModel]) -> dict[str, Any]:
    """How a route declares a reply with one of these on each line."""
    reply = {
        "description": f"A {model.__name__} on each line. After a late failure, the last line is a Problem.",
        "content": {JSON_LINES: {"itemSchema": {"$ref": f"#/components/schemas/{model.__name__}"}}},
    }
    return {"response_model": None, "response_class": StreamingResponse, "responses": {200: reply}}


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
