"""What a dataset call asks, read from arguments that already fit the caller's schema."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Any

from mcp_server.kinds.dataset.buckets import Bucket, cut_into_buckets
from mcp_server.kinds.dataset.periods import Periods, settle_periods
from mcp_server.tools.periods import invalid_period
from shared.definitions.dataset import Dataset
from shared.sql.datasets.requests import Order, Threshold
from shared.sql.settings import SqlSettings
from shared.text.spellings import respell
from shared.wire import BY_BRANCH, BY_CHANGE, GRAINS, CallError, DefaultPeriod, ErrorCode, Grain

NAME_OPERATORS = ("in", "not_in")
_LARGEST_THRESHOLD = 10**18


@dataclass(frozen=True, slots=True)
class NameFilter:
    field: str
    """A dimension, or the branch."""
    texts: tuple[str, ...]
    """Keys or names, as they were typed."""
    exclude: bool


@dataclass(frozen=True, kw_only=True)
class Question:
    dataset: Dataset
    """As the caller sees it."""
    today: date
    measures: tuple[str, ...]
    by: tuple[str, ...]
    filters: tuple[NameFilter, ...]
    thresholds: tuple[Threshold, ...]
    segments: tuple[str, ...]
    periods: Periods
    grain: Grain | None
    buckets: Sequence[Bucket]
    order: tuple[Order, ...]
    limit: int
    offset: int
    for_spreadsheet: bool = False

    @property
    def is_series(self) -> bool:
        return self.by == (self.grain,)

    @cached_property
    def columns(self) -> tuple[str, ...]:
        return _columns_beside(self.by, self.dataset)

    @cached_property
    def parts(self) -> list[str]:
        """What the database adds up for the measures that are shown."""
        return self.dataset.parts_of(self.measures)

    @property
    def has_balances(self) -> bool:
        return any(self.dataset.measures[name].balance for name in self.parts)

    @property
    def has_flows(self) -> bool:
        return not all(self.dataset.measures[name].balance for name in self.parts)


def read_question(
    arguments: Mapping[str, Any],
    dataset: Dataset,
    *,
    today: date,
    settings: SqlSettings,
    for_spreadsheet: bool = False,
) -> Question:
    """Raises `CallError` for what the schema lets through, and yet has no answer."""
    measures = _distinct(arguments.get("measures") or list(dataset.measures)[:1])
    segments = _distinct(arguments.get("segments", ()))
    by = _distinct(arguments.get("by", ()))
    require_at_most(len(by), settings.dataset_max_groupings, "groupings in by")
    filters, thresholds = _read_filters(arguments.get("filters", ()), dataset, settings)
    if thresholds and not by:
        raise invalid("A filter on a measure keeps the groups that pass. Say which, in by.")

    usual = usual_period(dataset, segments)
    periods = settle_periods(arguments, usual, today=today, max_days=settings.dataset_max_days)
    grain = _only_grain(by)
    buckets = _buckets(periods, grain, today) if grain else []
    require_at_most(len(buckets), settings.dataset_max_buckets, f"time buckets by {grain}")

    if for_spreadsheet:
        most_rows = settings.spreadsheet_max_rows
        limit = min(int(arguments.get("limit", most_rows)), most_rows)
    else:
        usual_limit = settings.dataset_most_rows if grain else settings.sql_max_rows
        limit = int(arguments.get("limit", min(usual_limit, settings.dataset_most_rows)))
        require_at_most(limit, settings.dataset_most_rows, "rows in limit")
    return Question(
        dataset=dataset,
        today=today,
        measures=measures,
        by=by,
        filters=filters,
        thresholds=thresholds,
        segments=segments,
        periods=periods,
        grain=grain,
        buckets=buckets,
        order=_read_order(arguments, dataset, by, measures[0]),
        limit=limit,
        offset=int(arguments.get("offset", 0)),
        for_spreadsheet=for_spreadsheet,
    )


def asks_across_branches(arguments: Mapping[str, Any]) -> bool:
    """Whether it would be pointless to ask the caller which branch they mean."""
    fields = [each["field"] for each in arguments.get("filters", ())]
    return BY_BRANCH in (*arguments.get("by", ()), *fields) or "lookup" in arguments


def invalid(message: str) -> CallError:
    return CallError(ErrorCode.INVALID_ARGUMENTS, message)


def require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise invalid(f"The call has {count} {what}, and the limit is {limit}. Ask for less.")


def _read_filters(
    given: Sequence[Mapping[str, Any]], dataset: Dataset, settings: SqlSettings
) -> tuple[tuple[NameFilter, ...], tuple[Threshold, ...]]:
    require_at_most(len(given), settings.dataset_max_filters, "filters")
    filters = []
    thresholds = []
    for each in given:
        field = each["field"]
        op = each.get("op", "in")
        values = each["values"]
        require_at_most(len(values), settings.dataset_max_values, f"values for {field}")
        if field in dataset.measures:
            thresholds.append(_threshold(field, op, values))
        elif op in NAME_OPERATORS:
            texts = _distinct([_text(field, value) for value in values])
            filters.append(NameFilter(field, texts, exclude=op == "not_in"))
        else:
            raise invalid(f"{field} is no measure, so its op is in or not_in.")
    return tuple(filters), tuple(thresholds)


def _threshold(measure: str, op: Any, values: Sequence[object]) -> Threshold:
    if op in NAME_OPERATORS:
        raise invalid(f"{measure} is a measure, so its op is gt, gte, lt or lte.")
    value = respell(values[0], {"type": "number"})
    if len(values) > 1 or isinstance(value, str):
        raise invalid(f"The filter on {measure} takes one number, such as 1500 or 2.5.")
    if abs(value) > _LARGEST_THRESHOLD or not math.isfinite(value):
        raise invalid(f"The number in the filter on {measure} is too large.")
    return Threshold(measure=measure, op=op, value=value)


def _text(field: str, value: object) -> str:
    text = " ".join(str(respell(value, {"type": "string"})).splitlines()).strip()
    if not text:
        raise invalid(f"The filter on {field} has an empty value.")
    return text


def usual_period(dataset: Dataset, segments: Sequence[str]) -> DefaultPeriod:
    of_segments = (dataset.segments[name].default_period for name in segments)
    return next(filter(None, of_segments), dataset.usual_period)


def _only_grain(by: Sequence[str]) -> Grain | None:
    grains = [grain for grain in GRAINS if grain in by]
    if len(grains) > 1:
        raise invalid(f"by has both {grains[0]} and {grains[1]}. Choose one.")
    return grains[0] if grains else None


def _buckets(periods: Periods, grain: Grain, today: date) -> list[Bucket]:
    if periods.current is None:
        raise invalid_period(f"To group by {grain}, give initialDate and finalDate.")
    return cut_into_buckets(periods.current, grain, other=periods.other, today=today)


def _read_order(
    arguments: Mapping[str, Any], dataset: Dataset, by: Sequence[str], first_measure: str
) -> tuple[Order, ...]:
    """Figures run from the largest. Time, hours and names run forward."""
    in_order = [
        name
        for name in by
        if name in GRAINS or (name in dataset.dimensions and dataset.dimensions[name].ordered)
    ]
    field = arguments.get("orderBy") or next(iter(in_order), first_measure)
    is_figure = field in dataset.measures or field == BY_CHANGE
    descending = arguments.get("direction", "desc" if is_figure else "asc") == "desc"
    if field == BY_CHANGE:
        if not arguments.get("compare"):
            raise invalid(f"To order by {BY_CHANGE}, give compare.")
        return (Order(field=first_measure, descending=descending, of_change=True),)
    if is_figure:
        return (Order(field=field, descending=descending),)
    if field not in (*by, *_columns_beside(by, dataset)):
        raise invalid(f"To order by {field}, have it in by, or list the records that show it.")
    return Order(field=field, descending=descending), Order(field=first_measure, descending=True)


def _columns_beside(by: Sequence[str], dataset: Dataset) -> tuple[str, ...]:
    dimensions = [dataset.dimensions[name] for name in by if name in dataset.dimensions]
    return _distinct([name for each in dimensions for name in each.show if name not in by])


def _distinct(names: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
