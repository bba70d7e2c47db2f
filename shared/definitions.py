"""A tool's definition file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator
from pydantic.alias_generators import to_snake

from shared.action_definitions import HttpRequest, Idempotency, Step
from shared.definition_checks import check_definition, check_portable
from shared.fields import Slug
from shared.models import FileModel
from shared.sql.checks import why_not_read_only
from shared.sql.statements import Dialect, binds_of
from shared.text import did_you_mean
from shared.wire import (
    MARKDOWN,
    MONEY,
    ChatHints,
)

# Clients prefix a tool's name and drop or rewrite it past 64 characters or outside ASCII.
ToolName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z0-9_]*$", max_length=40)]
FieldName = Annotated[str, StringConstraints(pattern=r"^[A-Za-z][A-Za-z0-9_]*$", max_length=64)]

PATTERN_SUFFIX = "_pattern"
DATA_DATE = "dataDate"
"""An optional result column: the day that the figures describe."""

_MONEY_LEVEL = 2


class Annotations(FileModel):
    read_only_hint: bool = True
    destructive_hint: bool = False
    idempotent_hint: bool = True
    open_world_hint: bool = False


Statements = Annotated[
    dict[Dialect | Literal["default"], str],
    BeforeValidator(
        lambda sql: {"default": sql} if isinstance(sql, str) else sql,
        json_schema_input_type=str | dict[Dialect | Literal["default"], str],
    ),
]


@dataclass(frozen=True, slots=True)
class Layout:
    """The part of a SQL tool's result that is open at one info level."""

    metrics: tuple[str, ...]
    columns: tuple[str, ...]
    labels: dict[str, str]
    units: dict[str, str]


class ToolDefinition(FileModel):
    name: ToolName
    operation: ToolName
    """What overrides and edge agents know the statement by. Defaults to the name."""
    title: str
    # Claude Code cuts a longer one.
    description: str = Field(max_length=4000)
    active: bool = True

    scope: Slug
    info_level: int = Field(default=1, ge=1)
    guests: bool = False
    annotations: Annotations = Annotations()

    input_schema: dict[str, Any] = Field(default_factory=lambda: {"type": "object"})
    per_branch: bool = True
    dated: bool = False

    http: HttpRequest | None = None
    journey: Step | None = None
    idempotency: Idempotency = Idempotency()
    confirm: str | None = None
    """The terms that the user must accept first."""
    phone_argument: str | None = None
    cpf_argument: str | None = None

    python: Annotated[str, StringConstraints(pattern=r"^\w+:\w+$")] | None = None
    result: Literal["structured", "markdown"] = "structured"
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
        """The fields that a Python or HTTP tool's result may have."""
        if self.result == MARKDOWN:
            return {MARKDOWN: {"type": "string"}}
        return dict(self.output_schema.get("properties", {}))

    @cached_property
    def output_fields(self) -> list[str]:
        """Their names at any depth."""
        return list(_names_in({"properties": self.outputs}))

    @property
    def writes(self) -> bool:
        return not self.annotations.read_only_hint

    def level_of(self, field: str) -> int:
        return self.info_levels.get(field, _MONEY_LEVEL if self.units.get(field) == MONEY else 1)

    def statement(self, dialect: Dialect) -> str:
        return self.sql.get(dialect) or self.sql["default"]

    @cached_property
    def result_columns(self) -> list[str]:
        return [*self.metrics, *self.columns, DATA_DATE]

    @cached_property
    def layout_at(self) -> Callable[[int | None], Layout]:
        """From the highest info level that a caller sees. `None` is every level."""

        def layout(top: int | None) -> Layout:
            metrics, columns = (
                tuple(name for name in names if top is None or self.level_of(name) <= top)
                for names in (self.metrics, self.columns)
            )
            labels = {name: self.labels.get(name, name) for name in metrics + columns}
            units = {name: self.units[name] for name in labels if name in self.units}
            return Layout(metrics, columns, labels, units)

        return cache(layout)

    def statement_fault(self, statement: str) -> str | None:
        """Why `statement` cannot be this tool's, if it cannot."""
        if fault := why_not_read_only(statement):
            return fault
        required = ["branch_id"] * self.per_branch + ["period_start", "period_end"] * self.dated
        own = [to_snake(name) + end for name in self.arguments for end in ("", PATTERN_SUFFIX)]
        known, binds = [*required, *own, "local_now", "today_start"], binds_of(statement)
        if unknown := [name for name in binds if name not in known]:
            hint = did_you_mean(unknown[0], known)
            return f"has the bind {unknown[0]!r}, which is not declared. {hint}"
        if unused := [name for name in required if name not in binds]:
            flag = "perBranch" if unused[0] == "branch_id" else "dated"
            return f"must filter by :{unused[0]}, unless `{flag}` is false"
        return None

    @model_validator(mode="before")
    @classmethod
    def _name_the_operation(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("operation"):
            return {**data, "operation": data.get("name")}
        return data

    @field_validator("input_schema")
    @classmethod
    def _check_schema(cls, schema: dict[str, Any]) -> dict[str, Any]:
        # One schema of another type makes clients drop the whole list of tools.
        if schema.get("type") != "object" or not isinstance(schema.get("properties", {}), dict):
            raise ValueError("must have `type: object`, and its arguments under `properties`")
        for name in schema.get("properties", {}):
            if not re.fullmatch(r"[A-Za-z][A-Za-z0-9_]{0,63}", str(name)):
                raise ValueError(
                    f"the argument {name!r} may hold only up to 64 ASCII letters, digits and _"
                )
        check_portable(schema)
        return schema

    @field_validator("output_schema")
    @classmethod
    def _check_output(cls, schema: dict[str, Any]) -> dict[str, Any]:
        check_portable(schema)
        return schema

    @model_validator(mode="after")
    def _check_together(self) -> Self:
        check_definition(self)
        return self


def _names_in(schema: Any) -> Iterator[str]:
    if isinstance(schema, dict):
        yield from _names_in(schema.get("items"))
        for name, part in schema.get("properties", {}).items():
            yield name
            yield from _names_in(part)
