"""The days on which something repeats: "toda segunda", "nos dias úteis", "todo dia 5"."""

import re
from dataclasses import dataclass, replace
from enum import IntEnum
from typing import Literal

from channel_bridge.language.subscriptions.remainder import AFTER_TAKEN, TAKEN, Remainder
from shared.subscriptions.wire import LAST

_WEEK = frozenset(range(7))
_WEEKEND = frozenset({5, 6})
_WEEKDAY_STARTS = ("seg", "ter", "qua", "qui", "sex", "sab", "dom")
ORDINALS = "primeiro segundo terceiro quarto quinto sexto setimo oitavo nono decimo".split()

# Typed short, "td" and "tds" arrive as "tudo" and "todas".
_EVERY = r"(?:tod[oa]s?|tudo|tdo|tda)(?: [oaà]s)?"
# "de todos os dias" is about the data.
_EACH = rf"(?<!\bde )(?<!\bem )(?:{_EVERY}|a cada)"
_ON = r"(?:n?[oa]s?|às|aos?)"
WEEKDAY = (
    r"(?:(?:(?:segunda|terca|quarta|quinta|sexta)s?|[2-6]as?)(?:[- ]feiras?)?"
    r"|sabados?|domingos?|seg|ter|qua|qui|sex|sab|dom)"
)
_RANGE = rf"({WEEKDAY})(?: (?:a|ao|ate|-)(?: [oa])? |-)({WEEKDAY})"
_A_WEEKEND = r"(?:fi(?:m|ns|nal|nais) de semana|fds)"
_ITEM = rf"(?:{_RANGE}|{WEEKDAY}|{_A_WEEKEND})"
_LIST = rf"(?P<list>{_ITEM}(?:(?: e)?(?: {_EVERY}| {_ON})?[ /]{_ITEM})*)"
_PLURAL = r"(?=(?:segunda|terca|quarta|quinta|sexta|sabado|domingo)s|fi(?:ns|nais))"
_NUMBER = rf"(?P<number>\d\d?o?|ultimo|{'|'.join(ORDINALS)})"
_OF_EACH_MONTH = r"de (?:cada|todo) mes"
_OF_THE_MONTH = rf"(?:{_OF_EACH_MONTH}|do mes(?! (?:passado|anterior|retrasado)))"
_WORKING = r"dias? (?:util|uteis|de semana|de trabalho)"
_RANKS = "maiores|melhores|menores|piores|principais|mais"
_EXCEPT = r"(?:menos|exceto|tirando|fora|sem ser|(?:mas )?nao)"

_DAILY = (
    rf"{_EACH} (?:santo )?dias?(?: da semana)?(?! d[eo] (?:mes|ano)\b)|tododia"
    rf"|{_EACH} (?:manha|tarde|noite|madrugada)s?|{_EACH}(?= {TAKEN})"
)
_OUT_OF_REACH = (
    r"a cada \d+ (?:dias|semanas|meses)|de (\d+) em \1 (?:dias|semanas|meses)|dia sim dia nao"
    rf"|(?:quinzenal|trimestral|anual)mente|{_EACH} (?:quinzena|(?:bi|tri|se)mestre|ano)"
    rf"|(?:toda|na) (?:primeira|segunda|terceira|ultima|\da) {WEEKDAY} {_OF_THE_MONTH}"
    rf"|(?:(?:{_EACH}|nos?) )?dias? \d+ e (?:(?:todo )?dia )?\d+"
    r"|[2-9] vezes (?:por|ao|na|no) (?:semana|mes)"
)

Unit = Literal["day", "week", "month"]


class Certainty(IntEnum):
    """That the words are about when to send, and not about which days to add up."""

    POSSIBLE = 1
    LIKELY = 2
    SURE = 3


_OPENINGS = {
    Certainty.SURE: rf"(?:{_EACH}|sempre n?o) ",
    Certainty.LIKELY: r"(?:no |(?=.* de cada mes))",
}
_UNITS: dict[Certainty, dict[Unit, str]] = {
    Certainty.SURE: {
        "week": rf"{_EACH} semanas?(?! (?:passada|anterior)\b)",
        "month": rf"{_EACH} (?:mes|meses)(?! (?:passado|anterior)\b)",
        "day": _DAILY,
    },
    Certainty.LIKELY: {
        "week": r"semanalmente|1 vez (?:por|na) semana",
        "month": r"mensalmente|1 vez (?:por|ao|no) mes",
        "day": r"diariamente|\d vez(?:es)? (?:por|ao) dia",
    },
    Certainty.POSSIBLE: {"week": "semanal", "month": "mensal", "day": "diari[oa]|todo o dia"},
}


@dataclass(frozen=True)
class Days:
    unit: Unit
    certainty: Certainty
    weekdays: frozenset[int] = frozenset()
    day_of_month: int | None = None
    working: bool = False
    is_out_of_reach: bool = False
    """No schedule can say it, as with "a cada 15 dias"."""

    @property
    def is_whole(self) -> bool:
        """ "toda semana" is not."""
        return self.unit == "day" or bool(self.weekdays or self.day_of_month)


def take_days(message: Remainder) -> Days | None:
    if message.take(_OUT_OF_REACH):
        return Days("day", Certainty.POSSIBLE, is_out_of_reach=True)
    days = _take_named(message)
    for certainty in (Certainty.SURE, Certainty.LIKELY):
        unit = _take_unit(message, certainty)
        if unit:
            days = _within(unit, message, days)
            days = replace(days, certainty=max(certainty, days.certainty))
    days = days or _take_bare(message)
    if days is None:
        return None
    # Beside a schedule, a "relatório semanal" is not one that is grouped by week.
    message.take(r"(?<=relatorio )(?:diario|semanal|mensal)")
    return _with_exceptions(message, days)


def _take_named(message: Remainder) -> Days | None:
    """Days that say by themselves that they repeat."""
    for certainty, opening in _OPENINGS.items():
        days = _take_day_of_month(message, opening, certainty)
        if days:
            return days
    if message.take(rf"{_EACH} {_WORKING}"):
        return Days("day", Certainty.SURE, working=True)
    found = message.take(rf"(?:{_EACH}|sempre(?: {_ON}| de)?) {_LIST}")
    if found:
        return Days("week", Certainty.SURE, weekdays=_weekdays(found["list"]))
    only = r"(?:(?:so|somente|apenas|sempre) )?"
    if message.take(rf"{only}(?:(?:n?os|no|em) {_WORKING}|(?<!\bd[eo] )(?<!\bdos )dias uteis)"):
        return Days("day", Certainty.LIKELY, working=True)
    is_excepted = message.find(rf"{_EXCEPT} {_ON} {_LIST}")
    found = None if is_excepted else message.take(rf"{only}{_ON} {_PLURAL}{_LIST}")
    if found:
        return Days("week", Certainty.LIKELY, weekdays=_weekdays(found["list"]))
    return None


def _take_day_of_month(message: Remainder, opening: str, certainty: Certainty) -> Days | None:
    """`opening` is what must come before it, with its space."""
    edge = message.take(
        rf"{opening}(?:(?P<end>fim|final)|inicio|comeco) (?:{_OF_THE_MONTH}|de mes)"
    )
    if edge:
        return Days("month", certainty, day_of_month=LAST if edge["end"] else 1)
    patterns = [
        rf"{_NUMBER} dia(?P<working> util)? {_OF_THE_MONTH}",
        rf"{_NUMBER}(?<!\bultimo) dia(?P<working> util)",
        rf"dia {_NUMBER}(?P<working>) {_OF_EACH_MONTH}",
    ]
    if certainty is Certainty.SURE:
        patterns += [
            rf"{_NUMBER} dia(?P<working> util)?",
            rf"dias? {_NUMBER}(?P<working>)(?: do mes)?(?! (?:{_RANKS})\b)",
        ]
    for pattern in patterns:
        found = message.take(opening + pattern)
        if found:
            return _monthly(found, certainty)
    return None


def _monthly(found: re.Match[str], certainty: Certainty) -> Days:
    said = found["number"]
    if said == "ultimo":
        day = LAST
    else:
        day = ORDINALS.index(said) + 1 if said in ORDINALS else int(said.removesuffix("o"))
    return Days("month", certainty, day_of_month=day, working=bool(found["working"]))


def _take_unit(message: Remainder, certainty: Certainty) -> Unit | None:
    for unit, pattern in _UNITS[certainty].items():
        if message.take(pattern):
            return unit
    return None


def _within(unit: Unit, message: Remainder, named: Days | None) -> Days:
    """After "toda semana" or "todo mês", a plain "na sexta" or "dia 5" says which day."""
    if named and named.is_whole:
        return named
    days = Days(unit, Certainty.POSSIBLE)
    if unit == "month":
        opening = rf"(?:(?:sempre )?no |{AFTER_TAKEN})"
        found = message.take(rf"{opening}{_NUMBER} dia(?P<working> util)?")
        found = found or message.take(rf"{opening}dia {_NUMBER}(?P<working>)")
        return _monthly(found, Certainty.POSSIBLE) if found else days
    found = message.take(rf"{AFTER_TAKEN}(?:de )?{_LIST}")
    if unit == "week":
        found = found or message.take(rf"(?:sempre )?{_ON} {_LIST}")
    else:
        found = found or message.take(rf"de (?={_RANGE}){_LIST}")
    return replace(days, weekdays=_weekdays(found["list"])) if found else days


def _take_bare(message: Remainder) -> Days | None:
    """Words that more often name a period or a grouping."""
    several = rf"(?=(?:{WEEKDAY})(?: e| a| ate| -)?(?: {_ON})?[-/ ]{WEEKDAY}\b|{_PLURAL})"
    found = message.take(rf"(?:(?:de|d?a|{_ON}) )?{several}{_LIST}")
    if found:
        return Days("week", Certainty.POSSIBLE, weekdays=_weekdays(found["list"]))
    if message.take(
        r"(?<!\bd[eo] )(?<!\bpor )(?<!\bultimo )dia util(?! anterior)|durante a semana"
    ):
        return Days("day", Certainty.POSSIBLE, working=True)
    days = _take_day_of_month(message, r"(?<!\bd[eo] )(?:n?o )?", Certainty.POSSIBLE)
    if days:
        return days
    unit = _take_unit(message, Certainty.POSSIBLE)
    return _within(unit, message, None) if unit else None


def _with_exceptions(message: Remainder, days: Days) -> Days:
    holidays = rf"(?:(?:{_ON}|em) )?feriados?"
    found = message.take(
        rf"{_EXCEPT} (?P<first>{holidays}(?: e)? ?)?(?:(?:(?:{_ON}|de|em) )?{_LIST})?"
        rf"(?P<last>(?: e)? {holidays})?(?<!\bmenos)(?<!\bnao)(?<!\bfora)"
    )
    if found is None:
        return days
    if days.unit == "month":
        return replace(days, is_out_of_reach=True)
    usual = _WEEK - _WEEKEND if days.working else _WEEK
    kept = (days.weekdays or usual) - _weekdays(found["list"] or "")
    skips_holidays = days.working or bool(found["first"] or found["last"])
    return replace(days, weekdays=kept, working=skips_holidays, is_out_of_reach=not kept)


def _weekdays(said: str) -> frozenset[int]:
    days = set(_WEEKEND) if re.search(_A_WEEKEND, said) else set()
    days.update(map(_weekday, re.findall(rf"\b{WEEKDAY}\b", said)))
    for opening, closing in re.findall(_RANGE, said):
        first = _weekday(opening)
        length = (_weekday(closing) - first) % 7
        days.update((first + step) % 7 for step in range(length))
    return frozenset(days)


def _weekday(name: str) -> int:
    return int(name[0]) - 2 if name[0].isdigit() else _WEEKDAY_STARTS.index(name[:3])
