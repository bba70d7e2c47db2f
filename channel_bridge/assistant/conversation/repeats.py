"""Telling a program that answers each of our replies, such as an away message, from a person.

Each message that gets a turn or an apology is a round. The conversation is in a loop when its
latest rounds hold only a few different things, or go round in a circle that leads nowhere.

Numbers are the hard part: they make "pedido 2" another question than "pedido 1", but do not make an
away message with a new protocol number news. So a number counts when it fetched something new, or
when a brief request was acted on.
"""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field

from channel_bridge.language.words import keys_of, split_words
from channel_bridge.messages import Inbound
from shared.text.cpfs import PLACEHOLDER
from shared.text.words import fold

# A code, a date or a time is one token.
_TOKEN = re.compile(r"\w+(?:[-./:,]\w+)*")
_DIGIT = re.compile(r"\d")
_MOST_WORDS_IF_BRIEF = 2
# What help desks call the number with which they acknowledge a message.
_RECEIPTS = {"protocolo", "chamado", "ticket", "atendimento", "solicitacao", "ocorrencia", "caso"}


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
    is_question: bool = False
    """It fetched something, or was a brief request."""

    def is_like(self, other: "Round") -> bool:
        return self.content == other.content or self.meaning == other.meaning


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
# For texts in no fixed order, and for those that read just like a person's questions.
_LONG_LOOP = _Loop(rounds=30, most_different=6, compared_by="result")


class Repeats(BaseModel):
    """A conversation's rounds since its last pause, as far back as they could be a loop."""

    rounds: list[Round] = Field(default_factory=list)
    is_silent: bool = False
    was_request: bool = False
    """Whether the latest round asked for something."""
    last_sent_at: datetime | None = None

    @property
    def has_requests(self) -> bool:
        """A person may well make them again soon."""
        return self.was_request or any(each.is_question for each in self.rounds)

    def silences(self, message: Inbound) -> bool:
        """Whether the message continues a loop, which then lasts until one gets a reply."""
        is_repeat = self._is_continued_by(message)
        self.is_silent |= is_repeat
        return is_repeat

    def _is_continued_by(self, message: Inbound) -> bool:
        if any(loop.is_continued(self.rounds, message) for loop in (_SHORT_LOOP, _LONG_LOOP)):
            return True
        latest = self.rounds[-_SHORT_LOOP.rounds :]
        return _is_idle_cycle(latest) and any(_repeats(message, each) for each in latest)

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


def _is_idle_cycle(rounds: Sequence[Round]) -> bool:
    """They come in a fixed order, and most asked for nothing. A person's routine is questions."""
    questions = sum(each.is_question for each in rounds)
    if len(rounds) < _SHORT_LOOP.rounds or questions > len(rounds) / 2:
        return False
    lengths = range(_SHORT_LOOP.most_different + 1, _LONG_LOOP.most_different + 1)
    # With three different things or fewer, the short loop has already judged them.
    return _SHORT_LOOP.is_varied(rounds) and any(
        all(map(Round.is_like, rounds, rounds[length:])) for length in lengths
    )


def _repeats(message: Inbound, earlier: Round) -> bool:
    if earlier.content == _content(message):
        return True
    if message.kind == "audio" or earlier.is_question:
        return False
    return earlier.outline == _outline(message)


def _round(message: Inbound, effect: Effect) -> Round:
    answered = repr(effect.answered) if effect.answered else ""
    # Every CPF is the same placeholder in a call, so only the words tell two of them apart.
    words = effect.words if PLACEHOLDER in answered else _without_numbers(effect.words)
    result = _digest("result", words, answered)
    is_brief = message.option_id is not None or _is_brief(effect.words)
    is_brief_request = is_brief and effect.may_be_request and not _is_receipt(message, effect.words)
    meaning = _digest("meaning", fold(effect.words)) if is_brief_request else result
    outline = _outline(message)
    numbers_may_count = is_brief or effect.answered or message.kind == "audio"
    content = _content(message) if numbers_may_count else outline
    return Round(
        content=content,
        meaning=meaning,
        result=result,
        outline=outline,
        is_question=is_brief_request or bool(effect.answered),
    )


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


def _is_receipt(message: Inbound, words: str) -> bool:
    """As in "Protocolo 123". It may be a question too, but then it finds something."""
    return message.option_id is None and not _RECEIPTS.isdisjoint(keys_of(words))


def _count_contents(rounds: Sequence[Round]) -> int:
    return len({each.content for each in rounds})


def _digest(*parts: str) -> str:
    """Enough to tell a few messages apart, and too short to give back a CPF that one held."""
    return hashlib.blake2s("\n".join(parts).encode(), digest_size=2).hexdigest()
