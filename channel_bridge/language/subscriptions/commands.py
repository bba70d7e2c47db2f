"""What people say about the reports and alerts that they have: "meus avisos", "pausa o 2"."""

from collections.abc import Sequence
from dataclasses import dataclass

from channel_bridge.language.subscriptions.days import ORDINALS
from channel_bridge.language.subscriptions.remainder import Remainder, telling
from channel_bridge.language.words import Word
from shared.subscriptions.wire import Action, Kind

_NOUN = (
    r"(?P<alert>alertas?)|(?P<report>relatorios?(?: (?:agendad|automatic|programad)os?)?"
    r"|agendamentos?|agendados?|programados?)"
    r"|avisos?|lembretes?|notificac(?:ao|oes)|envios? automaticos?"
)
_STOPS = r"par(?:a|ar|e|em)|stop|chega"
_SENDING = r"(?:me )?(?:mand(?:a|e|ar)|envi(?:a|e|ar)|avis(?:a|e|ar)|receber)"
_NO_MORE = (
    rf"(?:{_STOPS}) de {_SENDING}|nao (?:quero|desejo) (?:mais )?receber(?: mais)?"
    rf"|nao (?:preciso|precisa) (?:mais {_SENDING}|{_SENDING} mais)"
    rf"|nao {_SENDING} mais|descadastr(?:a|e|ar)|sair da lista|me tir[ae] da lista"
)
_ACTIONS: dict[Action, str] = {
    "resume": r"(?:retom|reativ|relig|despaus|ativ)(?:a|e|ar)|religue"
    rf"|volt(?:a|e|ar) (?:a {_SENDING}|com)",
    "cancel": r"(?:cancel|exclu|apag|apagu|remov|delet|encerr)(?:a|e|i|ar|er|ir)",
    "pause": rf"{_NO_MORE}|(?:paus|suspend|desativ|deslig|desligu|silenci)(?:a|e|ar|er)"
    r"|par(?:ar|e|em)(?: com)?|(?:para|chega) (?:com|de)|para(?= (?:os?|ess?e) (?:avis|alert|\d))"
    r"|nao quero mais",
    "send_now": r"(?:mand|envi|rod|dispar|test)(?:a|e|ar)(?=.* (?:agora|ja)\b)|reenvi(?:a|e|ar)",
}
_ALL = r"tod[oa]s|tudo|nada|nenhum|mensagens|mensagem|isso"
_LISTING = r"lista|listar|liste|ativos?|cadastrados?|pausados?|gerenciar|configurados?|recebo"


@dataclass(frozen=True, kw_only=True)
class Command:
    action: Action | None
    """`None` asks to see them."""
    names_them: bool
    """It says "aviso", "relatório" or "parar de mandar", so it can be about nothing else."""
    is_ambiguous: bool
    """A "relatório" may also be the plain answer to a question."""
    kind: Kind | None
    is_for_all: bool
    place: int | None
    """In the list, from 1."""
    about: list[Word]
    """Words that may tell which one is meant."""


def asks_to_stop(words: Sequence[Word]) -> bool:
    """Whether the whole message says to send no more of anything."""
    if [word.key for word in words] == ["para"]:
        return True
    message = Remainder(words)
    stops = message.take_all(
        rf"{_NO_MORE}|par(?:ar|e|em)|stop|(?:para|chega)(?= (?:com|de|tudo)\b)"
    )
    nouns = message.take_all(_NOUN)
    stops = stops or (message.take_all("nao quero(?: mais)?|para") if nouns else [])
    message.take_all(rf"{_ALL}|mais")
    is_narrowed = any(noun["alert"] or noun["report"] or noun[0][-1] != "s" for noun in nouns)
    return bool(stops) and not is_narrowed and not telling(message.rest)


def gives_up(words: Sequence[Word]) -> bool:
    """Whether the whole message takes back a request that is half made."""
    message = Remainder(words)
    found = message.take_all(
        r"nao|nada|cancel(?:a|e|ar)|esquece|deixa|desist(?:o|i|ir)|par(?:ar|e)"
    )
    return bool(found) and not telling(message.rest)


def find_command(words: Sequence[Word]) -> Command:
    message = Remainder(words)
    is_opt_out = message.find(_NO_MORE) is not None
    action = next((name for name, pattern in _ACTIONS.items() if _takes(message, pattern)), None)
    noun = message.take(_NOUN)
    is_plural = noun is not None and noun[0].partition(" ")[0].endswith("s")
    says_all = bool(message.take_all(r"(?:tod[oa]s|tudo)(?! (?:os |as )?dias?\b)"))
    message.take_all(_LISTING)
    about = telling(message.rest)
    place = _place(message.rest)
    kind: Kind | None = None
    if noun and (noun["alert"] or noun["report"]):
        kind = "alert" if noun["alert"] else "report"
    return Command(
        action=action,
        names_them=noun is not None or is_opt_out,
        is_ambiguous=noun is not None and noun[0] == "relatorio",
        kind=kind,
        is_for_all=(says_all or is_plural) and not about,
        place=place,
        about=[] if place else about,
    )


def _takes(message: Remainder, pattern: str) -> bool:
    """Only among the opening words: the "para" of "aviso para o estoque" stops nothing."""
    found = message.find(pattern)
    if found is None:
        return False
    span = message.span(found)
    before = Remainder(message.words[: span.start])
    before.take(_NOUN)
    if telling(before.rest) and not _place(before.rest):
        return False
    message.remove(span)
    return True


def _place(words: Sequence[Word]) -> int | None:
    if any(word.key in ("das", "as") for word in words):
        # "o das 9" is an hour.
        return None
    match telling(words):
        case [Word(key=key)] if key in ORDINALS:
            return ORDINALS.index(key) + 1
        case [Word(key=key)] if key.isascii() and key.isdecimal() and len(key) <= 2:
            return int(key)
    return None
