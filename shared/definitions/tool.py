"""A tool's definition file."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Annotated, Any, Literal, Self

import jsonschema_rs
from pydantic import BeforeValidator, Field, StringConstraints, field_validator, model_validator
from pydantic.alias_generators import to_camel, to_snake

from shared.definitions.http import SLOT_ROOTS, HttpRequest, Idempotency, Step
from shared.definitions.statements import Dialect, binds_of, why_not_read_only
from shared.fields import Slug
from shared.models import FileModel, field_path
from shared.text.formats import MONEY
from shared.text.templates import slots
from shared.text.words import did_you_mean
from shared.wire import (
    ACCEPTANCE,
    CONFIRMATION_ID,
    CORRELATION_ID,
    IDEMPOTENCY_KEY,
    IDENTITY_ARGUMENTS,
    MARKDOWN,
    PERIOD_ARGUMENTS,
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


_RESERVED_BINDS = {"branch_id", "period_start", "period_end", "local_now", "today_start"}
_RESERVED = (*IDENTITY_ARGUMENTS, *PERIOD_ARGUMENTS)
_RESERVED_FOR_HTTP = (
    *("tenantId", CORRELATION_ID, IDEMPOTENCY_KEY, CONFIRMATION_ID, ACCEPTANCE),
    *SLOT_ROOTS,
)
_ONLY_FOR_HTTP = ("journey", "idempotency", "confirm", "phone_argument")
_SCALARS = ("string", "integer", "number", "boolean")
_UNPORTABLE = ("anyOf", "oneOf", "allOf", "not", "if")


def check_definition(tool: ToolDefinition) -> None:
    """Raises `ValueError`, naming the field."""
    for check in (_check_kind, _check_http, _check_sql, _check_fields):
        check(tool)


def _check_kind(tool: ToolDefinition) -> None:
    if [bool(tool.sql), bool(tool.http), bool(tool.python)].count(True) != 1:
        raise ValueError("sql: a tool has one of `sql`, `http` and `python`")
    for field in _ONLY_FOR_HTTP:
        if field in tool.model_fields_set and not tool.http:
            raise ValueError(f"{to_camel(field)}: only a tool with `http` can have it")
    for name in tool.arguments:
        reserved = name in (_RESERVED_FOR_HTTP if tool.http else _RESERVED)
        if reserved or (tool.sql and to_snake(name) in _RESERVED_BINDS):
            raise ValueError(f"inputSchema: the argument {name!r} is the server's; leave it out")


def _check_http(tool: ToolDefinition) -> None:
    if not tool.http:
        return
    # Whether it is repeated, and who may call it, both turn on this.
    if tool.http.method != "GET" and "read_only_hint" not in tool.annotations.model_fields_set:
        raise ValueError(f"annotations: a {tool.http.method} must say `readOnlyHint`")
    if tool.confirm and not tool.writes:
        raise ValueError("confirm: only a tool with `readOnlyHint: false` can have it")
    step, arguments = tool.journey, list(tool.arguments)
    templates = [
        tool.http.path,
        tool.http.query,
        tool.http.body,
        tool.http.result,
        tool.confirm,
    ]
    used = [path.partition(".")[0] for path in slots([*templates, step and step.keeps])]
    _refuse_unknown("http", used, [*arguments, *SLOT_ROOTS, IDEMPOTENCY_KEY])
    _refuse_unknown("http.result", list(tool.http.result), list(tool.outputs))
    _refuse_unknown("idempotency.by", list(tool.idempotency.by), arguments)
    if step:
        required = tool.input_schema.get("required", [])
        _refuse_unknown("journey.carries", list(step.carries), required)
        _refuse_unknown("journey.ask", [step.ask.argument] if step.ask else [], required)
        _refuse_unknown("journey.when", list(step.when), list(tool.outputs))
        if not step.token_minutes:
            _refuse_unknown("journey.gives", [step.gives], list(step.keeps))


def _check_sql(tool: ToolDefinition) -> None:
    if not tool.sql:
        return
    if "default" not in tool.sql:
        raise ValueError("sql: needs a `default` statement beside those for dialects")
    for name, schema in tool.arguments.items():
        if not isinstance(schema, dict) or schema.get("type") not in _SCALARS:
            raise ValueError(f"inputSchema: {name!r} is bound, so its type is one of {_SCALARS}")
    for dialect, statement in tool.sql.items():
        if fault := tool.statement_fault(statement):
            raise ValueError(f"sql{'' if dialect == 'default' else '.' + dialect}: {fault}")


def _check_fields(tool: ToolDefinition) -> None:
    fields = [*tool.metrics, *tool.columns] if tool.sql else tool.output_fields
    if not fields and not tool.sql:
        raise ValueError("outputSchema: name the tool's results under `properties`")
    if not fields:
        raise ValueError("metrics: name the statement's results here or in `columns`")
    _refuse_unknown("labels", list(tool.labels), fields)
    _refuse_unknown("units", list(tool.units), fields)
    # A misspelt name here would leave a figure open to every level.
    _refuse_unknown("infoLevels", list(tool.info_levels), fields)
    _refuse_unknown("notAdditive", list(tool.not_additive), list(tool.metrics))
    _refuse_unknown("chat.arguments", list(tool.chat.arguments), list(tool.arguments))
    for part in tool.chat.row:
        _refuse_unknown("chat.row", list(slots(part)), list(tool.columns) or fields)
    for pattern in tool.chat.patterns:
        _refuse_unknown("chat.patterns", list(slots(pattern)), list(tool.chat.arguments))
    _refuse_unknown("chat.reply", list(slots(tool.chat.reply)), list(tool.outputs))
    for field in ("phone_argument", "cpf_argument"):
        named = [name for name in [getattr(tool, field)] if name]
        _refuse_unknown(to_camel(field), named, tool.input_schema.get("required", []))


def check_portable(schema: dict[str, Any]) -> None:
    """Real clients flatten combinators, turn referenced objects into text, or drop the tool."""
    text = json.dumps(schema)
    found = [key for key in _UNPORTABLE if key in schema]
    if found := found + [
        key for key in ("$ref", "$dynamicRef", "x-mcp-header") if f'"{key}":' in text
    ]:
        raise ValueError(
            f"MCP clients mishandle `{found[0]}` here; write the schema out without it"
        )
    try:
        jsonschema_rs.validator_for(schema)
    except jsonschema_rs.ValidationError as error:
        raise ValueError(f"{field_path(error.instance_path)}: {error.message}") from error
    _refuse_unknown("required", schema.get("required", []), list(schema.get("properties", {})))


def _refuse_unknown(field: str, names: list[str], known: list[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{field}: {name!r} is not declared. {did_you_mean(name, known)}")
