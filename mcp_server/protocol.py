"""The gate as an MCP server."""

import json
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import mcp_types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext

from mcp_server import whoami
from mcp_server.callers import Caller
from mcp_server.gate import Gate
from shared.definitions import MARKDOWN
from shared.wire import CallError, ErrorCode

Context = ServerRequestContext[Any, Any]


def build_server(gate: Gate, caller_of: Callable[[Context], Caller]) -> Server[Any]:
    async def list_tools(ctx: Context, _: object) -> mcp_types.ListToolsResult:
        tools = await gate.tools_for(caller_of(ctx))
        return mcp_types.ListToolsResult(tools=[*(tool.listing for tool in tools), whoami.LISTING])

    async def call_tool(
        ctx: Context, params: mcp_types.CallToolRequestParams
    ) -> mcp_types.CallToolResult:
        try:
            return _result(await gate.call(caller_of(ctx), params.name, params.arguments or {}))
        except CallError as error:
            if error.code is ErrorCode.UNKNOWN_TOOL:
                raise MCPError(mcp_types.INVALID_PARAMS, error.message, error.to_wire()) from error
            return _result(error.to_wire(), is_error=True)

    return Server(
        "guarita",
        title="Guarita",
        version=version("guarita"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        # Without this the SDK lists every tool on each call, to check headers that no tool uses.
        get_tool_input_schema=lambda _: None,
    )


def _result(content: dict[str, Any], *, is_error: bool = False) -> mcp_types.CallToolResult:
    if MARKDOWN in content:
        # Beside structured content, some clients would not show the text to their model.
        return mcp_types.CallToolResult(content=[mcp_types.TextContent(text=content[MARKDOWN])])
    text = json.dumps(content, ensure_ascii=False, separators=(",", ":"))
    return mcp_types.CallToolResult(
        content=[mcp_types.TextContent(text=text)], structured_content=content, is_error=is_error
    )
