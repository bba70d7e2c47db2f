"""Answering a journey's earlier question again: another option, another amount, or "voltar"."""

from channel_bridge.assistant.asked_amounts import SMALLEST_AMOUNT, has_other_amount
from channel_bridge.assistant.conversation.choices import find_numbered
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.questions import (
    GuidedQuestion,
    StepQuestion,
    tapped_choice,
)
from channel_bridge.assistant.next_step import take_step
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.amounts import read_amount
from channel_bridge.language.words import Word
from channel_bridge.messages import Reply
from shared.wire import Vocabulary

_BACK = {"voltar", "volta", "outro", "outra", "outras", "mudar", "muda", "trocar", "alterar"}
_BESIDE = {"nao", "verdade", "melhor", "prefiro", "mas", "so", "for", "fosse"}
_BESIDE_AMOUNT = {"r", "reais", "uns", "meio", "faz"}


async def go_back(
    dialog: Dialog, current: GuidedQuestion, text: str, tapped: str | None
) -> Reply | None:
    """`None` if `text` is about no earlier question, or it is too late to change one."""
    journey = dialog.memory.journey
    if journey is None or journey.has_written:
        return None
    # One message leads to two questions when a kept amount answers the first.
    now = (current.topic, current.tool)
    earlier = [q for q in reversed(journey.questions) if (q.topic, q.tool) != now]
    words = dialog.words(text)
    beside = {*_BACK, *_BESIDE, *dialog.vocabulary.options}
    said = [word for word in words if word.key not in beside]
    for asked in earlier:
        tool = dialog.tools.get(asked.tool)
        if tool is None:
            continue
        value = _new_answer(tool, asked, said, tapped, dialog.vocabulary)
        if value is not None:
            return await take_step(dialog, tool, {asked.argument: value})

    keys = {word.key for word in words}
    only_asks_to_go_back = keys & _BACK and all(word.is_filler for word in said)
    if tapped or not only_asks_to_go_back:
        return None
    if "valor" in keys:
        # "outro valor" goes back past any list, to what was typed.
        earlier = [asked for asked in earlier if not asked.choices]
    return dialog.ask(earlier[0]) if earlier else None


def _new_answer(
    tool: RemoteTool,
    asked: StepQuestion,
    said: list[Word],
    tapped: str | None,
    vocabulary: Vocabulary,
) -> str | float | None:
    if tapped:
        choice = tapped_choice(tapped, asked)
        return choice.value if choice else None
    if asked.choices:
        choice = find_numbered(" ".join(word.typed for word in said), asked.choices, vocabulary)
        return choice.value if choice else None
    hint = tool.hints.chat.arguments.get(asked.argument)
    if hint is None or hint.take != "number":
        return None
    beside = {*_BESIDE_AMOUNT, *vocabulary.beside_amount}
    if not all(word.is_filler or word.has_digit or word.key in beside for word in said):
        return None
    if has_other_amount(said, vocabulary):
        return None
    amount = read_amount(said)
    return amount if amount and amount >= SMALLEST_AMOUNT else None
