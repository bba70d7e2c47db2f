"""One turn's view of a conversation: who asks, what they may call, and what is remembered."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from channel_bridge.assistant.memory import Memory, Pending, SelectedBranch
from channel_bridge.assistant.rendering import render_result
from channel_bridge.messages import Option, Reply
from channel_bridge.tool_client import RemoteTool, Result, ToolSession
from shared.wire import Choice, Identity, Next

_QUESTION_LIFETIME = timedelta(minutes=30)


@dataclass(frozen=True)
class Dialog:
    session: ToolSession
    identity: Identity
    tools: Mapping[str, RemoteTool]
    memory: Memory
    now: datetime
    branch_lifetime: timedelta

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
        selected = {name: branch.value} if name and branch else {}
        return await self.session.call(tool.name, {**selected, **arguments})

    def present(self, tool: RemoteTool, arguments: Mapping[str, Any], result: Result) -> Reply:
        """The result as a message, or the question that it says to ask."""
        if "next" not in result:
            return Reply(text=render_result(tool, result, self.identity.branches))
        step = Next.model_validate(result["next"])
        return self.ask(
            step.prompt,
            step.choices,
            tool=step.tool,
            argument=step.argument,
            arguments=dict(arguments) if step.tool == tool.name else {},
            is_branch=step.argument == tool.hints.branch_argument,
        )

    def ask(self, prompt: str, choices: Sequence[Choice] = (), **waiting: Any) -> Reply:
        """Ask, and remember what waits for the answer: `waiting` holds `Pending`'s fields."""
        until = self.now + _QUESTION_LIFETIME
        pending = Pending(prompt=prompt, choices=tuple(choices), until=until, **waiting)
        self.memory.pending = pending
        return question(pending)


def question(pending: Pending, *, preface: str = "") -> Reply:
    topic = "" if pending.is_branch else f"{pending.tool}.{pending.argument}"
    options = [
        Option(id=option_id(choice, topic), label=choice.label) for choice in pending.choices
    ]
    return Reply(text=f"{preface} {pending.prompt}".lstrip(), options=tuple(options))


def option_id(choice: Choice, topic: str = "") -> str:
    """Short whatever the value, and tied to its topic, so an old button answers nothing else."""
    return hashlib.sha256(f"{topic}\n{choice.value}".encode()).hexdigest()[:24]
