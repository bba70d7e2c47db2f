"""What a conversation remembers between turns."""

from datetime import datetime, timedelta
from decimal import Decimal
from itertools import takewhile
from typing import Any, Literal

from pydantic import BaseModel, Field

from shared.wire import Choice

ATTENTION_SPAN = timedelta(minutes=30)
"""After this much silence, "e ontem?" or "SP01" no longer continues what came before."""

Wants = Literal["answer", "phone", "cpf", "confirmation", "retry"]


class Pending(BaseModel):
    """A question that we asked, and the call that waits for its answer."""

    prompt: str
    choices: tuple[Choice, ...] = ()
    is_branch: bool = False
    tool: str | None = None
    argument: str = ""
    arguments: dict[str, Any] = Field(default_factory=dict)
    asked_of_model: str | None = None
    """The sender's question, when it was the model that needed the answer."""
    wants: Wants | None = None
    """Set for a journey's question, and for a confirmation."""
    topic: str = ""
    confirmation_id: str | None = None
    asked_in: int | None = None
    """The message whose reply asked it."""


class SelectedBranch(BaseModel):
    code: str
    until: datetime


class Call(BaseModel):
    tool: str
    arguments: dict[str, Any]


class StoredCall(Call):
    message_id: int
    confirmed: str | None


class Journey(BaseModel):
    name: str
    known: dict[str, Any]
    """The arguments that its results have given out."""
    has_written: bool = False
    questions: list[Pending] = Field(default_factory=list)
    """Those whose answers led here, and which the sender may answer again."""

    def note(self, question: Pending) -> None:
        """Asked again, a question drops those that followed from its last answer."""
        before = takewhile(lambda earlier: earlier.tool != question.tool, self.questions)
        self.questions = [*before, question.model_copy()]


class Exchange(BaseModel):
    """One whole turn as the model sees it, and the figures that the turn vouches for."""

    messages: list[dict[str, Any]]
    figures: set[Decimal]


class Memory(BaseModel):
    branch: SelectedBranch | None = None
    last_turn_at: datetime | None = None
    pending: Pending | None = None
    last_call: Call | None = None
    journey: Journey | None = None
    writes: list[StoredCall] = Field(default_factory=list)
    """The writing calls of a turn that has not ended."""
    takes_cpf: bool = True
    """Until the server says that the tenant takes none."""
    history: list[Exchange] = Field(default_factory=list)
    history_owner: str = ""
    """A digest of the model and the sender's rights under which the history was made."""

    def start_turn(self, now: datetime) -> None:
        if self.branch and self.branch.until <= now:
            self.branch = None
        if self.last_turn_at and self.last_turn_at + ATTENTION_SPAN <= now:
            self.pending, self.last_call, self.journey, self.history = None, None, None, []
        self.last_turn_at = now
