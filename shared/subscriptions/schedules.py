"""When a schedule falls due, and how to say it.

A time that a clock change skips falls due as much later as the clock jumped. One that it repeats
falls due the first time.
"""

from calendar import monthrange
from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta
from itertools import pairwise

from shared.subscriptions.calendars import Calendar
from shared.subscriptions.wire import LAST, WEEKDAYS, Schedule
from shared.text.formats import WEEKDAY_NAMES
from shared.text.words import listed

_DAY = timedelta(days=1)
# Holidays can leave a schedule with no day at all.
_HORIZON = timedelta(days=800)
_SHORTEST_MONTH = 28
_FEWEST_WORKING_DAYS = 18
_SATURDAY = 5


def next_due(schedule: Schedule, calendar: Calendar, *, after: datetime) -> datetime | None:
    moments = _due_between(schedule, calendar, after, after + _HORIZON)
    return next(moments, None)


def latest_due(
    schedule: Schedule, calendar: Calendar, *, after: datetime, until: datetime
) -> datetime | None:
    moments = _due_between(schedule, calendar, max(after, until - _HORIZON), until)
    return max(moments, default=None)


def shortest_gap(schedule: Schedule) -> timedelta:
    """Between two of its times on the clock, from one day to the next too."""
    times = [datetime.combine(date.min, each) for each in _times(schedule)]
    return min(later - earlier for earlier, later in pairwise([*times, times[0] + _DAY]))


def describe_schedule(schedule: Schedule) -> str:
    times = listed([f"{each:%H:%M}" for each in _times(schedule)])
    return f"{_describe_days(schedule)}, às {times}"


def _times(schedule: Schedule) -> list[time]:
    return sorted({time.fromisoformat(text) for text in schedule.times})


def _due_between(
    schedule: Schedule, calendar: Calendar, after: datetime, until: datetime
) -> Iterator[datetime]:
    """In order, and in UTC: within one zone, Python compares times by the clock."""
    times = _times(schedule)
    # A skipped time of the day before may have been pushed past midnight.
    day = after.astimezone(calendar.zone).date() - _DAY
    last_day = until.astimezone(calendar.zone).date() + _DAY
    while day <= last_day:
        if _falls_on(schedule, calendar, day):
            moments = {datetime.combine(day, each, calendar.zone).astimezone(UTC) for each in times}
            yield from (moment for moment in sorted(moments) if after < moment <= until)
        day += _DAY


def _falls_on(schedule: Schedule, calendar: Calendar, day: date) -> bool:
    if schedule.day_of_month:
        _, length = monthrange(day.year, day.month)
        days = [day.replace(day=number) for number in range(1, length + 1)]
        if schedule.working_days:
            days = list(filter(calendar.is_working_day, days))
        if schedule.day_of_month != LAST:
            days = days[: schedule.day_of_month]
        return days[-1:] == [day]
    if schedule.weekdays:
        is_skipped = schedule.working_days and calendar.is_holiday(day)
        return WEEKDAYS[day.weekday()] in schedule.weekdays and not is_skipped
    return not schedule.working_days or calendar.is_working_day(day)


def _describe_days(schedule: Schedule) -> str:
    if schedule.day_of_month:
        return _describe_day_of_month(schedule.day_of_month, schedule.working_days)
    numbers = sorted({WEEKDAYS.index(name) for name in schedule.weekdays})
    if not numbers:
        return "nos dias úteis" if schedule.working_days else "todo dia"
    names = [WEEKDAY_NAMES[number] for number in numbers]
    if len(numbers) == len(WEEKDAYS):
        days = "todo dia"
    elif len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        days = f"de {names[0]} a {names[-1]}"
    else:
        days = f"{'toda' if numbers[0] < _SATURDAY else 'todo'} {listed(names)}"
    return f"{days}, menos em feriados" if schedule.working_days else days


def _describe_day_of_month(number: int, counts_working_days: bool) -> str:
    if number == LAST:
        return "no último dia útil do mês" if counts_working_days else "no último dia do mês"
    if counts_working_days:
        day = f"no {number}º dia útil do mês"
        may_lack_it = number > _FEWEST_WORKING_DAYS
    else:
        day = f"todo dia {number} do mês"
        may_lack_it = number > _SHORTEST_MONTH
    return f"{day} (ou no último, se o mês não o tiver)" if may_lack_it else day
