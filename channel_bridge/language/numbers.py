"""Numbers in words, both ways."""

import re
from collections.abc import Sequence
from decimal import Decimal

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

_BRAZILIAN = re.compile(r"-?([1-9][0-9]{0,2}(\.[0-9]{3})+|[0-9]+)(,[0-9]+)?")
_ENGLISH = re.compile(r"-?([1-9][0-9]{0,2}(,[0-9]{3})+|[0-9]+)(\.[0-9]+)?")


def readings(digits: str) -> list[Decimal]:
    """What digits can mean, the Brazilian reading first: `1.240` is 1240, or else 1.24."""
    found = []
    if _BRAZILIAN.fullmatch(digits):
        found.append(Decimal(digits.replace(".", "").replace(",", ".")))
    if _ENGLISH.fullmatch(digits):
        found.append(Decimal(digits.replace(",", "")))
    return found


def read_spelled(words: Sequence[str], start: int) -> tuple[int, int] | None:
    """The number spelled from `words[start]` on, and the index after it. Words are folded."""
    total = group = 0
    room, scale, end = 1000, 10**15, start
    for index in range(start, min(start + 30, len(words))):
        word, joined = words[index], words[index - 1] == "e"
        if word == "e" and index == end > start:
            continue
        if word in SCALES and SCALES[word] < scale and (group or word == "mil") and index == end:
            scale = SCALES[word]
            total, group, room = total + (group or 1) * scale, 0, 1000
        # "vinte e dois" is one number; "dez e quinze" and "vinte dois" are two.
        elif _VALUES.get(word, room) < room and (index == start or joined or not group):
            value = _VALUES[word]
            if value == 0 and index > start:
                break
            group += value
            room = 0 if value < 20 or word == "cem" else 10 if value < 100 else 100
        else:
            break
        end = index + 1
    return (total + group, end) if end > start else None


def spell(number: int, *, feminine: bool = False) -> str:
    if number < 0:
        return f"menos {spell(-number, feminine=feminine)}"
    for value, one, many in _SCALES:
        count, rest = divmod(number, value)
        if count:
            # "duas mil unidades", but "dois milhões de unidades".
            name = (
                f"{spell(count, feminine=feminine and one == 'mil')} {many if count > 1 else one}"
            )
            head = "mil" if count == 1 and one == "mil" else name
            return f"{head}{_joint(rest)}{spell(rest, feminine=feminine)}" if rest else head
    if number == 100:
        return "cem"
    head_value = max(value for value in _NAMES if value <= number)
    head = (feminine and _FEMININE.get(head_value)) or _NAMES[head_value]
    rest = number - head_value
    return f"{head} e {spell(rest, feminine=feminine)}" if rest else head


def _joint(rest: int) -> str:
    """ "mil e duzentos" and "mil e vinte", but "mil duzentos e vinte"."""
    while rest % 1000 == 0:
        rest //= 1000
    return " e " if rest < 100 or (rest < 1000 and rest % 100 == 0) else " "
