"""The other ways in which clients spell an argument, where what they mean is certain."""

import json
import re
from contextlib import suppress
from typing import Any

_TYPES: dict[str, type | tuple[type, ...]] = {
    "null": type(None),
    "boolean": bool,
    "integer": int,
    "number": (int, float),
    "string": str,
    "array": list,
    "object": dict,
}
_WHOLE = re.compile(r"(-?[0-9]{1,30})(?:\.00?)?")
_FRACTION = re.compile(r"-?[0-9]{1,15}\.[0-9]{1,15}")
# In Brazil 1.500 is fifteen hundred.
_MAY_BE_THOUSANDS = re.compile(r"-?[1-9][0-9]{0,2}\.[0-9]{3}")
_BOOLEANS = {"true": True, "false": False}
# Past this, the client's own JSON may already have rounded the number.
_LARGEST_EXACT = 2**53


def respell(value: Any, schema: Any) -> Any:
    """`value` in the schema's own types. What is not certain stays as it is, to be refused."""
    if not isinstance(schema, dict):
        return value
    types = _types_of(schema)
    if types and not any(_is_of_type(value, name) for name in types):
        value = _converted(value, types)
    if isinstance(value, dict) and isinstance(schema.get("properties"), dict):
        return _respelt_object(value, schema)
    if isinstance(value, list) and "items" in schema:
        return [respell(item, schema["items"]) for item in value]
    return value


def _respelt_object(given: dict[str, Any], schema: dict[str, Any]) -> dict[str, Any]:
    respelt = {}
    for name, value in given.items():
        part = schema["properties"].get(name)
        is_optional = isinstance(part, dict) and name not in schema.get("required", ())
        # Some clients must send every argument, and so send null for those that they leave out.
        if value is None and is_optional and "null" not in _types_of(part):
            continue
        respelt[name] = respell(value, part)
    return respelt


def _types_of(schema: dict[str, Any]) -> list[str]:
    declared = schema.get("type")
    if declared:
        return [declared] if isinstance(declared, str) else list(declared)
    options = schema.get("enum", ())
    return [name for name in _TYPES if any(_is_of_type(option, name) for option in options)]


def _is_of_type(value: Any, name: str) -> bool:
    if isinstance(value, bool):
        return name == "boolean"
    if name == "integer" and isinstance(value, float):
        return value.is_integer()
    return isinstance(value, _TYPES[name])


def _converted(value: Any, types: list[str]) -> Any:
    if isinstance(value, str):
        return _from_text(value, types)
    if "string" in types and _is_of_type(value, "integer") and abs(value) <= _LARGEST_EXACT:
        return str(int(value))
    if "array" in types and value is not None:
        return [value]
    return value


def _from_text(text: str, types: list[str]) -> Any:
    trimmed = text.strip()
    whole = _WHOLE.fullmatch(trimmed)
    if whole and ("integer" in types or "number" in types):
        return int(whole[1])
    is_fraction = _FRACTION.fullmatch(trimmed) and not _MAY_BE_THOUSANDS.fullmatch(trimmed)
    if is_fraction and "number" in types:
        return float(trimmed)
    if trimmed.lower() in _BOOLEANS and "boolean" in types:
        return _BOOLEANS[trimmed.lower()]
    if trimmed.startswith(("{", "[")) and ("object" in types or "array" in types):
        with suppress(ValueError, RecursionError):
            return json.loads(trimmed)
    # With a comma or a quote in it, it may be one item or several.
    elif "array" in types and trimmed and not re.search(r"""[,;"\n]""", trimmed):
        return [text]
    return text
