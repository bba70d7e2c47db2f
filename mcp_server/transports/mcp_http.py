"""MCP over HTTP: `/mcp` for a credential, and `/public/{tenantId}/mcp` for a published pack."""

from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from urllib.parse import urlsplit

from mcp.server.streamable_http_manager import StreamableHTTPSessionManager
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from mcp_server.auth.authenticate import Authenticator
from mcp_server.auth.callers import Caller, RefusedError
from mcp_server.services import Services
from mcp_server.settings import ServerSettings
from mcp_server.tools.permissions import visitor_of
from mcp_server.tools.results import rate_limited
from mcp_server.transports.mcp import REFUSED, Context, build_server
from shared.text.words import clean
from shared.web.requests import Routes, status_of, token_in
from shared.wire import CallError, ErrorCode

_CALLER = "guarita.caller"
_CURL_DEFAULT = (b"content-type", b"application/x-www-form-urlencoded")


@asynccontextmanager
async def open_mcp(services: Services) -> AsyncIterator[Routes]:
    authenticator = services.authenticator
    manager = StreamableHTTPSessionManager(
        build_server(services.gate, _caller_of),
        stateless=True,
        json_response=True,
        security_settings=_known_addresses(services.settings),
        max_request_body_size=services.settings.max_body_bytes,
    )

    async def admit_credential(request: Request) -> Caller:
        return await authenticator.admit(token_in(request.headers))

    private = _Endpoint(admit_credential, authenticator, manager)
    public = _Endpoint(partial(_admit_visitor, services), authenticator, manager)
    async with manager.run():
        # Two routes each and no mount: clients do not follow a redirect to the other spelling.
        yield [
            Route("/mcp", private),
            Route("/mcp/", private),
            Route("/public/{tenant_id}/mcp", public),
            Route("/public/{tenant_id}/mcp/", public),
        ]


@dataclass(frozen=True)
class _Endpoint:
    admit: Callable[[Request], Awaitable[Caller]]
    authenticator: Authenticator
    manager: StreamableHTTPSessionManager

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        try:
            scope[_CALLER] = await self.admit(request)
        except CallError as refusal:
            response = self._refusal_response(refusal, request)
            await response(scope, receive, send)
            return
        # A browser's form could send this too, but is stopped by its Origin.
        if _CURL_DEFAULT in scope["headers"]:
            MutableHeaders(scope=scope)["content-type"] = "application/json"
        await self.manager.handle_request(scope, receive, send)

    def _refusal_response(self, refusal: CallError, request: Request) -> Response:
        """As a JSON-RPC error, which is the only body that SDK clients show."""
        error = {"code": REFUSED, "message": refusal.message, "data": refusal.to_wire()}
        body = {"jsonrpc": "2.0", "id": None, "error": error}
        if isinstance(refusal, RefusedError):
            return self.authenticator.refusal_response(refusal, body, request)
        return JSONResponse(body, *status_of(refusal))


async def _caller_of(ctx: Context) -> Caller:
    request: Request = ctx.request  # type: ignore[assignment]  # Always set over HTTP.
    caller: Caller = request.scope[_CALLER]
    return caller


def _known_addresses(settings: ServerSettings) -> TransportSecuritySettings:
    """The names that this server goes by. Any other Host or Origin may be DNS rebinding."""
    names = {"localhost", "127.0.0.1", "::1", settings.guarita_host}
    for url in (settings.public_url, settings.mcp_server_url):
        hostname = urlsplit(url).hostname if url else None
        if hostname:
            names.add(hostname)
    hosts = []
    for name in names:
        host = f"[{name}]" if ":" in name else name
        hosts += [host, f"{host}:*"]
    origins = [f"{scheme}://{host}" for scheme in ("http", "https") for host in hosts]
    listed = settings.mcp_allowed_origins.lower().replace(",", " ").split()
    origins += [origin.removesuffix("/") for origin in listed]
    return TransportSecuritySettings(allowed_hosts=hosts, allowed_origins=origins)


async def _admit_visitor(services: Services, request: Request) -> Caller:
    """Someone with no credential, to the packs that a tenant has published."""
    limit = services.settings.public_calls_per_minute
    address = request.client.host if request.client else None
    wait_seconds = await services.rate_limits.seconds_to_wait(
        f"visitor:{address}", per_minute=limit
    )
    if wait_seconds:
        raise rate_limited(f"Over {limit} requests a minute.", wait_seconds)
    tenant = await services.store.tenants.get(clean(request.path_params["tenant_id"]))
    visitor = visitor_of(services.catalog.manifests, tenant) if tenant and tenant.active else None
    if visitor is None:
        raise CallError(ErrorCode.NOT_FOUND, "Nothing is published at this address.")
    return visitor
