"""A message cut into tags, each with the meaning that it has whatever the tool."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from itertools import pairwise, takewhile

from channel_bridge.assistant.places import is_place, is_surely_a_place
from channel_bridge.assistant.rules.lexicon import Closeness
from channel_bridge.assistant.rules.terms import Sense
from channel_bridge.language.cues import Cue
from channel_bridge.language.inflections import is_plural
from channel_bridge.language.periods.finding import (
    FaultyPeriod,
    NamedPeriod,
)
from channel_bridge.language.words import Word
from shared.calendar_units import Unit
from shared.wire import Choice


@dataclass(frozen=True)
class Bucket:
    """A unit of time that is no period, as in "por dia" and "o melhor mês"."""

    unit: Unit
    is_series: bool = False
    """It asks for one with no other word, as "dia a dia" and "mensal" do."""


@dataclass(frozen=True)
class Top:
    count: int | None
    skipped: int = 0
    """1 for "o segundo maior"."""


@dataclass(frozen=True)
class Bound:
    op: str
    value: int | float
    is_money: bool
    """It was said as money is: "5 mil", "R$ 200"."""
    is_percentage: bool = False


@dataclass(frozen=True)
class Hours:
    """Of the day, as in "até as 10h"."""

    hours: range


@dataclass(frozen=True)
class Members:
    """Words of one dataset. Which of their senses holds depends on the words around them."""

    senses: tuple[Sense, ...]
    closeness: Closeness


Meaning = Cue | Bucket | Top | Bound | Hours | NamedPeriod | FaultyPeriod | Members | None
"""`None` is a word of some tool, a name, a code, or unknown."""


@dataclass(frozen=True, eq=False)
class Tag:
    words: tuple[Word, ...]
    meaning: Meaning

    @property
    def typed(self) -> str:
        return " ".join(word.typed for word in self.words)

    @property
    def key(self) -> str:
        return " ".join(word.key for word in self.words)

    @property
    def is_period(self) -> bool:
        return isinstance(self.meaning, NamedPeriod | FaultyPeriod)


@dataclass(frozen=True)
class Sentence:
    tags: tuple[Tag, ...]
    branches: tuple[Choice, ...]
    """Those named. Their words are in no tag."""
    own_branches: Sequence[Choice]
    today: date

    @cached_property
    def words(self) -> list[Word]:
        return [word for tag in self.tags for word in tag.words]

    @cached_property
    def telling(self) -> list[Tag]:
        return [tag for tag in self.tags if tag.meaning not in (Cue.FILLER, Cue.AND)]

    @cached_property
    def _cues(self) -> set[Cue]:
        return {tag.meaning for tag in self.tags if isinstance(tag.meaning, Cue)}

    def has(self, *cues: Cue) -> bool:
        return not self._cues.isdisjoint(cues)

    def is_place(self, tag: Tag) -> bool:
        """A tag that a follow-up carries over from an earlier message is none."""
        return tag in self.tags and is_place(self.words, self._position(tag), self.own_branches)

    def is_surely_a_place(self, tag: Tag) -> bool:
        if tag not in self.tags:
            return False
        return is_surely_a_place(self.words, self._position(tag), self.own_branches)

    def word_before(self, tag: Tag) -> str:
        words = enumerate(self.words)
        position = next((index for index, word in words if word is tag.words[0]), 0)
        return self.words[position - 1].key if position else ""

    def _position(self, tag: Tag) -> int:
        return sum(len(one.words) for one in takewhile(lambda one: one is not tag, self.tags))

    @cached_property
    def describes_some(self) -> bool:
        """ "os pedidos que atrasaram" asks which they are, though it has no "quais"."""
        if self.has(Cue.HOW_MANY, Cue.HOW_MUCH, Cue.MONEY):
            return False
        pairs = pairwise(self.tags)
        return any(is_plural(noun.words[-1].key) and tag.key == "que" for noun, tag in pairs)

    @property
    def has_period(self) -> bool:
        return any(tag.is_period for tag in self.tags)
