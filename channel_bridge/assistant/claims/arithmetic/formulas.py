"""A value made from others, with the measure and the scope that it then has."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from channel_bridge.assistant.claims.evidence.facts import Fact, Measure, Operation, Scope, derive
from channel_bridge.assistant.claims.words.periods import days_in
from channel_bridge.assistant.claims.words.terms import AMOUNTS, DAY, THINGS, UNIT, Terms, terms
from shared.calendar_units import Span
from shared.text.formats import COUNT, is_percentage

_LONGEST_STRETCH = {"dia": 1, "semana": 7, "mês": 31}


def can_be_added(facts: Sequence[Fact]) -> bool:
    if any(fact.measure.is_mean or is_percentage(fact.measure.unit) for fact in facts):
        return False
    spans = sorted({fact.scope.period for fact in facts if fact.scope.period})
    return all(one.last < other.first for one, other in pairwise(spans))


def can_be_divided(amount: Fact, count: Fact) -> bool:
    if amount.measure.is_mean or amount.operation is Operation.COUNT or count.value <= 1:
        return False
    if count.measure.unit == "un":
        return amount.measure.unit != "un"
    return count.measure.unit == COUNT


def total_of(facts: Sequence[Fact]) -> Fact:
    """Of one measure, across rows, branches or periods."""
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
    total = derive(sum(fact.value for fact in facts), Operation.SUM, facts)
    return replace(total, scope=scope)


def sum_of_measures(facts: Sequence[Fact]) -> Fact:
    return _combined(sum(fact.value for fact in facts), Operation.SUM, facts)


def difference(one: Fact, other: Fact) -> Fact:
    return _combined(one.value - other.value, Operation.DIFFERENCE, (one, other))


def change(one: Fact, other: Fact) -> Fact:
    percent = (one.value - other.value) / abs(other.value) * 100
    return _combined(percent, Operation.CHANGE, (one, other))


def share(part: Fact, whole: Fact) -> Fact:
    return _combined(part.value / whole.value * 100, Operation.SHARE, (part, whole))


def ratio(one: Fact, other: Fact) -> Fact:
    return _combined(one.value / other.value, Operation.RATIO, (one, other))


def worth(price: Fact, quantity: Fact) -> Fact:
    product = derive(price.value * quantity.value, Operation.PRODUCT, (price, quantity))
    return replace(product, measure=replace(price.measure, is_labelled=False))


def mean_of(total: Fact) -> Fact:
    """Of the values that it is the sum of."""
    return replace(total, value=total.value / len(total.operands), operation=Operation.MEAN)


def stretch_of(facts: Sequence[Fact]) -> Terms:
    """What their mean is per, if each is of a period of its own."""
    spans = {fact.scope.period for fact in facts if fact.scope.period}
    if len(spans) < len(facts):
        return frozenset()
    longest = max(map(days_in, spans))
    units = (unit for unit, days in _LONGEST_STRETCH.items() if longest <= days)
    return terms(next(units, "ano"))


def daily_mean(total: Fact, period: Span) -> Fact:
    daily = total.value / days_in(period)
    return replace(total, value=daily, operation=Operation.MEAN, per=frozenset([DAY]))


def mean_per(amount: Fact, count: Fact) -> Fact:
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
