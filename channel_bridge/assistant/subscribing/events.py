"""The states that a message waits for, by the words in a tool's file: "quando o pedido sair"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.subscriptions.conditions import take_auxiliaries
from channel_bridge.language.subscriptions.remainder import Remainder
from channel_bridge.language.words import Word, split_words

# What "cancelar", "cancelarem", "cancele" and "cancelado" do not share.
_ENDING = re.compile(r"(?<=\w{2})(?:[aei]r(?:em)?|[ai]d[oa]s?|ou|iu|i?[ae]m?|[oa]s?)$")


@dataclass(frozen=True)
class Event:
    tool: RemoteTool
    field: str | None
    """`None` if only a result can tell which field has such states."""
    values: tuple[str, ...]
    rest: list[Word]


@dataclass(frozen=True)
class _Phrase:
    stems: tuple[str, ...]
    field: str | None
    values: tuple[str, ...]


def find_event(tool: RemoteTool, words: Sequence[Word]) -> Event | None:
    """Several states of one field, as in "faturado ou cancelado", are one event."""
    message = Remainder(words)
    found: list[_Phrase] = []
    for phrase in _phrases(tool):
        indexes = _find(phrase.stems, message)
        if indexes:
            message.remove(indexes)
            found.append(phrase)
    fields = {phrase.field for phrase in found} - {None}
    if not found or len(fields) > 1 or len(message.take_all("ou")) != len(found) - 1:
        return None
    take_auxiliaries(message)
    values = tuple(dict.fromkeys(value for phrase in found for value in phrase.values))
    return Event(tool, next(iter(fields), None), values, message.rest)


def _phrases(tool: RemoteTool) -> list[_Phrase]:
    """The longest first, and among those the ones written for alerts."""
    return sorted(_written(tool), key=lambda phrase: -len(phrase.stems))


def _written(tool: RemoteTool) -> Iterator[_Phrase]:
    for hint in tool.hints.alerts:
        if hint.values:
            yield from (_Phrase(_stems(text), hint.field, hint.values) for text in hint.words)
    for value, shown in tool.hints.chat.words.items():
        yield _Phrase(_stems(shown), None, (value,))


def _stems(text: str) -> tuple[str, ...]:
    return tuple(_ENDING.sub("", word.key) for word in split_words(text) if not word.is_filler)


def _find(stems: tuple[str, ...], message: Remainder) -> list[int]:
    """In any order, as "sair a nota" is in "a nota do pedido sair". Empty unless all are there."""
    telling = [index for index, word in enumerate(message.words) if not word.is_filler]
    said = {_ENDING.sub("", message.key(index)): index for index in telling}
    return [said[stem] for stem in stems] if said.keys() >= set(stems) else []
