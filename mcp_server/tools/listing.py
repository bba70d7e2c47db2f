"""What clients are told about a tool: its schemas and hints."""

from typing import Any, get_args

import mcp_types

from shared.definitions.http import Channel
from shared.definitions.tool import ToolDefinition
from shared.wire import (
    ACCEPTANCE,
    BRANCH_ARGUMENT,
    CONFIRMATION_ID,
    CORRELATION_ID,
    HINTS_KEY,
    IDEMPOTENCY_KEY,
    IDENTITY_ARGUMENTS,
    MARKDOWN,
    Outcome,
    ToolHints,
)


def _text(description: str, max_length: int = 128) -> dict[str, Any]:
    return {"type": "string", "minLength": 1, "maxLength": max_length, "description": description}


def _date(description: str) -> dict[str, Any]:
    return {"type": "string", "format": "date", "description": f"{description} (AAAA-MM-DD)."}


IDENTITY_SCHEMAS = {
    "tenantId": _text("Empresa. Só é necessária se a credencial atende mais de uma."),
    "userId": _text("Restringe a consulta ao que esta pessoa pode ver.", 256),
    "channel": _text("Canal em que userId está cadastrado, como whatsapp."),
    "traceId": _text("Rótulo seu para a chamada, devolvido no resultado."),
}
_CALLERS_OWN = (*IDENTITY_ARGUMENTS, CORRELATION_ID, IDEMPOTENCY_KEY, CONFIRMATION_ID, ACCEPTANCE)
"""The bridge keeps these from its model."""
_BRANCH = {BRANCH_ARGUMENT: _text("Código da filial. Omita se o usuário não citou nenhuma.")}
_PERIOD = {
    "targetDate": _date("Um único dia; sem nenhuma data, vale hoje"),
    "initialDate": _date("Primeiro dia do período"),
    "finalDate": _date("Último dia do período, incluído; se omitido, hoje"),
}
_JOURNEY = {
    CORRELATION_ID: _text("Identifica a jornada. O primeiro passo o devolve; repita-o nos outros."),
    "channel": {
        "enum": list(get_args(Channel)),
        "type": "string",
        "description": "Canal da jornada. Só um integrador o informa.",
    },
}
_KEY = {IDEMPOTENCY_KEY: _text("Chave sua. Repetir a chamada com ela não repete o efeito.")}
_CONFIRMATION = {
    CONFIRMATION_ID: _text("O id que veio com os termos. Só o envie depois que a pessoa aceitar."),
    ACCEPTANCE: {
        "type": "object",
        "description": "Só para integradores: a declaração de que o cliente aceitou os termos.",
    },
}


def describe_tool(definition: ToolDefinition, *, per_tenant: bool) -> mcp_types.Tool:
    added = _added_arguments(definition) if per_tenant else {}
    fields = {k: _optional(v) for k, v in definition.outputs.items()} or _report_fields(definition)
    step = definition.journey
    secrets = [
        k for k, v in definition.arguments.items() if isinstance(v, dict) and v.get("writeOnly")
    ]
    hints = ToolHints(
        chat=definition.chat,
        identity_arguments=(*(name for name in _CALLERS_OWN if name in added), *secrets),
        branch_argument=BRANCH_ARGUMENT if BRANCH_ARGUMENT in added else None,
        period_arguments=("initialDate", "finalDate") if "finalDate" in added else None,
        phone_argument=definition.phone_argument,
        cpf_argument=definition.cpf_argument,
        journey=step.name if step else None,
        starts_journey=bool(step and step.step == 1),
    )
    return mcp_types.Tool(
        name=definition.name,
        title=definition.title,
        description=definition.description,
        input_schema={
            **definition.input_schema,
            "properties": definition.arguments | added,
            "additionalProperties": False,
        },
        output_schema=None if definition.result == MARKDOWN else output_schema(**fields),
        annotations=mcp_types.ToolAnnotations.model_validate(definition.annotations.to_wire()),
        _meta={HINTS_KEY: hints.to_wire()},
    )


def output_schema(**properties: dict[str, Any]) -> dict[str, Any]:
    """A schema that admits every outcome, and errors too: some clients check those against it."""
    return {
        "type": "object",
        "properties": {
            "outcome": {"enum": list(get_args(Outcome))},
            "next": {"type": "object", "required": ["tool", "argument", "prompt"]},
            **properties,
        },
        "anyOf": [{"required": ["outcome"]}, {"required": ["code", "message"]}],
    }


def _added_arguments(definition: ToolDefinition) -> dict[str, Any]:
    if not definition.sql:
        takes_key = definition.http and definition.writes and not definition.idempotency.by
        return {
            **(_KEY if takes_key else {}),
            **(_CONFIRMATION if definition.confirm else {}),
            **(_JOURNEY if definition.journey else {}),
            "tenantId": IDENTITY_SCHEMAS["tenantId"],
        }
    branch, period = _BRANCH if definition.per_branch else {}, _PERIOD if definition.dated else {}
    return branch | period | IDENTITY_SCHEMAS


def _optional(schema: Any) -> Any:
    """Any field may be left out, for being above the caller's level."""
    if not isinstance(schema, dict):
        return schema
    parts = {key: value for key, value in schema.items() if key != "required"}
    if "properties" in parts:
        parts["properties"] = {k: _optional(v) for k, v in parts["properties"].items()}
    return parts | ({"items": _optional(parts["items"])} if "items" in parts else {})


def _report_fields(definition: ToolDefinition) -> dict[str, Any]:
    metrics = {name: {"type": ["number", "null"]} for name in definition.metrics}
    return {
        "metricas": {"type": "object", "properties": metrics},
        "labels": {"type": "object"},
        "units": {"type": "object"},
        "rows": {"type": "array", "items": {"type": "object"}},
        "truncated": {"type": "boolean"},
    }
