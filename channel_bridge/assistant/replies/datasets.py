"""A dataset's result as a message: what was computed, the totals, and then each group."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from channel_bridge.assistant.replies.analysis import Analysis, analysis_of
from channel_bridge.assistant.replies.charts.steps import name_bucket
from channel_bridge.clients.results import Result, Row
from channel_bridge.language import phrases
from channel_bridge.language.markup import literal
from shared.text.formats import (
    COUNT,
    format_change,
    format_number,
)
from shared.wire import BY_BRANCH, GRAINS, DatasetHints

MAX_GROUPS = 31
"""A month of days fits in one reply."""

_COUNTED_AT_A_GLANCE = 3
_OVER_ALL = {"mean": " (geral)", "ratio": " (geral)"}
_PER_BUCKET = {"mes": "mês"}
_BESIDE_A_FIELD = ("", "Key", "Name", "Share", "Previous", "Difference", "Percent")

Show = Callable[[str, object], str]
"""From a field's name and value to its text, in its unit."""


def render_dataset(dataset: DatasetHints, result: Result, show: Show, first_row: int) -> list[str]:
    """Its paragraphs."""
    analysis = analysis_of(result)
    heading = f"*{literal(analysis.reading)}*" if analysis.reading else ""
    if result.envelope.outcome == "not_found":
        return [heading, literal(result.envelope.message or phrases.NOT_FOUND)]
    table = _Table(dataset, analysis, result.rows, result.envelope.labels, show, first_row)
    return [heading, "\n".join(table.totals()), "\n".join(table.lines())]


def render_totals(dataset: DatasetHints, result: Result, show: Show) -> list[str]:
    """Its paragraphs, less the groups."""
    return render_dataset(dataset, result, show, 0)[:-1]


@dataclass(frozen=True)
class _Table:
    dataset: DatasetHints
    analysis: Analysis
    rows: list[Row]
    labels: Mapping[str, str]
    show: Show
    first_row: int

    @property
    def _grouped_by(self) -> list[str]:
        """A dimension whose key the rows lack is only a column."""
        row = self.rows[0] if self.rows else {}
        return [name for name in row if f"{name}Key" in row or name in (BY_BRANCH, *GRAINS)]

    def totals(self) -> Iterator[str]:
        analysis = self.analysis
        aggregates = {one.name: one.aggregate for one in self.dataset.measures}
        for name, value in analysis.metrics.items():
            # The least or the most of all is in the list, if it matters.
            if self.rows and aggregates.get(name) in ("min", "max"):
                continue
            text = self.show(name, value)
            if analysis.previous:
                change = analysis.change_in(name)
                before = analysis.previous.metrics.get(name)
                text += self._compared(name, before, change.percent, change.difference)
            total = _OVER_ALL.get(aggregates.get(name, ""), " (total)") if self.rows else ""
            yield f"{self._label(name)}{total}: {text}"
        is_long = analysis.truncated or len(self.rows) > _COUNTED_AT_A_GLANCE
        if is_long and analysis.groups and set(GRAINS).isdisjoint(self._grouped_by):
            label = "Na lista completa" if analysis.truncated else "Na lista"
            yield f"{label}: {format_number(analysis.groups)}"
        grain = next((name for name in self._grouped_by if name in GRAINS), None)
        if grain is None:
            return
        for name, value in (analysis.means or {}).items():
            of = f" ({self._label(name)})" if len(analysis.metrics) > 1 else ""
            yield f"Média por {_PER_BUCKET.get(grain, grain)}{of}: {self.show(name, value)}"

    def lines(self) -> Iterator[str]:
        analysis = self.analysis
        shown = self.rows[:MAX_GROUPS]
        for row in shown:
            cells = " · ".join([*self._figures(row), *self._columns(row)])
            yield f"• {self._name(row)}: {cells}".removesuffix(": ")
        is_cut = analysis.truncated or len(self.rows) > len(shown)
        if not is_cut:
            if analysis.groups == 0:
                yield phrases.NOT_FOUND
            return
        left = (analysis.groups or 0) - self.first_row - len(shown)
        rest = f"… e mais {format_number(left)}" if left > 0 else "… e há mais"
        others = analysis.others or {}
        are_known = all(others.get(name) is not None for name in analysis.metrics)
        if others and are_known and not self.first_row and len(self.rows) == len(shown):
            rest += f" (outros: {' · '.join(self._figures(others))})"
        yield f"{rest}. {phrases.ASK_FOR_MORE}"

    def _label(self, name: str) -> str:
        return self.labels.get(name, name)

    def _name(self, row: Row) -> str:
        fields = self._grouped_by
        if self.analysis.branch_id and len(fields) > 1:
            fields = [field for field in fields if field != BY_BRANCH]
        name = ", ".join(self._group_name(field, row) for field in fields)
        return f"{name} (parcial)" if row.get("partial") else name

    def _group_name(self, field: str, row: Row) -> str:
        value = row[field]
        if field == BY_BRANCH:
            return literal(" ".join(filter(None, [value, row.get("filialName")])))
        if field in GRAINS and value is not None:
            return name_bucket(field, value)
        return self.show(field, value)

    def _figures(self, row: Row) -> Iterator[str]:
        measures = [name for name in self.analysis.metrics if name in row]
        is_a_list = any(one.records and one.name in row for one in self.dataset.dimensions)
        units = [one.unit for one in self.dataset.measures if one.name in measures]
        counts = {one.name for one in self.dataset.measures if one.unit == COUNT}
        # Each record counts 1.
        if is_a_list:
            measures = [name for name in measures if name not in counts or row[name] != 1]
        for position, name in enumerate(measures):
            text = self.show(name, row[name])
            share = row.get(f"{name}Share")
            if f"{name}Previous" in row:
                before = row[f"{name}Previous"]
                text += self._compared(name, before, row.get(f"{name}Percent"), None)
            elif share is not None and position == 0 and not is_a_list:
                text += f" ({format_number(share, places=1)}%)"
            is_told_by_its_unit = name not in counts and len(set(units)) == len(units)
            needs_label = not is_told_by_its_unit and (position > 0 or is_a_list)
            yield f"{self._label(name)} {text}" if needs_label else text

    def _columns(self, row: Row) -> Iterator[str]:
        fields = (*self._grouped_by, *self.analysis.metrics)
        taken = {"partial", *(field + suffix for field in fields for suffix in _BESIDE_A_FIELD)}
        for name, value in row.items():
            if name not in taken and value is not None:
                yield f"{self._label(name)} {self.show(name, value)}"

    def _compared(
        self, name: str, before: object, percent: float | None, difference: float | None
    ) -> str:
        parts = [f"antes {self.show(name, before)}"]
        if difference is not None:
            sign = "-" if difference < 0 else "+"
            parts.append(sign + self.show(name, abs(difference)))
        if percent is not None:
            parts.append(format_change(percent))
        return f" ({'; '.join(parts)})"
