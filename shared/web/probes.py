"""`/ready` and `/metrics`, for the load balancer and for Prometheus."""

import asyncio
import hmac
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from prometheus_client import (
    CONTENT_TYPE_PLAIN_0_0_4,
    PROCESS_COLLECTOR,
    Metric,
    disable_created_metrics,
    generate_latest,
)
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from shared.errors import DatabaseUnavailableError
from shared.process.log_queue import dropped_lines
from shared.process.settings import Settings
from shared.web.requests import Routes, error_response, token_in

LATENCY_BUCKETS = (0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60)

_DATABASE_TIMEOUT_SECONDS = 4
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-real-ip")

Check = Callable[[], Awaitable[str | None]]
"""Says why a runtime is not ready, if it is not."""
Reader = Callable[[], Awaitable[Iterable[Metric]]]


def probe_routes(settings: Settings, check: Check, counted: Collector, read: Reader) -> Routes:
    """`counted` is what this process counts, and `read` what the database knows."""
    disable_created_metrics()  # type: ignore[no-untyped-call]
    return [_ReadyRoute(check), _MetricsRoute(settings, counted, read)]


def dropped_log_lines(namespace: str) -> Metric:
    meaning = "Lines that the log's reader or disk did not take."
    return CounterMetricFamily(f"{namespace}_log_lines_dropped", meaning, dropped_lines())


def gauge(
    name: str, meaning: str, rows: Iterable[Mapping[str, Any]], value: str, *labels: str
) -> Metric:
    """A sample for each row that has a `value`."""
    family = GaugeMetricFamily(name, meaning, labels=labels)
    for row in rows:
        if row[value] is not None:
            family.add_metric([row[label] for label in labels], float(row[value]))
    return family


class _ReadyRoute(Route):
    def __init__(self, check: Check) -> None:
        super().__init__("/ready", _ready)
        self.check = check


async def _ready(request: Request) -> Response:
    # Where two runtimes share a port, the first one's route answers for both.
    checks = [route.check for route in request.app.routes if isinstance(route, _ReadyRoute)]
    for check in checks:
        obstacle = await check()
        if obstacle:
            response = error_response(503, "UNAVAILABLE", obstacle)
            response.headers["Retry-After"] = "2"
            return response
    return JSONResponse({"status": "ready"})


class _MetricsRoute(Route):
    def __init__(self, settings: Settings, counted: Collector, read: Reader) -> None:
        super().__init__("/metrics", partial(_metrics, settings))
        self.counted = counted
        self.read = read


@dataclass(frozen=True)
class _Families:
    families: Sequence[Metric]

    def collect(self) -> Iterable[Metric]:
        return self.families


async def _metrics(settings: Settings, request: Request) -> Response:
    if not _may_scrape(settings, request):
        message = "Set METRICS_TOKEN, and send it as `Authorization: Bearer <token>`."
        response = error_response(401, "UNAUTHENTICATED", message)
        response.headers["WWW-Authenticate"] = "Bearer"
        return response
    # Where two runtimes share a port, the first one's route answers for both.
    routes = [route for route in request.app.routes if isinstance(route, _MetricsRoute)]
    counted = [family for route in routes for family in route.counted.collect()]
    families = [
        *PROCESS_COLLECTOR.collect(),
        dropped_log_lines("guarita"),
        *counted,
        *await _read_all(routes),
    ]
    return Response(generate_latest(_Families(families)), media_type=CONTENT_TYPE_PLAIN_0_0_4)


async def _read_all(routes: Iterable[_MetricsRoute]) -> list[Metric]:
    try:
        async with asyncio.timeout(_DATABASE_TIMEOUT_SECONDS):
            families = [family for route in routes for family in await route.read()]
    except (DatabaseUnavailableError, TimeoutError):
        return [_database_up(0)]
    return [*families, _database_up(1)]


def _database_up(value: int) -> Metric:
    return GaugeMetricFamily("guarita_database_up", "Whether it answers.", value)


def _may_scrape(settings: Settings, request: Request) -> bool:
    if settings.metrics_token is None:
        return settings.is_local and not any(name in request.headers for name in _PROXY_HEADERS)
    token = settings.metrics_token.get_secret_value()
    offered = token_in(request.headers) or ""
    return settings.trusts(token) and hmac.compare_digest(token.encode(), offered.encode())
