"""Telling a program that answers each of our replies, such as an away message, from a person.

Each message that gets a turn or an apology is a round. The conversation is in a loop when its
latest rounds hold only a few different things. Numbers are the hard part: they make "pedido 2"
another question than "pedido 1", but do not make an away message with a new protocol number news.
So a number counts when it fetched something new, or when a brief message was acted on.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from channel_bridge.language.words import split_words
from channel_bridge.messages import Inbound
from shared.text.cpfs import PLACEHOLDER
from shared.text.words import fold

# A code, a date or a time is one token.
_TOKEN = re.compile(r"\w+(?:[-./:,]\w+)*")
_DIGIT = re.compile(r"\d")
_MOST_WORDS_IF_BRIEF = 2


class Request(NamedTuple):
    """A tool call, without the ids that differ each time."""

    tool: str
    arguments: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Effect:
    """What a message led to."""

    words: str
    """Its text, or a voice note's transcript."""
    may_be_request: bool
    """False if the assistant read it and found nothing to do."""
    answered: Sequence[Request] = ()


class Round(BaseModel):
    """Digests of one message, from the most exact to the least."""

    content: str
    meaning: str
    """With the numbers that counted."""
    result: str
    """With only the numbers that fetched something."""
    outline: str
    """Without numbers. All voice notes share one, since their words are unknown on arrival."""


@dataclass(frozen=True)
class _Loop:
    """This many rounds in a row, with no more than `most_different` things in them."""

    rounds: int
    most_different: int
    compared_by: Literal["meaning", "result"]

    def is_varied(self, rounds: Sequence[Round]) -> bool:
        # A model may do something else each time with the very same message.
        return min(_count_contents(rounds), self._count(rounds)) > self.most_different

    def is_continued(self, history: Sequence[Round], message: Inbound) -> bool:
        rounds = history[-self.rounds :]
        if len(rounds) < self.rounds or self.is_varied(rounds):
            return False
        outline = _outline(message)
        spellings = (_content(message), outline)
        if sum(each.content in spellings for each in rounds) > 1:
            return True
        # Its numbers, or its recording, have changed before and made no difference.
        alike = [each for each in rounds if each.outline == outline]
        return _count_contents(alike) > self._count(alike)

    def _count(self, rounds: Sequence[Round]) -> int:
        return len({getattr(each, self.compared_by) for each in rounds})


_SHORT_LOOP = _Loop(rounds=9, most_different=3, compared_by="meaning")
# For a longer cycle, and for "Protocolo 123", which reads just like a person's question.
_LONG_LOOP = _Loop(rounds=30, most_different=6, compared_by="result")


class Repeats(BaseModel):
    """A conversation's rounds since its last pause, as far back as they could be a loop."""

    rounds: list[Round] = Field(default_factory=list)
    is_silent: bool = False
    was_request: bool = False
    """Whether the latest round asked for something, which a person may well do again soon."""
    last_sent_at: datetime | None = None

    def is_continued_by(self, message: Inbound) -> bool:
        return any(loop.is_continued(self.rounds, message) for loop in (_SHORT_LOOP, _LONG_LOOP))

    def add(self, message: Inbound, effect: Effect) -> None:
        if self.is_silent:
            self.forget()
        self.rounds.append(_round(message, effect))
        self.was_request = effect.may_be_request
        while len(self.rounds) > _LONG_LOOP.rounds or _LONG_LOOP.is_varied(self.rounds):
            del self.rounds[0]

    def forget(self) -> None:
        self.rounds = []
        self.is_silent = False


def _round(message: Inbound, effect: Effect) -> Round:
    answered = repr(effect.answered) if effect.answered else ""
    # Every CPF is the same placeholder in a call, so only the words tell two of them apart.
    words = effect.words if PLACEHOLDER in answered else _without_numbers(effect.words)
    result = _digest("result", words, answered)
    is_brief = message.option_id is not None or _is_brief(effect.words)
    meaning = (
        _digest("meaning", fold(effect.words)) if is_brief and effect.may_be_request else result
    )
    outline = _outline(message)
    numbers_may_count = is_brief or effect.answered or message.kind == "audio"
    content = _content(message) if numbers_may_count else outline
    return Round(content=content, meaning=meaning, result=result, outline=outline)


def _content(message: Inbound) -> str:
    media = message.media_digest or message.media_id or ""
    return _digest("content", message.kind, fold(message.text), media)


def _outline(message: Inbound) -> str:
    return _digest("outline", message.kind, _without_numbers(message.text))


def _without_numbers(text: str) -> str:
    tokens = ["#" if _DIGIT.search(token) else token for token in _TOKEN.findall(fold(text))]
    return " ".join(tokens) or text


def _is_brief(text: str) -> bool:
    """As in "cadê o pedido 123?": besides numbers and small words, there is hardly anything."""
    telling = [word for word in split_words(text) if word.key.isalpha() and not word.is_filler]
    return len(telling) <= _MOST_WORDS_IF_BRIEF


def _count_contents(rounds: Sequence[Round]) -> int:
    return len({each.content for each in rounds})


def _digest(*parts: str) -> str:
    """Enough to tell a few messages apart, and too short to give back a CPF that one held."""
    return hashlib.blake2s("\n".join(parts).encode(), digest_size=2).hexdigest()
