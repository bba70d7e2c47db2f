"""The arguments of a dataset's call, apart from its period and branch."""

from collections.abc import Sequence
from typing import Any

from shared.models import WireModel
from shared.text.formats import MONEY
from shared.wire import BY_BRANCH, GRAINS, DatasetHints, MeasureHints

MOST_GROUPINGS = 2


class Filter(WireModel):
    field: str
    op: str = "in"
    values: tuple[str | int | float, ...]


class Query(WireModel):
    measures: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    filters: tuple[Filter, ...] = ()
    segments: tuple[str, ...] = ()
    compare: str | None = None
    order_by: str | None = None
    direction: str | None = None
    limit: int | None = None
    offset: int = 0

    def arguments(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)

    def but(self, **changes: object) -> "Query":
        return self.model_copy(update=changes)

    def without_filter(self, field: str) -> "Query":
        return self.but(filters=tuple(one for one in self.filters if one.field != field))

    def filtered(self, field: str, values: Sequence[str | float], op: str = "in") -> "Query":
        """In place of any filter on that field."""
        added = Filter(field=field, op=op, values=tuple(values))
        return self.but(filters=(*self.without_filter(field).filters, added))

    def with_quantities(self, dataset: DatasetHints) -> "Query":
        """Of one product, or of each, its quantity tells as much as its value."""
        if dataset.measures[0].name not in self.measures or dataset.measures[0].unit != MONEY:
            return self
        fields = {*self.by, *(one.field for one in self.filters if one.op == "in")}
        sums = [one for one in dataset.measures if one.aggregate == "sum"]
        added = [one.name for one in sums if one.same_unit_by in fields][:1]
        return self.but(measures=tuple(dict.fromkeys([*self.measures, *added])))

    def moved(self, source: DatasetHints, target: DatasetHints) -> "Query | None":
        """The same question of another dataset, less any measure that it lacks."""
        same = {one.name: _counterpart(one, target) for one in source.measures}
        measures = {name for name, other in same.items() if other == name}
        fields = {BY_BRANCH, *GRAINS, *measures, *(one.name for one in target.dimensions)}
        has_segments = set(self.segments) <= {segment.name for segment in target.segments}
        if not (has_segments and fields >= {one.field for one in self.filters}):
            return None
        if not fields >= set(self.by):
            return None
        kept = tuple(filter(None, map(same.get, self.measures)))
        if len(kept) < len(self.measures):
            kept = ()
        return self.but(measures=kept, order_by=self.order_by if kept == self.measures else None)


def _counterpart(measure: MeasureHints, target: DatasetHints) -> str | None:
    """The target's measure with that title, or that has its name among its words."""
    for one in target.measures:
        if one.title == measure.title or (one.unit == measure.unit and measure.name in one.words):
            return one.name
    return None
