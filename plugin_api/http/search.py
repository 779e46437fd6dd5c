"""The search routes: whole, or streamed."""

from typing import Annotated

from fastapi.responses import StreamingResponse

from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.http.streaming import JsonLines, json_lines
from plugin_api.http.work import CLAIM, Job, api_router, example

router = api_router()

Search = Annotated[SearchRequest, example(claim=CLAIM, before="2020-01-31", top=5)]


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
    return await json_lines(job.searcher.stream(body, job.cancel, job.admit), job)
