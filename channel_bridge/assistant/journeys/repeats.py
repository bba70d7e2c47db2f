"""Asking to see what a journey did before, or for one more of it.

Both are read by rule in every mode, so that no model can ask for another in the sender's name.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from channel_bridge.assistant.conversation.calls import new_journey
from channel_bridge.assistant.conversation.dialog import Dialog
from channel_bridge.assistant.conversation.memory import Journey
from channel_bridge.assistant.conversation.questions import Confirmation, StepQuestion
from channel_bridge.assistant.next_step import take_step
from channel_bridge.assistant.rules.engine import reader_of
from channel_bridge.assistant.rules.lexicon import lexicon_of
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.words import Word, keys_of
from channel_bridge.messages import Reply
from shared.wire import ANOTHER, RepeatWords

_BEFORE_ANOTHER = set(
    "sim mas mais fazer faz faca pedir pegar tirar solicitar vou vamos desejo precisando".split()
)
# "o outro" and "desse novo" speak of one that exists.
_DEFINITE = set("o a do da no na ao meu minha esse essa este esta desse dessa tem ha".split())
_NEGATIONS = {"nao", "nunca", "nem", "sem", "cancelar", "cancela"}
_BESIDE_AGAIN = set(
    """
    novo novamente outra outro vez mais envia envie enviar reenvia reenvie reenviar mandar passar
    dar perdi apaguei sumiu nao recebi chegou veio achei acho encontro consigo consegui abre abriu
    abrir funciona funcionou expirou venceu vencido expirado aquele daquele video querer sem faco
    fazer assinar assinatura mandou enviou podia volta tenho estou to oi
    """.split()
)


class _Repeatable(NamedTuple):
    """A journey whose write a customer has only once, unless they ask for another."""

    name: str
    words: RepeatWords
    first_step: RemoteTool


async def answer_repeat(dialog: Dialog, text: str) -> Reply | None:
    """`None` unless `text` plainly asks for one or the other."""
    for repeatable in _repeatables(dialog):
        if _asks_for_another(dialog, text, repeatable.words):
            journey = new_journey(repeatable.name)
            journey.known[ANOTHER] = True
            return await _start(dialog, journey, repeatable.first_step)
        if _mentions_earlier(dialog, text, repeatable) and _says_no_more(dialog, text, repeatable):
            return await _recall(dialog, repeatable)
    return None


async def answer_mention(dialog: Dialog, text: str) -> Reply | None:
    """For what no rule and no model answered. Showing what exists does no harm."""
    for repeatable in _repeatables(dialog):
        if _mentions_earlier(dialog, text, repeatable):
            return await _recall(dialog, repeatable)
    return None


def _repeatables(dialog: Dialog) -> Iterator[_Repeatable]:
    tools = dialog.tools.values()
    first_steps = {tool.hints.journey: tool for tool in tools if tool.hints.starts_journey}
    for tool in tools:
        name = tool.hints.journey
        if name and tool.hints.repeat_words and name in first_steps:
            yield _Repeatable(name, tool.hints.repeat_words, first_steps[name])


async def _recall(dialog: Dialog, repeatable: _Repeatable) -> Reply:
    journey = new_journey(repeatable.name)
    journey.only_recalls = True
    return await _start(dialog, journey, repeatable.first_step)


async def _start(dialog: Dialog, journey: Journey, first_step: RemoteTool) -> Reply:
    """Always anew, so that the sender proves who they are."""
    dialog.memory.journey = journey
    dialog.memory.pending = None
    return await take_step(dialog, first_step, {})


def _asks_for_another(dialog: Dialog, text: str, own_words: RepeatWords) -> bool:
    """A question, a denial or a mere mention is no request."""
    words = dialog.words(text)
    keys = [word.key for word in words]
    if "?" in text or not {*_NEGATIONS, *own_words.again}.isdisjoint(keys):
        return False
    vocabulary = dialog.vocabulary
    allowed = {*_BEFORE_ANOTHER, *vocabulary.beside_yes, *vocabulary.beside_amount}
    for phrase in map(keys_of, own_words.another):
        for start in range(len(keys)):
            if keys[start : start + len(phrase)] == phrase and _leads_in(words[:start], allowed):
                return True
    return False


def _leads_in(words: Sequence[Word], allowed: set[str]) -> bool:
    if words and words[-1].key in _DEFINITE:
        return False
    return all(word.is_filler or word.key in allowed for word in words)


def _mentions_earlier(dialog: Dialog, text: str, repeatable: _Repeatable) -> bool:
    if set(repeatable.words.again).isdisjoint(keys_of(text)):
        return False
    journey = dialog.memory.journey
    is_choosing = isinstance(dialog.memory.pending, StepQuestion | Confirmation)
    if is_choosing and journey and ANOTHER not in journey.known:
        # The journey found nothing earlier, so starting over would only lose the sender's place.
        return False
    other = reader_of(dialog).tool_asked_for(text)
    return other is None or other.hints.journey == repeatable.name


def _says_no_more(dialog: Dialog, text: str, repeatable: _Repeatable) -> bool:
    keywords = lexicon_of((repeatable.first_step,))
    allowed = {*repeatable.words.again, *_BESIDE_AGAIN, *dialog.vocabulary.beside_cancel}
    words = dialog.words(text)
    return all(word.is_filler or word.key in allowed or keywords.is_keyword(word) for word in words)
