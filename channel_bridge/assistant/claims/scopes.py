"""Whether a claim gives a value to the right row, branch and period."""

from collections.abc import Sequence
from itertools import pairwise

from channel_bridge.assistant.claims.evidence.facts import COMPARISONS, Fact, Operation, Scope
from channel_bridge.assistant.claims.evidence.turn import Evidence
from channel_bridge.assistant.claims.reply.claims import Claim, Said
from channel_bridge.assistant.claims.reply.clauses import Aspect, Mention, aspect_of
from channel_bridge.assistant.claims.words.names import Name, Place
from channel_bridge.assistant.claims.words.periods import Relative, When
from shared.calendar_units import DAY, Span


class Scopes:
    def __init__(self, evidence: Evidence) -> None:
        self._periods = evidence.periods
        self._rows = [fact for fact in evidence.facts if fact.scope.is_row or fact.scope.is_rest]

    def wrong_aspect(self, claim: Claim, fact: Fact, last: Fact | None) -> Aspect | None:
        """`last` is the value of the figure before, whose row this one need not name again."""
        has_its_status = bool(fact.scope.statuses) and fact.scope.statuses <= claim.terms
        for aspect in Aspect:
            if aspect is Aspect.WHO and has_its_status and not claim.said[aspect].is_own:
                continue
            if not self._agrees(claim.said[aspect], fact, aspect):
                return aspect
        if fact.operation in COMPARISONS and not fact.is_of_one_scope:
            for mention in claim.against:
                if not self.fits(mention, fact.operands[1].scope):
                    return aspect_of(mention)
        if claim.is_reference or fact.operation is Operation.CALCULATION:
            return None
        if self._hides_its_period(claim, fact):
            return Aspect.WHEN
        goes_on = last is not None and last.scope == fact.scope
        is_clear = (goes_on or self._says_which(claim, fact)) and self._says_of_what(claim, fact)
        return None if is_clear else Aspect.WHO

    def fits(self, mention: Mention, scope: Scope) -> bool:
        match mention:
            case Name(candidates):
                return bool(candidates & scope.names)
            case Place(_, count) if count:
                return not scope.branches or len(scope.branches) in count
            case Place(codes):
                return not scope.branches or scope.branches <= codes
            case Relative():
                return mention.fits(scope.period, self._periods, is_compared=scope.is_compared)
            case When():
                return _is_then(mention, scope)

    def _agrees(self, said: Said, fact: Fact, aspect: Aspect) -> bool:
        if not said.mentions:
            return True
        scopes = [fact.scope]
        if fact.operation in (*COMPARISONS, Operation.SHARE):
            scopes = [operand.scope for operand in fact.operands]
        if not said.is_firm:
            return any(self._admits(m, scope) for m in said.mentions for scope in scopes)
        if fact.operation in COMPARISONS:
            return all(self._is_in_comparison(mention, scopes) for mention in said.mentions)
        if fact.operation is Operation.SHARE:
            part, whole = fact.operands
            of_the_part = [m for m in said.mentions if not self.fits(m, whole.scope)]
            return not of_the_part or self._covers(of_the_part, part, aspect)
        return self._covers(said.mentions, fact, aspect)

    def _covers(self, mentions: Sequence[Mention], fact: Fact, aspect: Aspect) -> bool:
        """Whether they name all that the value is of, and nothing else."""
        scope = fact.scope
        parts = [operand.scope for operand in fact.addends]
        if aspect is Aspect.WHERE and len(scope.branches) > 1:
            parts = [Scope(branches=frozenset([code])) for code in scope.branches]
        if aspect is not Aspect.WHO and all(self.fits(mention, scope) for mention in mentions):
            return True
        if aspect is Aspect.WHEN and _add_up(mentions, scope):
            return True
        are_all_named = all(any(self.fits(m, part) for m in mentions) for part in parts)
        return are_all_named and all(self._has_a_place(m, parts, mentions) for m in mentions)

    def _has_a_place(
        self, mention: Mention, parts: Sequence[Scope], among: Sequence[Mention]
    ) -> bool:
        """ "O melhor dia da semana foi sexta" names the day, and the week that it is in."""
        if isinstance(mention, When) and len(among) > 1:
            spans = [part.period for part in parts if part.period]
            if spans and all(map(mention.holds, spans)):
                return True
        return any(self.fits(mention, part) for part in parts)

    def _is_in_comparison(self, mention: Mention, scopes: Sequence[Scope]) -> bool:
        spans = [scope.period for scope in scopes if scope.period]
        # "Entre outubro e novembro"
        together = Span(min(spans).first, max(spans).last) if spans else None
        if isinstance(mention, When) and together and mention.fits(together):
            return True
        return any(self.fits(mention, scope) for scope in scopes)

    def _admits(self, mention: Mention, scope: Scope) -> bool:
        """What was said further away rules out another row, branch or period, but not the whole."""
        match mention:
            case Name():
                return not scope.is_one_of_several or self.fits(mention, scope)
            case Place(codes):
                return not scope.branches or bool(codes & scope.branches)
            case When():
                return scope.period is None or mention.touches(scope.period)
            case Relative():
                return True

    def _hides_its_period(self, claim: Claim, fact: Fact) -> bool:
        """A figure of the period of comparison has to say so."""
        if not fact.scope.is_compared or fact.operation in COMPARISONS or claim.cues.is_past:
            return False
        return not any(self.fits(m, fact.scope) for m in claim.said[Aspect.WHEN].mentions)

    def _says_which(self, claim: Claim, fact: Fact) -> bool:
        """A part is not to be given as if it were the whole."""
        if _hides_its_filter(claim, fact):
            return False
        value = fact.operands[0] if fact.operation is Operation.SHARE else fact
        if len({addend.scope for addend in value.addends}) > 1:
            return self._says_which_were_added(claim, value)
        if fact.scope.is_rest:
            return claim.cues.is_rest
        if self._is_the_whole_as_a_part(claim, fact):
            return False
        if not fact.scope.is_one_of_several or claim.cues.picks_a_row:
            return True
        if claim.terms & fact.scope.statuses:
            return True
        sides = fact.operands if fact.operation in COMPARISONS else [fact]
        is_named = any(self._singles_out([*claim.mentions, *claim.against], side) for side in sides)
        return is_named and (len(sides) > 1 or not self._leaves_a_choice(claim, fact))

    def _is_the_whole_as_a_part(self, claim: Claim, fact: Fact) -> bool:
        """As in "os 3 maiores somam" or "os demais somam", with the total of five."""
        if not claim.cues.is_added_up or fact.operation or fact.scope.is_row:
            return False
        if not claim.how_many:
            return claim.cues.is_rest and any(row.sources == fact.sources for row in self._rows)
        groups = [row for row in self._rows if row.kind == fact.kind and row.operation is None]
        groups = [row for row in groups if row.scope.is_compared == fact.scope.is_compared]
        return len(groups) > claim.how_many

    def _leaves_a_choice(self, claim: Claim, fact: Fact) -> bool:
        """As naming only the customer does, when the rows are by customer and by month."""
        rows = {row.scope for row in self._rows if row.sources == fact.sources}
        rows = {row for row in rows if row.is_row and row.is_compared == fact.scope.is_compared}
        for said in claim.said.values():
            rows = {row for row in rows if any(self.picks(m, row) for m in said.mentions)} or rows
        return len({(row.branches, row.period) for row in rows}) > 1

    def _says_which_were_added(self, claim: Claim, fact: Fact) -> bool:
        cues = claim.cues
        if claim.top or cues.is_rest or cues.is_of_those:
            return True
        if all(self._singles_out(claim.mentions, addend) for addend in fact.addends):
            return True
        is_called_a_sum = Operation.SUM in cues.allowed or fact.operation is Operation.MEAN
        first = fact.addends[0]
        left_out = [
            other
            for other in self._rows
            if other.kind == first.kind
            and other.operation is None
            and other.sources <= fact.sources
            and other.scope.is_compared == first.scope.is_compared
            and other not in fact.addends
        ]
        return (is_called_a_sum or bool(claim.mentions)) and not (first.scope.is_row and left_out)

    def _says_of_what(self, claim: Claim, fact: Fact) -> bool:
        """A share is of the whole, unless the claim names the other row that it is of."""
        if fact.operation is not Operation.SHARE or fact.is_of_one_scope:
            return True
        part, whole = fact.operands
        if whole.operation or part.scope.is_within(whole.scope):
            return True
        named = [*claim.mentions, *claim.against]
        return any(self.fits(m, whole.scope) and not self.fits(m, part.scope) for m in named)

    def _singles_out(self, mentions: Sequence[Mention], fact: Fact) -> bool:
        others = {
            other.scope
            for other in self._rows
            if other.sources <= fact.sources and not other.scope.is_compared
        }
        for mention in mentions:
            if isinstance(mention, Name) and self.fits(mention, fact.scope):
                return True
            if self.picks(mention, fact.scope) and not all(self.picks(mention, o) for o in others):
                return True
        return False

    def picks(self, mention: Mention, scope: Scope) -> bool:
        """As "de segunda a quarta" picks three days, though it fits none."""
        holds_it = isinstance(mention, When) and scope.period and mention.holds(scope.period)
        return bool(holds_it) or self.fits(mention, scope)


def _hides_its_filter(claim: Claim, fact: Fact) -> bool:
    """One customer's figure is not the branch's."""
    if not fact.scope.is_filtered or claim.said[Aspect.WHO].mentions or claim.cues.refers_back:
        return False
    return claim.said[Aspect.WHERE].is_own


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
