"""Reading a selection's rows back into groups."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from zoneinfo import ZoneInfo

from mcp_server.kinds.dataset.figures import UNKNOWN, Position, Tallies, Tally
from mcp_server.kinds.dataset.source import Record
from mcp_server.tools.values import to_decimal, to_moment
from shared.definitions.dataset import Dataset
from shared.sql.cells import Cell
from shared.sql.datasets import aliases
from shared.sql.datasets.requests import BY_TIME, Selection

_NO_FACTS = Tallies()


@dataclass(frozen=True, slots=True)
class Group:
    current: Tallies = _NO_FACTS
    other: Tallies = _NO_FACTS
    bucket: int | None = None
    keys: Mapping[str, Cell] = field(default_factory=dict)
    labels: Mapping[str, Cell] = field(default_factory=dict)
    columns: Mapping[str, Cell] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class GroupReader:
    """Its methods raise `ArithmeticError` or `ValueError` for a column of the wrong type."""

    dataset: Dataset
    selection: Selection
    zone: ZoneInfo

    def group(self, record: Record) -> Group:
        bucket = None
        keys = {}
        labels = {}
        for position, name in enumerate(self.selection.by):
            if name == BY_TIME:
                bucket = record.count(aliases.key(position))
            else:
                keys[name] = record[aliases.key(position)]
                labels[name] = record.get(aliases.label(position))
        columns = {
            name: record[aliases.column(position)]
            for position, name in enumerate(self.selection.columns)
        }
        total = self.total(record)
        return Group(total.current, total.other, bucket, keys, labels, columns)

    def total(self, record: Record) -> Group:
        """From the one row of a statement that has no groups."""
        return Group(*self._sides(record, is_overall=False))

    def total_beside(self, record: Record) -> Group:
        """From any row of a page. A distinct count has no total there."""
        return Group(*self._sides(record, is_overall=True))

    def _sides(self, record: Record, *, is_overall: bool) -> tuple[Tallies, Tallies]:
        current = self._tallies(record, 0, is_overall=is_overall)
        if len(self.selection.spans) == 1:
            return current, _NO_FACTS
        return current, self._tallies(record, 1, is_overall=is_overall)

    def _tallies(self, record: Record, side: int, *, is_overall: bool) -> Tallies:
        named: Callable[[str], str] = aliases.overall if is_overall else str
        tallies = {}
        for position, name in enumerate(self.selection.measures):
            measure = self.dataset.measures[name]
            value, known, facts = map(named, aliases.tally(measure.aggregate, position, side))
            if is_overall and measure.aggregate == "countDistinct":
                tallies[name] = UNKNOWN
            elif measure.is_count:
                tallies[name] = Tally(Decimal(record.count(value)))
            else:
                known_count = record.count(known)
                number = to_decimal(record[value]) if known_count else Decimal(0)
                fact_count = record.count(facts)
                tallies[name] = Tally(number, fact_count, missing=fact_count - known_count)
        moment = record.get(named(aliases.last_moment(side)))
        if moment is None:
            return Tallies(tallies)
        branch_count = record.count(named(aliases.branches_held(side)))
        return Tallies(tallies, Position(to_moment(moment, self.zone).date(), branch_count))
