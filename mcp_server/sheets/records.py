"""What CSV and XLSX have in common: tabs of numbered rows of text."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

# Excel's own limits.
MAX_ROWS = 2**20
MAX_COLUMNS = 2**14


class Merge(NamedTuple):
    """Rows count from 1 and columns from 0. Both ends are included."""

    first_row: int
    last_row: int
    first_place: int
    last_place: int


class Record(NamedTuple):
    """A row that holds something."""

    number: int
    values: list[str]
    merges: Sequence[Merge] = ()
    """Those that cover this row. Each one's text is in `values`, at its first place."""

    def at(self, place: int) -> str:
        return self.values[place] if place < len(self.values) else ""


@dataclass(frozen=True)
class Tab:
    records: Iterator[Record]
    title: str | None = None
    """`None` for a file's only tab."""
    is_hidden: bool = False
    is_csv: bool = False
