"""The days that a relative period means on a given day, and how to say it."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any, NamedTuple

from shared.calendar_units import DAY, Span, Unit, unit_from
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.wire import PeriodUnit, RelativePeriod

_MOST_DAYS_OFF = 366


class _Noun(NamedTuple):
    one: str
    several: str
    ending: str = "o"
    """Of the words that agree with it."""


_NOUNS: dict[PeriodUnit, _Noun] = {
    "dia": _Noun("dia", "dias"),
    "dia_util": _Noun("dia útil", "dias úteis"),
    "semana": _Noun("semana", "semanas", "a"),
    "quinzena": _Noun("quinzena", "quinzenas", "a"),
    "mes": _Noun("mês", "meses"),
    "bimestre": _Noun("bimestre", "bimestres"),
    "trimestre": _Noun("trimestre", "trimestres"),
    "semestre": _Noun("semestre", "semestres"),
    "ano": _Noun("ano", "anos"),
}
_NEAR_DAYS = {-2: "de anteontem", -1: "de ontem", 0: "de hoje", 1: "de amanhã"}


def days_of(
    period: RelativePeriod, calendar: Calendar, today: date, *, whole: bool = False
) -> Span:
    """With `whole`, one that is still running keeps the days to come. Raises `ValueError`."""
    present = today - DAY if period.until_yesterday else today
    earliest = period.offset - period.count + 1
    if period.unit == "dia_util":
        return Span(
            _working_day(calendar, present, earliest),
            _working_day(calendar, present, period.offset),
        )
    unit = Unit(period.unit)
    first = unit_from(present, unit, earliest).whole.first
    last = unit_from(present, unit, period.offset).whole.last
    if period.offset == 0 and (period.until_yesterday or not whole):
        return Span(first, present)
    return Span(first, last)


def with_dates(
    arguments: Mapping[str, Any], period: RelativePeriod | None, calendar: Calendar, today: date
) -> dict[str, Any]:
    """A saved call's arguments, as they are on `today`."""
    if period is None:
        return dict(arguments)
    # A comparison tells from the whole period how far back to go, and cuts both sides at today.
    days = days_of(period, calendar, today, whole="compare" in arguments)
    return {**arguments, "initialDate": days.first.isoformat(), "finalDate": days.last.isoformat()}


def describe_period(period: RelativePeriod) -> str:
    offset = period.offset
    if period.until_yesterday and period.unit == "dia":
        moved = period.model_copy(update={"offset": offset - 1, "until_yesterday": False})
        return describe_period(moved)
    if period.unit == "dia" and period.count > 1 and offset == -1:
        return f"dos últimos {period.count} dias, até ontem"
    noun = _NOUNS[period.unit]
    if period.count == 1:
        words = _describe_one(period.unit, offset)
    elif offset == period.count:
        words = f"d{noun.ending}s próxim{noun.ending}s {period.count} {noun.several}"
    elif offset == 0:
        words = f"d{noun.ending}s últim{noun.ending}s {period.count} {noun.several}"
        if not period.until_yesterday:
            words += ", até hoje"
    else:
        last = _describe_one(period.unit, offset)
        words = f"de {period.count} {noun.several}, até o fim {last}"
    if not period.until_yesterday:
        return words
    return f"{words}, até ontem" if offset == 0 else f"{words}, a contar de ontem"


def _describe_one(unit: PeriodUnit, offset: int) -> str:
    noun = _NOUNS[unit]
    ending = noun.ending
    if unit == "dia" and offset in _NEAR_DAYS:
        return _NEAR_DAYS[offset]
    if unit == "dia_util" and offset in (-1, 0):
        return "do dia útil anterior" if offset else "do dia útil mais recente"
    match offset:
        case 0:
            return f"d{ending} {noun.one} atual"
        case -1:
            return f"d{ending} {noun.one} passad{ending}"
        case 1:
            return f"d{ending} próxim{ending} {noun.one}"
    return f"de {abs(offset)} {noun.several} {'antes' if offset < 0 else 'depois'}"


def _working_day(calendar: Calendar, day: date, steps: int) -> date:
    """On a day off, both the present working day and the previous one are the last that was."""
    if steps == 0:
        return _next_working_day(calendar, day + DAY, -DAY)
    for _ in range(abs(steps)):
        day = _next_working_day(calendar, day, DAY if steps > 0 else -DAY)
    return day


def _next_working_day(calendar: Calendar, day: date, step: timedelta) -> date:
    for distance in range(1, _MOST_DAYS_OFF):
        if calendar.is_working_day(day + step * distance):
            return day + step * distance
    raise ValueError("the tenant's holidays leave no working day")
