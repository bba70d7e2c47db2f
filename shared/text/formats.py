"""Numbers, money and dates as Brazilians write them."""

from contextlib import suppress
from datetime import date, datetime, tzinfo
from decimal import Decimal

MONEY = "BRL"
PERCENT = "%"
TEXT = "text"
DATE = "date"
DATETIME = "datetime"

DAY_AND_TIME = "%d/%m/%Y às %H:%M"
DAY_AND_TIME_WITHOUT_YEAR = "%d/%m às %H:%M"
DAY_AND_TIME_IN_A_TABLE = "%d/%m/%Y %H:%M"

_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_SILENT_UNITS = (None, "count")
_MOST_PLACES = 6


def format_value(value: object, unit: str | None, zone: tzinfo | None = None) -> str:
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
    if unit == MONEY:
        return format_money(value)
    if unit == PERCENT:
        return f"{format_number(value, places=2)}%"
    if unit in _SILENT_UNITS:
        return format_number(value)
    return f"{format_number(value)} {unit}"


def format_number(number: float | Decimal, *, places: int | None = None) -> str:
    """Without `places`, it has as many decimals as it needs, up to six."""
    if places is not None:
        text = f"{number:,.{places}f}"
    elif isinstance(number, int):
        text = f"{number:,}"
    else:
        text = f"{number:,.{_MOST_PLACES}f}".rstrip("0").rstrip(".")
    return text.translate(_SWAP_SEPARATORS)


def format_money(amount: float | Decimal, *, places: int = 2) -> str:
    sign = "-" if amount < 0 else ""
    digits = format_number(amount, places=places).removeprefix("-")
    return f"{sign}R$ {digits}"


def format_date(day: date) -> str:
    return f"{day:%d/%m/%Y}"


def format_moment(moment: datetime, pattern: str = DAY_AND_TIME) -> str:
    return moment.strftime(pattern)
