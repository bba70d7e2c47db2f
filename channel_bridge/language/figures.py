"""Finding the figures in a reply that nothing in the conversation supports."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from channel_bridge.language.numbers import SCALES, read_spelled, readings
from channel_bridge.language.period_names import MONTHS
from shared.text.words import fold
from shared.wire import Vocabulary

_MONTH = "|".join(map(fold, MONTHS))
_SHORT_MONTH = "|".join(fold(name)[:3] for name in MONTHS)
_DAY = r"(?:3[01]|[0-2]?\d)o?"
_MONTH_NUMBER = r"(?:1[0-2]|0?[1-9])"
_YEAR = r"(?:19|20)\d\d"
_DAYS = rf"{_DAY}(?:(?: e | a | ate | ao dia |-){_DAY})?"
_WHOLE = r"(?![\d%]|[.,]\d)"
_EMPHASIS = re.compile(r"(?<![^\W_])\*+|\*+(?![^\W_])")
_CENTAVOS = re.compile(r"(\d) reais e (\d\d?) centavos?")
_FIGURE = re.compile(
    rf"(\d+(?:[.,]\d+|\s\d{{3}}(?![\d.]))*)(?:[*_]* ?({'|'.join(SCALES)}|k|mi|bi)\b)?"
)
_MOST_DIGITS = 40
_SHORT_SCALES = {"k": 10**3, "mi": 10**6, "bi": 10**9}
# Rounding to tens or more may move a figure this far: 1.240 may be "1.200", but not "1.000".
_COARSE_ROUNDING = Decimal("0.05")
# Up to here a word is more often prose ("as quatro operações") than a figure.
_LARGEST_PROSE_NUMBER = 10


class _Figure(NamedTuple):
    typed: str
    readings: list[Decimal]
    scale: int
    """1000 for "15 mil"."""


def figures_in(data: object, vocabulary: Vocabulary) -> set[Decimal]:
    """Every number that a tool's result or a person's words hold, dates aside."""
    if isinstance(data, str):
        text = _dates(vocabulary).sub(" ", _in_digits(data, above=-1))
        written = [*_written(text), *_written(text.replace(" ", " ; "))]
        return {value * figure.scale for figure in written for value in figure.readings}
    if isinstance(data, dict):
        return figures_in(list(data.values()), vocabulary)
    if isinstance(data, list):
        return {figure for item in data for figure in figures_in(item, vocabulary)}
    return {abs(Decimal(str(data)))} if type(data) in (int, float) else set()


def unsupported_figures(reply: str, known: Iterable[Decimal], vocabulary: Vocabulary) -> list[str]:
    """Dates, codes and list numbering are not figures. Formatting and rounding are allowed."""
    known = set(known)
    text = _in_digits(reply, above=_LARGEST_PROSE_NUMBER)
    text = _dates(vocabulary).sub(" ; ", text)
    text = _codes(vocabulary).sub(" ; ", text)

    def holds(values: list[Decimal], scale: int = 1) -> bool:
        return any(_rounds_to(exact, value, scale) for value in values for exact in known)

    def is_supported(figure: _Figure) -> bool:
        if holds(figure.readings, figure.scale):
            return True
        # "8 100" is one figure with a space for thousands, or else two.
        return all(holds(readings(part)) for part in figure.typed.split())

    return [figure.typed for figure in _written(text) if not is_supported(figure)]


@lru_cache(maxsize=64)
def _dates(vocabulary: Vocabulary) -> re.Pattern[str]:
    counts_nothing = _counts_nothing(vocabulary)
    return re.compile(
        "|".join(
            [
                r"\b\d{4}-\d\d-\d\d(?:[t ]\d\d:\d\d(?::\d\d)?(?:[-+]\d\d:\d\d)?)?",
                rf"\b(?:dia )?(?:{_DAYS}/{_MONTH_NUMBER}(?:/\d\d(?:\d\d)?)?"
                rf"|{_DAY}[.-]{_MONTH_NUMBER}[.-]{_YEAR}|{_MONTH_NUMBER}/{_YEAR}){_WHOLE}",
                rf"\b(?:(?:dia )?{_DAYS} (?:de )?(?:{_MONTH}|{_SHORT_MONTH})\b\.?|{_MONTH})"
                rf"(?:(?: de |[/ ]){_YEAR}{_WHOLE}{counts_nothing})?",
                rf"\b(?:dia {_DAYS}|dias {_DAY} (?:e|a) {_DAY}"
                rf"|(?:feira|sabado|domingo) \({_DAY}\)){_WHOLE}",
                rf"\b(?:em|de|com|desde) 20[123]\d{_WHOLE}{counts_nothing}",
                r"\bultim[oa]s \d{1,3} (?:dias|semanas|meses)\b|\bas \d\d? horas\b",
                r"\b\d\d?(?::\d\d){1,2}\b|\b\d\d?h(?:\d\d(?:min)?)?\b|\b\d\d?[oa]\b",
            ]
        )
    )


@lru_cache(maxsize=64)
def _codes(vocabulary: Vocabulary) -> re.Pattern[str]:
    counts_nothing = _counts_nothing(vocabulary)
    numbered = "|".join(map(re.escape, ["codigo", "filial", "n.o", *vocabulary.numbered]))
    return re.compile(
        "|".join(
            [
                r"https?://\S+",
                r"^[\s>_#]*\d\d?[.)]_*\s|\d\ufe0f?\u20e3",
                # A letter before a digit, as in SP01 and PAR-0840, or a leading zero.
                r"\b[a-z][a-z_]*[-_*]?\d[\w*-]*|(?<![\d.,])0\d+(?:-\d+)*",
                r"(?:fone|whatsapp|ramal|\(\d\d\)):? ?[\d() -]+\d",
                rf"(?:\b(?:{numbered}) |#)[_`]*\d+{_WHOLE}{counts_nothing}",
            ]
        ),
        re.MULTILINE,
    )


def _counts_nothing(vocabulary: Vocabulary) -> str:
    """A pattern that holds after a number unless what it counts follows."""
    counted = "|".join(map(re.escape, ["reais", "unidade", "ite", *vocabulary.counted]))
    return rf"(?! ?(?:un\b|{counted}))"


def _written(text: str) -> Iterator[_Figure]:
    for match in _FIGURE.finditer(text):
        digits = "".join(match[1].split())[:_MOST_DIGITS]
        scale = SCALES.get(match[2]) or _SHORT_SCALES.get(match[2], 1)
        yield _Figure(typed=match[0], readings=readings(digits), scale=scale)


def _in_digits(text: str, *, above: int) -> str:
    """Folded, without emphasis, and with the spelled numbers over `above` in digits."""
    text = _EMPHASIS.sub("", fold(text)).replace("meio milhao", "500 mil")
    tokens = list(re.finditer(r"por cento|\w+|[^\w\s]", text))
    words = [token[0] for token in tokens]
    parts = []
    copied = 0
    index = 0
    while index < len(words):
        spelled = read_spelled(words, index)
        if spelled is None:
            index += 1
            continue
        # In "15 mil", the word belongs to the digits before it.
        scales_digits = index > 0 and words[index] in SCALES and words[index - 1].isdigit()
        if spelled.value > above and not scales_digits:
            parts += [text[copied : tokens[index].start()], str(spelled.value)]
            copied = tokens[spelled.end - 1].end()
        index = spelled.end
    return _CENTAVOS.sub(lambda m: f"{m[1]},{m[2]:0>2}", "".join(parts) + text[copied:])


def _rounds_to(exact: Decimal, shown: Decimal, scale: int) -> bool:
    """Whether `exact`, rounded or cut at the last digit that `shown` gives, is `shown`."""
    # The power of ten of the last digit that counts: -2 for 1,25 and 2 for 1.200.
    last_place = int(shown.as_tuple().exponent)
    if last_place >= 0 and shown:
        digits = str(shown)
        last_place += len(digits) - len(digits.rstrip("0"))
    step = Decimal(10) ** last_place * scale
    error = exact - shown * scale
    if (step > 1 or not shown) and abs(error) > exact * _COARSE_ROUNDING:
        return False
    return -step / 2 <= error < step
