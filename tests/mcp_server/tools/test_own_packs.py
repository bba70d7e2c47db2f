"""A pack in the operator's folder, with its own Python, instructions and source."""

import pytest

from mcp_server.kinds.registry import load_catalog
from mcp_server.settings import ServerSettings
from shared.documents import DocumentError
from tests.support.api import open_api
from tests.support.commands import guarita
from tests.support.definitions import Definitions
from tests.support.edge import agent
from tests.support.stores import run_sql
from tests.support.world import in_own_task, open_world

TOOL = {"title": "Frete", "description": "Frete.", "scope": "frete"}
QUOTE = TOOL | {
    "name": "cotar",
    "python": "prices:quote",
    "inputSchema": {"type": "object", "properties": {"km": {"type": "number"}}},
    "outputSchema": {"properties": {"price": {"type": "number"}}},
}
TRUCKS = TOOL | {"name": "frota", "perBranch": False, "sql": "SELECT 7 AS n", "metrics": ["n"]}
TRACK = TOOL | {
    "name": "rastrear",
    "http": {"path": "/carga"},
    "outputSchema": {"properties": {"id": {"type": "string"}}},
}
PRICES = """
from .json import RATE

def quote(km):
    return {"price": km * RATE}
"""


def write_freight(definitions):
    definitions.write("frete/pack.yaml", "instructions: Cote antes de prometer.")
    definitions.write("frete/prices.py", PRICES)
    # Named as a library is, which it must not hide.
    definitions.write("frete/json.py", "RATE = 3")
    definitions.write("frete/cotar.yaml", QUOTE)
    definitions.write("frete/frota.yaml", TRUCKS | {"sql": "SELECT COUNT(*) AS n FROM trucks"})
    definitions.write("frete/rastrear.yaml", TRACK)
    definitions.write("frete/evals/questions.yaml", "- no tool")


def catalog_of(definitions):
    return load_catalog(ServerSettings(tool_definitions_dir=definitions.folder))


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("packs") / "tools")
    write_freight(definitions)
    definitions.write("extras/pack.yaml", "source: wms")
    definitions.write("extras/sete.yaml", TRUCKS | {"name": "sete"})
    settings = {
        "tool_definitions_dir": definitions.folder,
        "postgres_url": "postgresql://127.0.0.1:1/x",
    }
    async with in_own_task(open_world(await stores.new_variables(), **settings)) as opened:
        yield opened


async def test_pack_brings_its_python_and_instructions_to_the_tenants_that_have_it(world):
    company = await world.company(packs=["frete"], wms=None)
    async with world.mcp(await company.person_token(scopes=["*"])) as client:
        assert "Cote antes de prometer." in client.instructions
        assert (await client.call_tool("cotar", {"km": 10})).structured_content["price"] == 30
    other = await world.company()
    assert "cotar" not in await world.tool_names(await other.person_token(scopes=["*"]))


async def test_pack_reads_the_source_of_its_own_name(world, stores):
    url = await stores.new_database_url()
    await run_sql(url, "CREATE TABLE trucks AS SELECT generate_series(1, 4) AS id")
    company = await world.company(packs=["frete"], sources={"frete": {"url": url}})
    token = await company.person_token(scopes=["*"])
    assert (await world.call(token, "frota"))["metricas"] == {"n": 4}
    async with open_api() as api:
        await company.update(sources={"frete": api.source()})
        assert (await world.call(token, "rastrear"))["id"] == "1"


async def test_agent_runs_a_pack_that_reads_the_warehouse(world):
    company = await world.company(packs=["extras"])
    async with agent(company, tool_definitions_dir=world.settings.tool_definitions_dir):
        token = await company.person_token(scopes=["*"])
        assert (await world.call(token, "sete"))["metricas"] == {"n": 7}


async def test_such_a_pack_does_not_let_two_tenants_onto_the_global_database(world):
    await world.company(packs=["extras"], wms={"type": "postgres"})
    with pytest.raises(DocumentError, match="shared"):
        await world.company(packs=["analises"], wms={"type": "postgres"})


def test_folder_without_a_pack_file_is_still_a_tenants(definitions):
    definitions.write("acme/frota.yaml", TRUCKS)
    definitions.write("beta/pack.yaml", TRUCKS | {"name": "pack"})
    definitions.write("beta/prices.py", "raise SystemExit")
    definitions.write("beta/cotar.yaml", QUOTE)
    catalog = catalog_of(definitions)
    assert catalog.tenant_ids == ["acme", "beta"]
    assert (catalog.of("acme")["frota"].pack, catalog.of("beta")["pack"].pack) == ("wms", "wms")
    assert "the pack has no function" in catalog.faults[definitions.folder / "beta/cotar.yaml"]


def test_pack_comes_changes_and_goes_while_the_server_runs(definitions):
    definitions.write("acme/frota.yaml", TRUCKS)
    catalog = catalog_of(definitions)
    write_freight(definitions)
    catalog.refresh()
    assert (catalog.faults, catalog.tenant_ids) == ({}, ["acme"])
    assert (catalog.of("acme")["frota"].source, catalog.of("acme")["frota"].tenant_id) == (
        "frete",
        "acme",
    )

    manifest = definitions.write("frete/pack.yaml", "source: erp")
    catalog.refresh()
    assert catalog.of("acme")["frota"].source == catalog.of(None)["rastrear"].source == "erp"

    definitions.write("frete/pack.yaml", "sorce: other")
    catalog.refresh()
    assert (list(catalog.faults), catalog.of(None)["frota"].source) == ([manifest], "erp")
    assert "frota" not in catalog_of(definitions).of(None)

    manifest.unlink()
    catalog.refresh()
    assert "frete" not in {*catalog.packs, *catalog.manifests}
    assert "cotar" not in catalog.of(None)


def test_packs_faults_are_named_and_cost_no_other_tool(definitions):
    write_freight(definitions)
    definitions.write("frete/prices.py", "import not_installed")
    stolen = definitions.write(
        "frete/estoque.yaml", TRUCKS | {"name": "get_stock_summary", "operation": "stock"}
    )
    catalog = catalog_of(definitions)
    assert (
        "No module named 'not_installed'" in catalog.faults[definitions.folder / "frete/cotar.yaml"]
    )
    assert "is a built-in tool's" in catalog.faults[stolen]
    assert catalog.of(None)["get_stock_summary"].is_built_in
    assert "frota" in catalog.of(None)


async def test_pack_is_served_alone(definitions):
    write_freight(definitions)
    chat = {
        "patterns": ["frete {km}"],
        "arguments": {"km": {"take": "number"}},
        "reply": "Custa {price}.",
    }
    definitions.write("frete/cotar.yaml", QUOTE | {"chat": chat})
    definitions.write("frete/pack.yaml", "variables: {url: FRETE_URL}")
    env = {"TOOL_DEFINITIONS_DIR": definitions.folder, "FRETE_URL": "postgresql://127.0.0.1:1/x"}
    done = await guarita("chat", "--pack", "frete", "--branch", "01", env=env, stdin="frete 10\n")
    assert "Custa 30." in done.stdout, done.stderr
