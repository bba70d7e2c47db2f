"""Reading CSV and XLSX files the way people save them, a row at a time."""

import csv
import io
import re
import warnings
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, lru_cache
from itertools import chain, islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from zipfile import ZipFile

from shared.errors import SetupError
from shared.text.encodings import encoding_of
from shared.text.words import clean, fold

_DELIMITERS = ";,\t|"
_HEADER_WITHIN_ROWS = 50
_MAX_UNZIPPED_RATIO = 5
_MAX_WORKBOOK_ROWS = 2**20
_MAX_WORKBOOK_COLUMNS = 1024
_SAMPLE_BYTES = 2**20
# How XLS (and XLSX with a password), PDF, PNG, JPEG and gzip begin.
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_PROBLEMS = {
    "unreadable": ("cannot be read: {}", "Não foi possível ler o arquivo."),
    "too_large": ("is larger than {} MB; split it", "O arquivo passa de {} MB. Divida-o."),
    "too_long": ("has more than {} rows; split it", "O arquivo passa de {} linhas. Divida-o."),
    "no_sheet": (
        "is not a CSV or XLSX sheet, or is damaged or has a password; save it again as one",
        "O arquivo não é uma planilha CSV ou XLSX, está danificado ou tem senha. Salve-o de novo.",
    ),
    "no_header": (
        "has no header row; it needs the columns {}",
        "Falta a linha de cabeçalho, com as colunas {}.",
    ),
    "missing": ("row {}: the header lacks {}", "Linha {}: falta no cabeçalho: {}."),
    "twice": ("row {}: the column {} appears twice", "Linha {}: a coluna {} aparece duas vezes."),
    "quote": ("row {}: a quote is opened and not closed", "Linha {}: há aspas que não se fecham."),
    "too_wide": (
        "row {}: has more cells than the header; put quotes around a value that holds a separator",
        "Linha {}: há mais células que no cabeçalho. Ponha entre aspas o valor que tem separador.",
    ),
}


class SheetError(SetupError):
    """The message is worded to follow the file's name; `portuguese` stands alone."""

    def __init__(self, problem: str, *details: object) -> None:
        english, portuguese = _PROBLEMS[problem]
        super().__init__(english.format(*details))
        self.portuguese = portuguese.format(*details)


@dataclass(frozen=True)
class Column:
    """Headers match `name` or an alias, whatever their case, accents, spaces and punctuation."""

    name: str
    aliases: tuple[str, ...] = ()
    required: bool = True


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]
    """Trimmed text by column name. A column that the sheet lacks is absent."""


class _Record(NamedTuple):
    number: int
    values: list[str]


_Table = Iterator[_Record]


@dataclass(frozen=True)
class _Header:
    titles: list[str]
    places: dict[str, int]
    """By column name."""
    records_below: _Table


def read_sheet(
    source: Path | bytes,
    columns: Sequence[Column],
    *,
    max_bytes: int | None = None,
    max_rows: int | None = None,
) -> Iterator[Row]:
    """The rows under the header that hold something. Raises `SheetError` as it is iterated."""
    with _open(source) as file:
        _check_size(file.seek(0, io.SEEK_END), max_bytes)
        is_workbook = _is_workbook(file)
        tables = _worksheets(file, max_bytes) if is_workbook else _csv_readings(file)
        header = _find_header(tables, columns)
        for count, row in enumerate(_rows(header, is_workbook=is_workbook)):
            if count == max_rows:
                raise SheetError("too_long", max_rows)
            yield row


def sheet_encoding(source: Path | bytes) -> str | None:
    """That in which `read_sheet` reads a CSV file. `None` for a workbook."""
    with _open(source) as file:
        return None if _is_workbook(file) else encoding_of(_sample(file))


@contextmanager
def _open(source: Path | bytes) -> Iterator[BinaryIO]:
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            yield file
    except OSError as error:
        raise SheetError("unreadable", error.strerror) from error


def _check_size(size: float, max_bytes: int | None) -> None:
    if max_bytes is not None and size > max_bytes:
        raise SheetError("too_large", f"{max_bytes / 2**20:.3g}")


def _is_workbook(file: BinaryIO) -> bool:
    file.seek(0)
    start = file.read(4)
    if start.startswith(_OTHER_FORMATS):
        raise SheetError("no_sheet")
    return start.startswith(b"PK")


def _rows(header: _Header, *, is_workbook: bool) -> Iterator[Row]:
    width = len(header.titles)
    titles = {name: _trim(header.titles[place]) for name, place in header.places.items()}
    for number, values in header.records_below:
        # In a workbook that is a note beside the table. In CSV, the cells have shifted.
        if not is_workbook and "".join(values[width:]).strip():
            raise SheetError("too_wide", number)
        values += [""] * (width - len(values))
        cells = {name: _trim(values[place]) for name, place in header.places.items()}
        if any(cells.values()) and cells != titles:
            yield Row(number, cells)


def _trim(value: str) -> str:
    value = value.strip()
    if not value.isprintable():
        value = clean(value).replace("\xa0", " ").strip(" \t\r\n\x1a\u200b\ufeff")
    # How exports keep a spreadsheet from dropping leading zeros.
    formula = _TEXT_FORMULA.fullmatch(value) if value.startswith("=") else None
    return formula[1].strip() if formula else value


def _find_header(tables: Iterable[_Table], columns: Sequence[Column]) -> _Header:
    """The first row that names every required column. Failing that, the nearest is blamed."""
    names = {_key(title): c.name for c in columns for title in (c.name, *c.aliases)}
    required = [column.name for column in columns if column.required]
    fewest_missing = len(required)
    complaint = SheetError("no_header", ", ".join(required))
    for records in tables:
        filled = (record for record in records if any(record.values))
        try:
            for number, values in islice(filled, _HEADER_WITHIN_ROWS):
                found = [names.get(_key(value)) for value in values]
                missing = [name for name in required if name not in found]
                if any(found) and not missing:
                    return _Header(values, _places(found, number), records)
                if len(missing) < fewest_missing:
                    fewest_missing = len(missing)
                    complaint = SheetError("missing", number, ", ".join(missing))
        except _QuoteError:
            continue  # Under the wrong delimiter, good quotes look broken.
    raise complaint


def _places(found: list[str | None], number: int) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, name in enumerate(found):
        if name in places:
            raise SheetError("twice", number, name)
        if name:
            places[name] = place
    return places


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", fold(title[:100]))


# CSV


class _QuoteError(SheetError):
    pass


def _csv_readings(file: BinaryIO) -> Iterator[_Table]:
    """The text under each delimiter. The right one is that which finds the header."""
    encoding = encoding_of(_sample(file))
    # cp1252 leaves five bytes undefined, and an ERP's flag columns hold them.
    with io.TextIOWrapper(file, encoding, errors="replace", newline="") as text:
        for delimiter in _DELIMITERS:
            text.seek(0)
            yield _csv_records(iter(text.readline, ""), delimiter)


def _sample(file: BinaryIO) -> bytes:
    """The first block that has more than ASCII, if any. An export may not fit in memory."""
    file.seek(0)
    while block := file.read(_SAMPLE_BYTES):
        if not block.isascii():
            return block
    file.seek(0)
    return file.read(_SAMPLE_BYTES)


def _csv_records(lines: Iterable[str], delimiter: str) -> _Table:
    lines_of_record: list[str] = []

    def remembered() -> Iterator[str]:
        for line in chain(lines, ["\n"]):
            lines_of_record.append(line)
            yield line

    number = 1
    try:
        for values in csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True):
            # Loose quotes within a line do no harm. Across lines they swallow the rows between.
            if len(lines_of_record) > 1:
                strict = csv.reader(
                    lines_of_record, delimiter=delimiter, skipinitialspace=True, strict=True
                )
                next(strict)
            lines_of_record.clear()
            yield _Record(number, values)
            number += 1
    except csv.Error as error:
        raise _QuoteError("quote", number) from error
    except UnicodeError as error:
        raise SheetError("no_sheet") from error


# XLSX. openpyxl takes 15 MB and a quarter of a second, so it is imported when a workbook arrives.


def _worksheets(file: BinaryIO, max_bytes: int | None) -> Iterator[_Table]:
    with _refusing_damage(), ZipFile(file) as archive:
        unzipped_bytes = sum(part.file_size for part in archive.infolist())
    _check_size(unzipped_bytes / _MAX_UNZIPPED_RATIO, max_bytes)
    with _refusing_damage():
        sheets = _load_sheets(file, computed=False)
    for place, sheet in enumerate(sheets):
        if sheet.sheet_state == "visible":
            yield _worksheet_records(sheet, _FormulaResults(file, place))


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl lets through whatever its parsers raise.
        raise SheetError("no_sheet") from error


def _load_sheets(file: BinaryIO, *, computed: bool) -> list[Any]:
    import openpyxl

    # It warns of features that it would lose on saving, and nothing is saved.
    warnings.filterwarnings("ignore", module="openpyxl")
    book = openpyxl.load_workbook(file, read_only=True, data_only=computed, keep_links=False)
    sheets: list[Any] = book.worksheets
    for sheet in sheets:
        # A declared size may be too small, or reach a stray cell in the far corner.
        sheet.reset_dimensions()
    return sheets


@dataclass
class _FormulaResults:
    """openpyxl gives formulas or their results, so a sheet with formulas is read twice, in step."""

    file: BinaryIO
    sheet_place: int
    _row_number: int = 0
    _row: Sequence[Any] = ()

    def text_of(self, formula: Any) -> str:
        while self._row_number < formula.row:
            self._row = next(self._rows)
            self._row_number += 1
        result = self._row[formula.column - 1]
        if result.value is None and result.data_type == "n":
            # No spreadsheet has computed it, and an empty cell would be a guess.
            return formula.value if isinstance(formula.value, str) else "="
        return _cell_text(result)

    @cached_property
    def _rows(self) -> Iterator[Sequence[Any]]:
        yield from _load_sheets(self.file, computed=True)[self.sheet_place].rows


def _worksheet_records(sheet: Any, results: _FormulaResults) -> _Table:
    with _refusing_damage():
        for number, row in enumerate(sheet.rows, start=1):
            if number > _MAX_WORKBOOK_ROWS:
                raise ValueError("no spreadsheet has this many rows")
            if row:
                values = [
                    results.text_of(cell) if cell.data_type == "f" else _cell_text(cell)
                    for cell in row[:_MAX_WORKBOOK_COLUMNS]
                ]
                yield _Record(number, values)


def _cell_text(cell: Any) -> str:
    """As a spreadsheet shows it."""
    match cell.value:
        case None:
            return ""
        case str(text) if "_x" in text:
            from openpyxl.utils.escape import unescape

            return unescape(text)
        case bool(flag):
            return "true" if flag else "false"
        case int(whole):
            return str(whole).zfill(_zero_padding(cell.number_format))
        case float(number):
            # Fifteen digits, with no exponent and no binary noise.
            digits = format(Decimal(f"{number:.15g}"), "f")
            return digits.zfill(_zero_padding(cell.number_format))
    return str(cell.value)


@lru_cache
def _zero_padding(number_format: str) -> int:
    """How many digits a format of zeros shows. A CPF's has punctuation between them."""
    digits = re.sub(r'\\.|"[^"]*"|-', "", number_format)
    return len(digits) if re.fullmatch("0{1,30}", digits) else 0
