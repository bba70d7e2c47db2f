"""The ways to name a day or a stretch of days, such as "sexta passada" or "março de 2025"."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from shared.calendar_units import (
    DAY,
    MONTHS_IN,
    SECOND_FORTNIGHT_STARTS,
    Period,
    Span,
    Unit,
    add,
    as_period,
    unit_around,
    unit_from,
)
from shared.text.formats import MONTH_NAMES
from shared.text.words import fold

WEEKDAYS = "segunda terca quarta quinta sexta sabado domingo".split()
ORDINAL = r"[1-6]\.?[oa]?|primeir[oa]|segund[oa]|terceir[oa]|quart[oa]|quinto|sexto"
JOINT = r"a|ao|ate|e|ou|com|contra|vs|versus|x|pra|pro|para|-"
"""What may stand between two periods."""

_ORDINAL_STEMS = "primeir segund terceir quart quint sext".split()
_MONTH_NUMBERS = {fold(name)[:3]: number for number, name in enumerate(MONTH_NAMES, 1)}
# Long enough to reach the last 29 February.
_LONGEST_SEARCH_YEARS = 8
# A number alone that is further back than this is a quantity or a code.
_OLDEST_BARE_YEARS = 15


class Context(NamedTuple):
    today: date
    last: Span | None = None
    """What "anterior", "seguinte" and "mesmo" count from."""
    last_unit: Unit | None = None


@dataclass(frozen=True)
class Calendar:
    """A unit of the calendar, by whichever parts of its first day were said."""

    unit: Unit
    day: int = 1
    month: int | None = None
    year: int | None = None

    def latest(self, anchor: date) -> Period:
        """The last one that starts by `anchor`. Raises `ValueError` if there is no such date."""
        if self.year is not None and self.month is not None:
            return unit_around(date(self.year, self.month, self.day), self.unit)
        for back in range(_LONGEST_SEARCH_YEARS * 12):
            month = unit_around(add(anchor, -back, Unit.MONTH), Unit.MONTH).whole
            first = month.first + DAY * (self.day - 1)
            is_in_month = month.first <= first <= min(month.last, anchor)
            if is_in_month and self.month in (None, first.month):
                return unit_around(first, self.unit)
        raise ValueError("no such date")


@dataclass(frozen=True)
class BareDay(Calendar):
    """A number alone, which is a day only beside a weekday or at one end of a range."""


@dataclass(frozen=True)
class Weekday:
    number: int

    def latest(self, anchor: date) -> Period:
        return unit_around(anchor - DAY * ((anchor.weekday() - self.number) % 7), Unit.DAY)


@dataclass(frozen=True)
class Fixed:
    period: Period

    def latest(self, _: date) -> Period:
        return self.period


@dataclass(frozen=True)
class Edge(Fixed):
    """As in "o começo do mês", which is a day only at one end of a range."""


@dataclass(frozen=True)
class Impossible:
    def latest(self, _: date) -> Period:
        raise ValueError("shaped like a date, and not one")


@dataclass(frozen=True)
class Unanchored(Impossible):
    """As in "o período anterior", when there is none to count from."""


Moment = Calendar | Weekday | Fixed | Impossible
Match = re.Match[str]


class Mention(NamedTuple):
    """A moment, and where a text names it."""

    start: int
    end: int
    moment: Moment


def _days(first: date, last: date) -> Fixed:
    return Fixed(Period(Span(first, last), Unit.DAY if first == last else None))


def _steps(which: str | None) -> int:
    """How many units ahead "que vem" is, or "passado", or none."""
    if not which or re.fullmatch(_CURRENT, which):
        return 0
    if which.startswith("retras"):
        return -2
    return 1 if re.fullmatch(r"seguinte|posterior|depois|que vem|proxim[oa]", which) else -1


def _which_unit(unit: Unit, which: str | None, context: Context) -> Period:
    """ "passada" counts from today, and "anterior" from the last period if there is one."""
    steps = _steps(which)
    day = context.today
    if context.last and re.fullmatch(_FROM_LAST, which or ""):
        day = context.last.last if steps > 0 else context.last.first
    return unit_from(day, unit, steps)


def _unit(name: str) -> Unit:
    """From its name in the singular or the plural."""
    return Unit.MONTH if name in ("mes", "meses") else Unit(name.removesuffix("s"))


def _number(text: str) -> int:
    if text[:-1] in _ORDINAL_STEMS:
        return _ORDINAL_STEMS.index(text[:-1]) + 1
    return _MONTH_NUMBERS.get(text[:3]) or int(text.rstrip(".oa"))


def _month_and_year(match: Match, context: Context) -> tuple[int | None, int | None]:
    parts = match.groupdict()
    if parts.get("which_month"):
        first = _which_unit(Unit.MONTH, parts["month_step"], context).whole.first
        return first.month, first.year
    month = _number(parts["m"]) if parts.get("m") else None
    if parts.get("which_year"):
        return month, _which_unit(Unit.YEAR, parts["year_step"], context).whole.first.year
    if parts.get("y"):
        return month, int(parts["y"] if len(parts["y"]) == 4 else f"20{parts['y']}")
    return month, None


def _day(match: Match, context: Context) -> Calendar:
    return Calendar(Unit.DAY, _number(match["d"]), *_month_and_year(match, context))


def _month(match: Match, context: Context) -> Calendar:
    return Calendar(Unit.MONTH, 1, *_month_and_year(match, context))


def _past_month(match: Match, context: Context) -> Fixed:
    """In December, "dezembro passado" is that of last year."""
    end_of_last_month = context.today.replace(day=1) - DAY
    return Fixed(_month(match, context).latest(end_of_last_month))


def _year(match: Match, _: Context) -> Calendar:
    return Calendar(Unit.YEAR, month=1, year=int(match["y"]))


def _bare_year(match: Match, context: Context) -> Calendar | None:
    is_recent = -1 <= context.today.year - int(match["y"]) <= _OLDEST_BARE_YEARS
    return _year(match, context) if is_recent else None


def _part_of_year(match: Match, context: Context) -> Calendar:
    unit = Unit.SEMESTER if match["part"] == "metade" else Unit(match["part"])
    size = MONTHS_IN[unit]
    number = 12 // size if match["n"].startswith("ultim") else _number(match["n"])
    _, year = _month_and_year(match, context)
    return Calendar(unit, month=(number - 1) * size + 1, year=year)


def _fortnight(match: Match, context: Context) -> Calendar:
    number = 2 if match["n"].startswith("ultim") else _number(match["n"])
    if number > 2:
        raise ValueError("a month has two fortnights")
    day = 1 if number == 1 else SECOND_FORTNIGHT_STARTS
    return Calendar(Unit.FORTNIGHT, day, *_month_and_year(match, context))


def _named_month(match: Match, context: Context) -> Span:
    return _month(match, context).latest(context.today).whole


def _week_of_month(match: Match, context: Context) -> Fixed:
    """Counted in sevens from the 1st, so that none of it is in another month."""
    month = _named_month(match, context)
    if match["n"].startswith("ultim"):
        return _days(month.last - DAY * 6, month.last)
    first = add(month.first, _number(match["n"]) - 1, Unit.WEEK)
    if first > month.last:
        raise ValueError("no such week")
    return _days(first, min(first + DAY * 6, month.last))


def _days_of_month(match: Match, context: Context) -> Fixed:
    month = _named_month(match, context)
    count = int(match["count"] or 1)
    if not 0 < count <= month.last.day:
        raise ValueError("no such days")
    if match["side"].startswith("ultim"):
        return _days(month.last - DAY * (count - 1), month.last)
    return _days(month.first, month.first + DAY * (count - 1))


def _edge(match: Match, context: Context) -> Edge:
    if match["unit"]:
        span = _which_unit(Unit(match["unit"]), match["step"], context).whole
    else:
        span = _named_month(match, context)
    day = span.last if match["side"] in ("fim", "final") else span.first
    return Edge(unit_around(day, Unit.DAY))


def _weekday(match: Match, context: Context) -> Moment:
    number = WEEKDAYS.index(match["name"])
    steps = _steps(match["step"] or match["lead"])
    if match["week"]:
        day = _which_unit(Unit.WEEK, match["week_step"], context).whole.first + DAY * number
        return _days(day, day)
    if not steps:
        return Weekday(number)
    origin = _which_unit(Unit.DAY, match["step"] or match["lead"], context).whole.first
    if steps > 0:
        return Fixed(Weekday(number).latest(origin + DAY * 6))
    if steps == -2:
        origin = context.today - DAY * 8
    return Fixed(Weekday(number).latest(origin))


def _weekend(match: Match, context: Context) -> Fixed:
    steps = _steps(match["step"] or match["lead"])
    # The last weekend is one that is over.
    origin = context.today - DAY * (2 + 7 * (-steps - 1)) if steps else context.today
    saturday = Weekday(WEEKDAYS.index("sabado")).latest(origin).whole.first
    return _days(saturday, saturday + DAY)


def _named_day(match: Match, context: Context) -> Fixed:
    return Fixed(unit_from(context.today, Unit.DAY, _DAYS_AHEAD[match[1]]))


def _christmas(match: Match, context: Context) -> Calendar:
    _, year = _month_and_year(match, context)
    return Calendar(Unit.DAY, day=24 if match["eve"] else 25, month=12, year=year)


def _week_of_day(match: Match, context: Context) -> Fixed:
    day = _day(match, context).latest(context.today).whole.first
    return Fixed(unit_around(day, Unit.WEEK))


def _stepped_unit(match: Match, context: Context) -> Fixed:
    return Fixed(_which_unit(Unit(match["unit"]), match.groupdict().get("step"), context))


def _unnamed_unit(match: Match, context: Context) -> Moment:
    """As in "a passada" and "o período anterior", which take the last period's unit."""
    if context.last is None:
        return Unanchored()
    step = match["step"]
    unit = context.last_unit
    is_feminine = match[0].split()[0].endswith("a")
    if is_feminine and unit not in (Unit.WEEK, Unit.FORTNIGHT):
        return Unanchored()
    if unit:
        return Fixed(_which_unit(unit, step, context))
    first, last = context.last
    if first.day == 1 and (last + DAY).day == 1:
        months = (last.year - first.year) * 12 + last.month - first.month + 1
        return _moved(context.last, _steps(step) * months, Unit.MONTH, context.today)
    return _moved(context.last, _steps(step) * ((last - first).days + 1), Unit.DAY, context.today)


def _moved(span: Span, count: int, unit: Unit, today: date) -> Fixed:
    """Whole months stay whole, though their lengths differ."""
    first = add(span.first, count, unit)
    last = add(span.last, count, unit)
    if unit in MONTHS_IN and span.first != span.last and (span.last + DAY).day == 1:
        last = unit_around(last, Unit.MONTH).whole.last
    return Fixed(as_period(Span(first, last), today))


def _same_in(match: Match, context: Context) -> Moment:
    """As in "mesmo período do ano passado"."""
    span = context.last
    if match["same"] not in ("periodo", "epoca", "intervalo", "dias"):
        same = Unit.DAY if match["same"] == "data" else Unit(match["same"])
        if span is None or context.last_unit is not same:
            span = unit_around(span.last if span else context.today, same).whole
    if span is None:
        return Unanchored()
    if match["unit"]:
        unit = Unit(match["unit"])
        target = _which_unit(unit, match["step"], Context(context.today, span)).whole.first
    elif match["m"]:
        unit = Unit.MONTH
        target = _named_month(match, context).first
    else:
        unit = Unit.YEAR
        target = date(int(match["year"]), 1, 1)
    origin = unit_around(span.first, unit).whole.first
    if unit in MONTHS_IN:
        count = ((target.year - origin.year) * 12 + target.month - origin.month) // MONTHS_IN[unit]
    else:
        count = round((target - origin) / (add(origin, 1, unit) - origin))
    # After a period of last year, "do ano passado" can only mean the year before that.
    return _moved(span, count or _steps(match["step"]), unit, context.today)


def _before_or_after(match: Match, context: Context) -> Moment:
    if context.last is None:
        return Unanchored()
    count = int(match["n"]) * _steps(match["step"])
    return _moved(context.last, count, _unit(match["unit"]), context.today)


def _up_to_today(match: Match, context: Context) -> Fixed:
    before = add(context.today, -int(match["n"]), _unit(match["unit"]))
    return _days(before + DAY, context.today)


def _from_today(match: Match, context: Context) -> Fixed:
    return _days(context.today + DAY, add(context.today, int(match["n"]), _unit(match["unit"])))


def _ago(match: Match, context: Context) -> Fixed:
    day = add(context.today, -int(match["n"]), _unit(match["unit"]))
    return _days(day, day)


_THIS = r"(?:[dn]?es[st][ea]|[dn][oa])"
_CURRENT = r"atual|corrente|vigente"
_FROM_LAST = r"anterior|seguinte|posterior|antes|depois"
_STEP = rf"(?:passad[oa]|retrasad[oa]|anterior|seguinte|posterior|que passou|que vem|{_CURRENT})"
_LEAD = r"(?:ultim[oa]|proxim[oa])"
_D = r"(?P<d>\d{1,2}o?|primeiro)"
_FULL_MONTH = "|".join(map(fold, MONTH_NAMES))
_M = rf"(?P<m>{_FULL_MONTH}|{'|'.join(_MONTH_NUMBERS)}|\d{{1,2}})"
_Y = r"(?:19|20)\d\d"
# Two digits are a year only where they can be nothing else: "novembro de 25 a 30" has days.
_SHORT_Y = r"(?<=de )[12]\d(?! (?:a|ao|ate|e) \d| de )"
_OF_YEAR = (
    rf"(?: (?:de |do ano de )?(?P<y>{_Y}|{_SHORT_Y})"
    rf"| (?P<which_year>(?:{_THIS} ano|ano(?= {_STEP}))(?: (?P<year_step>{_STEP}))?))"
)
_YEAR = f"{_OF_YEAR}?"
_WHICH_MONTH = rf"(?P<which_month>{_THIS} mes(?: (?P<month_step>{_STEP}))?)"
_OF_MONTH = rf"(?: (?:de |do mes de )?(?P<m>{_FULL_MONTH}){_YEAR}| {_WHICH_MONTH})"
_LONG_UNITS = "semana|quinzena|mes|bimestre|trimestre|semestre|ano"
_UNIT = rf"(?P<unit>{_LONG_UNITS})"
_ANY_UNIT = rf"(?P<unit>dia|{_LONG_UNITS})"
_UNITS = rf"(?P<unit>meses|(?:dia|{_LONG_UNITS})s?)"
_COUNT = rf"(?P<n>\d{{1,4}}) {_UNITS}"
_N = rf"(?P<n>{ORDINAL})"
_AND_ANOTHER = rf" (?:{JOINT})(?: [dn]?[oa])? (?:{ORDINAL})"
_PART = r"(?P<part>(?:bi|tri|se)mestre)s?"
_WHOLE = r"(?: (?:tod[oa]|inteir[oa]))?"
# "dia a dia" and "mês a mês" are groupings, and "no mês de março" is not this month.
_NOT_THIS = (
    rf"(?! (?:a|por|apos) (?P=unit)\b| (?:de |do dia )?(?:\d+/|{_FULL_MONTH})| d[eo] (?:dia )?\d"
    r"| d[eo] natal| (?:em )?que (?:mais|menos))"
)
_NOT_A_RANK = r"(?<!\btop )(?<!\bos )(?<!\bas )"
_NOT_A_WEEKDAY = r"(?! (?:via|vez|maior|menor|melhor|pior|pagina|parcela|opcao|linha|semana)\b)"
_NO_NOUN_FOLLOWS = rf"(?= (?:{JOINT}|de|do|da|em|no|na|por|foi|deu|como|quanto) |$)"
_DAYS_AHEAD = {
    "depois de amanha": 2,
    "amanha": 1,
    "hoje": 0,
    "ontem": -1,
    "anteontem": -2,
    "antes de ontem": -2,
    "ante ontem": -2,
}

_FORMS: dict[str, Callable[[Match, Context], Moment | None]] = {
    # Days.
    rf"(?:dia de )?({'|'.join(_DAYS_AHEAD)})": _named_day,
    rf"(?:dia )?(?P<y>{_Y})-(?P<m>\d\d?)-(?P<d>\d\d?)": _day,
    rf"(?:dia )?{_D}[/.-]{_M}(?:[/.-](?P<y>{_Y}|\d\d))?": _day,
    rf"(?:dia )?{_D}/{_M}(?= de {_Y}| {_THIS} ano){_YEAR}": _day,
    rf"(?:dia |{_NOT_A_RANK}){_D} (?:de|do|barra|do mes(?: de)?) {_M}{_YEAR}": _day,
    rf"(?:dia |{_NOT_A_RANK}){_D} (?P<m>{_FULL_MONTH}){_YEAR}": _day,
    rf"dia {_D} {_WHICH_MONTH}": _day,
    rf"{_NOT_A_RANK}{_D} {_WHICH_MONTH}": _day,
    rf"dias? {_D}": _day,
    rf"semana d[eo] (?:dia )?{_D}(?:/{_M})?(?= (?:a|ao|ate) )": _day,
    rf"(?:(?P<eve>vespera) d[eo]|dia d[eo]|[dn]o) natal{_YEAR}": _christmas,
    rf"(?:(?P<lead>{_LEAD}) |[dn]?es[st][ea] )?(?P<name>{'|'.join(WEEKDAYS)})(?:[- ]feira)?"
    rf"(?: (?P<step>{_STEP})| (?P<week>(?:{_THIS} semana|semana(?= {_STEP}))"
    rf"(?: (?P<week_step>{_STEP}))?)|{_NOT_A_WEEKDAY})": _weekday,
    r"[dn]o (?P<unit>dia)(?! \d| primeiro| de | a dia| (?:em )?que | d[oa]s )": _stepped_unit,
    # Parts of a month.
    r"(?:(?P<lead>ultimo) |[dn]?es[st]e )?(?:fim|final) de semana"
    r"(?: (?P<step>passado|retrasado))?": _weekend,
    rf"semana d[eo] (?:dia )?{_D}(?:(?:/| de ){_M}{_YEAR})?(?! (?:a|ao|ate) )": _week_of_day,
    rf"(?P<n>{ORDINAL}|ultima) semana{_OF_MONTH}": _week_of_month,
    rf"(?P<side>primeiros?|ultimos?) (?:(?P<count>\d\d?) dias|dia){_OF_MONTH}": _days_of_month,
    rf"(?P<count>\d\d?) (?P<side>primeiros|ultimos) dias{_OF_MONTH}": _days_of_month,
    rf"{_N} quinzena{_OF_MONTH}?": _fortnight,
    rf"(?P<n>{ORDINAL}|ultima) (?:quinzena|metade){_OF_MONTH}": _fortnight,
    rf"{_N}(?={_AND_ANOTHER} quinzenas?{_OF_MONTH}?)": _fortnight,
    # Months, parts of a year, and years.
    rf"(?<!\brio de )(?:(?:{_THIS} )?mes de |[dn]?es[st]e )?(?P<m>{_FULL_MONTH}){_YEAR}"
    rf"{_WHOLE}": _month,
    rf"(?<!\brio de )(?:(?:{_THIS} )?mes de )?(?P<m>{_FULL_MONTH}) passado": _past_month,
    rf"(?P<m>{_FULL_MONTH}) (?P<y>2\d)(?= (?:{JOINT}) (?:{_FULL_MONTH})|$)": _month,
    rf"(?:mes (?:de )?)?{_M}[/-](?P<y>{_Y})": _month,
    rf"(?:{_THIS} )?mes (?P<m>0?[1-9]|1[0-2]){_YEAR}{_NO_NOUN_FOLLOWS}": _month,
    rf"{_N} {_PART}{_YEAR}": _part_of_year,
    rf"(?P<n>ultimo) {_PART}{_OF_YEAR}": _part_of_year,
    rf"{_N} (?P<part>metade){_OF_YEAR}": _part_of_year,
    rf"{_N}(?={_AND_ANOTHER} {_PART}{_YEAR})": _part_of_year,
    rf"(?:{_THIS} )?(?:ano|exercicio) (?:de )?(?P<y>{_Y}){_WHOLE}": _year,
    rf"(?P<y>20\d\d){_WHOLE}": _bare_year,
    r"(?P<side>inicio|comeco|fim|final)"
    rf"(?: {_THIS} {_UNIT}(?: (?P<step>{_STEP}))?|{_OF_MONTH})": _edge,
    # Counted from today, or from the last period.
    rf"(?:{_THIS} )?{_ANY_UNIT} (?P<step>{_STEP}){_WHOLE}": _stepped_unit,
    rf"(?:[dn]?[oa]) {_ANY_UNIT} (?P<step>antes|depois)(?! d[eoa])": _stepped_unit,
    rf"{_UNIT} (?:tod[oa]|inteir[oa])": _stepped_unit,
    rf"(?:{_THIS} )?(?P<step>{_LEAD}) {_UNIT}(?: fechad[oa])?": _stepped_unit,
    rf"{_THIS} {_UNIT}{_NOT_THIS}{_WHOLE}": _stepped_unit,
    rf"(?<!qual )(?:o|a(?= semana| quinzena)(?<!na a)) {_UNIT}"
    r"(?: tod[oa]| inteir[oa]|(?= ate )|$)": _stepped_unit,
    rf"(?:[dn]?[oa]|ao|pr[oa]) (?P<step>{_STEP}){_NO_NOUN_FOLLOWS}": _unnamed_unit,
    rf"(?:periodo |(?<=\bvs )|(?<=\bx )|(?<=\bversus ))(?P<step>{_STEP})": _unnamed_unit,
    rf"mesm[oa]s? (?P<same>periodo|epoca|intervalo|data|dias|dia|{_LONG_UNITS})"
    rf"(?: (?:[dn][oa] )?{_UNIT} (?P<step>{_STEP})| (?:de|em) (?P<year>{_Y})"
    rf"| (?:de|em) (?P<m>{_FULL_MONTH}){_YEAR})": _same_in,
    rf"{_COUNT} (?P<step>antes|depois)(?! d[eoa])": _before_or_after,
    rf"(?:[dn]?es[st][ea]s )?ultim[oa]s? {_COUNT}": _up_to_today,
    rf"(?P<n>\d{{1,4}}) ultim[oa]s {_UNITS}": _up_to_today,
    rf"proxim[oa]s? {_COUNT}": _from_today,
    rf"(?:ha|faz) {_COUNT}(?: atras)?": _ago,
    rf"{_COUNT} atras": _ago,
    r"\d+(?:/\d+){1,2}": lambda *_: Impossible(),
    _D: lambda match, _: BareDay(Unit.DAY, _number(match["d"])),
}
_BUILDERS = {re.compile(rf"(?:{form})(?!\S)"): build for form, build in _FORMS.items()}
_RELATIVE = re.compile(
    rf"\b(?:{_FROM_LAST}|mesm[oa]s?)\b(?! de )|^(?:(?:[dn]?[oa]|ao|pr[oa]|periodo) )?{_STEP}$"
)


def is_relative(phrase: str) -> bool:
    """Whether what a period's words mean depends on another period."""
    return bool(_RELATIVE.search(phrase))


def find_moments(text: str, context: Context) -> Iterator[Mention]:
    """Each moment in `text`. The longest reading of each wins."""
    end = 0
    for word in re.finditer(r"\S+", text):
        if word.start() < end:
            continue
        attempts = (form.match(text, word.start()) for form in _BUILDERS)
        longest = max(filter(None, attempts), key=lambda match: match.end(), default=None)
        if longest is None:
            continue
        try:
            moment = _BUILDERS[longest.re](longest, context)
        except (ValueError, OverflowError):
            moment = Impossible()
        if moment:
            end = longest.end()
            yield Mention(longest.start(), end, moment)
