"""A database's value as a tool's result shows it: right, or null."""

from collections.abc import Iterable
from datetime import date, datetime
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import Any
from zoneinfo import ZoneInfo

from shared.text.formats import DATE, DATETIME, MONEY, TEXT

# Above this, JavaScript and most other readers of JSON round an integer without a word.
_MAX_EXACT_INTEGER = 2**53
_MAX_FLOAT_ERROR = Decimal("0.000001")
_MONEY_DECIMALS = 2
# PostgreSQL's longest number has 147,455 digits. Python's default would round at 28.
_MAX_DIGITS = 150_000
_EXACT = Context(prec=2 * _MAX_DIGITS, rounding=ROUND_HALF_UP)


def to_json(value: Any, unit: str | None, zone: ZoneInfo, *, decimals: int | None = None) -> Any:
    """A cell of a row. A number that JSON cannot carry is text.

    Raises `ArithmeticError` or `ValueError` if it is not the number or date that `unit` says.
    """
    if value is None or isinstance(value, bool):
        return value
    if unit == TEXT:
        return _text(value)
    if unit == DATE or (unit is None and type(value) is date):
        return to_moment(value, zone).date().isoformat()
    if unit == DATETIME or isinstance(value, date):
        return to_moment(value, zone).isoformat(timespec="seconds")
    if unit is None and decimals is None and not isinstance(value, int | float | Decimal):
        return str(value)
    return _number(value, unit, decimals)


def to_text(value: Any) -> str | None:
    """A key or a name, whatever the type of its column."""
    if value is None:
        return None
    return str(value).lower() if isinstance(value, bool) else _text(value)


def to_metric(value: Any, unit: str | None, *, decimals: int | None = None) -> int | float | None:
    """Output schemas promise a number, so one that JSON cannot carry is null."""
    number = _number(value, unit, decimals)
    return None if isinstance(number, str) else number


def to_decimal(value: Any) -> Decimal | None:
    """`None` for null, NaN and the infinities. Raises `ArithmeticError` if it is no number."""
    if value is None:
        return None
    number = Decimal(value) if isinstance(value, int | Decimal) else Decimal(str(value))
    if not number.is_finite() or abs(number.adjusted()) > _MAX_DIGITS:
        return None
    return number


def add_up(values: Iterable[Any]) -> Decimal | None:
    """Exactly. `None` if any of them is unknown, or there are none."""
    total = None
    for value in values:
        number = to_decimal(value)
        if number is None:
            return None
        total = number if total is None else _EXACT.add(total, number)
    return total


def to_moment(value: Any, zone: ZoneInfo) -> datetime:
    """A time with no zone of its own is in the tenant's."""
    moment = datetime.fromisoformat(str(value))
    if moment.tzinfo is None:
        return moment.replace(tzinfo=zone)
    try:
        return moment.astimezone(zone)
    except OverflowError:
        # The first or last day of the calendar, which some systems use for "never".
        return moment


def _text(value: Any) -> str | None:
    if not isinstance(value, Decimal):
        return str(value)
    return None if to_decimal(value) is None else f"{value:f}"


def _number(value: Any, unit: str | None, decimals: int | None) -> int | float | str | None:
    number = to_decimal(value)
    if number is None:
        return None
    if decimals is None and unit == MONEY:
        decimals = _MONEY_DECIMALS
    if decimals is not None:
        number = _EXACT.quantize(number, Decimal(1).scaleb(-decimals))
    if number == number.to_integral_value():
        return _whole_number(number)
    return _fraction(number)


def _whole_number(number: Decimal) -> int | float | str:
    if number.copy_abs() <= _MAX_EXACT_INTEGER:
        return int(number)
    # Such as 1e300, which the database too holds as a float.
    if "E" in str(number) and Decimal(str(float(number))) == number:
        return float(number)
    return f"{number.to_integral_value():f}"


def _fraction(number: Decimal) -> float | str:
    nearest = float(number)
    error = abs(Decimal(str(nearest)) - number)
    return nearest if nearest and error < _MAX_FLOAT_ERROR else f"{number:f}"
