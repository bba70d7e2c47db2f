"""The routes of the OAuth 2.1 authorization server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from mcp.server.auth.routes import cors_middleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from mcp_server.auth.oauth.addresses import MCP_PATH, PREFIX, RESOURCE_METADATA_PATH
from mcp_server.auth.oauth.errors import OAuthError
from mcp_server.oauth.exchange import Exchange
from mcp_server.oauth.metadata import describe_resource, describe_server
from mcp_server.oauth.pages import AuthorizePages
from mcp_server.oauth.registration import Registry
from mcp_server.services import Services
from shared.pages.site import Site
from shared.web.requests import Endpoint, Routes


@asynccontextmanager
async def open_oauth(services: Services) -> AsyncIterator[Routes]:
    settings = services.settings
    registry = Registry(services)
    exchange = Exchange(services)
    templates = Path(__file__).with_name("templates")
    site = Site(services.store, settings, prefix=PREFIX, templates=templates)
    pages = AuthorizePages(services, registry)
    yield [
        *(
            _api("GET", RESOURCE_METADATA_PATH + path, partial(describe_resource, settings))
            for path in ("", MCP_PATH, f"{MCP_PATH}/")
        ),
        _api("GET", "/.well-known/oauth-authorization-server", partial(describe_server, settings)),
        _api("POST", f"{PREFIX}/register", registry.register),
        _api("POST", f"{PREFIX}/token", exchange.token),
        _api("POST", f"{PREFIX}/revoke", exchange.revoke),
        site.public("/authorize", pages.authorize, methods=["GET", "POST"]),
        site.assets,
    ]


def _api(method: str, path: str, endpoint: Endpoint) -> Route:
    """Open to clients that run in a browser, since none of these reads a cookie."""

    async def answer(request: Request) -> Response:
        try:
            response = await endpoint(request)
        except OAuthError as error:
            response = JSONResponse(error.to_wire(), error.status, error.headers)
        response.headers.update({"Cache-Control": "no-store", "Pragma": "no-cache"})
        return response

    methods = [method, "OPTIONS"]
    return Route(path, cors_middleware(answer, methods), methods=methods)
