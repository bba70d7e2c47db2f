"""From the names in a question's filters to keys, or to the first name in doubt."""

import time
from collections.abc import Sequence
from dataclasses import dataclass

from mcp_server.kinds.dataset.answers import whole_spans
from mcp_server.kinds.dataset.question import NameFilter, Question, invalid
from mcp_server.kinds.dataset.source import DatasetSource
from mcp_server.kinds.dataset.values import Search, Value, Values, search_among
from shared.sql.datasets.requests import KeyFilter, Lookup, Span
from shared.wire import BY_BRANCH, Branch


@dataclass(frozen=True, slots=True)
class Filter:
    dimension: str
    values: Sequence[Value]
    exclude: bool

    def by_keys(self) -> KeyFilter:
        keys = tuple(spelling for value in self.values for spelling in value.spellings)
        return KeyFilter(dimension=self.dimension, keys=keys, exclude=self.exclude)


@dataclass(frozen=True, slots=True)
class Narrowing:
    branches: tuple[Branch, ...]
    filters: Sequence[Filter]


@dataclass(frozen=True, slots=True)
class Doubt:
    field: str
    search: Search
    branches: Sequence[Branch]
    """Where it was sought."""


async def narrow(source: DatasetSource, question: Question, *, seconds: float) -> Narrowing | Doubt:
    deadline = time.monotonic() + seconds
    branches = _branches(source, [each for each in question.filters if each.field == BY_BRANCH])
    if isinstance(branches, Doubt):
        return branches
    filters = []
    for each in question.filters:
        if each.field == BY_BRANCH:
            continue
        values = Values(source, _lookup(each.field, question, branches))
        searches = await values.search_each(each.texts, deadline=deadline)
        if searches[-1].certain is None:
            return Doubt(each.field, searches[-1], branches)
        found = dict.fromkeys(search.best[0] for search in searches)
        filters.append(Filter(each.field, list(found), each.exclude))
    return Narrowing(branches, filters)


def _branches(source: DatasetSource, filters: Sequence[NameFilter]) -> tuple[Branch, ...] | Doubt:
    call = source.call
    own = [Value.of_branch(branch) for branch in call.view.branches]
    branches = call.coverage.branches
    for each in filters:
        codes = set()
        for text in each.texts:
            search = search_among(text, own)
            if search.certain is None:
                return Doubt(BY_BRANCH, search, branches)
            codes.add(search.certain.key)
        if not each.exclude and not codes <= {branch.code for branch in call.coverage.branches}:
            raise invalid(
                "The filter on filial names a branch outside branchId. Leave branchId out."
            )
        branches = tuple(branch for branch in branches if (branch.code in codes) != each.exclude)
        if not branches:
            raise invalid("The filters on filial leave no branch.")
    return branches


def _lookup(dimension: str, question: Question, branches: Sequence[Branch]) -> Lookup:
    """A name is sought over all time, so that it means the same whatever the period.

    Balances repeat every name at each position, so the ones asked for are enough.
    """
    lookup = Lookup(branches=tuple(branch.code for branch in branches), dimension=dimension)
    if not question.dataset.is_of_balances:
        return lookup
    spans = whole_spans(question)
    if len(spans) == 1 and not question.grain:
        return lookup.model_copy(update={"span": spans[0], "at_last_position": True})
    periods = [period for period in question.periods if period]
    start = min(period.first for period in periods)
    end = max(span.end for span in spans if span.end)
    return lookup.model_copy(update={"span": Span(start=start, end=end)})
