"""The `{slot}` templates of definition files.

A slot is a dotted path, then perhaps a unit and its decimals: `{item.cost:BRL:4}`.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any, Final

from shared.text.formats import format_value

MISSING: Final[Any] = object()

_SLOT = re.compile(r"\{(?P<path>[A-Za-z_][\w.]*)(?::(?P<unit>[\w%]+)(?::(?P<decimals>\d))?)?\}")


def slots(template: Any) -> Iterator[str]:
    for text in _texts(template):
        yield from (slot["path"] for slot in _SLOT.finditer(text))


def lone_slots(template: Any) -> Iterator[str]:
    """Those that are a whole value, and so keep their type."""
    for text in _texts(template):
        lone = _SLOT.fullmatch(text)
        if lone and not lone["unit"]:
            yield lone["path"]


def _texts(template: Any) -> Iterator[str]:
    if isinstance(template, str):
        yield template
    elif isinstance(template, dict):
        yield from _texts(list(template.values()))
    elif isinstance(template, list):
        for part in template:
            yield from _texts(part)


def look_up(values: Any, path: str) -> Any:
    for key in path.split("."):
        if isinstance(values, list):
            values = {str(index): item for index, item in enumerate(values)}
        values = values.get(key, MISSING) if isinstance(values, Mapping) else MISSING
    return values


def fill(template: Any, values: Mapping[str, Any], escape: Callable[[str], str] = str) -> Any:
    """A lone slot keeps its value's type. A field with a slot that has no value is left out.

    Values are never read as templates themselves.
    """
    if isinstance(template, dict):
        filled = {key: fill(part, values) for key, part in template.items()}
        return {key: value for key, value in filled.items() if value is not MISSING}
    if isinstance(template, list):
        items = [fill(part, values) for part in template]
        return [item for item in items if item is not MISSING]
    if not isinstance(template, str):
        return template
    lone = _SLOT.fullmatch(template)
    if lone and not lone["unit"]:
        return look_up(values, lone["path"])
    if any(look_up(values, path) in (MISSING, None) for path in slots(template)):
        return MISSING

    def text_of(slot: re.Match[str]) -> str:
        return escape(_as_text(look_up(values, slot["path"]), slot))

    return _SLOT.sub(text_of, template)


def _as_text(value: Any, slot: re.Match[str]) -> str:
    if slot["unit"]:
        decimals = int(slot["decimals"]) if slot["decimals"] else None
        return format_value(value, slot["unit"], decimals=decimals)
    return str(value).lower() if isinstance(value, bool) else str(value)
