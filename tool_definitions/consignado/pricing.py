"""A loan's arithmetic: the Price instalment, IOF and CET."""

import calendar
from dataclasses import dataclass
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

_IOF_FLAT = Decimal("0.0038")
_IOF_DAILY = Decimal("0.000082")
_YEAR_DAYS = 365
_CENT = Decimal("0.01")


@dataclass(frozen=True)
class Loan:
    net: Decimal
    """What the customer receives. The IOF is financed on top of it."""
    months: int
    monthly_rate: Decimal
    released: date

    @property
    def due_dates(self) -> list[date]:
        return [_months_after(self.released, month) for month in range(1, self.months + 1)]

    @property
    def iof(self) -> Decimal:
        """Charged on the financed amount, which includes it."""
        weighted_days = Decimal(0)
        for paid, days in enumerate(self._days):
            # The part of the principal that this instalment repays.
            repaid = self._factor / (1 + self.monthly_rate) ** (self.months - paid)
            weighted_days += repaid * min(days, _YEAR_DAYS)
        share = _IOF_FLAT + _IOF_DAILY * weighted_days
        return cents(self.net / (1 - share) - self.net)

    @property
    def instalment(self) -> Decimal:
        return cents((self.net + self.iof) * self._factor)

    @property
    def annual_cet(self) -> Decimal:
        """In percent: the rate at which the instalments are worth what the customer receives."""
        instalment = self.instalment
        days = self._days
        # A bisection, for the daily discount factor.
        low = Decimal("0.98")
        high = Decimal(1)
        for _ in range(40):
            discount = (low + high) / 2
            worth = instalment * sum(discount**day for day in days)
            if worth > self.net:
                high = discount
            else:
                low = discount
        return cents((low**-_YEAR_DAYS - 1) * 100)

    @property
    def _factor(self) -> Decimal:
        return self.monthly_rate / (1 - (1 + self.monthly_rate) ** -self.months)

    @property
    def _days(self) -> list[int]:
        return [(due - self.released).days for due in self.due_dates]


def cents(amount: Decimal) -> Decimal:
    return amount.quantize(_CENT, ROUND_HALF_UP)


def _months_after(day: date, months: int) -> date:
    year, month_index = divmod(day.year * 12 + day.month - 1 + months, 12)
    month = month_index + 1
    _, last_day = calendar.monthrange(year, month)
    return date(year, month, min(day.day, last_day))
