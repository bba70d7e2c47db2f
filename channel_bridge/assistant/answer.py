"""Choosing who answers a message: a command, the rule engine or the model."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any

from channel_bridge.assistant.commands import run_command, switch_branch
from channel_bridge.assistant.conversation.choices import find_choice
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.questions import (
    BranchQuestion,
    ChoiceQuestion,
    GuidedQuestion,
    Offer,
    ValueQuestion,
    is_shortcut,
    option_id,
    tapped_choice,
)
from channel_bridge.assistant.conversation.turn import Turn
from channel_bridge.assistant.form_requests import FormRequests
from channel_bridge.assistant.journeys.answers import answer_step, cancel_if_asked
from channel_bridge.assistant.journeys.repeats import answer_mention, answer_repeat
from channel_bridge.assistant.model.history import open_history, remember
from channel_bridge.assistant.model.tool_loop import ToolLoop
from channel_bridge.assistant.next_step import is_led, repeat_writes
from channel_bridge.assistant.rules.engine import (
    answer_by_rule,
    answer_if_complete,
    run_tool,
    small_talk,
)
from channel_bridge.assistant.rules.follow_ups import goes_on
from channel_bridge.assistant.subscribing.conversation import Subscribing
from channel_bridge.assistant.subscribing.creating import Unread, answer_request, has_offered
from channel_bridge.assistant.subscribing.managing import Manager
from channel_bridge.clients.llm import ChatModels, Message
from channel_bridge.language import phrases
from channel_bridge.language.periods.finding import read_period
from channel_bridge.messages import Reply
from channel_bridge.settings import BridgeSettings
from shared.subscriptions.wire import CHANGE_SUBSCRIPTION, LIST_SUBSCRIPTIONS, STOP_SUBSCRIPTIONS
from shared.tenants.llm import resolve_mode, resolve_model
from shared.wire import CallError, Choice, ErrorCode, Identity

# Only the sender stops, resumes or cancels, and no text in a result can talk them into it.
_NOT_FOR_A_MODEL = (CHANGE_SUBSCRIPTION, STOP_SUBSCRIPTIONS)


async def answer(turn: Turn, settings: BridgeSettings, models: ChatModels) -> Reply:
    turn.memory.start_turn(turn.now)
    message = turn.message
    try:
        identity = await turn.identify()
        if message.kind == "attachment":
            return Reply(text=phrases.ATTACHMENT)
        if message.kind == "unreadable":
            return Reply(text=phrases.UNREADABLE)
        said = await turn.hear() if message.kind == "audio" else message.text
        text = turn.masks.hide(said)
        dialog = await _open_dialog(turn, identity, settings, text)
        tapped = None if is_shortcut(message.option_id or "") else message.option_id
        reply = await _Answerer(dialog, settings, models).answer(text, tapped)
    except CallError as error:
        # The server refused our own signature, which is no fault of the sender's.
        if error.code is ErrorCode.UNAUTHENTICATED:
            raise
        reply = Reply(text=phrases.for_error(error.code))
    turn.memory.writes = []
    return reply


async def _open_dialog(
    turn: Turn, identity: Identity, settings: BridgeSettings, text: str
) -> Dialog:
    llm = turn.tenant.llm
    name = llm.assistant_name or settings.llm_assistant_name
    official = llm.assistant_identity
    # A tenant that names its assistant is not introduced with the global text's name.
    if not official and not llm.assistant_name:
        official = settings.llm_assistant_identity
    sender_name = identity.name or turn.masks.hide(turn.message.name or "") or None
    return Dialog(
        turn=turn,
        identity=identity.model_copy(update={"name": sender_name}),
        tools=await turn.session.tools(),
        branch_lifetime=timedelta(milliseconds=settings.user_branch_context_ttl_ms),
        assistant_name=name,
        introduction=official or phrases.introduction(name, turn.tenant.name),
        said=text,
    )


class _Answerer:
    def __init__(self, dialog: Dialog, settings: BridgeSettings, models: ChatModels) -> None:
        turn = dialog.turn
        self._dialog = dialog
        self._models = models
        self._mode = resolve_mode(turn.tenant, settings, channel=turn.channel)
        self._model = None if self._mode == "rule-engine" else resolve_model(turn.tenant, settings)
        self._settings = settings
        self._said_by_model: list[Message] = []
        self._forms = FormRequests(dialog)

    async def answer(self, text: str, tapped: str | None) -> Reply:
        if self._model:
            open_history(self._dialog, self._model)
        reply = await self._route(text, tapped)
        reply = await self._forms.finish(reply, is_by_model=bool(self._said_by_model))
        if self._model:
            remember(self._dialog, text, reply.text, self._said_by_model)
        return reply

    async def _route(self, text: str, tapped: str | None) -> Reply:
        """Each way of answering gives `None` for a message that is not for it."""
        dialog = self._dialog
        reply = await repeat_writes(dialog) or await Subscribing(dialog).answer(text, tapped)
        if reply is None and not tapped:
            reply = _obey_command(dialog, text) or await answer_repeat(dialog, text)
        if reply is None:
            reply = await answer_step(dialog, text, tapped)
        if reply is None and dialog.turn.message.kind == "phone":
            reply = Reply(text=phrases.GOT_PHONE)
        if reply is None:
            reply = await self._answer_choice(text, tapped)
        if reply is not None:
            return reply
        branch = _chosen_branch(text, tapped, dialog)
        if branch:
            return switch_branch(dialog, branch)
        if tapped:
            return Reply(text=phrases.STALE_OPTION)
        reply = await self._answer_request(text)
        if reply is not None:
            return reply
        question = await self._forms.read(text)
        return question if isinstance(question, Reply) else await self._answer_question(question)

    async def _answer_request(self, text: str) -> Reply | None:
        """For a report or an alert. Of a model, only terms are taken, and never its word for it."""
        outcome = await answer_request(self._dialog, text)
        if not isinstance(outcome, Unread):
            return outcome
        reply = await self._ask_model(text) if self._mode != "llm-basic" else None
        if reply and has_offered(self._dialog):
            return reply
        self._said_by_model = []
        self._dialog.fetched.clear()
        return outcome.reply

    async def _answer_choice(self, text: str, tapped: str | None) -> Reply | None:
        pending = self._dialog.memory.pending
        if not isinstance(pending, BranchQuestion | ChoiceQuestion | Offer):
            return None
        if tapped:
            choice = tapped_choice(tapped, pending)
        else:
            choice = find_choice(text, pending.choices, self._dialog.vocabulary)
        if choice is None:
            return None
        match pending:
            case BranchQuestion():
                switched = switch_branch(self._dialog, choice)
                asked = pending.asked
                if not asked:
                    return switched
                return await self._answer_request(asked) or await self._answer_question(asked)
            case Offer():
                return await self._run(pending.tool, pending.answered(choice))
            case ChoiceQuestion():
                return await self._resume_call(pending, choice)

    async def _resume_call(self, question: ChoiceQuestion, choice: Choice) -> Reply:
        dialog = self._dialog
        dialog.memory.pending = None
        if question.is_branch:
            dialog.select_branch(choice.value)
        if question.asked_of_model:
            text = f"{question.asked_of_model}\n{question.prompt} {choice.label}"
            reply = await self._ask_model(text)
            if reply:
                return reply
        asked = dialog.memory.last_call
        reply = await self._run(question.tool, question.answered(choice))
        answered = dialog.memory.last_call
        if asked and answered and asked.tool == answered.tool:
            # "quais são?" continues the words of the question, and not those of the choice.
            answered.subject = asked.subject
            answered.about = asked.about
        return reply

    async def _run(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        tool = self._dialog.tools.get(name)
        if tool is None:
            return Reply(text=phrases.for_error(ErrorCode.UNKNOWN_TOOL))
        return await run_tool(self._dialog, tool, arguments)

    async def _answer_question(self, text: str) -> Reply:
        dialog = self._dialog
        match self._mode:
            case "llm-mcp":
                reply = await self._ask_model(text) or await answer_by_rule(dialog, text)
            case "rules-first":
                reply = (
                    await answer_if_complete(dialog, text)
                    or await self._ask_model(text)
                    or await answer_by_rule(dialog, text)
                )
            case "rule-engine" | "llm-basic":
                reply = await answer_by_rule(dialog, text) or await self._ask_model(text)
        return reply or await answer_mention(dialog, text) or small_talk(dialog, text)

    async def _ask_model(self, text: str) -> Reply | None:
        if self._model is None:
            return None
        memory = self._dialog.memory
        waiting = memory.pending
        memory.pending = None
        tools = {n: tool for n, tool in self._dialog.tools.items() if n not in _NOT_FOR_A_MODEL}
        loop = ToolLoop(
            replace(self._dialog, tools=tools),
            text,
            self._models,
            self._model,
            self._settings,
            with_tools=self._mode != "llm-basic",
        )
        reply = await loop.run()
        if reply is None:
            memory.pending = waiting
            return None
        self._said_by_model = loop.messages
        if any(each.tool.name == LIST_SUBSCRIPTIONS for each in self._dialog.fetched):
            reply = await Manager(self._dialog).list_all()
        # A question on the side, such as what a term means, leaves the journey where it was.
        has_moved_on = memory.pending is not None or any(map(is_led, self._dialog.fetched))
        if isinstance(waiting, GuidedQuestion) and not has_moved_on:
            memory.pending = waiting
        return reply


def _obey_command(dialog: Dialog, text: str) -> Reply | None:
    reply = cancel_if_asked(dialog, text) or run_command(dialog, text)
    # Any text would do as the value, so the next message must not be taken for it.
    if reply and isinstance(dialog.memory.pending, ValueQuestion):
        dialog.memory.pending = None
    return reply


def _chosen_branch(text: str, tapped: str | None, dialog: Dialog) -> Choice | None:
    """A branch's button or name switches to it, unless it answers or continues something."""
    if tapped:
        return next((branch for branch in dialog.branches if option_id(branch) == tapped), None)
    if dialog.memory.pending or (dialog.memory.last_call and goes_on(dialog.words(text))):
        return None
    # "janeiro" is a month before it is part of Rio de Janeiro.
    if read_period(dialog.words(text), dialog.now.date()).period:
        return None
    return find_choice(text, dialog.branches, dialog.vocabulary)
