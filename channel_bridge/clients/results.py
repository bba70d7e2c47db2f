"""A tool's result, parsed once: what the server says of the call, apart from the tool's own fields.

On the wire the two share one object. An own field whose name the envelope is using travels under
`ownFields`, and any other stands at the top level, even if it is named `message` or `rows`.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from pydantic import Field

from shared.models import WireModel
from shared.wire import CORRELATION_ID, ENVELOPE_ONLY, MARKDOWN, OWN_FIELDS, Next, Outcome

Row = dict[str, Any]


class Envelope(WireModel):
    outcome: Outcome
    next: Next | None = None
    message: str | None = None
    confirmation_id: str | None = None
    already_done: bool | None = None
    truncated: bool = False
    labels: dict[str, str] = Field(default_factory=dict)
    units: dict[str, str] = Field(default_factory=dict)
    decimals: dict[str, int] = Field(default_factory=dict)
    branch_id: str | None = None
    branch_ids: tuple[str, ...] = ()


class Period(WireModel):
    first: date = Field(alias="from")
    last: date = Field(alias="to")


class Report(WireModel):
    """What a SQL tool found, and where and when it looked."""

    metrics: dict[str, Any] = Field(default_factory=dict, alias="metricas")
    rows: list[Row] = Field(default_factory=list)
    truncated: bool = False
    period: Period | None = None
    data_date: date | None = None
    as_of: datetime


@dataclass(frozen=True)
class Fields:
    """The fields that the tool's definition declares."""

    values: dict[str, Any]


@dataclass(frozen=True)
class Markdown:
    text: str


@dataclass(frozen=True, kw_only=True)
class Result:
    envelope: Envelope
    content: Report | Fields | Markdown
    wire: dict[str, Any]
    """As it came, for the trace and the model."""

    @property
    def rows(self) -> list[Row]:
        """A report's rows, or the first own field that is a list of objects."""
        match self.content:
            case Report(rows=rows):
                return rows
            case Fields(values):
                return next(filter(is_list_of_rows, values.values()), [])
            case Markdown():
                return []

    def is_own(self, key: str) -> bool:
        """Whether this key of `wire` holds one of the tool's own fields."""
        if not isinstance(self.content, Fields):
            return False
        return key in self.content.values and key not in self.wire.get(OWN_FIELDS, {})


def markdown_result(text: str) -> Result:
    wire = {"outcome": "ok", MARKDOWN: text}
    return Result(envelope=Envelope(outcome="ok"), content=Markdown(text), wire=wire)


def parse_result(wire: dict[str, Any], *, listed: Collection[str], in_journey: bool) -> Result:
    """`listed` are the properties of the tool's output schema."""
    declared = set(listed) - ENVELOPE_ONLY
    # The envelope of a report, and of nothing else, says when the source was asked.
    if "asOf" in wire and "asOf" not in declared:
        report = Report.model_validate(wire)
        return Result(envelope=Envelope.model_validate(wire), content=report, wire=wire)

    taken = _used_by_the_envelope(wire, in_journey=in_journey)
    own = {key: value for key, value in wire.items() if key in declared and key not in taken}
    envelope = Envelope.model_validate({key: wire[key] for key in wire if key not in own})
    return Result(envelope=envelope, content=Fields(own | wire.get(OWN_FIELDS, {})), wire=wire)


def _used_by_the_envelope(wire: Mapping[str, Any], *, in_journey: bool) -> set[str]:
    """A declared name may still be the envelope's, in a result that lacks the field."""
    if wire["outcome"] in ("needs_confirmation", "step_required"):
        # The tool has not run.
        return set(wire)
    taken = set(wire.get(OWN_FIELDS, {}))
    if in_journey:
        taken.add(CORRELATION_ID)
        if wire["outcome"] != "ok":
            taken.add("message")
    taken.update(key for key in ("labels", "units") if _describes_fields(wire, key))
    return taken


def _describes_fields(wire: Mapping[str, Any], key: str) -> bool:
    """The envelope's labels and units give a text for each of some of the result's fields."""
    texts = wire.get(key)
    if not (isinstance(texts, dict) and texts):
        return False
    names = set(_names_in({name: value for name, value in wire.items() if name != key}))
    return all(name in names and isinstance(text, str) for name, text in texts.items())


def _names_in(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        yield from value
        yield from _names_in(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from _names_in(item)


def is_list_of_rows(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, dict) for row in value)
