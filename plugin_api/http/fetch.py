"""The route that gets publications from the patent offices."""

from contextlib import closing
from typing import Annotated

from anyio import to_thread
from fastapi import Depends, Request
from starlette.exceptions import HTTPException

from plugin_api.api.fetch import FetchRequest, FetchResult
from plugin_api.embedding import embed_imported
from plugin_api.http.job import Job, job_without_model
from plugin_api.http.routes import Routes, example

router = Routes()


def refusal(request: Request) -> str | None:
    """Why this server does not fetch."""
    if request.app.state.searcher.settings.store_fields:
        return "This server reads an index through a field map, and never writes to it."
    if not request.app.state.offices:
        return (
            "This server asks no patent office, which would learn the numbers. Its operator can run "
            "`claimrank fetch patent`, or start it with --allow-fetch."
        )
    return None


@router.post("/v1/fetch")
async def fetch_patents(
    body: Annotated[FetchRequest, example(numbers=["EP 2 400 812 A1"])],
    request: Request,
    job: Annotated[Job, Depends(job_without_model)],
) -> FetchResult:
    """Get publications from the patent offices, which learn these numbers and nothing else.

    Only a server that was started with `--allow-fetch` does this. What the reply reports can be searched,
    by meaning too. A number can take a minute, so send few at a time.
    """
    if why := refusal(request):
        raise HTTPException(403, why)

    def fetch() -> FetchResult:
        from plugin_api.fetching import AT_A_CLICK, fetch_numbers  # few servers need the readers

        result = FetchResult(results=[])
        arriving = fetch_numbers(job.searcher, request.app.state.offices, body.numbers, AT_A_CLICK)
        with closing(arriving):
            while not job.cancelled.is_set() and (fetched := next(arriving, None)):
                result.results.append(fetched)
        result.warnings = tuple(embed_imported(job.searcher, result.ids) if result.ids else ())
        return result

    # Outside the job's context, so that a caller who leaves leaves no record without its vector.
    return await to_thread.run_sync(fetch, limiter=request.app.state.fetches)
