import pytest

from channel_bridge.language.amounts import read_amount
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
