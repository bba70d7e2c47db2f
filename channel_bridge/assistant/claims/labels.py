"""Whether a claim gives a value its own unit and label."""

import re
from collections.abc import Sequence

from channel_bridge.assistant.claims.evidence.facts import PROPORTIONS, Fact, Measure, Operation
from channel_bridge.assistant.claims.reply.claims import Claim
from channel_bridge.assistant.claims.reply.clauses import Aspect
from channel_bridge.assistant.claims.words.figures import Unit
from channel_bridge.assistant.claims.words.terms import (
    AMOUNTS,
    EXTREMES,
    ITEM,
    MEASURES,
    PRODUCT,
    THINGS,
    UNIT,
    Terms,
    term,
    terms,
)
from channel_bridge.language.words import FILLERS
from shared.text.formats import COUNT, is_percentage

# What one measure less another may be called.
_REMAINDERS = terms("pendente aberto saldo")
# A measure, and also where others are: "disponíveis em estoque".
_BROAD = terms("estoque")
_SHARES = terms("participação percentual parte fatia")
_CHARGES = terms("frete desconto imposto comissão juros lucro margem prejuízo")
_OPEN = terms("aberto")
_DONE = term("concluido")
_INTERCHANGEABLE = [terms("pedido nota"), terms("item produto")]
_PLURAL_NOUN = re.compile(r"\w{3,}(?<![ai]d[oa])(?<!vei)(?<!nte)(?<!meno)(?<!apena)(?<![ui]ai)s")
_OF_A_GOAL = re.compile(r"d[ao] (?:meta|objetivo|orcamento)")
_OF_MONEY = re.compile(r"\b(?:valor|faturamento|receita)\b")
# Everyday verbs, which suit many measures, and those that they cannot be said of.
_NOT_SAID_OF = {
    re.compile(r"\bcompr(?:ou|aram|as?|ad[oa]s?)\b"): terms("cancelado devolvido estoque"),
    re.compile(r"\b(?:devem? #|devendo|dividas?|debitos?)"): terms("faturamento criado expedido"),
    re.compile(r"\b(?:falt|rest)am? (?:\w+ )?#"): terms("recebido faturamento expedido"),
    re.compile(r"\bem falta\b"): terms("reservado disponível"),
}
_HAS_BEEN_DONE = re.compile(r"(?<!sendo )(?<!ser )(?<!serem )\b\w+[ai]d[oa]s\b")


def has_unit(claim: Claim, measure: Measure) -> bool:
    written = claim.figure.unit
    if measure.unit is None:
        return written is not Unit.FOREIGN_MONEY or not measure.is_labelled
    if measure.is_money:
        return written is Unit.MONEY or (written is None and not _counts(claim))
    if is_percentage(measure.unit):
        return written is Unit.PERCENT
    if written is Unit.TIMES:
        return measure.unit in ("x", COUNT)
    if written is Unit.FOREIGN_MONEY:
        return measure.unit in ("USD", "EUR")
    is_a_quantity = written is None and measure.unit != "x"
    return is_a_quantity and (claim.noun is None or claim.noun in _nouns(measure))


def has_operation(claim: Claim, fact: Fact) -> bool:
    """A total is not "a média", nor "um aumento"; and a mean is not given as a total."""
    cues = claim.cues
    match fact.operation:
        case None:
            return not cues.operations or _is_worked_out_at_source(claim, fact.measure)
        case Operation.CALCULATION:
            return True
        case Operation.COUNT if not (claim.next_word or claim.terms or claim.subject):
            return False
        case Operation.SHARE if _OF_A_GOAL.match(claim.after) and not fact.is_of_one_scope:
            return False
        case Operation.SHARE if "taxa" in claim.before and not fact.is_of_one_scope:
            return False
        case Operation.MEAN if cues.per and fact.per and cues.per not in fact.per:
            return False
        case Operation.DIFFERENCE | Operation.CHANGE | Operation.MEAN:
            return fact.operation in (cues.operations or cues.allowed)
    return not cues.operations or fact.operation in cues.operations


def _is_worked_out_at_source(claim: Claim, measure: Measure) -> bool:
    """A result's own measure may be a mean, a rate or a change."""
    if not measure.is_labelled:
        return True
    if Operation.MEAN in claim.cues.operations:
        return measure.is_mean
    is_named = (claim.terms | claim.inherited_terms) & measure.label or measure.label <= _SHARES
    is_a_rate = claim.figure.unit is Unit.PERCENT and is_named and not claim.cues.is_trend
    return bool(is_a_rate) or measure.is_change


def _counts(claim: Claim) -> bool:
    word = claim.next_word
    return claim.noun is not None or (word not in FILLERS and bool(_PLURAL_NOUN.fullmatch(word)))


def _nouns(measure: Measure) -> Terms:
    """What a quantity may be said to be of."""
    unit = measure.unit_term
    if unit == UNIT:
        return frozenset([UNIT, ITEM])
    if measure.unit != COUNT:
        return frozenset([unit]) if unit in AMOUNTS else THINGS | AMOUNTS
    nearest_first = [
        measure.label & (THINGS | AMOUNTS),
        measure.topic & THINGS,
        measure.described & THINGS,
    ]
    nouns = next(filter(None, nearest_first), THINGS)
    return nouns.union(*(group for group in _INTERCHANGEABLE if group & nouns))


class Labels:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self._measures = {fact.measure for fact in facts if fact.operation is None}

    def has(self, said: Terms) -> bool:
        """Whether some result has a measure by one of these terms."""
        return any(measure.label & (said - THINGS) for measure in self._measures)

    def agree(self, claim: Claim, fact: Fact) -> bool:
        said = _said_of(claim, fact.measure)
        if fact.operation is Operation.CALCULATION:
            return self._may_be_calculated(claim, fact, said)
        if len({operand.measure.label for operand in fact.operands}) > 1:
            return self._suits_several(claim, fact, said)
        if not fact.operands and _has_a_contrary_verb(claim, fact.measure, said):
            return False
        extreme = fact.measure.label & EXTREMES
        if extreme and fact.measure.is_money and not extreme & (said | claim.subject):
            # The largest order is not what was billed.
            return False
        if self._is_foreign(said, fact.measure) or self._is_of_its_twin(claim, fact, said):
            return False
        rivals = [each for each in self._measures if _could_be(claim, each, fact)]
        return not any(_fits_better(rival, fact.measure, claim, said) for rival in rivals)

    def _is_foreign(self, said: Terms, measure: Measure) -> bool:
        """A word for another measure: "cancelados" of the billed, "lucro" of sales."""
        strange = said - THINGS - measure.label - (measure.described & _OPEN) - EXTREMES
        has_its_name = bool((said & measure.label) - THINGS)
        is_a_known_measure = bool(measure.label & MEASURES)
        if has_its_name:
            strange -= _BROAD
        # In "Vendas", an order may be called a sale, but a cost may not.
        if has_its_name or not (measure.is_money and is_a_known_measure):
            strange -= measure.topic
        if any(self._singles_out(word, measure) for word in strange):
            return True
        if has_its_name or not is_a_known_measure:
            strange -= measure.described
        other_measures = MEASURES if has_its_name else MEASURES | measure.others
        if measure.is_labelled and strange & _CHARGES:
            return True
        # A bare "Valor" may be that of anything else.
        is_telling = measure.is_labelled and (bool(measure.label) or not measure.is_money)
        return is_telling and bool(strange & other_measures)

    def _is_of_its_twin(self, claim: Claim, fact: Fact, said: Terms) -> bool:
        """A percentage has no unit to tell "valor faturado" from "pedidos faturados"."""
        if fact.operation not in PROPORTIONS:
            return False
        own = fact.operands[0].measure
        twins = [m for m in self._measures if m.is_money != own.is_money and m.label & own.label]
        is_of_money = bool(_OF_MONEY.search(f"{claim.before} {claim.after}"))
        is_of_things = any(said & THINGS & each.label for each in [own, *twins])
        return bool(twins) and is_of_money != is_of_things and is_of_money != own.is_money

    def _singles_out(self, word: str, measure: Measure) -> bool:
        """Whether it is in the label of just one other measure of this kind."""
        alike = {other.label for other in self._measures if other.is_money == measure.is_money}
        return sum(word in label for label in alike) == 1 and bool(measure.label)

    def _suits_several(self, claim: Claim, fact: Fact, said: Terms) -> bool:
        measure = fact.measure
        words = said - THINGS
        labels = [operand.measure.label for operand in fact.operands]
        strange = words - measure.label - measure.topic - _REMAINDERS
        if strange - measure.described or any(self._singles_out(w, measure) for w in strange):
            return False
        if not all(operand.value for operand in fact.operands) and words & (_REMAINDERS - _OPEN):
            # Adding a zero, or taking it away, gives no value another name.
            return False
        if fact.operation is Operation.SUM:
            # "8 pedidos aguardando" is one measure, and not that and another added up.
            named = (words & measure.label) - _OPEN
            if Operation.SUM in claim.cues.allowed or "em aberto" in claim.after:
                named -= measure.topic
            elif not words:
                return False
            return not named or all(label & words for label in labels)
        if fact.operation is Operation.SHARE:
            # "1,6% está reservado": what is named is the part.
            # In "56, ou 4% dos criados", only the whole is.
            is_of_the_whole = words <= labels[1] and claim.after.startswith(("do", "da"))
            return not words - measure.topic or bool(words & labels[0]) or is_of_the_whole
        if claim.cues.direction and words & labels[1] and not words & labels[0]:
            return False
        is_called_so = bool(claim.cues.operations) or claim.cues.is_remainder
        return is_called_so or not (claim.terms & measure.label) - THINGS

    def _may_be_calculated(self, claim: Claim, fact: Fact, said: Terms) -> bool:
        """A calculator's result is not the stock, whatever was put into it."""
        cues = claim.cues
        if not fact.operands and self._measures:
            # Beside real data, the sender's own numbers may only be supposed.
            return cues.is_hypothetical and not claim.terms - THINGS
        is_placed = any(claim.said[aspect].is_own for aspect in (Aspect.WHERE, Aspect.WHEN))
        if not (said & MEASURES or self.has(said) or is_placed):
            return True
        is_worked_out = bool(cues.operations) or cues.is_remainder or cues.is_of_those
        return cues.is_hypothetical or (bool(fact.operands) and is_worked_out)


def _has_a_contrary_verb(claim: Claim, measure: Measure, said: Terms) -> bool:
    """What a customer cancelled is not what they bought, unless it is "compras canceladas"."""
    clause = f"{claim.before} # {claim.after}"
    if said & measure.awaited and _HAS_BEEN_DONE.search(clause):
        return True
    unsaid = measure.label - said
    return any(verb.search(clause) and unsaid & labels for verb, labels in _NOT_SAID_OF.items())


def _said_of(claim: Claim, measure: Measure) -> Terms:
    said = claim.terms | {PRODUCT} if ITEM in claim.terms else claim.terms
    inherited = claim.inherited_terms
    if claim.has_own_words or said & measure.label:
        # Under "Estoque:", "119 em quarentena" are not said to be all that is in stock.
        inherited -= measure.topic
    return said | (inherited & measure.label or inherited)


def _could_be(claim: Claim, rival: Measure, fact: Fact) -> bool:
    if fact.operation is Operation.COUNT and claim.noun:
        return False
    if fact.operation in PROPORTIONS:
        return True
    # With no "R$", only a figure that nothing follows may be money: "Faturamento: 12".
    is_unlikely = (
        rival.is_money and claim.after and not (claim.figure.unit or fact.measure.is_money)
    )
    return has_unit(claim, rival) and not is_unlikely


def _fits_better(rival: Measure, measure: Measure, claim: Claim, said: Terms) -> bool:
    own = said & measure.label
    fitting = said & rival.label
    if fitting - THINGS > own - THINGS:
        # In "Separação", what is "separado" is done, and no longer "em separação".
        is_done = _DONE in measure.label and _HAS_BEEN_DONE.search(f"{claim.before} {claim.after}")
        return not (is_done and fitting - THINGS <= measure.topic)
    if fitting and fitting == own:
        # "Pendentes", under the heading of another tool that has its own.
        subject = claim.subject - said - THINGS
        return bool(subject & rival.topic) and not subject & (measure.topic | measure.label)
    is_only_a_thing = bool(fitting) and rival.label <= THINGS and said <= THINGS
    return is_only_a_thing and not own and not claim.noun and claim.figure.unit is None
