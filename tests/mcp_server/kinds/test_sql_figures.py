"""What a total over branches may add up, and how finely a figure is given."""

import pytest

from mcp_server.manage.tools.checks import check_tools
from mcp_server.settings import ServerSettings
from tests.support.stores import run_sql
from tests.support.waiting import eventually
from tests.support.warehouse import order

TOOL = {"name": "figures", "title": "Números", "description": "Números.", "scope": "orders_flow"}
OF_BRANCH = "FROM orders WHERE branch_id = :branch_id"


async def test_percentage_has_no_total_and_a_column_keeps_its_decimals(definitions, new_world):
    figures = {
        "sql": f"""SELECT COUNT(*) * 0 + 40 AS fill, 2 AS rate, 3 AS boxes, 0.03474 AS unit_cost,
                          0.03474 AS fee {OF_BRANCH}""",
        "metrics": ["fill", "rate", "boxes"],
        "columns": ["unitCost", "fee"],
        "units": {"fill": "%", "rate": "% a.m.", "unitCost": "BRL", "fee": "BRL"},
        "decimals": {"unitCost": 4, "fill": 1},
        "chat": {"keywords": ["custos"]},
    }
    definitions.write("figures.yaml", TOOL | figures)
    world = await new_world(tool_definitions_dir=definitions.folder)
    company = await world.company(branches=["SP01", "RJ02"])
    token = await company.integrator()

    total = await world.call(token, "figures")
    assert total["metricas"] == {"fill": None, "rate": None, "boxes": 6}
    assert (await world.call(token, "get_stock_summary"))["metricas"]["skus"] is None
    one = await world.call(token, "figures", branchId="SP01", userId=None)
    assert one["metricas"] == {"fill": 40, "rate": 2, "boxes": 3}
    assert one["rows"] == [{"unitCost": 0.0347, "fee": 0.03}]
    reply = await (await company.chat()).ask("custos")
    assert "fill: 40,0%" in reply
    assert "unitCost: R$ 0,0347\nfee: R$ 0,03" in reply


async def test_clients_spellings_reach_the_statement(world, warehouse):
    await warehouse.load(orders=[order(1)])
    token = await (await world.company(wms=warehouse.source)).person_token()
    result = await world.call(token, "get_order", orderId=1, branchId=None, tenantId=None)
    assert [row["orderId"] for row in result["rows"]] == ["1"]
    assert (await world.call(token, "whoami", userId=None))["kind"] == "person"
    assert (await world.call(token, "get_order", orderId=None))["code"] == "INVALID_ARGUMENTS"


@pytest.mark.slow
async def test_total_over_many_slow_branches_ends_and_stops_reading(
    definitions, new_world, warehouse
):
    slow = {"sql": "SELECT 1 AS one FROM pg_sleep(0.3) WHERE :branch_id <> ''", "metrics": ["one"]}
    definitions.write("figures.yaml", TOOL | slow)
    world = await new_world(
        tool_definitions_dir=definitions.folder, sql_timeout_ms=1000, worker=False
    )
    company = await world.company(wms=warehouse.source, branches=[f"F{n}" for n in range(500)])
    result = await world.call(await company.integrator(), "figures")
    assert result["code"] == "SOURCE_TIMEOUT"
    assert "500 branches" in result["message"]

    async def is_idle():
        sleeping = """SELECT pid FROM pg_stat_activity
                      WHERE wait_event = 'PgSleep' AND datname = current_database()"""
        return not await run_sql(warehouse.url, sleeping)

    await eventually(is_idle, seconds=10)


async def warnings_for(definitions, **keys):
    definitions.write("figures.yaml", TOOL | keys)
    found = await check_tools(ServerSettings(tool_definitions_dir=definitions.folder))
    assert found.faults == []
    return [warning.partition("figures.yaml: ")[2] for warning in found.warnings]


@pytest.mark.parametrize(
    ("sql", "reason"),
    [
        (f"SELECT ROUND(AVG(amount), 2) AS my_figure {OF_BRANCH}", "a mean"),
        (f"SELECT count( distinct customer) MYFIGURE {OF_BRANCH}", "a distinct count"),
        (f"SELECT SUM(amount) / NULLIF(COUNT(*), 0) AS my_figure {OF_BRANCH}", "a division"),
        (f'SELECT 100.0 * SUM(a) / SUM(b) AS "myFigure" {OF_BRANCH}', "a division"),
        (f"SELECT MAX(amount) AS my_figure {OF_BRANCH}", "a maximum"),
        (
            f"WITH t AS (SELECT AVG(amount) AS a {OF_BRANCH}) SELECT a * 2 AS my_figure FROM t",
            "a mean",
        ),
        (f"SELECT * FROM (SELECT AVG(amount) AS my_figure {OF_BRANCH}) t", "a mean"),
        (f"SELECT (SELECT AVG(amount) {OF_BRANCH}) AS my_figure", "a mean"),
        (f"SELECT 0 AS my_figure WHERE 1 = 0 UNION ALL SELECT AVG(amount) {OF_BRANCH}", "a mean"),
        (
            {
                "default": f"SELECT 1 AS my_figure {OF_BRANCH}",
                "oracle": f"SELECT NVL(AVG(amount), 0) my_figure {OF_BRANCH}",
            },
            "a mean",
        ),
    ],
)
async def test_check_names_the_metric_that_must_not_be_added_up(definitions, sql, reason):
    [warning] = await warnings_for(definitions, sql=sql, metrics=["myFigure"])
    assert warning.startswith(f"the metric 'myFigure' is {reason},")
    marked = {"sql": sql, "metrics": ["myFigure"], "notAdditive": ["myFigure"]}
    assert await warnings_for(definitions, **marked) == []


@pytest.mark.parametrize(
    "sql",
    [
        f"SELECT SUM(amount) / 1000.0 AS kept, AVG(amount) AS other {OF_BRANCH}",
        f"SELECT SUM(amount / weight) AS kept {OF_BRANCH} -- AVG(a) / b",
        f"SELECT COUNT(*) AS kept {OF_BRANCH} AND amount > (SELECT AVG(amount) FROM orders)",
        f"SELECT SUM(m) AS kept FROM (SELECT MAX(amount) AS m {OF_BRANCH} GROUP BY customer) t",
    ],
)
async def test_check_says_nothing_of_what_adds_up(definitions, sql):
    assert await warnings_for(definitions, sql=sql, metrics=["kept"]) == []


async def test_check_covers_a_statement_that_overrides(definitions, monkeypatch):
    columns = "AVG(1) pending, 0 in_progress, 0 overdue, 0 done_today"
    monkeypatch.setenv("POSTGRES_QUERY_PICKING", f"SELECT {columns} {OF_BRANCH}")
    found = await check_tools(ServerSettings(data_backend="postgres"), "acme")
    [warning] = [each for each in found.warnings if "notAdditive" in each]
    assert warning.startswith("tenant acme, get_picking_status: the metric 'pending' is a mean")
