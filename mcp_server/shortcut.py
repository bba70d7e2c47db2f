"""Answering a tool call without the SDK's three passes over its result.

They exist to drop what a client's protocol does not know, and cost a fourteenth of a call. Requests
are checked as the SDK checks them, and any protocol but the one named here takes the long way.
"""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

from mcp.server import ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp_types import SERVER_INFO_META_KEY, CallToolRequestParams, InputRequiredResult
from mcp_types.methods import validate_client_request

ToolResult = dict[str, Any] | InputRequiredResult

_CALL = "tools/call", "2026-07-28"


@dataclass(frozen=True)
class Shortcut:
    """A middleware of the SDK's server."""

    call_tool: Callable[[ServerRequestContext, CallToolRequestParams], Awaitable[ToolResult]]
    server_info: dict[str, Any]

    async def __call__(self, ctx: ServerRequestContext, call_next: CallNext) -> HandlerResult:
        if (ctx.method, ctx.protocol_version) != _CALL or ctx.request_id is None:
            return await call_next(ctx)
        validate_client_request(*_CALL, ctx.params)
        params = CallToolRequestParams.model_validate(ctx.params, by_name=False)
        result = await self.call_tool(ctx, params)
        if not isinstance(result, dict):
            result = result.model_dump(by_alias=True, mode="json", exclude_none=True)
        meta = {**result.get("_meta", {}), SERVER_INFO_META_KEY: self.server_info}
        return {**result, "_meta": meta}
