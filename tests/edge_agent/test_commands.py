"""A call's way through the server and real agents."""

import asyncio
import json
import signal
import socket
from contextlib import AsyncExitStack, asynccontextmanager

import psycopg
import pytest

from edge_agent.reverse_client import reconnect_delay
from tests.support.commands import running
from tests.support.edge import (
    agent,
    agent_process,
    agents_online,
    legacy_agent,
    put_behind_the_edge,
    token_of,
)
from tests.support.stores import run_sql
from tests.support.waiting import eventually
from tests.support.warehouse import stock

UNREACHABLE = "O sistema da empresa não está respondendo agora. Tente de novo em alguns minutos."


@pytest.fixture
async def database(warehouse):
    await warehouse.load(stock_daily_summary=[stock(on_hand=7)])
    return {"postgres_url": warehouse.url}


@asynccontextmanager
async def stock_locked(warehouse):
    """Queries on the stock hang until the block ends. Yields a wait for that many to be hanging."""

    async def hanging(count):
        sql = """SELECT count(*) FROM pg_stat_activity
                 WHERE datname = current_database() AND wait_event_type = 'Lock'"""

        async def check():
            return await run_sql(warehouse.url, sql) == [(count,)]

        await eventually(check)

    async with await psycopg.AsyncConnection.connect(warehouse.url) as connection:
        await connection.execute("LOCK stock_daily_summary")
        yield hanging


async def stock_of(world, token):
    result = await world.call(token, "get_stock_summary")
    return result.get("code") or result["metricas"]["onHand"]


def start(world, token):
    return asyncio.create_task(stock_of(world, token))


async def test_whatsapp_gets_figures_through_the_agent_and_no_zeros_without_it(
    world, company, chat, database
):
    async with agent(company, **database):
        assert "Em estoque: 7 un" in await chat.ask("estoque")
    assert await chat.ask("estoque") == UNREACHABLE
    assert await stock_of(world, await company.person_token()) == "AGENT_OFFLINE"
    assert (
        await world.rows("SELECT id FROM edge_commands WHERE tenant_id = %(id)s", id=company.id)
        == []
    )


async def test_poll_on_one_replica_serves_a_call_on_another_even_without_redis(
    new_world, stores, database
):
    variables = {**await stores.new_variables(), "REDIS_URL": "redis://127.0.0.1:1"}
    polled, called = [await new_world(variables, worker=False) for _ in range(2)]
    company = await polled.company()
    token = await company.person_token()
    async with agent(company, **database):
        assert await asyncio.gather(*(stock_of(called, token) for _ in range(10))) == [7] * 10


@pytest.mark.slow
async def test_agent_killed_mid_command_fails_the_call_or_hands_it_to_another(
    world, company, warehouse, database, folder
):
    token = await company.person_token()
    async with stock_locked(warehouse) as hanging:
        async with agent_process(company, folder / "a", **database) as alone:
            call = start(world, token)
            await hanging(1)
            await alone.stop(signal.SIGKILL)
            assert await call == "AGENT_OFFLINE"
        async with agent_process(company, folder / "b", **database) as first:
            call = start(world, token)
            await hanging(2)
            async with agent(company):
                await first.stop(signal.SIGKILL)
                # The survivor is on `mock`.
                assert await call > 7


@pytest.mark.slow
async def test_sigterm_finishes_the_command_in_hand_and_the_log_says_what_ran(
    world, company, warehouse, database, folder
):
    token = await company.person_token()
    async with agent_process(company, folder, **database) as process:
        await world.call(token, "find_product", query="texto do usuário")
        async with stock_locked(warehouse) as hanging:
            call = start(world, token)
            await hanging(1)
            process.process.terminate()

            async def refuses():
                return (await world.call(token, "get_picking_status")).get("code") == "AGENT_BUSY"

            await eventually(refuses)
        assert (await call, await asyncio.to_thread(process.process.wait)) == (7, 0)
    events = [json.loads(line) for line in process.output.splitlines()]
    assert {"operation": "stock", "branch": "SP01", "result": "1 rows"}.items() <= events[
        -1
    ].items()
    for private in ("texto do", token_of(company), warehouse.url):
        assert private not in process.output


@pytest.mark.slow
async def test_agent_outlives_restarts_of_the_server(new_world, stores, database, folder):
    variables = await stores.new_variables()
    world = await new_world(variables, worker=False)
    company = await world.company()
    token = await company.person_token()
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = str(probe.getsockname()[1])

    async def answers():
        return await stock_of(world, token) == 7

    async with AsyncExitStack() as stack:
        server = await stack.enter_async_context(
            running(folder, "server", "--port", port, env=variables)
        )
        await stack.enter_async_context(
            agent(company, edge_core_url=f"http://127.0.0.1:{port}", **database)
        )
        assert await answers()
        await server.stop(signal.SIGKILL)
        assert await stock_of(world, token) == "AGENT_OFFLINE"
        async with running(folder, "server", "--port", port, env=variables) as server:
            await eventually(answers, seconds=30)
            # A waiting poll does not hold a graceful stop up until it is cancelled.
            assert await server.stop(signal.SIGTERM) == 0
            assert '"error"' not in server.output


async def test_full_agent_is_busy_unless_another_has_room(world, company, warehouse, database):
    token = await company.person_token()
    async with agent(company, edge_agent_concurrency=1, edge_agent_max_queue_size=1, **database):
        async with stock_locked(warehouse) as hanging:
            calls = [start(world, token) for _ in range(3)]
            assert await next(asyncio.as_completed(calls)) == "AGENT_BUSY"
            await hanging(1)
            async with agent(company):
                assert all(found > 7 for found in [await stock_of(world, token) for _ in range(6)])
        assert sorted(map(str, await asyncio.gather(*calls))) == ["7", "7", "AGENT_BUSY"]


async def test_command_that_expires_in_the_queue_is_not_run(new_world, warehouse, database, folder):
    world = await new_world(edge_agent_timeout_ms=700, worker=False)
    company = await world.company()
    token = await company.person_token()
    async with agent_process(company, folder, edge_agent_concurrency=1, **database) as process:
        async with stock_locked(warehouse):
            assert (
                await asyncio.gather(start(world, token), start(world, token))
                == ["SOURCE_TIMEOUT"] * 2
            )
        await process.wait_for('"result":"SOURCE_TIMEOUT"')
    assert process.output.count('"result":"1 rows"') == 1


@pytest.mark.parametrize("start_agent", [agent, legacy_agent])
async def test_each_failure_has_its_own_code(
    world, company, warehouse, database, definitions, stores, start_agent
):
    token = await company.person_token()
    definitions.copy("get_picking_status", active=False)
    async with start_agent(
        company, sql_timeout_ms=300, tool_definitions_dir=definitions.folder, **database
    ):
        assert (await world.call(token, "get_picking_status"))["code"] == "OPERATION_UNKNOWN"
        async with stock_locked(warehouse):
            assert await stock_of(world, token) == "SOURCE_TIMEOUT"
        await stores.set_reachable(warehouse.url, False)
        assert await stock_of(world, token) == "SOURCE_UNAVAILABLE"
    assert await stock_of(world, token) == "AGENT_OFFLINE"


async def test_agents_own_limits_hold_whatever_the_server_allows(world, company, definitions):
    token = await company.person_token()
    schema = {
        "type": "object",
        "properties": {"orderId": {"type": "string", "pattern": "^[0-9]+$"}},
    }
    definitions.copy("get_order", inputSchema=schema)
    async with agent(
        company, tool_definitions_dir=definitions.folder, sql_max_rows=2, max_period_days=7
    ):
        assert (await world.call(token, "get_order", orderId="x"))["code"] == "INVALID_ARGUMENTS"
        period = {"initialDate": "2026-01-01", "finalDate": "2026-01-08"}
        assert (await world.call(token, "get_billed_orders_count", **period))[
            "code"
        ] == "INVALID_PERIOD"
        found = await world.call(token, "find_product", query="parafuso")
        assert (len(found["rows"]), found["truncated"], found["metricas"]) == (
            2,
            True,
            {"matches": 3},
        )


async def test_agent_that_never_came_is_offline(world, company):
    await put_behind_the_edge(company)
    assert await agents_online(company) == set()
    assert await stock_of(world, await company.person_token()) == "AGENT_OFFLINE"


def test_reconnection_backs_off_with_jitter_up_to_a_cap():
    for failures, longest in [(1, 1), (2, 2), (4, 8), (10_000, 15)]:
        delays = {reconnect_delay(1, failures) for _ in range(50)}
        assert len(delays) > 1
        assert longest / 2 <= min(delays) <= max(delays) <= longest
