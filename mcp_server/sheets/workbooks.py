"""The records of an XLSX workbook."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from functools import cached_property, lru_cache
from tempfile import SpooledTemporaryFile
from typing import IO, Any, BinaryIO
from zipfile import ZipFile

import openpyxl
from openpyxl.utils.escape import unescape

from mcp_server.sheets.records import MAX_ROWS, Merge, Record, Tab
from mcp_server.sheets.remarks import SheetError
from mcp_server.sheets.repacking import Repacker

_MAX_UNZIPPED_RATIO = 5
_BYTES_PER_TAG = 4
_MAX_COLUMNS_READ = 1024
_MAX_CELL_CHARACTERS = 2**17
_CHARACTERS_ALWAYS_ALLOWED = 2**25
_IN_MEMORY_BYTES = 2**24


@contextmanager
def open_workbook(file: BinaryIO, max_bytes: int | None) -> Iterator[list[Tab]]:
    with SpooledTemporaryFile(_IN_MEMORY_BYTES) as copy:
        with _refusing_damage(), ZipFile(file) as archive:
            unzipped_bytes = sum(part.file_size for part in archive.infolist())
            if max_bytes is not None and unzipped_bytes > max_bytes * _MAX_UNZIPPED_RATIO:
                raise SheetError("too_large", f"{max_bytes / 2**20:.3g}")
            max_tags = None if max_bytes is None else max_bytes // _BYTES_PER_TAG
            merges = Repacker(archive, max_tags).write(copy)
            # Shared and merged cells let a small file stand for any amount of text.
            max_characters = max(_CHARACTERS_ALWAYS_ALLOWED, 2 * unzipped_bytes)
            tabs = _Workbook(copy, max_characters).tabs(merges)
        yield tabs


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except SheetError:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise SheetError("no_sheet") from error


class _Workbook:
    def __init__(self, file: IO[bytes], max_characters: int) -> None:
        self._file = file
        self._characters_left = max_characters
        self._sheets = self._load(computed=False)

    def tabs(self, merges: Sequence[Sequence[Merge]]) -> list[Tab]:
        return [
            Tab(
                self._records(place, _MergedCells(merges[place])),
                title=sheet.title if len(self._sheets) > 1 else None,
                is_hidden=sheet.sheet_state != "visible",
            )
            for place, sheet in enumerate(self._sheets)
        ]

    def _load(self, *, computed: bool) -> list[Any]:
        # It warns of features that it would lose on saving, and nothing is saved.
        warnings.filterwarnings("ignore", module="openpyxl")
        book = openpyxl.load_workbook(self._file, read_only=True, data_only=computed)
        sheets: list[Any] = book.worksheets
        for sheet in sheets:
            # A declared size may be too small, or reach a stray cell in the far corner.
            sheet.reset_dimensions()
        return sheets

    @cached_property
    def _computed_sheets(self) -> list[Any]:
        return self._load(computed=True)

    def _computed_rows(self, place: int) -> Iterator[Sequence[Any]]:
        yield from self._computed_sheets[place].rows

    def _records(self, place: int, merged: "_MergedCells") -> Iterator[Record]:
        results = _FormulaResults(self._computed_rows(place))
        with _refusing_damage():
            for number, row in enumerate(self._sheets[place].rows, start=1):
                if number > MAX_ROWS:
                    raise ValueError("no spreadsheet has this many rows")
                self._characters_left -= len(row) + 1
                if self._characters_left < 0:
                    raise SheetError("too_much_text")
                if not row:
                    continue
                values = [
                    results.text_of(cell) if cell.data_type == "f" else _cell_text(cell)
                    for cell in row[:_MAX_COLUMNS_READ]
                ]
                if any(values):
                    record = merged.fill(number, values)
                    self._count(record)
                    yield record

    def _count(self, record: Record) -> None:
        lengths = list(map(len, record.values))
        if max(lengths) > _MAX_CELL_CHARACTERS:
            raise SheetError("large_part")
        self._characters_left -= sum(lengths) + len(lengths)


class _MergedCells:
    """Gives each row the text of the merged cells that reach down to it."""

    def __init__(self, merges: Sequence[Merge]) -> None:
        self._by_first_row: dict[int, list[Merge]] = defaultdict(list)
        for merge in merges:
            self._by_first_row[merge.first_row].append(merge)
        self._open: dict[int, tuple[Merge, str]] = {}

    def fill(self, number: int, values: list[str]) -> Record:
        for place, (merge, text) in list(self._open.items()):
            if merge.last_row < number:
                del self._open[place]
            else:
                values += [""] * (place + 1 - len(values))
                values[place] = text
        for merge in self._by_first_row.pop(number, ()):
            place = merge.first_place
            if place < len(values) and values[place]:
                self._open[place] = (merge, values[place])
        return Record(number, values, [merge for merge, _ in self._open.values()])


class _FormulaResults:
    """openpyxl gives formulas or their results, so a sheet with formulas is read twice, in step."""

    def __init__(self, computed_rows: Iterator[Sequence[Any]]) -> None:
        self._rows = computed_rows
        self._row_number = 0
        self._row: Sequence[Any] = ()

    def text_of(self, formula: Any) -> str:
        while self._row_number < formula.row:
            self._row = next(self._rows)
            self._row_number += 1
        result = self._row[formula.column - 1]
        if result.value is None and result.data_type == "n":
            # No spreadsheet has computed it, and an empty cell would be a guess.
            return formula.value if isinstance(formula.value, str) else "="
        return _cell_text(result)


def _cell_text(cell: Any) -> str:
    """As a spreadsheet shows it."""
    match cell.value:
        case None:
            return ""
        case str(text):
            return unescape(text) if "_x" in text else text
        case bool(flag):
            return "true" if flag else "false"
        case int(whole):
            return str(whole).zfill(_zero_padding(_number_format(cell)))
        case float(number):
            # Fifteen digits, with no exponent and no binary noise.
            digits = format(Decimal(f"{number:.15g}"), "f")
            return digits.zfill(_zero_padding(_number_format(cell)))
    return str(cell.value)


def _number_format(cell: Any) -> str:
    try:
        return str(cell.number_format)
    except (IndexError, TypeError):  # The cell names a style that the workbook lacks.
        return "General"


@lru_cache
def _zero_padding(number_format: str) -> int:
    """How many digits a format of zeros shows. A CPF's has punctuation between them."""
    digits = re.sub(r'\\.|"[^"]*"|-', "", number_format)
    return len(digits) if re.fullmatch("0{1,30}", digits) else 0
