"""The routes of matters. None lists them, and each takes the id in its body, so that it reaches no log."""

from typing import Annotated, Any
from urllib.parse import quote

from fastapi import Body, Response
from fastapi.responses import StreamingResponse

from plugin_api.api.matters import (
    Changed,
    ChangeRequest,
    Matter,
    MatterChart,
    MatterChartRequest,
    MatterExportRequest,
    MatterFile,
    MatterRequest,
    MatterSearchRequest,
    NewMatter,
    NumberedResult,
    ReadRequest,
    ResultRequest,
    WatchReport,
)
from plugin_api.http.streaming import JsonLines, json_lines
from plugin_api.http.work import Job, api_router
from plugin_api.matters import charting, database, entries, exports, files, searches, watch

router = api_router()
router.tags = ["matters"]

_LINES = {JsonLines.media_type: {"itemSchema": {"$ref": "#/components/schemas/NumberedResult"}}}
_FILES: dict[str, Any] = {kind.partition(";")[0]: {} for kind in exports.MEDIA_TYPES.values()}


@router.post("/v1/matters")
def start_matter(body: NewMatter) -> Matter:
    """Makes a matter. Keep its id: it is the only way back in."""
    return entries.read(entries.start(dict(body)))


@router.post("/v1/matters/read")
def read_matter(body: ReadRequest) -> Matter:
    """The matter's entries, or those that have changed."""
    return entries.read(body.matter, body.since)


@router.post("/v1/matters/change")
def change_matter(body: ChangeRequest) -> Changed:
    """Saves each change, unless someone else has changed that entry first."""
    return Changed(outcomes=entries.change(body.matter, body.changes))


@router.post("/v1/matters/search")
async def search_in_matter(body: MatterSearchRequest, job: Job) -> NumberedResult:
    """A search that the matter numbers and keeps."""
    job.exhaustive = body.request.exhaustive or body.request.exact
    return await job.run(
        lambda: searches.search(
            body.matter, body.request, job.searcher, job.cancel, job.admit, body.continues
        )
    )


@router.post(
    "/v1/matters/search/stream",
    response_class=StreamingResponse,
    responses={200: {"description": "A NumberedResult on each line.", "content": _LINES}},
)
async def stream_in_matter(body: MatterSearchRequest, job: Job) -> JsonLines:
    """A search that the matter numbers and keeps: the keyword order at once, then each refinement."""
    job.exhaustive = body.request.exhaustive or body.request.exact
    results = searches.stream(body.matter, body.request, job.searcher, job.cancel, job.admit, body.continues)
    return await json_lines(results, job)


@router.post("/v1/matters/result")
def kept_result(body: ResultRequest) -> NumberedResult:
    """What one of the matter's latest searches showed."""
    return searches.last_result(body.matter, body.search)


@router.post("/v1/matters/chart")
async def chart_matter(body: MatterChartRequest, job: Job) -> MatterChart:
    """The matter's claim against the documents marked relevant, with the user's findings."""
    job.exhaustive = body.build > 1  # whoever asks for a whole chart at once expects to wait
    return await job.run(lambda: charting.chart(body.matter, job.searcher, body.build, job.cancel, job.admit))


@router.post("/v1/matters/export", response_class=Response, responses={200: {"content": _FILES}})
async def export_matter(body: MatterExportRequest, job: Job) -> Response:
    """The report, the chart, the marks or the searches as a file. Pending documents are charted first."""
    job.exhaustive = True
    return _download(
        await job.run(lambda: exports.export(body.matter, body.format, job.searcher, job.cancel, job.admit))
    )


@router.post("/v1/matters/watch")
async def watch_matter(body: MatterRequest, job: Job) -> list[WatchReport]:
    """Runs the matter's watched searches on what is new in the store, as `claimrank watch` does."""
    job.exhaustive = True

    def run() -> list[WatchReport]:
        reports = watch.unreported(body.matter, job.searcher, job.cancel, job.admit)
        for report in reports:
            watch.note_reported(body.matter, report.search, report.hits)
        return reports

    return await job.run(run)


@router.post("/v1/matters/save", response_model=MatterFile)
def save_matter(body: MatterRequest) -> Response:
    """The whole matter as one file, with its private notes."""
    return _download(files.save(body.matter))


@router.post("/v1/matters/open")
def open_matter(body: Annotated[dict[str, Any], Body()]) -> Matter:
    """Makes a new matter from a saved file, or from what an earlier page kept in a browser."""
    return entries.read(files.restore(body))


@router.post("/v1/matters/delete")
def delete_matter(body: MatterRequest) -> MatterRequest:
    """Erases the matter for good."""
    database.delete(body.matter)
    return body


def _download(file: files.File) -> Response:
    plain = file.name.encode("ascii", "replace").decode().replace("?", "_")
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(file.name)}"
    return Response(file.content, headers={"Content-Disposition": disposition}, media_type=file.media_type)
