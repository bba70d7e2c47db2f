"""What a person's restrictions may be, however they are entered."""

from collections.abc import Iterable
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from shared.definitions.tool import FieldName, ToolDefinition
from shared.wire import Restrictions

MAX_KEYS = 1000
"""Oracle refuses a longer list after `IN`."""
MAX_KEY_LENGTH = 200


def _check_keys(keys: tuple[str, ...]) -> tuple[str, ...]:
    distinct = tuple(dict.fromkeys(keys))
    if len(distinct) > MAX_KEYS:
        raise ValueError(f"has over {MAX_KEYS} keys; restrict by something wider, such as a region")
    if not all(key.isprintable() for key in distinct):
        raise ValueError("a key holds a tab, a line break or another invisible character")
    return distinct


_Key = Annotated[str, StringConstraints(min_length=1, max_length=MAX_KEY_LENGTH)]
WrittenRestrictions = dict[FieldName, Annotated[tuple[_Key, ...], AfterValidator(_check_keys)]]


def is_known(name: str, tools: Iterable[ToolDefinition]) -> bool:
    """Whether any tool would be left to a person with a restriction of this name."""
    return any(tool.respects({name: ()}) for tool in tools)


def lifted(before: Restrictions, after: Restrictions) -> list[str]:
    return sorted(before.keys() - after.keys())
