"""Numbers in words, both ways."""

import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from shared.text.words import fold

_SMALL = """
    zero um dois três quatro cinco seis sete oito nove dez onze doze treze quatorze quinze
    dezesseis dezessete dezoito dezenove
    """.split()
_TENS = "vinte trinta quarenta cinquenta sessenta setenta oitenta noventa".split()
_HUNDREDS = """
    cento duzentos trezentos quatrocentos quinhentos seiscentos setecentos oitocentos novecentos
    """.split()
_SCALES = [
    (10**12, "trilhão", "trilhões"),
    (10**9, "bilhão", "bilhões"),
    (10**6, "milhão", "milhões"),
    (10**3, "mil", "mil"),
]

_NAMES = {
    **dict(enumerate(_SMALL)),
    **{20 + 10 * index: name for index, name in enumerate(_TENS)},
    **{100 + 100 * index: name for index, name in enumerate(_HUNDREDS)},
}
_FEMININE = {1: "uma", 2: "duas"} | {n: _NAMES[n][:-2] + "as" for n in range(200, 1000, 100)}
_VALUES = {fold(name): n for names in (_NAMES, _FEMININE) for n, name in names.items()}
_VALUES |= {"cem": 100, "catorze": 14}
SCALES = {fold(name): value for value, *names in _SCALES for name in names}

LONGEST_NUMBER = 30
"""In characters, or in words when it is spelled."""

_BRAZILIAN = re.compile(r"-?([1-9][0-9]{0,2}(\.[0-9]{3})+|[0-9]+)(,[0-9]+)?")
_ENGLISH = re.compile(r"-?([1-9][0-9]{0,2}(,[0-9]{3})+|[0-9]+)(\.[0-9]+)?")


class Spelled(NamedTuple):
    value: int
    end: int
    """The index after its last word."""


def readings(digits: str) -> list[Decimal]:
    """What digits can mean, the Brazilian reading first: `1.240` is 1240, or else 1.24."""
    found = []
    if _BRAZILIAN.fullmatch(digits):
        found.append(Decimal(digits.replace(".", "").replace(",", ".")))
    if _ENGLISH.fullmatch(digits):
        found.append(Decimal(digits.replace(",", "")))
    return found


def as_number(value: Decimal) -> int | float:
    return int(value) if value == int(value) else float(value)


def read_spelled(words: Sequence[str], start: int) -> Spelled | None:
    """The number spelled from `words[start]` on. Words are folded."""
    total = 0
    group = 0  # What was said since the last "mil" or "milhões".
    room = 1000  # The next word of the group must be worth less than this.
    scale = 10**15  # And the next scale less than this.
    end = start
    for index in range(start, min(start + LONGEST_NUMBER, len(words))):
        word = words[index]
        if word == "e" and index == end and end > start:
            continue
        is_scale = word in SCALES and SCALES[word] < scale
        # "vinte e dois" is one number; "dez e quinze" and "vinte dois" are two.
        may_join = not group or words[index - 1] == "e"
        if is_scale and index == end and (group or word == "mil"):
            scale = SCALES[word]
            total += (group or 1) * scale
            group = 0
            room = 1000
        elif word in _VALUES and _VALUES[word] < room and may_join:
            if _VALUES[word] == 0 and index > start:
                break
            group += _VALUES[word]
            room = _room_after(word)
        else:
            break
        end = index + 1
    return Spelled(total + group, end) if end > start else None


def _room_after(word: str) -> int:
    """Tens may follow "duzentos", units may follow "vinte", and nothing may follow "doze"."""
    if _VALUES[word] < 20 or word == "cem":
        return 0
    return 10 if _VALUES[word] < 100 else 100


def spell(number: int, *, feminine: bool = False) -> str:
    if number < 0:
        return f"menos {spell(-number, feminine=feminine)}"
    for value, one, many in _SCALES:
        count, rest = divmod(number, value)
        if not count:
            continue
        if one == "mil":
            head = "mil" if count == 1 else f"{spell(count, feminine=feminine)} mil"
        else:
            # "duas mil pessoas", but "dois milhões de pessoas".
            head = f"{spell(count)} {one if count == 1 else many}"
        return f"{head}{_joint(rest)}{spell(rest, feminine=feminine)}" if rest else head
    if number == 100:
        return "cem"
    head_value = max(value for value in _NAMES if value <= number)
    head = _NAMES[head_value]
    if feminine:
        head = _FEMININE.get(head_value, head)
    rest = number - head_value
    return f"{head} e {spell(rest, feminine=feminine)}" if rest else head


def _joint(rest: int) -> str:
    """ "mil e duzentos" and "mil e vinte", but "mil duzentos e vinte"."""
    while rest % 1000 == 0:
        rest //= 1000
    return " e " if rest < 100 or (rest < 1000 and rest % 100 == 0) else " "
