"""Cutting a message into tags."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import takewhile

from channel_bridge.assistant.places import take_branches
from channel_bridge.assistant.rules.lexicon import Closeness, Lexicon
from channel_bridge.assistant.rules.numbers import find_numbers
from channel_bridge.assistant.rules.tags import Bucket, Sentence, Tag
from channel_bridge.language.chatter import NOUNS, is_chatter
from channel_bridge.language.cues import CUES, ORDERS, Cue, is_everyday
from channel_bridge.language.inflections import base_form, is_plural
from channel_bridge.language.periods.finding import (
    Fault,
    FaultyPeriod,
    NamedPeriod,
    find_groupings,
    find_periods,
    is_about_time,
)
from channel_bridge.language.periods.names import WEEKDAYS
from channel_bridge.language.words import Word, key_at
from shared.calendar_units import Span, Unit, unit_around
from shared.wire import Choice, Vocabulary

_MASK = Word("?", "?")
_UNITS = {unit.value: unit for unit in Unit}
_BEFORE_A_NOUN = (Cue.PER, Cue.WHICH, Cue.WHICH_ONES, Cue.HOW_MANY)
_BEFORE_AN_OBJECT = frozenset("o a os as esse essa este esta meu minha pra ai".split())
# Fillers elsewhere, as in "boa tarde" and "a situação do estoque".
_PARTS_OF_THE_DAY = ("tarde", "noite")
_SITES = ("cd", "galpao", "armazem")
"""After "por" or "qual", each is a branch, unless a dataset has it as a dimension."""
_BEFORE_A_BRANCH = frozenset("o a ao de do da em no na filial loja".split())
_AGAINST = frozenset("que com contra x vs versus relacao frente acima abaixo".split())
_DEGREES = frozenset("mais menos maior menor melhor pior".split())
_GROUPING_NOUNS = frozenset("empresa periodo situacao status sistema codigo tipo conta".split())


@dataclass(frozen=True)
class Tagger:
    lexicon: Lexicon
    branches: Sequence[Choice]
    vocabulary: Vocabulary
    today: date

    def tag(self, words: Sequence[Word], last: Span | None = None) -> Sentence:
        """`last` is the period that "o mês anterior" counts from."""
        named, rest = take_branches(words, self.branches, self.vocabulary, self._is_known)
        lead = _leading_to_a_branch(words, rest)
        is_a_yardstick = len(named) == 1 and _compares(lead)
        if is_a_yardstick:
            # "mais que SP" does not say which other, and is no reason to select that one.
            named = list(self.branches)
        elif _excludes(lead) and len(named) < len(self.branches):
            named = [branch for branch in self.branches if branch not in named]
            rest = [word for word in rest if word is not lead[-1]]
        keys = [word.key for word in rest]
        # In "acima de 2000" and "os 5 do mês", the number is no date.
        found = dict(find_numbers(rest, keys))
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
        if is_a_yardstick and len(named) == 1:
            tags = [
                Tag(tag.words, Cue.OTHER) if tag.meaning is Cue.COMPARE else tag for tag in tags
            ]
        in_context = (_in_context(tags, index, self.vocabulary) for index in range(len(tags)))
        checked = in_context if named else map(self._unless_only_some_branches, in_context)
        return Sentence(tuple(checked), tuple(named), self.branches, self.today)

    def _unless_only_some_branches(self, tag: Tag) -> Tag:
        """To someone with three branches, "as duas filiais" does not say which."""
        if tag.meaning not in (Cue.BRANCHES, Cue.ALL_BRANCHES):
            return tag
        counts = {int(word.key) for word in tag.words if word.key.isdecimal()}
        if "ambas" in tag.key:
            counts.add(2)
        return tag if counts <= {len(self.branches)} else Tag(tag.words, Cue.OTHER)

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


def _leading_to_a_branch(words: Sequence[Word], rest: Sequence[Word]) -> list[Word]:
    """The telling words before the first one. `rest` are the words that name no branch."""
    if len(rest) == len(words):
        return []
    same = takewhile(lambda pair: pair[0] is pair[1], zip(words, rest, strict=False))
    return [word for word, _ in same if word.key not in _BEFORE_A_BRANCH]


def _excludes(lead: Sequence[Word]) -> bool:
    """As "sem" and "todas menos" do."""
    keys = [word.key for word in lead]
    if keys[-1:] == ["menos"]:
        return not {"todas", "tudo"}.isdisjoint(keys)
    cue = CUES.at(keys[-1:], 0) if keys else None
    return cue is not None and cue[0] is Cue.EXCEPT


def _compares(lead: Sequence[Word]) -> bool:
    """As "mais que", "contra" and "compara ontem com" do."""
    keys = [word.key for word in lead]
    if not keys or keys[-1] not in _AGAINST:
        return False
    if keys[-1] == "com":
        return any(key.startswith("compar") for key in keys)
    return keys[-1] != "que" or key_at(lead, len(lead) - 2) in _DEGREES


def _masking(words: Sequence[Word], tags: dict[int, Tag]) -> list[Word]:
    masked = list(words)
    for start, tag in tags.items():
        masked[start : start + len(tag.words)] = [_MASK] * len(tag.words)
    return masked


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


def _in_context(tags: Sequence[Tag], index: int, vocabulary: Vocabulary) -> Tag:
    """The tag, unless its neighbours show that it is no filler, or is an order."""
    tag = tags[index]
    before = tags[index - 1] if index else None
    if tag.meaning is Cue.FILLER and before:
        is_asked_about = before.meaning in _BEFORE_A_NOUN and before.key not in ("que", "o que")
        if is_asked_about and tag.key in _SITES:
            return Tag((replace(tag.words[0], is_filler=False),), Cue.BRANCH)
        is_asked_about |= before.key in ("mais", "menos")
        is_a_noun = tag.key in _GROUPING_NOUNS or tag.key in vocabulary.fillers
        is_grouped_by = before.meaning is Cue.PER and is_a_noun
        if is_grouped_by or tag.key in _PARTS_OF_THE_DAY or (is_asked_about and tag.key in NOUNS):
            return Tag((replace(tag.words[0], is_filler=False),), None)
    if _asks_for_codes(tags, index, vocabulary):
        return Tag(tag.words, Cue.WHICH_ONES)
    if _is_a_remark(tags, index) or _asks_what_no_call_gives(tags, index):
        return Tag(tuple(replace(word, is_filler=False) for word in tag.words), Cue.OTHER)
    following = key_at(tags, index + 1)
    has_object = following in _BEFORE_AN_OBJECT or following.isdecimal()
    if tag.key in ORDERS and has_object and (before is None or before.key not in ("pra", "para")):
        is_opening = all(one.meaning in (Cue.FILLER, Cue.AND) for one in tags[:index])
        if is_opening and not (before and before.key in ("a", "da", "na")):
            return Tag(tag.words, Cue.ACT)
    return tag


def _asks_for_codes(tags: Sequence[Tag], index: int, vocabulary: Vocabulary) -> bool:
    """ "os números dos pedidos" ask which they are, and "os números das vendas" how they went."""
    if tags[index].key not in ("numeros", "codigos"):
        return False
    noun = key_at(tags, index + 2)
    return is_plural(noun) and base_form(noun) in vocabulary.numbered


def _is_a_remark(tags: Sequence[Tag], index: int) -> bool:
    """In "vendas é um saco" and "pedido de aumento", neither noun shapes a question."""
    tag = tags[index]
    earlier = " ".join(one.typed.lower() for one in tags[max(index - 2, 0) : index])
    if earlier in ("é um", "é uma"):
        return isinstance(tag.meaning, Cue)
    return tag.key in ("aumento", "queda") and earlier.endswith("o de")


def _asks_what_no_call_gives(tags: Sequence[Tag], index: int) -> bool:
    """Each of these words changes nothing elsewhere."""
    following = key_at(tags, index + 1)
    match tags[index].words[-1].key:
        case "acumulado" | "acumulada":
            return not any(one.is_period for one in tags)
        case "vai" | "vao" | "vamos":
            return following.endswith(("ar", "er", "ir")) and tags[index + 1].meaning is None
        case "enviar" | "mandar":
            # "pedidos pra enviar" are not all of them.
            is_due = key_at(tags, index - 1) in ("pra", "para", "a", "falta", "faltam")
            return is_due and any(
                is_plural(one.key) and one.meaning is None for one in tags[:index]
            )
        case "cada" | "todo" | "toda":
            return following.startswith(tuple(WEEKDAYS))
        case "dos" | "das":
            # "dos pedidos de ontem, quantos saíram?" is not about those that left yesterday.
            return index == 0 and is_plural(following) and any(one.is_period for one in tags[2:4])
        case "so" | "somente" | "apenas":
            # "clientes que só compram cimento", "pedidos de um item só".
            return key_at(tags, index - 1) == "que" or key_at(tags, index - 2) == "1"
        case "novo" | "novamente":
            # "compraram de novo".
            return tags[index].meaning is Cue.FILLER and key_at(tags, index - 1).endswith("ram")
    return False
