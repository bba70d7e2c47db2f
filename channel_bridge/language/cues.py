"""The everyday words that shape a question, whatever its subject."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import cached_property
from typing import Generic, TypeVar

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
    CHART = auto()
    SPREADSHEET = auto()
    ALERT = auto()
    OTHER = auto()
    """It changes the question in a way that no rule follows, and is no part of a name."""


_CHATTER = """
    oi ola opa ei eai eae iae alo salve fala o ow po pow poxa uai oxe bah tche ne hein heim ein ah
    ahn hum hmm tipo assim enfim dai ae olha olhe olhar olhada olhadinha escuta viu ve ver vejo
    veja checa checar verifica verificar verifique conferir consulte puxa puxar puxe traz traga
    trazer pega pegar levanta levantar mandar envia enviar envie passar falar conta contar dizer
    informar exibe exibir mostrando saber sabe sabia souber lembra descobre ajuda ajudar
    amigo amiga amigao querido querida chefe chefia patrao mano cara irmao parceiro camarada
    companheiro velho vei brother mestre campeao moco moca senhor senhora guarita robo bot
    pessoal galera turma equipe time rapaziada povo meninos
    rapidinho rapido rapidao urgentemente logo depressa obsequio grato grata agradeco desculpa
    desculpe licenca show top joia legal perfeito otimo massa bacana entendi certinho direitinho
    exatamente exato exata aproximadamente realmente afinal alias inclusive so somente apenas mas
    tava estava estavam esteve estiver sendo ser sera seria era eram somos fomos
    ter tinha tinham tinhamos tenho tiveram tiver havia existe existem possui possuimos
    fica ficam ficamos ficando fez fizemos fizeram faz fazem feito feitos feita feitas fazendo dar
    deram dando rolou rolando andando indo vamos bora quer queremos precisa precisava precisando
    precisamos podia podemos posso consigo conseguiria possivel teria daria
    nois nosso seus suas lhe te ti tu comigo ele ela eles elas dele dela deles delas esses essas
    estes estas desse dessa deste desta desses dessas nesse nessa neste nesta disso nisso aquele
    aquela daquele daquela pros pras pelos pelas uns umas alguns algumas todo toda ali ca daqui
    coisa coisas negocio duvida pergunta perguntinha informacao informacoes info dado dados
    numeros relatorio panorama visao balanco parcial resultado resultados acumulado acumulada
    atualizado atualizada atualizacao novidade novidades totais inteiro inteira completo completa
    diferentes distintos distintas unicos bem muito muita muitos muitas bastante durante referente
    prezado prezada prezados prezadas caro caros senhores solicito solicitamos peco gostariamos
    atenciosamente att abraco abs analise analisa analisar
    oq abre abrir quebra quebrado agrupa agrupado dividido ordena ordenado
"""

# Words are folded, with numbers in digits. `a|b` is either, and `a?` may be left out.
_PHRASES = {
    Cue.FILLER: """
        por favor|gentileza|acaso|enquanto|aqui|ai|la|obsequio; e|eh o seguinte; seguinte;
        ate agora|aqui|entao; ate o momento; neste|nesse|no momento; mais ou menos; de novo;
        novamente; tudo bom|certo|joia; bom|boa dia|tarde|noite; na verdade; quis dizer;
        deixa eu; quando puder|der; assim que puder|der; ao todo; no total; em dia; de boa;
        to|estou|tou chegando|entrando|saindo|indo|aqui|precisando|querendo|no|na|em|com;
        na|numa|pra|em|para 1? reuniao; dando conta;
        no caminho|carro|transito; fazendo|faz favor; o? que acontece; e ai
    """,
    Cue.AND: "e",
    Cue.PER: "por; cada; por|de|em|pra|para cada",
    Cue.WHICH: "qual; que; o que",
    Cue.WHICH_ONES: "quais",
    Cue.WHO: "quem",
    Cue.WHERE: "onde",
    Cue.LIST: """
        lista|listar|liste|listagem|detalha|detalhar|detalhe|detalhes|detalhado; relacao de|dos|das;
        1 por|a 1
    """,
    Cue.HOW_MUCH: "quanto|quanta",
    Cue.HOW_MANY: "quantos|quantas; numero|quantidade de",
    Cue.MONEY: "valor|valores|reais|real|dinheiro|grana|r|financeiro|vale|valem|montante",
    Cue.UNITS: """
        quantidade|quantidades|volume|unidades|un|und|unid|peca|pecas|saco|sacos|lata|latas|caixa;
        caixas|cx|pacote|pacotes|fardo|fardos|galao|galoes|par|pares|litros|quilos|kg|metros|toneladas
    """,
    Cue.MOST: """
        mais|maior|maiores|melhor|melhores|principal|principais|ranking|rank|campeoes|lider|pico;
        recorde; do maior pro|para o? menor
    """,
    Cue.LEAST: "menos|menor|menores|pior|piores; mais fraco|fraca|fracos|baixo|baixa|baixos",
    Cue.EXCEPT: "sem|exceto|tirando|fora|excluindo; sem contar",
    Cue.COMPARE: """
        compara|comparar|compare|comparado|comparada|comparados|comparando|comparacao|comparativo;
        versus|vs|x|contra|variacao|variou|diferenca; em relacao; frente a|ao;
        melhor|pior|melhores|piores|maior|menor|mais|menos do? que; acima|abaixo;
        melhor ou pior do? que?; mais ou menos do? que; subiu|cresceu|aumentou ou caiu|diminuiu
    """,
    Cue.ROSE: """
        cresceu|cresceram|crescemos|crescendo|crescimento|subiu|subiram|subindo|aumentou|aumentaram;
        aumento|aumentando|melhorou|melhoraram|melhoramos|evoluiu
    """,
    Cue.FELL: "caiu|cairam|caimos|caindo|queda|diminuiu|diminuiram|piorou|pioraram|reduziu|baixou",
    Cue.TREND: "evolucao|historico|tendencia; ao longo",
    Cue.MEAN: "media|medio|medias|medios",
    Cue.SHARE: "participacao|percentual|porcentagem|representa|representam|fatia; por cento",
    Cue.BRANCH: "filial|loja|unidade",
    Cue.BRANCHES: """
        filiais|lojas; as|das|nas 2|3|4|5|6|7|8|9 filiais|lojas|unidades;
        entre as? filiais|lojas|unidades
    """,
    Cue.ALL_BRANCHES: """
        todas as? minhas|nossas? filiais|lojas|unidades; todos os cds|armazens|galpoes|depositos;
        consolidado|consolidada|consolida|consolidando;
        empresa|rede|grupo toda|todo|inteira|inteiro;
        toda a? empresa|rede; somando|juntando|soma|junta tudo|todas|todos; tudo junto|somado;
        somando|juntando|soma|junta todas? as 2|3|4|5? filiais|lojas|unidades?;
        todas juntas|somadas;
        de|em todas; da empresa; geral da empresa; filiais|lojas juntas|somadas
    """,
    Cue.CHART: "grafico|graficos|plota|plotar|dashboard",
    Cue.SPREADSHEET: "planilha|planilhas|excel|xlsx|xls|csv|pdf|exporta|exportar|exporte",
    Cue.ALERT: """
        avisa|avise|avisar|alerta|alertar|alerte|notifica|notifique|notificar|lembrete|agendar;
        da|de|dar 1 toque|alo|aviso; me lembra|lembre; todo|toda dia|manha|semana|mes|segunda|sexta;
        todos os dias as
    """,
    Cue.OTHER: """
        nao|nunca|nem|nenhum|nenhuma|ou|porque|quando|aberto|andamento|fila|previsao|meta|falta;
        faltam|faltando|alguem|algo|nada|certeza|jeito|razao|problema; por que;
        voce ta|esta|eh
    """,
}
_BOUNDS = {
    "gt": "acima|mais de; maior|maiores|mais do? que; superior|superiores a; passaram|passou de",
    "gte": "pelo|ao menos; no minimo",
    "lt": "abaixo|menos de; menor|menores|menos do? que; inferior|inferiores a",
    "lte": "no maximo",
}

CHATTER = frozenset(_CHATTER.split())
"""Politeness, slang and the verbs of asking. With `FILLERS`, they leave a question as it is."""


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


CUES = Phrases(_PHRASES)
BOUNDS = Phrases(_BOUNDS)
"""What comes before the number in "acima de 100", by the filter's operator."""


def is_everyday(word: Word) -> bool:
    return word.is_filler or word.key in CHATTER or CUES.at([word.key], 0) is not None


def _spellings(form: str) -> Iterator[tuple[str, ...]]:
    slots = [slot.replace("?", "|").split("|") for slot in form.split()]
    for words in itertools.product(*slots):
        yield tuple(filter(None, words))
