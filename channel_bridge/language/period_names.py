"""The ways to name a day or a stretch of days, such as "sexta passada" or "março de 2025"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

from shared.text.words import fold

MONTHS = """
    janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
    """.split()
WEEKDAYS = "segunda terca quarta quinta sexta sabado domingo".split()

_DAY = timedelta(days=1)
_MONTHS_IN = {"mes": 1, "meses": 1, "trimestre": 3, "semestre": 6, "ano": 12, "anos": 12}
_ORDINALS = {"primeiro": 1, "segundo": 2, "terceiro": 3, "quarto": 4}
_MONTH_NUMBERS = {fold(name)[:3]: number for number, name in enumerate(MONTHS, 1)}
# Long enough to reach the last 29 February.
_LONGEST_SEARCH_DAYS = 8 * 366


class Span(NamedTuple):
    first: date
    last: date


@dataclass(frozen=True)
class Calendar:
    """A day or a month, with whichever parts were said."""

    day: int | None = None
    month: int | None = None
    year: int | None = None
    months: int = 1

    def latest(self, anchor: date) -> Span:
        """The last one that starts by `anchor`. Raises `ValueError` if there is no such date."""
        first = self._latest_start(anchor)
        if self.day:
            return Span(first, first)
        return Span(first, _add_months(first, self.months) - _DAY)

    def _latest_start(self, anchor: date) -> date:
        day = 1 if self.day is None else self.day
        if self.year is not None and self.month is not None:
            return date(self.year, self.month, day)
        for back in range(_LONGEST_SEARCH_DAYS):
            candidate = anchor - _DAY * back
            if candidate.day == day and self.month in (None, candidate.month):
                return candidate
        raise ValueError("no such date")


@dataclass(frozen=True)
class Weekday:
    number: int

    def latest(self, anchor: date) -> Span:
        day = anchor - _DAY * ((anchor.weekday() - self.number) % 7)
        return Span(day, day)


@dataclass(frozen=True)
class Fixed:
    first: date
    last: date

    def latest(self, _: date) -> Span:
        return Span(self.first, self.last)


@dataclass(frozen=True)
class BareDay(Calendar):
    """A number alone, which is a day only at one end of a range."""


Moment = Calendar | Weekday | Fixed
Match = re.Match[str]


class Mention(NamedTuple):
    """A moment, and where a text names it."""

    start: int
    end: int
    moment: Moment


def _add_months(day: date, months: int) -> date:
    """The same day of the month, or the month's last if it is shorter."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    first = date(year, month + 1, 1)
    last = (first + _DAY * 31).replace(day=1) - _DAY
    return min(first + _DAY * (day.day - 1), last)


def _unit(name: str, today: date, *, back: int) -> Fixed:
    """The calendar day, week, month… that is `back` before today's. Weeks start on Monday."""
    if name == "dia":
        return Fixed(today - _DAY * back, today - _DAY * back)
    if name == "semana":
        monday = today - _DAY * (today.weekday() + 7 * back)
        return Fixed(monday, monday + _DAY * 6)
    size = _MONTHS_IN[name]
    current = date(today.year, (today.month - 1) // size * size + 1, 1)
    first = _add_months(current, -size * back)
    return Fixed(first, _add_months(first, size) - _DAY)


def _back(word: str | None) -> int:
    """One for "passado", and two for "retrasado"."""
    if not word:
        return 0
    return 2 if word.startswith("retras") else 1


def _before(today: date, count: str, unit: str) -> date:
    if unit in _MONTHS_IN:
        return _add_months(today, -int(count) * _MONTHS_IN[unit])
    return today - _DAY * int(count) * (7 if unit.startswith("semana") else 1)


def _number(text: str) -> int:
    return _ORDINALS.get(text) or _MONTH_NUMBERS.get(text[:3]) or int(text.rstrip("o"))


def _calendar(match: Match, today: date) -> Calendar:
    parts = match.groupdict()
    numbers = {name: _number(parts[name]) for name in ("d", "m", "y") if parts.get(name)}
    day = numbers.get("d")
    month = numbers.get("m")
    year = numbers.get("y")
    if parts.get("which_month"):
        first = _unit("mes", today, back=_back(parts["month_back"])).first
        month = first.month
        year = first.year
    if parts.get("which_year"):
        year = today.year - _back(parts["year_back"])
    if year is not None and year < 100:
        year += 2000
    if parts.get("part"):
        size = _MONTHS_IN[parts["part"]]
        return Calendar(month=(_number(parts["n"]) - 1) * size + 1, year=year, months=size)
    if day or month:
        return Calendar(day=day, month=month, year=year)
    return Calendar(day=day, month=1, year=year, months=12)


def _weekday(match: Match, today: date) -> Moment:
    number = WEEKDAYS.index(match["name"])
    back = _back(match["back"] or match["last"])
    if match["week"]:
        day = _unit("semana", today, back=_back(match["week_back"])).first + _DAY * number
    elif back:
        day = Weekday(number).latest(today - _DAY).first - _DAY * 7 * (back - 1)
    else:
        return Weekday(number)
    return Fixed(day, day)


def _weekend(match: Match, today: date) -> Fixed:
    back = _back(match["back"] or match["last"])
    saturday = Weekday(WEEKDAYS.index("sabado")).latest(today - _DAY * 2 * back).first
    return Fixed(saturday, saturday + _DAY)


def _named_day(match: Match, today: date) -> Fixed:
    return _unit("dia", today, back=_DAYS_BACK[match[1]])


def _past_unit(match: Match, today: date) -> Fixed:
    return _unit(match["unit"], today, back=_back(match["back"]))


def _last_unit(match: Match, today: date) -> Fixed:
    return _unit(match["unit"], today, back=1)


def _this_unit(match: Match, today: date) -> Fixed:
    return _unit(match["unit"] or match["now"], today, back=0)


def _up_to_today(match: Match, today: date) -> Fixed:
    return Fixed(_before(today, match["n"], match["unit"]) + _DAY, today)


def _impossible(_: Match, __: date) -> Moment:
    raise ValueError("shaped like a date, and not one")


def _ago(match: Match, today: date) -> Fixed:
    day = _before(today, match["n"], match["unit"])
    return Fixed(day, day)


_THIS = r"(?:[dn]?es[st][ea]|[dn][oa])"
_PAST = r"(?:passad[oa]|retrasad[oa]|anterior|que passou)"
_D = r"(?P<d>\d{1,2}o?|primeiro)"
_FULL_MONTH = "|".join(map(fold, MONTHS))
_M = rf"(?P<m>{_FULL_MONTH}|{'|'.join(_MONTH_NUMBERS)}|\d{{1,2}})"
_Y = r"(?:19|20)\d\d"
_YEAR = (
    rf"(?: (?:de )?(?P<y>{_Y})"
    rf"| (?P<which_year>{_THIS} ano(?: (?P<year_back>{_PAST}))?))?"
)
_UNIT = r"(?P<unit>semana|mes|trimestre|semestre|ano)"
_COUNT = r"(?P<n>\d{1,4}) (?P<unit>dias?|semanas?|mes|meses|anos?)"
_DAYS_BACK = {"hoje": 0, "hj": 0, "ontem": 1, "anteontem": 2, "antes de ontem": 2, "ante ontem": 2}

_FORMS: dict[str, Callable[[Match, date], Moment]] = {
    rf"(?:dia de )?({'|'.join(_DAYS_BACK)})": _named_day,
    rf"(?:dia )?(?P<y>{_Y})-(?P<m>\d\d?)-(?P<d>\d\d?)": _calendar,
    rf"(?:dia )?{_D}[/.-]{_M}(?:[/.-](?P<y>{_Y}|\d\d))?": _calendar,
    rf"(?:dia )?{_D} (?:de|do|barra) {_M}{_YEAR}": _calendar,
    rf"(?:dia )?{_D} (?P<m>{_FULL_MONTH}|{'|'.join(_MONTH_NUMBERS)}){_YEAR}": _calendar,
    rf"(?:dia )?{_D} (?P<which_month>{_THIS} mes(?: (?P<month_back>{_PAST}))?)": _calendar,
    rf"dias? {_D}": _calendar,
    rf"(?<!rio de )(?:mes de )?(?P<m>{_FULL_MONTH}){_YEAR}(?: passado)?": _calendar,
    rf"{_M}/(?P<y>{_Y})": _calendar,
    rf"(?P<n>[1-4]o?|{'|'.join(_ORDINALS)}) (?P<part>trimestre|semestre){_YEAR}": _calendar,
    r"(?:ano de )?(?P<y>20\d\d)": _calendar,
    rf"(?:(?P<last>ultim[oa]) )?(?P<name>{'|'.join(WEEKDAYS)})(?:[- ]feira)?(?: (?P<back>{_PAST})"
    rf"| (?P<week>{_THIS} semana(?: (?P<week_back>{_PAST}))?))?": _weekday,
    r"(?:(?P<last>ultimo) )?(?:fim|final) de semana(?: (?P<back>passado))?": _weekend,
    rf"(?:{_THIS} )?{_UNIT} (?P<back>{_PAST})": _past_unit,
    rf"(?:[dn][oa] )?ultim[oa] {_UNIT}": _last_unit,
    rf"{_THIS} {_UNIT}(?! de)|(?P<now>semana|mes|ano) (?:atual|corrente)": _this_unit,
    r"[dn]o dia(?! \d| primeiro| de )": lambda _, today: Fixed(today, today),
    rf"ultim[oa]s {_COUNT}": _up_to_today,
    rf"(?:ha|faz) {_COUNT}(?: atras)?": _ago,
    rf"{_COUNT} atras": _ago,
    r"\d+(?:/\d+){1,2}": _impossible,
    _D: lambda match, _: BareDay(_number(match["d"])),
}
_BUILDERS = {re.compile(rf"(?:{form})(?!\S)"): build for form, build in _FORMS.items()}


def find_moments(text: str, today: date) -> Iterator[Mention]:
    """Each moment in `text`. The longest reading of each wins."""
    end = 0
    for word in re.finditer(r"\S+", text):
        if word.start() < end:
            continue
        attempts = (form.match(text, word.start()) for form in _BUILDERS)
        longest = max(filter(None, attempts), key=lambda match: match.end(), default=None)
        if longest:
            end = longest.end()
            build = _BUILDERS[longest.re]
            yield Mention(longest.start(), end, build(longest, today))
