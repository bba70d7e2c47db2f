"""The steps that a turn took, with one class for each kind that the worker records."""

from typing import Any, ClassVar, TypeAlias, get_args

from pydantic import ValidationError

from shared.models import WireModel


class Refusal(WireModel):
    """The server's error for a tool call."""

    code: str = ""
    message: str = ""


class _Step(WireModel):
    stored_kind: str
    duration_ms: float
    detail: dict[str, Any]
    """All that was recorded, to be printed whole. The other fields are parsed from it."""
    model: str | None = None
    cost: float | None = None
    """In reais."""
    error: Refusal | str | None = None
    """A string is the name of an exception."""
    vendor_said: str | None = None
    """Why the model's or the voice's vendor refused."""


class Transcription(_Step):
    kind: ClassVar[str] = "transcription"
    text: str | None = None
    seconds: float | None = None


class ModelRound(_Step):
    kind: ClassVar[str] = "model"
    text: str | None = None
    calls: tuple[str, ...] = ()
    """The tools that the model asked for."""
    input_tokens: int | None = None
    cached_tokens: int | None = None
    output_tokens: int | None = None

    @property
    def was_answered(self) -> bool:
        return "input_tokens" in self.model_fields_set


class ToolCall(_Step):
    kind: ClassVar[str] = "tool"
    tool: str
    arguments: dict[str, Any]
    result: dict[str, Any] | None = None
    """As it came over the wire. Its fields are the tool's own."""


class FigureCheck(_Step):
    kind: ClassVar[str] = "figure_check"
    unsupported: tuple[str, ...] = ()
    """The figures in the model's answer that no result supports as it gives them."""
    faults: tuple[str, ...] = ()
    """What is wrong with each. Release 0.1.0 stored none."""


class NotUnderstood(_Step):
    kind: ClassVar[str] = "not_understood"
    words: tuple[str, ...]
    """Those that were left over, as they were typed."""


class Fallback(_Step):
    """From here on, the turn went on without a model."""

    kind: ClassVar[str] = "fallback"
    reason: str
    """`budget`, or how the model failed."""


class FileMade(_Step):
    kind: ClassVar[str] = "file"
    form: str


class Synthesis(_Step):
    kind: ClassVar[str] = "synthesis"
    text: str | None = None


class UnknownStep(_Step):
    """Recorded by a newer worker, or damaged."""

    kind: ClassVar[str] = "unknown"


Step: TypeAlias = (
    Transcription
    | ModelRound
    | ToolCall
    | FigureCheck
    | NotUnderstood
    | Fallback
    | FileMade
    | Synthesis
    | UnknownStep
)

_CLASSES: dict[str, type[Step]] = {each.kind: each for each in get_args(Step)}


def parse_step(kind: str, duration_ms: float, detail: dict[str, Any]) -> Step:
    columns = {"storedKind": kind, "durationMs": duration_ms, "detail": detail}
    try:
        return _CLASSES.get(kind, UnknownStep).model_validate(detail | columns)
    except ValidationError:
        return UnknownStep.model_validate(columns)
