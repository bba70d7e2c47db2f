"""Choosing who answers a message: a command, the rule engine or the model."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from channel_bridge.assistant import phrases
from channel_bridge.assistant.chat_models import ChatModels, Message
from channel_bridge.assistant.choices import find_choice
from channel_bridge.assistant.commands import run_command, switch_branch
from channel_bridge.assistant.dialog import Dialog, is_shortcut, option_id, question
from channel_bridge.assistant.history import open_history, remember
from channel_bridge.assistant.memory import Memory, Pending
from channel_bridge.assistant.rules import answer_by_rule, run_tool, small_talk
from channel_bridge.assistant.tool_loop import ToolLoop
from channel_bridge.language.periods import read_period
from channel_bridge.language.words import keys_of, split_words
from channel_bridge.messages import Inbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.tool_client import ToolSession
from channel_bridge.trace import Trace
from shared.orchestration import resolve_mode, resolve_model
from shared.tenants import Tenant
from shared.wire import CallError, Choice, ErrorCode, Identity


@dataclass(frozen=True)
class Turn:
    message: Inbound
    tenant: Tenant
    channel: str
    session: ToolSession
    memory: Memory
    """Updated in place."""
    trace: Trace
    now: datetime
    hear: Callable[[], Awaitable[str]]
    """The words of a voice note. Called only once the sender is known to have access."""


async def answer(turn: Turn, settings: BridgeSettings, models: ChatModels) -> Reply:
    turn.memory.start_turn(turn.now)
    message = turn.message
    try:
        identity = await turn.session.whoami()
        if message.kind in ("attachment", "unreadable"):
            return Reply(
                text=phrases.ATTACHMENT if message.kind == "attachment" else phrases.UNREADABLE
            )
        text = await turn.hear() if message.kind == "audio" else message.text
        dialog = await _open_dialog(turn, identity, settings)
        tapped = None if is_shortcut(message.option_id or "") else message.option_id
        return await _Answerer(dialog, turn, settings, models).answer(text, tapped)
    except CallError as error:
        # The server refused our own signature, which is no fault of the sender's.
        if error.code is ErrorCode.UNAUTHENTICATED:
            raise
        return Reply(text=phrases.for_error(error.code))


async def _open_dialog(turn: Turn, identity: Identity, settings: BridgeSettings) -> Dialog:
    llm = turn.tenant.llm
    name = llm.assistant_name or settings.llm_assistant_name
    # A tenant that names its assistant is not introduced with the global text's name.
    official = llm.assistant_identity or (
        None if llm.assistant_name else settings.llm_assistant_identity
    )
    return Dialog(
        session=turn.session,
        identity=identity.model_copy(update={"name": identity.name or turn.message.name}),
        tools=await turn.session.tools(),
        memory=turn.memory,
        trace=turn.trace,
        now=turn.now,
        branch_lifetime=timedelta(milliseconds=settings.user_branch_context_ttl_ms),
        assistant_name=name,
        introduction=official or phrases.introduction(name, turn.tenant.name),
    )


class _Answerer:
    def __init__(
        self, dialog: Dialog, turn: Turn, settings: BridgeSettings, models: ChatModels
    ) -> None:
        self._dialog, self._models = dialog, models
        self._mode = resolve_mode(turn.tenant, settings, channel=turn.channel)
        self._model = None if self._mode == "rule-engine" else resolve_model(turn.tenant, settings)
        self._patience_seconds = settings.llm_timeout_ms / 1000
        self._said_by_model: list[Message] = []

    async def answer(self, text: str, tapped: str | None) -> Reply:
        if self._model is None:
            return await self._route(text, tapped)
        open_history(self._dialog, self._model)
        reply = await self._route(text, tapped)
        messages = self._said_by_model
        if not messages or messages[-1]["role"] != "assistant":
            messages.append({"role": "assistant", "content": reply.text})
        remember(self._dialog, text, messages)
        return reply

    async def _route(self, text: str, tapped: str | None) -> Reply:
        dialog, pending = self._dialog, self._dialog.memory.pending
        if not tapped and (reply := run_command(dialog, text)):
            if dialog.memory.pending and not dialog.memory.pending.choices:
                dialog.memory.pending = None
            return reply
        if pending and (choice := _chosen(text, tapped, pending)):
            return await self._resume(pending, choice)
        if branch := _chosen_branch(text, tapped, dialog):
            return switch_branch(dialog, branch)
        if tapped:
            return Reply(text=phrases.STALE_OPTION)
        return await self._answer_question(text)

    async def _resume(self, pending: Pending, choice: Choice) -> Reply:
        dialog = self._dialog
        dialog.memory.pending = None
        if pending.tool is None:
            return switch_branch(dialog, choice)
        if pending.is_branch:
            dialog.select_branch(choice.value)
        asked = pending.asked_of_model
        if asked and (reply := await self._ask_model(f"{asked}\n{pending.prompt} {choice.label}")):
            return reply
        if (tool := dialog.tools.get(pending.tool)) is None:
            return Reply(text=phrases.for_error(ErrorCode.UNKNOWN_TOOL))
        return await run_tool(dialog, tool, {**pending.arguments, pending.argument: choice.value})

    async def _answer_question(self, text: str) -> Reply:
        if self._mode == "llm-mcp":
            reply = await self._ask_model(text) or await answer_by_rule(self._dialog, text)
        else:
            reply = await answer_by_rule(self._dialog, text) or await self._ask_model(text)
        return reply or small_talk(self._dialog, text)

    async def _ask_model(self, text: str) -> Reply | None:
        if self._model is None:
            return None
        memory = self._dialog.memory
        waiting, memory.pending = memory.pending, None
        loop = ToolLoop(
            self._dialog,
            text,
            self._models,
            self._model,
            with_tools=self._mode == "llm-mcp",
            patience_seconds=self._patience_seconds,
        )
        if reply := await loop.run():
            self._said_by_model = loop.messages
        else:
            memory.pending = waiting
        return reply


def _chosen(text: str, tapped: str | None, pending: Pending) -> Choice | None:
    if not tapped:
        return find_choice(text, pending.choices)
    offered = zip(question(pending).options, pending.choices, strict=True)
    return next((choice for option, choice in offered if option.id == tapped), None)


def _chosen_branch(text: str, tapped: str | None, dialog: Dialog) -> Choice | None:
    """A branch's button or name switches to it, unless it answers or continues something."""
    if tapped:
        return next((branch for branch in dialog.branches if option_id(branch) == tapped), None)
    if dialog.memory.pending or (dialog.memory.last_call and keys_of(text)[:1] == ["e"]):
        return None
    # "janeiro" is a month before it is part of Rio de Janeiro.
    if read_period(split_words(text), dialog.now.date()).period:
        return None
    return find_choice(text, dialog.branches)
