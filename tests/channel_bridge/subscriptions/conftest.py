from datetime import timedelta

import pytest

from tests.support.subscriptions import opted_in, subscriber
from tests.support.warehouse import local_now, order, stock


@pytest.fixture
async def company(world, warehouse):
    # The same on several days, so that "yesterday" is right for a due time before midnight too.
    days = [local_now().replace(hour=12) - timedelta(days=back) for back in (1, 2)]
    await warehouse.load(
        stock_daily_summary=[stock(code="C1", name="Cimento CP II", on_hand=340)],
        orders=[
            order(f"{number}{day:%d}", branch, amount, customer, billed_at=day)
            for day in days
            for number, branch, amount, customer in [
                (1, "SP01", 1000, "Padaria Estrela"),
                (2, "SP01", 500, "Bar do Zé"),
                (3, "RJ02", 70, "Quiosque Sol"),
            ]
        ],
    )
    return await opted_in(world, warehouse)


@pytest.fixture
async def ana(company):
    """Her window is open."""
    person = await subscriber(company)
    await person.chat.ask("oi")
    return person
