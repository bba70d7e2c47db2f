"""Leading a journey or a confirmation by each result's `next`, with or without a model."""

from collections.abc import Mapping
from typing import Any

from channel_bridge.assistant.calls import send_call
from channel_bridge.assistant.dialog import Dialog, Fetched, question
from channel_bridge.assistant.memory import Pending, Wants
from channel_bridge.assistant.replies.text import render_result, render_sentence
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language import phrases
from channel_bridge.messages import Reply
from shared.wire import CONFIRMATION_ID, IDEMPOTENCY_KEY, CallError, Choice, ErrorCode, Next

YES, NO, RETRY = "sim", "cancelar", "repetir"

_MOST_STEPS = 10
_PASSING = (ErrorCode.SOURCE_UNAVAILABLE, ErrorCode.SOURCE_TIMEOUT, ErrorCode.RATE_LIMITED)


def is_led(fetched: Fetched) -> bool:
    return bool(fetched.tool.hints.journey) or fetched.result["outcome"] == "needs_confirmation"


async def take_step(
    dialog: Dialog, tool: RemoteTool, arguments: Mapping[str, Any], confirmed: str | None = None
) -> Reply:
    """Call, and go on for as long as there is nothing to ask."""
    asked, dialog.memory.pending = dialog.memory.pending, None
    try:
        return await lead(dialog, await dialog.call(tool, arguments, confirmed))
    except CallError as error:
        return _after_failure(dialog, error, tool, arguments, asked)


async def lead(dialog: Dialog, fetched: Fetched) -> Reply:
    if not is_led(fetched):
        return dialog.present(fetched)
    dialog.memory.pending, said = None, [_remark(dialog, fetched)]
    for _ in range(_MOST_STEPS):
        if "next" not in fetched.result:
            dialog.memory.journey = None
            return Reply(text=_joined(said) or phrases.NOT_FOUND)
        step = Next.model_validate(fetched.result["next"])
        if (tool := dialog.tools.get(step.tool)) is None:
            break
        if step.argument:
            return _said_before(said, dialog.ask(_pending(dialog, fetched, step, tool)))
        try:
            fetched = await dialog.call(tool, {})
        except CallError as error:
            return _said_before(said, _after_failure(dialog, error, tool, {}, None))
        said.append(_remark(dialog, fetched))
    return Reply(text=_joined([*said, phrases.FAILED]))


async def repeat_writes(dialog: Dialog) -> Reply | None:
    """For a turn that was cut short after it had stored a writing call."""
    turn, replies = dialog.turn, []
    for stored in [w for w in dialog.memory.writes if w.message_id == turn.message_id]:
        if (tool := dialog.tools.get(stored.tool)) is None:
            raise CallError(ErrorCode.UNKNOWN_TOOL, f"{stored.tool} is no longer allowed.")
        arguments = {
            k: v for k, v in stored.arguments.items() if k not in tool.hints.identity_arguments
        }
        try:
            result = await send_call(turn, tool, stored.arguments, stored.confirmed)
            replies.append(await lead(dialog, Fetched(tool, arguments, result)))
        except CallError as error:
            replies.append(_after_failure(dialog, error, tool, arguments, None))
    return _said_before([reply.text for reply in replies[:-1]], replies[-1]) if replies else None


def _pending(dialog: Dialog, fetched: Fetched, step: Next, tool: RemoteTool) -> Pending:
    kinds: dict[str | None, Wants] = {
        tool.hints.phone_argument: "phone",
        tool.hints.cpf_argument: "cpf",
        CONFIRMATION_ID: "confirmation",
    }
    pending = Pending(
        prompt=step.prompt or "",
        choices=step.choices,
        tool=step.tool,
        argument=step.argument or "",
        wants=kinds.get(step.argument, "answer"),
        # An option of an earlier list, or of earlier terms, answers nothing now.
        topic=dialog.turn.message.provider_id,
    )
    if pending.wants == "confirmation":
        pending.choices = (Choice(value=YES, label="Confirmar"), Choice(value=NO, label="Cancelar"))
        pending.arguments = dict(fetched.arguments)
        pending.confirmation_id = fetched.result[CONFIRMATION_ID]
    elif pending.wants == "answer" and dialog.memory.journey:
        dialog.memory.journey.note(pending)
    return pending


def _remark(dialog: Dialog, fetched: Fetched) -> str:
    tool, result = fetched.tool, fetched.result
    if result["outcome"] not in ("ok", "not_found"):
        return ""
    if "message" in result:
        return str(result["message"])
    show = render_sentence if "next" in result else render_result
    return show(tool, result, dialog.identity)


def _after_failure(
    dialog: Dialog,
    error: CallError,
    tool: RemoteTool,
    arguments: Mapping[str, Any],
    asked: Pending | None,
) -> Reply:
    if error.code is ErrorCode.UNAUTHENTICATED:
        raise error
    apology, is_passing = phrases.for_error(error.code), error.code in _PASSING
    # A CPF is not kept, so it has to be said again.
    if asked and (
        error.code is ErrorCode.INVALID_ARGUMENTS or (is_passing and asked.wants == "cpf")
    ):
        dialog.ask(asked)
        return question(asked, preface=apology if is_passing else phrases.NOT_USABLE)
    if not is_passing:
        return Reply(text=apology)
    # The write may have gone through, so the next try must carry the same key.
    for write in dialog.memory.writes[-1:]:
        if write.tool == tool.name and IDEMPOTENCY_KEY in write.arguments:
            arguments = {**arguments, IDEMPOTENCY_KEY: write.arguments[IDEMPOTENCY_KEY]}
    again = (Choice(value=RETRY, label="Tentar de novo"),)
    waiting = {"tool": tool.name, "arguments": arguments, "topic": dialog.turn.message.provider_id}
    return dialog.ask(Pending(prompt=apology, choices=again, wants="retry", **waiting))


def _said_before(said: list[str], reply: Reply) -> Reply:
    return reply.model_copy(update={"text": _joined([*said, reply.text])})


def _joined(texts: list[str]) -> str:
    return "\n\n".join(filter(None, texts))
