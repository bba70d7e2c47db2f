"""The templates' filters: `shared.text.formats`, with a dash for unknown and no-break spaces."""

import json
import re
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from shared.phones import format_phone
from shared.text import formats

DEFAULT_ZONE = ZoneInfo("America/Sao_Paulo")
"""For times that belong to no one tenant."""

_UNKNOWN = "—"
_ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_ISO_MOMENT = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d[\d:.+Z-]*")


def number(value: float | Decimal | None, places: int = 0) -> str:
    return _UNKNOWN if value is None else formats.format_number(value, places=places)


def money(value: float | Decimal | None, places: int = 2) -> str:
    return _UNKNOWN if value is None else _unbroken(formats.format_money(value, places=places))


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return _UNKNOWN
    if milliseconds < 1000:
        return _unbroken(f"{number(milliseconds)} ms")
    return _unbroken(f"{number(milliseconds / 1000, 1)} s")


def moment(
    at: datetime | None, zone: ZoneInfo | None, pattern: str = formats.DAY_AND_TIME_IN_A_TABLE
) -> str:
    if at is None:
        return _UNKNOWN
    return formats.format_moment(at.astimezone(zone or DEFAULT_ZONE), pattern)


def phone(user_id: str | None) -> str:
    """A Brazilian number with its punctuation; any other id as it is."""
    return format_phone(user_id) if user_id else _UNKNOWN


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def in_unit(value: object, unit: str | None, decimals: int | None = None) -> str:
    """A field of a tool's result."""
    if value is None:
        return _UNKNOWN
    if isinstance(value, int | float):
        return _unbroken(formats.format_value(value, unit, decimals=decimals))
    text = str(value)
    # What only looks like a date, such as a code, is shown as it is.
    with suppress(ValueError):
        if _ISO_DAY.fullmatch(text):
            return formats.format_date(date.fromisoformat(text))
        if _ISO_MOMENT.fullmatch(text):
            at = datetime.fromisoformat(text)
            return formats.format_moment(at, formats.DAY_AND_TIME_IN_A_TABLE)
    return text


def _unbroken(text: str) -> str:
    return text.replace(" ", "\u00a0")


FILTERS = {f.__name__: f for f in (number, money, duration, moment, phone, as_json, in_unit)}
