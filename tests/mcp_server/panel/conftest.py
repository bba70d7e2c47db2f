import pytest

from tests.support.panel import sign_in


@pytest.fixture
async def platform(world):
    return await sign_in(world)


@pytest.fixture
async def admin(world, company):
    return await sign_in(world, company.id)


@pytest.fixture
def at(company):
    return f"/admin/tenants/{company.id}"


@pytest.fixture
def stack_env(world):
    """For a command to reach the world's database."""
    names = ("database_url", "redis_url", "guarita_secret_key")
    return {name.upper(): world.settings.require(name) for name in names}
