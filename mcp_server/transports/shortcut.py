"""Answering a tool call without the SDK's three passes over its result.

They exist to drop what a client's protocol does not know, and cost a fourteenth of a call. Requests
are checked as the SDK checks them. Other protocols than the two named here take the long way, and
so does stdio, where the SDK also checks that the handshake came first.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from mcp.server import ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp_types import SERVER_INFO_META_KEY, CallToolRequestParams, InputRequiredResult
from mcp_types.methods import validate_client_request

ToolResult = dict[str, Any] | InputRequiredResult

_MODERN, _LEGACY = "2026-07-28", "2025-11-25"


@dataclass(frozen=True)
class Shortcut:
    """A middleware of the SDK's server."""

    call_tool: Callable[[ServerRequestContext, CallToolRequestParams], Awaitable[ToolResult]]
    server_info: dict[str, Any]

    async def __call__(self, ctx: ServerRequestContext, call_next: CallNext) -> HandlerResult:
        is_call = ctx.method == "tools/call" and ctx.request_id is not None
        if not is_call or ctx.request is None or ctx.protocol_version not in (_MODERN, _LEGACY):
            return await call_next(ctx)
        validate_client_request(ctx.method, ctx.protocol_version, ctx.params)
        params = CallToolRequestParams.model_validate(ctx.params, by_name=False)
        result = await self.call_tool(ctx, params)
        if not isinstance(result, dict):
            result = result.model_dump(by_alias=True, mode="json", exclude_none=True)
        if ctx.protocol_version == _LEGACY:
            return {key: value for key, value in result.items() if key != "resultType"}
        meta = {**result.get("_meta", {}), SERVER_INFO_META_KEY: self.server_info}
        return {**result, "_meta": meta}
