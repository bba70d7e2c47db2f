"""Whether a message asks for a report or an alert, and what is left once that is taken off."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from channel_bridge.language.subscriptions.conditions import take_limit
from channel_bridge.language.subscriptions.days import WEEKDAY, Certainty, Days, take_days
from channel_bridge.language.subscriptions.remainder import AFTER_TAKEN, TAKEN, Remainder, telling
from channel_bridge.language.subscriptions.times import Times, take_times
from channel_bridge.language.words import Word, split_words

_HOURS_IN_A_DAY = 24
_SIGNS = {
    "%": " por cento ",
    "<=": " no máximo ",
    ">=": " no mínimo ",
    "<": " abaixo de ",
    ">": " acima de ",
}
_SIGN = re.compile("|".join(_SIGNS))

_A_MESSAGE = r"(?:1 )?(?:aviso|alerta|lembrete|notificacao|mensagem|msg|zap|whats|toque|alo)"
_MAKES = r"(?:cri|configur|cadastr|ativ|coloc|bot|mont|faz|fac)(?:a|e|ar|er)?"
_WARNS = (
    r"(?:a?vis|alert|notific|notifiqu|sinaliz)(?:a|e|ar|em)(?:-me)?|ser (?:avisad|notificad)[oa]"
    rf"|(?:{_MAKES}|mand[ae]r?|envi[ae]r?|d[ae]r?|receber|quero|queria) {_A_MESSAGE}"
    r"|(?:monitor|acompanh)[ae]r?|fi(?:ca|que|car) de olho(?: e)?|aviso|notificacao"
)
_TELLS = r"(?:fal|inform|cham|cont|lembr|mand)[ae]r?|diz|diga|dizer|saber"
_EACH_TIME = r"sempre que|(?:todas?|cada) (?:as )?vez(?:es)? (?:em )?que"
_WHEN = (
    rf"(?P<always>{_EACH_TIME})|(?:quando|assim que|logo que|caso|(?:n?a hora|no dia) (?:em )?que"
    r"|se)(?! (?:voce )?(?:puder|der|possivel|for possivel)\b)"
)
# "quando sair" is to come, "quando saiu" is past, and "quando vai sair" asks for a forecast.
_TO_COME = (
    r"(?<!\bvai )(?<!\bvao )(?<!\bpode )(?<!\bdeve )"
    r"(?<!\bpra )(?<!\bpara )(?<!\ba )(?<!\bde )(?<!\bfalta )"
    r"(?!qualquer|quer\b|acucar)(?:[a-z]{2,}[aei]r(?:em|mos)?|for|forem)"
)

_SCHEDULES = (
    rf"(?:agend|program)(?:a|e|ar)(?! d[eoa]\b)|deix[ae]r? (?:agendad|programad)[oa]|sempre"
    rf"|{_MAKES} (?:1 )?(?:relatorio|envio|agendamento|aviso|lembrete)|automatic(?:[oa]|amente)"
    r"|(?:quero|queria|gostaria de|preciso|posso|eu|como|da pra|da para|consigo)"
    r" (?:passar a )?receber|^receber"
    r"|pass[ae]r? a (?:me )?(?:mandar|enviar)|envios?|agendad[oa]|agendamento"
)
_WANTS = "quero|queria|gostaria|preciso"
_SENDS = (
    r"(?:mand|envi|pass|inform|mostr|avis|lembr|atualiz|fal|dispar)(?:a|e|ar|ando)(?:-me)?"
    rf"|diz|diga|traz|traga|me d[ae]|mandasse|enviasse|{_WANTS}"
)
_IN_PASSING = (
    r"(?:no|pelo|por|via) (?:meu )?(?:whats|whatsapp|zap|zapzap|wpp|celular)|tem como|da pra"
    r"|a partir de (?:agora|hoje|amanha)|(?:de agora|de hoje|daqui) (?:em diante|pra frente)"
    r"|(?:se|quando) (?:voce )?(?:puder|der|possivel|for possivel)|horario de brasilia|sem falta"
    rf"|{AFTER_TAKEN}{_A_MESSAGE}"
)
_CORRECTS = (
    r"^nao|(?:pode ser|melhor|prefiro|(?:mud|troc|alter)(?:a|e|ar)(?: para| pra)?)(?: n[oa])?"
    r"|^(?:sempre )?n[oa](?! (?:fim|final|comeco|inicio)\b)"
)
_BEFORE_A_BARE_DAY = ("", "todo", "todo dia")
_BEFORE_A_BARE_TIME = ("", "às", "todo")
_ASKS_NOW = r"quant[oa]s?|qual|quais|quem|onde|por que|porque"
_ONE_DAY = rf"amanha|daqui a|(?:hoje|n[oa] {WEEKDAY}|dia \d+)(?= {TAKEN})|{AFTER_TAKEN}de hoje"


@dataclass(frozen=True, kw_only=True)
class ReportRequest:
    days: Days | None
    times: Times
    rest: list[Word]
    is_sure: bool = True
    """Otherwise it is a request only if the rest is a question that can be answered."""
    is_one_off: bool = False
    """As "amanhã às 8" is."""


@dataclass(frozen=True, kw_only=True)
class AlertRequest:
    rest: list[Word]
    """With the condition still in it, since a tool's own words may be what says it."""
    is_sure: bool
    is_for_each_time: bool
    has_schedule: bool


def with_signs_spelled(text: str) -> str:
    """A message's words leave signs out."""
    return _SIGN.sub(lambda sign: _SIGNS[sign[0]], text)


def find_request(words: Sequence[Word]) -> ReportRequest | AlertRequest | None:
    return _find_alert(words) or _find_report(words)


def _find_alert(words: Sequence[Word]) -> AlertRequest | None:
    message = Remainder(words)
    when = message.take(_WHEN)
    warns = message.take_all(_WARNS)
    if not (when or warns):
        return None
    tells = warns or message.take_all(_TELLS)
    is_to_come = when is not None and any(
        verb.start() > when.start() for verb in message.find_all(_TO_COME)
    )
    has_limit = take_limit(Remainder(message.rest)) is not None
    schedule = _find_report(words)
    has_schedule = bool(schedule and schedule.days and schedule.days.certainty is Certainty.SURE)
    if when is None:
        is_request = has_limit and not has_schedule
    elif warns:
        is_request = is_to_come or not has_schedule
    else:
        is_request = is_to_come and bool(tells or has_limit)
    if not is_request:
        return None
    message.take_all(_IN_PASSING)
    return AlertRequest(
        rest=message.rest,
        is_sure=bool(warns) or has_limit,
        is_for_each_time=bool(when and when["always"]),
        has_schedule=has_schedule,
    )


def _find_report(words: Sequence[Word]) -> ReportRequest | None:
    message = Remainder(words)
    times = take_times(message)
    is_one_off = times.is_said and message.find(_ONE_DAY) is not None
    days = take_days(message)
    schedule_start = message.text.find(TAKEN)
    if days is None and times.repeats:
        days = Days("day", Certainty.POSSIBLE)
    schedules = message.take_all(_SCHEDULES)
    sends = message.take_all(_SENDS)
    message.take_all(_IN_PASSING)
    question = message.find(_ASKS_NOW)
    if question and question.start() < schedule_start and not (schedules or sends):
        return None
    if days is None:
        is_request = any(re.match("agend|program", one[0]) for one in schedules)
        is_request = is_request or (times.is_said and bool(schedules or sends))
    elif times.repeats:
        # "o faturamento de ontem de hora em hora" is a breakdown.
        is_breakdown = len(times.minutes) == _HOURS_IN_A_DAY and message.find("ontem|passad[oa]")
        is_request = bool(schedules or sends) and not is_breakdown
    elif times.is_said or schedules:
        is_request = True
    elif days.certainty is Certainty.POSSIBLE:
        is_request = any(schedule_start < verb.start() for verb in sends)
    else:
        is_request = bool(sends) or days.certainty is Certainty.SURE
    if not is_request:
        return None
    is_an_order = bool(schedules) or any(not re.fullmatch(_WANTS, verb[0]) for verb in sends)
    if days is None:
        is_sure = is_an_order and message.find("amanha") is not None
    else:
        is_sure = is_an_order or times.is_said
    return ReportRequest(
        days=days,
        times=times,
        rest=message.rest,
        is_sure=is_sure,
        is_one_off=is_one_off and days is None,
    )


def read_schedule_alone(
    words: Sequence[Word], days: Days | None, times: Times
) -> ReportRequest | None:
    """The schedule as changed by a message that says nothing else: "às 9", "na sexta", "dia 5"."""
    message = Remainder(words)
    message.take_all(_CORRECTS)
    said = message.rest
    lacks_a_day = days is None or not days.is_whole
    for opening in _BEFORE_A_BARE_DAY if lacks_a_day else _BEFORE_A_BARE_TIME:
        if opening == "todo dia" and not (days and days.unit == "month"):
            continue
        message = Remainder([*split_words(opening), *said])
        new_times = take_times(message, "" if times.minutes else times.part_of_the_day)
        new_days = take_days(message)
        is_all = not telling(message.rest) and not message.find(r"\d+")
        if is_all and said and (new_times.is_said or new_days):
            kept = new_times if new_times.is_said else times
            return ReportRequest(days=new_days or days, times=kept, rest=[])
    return None
