"""Reading a sentence as a call of a tool that is no dataset."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any, NamedTuple

from channel_bridge.assistant.rules.lexicon import Closeness, Lexicon
from channel_bridge.assistant.rules.names import find_names, without_quantity
from channel_bridge.assistant.rules.patterns import code_in
from channel_bridge.assistant.rules.readings import (
    Doubt,
    Fit,
    Reading,
    Reason,
    dates,
    without_period,
)
from channel_bridge.assistant.rules.tags import Sentence, Tag
from channel_bridge.assistant.rules.terms import Terms
from channel_bridge.clients.mcp import RemoteTool
from channel_bridge.language.cues import Cue
from channel_bridge.language.inflections import base_form, is_plural
from channel_bridge.language.periods.finding import FaultyPeriod, NamedPeriod
from channel_bridge.language.words import Word
from shared.calendar_units import Span
from shared.wire import ALL_BRANCHES

_SHORTEST_LONE_CODE = 4
_MOST_WORDS_IN_A_NAME = 8
_NEUTRAL = (
    *(Cue.FILLER, Cue.AND, Cue.WHICH, Cue.WHERE),
    *(Cue.HOW_MUCH, Cue.HOW_MANY, Cue.UNITS, Cue.BRANCH),
)
_ANY_AMOUNT = ("quantidade", "quantidades", "volume")
# A tool that does not say what it covers is trusted to answer these.
_USUALLY_COVERED = (Cue.MONEY, Cue.LIST, Cue.WHICH_ONES)


class _Hit(NamedTuple):
    words: list[Word]
    weight: int


class _Value(NamedTuple):
    argument: str
    text: str
    tags: Sequence[Tag]


class FixedReader:
    """`earlier` are the arguments of this tool's call that the sentence continues."""

    def __init__(
        self,
        tool: RemoteTool,
        sentence: Sentence,
        lexicon: Lexicon,
        earlier: Mapping[str, Any] | None = None,
    ) -> None:
        self._tool = tool
        self._sentence = sentence
        self._lexicon = lexicon
        self._words = lexicon.fixed[tool]
        self._earlier = earlier

    def read(self, *, takes_bare_name: bool = False) -> Reading | None:
        """`None` if nothing in the sentence asks for the tool."""
        is_asked = bool(self._hits) or self._earlier is not None
        if not (is_asked or self._tool.hints.chat.arguments):
            return None
        value = self._value
        if not (is_asked or self._is_offered(value, takes_bare_name)):
            return None
        arguments = dict(self._earlier or {})
        if value:
            arguments[value.argument] = value.text
        tags = [tag for tag in self._sentence.tags if not value or tag not in value.tags]
        where = self._asking_where(tags) if value or self._earlier else []
        tags = [tag for tag in tags if tag not in where]
        is_whole = all(
            name in arguments or not hint.prompt
            for name, hint in self._tool.hints.chat.arguments.items()
        )
        doubts = [
            *self._take_period(tags, arguments, is_whole),
            *self._take_branches(arguments, is_everywhere=bool(where)),
            *self._left_over(tags, is_whole),
        ]
        best = max(self._hits, key=lambda hit: hit.weight, default=_Hit([], 0))
        positions = map(self._sentence.words.index, best.words)
        has_rows = bool(self._tool.hints.chat.row or self._tool.hints.chat.arguments)
        return Reading(
            tool=self._tool,
            arguments=arguments,
            # A journey shows no figures, and asks for what it needs.
            doubts=() if self._tool.hints.journey else tuple(doubts),
            branches=self._sentence.branches,
            is_guess=not is_asked,
            fit=Fit(
                has_its_arguments=is_whole or best.weight >= Closeness.EXACT,
                is_fixed=has_rows or not self._sentence.describes_some,
                is_sure=is_asked,
                has_its_value=value is not None,
                weight=best.weight if is_asked else self._likelihood(value),
                earliness=-min(positions, default=0),
            ),
        )

    def is_asked_for(self, *, ignoring: Collection[Word]) -> bool:
        return any(not set(hit.words) <= set(ignoring) for hit in self._hits)

    @cached_property
    def _hits(self) -> list[_Hit]:
        """The keywords whose every term is in the sentence, in any order."""
        said: dict[str, tuple[Closeness, Word]] = {}
        # "tô chegando" is small talk, whatever "chegando" asks for on its own.
        tags = [tag for tag in self._sentence.tags if not _is_idiom(tag)]
        for word in (word for tag in tags for word in tag.words):
            for term, closeness in self._lexicon.matches(word).items():
                if closeness is not Closeness.SAME_ROOT and closeness > said.get(term, (0,))[0]:
                    said[term] = (closeness, word)
        found = [terms for terms in self._words.keywords if said.keys() >= set(terms)]
        hits = [_hit(terms, said) for terms in found if not self._is_one_of_them(terms, said)]
        return [hit for hit in hits if not self._describes_something_else(hit)]

    def _describes_something_else(self, hit: _Hit) -> bool:
        """ "valor dos produtos parados" does not say "valor parado"."""
        return any(
            word in hit.words[1:]
            and base_form(word.key).endswith(("ado", "ido"))
            and noun not in hit.words
            and self._lexicon.names_a_thing(noun)
            for noun, word in pairwise(self._sentence.words)
        )

    def _is_one_of_them(self, terms: Terms, said: Mapping[str, tuple[Closeness, Word]]) -> bool:
        """ "manda a nota" is about one, where "notas" and "quanto deu de nota" ask for a total."""
        _, word = said[terms[0]]
        if len(terms) > 1 or not is_plural(terms[0]) or word.key != base_form(terms[0]):
            return False
        is_counted = self._sentence.has(Cue.HOW_MUCH, Cue.HOW_MANY, Cue.MONEY)
        is_about_now = any(one.key in ("como", "tem", "teve") for one in self._sentence.words)
        return not (is_counted or is_about_now or self._sentence.has_period)

    @cached_property
    def _own_terms(self) -> frozenset[str]:
        alone = [terms[0] for terms in self._words.keywords if len(terms) == 1]
        return self._words.covered.union(alone)

    def _is_own(self, tag: Tag) -> bool:
        telling = [word for word in tag.words if not word.is_filler] or tag.words
        return all(map(self._is_own_word, telling))

    def _is_own_word(self, word: Word) -> bool:
        if any(word in hit.words for hit in self._hits) or self._leads_to_value(word):
            return True
        closeness = self._lexicon.closeness(word, self._own_terms)
        # "pedidos" and "faturamento" ask for other tools, whatever "pediu" and "faturado" cover.
        is_a_noun = base_form(word.key).endswith(("ado", "ido", "mento"))
        if closeness is Closeness.SAME_ROOT and is_a_noun:
            return self._lexicon.is_only_covered(word)
        return closeness is not None

    def _leads_to_value(self, word: Word) -> bool:
        matches = self._lexicon.matches(word)
        found = {matches[term] for term in self._words.with_value.intersection(matches)}
        # A verb's root may be that of a product's name, and never that of a code.
        takes_code = any(hint.take == "code" for hint in self._tool.hints.chat.arguments.values())
        return bool(found if takes_code else found - {Closeness.SAME_ROOT})

    def _is_free(self, tag: Tag) -> bool:
        if tag.meaning is not None or self._is_own(tag):
            return False
        return not self._lexicon.knows(tag.words[0], Closeness.SAME_WORD)

    @cached_property
    def _value(self) -> _Value | None:
        for name, hint in self._tool.hints.chat.arguments.items():
            if hint.take == "code":
                return next(self._codes(name), None)
            if hint.take == "text":
                return next(self._texts(name), None)
        return None

    def _codes(self, argument: str) -> Iterator[_Value]:
        tags = self._sentence.tags
        is_after_keyword = self._earlier is not None
        for index, tag in enumerate(tags):
            follows_keyword = index > 0 and any(
                tags[index - 1].words[-1] in hit.words for hit in self._hits
            )
            # "pedido 2025" is no year.
            is_year = follows_keyword and tag.is_period and tag.key.isdecimal()
            if tag.meaning is None or tag.key == "1" or is_year:
                run = _digits_from(tags, index)
                code = code_in([one.words[0] for one in run])
                is_round = tag.typed.lower().endswith(("mil", "ão", "ões"))
                is_long = code is not None and len(code) >= _SHORTEST_LONE_CODE and not is_round
                # "pedidos de 5 mil" are of that value.
                is_an_amount = is_round and self._sentence.word_before(tag) == "de"
                if code and (is_after_keyword or is_long) and not is_an_amount:
                    is_in_pieces = code == "".join(one.key for one in run)
                    yield _Value(argument, code, run if is_in_pieces else [tag])
            is_after_keyword |= any(tag.words[0] in hit.words for hit in self._hits)

    def _texts(self, argument: str) -> Iterator[_Value]:
        def may_be_in_name(tag: Tag) -> bool:
            return self._is_free(tag) and not self._sentence.is_place(tag)

        def may_follow(tag: Tag) -> bool:
            is_plain = tag.meaning is None and not (
                self._is_own(tag) or self._sentence.is_place(tag)
            )
            return is_plain and self._lexicon.is_only_covered(tag.words[0])

        names = list(find_names(self._sentence.tags, may_be_in_name, may_follow))
        # A number on its own, beside a name, says how many are wanted.
        counts = [name[0] for name in names if _is_count(name)] if len(names) > 1 else []
        for name in names:
            if name[0] not in counts and len(name) <= _MOST_WORDS_IN_A_NAME:
                text = " ".join(tag.typed for tag in without_quantity(name, even_in_words=True))
                yield _Value(argument, text, [*name, *counts])

    def _likelihood(self, value: _Value | None) -> int:
        """Of a guess: 0 for a bare name, and highest for a tool that needs the value."""
        if value is None or not self._is_offered(value, takes_bare_name=False):
            return 0
        return 2 if self._tool.hints.chat.arguments[value.argument].prompt else 1

    def _is_offered(self, value: _Value | None, takes_bare_name: bool) -> bool:
        """With no keyword, whether the value is there to be looked up."""
        if value is None or not self._tool.is_plain_query:
            return False
        tags = self._sentence.tags
        # "tem como…" and "tem que…" open a remark.
        if any(tag.key in ("como", "que") for tag in tags[: tags.index(value.tags[0])][-1:]):
            return False
        hint = self._tool.hints.chat.arguments[value.argument]
        if value.text.isdecimal() != (hint.take == "code"):
            return False
        if hint.take == "text" and not any(map(str.isalpha, value.text)):
            return False
        if any(map(self._leads_to_value, self._sentence.words)):
            return True
        is_code = len(value.tags) == 1 and value.tags[0].words[0].has_digit
        is_alone = all(tag in value.tags or tag.meaning in _NEUTRAL for tag in tags)
        return bool(self._words.with_value) and is_alone and (is_code or takes_bare_name)

    def _asking_where(self, tags: list[Tag]) -> list[Tag]:
        """Those of "qual filial tem mais…?", which the rows of every branch answer."""
        if not (self._tool.hints.chat.row and self._tool.is_report) or self._sentence.branches:
            return []
        for before, tag in pairwise(tags):
            is_which = before.meaning in (Cue.WHICH, Cue.WHICH_ONES)
            if is_which and tag.meaning in (Cue.BRANCH, Cue.BRANCHES):
                return [before, tag, *(one for one in tags if one.key in ("mais", "menos"))]
        return [tag for tag in tags if tag.meaning is Cue.BRANCHES]

    def _take_period(
        self, tags: list[Tag], arguments: dict[str, Any], is_whole: bool
    ) -> Iterator[Doubt]:
        today = self._sentence.today
        for position, tag in enumerate(tag for tag in tags if tag.is_period):
            match tag.meaning:
                case FaultyPeriod():
                    yield Doubt(Reason.BAD_PERIOD, (tag,))
                case NamedPeriod() if position > 0 or not is_whole:
                    yield Doubt(Reason.UNSUPPORTED, (tag,))
                case NamedPeriod(period=period) if self._tool.hints.period_arguments:
                    kept = without_period(arguments)
                    arguments.clear()
                    arguments |= kept | dates(period.until(today))
                case NamedPeriod(period=period) if period.whole != Span(today, today):
                    yield Doubt(Reason.NO_PAST, (tag,))

    def _take_branches(self, arguments: dict[str, Any], *, is_everywhere: bool) -> Iterator[Doubt]:
        argument = self._tool.hints.branch_argument
        if argument is None:
            return
        named = self._sentence.branches
        if named:
            arguments.pop(argument, None)
        if len(named) > 1:
            yield Doubt(Reason.ONE_BRANCH, ())
        elif (is_everywhere or self._sentence.has(Cue.ALL_BRANCHES)) and not named:
            if self._tool.is_report:
                arguments[argument] = ALL_BRANCHES
            else:
                yield Doubt(Reason.ONE_BRANCH, ())

    def _left_over(self, tags: list[Tag], is_whole: bool) -> Iterator[Doubt]:
        named: set[Tag] = set()
        for name in find_names(tags, self._is_free):
            named.update(name)
            yield Doubt(Reason.UNKNOWN, tuple(name))
        telling = [tag for tag in tags if tag.meaning is not Cue.FILLER]
        for tag, following in zip(telling, [*telling[1:], None], strict=False):
            if tag in named or tag.is_period or tag.meaning is Cue.ALL_BRANCHES:
                continue
            if tag.meaning is Cue.ACT and self._tool.is_plain_query:
                yield Doubt(Reason.UNSUPPORTED, (tag,))
            elif tag.meaning is Cue.PRONOUN and self._value:
                continue
            elif not is_whole and (tag.meaning is Cue.HOW_MANY or self._is_plural_keyword(tag)):
                yield Doubt(Reason.UNSUPPORTED, (tag,))
            elif following and self._asks_for_a_breakdown(tag, following):
                named.add(following)
                yield Doubt(Reason.UNSUPPORTED, (tag, following))
            elif not (self._is_let_pass(tag) or self._is_own(tag)):
                is_by_branch = tag.meaning is Cue.BRANCHES
                yield Doubt(Reason.ONE_BRANCH if is_by_branch else Reason.UNSUPPORTED, (tag,))

    def _is_plural_keyword(self, tag: Tag) -> bool:
        """ "pedidos" is no request for one whose number is still to be asked."""
        word = tag.words[0]
        return is_plural(word.key) and any(
            hit.words == [word] and hit.weight < Closeness.EXACT for hit in self._hits
        )

    def _asks_for_a_breakdown(self, tag: Tag, following: Tag) -> bool:
        """As "por pedido", "qual filial" and "quantidade vendida" do, whatever the tool knows."""
        if following.is_period or self._is_free(following):
            return False
        if tag.meaning is Cue.PER:
            return True
        if tag.key == "quantidade" and self._tool.hints.period_arguments:
            return following.key.endswith(("ada", "ida"))
        if tag.meaning is Cue.WHICH:
            return following.meaning is Cue.BRANCH and tag.key != "o que"
        return False

    def _is_let_pass(self, tag: Tag) -> bool:
        vocabulary = self._tool.hints.vocabulary
        says_what_it_covers = bool(vocabulary and vocabulary.covers)
        if tag.meaning is Cue.UNITS and tag.key not in _ANY_AMOUNT:
            # Totals of orders do not tell "quantas unidades vendemos".
            return bool(self._tool.hints.chat.arguments) or not says_what_it_covers
        if tag.meaning in _NEUTRAL or tag.meaning is Cue.PER:
            return True
        if tag.meaning in (Cue.LIST, Cue.WHICH_ONES) and self._tool.hints.chat.row:
            return True
        return tag.meaning in _USUALLY_COVERED and not says_what_it_covers


def _hit(terms: Terms, said: Mapping[str, tuple[Closeness, Word]]) -> _Hit:
    return _Hit([said[term][1] for term in terms], sum(said[term][0] for term in terms))


def _is_idiom(tag: Tag) -> bool:
    return tag.meaning in (Cue.FILLER, Cue.PER) and len(tag.words) > 1


def _digits_from(tags: Sequence[Tag], start: int) -> Sequence[Tag]:
    end = start + 1
    while end < len(tags) and tags[start].key.isdecimal() and tags[end].key.isdecimal():
        end += 1
    return tags[start:end]


def _is_count(name: Sequence[Tag]) -> bool:
    return name[0].key.isdecimal() and all(tag.meaning is Cue.UNITS for tag in name[1:])
