"""What people say around a question: "o diretor tá me cobrando aqui, quanto faturamos?"."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from channel_bridge.language.periods.finding import is_about_time
from channel_bridge.language.words import Word, key_at

_ASKS = frozenset("quanto quantos quantas qual quais como cade quem saber".split())
_ASKS_AFTER_ME = frozenset("fala diz passa ve manda mostra da informa traz dizer passar".split())
_SIGNS_OFF = ("att", "atenciosamente", "abs")
_ANY_FILLER = "ai"
_LONGEST_SIGNATURE = 3

# Inside a question, each of these may narrow it: "faturamento do gerente", "antes do almoço".
_OF_THE_DAY = frozenset(
    """
    diretor diretora diretoria gerente dono dona socio supervisor coordenador contador
    reuniao call apresentacao almoco cafe telefone celular computador escritorio rua viagem estrada
    transito carro frente balcao horario antes depois quando enquanto cedo tempinho minuto
    minutinho segundo instante pressa correria corrido direto alguem consagrado consagrada
    cobrando pedindo perguntando ligando ligou pediu perguntou cobrou mandou falou esperando
    acesso internet sinal
    """.split()
)
_OWN_DEEDS = frozenset("cheguei voltei esqueci fiquei lembrei acordei entrei sai perdi".split())
_OPEN_VERB = re.compile(r"\w{2,}(?:[aei]r|[aei]ndo)")
_BEFORE_A_VERB = frozenset("to tou estou ta esta tava preciso vou quero te me".split())

_OF_THE_OFFICE = frozenset(
    """
    contabilidade financeiro auditoria auditor conselho matriz gerencia socios chefe patrao
    relatorio reuniao apresentacao diretor diretora diretoria gerente dono dona contador socio
    """.split()
)
_CHORES = frozenset(
    """
    mandar enviar passar repassar levar mostrar apresentar fechar montar terminar colocar
    responder retornar avisar dar
    """.split()
)
_PROMISES = ("prometi", "combinei", "fiquei")
_OF_A_CHORE = _OF_THE_OFFICE.union(_CHORES, _PROMISES, ("retorno", "resposta"))
_BEFORE_WHAT_IS_DUE = ("tem", "temos", "ha", "falta", "faltam")
_LEADS_TO_A_CHORE = frozenset("preciso vou tenho que e pra para eu".split())


def with_asides_as_fillers(words: Sequence[Word], is_a_tools: Callable[[Word], bool]) -> list[Word]:
    """Before or after the question, and never a word that could be a name or ask for a tool."""
    start = _start_of_the_question(words)
    result = list(words[: _start_of_the_signature(words)])
    # "antes de ontem" and "o gerente vendeu quanto?" are part of the question.
    others = [word for word in words[:start] if word.key not in _OF_THE_DAY | _OWN_DEEDS]
    if any(_is_telling(word, is_a_tools) for word in others):
        start = 0
    for index, word in enumerate(result[:start]):
        follows_a_verb = index > 0 and words[index - 1].key in _BEFORE_A_VERB
        is_a_verb = follows_a_verb and _OPEN_VERB.fullmatch(word.key) and word.typed.islower()
        if word.key in _OF_THE_DAY or word.key in _OWN_DEEDS or is_a_verb:
            result[index] = replace(word, key=_ANY_FILLER, is_filler=True)
    for index in range(_start_of_a_chore(result), len(result)):
        is_a_deadline = words[index].key == "hoje" and "ainda" in (
            key_at(words, index - 1),
            key_at(words, index + 1),
        )
        if words[index].key in _OF_A_CHORE or is_a_deadline:
            result[index] = replace(words[index], key=_ANY_FILLER, is_filler=True)
    is_urgent = len(result) > 2 and result[-1].key == "urgente"
    if is_urgent and (result[-2].has_pause or not is_a_tools(result[-2])):
        result.pop()
    return result


def _is_telling(word: Word, is_a_tools: Callable[[Word], bool]) -> bool:
    is_a_time = word.key in ("ontem", "hoje") or word.has_digit or is_about_time(word)
    return is_a_time or (is_a_tools(word) and word.key != "cliente")


def _start_of_the_question(words: Sequence[Word]) -> int:
    for index, word in enumerate(words):
        before = words[index - 1].key if index else ""
        is_a_request = before == "me" and word.key in _ASKS_AFTER_ME
        if word.key in _ASKS or is_a_request or (before, word.key) == ("se", "tem"):
            return index
    return 0


def _start_of_a_chore(words: Sequence[Word]) -> int:
    """What the answer is for: "…? prometi retorno", "… pra mandar pra contabilidade"."""
    for index in range(1, len(words)):
        before = words[index - 1]
        if not (before.has_pause or words[index].key in ("pra", "para")):
            continue
        keys = [word.key for word in words[index:]]
        verb = next((key for key in keys if key not in _LEADS_TO_A_CHORE), "")
        if before.has_pause and (verb in _PROMISES or (verb in _CHORES and verb != keys[0])):
            return index
        # "pedidos pra mandar pro financeiro" are some of them.
        narrows = before.key in _BEFORE_WHAT_IS_DUE or before.key.endswith(("dos", "tas"))
        if verb in _CHORES and keys[-1] in _OF_THE_OFFICE and not narrows:
            return index
    return len(words)


def _start_of_the_signature(words: Sequence[Word]) -> int:
    ending = range(max(len(words) - _LONGEST_SIGNATURE, 1), len(words))
    return next((index for index in ending if words[index].key in _SIGNS_OFF), len(words))
