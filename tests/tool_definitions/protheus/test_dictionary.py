import random
import re

import pytest

from tool_definitions.protheus.index.words import stem_text
from tool_definitions.protheus.joins import join_condition

ARGUMENTS = {
    "buscar_tabela": ["termo", "limite"],
    "campos": ["tabela"],
    "buscar_campo": ["campo", "limite"],
    "indices": ["tabela"],
    "relacionamentos": ["tabela", "direcao", "limite"],
    "buscar_texto": ["termo", "limite"],
    "buscar_wiki": ["termo", "limite"],
    "ler_pagina": ["pagina"],
    "ler_externo": ["url"],
    "listar_exemplos": ["status"],
    "ler_exemplo": ["slug"],
    "salvar_exemplo": ["slug"],
    "marcar_avaliado": ["slug", "como_testou"],
}


def firsts(answer):
    """The first cell of each row of the answer's tables."""
    return re.findall(r"^\| ([A-Z0-9_]{3,}) ", answer, re.M)


async def test_the_thirteen_tools_and_their_arguments(ask):
    tools = {tool.name: tool for tool in (await ask.client.list_tools()).tools}
    assert tools.keys() == {*ARGUMENTS, "whoami"}
    for name, arguments in ARGUMENTS.items():
        assert list(tools[name].input_schema["properties"])[: len(arguments)] == arguments


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        ("SD1", ["SD1"]),
        (" sa1010 ", ["SA1"]),
        ("dbo.[SA1990]", ["SA1"]),
        ("SD", ["SD1", "SD2"]),
        ("clientes", ["SA1"]),
        ("FORNECEDOR", ["SA2"]),
        ("condicao pagto", ["SE4"]),
        ("ordem de separação", ["CB7"]),
        ("pedido de venda", ["SC5", "SC6"]),
        ("item NF entrada", ["SD1"]),
        ("tabela de clientes", ["SA1"]),
        ("estoq", ["SB2"]),
        ('"clientes" *', ["SA1"]),
    ],
)
async def test_a_table_is_found_by_code_or_name(ask, term, expected):
    assert firsts(await ask("buscar_tabela", termo=term)) == expected


@pytest.mark.parametrize(
    "pair",
    "item/itens condição/CONDICOES fiscal/fiscais papel/papéis contábil/contábeis perfil/perfis "
    "valor/valores mês/meses país/países classe/classes armazém/armazéns órgão/órgãos "
    "matriz/matrizes lei/leis série/séries qtde/quantidades".split(),
)
def test_a_plural_is_the_same_word(pair):
    singular, plural = pair.split("/")
    assert stem_text(singular) == stem_text(plural) != ""


async def test_a_tables_structure(ask):
    answer = await ask("campos", tabela="SD1")
    assert answer.startswith("# SD1 Itens das Notas Fiscais de Entrada\n\n20 campos.")
    assert firsts(answer)[:3] == ["D1_FILIAL", "D1_ITEM", "D1_COD"]
    assert "| D1_QUANT | Quantidade | Quantidade recebida | N | 12,2 | real |" in answer
    assert "| C | 30 | virtual (sem coluna) |" in answer
    assert "| F=Física;J=Jurídica |" in await ask("campos", tabela="sa1010")


async def test_a_field_is_found_by_name_prefix_or_suffix(ask):
    answer = await ask("buscar_campo", campo="D1_COD")
    assert firsts(answer) == ["D1_COD"]
    assert "Tabela SD1" in answer
    assert '- Validação: `ExistCpo("SB1")`' in answer
    whole = firsts(await ask("campos", tabela="SD1"))
    for prefix in ("D1_", "d1_*", "D1"):
        assert firsts(await ask("buscar_campo", campo=prefix)) == whole
    assert firsts(await ask("buscar_campo", campo="SB1->B1_COD")) == [
        "B1_COD",
        "B1_CODBAR",
        "B1_CODGTIN",
    ]
    assert firsts(await ask("buscar_campo", campo="cgc")) == ["A1_CGC", "A2_CGC"]
    assert "virtual (sem coluna)" in await ask("buscar_campo", campo="C5_NOMECLI")


@pytest.mark.parametrize(
    ("term", "best"),
    [
        ("datas de vencimento", "E1_VENCTO"),
        ("LIMITE CREDITO", "A1_LC"),
        ("quantidade reservada", "B2_RESERVA"),
        ("estado dos fornecedores", "A2_EST"),
        ("clientes", "SA1"),
        ("campo b1_cod", "B1_COD"),
    ],
)
async def test_text_search_puts_the_best_first(ask, term, best):
    assert firsts(await ask("buscar_texto", termo=term))[0] == best


async def test_indexes_come_in_order(ask):
    rows = (await ask("indices", tabela="SD1")).splitlines()[4:]
    assert [row[2] for row in rows] == ["1", "2", "3"]
    assert "`D1_FILIAL+DTOS(D1_EMISSAO)+D1_DOC+D1_SERIE`" in rows[2]
    assert rows[2].endswith("| ENTRADADIA |")


async def test_relations_in_either_direction(ask):
    answer = await ask("relacionamentos", tabela="SD1")
    assert "| SB1 Produtos | SD1 | 1:N | `SB1.B1_COD = SD1.D1_COD` |" in answer
    assert firsts(await ask("relacionamentos", tabela="SC5", direcao="pais")) == ["SA1", "SE4"]
    assert firsts(await ask("relacionamentos", tabela="SC5", direcao="filhas")) == ["SC5"] * 3
    assert firsts(await ask("relacionamentos", tabela="SC5")) == ["SA1", "SE4", *["SC5"] * 3]
    assert "não registra tabelas filhas" in await ask(
        "relacionamentos", tabela="SD1", direcao="filhas"
    )


@pytest.mark.parametrize(
    ("parent_key", "child_key", "condition"),
    [
        ("A_X + DTOS(A_D)", "B_X+dtos(b_d)", "P.A_X = C.B_X AND P.A_D = C.B_D"),
        ("A_T+A_K", '"1+\'"+B_K', "P.A_T = '1+''' AND P.A_K = C.B_K"),
        ("A_X+A_Y", "B_XY", None),
        ("A_X", "SUBSTR(B_X+B_Y,1,3)", None),
        ("A_X+", "B_X+", None),
    ],
)
def test_a_join_is_translated_only_when_certain(parent_key, child_key, condition):
    assert join_condition("P", parent_key, "C", child_key) == condition


async def test_pages_say_so_and_lose_nothing(ask):
    whole = firsts(await ask("buscar_campo", campo="FILIAL"))
    pages = [await ask("buscar_campo", campo="FILIAL", limite=10, pagina=n) for n in (1, 2, 3)]
    assert [name for page in pages for name in firsts(page)] == whole
    assert [page.splitlines()[-1] for page in pages] == [
        "Página 1. Há mais: repita com `pagina=2`.",
        "Página 2, a última.",
        "Não há página 3: a última é a 2.",
    ]


@pytest.mark.parametrize(
    ("tool", "typed", "suggestion"),
    [
        ("campos", "SD7", "`SD1`"),
        ("indices", "clientes", "`SA1` (Clientes)"),
        ("buscar_tabela", "fornesedores", "`SA2`"),
        ("buscar_campo", "D1_QAUNT", "`D1_QUANT`"),
        ("buscar_texto", "vensimento", "`vencimento`"),
        ("buscar_wiki", "niknames", "`nickname`"),
        ("ler_pagina", "sql/filtro", "`sql/filtros`"),
        ("ler_exemplo", "saldo-produto", "`saldo-do-produto`"),
    ],
)
async def test_nothing_found_is_a_success_with_suggestions(ask, tool, typed, suggestion):
    answer = await ask(tool, **{ARGUMENTS[tool][0]: typed})
    assert re.match("Nenhum|Nada", answer)
    assert suggestion in answer.partition("Tente: ")[2]


async def test_quotes_and_operators_are_text(ask):
    assert firsts(await ask("buscar_tabela", termo="clientes OR produtos")) == []
    pieces = [
        *"\"'*^:(){}-+%_\\`|\n ́½ß中",
        "NEAR",
        " AND ",
        " NOT ",
        "title:",
        "cliente",
        "de",
        "D1_",
    ]
    chance = random.Random(8)
    for tool in ("buscar_tabela", "buscar_campo", "buscar_texto", "buscar_wiki", "ler_pagina"):
        for _ in range(25):
            typed = "".join(chance.choices(pieces, k=chance.randint(1, 5)))
            assert not re.match("[A-Z_]+: ", await ask(tool, **{ARGUMENTS[tool][0]: typed})), typed


async def test_the_wiki_is_searched_and_read(ask):
    answer = await ask("buscar_wiki", termo="registro EXCLUIDO")
    assert answer.startswith(
        "## Filtros de toda consulta > Registros excluídos\nPágina: `sql/filtros`\n> O Protheus não"
    )
    assert "`sql/filtros`" in await ask("buscar_wiki", termo="D_E_L_E_T_")
    assert "B1_FILIAL = '    '" in await ask("buscar_wiki", termo="B1_FILIAL")
    for slug in ("sql/filtros", "/SQL/Filtros.md#filial", "filtros"):
        assert "```sql\nSELECT B1_DESC, B2_QATU\n" in await ask("ler_pagina", pagina=slug)
    assert (await ask("ler_pagina", pagina="../SX2.csv")).startswith("Nenhuma página")
