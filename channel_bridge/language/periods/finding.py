"""The periods that a sentence names. When in doubt there is none, and the sender is told why."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from enum import Enum, auto
from itertools import accumulate
from typing import NamedTuple

from channel_bridge.language import phrases
from channel_bridge.language.periods.names import (
    JOINT,
    BareDay,
    Calendar,
    Context,
    Edge,
    Fixed,
    Mention,
    Moment,
    Unanchored,
    Weekday,
    find_moments,
    is_relative,
)
from channel_bridge.language.periods.spellings import spell_out
from channel_bridge.language.words import Word
from shared.calendar_units import DAY, Period, Span, Unit, as_period

_RANGE_JOINT = re.compile(r" (?:a|ao|ate|-)(?: [oa])? ")
_BETWEEN_JOINT = re.compile(r" e(?: [oa])? ")
_ANY_JOINT = re.compile(rf" (?:{JOINT})(?: (?:[dn]?[oa]|de|em))? ")
_BETWEEN = re.compile(r"\bentre(?: [oa]s?)? $")
_SINCE = re.compile(r"\b(?:desde|a partir d[eoa])(?: [oa])? $")
_ONWARDS = re.compile(r" (?:em diante|p(?:a?ra) (?:frente|ca)|ate (?:agora|aqui|o momento))(?!\S)")
_UNITS = "|".join(Unit)
_ADJECTIVES = {
    "diari": Unit.DAY,
    "semana": Unit.WEEK,
    "quinzena": Unit.FORTNIGHT,
    "mensa": Unit.MONTH,
    "bimestra": Unit.BIMESTER,
    "trimestra": Unit.QUARTER,
    "semestra": Unit.SEMESTER,
    "anua": Unit.YEAR,
}
_GROUPING = re.compile(
    rf"(?<!\S)(?:(?P<twice>{_UNITS}) (?:a|por|apos) (?P=twice)"
    rf"|(?:por|(?:a |em |de )?cada) (?P<unit>{_UNITS})"
    rf"|(?P<stem>{'|'.join(_ADJECTIVES)})(?:(?<=i)(?:[oa]s?|amente)|(?<=a)(?:l|is|lmente)))(?!\S)"
)
# Left over beside a period, any of these would change what it means.
_ABOUT_TIME = re.compile(
    r"dias?|semanas?|mes|meses|anos?|(?:bi|tri|se)mestres?|quinzenas?|horas?|passad[oa]s?|"
    r"retrasad[oa]|anterior|(?:pen)?ultim[oa]s?|proxim[oa]s?|vem|amanha|atras|desde|ate|entre|"
    r"antes|depois|apos|inicio|comeco|meados|fim|final|primeir[oa]|exceto|menos|"
    r"vespera|diante|frente|feriado|natal|carnaval|pascoa|seguinte"
)
# "de 20/12 a 5/1" crosses a new year; "de 15/12 a 1/12" is a slip.
_LONGEST_WRAP_DAYS = 183


class Fault(Enum):
    IMPOSSIBLE = auto()
    """ "31/02", or a range that ends before it starts."""
    FUTURE = auto()
    WRONG_WEEKDAY = auto()
    VAGUE = auto()
    """ "no começo de março"."""
    UNANCHORED = auto()
    """ "mesmo período do ano passado", with no period to count from."""


@dataclass(frozen=True)
class NamedPeriod:
    start: int
    end: int
    """It was named by `words[start:end]`."""
    period: Period
    ends: tuple[Period, Period] | None = None
    """Of a range. A comparison takes them apart: "a diferença entre outubro e novembro"."""
    is_relative: bool = False
    """It was counted from another period, as "o mês anterior" is."""
    is_guess: bool = False
    """The words may be a code, a quantity or a name instead: "2025", "de 5 a 10", "Marco"."""


@dataclass(frozen=True)
class FaultyPeriod:
    start: int
    end: int
    fault: Fault
    reason: str
    """A sentence for the sender."""
    candidates: tuple[Period, ...] = ()
    """The period itself if it is in the future; both days if a weekday and a date disagree."""
    is_guess: bool = False


class Grouping(NamedTuple):
    start: int
    end: int
    unit: Unit


def find_periods(
    words: Sequence[Word], today: date, last: Period | Span | None = None
) -> list[NamedPeriod | FaultyPeriod]:
    """Every period in a message, in order. No two share a word.

    - `period.until(today)` is what to ask a tool for. `period.whole` runs to the end of
      `period.unit`, so "esse mês" is there both to date and whole.
    - A range is one period: "de 1 a 15", "entre março e maio", "desde segunda", "ontem e hoje".
      Anything else is two: "de outubro pra novembro", "essa semana vs a passada". The words
      between two periods belong to neither, nor does a plain "de" or "em" before one.
    - "anterior", "seguinte", "a passada" and "mesmo período de…" count from the message's other
      period, or else from `last`, that of the previous answer (the unit of a `Span` is inferred).
      With neither, "mês anterior" counts from today, and the rest are `Fault.UNANCHORED`: to
      compare with a tool's default period, call again with that as `last`. "mês passado" always
      counts from today.
    - Groupings ("por dia", "mês a mês") are no periods: see `find_groupings`.
    - A `FaultyPeriod` must stop the answer, and has the reason to give. So must a word that is
      left over and `is_about_time`, such as the "até" of "até ontem".
    - Where `is_guess`, any other reading of the same words comes first.
    """
    sentence = _Sentence(words)
    found = list(_read(sentence, _context(today, last)))
    absolute = [one for one in found if isinstance(one, NamedPeriod) and not one.is_relative]
    anchors = [one for one in absolute if not one.is_guess] or absolute
    if not anchors:
        return found
    for index, one in enumerate(found):
        if not is_relative(sentence.spelled(one.start, one.end)):
            continue
        anchor = min(anchors, key=lambda other: abs(other.start - one.start))
        again = _read(sentence, _context(today, anchor.period))
        same = (other for other in again if (other.start, other.end) == (one.start, one.end))
        found[index] = next(same, one)
    return found


def find_groupings(words: Sequence[Word]) -> list[Grouping]:
    """Each "por dia", "dia a dia", "cada semana" and "mensal"."""
    sentence = _Sentence(words)
    groupings = []
    for match in _GROUPING.finditer(sentence.text):
        unit = _ADJECTIVES.get(match["stem"]) or Unit(match["twice"] or match["unit"])
        groupings.append(Grouping(*sentence.positions(*match.span()), unit))
    return groupings


def is_about_time(word: Word) -> bool:
    return bool(_ABOUT_TIME.fullmatch(word.key))


@dataclass(frozen=True)
class Dated:
    period: Span | None
    unclear: bool
    """Something speaks of time, but is impossible, in the future, or beyond this grammar."""
    rest: Sequence[Word]
    following: Sequence[Word] = ()
    """The part of `rest` that comes after the period."""


def read_period(words: Sequence[Word], today: date) -> Dated:
    """The one period of a message, up to today."""
    found = find_periods(words, today)
    used = {
        index for one in (*found, *find_groupings(words)) for index in range(one.start, one.end)
    }
    has_more = any(is_about_time(word) for index, word in enumerate(words) if index not in used)
    match found:
        case []:
            return Dated(period=None, unclear=has_more, rest=words)
        case [only]:
            following = words[only.end :]
            rest = [*words[: only.start], *following]
            if has_more or isinstance(only, FaultyPeriod):
                return Dated(period=None, unclear=True, rest=rest)
            return Dated(only.period.until(today), unclear=False, rest=rest, following=following)
    return Dated(period=None, unclear=True, rest=words)


class _Sentence:
    """The words spelled out as one text, and the way back from its characters to the words."""

    def __init__(self, words: Sequence[Word]) -> None:
        self._words = words
        self._spellings = spell_out(words)
        self.text = self.spelled(0, len(words))
        self._starts = list(accumulate((len(one.text) + 1 for one in self._spellings), initial=0))

    def positions(self, start: int, end: int) -> tuple[int, int]:
        return bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)

    def spelled(self, start: int, end: int) -> str:
        return " ".join(spelling.text for spelling in self._spellings[start:end])

    def typed(self, start: int, end: int) -> str:
        return " ".join(word.typed for word in self._words[start:end])

    def is_guess(self, start: int, end: int) -> bool:
        telling = [one for one in self._spellings[start:end] if not one.is_guess]
        return all(re.fullmatch(rf"{JOINT}|entre|\d+[.-]\d+", one.text) for one in telling)


class _Range(NamedTuple):
    opening: Moment
    closing: Moment


class _DayAndWeekday(NamedTuple):
    day: Moment
    weekday: Moment


class _Phrase(NamedTuple):
    """All that speaks of one period, and where in the text."""

    start: int
    end: int
    meaning: Moment | _Range | _DayAndWeekday


def _context(today: date, last: Period | Span | None) -> Context:
    if last is None:
        return Context(today)
    period = last if isinstance(last, Period) else as_period(last, today)
    return Context(today, period.until(today), period.unit)


def _read(sentence: _Sentence, context: Context) -> Iterator[NamedPeriod | FaultyPeriod]:
    text = sentence.text
    mentions = list(find_moments(text, context))
    phrases_found = list(_phrases(text, _sharing_dates(text, mentions), context.today))
    for phrase in phrases_found:
        # Beside another period, "por dia da semana" is about weekdays.
        is_weekdays = text[: phrase.end].endswith("dia da semana") and len(phrases_found) > 1
        if not is_weekdays:
            yield _resolved(sentence, phrase, context.today)


def _sharing_dates(text: str, mentions: list[Mention]) -> list[Mention]:
    """In "outubro e novembro de 2025", the year is that of both."""
    shared = list(mentions)
    for index in range(len(mentions) - 1):
        left, right = shared[index : index + 2]
        joint = text[left.end : right.start]
        if _ANY_JOINT.fullmatch(joint) and not _RANGE_JOINT.fullmatch(joint):
            shared[index] = left._replace(moment=_completed(left.moment, right.moment))
            if not _RANGE_JOINT.match(text, right.end):
                shared[index + 1] = right._replace(moment=_completed(right.moment, left.moment))
    return shared


def _completed(moment: Moment, other: Moment) -> Moment:
    if not (isinstance(moment, Calendar) and isinstance(other, Calendar)):
        return moment
    if moment.unit is not other.unit:
        return moment
    completed = replace(moment, month=moment.month or other.month, year=moment.year or other.year)
    # "novembro contra novembro de 2025" is about two years, and so is "dezembro e janeiro de 2026".
    is_same = (completed.day, completed.month) == (other.day, other.month)
    is_far = abs((completed.month or 0) - (other.month or 0)) > 9
    return moment if is_same or is_far else completed


def _phrases(text: str, mentions: list[Mention], today: date) -> Iterator[_Phrase]:
    waiting = list(mentions)
    while waiting:
        mention = waiting.pop(0)
        pair = _joined(text, mention, waiting[0], today) if waiting else None
        if pair:
            waiting.pop(0)
            yield pair
        elif not isinstance(mention.moment, BareDay):
            yield _with_open_end(text, mention, today)


def _joined(text: str, left: Mention, right: Mention, today: date) -> _Phrase | None:
    """The two as one period, if they are a day and its weekday, or the ends of a range."""
    before = text[: left.start]
    joint = text[left.end : right.start]
    days = [_single_day(mention.moment, today) for mention in (left, right)]
    if joint in (" ", " - ", " no ", " na ", " foi ") and None not in days:
        if re.match(r"\S*\s?(?:seg|ter|qua|qui|sex|sab|dom)", text[left.start :]):
            is_a_count = isinstance(right.moment, BareDay) and not _ends_a_clause(text, right.end)
            day_and_weekday = _DayAndWeekday(right.moment, left.moment)
            return None if is_a_count else _Phrase(left.start, right.end, day_and_weekday)
        if isinstance(right.moment, Weekday) and not isinstance(left.moment, BareDay):
            return _Phrase(left.start, right.end, _DayAndWeekday(left.moment, right.moment))
    has_bare_day = isinstance(left.moment, BareDay) or isinstance(right.moment, BareDay)
    if has_bare_day and None in days:
        return None
    between = _BETWEEN.search(before)
    # "ontem e hoje" is a range; "dia 3 e dia 20" is not.
    are_adjacent = days[0] is not None and days[0] + DAY == days[1]
    is_joined_by_and = _BETWEEN_JOINT.fullmatch(joint) and (between or are_adjacent)
    if not (is_joined_by_and or _RANGE_JOINT.fullmatch(joint)):
        return None
    preposition = between or _SINCE.search(before)
    start = preposition.start() if preposition else left.start
    return _Phrase(start, right.end, _Range(left.moment, right.moment))


def _ends_a_clause(text: str, position: int) -> bool:
    return bool(re.match(r"$| (?:[dn][aoe]|em|por|e|quanto|como|qual)\b", text[position:]))


def _single_day(moment: Moment, today: date) -> date | None:
    try:
        period = moment.latest(today)
    except ValueError:
        return None
    return period.whole.first if period.unit is Unit.DAY else None


def _with_open_end(text: str, mention: Mention, today: date) -> _Phrase:
    """With "desde" before it or "em diante" after it, a moment lasts until today."""
    since = _SINCE.search(text[: mention.start])
    onwards = _ONWARDS.match(text, mention.end)
    if not (since or onwards):
        return _Phrase(*mention)
    start = since.start() if since else mention.start
    end = onwards.end() if onwards else mention.end
    return _Phrase(start, end, _Range(mention.moment, Fixed(Period(Span(today, today), Unit.DAY))))


def _resolved(sentence: _Sentence, phrase: _Phrase, today: date) -> NamedPeriod | FaultyPeriod:
    start, end = sentence.positions(phrase.start, phrase.end)
    typed = sentence.typed(start, end)
    is_guess = sentence.is_guess(start, end)

    def faulty(fault: Fault, reason: str, *candidates: Period) -> FaultyPeriod:
        return FaultyPeriod(start, end, fault, reason, candidates, is_guess)

    ends = None
    try:
        match phrase.meaning:
            case Unanchored():
                return faulty(Fault.UNANCHORED, phrases.PERIOD_UNANCHORED.format(typed=typed))
            case Edge():
                return faulty(Fault.VAGUE, phrases.PERIOD_VAGUE.format(typed=typed))
            case _DayAndWeekday(day, weekday):
                period = day.latest(today)
                date_said = period.whole.first
                nearest = weekday.latest(min(date_said + DAY * 3, max(today, date_said)))
                if nearest != period:
                    reason = phrases.wrong_weekday(date_said, nearest.whole.first)
                    return faulty(Fault.WRONG_WEEKDAY, reason, period, nearest)
            case _Range(opening, closing):
                ends = _ends(opening, closing, today)
                period = _from_to(*ends, today)
            case moment:
                period = moment.latest(today)
    except (ValueError, OverflowError):
        return faulty(Fault.IMPOSSIBLE, phrases.PERIOD_IMPOSSIBLE.format(typed=typed))
    if period.whole.first > period.whole.last:
        return faulty(Fault.IMPOSSIBLE, phrases.PERIOD_IMPOSSIBLE.format(typed=typed))
    if period.whole.first > today:
        return faulty(Fault.FUTURE, phrases.PERIOD_FUTURE.format(typed=typed), period)
    return NamedPeriod(
        start, end, period, ends, is_relative(sentence.spelled(start, end)), is_guess
    )


def _from_to(opening: Period, closing: Period, today: date) -> Period:
    """ "esse mês até hoje" is still this month, but "de 1 a 27" is only those days."""
    span = Span(opening.whole.first, closing.whole.last)
    if opening.until(today) == span:
        return opening
    period = as_period(span, today)
    return period if period.whole == span else Period(span)


def _ends(opening: Moment, closing: Moment, today: date) -> tuple[Period, Period]:
    anchor = today
    if isinstance(closing, Calendar) and isinstance(opening, Calendar) and opening.month is None:
        if closing.month and closing.unit is Unit.DAY and opening.day > closing.day:
            raise ValueError("ends before it starts")
        opening = replace(opening, month=closing.month, year=closing.year)
    if isinstance(closing, Fixed) or (isinstance(closing, Calendar) and closing.year):
        anchor = min(closing.latest(today).whole.last, today)
    first = opening.latest(anchor)
    last = closing.latest(today)
    has_year = isinstance(opening, Calendar) and opening.year is not None
    if isinstance(closing, Calendar) and (closing.month is None or has_year):
        # "mês passado até o dia 15" and "de janeiro de 2025 a março" end at the first that follows.
        last = closing.latest(first.whole.first)
        ahead = first.whole.first
        reach = 366
    else:
        # The range may still be running, as "de segunda a sexta" is on a Wednesday.
        ahead = today
        reach = _LONGEST_WRAP_DAYS
    while last.whole.last < first.whole.first and (ahead - first.whole.first).days < reach:
        ahead += DAY
        last = closing.latest(ahead)
    return first, last
