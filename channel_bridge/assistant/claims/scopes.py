"""Whether a claim gives a value to the right row, branch and period."""

from collections.abc import Sequence
from itertools import pairwise

from channel_bridge.assistant.claims.claims import ASPECTS, Claim, Said
from channel_bridge.assistant.claims.clauses import Mention
from channel_bridge.assistant.claims.evidence import Evidence
from channel_bridge.assistant.claims.facts import Fact, Operation, Scope
from channel_bridge.assistant.claims.names import Name, Place
from channel_bridge.assistant.claims.periods import Earlier, When
from channel_bridge.language.calendar_units import DAY, Span

COMPARISONS = (Operation.DIFFERENCE, Operation.CHANGE, Operation.RATIO)


class Scopes:
    def __init__(self, evidence: Evidence) -> None:
        self._periods = evidence.periods
        self._facts = evidence.facts

    def wrong_aspect(self, claim: Claim, fact: Fact) -> type | None:
        """`Name`, `Place` or `When`, if the claim has that wrong."""
        for aspect in ASPECTS:
            if not self._agrees(claim.said[aspect], fact, aspect):
                return aspect
        for mention in claim.against if fact.operation in COMPARISONS else ():
            is_about_measures = len({operand.scope for operand in fact.operands}) == 1
            if not is_about_measures and not self.fits(mention, fact.operands[1].scope):
                return When if isinstance(mention, When | Earlier) else type(mention)
        if fact.operation is Operation.SUM or fact.operation is Operation.MEAN:
            return self._unnamed_in_a_sum(claim, fact)
        return self._unnamed(claim, fact)

    def fits(self, mention: Mention, scope: Scope) -> bool:
        match mention:
            case Name(candidates):
                return bool(candidates & scope.names)
            case Place(codes, is_every=True):
                return not scope.branches or len(scope.branches) >= min(len(codes), 2)
            case Place(codes):
                return not scope.branches or scope.branches <= codes
            case Earlier():
                period = scope.period
                return scope.is_compared or bool(period and mention.fits(period, self._periods))
            case When():
                return _is_then(mention, scope)

    def _agrees(self, said: Said, fact: Fact, aspect: type) -> bool:
        if not said.mentions:
            return True
        scopes = [fact.scope]
        if fact.operation in (*COMPARISONS, Operation.SHARE):
            scopes = [operand.scope for operand in fact.operands]
        if not said.is_firm:
            return any(self._admits(m, scope) for m in said.mentions for scope in scopes)
        if fact.operation in COMPARISONS:
            return all(self._is_in_comparison(mention, fact) for mention in said.mentions)
        if fact.operation is Operation.SHARE:
            is_of_the_part = any(self.fits(mention, fact.scope) for mention in said.mentions)
            return (
                is_of_the_part
                or self._covers(said.mentions, fact.operands[0], aspect)
                or (aspect is not Name and self._covers(said.mentions, fact.operands[1], aspect))
            )
        return self._covers(said.mentions, fact, aspect)

    def _covers(self, mentions: Sequence[Mention], fact: Fact, aspect: type) -> bool:
        """Whether they name all that the value is of, and nothing else."""
        scope = fact.scope
        parts = [operand.scope for operand in fact.operands]
        if fact.operation not in (Operation.SUM, Operation.MEAN) or len(parts) < 2:
            parts = [scope]
        if aspect is Place and len(parts) == 1 and len(scope.branches) > 1:
            parts = [Scope(branches=frozenset([code])) for code in scope.branches]
        if aspect is not Name and all(self.fits(mention, scope) for mention in mentions):
            return True
        are_all_named = all(any(self.fits(m, part) for m in mentions) for part in parts)
        are_all_there = all(any(self.fits(m, p) for p in [*parts, scope]) for m in mentions)
        return (are_all_named and are_all_there) or (aspect is When and _add_up(mentions, scope))

    def _is_in_comparison(self, mention: Mention, fact: Fact) -> bool:
        scopes = [operand.scope for operand in fact.operands]
        spans = [scope.period for scope in scopes if scope.period]
        if spans:
            # "Entre outubro e novembro"
            scopes.append(Scope(period=Span(min(spans).first, max(spans).last)))
        is_a_period = isinstance(mention, When | Earlier)
        return any(self.fits(mention, scope) for scope in scopes[: 3 if is_a_period else 2])

    def _admits(self, mention: Mention, scope: Scope) -> bool:
        """What was said further away rules out another row, branch or period, but not the whole."""
        match mention:
            case Name():
                return not scope.is_one_of_several or self.fits(mention, scope)
            case Place(codes):
                return not scope.branches or bool(codes & scope.branches)
            case When():
                return scope.period is None or mention.touches(scope.period)
            case Earlier():
                return True

    def _unnamed(self, claim: Claim, fact: Fact) -> type | None:
        """A part that is given as if it were the whole."""
        scope = fact.scope
        if claim.is_reference or fact.operation is Operation.CALCULATION:
            return None
        if scope.is_rest and not claim.cues.is_rest:
            return Name
        said = [mention for each in claim.said.values() for mention in each.mentions]
        if fact.operation in COMPARISONS:
            scopes = [operand.scope for operand in fact.operands]
            said += claim.against
        else:
            scopes = [scope]
            periods = claim.said[When].mentions
            if scope.is_compared and not any(self.fits(mention, scope) for mention in periods):
                return When
        if not scope.is_one_of_several or claim.cues.picks_a_row:
            return None
        return None if any(self._singles_out(said, each, fact) for each in scopes) else Name

    def _singles_out(self, mentions: Sequence[Mention], scope: Scope, fact: Fact) -> bool:
        others = {
            other.scope
            for other in self._facts
            if other.sources <= fact.sources and other.scope.is_row and other.scope != scope
        }
        for mention in mentions:
            is_a_name = isinstance(mention, Name)
            if self.fits(mention, scope) and (
                is_a_name or not all(self.fits(mention, o) for o in others if not o.is_compared)
            ):
                return True
        return False

    def _unnamed_in_a_sum(self, claim: Claim, fact: Fact) -> type | None:
        scopes = {operand.scope for operand in fact.operands}
        if len(scopes) < 2:
            return self._unnamed(claim, fact)
        said = [mention for each in claim.said.values() for mention in each.mentions]
        if Operation.SUM in claim.cues.allowed or fact.operation is Operation.MEAN or said:
            return None if self._is_a_known_part(claim, fact, said) else Name
        return Name

    def _is_a_known_part(self, claim: Claim, fact: Fact, said: Sequence[Mention]) -> bool:
        """Some rows' sum is not "o total" of a result that has another."""
        if not fact.scope.is_row or claim.top or claim.cues.is_rest or claim.cues.is_of_those:
            return True
        if all(self._singles_out(said, each.scope, each) for each in fact.operands):
            return True
        first = fact.operands[0]
        return not any(
            (
                other.operation is None
                and other.sources <= fact.sources
                and (other.measure.label, other.measure.unit)
                == (first.measure.label, first.measure.unit)
                and other.scope.is_row
                and other.scope.is_compared == first.scope.is_compared
                and other not in fact.operands
            )
            or (other.scope.is_rest and other.sources <= fact.sources)
            for other in self._facts
        )


def _is_then(when: When, scope: Scope) -> bool:
    if any(when.fits(Span(day, day)) for day in scope.days):
        return True
    if scope.period is None:
        return not scope.days
    return when.fits(scope.period, is_compared=scope.is_compared)


def _add_up(mentions: Sequence[Mention], scope: Scope) -> bool:
    """As "ontem e hoje" do, for a period of those two days."""
    spans = sorted(min(mention.spans) for mention in mentions if isinstance(mention, When))
    are_adjacent = all(one.last + DAY == other.first for one, other in pairwise(spans))
    return len(spans) > 1 and are_adjacent and scope.period == Span(spans[0].first, spans[-1].last)
