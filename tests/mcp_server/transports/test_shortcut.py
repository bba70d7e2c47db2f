"""The shortcut beside the SDK's own way, which it must not be told apart from."""

import anyio
import httpx2
import mcp_types
import pytest
from mcp import MCPError
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.shared.memory import create_client_server_memory_streams
from mcp.shared.message import SessionMessage

from mcp_server.transports import mcp
from mcp_server.transports.shortcut import Shortcut
from shared.wire import CONFIRMATION_ID

TEXT = {"resultType": "complete", "content": [{"type": "text", "text": "ação"}], "isError": False}
RESULTS = {
    "text": TEXT,
    "structured": {**TEXT, "structuredContent": {"branchId": None, "rows": [{"qty": 1.5}]}},
    "failure": {**TEXT, "isError": True, "structuredContent": {"code": "LOCKED"}},
    "meta": {**TEXT, "_meta": {"guarita/digest": "abc"}},
    "question": mcp.ask_confirmation({"terms": "Aceita?", CONFIRMATION_ID: "c1"}),
}
MODERN, LEGACY = "2026-07-28", "2025-11-25"
META = {
    "io.modelcontextprotocol/protocolVersion": MODERN,
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
}


async def call_tool(_, params):
    if params.name not in RESULTS:
        raise MCPError(mcp_types.INVALID_PARAMS, "Unknown tool.")
    return RESULTS[params.name]


async def ask(protocol, params, *, short):
    server = Server("peer", version="1", get_tool_input_schema=lambda _: None)
    if short:
        server.middleware.append(Shortcut(call_tool, server.server_info_stamp))
    else:
        server.add_request_handler("tools/call", mcp_types.CallToolRequestParams, call_tool)
    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)
    headers = {
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": protocol,
        "Mcp-Method": "tools/call",
        "Mcp-Name": params["name"],
    }
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    transport = httpx2.ASGITransport(manager.handle_request)
    async with manager.run(), httpx2.AsyncClient(transport=transport) as http:
        response = await http.post("http://127.0.0.1/", headers=headers, json=body)
    return response.status_code, response.json()


@pytest.mark.parametrize(
    ("protocol", "name"),
    [(MODERN, name) for name in RESULTS]
    + [(LEGACY, name) for name in RESULTS if name != "question"],
)
async def test_result_is_what_the_sdk_would_send(protocol, name):
    params = {"name": name, "_meta": META} if protocol == MODERN else {"name": name}
    status, body = await ask(protocol, params, short=True)
    assert (status, body) == await ask(protocol, params, short=False)
    assert "result" in body


@pytest.mark.parametrize(
    ("protocol", "wrong"),
    [
        (MODERN, {"name": "absent"}),
        (MODERN, {"arguments": [1]}),
        (MODERN, {"requestState": 7}),
        (MODERN, {"inputResponses": {"terms": {"action": "perhaps"}}}),
        (MODERN, {"_meta": {**META, "progressToken": []}}),
        (MODERN, {"_meta": {**META, "io.modelcontextprotocol/clientInfo": {"name": 1}}}),
        (LEGACY, {"name": "absent"}),
        (LEGACY, {"arguments": [1]}),
        (LEGACY, {"task": {"ttl": "long"}}),
        (LEGACY, {"_meta": {"progressToken": []}}),
    ],
)
async def test_wrong_request_is_refused_as_the_sdk_would(protocol, wrong):
    params = {"name": "text", **({"_meta": META} if protocol == MODERN else {}), **wrong}
    status, body = await ask(protocol, params, short=True)
    assert (status, body) == await ask(protocol, params, short=False)
    assert body["error"]["code"] == mcp_types.INVALID_PARAMS


async def test_call_on_a_stream_is_refused_before_the_handshake():
    server = Server("peer", version="1")
    server.add_request_handler("tools/call", mcp_types.CallToolRequestParams, call_tool)
    server.middleware.append(Shortcut(call_tool, server.server_info_stamp))
    call = mcp_types.JSONRPCRequest(
        jsonrpc="2.0", id=1, method="tools/call", params={"name": "text"}
    )
    async with (
        create_client_server_memory_streams() as ((replies, requests), streams),
        anyio.create_task_group() as group,
    ):
        group.start_soon(server.run, *streams, server.create_initialization_options())
        await requests.send(SessionMessage(call))
        reply = (await replies.receive()).message
        group.cancel_scope.cancel()
    assert "before initialization" in reply.error.message
