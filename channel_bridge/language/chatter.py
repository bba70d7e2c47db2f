"""Politeness, slang and the verbs of asking: words that leave a question as it is. All folded."""

import re
from collections.abc import Iterator

_INTERJECTIONS = """
    oi oie ola opa ei eai eae iae alo salve o ow po pow poxa uai oxe oxente bah tche ne hein heim
    ein ah ahn hum hmm eita nossa caramba vixe ixi ue xi ta okay okey sim tipo assim enfim dai ae
    ops ihh aham uhum pois
"""
_PEOPLE = """
    amigo amiga amigao querido querida chefe chefia patrao patroa mano man cara irmao parceiro
    camarada companheiro velho vei brother bro mestre campeao moco moca senhor senhora guarita robo
    bot assistente pessoal galera turma equipe time rapaziada povo meninos meninas rapaz guri
    prezado prezada prezados prezadas caros senhores colega jovem fera filho filha
"""
_POLITENESS = """
    rapidinho rapido rapidao urgentemente logo depressa obsequio grato grata agradeco desculpa
    desculpe licenca show top joia legal perfeito otimo massa bacana entendi certinho direitinho
    solicito solicitamos peco atenciosamente att abraco abracos abs tranquilo suave firmeza
    maravilha excelente obrigadao favorzinho possivel gentil incomodo
"""
_ADVERBS = """
    exatamente exato exata aproximadamente realmente afinal alias inclusive so somente apenas mas
    bem muito muita muitos muitas bastante durante referente referentes ali ca daqui basicamente
    porem sera talvez
"""
_PRONOUNS = """
    nois nosso seus suas lhe te ti tu comigo contigo conosco esses essas estes estas
    desse dessa deste desta
    desses dessas nesse nessa neste nesta nesses nessas disso nisso aquele aquela daquele daquela
    pros pras pelos pelas uns umas alguns algumas todo toda numa
"""
_VAGUE_NOUNS = """
    coisa coisas coisinha negocio duvida pergunta perguntinha informacao informacoes info dado dados
    numeros relatorio panorama visao balanco resultado resultados acumulado acumulada atualizado
    atualizada atualizacao novidade novidades totais inteiro inteira completo completa diferentes
    distintos distintas unicos olhada olhadinha conferida checada ideia nocao analise resuminho
    desempenho performance soma somatorio retrato
"""
_IRREGULAR_VERBS = """
    viu ve ver vejo veja verifique cheque traz traga trazer dizer diz sabe saberia saber souber
    descobre descobrir exibe exibir conferir confira responde responder
    to tou estou tava estava estavam tavam esteve estiver sendo ser seria era eram somos fomos sido
    ter tinha tinham tinhamos tenho tiveram tiver tido havia existe existem possui possuimos
    fez fizemos fizeram faz fazem fazer feito feitos feita feitas fazendo dar dao deram dando
    indo vou vamos bora quer queremos querendo queriamos podia podemos posso puder consigo
    conseguiria teria daria gostariamos oq abre abrir quebra quebrar quebrado agrupado dividido
    ordenado
"""
# Only as a request: "enviados" and "confirmadas" say which ones.
_ASKING = """
    olhar escutar checar verificar consultar puxar pegar levantar mandar enviar passar falar contar
    informar mostrar ajudar lembrar pensar precisar perguntar confirmar atualizar explicar analisar
    agrupar ordenar tentar incomodar arrumar arranjar soltar jogar apresentar
    adiantar solicitar
"""
_LIGHT = """
    ficar andar rolar realizar registrar gerar somar totalizar alcancar levar acumular contabilizar
    efetuar constar
"""
_LIGHT_IRREGULAR = """
    aconteceu aconteceram ocorreu ocorreram rendeu renderam rendendo atingiu atingimos conseguimos
    conseguiu conseguiram obtivemos bateu batemos fechou fechamos fecharam
"""
_LAUGHTER = re.compile(r"k{2,}|(?:rs)+|(?:h[aeu]){2,}h?")


def _forms(infinitives: str, endings: str) -> Iterator[str]:
    for infinitive in infinitives.split():
        yield from (infinitive.removesuffix("ar") + ending for ending in endings.split())


NOUNS = frozenset(f"{_PEOPLE} {_VAGUE_NOUNS}".split())
"""After "por" or "qual", one of these is what is asked about: "vendas por equipe"."""

LIGHT_VERBS = frozenset(
    [*_forms(_LIGHT, "a am amos ou aram ando ado ada ados adas"), *_LIGHT_IRREGULAR.split()]
)
"""They say little, unless a tool has a word of the same root: "fechamos" and "fechados"."""

_CHATTER = NOUNS.union(
    f"{_INTERJECTIONS} {_POLITENESS} {_ADVERBS} {_PRONOUNS} {_IRREGULAR_VERBS}".split(),
    _forms(_ASKING, "ar a e ando"),
    _forms("precisar", "ava amos am o aria"),
    LIGHT_VERBS,
)


def is_chatter(key: str) -> bool:
    return key in _CHATTER or _LAUGHTER.fullmatch(key) is not None
