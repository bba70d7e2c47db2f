"""The leanest server that the SDK's public API allows. It checks a bearer and nothing else."""

import gc
import json

import mcp_types
import orders
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from starlette.responses import Response

SCHEMA = {
    "type": "object",
    "properties": {
        "number": {"type": "integer", "minimum": 1},
        "note": {"type": "string", "maxLength": 200},
    },
    "required": ["number"],
}
BEARER = (b"authorization", f"Bearer {orders.TOKEN}".encode())


async def list_tools(_, __):
    tools = [mcp_types.Tool(name=name, input_schema=SCHEMA) for name in orders.NAMES]
    return mcp_types.ListToolsResult(tools=tools)


async def call_tool(_, params):
    row = await orders.find(params.arguments["number"])
    text = mcp_types.TextContent(text=json.dumps(row))
    return mcp_types.CallToolResult(content=[text], structured_content=row)


def lean():
    server = Server(
        "bench",
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        get_tool_input_schema=lambda _: SCHEMA,
    )
    server.middleware.clear()
    manager = StreamableHTTPSessionManager(server, stateless=True, json_response=True)

    async def live(receive, send):
        await receive()
        async with orders.pool, manager.run():
            gc.collect()
            gc.freeze()
            gc.set_threshold(50_000, 20, 100)
            await send({"type": "lifespan.startup.complete"})
            await receive()
        await send({"type": "lifespan.shutdown.complete"})

    async def app(scope, receive, send):
        if scope["type"] == "lifespan":
            await live(receive, send)
        elif BEARER in scope["headers"]:
            await manager.handle_request(scope, receive, send)
        else:
            await Response(status_code=401)(scope, receive, send)

    return app
