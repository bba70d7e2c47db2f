import random
from itertools import pairwise

import pytest

from channel_bridge.language.cpfs import find_cpfs
from channel_bridge.language.numbers import spell


def found(text, **options):
    return [(text[each.start : each.end], each.digits) for each in find_cpfs(text, **options)]


@pytest.mark.parametrize(
    "written",
    [
        "11122233344",
        "111.222.333-44",
        "111 222 333 44",
        "111.222.333/44",
        "111, 222, 333 - 44",
        "111222333-44",
        "1 1 1 2 2 2 3 3 3 4 4",
        "111\u00a0222\u00a0333\u201344",
        "".join(chr(0xFF10 + int(digit)) for digit in "11122233344"),
        "111 ponto 222 ponto 333 traço 44",
        "cento e onze, duzentos e vinte e dois, trezentos e trinta e três, quarenta e quatro",
    ],
)
def test_cpf_is_found_however_it_is_written(written):
    assert found(f"meu cpf:{written}, quero 5 mil") == [(written, "11122233344")]


@pytest.mark.parametrize(
    "text",
    [
        "R$ 5.000,00",
        "pedido 10432",
        "5511999990001",
        "de 01/12/2026 - 100",
        "2026-12-25 10:3",
        "1114447773",
    ],
)
def test_other_numbers_are_left_alone(text):
    assert found(text) == []


def test_answer_to_our_question_counts_whatever_its_length():
    assert found("final 3344, ok", was_asked=True) == [("3344", "3344")]
    assert found("um momento", was_asked=True) == []


def test_any_digits_in_any_grouping_are_found():
    rng = random.Random(7)
    for _ in range(300):
        # With a 9 in third place, they may be a mobile's.
        digits = "".join(rng.choice("012345678" if n == 2 else "0123456789") for n in range(11))
        cuts = [0, *sorted(rng.sample(range(1, 11), rng.randrange(5))), 11]
        typed = rng.choice([" ", ".", ", "]).join(digits[a:b] for a, b in pairwise(cuts))
        spoken = " ".join("meia" if digit == "6" else spell(int(digit)) for digit in digits)
        assert found(f"é {typed} viu") == [(typed, digits)]
        assert found(f"é {spoken} viu") == [(spoken, digits)]


def test_number_before_a_punctuated_cpf_takes_none_of_it():
    assert [found.digits for found in find_cpfs("tenho 65, 111.444.777-35")] == ["11144477735"]


@pytest.mark.parametrize(
    ("text", "is_cpf"),
    [
        ("me liga no 11987654321", False),
        ("(21) 98765-4321", False),
        ("+55 31 9 8765 4321", False),
        ("119.876.543-21", True),
        ("119 876 543 21", True),
        ("119876543-21", True),
        ("52998224725", True),
        ("11987654374", True),
        ("20987654321", True),
        ("11187654321", True),
    ],
)
def test_eleven_digits_are_a_phone_only_if_nothing_says_cpf(text, is_cpf):
    assert bool(list(find_cpfs(text))) == is_cpf
    assert list(find_cpfs(text, was_asked=True))
