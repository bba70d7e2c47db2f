from datetime import date

import pytest

from mcp_server.kinds.dataset.buckets import cut_into_buckets
from mcp_server.kinds.dataset.periods import settle_periods
from mcp_server.tools.periods import Period

# A Saturday.
TODAY = date(2026, 12, 26)


def period(text):
    first, _, last = text.partition("/")
    return Period(date.fromisoformat(first), date.fromisoformat(last or first))


@pytest.mark.parametrize(
    ("asked", "compare", "current", "other"),
    [
        ("2026-12-01/2026-12-31", "previous", "2026-12-01/2026-12-26", "2026-11-01/2026-11-26"),
        ("2026-12-01/2026-12-26", "previous", None, "2026-11-01/2026-11-26"),
        ("2026-12-01/2026-12-26", "2026-10-01/2026-10-31", None, "2026-10-01/2026-10-26"),
        ("2026-12-01/2026-12-26", "year", None, "2025-12-01/2025-12-26"),
        ("2026-11-01/2026-11-30", "previous", None, "2026-10-01/2026-10-31"),
        ("2026-11-01/2026-11-30", "2026-10-01/2026-10-31", None, "2026-10-01/2026-10-31"),
        ("2026-03-01/2026-03-31", "previous", None, "2026-02-01/2026-02-28"),
        ("2026-03-01/2026-03-30", "previous", None, "2026-02-01/2026-02-28"),
        ("2025-02-01/2025-02-28", "year", None, "2024-02-01/2024-02-29"),
        ("2024-02-29", "year", None, "2023-02-28"),
        ("2026-12-21/2026-12-27", "previous", "2026-12-21/2026-12-26", "2026-12-14/2026-12-19"),
        ("2026-12-21/2026-12-26", "previous", None, "2026-12-14/2026-12-19"),
        ("2026-12-21/2026-12-26", "2026-12-07/2026-12-13", None, "2026-12-07/2026-12-12"),
        ("2026-06-01/2026-06-07", "previous", None, "2026-05-25/2026-05-31"),
        ("2026-10-01/2026-12-26", "previous", None, "2026-07-01/2026-09-26"),
        ("2026-01-01/2026-12-31", "previous", "2026-01-01/2026-12-26", "2025-01-01/2025-12-26"),
        ("2026-12-01", "previous", None, "2026-11-30"),
        ("2026-11-05/2026-11-14", "previous", None, "2026-10-26/2026-11-04"),
        ("2026-12-26", "2026-12-19", None, "2026-12-19"),
    ],
)
def test_period_is_compared_with_its_like(asked, compare, current, other):
    days = period(asked).to_wire()
    arguments = {"initialDate": days["from"], "finalDate": days["to"], "compare": compare}
    periods = settle_periods(arguments, "today", today=TODAY, max_days=731)
    assert periods == (period(current or asked), period(other))


def test_default_month_on_its_first_day_is_compared_with_the_last_months_first():
    today = date(2026, 12, 1)
    periods = settle_periods({"compare": "previous"}, "month", today=today, max_days=731)
    assert periods == (period("2026-12-01"), period("2026-11-01"))


def test_quarters_are_matched_with_those_of_the_other_period():
    days = period("2026-02-01/2026-12-26")
    buckets = cut_into_buckets(
        days, "trimestre", other=period("2024-02-01/2024-12-26"), today=TODAY
    )
    assert [(each.name, each.is_partial, each.other_days) for each in buckets] == [
        ("2026-T1", True, period("2024-02-01/2024-03-31")),
        ("2026-T2", False, period("2024-04-01/2024-06-30")),
        ("2026-T3", False, period("2024-07-01/2024-09-30")),
        ("2026-T4", True, period("2024-10-01/2024-12-26")),
    ]
