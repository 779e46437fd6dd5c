"""The routes of matters. Each takes the id in its body, so that it reaches no log."""

from collections.abc import Callable, Generator
from typing import Any

from fastapi import Response

from plugin_api.api.matters import MatterFile, MatterSearchRequest, NumberedResult
from plugin_api.http.downloads import download, downloads
from plugin_api.http.routes import Routes, Served
from plugin_api.matters import searches
from plugin_api.matters.operations import OPERATIONS
from plugin_api.reports.files import File
from plugin_api.searcher import Searcher
from plugin_api.streaming import streamed

router = Routes(tags=["matters"])

_JOBS: dict[str, Callable[[Any], bool]] = {
    "/search": lambda body: body.request.reads_in_full,
    "/count": lambda _: False,
    "/chart": lambda body: body.build > 1,
    "/export": lambda _: True,
    "/watch": lambda _: True,
}
"""The operations that may take long, each with whether its caller expects to wait."""
_FILES = {"/export": downloads("docx", "xlsx", "csv", "html"), "/save": {"response_model": MatterFile}}


def _declare(name: str, operation: Callable[[Any, Searcher], Any]) -> None:
    def route(body: Any, searcher: Served) -> Any:
        result = operation(body, searcher)
        return download(result) if isinstance(result, File) else result

    types, path, options = operation.__annotations__, f"/v1/matters{name}", _FILES.get(name, {})
    route.__annotations__ |= {"body": types["body"], "return": Response if options else types["return"]}
    route.__name__, route.__doc__ = operation.__name__, operation.__doc__
    declare = (
        router.job(path, waits=_JOBS[name], **options) if name in _JOBS else router.post(path, **options)
    )
    declare(route)


for _name, _operation in OPERATIONS.items():
    _declare(_name, _operation)


@router.job("/v1/matters/search/stream", waits=_JOBS["/search"])
def stream_in_matter(body: MatterSearchRequest, searcher: Searcher) -> Generator[NumberedResult]:
    """A search that the matter numbers and keeps: the keyword order at once, then each refinement."""
    return streamed(lambda show: searches.search(body.matter, body.request, searcher, body.continues, show))
