"""Numbers that are no figures: "24 horas por dia", "duas opções", "um momento"."""

import re

from channel_bridge.assistant.claims.reply.claims import Claim
from channel_bridge.assistant.claims.reply.clauses import Aspect
from channel_bridge.assistant.claims.words.figures import Unit
from channel_bridge.assistant.claims.words.terms import DURATIONS, THINGS, term, terms

_IDIOM = re.compile(
    r"24 horas|7 dias (?:por|da|na) semana|365 dias|1000 desculpas|100 % ?(?:de )?(?:cert|segur)"
)
_OF_THE_TALK = terms(
    """
    opção opções forma maneira jeito modo coisa ponto passo etapa pergunta resposta sugestão
    sugestões dica observação observações informação informações consulta operação operações motivo
    alternativa exemplo palavra linha mensagem mensagens destaque alerta tipo assunto segundo
    """
)
_ARTICLE = re.compile(r"(?<!\S)(?:[dn]?[oa]s|[dn]?ess[ea]s|suas|seus|amb[oa]s)$")
_JUST_ONE = re.compile(
    r"(?<!\S)(?:apenas|so|somente|ha|houve|tem|temos|tivemos|existe|foi|com)$|^$"
)
_OF_A_LABEL = ("ado", "ido", "ada", "ida", "ente", "cancelamento", "devolucao")
_LARGEST_SMALL = 10
_LARGEST_IN_AN_OFFER = 100


def is_prose(claim: Claim, *, is_measured: bool, has_durations: bool) -> bool:
    """`is_measured` says whether the words of its clause name a measure of the turn's results.

    `has_durations` says whether any of those results is a length of time.
    """
    figure = claim.figure
    percent = " %" if figure.unit is Unit.PERCENT else ""
    if _IDIOM.match(f"{figure.value:g}{percent} {claim.after}"):
        return True
    is_about_data = bool(claim.terms - THINGS)
    if figure.unit is not None:
        return figure.unit is Unit.TIMES and figure.is_spelled and not claim.cues.operations
    next_word = claim.next_word
    if claim.after.startswith("tipos de @"):
        return False
    if figure.value <= _LARGEST_IN_AN_OFFER and term(next_word) in _OF_THE_TALK - claim.terms:
        return True
    if figure.typed.lower() in ("um", "uma", "nenhum"):
        return not _is_a_count_of_one(claim, is_measured=is_measured)
    if claim.noun in DURATIONS:
        return not _is_a_measured_time(claim, has_durations=has_durations)
    if is_about_data:
        return False
    if figure.is_spelled and figure.value <= _LARGEST_SMALL and _ARTICLE.search(claim.before):
        return True
    if claim.is_offer:
        is_an_example = claim.before.endswith(("como", "exemplo")) and claim.noun is None
        return is_an_example or figure.value <= _LARGEST_IN_AN_OFFER
    counts_something_else = claim.noun is None and next_word.endswith("s") and len(next_word) > 4
    return figure.value <= _LARGEST_SMALL and counts_something_else and not claim.inherited_terms


def _is_a_measured_time(claim: Claim, *, has_durations: bool) -> bool:
    if claim.is_offer or claim.before.endswith("cada"):
        return False
    if has_durations:
        return True
    is_about_data = bool(claim.terms - THINGS) or claim.said[Aspect.WHO].is_own
    return is_about_data and not claim.before.endswith("ate")


def _is_a_count_of_one(claim: Claim, *, is_measured: bool) -> bool:
    """ "Um" is an article, unless it counts what a result counts: "só um pedido atrasado"."""
    if not is_measured or claim.is_offer:
        return False
    if claim.figure.value == 0:
        return True
    next_word = claim.next_word
    counts = claim.noun in THINGS or not next_word or next_word in ("esta", "foi")
    is_a_label = term(next_word) in claim.terms and next_word.endswith(_OF_A_LABEL)
    return (counts or is_a_label) and bool(_JUST_ONE.search(claim.before))
