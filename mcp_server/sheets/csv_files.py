"""The records of a CSV file."""

import csv
import io
import re
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import partial
from itertools import chain
from typing import BinaryIO, TextIO

from mcp_server.sheets.records import MAX_COLUMNS, MAX_ROWS, Record
from mcp_server.sheets.remarks import SheetError
from shared.text.encodings import SHEET_ENCODINGS, encoding_of

DELIMITERS = ";,\t|"
_SAMPLE_BYTES = 2**20
_MAX_RECORD_CHARACTERS = 2**20
_ACCENTED_LETTER = re.compile("[À-ÿ]")
_CELL_OF_FLAGS = re.compile(rb'(?<=[;,\t|"])[\x80-\xff ]++(?=[;,\t|"\r\n])')


class SplitError(SheetError):
    """The text cannot be split into cells, perhaps only under this delimiter."""


def csv_encoding(file: BinaryIO) -> str:
    sample = _sample(file)
    return "utf-8-sig" if _is_damaged_utf8(sample) else encoding_of(sample, among=SHEET_ENCODINGS)


def _is_damaged_utf8(sample: bytes) -> bool:
    """Read as anything else, its sound rows would be garbled, and would hide the damaged ones."""
    text = sample.decode(errors="replace")
    return 0 < text.count("\ufffd") < len(_ACCENTED_LETTER.findall(text))


def _sample(file: BinaryIO) -> bytes:
    """The first block that has more than ASCII, if any. An export may not fit in memory."""
    file.seek(0)
    while block := file.read(_SAMPLE_BYTES):
        if not block.isascii():
            # An ERP packs flags into bytes that are no text in any encoding.
            words = _CELL_OF_FLAGS.sub(b"", block)
            lines = (block if words.isascii() else words).splitlines(keepends=True)
            # Lines of plain ASCII say nothing, and many of them drown a few accents.
            return b"".join(line for line in lines if not line.isascii() or b"\0" in line)
    file.seek(0)
    return file.read(_SAMPLE_BYTES)


def csv_readings(file: BinaryIO, encoding: str) -> Iterator[Iterator[Record]]:
    """The text under each delimiter. The right one is that which finds the header."""
    # The mark is no part of the first title, whichever encoding the rest is read in.
    file.seek(0)
    if file.read(len(BOM_UTF8)) != BOM_UTF8:
        file.seek(0)
    # cp1252 leaves five bytes undefined, and an ERP's flag columns hold them.
    with io.TextIOWrapper(file, encoding, errors="replace", newline="") as text:
        start = text.tell()
        for delimiter in DELIMITERS:
            text.seek(start)
            yield _records(text, delimiter)


def _records(text: TextIO, delimiter: str) -> Iterator[Record]:
    empty_rows = 0
    for number, values in enumerate(_split(text, delimiter), start=1):
        if len(values) > MAX_COLUMNS:
            raise SplitError("long_row", number)
        if any(values):
            yield Record(number, values)
        elif empty_rows == MAX_ROWS:
            raise SheetError("too_much", "empty rows", "linhas vazias")
        else:
            empty_rows += 1


def _split(text: TextIO, delimiter: str) -> Iterator[list[str]]:
    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    lines_of_record: list[str] = []
    number = 1

    def lines() -> Iterator[str]:
        length = 0
        for line in chain(iter(partial(text.readline, _MAX_RECORD_CHARACTERS), ""), ["\n"]):
            if not lines_of_record:
                length = 0
            length += len(line)
            if length >= _MAX_RECORD_CHARACTERS:
                raise SheetError("long_row", number)
            lines_of_record.append(line)
            yield line

    try:
        for values in reader(lines()):
            # Loose quotes within a line do no harm. Across lines they swallow the rows between.
            if len(lines_of_record) > 1:
                next(reader(lines_of_record, strict=True))
            lines_of_record.clear()
            yield values
            number += 1
    except csv.Error as error:
        raise SplitError("quote" if len(lines_of_record) > 1 else "long_row", number) from error
    except UnicodeError as error:
        raise SheetError("no_sheet") from error
