import asyncio
from contextlib import AsyncExitStack

import psycopg
import pytest

from tests.support.edge import agent
from tests.support.waiting import eventually


@pytest.mark.parametrize("through_agent", [False, True])
async def test_frozen_database_holds_only_its_share_of_the_server(
    new_world, warehouse, through_agent
):
    world = await new_world(max_requests_in_hand=6, worker=False)
    frozen = await world.company(wms=warehouse.source)
    frozen_token = await frozen.person_token()
    other_token = await (await world.company()).person_token()

    async def result_for(token):
        response = await world.rpc(token, "tools/call", {"name": "get_picking_status"})
        assert response.status_code == 200
        result = response.json()["result"]["structuredContent"]
        return result.get("code") or result["outcome"]

    async with AsyncExitStack() as stack:
        if through_agent:
            await stack.enter_async_context(agent(frozen, postgres_url=warehouse.url))
        async with await psycopg.AsyncConnection.connect(warehouse.url) as locker:
            await locker.execute("LOCK picking_orders")
            waiting = [asyncio.create_task(result_for(frozen_token)) for _ in range(6)]
            await eventually(lambda: sum(call.done() for call in waiting) == 3)
            others = await asyncio.gather(result_for(other_token), result_for(other_token))
            assert others == ["ok", "ok"]
        assert sorted(await asyncio.gather(*waiting)) == ["SOURCE_UNAVAILABLE"] * 3 + ["ok"] * 3
        assert await result_for(frozen_token) == "ok"
