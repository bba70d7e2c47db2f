"""The sums, differences, means and shares that a claim may have been worked out as.

Arithmetic on many values reaches almost any number, so only what makes sense is tried: one measure
across rows, branches or periods, or two measures of the same thing.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, pairwise, permutations

from channel_bridge.assistant.claims.claims import Claim
from channel_bridge.assistant.claims.clauses import Mention
from channel_bridge.assistant.claims.facts import Fact, Measure, Operation, Scope, derive
from channel_bridge.assistant.claims.figures import Unit
from channel_bridge.assistant.claims.scopes import Scopes
from channel_bridge.assistant.claims.terms import AMOUNTS, DAY, THINGS, UNIT, term
from channel_bridge.language.calendar_units import Span
from shared.text.formats import MONEY, is_percentage

_MOST_NAMED = 12
_MOST_MEASURES = 8
_USUAL_TOPS = range(2, 6)


class Arithmetic:
    def __init__(self, facts: Sequence[Fact], mentions: Sequence[Mention], scopes: Scopes) -> None:
        """`mentions` are those of the whole reply."""
        self._facts = [fact for fact in facts if fact.operation is None]
        self._counts = [fact for fact in facts if fact.operation is Operation.COUNT]
        self._mentions = list(dict.fromkeys(mentions))
        self._scopes = scopes
        self._stated: list[Fact] = []

    def note(self, fact: Fact) -> None:
        """A figure that the reply has stated, and that later ones may build on."""
        if fact.operation not in (Operation.SHARE, Operation.CHANGE, Operation.RATIO):
            self._stated = [*self._stated[-_MOST_NAMED:], fact]

    def candidates(self, claim: Claim) -> Iterator[Fact]:
        allowed = claim.cues.allowed
        sums = list(self._sums(claim))
        if claim.figure.unit in (Unit.PERCENT, Unit.TIMES):
            yield from self._proportions(claim, sums)
            return
        yield from sums
        yield from self._sums_of_measures()
        yield from self._remaining(claim)
        if Operation.DIFFERENCE in allowed:
            for one, other in self._pairs():
                yield _combined(one.value - other.value, Operation.DIFFERENCE, (one, other))
        if claim.cues.is_remainder:
            for part, whole in self._parts_and_wholes(sums):
                yield _combined(whole.value - part.value, Operation.DIFFERENCE, (whole, part))
        if Operation.MEAN in allowed:
            yield from self._means(sums)
        yield from self._products()

    def _proportions(self, claim: Claim, sums: Sequence[Fact]) -> Iterator[Fact]:
        for part, whole in self._parts_and_wholes(sums):
            if whole.value:
                yield _combined(part.value / whole.value * 100, Operation.SHARE, (part, whole))
        pairs = [(one, other) for one, other in self._pairs() if other.value]
        for one, other in pairs:
            ratio = one.value / other.value
            if claim.figure.unit is Unit.TIMES:
                yield _combined(ratio, Operation.RATIO, (one, other))
                continue
            yield _combined(ratio * 100, Operation.SHARE, (one, other))
            if Operation.CHANGE in claim.cues.allowed:
                change = (one.value - other.value) / abs(other.value) * 100
                yield _combined(change, Operation.CHANGE, (one, other))

    def _sums(self, claim: Claim) -> Iterator[Fact]:
        """Of one measure: all of a series, those that are named, the first few, or the others."""
        own = [mention for said in claim.said.values() for mention in said.mentions]
        for series in self._series:
            ranked = sorted(series, key=lambda fact: -fact.value)
            tops = [claim.top] if claim.top else _USUAL_TOPS
            subsets = [self._named(series, own), self._named(series, self._mentions)]
            subsets += [ranked[:count] for count in tops if claim.top or not own]
            if claim.top and series[0].scope.is_row:
                subsets = [ranked[: claim.top], ranked[-claim.top :], series[: claim.top]]
            if claim.cues.is_rest:
                subsets += [[fact for fact in series if fact not in each] for each in subsets]
            if not claim.top or claim.top >= len(series) or not series[0].scope.is_row:
                subsets.append(series)
            for subset in dict.fromkeys(map(tuple, subsets)):
                if len(subset) > 1 and _can_be_added(subset):
                    yield _added(subset)

    def _remaining(self, claim: Claim) -> Iterator[Fact]:
        """What a total or a count leaves once the rows that the reply names are taken out."""
        if not claim.cues.is_rest:
            return
        for series in (series for series in self._series if series[0].scope.is_row):
            named = self._named(series, self._mentions) or series[: claim.top or len(series)]
            for whole in [*self._facts, *self._counts]:
                if whole.scope.is_row or whole.sources != series[0].sources:
                    continue
                rest = replace(whole.scope, is_rest=True)
                if whole.measure.unit == "count":
                    yield replace(whole, value=whole.value - len(named), scope=rest)
                if _kind(whole) == _kind(series[0]):
                    taken = sum(fact.value for fact in named)
                    yield replace(whole, value=whole.value - taken, scope=rest)

    def _sums_of_measures(self) -> Iterator[Fact]:
        for siblings in self._siblings:
            parts = [fact for fact in siblings if not _holds_the_others(fact, siblings)]
            for size in range(2, len(parts) + 1):
                for subset in combinations(parts, size):
                    if len({fact.measure.unit for fact in subset}) == 1 and _can_be_added(subset):
                        total = sum(fact.value for fact in subset)
                        yield _combined(total, Operation.SUM, subset)

    def _pairs(self) -> Iterator[tuple[Fact, Fact]]:
        for series in self._series:
            named = self._named(series, self._mentions)[:_MOST_NAMED]
            yield from permutations(named, 2)
            for one, other in pairwise(series):
                yield from ((one, other), (other, one))
            yield from ((series[-1], series[0]), (series[0], series[-1]))
        for siblings in self._siblings:
            yield from (pair for pair in permutations(siblings, 2) if _are_alike(*pair))
        for stated in (fact for fact in self._stated if fact.operation):
            for other in self._stated:
                if other is not stated and _are_alike(stated, other):
                    yield from ((stated, other), (other, stated))

    def _parts_and_wholes(self, sums: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
        parts = [*sums, *filter(self._is_in_view, self._facts)]
        wholes = [fact for fact in self._facts if not (fact.scope.is_row or fact.scope.is_rest)]
        totalled = {_kind(whole) for whole in wholes}
        wholes += [each for each in sums if not (each.scope.is_row and _kind(each) in totalled)]
        for whole in wholes:
            for part in parts:
                if _kind(part) == _kind(whole) and _is_within(part.scope, whole.scope):
                    yield part, whole

    def _means(self, sums: Sequence[Fact]) -> Iterator[Fact]:
        for total in sums:
            yield replace(total, value=total.value / len(total.operands), operation=Operation.MEAN)
        for total in [*sums, *self._facts]:
            period = total.scope.period
            if period and period.first < period.last and not total.measure.is_mean:
                days = (period.last - period.first).days + 1
                yield replace(total, value=total.value / days, operation=Operation.MEAN, per=DAY)
        together = _grouped([*sums, *self._facts, *self._counts], _place_and_time)
        for facts in together:
            amounts = [fact for fact in facts if self._is_in_view(fact)]
            for amount, count in permutations(amounts[: _MOST_MEASURES * 2], 2):
                if (
                    count.value > 1
                    and count.measure.unit in ("count", "un")
                    and amount.operation is not Operation.COUNT
                ):
                    yield from _means_per(amount, count)

    def _products(self) -> Iterator[Fact]:
        """A price times a quantity."""
        for siblings in self._siblings:
            for price, quantity in permutations(siblings, 2):
                if (
                    price.measure.is_money
                    and price.measure.is_mean
                    and not quantity.measure.is_money
                ):
                    product = derive(
                        price.value * quantity.value, Operation.PRODUCT, (price, quantity)
                    )
                    yield replace(product, measure=replace(price.measure, is_labelled=False))

    def _named(self, series: Sequence[Fact], mentions: Sequence[Mention]) -> list[Fact]:
        """Those that a mention tells from the others."""
        named = set()
        for mention in mentions:
            fitting = [fact for fact in series if self._scopes.fits(mention, fact.scope)]
            if len(fitting) < len(series):
                named.update(fitting)
        return [fact for fact in series if fact in named]

    def _is_in_view(self, fact: Fact) -> bool:
        return not fact.scope.is_one_of_several or fact.scope in self._scopes_in_view

    @cached_property
    def _scopes_in_view(self) -> set[Scope]:
        """The rows that the reply names, and those that "o maior" and "o menor" would be."""
        scopes = set()
        for series in self._series:
            ends = [extreme(series, key=lambda fact: fact.value) for extreme in (min, max)]
            scopes |= {fact.scope for fact in [*self._named(series, self._mentions), *ends]}
        return scopes

    @cached_property
    def _series(self) -> list[list[Fact]]:
        """The values of one measure that differ only in their row, branch or period."""
        facts = [fact for fact in self._facts if not fact.scope.is_rest]
        groups = [
            *_grouped(facts, lambda f: (_level(f), f.scope.branches, _time(f))),
            *_grouped(facts, lambda f: (_level(f), f.scope.names, _time(f))),
            *_grouped(facts, lambda f: (_level(f), f.scope.names, f.scope.branches)),
        ]
        series = dict.fromkeys(map(tuple, groups))
        return [list(group) for group in series]

    @cached_property
    def _siblings(self) -> list[list[Fact]]:
        """The measures of one row, or of the whole."""
        groups = _grouped(filter(self._is_in_view, self._facts), _place_and_time)
        return [group[:_MOST_MEASURES] for group in groups]


def _grouped(facts: Iterable[Fact], key: Callable[[Fact], Hashable]) -> list[list[Fact]]:
    groups: dict[Hashable, list[Fact]] = {}
    for fact in facts:
        groups.setdefault(key(fact), []).append(fact)
    return [group for group in groups.values() if len(group) > 1]


def _kind(fact: Fact) -> Hashable:
    label = fact.measure.label
    return label or fact.measure.described, fact.measure.unit


def _level(fact: Fact) -> Hashable:
    return _kind(fact), fact.scope.is_row


def _time(fact: Fact) -> Hashable:
    return fact.scope.period, fact.scope.is_compared


def _place_and_time(fact: Fact) -> Hashable:
    scope = fact.scope
    return scope.names if scope.is_row else None, scope.branches, scope.period, scope.is_rest


def _are_alike(one: Fact, other: Fact) -> bool:
    return one.measure.unit == other.measure.unit


def _can_be_added(facts: Sequence[Fact]) -> bool:
    if any(fact.measure.is_mean or is_percentage(fact.measure.unit) for fact in facts):
        return False
    spans = sorted({fact.scope.period for fact in facts if fact.scope.period})
    return all(one.last < other.first for one, other in pairwise(spans))


def _holds_the_others(fact: Fact, siblings: Sequence[Fact]) -> bool:
    """As what is on hand is the reserved and the available. Small counts do that by chance."""
    others = [each for each in siblings if each is not fact and _are_alike(each, fact)]
    is_their_sum = any(a.value + b.value == fact.value for a, b in combinations(others, 2))
    return is_their_sum and fact.measure.unit != "count"


def _is_within(part: Scope, whole: Scope) -> bool:
    if part == whole or not part.branches <= whole.branches:
        return False
    if part.period and whole.period:
        return whole.period.first <= part.period.first and part.period.last <= whole.period.last
    return part.period == whole.period


def _added(facts: Sequence[Fact]) -> Fact:
    scopes = [fact.scope for fact in facts]
    spans = [scope.period for scope in scopes if scope.period]
    scope = Scope(
        names=frozenset[str]().union(*(scope.names for scope in scopes)),
        branches=frozenset[str]().union(*(scope.branches for scope in scopes)),
        period=Span(min(s.first for s in spans), max(s.last for s in spans)) if spans else None,
        days=scopes[0].days,
        is_row=scopes[0].is_row,
        is_compared=all(scope.is_compared for scope in scopes),
    )
    return replace(derive(sum(fact.value for fact in facts), Operation.SUM, facts), scope=scope)


def _combined(value: float, operation: Operation, operands: Sequence[Fact]) -> Fact:
    """If it is of several measures, it may be called by the words of any."""
    fact = derive(value, operation, operands)
    measures = [operand.measure for operand in operands]
    measure = Measure(
        label=frozenset[str]().union(*(each.label for each in measures)),
        unit="x" if operation is Operation.RATIO else fact.measure.unit,
        topic=frozenset[str]().union(*(each.topic for each in measures)),
        described=frozenset[str]().union(*(each.described for each in measures)),
        is_labelled=all(each.is_labelled for each in measures),
    )
    return replace(fact, measure=measure)


def _means_per(amount: Fact, count: Fact) -> Iterator[Fact]:
    if amount.measure.is_mean or amount.measure.unit == count.measure.unit == "un":
        return
    things = (count.measure.label or count.measure.topic) & (THINGS | AMOUNTS)
    mean = derive(amount.value / count.value, Operation.MEAN, (amount,))
    label = amount.measure.label
    if amount.measure.unit == MONEY:
        label |= {term("ticket"), term("custo")} if count.measure.unit == "un" else {term("ticket")}
    for thing in {UNIT} if count.measure.unit == "un" else things or {None}:
        yield replace(mean, measure=replace(amount.measure, label=label), per=thing)
