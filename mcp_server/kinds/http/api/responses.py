"""From an API's response to the fields that the tool declares, and no others."""

from collections.abc import Mapping
from typing import Any

from mcp_server.kinds.http.api.connection import failed
from shared.definitions.http import HttpDefinition
from shared.models import field_path
from shared.text.templates import MISSING, fill
from shared.text.words import clean


def read_fields(definition: HttpDefinition, values: Mapping[str, Any]) -> dict[str, Any]:
    """`values` holds the `response`, beside whatever else a template may name."""
    by_own_name = {name: f"{{response.{name}}}" for name in definition.outputs}
    filled = fill(by_own_name | definition.http.result, values)
    fields: dict[str, Any] = _declared(filled, definition.output_schema)
    for error in definition.output_validator.iter_errors(fields):
        where = field_path(error.instance_path) or "its answer"
        raise failed(f"broke its contract at {where}: {error.message}")
    return fields


def _declared(value: Any, schema: Mapping[str, Any]) -> Any:
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, list):
        return [_declared(item, schema.get("items", {})) for item in value]
    if not isinstance(value, dict):
        return value
    fields = {}
    for name, part in schema.get("properties", {}).items():
        if name not in value:
            fields[name] = part.get("default", MISSING)
        # APIs send null for what they lack; it passes only where the schema expects it.
        elif value[name] is not None or "null" in part.get("type", "null"):
            fields[name] = _declared(value[name], part)
    return {name: field for name, field in fields.items() if field is not MISSING}
