"""Answering a journey's earlier question again: another offer, another amount, or "voltar"."""

from typing import Any

from channel_bridge.assistant.choices import find_numbered
from channel_bridge.assistant.dialog import Dialog, tapped_choice
from channel_bridge.assistant.memory import Pending
from channel_bridge.assistant.next_step import take_step
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.amounts import read_amount
from channel_bridge.language.words import Word, split_words
from channel_bridge.messages import Reply

_BACK = {"voltar", "volta", "outro", "outra", "outras", "mudar", "muda", "trocar", "alterar"}
_BESIDE = {"nao", "verdade", "melhor", "prefiro", "mas", "so", "for", "fosse", "oferta", "ofertas"}
_BESIDE_AMOUNT = {"r", "reais", "uns", "meio", "simular", "simula", "simule", "faz"}
# Anything less may be a place in a list, or a number of instalments.
_SMALLEST_AMOUNT = 100


async def go_back(dialog: Dialog, current: Pending, text: str, tapped: str | None) -> Reply | None:
    """`None` if `text` is about no earlier question, or it is too late to change one."""
    journey = dialog.memory.journey
    if journey is None or journey.has_written or current.wants == "retry":
        return None
    earlier = [q for q in reversed(journey.questions) if q.topic != current.topic]
    words = split_words(text)
    said = [word for word in words if word.key not in _BACK | _BESIDE]
    for asked in earlier:
        tool = dialog.tools.get(asked.tool or "")
        if tool and (value := _new_answer(tool, asked, said, tapped)) is not None:
            return await take_step(dialog, tool, {asked.argument: value})
    keys = {word.key for word in words}
    if tapped or not keys & _BACK or not all(word.is_filler for word in said):
        return None
    wanted = [q for q in earlier if not (q.choices and "valor" in keys)]
    return dialog.ask(wanted[0].model_copy()) if wanted else None


def _new_answer(tool: RemoteTool, asked: Pending, said: list[Word], tapped: str | None) -> Any:
    if tapped:
        return choice.value if (choice := tapped_choice(tapped, asked)) else None
    if asked.choices:
        text = " ".join(word.typed for word in said)
        return choice.value if (choice := find_numbered(text, asked.choices)) else None
    hint = tool.hints.chat.arguments.get(asked.argument)
    is_bare = all(w.is_filler or w.has_digit or w.key in _BESIDE_AMOUNT for w in said)
    amount = read_amount(said) if hint and hint.take == "number" and is_bare else None
    return amount if amount and amount >= _SMALLEST_AMOUNT else None
