"""A query's result, and keeping it within the limits on rows and bytes."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Literal, NamedTuple

from pydantic_core import to_json

from shared.sql.cells import Cell, to_cell

_CUT_MARK = "…"
# So that dates and numbers that came as text stay readable, however low the limit.
_SHORTEST_CUT = 40


ColumnType = Literal["number", "money", "text", "padded text", "date", "boolean", "other"]


class Heading(NamedTuple):
    name: str
    type: ColumnType | None
    """`None` in SQLite, where only values have a type."""


@dataclass(frozen=True)
class Table:
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    truncated: bool
    headings: Sequence[Heading] = field(default=(), compare=False)
    """Every column as the database described it, kept or not. They do not cross the edge's wire."""


@dataclass(frozen=True)
class TableLimits:
    max_rows: int
    max_bytes: int
    """Of the rows as JSON."""

    def with_rows(self, max_rows: int | None, max_bytes: int | None = None) -> "TableLimits":
        return TableLimits(max_rows or self.max_rows, max_bytes or self.max_bytes)


@dataclass(frozen=True)
class Wanted:
    """Which columns of a result to keep, and how much of it."""

    fields: Sequence[str] | None
    limits: TableLimits


class TableBuilder:
    """Takes rows as they are fetched, so that those past a limit need not be."""

    def __init__(
        self, headings: Sequence[Heading], fields: Sequence[str] | None, limits: TableLimits
    ) -> None:
        """Keeps the columns that are among `fields`, under those names; all of them for `None`.

        `onHand` is read from `on_hand`, `ONHAND` or any such spelling.
        """
        columns = tuple(heading.name for heading in headings)
        self._headings = headings
        self._positions = _positions(columns, columns if fields is None else tuple(fields))
        self._limits = limits
        self._bytes_left = limits.max_bytes
        self._rows: list[list[Cell]] = []
        self.is_truncated = False

    @property
    def table(self) -> Table:
        return Table(list(self._positions), self._rows, self.is_truncated, self._headings)

    def add(self, values: Sequence[object]) -> None:
        if self.is_truncated or len(self._rows) == self._limits.max_rows:
            self.is_truncated = True
            return
        row = [to_cell(values[index]) for index in self._positions.values()]
        self._bytes_left -= json_size(row)
        if self._bytes_left >= 0:
            self._rows.append(row)
            return
        self.is_truncated = True
        # With no row at all, the answer would be "not found".
        if not self._rows:
            self._rows.append(_cut_to_fit(row, self._limits.max_bytes))

    def read(self, rows: Iterable[Sequence[object]]) -> Table:
        for row in rows:
            self.add(row)
            if self.is_truncated:
                break
        return self.table


def within_limits(table: Table, limits: TableLimits) -> Table:
    """For a table that was built under someone else's limits."""
    headings = [Heading(name, None) for name in table.columns]
    kept = TableBuilder(headings, None, limits).read(table.rows)
    return Table(kept.columns, kept.rows, table.truncated or kept.truncated)


def json_size(value: object) -> int:
    return len(to_json(value))


@lru_cache(maxsize=2048)
def _positions(columns: tuple[str, ...], fields: tuple[str, ...]) -> Mapping[str, int]:
    position = {column_spelling(column): index for index, column in enumerate(columns)}
    return {
        name: position[column_spelling(name)]
        for name in fields
        if column_spelling(name) in position
    }


@lru_cache(maxsize=4096)
def column_spelling(name: str) -> str:
    return name.replace("_", "").lower()


def _cut_to_fit(row: Sequence[Cell], max_bytes: int) -> list[Cell]:
    """Short texts stay whole, and the long ones share what room is left."""
    texts = {index: cell for index, cell in enumerate(row) if isinstance(cell, str)}
    fitted = [None if index in texts else cell for index, cell in enumerate(row)]
    room = max_bytes - json_size(fitted)
    for done, index in enumerate(sorted(texts, key=lambda index: len(texts[index]))):
        fitted[index] = _cut(texts[index], room // (len(texts) - done))
        room -= json_size(fitted[index])
    return fitted


def _cut(text: str, max_bytes: int) -> str:
    size = json_size(text)
    while size > max_bytes and len(text) > _SHORTEST_CUT:
        length = max(len(text) * max_bytes // size, _SHORTEST_CUT)
        text = text[: length - len(_CUT_MARK)] + _CUT_MARK
        size = json_size(text)
    return text
