"""A tool's arguments as an operator types them, in `guarita tools test` or the panel's tester."""

from collections.abc import Mapping
from typing import Any

from pydantic_core import from_json


def read_argument(text: str, schema: Mapping[str, Any]) -> object:
    if schema.get("type", "string") == "string":
        return text
    if listed_names(schema) and not text.lstrip().startswith("["):
        return text.replace(",", " ").split()
    try:
        return from_json(text)
    except ValueError:
        # What is not JSON stays text, and the gate names the argument.
        return text


def listed_names(schema: Mapping[str, Any]) -> list[str]:
    """The choices of an argument that is a list of names, which may be typed as `a,b`."""
    items = schema.get("items")
    choices = items.get("enum", []) if isinstance(items, dict) else []
    are_names = all(isinstance(each, str) and each.isidentifier() for each in choices)
    return list(choices) if are_names else []
