"""A tool's definition file."""

import re
import string
from functools import cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator
from pydantic.alias_generators import to_snake

from shared.models import FileModel
from shared.sql.statements import Dialect, binds_of
from shared.tenants import Slug
from shared.text import did_you_mean
from shared.wire import IDENTITY_ARGUMENTS, MONEY, PERIOD_ARGUMENTS, ChatHints

# Clients prefix a tool's name and drop or rewrite it past 64 characters or outside ASCII.
ToolName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]
FieldName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=64)]

PATTERN_SUFFIX = "_pattern"

_RESERVED_BINDS = {"branch_id", "period_start", "period_end", "local_now", "today_start"}
_MONEY_LEVEL = 2


class Annotations(FileModel):
    read_only_hint: bool = True
    destructive_hint: bool = False
    idempotent_hint: bool = True
    open_world_hint: bool = False


Statements = Annotated[
    dict[Dialect | Literal["default"], str],
    BeforeValidator(lambda sql: {"default": sql} if isinstance(sql, str) else sql),
]


class ToolDefinition(FileModel):
    name: ToolName
    operation: ToolName
    title: str
    description: str
    active: bool = True

    scope: Slug
    info_level: int = Field(default=1, ge=1)
    guests: bool = False
    annotations: Annotations = Annotations()

    input_schema: dict[str, Any] = Field(default_factory=lambda: {"type": "object"})
    per_branch: bool = True
    dated: bool = False

    python: Annotated[str, StringConstraints(pattern=r"^\w+:\w+$")] | None = None
    output_schema: dict[str, Any] = Field(default_factory=dict)

    sql: Statements = Field(default_factory=dict)
    metrics: tuple[FieldName, ...] = ()
    columns: tuple[FieldName, ...] = ()
    not_additive: tuple[str, ...] = ()
    labels: dict[str, str] = Field(default_factory=dict)
    units: dict[str, str] = Field(default_factory=dict)
    info_levels: dict[str, int] = Field(default_factory=dict)

    chat: ChatHints = ChatHints()

    @cached_property
    def arguments(self) -> dict[str, Any]:
        """The tool's own arguments, without those that the server adds."""
        return dict(self.input_schema.get("properties", {}))

    @cached_property
    def outputs(self) -> dict[str, Any]:
        """The fields that a Python tool's result may have."""
        return dict(self.output_schema.get("properties", {}))

    def level_of(self, field: str) -> int:
        return self.info_levels.get(field, _MONEY_LEVEL if self.units.get(field) == MONEY else 1)

    def statement(self, dialect: Dialect) -> str:
        return self.sql.get(dialect) or self.sql["default"]

    @field_validator("input_schema")
    @classmethod
    def _check_schema(cls, schema: dict[str, Any]) -> dict[str, Any]:
        # One schema of another type makes clients drop the whole list of tools.
        if schema.get("type") != "object" or not isinstance(schema.get("properties", {}), dict):
            raise ValueError("must have `type: object`, and its arguments under `properties`")
        for name in schema.get("properties", {}):
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]*", str(name)):
                raise ValueError(f"the argument {name!r} may hold only ASCII letters, digits and _")
            reserved = name in (*IDENTITY_ARGUMENTS, *PERIOD_ARGUMENTS)
            if reserved or to_snake(name) in _RESERVED_BINDS:
                raise ValueError(f"the argument {name!r} is the server's; leave it out")
        return schema

    @model_validator(mode="after")
    def _check_binds(self) -> Self:
        if bool(self.sql) == bool(self.python):
            raise ValueError("sql: a tool has either `sql` or `python`")
        if self.python:
            return self
        own = [to_snake(name) + end for name in self.arguments for end in ("", PATTERN_SUFFIX)]
        known = [*own, "local_now", "today_start"]
        known += ["branch_id"] * self.per_branch + ["period_start", "period_end"] * self.dated
        if "default" not in self.sql:
            raise ValueError("sql: needs a `default` statement beside those for dialects")
        for statement in self.sql.values():
            binds = binds_of(statement)
            _refuse_unknown("sql", binds, known)
            if self.per_branch and "branch_id" not in binds:
                raise ValueError("sql: must filter by :branch_id, unless `perBranch` is false")
        return self

    @model_validator(mode="after")
    def _check_fields(self) -> Self:
        fields = list(self.outputs) if self.python else [*self.metrics, *self.columns]
        if not fields and self.python:
            raise ValueError("outputSchema: name the function's results under `properties`")
        if not fields:
            raise ValueError("metrics: name the statement's results here or in `columns`")
        _refuse_unknown("labels", list(self.labels), fields)
        _refuse_unknown("units", list(self.units), fields)
        # A misspelt name here would leave a figure open to every level.
        _refuse_unknown("infoLevels", list(self.info_levels), fields)
        _refuse_unknown("notAdditive", list(self.not_additive), list(self.metrics))
        _refuse_unknown("chat.arguments", list(self.chat.arguments), list(self.arguments))
        for part in self.chat.row:
            _refuse_unknown("chat.row", _slots(part), list(self.columns))
        for pattern in self.chat.patterns:
            _refuse_unknown("chat.patterns", _slots(pattern), list(self.chat.arguments))
        _refuse_unknown("chat.reply", _slots(self.chat.reply or ""), list(self.outputs))
        return self


def _slots(template: str) -> list[str]:
    return [name for _, name, _, _ in string.Formatter().parse(template) if name is not None]


def _refuse_unknown(field: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{field}: {name!r} is not declared. {did_you_mean(name, known)}")
