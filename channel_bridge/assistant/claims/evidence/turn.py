"""All that a reply may draw on: this turn's results, and what the sender has said."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from typing import NamedTuple

from channel_bridge.assistant.claims.evidence.facts import Fact, Measure, Operation, Scope
from channel_bridge.assistant.claims.evidence.results import MAX_ROWS, ResultFacts
from channel_bridge.assistant.claims.words.figures import Figure, figures_in
from channel_bridge.assistant.claims.words.names import Names, Places, name_key
from channel_bridge.assistant.claims.words.terms import DURATIONS, Terms, terms
from channel_bridge.assistant.claims.words.tokens import Token, split_tokens
from channel_bridge.assistant.replies.analysis import analysis_of
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.results import Fields, Report
from channel_bridge.language.words import key_at
from shared.calendar_units import Span
from shared.text.formats import COUNT
from shared.wire import Branch, Vocabulary

_MAX_TEXT = 20_000
_SHORTEST_PROSE = 120


class Quotation(NamedTuple):
    """A number in a result's text."""

    figure: Figure
    next_word: str
    is_in_prose: bool
    """As in a document or a message, and not in a name such as "Tinta 18 L"."""
    source: int | None


class _Text(NamedTuple):
    tokens: list[Token]
    is_prose: bool
    source: int | None
    """`None` for the message of an error."""


class _Gathered(NamedTuple):
    facts: list[Fact]
    unfounded: set[int]


@dataclass(frozen=True, kw_only=True)
class Evidence:
    fetched: Sequence[Fetched]
    errors: Sequence[str] = ()
    """The messages of this turn's refused calls."""
    question: str
    earlier_questions: Sequence[str] = ()
    last_reply: str = ""
    background: str = ""
    """Names that are no customer or place, such as the company's and the sender's."""
    branches: Sequence[Branch]
    vocabulary: Vocabulary
    today: date

    @property
    def facts(self) -> list[Fact]:
        return self._gathered.facts

    @property
    def unfounded(self) -> set[int]:
        """The results of calculations on a number that the model made up."""
        return self._gathered.unfounded

    @cached_property
    def _gathered(self) -> _Gathered:
        facts: list[Fact] = []
        unfounded = set()
        for source, fetched in enumerate(self.fetched):
            found = list(ResultFacts(fetched, source, self.today))
            numbers = _operands(fetched)
            if not self._are_founded(numbers, facts):
                unfounded.add(source)
            elif numbers:
                facts += list(_as_calculated(found, numbers, facts))
            else:
                facts += found
        branches = Measure(terms("filial"), COUNT, is_labelled=True)
        facts.append(Fact(len(self.branches), branches, Scope(), frozenset(), Operation.COUNT))
        return _Gathered(list(dict.fromkeys(facts)), unfounded)

    def _are_founded(self, numbers: Sequence[float], facts: Sequence[Fact]) -> bool:
        # 100 makes a percentage.
        others = [n for n in numbers if n != 100 and not any(f.is_exactly(n) for f in self.said)]
        if all(any(_is_operand(fact, number) for fact in facts) for number in others):
            return True
        # "E vezes 2?" goes on from the last reply, whose figures are not mixed with today's.
        last = _figures([self.last_reply])
        return all(any(figure.is_exactly(number) for figure in last) for number in others)

    @cached_property
    def said(self) -> list[Figure]:
        """By the sender, in this conversation."""
        return _figures([self.question, *self.earlier_questions])

    @cached_property
    def asked_words(self) -> set[str]:
        return {token.key for token in split_tokens(self.question)}

    @cached_property
    def limits(self) -> list[float]:
        """The numbers in the calls' filters, which a reply may restate: "acima de R$ 5.000"."""
        filters = [fetched.arguments.get("filters") for fetched in self.fetched]
        readings = [analysis_of(fetched.result).reading for fetched in self.fetched]
        texts = [str(leaf) for leaf in _leaves([filters, readings])]
        return [figure.value for figure in _figures(texts)]

    @cached_property
    def quotations(self) -> list[Quotation]:
        found = []
        for text in self._texts:
            for figure, end in figures_in(text.tokens):
                next_word = key_at(text.tokens, end)
                found.append(Quotation(figure, next_word, text.is_prose, text.source))
        return found

    @cached_property
    def words(self) -> set[str]:
        """Of the results, the calls and the background."""
        told: list[object] = [self.background]
        for fetched in self.fetched:
            result = fetched.result
            reading = analysis_of(result).reading
            told += [fetched.tool.title, fetched.arguments, reading, result.envelope.labels]
        texts = [split_tokens(str(leaf)) for leaf in _leaves(told)]
        texts += [text.tokens for text in self._texts]
        return {token.key for tokens in texts for token in tokens}

    @cached_property
    def _texts(self) -> list[_Text]:
        texts = []
        for source, fetched in enumerate(self.fetched):
            if source not in self.unfounded:
                for text, is_prose in _texts_of(fetched):
                    texts.append(_Text(split_tokens(text[:_MAX_TEXT]), is_prose, source))
        return texts + [
            _Text(split_tokens(error), is_prose=True, source=None) for error in self.errors
        ]

    @cached_property
    def label_terms(self) -> Terms:
        facts = [fact for fact in self.facts if fact.operation is None]
        groups = {(fact.measure.label, fact.measure.others, fact.scope.statuses) for fact in facts}
        return frozenset(term for group in groups for words in group for term in words)

    @cached_property
    def label_texts(self) -> list[str]:
        """The results' labels, as the keys of their words."""
        labels = {text for each in self.fetched for text in each.result.envelope.labels.values()}
        return [f" {name_key(label)} " for label in labels]

    @cached_property
    def has_durations(self) -> bool:
        return any(fact.measure.unit_term in DURATIONS for fact in self.facts)

    @cached_property
    def periods(self) -> set[Span]:
        return {fact.scope.period for fact in self.facts if fact.scope.period}

    @cached_property
    def names(self) -> Names:
        names = {name for fact in self.facts for name in fact.scope.names}
        names |= {name_key(code) for each in self.fetched for code in _codes_in(each.arguments)}
        return Names(names, self.label_terms)

    @cached_property
    def places(self) -> Places:
        return Places(self.branches)


def _figures(texts: Sequence[str]) -> list[Figure]:
    return [figure for text in texts for figure, _ in figures_in(split_tokens(text))]


def _codes_in(arguments: Mapping[str, object]) -> list[str]:
    """They are names even where nothing was found."""
    return [value for value in arguments.values() if isinstance(value, str) and value.isdigit()]


def _operands(fetched: Fetched) -> list[float]:
    """The numbers that a tool cannot do without, unless it looks them up in a database."""
    if not (isinstance(fetched.result.content, Fields) and fetched.tool.is_plain_query):
        return []
    required = fetched.tool.input_schema.get("required", ())
    values = [fetched.arguments.get(name) for name in required]
    numbers = [value for value in values if type(value) in (int, float)]
    return [abs(number) for number in numbers if number is not None] if len(numbers) > 1 else []


def _is_operand(fact: Fact, number: float) -> bool:
    """A calculator of integers is given money without its centavos, or in centavos."""
    return abs(abs(fact.value) - number) < 1 or abs(abs(fact.value) * 100 - number) < 1


def _as_calculated(found: list[Fact], numbers: list[float], facts: list[Fact]) -> Iterator[Fact]:
    operands = []
    for number in numbers:
        operands += [fact for fact in facts if _is_operand(fact, number)][:1]
    for fact in found:
        # An operand that comes back is no result, whatever the sum: 8.000 + 0.
        is_echo = abs(fact.value) in numbers
        drawn_on = () if is_echo else tuple(operands)
        sources = fact.sources.union(*(operand.sources for operand in drawn_on))
        yield replace(fact, operation=Operation.CALCULATION, operands=drawn_on, sources=sources)


def _texts_of(fetched: Fetched) -> Iterator[tuple[str, bool]]:
    result = fetched.result
    content = result.content
    if result.envelope.message:
        yield result.envelope.message, True
    if isinstance(content, Report):
        cells = _leaves(content.rows[:MAX_ROWS])
    elif isinstance(content, Fields):
        cells = _leaves(content.values)
    else:
        yield content.text, True
        return
    for cell in cells:
        yield str(cell), len(str(cell)) > _SHORTEST_PROSE


def _leaves(value: object) -> Iterator[str | int | float]:
    if isinstance(value, Mapping):
        yield from _leaves(list(value.values()))
    elif isinstance(value, list):
        for item in value[:MAX_ROWS]:
            yield from _leaves(item)
    elif isinstance(value, str | int | float):
        yield value
