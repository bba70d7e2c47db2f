"""What clients are told about a tool: its schemas and hints."""

from typing import Any, get_args

import mcp_types

from shared.definitions import MARKDOWN, ToolDefinition
from shared.wire import BRANCH_ARGUMENT, HINTS_KEY, IDENTITY_ARGUMENTS, Outcome, ToolHints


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
_BRANCH = {BRANCH_ARGUMENT: _text("Código da filial. Omita se o usuário não citou nenhuma.")}
_PERIOD = {
    "targetDate": _date("Um único dia; sem nenhuma data, vale hoje"),
    "initialDate": _date("Primeiro dia do período"),
    "finalDate": _date("Último dia do período, incluído; se omitido, hoje"),
}


def describe_tool(definition: ToolDefinition, *, per_tenant: bool) -> mcp_types.Tool:
    added = _added_arguments(definition) if per_tenant else {}
    fields = definition.outputs or _report_fields(definition)
    hints = ToolHints(
        chat=definition.chat,
        identity_arguments=tuple(name for name in IDENTITY_ARGUMENTS if name in added),
        branch_argument=BRANCH_ARGUMENT if BRANCH_ARGUMENT in added else None,
        period_arguments=("initialDate", "finalDate") if "finalDate" in added else None,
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
        return {"tenantId": IDENTITY_SCHEMAS["tenantId"]}
    branch, period = _BRANCH if definition.per_branch else {}, _PERIOD if definition.dated else {}
    return branch | period | IDENTITY_SCHEMAS


def _report_fields(definition: ToolDefinition) -> dict[str, Any]:
    metrics = {name: {"type": ["number", "null"]} for name in definition.metrics}
    return {
        "metricas": {"type": "object", "properties": metrics},
        "labels": {"type": "object"},
        "units": {"type": "object"},
        "rows": {"type": "array", "items": {"type": "object"}},
        "truncated": {"type": "boolean"},
    }
