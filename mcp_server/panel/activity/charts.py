"""Bar charts by day, laid out for an SVG whose coordinates are percentages."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True)
class Bar:
    day: date
    x: float
    width: float
    values: Sequence[float | None]


@dataclass(frozen=True)
class Chart:
    top: float
    """The value at full height. Zero for a chart with nothing in it."""
    bars: list[Bar]


def chart(days: Sequence[date], *series: Mapping[date, float | None]) -> Chart:
    """Each series is drawn over the one before."""
    slot = 100 / len(days)
    bars = [
        Bar(
            day=day,
            x=(index + 0.15) * slot,
            width=0.7 * slot,
            values=[each.get(day) for each in series],
        )
        for index, day in enumerate(days)
    ]
    highest = max(value or 0 for bar in bars for value in bar.values)
    return Chart(top=_round_up(highest), bars=bars)


def _round_up(value: float) -> float:
    """To a figure whose half is round too, since the axis shows both."""
    if value <= 0:
        return 0
    unit: float = 10 ** math.floor(math.log10(value))
    return next(step * unit for step in (2, 4, 6, 8, 10) if value <= step * unit)
