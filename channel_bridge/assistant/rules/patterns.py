"""Matching a whole sentence to a tool's pattern, such as "subtraia {numero2} de {numero1}"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import takewhile
from typing import Any

from channel_bridge.assistant.places import IsKeyword, is_proper_place
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.amounts import read_amount
from channel_bridge.language.numbers import LONGEST_NUMBER, as_number, readings
from channel_bridge.language.periods.finding import is_about_time, read_period
from channel_bridge.language.words import Word, is_typo_of
from shared.text.words import fold
from shared.wire import ChatHints, Vocabulary

_MAX_WORDS = 20
_LONGEST_SPOKEN_CODE = 9
_SUM = re.compile(r"(\d+)([-/])(\d+)")
# "tem como…", "tem alguém…": these open a remark, not the name of a thing.
_NOT_A_NAME = ("como", "que", "alguem", "algo", "certeza", "jeito", "razao", "problema", "nada")


def code_in(words: Sequence[Word]) -> str | None:
    """The code that `words` start with. Speech gives it in pieces: "dez quatro três dois"."""
    run = list(takewhile(lambda word: word.key.isdigit(), words))
    digits = "".join(word.key for word in run)
    if len(run) > 1 and len(digits) <= _LONGEST_SPOKEN_CODE:
        return digits
    if not words or not words[0].has_digit:
        return None
    word = words[0]
    if re.fullmatch(r"\d{1,3}(\.\d{3})+|\d+", word.key):
        return word.key.replace(".", "")
    return word.typed


def number_in(word: Word) -> int | float | None:
    values = readings(word.key) if len(word.key) <= LONGEST_NUMBER else []
    return as_number(values[0]) if values else None


def _is_small_talk(word: Word, vocabulary: Vocabulary) -> bool:
    return word.is_filler or word.key == "hoje" or word.key in vocabulary.after_name


def text_in(words: Sequence[Word], vocabulary: Vocabulary) -> str | None:
    """The words as typed, without the small talk around them."""
    kept = [i for i, word in enumerate(words) if not _is_small_talk(word, vocabulary)]
    return " ".join(word.typed for word in words[kept[0] : kept[-1] + 1]) if kept else None


def take_argument(
    tool: RemoteTool, name: str, words: Sequence[Word], vocabulary: Vocabulary
) -> str | float | None:
    """The argument's value in a short answer, read as its hint says, or else as text."""
    hint = tool.hints.chat.arguments.get(name)
    if hint is None or hint.take == "text":
        return text_in(words, vocabulary)
    if hint.take == "number":
        return read_amount(words, vocabulary.option_units)
    codes = (code_in(words[start:]) for start in range(len(words)))
    return next(filter(None, codes), None)


@dataclass(frozen=True)
class PatternMatcher:
    hints: ChatHints
    vocabulary: Vocabulary
    is_keyword: IsKeyword
    is_own_keyword: IsKeyword
    today: date

    def match(self, words: Sequence[Word]) -> dict[str, Any] | None:
        """The arguments, if a pattern accounts for every word that matters."""
        if len(words) > _MAX_WORDS:
            return None
        if any(hint.take == "number" for hint in self.hints.arguments.values()):
            words = [part for word in words for part in _split_sum(word)]
        for pattern in self.hints.patterns:
            for arguments in self._fits(pattern.split(), words, 0):
                return arguments
        return None

    def _fits(self, items: list[str], words: Sequence[Word], at: int) -> Iterator[dict[str, Any]]:
        """The arguments of each way in which `items` account for the words from `at` on."""
        if at == len(words):
            if not items:
                yield {}
            return
        if items:
            for end, argument in self._item(items[0], words, at):
                for rest in self._fits(items[1:], words, end):
                    yield argument | rest
        word = words[at]
        if _is_small_talk(word, self.vocabulary) or self.is_own_keyword(word):
            yield from self._fits(items, words, at + 1)

    def _item(
        self, item: str, words: Sequence[Word], at: int
    ) -> Iterator[tuple[int, dict[str, Any]]]:
        """Each way to read one item at `at`: where it ends, and the argument that it gives."""
        word = words[at]
        name = item.strip("{}")
        if name == item:
            spellings = fold(item).split("|")
            may_slip = word.key not in self.vocabulary.not_typos
            is_typo = may_slip and any(is_typo_of(word.key, one) for one in spellings)
            if word.key in spellings or is_typo:
                yield at + 1, {}
            return
        match self.hints.arguments[name].take:
            case "text":
                for end, text in self._texts(words, at):
                    yield end, {name: text}
            case "number":
                number = number_in(word)
                if number is not None:
                    yield at + 1, {name: number}
            case "code":
                code = code_in([word])
                if code and "/" not in word.key:
                    yield at + 1, {name: code}

    def _texts(self, words: Sequence[Word], at: int) -> Iterator[tuple[int, str]]:
        first = words[at]
        if first.is_filler or is_about_time(first) or is_proper_place(words, at):
            return
        if any(word.key in _NOT_A_NAME for word in words[max(at - 1, 0) : at + 1]):
            return
        for end in range(at + 1, len(words) + 1):
            if self.is_keyword(words[end - 1]):
                return
            text = text_in(words[at:end], self.vocabulary)
            # "ontem" alone is a day, but "registro 3/4" is a thing.
            without_dates = read_period(words[at:end], self.today).rest
            if text and text_in(without_dates, self.vocabulary):
                yield end, text


def _split_sum(word: Word) -> list[Word]:
    match = _SUM.fullmatch(word.key)
    return [Word(part, part) for part in match.groups()] if match else [word]
