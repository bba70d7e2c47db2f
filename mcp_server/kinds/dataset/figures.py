"""From what the database tallied to a measure's figure. What is unknown is `None`, never zero."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal

from mcp_server.tools.values import add_up
from shared.definitions.dataset import Dataset
from shared.definitions.members import Measure
from shared.text.formats import is_percentage

_HUNDRED = Decimal(100)


@dataclass(frozen=True, slots=True)
class Tally:
    value: Decimal | None
    """For a mean, the sum."""
    facts: int = 0
    missing: int = 0
    """The facts that have no value."""


_NOTHING = Tally(Decimal(0))
UNKNOWN = Tally(None, facts=1, missing=1)


@dataclass(frozen=True, slots=True)
class Position:
    """Where balances were taken."""

    oldest_day: date
    branch_count: int


@dataclass(frozen=True, slots=True)
class Tallies:
    """Of one group in one period. With none, it had no facts."""

    by_measure: Mapping[str, Tally] = field(default_factory=dict)
    position: Position | None = None

    def figure(self, name: str, dataset: Dataset) -> Decimal | None:
        measure = dataset.measures[name]
        if measure.ratio:
            above, below = (self.figure(part, dataset) for part in measure.ratio)
            if above is None or not below:
                return None
            return above * (_HUNDRED if is_percentage(measure.unit) else 1) / below
        if measure.balance and self.position is None:
            return None
        return _figure(measure, self.by_measure.get(name, _NOTHING))

    def without(self, shown: Sequence["Tallies"], *, additive: Sequence[str]) -> "Tallies":
        """What is left for the other groups. Only what adds up can be taken away."""
        left = {}
        for name, total in self.by_measure.items():
            parts = [each.by_measure.get(name, _NOTHING) for each in shown]
            left[name] = _less(total, parts) if name in additive else UNKNOWN
        return Tallies(left, self.position)


def percent(part: Decimal | None, whole: Decimal | None) -> Decimal | None:
    """A percentage of zero or less would mislead."""
    if part is None or whole is None or whole <= 0:
        return None
    return part * _HUNDRED / whole


def difference(now: Decimal | None, before: Decimal | None) -> Decimal | None:
    return None if before is None else add_up([now, before.copy_negate()])


def _figure(measure: Measure, tally: Tally) -> Decimal | None:
    if tally.missing or tally.value is None:
        return None
    if measure.is_count or measure.aggregate == "sum":
        return tally.value
    if not tally.facts:
        return None
    return tally.value / tally.facts if measure.aggregate == "mean" else tally.value


def _less(total: Tally, parts: Sequence[Tally]) -> Tally:
    return Tally(
        value=difference(total.value, add_up([0, *(part.value for part in parts)])),
        facts=total.facts - sum(part.facts for part in parts),
        missing=total.missing - sum(part.missing for part in parts),
    )
