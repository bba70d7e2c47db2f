"""From the dates that a message means today to a period that moves with each run.

The words are read as if on several other days, and the period is the one that gives the same dates
on all of them. So whatever the rules can read, such as "do mês até ontem", needs no second grammar.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import count, product
from typing import Any, NamedTuple, get_args

from channel_bridge.assistant.rules.readings import without_period
from shared.calendar_units import Span
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.periods import days_of
from shared.subscriptions.wire import MOST_UNITS, PeriodUnit, RelativePeriod
from shared.wire import PERIOD_ARGUMENTS

Arguments = Mapping[str, Any]

# Days ahead that differ in weekday, in the half of the month, and in every longer unit.
_OTHER_DAYS = (1, 19, 53, 132, 241, 408)
_WELL_AFTER = 40
_SPREAD_OF_MONTHS = 3
_LATEST_TO_BE_RELATIVE = -2
# Working days come last, since a plain day that fits is the likelier meaning.
_UNITS: Sequence[PeriodUnit] = sorted(get_args(PeriodUnit), key=lambda unit: unit == "dia_util")
_MOVING_COMPARISONS = (None, "previous", "year")


class UnrepeatableError(Exception):
    """No period means on other days what these words would."""


class Undated(NamedTuple):
    arguments: dict[str, Any]
    """With dates only if they are the same for ever."""
    period: RelativePeriod | None


@dataclass(frozen=True)
class PeriodFinder:
    calendar: Calendar
    today: date

    def of_words(
        self,
        arguments: Arguments,
        read_on: Callable[[date], Arguments | None],
        runs_on: Callable[[date], bool],
    ) -> Undated:
        """`read_on` gives the arguments that the same words would have on another day."""
        if _days_in(arguments) is None:
            return Undated(dict(arguments), None)
        ahead = [self.today + timedelta(days) for days in _OTHER_DAYS]
        # "sexta" is no fixed number of days ago, but it is on every Monday.
        run_days = [next(filter(runs_on, _from(day))) for day in ahead]
        for days in ([self.today, *ahead], run_days):
            undated = self._fitting({day: read_on(day) or {} for day in days}, arguments)
            if undated:
                return undated
        later = read_on(self.today + timedelta(_WELL_AFTER)) or {}
        if _days_in(later) == _days_in(arguments):
            return Undated(dict(arguments), None)
        return self._as_last_days(arguments, {day: read_on(day) or {} for day in ahead})

    def of_dates(self, arguments: Arguments) -> Undated:
        """For a call whose words are gone. Dates that are well past stay as they are."""
        if _days_in(arguments) is None:
            return Undated(dict(arguments), None)
        if arguments.get("compare") not in _MOVING_COMPARISONS:
            raise UnrepeatableError
        recent = [
            period
            for period in self._periods_giving(arguments, self.today)
            if period.offset >= _LATEST_TO_BE_RELATIVE
        ]
        if not recent:
            return Undated(dict(arguments), None)
        return Undated(without_period(arguments), min(recent, key=lambda one: one.count > 1))

    def _as_last_days(self, arguments: Arguments, seen: Mapping[date, Arguments]) -> Undated:
        """ "os últimos 6 meses" end today and vary in length only as months do."""
        lengths = [_days_until(day, each) for day, each in {self.today: arguments, **seen}.items()]
        is_steady = min(lengths) > 0 and max(lengths) - min(lengths) <= _SPREAD_OF_MONTHS
        if not is_steady or lengths[0] > MOST_UNITS or "compare" in arguments:
            raise UnrepeatableError
        return Undated(without_period(arguments), RelativePeriod(unit="dia", count=lengths[0]))

    def _fitting(self, seen: Mapping[date, Arguments], arguments: Arguments) -> Undated | None:
        (day, first), *others = seen.items()
        if any(each.get("compare") != first.get("compare") for _, each in others):
            return None
        for period in self._periods_giving(first, day):
            if all(self._gives(period, each, other) for other, each in others):
                compared = {"compare": first["compare"]} if "compare" in first else {}
                return Undated(without_period(arguments) | compared, period)
        return None

    def _periods_giving(self, arguments: Arguments, day: date) -> Iterator[RelativePeriod]:
        """The plainest first."""
        wanted = _days_in(arguments)
        if wanted is None:
            return
        for until_yesterday, unit in product((False, True), _UNITS):
            latest = RelativePeriod(unit=unit, untilYesterday=until_yesterday)
            period = self._stretched(latest, wanted, day)
            if self._gives(period, arguments, day):
                yield period

    def _stretched(self, period: RelativePeriod, wanted: Span, day: date) -> RelativePeriod:
        """From the unit that has the first of the days to the one that has the last."""

        def offset_of(target: date) -> int:
            def has_begun(back: int) -> bool:
                earlier = period.model_copy(update={"offset": -back})
                return days_of(earlier, self.calendar, day).first <= target

            # No unit is shorter than a day.
            furthest = min((day - target).days, MOST_UNITS - 1)
            return -bisect_left(range(furthest), True, key=has_begun)

        first = offset_of(wanted.first)
        last = offset_of(wanted.last)
        return period.model_copy(update={"offset": last, "count": last - first + 1})

    def _gives(self, period: RelativePeriod, arguments: Arguments, day: date) -> bool:
        wanted = _days_in(arguments)
        given = days_of(period, self.calendar, day)
        return wanted is not None and given == Span(wanted.first, min(wanted.last, day))


def _days_in(arguments: Arguments) -> Span | None:
    day, first, last = (arguments.get(name) for name in PERIOD_ARGUMENTS)
    if not (day or first):
        return None
    end = day or last
    return Span(date.fromisoformat(str(day or first)), date.fromisoformat(end) if end else date.max)


def _days_until(day: date, arguments: Arguments) -> int:
    """Zero unless they end on `day`."""
    days = _days_in(arguments)
    return (day - days.first).days + 1 if days and days.last == day else 0


def _from(day: date) -> Iterator[date]:
    return (day + timedelta(days) for days in count())
