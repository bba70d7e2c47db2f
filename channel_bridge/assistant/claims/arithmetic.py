"""The sums, differences, means and shares that a claim may have been worked out as.

Arithmetic on many values reaches almost any number, so only what makes sense is tried: one measure
across rows, branches or periods, or two measures of the same thing.
"""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, pairwise, permutations, product

from channel_bridge.assistant.claims.evidence.facts import (
    PROPORTIONS,
    Fact,
    Measure,
    Operation,
    Scope,
    derive,
)
from channel_bridge.assistant.claims.reply.claims import Claim
from channel_bridge.assistant.claims.reply.clauses import Mention
from channel_bridge.assistant.claims.scopes import Scopes
from channel_bridge.assistant.claims.words.figures import Figure, Unit
from channel_bridge.assistant.claims.words.terms import (
    AMOUNTS,
    DAY,
    THINGS,
    UNIT,
    Terms,
    term,
    terms,
)
from channel_bridge.language.periods.units import Span
from shared.text.formats import is_percentage

_MOST_NAMED = 12
_MOST_MEASURES = 8
_MOST_GOALS = 4
_USUAL_TOPS = range(2, 6)
_LONGEST_STRETCH = {"dia": 1, "semana": 7, "mês": 31}
# Each unit, in the smallest of its kind.
_SIZES = [
    {term("kg"): 1, term("tonelada"): 1000},
    {term("minuto"): 1, term("hora"): 60, DAY: 60 * 24, term("semana"): 60 * 24 * 7},
]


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
        if fact.operation not in PROPORTIONS:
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
        if Operation.DIFFERENCE in allowed and (claim.cues.is_added_up or claim.cues.is_of_those):
            yield from self._joint_changes(sums)
        if claim.cues.is_remainder:
            for part, whole in self._parts_and_wholes(sums):
                yield _combined(whole.value - part.value, Operation.DIFFERENCE, (whole, part))
        if Operation.MEAN in allowed:
            yield from self._means(sums)
        yield from self._products()
        yield from self._conversions(claim)

    def _proportions(self, claim: Claim, sums: Sequence[Fact]) -> Iterator[Fact]:
        for part, whole in self._parts_and_wholes(sums):
            if whole.value:
                yield _combined(part.value / whole.value * 100, Operation.SHARE, (part, whole))
        pairs = [(one, other) for one, other in self._pairs() if other.value]
        yield from self._shares_of_two_measures()
        for one, other in pairs:
            ratio = one.value / other.value
            if claim.figure.unit is Unit.TIMES:
                yield _combined(ratio, Operation.RATIO, (one, other))
                continue
            if is_percentage(one.measure.unit):
                yield _combined(one.value - other.value, Operation.DIFFERENCE, (one, other))
            else:
                yield _combined(ratio * 100, Operation.SHARE, (one, other))
            if Operation.CHANGE in claim.cues.allowed:
                change = (one.value - other.value) / abs(other.value) * 100
                yield _combined(change, Operation.CHANGE, (one, other))

    def _shares_of_two_measures(self) -> Iterator[Fact]:
        """As the late are of the open, which are those that wait and those in hand."""
        for whole in self._sums_of_measures():
            if len(whole.operands) == 2 and whole.value:
                for part in self._facts:
                    if part.scope == whole.scope and _are_alike(part, whole):
                        share = part.value / whole.value * 100
                        yield _combined(share, Operation.SHARE, (part, whole))

    def _sums(self, claim: Claim) -> Iterator[Fact]:
        """Of one measure: all of a series, those that are named, the first few, or the others."""
        own = claim.mentions
        for series in self._series:
            are_rows = series[0].scope.is_row
            ranked = sorted(series, key=lambda fact: -fact.value)
            subsets = [self._named(series, own), self._named(series, self._mentions)]
            subsets += [self._named(series, [mention]) for mention in own]
            if are_rows and claim.top:
                subsets = [ranked[: claim.top], ranked[-claim.top :], series[: claim.top]]
            elif are_rows and not own:
                subsets += [ranked[:count] for count in _USUAL_TOPS]
            if claim.cues.is_rest:
                subsets += [[fact for fact in series if fact not in each] for each in subsets]
            if not claim.top or claim.top >= len(series) or not are_rows:
                subsets.append(series)
            for subset in dict.fromkeys(map(tuple, subsets)):
                if len(subset) > 1 and _can_be_added(subset):
                    yield _added(subset)
        # With two groupings, no series has every row.
        rows = [fact for fact in self._facts if fact.scope.is_row and not fact.scope.is_compared]
        for every in _grouped(rows, lambda fact: (fact.kind, fact.sources)):
            if every not in self._series and _can_be_added(every[:1]):
                yield _added(every)

    def _joint_changes(self, sums: Sequence[Fact]) -> Iterator[Fact]:
        """How much several rows, together, have risen or fallen."""
        for now, before in permutations(sums, 2):
            is_of_the_same = now.kind == before.kind and now.scope.names == before.scope.names
            if is_of_the_same and before.scope.is_before(now.scope):
                yield _combined(now.value - before.value, Operation.DIFFERENCE, (now, before))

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
                if whole.kind == series[0].kind:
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
        for mean in self._usual:
            rows = [fact for fact in self._facts if fact.kind == mean.kind and fact.scope.is_row]
            yield from ((row, mean) for row in rows if self._is_in_view(row))
        for stated in (fact for fact in self._stated if fact.operation):
            for other in self._stated:
                if other is not stated and _are_alike(stated, other):
                    yield from ((stated, other), (other, stated))

    def _parts_and_wholes(self, sums: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
        parts = [*sums, *filter(self._is_in_view, self._facts)]
        wholes = [fact for fact in self._facts if not (fact.scope.is_row or fact.scope.is_rest)]
        totalled = {whole.kind for whole in wholes}
        wholes += [each for each in sums if not (each.scope.is_row and each.kind in totalled)]
        for whole in wholes:
            for part in parts:
                if part.kind == whole.kind and _is_part_of(part, whole):
                    yield part, whole

    def _means(self, sums: Sequence[Fact]) -> Iterator[Fact]:
        for total in sums:
            mean = total.value / len(total.operands)
            yield replace(total, value=mean, operation=Operation.MEAN, per=_stretch(total.operands))
        for total in [*sums, *self._facts]:
            period = total.scope.period
            if period and period.first < period.last and not total.measure.is_mean:
                daily = total.value / ((period.last - period.first).days + 1)
                yield replace(total, value=daily, operation=Operation.MEAN, per=frozenset([DAY]))
        in_view = filter(self._is_in_view, [*self._facts, *self._counts, *sums])
        for together in _grouped(in_view, _place_and_time):
            for amount, count in permutations(together[: _MOST_MEASURES * 2], 2):
                if _can_be_divided(amount, count):
                    yield _mean_per(amount, count)

    def _products(self) -> Iterator[Fact]:
        """A price times a quantity."""
        for siblings in self._siblings:
            prices = [fact for fact in siblings if fact.measure.is_money and fact.measure.is_mean]
            quantities = [fact for fact in siblings if not fact.measure.is_money]
            for price, quantity in product(prices, quantities):
                worth = derive(price.value * quantity.value, Operation.PRODUCT, (price, quantity))
                yield replace(worth, measure=replace(price.measure, is_labelled=False))

    def _conversions(self, claim: Claim) -> Iterator[Fact]:
        for fact in self._facts:
            own = fact.measure.unit_term
            for sizes in _SIZES:
                if claim.noun in sizes and own in sizes and own != claim.noun:
                    value = fact.value * sizes[own] / sizes[claim.noun]
                    measure = replace(fact.measure, unit=claim.noun)
                    # "12.480 toneladas" is no English spelling of 12.480 kg.
                    if math.isclose(value, claim.figure.value, rel_tol=0.5):
                        yield replace(fact, value=value, measure=measure)

    def _named(self, series: Sequence[Fact], mentions: Sequence[Mention]) -> list[Fact]:
        """Those that a mention tells from the others."""
        named = set()
        for mention in mentions:
            fitting = [fact for fact in series if self._scopes.picks(mention, fact.scope)]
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
    def _usual(self) -> list[Fact]:
        """The means that a row may be said to be above or below, and the totals of rates."""
        means = [
            fact for fact in self._facts if not fact.scope.is_row and not _can_be_added([fact])
        ]
        for series in self._series:
            total = _added(series)
            means.append(replace(total, value=total.value / len(series), operation=Operation.MEAN))
        return means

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


def against_a_goal(claim: Claim, facts: Sequence[Fact], said: Sequence[Figure]) -> Iterator[Fact]:
    """How far a value is from a number of the sender's, such as a goal or a guess."""
    cues = claim.cues
    is_a_gap = bool(cues.operations) or cues.is_remainder
    goals = [goal for goal in said if 0 < goal.value < math.inf and goal.unit is not Unit.PERCENT]
    for goal in goals[:_MOST_GOALS] if is_a_gap or cues.is_the_senders else ():
        for fact in facts:
            if fact.operation or (goal.unit is Unit.MONEY and not fact.measure.is_money):
                continue
            pair = (fact, replace(fact, value=goal.value))
            gap = fact.value - goal.value
            if is_a_gap:
                yield derive(gap, Operation.DIFFERENCE, pair)
                yield derive(gap / goal.value * 100, Operation.CHANGE, pair)
            if cues.is_the_senders:
                yield derive(fact.value / goal.value * 100, Operation.SHARE, pair)


def _grouped(facts: Iterable[Fact], key: Callable[[Fact], Hashable]) -> list[list[Fact]]:
    groups: dict[Hashable, list[Fact]] = {}
    for fact in facts:
        groups.setdefault(key(fact), []).append(fact)
    return [group for group in groups.values() if len(group) > 1]


def _level(fact: Fact) -> Hashable:
    return fact.kind, fact.scope.is_row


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


def _stretch(facts: Sequence[Fact]) -> Terms:
    """What their mean is per, if each is of a period of its own."""
    spans = {fact.scope.period for fact in facts if fact.scope.period}
    if len(spans) < len(facts):
        return frozenset()
    longest = max((span.last - span.first).days + 1 for span in spans)
    units = (unit for unit, days in _LONGEST_STRETCH.items() if longest <= days)
    return terms(next(units, "ano"))


def _holds_the_others(fact: Fact, siblings: Sequence[Fact]) -> bool:
    """As what is on hand is the reserved and the available. Small counts do that by chance."""
    others = [each for each in siblings if each is not fact and _are_alike(each, fact)]
    is_their_sum = any(a.value + b.value == fact.value for a, b in combinations(others, 2))
    return is_their_sum and fact.measure.unit != "count"


def _is_part_of(part: Fact, whole: Fact) -> bool:
    return part in whole.operands or part.scope.is_within(whole.scope)


def _added(facts: Sequence[Fact]) -> Fact:
    scopes = [fact.scope for fact in facts]
    spans = [scope.period for scope in scopes if scope.period]
    scope = Scope(
        names=frozenset[str]().union(*(scope.names for scope in scopes)),
        branches=frozenset[str]().union(*(scope.branches for scope in scopes)),
        period=Span(min(s.first for s in spans), max(s.last for s in spans)) if spans else None,
        days=scopes[0].days,
        is_row=scopes[0].is_row,
        is_filtered=scopes[0].is_filtered,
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


def _can_be_divided(amount: Fact, count: Fact) -> bool:
    units = (amount.measure.unit, count.measure.unit)
    is_an_amount = not amount.measure.is_mean and amount.operation is not Operation.COUNT
    return (
        is_an_amount and count.value > 1 and units[1] in ("count", "un") and units != ("un", "un")
    )


def _mean_per(amount: Fact, count: Fact) -> Fact:
    label = amount.measure.label
    if count.measure.unit == "un":
        per = frozenset([UNIT])
        if label & terms("estoque"):
            label |= terms("custo")
    else:
        things = (count.measure.label or count.measure.topic) & (THINGS | AMOUNTS)
        per = things or count.measure.label
    if amount.measure.is_money:
        label |= terms("ticket")
    mean = derive(amount.value / count.value, Operation.MEAN, (amount,))
    return replace(mean, measure=replace(amount.measure, label=label), per=per)
