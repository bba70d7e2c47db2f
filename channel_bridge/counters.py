"""What ingress and workers count as they go, for Prometheus."""

import time
from collections.abc import Iterable, Mapping
from typing import Any

from prometheus_client import CollectorRegistry, Counter, Histogram, Metric, ProcessCollector
from starlette.requests import Request
from starlette.responses import Response

from shared.web.probes import LATENCY_BUCKETS, dropped_log_lines
from shared.web.requests import Endpoint

AT_INGRESS = CollectorRegistry()
_AT_WORKER = CollectorRegistry()

_WEBHOOK_SECONDS = Histogram(
    "guarita_webhook_seconds",
    "Deliveries to a channel's webhook, by the status or the error that they met.",
    ["result"],
    buckets=LATENCY_BUCKETS,
    registry=AT_INGRESS,
)
TURN_SECONDS = Histogram(
    "guarita_turn_seconds",
    "From claiming a message to storing its reply.",
    buckets=LATENCY_BUCKETS,
    registry=_AT_WORKER,
)
STEP_SECONDS = Histogram(
    "guarita_step_seconds",
    "A turn's requests to models, tools and speech.",
    ["step", "result"],
    buckets=LATENCY_BUCKETS,
    registry=_AT_WORKER,
)
TURN_TOKENS = Histogram(
    "guarita_turn_tokens",
    "Of each turn that a model took part in: `input`, the `cached` part of that, and `output`.",
    ["kind"],
    buckets=(100, 250, 500, 1000, 2000, 4000, 8000, 16_000, 32_000, 64_000),
    registry=_AT_WORKER,
)
SENDS = Counter(
    "guarita_sends",
    "Attempts to send a reply: `sent`, or the channel's error code.",
    ["tenant", "result"],
    registry=_AT_WORKER,
)
SILENCED = Counter(
    "guarita_silenced",
    "Messages left without a reply on purpose: `repeating` or `stranger`.",
    ["tenant", "reason"],
    registry=_AT_WORKER,
)
RUNS = Counter(
    "guarita_runs",
    "Runs of reports and alerts: `sent`, `quiet`, `failed`, `missed`, `off` or `not_due`.",
    ["kind", "result"],
    registry=_AT_WORKER,
)

Report = list[list[Any]]
"""JSON: for each metric its name, meaning, kind and samples."""


def timed_webhook(endpoint: Endpoint) -> Endpoint:
    async def answer(request: Request) -> Response:
        started = time.perf_counter()
        result = "cancelled"
        try:
            response = await endpoint(request)
            result = str(response.status_code)
            return response
        except Exception as error:
            result = type(error).__name__
            raise
        finally:
            _WEBHOOK_SECONDS.labels(result).observe(time.perf_counter() - started)

    return answer


def worker_report() -> Report:
    """A worker has no port. Its figures go out with its heartbeat, and ingress serves them."""
    process = ProcessCollector(namespace="guarita_worker", registry=None)
    report: Report = []
    for family in (*_AT_WORKER.collect(), *process.collect(), dropped_log_lines("guarita_worker")):
        samples = [(sample.name, sample.labels, sample.value) for sample in family.samples]
        report.append([family.name, family.documentation, family.type, samples])
    return report


def merge_reports(by_worker: Mapping[str, Report]) -> Iterable[Metric]:
    families: dict[str, Metric] = {}
    for worker, report in by_worker.items():
        for name, meaning, kind, samples in report:
            family = families.setdefault(name, Metric(name, meaning, kind))
            for sample, labels, value in samples:
                if not sample.endswith("_created"):
                    family.add_sample(sample, {**labels, "worker": worker}, value)
    return families.values()
