import re
from random import Random

import pytest

from shared.identities import match_key
from shared.phones import canonical_phone, format_phone, parse_phone


def key_of_release_0_1_0(channel, user_id):
    digits = re.sub(r"^\+|[\s().\-\u2010-\u2015\u202a-\u202e]", "", user_id)
    if channel != "whatsapp" or not re.fullmatch("[1-9][0-9]{6,14}", digits):
        return user_id
    return re.sub("^(55[1-9]{2})([6-9][0-9]{7})$", r"\g<1>9\2", digits)


def some_id(chance):
    characters = [chance.choice(["", "+", "55", "55", "+55", "0", "521", "BR."])]
    for _ in range(chance.choice([5, 9, 10, 10, 10, 11, 11, 16])):
        characters.append(chance.choice("0123456789"))
        if chance.random() < 0.1:
            characters.append(chance.choice(" -().\u2011\u202c/x"))
    return "".join(characters)


def test_match_keys_are_those_that_release_0_1_0_stored():
    chance = Random(14)
    changed = 0
    for _ in range(20_000):
        channel = chance.choice(["whatsapp", "whatsapp", "http"])
        user_id = some_id(chance)
        key = match_key(channel, user_id)
        assert key == key_of_release_0_1_0(channel, user_id), user_id
        changed += key != user_id
    assert changed > 2000


def test_a_verified_phone_keeps_its_match_key():
    chance = Random(15)
    for _ in range(2000):
        country = chance.choice(["55", "55", "1", "521", "549", "351"])
        wa_id = f"{country}{chance.randrange(10**9, 10 ** chance.choice([10, 11]))}"
        assert canonical_phone(f"+{wa_id}") == "+" + key_of_release_0_1_0("whatsapp", wa_id)


@pytest.mark.parametrize(
    "typed",
    [
        "+5531988887777",
        "553188887777",
        "(31) 8888-7777",
        "0 21 31 98888-7777",
        "tel. 31 98888 7777",
    ],
)
def test_every_spelling_of_a_phone_is_one(typed):
    assert canonical_phone(typed) == "+5531988887777"


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "+",
        "0800 123 4567",
        "11 9999A-0001",
        "11 99999-0001, 2",
        "(10) 99999-0001",
        "021 0 49 2695-1687",
    ],
)
def test_what_is_no_persons_phone_is_not_parsed(typed):
    assert parse_phone(typed) is None


@pytest.mark.parametrize(
    ("user_id", "shown"),
    [
        ("5511999990001", "+55 11 99999-0001"),
        ("553188887777", "+55 31 8888-7777"),
        ("14155552671", "14155552671"),
        ("BR.12", "BR.12"),
    ],
)
def test_only_a_brazilian_phone_is_punctuated(user_id, shown):
    assert format_phone(user_id) == shown
