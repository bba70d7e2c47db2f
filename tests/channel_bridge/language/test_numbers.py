from random import Random

import pytest

from channel_bridge.language.numbers import spell
from channel_bridge.language.words import keys_of


@pytest.mark.parametrize(
    ("number", "words"),
    [
        (0, "zero"),
        (16, "dezesseis"),
        (100, "cem"),
        (101, "cento e um"),
        (1000, "mil"),
        (1200, "mil e duzentos"),
        (1240, "mil duzentos e quarenta"),
        (2026, "dois mil e vinte e seis"),
        (10432, "dez mil quatrocentos e trinta e dois"),
        (1_500_000, "um milhão e quinhentos mil"),
    ],
)
def test_spelling(number, words):
    assert spell(number) == words


def test_what_is_spelled_reads_back():
    random = Random(0)
    for number in [
        *range(1100),
        *(random.randrange(10 ** random.randint(4, 13)) for _ in range(2000)),
    ]:
        assert keys_of(spell(number, feminine=number % 2 == 0)) == [str(number)]


@pytest.mark.parametrize(
    ("text", "keys"),
    [
        ("entre dez e quinze", "entre 10 e 15"),
        ("entre vinte e cinco e trinta", "entre 25 e 30"),
        ("um zero quatro", "1 0 4"),
        ("5 mil e 1,5 milhão", "5000 e 1500000"),
        ("15+7, 8x6 e -3 - 2", "15 + 7 8 x 6 e -3 - 2"),
    ],
)
def test_numbers_side_by_side_stay_apart(text, keys):
    assert keys_of(text) == keys.split()
