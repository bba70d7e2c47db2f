"""The targets, and how each is read from a run."""

import random
import statistics
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass

from bench.calls import LEGACY, MODERN
from bench.load import cpu_ms
from bench.results import Results


@dataclass(frozen=True)
class Reading:
    value: float
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Target:
    label: str
    read: Callable[[Results], Reading]
    must: float | None = None
    goal: float | None = None
    unit: str = ""
    is_floor: bool = False

    def meets(self, bound: float | None, value: float) -> bool:
        return bound is None or (value >= bound if self.is_floor else value <= bound)

    def verdict(self, value: float) -> str:
        if not self.meets(self.must, value):
            return "**missed**"
        if self.goal is not None and self.meets(self.goal, value):
            return "goal"
        return "" if self.must is None else "met"


def ratio(ours: str, theirs: str) -> Callable[[Results], Reading]:
    """Of CPU for each request, with a 95% interval from resampling the rounds."""

    def read(results: Results) -> Reading:
        rounds = list(zip(results.cases[ours].slices, results.cases[theirs].slices, strict=True))

        def over(some: list) -> float:
            return cpu_ms([a for a, _ in some]) / cpu_ms([b for _, b in some])

        draw = random.Random(0)
        ratios = [over(draw.choices(rounds, k=len(rounds))) for _ in range(1000)]
        low, *_, high = statistics.quantiles(ratios, n=40)
        return Reading(over(rounds), (low, high))

    return read


def _call(peer: str, protocol: str, *bounds: float) -> Target:
    read = ratio(f"Guarita, {protocol}", f"{peer}, {protocol}")
    return Target(f"CPU per call ÷ {peer}, {protocol}", read, *bounds)


def _figure(name: str) -> Callable[[Results], Reading]:
    return lambda results: Reading(results.figures[name])


def _median(name: str, *, over: str | None = None) -> Callable[[Results], Reading]:
    return lambda results: Reading(
        results.cases[name].latency_ms(50) - (results.cases[over].latency_ms(50) if over else 0)
    )


_OURS, _FASTMCP = f"Guarita, {MODERN}", f"FastMCP as shipped, {MODERN}"

TARGETS = [
    _call("FastMCP as shipped", MODERN, 0.6, 0.4),
    _call("FastMCP as shipped", LEGACY, 0.6, 0.4),
    _call("FastMCP tuned", MODERN, 0.75, 0.5),
    _call("FastMCP tuned", LEGACY, 0.85, 0.6),
    _call("Bare SDK", MODERN, 1.5, 1.15),
    _call("Bare SDK", LEGACY, 1.5, 1.15),
    _call("Toolbox", MODERN),
    Target("CPU per call, many tenants ÷ one", ratio("Guarita, many tenants", _OURS), 1.15, 1),
    Target("CPU per stored webhook ÷ pywa", ratio("Guarita, webhook", "pywa, webhook"), 1.7, 0.7),
    Target("CPU per turn, all processes ÷ one FastMCP call", ratio("Turn", _FASTMCP), 8, 4),
    Target("CPU per turn, long history ÷ short", ratio("Turn, long history", "Turn")),
    Target("Webhook to reply, light load, p50", _median("Turn, alone"), 120, 50, "ms"),
    Target("One worker, sustained", _figure("turns/s"), 40, 100, "turns/s", is_floor=True),
    Target("A crowd waiting on a 3 s model, one worker", _figure("model s"), 30, 12, "s"),
    Target("That worker's database connections", _figure("connections"), 20),
    Target("Edge over direct, p50", _median("Guarita, edge", over="Guarita, alone"), 25, 10, "ms"),
    Target("Resident memory, server", _figure("server MB"), 150, 110, "MB"),
    Target("Resident memory, worker", _figure("worker MB"), 200, 130, "MB"),
    Target(
        "Resident memory, worker after that crowd", _figure("worker with model MB"), 200, 130, "MB"
    ),
    Target("`guarita --help`", _figure("help"), 0.5, 0.2, "s"),
    Target("Warm `guarita demo`, ready", _figure("demo"), 15, 6, "s"),
]


def readings(results: Results) -> Iterator[tuple[Target, Reading]]:
    """Of the targets whose parts were run."""
    for target in TARGETS:
        with suppress(KeyError):
            yield target, target.read(results)
