"""Running a SQL tool and shaping what it found.

The statement runs once for each branch. Its first row carries the metrics, which the statement
computes over everything, so they stay whole however many rows are cut.
"""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from zoneinfo import ZoneInfo

from pydantic.alias_generators import to_snake

from mcp_server.access import View
from mcp_server.periods import Period
from shared.definitions import PATTERN_SUFFIX, ToolDefinition
from shared.sql.statements import SqlSource, Table, failed, search_pattern
from shared.tenants import Branch
from shared.wire import BRANCH_ARGUMENT, DATE, DATETIME, MONEY

_DATA_DATE = "dataDate"
_CENT = Decimal("0.01")

Record = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Question:
    definition: ToolDefinition
    view: View
    arguments: Mapping[str, Any]
    branches: Sequence[Branch]
    period: Period | None
    now: datetime


async def run_report(question: Question, source: SqlSource, *, max_rows: int) -> dict[str, Any]:
    definition = question.definition
    statement, binds = definition.statement(source.dialect), _binds(question)
    codes: list[str | None] = [branch.code for branch in question.branches] or [None]
    queries = [source.query(statement, {**binds, "branch_id": code}) for code in codes]
    tables = await asyncio.gather(*queries) if len(queries) > 1 else [await queries[0]]
    found = {code: _records(table, definition) for code, table in zip(codes, tables, strict=True)}
    try:
        return _shape(question, found, max_rows)
    except (ArithmeticError, ValueError) as error:
        raise failed("a column does not hold the number or date that its unit says") from error


def _binds(question: Question) -> dict[str, Any]:
    local_now = question.now.replace(tzinfo=None, microsecond=0)
    binds: dict[str, Any] = {"local_now": local_now, "today_start": _start_of(local_now.date())}
    if period := question.period:
        binds["period_start"] = _start_of(period.first)
        binds["period_end"] = _start_of(period.last + timedelta(days=1))
    for name, schema in question.definition.arguments.items():
        value = question.arguments.get(name, schema.get("default"))
        binds[to_snake(name)] = value
        pattern = search_pattern(value) if isinstance(value, str) else None
        binds[to_snake(name) + PATTERN_SUFFIX] = pattern
    return binds


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time.min)


def _records(table: Table, definition: ToolDefinition) -> list[Record]:
    """Rows by field name. `onHand` is read from `on_hand`, `ONHAND` or any such spelling."""
    position = {_spelling(column): index for index, column in enumerate(table.columns)}
    fields = [*definition.metrics, *definition.columns]
    if missing := [to_snake(name) for name in fields if _spelling(name) not in position]:
        raise failed(f"its result lacks the columns {', '.join(missing)}")
    wanted = {name: position.get(_spelling(name)) for name in [*fields, _DATA_DATE]}
    return [
        {name: None if index is None else row[index] for name, index in wanted.items()}
        for row in table.rows
    ]


def _spelling(name: str) -> str:
    return name.replace("_", "").lower()


def _shape(
    question: Question, found: Mapping[str | None, list[Record]], max_rows: int
) -> dict[str, Any]:
    definition, view = question.definition, question.view
    metrics = [name for name in definition.metrics if view.shows(definition.level_of(name))]
    columns = [name for name in definition.columns if view.shows(definition.level_of(name))]
    units, zone = definition.units, view.tenant.zone
    firsts = [records[0] for records in found.values() if records]
    rows = [
        ({BRANCH_ARGUMENT: code} if len(found) > 1 else {})
        | {name: _to_json(record[name], units.get(name), zone) for name in columns}
        for code, records in found.items()
        for record in records
        # An outer join gives one empty row when there are metrics but nothing to list.
        if any(record[name] is not None for name in columns)
    ]
    totals = {name: _total(firsts, name, definition) for name in metrics}
    report = {
        "outcome": "ok" if firsts else "not_found",
        "metricas": {name: _to_json(totals[name], units.get(name), zone) for name in metrics},
        "labels": {name: definition.labels.get(name, name) for name in [*metrics, *columns]},
        "units": {name: units[name] for name in [*metrics, *columns] if name in units},
        "rows": rows[:max_rows],
        "truncated": len(rows) > max_rows,
    }
    if dates := [_to_json(r[_DATA_DATE], DATE, zone) for r in firsts if r[_DATA_DATE]]:
        report[_DATA_DATE] = min(dates)
    return report


def _total(firsts: list[Record], name: str, definition: ToolDefinition) -> Decimal | None:
    values = [record[name] for record in firsts]
    if not values or None in values or (len(values) > 1 and name in definition.not_additive):
        return None
    return sum((Decimal(str(value)) for value in values), Decimal(0))


def _to_json(value: Any, unit: str | None, zone: ZoneInfo) -> Any:
    if value is None or isinstance(value, bool):
        return value
    if unit in (DATE, DATETIME) or isinstance(value, date):
        moment = datetime.fromisoformat(str(value))
        moment = moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
        is_day = unit == DATE or (unit is None and not isinstance(value, datetime))
        return moment.date().isoformat() if is_day else moment.isoformat(timespec="seconds")
    if unit is None and not isinstance(value, int | float | Decimal):
        return str(value)
    number = Decimal(str(value))
    if not number.is_finite():
        return None
    if unit == MONEY:
        number = number.quantize(_CENT, ROUND_HALF_UP)
    return int(number) if number == number.to_integral_value() else float(number)
