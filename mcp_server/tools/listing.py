"""What clients are told about a tool: its schemas and hints."""

from typing import Any, get_args

import mcp_types

from mcp_server.tools.packs import Pack
from mcp_server.tools.tool import Schemas, Signature
from shared.definitions.tool import ToolDefinition
from shared.wire import (
    ACCEPTANCE,
    ALREADY_DONE,
    ANOTHER,
    BRANCH_ARGUMENT,
    CONFIRMATION_ID,
    CORRELATION_ID,
    ENVELOPE_ONLY,
    HINTS_KEY,
    IDEMPOTENCY_KEY,
    IDENTITY_ARGUMENTS,
    MARKDOWN,
    OWN_FIELDS,
    Outcome,
    ToolHints,
    Vocabulary,
)


def text_argument(description: str, max_length: int = 128) -> dict[str, Any]:
    return {"type": "string", "minLength": 1, "maxLength": max_length, "description": description}


def _date_argument(description: str) -> dict[str, Any]:
    return {"type": "string", "format": "date", "description": f"{description} (AAAA-MM-DD)."}


IDENTITY_SCHEMAS = {
    "tenantId": text_argument("Empresa. Só é necessária se a credencial atende mais de uma."),
    "userId": text_argument("Restringe a consulta ao que esta pessoa pode ver.", 256),
    "channel": text_argument("Canal em que userId está cadastrado, como whatsapp."),
    "traceId": text_argument("Rótulo seu para a chamada, devolvido no resultado."),
}
_BRANCH_SCHEMAS = {
    "one": text_argument("Código da filial. Omita se o usuário não citou nenhuma."),
    "total": text_argument(
        'Código da filial, ou "*" para todas as do usuário. Omita se ele não citou nenhuma.'
    ),
}
PERIOD_SCHEMAS = {
    "targetDate": _date_argument("Um único dia; sem nenhuma data, vale hoje"),
    "initialDate": _date_argument("Primeiro dia do período"),
    "finalDate": _date_argument("Último dia do período, incluído; se omitido, hoje"),
}

_CALLERS_OWN = (
    *IDENTITY_ARGUMENTS,
    CORRELATION_ID,
    IDEMPOTENCY_KEY,
    CONFIRMATION_ID,
    ACCEPTANCE,
    ANOTHER,
)
"""The bridge keeps these from its model."""

_SOMETIMES_OURS = {
    "labels": "object",
    "units": "object",
    "decimals": "object",
    "message": "string",
    "terms": "string",
    "reasonCode": "string",
    CONFIRMATION_ID: "string",
    CORRELATION_ID: "string",
    ALREADY_DONE: "boolean",
    "code": "string",
    "retryAfterSeconds": "integer",
}
"""The type of each name that only some results and errors use, and a tool may use as well."""
_NO_CONSTRAINTS = {"type", "title", "description", "default"}


def describe_tool(definition: ToolDefinition, signature: Signature, pack: Pack) -> mcp_types.Tool:
    added = _added_arguments(definition, signature)
    input_schema = {
        **definition.input_schema,
        "properties": definition.arguments | added,
        "additionalProperties": False,
    }
    if signature.branches and BRANCH_ARGUMENT in definition.required_arguments:
        # The gate fills it in, or asks for it.
        required = definition.required_arguments
        input_schema["required"] = [name for name in required if name != BRANCH_ARGUMENT]
    is_markdown = definition.result == MARKDOWN
    return mcp_types.Tool(
        name=definition.name,
        title=definition.title,
        description=definition.description,
        input_schema=input_schema,
        output_schema=None if is_markdown else output_schema(signature.result_fields),
        annotations=mcp_types.ToolAnnotations.model_validate(definition.annotations.to_wire()),
        _meta={HINTS_KEY: _hints(definition, signature, pack, added).to_wire()},
    )


def output_schema(fields: Schemas) -> dict[str, Any]:
    """A schema that admits every outcome, and errors too: some clients check those against it."""
    return {
        "type": "object",
        "properties": {
            "outcome": {"enum": list(get_args(Outcome))},
            "next": {"type": "object", "required": ["tool", "argument", "prompt"]},
            **fields,
        },
        "anyOf": [{"required": ["outcome"]}, {"required": ["code", "message"]}],
    }


def declared_fields(definition: ToolDefinition) -> Schemas:
    """The file's `outputSchema`, with each field where `Result.to_wire` may put it."""
    beside = {}
    displaced = {}
    for name, declared in definition.outputs.items():
        schema = _optional(declared)
        if name in ENVELOPE_ONLY:
            displaced[name] = schema
        elif name in _SOMETIMES_OURS:
            beside[name] = _or_type(schema, _SOMETIMES_OURS[name])
        else:
            beside[name] = schema
    if displaced:
        beside[OWN_FIELDS] = {"type": "object", "properties": displaced}
    return beside


def _added_arguments(definition: ToolDefinition, signature: Signature) -> dict[str, Any]:
    added = dict(signature.added_arguments)
    if signature.branches and BRANCH_ARGUMENT not in definition.arguments:
        added[BRANCH_ARGUMENT] = _BRANCH_SCHEMAS[signature.branches]
    if signature.dated:
        added |= PERIOD_SCHEMAS
    return added | {name: IDENTITY_SCHEMAS[name] for name in signature.narrowed_by}


def _hints(
    definition: ToolDefinition, signature: Signature, pack: Pack, added: Schemas
) -> ToolHints:
    callers_own = [name for name in _CALLERS_OWN if name in added]
    secrets = [name for name, schema in definition.arguments.items() if is_write_only(schema)]
    journey = signature.journey
    vocabularies = [words for words in (pack.vocabulary, definition.chat.vocabulary) if words]
    return ToolHints(
        chat=definition.chat,
        vocabulary=Vocabulary.joined(vocabularies) if vocabularies else None,
        alerts=definition.chat.alerts,
        identity_arguments=(*callers_own, *secrets),
        branch_argument=BRANCH_ARGUMENT if signature.branches else None,
        period_arguments=("initialDate", "finalDate") if "initialDate" in added else None,
        phone_argument=signature.phone_argument,
        cpf_argument=definition.cpf_argument,
        journey=journey.name if journey else None,
        starts_journey=journey is not None and journey.step == 1,
        repeat_words=journey.repeat_words if journey else None,
        dataset=signature.dataset,
        only_totals=signature.only_totals or None,
    )


def is_write_only(schema: Any) -> bool:
    return isinstance(schema, dict) and bool(schema.get("writeOnly"))


def _optional(schema: Any) -> Any:
    """Any field may be left out, for being above the caller's level."""
    if not isinstance(schema, dict):
        return schema
    parts = {key: value for key, value in schema.items() if key != "required"}
    if "properties" in parts:
        parts["properties"] = {name: _optional(part) for name, part in parts["properties"].items()}
    if "items" in parts:
        parts["items"] = _optional(parts["items"])
    return parts


def _or_type(schema: Any, type_: str) -> Any:
    """A schema that also admits any value of `type_`."""
    is_unconstrained = isinstance(schema, dict) and schema.keys() <= _NO_CONSTRAINTS
    if is_unconstrained and type_ in schema.get("type", type_):
        return schema
    return {"anyOf": [schema, {"type": type_}]}
