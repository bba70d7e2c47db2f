"""A dataset's result, with every share, change and mean worked out, so that nobody else has to."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from mcp_server.kinds.dataset.answers import Answer
from mcp_server.kinds.dataset.buckets import bucket_name
from mcp_server.kinds.dataset.figures import Tallies, difference, percent
from mcp_server.kinds.dataset.groups import Group
from mcp_server.kinds.dataset.question import Question
from mcp_server.kinds.dataset.reading import title_of
from mcp_server.tools.results import Report, Result, Row
from mcp_server.tools.values import add_up, to_json, to_metric, to_text
from shared.text.formats import MONEY, PERCENT, is_percentage
from shared.wire import BY_BRANCH, Branch

_PERCENT_DECIMALS = 2
_MOST_USUAL_DECIMALS = 6
_NO_POSITION = "Não há posição registrada nesse período."

Number = int | float | None


class _Field(NamedTuple):
    name: str
    label: str
    unit: str | None = None
    decimals: int | None = None


class _Change(NamedTuple):
    difference: Number
    percent: Number


@dataclass(frozen=True, slots=True)
class Reporter:
    question: Question
    answer: Answer
    branches: Sequence[Branch]
    zone: ZoneInfo

    def result(self) -> Result:
        """Raises `ArithmeticError` or `ValueError` for a column of the wrong type."""
        question = self.question
        answer = self.answer
        report = Report(
            metrics=self._figures(answer.total.current),
            rows=[Row(self._cells(group)) for group in answer.page],
            truncated=question.offset + len(answer.page) < answer.group_count,
        )
        is_unknown = not (question.has_flows or answer.total.current.position or question.grain)
        fields = list(self._fields())
        return Result(
            outcome="not_found" if is_unknown else "ok",
            message=_NO_POSITION if is_unknown else None,
            data=report,
            about=dict(self._about()),
            labels={each.name: each.label for each in fields},
            units={each.name: each.unit for each in fields if each.unit},
            decimals={each.name: each.decimals for each in fields if each.decimals is not None}
            or None,
        )

    def _about(self) -> Iterator[tuple[str, Any]]:
        question = self.question
        answer = self.answer
        total = answer.total
        if total.current.position:
            yield "dataDate", total.current.position.oldest_day.isoformat()
        other = question.periods.other
        if other:
            yield "previous", {"period": other.to_wire(), "metricas": self._figures(total.other)}
            changes = {name: self._change(name, total) for name in question.measures}
            yield "changes", {name: change._asdict() for name, change in changes.items()}
        if question.by:
            yield "groups", answer.group_count
        if len(answer.page) < answer.group_count:
            additive = [name for name in question.parts if self._adds_up(name, or_mean=True)]
            shown = [group.current for group in answer.page]
            yield "others", self._figures(total.current.without(shown, additive=additive))
        if question.grain:
            yield "means", {name: self._mean(name) for name in question.measures}

    def _cells(self, group: Group) -> dict[str, Any]:
        question = self.question
        cells: dict[str, Any] = {}
        for name, key in group.keys.items():
            code = to_text(key)
            if name == BY_BRANCH:
                branch = self._branch(code)
                cells[name] = branch.code if branch else code
                cells["filialName"] = branch.description if branch else None
            else:
                cells[name] = to_text(group.labels[name]) or code
                cells[f"{name}Key"] = code
        cells |= self._time_cells(group)
        for name, cell in group.columns.items():
            column = question.dataset.columns.get(name)
            if column:
                cells[name] = to_json(cell, column.unit, self.zone, decimals=column.decimals)
            else:
                cells[name] = to_text(cell)
        for name in question.measures:
            cells |= self._measure_cells(name, group)
        return cells

    def _time_cells(self, group: Group) -> dict[str, Any]:
        grain = self.question.grain
        if grain is None or group.bucket is None:
            return {}
        bucket = self.question.buckets[group.bucket]
        cells: dict[str, Any] = {grain: bucket.name}
        position = group.current.position
        if bucket.is_partial or (position and position.branch_count < len(self.branches)):
            cells["partial"] = True
        if self.question.periods.other:
            other = bucket.other_days
            cells[f"{grain}Previous"] = bucket_name(other.first, grain) if other else None
        return cells

    def _measure_cells(self, name: str, group: Group) -> dict[str, Number]:
        question = self.question
        figure = group.current.figure(name, question.dataset)
        cells = {name: self._number(name, figure)}
        if self._adds_up(name):
            total = self.answer.total.current.figure(name, question.dataset)
            cells[f"{name}Share"] = _percentage(percent(figure, total))
        if question.periods.other:
            change = self._change(name, group)
            cells[f"{name}Previous"] = self._number(name, self._before(name, group))
            cells[f"{name}Difference"] = change.difference
            cells[f"{name}Percent"] = change.percent
        return cells

    def _before(self, name: str, group: Group) -> Decimal | None:
        if group.bucket is not None and self.question.buckets[group.bucket].other_days is None:
            return None
        return group.other.figure(name, self.question.dataset)

    def _change(self, name: str, group: Group) -> _Change:
        before = self._before(name, group)
        change = difference(group.current.figure(name, self.question.dataset), before)
        return _Change(self._number(name, change), _percentage(percent(change, before)))

    def _mean(self, name: str) -> Number:
        """For each time bucket that has begun."""
        question = self.question
        measure = question.dataset.measures[name]
        if question.is_series and (measure.is_count or measure.aggregate == "sum"):
            groups = [each.current for each in self.answer.series]
            held = [each for each in groups if each.position or not measure.balance]
            total = add_up(each.figure(name, question.dataset) for each in held)
            count = len(held)
        elif self._adds_up(name) and not question.thresholds:
            total = self.answer.total.current.figure(name, question.dataset)
            count = sum(each.days.first <= question.today for each in question.buckets)
        else:
            return None
        if total is None or not count:
            return None
        decimals = max(measure.decimals or 0, _PERCENT_DECIMALS)
        return to_metric(total / count, measure.unit, decimals=decimals)

    def _adds_up(self, name: str, *, or_mean: bool = False) -> bool:
        """Whether the groups' tallies add up to the total's."""
        measure = self.question.dataset.measures[name]
        if measure.balance and self.question.grain:
            return False
        return measure.aggregate in ("sum", "count") or (or_mean and measure.aggregate == "mean")

    def _figures(self, tallies: Tallies) -> dict[str, Number]:
        dataset = self.question.dataset
        measures = self.question.measures
        return {name: self._number(name, tallies.figure(name, dataset)) for name in measures}

    def _number(self, name: str, figure: Decimal | None) -> Number:
        measure = self.question.dataset.measures[name]
        decimals = measure.decimals
        if decimals is None and measure.unit != MONEY:
            decimals = _MOST_USUAL_DECIMALS
        return to_metric(figure, measure.unit, decimals=decimals)

    def _branch(self, code: str | None) -> Branch | None:
        """A numeric column has lost the zeros of 0101."""
        exact = [branch for branch in self.branches if branch.code == code]
        loose = [branch for branch in self.branches if branch.code.lstrip("0") == code]
        return next(iter(exact + loose), None)

    def _fields(self) -> Iterator[_Field]:
        question = self.question
        dataset = question.dataset
        for name in (*question.by, *question.columns):
            column = dataset.columns.get(name)
            if column:
                yield _Field(name, column.title, column.unit, column.decimals)
            else:
                yield _Field(name, title_of(name, dataset))
        for name in question.measures:
            measure = dataset.measures[name]
            title = measure.title
            unit = measure.unit or ("count" if measure.is_count else None)
            yield _Field(name, title, unit, measure.decimals)
            if question.by and self._adds_up(name):
                yield _Field(f"{name}Share", f"{title}: parte do total", PERCENT)
            if question.by and question.periods.other:
                gap = "p.p." if is_percentage(unit) else unit
                yield _Field(f"{name}Previous", f"{title}: antes", unit, measure.decimals)
                yield _Field(f"{name}Difference", f"{title}: diferença", gap, measure.decimals)
                yield _Field(f"{name}Percent", f"{title}: variação", PERCENT)


def _percentage(value: Decimal | None) -> Number:
    return to_metric(value, PERCENT, decimals=_PERCENT_DECIMALS)
