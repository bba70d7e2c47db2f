from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from pydantic import ValidationError

from shared.subscriptions.calendars import Calendar
from shared.subscriptions.periods import days_of, describe_period, with_dates
from shared.subscriptions.schedules import describe_schedule, next_due
from shared.subscriptions.wire import RelativePeriod, Schedule
from shared.tenants.tenant import Subscriptions

SAO_PAULO = Calendar(ZoneInfo("America/Sao_Paulo"), frozenset({"01-25", "2027-02-09"}))


def schedule(times="08:00", **days):
    return Schedule.model_validate({"times": times.split(), **days})


def next_times(plan, after, count, pattern="%d/%m", calendar=SAO_PAULO):
    moment = datetime.fromisoformat(after).replace(tzinfo=calendar.zone)
    times = []
    for _ in range(count):
        moment = next_due(plan, calendar, after=moment)
        times.append(moment.astimezone(calendar.zone).strftime(pattern))
    return " ".join(times)


@pytest.mark.parametrize(
    ("days", "after", "expected", "words"),
    [
        ({}, "2026-12-31 08:00", "01/01 02/01", "todo dia"),
        ({"workingDays": True}, "2026-12-30 09:00", "31/12 04/01", "nos dias úteis"),
        ({"workingDays": True}, "2027-01-22 09:00", "26/01 27/01", "nos dias úteis"),
        ({"workingDays": True}, "2027-02-05 09:00", "08/02 10/02", "nos dias úteis"),
        ({"workingDays": True}, "2027-03-24 09:00", "25/03 29/03", "nos dias úteis"),
        ({"weekdays": ["thu", "mon"]}, "2027-01-20", "21/01 25/01", "toda segunda e quinta"),
        ({"weekdays": ["sat"]}, "2027-04-25", "01/05 08/05", "todo sábado"),
        (
            {"weekdays": "mon tue wed thu fri sat".split(), "workingDays": True},
            "2027-04-29 09:00",
            "30/04 03/05",
            "de segunda a sábado, menos em feriados",
        ),
        ({"dayOfMonth": 5}, "2027-01-06", "05/02 05/03", "todo dia 5 do mês"),
        (
            {"dayOfMonth": 31},
            "2027-02-01",
            "28/02 31/03",
            "todo dia 31 do mês (ou no último, se o mês não o tiver)",
        ),
        ({"dayOfMonth": -1}, "2028-02-01", "29/02 31/03", "no último dia do mês"),
        (
            {"dayOfMonth": -1, "workingDays": True},
            "2027-01-01",
            "29/01 26/02",
            "no último dia útil do mês",
        ),
        (
            {"dayOfMonth": 5, "workingDays": True},
            "2027-01-01",
            "08/01 05/02",
            "no 5º dia útil do mês",
        ),
    ],
)
def test_schedule_falls_on_the_days_that_it_says(days, after, expected, words):
    assert next_times(schedule(**days), after, 2) == expected
    assert describe_schedule(schedule(**days)) == f"{words}, às 08:00"


def test_times_go_in_order_at_any_minute():
    plan = schedule("18:45 07:03")
    assert next_times(plan, "2027-01-01 07:03", 2, "%d %H:%M") == "01 18:45 02 07:03"
    assert describe_schedule(plan) == "todo dia, às 07:03 e 18:45"


def test_time_that_the_clock_skips_goes_once_after_the_jump():
    assert next_times(schedule("00:30"), "2018-11-03 01:00", 2, "%d %H:%M") == "04 01:30 05 00:30"


def test_time_that_the_clock_repeats_goes_once():
    times = next_times(schedule("23:30"), "2018-02-17", 2, "%d %H:%M%z")
    assert times == "17 23:30-0200 18 23:30-0300"


@pytest.mark.parametrize(
    ("period", "days", "words"),
    [
        ({"unit": "dia"}, "01/03 01/03", "de hoje"),
        ({"unit": "dia", "offset": -1}, "28/02 28/02", "de ontem"),
        ({"unit": "dia", "offset": 1}, "02/03 02/03", "de amanhã"),
        ({"unit": "dia", "count": 7}, "23/02 01/03", "dos últimos 7 dias, até hoje"),
        ({"unit": "dia", "offset": -1, "count": 7}, "22/02 28/02", "dos últimos 7 dias, até ontem"),
        ({"unit": "dia", "offset": 7, "count": 7}, "02/03 08/03", "dos próximos 7 dias"),
        ({"unit": "dia_util", "offset": -1}, "26/02 26/02", "do dia útil anterior"),
        ({"unit": "semana", "offset": -1}, "22/02 28/02", "da semana passada"),
        ({"unit": "quinzena", "offset": -1}, "16/02 28/02", "da quinzena passada"),
        ({"unit": "mes"}, "01/03 01/03", "do mês atual"),
        ({"unit": "mes", "untilYesterday": True}, "01/02 28/02", "do mês atual, até ontem"),
        (
            {"unit": "mes", "offset": -1, "count": 3},
            "01/12 28/02",
            "de 3 meses, até o fim do mês passado",
        ),
        ({"unit": "trimestre", "offset": -1}, "01/10 31/12", "do trimestre passado"),
        ({"unit": "ano"}, "01/01 01/03", "do ano atual"),
    ],
)
def test_period_on_monday_the_first_of_march(period, days, words):
    period = RelativePeriod.model_validate(period)
    first, last = days_of(period, SAO_PAULO, date(2027, 3, 1))
    assert (f"{first:%d/%m} {last:%d/%m}", describe_period(period)) == (days, words)


def test_comparison_is_given_the_whole_month_so_that_it_goes_back_a_month():
    dated = with_dates(
        {"compare": "previous"}, RelativePeriod(unit="mes"), SAO_PAULO, date(2027, 3, 1)
    )
    assert (dated["initialDate"], dated["finalDate"]) == ("2027-03-01", "2027-03-31")


def test_holidays_are_read_as_people_write_them():
    written = [date(2027, 2, 9), "2027-02-10", "9/7/2027", "25/01", "29/02", " 01-25 "]
    assert Subscriptions(holidays=written).holidays == (
        *("2027-02-09", "2027-02-10", "2027-07-09"),
        *("01-25", "02-29", "01-25"),
    )


@pytest.mark.parametrize("written", ["30/02", "25/13", "natal", "25", "09/02/27", "09-02-2027"])
def test_holiday_that_is_no_date_is_refused(written):
    with pytest.raises(ValidationError, match="must be a date"):
        Subscriptions(holidays=[written])
