"""Days, weeks, months and the other units of the calendar, and the stretches that they make."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum
from typing import NamedTuple

DAY = timedelta(days=1)
SECOND_FORTNIGHT_STARTS = 16


class Span(NamedTuple):
    first: date
    last: date


class Unit(StrEnum):
    """Each value is the unit's Portuguese name, without accents. Weeks start on Monday."""

    DAY = "dia"
    WEEK = "semana"
    FORTNIGHT = "quinzena"
    MONTH = "mes"
    BIMESTER = "bimestre"
    QUARTER = "trimestre"
    SEMESTER = "semestre"
    YEAR = "ano"


MONTHS_IN = {Unit.MONTH: 1, Unit.BIMESTER: 2, Unit.QUARTER: 3, Unit.SEMESTER: 6, Unit.YEAR: 12}
_DAYS_IN = {Unit.DAY: 1, Unit.WEEK: 7, Unit.FORTNIGHT: 15}


@dataclass(frozen=True)
class Period:
    whole: Span
    """All of it, with any days that are still to come."""
    unit: Unit | None = None
    """`None` unless it is exactly one unit of the calendar."""

    def until(self, today: date) -> Span:
        return Span(self.whole.first, min(self.whole.last, today))


def unit_around(day: date, unit: Unit) -> Period:
    """The week, the month… that `day` is in."""
    if unit in MONTHS_IN:
        size = MONTHS_IN[unit]
        first = date(day.year, (day.month - 1) // size * size + 1, 1)
    elif unit is Unit.FORTNIGHT and day.day >= SECOND_FORTNIGHT_STARTS:
        month = unit_around(day, Unit.MONTH).whole
        return Period(Span(day.replace(day=SECOND_FORTNIGHT_STARTS), month.last), unit)
    elif unit is Unit.FORTNIGHT:
        first = day.replace(day=1)
    elif unit is Unit.WEEK:
        first = day - DAY * day.weekday()
    else:
        first = day
    return Period(Span(first, add(first, 1, unit) - DAY), unit)


def unit_from(day: date, unit: Unit, steps: int) -> Period:
    """The week, the month… that is `steps` after the one that `day` is in, or before it."""
    period = unit_around(day, unit)
    for _ in range(abs(steps)):
        outside = period.whole.last + DAY if steps > 0 else period.whole.first - DAY
        period = unit_around(outside, unit)
    return period


def add(day: date, count: int, unit: Unit) -> date:
    if unit in _DAYS_IN:
        return day + DAY * count * _DAYS_IN[unit]
    return add_months(day, count * MONTHS_IN[unit])


def add_months(day: date, count: int) -> date:
    """The same day of that month, or the month's last if it is shorter."""
    year, months = divmod(day.year * 12 + day.month - 1 + count, 12)
    _, length = monthrange(year, months + 1)
    return date(year, months + 1, min(day.day, length))


def as_period(span: Span, today: date) -> Period:
    """`span` as the likeliest unit that it fills, whole or up to today."""
    for unit in (Unit.DAY, Unit.MONTH, Unit.WEEK, Unit.YEAR, Unit.SEMESTER, Unit.QUARTER, *Unit):
        period = unit_around(span.first, unit)
        if span in (period.whole, period.until(today)):
            return period
    return Period(span)
