"""A tenant's clock and working days."""

from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Self
from zoneinfo import ZoneInfo

from shared.tenants.tenant import Tenant

_SATURDAY = 5


@dataclass(frozen=True)
class Calendar:
    zone: ZoneInfo
    own_holidays: frozenset[str] = frozenset()
    """Each is `YYYY-MM-DD`, or `MM-DD` for every year."""

    @classmethod
    def of(cls, tenant: Tenant) -> Self:
        return cls(tenant.zone, frozenset(tenant.subscriptions.holidays))

    def is_holiday(self, day: date) -> bool:
        is_own = not self.own_holidays.isdisjoint([day.isoformat(), f"{day:%m-%d}"])
        return is_own or day in _national_holidays(day.year)

    def is_working_day(self, day: date) -> bool:
        return day.weekday() < _SATURDAY and not self.is_holiday(day)


@cache
def _national_holidays(year: int) -> frozenset[date]:
    """Carnival and Corpus Christi are not among them: each city and company decides."""
    # Imported here, so that a process which counts no working days does not hold every country.
    import holidays

    return frozenset(holidays.country_holidays("BR", years=year))
