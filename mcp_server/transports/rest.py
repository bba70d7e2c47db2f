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
from mcp_server.services import Services
from mcp_server.settings import ServerSettings
from mcp_server.sources.configuration import source_type
from mcp_server.tools.call import Envelope
from mcp_server.tools.catalog import Tool
from shared import __version__
from shared.models import FileModel, complaints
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
        return JSONResponse({"tools": [tool.definition.name for tool in found]})

    async def call(request: Request, caller: Caller) -> Response:
        body = await read_body(request, max_bytes=services.settings.max_body_bytes)
        try:
            asked = _Call.model_validate_json(body.removeprefix(BOM_UTF8))
        except ValidationError as error:
            message = "Send {tool, input, context}. " + "; ".join(complaints(error)[:5])
            raise CallError(ErrorCode.INVALID_ARGUMENTS, message) from None
        result = await gate.call(caller, asked.tool, asked.input, Envelope(**dict(asked.context)))
        if result["outcome"] == "step_required":
            details = {key: part for key, part in result.items() if key in ("next", CORRELATION_ID)}
            raise CallError(ErrorCode.STEP_REQUIRED, result["message"], details)
        return JSONResponse({"output": result})

    return [
        Route("/tools", for_callers(services.authenticator, tools)),
        Route("/call", for_callers(services.authenticator, call), methods=["POST"]),
    ]


def _journey_order(tool: Tool) -> tuple[str, int]:
    return tool.pack, tool.definition.journey.step if tool.definition.journey else 0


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
    async def runtime(_: Request, caller: Caller) -> Response:
        tenants = [_adapters(tenant, services.settings) for tenant in caller.tenants.values()]
        stores = {"database": "postgres", "queue": "redis"}
        return JSONResponse({"version": __version__, **stores, "tenants": tenants})

    async def public_keys(request: Request) -> Response:
        tenant = await services.store.tenants.get(clean(request.path_params["tenant_id"]))
        if tenant and (keys := await services.apis.public_keys(tenant))["keys"]:
            return JSONResponse(keys, headers={"Cache-Control": "max-age=300"})
        return error_response(404, "NOT_FOUND", "No source of such a tenant has `jwt`.")

    return [
        Route("/api/runtime", for_callers(services.authenticator, runtime)),
        Route("/.well-known/jwks/{tenant_id}", refusals_as_json(public_keys)),
    ]


def _adapters(tenant: Tenant, settings: ServerSettings) -> dict[str, object]:
    model = resolve_model(tenant, settings)
    ear, voice = resolve_transcriber(tenant, settings), resolve_voice(tenant, settings)
    return {
        "tenantId": tenant.tenant_id,
        "channels": ["mcp", "whatsapp"] if tenant.phone_number_id else ["mcp"],
        "sources": {pack: source_type(tenant, pack, settings) for pack in tenant.packs},
        "mode": resolve_mode(tenant, settings, channel="whatsapp"),
        "llm": {"provider": "openai-compatible", "model": model.name} if model else None,
        "speechToText": {"provider": "openai-compatible", "model": ear.model} if ear else None,
        "textToSpeech": {"provider": voice.provider, "model": voice.model} if voice else None,
    }
