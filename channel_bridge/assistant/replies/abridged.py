"""A large result made small enough for a model or a trace."""

import json
from itertools import islice
from typing import Any, NamedTuple

from channel_bridge.language.cuts import cut

_MOST_KEYS = 100
_MOST_MEASURED = 5000


class _Limits(NamedTuple):
    characters: int
    items: int


# Long texts give way first, and then rows.
_EVER_TIGHTER = (
    _Limits(characters=12_000, items=200),
    _Limits(characters=2000, items=40),
    _Limits(characters=300, items=40),
    _Limits(characters=300, items=10),
    _Limits(characters=100, items=2),
)


def abridge(wire: dict[str, Any], *, max_characters: int) -> dict[str, Any]:
    """Unchanged if its JSON fits. Otherwise it says `truncated`."""
    # Measuring a spreadsheet's rows would take megabytes.
    is_huge = any(isinstance(each, list) and len(each) > _MOST_MEASURED for each in wire.values())
    if not is_huge and _size(wire) <= max_characters:
        return wire
    for limits in _EVER_TIGHTER:
        shorter = {key: _within(value, limits) for key, value in wire.items()}
        shorter["truncated"] = True
        if _size(shorter) <= max_characters:
            return shorter
    return {"outcome": wire["outcome"], "truncated": True}


def _within(value: Any, limits: _Limits) -> Any:
    if isinstance(value, str):
        return cut(value, limits.characters)
    if isinstance(value, list):
        return [_within(item, limits) for item in value[: limits.items]]
    if isinstance(value, dict):
        return {key: _within(value[key], limits) for key in islice(value, _MOST_KEYS)}
    return value


def _size(wire: dict[str, Any]) -> int:
    return len(json.dumps(wire, ensure_ascii=False, separators=(",", ":")))
