import asyncio
from urllib.parse import urlsplit

import pytest
from mcp import MCPError

from tests.support.world import mcp_client, open_world

WAREHOUSE_TOOLS = {
    *("get_inbound_status", "get_inbound_products", "get_stock_summary", "get_picking_status"),
    *("get_orders_flow_by_date", "get_billed_orders_count", "find_product", "get_order"),
}


@pytest.fixture
async def token(company):
    return await company.person_token()


@pytest.mark.parametrize("mode", ["2026-07-28", "legacy", "auto"])
async def test_clients_of_both_eras_list_and_call(world, token, mode):
    async with world.mcp(token, mode=mode) as client:
        tools = (await client.list_tools()).tools
        result = await client.call_tool("get_stock_summary", {})
    assert {tool.name for tool in tools} == {*WAREHOUSE_TOOLS, "whoami"}
    assert result.structured_content["metricas"]["onHand"] > 0


@pytest.mark.parametrize("revision", ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"])
async def test_older_revisions_are_served_without_a_session(world, token, revision):
    params = {
        "protocolVersion": revision,
        "capabilities": {},
        "clientInfo": {"name": "x", "version": "1"},
    }
    response = await world.rpc(token, "initialize", params)
    assert response.json()["result"]["protocolVersion"] == revision
    assert "mcp-session-id" not in response.headers


async def test_tools_take_the_documented_arguments(world, token):
    common = {"tenantId", "branchId", "userId", "channel", "traceId"}
    dates = {"targetDate", "initialDate", "finalDate"}
    async with world.mcp(token) as client:
        tools = {
            tool.name: set(tool.input_schema["properties"])
            for tool in (await client.list_tools()).tools
        }
    assert {
        name: arguments - common for name, arguments in tools.items() if arguments >= common
    } == {
        "get_inbound_status": set(),
        "get_inbound_products": {"protocolId"},
        "get_stock_summary": set(),
        "get_picking_status": set(),
        "get_orders_flow_by_date": dates,
        "get_billed_orders_count": dates,
        "find_product": {"query"},
        "get_order": {"orderId"},
    }


async def test_token_may_come_as_x_mcp_token(world, token):
    async with mcp_client(f"{world.url}/mcp/", {"x-mcp-token": token}) as client:
        assert (await client.call_tool("whoami", {})).structured_content["name"] == "Ana Teste"


@pytest.mark.parametrize("path", ["/mcp", "/mcp/"])
@pytest.mark.parametrize("bad", [None, "errado", "gsender_x.y.z"])
async def test_no_good_token_is_401(world, path, bad):
    response = await world.rpc(bad, path=path)
    assert response.status_code == 401
    assert response.headers["www-authenticate"].startswith("Bearer")
    assert "x-mcp-token" in response.text
    assert not -32768 <= response.json()["error"]["code"] <= -32000


async def test_foreign_host_or_origin_is_refused(new_world):
    world = await new_world(public_url="https://guarita.example", worker=False)
    token = await (await world.company()).person_token()

    async def status(**headers):
        return (await world.rpc(token, headers=headers)).status_code

    assert await status(Host="guarita.example") == await status(Host="guarita.example:443") == 200
    assert await status(Host="outro.example") == 421
    assert await status(Origin="https://outro.example") == 403
    assert await status(Origin="https://claude.ai.outro.example") == 403
    assert await status(Origin="https://claude.ai") == 200
    assert await status(Origin="https://chatgpt.com") == 200


async def test_operator_chooses_the_other_origins(new_world):
    listed = "https://Chat.example/, https://b.example"
    world = await new_world(mcp_allowed_origins=listed, worker=False)
    token = await (await world.company()).person_token()
    origins = ["https://chat.example", "https://b.example", "https://claude.ai"]
    answers = [await world.rpc(token, headers={"Origin": origin}) for origin in origins]
    assert [answer.status_code for answer in answers] == [200, 200, 403]


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        (
            "get_stock_summary",
            {"branch": "SP01"},
            "Unknown argument 'branch'. Did you mean 'branchId'?",
        ),
        ("get_stock_summary", {"branchId": 1.5}, "'branchId'"),
        ("get_stock_summary", {"branchId": ["SP01"]}, "'branchId'"),
        ("get_stock_summary", {"branchId": ""}, "'branchId'"),
        ("get_stock_summary", {"traceId": "a\x00b"}, "'traceId': holds a NUL"),
        ("get_order", {}, "orderId"),
        ("find_product", {"query": "x" * 101}, "'query'"),
        ("find_product", {"query": " "}, "'query'"),
        ("get_billed_orders_count", {"targetDate": "2026-02-30"}, "'targetDate'"),
        ("get_billed_orders_count", {"targetDate": "ontem"}, "'targetDate'"),
        ("whoami", {"name": "outro"}, "'name'"),
    ],
)
async def test_bad_arguments_are_rejected_by_name(world, token, tool, arguments, named):
    error = await world.call(token, tool, **arguments)
    assert error["code"] == "INVALID_ARGUMENTS"
    assert named in error["message"]


async def test_nan_and_deep_nesting_are_refused(world, token):
    nested = []
    for _ in range(40):
        nested = [nested]
    for value, why in [(float("nan"), "finite"), (nested, "nested too deep")]:
        params = {"name": "find_product", "arguments": {"query": value}}
        assert why in (await world.rpc(token, "tools/call", params)).text


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ({"initialDate": "2026-03-02", "finalDate": "2026-03-01"}, "is after"),
        ({"initialDate": "2025-01-01", "finalDate": "2026-01-02"}, "367 days"),
        ({"targetDate": "2026-03-01", "finalDate": "2026-03-05"}, "not both"),
        ({"finalDate": "2026-03-01"}, "needs initialDate"),
        ({"targetDate": "9999-12-31"}, "between the years"),
    ],
)
async def test_impossible_periods_say_why(world, token, arguments, why):
    error = await world.call(token, "get_orders_flow_by_date", **arguments)
    assert error["code"] == "INVALID_PERIOD"
    assert why in error["message"]


async def test_body_over_a_mebibyte_is_refused(world, token):
    params = {"name": "find_product", "arguments": {"query": "x" * 2**20}}
    assert (await world.rpc(token, "tools/call", params)).status_code == 413


async def test_unknown_tool_is_a_protocol_error_that_lists_the_callers_tools(world, company):
    token = await company.person_token(scopes=["picking_status"])
    with pytest.raises(MCPError) as raised:
        await world.call(token, "apagar_tudo")
    assert raised.value.code == -32602
    assert raised.value.message.endswith("Use one of: get_picking_status, whoami.")


async def test_health_needs_no_credential(world):
    assert (await world.http.get(f"{world.url}/health")).json() == {"status": "ok"}


async def test_runtime_shows_the_callers_adapters_and_no_secret(world, warehouse):
    llm = {"apiKey": "sk-segredo", "model": "modelo"}
    company = await world.company(wms=warehouse.source, llm=llm, orchestration={"mode": "llm-mcp"})
    url, headers = f"{world.url}/api/runtime", {"x-mcp-token": await company.integrator()}
    assert (await world.http.get(url)).status_code == 401
    assert (await world.http.get(url, headers=headers)).json()["tenants"] == [
        {
            "tenantId": company.id,
            "channels": ["mcp", "whatsapp"],
            "sources": {"wms": "postgres"},
            "mode": "llm-mcp",
            "llm": {"provider": "openai-compatible", "model": "modelo"},
            "speechToText": {"provider": "openai-compatible", "model": "whisper-1"},
            "textToSpeech": {"provider": "openai-compatible", "model": "tts-1"},
        }
    ]


async def test_server_offers_no_stream_and_stops_with_a_request_left_open(stores):
    async with open_world(await stores.new_variables(), worker=False) as world:
        token = await (await world.company()).person_token()
        headers = {"Authorization": f"Bearer {token}", "Accept": "text/event-stream"}
        assert (await world.http.get(f"{world.url}/mcp", headers=headers)).status_code == 405
        reader, writer = await asyncio.open_connection("127.0.0.1", urlsplit(world.url).port)
        writer.write(
            f"POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nx-mcp-token: {token}\r\n"
            "Content-Type: application/json\r\nContent-Length: 99\r\n\r\n{".encode()
        )
        await world.call(token, "whoami")
    await reader.read()
    assert reader.at_eof()
    writer.close()
