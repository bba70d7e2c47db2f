"""What SQL tools and datasets have in common: a statement for a customer's database."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Annotated, Literal, cast

from pydantic import AfterValidator, BeforeValidator

from shared.definitions.dialects import respell
from shared.definitions.library import LoadedTool
from shared.definitions.statements import Dialect
from shared.definitions.tool import ToolDefinition

CLOCK_BINDS = ("local_now", "today_start")
DAY_SUFFIX = "_ymd"
"""Of a bind that holds a day as the text YYYYMMDD."""
CLOCK_BINDS_IN_WORDS = "local_now and today_start, or a day such as today_ymd"

_DAY_BIND = re.compile(rf"today(?:_(?P<sign>minus|plus)_(?P<days>[0-9]{{1,4}}))?{DAY_SUFFIX}")

_Variants = dict[Dialect | Literal["default"], str]


def _expand_lone_text(sql: object) -> object:
    return {"default": sql} if isinstance(sql, str) else sql


def _require_default(variants: _Variants) -> _Variants:
    if "default" not in variants:
        raise ValueError("needs a `default` statement beside those for dialects")
    return variants


SqlByDialect = Annotated[
    _Variants,
    BeforeValidator(_expand_lone_text, json_schema_input_type=str | _Variants),
    AfterValidator(_require_default),
]


class DatabaseDefinition(ToolDefinition):
    """A tenant or an edge agent may put a statement of its own in place of the file's."""

    per_branch: bool = True

    def statement(self, dialect: Dialect) -> str:
        raise NotImplementedError

    def statement_fault(self, statement: str, dialect: Dialect | None = None) -> str | None:
        """Why `statement` cannot be this tool's on `dialect`, or else on any, if it cannot."""
        raise NotImplementedError

    def fault_on(self, dialect: Dialect, statement: str | None = None) -> str | None:
        """Why it cannot run there, with `statement` in place of its own.

        What is written for no dialect in particular loads if it suits any of them.
        """
        key = (dialect, statement)
        if key not in self._faults:
            self._faults[key] = self._find_fault(dialect, statement)
        return self._faults[key]

    def _find_fault(self, dialect: Dialect, statement: str | None) -> str | None:
        fault = self.statement_fault(statement or self.statement(dialect), dialect)
        if fault is None:
            return None
        return f"the statement set for it {fault}" if statement else f"its statement {fault}"

    @cached_property
    def _faults(self) -> dict[tuple[Dialect, str | None], str | None]:
        return {}


def days_from_today(bind: str) -> int | None:
    """-30 for `today_minus_30_ymd`. `None` for a bind that is no such day."""
    match = _DAY_BIND.fullmatch(bind)
    if match is None:
        return None
    days = int(match["days"] or 0)
    return -days if match["sign"] == "minus" else days


def is_clock_bind(bind: str) -> bool:
    return bind in CLOCK_BINDS or days_from_today(bind) is not None


def in_dialect(variants: SqlByDialect, dialect: Dialect) -> str:
    return respell(variants.get(dialect) or variants["default"], dialect)


def each_variant(variants: SqlByDialect) -> Iterator[tuple[Dialect | None, str]]:
    for key, text in variants.items():
        yield None if key == "default" else key, text


def database_tools(tools: Iterable[LoadedTool]) -> list[LoadedTool[DatabaseDefinition]]:
    found = [tool for tool in tools if isinstance(tool.definition, DatabaseDefinition)]
    return cast(list[LoadedTool[DatabaseDefinition]], found)
