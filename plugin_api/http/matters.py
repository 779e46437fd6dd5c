"""The routes of matters. Each takes the id in its body, so that it reaches no log."""

from collections.abc import Generator
from typing import Annotated, Any

from fastapi import Body, Response

from plugin_api.api.matters import (
    Changed,
    ChangeRequest,
    ListRequest,
    Matter,
    MatterChart,
    MatterChartRequest,
    MatterExportRequest,
    MatterFile,
    MatterRequest,
    MatterSearchRequest,
    MembersRequest,
    NewMatter,
    NumberedResult,
    ReadRequest,
    ResultRequest,
    WatchReport,
)
from plugin_api.api.search import Model
from plugin_api.http.downloads import download, downloads
from plugin_api.http.routes import Routes, Served
from plugin_api.matters import (
    charting,
    database,
    editing,
    entries,
    exports,
    files,
    listing,
    members,
    searches,
    watch,
)
from plugin_api.searcher import Searcher
from plugin_api.streaming import streamed

router = Routes(tags=["matters"])


class MatterList(Model):
    matters: list[listing.ListedMatter]


@router.post("/v1/matters")
def start_matter(body: NewMatter) -> Matter:
    """Makes a matter. A person owns it. Anyone else must keep its id, which is the only way back in."""
    return entries.read(entries.start(dict(body)))


@router.post("/v1/matters/list")
def list_matters(body: ListRequest) -> MatterList:
    """The matters that the caller is a member of, the last changed first."""
    return MatterList(matters=listing.own_matters(body.words, body.known))


@router.post("/v1/matters/take")
def take_matter(body: MatterRequest) -> Matter:
    """Makes a matter that opens by its link the caller's own. From then on, only its members can open it."""
    members.take(body.matter)
    return entries.read(body.matter)


@router.post("/v1/matters/members")
def change_members(body: MembersRequest) -> Matter:
    """Adds and removes members. Only the owner can."""
    members.change(body.matter, body.add, body.remove)
    return entries.read(body.matter)


@router.post("/v1/matters/read")
def read_matter(body: ReadRequest) -> Matter:
    """The matter's entries, or those that have changed."""
    return entries.read(body.matter, body.since)


@router.post("/v1/matters/change")
def change_matter(body: ChangeRequest, searcher: Served) -> Changed:
    """Saves each change, unless someone else has changed that entry first."""
    return Changed(outcomes=editing.change(body.matter, body.changes, searcher.open_store))


@router.job("/v1/matters/search", waits=lambda body: body.request.reads_in_full)
def search_in_matter(body: MatterSearchRequest, searcher: Searcher) -> NumberedResult:
    """A search that the matter numbers and keeps."""
    return searches.search(body.matter, body.request, searcher, body.continues)


@router.job("/v1/matters/search/stream", waits=lambda body: body.request.reads_in_full)
def stream_in_matter(body: MatterSearchRequest, searcher: Searcher) -> Generator[NumberedResult]:
    """A search that the matter numbers and keeps: the keyword order at once, then each refinement."""
    return streamed(lambda show: searches.search(body.matter, body.request, searcher, body.continues, show))


@router.post("/v1/matters/result")
def kept_result(body: ResultRequest) -> NumberedResult:
    """What one of the matter's latest searches showed."""
    return searches.last_result(body.matter, body.search)


# Whoever asks for a whole chart at once expects to wait.
@router.job("/v1/matters/chart", waits=lambda body: body.build > 1)
def chart_matter(body: MatterChartRequest, searcher: Searcher) -> MatterChart:
    """The matter's claim against the documents marked relevant, with the user's findings."""
    return charting.chart(body.matter, searcher, body.build)


@router.job("/v1/matters/export", waits=lambda _: True, **downloads("docx", "xlsx", "csv", "html"))
def export_matter(body: MatterExportRequest, searcher: Searcher) -> Response:
    """The report, the chart, the marks or the searches as a file. Pending documents are charted first."""
    return download(exports.export(body.matter, body.format, searcher, body.unplaced))


@router.job("/v1/matters/watch", waits=lambda _: True)
def watch_matter(body: MatterRequest, searcher: Searcher) -> list[WatchReport]:
    """Runs the matter's watched searches on what is new in the store, as `claimrank watch` does."""
    return watch.run(body.matter, searcher)


@router.post("/v1/matters/save", response_model=MatterFile)
def save_matter(body: MatterRequest) -> Response:
    """The whole matter as one file, with its private notes."""
    return download(files.save(body.matter))


@router.post("/v1/matters/open")
def open_matter(body: Annotated[dict[str, Any], Body()]) -> Matter:
    """Makes a new matter from a saved file, or from what an earlier page kept in a browser."""
    return entries.read(files.restore(body))


@router.post("/v1/matters/delete")
def delete_matter(body: MatterRequest) -> MatterRequest:
    """Erases the matter for good. If it has members, only its owner can."""
    database.delete(body.matter)
    return body
