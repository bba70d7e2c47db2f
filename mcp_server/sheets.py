"""Reading CSV and XLSX files the way people save them, a row at a time."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile

from mcp_server.xlsx import DAMAGE, Workbook
from shared.errors import SetupError
from shared.text.words import clean, fold

Records = Iterator[tuple[int, list[str]]]

_DELIMITERS = ";,\t|"
_HEADER_WITHIN_ROWS = 50
_MAX_UNZIPPED_RATIO = 5
_CHUNK_BYTES = 1024 * 1024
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


def read_sheet(
    source: Path | bytes,
    columns: Sequence[Column],
    *,
    max_bytes: int | None = None,
    max_rows: int | None = None,
) -> Iterator[Row]:
    """The rows under the header that hold something. Raises `SheetError` as it is iterated."""
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            _check_size(file.seek(0, io.SEEK_END), max_bytes)
            file.seek(0)
            is_workbook = file.read(2) == b"PK"
            wanted: set[int] = set()
            tables = _worksheets(file, wanted, max_bytes) if is_workbook else _readings(file)
            header, places, records = _find_header(tables, columns)
            wanted.update(places.values())
            for count, row in enumerate(_rows(header, places, records)):
                if count == max_rows:
                    raise SheetError("too_long", max_rows)
                yield row
    except OSError as error:
        raise SheetError("unreadable", error.strerror) from error
    except DAMAGE as error:
        raise SheetError("no_sheet") from error


def _check_size(size: float, max_bytes: int | None) -> None:
    if max_bytes is not None and size > max_bytes:
        raise SheetError("too_large", f"{max_bytes / 2**20:.3g}")


def _rows(header: list[str], places: dict[str, int], records: Records) -> Iterator[Row]:
    width = len(header)
    titles = {name: _trim(header[place]) for name, place in places.items()}
    for number, values in records:
        if "".join(values[width:]).strip():
            raise SheetError("too_wide", number)
        values += [""] * (width - len(values))
        cells = {name: _trim(values[place]) for name, place in places.items()}
        if any(cells.values()) and cells != titles:
            yield Row(number, cells)


def _trim(value: str) -> str:
    value = value.strip()
    if not value.isprintable():
        value = clean(value).replace("\xa0", " ").strip(" \t\r\n\x1a\u200b\ufeff")
    # How exports keep a spreadsheet from dropping leading zeros.
    if value[:1] == "=" and (formula := _TEXT_FORMULA.fullmatch(value)):
        return formula[1].strip()
    return value


def _find_header(
    tables: Iterable[Records], columns: Sequence[Column]
) -> tuple[list[str], dict[str, int], Records]:
    """The first row that names every required column, each column's place, and what follows."""
    names = {_key(title): c.name for c in columns for title in (c.name, *c.aliases)}
    required = [column.name for column in columns if column.required]
    fewest, complaint = len(required), SheetError("no_header", ", ".join(required))
    for records in tables:
        filled = (record for record in records if any(record[1]))
        try:
            for number, values in islice(filled, _HEADER_WITHIN_ROWS):
                found = [names.get(_key(value)) for value in values]
                missing = [name for name in required if name not in found]
                if any(found) and not missing:
                    return values, _places(found, number), records
                if len(missing) < fewest:
                    fewest = len(missing)
                    complaint = SheetError("missing", number, ", ".join(missing))
        except _QuoteError:
            continue  # Under the wrong delimiter, good quotes look broken.
    raise complaint


def _places(found: list[str | None], number: int) -> dict[str, int]:
    places: dict[str, int] = {}
    for place, name in enumerate(found):
        if name and places.setdefault(name, place) != place:
            raise SheetError("twice", number, name)
    return places


def _key(title: str) -> str:
    return re.sub(r"[\W_]", "", fold(title[:100]))


def _worksheets(file: BinaryIO, wanted: set[int], max_bytes: int | None) -> Iterator[Records]:
    archive = ZipFile(file)
    unzipped_bytes = sum(part.file_size for part in archive.infolist())
    _check_size(unzipped_bytes / _MAX_UNZIPPED_RATIO, max_bytes)
    return Workbook(archive, wanted).sheets()


def _readings(file: BinaryIO) -> Iterator[Records]:
    """The text under each delimiter. The right one is that which finds the header."""
    encoding = _encoding(file)
    # cp1252 leaves five bytes undefined, and an ERP's flag columns hold them.
    with io.TextIOWrapper(file, encoding, errors="replace", newline="") as text:
        for delimiter in _DELIMITERS:
            text.seek(0)
            yield _records(iter(text.readline, ""), delimiter)


def _encoding(file: BinaryIO) -> str:
    file.seek(0)
    start = file.read(8)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    if start.startswith(codecs.BOM_UTF8):
        return "utf-8-sig"
    if start.startswith((b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")):
        raise SheetError("no_sheet")
    if start.count(0) == 4:
        return "utf-16-le" if start[0] else "utf-16-be"
    file.seek(0)
    try:
        for _ in codecs.iterdecode(iter(lambda: file.read(_CHUNK_BYTES), b""), "utf-8"):
            pass
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8"


class _QuoteError(SheetError):
    pass


def _records(lines: Iterable[str], delimiter: str) -> Records:
    taken: list[str] = []

    def remembered() -> Iterator[str]:
        for line in chain(lines, ["\n"]):
            taken.append(line)
            yield line

    number = 1
    try:
        for values in csv.reader(remembered(), delimiter=delimiter, skipinitialspace=True):
            # Loose quotes within a line do no harm. Across lines they swallow the rows between.
            if len(taken) > 1:
                next(csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True))
            taken.clear()
            yield number, values
            number += 1
    except csv.Error as error:
        raise _QuoteError("quote", number) from error
