"""The routes that take a claim: search, whole or streamed, and classify."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi.responses import StreamingResponse

from plugin_api.api.classify import ClassifyRequest, ClassifyResult
from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.http import problems
from plugin_api.http.work import CLAIM, Job, api_router, example
from plugin_api.search.classify import classify

router = api_router()

Search = Annotated[SearchRequest, example(claim=CLAIM, before="2020-01-31", top=5)]


class JsonLines(StreamingResponse):
    media_type = "application/x-ndjson"


@router.post("/v1/search")
async def search(body: Search, job: Job) -> SearchResult:
    """The stored documents most likely to disclose a claim, as `claimrank search` finds them."""
    job.exhaustive = body.exhaustive or body.exact
    return await job.run(lambda: job.searcher.search(body, job.cancel, job.admit))


@router.post(
    "/v1/search/stream",
    response_class=StreamingResponse,
    responses={
        200: {
            "description": "A SearchResult on each line. After a late failure, the last line is a Problem.",
            "content": {JsonLines.media_type: {"itemSchema": {"$ref": "#/components/schemas/SearchResult"}}},
        }
    },
)
async def stream_search(body: Search, job: Job) -> JsonLines:
    """The keyword order at once, then each refinement. Closing the connection stops the work."""
    job.exhaustive = body.exhaustive or body.exact
    results = job.searcher.stream(body, job.cancel, job.admit)

    def next_line() -> str:
        result = next(results, None)
        return f"{result.model_dump_json()}\n" if result else ""

    async def lines(line: str) -> AsyncIterator[str]:
        try:
            while line:
                yield line
                line = await job.run(next_line)
        except Exception as error:
            yield f"{problems.Problem(detail=problems.explain(error).detail).model_dump_json()}\n"

    # The first result is awaited here, so that a refusal still gets its own status.
    return JsonLines(lines(await job.run(next_line)), headers={"X-Accel-Buffering": "no"})


@router.post("/v1/classify")
async def suggest_classes(body: Annotated[ClassifyRequest, example(claim=CLAIM)], job: Job) -> ClassifyResult:
    """The CPC subclasses that a claim most likely belongs to."""
    return await job.run(lambda: classify(body, job.searcher.settings))
