"""Choosing who answers a message: a command, the rule engine or the model."""

from datetime import timedelta

from channel_bridge.assistant.choices import find_choice
from channel_bridge.assistant.commands import run_command, switch_branch
from channel_bridge.assistant.dialog import Dialog, is_shortcut, option_id, tapped_choice
from channel_bridge.assistant.journeys.answers import answer_step, cancel_if_asked
from channel_bridge.assistant.memory import Pending
from channel_bridge.assistant.model.history import open_history, remember
from channel_bridge.assistant.model.tool_loop import ToolLoop
from channel_bridge.assistant.next_step import is_led, repeat_writes
from channel_bridge.assistant.rules.engine import answer_by_rule, run_tool, small_talk
from channel_bridge.assistant.turn import Turn
from channel_bridge.clients.llm import ChatModels, Message
from channel_bridge.language import phrases
from channel_bridge.language.periods import read_period
from channel_bridge.language.words import keys_of, split_words
from channel_bridge.messages import Reply
from channel_bridge.settings import BridgeSettings
from shared.tenants.llm import resolve_mode, resolve_model
from shared.wire import CallError, Choice, ErrorCode, Identity


async def answer(turn: Turn, settings: BridgeSettings, models: ChatModels) -> Reply:
    turn.memory.start_turn(turn.now)
    message = turn.message
    try:
        identity = await turn.identify()
        if message.kind in ("attachment", "unreadable"):
            return Reply(
                text=phrases.ATTACHMENT if message.kind == "attachment" else phrases.UNREADABLE
            )
        text = turn.masks.hide(await turn.hear() if message.kind == "audio" else message.text)
        dialog = await _open_dialog(turn, identity, settings)
        tapped = None if is_shortcut(message.option_id or "") else message.option_id
        reply = await _Answerer(dialog, turn, settings, models).answer(text, tapped)
    except CallError as error:
        # The server refused our own signature, which is no fault of the sender's.
        if error.code is ErrorCode.UNAUTHENTICATED:
            raise
        reply = Reply(text=phrases.for_error(error.code))
    turn.memory.writes = []
    return reply


async def _open_dialog(turn: Turn, identity: Identity, settings: BridgeSettings) -> Dialog:
    llm = turn.tenant.llm
    name = llm.assistant_name or settings.llm_assistant_name
    # A tenant that names its assistant is not introduced with the global text's name.
    official = llm.assistant_identity or (
        None if llm.assistant_name else settings.llm_assistant_identity
    )
    sender = identity.name or turn.masks.hide(turn.message.name or "") or None
    return Dialog(
        turn=turn,
        identity=identity.model_copy(update={"name": sender}),
        tools=await turn.session.tools(),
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
        if reply := await repeat_writes(dialog):
            return reply
        if not tapped and (reply := cancel_if_asked(dialog, text) or run_command(dialog, text)):
            if (
                pending
                and pending is dialog.memory.pending
                and not (pending.choices or pending.wants)
            ):
                dialog.memory.pending = None
            return reply
        if reply := await answer_step(dialog, text, tapped):
            return reply
        if dialog.turn.message.kind == "phone":
            return Reply(text=phrases.GOT_PHONE)
        if pending and not pending.wants:
            choice = (
                tapped_choice(tapped, pending) if tapped else find_choice(text, pending.choices)
            )
            if choice:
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
        # A question aside, such as "o que é CET?", leaves the journey where it was.
        is_aside = waiting and waiting.wants and not any(map(is_led, self._dialog.fetched))
        if not reply or (is_aside and not memory.pending):
            memory.pending = waiting
        return reply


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
