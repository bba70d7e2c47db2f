"""Numbers and times as a Brazilian reads them: the templates' filters."""

import json
import re
from datetime import datetime
from decimal import Decimal
from zoneinfo import ZoneInfo

from shared.text.formats import MONEY

DEFAULT_ZONE = ZoneInfo("America/Sao_Paulo")
"""For times that belong to no one tenant."""

_UNKNOWN = "—"
_SWAP_SEPARATORS = str.maketrans(",.", ".,")
_ISO_MOMENT = re.compile(r"\A(\d{4})-(\d\d)-(\d\d)(?:T(\d\d:\d\d)[\d:.+Z-]*)?\Z")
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


def moment(at: datetime | None, zone: ZoneInfo | None, pattern: str = "%d/%m/%Y %H:%M") -> str:
    return _UNKNOWN if at is None else at.astimezone(zone or DEFAULT_ZONE).strftime(pattern)


def phone(user_id: str | None) -> str:
    """A Brazilian number with its punctuation; any other id as it is."""
    parts = _BRAZILIAN_PHONE.fullmatch(user_id or "")
    return parts.expand(r"+55 \1 \2-\3") if parts else user_id or _UNKNOWN


def as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2)


def in_unit(value: object, unit: str | None) -> str:
    """A field of a tool's result."""
    if isinstance(value, bool):
        return "sim" if value else "não"
    if isinstance(value, int | float):
        if unit == MONEY:
            return money(value)
        figure = number(value, 6).rstrip("0").rstrip(",")
        return figure if unit in (None, "count") else f"{figure}\u00a0{unit}"
    return _UNKNOWN if value is None else _ISO_MOMENT.sub(_day_first, str(value))


def _day_first(moment: re.Match[str]) -> str:
    return moment.expand(r"\3/\2/\1 \4").strip()


FILTERS = {f.__name__: f for f in (number, money, duration, moment, phone, as_json, in_unit)}
