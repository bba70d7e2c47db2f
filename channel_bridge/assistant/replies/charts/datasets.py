"""The chart of a dataset's result, whose shape follows from its groupings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from operator import itemgetter

from channel_bridge.assistant.replies.analysis import analysis_of
from channel_bridge.assistant.replies.charts.chart import (
    MOST_BARS,
    MOST_LINES,
    Bars,
    Chart,
    Series,
    Step,
    Timeline,
)
from channel_bridge.assistant.replies.charts.steps import buckets_between, name_bucket, steps_of
from channel_bridge.assistant.replies.fetched import Fetched
from channel_bridge.clients.results import Period, Row
from shared.text.formats import format_change, format_date, format_number, format_value
from shared.text.words import in_a_sentence, listed
from shared.wire import BY_BRANCH, GRAINS, DatasetHints, Grain

_MOST_ORDERED_BARS = 10
_UNNAMED = "não informado"


def chart_of_dataset(dataset: DatasetHints, fetched: Fetched) -> Chart | None:
    """Of one measure: the one that the rows are ordered by, or else the first."""
    if not (fetched.arguments.get("by") and fetched.result.rows):
        return None
    return _Planner(dataset, fetched).chart()


def tests_a_measure(fetched: Fetched) -> bool:
    """A series then lacks the steps that did not pass."""
    filters = fetched.arguments.get("filters", ())
    return any(each.get("op", "in") not in ("in", "not_in") for each in filters)


class _Planner:
    def __init__(self, dataset: DatasetHints, fetched: Fetched) -> None:
        self._dataset = dataset
        self._arguments = fetched.arguments
        self._is_tested = tests_a_measure(fetched)
        self._envelope = fetched.result.envelope
        self._rows = fetched.result.rows
        self._analysis = analysis_of(fetched.result)
        self._by: list[str] = list(dict.fromkeys(self._arguments["by"]))
        self._grain = next((grain for grain in GRAINS if grain in self._by), None)
        first = next(iter(self._analysis.metrics))
        order = self._arguments.get("orderBy")
        name = order if order in self._analysis.metrics else first
        self._measure = next(each for each in dataset.measures if each.name == name)

    def chart(self) -> Chart | None:
        name = self._measure.name
        if all(row.get(name) is None for row in self._rows):
            return None
        notes: list[str] = []
        plot = self._timeline(notes) or self._bars(notes)
        labels = self._envelope.labels
        groupings = [f"por {in_a_sentence(labels.get(each, each))}" for each in self._by]
        title = f"{self._measure.title} {listed(groupings)}"
        subtitle = self._analysis.reading.removeprefix(f"{title}, ")
        total = self._analysis.metrics[name]
        return Chart(
            title=title,
            subtitle=subtitle[:1].upper() + subtitle[1:],
            plot=plot,
            unit=self._envelope.units.get(name),
            decimals=self._envelope.decimals.get(name),
            total="" if total is None else self._show(total),
            about_total=" · ".join(self._about_total()),
            notes=notes,
        )

    def _about_total(self) -> Iterator[str]:
        analysis = self._analysis
        name = self._measure.name
        if self._measure.balance and self._grain:
            yield "na última posição"
        elif not analysis.previous:
            yield "no total" if self._adds_up else "no geral"
        if analysis.previous:
            change = analysis.change_in(name)
            if change.percent is not None:
                yield format_change(change.percent)
            yield f"antes {self._show(analysis.previous.metrics.get(name))}"

    @property
    def _adds_up(self) -> bool:
        return self._measure.aggregate in ("sum", "count")

    def _timeline(self, notes: list[str]) -> Timeline | None:
        """`None` for rows that are a ranking, or that skip steps."""
        if self._is_tested or self._arguments.get("orderBy") not in (None, self._grain):
            return None
        if len(self._by) == 2:
            is_whole = not (self._analysis.truncated or self._arguments.get("offset"))
            return self._lines(self._grain, notes) if self._grain and is_whole else None
        if self._grain:
            rows = sorted(self._rows, key=itemgetter(self._grain))
            return Timeline(self._steps(rows), self._periods(rows), self._is_level)
        is_ordered = any(
            each.ordered and each.name in self._by for each in self._dataset.dimensions
        )
        if is_ordered and len(self._rows) > _MOST_ORDERED_BARS:
            steps = [Step(name, name) for name in map(self._name, self._rows)]
            return Timeline(steps, self._periods(self._rows))
        return None

    @property
    def _is_level(self) -> bool:
        return self._measure.balance or self._measure.aggregate in ("mean", "ratio")

    def _lines(self, grain: Grain, notes: list[str]) -> Timeline:
        """One for each of the largest groups."""
        name = self._measure.name
        [other] = [each for each in self._by if each != grain]
        groups: dict[object, list[Row]] = {}
        for row in self._rows:
            groups.setdefault((row.get(f"{other}Key"), row.get(BY_BRANCH)), []).append(row)
        ranked = sorted(groups.values(), key=lambda rows: -sum(abs(r[name] or 0) for r in rows))
        if len(ranked) > MOST_LINES:
            notes.append(f"Mostra os {MOST_LINES} maiores de {format_number(len(ranked))}.")
        if self._analysis.previous:
            notes.append("As linhas são só do período pedido, sem o da comparação.")
        held = {row[grain]: row for row in self._rows}
        buckets = buckets_between(grain, min(held), max(held))
        steps = self._steps([held.get(bucket, {grain: bucket}) for bucket in buckets])
        # A group with no facts in a bucket has no row there.
        absent = None if self._is_level or self._measure.aggregate in ("min", "max") else 0
        series = []
        for rows in ranked[:MOST_LINES]:
            values = {row[grain]: row[name] for row in rows}
            label = self._name(rows[0], without=grain)
            series.append(Series(label, [values.get(bucket, absent) for bucket in buckets]))
        return Timeline(steps, series, self._is_level)

    def _steps(self, rows: Sequence[Row]) -> list[Step]:
        grain = self._grain or GRAINS[0]
        steps = steps_of(grain, [row[grain] for row in rows])
        return [
            replace(step, is_partial=bool(row.get("partial")))
            for step, row in zip(steps, rows, strict=True)
        ]

    def _bars(self, notes: list[str]) -> Bars:
        analysis = self._analysis
        name = self._measure.name
        rows = self._rows[:MOST_BARS]
        left = (analysis.groups or 0) - len(rows)
        others = (analysis.others or {}).get(name)
        if left > 0 and others is not None and len(rows) == len(self._rows):
            rest = "Mais 1" if left == 1 else f"Outros {format_number(left)}"
            notes.append(f"{rest}, fora do gráfico: {self._show(others)}")
        elif left > 0:
            notes.append(f"Mostra {len(rows)} de {format_number(left + len(rows))}.")
        names = [self._name(row) + (" (parcial)" if row.get("partial") else "") for row in rows]
        return Bars(names, self._periods(rows), [self._remark(row) for row in rows])

    def _remark(self, row: Row) -> str:
        name = self._measure.name
        if self._analysis.previous:
            percent = row.get(f"{name}Percent")
            return "" if percent is None else format_change(percent)
        share = row.get(f"{name}Share")
        return "" if share is None or self._has_negatives else f"{format_number(share, places=1)}%"

    @cached_property
    def _has_negatives(self) -> bool:
        """Shares then pass 100%, and say nothing."""
        return any((row[self._measure.name] or 0) < 0 for row in self._rows)

    def _periods(self, rows: Sequence[Row]) -> list[Series]:
        analysis = self._analysis
        name = self._measure.name
        current = Series(_days(analysis.period) or "Agora", [row[name] for row in rows])
        if not analysis.previous:
            return [current]
        earlier = [row.get(f"{name}Previous") for row in rows]
        label = _days(analysis.previous.period) or "Antes"
        return [current, Series(label, earlier, is_earlier=True)]

    def _name(self, row: Row, *, without: str = "") -> str:
        parts = []
        fields = list(self._by)
        # Records that are numbered by branch come with it, even unasked.
        if BY_BRANCH in row and BY_BRANCH not in fields and not self._analysis.branch_id:
            fields.append(BY_BRANCH)
        for field in fields:
            if field == without:
                continue
            if field == self._grain:
                parts.append(name_bucket(self._grain, row[field]))
            elif field == BY_BRANCH:
                parts.append(" ".join(filter(None, [row[field], row.get("filialName")])))
            else:
                parts.append(row[field])
        return " · ".join(part or _UNNAMED for part in parts)

    def _show(self, value: object) -> str:
        name = self._measure.name
        unit = self._envelope.units.get(name)
        return format_value(value, unit, decimals=self._envelope.decimals.get(name))


def _days(period: Period | None) -> str:
    if period is None:
        return ""
    first = period.first
    last = period.last
    if first == last:
        return format_date(first)
    start = f"{first:%d/%m}" if first.year == last.year else format_date(first)
    return f"{start} a {format_date(last)}"
