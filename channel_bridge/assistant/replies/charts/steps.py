"""Naming days, weeks, months, quarters and years on a chart."""

from collections.abc import Sequence
from datetime import date

from channel_bridge.assistant.replies.charts.chart import Step
from shared.text.formats import MONTH_NAMES, format_short_weekday
from shared.wire import Grain

_ENDINGS = {
    "mes": [f"-{month:02}" for month in range(1, 13)],
    "trimestre": ["-T1", "-T2", "-T3", "-T4"],
    "ano": [""],
}
_MOST_WITH_WEEKDAYS = 16
_MOST_NAMED_BY_DAY = 92


def steps_of(grain: Grain, buckets: Sequence[str]) -> list[Step]:
    """`buckets` are in order, and named as in a dataset's rows."""
    if grain not in ("dia", "semana"):
        return [_long_step(grain, bucket) for bucket in buckets]
    days = [date.fromisoformat(bucket) for bucket in buckets]
    is_long = (days[-1] - days[0]).days > _MOST_NAMED_BY_DAY
    steps = []
    for position, day in enumerate(days):
        name = f"{day:%d/%m/%y}" if days[0].year != days[-1].year else f"{day:%d/%m}"
        weekday = format_short_weekday(day)
        tick = f"{day:%d/%m}"
        below = weekday if grain == "dia" and len(days) <= _MOST_WITH_WEEKDAYS else ""
        if is_long:
            opens_month = day.month != days[position - 1].month if position else day.day == 1
            tick = _month(day.month) if opens_month else ""
            below = str(day.year)
        lead = weekday if grain == "dia" else "semana de"
        steps.append(Step(f"{lead} {name}", tick, below))
    return steps


def name_bucket(grain: Grain, bucket: str) -> str:
    [step] = steps_of(grain, [bucket])
    return step.name


def _long_step(grain: Grain, bucket: str) -> Step:
    year, _, part = bucket.partition("-")
    if grain == "ano":
        return Step(year, year)
    name = _month(int(part)) if grain == "mes" else f"{part[1:]}º tri"
    return Step(f"{name}/{year}", name, year)


def _month(number: int) -> str:
    return MONTH_NAMES[number - 1][:3]


def buckets_between(grain: Grain, first: str, last: str) -> list[str]:
    """Both of them, and every one between."""
    if grain in ("dia", "semana"):
        start, end = (date.fromisoformat(each).toordinal() for each in (first, last))
        ordinals = range(start, end + 1, 1 if grain == "dia" else 7)
        return [date.fromordinal(ordinal).isoformat() for ordinal in ordinals]
    years = range(int(first[:4]), int(last[:4]) + 1)
    names = [f"{year}{ending}" for year in years for ending in _ENDINGS[grain]]
    return [name for name in names if first <= name <= last]
