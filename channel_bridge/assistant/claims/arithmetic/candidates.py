"""The sums, differences, means and shares that a claim may have been worked out as.

Arithmetic on many values reaches almost any number, so only what makes sense is tried: one measure
across rows, branches or periods, or two measures of the same thing.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations, pairwise, permutations, product

from channel_bridge.assistant.claims.arithmetic import formulas
from channel_bridge.assistant.claims.arithmetic.groups import MOST_MEASURES, Groups
from channel_bridge.assistant.claims.evidence.facts import PROPORTIONS, Fact, Operation, derive
from channel_bridge.assistant.claims.reply.claims import Claim
from channel_bridge.assistant.claims.reply.clauses import Mention
from channel_bridge.assistant.claims.scopes import Scopes
from channel_bridge.assistant.claims.words.figures import Figure, Unit
from channel_bridge.assistant.claims.words.terms import DAY, term
from shared.text.formats import COUNT, is_percentage

_MOST_NAMED = 12
_MOST_GOALS = 4
_USUAL_TOPS = range(2, 6)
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
        self._groups = Groups(self._facts, mentions, scopes)
        self._stated: list[Fact] = []

    def note(self, fact: Fact) -> None:
        """A figure that the reply has stated, and that later ones may build on."""
        if fact.operation not in PROPORTIONS:
            self._stated = [*self._stated[-_MOST_NAMED:], fact]

    def candidates(self, claim: Claim) -> Iterator[Fact]:
        cues = claim.cues
        sums = list(self._sums(claim))
        if claim.figure.unit in (Unit.PERCENT, Unit.TIMES):
            yield from self._proportions(claim, sums)
            return
        yield from sums
        yield from self._sums_of_measures()
        if cues.is_rest:
            yield from self._remaining(claim)
        if Operation.DIFFERENCE in cues.allowed:
            yield from (formulas.difference(one, other) for one, other in self._pairs())
            if cues.is_added_up or cues.is_of_those:
                yield from _joint_changes(sums)
        if cues.is_remainder:
            for part, whole in self._parts_and_wholes(sums):
                yield formulas.difference(whole, part)
        if Operation.MEAN in cues.allowed:
            yield from self._means(sums)
        yield from self._products()
        yield from self._conversions(claim)

    def _proportions(self, claim: Claim, sums: Sequence[Fact]) -> Iterator[Fact]:
        for part, whole in self._parts_and_wholes(sums):
            if whole.value:
                yield formulas.share(part, whole)
        yield from self._shares_of_two_measures()
        for one, other in self._pairs():
            if not other.value:
                continue
            if claim.figure.unit is Unit.TIMES:
                yield formulas.ratio(one, other)
                continue
            if is_percentage(one.measure.unit):
                yield formulas.difference(one, other)
            else:
                yield formulas.share(one, other)
            if Operation.CHANGE in claim.cues.allowed:
                yield formulas.change(one, other)

    def _shares_of_two_measures(self) -> Iterator[Fact]:
        """As the late are of the open, which are those that wait and those in hand."""
        for whole in self._sums_of_measures():
            if len(whole.operands) == 2 and whole.value:
                for part in self._facts:
                    if part.scope == whole.scope and _are_alike(part, whole):
                        yield formulas.share(part, whole)

    def _sums(self, claim: Claim) -> Iterator[Fact]:
        """Of one measure."""
        for series in self._groups.series:
            for subset in dict.fromkeys(map(tuple, self._subsets(series, claim))):
                if len(subset) > 1 and formulas.can_be_added(subset):
                    yield formulas.total_of(subset)
        # With two groupings, no series has every row.
        for column in self._groups.columns:
            if column not in self._groups.series and formulas.can_be_added(column[:1]):
                yield formulas.total_of(column)

    def _subsets(self, series: list[Fact], claim: Claim) -> list[list[Fact]]:
        """Those that are named, the first few, the others, or all."""
        groups = self._groups
        own = claim.mentions
        are_rows = series[0].scope.is_row
        top = claim.top if are_rows else None
        ranked = sorted(series, key=lambda fact: -fact.value)
        if top:
            subsets = [ranked[:top], ranked[-top:], series[:top]]
        else:
            subsets = [groups.named(series, own), groups.named_in_the_reply(series)]
            subsets += [groups.named(series, [mention]) for mention in own]
            if are_rows and not own:
                subsets += [ranked[:count] for count in _USUAL_TOPS]
        if claim.cues.is_rest:
            subsets += [[fact for fact in series if fact not in each] for each in subsets]
        if not top or top >= len(series):
            subsets.append(series)
        return subsets

    def _remaining(self, claim: Claim) -> Iterator[Fact]:
        """What a total or a count leaves once the rows that the reply names are taken out."""
        for series in self._groups.series:
            if not series[0].scope.is_row:
                continue
            named = self._groups.named_in_the_reply(series) or series[: claim.top or len(series)]
            for whole in [*self._facts, *self._counts]:
                if whole.scope.is_row or whole.sources != series[0].sources:
                    continue
                rest = replace(whole.scope, is_rest=True)
                if whole.measure.unit == COUNT:
                    yield replace(whole, value=whole.value - len(named), scope=rest)
                if whole.kind == series[0].kind:
                    taken = sum(fact.value for fact in named)
                    yield replace(whole, value=whole.value - taken, scope=rest)

    def _sums_of_measures(self) -> Iterator[Fact]:
        for siblings in self._groups.siblings:
            parts = [fact for fact in siblings if not _holds_the_others(fact, siblings)]
            for size in range(2, len(parts) + 1):
                for subset in combinations(parts, size):
                    has_one_unit = len({fact.measure.unit for fact in subset}) == 1
                    if has_one_unit and formulas.can_be_added(subset):
                        yield formulas.sum_of_measures(subset)

    def _pairs(self) -> Iterator[tuple[Fact, Fact]]:
        """What a reply may compare, and with what."""
        groups = self._groups
        for series in groups.series:
            yield from permutations(groups.named_in_the_reply(series)[:_MOST_NAMED], 2)
            for neighbours in pairwise(series):
                yield from _both_ways(*neighbours)
            yield from _both_ways(series[-1], series[0])
        for siblings in groups.siblings:
            yield from (pair for pair in permutations(siblings, 2) if _are_alike(*pair))
        for mean in self._usual:
            rows = [fact for fact in self._facts if fact.kind == mean.kind and fact.scope.is_row]
            yield from ((row, mean) for row in rows if groups.is_in_view(row))
        for stated, other in product(self._stated, repeat=2):
            if stated.operation and other is not stated and _are_alike(stated, other):
                yield from _both_ways(stated, other)

    def _parts_and_wholes(self, sums: Sequence[Fact]) -> Iterator[tuple[Fact, Fact]]:
        parts = [*sums, *filter(self._groups.is_in_view, self._facts)]
        wholes = [fact for fact in self._facts if not (fact.scope.is_row or fact.scope.is_rest)]
        totalled = {whole.kind for whole in wholes}
        wholes += [each for each in sums if not (each.scope.is_row and each.kind in totalled)]
        for whole in wholes:
            for part in parts:
                if part.kind == whole.kind and _is_part_of(part, whole):
                    yield part, whole

    def _means(self, sums: Sequence[Fact]) -> Iterator[Fact]:
        for total in sums:
            yield replace(formulas.mean_of(total), per=formulas.stretch_of(total.operands))
        for total in [*sums, *self._facts]:
            period = total.scope.period
            if period and period.first < period.last and not total.measure.is_mean:
                yield formulas.daily_mean(total, period)
        for together in self._groups.by_place_and_time([*self._facts, *self._counts, *sums]):
            for amount, count in permutations(together[: MOST_MEASURES * 2], 2):
                if formulas.can_be_divided(amount, count):
                    yield formulas.mean_per(amount, count)

    def _products(self) -> Iterator[Fact]:
        for siblings in self._groups.siblings:
            prices = [fact for fact in siblings if fact.measure.is_money and fact.measure.is_mean]
            quantities = [fact for fact in siblings if not fact.measure.is_money]
            for price, quantity in product(prices, quantities):
                yield formulas.worth(price, quantity)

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

    @cached_property
    def _usual(self) -> list[Fact]:
        """The means that a row may be said to be above or below, and the totals of rates."""
        totals = [fact for fact in self._facts if not fact.scope.is_row]
        given = [fact for fact in totals if not formulas.can_be_added([fact])]
        worked_out = [formulas.mean_of(formulas.total_of(each)) for each in self._groups.series]
        return given + worked_out


def against_a_goal(claim: Claim, facts: Sequence[Fact], said: Sequence[Figure]) -> Iterator[Fact]:
    """How far a value is from a number of the sender's, such as a goal or a guess."""
    cues = claim.cues
    is_a_gap = bool(cues.operations) or cues.is_remainder
    if not (is_a_gap or cues.is_the_senders):
        return
    goals = [goal for goal in said if 0 < goal.value < math.inf and goal.unit is not Unit.PERCENT]
    for goal in goals[:_MOST_GOALS]:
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


def _joint_changes(sums: Sequence[Fact]) -> Iterator[Fact]:
    """How much several rows, together, have risen or fallen."""
    for now, before in permutations(sums, 2):
        is_of_the_same = now.kind == before.kind and now.scope.names == before.scope.names
        if is_of_the_same and before.scope.is_before(now.scope):
            yield formulas.difference(now, before)


def _both_ways(one: Fact, other: Fact) -> list[tuple[Fact, Fact]]:
    return [(one, other), (other, one)]


def _are_alike(one: Fact, other: Fact) -> bool:
    return one.measure.unit == other.measure.unit


def _holds_the_others(fact: Fact, siblings: Sequence[Fact]) -> bool:
    """As what is on hand is the reserved and the available. Small counts do that by chance."""
    others = [each for each in siblings if each is not fact and _are_alike(each, fact)]
    is_their_sum = any(a.value + b.value == fact.value for a, b in combinations(others, 2))
    return is_their_sum and fact.measure.unit != COUNT


def _is_part_of(part: Fact, whole: Fact) -> bool:
    return part in whole.operands or part.scope.is_within(whole.scope)
