"""When an alert speaks: what it remembers between checks, and what a new check changes.

Bad news goes at once, and good news has to last. So a figure that hovers around its limit speaks
once, and one that swings widely speaks at most twice in `SETTLING_CHECKS`.
"""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, Field

from shared.subscriptions.watches import Observation, Sample, Value, Watch

CONFIRMING_CHECKS = 2
"""In a row, for a recovery that is well clear of the limit."""
SETTLING_CHECKS = 12
"""For one that is not, or that follows a relapse. Also before a change back is told."""
_MARGIN = 0.05


class Series(BaseModel):
    """One watched value: the total, or one row's."""

    name: str = ""
    is_firing: bool = False
    clear_checks: int = 0
    """In a row, since it last met the condition."""
    well_clear_checks: int = 0
    has_relapsed: bool = False
    unsettled_checks: int = 0
    """Counts down from its last recovery or change."""
    told: Value = None
    told_before: Value = None
    """For `changes`: the last two values that the owner knows of."""


class AlertState(BaseModel):
    series: dict[str, Series] = Field(default_factory=dict)
    period: str | None = None
    """The first day of what was watched. Today's total does not "recover" at midnight."""


@dataclass(frozen=True)
class News:
    kind: Literal["fired", "recovered", "left", "changed"]
    name: str
    value: Value
    before: Value = None


def check(
    watch: Watch, state: AlertState, seen: Observation, *, period: str | None = None
) -> tuple[AlertState, list[News]]:
    known = state.series if state.period == period else {}
    step = _step_change if watch.condition.op == "changes" else _step_condition
    kept = {}
    news = []
    for key in {**seen.samples, **known}:
        series = known.get(key, Series()).model_copy()
        sample = seen.samples.get(key)
        is_unknown = sample.value is None if sample else not seen.is_complete
        one = None if is_unknown else step(watch, series, sample)
        if one:
            news.append(one)
        if series.is_firing or series.unsettled_checks or series.told is not None:
            kept[key] = series
    return AlertState(series=kept, period=period), news


def _step_condition(watch: Watch, series: Series, sample: Sample | None) -> News | None:
    """Updates `series` in place. `sample` is `None` for a row that has left the result."""
    if sample and watch.is_met(sample.value):
        series.name = sample.name
        series.clear_checks = 0
        series.well_clear_checks = 0
        if series.is_firing:
            return None
        series.is_firing = True
        series.has_relapsed = series.unsettled_checks > 0
        return News("fired", sample.name, sample.value)
    if not series.is_firing:
        series.unsettled_checks = max(series.unsettled_checks - 1, 0)
        return None

    is_well_clear = not series.has_relapsed and (sample is None or _is_well_clear(watch, sample))
    series.clear_checks += 1
    series.well_clear_checks = series.well_clear_checks + 1 if is_well_clear else 0
    if series.well_clear_checks < CONFIRMING_CHECKS and series.clear_checks < SETTLING_CHECKS:
        return None
    series.is_firing = False
    series.unsettled_checks = SETTLING_CHECKS
    if sample is None:
        return News("left", series.name, None)
    return News("recovered", sample.name, sample.value)


def _is_well_clear(watch: Watch, sample: Sample) -> bool:
    limit = watch.condition.value
    if limit is None or not isinstance(sample.value, int | float):
        return True
    return abs(sample.value - limit) >= abs(limit) * _MARGIN


def _step_change(_: Watch, series: Series, sample: Sample | None) -> News | None:
    series.unsettled_checks = max(series.unsettled_checks - 1, 0)
    if sample is None or series.told is None:
        series.told = sample.value if sample else None
        return None
    is_going_back = series.unsettled_checks > 0 and sample.value == series.told_before
    if sample.value == series.told or is_going_back:
        return None
    series.told_before = series.told
    series.told = sample.value
    series.unsettled_checks = SETTLING_CHECKS
    return News("changed", sample.name, sample.value, before=series.told_before)
