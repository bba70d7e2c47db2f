"""One turn's view of a conversation: who asks, what they may call, and what is remembered."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from channel_bridge.assistant.memory import Call, Memory, Pending, SelectedBranch
from channel_bridge.assistant.rendering import render_result
from channel_bridge.messages import Option, Reply
from channel_bridge.tool_client import RemoteTool, Result, ToolSession
from channel_bridge.trace import Trace
from shared.wire import CallError, Choice, Identity, Next

_SAYS = "says:"


@dataclass(frozen=True)
class Fetched:
    tool: RemoteTool
    arguments: Mapping[str, Any]
    result: Result


@dataclass(frozen=True)
class Dialog:
    session: ToolSession
    identity: Identity
    tools: Mapping[str, RemoteTool]
    memory: Memory
    trace: Trace
    now: datetime
    branch_lifetime: timedelta
    assistant_name: str | None
    introduction: str
    fetched: list[Fetched] = field(default_factory=list)
    """This turn's successful calls."""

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

    async def call(self, tool: RemoteTool, arguments: Mapping[str, Any]) -> Result:
        """Call in the selected branch, unless `arguments` name another."""
        name, branch = tool.hints.branch_argument, self.branch
        sent = {**({name: branch.value} if name and branch else {}), **arguments}
        with self.trace.record("tool", tool=tool.name, arguments=sent) as detail:
            try:
                detail["result"] = result = await self.session.call(tool.name, sent)
            except CallError as error:
                detail["error"] = error.to_wire()
                raise
        self.fetched.append(Fetched(tool, arguments, result))
        own = {key: value for key, value in arguments.items() if key != name}
        self.memory.last_call = Call(tool=tool.name, arguments=own)
        return result

    def present(self, fetched: Fetched) -> Reply:
        """The result as a message, or the question that it says to ask."""
        tool = fetched.tool
        if "next" not in fetched.result:
            return Reply(text=render_result(tool, fetched.result, self.identity.branches))
        step = Next.model_validate(fetched.result["next"])
        return self.ask(
            Pending(
                prompt=step.prompt,
                choices=step.choices,
                tool=step.tool,
                argument=step.argument,
                arguments=dict(fetched.arguments) if step.tool == tool.name else {},
                is_branch=step.argument == tool.hints.branch_argument,
            )
        )

    def ask(self, pending: Pending) -> Reply:
        self.memory.pending = pending
        return question(pending)


def question(pending: Pending, *, preface: str = "") -> Reply:
    topic = "" if pending.is_branch else f"{pending.tool}.{pending.argument}"
    options = [
        Option(id=option_id(c, topic), value=c.value, label=c.label) for c in pending.choices
    ]
    return Reply(text=f"{preface} {pending.prompt}".lstrip(), options=tuple(options))


def option_id(choice: Choice, topic: str = "") -> str:
    """Short whatever the value, and tied to its topic, so an old button answers nothing else."""
    return hashlib.sha256(f"{topic}\n{choice.value}".encode()).hexdigest()[:24]


def shortcut(label: str) -> Option:
    """A button that only saves typing its label."""
    return Option(id=_SAYS + label, value=label, label=label)


def is_shortcut(tapped_id: str) -> bool:
    return tapped_id.startswith(_SAYS)
