import pytest

from channel_bridge.language.amounts import find_amounts, read_amount
from channel_bridge.language.words import split_words


@pytest.mark.parametrize(
    ("text", "amount"),
    [
        ("R$5.000,50", 5000.5),
        ("5k", 5000),
        ("2,5K", 2500),
        ("800reais", 800),
        ("2 mil e quinhentos", 2500),
        ("dois mil e 500", 2500),
        ("3 mil e meio", 3500),
        ("um empréstimo de 5 mil em 24x", 5000),
        ("em 36 vezes, 4 mil", 4000),
        ("2 milhões e meio", 2_500_000),
        ("um milhão e meio", 1_500_000),
        ("meio milhão", 500_000),
        ("2 milhões e 300 mil", 2_300_000),
        ("1,5 mi", 1_500_000),
        ("5 k", 5000),
        ("300 reais e 50 centavos", 300.5),
        ("5 mil e 24 vezes", 5000),
        ("2 milhões e 300", None),
        ("por um", 1),
        ("-3", -3),
        ("3 mil ou 4 mil", None),
        ("2 mil e 3 mil", None),
        ("24x", None),
        ("o máximo", None),
        ("", None),
    ],
)
def test_amount(text, amount):
    assert read_amount(split_words(text)) == amount


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("acima de R$ 5 mil essa semana", [("R 5 mil", 5000, "BRL")]),
        ("passou de 2 milhões e meio de reais", [("2 milhões e meio de reais", 2_500_000, "BRL")]),
        ("entre 2 e 5 mil", [("2", 2000, None), ("5 mil", 5000, None)]),
        ("entre 500 e 2 mil", [("500", 500, None), ("2 mil", 2000, None)]),
        ("caiu dez por cento", [("dez por cento", 10, "percent")]),
        ("caiu 10%", [("10", 10, "percent")]),
        ("um pedido de 300 conto", [("300 conto", 300, "BRL")]),
        ("o CIM-0050 em 05/03", []),
    ],
)
def test_each_amount_has_its_words_and_its_unit(text, expected):
    words = split_words(text)
    found = [
        (" ".join(word.typed for word in words[one.start : one.end]), one.value, one.unit)
        for one in find_amounts(words)
    ]
    assert found == expected
