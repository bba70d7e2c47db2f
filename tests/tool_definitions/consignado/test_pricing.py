from datetime import date
from decimal import Decimal

import pytest

from tool_definitions.consignado.pricing import Loan
from tool_definitions.consignado.sandbox import CUSTOMERS, offers_for


@pytest.mark.parametrize(
    ("net", "months", "iof", "instalment", "cet"),
    [
        (5000, 24, "143.14", "265.80", "27.53"),
        (4500, 36, "140.28", "176.26", "26.65"),
        (5000, 84, "169.68", "119.83", "25.41"),
    ],
)
def test_loan_matches_the_reference_figures(net, months, iof, instalment, cet):
    loan = Loan(Decimal(net), months, Decimal("0.018"), date(2026, 12, 25))
    assert (loan.iof, loan.instalment, loan.annual_cet) == tuple(
        map(Decimal, (iof, instalment, cet))
    )


def test_instalment_due_on_the_31st_falls_on_a_short_months_last_day():
    loan = Loan(Decimal(1000), 3, Decimal("0.018"), date(2027, 12, 31))
    assert loan.due_dates == [date(2028, 1, 31), date(2028, 2, 29), date(2028, 3, 31)]


@pytest.mark.parametrize("amount", [1, 99.99, 111.11, 5000, 10_673, 99_000_000])
def test_no_offer_exceeds_the_margin_or_the_request(amount):
    for customer in CUSTOMERS[:3]:
        offers = offers_for(customer, amount, date(2026, 12, 25))
        assert bool(offers) == (amount >= 100)
        for offer in offers:
            assert offer["installmentAmount"] <= customer.margin
            assert offer["approvedAmount"] <= amount
