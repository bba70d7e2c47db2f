"""From a file to the rows of its tables, with a warning for whatever is left out or in doubt."""

import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

from mcp_server.sheets.accents import AccentCheck
from mcp_server.sheets.csv_files import DELIMITERS, SplitError, csv_encoding, csv_readings
from mcp_server.sheets.records import MAX_ROWS, Record, Tab
from mcp_server.sheets.remarks import Remark, SheetError, warning
from mcp_server.sheets.tables import Column, Header, Headers
from shared.text.words import clean

_HEADER_WITHIN_ROWS = 50
# How XLS (and XLSX with a password), PDF, PNG, JPEG and gzip begin.
_OTHER_FORMATS = (b"\xd0\xcf\x11\xe0", b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b")
_TEXT_FORMULA = re.compile(r'="([^"]*)"')


@dataclass(frozen=True)
class Row:
    number: int
    cells: dict[str, str]
    """Trimmed text by column name. A column that the row's table lacks is absent."""
    tab: str | None = None
    """`None` unless the file has several."""


class UnreadCell(NamedTuple):
    text: str
    row: Row
    """Outside a table, it has no cells."""
    place: int
    title: str | None
    """Of its column, and empty if that has none. `None` outside a table."""


def read_sheet(
    source: Path | bytes,
    columns: Sequence[Column],
    *,
    max_bytes: int | None = None,
    max_rows: int | None = None,
) -> Iterator[Row]:
    """The rows that hold something, for a caller that has nobody to warn. See `Sheet`."""
    return Sheet(source, columns, max_bytes=max_bytes, max_rows=max_rows).rows()


@dataclass
class Sheet:
    """Every table that has the required columns, on every visible tab. It is read once."""

    source: Path | bytes
    columns: Sequence[Column]
    max_bytes: int | None = None
    max_rows: int | None = None
    encoding: str | None = None
    """Of a CSV file. Reading detects it if it is not given, and clears it for a workbook."""
    on_unread: Callable[[UnreadCell], None] | None = None
    """Gets each cell that holds something and is in no row."""
    _warnings: dict[tuple[str, str | None], Remark] = field(default_factory=dict, init=False)
    _accents: AccentCheck | None = field(default=None, init=False)
    _first_header: Header | None = field(default=None, init=False)

    def __post_init__(self) -> None:
        self._headers = Headers(self.columns)

    def rows(self) -> Iterator[Row]:
        """Raises `SheetError` as it is iterated."""
        with _open(self.source) as file:
            size = file.seek(0, io.SEEK_END)
            if self.max_bytes is not None and size > self.max_bytes:
                raise SheetError("too_large", f"{self.max_bytes / 2**20:.3g}")
            rows = self._workbook_rows(file) if _is_workbook(file) else self._csv_rows(file)
            for count, row in enumerate(rows):
                if count == self.max_rows:
                    raise SheetError("too_long", self.max_rows)
                yield row

    def warnings(self) -> list[Remark]:
        """Complete once every row is read."""
        about_accents = self._accents.warnings() if self._accents else []
        return [*about_accents, *self._warnings.values()]

    def _csv_rows(self, file: BinaryIO) -> Iterator[Row]:
        is_stated = self.encoding is not None
        self.encoding = self.encoding or csv_encoding(file)
        self._accents = AccentCheck(self.encoding, is_stated=is_stated)
        split_errors: list[SplitError] = []
        for records in csv_readings(file, self.encoding):
            tab = Tab(records, is_csv=True)
            try:
                header, above = self._find_header(tab)
            except SplitError as error:  # Under the wrong delimiter, good quotes look broken.
                split_errors.append(error)
                continue
            if header:
                self._pass_over(above, tab)
                yield from self._rows_under(header, tab)
                return
        if len(split_errors) == len(DELIMITERS):
            raise split_errors[0]
        raise self._headers.complaint

    def _workbook_rows(self, file: BinaryIO) -> Iterator[Row]:
        # openpyxl takes 15 MB and a quarter of a second, so it waits for a workbook to arrive.
        from mcp_server.sheets.workbooks import open_workbook

        self.encoding = None
        has_table = False
        with open_workbook(file, self.max_bytes) as tabs:
            for tab in tabs:
                header, above = self._find_header(tab)
                self._pass_over(above, tab)
                if header:
                    if has_table:
                        self._warn("further_tab", tab=tab)
                    has_table = True
                    yield from self._rows_under(header, tab)
                elif above:
                    problem = "hidden_tab" if tab.is_hidden else "headless_tab"
                    self._warn(problem, ", ".join(self._headers.required), tab=tab)
                    self._pass_over(tab.records, tab)
        if not has_table:
            raise self._headers.complaint

    def _find_header(self, tab: Tab) -> tuple[Header | None, list[Record]]:
        """With the records that came before it."""
        above: list[Record] = []
        for record in islice(tab.records, _HEADER_WITHIN_ROWS):
            header = None if tab.is_hidden else self._headers.first(record, tab.title)
            if header:
                return header, above
            above.append(record)
        return None, above

    def _rows_under(self, header: Header, tab: Tab) -> Iterator[Row]:
        self._start_table(header, tab)
        last_number = header.record.number
        for record in tab.records:
            if self.max_rows is not None and record.number > self.max_rows + MAX_ROWS:
                raise SheetError("too_long", self.max_rows)
            follows_gap = record.number > last_number + 1
            last_number = record.number
            further = self._headers.further(record, header, tab.title, follows_gap=follows_gap)
            if further:
                header = further
                self._start_table(header, tab)
                continue
            row = self._row(record, header, tab)
            if row:
                yield row

    def _start_table(self, header: Header, tab: Tab) -> None:
        if self._accents:
            self._accents.see(header.record.number, header.record.values)
        self._pass_over([header.record], tab)

    def _row(self, record: Record, header: Header, tab: Tab) -> Row | None:
        texts = {name: record.at(place) for name, place in header.places.items()}
        if self._accents:
            self._accents.see(record.number, texts.values())
        # In a workbook that is a note beside the table. In CSV, the cells have shifted.
        if tab.is_csv and "".join(record.values[len(header.record.values) :]).strip():
            raise SheetError("too_wide", record.number)
        row = Row(record.number, {name: _trim(text) for name, text in texts.items()}, tab.title)
        if self.on_unread or header.record.merges:
            self._pass_over_other_columns(record, header, row, tab)
        if not _says_something(record, header, row.cells):
            return None
        self._check_merges(record, header, tab)
        self._check_columns(header, tab)
        return row

    def _check_columns(self, header: Header, tab: Tab) -> None:
        self._first_header = self._first_header or header
        if header.places.keys() != self._first_header.places.keys():
            names = ", ".join(header.places)
            self._warn("other_columns", names, tab=tab, row=header.record.number, is_serious=True)

    def _check_merges(self, record: Record, header: Header, tab: Tab) -> None:
        for merge in record.merges:
            for name, place in header.places.items():
                if merge.first_place < place <= merge.last_place:
                    self._warn("merged_across", name, tab=tab, row=record.number, is_serious=True)

    def _pass_over_other_columns(self, record: Record, header: Header, row: Row, tab: Tab) -> None:
        read = set(header.places.values())
        for place, value in enumerate(record.values):
            text = _trim(value) if value and place not in read else ""
            if not text:
                continue
            name = header.name_over(place)
            if name:
                self._warn("merged_title", name, tab=tab, row=header.record.number, is_serious=True)
            if self.on_unread:
                self.on_unread(UnreadCell(text, row, place, _trim(header.record.at(place))))

    def _pass_over(self, records: Iterable[Record], tab: Tab) -> None:
        if self.on_unread is None:
            return
        for record in records:
            row = Row(record.number, {}, tab.title)
            for place, value in enumerate(record.values):
                if value:
                    self.on_unread(UnreadCell(_trim(value), row, place, None))

    def _warn(
        self,
        problem: str,
        *details: object,
        tab: Tab,
        row: int | None = None,
        is_serious: bool = False,
    ) -> None:
        """Once for each tab."""
        if (problem, tab.title) not in self._warnings:
            remark = warning(problem, *details, row=row, tab=tab.title, is_serious=is_serious)
            self._warnings[problem, tab.title] = remark


@contextmanager
def _open(source: Path | bytes) -> Iterator[BinaryIO]:
    try:
        with io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file:
            yield file
    except OSError as error:
        raise SheetError("unreadable", error.strerror) from error


def _is_workbook(file: BinaryIO) -> bool:
    file.seek(0)
    start = file.read(4)
    if start.startswith(_OTHER_FORMATS):
        raise SheetError("no_sheet")
    return start.startswith(b"PK")


def _says_something(record: Record, header: Header, cells: Mapping[str, str]) -> bool:
    """What merged cells bring down from the row above does not make a row."""
    brought = {merge.first_place for merge in record.merges if merge.first_row < record.number}
    return any(text for name, text in cells.items() if header.places[name] not in brought)


def _trim(value: str) -> str:
    value = value.strip()
    if not value.isprintable():
        value = clean(value).replace("\xa0", " ").strip(" \t\r\n\x1a\u200b\ufeff")
    # How exports keep a spreadsheet from dropping leading zeros.
    formula = _TEXT_FORMULA.fullmatch(value) if value.startswith("=") else None
    return formula[1].strip() if formula else value
