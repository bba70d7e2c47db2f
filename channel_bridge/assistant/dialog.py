"""One turn's view of a conversation: who asks, what they may call, and what is remembered."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from channel_bridge.assistant.calls import make_call
from channel_bridge.assistant.memory import Call, Memory, Pending, SelectedBranch
from channel_bridge.assistant.replies.text import render_result
from channel_bridge.assistant.turn import Turn
from channel_bridge.clients.mcp import RemoteTool, Result
from channel_bridge.messages import Option, Reply
from shared.wire import Choice, Identity, Next

_SAYS = "says:"


@dataclass(frozen=True)
class Fetched:
    tool: RemoteTool
    arguments: Mapping[str, Any]
    result: Result


@dataclass(frozen=True)
class Dialog:
    turn: Turn
    identity: Identity
    tools: Mapping[str, RemoteTool]
    branch_lifetime: timedelta
    assistant_name: str | None
    introduction: str
    fetched: list[Fetched] = field(default_factory=list)
    """This turn's successful calls."""

    @property
    def memory(self) -> Memory:
        return self.turn.memory

    @property
    def now(self) -> datetime:
        return self.turn.now

    @property
    def branches(self) -> list[Choice]:
        return [Choice.of_branch(branch) for branch in self.identity.branches]

    @property
    def branch(self) -> Choice | None:
        """The sender's only branch, or the selected one while they still have it."""
        branches, selected = self.branches, self.memory.branch
        if len(branches) == 1:
            return branches[0]
        return next((b for b in branches if selected and b.value == selected.code), None)

    def select_branch(self, code: str) -> None:
        self.memory.branch = SelectedBranch(code=code, until=self.now + self.branch_lifetime)

    async def call(
        self, tool: RemoteTool, arguments: Mapping[str, Any], confirmed: str | None = None
    ) -> Fetched:
        """Call in the selected branch, unless `arguments` name another."""
        name, branch = tool.hints.branch_argument, self.branch
        sent = {**({name: branch.value} if name and branch else {}), **arguments}
        fetched = Fetched(tool, arguments, await make_call(self.turn, tool, sent, confirmed))
        self.fetched.append(fetched)
        own = {key: value for key, value in arguments.items() if key != name}
        can_go_on = tool.is_read_only and not tool.hints.journey
        self.memory.last_call = Call(tool=tool.name, arguments=own) if can_go_on else None
        return fetched

    def present(self, fetched: Fetched) -> Reply:
        """The result as a message, or the question that it says to ask."""
        tool = fetched.tool
        if "next" not in fetched.result:
            return Reply(text=render_result(tool, fetched.result, self.identity))
        step = Next.model_validate(fetched.result["next"])
        return self.ask(
            Pending(
                prompt=step.prompt or "",
                choices=step.choices,
                tool=step.tool,
                argument=step.argument or "",
                arguments=dict(fetched.arguments) if step.tool == tool.name else {},
                is_branch=step.argument == tool.hints.branch_argument,
            )
        )

    def ask(self, pending: Pending) -> Reply:
        self.memory.pending, pending.asked_in = pending, self.turn.message_id
        return question(pending)


def question(pending: Pending, *, preface: str = "") -> Reply:
    topic = "" if pending.is_branch else f"{pending.tool}.{pending.argument}{pending.topic}"
    options = [
        Option(id=option_id(c, topic), value=c.value, label=c.label) for c in pending.choices
    ]
    gap = "\n\n" if pending.wants else " "
    text = gap.join(filter(None, [preface, pending.prompt]))
    return Reply(text=text, options=tuple(options), asks_phone=pending.wants == "phone")


def tapped_choice(tapped_id: str, pending: Pending) -> Choice | None:
    offered = zip(question(pending).options, pending.choices, strict=True)
    return next((choice for option, choice in offered if option.id == tapped_id), None)


def option_id(choice: Choice, topic: str = "") -> str:
    """Short whatever the value, and tied to its topic, so an old button answers nothing else."""
    return hashlib.sha256(f"{topic}\n{choice.value}".encode()).hexdigest()[:24]


def shortcut(label: str) -> Option:
    """A button that only saves typing its label."""
    return Option(id=_SAYS + label, value=label, label=label)


def is_shortcut(tapped_id: str) -> bool:
    return tapped_id.startswith(_SAYS)
