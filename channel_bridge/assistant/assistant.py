"""Choosing who answers a message: a fixed sentence, the rule engine or the model."""

from datetime import datetime, timedelta

import structlog

from channel_bridge.assistant import phrases
from channel_bridge.assistant.chat_models import ChatModels, ModelError
from channel_bridge.assistant.dialog import Dialog, option_id, question
from channel_bridge.assistant.intents import find_choice, find_command
from channel_bridge.assistant.memory import Memory, Pending
from channel_bridge.assistant.rules import answer_by_keyword, run_command, run_tool
from channel_bridge.assistant.tool_loop import answer_with_tools
from channel_bridge.messages import Inbound, Reply
from channel_bridge.settings import BridgeSettings
from channel_bridge.tool_client import ToolSession
from shared.orchestration import ChatModel, resolve_mode, resolve_model
from shared.tenants import Tenant
from shared.wire import CallError, Choice, ErrorCode

log = structlog.get_logger()


class Assistant:
    def __init__(self, settings: BridgeSettings, models: ChatModels) -> None:
        self._settings, self._models = settings, models
        self._branch_lifetime = timedelta(milliseconds=settings.user_branch_context_ttl_ms)

    async def answer(
        self,
        message: Inbound,
        session: ToolSession,
        *,
        tenant: Tenant,
        channel: str,
        memory: Memory,
        now: datetime,
    ) -> Reply:
        """The reply to `message`. Updates `memory` in place."""
        memory.forget_expired(now)
        uses_model = resolve_mode(tenant, self._settings, channel=channel) == "llm-mcp"
        model = resolve_model(tenant, self._settings) if uses_model else None
        try:
            identity = await session.whoami()
            if message.kind != "text":
                unreadable = message.kind == "unreadable"
                return Reply(text=phrases.UNREADABLE if unreadable else phrases.ONLY_TEXT)
            tools = await session.tools()
            dialog = Dialog(session, identity, tools, memory, now, self._branch_lifetime)
            return await self._answer_text(dialog, message, model)
        except CallError as error:
            # The server refused our own signature, which is no fault of the sender's.
            if error.code is ErrorCode.UNAUTHENTICATED:
                raise
            return Reply(text=phrases.for_error(error.code))

    async def _answer_text(
        self, dialog: Dialog, message: Inbound, model: ChatModel | None
    ) -> Reply:
        pending = dialog.memory.pending
        if not message.option_id and (command := find_command(message.text)):
            return run_command(dialog, command)
        if pending and (choice := _chosen(message, pending)):
            return await self._resume(dialog, pending, choice, model)
        if branch := _chosen_branch(message, dialog):
            return _switch(dialog, branch)
        if message.option_id:
            return Reply(text=phrases.STALE_OPTION)
        return await self._answer_question(dialog, message.text, model)

    async def _resume(
        self, dialog: Dialog, pending: Pending, choice: Choice, model: ChatModel | None
    ) -> Reply:
        dialog.memory.pending = None
        if pending.tool is None:
            return _switch(dialog, choice)
        if pending.is_branch:
            dialog.select_branch(choice.value)
            if pending.asked_of_model and model:
                return await self._answer_question(dialog, pending.asked_of_model, model)
        if (tool := dialog.tools.get(pending.tool)) is None:
            return Reply(text=phrases.for_error(ErrorCode.UNKNOWN_TOOL))
        return await run_tool(dialog, tool, {**pending.arguments, pending.argument: choice.value})

    async def _answer_question(self, dialog: Dialog, text: str, model: ChatModel | None) -> Reply:
        if model:
            try:
                return await answer_with_tools(dialog, text, self._models, model)
            except ModelError as error:
                log.warning("model_failed", reason=str(error))
        return await answer_by_keyword(dialog, text)


def _chosen(message: Inbound, pending: Pending) -> Choice | None:
    if not message.option_id:
        return find_choice(message.text, pending.choices)
    offered = zip(question(pending).options, pending.choices, strict=True)
    return next((choice for option, choice in offered if option.id == message.option_id), None)


def _chosen_branch(message: Inbound, dialog: Dialog) -> Choice | None:
    """A branch's button or name switches to it at any time, unless we asked for something else."""
    if message.option_id:
        return next((b for b in dialog.branches if option_id(b) == message.option_id), None)
    return None if dialog.memory.pending else find_choice(message.text, dialog.branches)


def _switch(dialog: Dialog, branch: Choice) -> Reply:
    dialog.select_branch(branch.value)
    return Reply(text=f"Certo, agora estou na filial {branch.label}. O que você quer consultar?")
