"""Asking the source for a question's groups and their total, in one statement where one will do."""

import asyncio
import operator
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from decimal import Decimal

from mcp_server.kinds.dataset.figures import difference
from mcp_server.kinds.dataset.groups import Group, GroupReader
from mcp_server.kinds.dataset.question import Question
from mcp_server.kinds.dataset.source import DatasetSource, Record
from mcp_server.tools.periods import Period
from shared.sql.datasets import aliases
from shared.sql.datasets.requests import BY_TIME, KeyFilter, Order, Selection, Span, Threshold
from shared.sql.source import failed
from shared.wire import BY_BRANCH

_DAY = timedelta(days=1)
_TESTS = {"gt": operator.gt, "gte": operator.ge, "lt": operator.lt, "lte": operator.le}


@dataclass(frozen=True, slots=True)
class Answer:
    total: Group
    """Over everything that the filters keep, whatever the page."""
    page: Sequence[Group] = ()
    group_count: int = 0
    series: Sequence[Group] = ()
    """For a question by time alone: every bucket that passes."""


async def find_answer(
    source: DatasetSource, question: Question, branches: Sequence[str], filters: Sequence[KeyFilter]
) -> Answer:
    whole = Selection(
        branches=tuple(branches),
        spans=whole_spans(question),
        measures=tuple(question.parts),
        filters=tuple(filters),
        segments=question.segments,
    )
    finder = _Finder(source, question, whole)
    if not question.by:
        answer = Answer(await finder.total(whole))
    elif question.is_series:
        answer = await finder.series()
    else:
        answer = await finder.ranking()
    return replace(answer, total=await finder.with_positions(answer.total))


def whole_spans(question: Question) -> tuple[Span, ...]:
    current, other = question.periods
    first = Span() if current is None else _span(current)
    is_of_today = current == Period(question.today, question.today)
    if is_of_today and not (question.has_flows or question.grain):
        # Today's balance is the latest, which may have been taken last night.
        first = Span(end=first.end)
    return (first, _span(other)) if other else (first,)


@dataclass(frozen=True, slots=True)
class _Finder:
    source: DatasetSource
    question: Question
    whole: Selection

    async def total(self, selection: Selection) -> Group:
        found = await self.source.read(selection)
        if len(found.records) != 1:
            raise failed("it gave no total")
        return self._reader(selection).total(found.records[0])

    async def with_positions(self, total: Group) -> Group:
        """Tells a position in which nothing passes, whose balance is zero, from no position."""
        question = self.question
        is_narrowed = self.whole.filters or question.segments or question.thresholds
        is_held = total.current.position and (total.other.position or not question.periods.other)
        if is_held or not (question.has_balances and is_narrowed):
            return total
        if question.grain and question.thresholds:
            return total
        plain = await self.total(self.whole.model_copy(update={"filters": (), "segments": ()}))
        return Group(
            replace(total.current, position=plain.current.position),
            replace(total.other, position=plain.other.position),
        )

    async def ranking(self) -> Answer:
        question = self.question
        selection = self._grouped(
            columns=question.columns,
            thresholds=question.thresholds,
            order=tuple(map(self._with_time_as_a_key, question.order)),
            limit=question.limit,
            offset=question.offset,
            for_spreadsheet=question.for_spreadsheet,
        )
        records = (await self.source.read(selection)).records
        records.sort(key=lambda record: record.count(aliases.PLACE))
        on_page = [each for each in records if each.count(aliases.PLACE) > question.offset]
        groups = map(self._reader(selection).group, on_page)
        total = await self._total_of(selection, records)
        page = await asyncio.to_thread(list, groups) if question.for_spreadsheet else list(groups)
        return Answer(
            total=total,
            page=page,
            group_count=records[0].count(aliases.GROUP_COUNT) if records else 0,
        )

    async def series(self) -> Answer:
        """Tested and ordered here, because the database knows nothing of an empty bucket."""
        question = self.question
        used = [each.measure for each in question.thresholds]
        used += [each.field for each in question.order if each.field != question.grain]
        measures = question.dataset.parts_of([*question.measures, *used])
        selection = self._grouped(measures=tuple(measures), limit=len(question.buckets))
        found = await self.source.read(selection)
        if found.is_cut:
            raise failed("the series is over the limit on bytes")
        filled = {
            group.bucket: group for group in map(self._reader(selection).group, found.records)
        }
        groups = [
            filled.get(number) or Group(bucket=number)
            for number, bucket in enumerate(question.buckets)
            # A zero for a day that has not come would not be a figure.
            if number in filled or bucket.days.first <= question.today
        ]
        for threshold in question.thresholds:
            groups = [group for group in groups if self._passes(group, threshold)]
        groups = self._ordered(groups, question.order[0])
        return Answer(
            total=await self._total_of(selection, found.records),
            page=groups[question.offset :][: question.limit],
            group_count=len(groups),
            series=groups,
        )

    async def _total_of(self, grouped: Selection, records: Sequence[Record]) -> Group:
        question = self.question
        measures = [question.dataset.measures[name] for name in question.parts]
        has_distinct = any(measure.aggregate == "countDistinct" for measure in measures)
        has_balances_over_time = question.has_balances and question.grain is not None
        if question.thresholds and (has_distinct or question.is_series):
            passing = {"thresholds": question.thresholds, "only_total": True}
            total = await self.total(grouped.model_copy(update=passing))
        elif not question.thresholds and (
            has_distinct or has_balances_over_time or self._leaves_days_out(grouped)
        ):
            return await self.total(self.whole)
        else:
            total = self._reader(grouped).total_beside(records[0]) if records else Group()
        if has_balances_over_time:
            # The balances of the buckets that pass have no total.
            return Group(replace(total.current, position=None), replace(total.other, position=None))
        return total

    def _leaves_days_out(self, grouped: Selection) -> bool:
        """The 31st has no match in a month of 30 days, and still counts in its own month."""
        return grouped.spans[-1].end != self.whole.spans[-1].end

    def _grouped(self, **changes: object) -> Selection:
        question = self.question
        by = [BY_TIME if name == question.grain else name for name in question.by]
        dimensions = [question.dataset.dimensions.get(name) for name in by]
        if BY_BRANCH not in by and any(each and each.per_branch for each in dimensions):
            by.append(BY_BRANCH)
        spans = self._bucket_spans() if question.grain else self.whole.spans
        return self.whole.model_copy(update={"by": tuple(by), "spans": spans, **changes})

    def _bucket_spans(self) -> tuple[Span, ...]:
        buckets = self.question.buckets
        sides = [[bucket.days for bucket in buckets]]
        if self.question.periods.other:
            sides.append([bucket.other_days for bucket in buckets if bucket.other_days])
        return tuple(
            Span(
                start=days[0].first,
                end=days[-1].last + _DAY,
                cuts=tuple(each.first for each in days[1:]),
            )
            for days in sides
        )

    def _with_time_as_a_key(self, order: Order) -> Order:
        is_time = order.field == self.question.grain
        return order.model_copy(update={"field": BY_TIME}) if is_time else order

    def _passes(self, group: Group, threshold: Threshold) -> bool:
        figure = group.current.figure(threshold.measure, self.question.dataset)
        return figure is not None and _TESTS[threshold.op](figure, Decimal(str(threshold.value)))

    def _ordered(self, groups: list[Group], order: Order) -> list[Group]:
        """As the database would: unknown figures last, and ties in the order of time."""
        if order.field == self.question.grain:
            return groups[::-1] if order.descending else groups

        def rank(group: Group) -> tuple[bool, Decimal]:
            figure = group.current.figure(order.field, self.question.dataset)
            if order.of_change:
                figure = difference(figure, group.other.figure(order.field, self.question.dataset))
            if figure is None:
                return True, Decimal(0)
            return False, figure.copy_negate() if order.descending else figure

        return sorted(groups, key=rank)

    def _reader(self, selection: Selection) -> GroupReader:
        return GroupReader(self.question.dataset, selection, self.source.zone)


def _span(period: Period) -> Span:
    return Span(start=period.first, end=period.last + _DAY)
