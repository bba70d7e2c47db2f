"""The everyday words that shape a question, whatever its subject."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Generic, TypeVar

from channel_bridge.language.chatter import is_chatter
from channel_bridge.language.words import Word

T = TypeVar("T")


class Cue(Enum):
    FILLER = auto()
    AND = auto()
    PER = auto()
    WHICH = auto()
    WHICH_ONES = auto()
    WHO = auto()
    WHERE = auto()
    LIST = auto()
    HOW_MUCH = auto()
    HOW_MANY = auto()
    MONEY = auto()
    UNITS = auto()
    MOST = auto()
    LEAST = auto()
    OLDEST = auto()
    NEWEST = auto()
    EXCEPT = auto()
    COMPARE = auto()
    ROSE = auto()
    FELL = auto()
    TREND = auto()
    MEAN = auto()
    SHARE = auto()
    BRANCH = auto()
    BRANCHES = auto()
    ALL_BRANCHES = auto()
    ALERT = auto()
    PRONOUN = auto()
    ACT = auto()
    """An order to change something: "cancela o pedido"."""
    OTHER = auto()
    """It changes the question in a way that no rule follows, and is no part of a name."""


BEFORE_A_GROUPING = (Cue.PER, Cue.WHICH, Cue.WHICH_ONES, Cue.LIST)

# Words are folded, with numbers in digits. `a|b` is either, and `a?` may be left out.
_PHRASES = {
    Cue.FILLER: """
        por favor|gentileza|acaso|enquanto|aqui|ai|la|obsequio; e|eh o seguinte; seguinte;
        ate agora|aqui|entao; ate o momento; neste|nesse|no momento; mais ou menos; de novo;
        novamente; tudo bom|certo|joia; bom|boa dia|tarde|noite; na verdade; quis dizer;
        deixa eu; quando puder|der; quando tiver 1? tempo|tempinho|minuto|minutinho;
        meu consagrado|rei|caro|nobre;
        assim que puder|der; ao todo; no total; em dia; de boa;
        to|estou|tou chegando|entrando|saindo|indo|aqui|precisando|querendo|no|na|em|com;
        na|numa|pra|em|para|da 1? reuniao; dando conta; a|1 parcial; voce sabia; sabia me;
        por mim|isso|fim|curiosidade; tudo tranquilo|beleza|ok|em ordem;
        chefe|diretor|diretoria|gerente|patrao|dono ta|esta? pediu|pedindo|perguntou|perguntando;
        chefe|diretor|diretoria|gerente|patrao|dono ta|esta? quer|querendo|cobrando;
        pro|pra|para o|a? meu|minha? diretor|diretoria|gerente|dono; e urgente; urgente por favor;
        mais 1 coisa|pergunta|duvida|vez; outra coisa|pergunta|duvida; 1 ultima coisa|pergunta;
        sem pressa|querer; se nao for incomodo; nao sei se; ou nao; ou o que; nao e; por alto;
        acabei de chegar; de cabeca; pra variar; de qualquer forma; quer dizer; ou melhor;
        me enganei; errei; foi mal; na real; falando nisso; aproveitando; aproveita; 1 pouco;
        mesma coisa; o mesmo pra|para; idem; tira|tirar 1? duvida|relatorio|pra; em que pe;
        a quantas; desde ja; com urgencia;
        no caminho|carro|transito; fazendo|faz favor; o? que acontece; e ai
    """,
    Cue.AND: "e",
    Cue.PER: """
        por; cada; por|de|em|pra|para cada; separado|separa|separando|divide|dividindo por;
        como|consegue|pode|poderia separar|dividir por; da pra|para separar|dividir por
    """,
    Cue.WHICH: "qual; que; o que",
    Cue.WHICH_ONES: "quais; numeros|codigos|nomes deles|delas",
    Cue.WHO: "quem",
    Cue.WHERE: "onde",
    Cue.LIST: """
        lista|listar|liste|listagem|detalha|detalhar|detalhe|detalhes|detalhado; relacao de|dos|das;
        1 por|a 1; mostra|mostre|manda|ver eles|elas
    """,
    Cue.HOW_MUCH: "quanto|quanta",
    Cue.HOW_MANY: "quantos|quantas; numero|quantidade de",
    Cue.MONEY: """
        valor|valores|reais|real|dinheiro|grana|r|financeiro|vale|valem|valia|valendo|montante;
        valioso
    """,
    Cue.UNITS: """
        quantidade|quantidades|volume|unidades|un|und|unid|peca|pecas|saco|sacos|lata|latas|caixa;
        caixas|cx|pacote|pacotes|fardo|fardos|galao|galoes|par|pares|litros|quilos|kg;
        metros|toneladas
    """,
    Cue.MOST: """
        mais|maior|maiores|melhor|melhores|principal|principais|ranking|rank|campeoes|lider|pico;
        recorde|campea|campeas; mais forte|fortes|alto|alta|altos|altas; do maior pro|para o? menor
    """,
    Cue.LEAST: """
        menos|menor|menores|pior|piores; mais fraco|fraca|fracos|baixo|baixa|baixos;
        do menor pro|para o? maior
    """,
    Cue.OLDEST: "mais antigo|antiga|antigos|antigas|velho|velha|velhos|velhas; ha|a|faz mais tempo",
    Cue.NEWEST: "mais recente|recentes; ultimo|ultima|ultimos|ultimas; ultima vez",
    Cue.EXCEPT: """
        sem|exceto|tirando|tira|fora|excluindo|desconsiderando; sem contar|considerar; menos o|a
    """,
    Cue.COMPARE: """
        compara|comparar|compare|comparado|comparada|comparados|comparando|comparacao|comparativo;
        versus|vs|x|contra|variacao|variou|diferenca; em relacao; frente a|ao;
        melhor|pior|melhores|piores|maior|menor|mais|menos do? que; acima|abaixo;
        melhor ou pior do? que?; mais ou menos do? que;
        subiu|cresceu|aumentou ou caiu|diminuiu|desceu;
        caiu|diminuiu|piorou ou subiu|cresceu|aumentou|melhorou; melhorou ou piorou
    """,
    Cue.ROSE: """
        cresceu|cresceram|crescemos|crescendo|crescimento|subiu|subiram|subindo|aumentou|aumentaram;
        aumento|aumentando|melhorou|melhoraram|melhoramos|evoluiu
    """,
    Cue.FELL: "caiu|cairam|caimos|caindo|queda|diminuiu|diminuiram|piorou|pioraram|reduziu|baixou",
    Cue.TREND: "evolucao|historico|tendencia; ao longo",
    Cue.MEAN: "media|medio|medias|medios",
    Cue.SHARE: "participacao|percentual|porcentagem|porcento|representa|representam|fatia; por 100",
    Cue.BRANCH: "filial|loja|unidade",
    Cue.BRANCHES: """
        filiais|lojas; as|das 2|3|4|5|6|7|8|9 filiais|lojas|unidades;
        entre as? filiais|lojas|unidades; outras|demais filiais|lojas|unidades;
        em|na outra filial|loja
    """,
    Cue.ALL_BRANCHES: """
        todas as? minhas|nossas? filiais|lojas|unidades; todos os cds|armazens|galpoes|depositos;
        consolidado|consolidada|consolida|consolidando;
        empresa|rede|grupo toda|todo|inteira|inteiro;
        toda a? empresa|rede; somando|juntando|soma|junta tudo|todas|todos; tudo junto|somado;
        somando|juntando|soma|junta todas? as 2|3|4|5? filiais|lojas|unidades?;
        todas juntas|somadas; nas 2|3|4|5|6|7|8|9 filiais|lojas|unidades;
        ambas as? filiais|lojas|unidades;
        onde tem|temos; de|em todas; de|em todas as? minhas|nossas? filiais|lojas|unidades;
        da empresa; geral da empresa; filiais|lojas juntas|somadas;
        soma|total|somatorio das|de? todas? as? 2|3|4|5? filiais|lojas|unidades
    """,
    Cue.ALERT: """
        avisa|avise|avisar|alerta|alertar|alerte|notifica|notifique|notificar|lembrete|agendar;
        da|de|dar 1 toque|alo|aviso; me lembra|lembre; todo|toda dia|manha|semana|mes|segunda|sexta;
        todos os dias as
    """,
    Cue.PRONOUN: "ele|ela|eles|elas|dele|dela|deles|delas|nele|nela",
    Cue.OTHER: """
        nao|nunca|nem|nenhum|nenhuma|ou|porque|quando|aberto|andamento|fila|previsao|meta|falta;
        faltam|faltando|alguem|algo|nada|certeza|jeito|razao|problema; por que;
        voce ta|esta|eh; mais|menos rapido|rapida|rapidos|completo|legal; onde fica|ficam;
        foi|foram aberto|abertos|aberta|abertas; custa|custam|vence|vencem|vencendo;
        obrigado|obrigada|valeu pelo|pela|pelos|pelas;
        para|pare de; voce vende|faz; no|do|em caixa; na|da|em conta; a prazo;
        abraco|abracos pro|pra|para|ao|a
    """,
}
_BOUNDS = {
    "gt": "acima|mais de; maior|maiores|mais do? que; superior|superiores a; passaram|passou de",
    "gte": "pelo|ao menos; no minimo",
    "lt": "abaixo|menos de; menor|menores|menos do? que; inferior|inferiores a",
    "lte": "no maximo",
}


class Phrases(Generic[T]):
    """Finds the longest of some phrases at a place in a sentence."""

    def __init__(self, forms: Mapping[T, str]) -> None:
        self._forms = forms

    def at(self, keys: Sequence[str], start: int) -> tuple[T, int] | None:
        """Its meaning, and the index after its last word."""
        for phrase, meaning in self._by_first_word.get(keys[start], ()):
            end = start + len(phrase)
            if tuple(keys[start:end]) == phrase:
                return meaning, end
        return None

    @cached_property
    def _by_first_word(self) -> dict[str, list[tuple[tuple[str, ...], T]]]:
        phrases = [
            (phrase, meaning)
            for meaning, forms in self._forms.items()
            for form in forms.split(";")
            for phrase in _spellings(form)
        ]
        index: dict[str, list[tuple[tuple[str, ...], T]]] = {}
        for phrase, meaning in sorted(phrases, key=lambda entry: -len(entry[0])):
            index.setdefault(phrase[0], []).append((phrase, meaning))
        return index


_ACTS = """
    cancela altera muda apaga cria cadastra lanca libera aprova bloqueia reserva fatura separa baixa
    marca remarca agenda estorna zera ajusta adiciona coloca despacha finaliza
"""
ORDERS = frozenset(
    form for verb in _ACTS.split() for form in (verb, f"{verb}r", f"{verb[:-1]}e")
) | {"exclui", "excluir", "emite", "emitir", "transfere", "transferir"}
"""Verbs that, opening a message and with an object after them, ask for a change."""

CUES = Phrases(_PHRASES)
BOUNDS = Phrases(_BOUNDS)
"""What comes before the number in "acima de 100", by the filter's operator."""


def is_everyday(word: Word) -> bool:
    return word.is_filler or is_chatter(word.key) or CUES.at([word.key], 0) is not None


def _spellings(form: str) -> Iterator[tuple[str, ...]]:
    slots = [slot.replace("?", "|").split("|") for slot in form.split()]
    for words in itertools.product(*slots):
        yield tuple(filter(None, words))
