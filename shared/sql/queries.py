"""One run of a tool's statement: what is asked, and the binds that it turns into."""

from collections.abc import Callable
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from typing import Any

from pydantic import Field, NaiveDatetime
from pydantic.alias_generators import to_snake

from shared.definitions.database import DAY_SUFFIX
from shared.definitions.sql import PATTERN_SUFFIX, SqlDefinition
from shared.definitions.statements import Dialect
from shared.definitions.tool import ToolDefinition
from shared.fields import TimeZone
from shared.models import WireModel
from shared.sql.datasets.requests import Request
from shared.sql.source import Null, clock_binds, failed, not_applied, search_pattern
from shared.sql.tables import Table
from shared.wire import Restrictions

DATASET_PREFIX = "dataset:"
"""Before a dataset's operation, so that an agent of 0.1.0 cannot run it without its filters."""

_bind_name = lru_cache(maxsize=4096)(to_snake)
_NULLS = {"integer": Null(int), "number": Null(float), "boolean": Null(bool)}


class Query(WireModel):
    """All that a source is told, also across the wire to an edge agent. It holds no SQL."""

    operation: str = Field(max_length=64)
    timezone: TimeZone
    local_now: NaiveDatetime
    branch_id: str | None = Field(default=None, max_length=64, pattern=r"^[^\x00]+$")
    period: tuple[date, date] | None = None
    """Both ends are included."""
    arguments: dict[str, Any] = Field(default_factory=dict)
    only: dict[str, tuple[str, ...]] | None = None
    """The restrictions that this run must apply."""
    dataset: Request | None = None


def restrictions_for(
    definition: ToolDefinition, only: Restrictions
) -> dict[str, tuple[str, ...]] | None:
    """`Query.only`, for a caller whose restrictions are `only`."""
    return {name: keys for name, keys in only.items() if name not in definition.same_for} or None


def require_applied(query: Query, applies: Callable[[str], bool], *, by: str) -> None:
    """Raises `CallError` for a restriction of the query that `by` does not apply."""
    for name in query.only or ():
        if not applies(name):
            raise not_applied(name, by=by)


def binds_for(definition: SqlDefinition, query: Query, dialect: Dialect) -> dict[str, Any]:
    binds: dict[str, Any] = {"branch_id": query.branch_id, **clock_binds(query.local_now)}
    if query.period:
        first, last = query.period
        for name, day in [("period_start", first), ("period_end", last + timedelta(days=1))]:
            binds[name] = _start_of(day)
            binds[name + DAY_SUFFIX] = f"{day:%Y%m%d}"
    for name, schema in definition.arguments.items():
        value = query.arguments.get(name, schema.get("default"))
        bind = _bind_name(name)
        pattern = search_pattern(value, dialect) if isinstance(value, str) else None
        binds[bind + PATTERN_SUFFIX] = pattern
        binds[bind] = _typed(value, schema)
    return binds


def require_columns(definition: SqlDefinition, table: Table) -> None:
    missing = [to_snake(name) for name in definition.field_names if name not in table.columns]
    if missing:
        raise failed(f"its result lacks the columns {', '.join(missing)}")


def _typed(value: Any, schema: dict[str, Any]) -> object:
    is_date = schema.get("format") == "date"
    if value is None:
        return Null(date) if is_date else _NULLS.get(schema["type"])
    if is_date and isinstance(value, str):
        return date.fromisoformat(value)
    # JSON Schema counts 15.0 as an integer.
    return int(value) if schema["type"] == "integer" else value


def _start_of(day: date) -> datetime:
    return datetime.combine(day, time.min)
