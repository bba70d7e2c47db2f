"""The period that a sentence names. When in doubt there is none, and the sender is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

from channel_bridge.language.moments import (
    MONTHS,
    BareDay,
    Calendar,
    Fixed,
    Moment,
    Span,
    find_moments,
)
from channel_bridge.language.words import Word, is_typo_of
from shared.text.words import fold

_RANGE_JOINT = re.compile(r" (?:a|ao|ate|-)(?: [oa])? ")
_BETWEEN_JOINT = re.compile(r" e(?: [oa])? ")
_BETWEEN = re.compile(r"\bentre(?: [oa]s?)? $")
_SINCE = re.compile(r"\b(?:desde|a partir d[eoa])(?: [oa])? $")
_ONWARDS = re.compile(r" (?:em diante|p(?:a?ra) (?:frente|ca)|ate agora)(?!\S)")
_SPELLINGS = (
    *"passado passada retrasado retrasada anteontem semana semanas trimestre semestre".split(),
    *"ultimo ultima ultimos ultimas segunda segundo quarta quarto quinta sabado domingo".split(),
    *map(fold, MONTHS),
)
# Left over beside a period, any of these would change what it means.
_ABOUT_TIME = re.compile(
    r"dias?|semanas?|mes|meses|anos?|(?:bi|tri|se)mestres?|quinzenas?|horas?|passad[oa]s?|"
    r"retrasad[oa]|anterior|(?:pen)?ultim[oa]s?|proxim[oa]s?|vem|amanha|atras|desde|ate|entre|"
    r"antes|depois|apos|inicio|comeco|meados|fim|final|primeir[oa]|exceto|menos|"
    r"vespera|diante|frente|feriado|natal|carnaval|pascoa"
)
# "de 20/12 a 5/1" crosses a new year; "de 15/12 a 1/12" is a slip.
_LONGEST_WRAP_DAYS = 183


@dataclass(frozen=True)
class Dated:
    period: Span | None
    unclear: bool
    """Something speaks of time, but is impossible, in the future, or beyond this grammar."""
    rest: Sequence[Word]
    following: Sequence[Word] = ()
    """The part of `rest` that comes after the period."""


def read_period(words: Sequence[Word], today: date) -> Dated:
    text = " ".join(_keys(words))
    try:
        found = list(find_moments(text, today))
        if all(isinstance(moment, BareDay) for *_, moment in found) and len(found) != 2:
            return Dated(None, any(map(is_about_time, words)), words)
        start, end, (first, last) = _combine(text, found, today)
    except (ValueError, OverflowError):
        return Dated(None, True, words)
    following = words[text.count(" ", 0, end) + 1 :]
    rest = [*words[: text.count(" ", 0, start)], *following]
    if first > min(last, today) or any(map(is_about_time, rest)):
        return Dated(None, True, rest)
    return Dated((first, min(last, today)), False, rest, following)


def _keys(words: Sequence[Word]) -> list[str]:
    keys = [_corrected(word.key.replace(" ", "") or "?") for word in words]
    for index, word in enumerate(words):
        before = keys[max(index - 2, 0) : index]
        # In "5 de dez", that is December and not ten.
        if word.typed.lower() == "dez" and before[1:] == ["de"] and before[0].isdigit():
            keys[index] = "dezembro"
    return keys


@lru_cache(maxsize=1024)
def _corrected(key: str) -> str:
    """ "mês pasado" must not be read as this month with a word left over."""
    if key in _SPELLINGS or key.isdigit():
        return key
    return next((word for word in _SPELLINGS if is_typo_of(key, word)), key)


def is_about_time(word: Word) -> bool:
    return bool(_ABOUT_TIME.fullmatch(word.key))


def _combine(text: str, found: list[tuple[int, int, Moment]], today: date) -> tuple[int, int, Span]:
    (start, end, moment), *others = found
    if not others:
        if since := _SINCE.search(text[:start]):
            return since.start(), end, (moment.latest(today)[0], today)
        if onwards := _ONWARDS.match(text, end):
            return start, onwards.end(), (moment.latest(today)[0], today)
        return start, end, moment.latest(today)
    [(second_start, second_end, second)] = others
    joint, between = text[end:second_start], _BETWEEN.search(text[:start])
    opening = between or _SINCE.search(text[:start])
    span = _range(moment, second, today)
    # "ontem e hoje" is a range; "dia 3 e dia 20" is not.
    is_range = _BETWEEN_JOINT.fullmatch(joint) and (between or (span[1] - span[0]).days == 1)
    if not (is_range or _RANGE_JOINT.fullmatch(joint)):
        raise ValueError("two periods")
    return opening.start() if opening else start, second_end, span


def _range(opening: Moment, closing: Moment, today: date) -> Span:
    anchor = today
    if isinstance(closing, Calendar) and isinstance(opening, Calendar) and opening.month is None:
        if closing.month and (opening.day or 0) > (closing.day or 31):
            raise ValueError("ends before it starts")
        opening = replace(opening, month=closing.month, year=closing.year)
    if isinstance(closing, Fixed) or (isinstance(closing, Calendar) and closing.year):
        anchor = min(closing.latest(today)[1], today)
    first, last = opening.latest(anchor)[0], closing.latest(today)[1]
    # The range may still be running, as "de segunda a sexta" is on a Wednesday.
    ahead = today
    while last < first and (ahead - first).days < _LONGEST_WRAP_DAYS:
        ahead += timedelta(days=1)
        last = closing.latest(ahead)[1]
    return first, last
