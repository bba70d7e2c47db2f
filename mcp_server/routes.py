"""What the server says about itself over HTTP: its adapters and its tenants' public keys."""

from collections.abc import Awaitable, Callable

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mcp_server.callers import Caller, RefusedError
from mcp_server.door import Door
from mcp_server.services import Services
from mcp_server.settings import ServerSettings
from mcp_server.source_rules import source_type
from shared import __version__
from shared.tenants.llm import resolve_mode, resolve_model
from shared.tenants.speech import resolve_transcriber, resolve_voice
from shared.tenants.tenant import Tenant
from shared.text.words import clean
from shared.web.requests import Endpoint, Routes, error_response, refusals_as_json, token_in


def for_callers(door: Door, endpoint: Callable[[Request, Caller], Awaitable[Response]]) -> Endpoint:
    async def admit(request: Request) -> Response:
        try:
            caller = await door.admit(token_in(request.headers))
        except RefusedError as refusal:
            return door.turn_away(refusal, refusal.to_wire(), request)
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
        Route("/api/runtime", for_callers(services.door, runtime)),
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
