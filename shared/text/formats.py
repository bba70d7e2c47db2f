"""Numbers, money and dates as Brazilians write them."""

from contextlib import suppress
from datetime import date, datetime, tzinfo

MONEY = "BRL"
PERCENT = "%"
TEXT = "text"
DATE = "date"
DATETIME = "datetime"


_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_SILENT_UNITS = (None, "count")


def format_value(value: object, unit: str | None, zone: tzinfo | None = None) -> str:
    if value is None:
        return "não informado"
    if isinstance(value, bool):
        return "sim" if value else "não"
    if unit in (DATE, DATETIME):
        # An API may spell a date in a way of its own, which is then shown as it came.
        with suppress(ValueError):
            moment = datetime.fromisoformat(str(value))
            moment = moment.astimezone(zone) if zone and moment.tzinfo else moment
            return format_date(moment) if unit == DATE else format_moment(moment)
    if not isinstance(value, int | float):
        return " ".join(str(value).split())
    if unit == MONEY:
        return f"{'-' * (value < 0)}R$ {f'{abs(value):,.2f}'.translate(_SWAP_SEPARATORS)}"
    if unit == PERCENT:
        return f"{value:,.2f}%".translate(_SWAP_SEPARATORS)
    return format_number(value) + ("" if unit in _SILENT_UNITS else f" {unit}")


def format_number(number: float) -> str:
    text = f"{number:,}" if isinstance(number, int) else f"{number:,.6f}".rstrip("0").rstrip(".")
    return text.translate(_SWAP_SEPARATORS)


def format_date(day: date) -> str:
    return f"{day:%d/%m/%Y}"


def format_moment(moment: datetime) -> str:
    return f"{format_date(moment)} às {moment:%H:%M}"
