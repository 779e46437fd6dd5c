"""The routes that build and export claim charts."""

from typing import Annotated

from fastapi import Request, Response

from indexer.errors import InputError
from plugin_api.api.chart import Chart, ChartRequest, Element, Pair
from plugin_api.api.search import ClaimRequest
from plugin_api.api.search import Request as JsonRequest
from plugin_api.chart.build import build_chart, split_claim
from plugin_api.chart.export import MEDIA_TYPES, Format, export
from plugin_api.chart.pairs import best_pairs
from plugin_api.http.work import Job, api_router, example
from plugin_api.search.subject import resolve_target

router = api_router()


@router.post("/v1/chart", tags=["chart"])
async def chart(
    body: Annotated[ChartRequest, example(patent="US8420883B2", ids=["US5643588A"])], job: Job
) -> Chart:
    """Each element of a claim against each document."""
    job.exhaustive = len(body.ids) > 1  # whoever asks for a whole chart at once expects to wait
    return await job.run(lambda: build_chart(body, job.searcher, job.cancel, job.admit))


@router.post("/v1/chart/elements", tags=["chart"])
def elements(body: ClaimRequest, request: Request) -> list[Element]:
    """The claim's elements, to edit before charting."""
    target = resolve_target(body, request.app.state.searcher.store)
    if not target.claim:
        raise InputError("Give a claim or a patent to split.")
    return split_claim(target.claim)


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
    headers = {"Content-Disposition": f'attachment; filename="claim-chart.{body.format}"'}
    return Response(export(body.chart, body.format), headers=headers, media_type=MEDIA_TYPES[body.format])
