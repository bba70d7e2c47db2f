import asyncio

import psycopg
import pytest

from shared.documents import DocumentError
from tests.support.stores import run_sql
from tests.support.warehouse import stock

REPLACE_PICKING = """
    ALTER TABLE picking_orders RENAME TO hidden;
    CREATE VIEW picking_orders AS
    SELECT 'SP01' AS branch_id, {} AS status, now() AS due_at, now() AS created_at
"""


@pytest.fixture
async def token(world, warehouse):
    return await (await world.company(wms=warehouse.source)).person_token()


@pytest.mark.parametrize(
    "wms", [None, {"type": "postgres", "shared": True}, {"type": "oracle", "shared": True}]
)
async def test_tenant_without_a_source_gets_an_error_and_no_sample_figures(world, wms):
    token = await (await world.company(wms=wms)).person_token()
    assert (await world.call(token, "get_stock_summary"))["code"] == "SOURCE_NOT_CONFIGURED"


async def test_source_follows_the_tenants_configuration(world, company, warehouse):
    await warehouse.load(stock_daily_summary=[stock(on_hand=7)])
    token = await company.person_token()
    assert (await world.call(token, "get_stock_summary"))["metricas"]["onHand"] > 7
    await company.update(wms=None, sources={"wms": warehouse.source})
    assert (await world.call(token, "get_stock_summary"))["metricas"]["onHand"] == 7


async def test_global_connection_serves_one_tenant_or_those_that_agree(new_world, warehouse):
    await warehouse.load(stock_daily_summary=[stock(on_hand=7)])
    parts = psycopg.conninfo.conninfo_to_dict(warehouse.url)
    parts["db"] = parts.pop("dbname")
    settings = {f"postgres_{name}": value for name, value in parts.items()}
    world = await new_world(data_backend="postgres", worker=False, **settings)
    first = await world.company(wms=None)
    assert (await world.call(await first.person_token(), "get_stock_summary"))["metricas"][
        "onHand"
    ] == 7

    with pytest.raises(DocumentError, match=r"wms\.shared: true"):
        await world.company(wms={"shared": True})
    await first.update(wms={"shared": True})
    second = await world.company(wms={"shared": True})
    assert (await world.call(await second.person_token(), "get_stock_summary"))["outcome"] == "ok"


async def test_changing_data_backend_does_not_put_two_tenants_on_one_database(
    new_world, stores, warehouse
):
    variables = await stores.new_variables()
    before = await new_world(variables, data_backend="mock", worker=False)
    tokens = [await (await before.company(wms=None)).person_token() for _ in range(2)]
    after = await new_world(
        variables, data_backend="postgres", postgres_url=warehouse.url, worker=False
    )
    assert (await after.call(tokens[0], "get_stock_summary"))["code"] == "SOURCE_NOT_CONFIGURED"


async def test_failure_shows_neither_sql_nor_address(world, token, warehouse):
    await run_sql(warehouse.url, "DROP TABLE orders")
    assert await world.call(token, "get_billed_orders_count") == {
        "code": "SOURCE_FAILED",
        "message": "The source could not run this tool (UndefinedTable). "
        "Ask the operator to check it.",
    }


async def test_source_is_read_only_in_the_database_itself(world, token, warehouse):
    await run_sql(
        warehouse.url, "CREATE SEQUENCE s;" + REPLACE_PICKING.format("nextval('s')::text")
    )
    assert "ReadOnlySqlTransaction" in (await world.call(token, "get_picking_status"))["message"]


async def test_slow_query_is_cut_off(new_world, warehouse):
    world = await new_world(sql_timeout_ms=200, worker=False)
    token = await (await world.company(wms=warehouse.source)).person_token()
    await run_sql(warehouse.url, REPLACE_PICKING.format("pg_sleep(60)::text"))
    assert (await world.call(token, "get_picking_status"))["code"] == "SOURCE_TIMEOUT"


async def test_dead_source_is_an_error_for_its_tenant_alone_and_recovers(
    world, token, warehouse, stores, company
):
    assert (await world.call(token, "get_picking_status"))["outcome"] == "ok"
    await stores.set_reachable(warehouse.url, False)
    waiting = asyncio.create_task(world.call(token, "get_picking_status"))
    assert (await world.call(await company.person_token(), "get_picking_status"))["outcome"] == "ok"
    assert (await waiting)["code"] == "SOURCE_UNAVAILABLE"
    await stores.set_reachable(warehouse.url, True)
    assert (await world.call(token, "get_picking_status"))["outcome"] == "ok"


async def test_connection_killed_while_idle_costs_no_call(world, token, warehouse, stores):
    await world.call(token, "get_picking_status")
    await stores.set_reachable(warehouse.url, False)
    await stores.set_reachable(warehouse.url, True)
    assert (await world.call(token, "get_picking_status"))["outcome"] == "ok"


async def test_tenant_with_an_address_never_gets_the_global_mock(new_world, warehouse):
    world = await new_world(data_backend="mock", worker=False)
    token = await (await world.company(wms={"url": warehouse.url})).person_token()
    assert (await world.call(token, "get_stock_summary"))["outcome"] == "not_found"
