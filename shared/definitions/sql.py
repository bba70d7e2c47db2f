"""The definition of a SQL tool: its statement, and the columns that it gives."""

from functools import cached_property

from pydantic.alias_generators import to_snake

from shared.definitions.arguments import ArgumentChecker
from shared.definitions.database import (
    CLOCK_BINDS,
    DAY_SUFFIX,
    DatabaseDefinition,
    SqlByDialect,
    each_variant,
    in_dialect,
    is_clock_bind,
)
from shared.definitions.dialects import respell, why_not_read_only_on
from shared.definitions.restriction_binds import PREFIX, RestrictionBinds
from shared.definitions.statements import Dialect, binds_of
from shared.definitions.tool import FieldName, refuse_unknown
from shared.text.formats import is_percentage
from shared.text.words import did_you_mean

PATTERN_SUFFIX = "_pattern"
PADDED_SUFFIX = "_padded"
DATA_DATE = "dataDate"
"""An optional result column: the day that the figures describe."""

_BRANCH_BINDS = ("branch_id",)
_PERIOD_BINDS = ("period_start", "period_end")
_SCALARS = ("string", "integer", "number", "boolean")


class SqlDefinition(DatabaseDefinition):
    KEY = "sql"

    sql: SqlByDialect
    dated: bool = False
    metrics: tuple[FieldName, ...] = ()
    columns: tuple[FieldName, ...] = ()
    not_additive: tuple[str, ...] = ()

    @cached_property
    def field_names(self) -> list[str]:
        return [*self.metrics, *self.columns]

    @property
    def row_names(self) -> list[str]:
        return list(self.columns or self.metrics)

    @cached_property
    def result_columns(self) -> list[str]:
        return [*self.field_names, DATA_DATE]

    @cached_property
    def own_checker(self) -> ArgumentChecker:
        """Of its own arguments alone, as an edge agent is sent them."""
        return ArgumentChecker({**self.input_schema, "properties": self.arguments})

    @cached_property
    def restriction_names(self) -> list[str]:
        return self.restriction_binds(respell(self.sql["default"], None)).names

    @cached_property
    def padded_binds(self) -> dict[str, str]:
        """Each with the bind of its argument."""
        plain = {to_snake(name) + PADDED_SUFFIX: to_snake(name) for name in self.arguments}
        return {name: bind for name, bind in plain.items() if name not in self._argument_binds}

    def applies(self, name: str) -> bool:
        return name in self.restriction_names

    def restriction_binds(self, statement: str) -> RestrictionBinds:
        return RestrictionBinds(statement, arguments=self._argument_binds)

    def restrictions_dropped_by(self, statement: str) -> list[str]:
        binds = self.restriction_binds(statement)
        return [name for name in self.restriction_names if not binds.applies(name)]

    def statement(self, dialect: Dialect) -> str:
        return in_dialect(self.sql, dialect)

    def statement_fault(self, statement: str, dialect: Dialect | None = None) -> str | None:
        fault = why_not_read_only_on(statement, dialect)
        if fault:
            return fault
        statement = respell(statement, dialect)
        fault = self.restriction_binds(statement).fault()
        if fault:
            return fault
        binds = binds_of(statement)
        required = self._required_binds()
        known = [*required, *self._argument_binds, *CLOCK_BINDS]
        known += [PREFIX + name for name in self.restriction_names]
        known += self.padded_binds
        if self.dated:
            known += [name + DAY_SUFFIX for name in _PERIOD_BINDS]
        for name in binds:
            if name not in known and not is_clock_bind(name):
                return f"has the bind {name!r}, which is not declared. {did_you_mean(name, known)}"
        for name, flag in required.items():
            is_a_day = name in _PERIOD_BINDS and name + DAY_SUFFIX in binds
            if name not in binds and not is_a_day:
                return f"must filter by :{name}, unless `{flag}` is false"
        return None

    def is_additive(self, metric: str) -> bool:
        """Whether a total over branches is the sum of theirs."""
        return metric not in self.not_additive and not is_percentage(self.units.get(metric))

    def ignored_keys(self) -> list[str]:
        of_totals = [] if self.per_branch else self._written("not_additive")
        return self._written("output_schema", "result") + of_totals

    def is_reserved(self, argument: str) -> bool:
        is_a_bind = to_snake(argument) in (*_BRANCH_BINDS, *_PERIOD_BINDS, *CLOCK_BINDS)
        return is_a_bind or super().is_reserved(argument)

    def check_kind(self) -> None:
        for name, schema in self.arguments.items():
            if not isinstance(schema, dict) or schema.get("type") not in _SCALARS:
                raise ValueError(
                    f"inputSchema: {name!r} is bound, so its type is one of {_SCALARS}"
                )
        for dialect, statement in each_variant(self.sql):
            fault = self.statement_fault(statement, dialect)
            fault = fault or self._variant_fault(respell(statement, dialect))
            if fault:
                key = f"sql.{dialect}" if dialect else "sql"
                raise ValueError(f"{key}: {fault}")
        if not self.field_names:
            raise ValueError("metrics: name the statement's results here or in `columns`")
        refuse_unknown("notAdditive", self.not_additive, self.metrics)

    def _required_binds(self) -> dict[str, str]:
        """Each with the key that asks for it."""
        required: dict[str, str] = {}
        if self.per_branch:
            required |= dict.fromkeys(_BRANCH_BINDS, "perBranch")
        if self.dated:
            required |= dict.fromkeys(_PERIOD_BINDS, "dated")
        return required

    def _variant_fault(self, variant: str) -> str | None:
        dropped = self.restrictions_dropped_by(variant)
        if dropped:
            return f"must filter by :{PREFIX}{dropped[0]}, as the default statement does"
        return None

    @cached_property
    def _argument_binds(self) -> list[str]:
        binds = []
        for name in self.arguments:
            binds += [to_snake(name), to_snake(name) + PATTERN_SUFFIX]
        return binds
