"""Running a SQL tool and shaping what it found.

The statement runs once for each branch. Its first row carries the metrics, which the statement
computes over everything, so they stay whole however many rows are cut.
"""

import asyncio
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Decimal
from typing import Any
from zoneinfo import ZoneInfo

from mcp_server.tools.periods import Period
from mcp_server.tools.permissions import View
from shared.definitions.tool import DATA_DATE, ToolDefinition
from shared.sql.queries import Query, require_columns
from shared.sql.source import Table, failed
from shared.text.formats import DATE, DATETIME, MONEY, TEXT
from shared.wire import BRANCH_ARGUMENT, Branch

_BRANCHES_AT_ONCE = 8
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


async def run_report(
    question: Question, run: Callable[[Query], Awaitable[Table]], *, max_rows: int
) -> dict[str, Any]:
    codes: list[str | None] = [branch.code for branch in question.branches] or [None]
    tables: list[Table] = []
    # A few at a time, so that a total over many branches does not fill the source's queue.
    for start in range(0, len(codes), _BRANCHES_AT_ONCE):
        runs = [run(_query(question, code)) for code in codes[start : start + _BRANCHES_AT_ONCE]]
        tables += await asyncio.gather(*runs) if len(runs) > 1 else [await runs[0]]
    found = {
        c: _records(table, question.definition) for c, table in zip(codes, tables, strict=True)
    }
    try:
        report = _shape(question, found, max_rows)
    except (ArithmeticError, ValueError) as error:
        raise failed("a column does not hold the number or date that its unit says") from error
    report["truncated"] |= any(table.truncated for table in tables)
    return report


def _query(question: Question, branch_id: str | None) -> Query:
    definition, period = question.definition, question.period
    return Query(
        operation=definition.operation,
        timezone=question.view.tenant.timezone,
        local_now=question.now.replace(tzinfo=None, microsecond=0),
        branch_id=branch_id,
        period=(period.first, period.last) if period else None,
        arguments={k: v for k, v in question.arguments.items() if k in definition.arguments},
    )


def _records(table: Table, definition: ToolDefinition) -> list[Record]:
    require_columns(definition, table)
    # Reading the first of several rows would pass a part off as the whole.
    if not definition.columns and len(table.rows) > 1:
        raise failed("it has only metrics, and so must give one row; it gave more")
    return [{DATA_DATE: None, **dict(zip(table.columns, row, strict=True))} for row in table.rows]


def _shape(
    question: Question, found: Mapping[str | None, list[Record]], max_rows: int
) -> dict[str, Any]:
    definition, view = question.definition, question.view
    layout, zone = definition.layout_at(view.max_info_level), view.tenant.zone
    columns, units = layout.columns, layout.units
    firsts = [records[0] for records in found.values() if records]
    rows = [
        ({BRANCH_ARGUMENT: code} if len(found) > 1 else {})
        | {name: _to_json(record[name], units.get(name), zone) for name in columns}
        for code, records in found.items()
        for record in records
        # An outer join gives one empty row when there are metrics but nothing to list.
        if any(record[name] is not None for name in columns)
    ]
    totals = {
        name: _to_json(_total(firsts, name, definition), units.get(name), zone)
        for name in layout.metrics
    }
    report = {
        "outcome": "ok" if firsts else "not_found",
        "metricas": totals,
        "labels": layout.labels.copy(),
        "units": units.copy(),
        "rows": rows[:max_rows],
        "truncated": len(rows) > max_rows,
    }
    if dates := [_to_json(r[DATA_DATE], DATE, zone) for r in firsts if r[DATA_DATE]]:
        report[DATA_DATE] = min(dates)
    return report


def _total(firsts: list[Record], name: str, definition: ToolDefinition) -> Decimal | None:
    values = [record[name] for record in firsts]
    if not values or None in values or (len(values) > 1 and name in definition.not_additive):
        return None
    return sum((Decimal(str(value)) for value in values), Decimal(0))


def _to_json(value: Any, unit: str | None, zone: ZoneInfo) -> Any:
    if value is None or isinstance(value, bool) or (unit is None and isinstance(value, int | str)):
        return value
    if unit == TEXT:
        return f"{value:f}" if isinstance(value, Decimal) else str(value)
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
