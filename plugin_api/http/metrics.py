"""Prometheus metrics and the access log. Both name a request by its route, never by its URL."""

import time
from collections.abc import Iterator

from fastapi import APIRouter, Request, Response
from prometheus_client import (
    CONTENT_TYPE_LATEST,
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.datastructures import State
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from plugin_api.http.problems import CALLER_LEFT, RESPONSES, log

_BUCKETS = (0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 15, 20, 25, 30, 60, 300)
_POLLED = ("/health", "/metrics")
_FROM_OPEN_TABS = ("/v1/matters/read", "/web/{name}", "/v1/patents/{id}/drawings/{n}")
"""So frequent that only their failures are logged."""

router = APIRouter()


class Metrics(Collector):
    def __init__(self, state: State) -> None:
        self._state = state
        self.registry = registry = CollectorRegistry()
        self.requests = Counter("claimrank_requests", "Replies", ["route", "status"], registry=registry)
        self.in_flight = Gauge("claimrank_requests_in_flight", "Requests being answered", registry=registry)
        self.latency = Histogram(
            "claimrank_request_seconds",
            "Time to the last byte of a successful reply",
            ["route"],
            buckets=_BUCKETS,
            registry=registry,
        )
        ProcessCollector(registry=registry)
        registry.register(self)

    def collect(self) -> Iterator[Metric]:
        model = self._state.searcher.reranker if self._state.readiness.warm else None
        scored, queued = (model.pairs_scored, model.queued_pairs) if model else (0, 0)
        yield CounterMetricFamily("claimrank_pairs", "Pairs that the model has scored", scored)
        yield GaugeMetricFamily("claimrank_queued_pairs", "Pairs waiting for the model", queued)
        yield GaugeMetricFamily(
            "claimrank_queued_requests", "Requests sharing the model", self._state.admission.running
        )


class Measured:
    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app = app
        self._metrics = metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), CALLER_LEFT

        async def send_noting_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        with self._metrics.in_flight.track_inprogress():
            await self._app(scope, receive, send_noting_status)
        seconds = time.perf_counter() - started
        route = getattr(scope.get("route"), "path_format", "other")
        self._metrics.requests.labels(route, status).inc()
        if status < 400:  # instant refusals would hide how long the answers take
            self._metrics.latency.labels(route).observe(seconds)
        if route not in _POLLED and (status >= 400 or route not in _FROM_OPEN_TABS):
            log.info("%s %s %d %.0f ms", scope["method"], route, status, seconds * 1000)


@router.get("/metrics", response_class=PlainTextResponse, responses={s: RESPONSES[s] for s in (401, 403)})
async def metrics(request: Request) -> Response:
    """Latency, pairs and queue, for Prometheus."""
    return Response(generate_latest(request.app.state.metrics.registry), media_type=CONTENT_TYPE_LATEST)
