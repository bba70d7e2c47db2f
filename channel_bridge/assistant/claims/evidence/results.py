"""The facts in one result of a tool."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import date
from functools import cached_property
from typing import Any

from channel_bridge.assistant.claims.evidence.datasets import DatasetCall
from channel_bridge.assistant.claims.evidence.facts import Fact, Measure, Operation, Scope, derive
from channel_bridge.assistant.claims.words.names import name_key
from channel_bridge.assistant.claims.words.periods import days_in
from channel_bridge.assistant.claims.words.terms import (
    MEASURES,
    THINGS,
    Terms,
    awaited_in,
    terms,
    terms_of,
)
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.results import Fields, Markdown, Report
from shared.calendar_units import Span
from shared.text.formats import COUNT, DATE, DATETIME, TEXT
from shared.text.words import fold
from shared.wire import BRANCH_ARGUMENT, BY_BRANCH

Row = Mapping[str, Any]

MAX_ROWS = 40
"""Of a result, for the model and so for the check."""

_LONGEST_NAME = 120
_LARGEST = 1e30
_DECIMAL = re.compile(r"-?\d+(?:\.\d+)?")
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_BRANCH_COLUMNS = (BRANCH_ARGUMENT, BY_BRANCH)
_WORKED_OUT = ("Share", "Previous", "Difference", "Percent")
_MEAN = re.compile(r"medi[oa]|ticket| por |unitari|preco")
_PENDING = terms("pendente")
_CHANGE = re.compile(r"varia|diferen|cresc|aument|queda")


class ResultFacts:
    def __init__(self, fetched: Fetched, source: int, today: date) -> None:
        """`source` is the result's place in the turn."""
        self._tool = fetched.tool
        self._arguments = fetched.arguments
        self._result = fetched.result
        self._sources = frozenset([source])
        self._today = today
        self._labels = fetched.result.envelope.labels
        self._units = fetched.result.envelope.units
        self._statuses = fetched.tool.hints.chat.words
        self._dataset = DatasetCall(fetched)

    def __iter__(self) -> Iterator[Fact]:
        code = self._result.envelope.branch_id
        branches = [code] if code else self._result.envelope.branch_ids
        scope = Scope(
            names=self._asked_names(),
            branches=frozenset(branches),
            is_filtered=self._dataset.is_filtered,
        )
        match self._result.content:
            case Report() as report:
                yield from self._of_report(report, self._dated(scope, report))
            case Fields(values):
                yield from self._of_fields(values, scope)
            case Markdown():
                return

    def _dated(self, scope: Scope, report: Report) -> Scope:
        """A position is of its own day, and passes for that of the period's last."""
        period = Span(report.period.first, report.period.last) if report.period else None
        last = min(period.last, self._today) if period else self._today
        if period and not report.data_date:
            return replace(scope, period=period)
        return replace(scope, period=period, days=frozenset([last, report.data_date or last]))

    def _of_report(self, report: Report, scope: Scope) -> Iterator[Fact]:
        rows = report.rows[:MAX_ROWS]
        is_whole = not report.truncated and len(rows) == len(report.rows)
        of_all = scope
        if rows and is_whole:
            shared = frozenset.intersection(*map(self._names_in, rows))
            of_all = replace(scope, names=scope.names | shared)
        totals = self._numbers(report.metrics, of_all)
        yield from totals.values()
        yield from self._of_rows(rows, scope, totals, is_whole=is_whole)
        yield from self._beside_the_totals(totals, of_all)
        if scope.period:
            yield self._count(days_in(scope.period), "dia", scope)
        if len(scope.branches) > 1:
            yield self._count(len(scope.branches), "filial", scope)

    def _beside_the_totals(self, totals: Mapping[str, Fact], scope: Scope) -> Iterator[Fact]:
        """What a dataset works out: the other period, the changes, the rest and the means."""
        dataset = self._dataset
        analysis = dataset.analysis
        if analysis.previous and dataset.previous:
            before = self._numbers(analysis.previous.metrics, _compared(scope, dataset.previous))
            yield from before.values()
            for name in totals.keys() & before.keys():
                change = analysis.change_in(name)
                pair = (totals[name], before[name])
                yield from _given(change.difference, Operation.DIFFERENCE, pair)
                yield from _given(change.percent, Operation.CHANGE, pair)
        yield from self._numbers(analysis.others or {}, replace(scope, is_rest=True)).values()
        for mean in self._numbers(analysis.means or {}, scope).values():
            yield replace(mean, operation=Operation.MEAN, per=terms(dataset.grain or ""))

    def _of_rows(
        self, rows: Sequence[Row], scope: Scope, totals: Mapping[str, Fact], *, is_whole: bool
    ) -> Iterator[Fact]:
        of_a_row = replace(scope, is_row=True, is_one_of_several=len(rows) > 1 or not is_whole)
        for row in rows:
            of_this_row = self._scope_of(row, of_a_row)
            yield from self._of_row(row, of_this_row, totals)
            yield from self._of_nested(row, of_this_row)
        if rows:
            yield from self._counts_of(rows, scope, of_a_row)

    def _counts_of(self, rows: Sequence[Row], scope: Scope, of_a_row: Scope) -> Iterator[Fact]:
        """How many rows there are, and how many share a status or a name."""
        columns = [name for name, value in rows[0].items() if self._number(name, value) is None]
        things = " ".join(self._labels.get(name, name) for name in columns)
        groups = self._dataset.analysis.groups or len(rows)
        for count in {len(rows), len(self._result.rows), groups}:
            yield self._count(count, things, scope)
        for text, count in Counter(text for row in rows for text in _texts(row).values()).items():
            if text in self._statuses:
                yield self._count(count, f"{things} {self._statuses[text]}", scope)
            elif not self._dataset.exists:
                its_rows = [row for row in rows if text in row.values()]
                codes = {name for row in its_rows for name in self._names_in(row) if name.isdigit()}
                named = replace(of_a_row, names=frozenset([name_key(text), *codes]), is_row=False)
                yield self._count(count, things, named)

    def _of_row(self, row: Row, scope: Scope, totals: Mapping[str, Fact]) -> Iterator[Fact]:
        dataset = self._dataset
        worked_out = {name + suffix for name in dataset.measures for suffix in _WORKED_OUT}
        facts = self._numbers({k: v for k, v in row.items() if k not in worked_out}, scope)
        yield from facts.values()
        for name in dataset.measures:
            if name not in facts:
                continue
            fact = facts[name]
            if name in totals:
                yield from _given(row.get(f"{name}Share"), Operation.SHARE, (fact, totals[name]))
            before = row.get(f"{name}Previous")
            if dataset.previous and before is not None:
                period = dataset.bucket(row.get(f"{dataset.grain}Previous"), dataset.previous)
                earlier = replace(fact, value=before, scope=_compared(scope, period))
                yield earlier
                pair = (fact, earlier)
                yield from _given(row.get(f"{name}Difference"), Operation.DIFFERENCE, pair)
                yield from _given(row.get(f"{name}Percent"), Operation.CHANGE, pair)

    def _of_fields(self, values: Row, scope: Scope) -> Iterator[Fact]:
        scope = replace(scope, names=scope.names | self._names_in(values))
        yield from self._numbers(values, scope).values()
        yield from self._of_nested(values, scope)

    def _of_nested(self, values: Row, scope: Scope) -> Iterator[Fact]:
        for name, value in values.items():
            if isinstance(value, dict):
                yield from self._of_fields(value, scope)
            elif isinstance(value, list):
                items = value[:MAX_ROWS]
                rows = [item for item in items if isinstance(item, dict)]
                yield from self._of_rows(rows, scope, {}, is_whole=len(items) == len(value))
                for item in items:
                    yield from self._numbers({name: item}, scope).values()

    def _numbers(self, values: Row, scope: Scope) -> dict[str, Fact]:
        columns = terms_of(" ".join(self._labels.get(name, "") for name in _texts(values)))
        topic = self._title | scope.statuses | columns
        numbers = {name: self._number(name, value) for name, value in values.items()}
        return {
            name: Fact(number, self._measure(name, topic), scope, self._sources)
            for name, number in numbers.items()
            if number is not None
        }

    def _number(self, name: str, value: object) -> float | None:
        unit = self._units.get(name)
        if isinstance(value, bool) or unit in (TEXT, DATE, DATETIME):
            return None
        # APIs send money as text. Digits with no unit and no decimals are a code.
        is_decimal = isinstance(value, str) and _DECIMAL.fullmatch(value) and (unit or "." in value)
        if isinstance(value, int | float) or (isinstance(value, str) and is_decimal):
            with suppress(OverflowError):
                return float(value) if abs(float(value)) < _LARGEST else None
        return None

    def _measure(self, name: str, topic: Terms) -> Measure:
        label = self._labels.get(name, name)
        awaited = awaited_in(label)
        unit = self._units.get(name)
        words = terms_of(label) | self._dataset.words_of(name)
        return Measure(
            label=words,
            awaited=awaited,
            unit=unit,
            topic=topic | _PENDING if awaited else topic,
            described=self._described,
            others=self._dataset.words_of_measures_like(unit) - words,
            is_labelled=name in self._labels,
            is_mean=bool(_MEAN.search(fold(label))),
            is_change=bool(_CHANGE.search(fold(label))),
        )

    def _count(self, count: int, things: str, scope: Scope) -> Fact:
        measure = Measure(
            label=terms_of(things) | (terms(things) & THINGS) | self._dataset.segments,
            unit=COUNT,
            topic=self._title,
            described=self._described,
            is_labelled=True,
        )
        return Fact(count, measure, scope, self._sources, Operation.COUNT)

    def _scope_of(self, row: Row, scope: Scope) -> Scope:
        texts = _texts(row)
        statuses = frozenset[str]().union(*map(self._status_in, texts.values()))
        scope = replace(scope, names=scope.names | self._names_in(row), statuses=statuses)
        branch = self._branch_of(row)
        if branch:
            scope = replace(scope, branches=frozenset([branch]))
        grain = self._dataset.grain
        if grain and scope.period:
            period = self._dataset.bucket(row[grain], scope.period)
            return replace(scope, period=period, days=frozenset())
        days = frozenset(filter(None, map(_day, texts.values())))
        return replace(scope, days=scope.days | days) if scope.days or scope.period else scope

    def _status_in(self, text: str) -> Terms:
        """A dataset has no words for its statuses: they are values, as "em separação" is."""
        if text in self._statuses:
            return terms_of(self._statuses[text])
        words = terms_of(text) if self._dataset.exists else frozenset()
        return words if words <= MEASURES else frozenset()

    def _branch_of(self, row: Row) -> str | None:
        known = [self._result.envelope.branch_id, *self._result.envelope.branch_ids]
        codes = [row.get(name) for name in _BRANCH_COLUMNS]
        return next((code for code in codes if code and code in known), None)

    def _names_in(self, row: Row) -> frozenset[str]:
        grain = self._dataset.grain
        no_names = {grain, f"{grain}Previous"} if grain else set()
        if self._branch_of(row):
            no_names |= {*_BRANCH_COLUMNS, "filialName"}
        texts = [
            str(value)
            for name, value in row.items()
            if name not in no_names
            and type(value) in (str, int)
            and self._number(name, value) is None
        ]
        names = [text for text in texts if text not in self._statuses and not _day(text)]
        return frozenset(name_key(name) for name in names if len(name) <= _LONGEST_NAME) - {""}

    def _asked_names(self) -> frozenset[str]:
        """What the whole result is about: the text of a search, the value of a filter."""
        if self._dataset.exists:
            return frozenset(map(name_key, self._dataset.filtered_by()))
        properties = self._tool.input_schema.get("properties", {})
        asked = {
            name: value
            for name, value in _texts(self._arguments).items()
            if name != self._tool.hints.branch_argument and "enum" not in properties.get(name, {})
        }
        return self._names_in(asked)

    @cached_property
    def _title(self) -> Terms:
        return terms_of(self._tool.title)

    @cached_property
    def _described(self) -> Terms:
        return terms_of(". ".join([self._tool.description, *self._tool.hints.chat.keywords]))


def _given(value: float | None, operation: Operation, operands: Sequence[Fact]) -> Iterator[Fact]:
    if value is not None:
        yield derive(value, operation, operands)


def _compared(scope: Scope, period: Span) -> Scope:
    days = frozenset([period.last] if scope.days else [])
    return replace(scope, period=period, days=days, is_compared=True)


def _texts(row: Row) -> dict[str, str]:
    texts = {name: value for name, value in row.items() if isinstance(value, str)}
    return {name: text for name, text in texts.items() if len(text) <= _LONGEST_NAME}


def _day(text: str) -> date | None:
    with suppress(ValueError):
        return date.fromisoformat(text[:10]) if _ISO_DATE.match(text) else None
    return None
