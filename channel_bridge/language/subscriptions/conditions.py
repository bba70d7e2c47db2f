"""What an alert waits for: "ficar abaixo de 200", "bater 100 mil", "mudar"."""

import re
from dataclasses import dataclass
from typing import Literal

from channel_bridge.language.amounts import Amount, find_amounts
from channel_bridge.language.subscriptions.remainder import Remainder
from shared.subscriptions.wire import Comparison

Direction = Comparison | Literal["reaches"]
""" "chegar a 200" may be from either side."""

# "ficar", "ficarem", "ficarmos", and "fique" after "caso".
_END = r"(?:[aei]r(?:em|mos)?|[ae]m?)"
_IS = rf"(?:fic{_END}|fiquem?|for(?:em)?|sejam?|(?:es)?tiver(?:em|mos)?|estejam?|tenha|houver|haja)"
_STAYS = rf"(?:{_IS}|(?:rest|sobr|falt|cheg|volt|fech){_END}|cheguem?|ta|esta|tem)"
_FALLS = rf"(?:cair(?:em)?|caiam?|(?:baix|abaix|desc|diminu){_END})"
_RISES = rf"(?:subir(?:em)?|subam?|(?:aument|cresc){_END})"
_TO = r"(?:a|aos?|em|n[oa]s?|para|pra|ate|com)"
_OF = r"d(?:e|[oa]s?)?"
_THAN = r"(?:do )?que"
_OR_EQUAL = r"ou igual(?: a| que)?"
_BELOW = rf"(?:(?:a ?baixo|menos) {_OF}|(?:menor(?:es)?|menos) {_THAN}|inferior(?:es)? a|menor de)"
_ABOVE = rf"(?:(?:a ?cima|mais) {_OF}|(?:maior(?:es)?|mais) {_THAN}|superior(?:es)? a|maior de)"
_IS_THEN = rf"(?:(?:volt{_END} a )?{_STAYS} (?:{_TO} )?)?"

_BEFORE_THE_NUMBER: dict[Direction, str] = {
    "lte": rf"{_IS_THEN}(?:menor {_OR_EQUAL}|igual ou (?:menor que|inferior a)|no maximo)"
    rf"|{_FALLS} {_TO}|(?:rest|sobr){_END}(?: so| apenas)?|{_IS} (?:com )?(?:so|apenas)",
    "gte": rf"{_IS_THEN}(?:maior {_OR_EQUAL}|igual ou (?:maior que|superior a)|no minimo"
    rf"|pelo menos)|{_RISES} {_TO}",
    "lt": rf"(?:{_IS_THEN}|{_FALLS} {_TO} |{_FALLS} (?=a ?baixo)){_BELOW}|{_FALLS} {_OF}",
    "gt": rf"(?:{_IS_THEN}|{_RISES} {_TO} |{_RISES} (?=a ?cima)){_ABOVE}|pass{_END} {_OF}"
    rf"|(?:ultrapass|super|exced|estour|romp){_END}(?: {_OF}| [oa]s?)?",
    "reaches": rf"(?:cheg{_END}|cheguem?|{_IS}) {_TO}|{_IS} igual a"
    rf"|(?:bat|ating|atinj|alcanc|complet){_END}(?: {_TO}| [oa]s?)?",
}
_MOVES = rf"(?:(?P<falls>{_FALLS})|{_RISES})(?: (?:em|mais de|mais que|pelo menos))?"
_OR_BEYOND = r"ou (?:(?P<less>menos)|mais)"
_RUNS_OUT = (
    rf"(?:zer|acab|esgot|falt){_END}|{_IS} (?:zerad[oa]s?|esgotad[oa]s?|sem|em falta)"
    r"|nao (?:tiver|houver) mais"
)
_IS_LOW = rf"{_IS} (?:muito )?(?:a?baix[oa]s?|pouc[oa]s?|acabando|no fim|no minimo)|{_FALLS}|baixo"
_IS_HIGH = rf"{_IS} (?:muito )?(?:alt[oa]s?|acima|muit[oa]s?)|{_RISES}"
_CHANGES = (
    rf"(?:mud|alter|atualiz){_END}(?! (?:para|pra)\b)(?: de (?:status|situacao|etapa))?|andar"
    rf"|{_IS} (?:(?:alguma|qualquer|1) )?(?:novidades?|mudancas?|alteracao|atualizacao|alterado)"
)
_THERE_IS = r"(?:tiver(?:mos)?|houver|haja|tenha|aparecer|surgir)(?: alguma?| 1| qualquer)?|alguma?"


@dataclass(frozen=True)
class Limit:
    op: Direction
    value: int | float
    unit: Literal["BRL", "percent"] | None = None
    is_of_change: bool = False
    """It bounds the difference from another period, as in "cair mais de 10%"."""


@dataclass(frozen=True)
class NoNumber:
    """As in "quando o estoque ficar baixo"."""

    op: Literal["lt", "gt"]


@dataclass(frozen=True)
class AnyChange:
    pass


Trigger = Limit | NoNumber | AnyChange


def take_limit(message: Remainder) -> Limit | None:
    """The last that has a verb. An earlier one may filter the rows, and is left."""
    amounts = {amount.start: amount for amount in find_amounts(message.words)}
    found: list[tuple[re.Match[str], Amount, Direction | None]] = []
    patterns: dict[Direction | None, str] = {None: _MOVES}
    patterns.update(_BEFORE_THE_NUMBER.items())
    for op, pattern in patterns.items():
        for match in message.find_all(pattern):
            amount = amounts.get(message.span(match).stop)
            if amount:
                found.append((match, amount, op))
    if not found:
        return None
    match, amount, op = max(
        found, key=lambda one: (_has_verb(one[0]), one[1].start, len(one[0][0]))
    )
    message.remove(range(message.span(match).start, amount.end))
    if op is None:
        value = -amount.value if match["falls"] else amount.value
        return Limit("lte" if match["falls"] else "gte", value, amount.unit, is_of_change=True)
    beyond = message.take(_OR_BEYOND) if op in ("reaches", "lte", "gte") else None
    if beyond:
        op = "lte" if beyond["less"] else "gte"
    return Limit(op, amount.value, amount.unit)


def take_wordy_trigger(message: Remainder) -> Trigger | None:
    """One that has no number."""
    if message.take(_RUNS_OUT):
        return Limit("lte", 0)
    if message.take(rf"{_IS} negativ[oa]s?|negativar"):
        return Limit("lt", 0)
    if message.take(_CHANGES):
        return AnyChange()
    if message.take(_IS_LOW):
        return NoNumber("lt")
    if message.take(_IS_HIGH):
        return NoNumber("gt")
    return Limit("gt", 0) if message.take(_THERE_IS) else None


def take_auxiliaries(message: Remainder) -> None:
    """The words around a state: "*for* faturado", "*mudar para* expedido"."""
    message.take_all(
        rf"{_IS}(?: sido)?|(?:(?:mud|pass|entr|vir){_END}|for) (?:para|pra|a|em)|virar"
    )


def _has_verb(found: re.Match[str]) -> bool:
    return re.match(rf"{_BELOW}|{_ABOVE}|no m|pelo menos", found[0]) is None
