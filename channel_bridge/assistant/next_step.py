"""Leading a journey or a confirmation by each result's `next`, with or without a model."""

from collections.abc import Mapping
from typing import Any

from channel_bridge.assistant.asked_amounts import opening_amount
from channel_bridge.assistant.commands import examples
from channel_bridge.assistant.conversation.calls import send_call
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import Journey
from channel_bridge.assistant.conversation.questions import (
    Confirmation,
    CpfQuestion,
    Pending,
    PhoneQuestion,
    Retry,
    StepQuestion,
)
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.assistant.replies.text import render_result, render_sentence
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language import phrases
from channel_bridge.language.words import keys_of
from channel_bridge.messages import Reply
from shared.subscriptions.wire import SUBSCRIPTION_TOOLS
from shared.wire import IDEMPOTENCY_KEY, CallError, ErrorCode, Next

_MOST_STEPS = 10
_TEMPORARY_ERRORS = (ErrorCode.SOURCE_UNAVAILABLE, ErrorCode.SOURCE_TIMEOUT, ErrorCode.RATE_LIMITED)


def is_led(fetched: Fetched) -> bool:
    envelope = fetched.result.envelope
    if fetched.tool.name in SUBSCRIPTION_TOOLS and envelope.next is None:
        return True
    return envelope.outcome == "needs_confirmation" or bool(fetched.tool.hints.journey)


async def take_step(
    dialog: Dialog, tool: RemoteTool, arguments: Mapping[str, Any], confirmed: str | None = None
) -> Reply:
    """Call, and go on for as long as there is nothing to ask."""
    asked = dialog.memory.pending
    dialog.memory.pending = None
    try:
        return await lead(dialog, await dialog.call(tool, arguments, confirmed))
    except CallError as error:
        return _after_failure(dialog, error, tool, arguments, asked=asked)


async def lead(dialog: Dialog, fetched: Fetched) -> Reply:
    if not is_led(fetched):
        envelope = fetched.result.envelope
        notice = envelope.message if envelope.already_done else None
        return _said_before([notice or ""], dialog.present(fetched))
    dialog.memory.pending = None
    _keep_opening_amount(dialog)
    said = [_remark(dialog, fetched)]
    for _ in range(_MOST_STEPS):
        step = fetched.result.envelope.next
        journey = dialog.memory.journey
        if journey and journey.only_recalls and fetched.result.envelope.already_done is False:
            dialog.memory.journey = None
            return Reply(text=_joined([phrases.NOTHING_EARLIER, *_ways_to_start(dialog, journey)]))
        if step is None:
            dialog.memory.journey = None
            return Reply(text=_joined(said) or phrases.NOT_FOUND)
        tool = dialog.tools.get(step.tool)
        if tool is None:
            break
        arguments = {}
        question = None
        if step.argument:
            question = _question_for(step, tool, fetched, topic=dialog.turn.message.provider_id)
            if isinstance(question, StepQuestion) and journey:
                journey.note(question)
            amount = _take_amount(journey, tool, question)
            if amount is None:
                return _said_before(said, dialog.ask(question))
            arguments[step.argument] = amount
        try:
            fetched = await dialog.call(tool, arguments)
        except CallError as error:
            failure = _after_failure(dialog, error, tool, arguments, asked=question)
            return _said_before(said, failure)
        said.append(_remark(dialog, fetched))
    return Reply(text=_joined([*said, phrases.FAILED]))


async def repeat_writes(dialog: Dialog) -> Reply | None:
    """For a turn that was cut short after it had stored a writing call."""
    replies = []
    for stored in dialog.memory.writes_of(dialog.turn.message_id):
        tool = dialog.tools.get(stored.tool)
        if tool is None:
            raise CallError(ErrorCode.UNKNOWN_TOOL, f"{stored.tool} is no longer allowed.")
        arguments = {
            name: value
            for name, value in stored.arguments.items()
            if name not in tool.hints.identity_arguments
        }
        try:
            result = await send_call(dialog.turn, tool, stored.arguments, stored.confirmed)
            replies.append(await lead(dialog, Fetched(tool, arguments, result)))
        except CallError as error:
            replies.append(_after_failure(dialog, error, tool, arguments))
    if not replies:
        return None
    *earlier, last = replies
    return _said_before([reply.text for reply in earlier], last)


def _keep_opening_amount(dialog: Dialog) -> None:
    journey = dialog.memory.journey
    if journey is None or not journey.is_opening:
        return
    tools = [tool for tool in dialog.tools.values() if tool.hints.journey == journey.name]
    own_words = {key for tool in tools for key in keys_of(" ".join(tool.hints.chat.keywords))}
    journey.amount = opening_amount(dialog.words(dialog.said), own_words, dialog.vocabulary)
    journey.is_opening = False


def _take_amount(journey: Journey | None, tool: RemoteTool, question: Pending) -> float | None:
    """The kept amount answers one question, and never that of a step that writes."""
    if journey is None or not isinstance(question, StepQuestion) or not tool.is_read_only:
        return None
    hint = tool.hints.chat.arguments.get(question.argument)
    if hint is None or hint.take != "number":
        return None
    amount = journey.amount
    journey.amount = None
    return amount


def _ways_to_start(dialog: Dialog, journey: Journey) -> list[str]:
    return examples(tool for tool in dialog.tools.values() if tool.hints.journey == journey.name)


def _question_for(step: Next, tool: RemoteTool, fetched: Fetched, *, topic: str) -> Pending:
    """What `step` says to ask, for a call of `tool`."""
    prompt = step.prompt or ""
    argument = step.argument or ""
    confirmation_id = fetched.result.envelope.confirmation_id
    if confirmation_id:
        return Confirmation(
            prompt=prompt,
            tool=tool.name,
            topic=topic,
            arguments=dict(fetched.arguments),
            confirmation_id=confirmation_id,
        )
    if argument == tool.hints.cpf_argument:
        return CpfQuestion(prompt=prompt, tool=tool.name, topic=topic, argument=argument)
    if argument == tool.hints.phone_argument:
        return PhoneQuestion(prompt=prompt, tool=tool.name, topic=topic, argument=argument)
    return StepQuestion(
        prompt=prompt, tool=tool.name, topic=topic, argument=argument, choices=step.choices
    )


def _remark(dialog: Dialog, fetched: Fetched) -> str:
    envelope = fetched.result.envelope
    if envelope.outcome not in ("ok", "not_found"):
        return ""
    if envelope.message:
        return envelope.message
    render = render_sentence if envelope.next else render_result
    return render(fetched.tool, fetched.result, dialog.identity)


def _after_failure(
    dialog: Dialog,
    error: CallError,
    tool: RemoteTool,
    arguments: Mapping[str, Any],
    *,
    asked: Pending | None = None,
) -> Reply:
    """`asked` is the question whose answer the failed call carried."""
    if error.code is ErrorCode.UNAUTHENTICATED:
        raise error
    if asked and error.code is ErrorCode.INVALID_ARGUMENTS:
        return dialog.ask(asked, preface=phrases.NOT_USABLE)
    apology = phrases.for_error(error.code)
    if error.code not in _TEMPORARY_ERRORS:
        return Reply(text=apology)
    if isinstance(asked, CpfQuestion):
        # A CPF is not kept, so it has to be said again.
        return dialog.ask(asked, preface=apology)

    again = dict(arguments)
    write = dialog.memory.writes[-1] if dialog.memory.writes else None
    if write and write.tool == tool.name and IDEMPOTENCY_KEY in write.arguments:
        # The write may have gone through, so the next try must carry the same key.
        again[IDEMPOTENCY_KEY] = write.arguments[IDEMPOTENCY_KEY]
    topic = dialog.turn.message.provider_id
    return dialog.ask(Retry(prompt=apology, tool=tool.name, topic=topic, arguments=again))


def _said_before(said: list[str], reply: Reply) -> Reply:
    return reply.model_copy(update={"text": _joined([*said, reply.text])})


def _joined(texts: list[str]) -> str:
    return "\n\n".join(filter(None, texts))
