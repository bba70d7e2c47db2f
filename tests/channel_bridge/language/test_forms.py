import pytest

from channel_bridge.language.forms import find_form, names_a_top
from channel_bridge.language.words import split_words


def find(text):
    found = find_form(text, lambda word: word.key in ("faturamento", "estoque"))
    return found and (found.form, found.rest)


@pytest.mark.parametrize(
    ("text", "form", "rest"),
    [
        ("Gráfico do faturamento por dia", "chart", "faturamento por dia"),
        ("gera um grafico de barras com as vendas", "chart", "as vendas"),
        ("faturamento em formato de gráfico de linha", "chart", "faturamento"),
        ("gráfico da linha de tintas", "chart", "linha de tintas"),
        ("gráfico de linha de tintas", "chart", "linha de tintas"),
        ("plota as vendas", "chart", "as vendas"),
        ("faturamento grafco", "chart", "faturamento"),
        ("vendas de ontem, gráfico", "chart", "vendas de ontem"),
        ("exporta o gráfico", "chart", ""),
        ("manda em excel", "spreadsheet", "manda"),
        ("joga isso numa planilha do Excel", "spreadsheet", "isso"),
        ("estoque da curva A em xlsx", "spreadsheet", "estoque da curva A"),
        ("exporta os pedidos de 05/03", "spreadsheet", "os pedidos de 05/03"),
        ("exporta o estoque em PDF", "pdf", "o estoque"),
        ("manda em texto", "text", "manda"),
        ("faturamento por dia sem gráfico", "text", "faturamento por dia"),
        ("não quero o gráfico", "text", ""),
    ],
)
def test_form_is_taken_out_of_the_message(text, form, rest):
    assert find(text) == (form, rest)


@pytest.mark.parametrize(
    "text",
    [
        "estoque de papel gráfico",
        "faturamento da Gráfica Aurora",
        "tem tinta excel?",
        "quanto a gente exporta por mês",
        "como exportar para excel em advpl",
        "tabela de preços",
        "estoque de ferro em barras",
    ],
)
def test_names_and_other_questions_ask_for_no_form(text):
    assert find(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [("top 20", True), ("os cinco clientes que mais compraram", True), ("do dia 10", False)],
)
def test_a_top_has_its_number(text, expected):
    assert names_a_top(split_words(text)) is expected
