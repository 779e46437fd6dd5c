"""Replying with a result on each line, as the work goes on."""

from collections.abc import AsyncIterator, Iterator

from fastapi.responses import StreamingResponse
from pydantic import BaseModel

from plugin_api.http import problems
from plugin_api.http.work import Work


class JsonLines(StreamingResponse):
    media_type = "application/x-ndjson"


async def json_lines(results: Iterator[BaseModel], job: Work) -> JsonLines:
    """A failure before the first result gets its own status. A later one becomes the last line."""

    def next_line() -> str:
        result = next(results, None)
        return f"{result.model_dump_json()}\n" if result else ""

    async def lines(line: str) -> AsyncIterator[str]:
        try:
            while line:
                yield line
                line = await job.run(next_line)
        except Exception as error:
            yield f"{problems.Problem(detail=problems.explain(error).detail).model_dump_json()}\n"

    return JsonLines(lines(await job.run(next_line)), headers={"X-Accel-Buffering": "no"})
