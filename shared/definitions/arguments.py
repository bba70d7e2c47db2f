"""Checking a call's arguments against the tool's input schema."""

import math
from collections.abc import Iterator, Mapping
from itertools import islice
from typing import Any

import jsonschema_rs

from shared.models import field_path
from shared.text.spellings import respell
from shared.text.words import clean, did_you_mean
from shared.wire import CallError, ErrorCode

_MAX_FAULTS = 5


class ArgumentChecker:
    def __init__(self, schema: dict[str, Any]) -> None:
        self._names = list(schema["properties"])
        self._schema = schema
        # Masked, so that a complaint never repeats a CPF or a megabyte of text.
        self._validator = jsonschema_rs.validator_for(
            schema, validate_formats=True, mask="the value"
        )

    def read(self, arguments: Mapping[str, Any], *, max_depth: int) -> dict[str, Any]:
        """A client's arguments, in the schema's own types and checked."""
        respelt: dict[str, Any] = respell(dict(arguments), self._schema)
        self.check(respelt, max_depth=max_depth)
        return respelt

    def check(self, arguments: Mapping[str, Any], *, max_depth: int) -> None:
        faults = list(islice(self._faults(arguments, max_depth), _MAX_FAULTS))
        if faults:
            raise CallError(ErrorCode.INVALID_ARGUMENTS, " ".join(faults))

    def _faults(self, arguments: Mapping[str, Any], max_depth: int) -> Iterator[str]:
        sound = True
        for name, value in arguments.items():
            if name not in self._names:
                shown = clean(name[:64])
                yield f"Unknown argument {shown!r}. {did_you_mean(shown, self._names)}"
                sound = False
                continue
            reason = _why_unusable(value, max_depth - 1)
            if reason:
                yield f"Argument {name!r}: {reason}."
                sound = False
        if sound:
            for error in self._validator.iter_errors(dict(arguments)):
                where = field_path(error.instance_path)
                yield f"Argument {where!r}: {error.message}." if where else f"{error.message}."


def _why_unusable(value: Any, depth_left: int) -> str | None:
    """What a schema lets through but no database takes."""
    if isinstance(value, str):
        return None if clean(value) == value else "holds a NUL or a broken character"
    if isinstance(value, float):
        return None if math.isfinite(value) else "is not a finite number"
    if not isinstance(value, dict | list):
        return None
    if depth_left <= 0:
        return "is nested too deep"
    items = [*value, *value.values()] if isinstance(value, dict) else value
    for item in items:
        reason = _why_unusable(item, depth_left - 1)
        if reason:
            return reason
    return None
