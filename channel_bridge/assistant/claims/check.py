"""Each figure of a reply has to be a value of the turn's results, or be worked out from them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain

from channel_bridge.assistant.claims.arithmetic import Arithmetic
from channel_bridge.assistant.claims.claims import Claim, read_claims
from channel_bridge.assistant.claims.cues import Direction
from channel_bridge.assistant.claims.evidence import Evidence
from channel_bridge.assistant.claims.facts import Fact, Operation, Scope, derive
from channel_bridge.assistant.claims.figures import Hedge, Unit
from channel_bridge.assistant.claims.labels import Labels, has_unit
from channel_bridge.assistant.claims.names import Name, Place
from channel_bridge.assistant.claims.periods import When
from channel_bridge.assistant.claims.prose import is_prose
from channel_bridge.assistant.claims.scopes import COMPARISONS, Scopes
from channel_bridge.assistant.claims.terms import THINGS

# A reply with this many is wrong already, and each one more costs a search.
_MOST_PROBLEMS = 8


class Fault(StrEnum):
    UNSUPPORTED = "unsupported"
    UNIT = "unit"
    LABEL = "label"
    ROW = "row"
    BRANCH = "branch"
    PERIOD = "period"
    DIRECTION = "direction"
    RANK = "rank"


_FAULT_OF_ASPECT = {Name: Fault.ROW, Place: Fault.BRANCH, When: Fault.PERIOD}


@dataclass(frozen=True)
class Problem:
    figure: str
    fault: Fault


@dataclass(frozen=True)
class Verdict:
    problems: Sequence[Problem]
    sources: frozenset[int]
    """The results that its figures come from, by their place in the turn."""


def check_reply(reply: str, evidence: Evidence) -> Verdict:
    """`reply` is in the chat's markup, as the sender would get it."""
    reading = read_claims(reply, evidence)
    scopes = Scopes(evidence)
    checker = _Checker(evidence, scopes, Arithmetic(evidence.facts, reading.mentions, scopes))
    problems = [Problem(code, Fault.UNSUPPORTED) for code in reading.unknown_codes]
    for claim in reading.claims:
        if len(problems) >= _MOST_PROBLEMS:
            break
        fault = checker.fault_in(claim)
        if fault:
            problems.append(Problem(claim.figure.typed, fault))
    return Verdict(problems, frozenset(checker.sources))


class _Checker:
    def __init__(self, evidence: Evidence, scopes: Scopes, arithmetic: Arithmetic) -> None:
        self._evidence = evidence
        self._scopes = scopes
        self._arithmetic = arithmetic
        self._labels = Labels(evidence.facts)
        self._origin: Fact | None = None
        """The value that the last figure said the next one came from."""
        self.sources: set[int] = set()

    def fault_in(self, claim: Claim) -> Fault | None:
        if is_prose(claim, is_measured=self._labels.has(claim.terms)):
            return None
        if _runs_backwards(claim):
            return Fault.DIRECTION
        faults = []
        for fact in self._candidates(claim):
            fault = self._contradiction(claim, fact)
            if fault is None:
                self.sources |= fact.sources
                self._arithmetic.note(fact)
                self._origin = fact if claim.becomes else None
                return None
            if not fact.operands or fault is Fault.DIRECTION:
                faults.append(fault)
        if self._is_the_senders(claim) or self._is_quoted(claim):
            return None
        # The value that came furthest through the checks is the one that was meant.
        return max(faults, key=list(Fault).index, default=Fault.UNSUPPORTED)

    def _candidates(self, claim: Claim) -> Iterator[Fact]:
        figure = claim.figure
        facts = self._evidence.facts
        worked_out = chain(self._arithmetic.candidates(claim), self._against_the_senders(claim))
        for fact in chain(facts, worked_out):
            is_a_fraction = figure.unit is Unit.PERCENT and fact.measure.unit is None
            if figure.stands_for(fact.value) or (
                is_a_fraction and figure.stands_for(fact.value * 100)
            ):
                yield fact

    def _contradiction(self, claim: Claim, fact: Fact) -> Fault | None:
        if not has_unit(claim, fact.measure):
            return Fault.UNIT
        if not (_is_worked_out_so(claim, fact) and self._labels.agree(claim, fact)):
            return Fault.LABEL
        aspect = self._scopes.wrong_aspect(claim, fact)
        if aspect:
            return _FAULT_OF_ASPECT[aspect]
        if not self._has_direction(claim, fact):
            return Fault.DIRECTION
        return None if self._has_rank(claim, fact) else Fault.RANK

    def _has_direction(self, claim: Claim, fact: Fact) -> bool:
        cues = claim.cues
        if self._origin and _is_before(fact.scope, self._origin.scope):
            return False
        if fact.operation not in COMPARISONS:
            return claim.figure.sign >= 0 or fact.value <= 0
        if cues.direction is None:
            return True
        value = fact.value - 1 if fact.operation is Operation.RATIO else fact.value
        if value and (value > 0) != (cues.direction is Direction.UP):
            return False
        one, other = (operand.scope for operand in fact.operands)
        if one == other:
            # One measure is not another that has risen.
            return not cues.is_trend or len({each.measure for each in fact.operands}) == 1
        return bool(claim.against) or self._is_about(claim, one, other)

    def _is_about(self, claim: Claim, one: Scope, other: Scope) -> bool:
        """Whether it is `one` that the claim compares with `other`, which it does not name so."""
        cues = claim.cues
        is_backwards = _is_before(one, other)
        if is_backwards and cues.is_trend:
            return False
        # What is said to have more is what the sentence is about.
        for said in claim.said.values():
            for mention in said.mentions[:1] if not cues.is_trend else ():
                if self._scopes.fits(mention, one) != self._scopes.fits(mention, other):
                    return self._scopes.fits(mention, one) or not said.is_own
        return not is_backwards

    def _has_rank(self, claim: Claim, fact: Fact) -> bool:
        """By its own measure, by the result's first, or by a change that the sentence speaks of."""
        rank = claim.cues.rank
        if rank is None or not fact.scope.is_one_of_several or fact.scope.is_compared:
            return True
        rows = [
            other
            for other in self._evidence.facts
            if other.sources == fact.sources and other.scope.is_row and not other.scope.is_compared
        ]
        of_the_row = [other for other in rows if other.scope == fact.scope]
        criteria = [other for other in of_the_row if other.operation is None][:1]
        if fact in of_the_row and (fact.operation is None or fact.operation in COMPARISONS):
            criteria.append(fact)
        if claim.cues.is_trend:
            criteria += [other for other in of_the_row if other.operation in COMPARISONS]
        return not criteria or any(_is_in_place(rank, each, rows) for each in criteria)

    def _is_the_senders(self, claim: Claim) -> bool:
        """Their own number may be denied, or quoted as theirs, but never given as a fact."""
        figure = claim.figure
        is_a_bound = figure.hedge in (Hedge.OVER, Hedge.UNDER)
        if is_a_bound and any(map(figure.is_exactly, self._evidence.limits)):
            return True
        if not any(figure.is_exactly(said.value) for said in self._evidence.said):
            return False
        if is_a_bound:
            sign = 1 if figure.hedge is Hedge.OVER else -1
            beyond = (f for f in self._evidence.facts if (f.value - figure.value) * sign > 0)
            if any(self._contradiction(claim, fact) is None for fact in beyond):
                return True
        return claim.cues.is_the_senders

    def _against_the_senders(self, claim: Claim) -> Iterator[Fact]:
        """How far a value is from the sender's goal or guess."""
        for said in self._evidence.said:
            for fact in self._evidence.facts:
                is_in_kind = (said.unit is Unit.MONEY) <= fact.measure.is_money
                if fact.operation or not said.value or said.unit is Unit.PERCENT or not is_in_kind:
                    continue
                goal = replace(fact, value=said.value)
                gap = fact.value - said.value
                if claim.cues.operations or claim.cues.is_remainder:
                    yield derive(gap, Operation.DIFFERENCE, (fact, goal))
                    yield derive(gap / said.value * 100, Operation.CHANGE, (fact, goal))
                if claim.cues.is_the_senders:
                    yield derive(fact.value / said.value * 100, Operation.SHARE, (fact, goal))

    def _is_quoted(self, claim: Claim) -> bool:
        """From a result's text: a document, a message, or a name such as "Tinta 18 L"."""
        for quotation in self._evidence.quotations:
            is_followed_alike = quotation.next_word[:1] == claim.after[:1] and claim.after
            is_in_a_name = is_followed_alike and claim.noun not in THINGS and not claim.figure.unit
            if claim.figure.is_exactly(quotation.figure.value) and (
                quotation.is_in_prose or is_in_a_name
            ):
                self.sources |= {quotation.source} if quotation.source is not None else set()
                return True
        return False


def _is_worked_out_so(claim: Claim, fact: Fact) -> bool:
    """A total is not "a média", nor "um aumento"; and a mean is not given as a total."""
    cues = claim.cues
    if fact.operation is Operation.CALCULATION:
        return True
    needs_a_word = fact.operation in (Operation.DIFFERENCE, Operation.CHANGE, Operation.MEAN)
    if needs_a_word and fact.operation not in cues.allowed:
        return False
    if fact.operation is Operation.MEAN and cues.per and fact.per and cues.per != fact.per:
        return False
    if not cues.operations or fact.operation in cues.operations:
        return True
    if fact.operation is not None:
        return False
    # A result's own measure may be a mean, a rate or a change.
    measure = fact.measure
    if Operation.MEAN in cues.operations:
        return measure.is_mean or not measure.is_labelled
    return claim.figure.unit is Unit.PERCENT or measure.is_change or not measure.is_labelled


def _is_before(one: Scope, other: Scope) -> bool:
    return bool(one.period and other.period and one.period.last < other.period.first)


def _runs_backwards(claim: Claim) -> bool:
    """As in "caiu de 304 para 380"."""
    if claim.becomes is None or claim.cues.direction is None:
        return False
    return (claim.becomes.value > claim.figure.value) != (claim.cues.direction is Direction.UP)


def _is_in_place(rank: int, fact: Fact, rows: Sequence[Fact]) -> bool:
    kind = (fact.measure.label, fact.operation)
    values = [other.value for other in rows if (other.measure.label, other.operation) == kind]
    # "A maior queda" is the smallest change.
    is_a_fall = fact.operation in COMPARISONS and fact.value < 0
    ordered = sorted(values, reverse=(rank > 0) != is_a_fall)
    return fact.value in ordered[abs(rank) - 1 : abs(rank)]
