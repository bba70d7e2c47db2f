"""The gate as an MCP server."""

import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Any

import mcp_types
from mcp import MCPError
from mcp.server import Server, ServerRequestContext
from mcp.server.context import CallNext, HandlerResult
from mcp.server.session import ServerSession
from pydantic_core import to_json

from mcp_server import whoami
from mcp_server.auth.callers import Caller
from mcp_server.gate import Gate
from mcp_server.tools.call import BARE, Envelope, Result
from mcp_server.tools.catalog import Tool
from mcp_server.tools.prompts import Offerings
from mcp_server.transports.shortcut import Shortcut, ToolResult
from shared import __version__
from shared.process.tracing import is_tracing
from shared.wire import CONFIRMATION_ID, MARKDOWN, TOOLS_DIGEST_KEY, WHOAMI, CallError, ErrorCode

Context = ServerRequestContext[Any, Any]
CallerOf = Callable[[Context], Awaitable[Caller]]

# Outside -32768 to -32000, which belong to JSON-RPC and MCP. The SDKs read -32001 as a timeout.
REFUSED = -31000


def build_server(gate: Gate, caller_of: CallerOf) -> Server[Any]:
    """Lists keep the SDK's cache hints, private and stale at once: each is one caller's."""
    handlers = _Handlers(gate, caller_of)
    server: Server[Any] = Server(
        "guarita",
        title="Guarita",
        version=__version__,
        on_list_tools=handlers.list_tools,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=_list_no_templates,
        on_read_resource=handlers.read_resource,
        # Without this the SDK lists every tool on each call, to check headers that no tool uses.
        get_tool_input_schema=lambda _: None,
    )
    server.add_request_handler("tools/call", mcp_types.CallToolRequestParams, handlers.call_tool)
    if not is_tracing():
        # The SDK's own, which only carries a caller's span to ours.
        server.middleware.clear()
    server.middleware += [Shortcut(handlers.call_tool, server.server_info_stamp), handlers.greet]
    return server


@dataclass(frozen=True)
class _Handlers:
    gate: Gate
    caller_of: CallerOf

    async def greet(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        if ctx.method not in ("initialize", "server/discover"):
            return await call_next(ctx)
        if ctx.method == "initialize" and isinstance(ctx.params, dict):
            # People who try a server by hand leave it out. In place, as the SDK reads it twice.
            ctx.params.setdefault("clientInfo", {"name": "unknown", "version": "0"})
        instructions = (await self._offerings(ctx)).instructions()
        result = await call_next(ctx)
        return {**result, "instructions": instructions} if isinstance(result, dict) else result

    async def list_tools(self, ctx: Context, _: object) -> mcp_types.ListToolsResult:
        tools = await self.gate.tools_for(await self.caller_of(ctx))
        listings = [*(tool.listing for tool in tools), whoami.LISTING]
        return mcp_types.ListToolsResult(tools=listings, _meta=_digest_of(tools))

    async def call_tool(self, ctx: Context, params: mcp_types.CallToolRequestParams) -> ToolResult:
        caller, arguments = await self.caller_of(ctx), params.arguments or {}
        elicits = caller.kind == "person" and can_elicit(ctx.session)
        answer = answer_in(params) if elicits else None
        try:
            while True:
                accepted = answer.confirmation_id if answer else None
                envelope = Envelope(elicits=True, elicited=accepted) if elicits else BARE
                result = await self.gate.call(caller, params.name, arguments, envelope)
                if params.name == WHOAMI:
                    return _result(result, meta=_digest_of(await self.gate.tools_for(caller)))
                if not (elicits and CONFIRMATION_ID in result):
                    return _result(result)
                if answer and not accepted:
                    return _result(declined(result))
                if is_modern(ctx.session):
                    return ask_confirmation(result)
                answer = await elicit_now(ctx.session, result)
        except CallError as error:
            if error.code is ErrorCode.UNKNOWN_TOOL:
                raise MCPError(mcp_types.INVALID_PARAMS, error.message, error.to_wire()) from error
            return _result(error.to_wire(), is_error=True)

    async def list_prompts(self, ctx: Context, _: object) -> mcp_types.ListPromptsResult:
        return (await self._offerings(ctx)).list_prompts()

    async def get_prompt(
        self, ctx: Context, params: mcp_types.GetPromptRequestParams
    ) -> mcp_types.GetPromptResult:
        return (await self._offerings(ctx)).get_prompt(params.name, params.arguments or {})

    async def list_resources(self, ctx: Context, _: object) -> mcp_types.ListResourcesResult:
        return (await self._offerings(ctx)).list_resources()

    async def read_resource(
        self, ctx: Context, params: mcp_types.ReadResourceRequestParams
    ) -> mcp_types.ReadResourceResult:
        return (await self._offerings(ctx)).read_resource(params.uri)

    async def _offerings(self, ctx: Context) -> Offerings:
        tools = await self.gate.tools_for(await self.caller_of(ctx))
        return Offerings(self.gate.catalog.manifests, tools)


async def _list_no_templates(_: Context, __: object) -> mcp_types.ListResourceTemplatesResult:
    return mcp_types.ListResourceTemplatesResult(resource_templates=[])


def _digest_of(tools: list[Tool]) -> dict[str, Any]:
    return {TOOLS_DIGEST_KEY: hashlib.sha256(b"".join(tool.digest for tool in tools)).hexdigest()}


def _result(
    content: dict[str, Any], *, is_error: bool = False, meta: dict[str, Any] | None = None
) -> dict[str, Any]:
    """A `CallToolResult`, as it goes on the wire."""
    text = content[MARKDOWN] if MARKDOWN in content else to_json(content).decode()
    blocks = [{"type": "text", "text": text}]
    result = {"resultType": "complete", "content": blocks, "isError": is_error}
    # Beside structured content, some clients would not show Markdown to their model.
    if MARKDOWN not in content:
        result["structuredContent"] = content
    return {**result, "_meta": meta} if meta else result


_FIRST_MODERN = "2026-07-28"
_QUESTION = "confirmation"
_ACCEPT = "aceito"
_FORM = {
    "type": "object",
    "properties": {_ACCEPT: {"type": "boolean", "title": "Aceito estes termos"}},
    "required": [_ACCEPT],
}


@dataclass(frozen=True)
class Answer:
    confirmation_id: str | None
    """`None` unless the user accepted."""


def is_modern(session: ServerSession) -> bool:
    return session.protocol_version >= _FIRST_MODERN


def can_elicit(session: ServerSession) -> bool:
    """An older client can be asked only over stdio: stateless HTTP has no way back to it."""
    offered = session.client_capabilities.elicitation if session.client_capabilities else None
    has_forms = offered is not None and (offered.form is not None or offered.url is None)
    return has_forms and (is_modern(session) or session.can_send_request)


def ask_confirmation(result: Result) -> mcp_types.InputRequiredResult:
    """The client repeats the call with the answer. The id is no use to any other caller."""
    form = mcp_types.ElicitRequestFormParams(message=result["terms"], requested_schema=_FORM)
    return mcp_types.InputRequiredResult(
        input_requests={_QUESTION: mcp_types.ElicitRequest(params=form)},
        request_state=result[CONFIRMATION_ID],
    )


def answer_in(params: mcp_types.CallToolRequestParams) -> Answer | None:
    response = (params.input_responses or {}).get(_QUESTION)
    if not isinstance(response, mcp_types.ElicitResult):
        return None
    return _answer(response, params.request_state)


async def elicit_now(session: ServerSession, result: Result) -> Answer:
    return _answer(await session.elicit_form(result["terms"], _FORM), result[CONFIRMATION_ID])


def declined(result: Result) -> Result:
    kept = {key: value for key, value in result.items() if key not in (CONFIRMATION_ID, "next")}
    return kept | {"message": "A pessoa não aceitou os termos. Nada foi feito."}


def _answer(response: mcp_types.ElicitResult, confirmation_id: str | None) -> Answer:
    is_yes = response.action == "accept" and (response.content or {}).get(_ACCEPT) is True
    return Answer(confirmation_id if is_yes else None)
