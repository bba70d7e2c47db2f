"""What a conversation remembers between turns."""

from datetime import datetime
from typing import Any

from pydantic import BaseModel, Field

from shared.wire import Choice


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
    until: datetime


class SelectedBranch(BaseModel):
    code: str
    until: datetime


class Memory(BaseModel):
    branch: SelectedBranch | None = None
    pending: Pending | None = None

    def forget_expired(self, now: datetime) -> None:
        if self.branch and self.branch.until <= now:
            self.branch = None
        if self.pending and self.pending.until <= now:
            self.pending = None
