"""Each figure of a reply has to be a value of the turn's results, or be worked out from them."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import chain

from channel_bridge.assistant.claims.arithmetic.candidates import Arithmetic, against_a_goal
from channel_bridge.assistant.claims.comparisons import has_direction, has_rank, runs_backwards
from channel_bridge.assistant.claims.evidence.facts import Fact
from channel_bridge.assistant.claims.evidence.turn import Evidence, Quotation
from channel_bridge.assistant.claims.labels import Labels, has_operation, has_unit
from channel_bridge.assistant.claims.reply.claims import Claim
from channel_bridge.assistant.claims.reply.clauses import Aspect
from channel_bridge.assistant.claims.reply.lines import read_reply
from channel_bridge.assistant.claims.reply.prose import is_prose
from channel_bridge.assistant.claims.scopes import Scopes
from channel_bridge.assistant.claims.words.figures import Figure, Hedge, Unit
from channel_bridge.assistant.claims.words.terms import THINGS

# A reply with this many is wrong already, and each one more costs a search.
_MOST_PROBLEMS = 8


class Fault(StrEnum):
    """In the order in which they are looked for."""

    UNSUPPORTED = "unsupported"
    UNIT = "unit"
    LABEL = "label"
    ROW = "row"
    BRANCH = "branch"
    PERIOD = "period"
    DIRECTION = "direction"
    RANK = "rank"


_FAULT_OF_ASPECT = {Aspect.WHO: Fault.ROW, Aspect.WHERE: Fault.BRANCH, Aspect.WHEN: Fault.PERIOD}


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
    reading = read_reply(reply, evidence)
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
    """Takes a reply's claims in their order, since one may go on from the one before."""

    def __init__(self, evidence: Evidence, scopes: Scopes, arithmetic: Arithmetic) -> None:
        self._evidence = evidence
        self._scopes = scopes
        self._arithmetic = arithmetic
        self._labels = Labels(evidence.facts)
        self._last: Fact | None = None
        self._origin: Fact | None = None
        """In "de 304 para 380", the value of 304."""
        self.sources: set[int] = set()

    def fault_in(self, claim: Claim) -> Fault | None:
        is_measured = self._labels.has(claim.terms)
        if is_prose(claim, is_measured=is_measured, has_durations=self._evidence.has_durations):
            return None
        if runs_backwards(claim):
            return Fault.DIRECTION
        faults = []
        for fact in self._candidates(claim):
            fault = self._contradiction(claim, fact)
            if fault is None:
                self._accept(claim, fact)
                return None
            # A sum that matches by chance says nothing of what went wrong.
            if not fact.operands or fault is Fault.DIRECTION:
                faults.append(fault)
        if self._is_the_senders(claim) or self._is_quoted(claim):
            return None
        # The value that came furthest through the checks is the one that was meant.
        return max(faults, key=list(Fault).index, default=Fault.UNSUPPORTED)

    def _accept(self, claim: Claim, fact: Fact) -> None:
        self.sources |= fact.sources
        self._arithmetic.note(fact)
        self._last = fact
        self._origin = fact if claim.becomes else None

    def _candidates(self, claim: Claim) -> Iterator[Fact]:
        figure = claim.figure
        facts = self._evidence.facts
        goals = against_a_goal(claim, facts, self._evidence.said)
        # To a sender who spoke of "5 milhões", those words confirm it, and are no rounding.
        is_an_echo = figure.hedge is Hedge.NONE and self._was_said(figure)
        for fact in chain(facts, self._arithmetic.candidates(claim), goals):
            values = [fact.value]
            if figure.unit is Unit.PERCENT and fact.measure.unit is None:
                values.append(fact.value * 100)
            if is_an_echo:
                values = [v for v in values if math.isclose(abs(v), figure.value, rel_tol=0.01)]
            if any(map(figure.stands_for, values)):
                yield fact

    def _was_said(self, figure: Figure) -> bool:
        return any(figure.is_exactly(said.value) for said in self._evidence.said)

    def _contradiction(self, claim: Claim, fact: Fact) -> Fault | None:
        if not has_unit(claim, fact.measure):
            return Fault.UNIT
        if not (has_operation(claim, fact) and self._labels.agree(claim, fact)):
            return Fault.LABEL
        aspect = self._scopes.wrong_aspect(claim, fact, self._last)
        if aspect:
            return _FAULT_OF_ASPECT[aspect]
        goes_back = self._origin is not None and fact.scope.is_before(self._origin.scope)
        if goes_back or not has_direction(claim, fact, self._scopes):
            return Fault.DIRECTION
        return None if has_rank(claim, fact, self._evidence.facts) else Fault.RANK

    def _is_the_senders(self, claim: Claim) -> bool:
        """Their own number may be denied, or quoted as theirs, but never given as a fact."""
        figure = claim.figure
        is_a_bound = figure.hedge in (Hedge.OVER, Hedge.UNDER)
        if is_a_bound and any(map(figure.is_exactly, self._evidence.limits)):
            return True
        if not self._was_said(figure):
            return False
        if is_a_bound:
            sign = 1 if figure.hedge is Hedge.OVER else -1
            beyond = (f for f in self._evidence.facts if (f.value - figure.value) * sign > 0)
            if any(self._contradiction(claim, fact) is None for fact in beyond):
                return True
        return claim.cues.is_the_senders or claim.is_reference

    def _is_quoted(self, claim: Claim) -> bool:
        for quotation in self._evidence.quotations:
            if claim.figure.is_exactly(quotation.figure.value) and _may_quote(claim, quotation):
                if quotation.source is not None:
                    self.sources.add(quotation.source)
                return True
        return False


def _may_quote(claim: Claim, quotation: Quotation) -> bool:
    if quotation.source is None:
        # An error may repeat what the model sent, so it vouches for a limit and for no data.
        return not claim.terms - THINGS and claim.next_word == quotation.next_word
    if quotation.is_in_prose:
        return True
    # "18 litros" of "Tinta 18 L"
    is_followed_alike = bool(claim.after) and claim.after[0] == quotation.next_word[:1]
    return is_followed_alike and claim.noun not in THINGS and claim.figure.unit is None
