"""Numbers, in the ways that people say "how much"."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal, NamedTuple

from channel_bridge.language.numbers import LONGEST_NUMBER, SCALES, as_number, readings
from channel_bridge.language.words import Word, key_at
from shared.text.words import fold

OPTION_UNITS = ("x", "vezes", "meses")
"""A number before one of these is about an option, and is no amount."""

_SHORT_SCALES = {"k": 10**3, "mi": 10**6, "bi": 10**9}
_SCALES = SCALES | _SHORT_SCALES
_MONEY = ("reais", "real", "conto", "contos", "pila", "pilas", "pau", "paus")
_SUFFIXED = re.compile(r"(?P<digits>[\d.,]+)(?P<suffix>k|mi|bi|reais)")


@dataclass(frozen=True)
class Amount:
    start: int
    end: int
    """It was said by `words[start:end]`, with any "R$", "reais" or "por cento"."""
    value: int | float
    unit: Literal["BRL", "percent"] | None = None


class _Number(NamedTuple):
    value: Decimal
    scale: int
    """What its last word multiplies by: 1000 in "5 mil"."""
    end: int


def find_amounts(words: Sequence[Word], more_option_units: Sequence[str] = ()) -> list[Amount]:
    """Every number in a message, in order. No two share a word.

    - "5 mil", "5k", "1,5 mi", "meio milhão", "2 milhões e meio", "2 mil e quinhentos" and
      "300 reais e 50 centavos" are one each. "entre 2 e 5 mil" is 2000 and 5000.
    - Plain numbers count too, so take periods and codes out first, or skip what overlaps them.
      A word with other characters ("05/03", "24x", "50kg") is none, nor is the article "um".
    """
    option_units = (*OPTION_UNITS, *more_option_units)
    found: list[Amount] = []
    start = 0
    while start < len(words):
        number = _whole_number(words, start, option_units)
        if number is None:
            start += 1
            continue
        amount = _with_unit(words, start, number)
        if found and _shares_scale(words, found[-1], start, number):
            found[-1] = replace(found[-1], value=found[-1].value * number.scale)
        found.append(amount)
        start = amount.end
    return found


def read_amount(words: Sequence[Word], more_option_units: Sequence[str] = ()) -> int | float | None:
    """`None` unless there is just one: "5k", "2 mil e quinhentos", "5 mil em 24x"."""
    units = "|".join(map(re.escape, [*OPTION_UNITS, *more_option_units]))
    amounts = find_amounts(words, more_option_units)
    used = {index for amount in amounts for index in range(amount.start, amount.end)}
    others = [word for index, word in enumerate(words) if index not in used and word.has_digit]
    if not all(re.fullmatch(rf"\d+(?:{units})", word.key) for word in others):
        return None
    if len(amounts) + len(others) > 1:
        amounts = [one for one in amounts if not re.fullmatch(units, key_at(words, one.end))]
    return amounts[0].value if len(amounts) == 1 else None


def _number(words: Sequence[Word], start: int) -> _Number | None:
    key = key_at(words, start)
    following = key_at(words, start + 1)
    if not key or len(key) > LONGEST_NUMBER:
        return None
    if key == "meio" and following in SCALES:
        return _Number(Decimal(SCALES[following]) / 2, 1, start + 2)
    # "um" is an article first: "um valor de 5 mil".
    if key == "1" and words[start].is_filler and following not in ("", "real"):
        return None
    suffixed = _SUFFIXED.fullmatch(key)
    values = readings(suffixed["digits"] if suffixed else key)
    if not values:
        return None
    if suffixed:
        scale = _SHORT_SCALES.get(suffixed["suffix"], 1)
        return _Number(values[0] * scale, scale, start + 1)
    if following in _SHORT_SCALES:
        return _Number(values[0] * _SCALES[following], _SCALES[following], start + 2)
    return _Number(values[0], SCALES.get(fold(words[start].typed).split()[-1], 1), start + 1)


def _whole_number(words: Sequence[Word], start: int, option_units: Sequence[str]) -> _Number | None:
    """With what "e" adds to it: "2 milhões e 300 mil"."""
    number = _number(words, start)
    while number and key_at(words, number.end) == "e":
        after = number.end + 1
        if key_at(words, after) in ("meio", "meia"):
            return _Number(number.value + Decimal(number.scale) / 2, 1, after + 1)
        rest = _number(words, after)
        # "2 milhões e 300" may lack its "mil", so it stays two numbers.
        if rest is None or rest.scale * 1000 != number.scale or not 0 < rest.value < number.scale:
            break
        if key_at(words, rest.end) in option_units:
            break
        number = _Number(number.value + rest.value, rest.scale, rest.end)
    return number


def _with_unit(words: Sequence[Word], start: int, number: _Number) -> Amount:
    value = number.value
    end = number.end
    if [fold(word.typed) for word in words[end : end + 2]] == ["por", "cento"]:
        return Amount(start, end + 2, as_number(value), "percent")
    if key_at(words, end) == "porcento":
        return Amount(start, end + 1, as_number(value), "percent")
    if words[end - 1].has_percent_sign:
        return Amount(start, end, as_number(value), "percent")
    is_money = words[start].key.endswith("reais")
    if key_at(words, start - 1) == "r":
        start -= 1
        is_money = True
    name = end + 1 if key_at(words, end) == "de" and value >= 10**5 else end
    if key_at(words, name) in _MONEY:
        end = name + 1
        is_money = True
    cents = _number(words, end + 1) if key_at(words, end) == "e" else None
    if cents and key_at(words, cents.end) == "centavos":
        value += cents.value / 100
        end = cents.end + 1
        is_money = True
    return Amount(start, end, as_number(value), "BRL" if is_money else None)


def _shares_scale(words: Sequence[Word], earlier: Amount, start: int, number: _Number) -> bool:
    """Whether `earlier` is the "2" of "de 2 a 5 mil"."""
    is_joined = earlier.end + 1 == start and key_at(words, earlier.end) in ("e", "a", "ou", "ate")
    return is_joined and number.scale > 1 and 0 < earlier.value * number.scale < number.value
