"""Numbers, money and dates as Brazilians write them."""

from contextlib import suppress
from datetime import date, datetime, tzinfo
from decimal import Decimal

MONEY = "BRL"
PERCENT = "%"
COUNT = "count"
TEXT = "text"
DATE = "date"
DATETIME = "datetime"

MOST_DECIMALS = 9

DAY_AND_TIME = "%d/%m/%Y às %H:%M"
DAY_AND_TIME_WITHOUT_YEAR = "%d/%m às %H:%M"
DAY_AND_TIME_IN_A_TABLE = "%d/%m/%Y %H:%M"

MONTH_NAMES = """
    janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro
    """.split()
WEEKDAY_NAMES = "segunda terça quarta quinta sexta sábado domingo".split()
"""In the order of `date.weekday`."""

_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_SILENT_UNITS = (None, COUNT)
_MOST_PLACES = 6
_USUAL_DECIMALS = 2
_SATURDAY = 5
_PERCENT_IN_WORDS = {
    "percent",
    "percentage",
    "pct",
    "percentual",
    "porcentagem",
    "por cento",
    "p.p.",
    "pp",
}


def is_percentage(unit: str | None) -> bool:
    """Also as in `% a.m.`, or in words."""
    return unit is not None and (PERCENT in unit or unit.lower() in _PERCENT_IN_WORDS)


def format_value(
    value: object, unit: str | None, zone: tzinfo | None = None, *, decimals: int | None = None
) -> str:
    """A field of a tool's result, in its unit."""
    if value is None:
        return "não informado"
    if isinstance(value, bool):
        return "sim" if value else "não"
    if unit in (DATE, DATETIME):
        # An API may spell a date in a way of its own, which is then shown as it came.
        with suppress(ValueError):
            moment = datetime.fromisoformat(str(value))
            if zone and moment.tzinfo:
                moment = moment.astimezone(zone)
            return format_date(moment) if unit == DATE else format_moment(moment)
    if not isinstance(value, int | float):
        return " ".join(str(value).split())
    if decimals is None and unit in (MONEY, PERCENT):
        decimals = _USUAL_DECIMALS
    if unit == MONEY and decimals is not None:
        return format_money(value, places=decimals)
    number = format_number(value, places=decimals)
    if unit == PERCENT:
        return f"{number}%"
    return number if unit in _SILENT_UNITS else f"{number} {unit}"


def format_limit(limit: float, unit: str | None) -> str:
    """With all of its decimals, since the usual two would round the limit that is applied."""
    places = len(f"{limit:.{MOST_DECIMALS}f}".rstrip("0").partition(".")[2])
    return format_value(limit, unit, decimals=places if places > _USUAL_DECIMALS else None)


def format_number(number: float | Decimal, *, places: int | None = None) -> str:
    """Without `places`, it has as many decimals as it needs, up to six."""
    if places is not None:
        text = f"{number:,.{places}f}"
    elif isinstance(number, int):
        text = f"{number:,}"
    else:
        text = f"{number:,.{_MOST_PLACES}f}".rstrip("0").rstrip(".")
    return text.translate(_SWAP_SEPARATORS)


def format_change(percent: float) -> str:
    """With its sign, as in +12,5%."""
    sign = "-" if percent < 0 else "+"
    return f"{sign}{format_number(abs(percent), places=1)}%"


def format_money(amount: float | Decimal, *, places: int = 2) -> str:
    sign = "-" if amount < 0 else ""
    digits = format_number(amount, places=places).removeprefix("-")
    return f"{sign}R$ {digits}"


def format_date(day: date) -> str:
    return f"{day:%d/%m/%Y}"


def format_weekday(day: date) -> str:
    name = WEEKDAY_NAMES[day.weekday()]
    return f"{name}-feira" if day.weekday() < _SATURDAY else name


def format_short_weekday(day: date) -> str:
    return WEEKDAY_NAMES[day.weekday()][:3]


def format_moment(moment: datetime, pattern: str = DAY_AND_TIME) -> str:
    return moment.strftime(pattern)
