"""Numbers, money and dates as Brazilians write them."""

from datetime import date, datetime

from shared.wire import DATE, DATETIME, MONEY, PERCENT

_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_SILENT_UNITS = (None, "count")


def format_value(value: object, unit: str | None) -> str:
    if value is None:
        return "não informado"
    if isinstance(value, bool):
        return "sim" if value else "não"
    if unit == DATE:
        return format_date(date.fromisoformat(str(value)))
    if unit == DATETIME:
        return format_moment(datetime.fromisoformat(str(value)))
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
