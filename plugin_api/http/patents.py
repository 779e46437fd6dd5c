"""Indexing, looking up and deleting publications."""

import io
from collections.abc import AsyncIterator
from typing import Annotated, Any

from anyio import from_thread, to_thread
from fastapi import Query, Request, Response

from indexer.records.patent import Paragraph, Patent
from plugin_api.api.store import Deleted, IndexReport
from plugin_api.http.routes import Routes, Served
from plugin_api.records import index_stream

router = Routes()

_UPLOAD = {
    "required": True,
    "description": "A record on each line, or any file that `claimrank index` reads, compressed or not.",
    "content": {
        "application/x-ndjson": {"schema": {"type": "string", "format": "binary"}},
        "application/octet-stream": {"schema": {"type": "string", "format": "binary"}},
        "application/json": {"schema": {"$ref": "#/components/schemas/NativeRecord"}},
    },
}


class NativeRecord(Patent):
    """A publication as JSON, where a paragraph with no number is a plain string."""

    description: list[Paragraph | str] = []  # type: ignore[assignment]  # noqa: RUF012


class _Body(io.RawIOBase):
    """The request's body as a file, for a reader in a worker thread. It is fetched as it is read."""

    def __init__(self, chunks: AsyncIterator[bytes]) -> None:
        self._chunks = chunks
        self._pending = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._pending = self._pending or memoryview(from_thread.run(self._next_chunk))
        size = min(len(buffer), len(self._pending))
        buffer[:size], self._pending = self._pending[:size], self._pending[size:]
        return size

    async def _next_chunk(self) -> bytes:
        return await anext(self._chunks, b"")


@router.post("/v1/patents", openapi_extra={"requestBody": _UPLOAD})
async def index_patents(
    request: Request,
    searcher: Served,
    replace: bool = False,
    vectors: bool = True,
    name: Annotated[str | None, Query(pattern=r"^[^/\\\x00]{1,255}$")] = None,
    title: str | None = None,
    date: str | None = None,
) -> IndexReport:
    """Index a streamed body. A bad record never stops the others, so look at `failed`.

    What the reply reports is durable and searchable. After an error, send the same body again.
    A record is merged with the stored one of its number, unless `replace` is set.
    Words find the records first. They are then embedded before the reply, unless `vectors` is false.
    Everyone who searches the store can read what is indexed, so send no client's unfiled draft.

    Where the body is one paper or datasheet, `name` is its file's name, which becomes its id.
    `title` and `date` (2012-03-04, 2012-03 or 2012) say what the file does not.
    """

    def index() -> IndexReport:
        body = io.BufferedReader(_Body(request.stream()))
        return index_stream(
            searcher, body, replace=replace, vectors=vectors, workers=True, name=name, title=title, date=date
        )

    return await to_thread.run_sync(index, limiter=request.app.state.uploads)


@router.get("/v1/patents/{id:path}", response_model=NativeRecord)
def get_patent(id: str, searcher: Served) -> Response:
    """The record, as `claimrank show` gives it: without a kind code, the earliest publication with text."""
    return Response(searcher.get(id).to_json(), media_type="application/json")


@router.delete("/v1/patents/{id:path}")
def delete_patent(id: str, searcher: Served) -> Deleted:
    """Remove one publication. A number that several stored publications share needs its kind code."""
    return Deleted(deleted=searcher.delete(id))
