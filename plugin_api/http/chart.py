"""The routes that build and export claim charts."""

from typing import Annotated

from fastapi import Request, Response

from plugin_api.api.chart import Chart, ChartRequest, Cover, CoverRequest, Element, Pair, Split, SplitRequest
from plugin_api.api.search import Request as JsonRequest
from plugin_api.chart.build import build_chart, cover
from plugin_api.chart.export import MEDIA_TYPES, Format, export
from plugin_api.chart.pairs import best_pairs
from plugin_api.chart.rows import split_claims
from plugin_api.chart.tables import file_name
from plugin_api.http.work import Job, api_router, example

router = api_router()


@router.post("/v1/chart", tags=["chart"])
async def chart(
    body: Annotated[ChartRequest, example(patent="US8420883B2", ids=["US5643588A"])], job: Job
) -> Chart:
    """Each element of a claim against each document, stored or sent as text."""
    # Whoever asks for a whole chart at once expects to wait.
    job.exhaustive = len(body.ids) + len(body.texts) > 1 or _has_several_claims(body)
    return await job.run(lambda: build_chart(body, job.searcher, job.cancel, job.admit))


@router.post("/v1/chart/cover", tags=["chart"])
async def chart_cover(
    body: Annotated[CoverRequest, example(patent="US8420883B2", id="US5643588A")], job: Job
) -> Cover:
    """Which elements one stored document covers, without the rest of a chart."""
    job.exhaustive = _has_several_claims(body)
    return await job.run(lambda: cover(body, job.searcher, job.cancel, job.admit))


@router.post("/v1/chart/claims", tags=["chart"])
def claims(body: SplitRequest, request: Request) -> Split:
    """The claims that a chart would have, and their elements."""
    return split_claims(body, request.app.state.searcher.store)


@router.post("/v1/chart/elements", tags=["chart"])
def elements(body: SplitRequest, request: Request) -> list[Element]:
    """The elements of a claim or an invention disclosure, to edit before searching or charting."""
    return claims(body, request).elements


@router.post("/v1/chart/pairs", tags=["chart"])
def pairs(body: Chart) -> list[Pair]:
    """The leads for inventive step, after the user's corrections."""
    return best_pairs(body)


class ExportRequest(JsonRequest):
    chart: Chart
    format: Format


@router.post(
    "/v1/chart/export",
    tags=["chart"],
    response_class=Response,
    responses={200: {"content": {kind.partition(";")[0]: {} for kind in MEDIA_TYPES.values()}}},
)
def export_chart(body: ExportRequest) -> Response:
    """The chart, with the user's corrections, as a file."""
    headers = {"Content-Disposition": f'attachment; filename="{file_name(body.chart, body.format)}"'}
    return Response(export(body.chart, body.format), headers=headers, media_type=MEDIA_TYPES[body.format])


def _has_several_claims(body: SplitRequest) -> bool:
    return body.claim_number == "all" or len(body.claim_numbers) > 1 or bool(body.dependents)
