import pytest

from tests.support.oauth import new_account, new_app


@pytest.fixture
async def account(company):
    return await new_account(company)


@pytest.fixture
async def app(world):
    return await new_app(world)
