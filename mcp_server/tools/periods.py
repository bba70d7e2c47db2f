"""The period that a dated tool's arguments name."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from typing import Any

from shared.wire import PERIOD_ARGUMENTS, CallError, ErrorCode

_YEARS = range(1900, 3000)


@dataclass(frozen=True, slots=True)
class Period:
    """Both ends are included."""

    first: date
    last: date

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1

    def to_wire(self) -> dict[str, str]:
        return {"from": self.first.isoformat(), "to": self.last.isoformat()}


def resolve_period(arguments: Mapping[str, Any], *, today: date, max_days: int) -> Period:
    target, first, last = (_read(arguments, name) for name in PERIOD_ARGUMENTS)
    if target and any(day not in (None, target) for day in (first, last)):
        raise invalid_period("Give targetDate for one day, or initialDate and finalDate, not both.")
    if last and not (first or target):
        raise invalid_period("finalDate needs initialDate. For one day, use targetDate.")
    period = Period(target or first or today, target or last or today)
    days = period.days
    if days < 1:
        raise invalid_period(
            f"initialDate is after finalDate ({period.last}). Swap or correct them."
        )
    if days > max_days:
        raise invalid_period(
            f"The period has {days} days and the limit is {max_days}. Ask in parts."
        )
    return period


def _read(arguments: Mapping[str, Any], name: str) -> date | None:
    if name not in arguments:
        return None
    if int(arguments[name][:4]) not in _YEARS:
        raise invalid_period(f"{name} is not between the years {_YEARS[0]} and {_YEARS[-1]}.")
    return date.fromisoformat(arguments[name])


def invalid_period(message: str) -> CallError:
    return CallError(ErrorCode.INVALID_PERIOD, message)
