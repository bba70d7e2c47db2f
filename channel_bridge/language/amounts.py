"""One number, in the ways that people answer "how much?"."""

import re
from collections.abc import Sequence
from decimal import Decimal

from channel_bridge.language.numbers import LONGEST_NUMBER, as_number, readings
from channel_bridge.language.words import Word

OPTION_UNITS = ("x", "vezes", "meses")
"""A number before one of these is about an option, and is no amount."""

_SUFFIXED = re.compile(r"(?P<digits>[\d.,]+)(?:k|reais)")


def read_amount(words: Sequence[Word], more_option_units: Sequence[str] = ()) -> int | float | None:
    """`None` unless there is just one: "5k", "2 mil e quinhentos", "5 mil em 24x"."""
    # "um" is an article first: "um valor de 5 mil".
    keys = [w.key for w in words if w.has_digit or w.key != "1" or w is words[-1]]
    numbers = _numbers(keys)
    if len(numbers) > 1:
        units = "|".join(map(re.escape, [*OPTION_UNITS, *more_option_units]))
        without_options = re.sub(rf"(?<!\S)\d+ ?(?:{units})(?!\S)", "", " ".join(keys))
        numbers = _numbers(without_options.split())
    if len(numbers) != 1 or numbers[0] is None:
        return None
    return as_number(numbers[0])


def _numbers(keys: Sequence[str]) -> list[Decimal | None]:
    """With `None` for what has digits and is no number."""
    found: list[Decimal | None] = []
    for index, key in enumerate(keys):
        value = _value(key)
        follows_thousands = index > 1 and keys[index - 1] == "e" and _is_round(keys[index - 2])
        if follows_thousands and found[-1] and (key == "meio" or (value and 0 < value < 1000)):
            found[-1] += value or 500
        elif any(character.isdigit() for character in key):
            found.append(value)
    return found


def _is_round(key: str) -> bool:
    value = _value(key)
    return value is not None and 0 < value < 10**6 and value % 1000 == 0


def _value(key: str) -> Decimal | None:
    if len(key) > LONGEST_NUMBER:
        return None
    suffixed = _SUFFIXED.fullmatch(key)
    values = readings(suffixed["digits"] if suffixed else key)
    if not values:
        return None
    return values[0] * 1000 if key.endswith("k") else values[0]
