"""What an alert watches in a result, and how to say it."""

import json
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from pydantic import Field

from shared.models import WireModel
from shared.subscriptions.wire import COMPARISONS, Condition
from shared.text.formats import format_limit, format_value
from shared.text.words import fold
from shared.wire import OWN_FIELDS

Wire = Mapping[str, Any]
"""A result as a client gets it."""
Value = bool | int | float | str | None

TOTAL = ""
"""The key of the one series of a watch that is not on rows."""

_PASSES: dict[str, Callable[[float, float], bool]] = {
    "lt": operator.lt,
    "lte": operator.le,
    "gt": operator.gt,
    "gte": operator.ge,
}
_COMPARED = {
    "lt": "abaixo de {}",
    "lte": "em {} ou menos",
    "gt": "acima de {}",
    "gte": "em {} ou mais",
}
_PLAIN_NUMBER = re.compile(r"-?[0-9]{1,18}(\.[0-9]{1,18})?")


class MissingFieldError(Exception):
    """The result lacks the field, as it does for someone whose info level was lowered."""


@dataclass(frozen=True)
class Sample:
    name: str
    """What to call its row."""
    value: Value
    """`None` is unknown."""


@dataclass(frozen=True)
class Observation:
    samples: dict[str, Sample]
    is_complete: bool = True
    """Whether a row that is not here is known not to meet the condition."""


class RowsWatched(WireModel):
    field: str
    """The result's list of rows."""
    keys: tuple[str, ...]
    """The fields that tell one row from another between checks."""
    names: tuple[str, ...]
    worst_first: bool = False
    """Those that meet the condition come first, so a cut list may still hold all of them."""


class Watch(WireModel):
    """A condition, settled against a result when its alert was made."""

    condition: Condition
    path: tuple[str, ...]
    """From the result, or from each row, to the value."""
    rows: RowsWatched | None = None
    label: str
    unit: str | None = None
    decimals: int | None = None
    words: dict[str, str] = Field(default_factory=dict)
    """How the chat shows each state."""

    def observe(self, result: Wire) -> Observation:
        """Raises `MissingFieldError`."""
        watched = self.rows
        if watched is None:
            return Observation({TOTAL: Sample("", self._value_in(result))})
        samples = {}
        for row in rows_in(result, watched.field):
            key = _key_of(row, watched)
            # Rows that look alike are told apart by their order.
            while key in samples:
                key += "+"
            cells = [str(row[name]) for name in watched.names if row.get(name)]
            name = " · ".join(dict.fromkeys(self.words.get(cell, cell) for cell in cells))
            samples[key] = Sample(name, self._value_in(row))
        last = list(samples.values())[-1:]
        holds_all_that_pass = watched.worst_first and any(
            sample.value is not None and not self.is_met(sample.value) for sample in last
        )
        return Observation(samples, not result.get("truncated") or holds_all_that_pass)

    def is_met(self, value: Value) -> bool:
        """For a value that is known, and any condition but `changes`."""
        condition = self.condition
        if condition.value is not None and isinstance(value, int | float):
            return _PASSES[condition.op](value, condition.value)
        is_listed = fold(state_name(value)) in map(fold, condition.values)
        return is_listed == (condition.op == "in")

    def show(self, value: Value, zone: tzinfo | None = None) -> str:
        word = self.words.get(str(value))
        return word or format_value(value, self.unit, zone, decimals=self.decimals)

    def describe(self) -> str:
        """What follows "quando"."""
        return f"“{self.label}” {self._event()}"

    def describe_limit(self) -> str:
        """Of a comparison, as in "abaixo de 200 un"."""
        shown = format_limit(self.condition.value or 0, self.unit)
        return _COMPARED[self.condition.op].format(shown)

    def describe_states(self) -> str:
        return " ou ".join(f"“{self.show(each)}”" for each in self.condition.values)

    def _event(self) -> str:
        states = self.describe_states()
        match self.condition.op:
            case "changes":
                return "mudar"
            case "in":
                return f"passar a {states}"
            case "not_in":
                return f"deixar de ser {states}"
        return f"ficar {self.describe_limit()}"

    def _value_in(self, holder: Wire) -> Value:
        value = value_at(holder, self.path)
        if self.condition.op in COMPARISONS:
            return as_number(value)
        return value if isinstance(value, bool | int | float | str) else None


def value_at(holder: Wire, path: tuple[str, ...]) -> object:
    """Raises `MissingFieldError`. Whatever is inside a null is null."""
    value: object = {**holder, **holder.get(OWN_FIELDS, {})}
    for name in path:
        if value is None:
            return None
        if not isinstance(value, Mapping) or name not in value:
            raise MissingFieldError
        value = value[name]
    return value


def rows_in(result: Wire, field: str) -> list[Wire]:
    rows = value_at(result, (field,))
    if not isinstance(rows, list):
        raise MissingFieldError
    return [row for row in rows if isinstance(row, Mapping)]


def as_number(value: object) -> int | float | None:
    """Many APIs send money as text."""
    if isinstance(value, str) and _PLAIN_NUMBER.fullmatch(value):
        return float(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return None
    return value


def state_name(value: Value) -> str:
    return value.strip() if isinstance(value, str) else json.dumps(value)


def is_about_other_names(result: Wire) -> bool:
    """A search that found only near names says so, and its figures are those of other things."""
    return "asOf" in result and "message" in result and result["outcome"] == "ok"


def _key_of(row: Wire, watched: RowsWatched) -> str:
    return json.dumps([row.get(name) for name in watched.keys])
