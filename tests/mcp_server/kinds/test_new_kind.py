"""A kind that exists only here gets all that the gate gives, with no change to the server."""

import json
from contextlib import nullcontext

import pytest

from edge_agent.operations import Operations
from edge_agent.settings import EdgeSettings
from mcp_server.kinds import registry
from mcp_server.manage.tools.checks import check_tools
from mcp_server.manage.tools.files import definition_schema
from mcp_server.settings import ServerSettings
from mcp_server.tools.kind import Finding, Kind
from mcp_server.tools.listing import declared_fields
from mcp_server.tools.results import Result, declared_data
from mcp_server.tools.tool import Signature
from shared.definitions.tool import ToolDefinition, refuse_unknown


class FixedDefinition(ToolDefinition):
    KEY = "fixed"

    fixed: dict[str, str | float]

    def check_kind(self):
        refuse_unknown("fixed", self.fixed, self.outputs)


class FixedKind(Kind[FixedDefinition]):
    definition = FixedDefinition

    def signature(self, tool):
        return Signature(result_fields=declared_fields(tool.definition))

    def open(self, resources):
        async def run(call):
            return Result(data=declared_data(call.definition, call.definition.fixed))

        return nullcontext(run)

    async def check_tenant(self, tools, tenant, settings, sources):
        return [Finding("warning", f"{tool.definition.name} never changes") for tool in tools]


FREIGHT = {
    "name": "get_freight",
    "title": "Frete",
    "description": "A tabela de frete.",
    "scope": "orders_flow",
    "fixed": {"carrier": "Rápido Sul", "price": 25.5},
    "outputSchema": {"properties": {"carrier": {"type": "string"}, "price": {"type": "number"}}},
    "labels": {"carrier": "Transportadora", "price": "Preço"},
    "units": {"price": "BRL"},
    "chat": {"keywords": ["frete"]},
}


@pytest.fixture(autouse=True)
def _registered():
    """The one line that a new kind adds to the registry."""
    registry.KINDS.append(FixedKind())
    yield
    registry.KINDS.pop()


async def test_its_tool_is_called_cut_to_level_audited_and_answered_in_chat(definitions, new_world):
    definitions.write("freight.yaml", FREIGHT)
    world = await new_world(tool_definitions_dir=definitions.folder)
    company = await world.company()

    result = await world.call(await company.person_token(maxInfoLevel=1), "get_freight")
    assert result["carrier"] == "Rápido Sul"
    assert "price" not in json.dumps(result)
    audited = await world.rows("SELECT result FROM audit_log WHERE tool = 'get_freight'")
    assert audited == [{"result": "ok"}]
    assert "get_freight" not in await world.tool_names(await company.person_token(scopes=["x"]))

    chat = await company.chat()
    assert "Preço: R$ 25,50" in await chat.ask("frete")


async def test_its_files_are_checked_and_completed(definitions):
    definitions.write("acme/freight.yaml", FREIGHT)
    broken = definitions.write("broken.yaml", FREIGHT | {"name": "other", "fixed": {"prize": 1}})
    found = await check_tools(ServerSettings(tool_definitions_dir=definitions.folder))
    assert found.faults == [f"{broken}: fixed: 'prize' is not declared. Did you mean 'price'?"]
    assert "get_freight never changes" in found.warnings
    assert "fixed" in definition_schema()["properties"]


def test_edge_agent_passes_over_its_files_but_not_over_a_misspelt_statement(definitions):
    foreign = definitions.write("stock.yaml", FREIGHT | {"name": "get_stock_summary"})
    misspelt = definitions.copy("get_order", sql=None, sqll="SELECT 1")
    settings = EdgeSettings(edge_data_backend="mock", tool_definitions_dir=definitions.folder)
    operations = Operations(settings)
    names = {operation.definition.name for operation in operations}
    assert "get_picking_status" in names
    assert "get_stock_summary" not in names
    assert list(operations.passed_over()) == [foreign]
    assert operations.library.faults == {
        misspelt: f"{misspelt}: sqll: unknown key. Did you mean 'sql'?"
    }
