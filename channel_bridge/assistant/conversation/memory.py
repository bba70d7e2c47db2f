"""What a conversation remembers between turns."""

from datetime import date, datetime, timedelta
from itertools import takewhile
from typing import Annotated, Any

from pydantic import BaseModel, Field, field_validator

from channel_bridge.assistant.conversation.questions import Pending, StepQuestion
from channel_bridge.assistant.conversation.repeats import Repeats
from channel_bridge.language.subscriptions.days import Days
from channel_bridge.language.subscriptions.times import Times
from shared.wire import Form

ATTENTION_SPAN = timedelta(minutes=30)
"""After this much silence, "e ontem?" or "SP01" no longer continues what came before."""


class SelectedBranch(BaseModel):
    code: str
    until: datetime


class Call(BaseModel):
    tool: str
    arguments: dict[str, Any]
    subject: str = ""
    """The words that asked for it, less its period and branch."""
    about: str = ""
    """The one name or code that it was about, which "ele" and "esse cliente" stand for."""
    next_row: int | None = 0
    """The first that the sender has not been shown. `None` if there is no such row."""
    form: Form | None = None
    """In which its result was asked for, if the sender said."""


class FormRequest(BaseModel):
    """The sender wants an answer as a chart or a spreadsheet, or as nothing but text."""

    form: Form
    about: str = ""
    """The rest of their message."""
    names_a_top: bool = False
    tool: str | None = None
    """Set if it holds for this tool alone."""
    is_offer: bool = False
    """They asked for a form that we do not make, and have yet to choose one that we do."""

    def applies_to(self, tool: str) -> bool:
        return self.tool in (None, tool)


class ReportDraft(BaseModel):
    """A request for a report, which the next message may finish or change."""

    about: str
    """The words that say what to send."""
    last: Call | None
    """The answer that they may point back to."""
    days: Days | None
    times: Times
    lacks_subject: bool = False


class AlertDraft(BaseModel):
    """A request for an alert that lacks its last words: a tool's `argument`, or else a number."""

    text: str
    tool: str | None = None
    argument: str | None = None


class StoredCall(Call):
    message_id: int
    confirmed: str | None


class Journey(BaseModel):
    name: str
    known: dict[str, Any]
    """The arguments that its results have given out."""
    is_opening: bool = False
    """The message that opened it has yet to be read for an amount."""
    amount: int | float | None = None
    """Said in that message, and kept until a step asks for it."""
    has_written: bool = False
    only_recalls: bool = False
    """The sender asked to see what they did before, and for nothing new."""
    questions: list[StepQuestion] = Field(default_factory=list)
    """Those whose answers led here, and which the sender may answer again."""

    def note(self, question: StepQuestion) -> None:
        """Asked again, a question drops those that followed from its last answer."""
        before = takewhile(lambda earlier: earlier.tool != question.tool, self.questions)
        self.questions = [*before, question]


class Exchange(BaseModel):
    """One whole turn as the model sees it."""

    messages: list[dict[str, Any]]
    question: str = ""
    """The sender's own words."""


class Memory(BaseModel):
    branch: SelectedBranch | None = None
    last_turn_at: datetime | None = None
    pending: Annotated[Pending, Field(discriminator="kind")] | None = None
    last_call: Call | None = None
    form_request: FormRequest | None = None
    subscribing: ReportDraft | AlertDraft | None = None
    shown_subscriptions: list[str] = Field(default_factory=list)
    """The ids of those that the last reply numbered, or of the one that it was about."""
    journey: Journey | None = None
    writes: list[StoredCall] = Field(default_factory=list)
    """The writing calls of a turn that has not ended."""
    takes_cpf: bool = True
    """Until the server says that the tenant takes none."""
    history: list[Exchange] = Field(default_factory=list)
    history_owner: str = ""
    """A digest of the model and the sender's rights under which the history was made."""
    open_tools: list[str] = Field(default_factory=list)
    """Those that the model is offered, if the sender has too many for all to be."""
    repeats: Repeats = Field(default_factory=Repeats)
    refused_on: date | None = None
    """The tenant's day on which the sender, having no access, used up their one refusal."""

    @field_validator("pending", mode="before")
    @classmethod
    def _add_kind(cls, stored: object) -> object:
        if isinstance(stored, dict) and "kind" not in stored:
            return {**stored, "kind": _kind_in_0_1_0(stored)}
        return stored

    def writes_of(self, message_id: int) -> list[StoredCall]:
        return [write for write in self.writes if write.message_id == message_id]

    def start_turn(self, now: datetime) -> None:
        if self.branch and self.branch.until <= now:
            self.branch = None
        if self.last_turn_at and self.last_turn_at + ATTENTION_SPAN <= now:
            self.pending = None
            self.last_call = None
            self.form_request = None
            self.subscribing = None
            self.shown_subscriptions = []
            self.journey = None
            self.history = []
        self.last_turn_at = now


def _kind_in_0_1_0(question: dict[str, Any]) -> str:
    """That release stored every question with the fields of all kinds, under today's names.

    A journey's `questions` need no conversion, since they are all of one kind.
    """
    match question:
        case {"wants": "answer"}:
            return "step"
        case {"wants": str(kind)}:
            return kind
        case {"tool": None}:
            return "branch"
        case {"choices": []}:
            return "value"
        case _:
            return "choice"
