"""The messages between the server and an edge agent. docs/edge.md is their specification."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, TypeVar
from uuid import UUID

from pydantic import Field, StringConstraints, ValidationError, model_validator

from shared.fields import Slug
from shared.models import WireModel, complaints
from shared.sql.cells import MAX_NUMBER_LENGTH
from shared.sql.queries import Query, require_applied
from shared.sql.source import failed
from shared.sql.tables import Table
from shared.text.words import clean
from shared.wire import CallError, ErrorCode

VERSION = 1
POLL_PATH = "/edge/poll"
RESULT_PATH = "/edge/result"
QUERY_PATH = "/agent/query"

_AGENT_ERRORS = (
    ErrorCode.SOURCE_NOT_CONFIGURED,
    ErrorCode.SOURCE_UNAVAILABLE,
    ErrorCode.SOURCE_TIMEOUT,
    ErrorCode.SOURCE_FAILED,
    ErrorCode.AGENT_BUSY,
    ErrorCode.OPERATION_UNKNOWN,
    ErrorCode.INVALID_ARGUMENTS,
    ErrorCode.INVALID_PERIOD,
    ErrorCode.RESTRICTION_NOT_APPLIED,
)
# Before `date`, of which it is a kind.
_TAGS: dict[str, type[Any]] = {"datetime": datetime, "date": date, "decimal": Decimal}

_Tag = Literal["decimal", "date", "datetime"]
_Tagged = dict[_Tag, Annotated[str, StringConstraints(max_length=MAX_NUMBER_LENGTH)]]
Cell = bool | int | str | _Tagged | None


class Message(WireModel):
    version: Literal[1]
    tenant_id: Slug


class Poll(Message):
    agent_id: Slug
    holding: tuple[UUID, ...] = ()
    """The commands received and not yet answered. Listing one is its acknowledgement."""
    wait_ms: int = Field(ge=0)
    probe: bool = False
    """Only check the token: take no command, and do not count as online."""


class Command(WireModel):
    id: UUID
    ttl_ms: int
    """Relative, so that the two clocks need not agree."""
    query: Query


class PollAnswer(WireModel):
    commands: tuple[Command, ...] = ()
    source: str | None = None


class DirectCommand(Message, Command):
    """What the server posts to an agent in `legacy-server` mode."""


class Failure(WireModel):
    code: str
    message: str


class Outcome(WireModel):
    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Cell, ...], ...] = ()
    truncated: bool = False
    applied: tuple[str, ...] | None = None
    """The restrictions that the rows were kept to. An agent of 0.1.0 ignores them all."""
    error: Failure | None = None

    @model_validator(mode="after")
    def _check_widths(self) -> Self:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError("each row must have one value for each column")
        return self

    @classmethod
    def of(cls, found: Table | CallError, *, applied: Iterable[str] = ()) -> "Outcome":
        if isinstance(found, CallError):
            return cls(error=Failure(code=found.code, message=found.message))
        rows = tuple(tuple(map(_encode, row)) for row in found.rows)
        return cls(
            columns=tuple(found.columns),
            rows=rows,
            truncated=found.truncated,
            applied=tuple(applied) or None,
        )

    def to_table(self, query: Query) -> Table:
        """Raises the agent's error, or one for a restriction that the agent did not confirm."""
        if self.error:
            is_known = self.error.code in _AGENT_ERRORS
            code = ErrorCode(self.error.code) if is_known else ErrorCode.SOURCE_FAILED
            raise CallError(code, clean(self.error.message[:500]))
        confirmed = self.applied or ()
        require_applied(query, lambda name: name in confirmed, by="the edge agent's version")
        try:
            rows = [[_decode(cell) for cell in row] for row in self.rows]
        except (ArithmeticError, ValueError) as error:
            raise failed("the edge agent sent a value that cannot be read") from error
        return Table(self.columns, rows, self.truncated)


class Result(Message):
    agent_id: Slug
    id: UUID
    outcome: Outcome


M = TypeVar("M", bound=WireModel)


def read_message(kind: type[M], body: bytes) -> M:
    try:
        return kind.model_validate_json(body)
    except ValidationError as error:
        faults = complaints(error)
        if any(fault.startswith("version:") for fault in faults):
            faults = [f"version: this side speaks only version {VERSION}; upgrade the older side"]
        raise CallError(ErrorCode.INVALID_ARGUMENTS, "; ".join(faults[:3])) from None


def _encode(value: Any) -> Any:
    for tag, kind in _TAGS.items():
        if isinstance(value, kind):
            return {tag: str(value) if kind is Decimal else value.isoformat()}
    return value


def _decode(cell: Cell) -> Any:
    if not isinstance(cell, dict):
        return cell
    [(tag, text)] = cell.items()
    return Decimal(text) if tag == "decimal" else _TAGS[tag].fromisoformat(text)
