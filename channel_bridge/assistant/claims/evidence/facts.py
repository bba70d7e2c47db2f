"""A value, with what it measures, whose it is, where and when."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from enum import Enum, auto

from channel_bridge.assistant.claims.words.terms import Terms, term
from shared.calendar_units import Span
from shared.text.formats import MONEY
from shared.text.words import fold


class Operation(Enum):
    SUM = auto()
    DIFFERENCE = auto()
    CHANGE = auto()
    """A difference in percent."""
    SHARE = auto()
    MEAN = auto()
    RATIO = auto()
    PRODUCT = auto()
    COUNT = auto()
    CALCULATION = auto()
    """A tool's result for numbers that the model gave it."""


COMPARISONS = (Operation.DIFFERENCE, Operation.CHANGE, Operation.RATIO)
PROPORTIONS = (Operation.SHARE, Operation.CHANGE, Operation.RATIO)


@dataclass(frozen=True)
class Measure:
    label: Terms
    unit: str | None
    """As the result gives it."""
    topic: Terms = frozenset()
    """Of the tool's title, and of the row's other columns."""
    described: Terms = frozenset()
    """Of the tool's description."""
    others: Terms = frozenset()
    """Of the dataset's other measures that are money if it is, even those not asked for."""
    awaited: Terms = frozenset()
    """What the label says has yet to happen."""
    is_labelled: bool = False
    """Whether the label is a person's Portuguese, and not a field's name."""
    is_mean: bool = False
    is_change: bool = False

    @property
    def is_money(self) -> bool:
        return self.unit == MONEY

    @property
    def unit_term(self) -> str:
        return term(fold(self.unit or ""))


@dataclass(frozen=True)
class Scope:
    names: frozenset[str] = frozenset()
    branches: frozenset[str] = frozenset()
    period: Span | None = None
    days: frozenset[date] = frozenset()
    """With no period: the days that it may be said to be of. With none of these either, any."""
    statuses: Terms = frozenset()
    """Of the row, as "pago" is."""
    is_row: bool = False
    is_one_of_several: bool = False
    """A row among others, which is no answer unless the reply says which."""
    is_filtered: bool = False
    """Of only some customers, products or the like."""
    is_compared: bool = False
    """Of the period that the one asked for is compared with."""
    is_rest: bool = False
    """Of the groups that the rows leave out."""

    def is_within(self, whole: "Scope") -> bool:
        if self == whole or whole.is_row or not self.branches <= whole.branches:
            return False
        if self.period and whole.period:
            return whole.period.first <= self.period.first and self.period.last <= whole.period.last
        return self.period == whole.period

    def is_before(self, other: "Scope") -> bool:
        return bool(self.period and other.period and self.period.last < other.period.first)


@dataclass(frozen=True)
class Fact:
    value: float
    measure: Measure
    scope: Scope
    sources: frozenset[int] = field(compare=False)
    """Its results, by their place in the turn."""
    operation: Operation | None = None
    operands: tuple["Fact", ...] = ()
    """For a comparison, what is compared and then what with."""
    per: Terms = frozenset()
    """What a mean is per."""

    @property
    def kind(self) -> Hashable:
        """Equal for the values of one measure, even from different calls."""
        measure = self.measure
        return measure.label or measure.described, measure.unit, measure.is_mean

    @property
    def addends(self) -> tuple["Fact", ...]:
        """What it is the sum or the mean of, or else itself."""
        is_added = self.operation in (Operation.SUM, Operation.MEAN) and len(self.operands) > 1
        return self.operands if is_added else (self,)

    @property
    def is_of_one_scope(self) -> bool:
        return len({operand.scope for operand in self.operands}) <= 1


def derive(value: float, operation: Operation, operands: Sequence[Fact]) -> Fact:
    """It measures what its first operand does, of the same rows, branches and period."""
    first = operands[0]
    sources = frozenset[int]().union(*(operand.sources for operand in operands))
    measure = first.measure
    if operation in (Operation.SHARE, Operation.CHANGE):
        measure = replace(measure, unit="%")
    return Fact(value, measure, first.scope, sources, operation, tuple(operands))
