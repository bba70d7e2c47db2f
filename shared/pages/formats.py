"""Numbers and times as a Brazilian reads them: the templates' filters."""

import re
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

_UNKNOWN = "—"
_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_BRAZILIAN_PHONE = re.compile(r"55([0-9]{2})([0-9]{4,5})([0-9]{4})")


def number(value: float | Decimal | None, places: int = 0) -> str:
    return _UNKNOWN if value is None else f"{value:,.{places}f}".translate(_SWAP_SEPARATORS)


def money(value: float | Decimal | None, places: int = 2) -> str:
    return _UNKNOWN if value is None else f"R$\u00a0{number(value, places)}"


def duration(milliseconds: float | None) -> str:
    if milliseconds is None:
        return _UNKNOWN
    if milliseconds < 1000:
        return f"{number(milliseconds)}\u00a0ms"
    return f"{number(milliseconds / 1000, 1)}\u00a0s"


def moment(at: datetime | None, zone: ZoneInfo, pattern: str = "%d/%m/%Y %H:%M") -> str:
    return _UNKNOWN if at is None else at.astimezone(zone).strftime(pattern)


def phone(user_id: str | None) -> str:
    """A Brazilian number with its punctuation; any other id as it is."""
    parts = _BRAZILIAN_PHONE.fullmatch(user_id or "")
    return parts.expand(r"+55 \1 \2-\3") if parts else user_id or _UNKNOWN


FILTERS = {each.__name__: each for each in (number, money, duration, moment, phone)}
