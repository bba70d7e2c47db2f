"""The targets, and how each is read from a run."""

import random
import statistics
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass

from bench.calls import LEGACY, MODERN
from bench.load import Slice, cpu_ms
from bench.results import Results


@dataclass(frozen=True)
class Reading:
    value: float
    interval: tuple[float, float] | None = None


@dataclass(frozen=True)
class Target:
    """One with no `must` is only information."""

    label: str
    read: Callable[[Results], Reading]
    _: KW_ONLY
    must: float | None = None
    goal: float | None = None
    unit: str = ""
    is_floor: bool = False

    def is_missed(self, value: float) -> bool:
        return self.must is not None and not self._reaches(self.must, value)

    def verdict(self, value: float) -> str:
        if self.is_missed(value):
            return "**missed**"
        if self.goal is not None and self._reaches(self.goal, value):
            return "goal"
        return "" if self.must is None else "met"

    def _reaches(self, bound: float, value: float) -> bool:
        return value >= bound if self.is_floor else value <= bound


def ratio(ours: str, theirs: str) -> Callable[[Results], Reading]:
    """Of CPU for each request, with a 95% interval from resampling the rounds."""

    def read(results: Results) -> Reading:
        rounds = list(zip(results.cases[ours].slices, results.cases[theirs].slices, strict=True))
        draw = random.Random(0)
        resampled = [_ratio_of(draw.choices(rounds, k=len(rounds))) for _ in range(1000)]
        cuts = statistics.quantiles(resampled, n=40)
        return Reading(_ratio_of(rounds), interval=(cuts[0], cuts[-1]))

    return read


def _ratio_of(rounds: list[tuple[Slice, Slice]]) -> float:
    ours, theirs = zip(*rounds, strict=True)
    return cpu_ms(ours) / cpu_ms(theirs)


def _call(peer: str, protocol: str, **bounds: float) -> Target:
    read = ratio(f"Guarita, {protocol}", f"{peer}, {protocol}")
    return Target(f"CPU per call ÷ {peer}, {protocol}", read, **bounds)


def _figure(name: str) -> Callable[[Results], Reading]:
    return lambda results: Reading(results.figures[name])


def _median(name: str, *, minus: str | None = None) -> Callable[[Results], Reading]:
    def read(results: Results) -> Reading:
        median_ms = results.cases[name].latency_ms(50)
        if minus:
            median_ms -= results.cases[minus].latency_ms(50)
        return Reading(median_ms)

    return read


def _dataset(question: str) -> Target:
    def read(results: Results) -> Reading:
        cost = results.datasets[question]
        return Reading(cost.call_ms / cost.by_hand_ms)

    return Target(f"A dataset's {question} ÷ hand-written SQL", read, must=1.3, goal=1.1)


def _composing(results: Results) -> Reading:
    return Reading(max(results.datasets[question].composing_ms for question in _QUESTIONS))


_QUESTIONS = ("ranking", "series", "comparison")
_OURS = f"Guarita, {MODERN}"
_FASTMCP = f"FastMCP as shipped, {MODERN}"

TARGETS = [
    _call("FastMCP as shipped", MODERN, must=0.7, goal=0.4),
    _call("FastMCP as shipped", LEGACY, must=0.7, goal=0.4),
    _call("FastMCP tuned", MODERN, must=0.95, goal=0.5),
    _call("FastMCP tuned", LEGACY, must=0.95, goal=0.5),
    _call("Bare SDK", MODERN),
    _call("Bare SDK", LEGACY),
    _call("Toolbox", MODERN),
    Target(
        "CPU per call, many tenants ÷ one", ratio("Guarita, many tenants", _OURS), must=1.25, goal=1
    ),
    Target(
        "CPU per stored webhook ÷ pywa",
        ratio("Guarita, webhook", "pywa, webhook"),
        must=1.7,
        goal=0.7,
    ),
    Target(
        "CPU per turn, all processes ÷ one FastMCP call", ratio("Turn", _FASTMCP), must=10, goal=4
    ),
    Target("CPU per turn, long history ÷ short", ratio("Turn, long history", "Turn")),
    Target(
        "Webhook to reply, light load, p50", _median("Turn, alone"), must=120, goal=50, unit="ms"
    ),
    Target(
        "One worker, sustained",
        _figure("turns/s"),
        must=40,
        goal=100,
        unit="turns/s",
        is_floor=True,
    ),
    Target(
        "A crowd waiting on a 3 s model, one worker", _figure("model s"), must=30, goal=12, unit="s"
    ),
    Target("That worker's database connections", _figure("connections"), must=20),
    Target(
        "Edge over direct, p50",
        _median("Guarita, edge", minus="Guarita, alone"),
        must=25,
        goal=10,
        unit="ms",
    ),
    *map(_dataset, _QUESTIONS),
    Target("Composing the slowest of those", _composing, must=1, unit="ms"),
    Target("CPU per ranking ÷ Toolbox's as fixed SQL", ratio("Ranking", "Ranking, Toolbox")),
    Target(
        "A ranking over Toolbox's, p50",
        _median("Ranking, alone", minus="Ranking, Toolbox, alone"),
        unit="ms",
    ),
    Target("A ranking, webhook to reply, p50", _median("Ranking turn, alone"), unit="ms"),
    Target("Drawing a chart, the slowest of three", _figure("chart ms"), must=100, unit="ms"),
    Target("20,000 rows, webhook to document", _figure("spreadsheet s"), must=3, unit="s"),
    Target(
        "Memory that they add to the worker", _figure("spreadsheet worker MB"), must=100, unit="MB"
    ),
    Target(
        "Memory that they add to the server", _figure("spreadsheet server MB"), must=100, unit="MB"
    ),
    Target("Resident memory, server", _figure("server MB"), must=150, goal=110, unit="MB"),
    Target("Resident memory, worker", _figure("worker MB"), must=200, goal=130, unit="MB"),
    Target(
        "Resident memory, worker after that crowd",
        _figure("worker with model MB"),
        must=200,
        goal=130,
        unit="MB",
    ),
    Target("`guarita --help`", _figure("help"), must=0.5, goal=0.2, unit="s"),
    Target("Warm `guarita demo`, ready", _figure("demo"), must=15, goal=6, unit="s"),
]


def readings(results: Results) -> Iterator[tuple[Target, Reading]]:
    """Of the targets whose parts were run."""
    for target in TARGETS:
        with suppress(KeyError):
            yield target, target.read(results)
