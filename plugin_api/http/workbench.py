"""The search page, and the routes that only it and the chart need."""

from functools import cache
from importlib.resources import files
from pathlib import PurePath
from typing import Annotated

from fastapi import APIRouter, HTTPException, Request, Response
from pydantic import Base64Bytes, Field

from indexer.errors import InputError
from indexer.query import parse
from indexer.records.pieces import Section
from plugin_api.api import search as search_api
from plugin_api.api.chart import Chart, ChartRequest, Element, Pair
from plugin_api.api.search import Claim, ClaimRequest, Id, Model
from plugin_api.chart.build import build_chart, split_claim
from plugin_api.chart.export import MEDIA_TYPES, Format, export
from plugin_api.chart.pairs import best_pairs
from plugin_api.cli.typed_files import numbers_in
from plugin_api.http.work import Job, api_router, example
from plugin_api.search.passages import Marker, spans
from plugin_api.search.subject import look_up, resolve_target

_WEB_TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}
# Trusted Types makes the browser itself refuse any string that would be read as markup.
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)

router = APIRouter()
_api = api_router()


@router.get("/", include_in_schema=False)
def page() -> Response:
    return web_file("index.html")


@router.get("/web/{name}", include_in_schema=False)
def web_file(name: str) -> Response:
    if name not in _web_files():
        raise HTTPException(404, "There is no such file.")
    headers = {"Content-Security-Policy": _POLICY, "Cache-Control": "no-cache"}
    return Response(_web_files()[name], headers=headers, media_type=_WEB_TYPES[PurePath(name).suffix])


@cache
def _web_files() -> dict[str, bytes]:
    folder = files("plugin_api").joinpath("web")
    return {
        file.name: file.read_bytes() for file in folder.iterdir() if PurePath(file.name).suffix in _WEB_TYPES
    }


@_api.post("/v1/chart", tags=["chart"])
async def chart(
    body: Annotated[ChartRequest, example(patent="US8420883B2", ids=["US5643588A"])], job: Job
) -> Chart:
    """Each element of a claim against each document."""
    job.exhaustive = len(body.ids) > 1  # whoever asks for a whole chart at once expects to wait
    return await job.run(lambda: build_chart(body, job.searcher, job.cancel, job.admit))


@_api.post("/v1/chart/elements", tags=["chart"])
def elements(body: ClaimRequest, request: Request) -> list[Element]:
    """The claim's elements, to edit before charting."""
    target = resolve_target(body, request.app.state.searcher.store)
    if not target.claim:
        raise InputError("Give a claim or a patent to split.")
    return split_claim(target.claim)


@_api.post("/v1/chart/pairs", tags=["chart"])
def pairs(body: Chart) -> list[Pair]:
    """The leads for inventive step, after the user's corrections."""
    return best_pairs(body)


class ExportRequest(search_api.Request):
    chart: Chart
    format: Format


@_api.post(
    "/v1/chart/export",
    tags=["chart"],
    response_class=Response,
    responses={200: {"content": {kind.partition(";")[0]: {} for kind in MEDIA_TYPES.values()}}},
)
def export_chart(body: ExportRequest) -> Response:
    """The chart, with the user's corrections, as a file."""
    headers = {"Content-Disposition": f'attachment; filename="claim-chart.{body.format}"'}
    return Response(export(body.chart, body.format), headers=headers, media_type=MEDIA_TYPES[body.format])


class TextRequest(search_api.Request):
    id: Id
    claim: Claim | None = None
    query: str | None = None


class TextSpan(Model):
    piece: int
    section: Section
    number: str | None
    text: str
    opens_paragraph: bool


class FullText(Model):
    id: str
    title: str
    abstract: str
    claims: list[str]
    description: list[TextSpan]
    matches: list[str]
    """Its words that the claim or the keywords also have."""


@_api.post("/v1/text", tags=["search"])
def text(body: TextRequest, request: Request) -> FullText:
    """A document's text, with the piece that each part of the description belongs to."""
    stored = look_up(body.id, request.app.state.searcher.store)
    patent = stored.patent
    description = [TextSpan(**vars(span)) for span in spans(stored)] if patent.description else []
    marker = Marker(body.claim, parse(body.query) if body.query else None)
    whole = "\n".join([patent.abstract, *patent.claims, *(span.text for span in description)])
    front = patent.model_dump(include={"id", "title", "abstract", "claims"})
    return FullText(**front, description=description, matches=marker.matches(whole))


class NumbersRequest(search_api.Request):
    file: Annotated[Base64Bytes, Field(description="A list of numbers, or another tool's export, in Base64.")]


@_api.post("/v1/numbers", tags=["search"])
def numbers(body: NumbersRequest) -> list[str]:
    """The publication numbers in a file, for `within`."""
    return numbers_in(body.file, "The file")


router.include_router(_api)
