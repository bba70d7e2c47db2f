import pytest

from tests.support.api import open_api
from tests.support.loans import lender
from tool_definitions.consignado import sandbox


@pytest.fixture(scope="module")
async def _core():
    async with open_api(sandbox.create()) as api:
        yield api


@pytest.fixture
def core(_core):
    _core.requests.clear()
    _core.script.clear()
    return _core


@pytest.fixture
async def bank(world, core):
    return await lender(world, core.source())


@pytest.fixture
async def token(bank):
    return await bank.integrator(scopes=["consignado"])
