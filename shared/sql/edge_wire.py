"""The messages between the server and an edge agent. See docs/reference/edge-protocol.md."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import Decimal
from typing import Annotated, Any, Literal, Self, TypeVar
from uuid import UUID

from pydantic import Field, StringConstraints, ValidationError, model_validator

from shared.definitions.database import DatabaseDefinition
from shared.definitions.library import LoadedTool
from shared.definitions.tool import ToolName
from shared.fields import Slug
from shared.models import WireModel, complaints
from shared.sql.cells import MAX_NUMBER_LENGTH
from shared.sql.fingerprints import Copy, Fingerprint, Shown, Standing, require_agreement
from shared.sql.queries import Query, require_applied
from shared.sql.source import failed
from shared.sql.tables import Table
from shared.text.words import clean
from shared.wire import CallError, ErrorCode

VERSION = 1
POLL_PATH = "/edge/poll"
RESULT_PATH = "/edge/result"
FILES_PATH = "/edge/files"
QUERY_PATH = "/agent/query"
REPORT_PATH = "/agent/report"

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


class Report(WireModel):
    """What an agent says of itself."""

    version: Shown
    engine: Shown
    operations: dict[ToolName, Copy]


class Comparison(WireModel):
    """What the server makes of a report."""

    standings: dict[ToolName, Standing] = Field(default_factory=dict)
    """By operation, for the tools that are on for the tenant."""
    off: tuple[ToolName, ...] = ()
    """The agent's operations that the server has too, and never asks for."""


class Poll(Message):
    agent_id: Slug
    holding: tuple[UUID, ...] = ()
    """The commands received and not yet answered. Listing one is its acknowledgement."""
    wait_ms: int = Field(ge=0)
    probe: bool = False
    """Only check the token: take no command, and do not count as online."""
    report: Report | None = None
    """Sent now and then. The server keeps the last one."""


class Command(WireModel):
    id: UUID
    ttl_ms: int
    """Relative, so that the two clocks need not agree."""
    query: Query


class PollAnswer(WireModel):
    commands: tuple[Command, ...] = ()
    source: str | None = None
    comparison: Comparison | None = None
    """For a probe that has a report."""


class FilesRequest(Message):
    """Of `guarita-edge pull`. A running agent never sends it."""

    report: Report


class ProposedFile(WireModel):
    name: ToolName
    operation: ToolName
    text: str
    is_built_in: bool


class Proposal(Comparison):
    files: tuple[ProposedFile, ...] = ()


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
    fingerprint: Fingerprint | None = None
    """Of the file that ran, or that refused to. An agent of 0.1.0 sends none."""

    @model_validator(mode="after")
    def _check_widths(self) -> Self:
        if any(len(row) != len(self.columns) for row in self.rows):
            raise ValueError("each row must have one value for each column")
        return self

    @classmethod
    def of(
        cls,
        found: Table | CallError,
        *,
        applied: Iterable[str] = (),
        fingerprint: Fingerprint | None = None,
    ) -> "Outcome":
        if isinstance(found, CallError):
            return cls(
                error=Failure(code=found.code, message=found.message), fingerprint=fingerprint
            )
        rows = tuple(tuple(map(_encode, row)) for row in found.rows)
        return cls(
            columns=tuple(found.columns),
            rows=rows,
            truncated=found.truncated,
            applied=tuple(applied) or None,
            fingerprint=fingerprint,
        )

    def to_table(self, tool: LoadedTool[DatabaseDefinition], query: Query) -> Table:
        """Raises the agent's error, or one for rows that may not be those that were asked for."""
        if self.fingerprint:
            require_agreement(self.fingerprint, tool, query)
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
