"""A search through `claimrank mcp` against the same through the API: its time, and its size.

    python -m benchmarks.assistant STORE

The claims are abstracts from the store. Each way searches a claim once before it is timed, so the model's
scores are cached, and what differs is the layer's own cost.
"""

import os
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from itertools import islice
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import anyio
from mcp import Client, StdioServerParameters

from benchmarks.serving import connect, server
from plugin_api import Searcher

CLAIMS = 20

Way = Callable[[dict[str, str]], Awaitable[int]]
"""Searches, and gives the bytes of the answer."""


@asynccontextmanager
async def through_mcp(option: str, value: str) -> AsyncIterator[Way]:
    with TemporaryDirectory() as home:
        command = StdioServerParameters(
            command=sys.executable,
            args=["-m", "plugin_api", "mcp", option, value],
            env=os.environ | {"XDG_DATA_HOME": home, "CLAIMRANK_API_KEY": ""},
        )
        started = time.perf_counter()
        async with Client(command) as client:
            await client.list_tools()
            print(f"mcp {option} lists its tools after {time.perf_counter() - started:.2f} s")

            async def search(fields: dict[str, str]) -> int:
                result = await client.call_tool("search", fields)
                assert not result.is_error, result
                return len(result.model_dump_json().encode())

            yield search


async def compare(ways: dict[str, Way], claims: list[str]) -> None:
    runs: dict[str, list[tuple[float, int]]] = {name: [] for name in ways}
    for claim in claims:
        for search in ways.values():
            await search(fields := {"claim": claim, "before": "2020-01-01"})
        for name, search in ways.items():
            started, size = time.perf_counter(), await search(fields)
            runs[name].append((time.perf_counter() - started, size))
    for name, each in runs.items():
        seconds, sizes = zip(*each, strict=True)
        print(f"{name}: median {median(seconds):.3f} s and {median(sizes):,.0f} bytes; most {max(sizes):,}")


async def main(store: Path) -> None:
    with Searcher(store=store) as searcher:
        abstracts = [patent.abstract for patent in islice(searcher.store.scan(), 5_000) if patent.abstract]
    with server(store) as (url, _), connect(url) as http:

        async def api(fields: dict[str, str]) -> int:
            return len(http.post("/v1/search", json=fields).raise_for_status().content)

        async with through_mcp("--url", url) as remote, through_mcp("--store", str(store)) as local:
            ways = {"API": api, "mcp --url": remote, "mcp --store": local}
            await compare(ways, abstracts[:: len(abstracts) // CLAIMS + 1])


if __name__ == "__main__":
    anyio.run(main, Path(sys.argv[1]))
