"""What a chart says, apart from how it is drawn."""

from collections.abc import Sequence
from dataclasses import dataclass

from shared.text.formats import format_value

USUAL_BARS = 10
MOST_BARS = 15
MOST_LINES = 5

Value = float | None
"""`None` is unknown, which is never drawn as zero."""


@dataclass(frozen=True)
class Series:
    name: str
    values: Sequence[Value]
    is_earlier: bool = False
    """It is of the period that the first series is compared with."""


@dataclass(frozen=True)
class Bars:
    """One bar across for each name, or a pair for two periods."""

    names: Sequence[str]
    series: Sequence[Series]
    remarks: Sequence[str] = ()
    """Beside each name's figure, such as its share or its change."""


@dataclass(frozen=True)
class Step:
    name: str
    tick: str
    """Under the axis, if there is room. It may be empty."""
    below_tick: str = ""
    is_partial: bool = False


@dataclass(frozen=True)
class Timeline:
    steps: Sequence[Step]
    series: Sequence[Series]
    is_level: bool = False
    """Its figures are balances or ratios, which a line suits better than columns."""


@dataclass(frozen=True, kw_only=True)
class Chart:
    title: str
    subtitle: str
    plot: Bars | Timeline
    unit: str | None
    decimals: int | None
    total: str = ""
    about_total: str = ""
    notes: Sequence[str] = ()
    """What the plot leaves out."""
    footer: str = ""

    def show(self, value: Value) -> str:
        if value is None:
            return "sem dado"
        return format_value(value, self.unit, decimals=self.decimals)
