"""Whether a claim gives a value its own unit and label."""

from collections.abc import Sequence

from channel_bridge.assistant.claims.claims import Claim
from channel_bridge.assistant.claims.facts import Fact, Measure, Operation
from channel_bridge.assistant.claims.figures import Unit
from channel_bridge.assistant.claims.terms import (
    AMOUNTS,
    ITEM,
    MEASURES,
    PRODUCT,
    THINGS,
    UNIT,
    Terms,
    term,
    terms,
)
from shared.text.formats import is_percentage
from shared.text.words import fold

# What one measure less another may be called.
_REMAINDERS = terms("pendente aberto saldo")
# A measure, and also where others are: "disponíveis em estoque".
_BROAD = terms("estoque")
_INTERCHANGEABLE = [terms("pedido nota"), terms("item produto")]


def has_unit(claim: Claim, measure: Measure) -> bool:
    written = claim.figure.unit
    if measure.unit is None:
        return written is not Unit.FOREIGN_MONEY or not measure.is_labelled
    if measure.is_money:
        return written is Unit.MONEY or (written is None and claim.noun is None)
    if is_percentage(measure.unit):
        return written is Unit.PERCENT
    if measure.unit == "x" or written is not None:
        is_foreign = written is Unit.FOREIGN_MONEY and measure.unit in ("USD", "EUR")
        return is_foreign or (written is Unit.TIMES and measure.unit in ("x", "count"))
    return claim.noun is None or claim.noun in _nouns(measure)


def _nouns(measure: Measure) -> Terms:
    """What a quantity may be said to be of."""
    unit = term(fold(measure.unit or ""))
    if unit == UNIT:
        return frozenset([UNIT, ITEM])
    if measure.unit != "count":
        return frozenset([unit]) if unit in AMOUNTS else THINGS | AMOUNTS
    nouns = measure.label & (THINGS | AMOUNTS)
    nouns = nouns or measure.topic & THINGS or measure.described & THINGS or THINGS
    return nouns.union(*(group for group in _INTERCHANGEABLE if group & nouns))


class Labels:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self._measures = {fact.measure for fact in facts if fact.operation is None}

    def has(self, said: Terms) -> bool:
        """Whether some result has a measure by one of these terms."""
        return any(measure.label & said - THINGS for measure in self._measures)

    def agree(self, claim: Claim, fact: Fact) -> bool:
        said = claim.terms
        if ITEM in said:
            said |= {PRODUCT}
        inherited = claim.inherited_terms
        if claim.has_own_words or said & fact.measure.label:
            # Under "Estoque:", "119 em quarentena" are not said to be all that is in stock.
            inherited -= fact.measure.topic
        if inherited & fact.measure.label:
            inherited &= fact.measure.label
        said |= inherited
        if fact.operation is Operation.CALCULATION:
            return self._may_be_calculated(claim, fact, said)
        if len({operand.measure.label for operand in fact.operands}) > 1:
            return self._suits_several(claim, fact, said)
        return not self._is_foreign(said, fact.measure) and not self._has_rival(claim, fact, said)

    def _is_foreign(self, said: Terms, measure: Measure) -> bool:
        """A word for another measure: "cancelados" of the billed, "lucro" of sales."""
        strange = said - THINGS - measure.label
        has_its_name = bool(said & measure.label - THINGS)
        if not (measure.is_money and measure.label & MEASURES) or has_its_name:
            strange -= measure.topic
        if has_its_name:
            strange -= _BROAD
        if any(self._singles_out(word, measure) for word in strange):
            return True
        if has_its_name or not measure.label & MEASURES:
            strange -= measure.described
        return measure.is_labelled and bool(measure.label) and bool(strange & MEASURES)

    def _singles_out(self, word: str, measure: Measure) -> bool:
        """Whether it is in the label of just one other measure of this kind."""
        alike = {other.label for other in self._measures if other.is_money == measure.is_money}
        return sum(word in label for label in alike) == 1 and bool(measure.label)

    def _has_rival(self, claim: Claim, fact: Fact, said: Terms) -> bool:
        """Another measure that the words fit better."""
        own = said & fact.measure.label
        for rival in self._measures:
            if rival.label == fact.measure.label or not self._could_be(claim, rival, fact):
                continue
            fitting = said & rival.label
            if fitting - THINGS > own - THINGS:
                return True
            if fitting and rival.label <= THINGS and not own and not claim.noun:
                return claim.figure.unit is None and not said - THINGS
        return False

    def _could_be(self, claim: Claim, rival: Measure, fact: Fact) -> bool:
        if fact.operation in (Operation.SHARE, Operation.CHANGE, Operation.RATIO):
            return True
        return has_unit(claim, rival) and not (fact.operation is Operation.COUNT and claim.noun)

    def _suits_several(self, claim: Claim, fact: Fact, said: Terms) -> bool:
        measure = fact.measure
        words = said - THINGS
        labels = [operand.measure.label for operand in fact.operands]
        strange = words - measure.label - measure.topic - _REMAINDERS
        if strange - measure.described or any(self._singles_out(w, measure) for w in strange):
            return False
        if fact.operation is Operation.SUM:
            # "8 pedidos aguardando" is one measure, and not that and another added up.
            named = words - _REMAINDERS.difference(*labels) - {term("aberto")}
            if Operation.SUM in claim.cues.allowed:
                named -= measure.topic
            return (
                not named
                or all(label & named for label in labels)
                or (bool(words - named) and all(label & words for label in labels))
            )
        if fact.operation is Operation.SHARE:
            # "1,6% está reservado": what is named is the part.
            return not words - measure.topic or bool(words & labels[0])
        is_called_so = bool(claim.cues.operations) or claim.cues.is_remainder
        return is_called_so or not claim.terms & measure.label - THINGS

    def _may_be_calculated(self, claim: Claim, fact: Fact, said: Terms) -> bool:
        """A calculator's result is not the stock, whatever was put into it."""
        if not said & MEASURES and not self.has(said):
            return True
        if not fact.operands:
            return not self.has(said) and claim.cues.is_hypothetical
        return claim.cues.is_hypothetical or bool(claim.cues.operations) or claim.cues.is_remainder
