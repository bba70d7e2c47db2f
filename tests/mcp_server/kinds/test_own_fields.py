"""A tool may call its fields anything, the envelope's own names included."""

import jsonschema_rs
import pytest
from mcp_types import ElicitResult
from starlette.responses import JSONResponse

from tests.support.api import open_api
from tests.support.definitions import Definitions
from tests.support.world import in_own_task, open_world

ALWAYS_OURS = {
    "outcome": "aprovado",
    "next": "/itens?pagina=2",
    "traceId": "do-erp",
    "toolName": "martelo",
    "schemaVersion": 3,
    "ownFields": True,
}
SOMETIMES_OURS = {
    "confirmationId": 991,
    "markdown": "# Nota",
    "terms": 30,
    "message": 7,
    "code": 12,
    "labels": ["urgente"],
    "units": 4,
}
SENT = ALWAYS_OURS | SOMETIMES_OURS
TYPES = {str: "string", int: "integer", bool: "boolean", list: "array"}
READ = {
    "name": "ler",
    "title": "Ler",
    "description": "Lê um item.",
    "scope": "erp",
    "http": {"source": "erp", "path": "/item"},
    "outputSchema": {"properties": {name: {"type": TYPES[type(SENT[name])]} for name in SENT}},
}
WRITE = READ | {
    "name": "gravar",
    "annotations": {"readOnlyHint": False},
    "confirm": "Gravar o item?",
    "http": {"source": "erp", "method": "POST", "path": "/item"},
}
LABELLED = READ | {"name": "rotulado", "labels": {"code": "Código"}, "infoLevels": {"next": 3}}


@pytest.fixture(scope="module")
async def world(stores, tmp_path_factory):
    definitions = Definitions(tmp_path_factory.mktemp("own") / "tools")
    for tool in (READ, WRITE, LABELLED):
        definitions.write(f"{tool['name']}.yaml", tool)
    variables = await stores.new_variables()
    opening = open_world(variables, worker=False, tool_definitions_dir=definitions.folder)
    async with in_own_task(opening) as opened:
        yield opened


@pytest.fixture
async def api():
    async with open_api(JSONResponse(SENT)) as opened:
        yield opened


@pytest.fixture
async def token(world, api):
    company = await world.company(sources={"erp": api.source()})
    return await company.person_token(scopes=["erp"])


def assert_carries_every_field(result, tool):
    assert result["ownFields"] == ALWAYS_OURS
    assert {name: result[name] for name in SOMETIMES_OURS} == SOMETIMES_OURS
    assert (result["outcome"], result["toolName"], result["schemaVersion"]) == ("ok", tool, "1.0")
    assert len(result["traceId"]) == 32
    assert "next" not in result


async def test_read_carries_every_field_and_keeps_its_envelope(world, token):
    assert_carries_every_field(await world.call(token, "ler"), "ler")


async def test_write_is_confirmed_once_and_repeated_whole(world, token, api):
    asked = []

    async def accept(_, params):
        asked.append(params.message)
        return ElicitResult(action="accept", content={"aceito": True})

    async with world.mcp(token, elicitation_callback=accept) as client:
        first = await client.call_tool("gravar", {"idempotencyKey": "k1"})
        again = await client.call_tool("gravar", {"idempotencyKey": "k1"})
    assert_carries_every_field(first.structured_content, "gravar")
    assert again.structured_content == first.structured_content
    assert asked == ["Gravar o item?"]
    assert len(api.requests) == 1


async def test_terms_and_errors_still_fit_the_tools_schema(world, token, api):
    offer = await world.call(token, "gravar")
    assert (offer["outcome"], offer["terms"]) == ("needs_confirmation", "Gravar o item?")
    api.script.append(JSONResponse({}, 400))
    async with world.mcp(token) as client:
        [listing] = [tool for tool in (await client.list_tools()).tools if tool.name == "ler"]
        refusal = (await client.call_tool("ler", {})).structured_content
    assert refusal["code"] == "SOURCE_REFUSED"
    jsonschema_rs.validate(listing.output_schema, refusal)


async def test_field_gives_way_to_our_labels_and_obeys_its_level(world, token):
    result = await world.call(token, "rotulado")
    assert result["labels"] == {"code": "Código"}
    assert result["ownFields"]["labels"] == ["urgente"]
    assert "next" not in result["ownFields"]
