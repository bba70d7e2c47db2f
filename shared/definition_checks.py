"""The rules that a definition file's fields must keep with each other."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

import jsonschema_rs
from pydantic.alias_generators import to_camel, to_snake

from shared.action_definitions import SLOT_ROOTS
from shared.models import field_path
from shared.templates import slots
from shared.text import did_you_mean
from shared.wire import (
    ACCEPTANCE,
    CONFIRMATION_ID,
    CORRELATION_ID,
    IDEMPOTENCY_KEY,
    IDENTITY_ARGUMENTS,
    PERIOD_ARGUMENTS,
)

if TYPE_CHECKING:
    from shared.definitions import ToolDefinition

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
