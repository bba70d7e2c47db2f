"""The server's HTTP routes."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.metadata import version
from urllib.parse import urlsplit

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from mcp_server.callers import Caller, RefusedError
from mcp_server.door import Door
from mcp_server.protocol import Context, build_server
from mcp_server.services import Services
from mcp_server.settings import ServerSettings
from mcp_server.source_rules import source_type
from shared.orchestration import resolve_mode, resolve_model
from shared.speech_providers import resolve_transcriber, resolve_voice
from shared.tenants import Tenant
from shared.web import Routes, token_in

_CALLER = "guarita.caller"
_REFUSED = -32001


@asynccontextmanager
async def open_routes(services: Services) -> AsyncIterator[Routes]:
    gate, door = services.gate, services.door
    manager = StreamableHTTPSessionManager(
        build_server(gate, _caller_of),
        stateless=True,
        json_response=True,
        security_settings=_known_addresses(gate.settings),
        max_request_body_size=gate.settings.max_body_bytes,
    )
    endpoint = _McpEndpoint(door, manager)

    async def runtime(request: Request) -> Response:
        try:
            caller = await door.admit(token_in(request.headers))
        except RefusedError as refusal:
            return door.turn_away(refusal, refusal.to_wire())
        tenants = [_adapters(tenant, gate.settings) for tenant in caller.tenants.values()]
        stores = {"database": "postgres", "queue": "redis"}
        return JSONResponse({"version": version("guarita"), **stores, "tenants": tenants})

    async with manager.run():
        # Two routes and no mount: clients do not follow a redirect from one spelling to the other.
        yield [Route("/mcp", endpoint), Route("/mcp/", endpoint), Route("/api/runtime", runtime)]


@dataclass(frozen=True)
class _McpEndpoint:
    door: Door
    manager: StreamableHTTPSessionManager

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        try:
            scope[_CALLER] = await self.door.admit(token_in(Headers(scope=scope)))
        except RefusedError as refusal:
            # As a JSON-RPC error, which is the only body that SDK clients show.
            error = {"code": _REFUSED, "message": refusal.message, "data": refusal.to_wire()}
            response = self.door.turn_away(refusal, {"jsonrpc": "2.0", "id": None, "error": error})
            await response(scope, receive, send)
        else:
            await self.manager.handle_request(scope, receive, send)


def _caller_of(ctx: Context) -> Caller:
    request: Request = ctx.request  # type: ignore[assignment]  # Always set over HTTP.
    caller: Caller = request.scope[_CALLER]
    return caller


def _known_addresses(settings: ServerSettings) -> TransportSecuritySettings:
    """The names that this server goes by. Any other Host or Origin may be DNS rebinding."""
    urls = filter(None, [settings.public_url, settings.mcp_server_url])
    names = {
        "localhost",
        "127.0.0.1",
        "::1",
        settings.guarita_host,
        *(urlsplit(u).hostname for u in urls),
    }
    hosts = [
        (f"[{name}]" if ":" in name else name) + port
        for name in filter(None, names)
        for port in ("", ":*")
    ]
    origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)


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
