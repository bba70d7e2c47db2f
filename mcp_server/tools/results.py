"""A call's result: the tool's own data, and the envelope that Guarita puts around it.

The two are apart until `Result.to_wire`, so no name that a tool chooses can pass for ours.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from shared.definitions.tool import ToolDefinition
from shared.wire import (
    BRANCH_ARGUMENT,
    CONFIRMATION_ID,
    ENVELOPE_ONLY,
    MARKDOWN,
    OWN_FIELDS,
    SCHEMA_VERSION,
    CallError,
    Choice,
    DefaultPeriod,
    ErrorCode,
    Next,
    Outcome,
)

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Fields:
    """What the tool's `outputSchema` declares."""

    values: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Markdown:
    text: str


@dataclass(frozen=True, slots=True)
class Row:
    cells: Mapping[str, Any]
    branch_id: str | None = None
    """Set in a total over several branches."""


@dataclass(frozen=True, slots=True)
class Report:
    metrics: Mapping[str, Any]
    rows: Sequence[Row]
    truncated: bool


Data = Fields | Markdown | Report


@dataclass(frozen=True, slots=True)
class Confirmation:
    id: str
    terms: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Standing:
    """What a kind says of a call that is to be made again and again. It holds on any day."""

    subject: str
    clauses: Sequence[str]
    """Its reading, without the dates."""
    arguments: Mapping[str, Any]
    """Those that it has settled, such as the keys for which names stood."""
    usual_period: DefaultPeriod | None
    row_keys: tuple[str, ...]
    row_names: tuple[str, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    outcome: Outcome = "ok"
    data: Data | None = None
    next: Next | None = None
    message: str | None = None
    confirmation: Confirmation | None = None
    about: Mapping[str, Any] = field(default_factory=dict)
    """What its kind says of the call, by the names on the wire: the branch, the period…"""
    trace_id: str | None = None
    """The gate gives this call's, unless it is the stored result of an earlier one."""
    labels: Mapping[str, str] | None = None
    units: Mapping[str, str] | None = None
    decimals: Mapping[str, int] | None = None
    tool_name: str | None = None
    standing: Standing | None = None
    """Only for a subscription's trial, and never sent."""

    def to_wire(self) -> dict[str, Any]:
        envelope = self._envelope()
        beside = {}
        displaced = {}
        for name, value in own_fields(self.data).items():
            if name in envelope or name in ENVELOPE_ONLY:
                displaced[name] = value
            else:
                beside[name] = value
        if displaced:
            beside[OWN_FIELDS] = displaced
        return envelope | beside

    def _envelope(self) -> dict[str, Any]:
        envelope = {
            "schemaVersion": SCHEMA_VERSION,
            "toolName": self.tool_name,
            "outcome": self.outcome,
            **self.about,
            "traceId": self.trace_id,
        }
        if self.labels is not None:
            envelope["labels"] = self.labels
        if self.units is not None:
            envelope["units"] = self.units
        if self.decimals is not None:
            envelope["decimals"] = self.decimals
        if self.message:
            envelope["message"] = self.message
        if self.confirmation:
            envelope["terms"] = self.confirmation.terms
            envelope[CONFIRMATION_ID] = self.confirmation.id
        if self.next:
            envelope["next"] = self.next.to_wire()
        return envelope


def declared_data(definition: ToolDefinition, values: Mapping[str, Any]) -> Fields | Markdown:
    """Of `values`, only what the definition declares."""
    if definition.result == MARKDOWN and MARKDOWN in values:
        return Markdown(values[MARKDOWN])
    return Fields({name: values[name] for name in definition.outputs if name in values})


def own_fields(data: Data | None) -> Mapping[str, Any]:
    """By their names on the wire."""
    match data:
        case Fields(values):
            return values
        case Markdown(text):
            return {MARKDOWN: text}
        case Report(metrics, rows, truncated):
            rows_on_the_wire = [_row_on_the_wire(row) for row in rows]
            return {"metricas": metrics, "rows": rows_on_the_wire, "truncated": truncated}
    return {}


def visible_part(result: Result, definition: ToolDefinition, max_info_level: int | None) -> Result:
    """Without the fields above the caller's level, and with labels and units for the rest."""
    hidden: set[str] = set()
    if max_info_level is not None:
        levels = definition.field_levels
        hidden = {name for name, level in levels.items() if level > max_info_level}
    match result.data:
        case Report() as report if result.labels is not None:
            # Its kind labelled it, since its fields depend on the call.
            return replace(result, data=_visible_report(report, hidden))
        case Report() as report:
            names = [name for name in definition.field_names if name not in hidden]
            return replace(
                result,
                data=_visible_report(report, hidden),
                labels={name: definition.labels.get(name, name) for name in names},
                units=_only(definition.units, names),
                decimals=_only(definition.decimals, names) or None,
            )
        case Fields(values):
            values = _without(values, hidden)
            names = list(_names_in(values))
            return replace(
                result,
                data=Fields(values),
                labels=_only(definition.labels, names) or None,
                units=_only(definition.units, names) or None,
                decimals=_only(definition.decimals, names) or None,
            )
        case Markdown() if MARKDOWN in hidden:
            return replace(result, data=None)
    return result


def ask_to_choose(tool: str, argument: str, prompt: str, choices: Iterable[Choice]) -> Result:
    question = Next(tool=tool, argument=argument, prompt=prompt, choices=tuple(choices))
    return Result(outcome="needs_input", next=question)


def rate_limited(reason: str, wait_seconds: int) -> CallError:
    message = f"{reason} Try again in {wait_seconds} s."
    return CallError(ErrorCode.RATE_LIMITED, message, {"retryAfterSeconds": wait_seconds})


def database_unavailable() -> CallError:
    return CallError(ErrorCode.UNAVAILABLE, "Guarita's database is not answering. Try again.")


def _visible_report(report: Report, hidden: Set[str]) -> Report:
    if not hidden:
        return report
    rows = [Row(_without(row.cells, hidden), row.branch_id) for row in report.rows]
    # Rows with nothing left to show would still tell how many there are.
    rows = [row for row in rows if any(cell is not None for cell in row.cells.values())]
    return Report(_without(report.metrics, hidden), rows, report.truncated)


def _without(value: Any, hidden: Set[str]) -> Any:
    """At any depth."""
    if isinstance(value, list):
        return [_without(item, hidden) for item in value]
    if isinstance(value, dict):
        return {name: _without(item, hidden) for name, item in value.items() if name not in hidden}
    return value


def _names_in(value: Any) -> Iterator[str]:
    if isinstance(value, list):
        for item in value:
            yield from _names_in(item)
    elif isinstance(value, dict):
        yield from value
        yield from _names_in(list(value.values()))


def _only(by_name: Mapping[str, T], names: Iterable[str]) -> dict[str, T]:
    return {name: by_name[name] for name in names if name in by_name}


def _row_on_the_wire(row: Row) -> Mapping[str, Any]:
    return {BRANCH_ARGUMENT: row.branch_id, **row.cells} if row.branch_id else row.cells
