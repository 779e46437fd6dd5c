"""Putting the routes behind the guard."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version

from anyio import CapacityLimiter, to_thread
from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from indexer.readers.documents.child import MAX_CHILDREN
from plugin_api.http import (
    chart,
    classes,
    drawings,
    fetch,
    health,
    matters,
    metrics,
    page,
    patents,
    people,
    problems,
    reading,
    rerank,
    search,
    terms,
    upload,
)
from plugin_api.http.admission import Admission
from plugin_api.http.guard import Guard
from plugin_api.http.settings import ServerSettings
from plugin_api.offices import OfficeSettings
from plugin_api.searcher import Searcher

THREADS = 256
"""Most of them only wait for the model. A request that waited for a thread would get its 429 late."""
UPLOADS = 2
"""Each holds a batch of records in memory, so further ones wait their turn."""
FETCHES = 4
"""They mostly wait for an office, which takes one call at a time."""
RENDERINGS = max(1, MAX_CHILDREN // 2)
"""Of drawing sheets at once. The other child processes stay free for the files that users send."""


def create_app(searcher: Searcher, settings: ServerSettings | None = None) -> FastAPI:
    settings = settings or ServerSettings()
    app = FastAPIOffline(
        title="claimrank",
        summary="Find the earlier documents most likely to disclose a patent claim.",
        version=version("claimrank"),
        redoc_url=None,
        lifespan=_lifespan,
        generate_unique_id_function=lambda route: route.name,
        exception_handlers={HTTPException: _refuse, RequestValidationError: _refuse},
        # FastAPI would hand invalid requests and exception messages to any OpenTelemetry exporter around.
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
    )
    app.state.searcher = searcher
    app.state.readiness = health.Readiness(searcher)
    app.state.admission = Admission(settings.deadline)
    app.state.uploads = CapacityLimiter(UPLOADS)
    app.state.renderings = CapacityLimiter(RENDERINGS)
    app.state.fetches = CapacityLimiter(FETCHES)
    app.state.offices = OfficeSettings() if settings.allow_fetch else None
    app.state.metrics = metrics.Metrics(app.state)
    for routes in (
        classes,
        search,
        terms,
        rerank,
        drawings,
        patents,
        page,
        chart,
        reading,
        upload,
        fetch,
        matters,
        people,
        health,
        metrics,
    ):
        app.include_router(routes.router)
    app.add_middleware(Guard, settings=settings, read_only=bool(searcher.settings.store_fields))
    app.add_middleware(metrics.Measured, metrics=app.state.metrics)
    return app


@asynccontextmanager
async def _lifespan(app: FastAPI) -> AsyncIterator[None]:
    to_thread.current_default_thread_limiter().total_tokens = THREADS
    app.state.readiness.start_warming()
    yield


async def _refuse(request: Request, error: Exception) -> Response:
    return problems.reply(request.scope["path"], error)
