"""Changing a dataset's call so that its result fills a chart or a spreadsheet."""

from collections.abc import Mapping
from datetime import date, timedelta
from typing import Any

from channel_bridge.assistant.replies.charts.chart import MOST_BARS, USUAL_BARS
from channel_bridge.clients.mcp import RemoteTool
from shared.wire import (
    BY_BRANCH,
    GRAINS,
    PERIOD_ARGUMENTS,
    DatasetHints,
    DimensionHints,
    Form,
    Grain,
    MeasureHints,
)

_OF_A_LIST = ("by", "limit", "orderBy", "direction")
_RECENT_DAYS = 30
_MOST_DAYS_BY_DAY = 62
_MOST_DAYS_BY_WEEK = 150


def arguments_for(
    form: Form, tool: RemoteTool, arguments: Mapping[str, Any], today: date
) -> dict[str, Any]:
    """The same question, grouped if it was not. The result's reading says how."""
    dataset = tool.hints.dataset
    if form == "text" or dataset is None or "lookup" in arguments:
        return dict(arguments)
    changed = {name: value for name, value in arguments.items() if name != "offset"}
    if not changed.get("by") or (form == "chart" and _counts_each_record(dataset, changed)):
        changed = {name: value for name, value in changed.items() if name not in _OF_A_LIST}
        changed |= _grouping(form, tool, dataset, changed, today)
    if form == "chart" and _is_a_ranking(dataset, changed):
        # One bar alone compares nothing, and pairs of bars take more room.
        limit = int(changed.get("limit", 1))
        most = USUAL_BARS if "compare" in changed else MOST_BARS
        changed["limit"] = min(limit, most) if limit > 1 else USUAL_BARS
    return changed


def _first_measure(dataset: DatasetHints, arguments: Mapping[str, Any]) -> MeasureHints:
    named = next(iter(arguments.get("measures", ())), None)
    return next((each for each in dataset.measures if each.name == named), dataset.measures[0])


def _counts_each_record(dataset: DatasetHints, arguments: Mapping[str, Any]) -> bool:
    """Every bar would be a 1."""
    is_a_list = any(each.records and each.name in arguments["by"] for each in dataset.dimensions)
    return is_a_list and _first_measure(dataset, arguments).aggregate == "count"


def _grouping(
    form: Form, tool: RemoteTool, dataset: DatasetHints, arguments: Mapping[str, Any], today: date
) -> dict[str, Any]:
    filtered = {each["field"] for each in arguments.get("filters", ()) if _keeps_one(each)}
    free = [each for each in dataset.dimensions if each.name not in filtered]
    records = [each for each in free if each.records]
    if form == "spreadsheet" and records and "compare" not in arguments:
        return {"by": [records[0].name]}
    days = _days_asked(dataset, arguments, today) if tool.hints.period_arguments else 0
    if days > 1:
        return {"by": [_grain_for(days)]}
    if form == "chart" and _may_look_back(tool, dataset, arguments, is_filtered=bool(filtered)):
        first = today - timedelta(days=_RECENT_DAYS - 1)
        return {"by": ["dia"], "initialDate": first.isoformat(), "finalDate": today.isoformat()}
    if free:
        return {"by": [min(free, key=lambda each: _unfitness(each, is_one_day=days == 1)).name]}
    return {"by": [BY_BRANCH]} if tool.hints.branch_argument else {}


def _grain_for(days: int) -> Grain:
    if days <= _MOST_DAYS_BY_DAY:
        return "dia"
    return "semana" if days <= _MOST_DAYS_BY_WEEK else "mes"


def _keeps_one(given: Mapping[str, Any]) -> bool:
    return given.get("op", "in") == "in" and len(given["values"]) == 1


def _days_asked(dataset: DatasetHints, arguments: Mapping[str, Any], today: date) -> int:
    """Zero if there is no telling: a segment may have a usual period of its own."""
    day, first, last = (arguments.get(name) for name in PERIOD_ARGUMENTS)
    if first and not day:
        end = min(date.fromisoformat(last), today) if last else today
        return (end - date.fromisoformat(first)).days + 1
    if day or last:
        return 1
    if arguments.get("segments"):
        return 0
    so_far = {"week": today.isoweekday(), "month": today.day, "year": today.timetuple().tm_yday}
    return {"today": 1, "all": 0, **so_far}[dataset.default_period]


def _may_look_back(
    tool: RemoteTool, dataset: DatasetHints, arguments: Mapping[str, Any], *, is_filtered: bool
) -> bool:
    """No period was named, and the usual one is too short to draw."""
    is_settled = any(arguments.get(name) for name in (*PERIOD_ARGUMENTS, "compare", "segments"))
    if is_settled or not tool.hints.period_arguments:
        return False
    if _first_measure(dataset, arguments).balance:
        # The stock of one product has a history. The whole stock has products.
        return is_filtered
    return dataset.default_period != "all"


def _unfitness(dimension: DimensionHints, *, is_one_day: bool) -> tuple[bool, bool]:
    """One day is best told by its hours, and anything else by the file's first dimension."""
    return dimension.records, dimension.ordered != is_one_day


def _is_a_ranking(dataset: DatasetHints, arguments: Mapping[str, Any]) -> bool:
    by = arguments.get("by", ())
    in_order = {*GRAINS, *(each.name for each in dataset.dimensions if each.ordered)}
    if arguments.get("orderBy") not in (None, *in_order):
        return bool(by)
    is_over_time = not set(GRAINS).isdisjoint(by)
    return bool(by) and not is_over_time and not (len(by) == 1 and by[0] in in_order)
