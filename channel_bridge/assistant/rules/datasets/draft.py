"""A dataset's call while it is being read, and the tags that are still to be accounted for."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from channel_bridge.assistant.rules.datasets.members import names_of
from channel_bridge.assistant.rules.datasets.query import Query
from channel_bridge.assistant.rules.readings import Doubt, Reason
from channel_bridge.assistant.rules.tags import Bound, Sentence, Tag, Top
from channel_bridge.assistant.rules.terms import Role
from channel_bridge.language.cues import Cue
from shared.calendar_units import Period
from shared.text.formats import MONEY
from shared.wire import GRAINS, DatasetHints, DimensionHints, MeasureHints

COUNTS = ("count", "countDistinct")
BY_AGE = (Cue.OLDEST, Cue.NEWEST)


@dataclass
class Draft:
    dataset: DatasetHints
    sentence: Sentence
    tags: list[Tag]
    """With the dataset's members, and without fillers."""
    query: Query
    period: Period | None
    is_dated: bool
    used: set[Tag] = field(default_factory=set)
    doubts: list[Doubt] = field(default_factory=list)
    is_measure_guessed: bool = False

    def change(self, **changes: object) -> None:
        self.query = self.query.but(**changes)

    def use(self, *tags: Tag) -> None:
        self.used.update(tags)

    def doubt(self, *tags: Tag, reason: Reason = Reason.UNSUPPORTED) -> None:
        self.doubts.append(Doubt(reason, tags))
        self.use(*tags)

    def unused(self) -> Iterator[Tag]:
        return (tag for tag in self.tags if tag not in self.used)

    def cues(self, *cues: Cue) -> list[Tag]:
        return [tag for tag in self.tags if tag.meaning in cues]

    def beside(self, tag: Tag, offset: int) -> Tag | None:
        index = self.tags.index(tag) + offset
        return self.tags[index] if 0 <= index < len(self.tags) else None

    def follows(self, tag: Tag, *cues: Cue) -> bool:
        before = self.beside(tag, -1)
        return before is not None and before.meaning in cues

    def precedes(self, tag: Tag, *cues: Cue) -> bool:
        after = self.beside(tag, 1)
        return after is not None and after.meaning in cues

    @property
    def ranking(self) -> list[Tag]:
        return [
            tag
            for tag in self.tags
            if tag.meaning in (Cue.MOST, Cue.LEAST, *BY_AGE) or isinstance(tag.meaning, Top)
        ]

    def dimension_in(self, tag: Tag | None) -> DimensionHints | None:
        names = names_of(tag, Role.DIMENSION)
        return next((one for one in self.dataset.dimensions if one.name in names), None)

    def is_record(self, tag: Tag) -> bool:
        dimension = self.dimension_in(tag)
        return dimension is not None and dimension.records

    def measures_in(self, tag: Tag | None) -> list[MeasureHints]:
        names = names_of(tag, Role.MEASURE)
        return [one for one in self.dataset.measures if one.name in names]

    @property
    def measures(self) -> list[MeasureHints]:
        return [one for one in self.dataset.measures if one.name in self.query.measures]

    @property
    def records(self) -> DimensionHints | None:
        return next((one for one in self.dataset.dimensions if one.records), None)

    @property
    def is_bounded(self) -> bool:
        """Where there is no time, "não compraram esse mês" bounds a measure of days."""
        if any(isinstance(tag.meaning, Bound) for tag in self.tags):
            return True
        named = (one for tag in self.tags for one in self.measures_in(tag))
        return not self.is_dated and self.sentence.has_period and any(map(is_days, named))

    @property
    def is_by_time(self) -> bool:
        """Or by anything else that has an order of its own, as hours do."""
        ordered = {one.name for one in self.dataset.dimensions if one.ordered}
        return not ordered.union(GRAINS).isdisjoint(self.query.by)

    @property
    def lists_records(self) -> bool:
        return any(one.records and one.name in self.query.by for one in self.dataset.dimensions)


def is_money(measure: MeasureHints) -> bool:
    return measure.unit == MONEY


def is_quantity(measure: MeasureHints) -> bool:
    return measure.aggregate == "sum" and not is_money(measure) and not is_days(measure)


def is_days(measure: MeasureHints) -> bool:
    return measure.unit in ("dia", "dias")
