"""Copies of files that differ, what agents report, `guarita-edge pull`, and rotating a token."""

import json

import pytest

from edge_agent.checks import check
from edge_agent.pull import fetch_changes
from guarita.doctor.agents import check_agents
from mcp_server.manage.fleet import Fleet
from mcp_server.tools.switches import set_switch
from shared import __version__
from shared.errors import SetupError
from tests.support.commands import guarita
from tests.support.datasets import sales_with
from tests.support.definitions import Definitions
from tests.support.edge import (
    GUARITA_EDGE,
    agent,
    legacy_agent,
    put_behind_the_edge,
    settings_for,
    token_of,
    variables_for,
)
from tests.support.panel import sign_in
from tests.support.waiting import eventually
from tests.support.world import in_own_task, open_world

COUNT = "SELECT COUNT(*) AS total FROM orders"
OF_A_BRANCH = f"{COUNT} WHERE branch_id = :branch_id"
OF_A_PERIOD = f"{OF_A_BRANCH} AND created_at >= :period_start AND created_at < :period_end"
OF_A_CUSTOMER = f"{OF_A_PERIOD} AND (:only_cliente IS NULL OR customer IN (:only_cliente))"
TOOL = {
    "name": "count_orders",
    "title": "Pedidos",
    "description": "Quantos pedidos há.",
    "scope": "stock_summary",
    "sameFor": ["cliente"],
    "dated": True,
    "sql": OF_A_PERIOD,
    "metrics": ["total"],
}
FOR_ALL_BRANCHES = {"perBranch": False, "sql": OF_A_PERIOD.replace(":branch_id", "branch_id")}


@pytest.fixture(scope="module")
def server_files(tmp_path_factory):
    files = Definitions(tmp_path_factory.mktemp("server") / "tools")
    files.write("pedidos.yaml", json.dumps(TOOL, indent=1, ensure_ascii=False))
    files.write("someone-else/theirs.yaml", TOOL | {"name": "theirs"})
    return files


@pytest.fixture(scope="module")
async def world(stores, server_files):
    variables = await stores.new_variables(redis_number=0)
    opening = open_world(variables, worker=False, tool_definitions_dir=server_files.folder)
    async with in_own_task(opening) as opened:
        yield opened


async def doctor(company):
    world = company.world
    tenant = await world.store.tenants.require(company.id)
    fleet = Fleet(world.store, world.catalog, world.settings)
    return [" ".join(str(each).split()) async for each in check_agents(fleet, tenant)]


async def findings(company, **settings):
    return [f"{verdict} {text}" async for verdict, text in check(settings_for(company, **settings))]


async def pull(company, definitions, *arguments, answers="", **settings):
    env = variables_for(company, tool_definitions_dir=definitions.folder, **settings)
    return await guarita("pull", *arguments, program=GUARITA_EDGE, env=env, stdin=answers)


@pytest.mark.parametrize("connect", [agent, legacy_agent])
@pytest.mark.parametrize(
    ("changes", "key"),
    [
        (FOR_ALL_BRANCHES, "perBranch"),
        ({"dated": False, "sql": OF_A_BRANCH}, "dated"),
        ({"sameFor": [], "sql": OF_A_CUSTOMER}, "sameFor"),
    ],
)
async def test_copy_that_reads_other_rows_fails_closed(company, definitions, connect, changes, key):
    definitions.write("meus.yaml", TOOL | changes)
    token = await company.person_token()
    difference = f"the copies of pedidos.yaml (on the agent, meus.yaml) differ in {key}"
    async with connect(company, tool_definitions_dir=definitions.folder):
        refused = await company.world.call(token, "count_orders")
        assert (refused["code"], "metricas" in refused) == ("DEFINITION_MISMATCH", False)
        assert difference in refused["message"]
        assert (await company.world.call(token, "get_stock_summary"))["outcome"] == "ok"
        assert any(
            each.startswith("FAILED") and difference in each for each in await doctor(company)
        )


async def test_own_statement_and_other_edits_work_and_are_reported(company, definitions):
    definitions.write("pedidos.yaml", TOOL | {"sql": f"{OF_A_PERIOD} AND 1 = 0"})
    definitions.copy("get_order", title="Pedido de venda", scope="outro")
    definitions.copy("find_product", active=False)
    definitions.copy("get_stock_summary")
    token = await company.person_token()
    async with agent(company, tool_definitions_dir=definitions.folder):
        assert (await company.world.call(token, "count_orders"))["metricas"] == {"total": 0}
        first, *others = await doctor(company)
        admin = await sign_in(company.world)
        page = await admin.read(f"/admin/tenants/{company.id}/tools")
    assert first.startswith(f"ok edge agent: version {__version__} on mock, with ")
    assert "count_orders" in first
    assert "find_product" not in first
    assert sorted(others) == [
        "ok edge agent's count_orders: the agent runs a statement of its own for pedidos.yaml",
        "ok edge agent's order: the copies of get_order.yaml differ, "
        "in nothing that affects access",
        "warning edge agent's find_product: the agent has no active copy of find_product.yaml "
        "Fix: Have the DBA run `guarita-edge pull`.",
    ]
    assert f"Versão {__version__} · Dados de exemplo Operações: " in page
    assert "pedidos.yaml Consulta própria" in page
    assert "find_product.yaml Falta no agente" in page


async def test_statement_in_a_variable_is_reported_and_pull_says_that_it_stays(
    company, definitions, warehouse, monkeypatch
):
    definitions.write("pedidos.yaml", TOOL | {"title": "Antigo"})
    monkeypatch.setenv("POSTGRES_QUERY_COUNT_ORDERS", f"{OF_A_PERIOD} AND 1 = 0")
    await put_behind_the_edge(company)
    settings = {"postgres_url": warehouse.url, "tool_definitions_dir": definitions.folder}
    assert any("a statement of its own" in each for each in await findings(company, **settings))
    [change], _ = await fetch_changes(settings_for(company, **settings), [])
    assert change.notes[0].startswith("POSTGRES_QUERY_COUNT_ORDERS stays in force")


async def test_check_skips_what_is_off_and_fails_on_a_conflict(company, definitions):
    definitions.copy("get_order", sql="SELECT 1 FROM absent WHERE 1 = :branch_id")
    definitions.write("pedidos.yaml", TOOL | FOR_ALL_BRANCHES)
    definitions.write("new.yaml", sales_with("not_on_the_server_yet"))
    await put_behind_the_edge(company)

    async def failed():
        found = await findings(company, tool_definitions_dir=definitions.folder)
        assert not any(each.startswith("warning") for each in found)
        return {each.split()[1] for each in found if each.startswith("FAILED")}

    assert await failed() == {"order:", "count_orders:", "not_on_the_server_yet:"}
    for name in ("get_order", "count_orders"):
        await set_switch(company.world.store, name, company.id, on=False)
    await company.world.settle()
    assert await failed() == {"not_on_the_server_yet:"}


async def test_pull_shows_the_difference_and_writes_only_what_is_approved(
    company, definitions, server_files
):
    mine = definitions.write("meus.yaml", json.dumps(TOOL | FOR_ALL_BRANCHES, indent=1))
    before = mine.read_text()
    own = definitions.copy("get_order", sql="SELECT 1 FROM meus WHERE 1 = :branch_id")
    token = await company.person_token()
    async with agent(company, tool_definitions_dir=definitions.folder):
        declined = await pull(company, definitions, answers="n\n")
        assert '\n- "perBranch": false\n' in declined.stdout
        assert f'\n+ "sql": "{OF_A_PERIOD}",\n' in declined.stdout
        assert "1 to change, 0 approved." in declined.stdout
        assert (await pull(company, definitions)).returncode == 1
        assert mine.read_text() == before

        await pull(company, definitions, answers="y\n")
        assert mine.read_text().strip() == (server_files.folder / "pedidos.yaml").read_text()
        assert mine.with_name("meus.yaml.old").read_text() == before

        async def is_answered():
            return (await company.world.call(token, "count_orders")).get("outcome") == "ok"

        async def is_reported():
            await is_answered()
            return not any("count_orders:" in each for each in await doctor(company))

        await eventually(is_answered)
        await eventually(is_reported)
    assert "FROM meus" in own.read_text()
    settings = settings_for(company, tool_definitions_dir=definitions.folder)
    assert await fetch_changes(settings, []) == ([], [])


async def test_pull_offers_only_the_tenants_tools_that_are_on_at_both_ends(company, definitions):
    await put_behind_the_edge(company)
    settings = settings_for(company, tool_definitions_dir=definitions.folder)
    [change], _ = await fetch_changes(settings, [])
    assert change.path == definitions.folder / "count_orders.yaml"
    with pytest.raises(SetupError, match="proposes no tool theirs"):
        await fetch_changes(settings, ["theirs"])
    with pytest.raises(SetupError, match="refused EDGE_AGENT_TOKEN"):
        await fetch_changes(
            settings.model_copy(update={"edge_agent_tenant_id": "someone-else"}), []
        )

    definitions.write("off.yaml", TOOL | {"active": False})
    assert await fetch_changes(settings, []) == ([], [])
    [change], _ = await fetch_changes(settings, ["count_orders"])
    assert change.path.name == "off.yaml"


async def test_pull_refuses_a_statement_that_writes_and_hides_nothing(
    company, definitions, server_files
):
    await put_behind_the_edge(company)
    settings = settings_for(company, tool_definitions_dir=definitions.folder)
    path = server_files.write(f"{company.id}/late.yaml", TOOL | {"name": "late"})
    await eventually(lambda: "late" in company.world.catalog.of(company.id))

    path.write_text("# one\r# two\n" + path.read_text(), newline="")
    [change], _ = await fetch_changes(settings, ["late"])
    assert "+# one\\r# two" in change.difference()

    # The server goes on with the last good version, and proposes the file as it is.
    path.write_text(json.dumps(TOOL | {"name": "late", "sql": "DELETE FROM orders"}))
    refused = await pull(company, definitions, "late", answers="y\n")
    assert (refused.returncode, list(definitions.folder.iterdir())) == (1, [])
    assert "late: sql: must be exactly one SELECT" in refused.stderr


async def test_previous_token_works_until_it_is_removed(world, company):
    token = await company.person_token()
    new = f"novo-token-de-{company.id}"
    async with agent(company):
        await company.update(edgeAgent={"token": new, "previousToken": token_of(company)})

        async def is_named():
            assert (await world.call(token, "get_stock_summary"))["outcome"] == "ok"
            return "an agent still uses the previous one" in (await doctor(company))[-1]

        await eventually(is_named)
    assert (await findings(company, edge_agent_token=new))[-1].startswith("ok link")
    await company.update(edgeAgent={"token": new})
    assert "refused EDGE_AGENT_TOKEN" in (await findings(company))[-1]


async def test_listening_agent_is_called_with_either_token(world, company):
    token = await company.person_token()
    async with legacy_agent(company) as url:
        entry = {"mode": "legacy-server", "url": url, "token": f"novo-token-de-{company.id}"}
        await company.update(edgeAgent=entry | {"previousToken": token_of(company)})
        assert (await world.call(token, "get_stock_summary"))["outcome"] == "ok"
        assert "an agent still uses the previous one" in (await doctor(company))[-1]
        assert (await world.http.post(f"{url}/agent/report")).status_code == 401
        await company.update(edgeAgent=entry)
        assert "HTTP 401" in (await world.call(token, "get_stock_summary"))["message"]


async def test_previous_token_is_one_tenants_and_needs_a_new_one(world, company):
    await put_behind_the_edge(company)
    other = await world.company()
    with pytest.raises(SetupError, match=f"'{company.id}'.s too"):
        await other.update(edgeAgent={"token": "x" * 20, "previousToken": token_of(company)})
    with pytest.raises(SetupError, match="previousToken needs a new `token`"):
        await other.update(edgeAgent={"previousToken": "x" * 20})


async def test_short_token_gets_a_warning_on_both_sides(world, company):
    entry = {**company.tenant, "wms": {"type": "edge-agent"}, "edgeAgent": {"token": "curto"}}
    applied = await world.apply({"tenants": [entry]})
    assert any("short enough to guess" in each for each in applied.warnings)
    assert "short enough to guess" in (await doctor(company))[-1]
    assert "short enough to guess" in (await findings(company, edge_agent_token="curto"))[-2]
