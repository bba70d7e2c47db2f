"""SQL Server and MySQL as an operator and a DBA meet them: `doctor`, `check` and `statements`."""

import pytest

from tests.support.commands import guarita
from tests.support.edge import GUARITA_EDGE, put_behind_the_edge, variables_for

WAREHOUSE = {"inbound_tasks", "orders", "picking_orders", "stock_daily_summary"}
FOR_POSTGRES = {
    "name": "backups",
    "title": "Reservas",
    "description": "Reservas.",
    "scope": "stock_summary",
    "perBranch": False,
    "sql": "SELECT backup || 'x' AS code FROM orders",
    "columns": ["code"],
}


@pytest.fixture
async def folder_of_tools(engine, definitions):
    await engine.load()
    definitions.write("backups.yaml", FOR_POSTGRES)
    return definitions.folder


def granted(output):
    lines = [line.split() for line in output.splitlines() if "GRANT SELECT ON" in line]
    return {words[3].rpartition(".")[2].strip("`") for words in lines}


async def test_operator_is_told_of_the_login_and_of_a_file_for_another_engine(
    world, engine, folder_of_tools
):
    company = await world.company(wms=engine.source)
    names = ["database_url", "redis_url", "guarita_secret_key"]
    env = {name.upper(): world.settings.require(name) for name in names}
    # Without these, `doctor` would call the real services.
    for name in ("mcp_server_url", "meta_graph_base_url", "llm_base_url"):
        env[name.upper()] = getattr(world.settings, name)
    env["TOOL_DEFINITIONS_DIR"] = folder_of_tools

    checked = await guarita("tools", "check", "--tenant", company.id, env=env)
    assert f"backups.yaml: on {engine.dialect}, its statement" in checked.stderr
    doctor = await guarita("doctor", "--tenant", company.id, env=env)
    lines = [
        " ".join(line.replace(f"{company.id}: ", "").split()) for line in doctor.stdout.splitlines()
    ]
    assert {f"ok source wms: {engine.dialect}", "ok tool find_product"} <= set(lines)
    assert any(line.startswith("FAILED tool backups") for line in lines)
    for output in (checked.stdout, doctor.stdout):
        assert granted(output) == WAREHOUSE
        assert engine.address.password not in output


async def test_dba_sees_each_statement_and_what_the_login_needs(company, engine, folder_of_tools):
    await put_behind_the_edge(company)
    env = variables_for(company, tool_definitions_dir=folder_of_tools, **engine.agent_settings)

    checked = await guarita("check", program=GUARITA_EDGE, env=env)
    [failure] = [line for line in checked.stdout.splitlines() if line.startswith("FAILED")]
    assert "backups: " in failure
    assert granted(checked.stdout) == WAREHOUSE

    printed = (await guarita("statements", program=GUARITA_EDGE, env=env)).stdout
    assert "-- backups never runs." in printed
    assert "ROLLBACK" in printed
    assert "TRANSLATE" not in printed
