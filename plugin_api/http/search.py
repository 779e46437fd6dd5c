"""The search routes: whole, or streamed."""

from collections.abc import Generator
from datetime import date
from typing import Annotated

from plugin_api.api.search import ClaimRequest, Model, SearchRequest, SearchResult
from plugin_api.http.routes import CLAIM, Routes, Served, example
from plugin_api.search.subject import resolve_subject
from plugin_api.searcher import Searcher

router = Routes()

SearchBody = Annotated[SearchRequest, example(claim=CLAIM, before="2020-01-31", top=5)]


class CheckedClaim(Model):
    before: date | None
    """The date that was given, as it was understood."""
    patent: str | None
    """The publication whose claims the number means."""


@router.job("/v1/search", waits=lambda body: body.reads_in_full)
def search(body: SearchBody, searcher: Searcher) -> SearchResult:
    """The stored documents most likely to disclose a claim, as `claimrank search` finds them."""
    return searcher.search(body)


@router.post("/v1/search/check")
def check_claim(body: ClaimRequest, searcher: Served) -> CheckedClaim:
    """Refuses a claim, a patent or a date that a search would refuse. Nothing is searched or stored."""
    patent = resolve_subject(body, searcher.store).patent
    return CheckedClaim(before=body.before, patent=patent.id if patent else None)


@router.job("/v1/search/stream", waits=lambda body: body.reads_in_full)
def stream_search(body: SearchBody, searcher: Searcher) -> Generator[SearchResult]:
    """The keyword order at once, then each refinement. Closing the connection stops the work."""
    return searcher.stream(body)
