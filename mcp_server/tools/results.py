"""A tool's arguments on the way in, and its result on the way out."""

from collections.abc import Iterable, Mapping
from typing import Any

from shared.definitions.tool import ToolDefinition
from shared.wire import CallError, Choice, ErrorCode, Next


def own_arguments(
    definition: ToolDefinition, arguments: Mapping[str, Any], *, with_defaults: bool = False
) -> dict[str, Any]:
    """Without those that the server adds."""
    own = {}
    for name, schema in definition.arguments.items():
        if name in arguments or (with_defaults and "default" in schema):
            value = arguments.get(name, schema.get("default"))
            # JSON Schema counts 15.0 as an integer.
            own[name] = int(value) if schema.get("type") == "integer" else value
    return own


def declared_result(
    definition: ToolDefinition, values: Mapping[str, Any], max_info_level: int | None
) -> dict[str, Any]:
    """Only the declared fields leave, and of those only what the caller's level allows."""
    shown: dict[str, None] = {}

    def visible(value: Any) -> Any:
        if isinstance(value, list):
            return [visible(item) for item in value]
        if not isinstance(value, dict):
            return value
        names = [
            n for n in value if max_info_level is None or definition.level_of(n) <= max_info_level
        ]
        shown.update(dict.fromkeys(names))
        return {name: visible(value[name]) for name in names}

    declared = {name: values[name] for name in definition.outputs if name in values}
    result = {"outcome": values.get("outcome", "ok"), **visible(declared)}
    for key, texts in (("labels", definition.labels), ("units", definition.units)):
        if described := {name: texts[name] for name in shown if name in texts}:
            result[key] = described
    if "next" in values:
        result["next"] = {"tool": definition.name, "choices": [], **values["next"]}
    return result


def ask_to_choose(
    tool: str, argument: str, prompt: str, choices: Iterable[Choice]
) -> dict[str, Any]:
    step = Next(tool=tool, argument=argument, prompt=prompt, choices=tuple(choices))
    return {"outcome": "needs_input", "next": step.to_wire()}


def rate_limited(reason: str, wait_seconds: int) -> CallError:
    message = f"{reason} Try again in {wait_seconds} s."
    return CallError(ErrorCode.RATE_LIMITED, message, {"retryAfterSeconds": wait_seconds})
