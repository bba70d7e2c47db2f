"""The gate as an MCP server."""

import hashlib
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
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
from mcp_server.subscriptions.listing import SUBSCRIPTION_LISTINGS
from mcp_server.subscriptions.tools import may_subscribe
from mcp_server.tools.call import CallContext
from mcp_server.tools.prompts import Offerings
from mcp_server.tools.results import Confirmation, Markdown, Result, database_unavailable
from mcp_server.tools.tool import Tool
from shared import __version__
from shared.errors import DatabaseUnavailableError
from shared.process.tracing import is_tracing
from shared.wire import SPREADSHEET_KEY, TOOLS_DIGEST_KEY, WHOAMI, CallError, ErrorCode

Context = ServerRequestContext[Any, Any]
CallerOf = Callable[[Context], Awaitable[Caller]]
ToolReply = mcp_types.CallToolResult | mcp_types.InputRequiredResult

# Outside -32768 to -32000, which belong to JSON-RPC and MCP. The SDKs read -32001 as a timeout.
REFUSED = -31000

_FIRST_WITH_INPUT_REQUESTS = "2026-07-28"
_QUESTION = "confirmation"
_ACCEPT = "aceito"
_FORM = {
    "type": "object",
    "properties": {_ACCEPT: {"type": "boolean", "title": "Aceito estes termos"}},
    "required": [_ACCEPT],
}
_SUBSCRIPTIONS_DIGEST = hashlib.sha256(to_json(SUBSCRIPTION_LISTINGS)).digest()
_DECLINED = "A pessoa não aceitou os termos. Nada foi feito."


def build_server(gate: Gate, caller_of: CallerOf) -> Server[Any]:
    """Lists keep the SDK's cache hints, private and stale at once: each is one caller's."""
    handlers = _Handlers(gate, caller_of)
    server: Server[Any] = Server(
        "guarita",
        title="Guarita",
        version=__version__,
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_prompts=handlers.list_prompts,
        on_get_prompt=handlers.get_prompt,
        on_list_resources=handlers.list_resources,
        on_list_resource_templates=_list_no_templates,
        on_read_resource=handlers.read_resource,
        # Without this the SDK lists every tool on each call, to check headers that no tool uses.
        get_tool_input_schema=lambda _: None,
    )
    if not is_tracing():
        # The SDK's own, which only carries a caller's span to ours.
        server.middleware.clear()
    server.middleware.append(_name_outage)
    server.middleware.append(handlers.add_instructions)
    return server


async def _name_outage(ctx: Context, call_next: CallNext) -> HandlerResult:
    """The SDK would report it as a bug, which no client tries again."""
    try:
        return await call_next(ctx)
    except DatabaseUnavailableError as error:
        outage = database_unavailable()
        raise MCPError(mcp_types.INTERNAL_ERROR, outage.message, outage.to_wire()) from error


@dataclass(frozen=True)
class _Handlers:
    gate: Gate
    caller_of: CallerOf

    async def add_instructions(self, ctx: Context, call_next: CallNext) -> HandlerResult:
        """A middleware, since the SDK's own instructions are the same for every caller."""
        if ctx.method not in ("initialize", "server/discover"):
            return await call_next(ctx)
        if ctx.method == "initialize" and isinstance(ctx.params, dict):
            # People who try a server by hand leave it out. In place, as the SDK reads it twice.
            ctx.params.setdefault("clientInfo", {"name": "unknown", "version": "0"})
        offerings = await self._offerings(ctx)
        result = await call_next(ctx)
        if isinstance(result, dict):
            return {**result, "instructions": offerings.instructions()}
        return result

    async def list_tools(self, ctx: Context, _: object) -> mcp_types.ListToolsResult:
        caller = await self.caller_of(ctx)
        tools = await self.gate.tools_for(caller)
        listings = [tool.listing for tool in tools]
        if may_subscribe(caller):
            listings += SUBSCRIPTION_LISTINGS
        listings.append(whoami.LISTING)
        return mcp_types.ListToolsResult(tools=listings, _meta=_digest_of(caller, tools))

    async def call_tool(self, ctx: Context, params: mcp_types.CallToolRequestParams) -> ToolReply:
        caller = await self.caller_of(ctx)
        arguments = params.arguments or {}
        try:
            if params.name == WHOAMI:
                result = await self.gate.call(caller, WHOAMI, arguments)
                return _reply(result, meta=_digest_of(caller, await self.gate.tools_for(caller)))
            if caller.kind == "person" and _can_elicit(ctx.session):
                return await self._call_eliciting(ctx.session, caller, params)
            if _is_for_a_spreadsheet(caller, params):
                context = CallContext(for_spreadsheet=True)
                result = await self.gate.call(caller, params.name, arguments, context)
                # As text alone: the SDK would copy structured content several times, at each end.
                text = mcp_types.TextContent(text=to_json(result.to_wire()).decode())
                return mcp_types.CallToolResult(content=[text])
            return _reply(await self.gate.call(caller, params.name, arguments))
        except CallError as error:
            if error.code is ErrorCode.UNKNOWN_TOOL:
                raise MCPError(mcp_types.INVALID_PARAMS, error.message, error.to_wire()) from error
            return _structured(error.to_wire(), is_error=True)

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

    async def _call_eliciting(
        self, session: ServerSession, caller: Caller, params: mcp_types.CallToolRequestParams
    ) -> ToolReply:
        """The client puts a tool's terms to its user, out of the model's reach."""
        response = (params.input_responses or {}).get(_QUESTION)
        answer = response if isinstance(response, mcp_types.ElicitResult) else None
        answered_id = params.request_state
        while True:
            accepted_id = answered_id if answer and _is_yes(answer) else None
            context = CallContext(elicits=True, elicited=accepted_id)
            result = await self.gate.call(caller, params.name, params.arguments or {}, context)
            if result.confirmation is None:
                return _reply(result)
            if answer and not accepted_id:
                return _reply(_declined(result, result.confirmation))
            if session.protocol_version >= _FIRST_WITH_INPUT_REQUESTS:
                return _input_request(result.confirmation)
            answer = await session.elicit_form(result.confirmation.terms, _FORM)
            answered_id = result.confirmation.id


def _is_for_a_spreadsheet(caller: Caller, params: mcp_types.CallToolRequestParams) -> bool:
    """For a worker, or `guarita chat --pack`. No credential lifts the limits of a call."""
    may_ask = caller.sender is not None or caller.is_local
    return may_ask and (params.meta or {}).get(SPREADSHEET_KEY) is True


async def _list_no_templates(_: Context, __: object) -> mcp_types.ListResourceTemplatesResult:
    return mcp_types.ListResourceTemplatesResult(resource_templates=[])


def _digest_of(caller: Caller, tools: list[Tool]) -> dict[str, Any]:
    digest = hashlib.sha256(b"".join(tool.digest for tool in tools))
    if may_subscribe(caller):
        digest.update(_SUBSCRIPTIONS_DIGEST)
    return {TOOLS_DIGEST_KEY: digest.hexdigest()}


def _reply(result: Result, *, meta: dict[str, Any] | None = None) -> mcp_types.CallToolResult:
    # Beside structured content, some clients would not show Markdown to their model.
    if isinstance(result.data, Markdown):
        return mcp_types.CallToolResult(content=[mcp_types.TextContent(text=result.data.text)])
    return _structured(result.to_wire(), meta=meta)


def _structured(
    content: Mapping[str, Any], *, is_error: bool = False, meta: dict[str, Any] | None = None
) -> mcp_types.CallToolResult:
    text = mcp_types.TextContent(text=to_json(content).decode())
    return mcp_types.CallToolResult(
        content=[text], structured_content=content, is_error=is_error, _meta=meta
    )


def _can_elicit(session: ServerSession) -> bool:
    capabilities = session.client_capabilities
    offered = capabilities.elicitation if capabilities else None
    has_forms = offered is not None and (offered.form is not None or offered.url is None)
    # An older client can be asked only over stdio: stateless HTTP has no way back to it.
    is_modern = session.protocol_version >= _FIRST_WITH_INPUT_REQUESTS
    return has_forms and (is_modern or session.can_send_request)


def _input_request(confirmation: Confirmation) -> mcp_types.InputRequiredResult:
    """The client repeats the call with the answer. The id is no use to any other caller."""
    form = mcp_types.ElicitRequestFormParams(message=confirmation.terms, requested_schema=_FORM)
    return mcp_types.InputRequiredResult(
        input_requests={_QUESTION: mcp_types.ElicitRequest(params=form)},
        request_state=confirmation.id,
    )


def _is_yes(answer: mcp_types.ElicitResult) -> bool:
    return answer.action == "accept" and (answer.content or {}).get(_ACCEPT) is True


def _declined(result: Result, confirmation: Confirmation) -> Result:
    """Says which terms, and gives the model no id with which to try again."""
    about = {**result.about, "terms": confirmation.terms}
    return replace(result, message=_DECLINED, about=about, confirmation=None, next=None)
