"""JSON over HTTP for a program that does not speak MCP: `/tools`, `/call` and about the server."""

from codecs import BOM_UTF8
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from pydantic import Field, StringConstraints, ValidationError
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mcp_server.auth.authenticate import Authenticator
from mcp_server.auth.callers import Caller, RefusedError
from mcp_server.call_state.records import StoredRecords
from mcp_server.kinds.http.api.client import Apis
from mcp_server.kinds.http.api.signing import Signing
from mcp_server.services import Services
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.subscriptions.tools import may_subscribe
from mcp_server.tools.call import CallContext
from mcp_server.tools.results import Result
from mcp_server.tools.tool import Tool
from shared import __version__
from shared.models import FileModel, complaints
from shared.subscriptions.wire import SUBSCRIPTION_TOOLS
from shared.tenants.llm import resolve_mode, resolve_model
from shared.tenants.speech import resolve_transcriber, resolve_voice
from shared.tenants.tenant import Tenant
from shared.text.words import clean
from shared.web.requests import (
    Endpoint,
    Routes,
    error_response,
    read_body,
    refusals_as_json,
    token_in,
)
from shared.wire import CORRELATION_ID, CallError, ErrorCode

_Label = Annotated[str, StringConstraints(max_length=128, pattern=r"^[^\x00]*$")]


class _Context(FileModel):
    tenant_id: _Label | None = None
    correlation_id: _Label | None = None
    channel: _Label | None = None
    subject: _Label | None = None


class _Call(FileModel):
    tool: str
    input: dict[str, Any] = Field(default_factory=dict)
    context: _Context = _Context()


def call_routes(services: Services) -> Routes:
    gate = services.gate

    async def tools(_: Request, caller: Caller) -> Response:
        found = sorted(await gate.tools_for(caller), key=_journey_order)
        names = [tool.definition.name for tool in found]
        if may_subscribe(caller):
            names += SUBSCRIPTION_TOOLS
        return JSONResponse({"tools": names})

    async def call(request: Request, caller: Caller) -> Response:
        body = await read_body(request, max_bytes=services.settings.max_body_bytes)
        try:
            asked = _Call.model_validate_json(body.removeprefix(BOM_UTF8))
        except ValidationError as error:
            message = "Send {tool, input, context}. " + "; ".join(complaints(error)[:5])
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message) from None
        context = CallContext(**dict(asked.context))
        result = await gate.call(caller, asked.tool, asked.input, context)
        if result.outcome == "step_required":
            raise _step_required(result)
        return JSONResponse({"output": result.to_wire()})

    return [
        Route("/tools", for_callers(services.authenticator, tools)),
        Route("/call", for_callers(services.authenticator, call), methods=["POST"]),
    ]


def _journey_order(tool: Tool) -> tuple[str, int]:
    journey = tool.signature.journey
    return tool.pack, journey.step if journey else 0


def _step_required(result: Result) -> CallError:
    """MCP clients get it as a success, since some lock a server out after a few errors."""
    wire = result.to_wire()
    details = {key: wire[key] for key in (CORRELATION_ID, "next") if key in wire}
    return CallError(ErrorCode.STEP_REQUIRED, wire["message"], details)


def for_callers(
    authenticator: Authenticator, endpoint: Callable[[Request, Caller], Awaitable[Response]]
) -> Endpoint:
    async def admit(request: Request) -> Response:
        try:
            caller = await authenticator.admit(token_in(request.headers))
        except RefusedError as refusal:
            return authenticator.refusal_response(refusal, refusal.to_wire(), request)
        return await endpoint(request, caller)

    return refusals_as_json(admit)


def about_routes(services: Services) -> Routes:
    # Asked only for keys, so it never connects to anything.
    signing = Signing(StoredRecords(services.store))
    apis = Apis(services.catalog.manifests, services.settings, signing)

    async def runtime(_: Request, caller: Caller) -> Response:
        tenants = [_adapters(tenant, services.settings) for tenant in caller.tenants.values()]
        stores = {"database": "postgres", "queue": "redis"}
        return JSONResponse({"version": __version__, **stores, "tenants": tenants})

    async def public_keys(request: Request) -> Response:
        tenant = await services.store.tenants.get(clean(request.path_params["tenant_id"]))
        keys = await apis.public_keys(tenant) if tenant else None
        if keys and keys["keys"]:
            return JSONResponse(keys, headers={"Cache-Control": "max-age=300"})
        return error_response(404, "NOT_FOUND", "No source of such a tenant has `jwt`.")

    return [
        Route("/api/runtime", for_callers(services.authenticator, runtime)),
        Route("/.well-known/jwks/{tenant_id}", refusals_as_json(public_keys)),
    ]


def _adapters(tenant: Tenant, settings: ServerSettings) -> dict[str, object]:
    model = resolve_model(tenant, settings)
    stt = resolve_transcriber(tenant, settings)
    voice = resolve_voice(tenant, settings)
    return {
        "tenantId": tenant.tenant_id,
        "channels": ["mcp", "whatsapp"] if tenant.phone_number_id else ["mcp"],
        "sources": {pack: source_type(tenant, pack, settings) for pack in tenant.packs},
        "mode": resolve_mode(tenant, settings, channel="whatsapp"),
        "llm": {"provider": "openai-compatible", "model": model.name} if model else None,
        "speechToText": {"provider": "openai-compatible", "model": stt.model} if stt else None,
        "textToSpeech": {"provider": voice.provider, "model": voice.model} if voice else None,
    }
