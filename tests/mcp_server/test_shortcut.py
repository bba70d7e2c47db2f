"""The shortcut beside the SDK's own way, which it must not be told apart from."""

import httpx2
import mcp_types
import pytest
from mcp import MCPError
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from mcp_server import elicitation
from mcp_server.shortcut import Shortcut
from shared.wire import CONFIRMATION_ID

TEXT = {"resultType": "complete", "content": [{"type": "text", "text": "ação"}], "isError": False}
RESULTS = {
    "text": TEXT,
    "structured": {**TEXT, "structuredContent": {"branchId": None, "rows": [{"qty": 1.5}]}},
    "failure": {**TEXT, "isError": True, "structuredContent": {"code": "LOCKED"}},
    "meta": {**TEXT, "_meta": {"guarita/digest": "abc"}},
    "question": elicitation.question({"terms": "Aceita?", CONFIRMATION_ID: "c1"}),
}
META = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {"elicitation": {}},
}


async def call_tool(_, params):
    if params.name not in RESULTS:
        raise MCPError(mcp_types.INVALID_PARAMS, "Unknown tool.")
    return RESULTS[params.name]


async def ask(params, *, short):
    server = Server("peer", version="1", get_tool_input_schema=lambda _: None)
    if short:
        server.middleware.append(Shortcut(call_tool, server.server_info_stamp))
    else:
        server.add_request_handler("tools/call", mcp_types.CallToolRequestParams, call_tool)
    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)
    headers = {
        "Accept": "application/json, text/event-stream",
        "MCP-Protocol-Version": "2026-07-28",
        "Mcp-Method": "tools/call",
        "Mcp-Name": params["name"],
    }
    body = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}
    transport = httpx2.ASGITransport(manager.handle_request)
    async with manager.run(), httpx2.AsyncClient(transport=transport) as http:
        response = await http.post("http://127.0.0.1/", headers=headers, json=body)
    return response.status_code, response.json()


@pytest.mark.parametrize("name", RESULTS)
async def test_result_is_what_the_sdk_would_send(name):
    params = {"name": name, "_meta": META}
    status, body = await ask(params, short=True)
    assert (status, body) == await ask(params, short=False)
    assert "result" in body


@pytest.mark.parametrize(
    "wrong",
    [
        {"name": "absent"},
        {"arguments": [1]},
        {"requestState": 7},
        {"inputResponses": {"terms": {"action": "perhaps"}}},
        {"_meta": {**META, "progressToken": []}},
        {"_meta": {**META, "io.modelcontextprotocol/clientInfo": {"name": 1}}},
    ],
)
async def test_wrong_request_is_refused_as_the_sdk_would(wrong):
    params = {"name": "text", "_meta": META, **wrong}
    status, body = await ask(params, short=True)
    assert (status, body) == await ask(params, short=False)
    assert body["error"]["code"] == mcp_types.INVALID_PARAMS
