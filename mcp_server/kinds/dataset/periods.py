"""A dataset call's period, and the one that it is compared with."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

from mcp_server.tools.periods import Period, invalid_period, resolve_period
from shared.calendar_units import Unit, add_months, unit_around
from shared.wire import PERIOD_ARGUMENTS, DefaultPeriod

_WEEK = 7
_MONDAY = 0
_YEAR = 12
_QUARTER_SEMESTER_YEAR = (3, 6, _YEAR)
_UNITS = {"week": Unit.WEEK, "month": Unit.MONTH, "year": Unit.YEAR}


class Periods(NamedTuple):
    current: Period | None
    """`None` is any date."""
    other: Period | None = None


def settle_periods(
    arguments: Mapping[str, Any], usual: DefaultPeriod, *, today: date, max_days: int
) -> Periods:
    """A period that is still running is compared up to today, with the same part of the other."""
    compare = arguments.get("compare")
    if any(name in arguments for name in PERIOD_ARGUMENTS):
        asked = resolve_period(arguments, today=today, max_days=max_days)
        if not compare:
            return Periods(asked)
    elif usual == "all":
        if compare:
            raise invalid_period("compare needs targetDate, or initialDate and finalDate.")
        return Periods(None)
    else:
        asked = Period(*unit_around(today, _UNITS.get(usual, Unit.DAY)).whole)

    current = Period(asked.first, today) if today in asked else asked
    if not compare:
        return Periods(current)
    if compare == "year":
        return Periods(current, _months_before(current, _YEAR))
    if compare == "previous":
        return Periods(current, _previous(asked, current, today))
    other = _read_period(compare, today=today, max_days=max_days)
    if current.last == today and (asked.last > today or _start_alike(current, other)):
        other = _same_part(other, current)
    return Periods(current, other)


def months_between(earlier: date, later: date) -> int:
    return (later.year - earlier.year) * _YEAR + later.month - earlier.month


def _previous(asked: Period, current: Period, today: date) -> Period:
    """What was asked for says how far back to go: a month, a week, or its own length."""
    is_a_week = asked.days == _WEEK and asked.first.weekday() == _MONDAY
    if asked.days > 1 and asked.first.day == 1 and not is_a_week:
        return _months_before(current, _months_in(asked, today))
    is_part_of_a_week = 1 < asked.days < _WEEK and asked.first.weekday() == _MONDAY
    back = timedelta(days=_WEEK if is_part_of_a_week else asked.days)
    return Period(current.first - back, current.last - back)


def _months_in(asked: Period, today: date) -> int:
    """A quarter, semester or year to date counts whole."""
    months = months_between(asked.first, asked.last) + 1
    if months > 1 and asked.last == today != _end_of_month(today):
        for length in _QUARTER_SEMESTER_YEAR:
            if months <= length and (asked.first.month - 1) % length == 0:
                return length
    return months


def _months_before(period: Period, months: int) -> Period:
    last = add_months(period.last, -months)
    if period.first.day == 1 and period.last == _end_of_month(period.last):
        last = _end_of_month(last)
    return Period(add_months(period.first, -months), last)


def _start_alike(one: Period, other: Period) -> bool:
    starts = (one.first, other.first)
    return all(day.day == 1 for day in starts) or all(day.weekday() == _MONDAY for day in starts)


def _same_part(other: Period, current: Period) -> Period:
    last = other.first + (current.last - current.first)
    if other.first.day == current.first.day == 1:
        last = _months_before(current, months_between(other.first, current.first)).last
    return Period(other.first, min(other.last, last))


def _read_period(text: str, *, today: date, max_days: int) -> Period:
    first, _, last = text.partition("/")
    try:
        days = [date.fromisoformat(each).isoformat() for each in (first, last or first)]
    except ValueError:
        raise invalid_period(
            'compare is "previous", "year", or a period such as "2026-10-01/2026-10-31".'
        ) from None
    if days[0] > days[1]:
        raise invalid_period("The period in compare ends before it starts.")
    dates = {"initialDate": days[0], "finalDate": days[1]}
    return resolve_period(dates, today=today, max_days=max_days)


def _end_of_month(day: date) -> date:
    return unit_around(day, Unit.MONTH).whole.last
