"""A publication's drawing sheets. These routes come before the record's, which takes any path for an id."""

from anyio import to_thread
from fastapi import Request, Response
from starlette.requests import ClientDisconnect

from indexer.drawings.sheets import Size
from plugin_api.api.drawings import SheetList
from plugin_api.http.routes import Routes, Served
from plugin_api.records import look_up_sheet

router = Routes()


@router.get("/v1/patents/{id:path}/drawings")
def list_drawings(id: str, searcher: Served) -> SheetList:
    """The sheets of the record that this number means, which may be none. They are shown, not searched."""
    return searcher.drawings(id)


@router.get(
    "/v1/patents/{id:path}/drawings/{n}",
    response_class=Response,
    responses={200: {"content": {"image/png": {}}}},
)
async def get_sheet(id: str, n: int, request: Request, searcher: Served, size: Size = "full") -> Response:
    """Sheet `n`, from 1, as a PNG. Its longer side has 3,300 pixels, and a thumbnail's up to 240."""
    sheet = await to_thread.run_sync(lambda: look_up_sheet(id, n, searcher.store))
    if not (png := await to_thread.run_sync(sheet.kept_picture, size)):
        # A long list waits here, where it holds no thread that a search needs.
        async with request.app.state.renderings:
            if await request.is_disconnected():
                raise ClientDisconnect
            png = await to_thread.run_sync(sheet.picture, size)
    return Response(png, media_type="image/png")
