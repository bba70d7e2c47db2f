"""Whether a claim has its comparison the right way round, and its row in the right place."""

import re
from collections.abc import Sequence

from channel_bridge.assistant.claims.evidence.facts import COMPARISONS, Fact, Operation, Scope
from channel_bridge.assistant.claims.reply.claims import Claim
from channel_bridge.assistant.claims.reply.cues import Direction
from channel_bridge.assistant.claims.scopes import Scopes
from channel_bridge.assistant.claims.words.terms import EXTREMES

_THE_EXTREME_IS = re.compile(
    r"\b[oa] (?:maior|menor) (?:pedido|venda|compra|nota) (?:foi|e)(?: de)?$"
)


def runs_backwards(claim: Claim) -> bool:
    """As in "caiu de 304 para 380"."""
    if claim.becomes is None or claim.cues.direction is None:
        return False
    return (claim.becomes.value > claim.figure.value) != (claim.cues.direction is Direction.UP)


def has_direction(claim: Claim, fact: Fact, scopes: Scopes) -> bool:
    cues = claim.cues
    if fact.operation not in COMPARISONS:
        return _has_sign(claim, fact)
    if cues.direction is None:
        return True
    gap = fact.value - 1 if fact.operation is Operation.RATIO else fact.value
    if gap and (gap > 0) != (cues.direction is Direction.UP):
        return False
    one, other = fact.operands
    if fact.is_of_one_scope:
        # One measure is not another that has risen.
        return not cues.is_trend or one.measure == other.measure
    return bool(claim.against) or _is_about(claim, one.scope, other.scope, scopes)


def _has_sign(claim: Claim, fact: Fact) -> bool:
    if fact.value >= 0:
        # A dash before a figure may be a subtraction's.
        return claim.figure.sign >= 0 or not fact.value or claim.cues.is_hypothetical
    return claim.figure.sign < 0 or claim.cues.is_a_loss


def _is_about(claim: Claim, one: Scope, other: Scope, scopes: Scopes) -> bool:
    """Whether it is `one` that the claim compares with `other`, which it does not name so."""
    if claim.cues.is_trend:
        # One row does not rise or fall to another of the same period, though it may have a sign.
        is_at_once = one.period is not None and one.period == other.period
        return not one.is_before(other) and bool(claim.figure.sign or not is_at_once)
    # What is said to have more is what the sentence is about.
    for said in claim.said.values():
        for mention in said.mentions[:1]:
            if scopes.fits(mention, one) != scopes.fits(mention, other):
                return scopes.fits(mention, one) or not said.is_own
    return not one.is_before(other)


def has_rank(claim: Claim, fact: Fact, facts: Sequence[Fact]) -> bool:
    """By its own measure, by the result's first, or by a change that the sentence speaks of."""
    rank = claim.cues.rank
    if _THE_EXTREME_IS.search(claim.before) and not fact.scope.is_row and not fact.operation:
        # A total is not "o maior pedido", unless that is its measure.
        return bool(fact.measure.label & EXTREMES)
    if fact.measure.label & claim.terms & EXTREMES and fact.measure.is_money:
        return True
    if rank is None or not fact.scope.is_one_of_several or fact.scope.is_compared:
        return True
    of_its_result = (other for other in facts if other.sources == fact.sources)
    rows = [other for other in of_its_result if other.scope.is_row and not other.scope.is_compared]
    of_its_row = [other for other in rows if other.scope == fact.scope]
    criteria = [other for other in of_its_row if other.operation is None][:1]
    if fact in of_its_row:
        criteria.append(fact)
    if claim.cues.is_trend:
        criteria += [other for other in of_its_row if other.operation in COMPARISONS]
    return not criteria or any(_is_in_place(rank, each, rows) for each in criteria)


def _is_in_place(rank: int, fact: Fact, rows: Sequence[Fact]) -> bool:
    values = [
        row.value for row in rows if row.kind == fact.kind and row.operation is fact.operation
    ]
    # "A maior queda" is the smallest change.
    is_a_fall = fact.operation in COMPARISONS and fact.value < 0
    ordered = sorted(values, reverse=(rank > 0) != is_a_fall)
    # A place past the last is of a later page.
    return abs(rank) > len(ordered) or fact.value == ordered[abs(rank) - 1]
