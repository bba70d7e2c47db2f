"""Cutting a period into days, weeks, months, quarters or years."""

from dataclasses import dataclass
from datetime import date, timedelta

from mcp_server.kinds.dataset.periods import months_between
from mcp_server.tools.periods import Period
from shared.calendar_units import add_months
from shared.wire import Grain

_DAY = timedelta(days=1)
_MONTHS_IN: dict[Grain, int] = {"mes": 1, "trimestre": 3, "ano": 12}


@dataclass(frozen=True, slots=True)
class Bucket:
    name: str
    days: Period
    is_partial: bool
    """The period cuts it, or it is not over."""
    other_days: Period | None
    """Its match in the period that is compared with, if that is long enough to have one."""


def cut_into_buckets(
    period: Period, grain: Grain, *, other: Period | None, today: date
) -> list[Bucket]:
    buckets = []
    start = _start_of(period.first, grain)
    while start <= period.last:
        following = _next_start(start, grain)
        whole = Period(start, following - _DAY)
        days = whole
        is_cut = whole.first < period.first or whole.last > period.last
        if is_cut:
            days = Period(max(whole.first, period.first), min(whole.last, period.last))
        other_days = _match(days, whole, grain, period, other) if other else None
        is_partial = is_cut or today in whole
        buckets.append(Bucket(bucket_name(start, grain), days, is_partial, other_days))
        start = following
    return buckets


def bucket_name(day: date, grain: Grain) -> str:
    match grain:
        case "ano":
            return str(day.year)
        case "trimestre":
            return f"{day.year}-T{(day.month + 2) // 3}"
        case "mes":
            return f"{day:%Y-%m}"
    return day.isoformat()


def _start_of(day: date, grain: Grain) -> date:
    if grain in _MONTHS_IN:
        return add_months(day.replace(day=1), -((day.month - 1) % _MONTHS_IN[grain]))
    return day - timedelta(days=day.weekday()) if grain == "semana" else day


def _next_start(start: date, grain: Grain) -> date:
    if grain in _MONTHS_IN:
        return add_months(start, _MONTHS_IN[grain])
    return start + (7 * _DAY if grain == "semana" else _DAY)


def _match(
    days: Period, whole: Period, grain: Grain, period: Period, other: Period
) -> Period | None:
    """As far into the other period as `days` is into its own, so that like meets like."""
    if grain in _MONTHS_IN and period.first.day == other.first.day:
        months = months_between(period.first, other.first)
        first = add_months(days.first, months)
        last = add_months(whole.last + _DAY, months) - _DAY
    else:
        first = other.first + (days.first - period.first)
        last = other.first + (days.last - period.first)
    return Period(first, min(last, other.last)) if first <= other.last else None
