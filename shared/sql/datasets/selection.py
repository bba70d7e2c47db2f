"""The statement that adds up a dataset's measures, by groups or in total.

From the inside out: the facts of each side, their groups, then the groups' order and totals.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from shared.definitions.members import Measure
from shared.sql.datasets import aliases
from shared.sql.datasets.facts import Facts, where
from shared.sql.datasets.requests import BY_TIME, KeyFilter, Order, Selection, Span
from shared.text.formats import is_percentage
from shared.wire import BY_BRANCH

_OPERATORS = {"gt": ">", "gte": ">=", "lt": "<", "lte": "<="}
_FUNCTIONS = {"sum": "SUM", "mean": "SUM", "min": "MIN", "max": "MAX"}


class _Aggregate(NamedTuple):
    alias: str
    sql: str
    over_groups: str | None
    """The function that gives its total from those of the groups, if one does."""
    is_count: bool = False


def compose_selection(facts: Facts, selection: Selection) -> str:
    """Raises `LookupError` for a member that the file lacks."""
    composer = _Composer(facts, selection)
    if not selection.by:
        return composer.total()
    if selection.only_total:
        return composer.total_of_passing_groups()
    return composer.page()


@dataclass
class _Composer:
    facts: Facts
    selection: Selection

    def __post_init__(self) -> None:
        dataset = self.facts.dataset
        selection = self.selection
        tested = [each.measure for each in selection.thresholds]
        ordering = [each.field for each in selection.order if each.field in dataset.measures]
        names = dict.fromkeys([*selection.measures, *dataset.parts_of([*tested, *ordering])])
        self._measures = {name: dataset.measures[name] for name in names}
        for name, measure in self._measures.items():
            if measure.ratio:
                raise LookupError(name)
        self._has_balances = any(each.balance for each in self._measures.values())
        self._has_flows = not all(each.balance for each in self._measures.values())
        self._sides = range(len(selection.spans))
        self._keys = [aliases.key(position) for position in range(len(selection.by))]
        self._aggregates = [each for side in self._sides for each in self._aggregates_of(side)]
        self._rows = self._rows_of_each_side()

    def total(self) -> str:
        rows = " UNION ALL ".join(self._rows)
        return f"SELECT {_listed(self._aggregates)} FROM ({rows}) f"

    def total_of_passing_groups(self) -> str:
        keys = ", ".join(f"{key} AS passing_{key}" for key in self._keys)
        passing = f"SELECT {keys} FROM ({self._groups()}) g{where(self._thresholds())}"
        same = self.facts.sql.same
        matching = " AND ".join(same(f"f.{key}", f"p.passing_{key}") for key in self._keys)
        return f"{self.total()} JOIN ({passing}) p ON {matching}"

    def page(self) -> str:
        """The first group always comes, so that a page past the end still has the totals."""
        totals = [f"COUNT(*) OVER () AS {aliases.GROUP_COUNT}"]
        for each in self._aggregates:
            if each.over_groups:
                overall = aliases.overall(each.alias)
                totals.append(f"{each.over_groups}({each.alias}) OVER () AS {overall}")
        passing = (
            f"SELECT g.*, {', '.join(totals)} FROM ({self._groups()}) g{where(self._thresholds())}"
        )
        order = ", ".join(self._order())
        first = self.facts.bind(self.selection.offset + 1)
        last = self.facts.bind(self.selection.offset + self.selection.limit)
        leading = self.facts.sql.trimmed(passing, order=order, count=last)
        place = aliases.PLACE
        ranked = f"SELECT t.*, ROW_NUMBER() OVER (ORDER BY {order}) AS {place} FROM ({leading}) t"
        return (
            f"SELECT * FROM ({ranked}) r WHERE {place} = 1 OR {place} BETWEEN {first} AND {last} "
            f"ORDER BY {place}"
        )

    def _groups(self) -> str:
        if len(self._rows) > 1:
            return self._groups_of_both_sides()
        # A column that differs within its group has no one value to show.
        columns = [_if_single(alias, alias, alias) for alias in self._columns()]
        return self._grouped_facts(self._rows[0], [*columns, _listed(self._aggregates)])

    def _groups_of_both_sides(self) -> str:
        """Each side is added up first, which is quicker than telling each row's side."""
        alone = list(self._aggregates_of(0, is_alone=True))
        ranges = [
            f"MIN({name}) AS min_{name}, MAX({name}) AS max_{name}" for name in self._columns()
        ]
        each_side = [
            self._grouped_facts(rows, [f"{side} AS side", *ranges, _listed(alone)])
            for side, rows in enumerate(self._rows)
        ]
        selected = [_if_single(name, f"min_{name}", f"max_{name}") for name in self._columns()]
        for side in self._sides:
            for own, added_up in zip(self._aggregates_of(side), alone, strict=True):
                value = f"MAX(CASE WHEN side = {side} THEN {added_up.alias} END)"
                if own.is_count:
                    value = f"COALESCE({value}, 0)"
                selected.append(f"{value} AS {own.alias}")
        # Left to itself, PostgreSQL groups each side's groups once more, and then sorts them all.
        both = self.facts.sql.planned_alone(" UNION ALL ".join(each_side))
        return self._grouped(both, selected)

    def _grouped_facts(self, rows: str, selected: list[str]) -> str:
        if BY_TIME in self.selection.by:
            # PostgreSQL would expect as many buckets as moments, and so sort every fact.
            rows = self.facts.sql.planned_alone(rows)
        return self._grouped(rows, selected)

    def _grouped(self, rows: str, selected: list[str]) -> str:
        keys = ", ".join(self._keys)
        labels = [f"MAX({alias}) AS {alias}" for alias in self._labels()]
        return f"SELECT {', '.join([keys, *labels, *selected])} FROM ({rows}) f GROUP BY {keys}"

    def _rows_of_each_side(self) -> list[str]:
        """The periods may overlap, so each side reads its own rows."""
        facts = self.facts
        conditions = facts.allowed()
        conditions += map(self._filter, self.selection.filters)
        for name in self.selection.segments:
            conditions.append(f"({facts.dataset.segments[name].condition(facts.dialect)}\n)")
        sides = []
        for side, span in enumerate(self.selection.spans):
            tables = facts.table
            if self._has_balances:
                tables += " LEFT " if self._has_flows else " "
                tables += facts.join_last_positions(span)
            selected = ", ".join([f"{side} AS side", *self._fact_columns(span)])
            sides.append(
                f"SELECT {selected} FROM {tables}{where([*conditions, *facts.within(span)])}"
            )
        return sides

    def _fact_columns(self, span: Span) -> Iterator[str]:
        for name, alias in zip(self.selection.by, self._keys, strict=True):
            yield f"{self._key(name, span)} AS {alias}"
        for alias, column in (self._labels() | self._columns()).items():
            yield f"s.{column} AS {alias}"
        for position, measure in enumerate(self._measures.values()):
            if measure.column:
                value = f"s.{measure.column}"
                if measure.sum or measure.mean:
                    value = self.facts.sql.addend(value)
                yield f"{value} AS value_{position}"
            condition = measure.condition(self.facts.dialect)
            if condition:
                yield f"CASE WHEN ({condition}\n) THEN 1 END AS counts_{position}"
        if self._has_balances:
            yield "l.last_moment, l.last_count"

    def _key(self, name: str, span: Span) -> str:
        dataset = self.facts.dataset
        if name == BY_TIME:
            return self.facts.bucket(span)
        if name == BY_BRANCH and dataset.branch:
            return f"s.{dataset.branch}"
        return f"s.{dataset.dimensions[name].key}"

    def _labels(self) -> dict[str, str]:
        labels = {}
        for position, name in enumerate(self.selection.by):
            dimension = self.facts.dataset.dimensions.get(name)
            if dimension and dimension.label:
                labels[aliases.label(position)] = dimension.label
        return labels

    def _columns(self) -> dict[str, str]:
        dataset = self.facts.dataset
        columns = {}
        for position, name in enumerate(self.selection.columns):
            if name in dataset.columns:
                columns[aliases.column(position)] = dataset.columns[name].column
            else:
                dimension = dataset.dimensions[name]
                columns[aliases.column(position)] = dimension.label or dimension.key
        return columns

    def _filter(self, each: KeyFilter) -> str:
        column = self.facts.dataset.dimensions[each.dimension].key
        has_key = self.facts.has_key(column, each.keys)
        return f"(NOT {has_key} OR s.{column} IS NULL)" if each.exclude else has_key

    def _aggregates_of(self, side: int, *, is_alone: bool = False) -> Iterator[_Aggregate]:
        """`is_alone` if the rows that they read are all of that side."""
        of_side = [] if is_alone or len(self._sides) == 1 else [f"side = {side}"]
        if self._has_balances:
            moment = _when(of_side, "last_moment")
            yield _Aggregate(aliases.last_moment(side), f"MIN({moment})", "MIN")
            held = _when(of_side, "last_count")
            yield _Aggregate(aliases.branches_held(side), f"MAX({held})", "MAX")
        for position, measure in enumerate(self._measures.values()):
            conditions = list(of_side)
            if measure.where:
                conditions.append(f"counts_{position} = 1")
            if measure.balance and self._has_flows:
                conditions.append("last_moment IS NOT NULL")
            yield from _tally(measure, position, side, conditions)

    def _thresholds(self) -> Iterator[str]:
        for each in self.selection.thresholds:
            figure = self._figure(each.measure, side=0)
            yield f"{figure} {_OPERATORS[each.op]} {self.facts.bind(each.value)}"

    def _order(self) -> Iterator[str]:
        """Nulls come last, and keys break ties, so that pages neither overlap nor skip."""
        terms = [(self._ordered_by(each), each.descending) for each in self.selection.order]
        # SQL Server refuses to order by the same thing twice.
        directions: dict[str, bool] = {}
        for value, descending in [*terms, *((key, False) for key in self._keys)]:
            directions.setdefault(value, descending)
        for value, descending in directions.items():
            yield self.facts.sql.nulls_last(value, descending=descending)

    def _ordered_by(self, order: Order) -> str:
        selection = self.selection
        if order.field in selection.by:
            position = selection.by.index(order.field)
            dimension = self.facts.dataset.dimensions.get(order.field)
            is_by_name = dimension and dimension.label and not dimension.ordered
            return aliases.label(position) if is_by_name else aliases.key(position)
        if order.field in selection.columns:
            return aliases.column(selection.columns.index(order.field))
        figure = self._figure(order.field, side=0)
        return f"({figure} - {self._figure(order.field, side=1)})" if order.of_change else figure

    def _figure(self, name: str, *, side: int) -> str:
        """A group's figure, as the server will work it out from the same tallies."""
        measure = self.facts.dataset.measures[name]
        if measure.ratio:
            above, below = (self._figure(part, side=side) for part in measure.ratio)
            scale = "100.0" if is_percentage(measure.unit) else "1.0"
            return f"({above} * {scale} / NULLIF({below}, 0))"
        tally = aliases.tally(measure.aggregate, list(self._measures).index(name), side)
        conditions = [] if measure.is_count else [f"{tally.known} = {tally.facts}"]
        if measure.balance:
            conditions.append(f"{aliases.last_moment(side)} IS NOT NULL")
        value = tally.value
        if measure.aggregate == "sum":
            value = f"COALESCE({value}, 0)"
        elif measure.aggregate == "mean":
            value = f"{value} * 1.0 / NULLIF({tally.facts}, 0)"
        return _when(conditions, value)


def _tally(
    measure: Measure, position: int, side: int, conditions: list[str]
) -> Iterator[_Aggregate]:
    names = aliases.tally(measure.aggregate, position, side)
    value = _when(conditions, f"value_{position}")
    facts = f"COUNT({_when(conditions, '1')})" if conditions else "COUNT(*)"
    if measure.aggregate == "countDistinct":
        yield _Aggregate(names.value, f"COUNT(DISTINCT {value})", None, is_count=True)
    elif measure.aggregate == "count":
        count = f"COUNT({value})" if measure.column else facts
        yield _Aggregate(names.value, count, "SUM", is_count=True)
    else:
        function = _FUNCTIONS[measure.aggregate]
        yield _Aggregate(names.value, f"{function}({value})", function)
        # SQL passes over nulls, which would give a smaller figure for an unknown one.
        yield _Aggregate(names.known, f"COUNT({value})", "SUM", is_count=True)
        yield _Aggregate(names.facts, facts, "SUM", is_count=True)


def _listed(aggregates: list[_Aggregate]) -> str:
    return ", ".join(f"{each.sql} AS {each.alias}" for each in aggregates)


def _if_single(alias: str, least: str, most: str) -> str:
    return f"CASE WHEN MIN({least}) = MAX({most}) THEN MAX({most}) END AS {alias}"


def _when(conditions: list[str], value: str) -> str:
    return f"CASE WHEN {' AND '.join(conditions)} THEN {value} END" if conditions else value
