"""The routes that build and export claim charts."""

from typing import Annotated, get_args

from fastapi import Response

from plugin_api.api.chart import Chart, ChartRequest, Cover, CoverRequest, Element, Split, SplitRequest
from plugin_api.api.findings import Lead
from plugin_api.api.search import Request
from plugin_api.chart.build import build_chart, cover
from plugin_api.chart.pairs import best_pairs
from plugin_api.chart.quotations import check_quotations
from plugin_api.chart.rows import split_claims
from plugin_api.http.downloads import download, downloads
from plugin_api.http.routes import Routes, Served, example
from plugin_api.reports.chart import ChartFormat, chart_file
from plugin_api.reports.figures import cited_figures
from plugin_api.searcher import Searcher

router = Routes(tags=["chart"])


def _has_several_claims(body: SplitRequest) -> bool:
    return body.claim_number == "all" or len(body.claim_numbers) > 1 or bool(body.dependents)


# Whoever asks for a whole chart at once expects to wait.
@router.job("/v1/chart", waits=lambda body: len(body.ids) + len(body.texts) > 1 or _has_several_claims(body))
def chart(
    body: Annotated[ChartRequest, example(patent="US8420883B2", ids=["US5643588A"])], searcher: Searcher
) -> Chart:
    """Each element of a claim against each document, stored or sent as text."""
    return build_chart(body, searcher)


@router.job("/v1/chart/cover", waits=_has_several_claims)
def chart_cover(
    body: Annotated[CoverRequest, example(patent="US8420883B2", id="US5643588A")], searcher: Searcher
) -> Cover:
    """Which elements one stored document covers, without the rest of a chart."""
    return cover(body, searcher)


@router.post("/v1/chart/claims")
def claims(body: SplitRequest, searcher: Served) -> Split:
    """The claims that a chart would have, and their elements."""
    return split_claims(body, searcher.store)


@router.post("/v1/chart/elements")
def elements(body: SplitRequest, searcher: Served) -> list[Element]:
    """The elements of a claim or an invention disclosure, to edit before searching or charting."""
    return split_claims(body, searcher.store).elements


@router.post("/v1/chart/pairs")
def pairs(body: Chart) -> list[Lead]:
    """The leads for inventive step, after the user's corrections."""
    return best_pairs(body)


class ExportRequest(Request):
    chart: Chart
    format: ChartFormat


@router.post("/v1/chart/export", **downloads(*get_args(ChartFormat)))
def export_chart(body: ExportRequest, searcher: Served) -> Response:
    """The chart, with the user's corrections, as a file."""
    check_quotations(body.chart, searcher.open_store)
    return download(chart_file(body.chart, body.format, cited_figures(body.chart, searcher.open_store)))
