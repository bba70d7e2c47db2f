"""A message cut into tags, each with the meaning that it has whatever the tool."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import takewhile

from channel_bridge.assistant.places import is_place, is_surely_a_place, take_branches
from channel_bridge.assistant.rules.lexicon import Closeness, Lexicon
from channel_bridge.assistant.rules.terms import Sense
from channel_bridge.language.amounts import read_amount
from channel_bridge.language.calendar_units import Span, Unit, unit_around
from channel_bridge.language.chatter import NOUNS, is_chatter
from channel_bridge.language.cues import BOUNDS, CUES, ORDERS, Cue, is_everyday
from channel_bridge.language.inflections import base_form, is_plural
from channel_bridge.language.periods import (
    Fault,
    FaultyPeriod,
    NamedPeriod,
    find_groupings,
    find_periods,
    is_about_time,
)
from channel_bridge.language.words import Word
from shared.wire import Choice, Vocabulary

_MASK = Word("?", "?")
_UNITS = {unit.value: unit for unit in Unit}
_BEFORE_A_COUNT = ("top", "os", "as", "meus", "nossos", "quais", "ultimos", "ultimas")
_RANKING = (Cue.MOST, Cue.LEAST, Cue.OLDEST, Cue.NEWEST)
_BEFORE_A_NOUN = (Cue.PER, Cue.WHICH, Cue.WHICH_ONES, Cue.HOW_MANY)
_BEFORE_AN_OBJECT = frozenset("o a os as esse essa este esta meu minha pra ai".split())
# Fillers elsewhere, as in "boa tarde" and "a situação do estoque".
_PARTS_OF_THE_DAY = ("tarde", "noite")
_GOING_TO = ("vai", "vao", "vamos")
_GROUPING_NOUNS = frozenset("empresa periodo situacao status sistema codigo tipo conta".split())
_LONGEST_COUNT = 3


@dataclass(frozen=True)
class Bucket:
    """A unit of time that is no period, as in "por dia" and "o melhor mês"."""

    unit: Unit
    is_series: bool = False
    """It asks for one with no other word, as "dia a dia" and "mensal" do."""


@dataclass(frozen=True)
class Top:
    count: int | None


@dataclass(frozen=True)
class Bound:
    op: str
    value: int | float
    is_money: bool
    """It was said as money is: "5 mil", "R$ 200"."""


@dataclass(frozen=True)
class Members:
    """Words of one dataset. Which of their senses holds depends on the words around them."""

    senses: tuple[Sense, ...]
    closeness: Closeness


Meaning = Cue | Bucket | Top | Bound | NamedPeriod | FaultyPeriod | Members | None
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
    def _cues(self) -> set[Cue]:
        return {tag.meaning for tag in self.tags if isinstance(tag.meaning, Cue)}

    def has(self, *cues: Cue) -> bool:
        return not self._cues.isdisjoint(cues)

    def is_place(self, tag: Tag) -> bool:
        return is_place(self.words, self._position(tag), self.own_branches)

    def is_surely_a_place(self, tag: Tag) -> bool:
        return is_surely_a_place(self.words, self._position(tag), self.own_branches)

    def word_before(self, tag: Tag) -> str:
        words = enumerate(self.words)
        position = next((index for index, word in words if word is tag.words[0]), 0)
        return self.words[position - 1].key if position else ""

    def _position(self, tag: Tag) -> int:
        return sum(len(one.words) for one in takewhile(lambda one: one is not tag, self.tags))

    @property
    def has_period(self) -> bool:
        return any(tag.is_period for tag in self.tags)


@dataclass(frozen=True)
class Tagger:
    lexicon: Lexicon
    branches: Sequence[Choice]
    vocabulary: Vocabulary
    today: date

    def tag(self, words: Sequence[Word], last: Span | None = None) -> Sentence:
        """`last` is the period that "o mês anterior" counts from."""
        named, rest = take_branches(words, self.branches, self.vocabulary, self._is_known)
        keys = [word.key for word in rest]
        # In "acima de 2000" and "os 5 do mês", the number is no date.
        found = dict(_numbers(rest, keys))
        masked = _masking(rest, found)
        for period in self._periods(masked, last):
            found[period.start] = Tag(tuple(rest[period.start : period.end]), period)
        for start, end, unit in find_groupings(_masking(rest, found)):
            if keys[end - 1] not in _UNITS or keys[start] == keys[end - 1]:
                found[start] = Tag(tuple(rest[start:end]), Bucket(unit, is_series=True))

        free = [word.key for word in _masking(rest, found)]
        tags = []
        index = 0
        while index < len(rest):
            tags.append(found.get(index) or _everyday(rest, free, index))
            index += len(tags[-1].words)
        # "armazém" says nothing, until a dataset has it as a dimension.
        known = {
            word.key
            for word in rest
            if word.key in self.vocabulary.fillers and self.lexicon.knows(word, Closeness.EXACT)
        }
        in_context = (
            _in_context(tags, index, _GROUPING_NOUNS | known) for index in range(len(tags))
        )
        return Sentence(tuple(in_context), tuple(named), self.branches, self.today)

    def _periods(self, words: list[Word], last: Span | None) -> list[NamedPeriod | FaultyPeriod]:
        found = find_periods(words, self.today, last)
        if any(isinstance(one, FaultyPeriod) and one.fault is Fault.UNANCHORED for one in found):
            month = unit_around(self.today, Unit.MONTH).until(self.today)
            found = find_periods(words, self.today, month)
        return [one for one in found if not (one.is_guess and self._is_tools(words[one.start]))]

    def _is_tools(self, word: Word) -> bool:
        return self.lexicon.knows(word, Closeness.SAME_WORD) and not is_everyday(word)

    def _is_known(self, word: Word) -> bool:
        return is_everyday(word) or is_about_time(word) or self.lexicon.knows(word)


def _masking(words: Sequence[Word], tags: dict[int, Tag]) -> list[Word]:
    masked = list(words)
    for start, tag in tags.items():
        masked[start : start + len(tag.words)] = [_MASK] * len(tag.words)
    return masked


def _numbers(words: Sequence[Word], keys: list[str]) -> Iterator[tuple[int, Tag]]:
    index = 0
    while index < len(words):
        tag = _bound(words, keys, index) or _top(words, keys, index)
        if tag:
            yield index, tag
        index += len(tag.words) if tag else 1


def _bound(words: Sequence[Word], keys: list[str], start: int) -> Tag | None:
    found = BOUNDS.at(keys, start)
    if found is None:
        return None
    op, at = found
    has_sign = keys[at : at + 1] == ["r"]
    if has_sign:
        at += 1
    value = read_amount(words[at : at + 1])
    if value is None:
        return None
    is_money = has_sign or words[at].typed.lower().endswith(("mil", "k", "ão", "ões", "reais"))
    return Tag(tuple(words[start : at + 1]), Bound(op, value, is_money))


def _top(words: Sequence[Word], keys: list[str], start: int) -> Tag | None:
    """As in "top 10", "top10", "os 5 clientes" and "3 maiores"."""
    key = keys[start]
    following = keys[start + 1] if start + 1 < len(keys) else ""
    if key == "top" and _is_count(following):
        return Tag(tuple(words[start : start + 2]), Top(int(following)))
    if key.startswith("top") and following and (key == "top" or _is_count(key[3:])):
        return Tag((words[start],), Top(int(key[3:]) if key[3:] else None))
    if not (_is_count(key) and following) or words[start].is_filler:
        return None
    cue = CUES.at(keys, start + 1)
    is_ranked = cue is not None and cue[0] in _RANKING and not _has_digit_next(keys, cue[1])
    is_led = start > 0 and keys[start - 1] in _BEFORE_A_COUNT
    # As in "5 produtos com mais saída".
    is_ranked_later = is_plural(following) and not {"mais", "menos", "maior", "menor"}.isdisjoint(
        keys[start:]
    )
    is_counted = cue is None and (is_led or is_ranked_later)
    is_of_time = is_about_time(words[start + 1]) and not {"mais", "menos"} & set(keys)
    if is_ranked or following == "primeiros" or (is_counted and not is_of_time):
        end = start + (2 if following == "primeiros" else 1)
        is_days = following == "primeiros" and "dias" in keys[end : end + 1]
        return None if is_days else Tag(tuple(words[start:end]), Top(int(key)))
    return None


def _is_count(key: str) -> bool:
    return key.isdecimal() and len(key) <= _LONGEST_COUNT and int(key) > 0


def _has_digit_next(keys: list[str], index: int) -> bool:
    return index < len(keys) and keys[index][0].isdigit()


def _everyday(words: Sequence[Word], keys: list[str], start: int) -> Tag:
    word = words[start]
    found = CUES.at(keys, start)
    if found:
        cue, end = found
        # Without its accent, "é" is "e".
        is_verb = word.typed.lower() == "é" and cue is Cue.AND
        return Tag(tuple(words[start:end]), Cue.FILLER if is_verb else cue)
    unit = _UNITS.get(base_form(word.key))
    if unit:
        return Tag((word,), Bucket(unit))
    if word.is_filler or is_chatter(word.key):
        return Tag((replace(word, is_filler=True),), Cue.FILLER)
    return Tag((word,), Cue.OTHER if is_about_time(word) else None)


def _in_context(tags: Sequence[Tag], index: int, grouping_nouns: frozenset[str]) -> Tag:
    """The tag, unless its neighbours show that it is no filler, or is an order."""
    tag = tags[index]
    before = tags[index - 1] if index else None
    if tag.meaning is Cue.FILLER and before:
        is_asked_about = before.meaning in _BEFORE_A_NOUN and before.key not in ("que", "o que")
        is_grouped_by = before.meaning is Cue.PER and tag.key in grouping_nouns
        if is_grouped_by or tag.key in _PARTS_OF_THE_DAY or (is_asked_about and tag.key in NOUNS):
            return Tag((replace(tag.words[0], is_filler=False),), None)
    following = tags[index + 1].key if index + 1 < len(tags) else ""
    is_infinitive = following.endswith(("ar", "er", "ir")) and tags[index + 1].meaning is None
    if tag.key in _GOING_TO and is_infinitive:
        return Tag((replace(tag.words[0], is_filler=False),), Cue.OTHER)
    has_object = following in _BEFORE_AN_OBJECT or following.isdecimal()
    if tag.key in ORDERS and has_object and (before is None or before.key not in ("pra", "para")):
        is_opening = all(one.meaning in (Cue.FILLER, Cue.AND) for one in tags[:index])
        if is_opening and not (before and before.key in ("a", "da", "na")):
            return Tag(tag.words, Cue.ACT)
    return tag
