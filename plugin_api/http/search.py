"""The search routes: whole, or streamed."""

from collections.abc import Generator
from typing import Annotated

from plugin_api.api.search import SearchRequest, SearchResult
from plugin_api.http.routes import CLAIM, Routes, example
from plugin_api.searcher import Searcher

router = Routes()

SearchBody = Annotated[SearchRequest, example(claim=CLAIM, before="2020-01-31", top=5)]


@router.job("/v1/search", waits=lambda body: body.reads_in_full)
def search(body: SearchBody, searcher: Searcher) -> SearchResult:
    """The stored documents most likely to disclose a claim, as `claimrank search` finds them."""
    return searcher.search(body)


@router.job("/v1/search/stream", waits=lambda body: body.reads_in_full)
def stream_search(body: SearchBody, searcher: Searcher) -> Generator[SearchResult]:
    """The keyword order at once, then each refinement. Closing the connection stops the work."""
    return searcher.stream(body)
