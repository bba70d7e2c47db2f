"""A restricted person gets only their own data, and no tool that cannot keep to it."""

from contextlib import AsyncExitStack

import pytest
from mcp import MCPError

from mcp_server.kinds.sql.checks import tenant_warnings
from tests.support.api import open_api
from tests.support.definitions import Definitions
from tests.support.edge import agent, legacy_agent
from tests.support.world import in_own_task, open_world

SALES = """
    SELECT COUNT(*) AS sales, SUM(amount) AS amount FROM (
        SELECT '000005' AS seller, 5 AS code, 1 AS amount FROM one_row
        UNION ALL SELECT '000007', 7, 10 FROM one_row
        UNION ALL SELECT 'D''Ávila', 8, 100 FROM one_row
        UNION ALL SELECT NULL, NULL, 1000 FROM one_row
    ) all_sales
"""
EVERYONES = f"WITH one_row AS (SELECT 1 AS n) {SALES}"
FILTER = """
    WHERE (:only_vendedor IS NULL OR seller IN (:only_vendedor))
      AND (:only_codigo IS NULL OR CAST(code AS INTEGER) IN (:only_codigo))
"""
TOOL = {"title": "Vendas", "description": "As vendas.", "scope": "vendas"}
SQL_TOOL = {
    **TOOL,
    "name": "vendas",
    "perBranch": False,
    "sql": {
        "default": EVERYONES + FILTER,
        "oracle": SALES.replace("one_row", "dual") + FILTER,
    },
    "metrics": ["sales", "amount"],
}
OUTPUT = {"outputSchema": {"properties": {"id": {"type": "string"}}}}
READ = {
    **TOOL,
    **OUTPUT,
    "name": "carteira",
    "http": {"source": "erp", "path": "/carteira", "query": {"v": "{only.vendedor}"}},
}
WRITE = {
    **TOOL,
    **OUTPUT,
    "name": "cobrar",
    "annotations": {"readOnlyHint": False},
    "inputSchema": {"type": "object", "properties": {"nota": {"type": "string"}}},
    "idempotency": {"by": ["nota"]},
    "http": {"source": "erp", "method": "POST", "path": "/c", "body": {"v": "{only.vendedor}"}},
}
FIVE = {"vendedor": ["000005"]}
CALCULATOR = {"soma", "subtracao", "multiplicacao", "divisao"}


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("restrictions") / "tools")
    for tool in (SQL_TOOL, READ, WRITE):
        definitions.write(f"{tool['name']}.yaml", tool)
    opening = open_world(
        await stores.new_variables(), tool_definitions_dir=definitions.folder, worker=False
    )
    async with in_own_task(opening) as opened:
        yield opened


@pytest.fixture
async def api(company):
    async with open_api(None) as opened:
        await company.update(sources={"erp": opened.source()})
        yield opened


def token_with(company, only):
    return company.person_token(scopes=["vendas"], only=only)


async def amount_for(company, only):
    result = await company.world.call(await token_with(company, only), "vendas")
    return result.get("code") or result["metricas"]["amount"]


async def assert_keeps_to_the_keys(company):
    assert await amount_for(company, {}) == 1111
    assert await amount_for(company, FIVE) == 1
    assert await amount_for(company, {"vendedor": ["000007", "D'Ávila", "5"]}) == 110
    assert await amount_for(company, {"vendedor": ["000005", "000007"], "codigo": [7, 8]}) == 10
    assert await amount_for(company, {"vendedor": ["') OR ('1'='1"]}) is None
    assert await amount_for(company, {"vendedor": []}) is None


@pytest.mark.parametrize("source", ["mock", "postgres", "edge", "legacy edge"])
async def test_sql_tool_keeps_to_the_keys(world, company, stores, source):
    async with AsyncExitStack() as stack:
        if source == "postgres":
            await company.update(wms={"url": await stores.new_database_url()})
        elif source != "mock":
            start = agent if source == "edge" else legacy_agent
            folder = world.settings.tool_definitions_dir
            await stack.enter_async_context(start(company, tool_definitions_dir=folder))
        await assert_keeps_to_the_keys(company)


async def test_sql_tool_keeps_to_the_keys_on_oracle(company, oracle):
    await company.update(wms=oracle.source)
    await assert_keeps_to_the_keys(company)


async def test_integrator_has_the_restrictions_of_the_person_it_names(world, company):
    user_id = await company.person(scopes=["*"], only=FIVE)
    token = await company.integrator()
    assert (await world.call(token, "vendas"))["metricas"]["amount"] == 1111
    assert (await world.call(token, "vendas", userId=user_id))["metricas"]["amount"] == 1
    with pytest.raises(MCPError, match="Unknown tool"):
        await world.call(token, "get_billed_orders_count", userId=user_id)
    assert "only" not in await world.call(token, "whoami")
    assert (await world.call(token, "whoami", userId=user_id))["only"] == FIVE


async def test_tenants_statement_without_the_bind_fails_only_for_the_restricted(world, company):
    await company.update(wms={"type": "mock", "queries": {"vendas": EVERYONES}})
    assert await amount_for(company, {}) == 1111
    assert await amount_for(company, FIVE) == "RESTRICTION_NOT_APPLIED"
    tenant = await world.store.tenants.require(company.id)
    warnings = tenant_warnings([world.catalog.of(company.id)["vendas"]], tenant, world.settings)
    assert any("lacks :only_vendedor" in warning for warning in warnings)


@pytest.mark.parametrize("start", [agent, legacy_agent])
async def test_agent_with_an_older_file_refuses(company, definitions, start):
    definitions.write("vendas.yaml", SQL_TOOL | {"sql": EVERYONES, "sameFor": ["vendedor"]})
    async with start(company, tool_definitions_dir=definitions.folder):
        assert await amount_for(company, {}) == 1111
        assert await amount_for(company, FIVE) == "RESTRICTION_NOT_APPLIED"


async def test_agent_whose_variable_drops_the_bind_refuses(world, company, stores, monkeypatch):
    monkeypatch.setenv("POSTGRES_QUERY_VENDAS", EVERYONES)
    folder = world.settings.tool_definitions_dir
    url = await stores.new_database_url()
    async with legacy_agent(company, tool_definitions_dir=folder, postgres_url=url):
        assert await amount_for(company, {}) == 1111
        assert await amount_for(company, FIVE) == "RESTRICTION_NOT_APPLIED"


@pytest.mark.parametrize(
    ("only", "expected"),
    [
        (
            FIVE,
            {"vendas", "carteira", "cobrar", "get_stock_summary", "find_product"}
            | {"get_inbound_status", "get_inbound_products", *CALCULATOR},
        ),
        ({"cliente": ["12"]}, CALCULATOR),
        ({**FIVE, "codigo": ["5"]}, {"vendas"}),
        ({"regiao": ["sul"]}, set()),
    ],
)
async def test_tool_that_does_not_respect_every_restriction_does_not_exist(world, only, expected):
    company = await world.company(packs=["wms", "calculadora", "crm", "consignado"])
    token = await company.person_token(scopes=["*"], only=only)
    assert await world.tool_names(token) == {"whoami", *expected}
    with pytest.raises(MCPError, match="Unknown tool"):
        await world.call(token, "get_order", orderId="1")
    assert (await world.call(token, "whoami"))["only"] == only

    headers = {"Authorization": f"Bearer {token}"}
    listed = await world.http.get(f"{world.url}/tools", headers=headers)
    assert set(listed.json()["tools"]) == expected
    body = {"tool": "get_billed_orders_count"}
    called = await world.http.post(f"{world.url}/call", json=body, headers=headers)
    assert called.json()["code"] == "UNKNOWN_TOOL"


async def test_prompts_and_resources_follow_the_tools(world, company):
    async with world.mcp(await company.person_token(only=FIVE)) as client:
        [message] = (await client.get_prompt("resumo_do_dia")).messages
    assert "consultando get_inbound_status, get_stock_summary." in message.content.text
    async with world.mcp(await company.person_token(only={"cliente": ["12"]})) as client:
        assert (await client.list_prompts()).prompts == []
        assert (await client.list_resources()).resources == []


async def test_request_carries_the_keys_and_nothing_for_the_unrestricted(world, company, api):
    await world.call(await token_with(company, {"vendedor": ["000005", "a&b"]}), "carteira")
    await world.call(await token_with(company, {}), "carteira")
    assert [seen.target for seen in api.requests] == ["/carteira?v=000005&v=a%26b", "/carteira"]


@pytest.mark.parametrize("tool", ["carteira", "cobrar"])
async def test_empty_list_sends_no_request(world, company, api, tool):
    result = await world.call(await token_with(company, {"vendedor": []}), tool)
    assert (result["outcome"], api.requests) == ("not_found", [])


async def test_writes_answer_is_not_repeated_under_another_restriction(world, company, api):
    async def charge(only):
        result = await world.call(await token_with(company, only), "cobrar", nota="9")
        return result.get("code") or result["id"]

    assert [await charge(FIVE), await charge(FIVE)] == ["1", "1"]
    assert await charge({"vendedor": ["000007"]}) == "IDEMPOTENCY_CONFLICT"
    assert [seen.body for seen in api.requests] == [{"v": ["000005"]}]
