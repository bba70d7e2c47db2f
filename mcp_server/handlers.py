"""Running a Python tool: a function in its pack, which takes the arguments by name."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from shared.definitions import ToolDefinition

Handler = Callable[..., dict[str, Any] | Awaitable[dict[str, Any]]]


def ask_for(argument: str, prompt: str) -> dict[str, Any]:
    """The part of a result that asks the user for `argument`, to call the same tool again."""
    return {"outcome": "needs_input", "next": {"argument": argument, "prompt": prompt}}


async def run_handler(
    handler: Handler,
    definition: ToolDefinition,
    arguments: Mapping[str, Any],
    max_info_level: int | None,
) -> dict[str, Any]:
    """Only the declared fields leave, and of those only what the caller's level allows."""
    # JSON Schema counts 15.0 as an integer.
    whole = {
        name for name, schema in definition.arguments.items() if schema.get("type") == "integer"
    }
    returned = handler(**{k: int(v) if k in whole else v for k, v in arguments.items()})
    values = await returned if inspect.isawaitable(returned) else returned
    shown = [
        name
        for name in definition.outputs
        if name in values
        and (max_info_level is None or definition.level_of(name) <= max_info_level)
    ]
    result = {"outcome": values.get("outcome", "ok"), **{name: values[name] for name in shown}}
    for key, texts in (("labels", definition.labels), ("units", definition.units)):
        if described := {name: texts[name] for name in shown if name in texts}:
            result[key] = described
    if "next" in values:
        result["next"] = {"tool": definition.name, "choices": [], **values["next"]}
    return result
