"""How much a run measures, and what it found."""

from dataclasses import dataclass, field
from typing import NamedTuple

from bench.load import Case


@dataclass(frozen=True)
class Size:
    rounds: int = 32
    slice_seconds: float = 0.5
    sustained_seconds: float = 20
    tenants: int = 1000
    messages: int = 10**6
    orders: int = 10**6
    conversations: int = 500
    starts: int = 3


QUICK = Size(
    rounds=3,
    slice_seconds=0.3,
    sustained_seconds=3,
    tenants=50,
    messages=20_000,
    orders=20_000,
    conversations=100,
    starts=1,
)


class IndexEffect(NamedTuple):
    """A tool's median time without and with the indexes that it wants."""

    before_ms: float
    after_ms: float


class DatasetCost(NamedTuple):
    """Median times for one question."""

    call_ms: float
    by_hand_ms: float
    composing_ms: float
    """After the queries, which have pushed the code out of the processor's caches."""
    composing_again_ms: float


@dataclass
class Results:
    cases: dict[str, Case] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)
    warehouse: dict[str, IndexEffect] = field(default_factory=dict)
    datasets: dict[str, DatasetCost] = field(default_factory=dict)

    def add(self, *cases: Case) -> None:
        self.cases |= {case.name: case for case in cases}
