"""A figure as it is written, and the exact values that it may stand for."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from channel_bridge.assistant.claims.words.tokens import Token
from channel_bridge.language.numbers import LONGEST_NUMBER, SCALES, readings
from channel_bridge.language.words import key_at

_SCALES = SCALES | {"k": 10**3, "mi": 10**6, "bi": 10**9}
_DIGITS = re.compile(r"\d[\d.,/-]*")
# How far rounding to tens or more may move a figure: "7 mil" for 7.319, and "7.300" with no
# word of warning. A small round number reads as exact: 30 is not 31.
_ROUNDING = 0.05
_SILENT_ROUNDING = 0.01
_SMALLEST_SILENTLY_ROUNDED = 1000
_SLACK = 1e-9


class Unit(Enum):
    MONEY = auto()
    FOREIGN_MONEY = auto()
    PERCENT = auto()
    TIMES = auto()


class Hedge(Enum):
    NONE = auto()
    ABOUT = auto()
    ALMOST = auto()
    OVER = auto()
    UNDER = auto()


_HEDGES = {
    Hedge.ABOUT: "~|≈|cerca de|aproximadamente|aprox .|aprox|em torno de|por volta de|perto de|uns"
    "|umas|praticamente|mais ou menos|na casa de|na casa dos|proximo de|proximo a|na faixa de",
    Hedge.ALMOST: "quase|quase a|quase o",
    Hedge.OVER: ">|mais de|acima de|pelo menos|superior a|superiores a|passa de|passou de"
    "|passam de|mais da|mais do|mais que o|a partir de",
    Hedge.UNDER: "<|menos de|abaixo de|inferior a|inferiores a|menos da|menos do",
}
_HEDGE_OF = {
    tuple(phrase.split()): hedge for hedge, text in _HEDGES.items() for phrase in text.split("|")
}
_UNITS_BEFORE = {"r$": Unit.MONEY, "brl": Unit.MONEY, "us$": Unit.FOREIGN_MONEY}
_UNITS_BEFORE |= {"$": Unit.FOREIGN_MONEY, "€": Unit.FOREIGN_MONEY}
_UNITS_AFTER = {"reais": Unit.MONEY, "real": Unit.MONEY, "brl": Unit.MONEY, "%": Unit.PERCENT}
_UNITS_AFTER |= {"dolares": Unit.FOREIGN_MONEY, "euros": Unit.FOREIGN_MONEY}
_UNITS_AFTER |= {"vezes": Unit.TIMES, "vez": Unit.TIMES, "x": Unit.TIMES}
_PROPORTIONS = {
    ("metade",): (50, Unit.PERCENT),
    ("1", "terco"): (33, Unit.PERCENT),
    ("2", "tercos"): (67, Unit.PERCENT),
    ("1", "quarto"): (25, Unit.PERCENT),
    ("3", "quartos"): (75, Unit.PERCENT),
    ("dobro",): (2, Unit.TIMES),
    ("triplo",): (3, Unit.TIMES),
}


class Reading(NamedTuple):
    value: float
    last_place: float
    """What its last written digit is worth: 0.01 for 1,25 and 100 for "1,2 mil"."""
    last_significant: float
    """The same without trailing zeros: 100 for 1.200."""


class _Number(NamedTuple):
    readings: list[Reading]
    is_scaled: bool
    end: int


@dataclass(frozen=True)
class Figure:
    typed: str
    readings: tuple[Reading, ...]
    """None, for digits that are no number. Two, for "1.240", which is 1.24 in English."""
    unit: Unit | None = None
    hedge: Hedge = Hedge.NONE
    sign: int = 0
    is_scaled: bool = False
    is_spelled: bool = False

    @property
    def value(self) -> float:
        return self.readings[0].value if self.readings else math.inf

    def stands_for(self, exact: float) -> bool:
        """Signs aside."""
        return any(low <= abs(exact) <= high for low, high in self._ranges)

    def is_exactly(self, exact: float) -> bool:
        return any(math.isclose(reading.value, abs(exact)) for reading in self.readings)

    @cached_property
    def _ranges(self) -> list[tuple[float, float]]:
        ranges = [each for reading in self.readings for each in self._ranges_of(reading)]
        return [(low - _SLACK, high + _SLACK) for low, high in ranges]

    def _ranges_of(self, reading: Reading) -> Iterator[tuple[float, float]]:
        value = reading.value
        match self.hedge:
            case Hedge.OVER:
                yield value, value * 1.3
            case Hedge.UNDER:
                yield value * 0.5, value
            case Hedge.ALMOST:
                yield value * 0.85, value
            case Hedge.ABOUT:
                yield _rounded(value, reading.last_significant, within=2 * _ROUNDING)
                yield _rounded(value, reading.last_significant * 5, within=_ROUNDING)
            case Hedge.NONE if self.is_scaled:
                yield _rounded(value, reading.last_significant, within=_ROUNDING)
            case Hedge.NONE if value >= _SMALLEST_SILENTLY_ROUNDED:
                yield _rounded(value, reading.last_significant, within=_SILENT_ROUNDING)
        if self.hedge in (Hedge.NONE, Hedge.ABOUT) and not self.is_scaled:
            yield value - reading.last_place / 2, value + reading.last_place / 2
            yield _rounded(value, reading.last_place, within=_ROUNDING)


def _rounded(value: float, step: float, *, within: float) -> tuple[float, float]:
    """What gives `value` when it is rounded, or cut, at `step`."""
    low = max(value - step / 2, value / (1 + within))
    high = min(value + step * 0.999, value / (1 - within))
    return low, high


def read_figure(tokens: Sequence[Token], start: int) -> tuple[Figure, int] | None:
    """The figure that starts at `start`, with its hedge, sign and unit, and the index after it."""
    hedge, first = _read_hedge(tokens, start)
    proportion = _read_proportion(tokens, first, hedge)
    if proportion:
        return proportion
    sign = 0
    unit = None
    index = first
    while key_at(tokens, index) in ("+", "-", *_UNITS_BEFORE) and index < first + 2:
        if tokens[index].key in _UNITS_BEFORE:
            unit = _UNITS_BEFORE[tokens[index].key]
        else:
            sign = 1 if tokens[index].key == "+" else -1
        index += 1
    number = _read_number(tokens, index)
    if number is None:
        return None
    unit_after, end = _read_unit(tokens, number.end)
    found = number.readings
    if unit_after is Unit.MONEY and key_at(tokens, end + 2) in ("centavos", "centavo"):
        found = _with_centavos(found, tokens[end + 1].key)
        end += 3
    figure = Figure(
        typed=" ".join(token.typed for token in tokens[index : number.end]),
        readings=tuple(found),
        unit=unit or unit_after,
        hedge=hedge,
        sign=sign,
        is_scaled=number.is_scaled,
        is_spelled=tokens[index].is_spelled,
    )
    return figure, end


def figures_in(tokens: Sequence[Token]) -> Iterator[tuple[Figure, int]]:
    """Each with the index after it. Dates and codes are not told from figures here."""
    index = 0
    while index < len(tokens):
        found = read_figure(tokens, index)
        if found:
            yield found
        index = found[1] if found else index + 1


def _read_hedge(tokens: Sequence[Token], start: int) -> tuple[Hedge, int]:
    for length in (3, 2, 1):
        hedge = _HEDGE_OF.get(tuple(token.key for token in tokens[start : start + length]))
        before = {token.key for token in tokens[max(start - 2, 0) : start]}
        if hedge is Hedge.OVER and before & {"nao", "nenhum", "nenhuma"}:
            return Hedge.UNDER, start + length
        if hedge:
            return hedge, start + length
    return Hedge.NONE, start


def _read_proportion(
    tokens: Sequence[Token], start: int, hedge: Hedge
) -> tuple[Figure, int] | None:
    if key_at(tokens, start - 1) in ("primeira", "segunda", "na", "outra"):
        return None
    for words, (value, unit) in _PROPORTIONS.items():
        said = tokens[start : start + len(words)]
        if tuple(token.key for token in said) == words:
            figure = Figure(
                typed=" ".join(token.typed for token in said),
                readings=(Reading(value, value / 10, value / 5),),
                unit=unit,
                hedge=Hedge.ABOUT if hedge is Hedge.NONE else hedge,
                is_scaled=True,
            )
            return figure, start + len(words)
    return None


def _read_number(tokens: Sequence[Token], start: int) -> _Number | None:
    digits = key_at(tokens, start)
    if not _DIGITS.fullmatch(digits):
        return None
    end = start + 1
    if key_at(tokens, end) == "virgula" and key_at(tokens, end + 1).isdigit():
        digits += f",{tokens[end + 1].key}"
        end += 2
    scale = _SCALES.get(key_at(tokens, end), 1)
    if scale > 1:
        end += 1
    values = readings(digits) if len(digits) <= LONGEST_NUMBER else []
    found = [_reading(value, scale) for value in values]
    if not found or not (scale > 1 or (tokens[start].is_spelled and found[0].value >= 1000)):
        return _Number(found, is_scaled=False, end=end)
    return _with_the_rest(tokens, _Number(found, is_scaled=True, end=end))


def _with_the_rest(tokens: Sequence[Token], number: _Number) -> _Number:
    """As in "2 milhões e meio" and "1 milhão e 200 mil"."""
    head = number.readings[0].value
    if key_at(tokens, number.end) != "e" or head < 1000:
        return number
    scale = 1000 ** int(math.log10(head) // 3)
    if key_at(tokens, number.end + 1) == "meio":
        reading = Reading(head + scale / 2, scale / 10, scale / 10)
        return _Number([reading], is_scaled=True, end=number.end + 2)
    rest = _read_number(tokens, number.end + 1)
    if not (rest and rest.readings and rest.readings[0].value < scale and head % scale == 0):
        return number
    # "7 mil e 12 pedidos" are two figures.
    if rest.readings[0].value < scale / 10:
        return number
    tail = rest.readings[0]
    return _Number([tail._replace(value=head + tail.value)], is_scaled=True, end=rest.end)


def _reading(value: Decimal, scale: int) -> Reading:
    exponent = int(value.as_tuple().exponent)
    significant = int(value.normalize().as_tuple().exponent) if exponent == 0 else exponent
    return Reading(float(value * scale), 10.0**exponent * scale, 10.0**significant * scale)


def _read_unit(tokens: Sequence[Token], start: int) -> tuple[Unit | None, int]:
    # "milhões de reais"
    index = start + 1 if key_at(tokens, start) == "de" else start
    unit = _UNITS_AFTER.get(key_at(tokens, index))
    return (unit, index + 1) if unit else (None, start)


def _with_centavos(found: list[Reading], centavos: str) -> list[Reading]:
    if not centavos.isdecimal():
        return []
    return [Reading(reading.value + float(centavos) / 100, 0.01, 0.01) for reading in found]
