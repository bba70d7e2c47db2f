"""A table as an XLSX workbook."""

import io
from collections.abc import Sequence
from datetime import date, datetime

from xlsxwriter import Workbook

from channel_bridge.assistant.replies.tables import Cell, Column, Table
from shared.text.formats import (
    COUNT,
    DATE,
    DATETIME,
    MONEY,
    PERCENT,
    TEXT,
    format_moment,
    format_value,
)

_HEADER_ROW = 3
_MOST_DECIMALS = 6
_ROWS_MEASURED = 500
_WIDEST = 50
_FILTER_BUTTON = 4
# Excel keeps 15 digits of a number, and has no date before 1900.
_LARGEST_EXACT = 10**15
_FIRST_YEAR = 1900
_UNITS_IN_THE_FORMAT = (None, COUNT, MONEY, PERCENT, TEXT, DATE, DATETIME)


def write_workbook(table: Table, *, warning: str = "") -> bytes:
    """The rows on the first sheet, and the totals on another, where no sum or sort meets them."""
    output = io.BytesIO()
    # In memory, so that no row is ever on a disk unencrypted.
    with Workbook(output, {"in_memory": True}) as workbook:
        for name, columns in (("Dados", table.columns), ("Totais", table.totals)):
            if columns:
                sheet = _Sheet(workbook, name)
                sheet.write_heading(table, warning)
                sheet.write_columns(columns)
    return output.getvalue()


class _Sheet:
    def __init__(self, workbook: Workbook, name: str) -> None:
        self._sheet = workbook.add_worksheet(name)
        self._style = workbook.add_format
        # As text, a code keeps its zeros and "=1+1" stays as it is, even once it is edited.
        self._text = self._style({"num_format": "@"})
        self._day = self._style({"num_format": "dd/mm/yyyy", "align": "left"})
        self._moment = self._style({"num_format": "dd/mm/yyyy hh:mm", "align": "left"})
        self._sheet.ignore_errors({"number_stored_as_text": "A1:XFD1048576"})

    def write_heading(self, table: Table, warning: str) -> None:
        self._sheet.write_string(0, 0, table.reading, self._style({"bold": True, "font_size": 12}))
        consulted = f"Consultado em {format_moment(table.consulted_at)}."
        style = {"bold": True, "font_color": "#B3400B"} if warning else {"font_color": "#52606D"}
        self._sheet.write_string(1, 0, f"{warning} {consulted}".strip(), self._style(style))

    def write_columns(self, columns: Sequence[Column]) -> None:
        for position, column in enumerate(columns):
            self._write_column(position, column)
        last_row = _HEADER_ROW + len(columns[0].cells)
        self._sheet.autofilter(_HEADER_ROW, 0, last_row, len(columns) - 1)
        self._sheet.freeze_panes(_HEADER_ROW + 1, 0)
        self._sheet.repeat_rows(_HEADER_ROW)

    def _write_column(self, position: int, column: Column) -> None:
        title = _title(column)
        header = {"bold": True, "font_color": "#FFFFFF", "bg_color": "#12467B", "num_format": "@"}
        self._sheet.write_string(_HEADER_ROW, position, title, self._style(header))
        self._sheet.set_column(position, position, _width(title, column))
        figure = self._style({"num_format": _number_format(column)})
        for row, cell in enumerate(column.cells, _HEADER_ROW + 1):
            match cell:
                case None:
                    pass
                case int() | float() if abs(cell) < _LARGEST_EXACT:
                    number = cell / 100 if column.unit == PERCENT else cell
                    self._sheet.write_number(row, position, number, figure)
                case date() if cell.year >= _FIRST_YEAR:
                    style = self._moment if isinstance(cell, datetime) else self._day
                    self._sheet.write_datetime(row, position, cell, style)
                case _:
                    self._sheet.write_string(row, position, str(cell), self._text)


def _title(column: Column) -> str:
    if column.unit in _UNITS_IN_THE_FORMAT:
        return column.title
    return f"{column.title} ({column.unit})"


def _number_format(column: Column) -> str:
    """In the file's own notation. Excel shows it with the reader's separators."""
    decimals = column.decimals
    if decimals is None:
        is_fixed = column.unit in (MONEY, PERCENT)
        decimals = 2 if is_fixed else max(map(_decimals_in, column.cells), default=0)
    if column.unit is None and not decimals:
        # It may be an order's number or a year.
        return "0"
    digits = "#,##0." + "0" * decimals if decimals else "#,##0"
    if column.unit == MONEY:
        return f'"R$" {digits};-"R$" {digits}'
    return f"{digits}%" if column.unit == PERCENT else digits


def _decimals_in(cell: Cell) -> int:
    if not isinstance(cell, float):
        return 0
    return len(f"{cell:.{_MOST_DECIMALS}f}".rstrip("0").partition(".")[2])


def _width(title: str, column: Column) -> int:
    """In characters. A number that does not fit would show as ####."""
    sample = list(column.cells[:_ROWS_MEASURED])
    numbers = [cell for cell in column.cells if isinstance(cell, int | float)]
    if numbers:
        sample += [min(numbers), max(numbers)]
    shown = [format_value(cell, column.unit, decimals=column.decimals) for cell in sample]
    return min(max(len(title) + _FILTER_BUTTON, *(len(text) + 2 for text in shown)), _WIDEST)
