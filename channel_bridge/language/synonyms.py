"""Words that any company uses for one another. A dataset that has one is asked by the others."""

from channel_bridge.language.inflections import base_form

# Folded, with `_` for a space.
_GROUPS = """
    faturamento receita venda arrecadacao fat
    custo gasto despesa pagamos gastamos
    cliente fregues comprador
    vendedor representante
    nota nf notas_emitidas notas_emitimos
    produto item mercadoria
    funcionario colaborador empregado
    aluno estudante
    medico doutor
    motorista condutor
    cidade municipio
    estado uf
    atrasado atraso em_atraso
    vencido atrasado em_atraso
    deve divida
    ticket tiquete
    pendente aberto
    concluido finalizado encerrado
    devedor inadimplente
    inadimplencia inadimplente
    tempo demora
    taxa percentual indice porcentagem
    quilo kg kilo
    quilometro km quilometragem
    tonelada ton
    litro lt
    hora hr
"""

HONORIFICS = frozenset("dr dra doutor doutora sr sra dona prof profa".split())
"""They come before a name that is stored without them."""


def synonyms_of(key: str) -> list[str]:
    groups = (line.split() for line in _GROUPS.splitlines())
    base = base_form(key)
    return [word for group in groups if base in map(base_form, group) for word in group]
