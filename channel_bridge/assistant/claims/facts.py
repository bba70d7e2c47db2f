"""Each value of a turn's results, with what it measures, whose it is, where and when."""

import calendar
import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from enum import Enum, auto
from functools import cached_property
from typing import Any

from channel_bridge.assistant.claims.names import name_key
from channel_bridge.assistant.claims.terms import DAY, THINGS, Terms, term, terms_of
from channel_bridge.assistant.fetched import Fetched
from channel_bridge.clients.results import Fields, Markdown, Period, Report
from channel_bridge.language.calendar_units import Span
from shared.text.formats import DATE, DATETIME, MONEY, TEXT
from shared.text.words import fold

MAX_ROWS = 40
"""Of a result, for the model and so for the check."""

_LONGEST_NAME = 120
_LARGEST = 1e30
_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_MONTHS_IN = {"mes": 1, "trimestre": 3, "ano": 12}
_DAYS_IN = {"dia": 1, "semana": 7}
_BRANCH_KEYS = ("branchId", "filialKey", "filial")
_KEY = "Key"


class Operation(Enum):
    SUM = auto()
    DIFFERENCE = auto()
    CHANGE = auto()
    """A difference in percent."""
    SHARE = auto()
    MEAN = auto()
    RATIO = auto()
    PRODUCT = auto()
    COUNT = auto()
    CALCULATION = auto()
    """A tool's result for numbers that the model gave it."""


_SUFFIXES = {"Share": Operation.SHARE, "Difference": Operation.DIFFERENCE}
_SUFFIXES |= {"Percent": Operation.CHANGE}


@dataclass(frozen=True)
class Measure:
    label: Terms
    unit: str | None
    """As the result gives it."""
    topic: Terms = frozenset()
    """Of the tool's title, and of the row's other columns."""
    described: Terms = frozenset()
    """Of the tool's description."""
    is_labelled: bool = False
    """Whether the label is a person's Portuguese, and not a field's name."""
    is_mean: bool = False
    is_change: bool = False

    @property
    def is_money(self) -> bool:
        return self.unit == MONEY


@dataclass(frozen=True)
class Scope:
    names: frozenset[str] = frozenset()
    branches: frozenset[str] = frozenset()
    period: Span | None = None
    days: frozenset[date] = frozenset()
    """With no period: the days that it may be said to be of. With none of these either, any."""
    is_row: bool = False
    is_one_of_several: bool = False
    """A row among others, which is no answer unless the reply says which."""
    is_compared: bool = False
    """Of the period that the one asked for is compared with."""
    is_rest: bool = False
    """Of the groups that the rows leave out."""


@dataclass(frozen=True)
class Fact:
    value: float
    measure: Measure
    scope: Scope
    sources: frozenset[int] = field(compare=False)
    """Its results, by their place in the turn."""
    operation: Operation | None = None
    operands: tuple["Fact", ...] = ()
    """For a comparison, what is compared and then what with."""
    per: str | None = None
    """What a mean is per."""


class ResultFacts:
    def __init__(self, fetched: Fetched, source: int, today: date) -> None:
        self._fetched = fetched
        self._result = fetched.result
        self._wire = fetched.result.wire
        self._sources = frozenset([source])
        self._today = today
        self._labels = fetched.result.envelope.labels
        self._units = fetched.result.envelope.units

    def __iter__(self) -> Iterator[Fact]:
        match self._result.content:
            case Report() as report:
                yield from self._of_report(report)
            case Fields(values):
                scope = Scope(names=self._asked_names, branches=self._branches)
                yield from self._of_fields(values, scope)
            case Markdown():
                return

    def _of_report(self, report: Report) -> Iterator[Fact]:
        rows = report.rows[:MAX_ROWS]
        scope = Scope(names=self._asked_names, branches=self._branches)
        if report.period:
            scope = replace(scope, period=self._span(report.period))
        else:
            days = {self._today, report.data_date or self._today}
            scope = replace(scope, days=frozenset(days))
        is_whole = not report.truncated and len(rows) == len(report.rows)
        total = scope
        if rows and is_whole:
            shared = frozenset.intersection(*map(self._names_in, rows))
            total = replace(scope, names=scope.names | shared)
        totals = dict(self._numbers(report.metrics, total))
        yield from totals.values()
        yield from self._of_rows(rows, scope, totals, is_whole=is_whole)
        yield from self._beside_the_totals(totals, total)
        if scope.period:
            days_in_it = (scope.period.last - scope.period.first).days + 1
            yield self._count(days_in_it, frozenset([DAY]), scope)
        if len(scope.branches) > 1:
            yield self._count(len(scope.branches), frozenset([term("filial")]), scope)

    def _beside_the_totals(self, totals: dict[str, Fact], scope: Scope) -> Iterator[Fact]:
        """What a dataset works out: the other period, the changes, the rest and the means."""
        before = {}
        if self._previous:
            earlier = replace(scope, period=self._previous, is_compared=True)
            before = dict(self._numbers(self._wire["previous"].get("metricas", {}), earlier))
            yield from before.values()
        for name, change in self._wire.get("changes", {}).items():
            if name in totals and name in before:
                operands = (totals[name], before[name])
                yield from _worked_out(change.get("difference"), Operation.DIFFERENCE, operands)
                yield from _worked_out(change.get("percent"), Operation.CHANGE, operands)
        rest = replace(scope, is_rest=True)
        yield from (fact for _, fact in self._numbers(self._wire.get("others") or {}, rest))
        for _, mean in self._numbers(self._wire.get("means") or {}, scope):
            yield replace(mean, operation=Operation.MEAN, per=self._grain)

    def _of_rows(
        self,
        rows: Sequence[Mapping[str, Any]],
        scope: Scope,
        totals: Mapping[str, Fact],
        *,
        is_whole: bool,
    ) -> Iterator[Fact]:
        is_one_of_several = len(rows) > 1 or not is_whole
        for row in rows:
            of_row = self._scope_of(row, replace(scope, is_one_of_several=is_one_of_several))
            yield from self._of_row(row, of_row, totals)
            yield from self._of_nested(row, of_row)
        if not rows:
            return
        columns = [name for name, value in rows[0].items() if self._number(name, value) is None]
        things = terms_of(" ".join(self._labels.get(name, name) for name in columns))
        for count in {len(rows), len(self._result.rows), self._wire.get("groups") or len(rows)}:
            yield self._count(count, things, scope)
        for (_, text), count in Counter(pair for row in rows for pair in _texts(row)).items():
            word = self._fetched.tool.hints.chat.words.get(text)
            if word:
                yield self._count(count, things | terms_of(word), scope)
            elif len(rows) > 1:
                named = replace(scope, names=frozenset([name_key(text)]), is_one_of_several=True)
                yield self._count(count, terms_of("itens protocolos produtos pedidos"), named)

    def _of_row(
        self, row: Mapping[str, Any], scope: Scope, totals: Mapping[str, Fact]
    ) -> Iterator[Fact]:
        facts = dict(self._numbers(row, scope))
        for name in [name for name in facts if name in totals]:
            fact = facts[name]
            operands = {Operation.SHARE: (fact, totals[name])}
            if self._previous:
                has_previous = f"{name}Previous" in facts
                before = facts.pop(f"{name}Previous", replace(fact, value=0))
                period = self._shifted(scope.period)
                earlier = replace(scope, period=period, is_compared=True)
                before = replace(fact, value=before.value, scope=earlier)
                operands |= dict.fromkeys([Operation.DIFFERENCE, Operation.CHANGE], (fact, before))
                if has_previous:
                    yield before
            for suffix, operation in _SUFFIXES.items():
                given = facts.pop(name + suffix, None)
                if given and operation in operands:
                    yield from _worked_out(given.value, operation, operands[operation])
        yield from facts.values()

    def _of_fields(self, values: Mapping[str, Any], scope: Scope) -> Iterator[Fact]:
        scope = replace(scope, names=scope.names | self._names_in(values))
        yield from (fact for _, fact in self._numbers(values, scope))
        yield from self._of_nested(values, scope)

    def _of_nested(self, values: Mapping[str, Any], scope: Scope) -> Iterator[Fact]:
        for name, value in values.items():
            if isinstance(value, dict):
                yield from self._of_fields(value, scope)
            elif isinstance(value, list):
                items = value[:MAX_ROWS]
                rows = [item for item in items if isinstance(item, dict)]
                yield from self._of_rows(rows, scope, {}, is_whole=len(items) == len(value))
                for item in items:
                    yield from (fact for _, fact in self._numbers({name: item}, scope))

    def _numbers(self, values: Mapping[str, Any], scope: Scope) -> Iterator[tuple[str, Fact]]:
        statuses = self._fetched.tool.hints.chat.words
        words = [statuses.get(text, "") for _, text in _texts(values)]
        words += [self._labels.get(name, "") for name, _ in _texts(values)]
        topic = self._title | terms_of(" ".join(words))
        for name, value in values.items():
            number = self._number(name, value)
            if number is not None:
                yield name, Fact(number, self._measure(name, topic), scope, self._sources)

    def _number(self, name: str, value: object) -> float | None:
        unit = self._units.get(name)
        if isinstance(value, bool) or unit in (TEXT, DATE, DATETIME) or self._is_a_key(name):
            return None
        # APIs send money as text. Digits with no unit and no decimals are a code.
        is_decimal = isinstance(value, str) and _DECIMAL.fullmatch(value) and (unit or "." in value)
        if isinstance(value, int | float) or (isinstance(value, str) and is_decimal):
            with suppress(OverflowError):
                return float(value) if abs(float(value)) < _LARGEST else None
        return None

    def _measure(self, name: str, topic: Terms) -> Measure:
        label = self._labels.get(name, name)
        return Measure(
            label=terms_of(label),
            unit=self._units.get(name),
            topic=topic,
            described=self._described,
            is_labelled=name in self._labels,
            is_mean=bool(re.search(r"medi[oa]|ticket| por |unitari|preco", fold(label))),
            is_change=bool(re.search(r"varia|diferen|cresc|aument|queda", fold(label))),
        )

    def _count(self, count: int, things: Terms, scope: Scope) -> Fact:
        measure = Measure(things, "count", self._title, self._described, is_labelled=True)
        return Fact(count, measure, scope, self._sources, Operation.COUNT)

    def _scope_of(self, row: Mapping[str, Any], scope: Scope) -> Scope:
        scope = replace(scope, names=scope.names | self._names_in(row), is_row=True)
        branch = next((row[key] for key in _BRANCH_KEYS if row.get(key)), None)
        if branch and (str(branch) in scope.branches or not scope.branches):
            scope = replace(scope, branches=frozenset([str(branch)]))
        if self._grain and scope.period:
            return replace(scope, period=_bucket(row, self._grain, scope.period))
        days = frozenset(filter(None, (_day(text) for _, text in _texts(row))))
        return replace(scope, days=scope.days | days) if scope.days or scope.period else scope

    def _names_in(self, row: Mapping[str, Any]) -> frozenset[str]:
        statuses = self._fetched.tool.hints.chat.words
        names = set()
        for name, value in row.items():
            is_dimension = name not in _BRANCH_KEYS and name.removesuffix(_KEY) != self._grain
            is_text = isinstance(value, str | int) and self._number(name, value) is None
            text = str(value)
            is_no_name = isinstance(value, bool) or text in statuses or _day(text)
            if is_dimension and is_text and len(text) <= _LONGEST_NAME and not is_no_name:
                names.add(name_key(text))
        return frozenset(names - {""})

    def _is_a_key(self, name: str) -> bool:
        return name.endswith(_KEY) and name.removesuffix(_KEY) in self._labels

    def _span(self, period: Period) -> Span:
        return Span(period.first, period.last)

    def _shifted(self, period: Span | None) -> Span | None:
        """A row's compared period is the whole one, unless rows are stretches of time."""
        return None if self._grain else self._previous

    @cached_property
    def _previous(self) -> Span | None:
        previous = self._wire.get("previous")
        if isinstance(self._result.content, Report) and previous:
            return self._span(Period.model_validate(previous["period"]))
        return None

    @cached_property
    def _grain(self) -> str | None:
        """The stretch of time that each row of a dataset is."""
        columns = self._result.rows[0] if self._result.rows and "reading" in self._wire else {}
        return next((name for name in columns if name in _DAYS_IN | _MONTHS_IN), None)

    @cached_property
    def _branches(self) -> frozenset[str]:
        code = self._result.envelope.branch_id
        if code:
            return frozenset([code])
        is_report = isinstance(self._result.content, Report)
        return frozenset(self._wire.get("branchIds") or ()) if is_report else frozenset()

    @cached_property
    def _asked_names(self) -> frozenset[str]:
        """What the whole result is about: the text of a search, the value of a filter."""
        tool = self._fetched.tool
        properties = tool.input_schema.get("properties", {})
        asked = {}
        for name, value in self._fetched.arguments.items():
            is_an_option = "enum" in properties.get(name, {})
            if isinstance(value, str) and not is_an_option and "reading" not in self._wire:
                asked[name] = value
        for index, each in enumerate(self._fetched.arguments.get("filters") or ()):
            match each:
                case {"values": [*values]} if each.get("op", "in") == "in":
                    is_split = len(values) > 1 and bool(self._result.rows)
                    asked |= {} if is_split else {f"{index}.{v}": str(v) for v in values}
        return self._names_in(asked)

    @cached_property
    def _title(self) -> Terms:
        return terms_of(self._fetched.tool.title)

    @cached_property
    def _described(self) -> Terms:
        tool = self._fetched.tool
        text = ". ".join([tool.description, *tool.hints.chat.keywords])
        return terms_of(text) | terms_of(str(self._wire.get("reading", ""))) - THINGS


def derive(value: float, operation: Operation, operands: Sequence[Fact]) -> Fact:
    """It measures what its first operand does, of the same rows, branches and period."""
    first = operands[0]
    sources = frozenset[int]().union(*(operand.sources for operand in operands))
    measure = first.measure
    if operation in (Operation.SHARE, Operation.CHANGE):
        measure = replace(measure, unit="%")
    return Fact(value, measure, first.scope, sources, operation, tuple(operands))


def _worked_out(value: object, operation: Operation, operands: Sequence[Fact]) -> Iterator[Fact]:
    if isinstance(value, int | float):
        yield derive(value, operation, operands)


def _texts(row: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for name, value in row.items():
        if isinstance(value, str) and len(value) <= _LONGEST_NAME:
            yield name, value


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text[:10]) if _ISO_DATE.match(text) else None
    return None


def _bucket(row: Mapping[str, Any], grain: str, period: Span) -> Span:
    first = _day(str(row.get(grain + _KEY))) or _day(str(row[grain]))
    if first is None:
        return period
    if grain in _DAYS_IN:
        last = first + timedelta(days=_DAYS_IN[grain] - 1)
    else:
        month = min(first.month + _MONTHS_IN[grain] - 1, 12)
        last = date(first.year, month, calendar.monthrange(first.year, month)[1])
    return Span(max(first, period.first), min(last, period.last))
