"""Info levels, restrictions and overrides, directly and through an edge agent."""

import json

import pytest
from mcp import MCPError

from tests.support.datasets import BRANCHES, SALES, sale, sales_with
from tests.support.edge import agent, legacy_agent

DAY = {"targetDate": "2020-11-03"}
ROWS = [
    sale("SP01", "2020-11-03", "Casa Azul", 1, 60),
    sale("SP01", "2020-11-03", "Casa Verde", 2, 900, seller_id="000006", seller="Outro"),
]
HIDDEN = ["faturamento", "ticket", "maximo", "medio", "grandes"]


async def test_schema_has_only_what_the_level_may_see(shop):
    async def listing(level):
        async with shop.company.world.mcp(await shop.company.person_token(maxInfoLevel=level)) as c:
            listed = await c.list_tools()
        [tool] = [each for each in listed.tools if each.name == "orders"]
        return tool.model_dump_json(), listed.meta

    (low, low_digest), (high, high_digest) = await listing(1), await listing(2)
    # A mean with no unit and a segment both read the column that the money is in.
    assert [name for name in HIDDEN if f'"{name}"' in high and name not in low] == HIDDEN
    assert low_digest != high_digest


async def test_hidden_member_is_refused_as_one_that_does_not_exist(shop):
    await shop.load(*ROWS)
    ask = await shop.caller("orders", maxInfoLevel=1)

    def uses_of(name):
        return [
            {"measures": [name]},
            {"by": ["cliente"], "orderBy": name},
            {"by": ["cliente"], "filters": [{"field": name, "op": "gt", "values": [100]}]},
            {"segments": [name]},
        ]

    refusals = [await ask(**use) for use in uses_of("nada")]
    assert {each["code"] for each in refusals} == {"INVALID_ARGUMENTS"}
    assert not any(name in json.dumps(refusals) for name in HIDDEN)
    for name in ("ticket", "grandes"):
        assert [await ask(**use) for use in uses_of(name)] == refusals

    by_default = await ask(by=["cliente"], **DAY)
    assert [row["cliente"] for row in by_default["rows"]] == ["Casa Azul", "Casa Verde"]
    assert by_default["metricas"] == {"pedidos": 2}


async def test_integrator_who_names_a_person_gets_only_their_members_and_rows(shop):
    await shop.load(*ROWS)
    user_id = await shop.company.person(maxInfoLevel=1, only={"vendedor": ["000005"]})
    token = await shop.company.integrator()
    call = shop.company.world.call
    assert (await call(token, "sales", **DAY))["metricas"] == {"faturamento": 960}
    assert (await call(token, "sales", userId=user_id, **DAY))["metricas"] == {"pedidos": 1}
    refused = await call(token, "sales", userId=user_id, measures=["faturamento"])
    assert refused["code"] == "INVALID_ARGUMENTS"


async def test_dataset_with_no_measure_for_a_level_does_not_exist_there(shop):
    world = shop.company.world
    assert "money" in await world.tool_names(await shop.company.person_token())
    with pytest.raises(MCPError, match="Unknown tool"):
        await (await shop.caller("money", maxInfoLevel=1))()


async def test_restriction_holds_in_totals_filters_and_suggestions(shop):
    await shop.load(*ROWS)
    ask = await shop.caller(only={"vendedor": ["000005"]})
    result = await ask(by=["vendedor"], **DAY)
    assert (result["metricas"], result["groups"]) == ({"faturamento": 60}, 1)
    assert "dentro do seu acesso por vendedor" in result["reading"]
    other = await ask(filters=[{"field": "vendedor", "values": ["000006"]}], **DAY)
    assert other["outcome"] == "not_found"
    assert "Outro" not in json.dumps(other)

    nobody = await shop.caller(only={"vendedor": []})
    assert (await nobody(by=["cliente"], **DAY))["rows"] == []
    token = await shop.company.person_token(only={"regiao": ["Sul"]})
    assert "sales" not in await shop.company.world.tool_names(token)


async def test_tenants_own_statement_replaces_the_source(shop):
    await shop.load(*ROWS)
    own = {"sales": "SELECT * FROM sales WHERE amount > 100; -- only the large ones"}
    await shop.company.update(wms=shop.company.tenant["wms"] | {"queries": own})
    assert (await (await shop.caller())(**DAY))["metricas"] == {"faturamento": 900}


async def test_legacy_agent_composes_from_its_own_file(shop, definitions):
    await shop.load(*ROWS)
    definitions.write(
        "sales.yaml", sales_with("sales", source="SELECT * FROM sales WHERE amount < 99")
    )
    async with legacy_agent(
        shop.company, postgres_url=shop.url, tool_definitions_dir=definitions.folder
    ):
        ask = await shop.caller()
        result = await ask(by=["dia"], initialDate="2020-01-01", finalDate="2020-12-31")
    assert (len(result["rows"]), result["metricas"]) == (366, {"faturamento": 60})


async def test_agent_whose_file_differs_gives_no_figure(shop, definitions):
    await shop.load(*ROWS)
    older = {
        **SALES["dataset"],
        "dimensions": {"cliente": {"key": "customer_id"}},
        "measures": {"faturamento": {"max": "amount"}, "linhas": {"count": "*"}},
        "segments": {},
    }
    definitions.write("sales.yaml", SALES | {"dataset": older})
    definitions.write("orders.yaml", sales_with("orders", branch=None) | {"perBranch": False})
    settings = {"postgres_url": shop.url, "tool_definitions_dir": definitions.folder}
    async with agent(shop.company, dataset_max_days=10, **settings):
        ask = await shop.caller()
        count = {"measures": ["linhas"], **DAY}
        assert (await ask(**count))["metricas"] == {"linhas": 2}
        assert "sales.yaml differ in dataset.measures.faturamento" in (await ask(**DAY))["message"]
        by_a_hidden_maximum = await ask(by=["dia"], orderBy="faturamento", **count)
        assert by_a_hidden_maximum["code"] == "DEFINITION_MISMATCH"
        assert (await ask(segments=["grandes"], **count))["code"] == "OPERATION_UNKNOWN"
        assert (await ask(by=["vendedor"], **count))["code"] == "OPERATION_UNKNOWN"
        too_long = await ask(measures=["linhas"], initialDate="2020-11-01", finalDate="2020-11-30")
        assert "DATASET_MAX_DAYS" in too_long["message"]
        for_all_branches = await shop.caller("orders", branchIds=BRANCHES[1:])
        assert (await for_all_branches(**DAY))["code"] == "DEFINITION_MISMATCH"
        restricted = await shop.caller(only={"vendedor": ["000005"]})
        assert (await restricted(**count))["code"] == "RESTRICTION_NOT_APPLIED"


async def test_agent_that_restricts_by_another_column_gives_no_figure(shop, definitions):
    await shop.load(*ROWS)
    definitions.write(
        "sales.yaml", sales_with("sales", dimensions={"vendedor": {"key": "order_id"}})
    )
    async with agent(shop.company, postgres_url=shop.url, tool_definitions_dir=definitions.folder):
        restricted = await shop.caller(only={"vendedor": ["1"]})
        assert "differ in dataset.dimensions.vendedor" in (await restricted(**DAY))["message"]
