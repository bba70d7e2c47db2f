"""The few types that a table holds, whichever driver read it.

They are those of the edge's wire, so that a value is the same directly and through an agent.
"""

import json
from array import array
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from decimal import Decimal

from shared.text.words import clean

Cell = bool | int | Decimal | str | date | datetime | None

MAX_NUMBER_LENGTH = 200
"""Of a decimal on the wire. A longer one is text."""


def to_cell(value: object) -> Cell:
    """Text loses the padding of CHAR, and empty text is null as it is in Oracle.

    What has no known spelling is null, and so are NaN and the infinities.
    """
    match value:
        case str():
            return clean(value).rstrip() or None
        case int() | date():
            return value
        case Decimal():
            return _number(value)
        case float():
            return _number(Decimal(str(value)))
        case bytes():
            return value.hex().upper() or None
        case timedelta():
            return interval_text(duration=value)
        case Mapping() | list() | array():
            return json_text(value)
    return None


def json_text(value: object) -> str:
    """Unlike `json.dumps`, it keeps every digit of a decimal."""
    if isinstance(value, Mapping):
        members = [f"{json_text(str(key))}: {json_text(item)}" for key, item in value.items()]
        return "{" + ", ".join(members) + "}"
    if isinstance(value, list | array):
        return "[" + ", ".join(map(json_text, value)) + "]"
    cell = value if isinstance(value, str) else to_cell(value)
    if isinstance(cell, Decimal):
        return str(cell)
    if isinstance(cell, date):
        return json.dumps(cell.isoformat())
    return json.dumps(cell, ensure_ascii=False)


def interval_text(*, months: int = 0, duration: timedelta = timedelta()) -> str:
    """As PostgreSQL writes it: `1 year 2 mons`, `3 days 04:05:06.5`, `-02:00:00`."""
    sign = "-" if months < 0 or duration < timedelta() else ""
    years, months = divmod(abs(months), 12)
    duration = abs(duration)
    parts = []
    for count, unit in [(years, "year"), (months, "mon"), (duration.days, "day")]:
        if count:
            plural = "" if count == 1 and not sign else "s"
            parts.append(f"{sign}{count} {unit}{plural}")
    if duration.seconds or duration.microseconds or not parts:
        clock = (datetime.min + duration % timedelta(days=1)).time().isoformat()
        parts.append(sign + (clock.rstrip("0") if duration.microseconds else clock))
    return " ".join(parts)


def _number(number: Decimal) -> Decimal | str | None:
    if not number.is_finite():
        return None
    text = str(number)
    return number if len(text) <= MAX_NUMBER_LENGTH else text
