"""From each branch's table to one report.

A table's first row carries the metrics, which the statement computes over everything, so they
stay whole however many rows are cut.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from mcp_server.tools.results import Report, Row
from mcp_server.tools.values import add_up, to_json, to_metric, to_moment
from shared.definitions.sql import DATA_DATE, SqlDefinition
from shared.sql.queries import require_columns
from shared.sql.search import IS_APPROXIMATE
from shared.sql.source import failed
from shared.sql.tables import Table, TableLimits, json_size
from shared.wire import Outcome

Record = dict[str, Any]
"""A row of a table, by column."""


@dataclass(frozen=True, slots=True)
class Found:
    outcome: Outcome
    report: Report
    data_date: str | None
    """The oldest of the days that the branches' figures describe."""
    is_approximate: bool = False
    """A search found nothing by the name asked for, and these are the near ones."""


def build_report(
    definition: SqlDefinition,
    tables: Mapping[str | None, Table],
    zone: ZoneInfo,
    *,
    limits: TableLimits,
) -> Found:
    records = {code: _records(table, definition) for code, table in tables.items()}
    exact = {code: each for code, each in records.items() if each and IS_APPROXIMATE not in each[0]}
    if exact:
        # One branch's near names must not be added to another's right ones.
        records = {code: exact.get(code, []) for code in records}
    first_records = [each[0] for each in records.values() if each]
    try:
        metrics = _metrics(first_records, definition)
        rows = _rows(records, definition, zone)
        data_date = _data_date(first_records, zone)
    except (ArithmeticError, ValueError) as error:
        raise failed("a column does not hold the number or date that its unit says") from error
    kept = _first_rows(rows, limits) if len(tables) > 1 else rows
    truncated = len(kept) < len(rows) or any(table.truncated for table in tables.values())
    report = Report(metrics, kept, truncated)
    if not first_records:
        return Found("not_found", report, data_date)
    return Found("ok", report, data_date, is_approximate=not exact)


def _records(table: Table, definition: SqlDefinition) -> list[Record]:
    require_columns(definition, table)
    # Reading the first of several rows would pass a part off as the whole.
    if not definition.columns and len(table.rows) > 1:
        raise failed("it has only metrics, and so must give one row; it gave more")
    return [dict(zip(table.columns, row, strict=True)) for row in table.rows]


def _metrics(first_records: list[Record], definition: SqlDefinition) -> Record:
    metrics = {}
    for name in definition.metrics:
        values = [record[name] for record in first_records]
        total = _total(values, is_additive=definition.is_additive(name))
        decimals = definition.decimals.get(name)
        metrics[name] = to_metric(total, definition.units.get(name), decimals=decimals)
    return metrics


def _total(values: list[Any], *, is_additive: bool) -> Decimal | None:
    if len(values) > 1 and not is_additive:
        return None
    return add_up(values)


def _rows(
    records: Mapping[str | None, list[Record]], definition: SqlDefinition, zone: ZoneInfo
) -> list[Row]:
    columns = definition.columns
    units = definition.units
    decimals = definition.decimals
    is_total = len(records) > 1
    rows = []
    for code, of_branch in records.items():
        for record in of_branch:
            # An outer join gives one empty row when there are metrics but nothing to list.
            if all(record[name] is None for name in columns):
                continue
            cells = {
                name: to_json(record[name], units.get(name), zone, decimals=decimals.get(name))
                for name in columns
            }
            rows.append(Row(cells, branch_id=code if is_total else None))
    return rows


def _first_rows(rows: list[Row], limits: TableLimits) -> list[Row]:
    """Each branch's table is within the limits, and so must their total be."""
    size = 0
    for count, row in enumerate(rows[: limits.max_rows]):
        size += json_size(list(row.cells.values()))
        if count and size > limits.max_bytes:
            return rows[:count]
    return rows[: limits.max_rows]


def _data_date(first_records: list[Record], zone: ZoneInfo) -> str | None:
    days = [record[DATA_DATE] for record in first_records if record.get(DATA_DATE)]
    return min((to_moment(day, zone).date().isoformat() for day in days), default=None)
