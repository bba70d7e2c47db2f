"""The period that a sentence names. When in doubt there is none, and the sender is asked."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import lru_cache

from channel_bridge.language.period_names import (
    MONTHS,
    BareDay,
    Calendar,
    Fixed,
    Mention,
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
        mentions = list(find_moments(text, today))
        only_numbers = all(isinstance(mention.moment, BareDay) for mention in mentions)
        if only_numbers and len(mentions) != 2:
            return Dated(period=None, unclear=any(map(is_about_time, words)), rest=words)
        whole = _combine(text, mentions, today)
        span = whole.moment.latest(today)
    except (ValueError, OverflowError):
        return Dated(period=None, unclear=True, rest=words)
    preceding = words[: text.count(" ", 0, whole.start)]
    following = words[text.count(" ", 0, whole.end) + 1 :]
    rest = [*preceding, *following]
    period = Span(span.first, min(span.last, today))
    if period.first > period.last or any(map(is_about_time, rest)):
        return Dated(period=None, unclear=True, rest=rest)
    return Dated(period=period, unclear=False, rest=rest, following=following)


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


def _combine(text: str, mentions: list[Mention], today: date) -> Mention:
    """All that speaks of the period, as one mention. Raises `ValueError` if there are several."""
    match mentions:
        case [only]:
            return _with_open_end(text, only, today)
        case [opening, closing]:
            return _as_range(text, opening, closing, today)
    raise ValueError("several periods")


def _with_open_end(text: str, mention: Mention, today: date) -> Mention:
    """With "desde" before it or "em diante" after it, a moment lasts until today."""
    since = _SINCE.search(text[: mention.start])
    onwards = _ONWARDS.match(text, mention.end)
    until_today = Fixed(mention.moment.latest(today).first, today)
    if since:
        return Mention(since.start(), mention.end, until_today)
    if onwards:
        return Mention(mention.start, onwards.end(), until_today)
    return mention


def _as_range(text: str, opening: Mention, closing: Mention, today: date) -> Mention:
    before = text[: opening.start]
    joint = text[opening.end : closing.start]
    between = _BETWEEN.search(before)
    days = _range(opening.moment, closing.moment, today)
    # "ontem e hoje" is a range; "dia 3 e dia 20" is not.
    are_adjacent = (days.last - days.first).days == 1
    is_joined_by_and = _BETWEEN_JOINT.fullmatch(joint) and (between or are_adjacent)
    if not (is_joined_by_and or _RANGE_JOINT.fullmatch(joint)):
        raise ValueError("two periods")
    preposition = between or _SINCE.search(before)
    return Mention(preposition.start() if preposition else opening.start, closing.end, days)


def _range(opening: Moment, closing: Moment, today: date) -> Fixed:
    anchor = today
    if isinstance(closing, Calendar) and isinstance(opening, Calendar) and opening.month is None:
        if closing.month and (opening.day or 0) > (closing.day or 31):
            raise ValueError("ends before it starts")
        opening = replace(opening, month=closing.month, year=closing.year)
    if isinstance(closing, Fixed) or (isinstance(closing, Calendar) and closing.year):
        anchor = min(closing.latest(today).last, today)
    first = opening.latest(anchor).first
    last = closing.latest(today).last
    # The range may still be running, as "de segunda a sexta" is on a Wednesday.
    ahead = today
    while last < first and (ahead - first).days < _LONGEST_WRAP_DAYS:
        ahead += timedelta(days=1)
        last = closing.latest(ahead).last
    return Fixed(first, last)
