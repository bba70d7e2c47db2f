"""Words that say what a figure measures, reduced so that their forms and synonyms are equal."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

from channel_bridge.language.words import FILLERS
from shared.text.words import fold

Terms = frozenset[str]

_ENDING = re.compile(
    r"(?<=\w{3})(?:[ai]mentos?|[ai]cao|encias?|entes?|[ai]d[oa]s?|[aei]mos|[aei]ram|[aei]ndo"
    r"|avam?|ad[oa]|ou|[ei]u|[aei]r|[ae]m|(?<=[ae])i?[ls]|[aeo]s?|s)$"
)

# Each line is one meaning, in everyday business Portuguese. Said of a figure whose label and tool
# have no word of that line, it is a contradiction, even if no result holds such a measure.
_MEASURES = """
    faturamento venda receita
    estoque estocado armazenado saldo inventário físico
    disponível disponibilidade livre liberado
    reservado comprometido empenhado alocado
    pendente aguardando esperando fila
    atrasado vencido inadimplente inadimplência
    concluído finalizado encerrado terminado
    criado
    expedido enviado despachado embarcado
    previsto esperado previsão caminho trânsito
    recebido
    separação picking
    conferência conferido
    aberto
    cancelado
    devolvido devolução
    entregue
    bloqueado
    zerado esgotado
    avariado danificado
    perdido perda
    pago pagamento quitado
    lucro lucratividade
    prejuízo
    margem
    custo despesa gasto
    desconto
    imposto tributo
    frete
    comissão
    juros
    ticket tíquete
    peso
"""
# What is counted.
_THINGS = """
    unidade un und unid peça
    item itens
    produto sku mercadoria
    pedido
    nota nf
    protocolo
    cliente comprador compradores
    vendedor vendedores vendedora representante
    fornecedor fornecedores
    filial loja
    funcionário colaborador colaboradores
    título boleto duplicata
    contrato
    parcela
"""
# What has a unit of its own.
_AMOUNTS = """
    kg quilo quilograma
    tonelada t ton
    litro l
    metro
    minuto min
    hora h
    dia
    semana
    mês meses
    ano
"""
_EMPTY_IN_A_LABEL = {"qtd", "qtde", "soma", "encontrados", "hoje", "medio", "media"}
_NEGATIONS = {"sem", "nao", "exceto", "excluindo", "fora", "tirando", "descontando", "descontado"}
_NEGATIONS |= {"descontadas", "descontados", "nem", "incluindo", "inclui", "contando"}
# These have other uses, so they name a measure only where a result has it.
_ONLY_IF_THERE = re.compile(
    r"entraram|novos|sairam|chegaram|saldos?|fisic\w+|livres?|liber\w+|fila|esper\w+|abert\w+"
    r"|gast\w+|custou|envi[eo]|termin\w+|encerr\w+|finaliz\w+|conferi|peso|pes\w+"
)
# Only in these forms: "chegamos a R$ 500" speaks of no delivery, and "entre" of no entry.
_SAME_AS = {"entraram": "criado", "novos": "criado", "sairam": "expedido", "chegaram": "recebido"}


@lru_cache(maxsize=4096)
def _stem(key: str) -> str:
    singular = re.sub(r"oes$", "ao", _SAME_AS.get(key, key))
    return _ENDING.sub("", singular)


def _meanings(table: str) -> dict[str, str]:
    lines = [fold(line).split() for line in table.strip().splitlines()]
    return {_stem(word): _stem(line[0]) for line in lines for word in line}


_MEANINGS = _meanings(_MEASURES) | _meanings(_THINGS) | _meanings(_AMOUNTS)
MEASURES = frozenset(_meanings(_MEASURES).values())
THINGS = frozenset(_meanings(_THINGS).values())
AMOUNTS = frozenset(_meanings(_AMOUNTS).values())
KNOWN = MEASURES | THINGS | AMOUNTS


def term(key: str) -> str:
    """Of a folded word."""
    stem = _stem(key)
    return _MEANINGS.get(stem, stem)


def terms(words: str) -> Terms:
    return frozenset(map(term, fold(words).split()))


DURATIONS = terms("minuto hora dia semana mês ano")
EXTREMES = terms("maior menor")
UNIT = term("unidade")
ITEM = term("item")
PRODUCT = term("produto")
DAY = term("dia")


def terms_in(keys: Iterable[str], of_the_results: Terms) -> Terms:
    """Those of a reply's words that say what a figure measures or counts."""
    found = set()
    for before, key in pairwise(["", *keys]):
        if key in ("maiores", "menores"):
            continue
        meaning = term(key)
        is_known = meaning in MEASURES or meaning in THINGS
        has_other_uses = _ONLY_IF_THERE.fullmatch(key) and (before, key) != ("em", "aberto")
        if meaning in of_the_results or (is_known and not has_other_uses):
            found.add(meaning)
    return frozenset(found)


def terms_of(text: str) -> Terms:
    """Of a label, a title or a description."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", text)
    keys = asserted(re.findall(r"\w+|[,;.:()]", fold(spaced)))
    words = [key for key in keys if key.isalpha() and key not in _EMPTY_IN_A_LABEL]
    return frozenset(term(word) for word in words if word not in FILLERS or term(word) in MEASURES)


def awaited_in(label: str) -> Terms:
    """What has yet to happen to it: "receber", of "Quantidade a receber"."""
    return frozenset(map(term, re.findall(r"\ba (\w+[aei]r)\b", fold(label))))


def asserted(keys: Sequence[str]) -> Iterable[str]:
    """Without what is left out ("sem os cancelados"), to come ("a receber") or a rate's base."""
    is_negated = False
    for index, key in enumerate(keys):
        before = keys[index - 1] if index else ""
        if key in _NEGATIONS:
            is_negated = True
        elif not key[:1].isalpha():
            is_negated = False
        is_to_come = before in ("a", "falta", "faltam") and key.endswith("r")
        is_aside = before in ("para", "pra", "por", "cada") or is_to_come
        if not (is_negated or is_aside):
            yield key
