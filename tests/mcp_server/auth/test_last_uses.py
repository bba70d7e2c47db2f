import asyncio
from contextlib import aclosing

from mcp_server.auth.last_uses import LastUses
from shared.db.database import connect
from tests.support.waiting import eventually
from tests.support.world import digits


async def new_credential(world, company):
    id_ = f"c{digits(8)}"
    return id_, await world.credential(id=id_, allowedTenantIds=[company.id])


def uses_of(world, id_):
    return world.rows("SELECT FROM credential_uses WHERE credential_id = %(id)s", id=id_)


async def test_call_does_not_wait_for_its_use_to_be_written(world, company):
    id_, token = await new_credential(world, company)
    async with await connect(world.database_url) as connection, connection.transaction():
        await connection.execute("LOCK credential_uses IN EXCLUSIVE MODE")
        async with asyncio.timeout(10):
            assert "whoami" in await world.tool_names(token)
        assert await uses_of(world, id_) == []
    await eventually(lambda: uses_of(world, id_))


async def test_uses_still_being_gathered_are_written_on_closing(world, company):
    first, second = [(await new_credential(world, company))[0] for _ in range(2)]
    async with aclosing(LastUses(world.store.db)) as uses:
        uses.note(first)
        await eventually(lambda: uses_of(world, first))
        uses.note(second)
    assert await uses_of(world, second)


async def test_use_that_could_not_be_written_is_noted_at_the_next(world, company):
    id_, _ = await new_credential(world, company)

    async def use_again():
        uses.note(id_)
        return await uses_of(world, id_)

    async with aclosing(LastUses(world.store.db)) as uses:
        # PostgreSQL takes no NUL, so the first write fails whole.
        uses.note("\0")
        await eventually(use_again)
