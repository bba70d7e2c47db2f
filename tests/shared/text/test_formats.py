"""A chat and a page write a value alike."""

from datetime import date

import pytest

from shared.pages.formats import in_unit
from shared.text.formats import format_limit, format_short_weekday, format_value, format_weekday


@pytest.mark.parametrize(
    ("value", "unit", "written"),
    [
        (15300.5, "BRL", "R$ 15.300,50"),
        (-5, "BRL", "-R$ 5,00"),
        (1.8, "%", "1,80%"),
        (1039.5, "un", "1.039,5 un"),
        (1200, "count", "1.200"),
        (1200.0, None, "1.200"),
        (True, None, "sim"),
        ("2026-03-05", "date", "05/03/2026"),
        ("2026-13-45", "date", "2026-13-45"),
    ],
)
def test_page_differs_from_the_chat_only_by_its_no_break_spaces(value, unit, written):
    assert format_value(value, unit) == written
    assert in_unit(value, unit) == written.replace(" ", "\u00a0")


def test_unknown_is_words_in_a_chat_and_a_dash_on_a_page():
    assert format_value(None, "BRL") == "não informado"
    assert in_unit(None, "BRL") == "—"


def test_limit_keeps_the_decimals_that_a_figure_would_lose():
    assert format_limit(0.125, "BRL") == "R$ 0,125"
    assert format_limit(1500, "BRL") == "R$ 1.500,00"


def test_only_working_weekdays_end_in_feira():
    assert format_weekday(date(2027, 1, 1)) == "sexta-feira"
    assert format_weekday(date(2027, 1, 2)) == "sábado"
    assert format_short_weekday(date(2027, 1, 2)) == "sáb"
