"""How much a run measures, and what it found."""

from dataclasses import dataclass, field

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


QUICK = Size(3, 0.3, 3, 50, 20_000, 20_000, 100, 1)


@dataclass
class Results:
    cases: dict[str, Case] = field(default_factory=dict)
    figures: dict[str, float] = field(default_factory=dict)
    warehouse: dict[str, tuple[float, float]] = field(default_factory=dict)

    def add(self, *cases: Case) -> None:
        self.cases |= {case.name: case for case in cases}
