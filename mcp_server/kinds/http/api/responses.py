"""From an API's response to the fields that the tool declares, and no others."""

from collections.abc import Mapping
from typing import Any

import jsonschema_rs

from mcp_server.kinds.http.api.connection import failed
from shared.definitions.tool import ToolDefinition
from shared.models import field_path
from shared.text.templates import MISSING, fill
from shared.text.words import clean


class ResponseReader:
    def __init__(self, definition: ToolDefinition) -> None:
        own_names = {name: f"{{response.{name}}}" for name in definition.outputs}
        self._template = own_names | (definition.http.result if definition.http else {})
        self._schema = definition.output_schema
        self._validator = jsonschema_rs.validator_for(self._schema, mask="the value")

    def read(self, values: Mapping[str, Any]) -> dict[str, Any]:
        """`values` holds the `response`, beside whatever else a template may name."""
        fields: dict[str, Any] = _declared(fill(self._template, values), self._schema)
        for error in self._validator.iter_errors(fields):
            where = field_path(error.instance_path) or "its answer"
            raise failed(f"broke its contract at {where}: {error.message}")
        return fields


def _declared(value: Any, schema: Mapping[str, Any]) -> Any:
    if isinstance(value, list):
        return [_declared(item, schema.get("items", {})) for item in value]
    if not isinstance(value, dict):
        return clean(value) if isinstance(value, str) else value
    fields = {
        name: _declared(value[name], part) if name in value else part.get("default", MISSING)
        for name, part in schema.get("properties", {}).items()
        # APIs send null for what they lack; it passes only where the schema expects it.
        if value.get(name, MISSING) is not None or "null" in part.get("type", "null")
    }
    return {name: field for name, field in fields.items() if field is not MISSING}
