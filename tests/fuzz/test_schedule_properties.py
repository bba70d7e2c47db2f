"""Schedules beside a clock that is read minute by minute, and periods beside the chat's own."""

from datetime import UTC, date, datetime, timedelta
from itertools import pairwise
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from shared.calendar_units import Unit, unit_from
from shared.subscriptions.calendars import Calendar
from shared.subscriptions.periods import days_of, describe_period
from shared.subscriptions.schedules import describe_schedule, latest_due, next_due
from shared.subscriptions.wire import WEEKDAYS, RelativePeriod, Schedule
from tests.support.mutations import mutate

DAY = timedelta(days=1)
MINUTE = timedelta(minutes=1)
# Jumps at midnight and in the night, of an hour, half an hour and a whole day.
CLOCK_CHANGES = [
    ("America/Sao_Paulo", "2018-02-18"),
    ("America/Sao_Paulo", "2018-11-04"),
    ("America/New_York", "2027-03-14"),
    ("America/New_York", "2027-11-07"),
    ("Australia/Lord_Howe", "2027-04-04"),
    ("Australia/Lord_Howe", "2027-10-03"),
    ("Pacific/Apia", "2011-12-30"),
    ("America/Manaus", "2028-02-29"),
]


def some_times(chance):
    hours = chance.choices([0, 1, 2, 3, 23, chance.randrange(24)], k=chance.randint(1, 3))
    return [f"{hour:02}:{chance.choice([0, 30, chance.randrange(60)]):02}" for hour in hours]


def some_schedule(chance):
    days = chance.choice(
        [
            {},
            {"weekdays": chance.sample(WEEKDAYS, chance.randint(1, 7))},
            {"dayOfMonth": chance.choice([-1, 1, 5, 23])},
        ]
    )
    return {"times": some_times(chance), "workingDays": chance.random() < 0.5, **days}


def all_due(schedule, calendar, start, end):
    moments = []
    while (moment := next_due(schedule, calendar, after=(moments or [start])[-1])) <= end:
        moments.append(moment)
    return moments


def test_each_time_falls_due_once_when_the_clock_first_shows_it(chances):
    for chance in chances(16):
        name, day = chance.choice(CLOCK_CHANGES)
        zone = ZoneInfo(name)
        schedule = Schedule(times=some_times(chance))
        start = datetime.fromisoformat(day).replace(tzinfo=UTC) - 2 * DAY
        expected = set()
        highest = start.astimezone(zone).replace(tzinfo=None)
        for step in range(1, 5 * 24 * 60):
            moment = start + step * MINUTE
            shown = moment.astimezone(zone).replace(tzinfo=None)
            # What a jump skipped is read off a clock that had not jumped.
            late = 0
            while highest < shown:
                highest += MINUTE
                if highest.isoformat()[11:16] in schedule.times:
                    expected.add(moment if highest == shown else moment + late * MINUTE)
                late += 1
        end = start + 4 * DAY
        due = all_due(schedule, Calendar(zone), start, end)
        assert due == sorted(moment for moment in expected if moment <= end)


def test_days_are_those_that_the_schedule_names_and_the_latest_is_the_last(chances):
    for chance in chances(60):
        first = date(chance.randint(2026, 2040), chance.randint(1, 12), 1)
        month = [first + DAY * n for n in range(31) if (first + DAY * n).month == first.month]
        own = frozenset(f"{day:%m-%d}" for day in chance.sample(month, 2))
        calendar = Calendar(ZoneInfo("America/Sao_Paulo"), own)
        schedule = Schedule.model_validate(some_schedule(chance))
        start = datetime(first.year, first.month, 1, tzinfo=calendar.zone) - MINUTE
        end = start + DAY * len(month)
        due = all_due(schedule, calendar, start, end)

        allowed = [day for day in month if not (schedule.working_days and calendar.is_holiday(day))]
        if schedule.weekdays:
            allowed = [day for day in allowed if f"{day:%a}".lower() in schedule.weekdays]
        elif schedule.working_days:
            allowed = [day for day in allowed if day.isoweekday() <= 5]
        if schedule.day_of_month:
            place = min(schedule.day_of_month, len(allowed))
            allowed = [allowed[-1 if place < 0 else place - 1]]
        assert [f"{moment.astimezone(calendar.zone):%F %R}" for moment in due] == [
            f"{day} {time}" for day in allowed for time in sorted(set(schedule.times))
        ]
        assert latest_due(schedule, calendar, after=start, until=end) == max(due, default=None)
        for earlier, later in pairwise(due[:3]):
            assert latest_due(schedule, calendar, after=earlier, until=later - MINUTE) is None


def test_any_schedule_that_is_taken_can_be_kept_and_said(chances):
    calendar = Calendar(ZoneInfo("America/Sao_Paulo"))
    now = datetime(2027, 1, 1, tzinfo=UTC)
    for chance in chances(200):
        try:
            schedule = Schedule.model_validate(mutate(some_schedule(chance), chance))
        except ValidationError:
            continue
        assert now < next_due(schedule, calendar, after=now) < now + 40 * DAY
        assert all(time in describe_schedule(schedule) for time in schedule.times)


def test_relative_period_means_what_the_chat_means_by_it(chances):
    calendar = Calendar(ZoneInfo("America/Sao_Paulo"))
    for chance in chances(300):
        unit = chance.choice(list(Unit))
        today = date(2026, 1, 1) + DAY * chance.randrange(2000)
        period = RelativePeriod(unit=unit, offset=chance.randint(-4, 3), count=chance.randint(1, 4))
        assert days_of(period, calendar, today, whole=True) == (
            unit_from(today, unit, period.offset - period.count + 1).whole.first,
            unit_from(today, unit, period.offset).whole.last,
        )
        assert describe_period(period).startswith("d")
