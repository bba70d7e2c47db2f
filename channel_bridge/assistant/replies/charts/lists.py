"""The chart of any other tool's result, found from the types and units of its fields."""

from collections.abc import Sequence
from datetime import date, datetime, timedelta

from channel_bridge.assistant.replies.charts.chart import (
    MOST_BARS,
    USUAL_BARS,
    Bars,
    Chart,
    Series,
    Timeline,
)
from channel_bridge.assistant.replies.charts.steps import steps_of
from channel_bridge.assistant.replies.tables import Cell, Column, Table
from shared.text.formats import DATE, DATETIME, MONEY, TEXT, format_number, format_value
from shared.text.words import fold, in_a_sentence
from shared.wire import BRANCH_ARGUMENT

_MOST_DAYS = 731
# With no unit, a number under one of these names is a code, and no amount.
_CODE_ENDINGS = ("id", "code", "codigo", "key", "number", "numero", "year", "ano", "month", "mes")


def chart_of_list(table: Table, *, is_cut: bool, asked: str = "") -> Chart | None:
    """Of the figure that the words in `asked` name, if they name one."""
    figures = [column for column in table.columns if _is_figure(column)]
    labels = [column for column in table.columns if not _is_figure(column)]
    if table.row_count == 1 and labels and _alike(figures):
        name = _text(max(labels, key=_fitness_as_names).cells[0])
        return _of_fields(name, table.reading, _alike(figures))
    if table.row_count < 2 or not (figures and labels):
        alike = _alike(table.totals) or (_alike(figures) if table.row_count == 1 else [])
        title, _, where = table.reading.partition(", ")
        return _of_fields(title, where[:1].upper() + where[1:], alike)
    figure = max(figures, key=lambda each: (fold(each.title) in fold(asked), each.unit == MONEY))
    notes = ["A lista veio cortada: há mais linhas do que estas."] if is_cut else []
    days = next((column for column in labels if _is_a_calendar(column)), None)
    if days:
        label = days
        plot: Bars | Timeline = _timeline(days, figure)
    else:
        label = max(labels, key=_fitness_as_names)
        plot = _bars(_names(label, labels), figure)
        if table.row_count > MOST_BARS:
            notes.append(f"Mostra os {USUAL_BARS} maiores de {format_number(table.row_count)}.")
    return Chart(
        title=f"{figure.title} por {in_a_sentence(label.title)}",
        subtitle=table.reading,
        plot=plot,
        unit=figure.unit,
        decimals=figure.decimals,
        notes=notes,
    )


def is_one_figure_over_time(table: Table) -> bool:
    others = [column for column in table.columns if not _is_figure(column)]
    return len(table.columns) == 2 and len(others) == 1 and _is_a_calendar(others[0])


def _is_figure(column: Column) -> bool:
    is_code = column.unit is None and fold(column.name).endswith(_CODE_ENDINGS)
    return column.is_numeric and not is_code


def _alike(columns: Sequence[Column]) -> list[Column]:
    """The most figures that share a unit, and so a scale. Fewer than two make no chart."""
    figures = [column for column in columns if _is_figure(column)]
    by_unit = [[each for each in figures if each.unit == one.unit] for one in figures if one.unit]
    most = max(by_unit, key=len, default=[])
    return most[:MOST_BARS] if len(most) > 1 else []


def _of_fields(title: str, subtitle: str, figures: Sequence[Column]) -> Chart | None:
    """A bar for each figure of one row."""
    if not figures:
        return None
    values = [_value(figure.cells[0]) for figure in figures]
    return Chart(
        title=title,
        subtitle=subtitle,
        plot=Bars([figure.title for figure in figures], [Series(title, values)]),
        unit=figures[0].unit,
        decimals=figures[0].decimals,
    )


def _is_a_calendar(column: Column) -> bool:
    """One row for each day. Rows that share a day would have to be added up, which no tool did."""
    days = [cell for cell in column.cells if isinstance(cell, date)]
    if len(days) < max(len(column.cells), 2) or any(isinstance(day, datetime) for day in days):
        return False
    return len(set(days)) == len(days) and (max(days) - min(days)).days <= _MOST_DAYS


def _timeline(days: Column, figure: Column) -> Timeline:
    """A day that has no row is unknown: only the tool could say that it means zero."""
    pairs = zip(days.cells, figure.cells, strict=True)
    values = {day: _value(cell) for day, cell in pairs if isinstance(day, date)}
    first = min(values)
    every = [first + timedelta(days=count) for count in range((max(values) - first).days + 1)]
    if all(day.day == 1 for day in values):
        every = [day for day in every if day.day == 1]
        steps = steps_of("mes", [f"{day:%Y-%m}" for day in every])
    else:
        if all(day.weekday() == first.weekday() for day in values):
            every = every[::7]
        steps = steps_of("dia", [day.isoformat() for day in every])
    return Timeline(steps, [Series(figure.title, [values.get(day) for day in every])])


def _fitness_as_names(column: Column) -> tuple[bool, bool, int]:
    """Names should tell the rows apart, and words do it better than codes."""
    distinct = len(set(column.cells))
    is_of_words = column.unit != TEXT and any(isinstance(cell, str) for cell in column.cells)
    return distinct > len(column.cells) / 2, is_of_words, distinct


def _names(label: Column, labels: Sequence[Column]) -> list[str]:
    """If they repeat, with the column that best tells them apart."""
    columns = [label]
    others = [each for each in labels if each is not label and len(set(each.cells)) > 1]
    if others and len(set(label.cells)) < len(label.cells):

        def rank(other: Column) -> tuple[int, bool]:
            pairs = set(zip(label.cells, other.cells, strict=True))
            return len(pairs), other.name == BRANCH_ARGUMENT

        columns.append(max(others, key=rank))
    rows = zip(*(column.cells for column in columns), strict=True)
    return [" · ".join(map(_text, row)) for row in rows]


def _bars(names: Sequence[str], figure: Column) -> Bars:
    rows = list(zip(names, map(_value, figure.cells), strict=True))
    rows.sort(key=lambda row: (row[1] is None, -(row[1] or 0)))
    shown = rows if len(rows) <= MOST_BARS else rows[:USUAL_BARS]
    return Bars([name for name, _ in shown], [Series(figure.title, [value for _, value in shown])])


def _value(cell: Cell) -> float | None:
    return cell if isinstance(cell, int | float) else None


def _text(cell: Cell) -> str:
    if isinstance(cell, date):
        return format_value(cell.isoformat(), DATETIME if isinstance(cell, datetime) else DATE)
    return format_value(None, None) if cell is None else str(cell)
