"""Reading the sender's answer to a journey's question, their consent, or their giving up."""

from typing import Any

from channel_bridge.assistant.choices import find_choice, find_numbered
from channel_bridge.assistant.dialog import Dialog, question, tapped_choice
from channel_bridge.assistant.journeys.corrections import go_back
from channel_bridge.assistant.memory import Pending
from channel_bridge.assistant.next_step import NO, YES, take_step
from channel_bridge.assistant.rules.intents import Reader, Request, take_value
from channel_bridge.assistant.rules.keywords import Keywords
from channel_bridge.assistant.turn import Turn
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language import phrases
from channel_bridge.language.words import keys_of, split_words
from channel_bridge.messages import Reply

_SHORTEST_CPF = 9
_YES = {"sim", "confirmo", "confirmar", "confirma", "confirmado", "aceito"}
_BESIDE_YES = {
    "eu",
    "pode",
    "quero",
    "por",
    "favor",
    "ok",
    "os",
    "termos",
    "contratar",
    "fechar",
    "claro",
}
_CANCEL = {"cancelar", "cancela", "cancele", "cancelo", "desisto", "desistir", "parar", "pare"}
_BESIDE_CANCEL = {"nao", "mais", "operacao", "contratacao", "proposta", "simulacao", "contrato"}
_REFUSAL = {"nao", "nenhum", "nenhuma", "sair", "deixa", "esquece", "encerrar"}
_BESIDE_REFUSAL = {"eu", "quero", "aceito", "mais", "agora", "obrigado", "obrigada", "pra", "la"}


def cancel_if_asked(dialog: Dialog, text: str) -> Reply | None:
    own_words = Keywords(tool for tool in dialog.tools.values() if tool.hints.journey)
    keys = {w.key for w in split_words(text) if not w.is_filler and not own_words.knows(w)}
    return _cancel(dialog) if keys & _CANCEL and keys <= _CANCEL | _BESIDE_CANCEL else None


async def answer_step(dialog: Dialog, text: str, tapped: str | None) -> Reply | None:
    """`None` if `text` does not answer what a journey or a confirmation has asked."""
    pending = dialog.memory.pending
    if not (pending and pending.wants and (tool := dialog.tools.get(pending.tool or ""))):
        return None
    if not tapped and _is_refusal(text):
        return _cancel(dialog)
    if pending.wants == "confirmation":
        reply = await _consent(dialog, tool, pending, text, tapped)
        return reply or await go_back(dialog, pending, text, tapped)
    if (value := _value(dialog, tool, pending, text, tapped)) is None:
        return await go_back(dialog, pending, text, tapped)
    answer = {pending.argument: value} if pending.argument else {}
    return await take_step(dialog, tool, pending.arguments | answer)


async def _consent(
    dialog: Dialog, tool: RemoteTool, pending: Pending, text: str, tapped: str | None
) -> Reply | None:
    if tapped:
        said = choice.value if (choice := tapped_choice(tapped, pending)) else None
    else:
        keys = set(keys_of(text)) - _BESIDE_YES
        said = YES if keys and keys <= _YES and "?" not in text else None
    if said != YES:
        return _cancel(dialog) if said == NO else None
    turn = dialog.turn
    # A transcript may be wrong, and a yes written before the terms went out is to something else.
    if not tapped and (turn.message.kind != "text" or turn.follows != pending.asked_in):
        dialog.ask(pending)
        return question(pending, preface=phrases.CONFIRM_AGAIN)
    return await take_step(dialog, tool, pending.arguments, pending.confirmation_id)


def _value(
    dialog: Dialog, tool: RemoteTool, pending: Pending, text: str, tapped: str | None
) -> Any:
    if tapped:
        return choice.value if (choice := tapped_choice(tapped, pending)) else None
    if pending.choices:
        choice = find_numbered(text, pending.choices) or find_choice(text, pending.choices)
        return choice.value if choice else None
    if pending.wants == "phone":
        return "" if dialog.turn.message.kind == "phone" else None
    if pending.wants == "cpf":
        return _cpf_in(dialog.turn, text)
    other = Reader(dialog.tools, dialog.branches, dialog.now.date()).read(text, None)
    if isinstance(other, Request) and other.tool.hints.journey != tool.hints.journey:
        return None
    hint = tool.hints.chat.arguments.get(pending.argument)
    return take_value(hint.take if hint else "text", split_words(text))


def _cpf_in(turn: Turn, text: str) -> str | None:
    """An amount is no guess at a CPF, and must not use up one of the few attempts."""
    placeholder = turn.masks.only_one_in(text)
    digits = turn.masks.restore(placeholder) or ""
    return placeholder if len(digits) >= (turn.tenant.cpf_last_digits or _SHORTEST_CPF) else None


def _is_refusal(text: str) -> bool:
    """A bare no. With more to it, as in "não sei", it is none."""
    keys = set(keys_of(text)) - _BESIDE_REFUSAL
    return bool(keys) and keys <= _REFUSAL and "?" not in text


def _cancel(dialog: Dialog) -> Reply:
    memory = dialog.memory
    journey, pending = memory.journey, memory.pending
    memory.journey = memory.pending = None
    if (journey and journey.has_written) or (pending and pending.wants == "retry"):
        return Reply(text=phrases.STOPPED)
    return Reply(text=phrases.CANCELLED if journey or pending else phrases.NOTHING_TO_CANCEL)
