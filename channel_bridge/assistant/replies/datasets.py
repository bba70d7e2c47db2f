"""A dataset's result as a message: what was computed, the totals, and then each group."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import Field

from channel_bridge.clients.results import Period, Result, Row
from channel_bridge.language import phrases
from channel_bridge.language.markup import literal
from shared.models import WireModel
from shared.text.formats import MONTH_NAMES, format_number, format_short_weekday
from shared.wire import BY_BRANCH, GRAINS, DatasetHints

MAX_GROUPS = 31
"""A month of days fits in one reply."""

_COUNTED_AT_A_GLANCE = 3
_OVER_ALL = {"mean": " (geral)", "ratio": " (geral)"}
_PER_BUCKET = {"mes": "mês"}
_BESIDE_A_FIELD = ("", "Key", "Name", "Share", "Previous", "Difference", "Percent")

Show = Callable[[str, object], str]
"""From a field's name and value to its text, in its unit."""


class _Earlier(WireModel):
    period: Period | None = None
    metrics: dict[str, Any] = Field(alias="metricas")


class _Change(WireModel):
    difference: float | None = None
    percent: float | None = None


class Analysis(WireModel):
    reading: str = ""
    metrics: dict[str, Any] = Field(default_factory=dict, alias="metricas")
    period: Period | None = None
    truncated: bool = False
    groups: int | None = None
    previous: _Earlier | None = None
    changes: dict[str, _Change] = Field(default_factory=dict)
    others: dict[str, Any] | None = None
    means: dict[str, Any] | None = None
    branch_id: str | None = None


def render_dataset(dataset: DatasetHints, result: Result, show: Show, first_row: int) -> list[str]:
    """Its paragraphs."""
    analysis = Analysis.model_validate(result.wire)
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
                change = analysis.changes.get(name, _Change())
                before = analysis.previous.metrics.get(name)
                text += self._compared(name, before, change.percent, change.difference)
            total = _OVER_ALL.get(aggregates.get(name, ""), " (total)") if self.rows else ""
            yield f"{self._label(name)}{total}: {text}"
        is_long = analysis.truncated or len(self.rows) > _COUNTED_AT_A_GLANCE
        if is_long and analysis.groups and set(GRAINS).isdisjoint(self._grouped_by):
            label = "Na lista completa" if analysis.truncated else "Na lista"
            yield f"{label}: {format_number(analysis.groups)}"
        grain = next((name for name in self._grouped_by if name in GRAINS), None)
        for name, value in (analysis.means or {}).items() if grain else ():
            of = f" ({self._label(name)})" if len(analysis.metrics) > 1 else ""
            yield f"Média por {_PER_BUCKET.get(str(grain), grain)}{of}: {self.show(name, value)}"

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
        has_others = analysis.others and None not in map(analysis.others.get, analysis.metrics)
        if analysis.others and has_others and not self.first_row and len(self.rows) == len(shown):
            rest += f" (outros: {' · '.join(self._figures(analysis.others))})"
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
        if field not in GRAINS or value is None:
            return self.show(field, value)
        if field in ("dia", "semana"):
            day = date.fromisoformat(value)
            lead = format_short_weekday(day) if field == "dia" else "semana de"
            return f"{lead} {day:%d/%m}"
        year, _, part = str(value).partition("-")
        if field == "mes":
            return f"{MONTH_NAMES[int(part) - 1][:3]}/{year}"
        return f"{part[1:]}º tri/{year}" if part else year

    def _figures(self, row: Row) -> Iterator[str]:
        measures = [name for name in self.analysis.metrics if name in row]
        is_a_list = any(one.records and one.name in row for one in self.dataset.dimensions)
        units = [one.unit for one in self.dataset.measures if one.name in measures]
        counts = {one.name for one in self.dataset.measures if one.unit == "count"}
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
            parts.append(_signed(difference, self.show(name, abs(difference))))
        if percent is not None:
            parts.append(_signed(percent, f"{format_number(abs(percent), places=1)}%"))
        return f" ({'; '.join(parts)})"


def _signed(number: float, size: str) -> str:
    return f"-{size}" if number < 0 else f"+{size}"
