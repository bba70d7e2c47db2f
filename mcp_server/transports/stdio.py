"""MCP over stdin and stdout, for one credential or for one pack."""

import asyncio
from collections.abc import Sequence

import anyio
import mcp_types
from mcp import MCPError
from mcp.server.stdio import stdio_server
from mcp.shared.message import SessionMessage

from mcp_server.auth.callers import Caller, RefusedError
from mcp_server.gate import Gate
from mcp_server.kinds.registry import load_catalog
from mcp_server.services import open_services
from mcp_server.settings import ServerSettings
from mcp_server.transports.mcp import REFUSED, CallerOf, Context, build_server
from mcp_server.transports.standalone import open_local_gate
from shared.errors import SetupError
from shared.wire import ErrorCode

_LAST_ANSWERS_SECONDS = 30


async def serve_credential(settings: ServerSettings, token: str) -> None:
    """The token is checked at each request, so revoking it cuts off a running client too."""
    async with open_services(settings, load_catalog(settings)) as services:

        async def caller_of(_: Context) -> Caller:
            try:
                return await services.authenticator.admit(token)
            except RefusedError as refusal:
                raise MCPError(REFUSED, refusal.message, refusal.to_wire()) from refusal

        try:
            await services.authenticator.admit(token)
        except RefusedError as refusal:
            reason = refusal.message
            if refusal.code is ErrorCode.UNAUTHENTICATED:
                reason = "It is no working credential of this database."
            raise SetupError(f"GUARITA_TOKEN was refused. {reason}") from None
        await _serve(services.gate, caller_of)


async def serve_pack(
    settings: ServerSettings, pack: str, *, sample: bool, branches: Sequence[str]
) -> None:
    async with open_local_gate(settings, pack, sample=sample, branches=branches) as (gate, user):

        async def caller_of(_: Context) -> Caller:
            return user.caller()

        await _serve(gate, caller_of)


async def _serve(gate: Gate, caller_of: CallerOf) -> None:
    """The SDK drops the requests in hand when stdin ends, as it does at once for piped lines.
    So its input is held open until they have been answered."""
    server = build_server(gate, caller_of)
    unanswered: set[mcp_types.RequestId | None] = set()
    to_server, incoming = anyio.create_memory_object_stream[SessionMessage | Exception]()
    outgoing, from_server = anyio.create_memory_object_stream[SessionMessage]()

    async with stdio_server() as (stdin, stdout), asyncio.TaskGroup() as tasks:

        async def relay_requests() -> None:
            async with to_server, stdin:
                async for item in stdin:
                    match getattr(item, "message", None):
                        case mcp_types.JSONRPCRequest(id=request_id):
                            unanswered.add(request_id)
                        case mcp_types.JSONRPCNotification(
                            method="notifications/cancelled", params={"requestId": request_id}
                        ):
                            unanswered.discard(request_id)
                    await to_server.send(item)
                with anyio.move_on_after(_LAST_ANSWERS_SECONDS):
                    while unanswered:  # noqa: ASYNC110 - once, on the way out
                        await asyncio.sleep(0.01)

        async def relay_answers() -> None:
            async with stdout, from_server:
                async for item in from_server:
                    await stdout.send(item)
                    if isinstance(item.message, mcp_types.JSONRPCResponse | mcp_types.JSONRPCError):
                        unanswered.discard(item.message.id)

        tasks.create_task(relay_requests())
        tasks.create_task(relay_answers())
        async with outgoing, gate.catalog.watching():
            await server.run(incoming, outgoing, server.create_initialization_options())
