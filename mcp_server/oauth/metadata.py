"""The two documents from which a client learns how to sign in, and the 401 that leads to them."""

from mcp.server.auth.json_response import PydanticJSONResponse
from mcp.shared.auth import OAuthMetadata, ProtectedResourceMetadata
from starlette.requests import HTTPConnection, Request
from starlette.responses import Response

from mcp_server.oauth.addresses import (
    MCP_PATH,
    PREFIX,
    RESOURCE_METADATA_PATH,
    find_issuer,
    issuer_of,
)
from mcp_server.oauth.key_sets import ALGORITHMS
from mcp_server.oauth.settings import OAuthSettings
from shared.web.requests import token_in

SCOPE = "mcp"
"""The only one. What a token opens is its person's profile, and not something a client asks for."""

GRANT_TYPES = ["authorization_code", "refresh_token"]
AUTH_METHODS = ["none", "client_secret_basic", "client_secret_post", "private_key_jwt"]


def challenge(request: HTTPConnection, settings: OAuthSettings) -> str:
    """The `WWW-Authenticate` of a 401."""
    parts = ['realm="guarita"']
    if token_in(request.headers):
        parts.append('error="invalid_token"')
    if issuer := find_issuer(request, settings):
        url = issuer + RESOURCE_METADATA_PATH + _as_typed(request.scope["path"])
        parts += [f'resource_metadata="{url}"', f'scope="{SCOPE}"']
    return f"Bearer {', '.join(parts)}"


async def describe_resource(settings: OAuthSettings, request: Request) -> Response:
    issuer = issuer_of(request, settings)
    document = {
        "resource": issuer + _as_typed(request.scope["path"]),
        "resource_name": "Guarita",
        "authorization_servers": [issuer],
        "scopes_supported": [SCOPE],
    }
    return PydanticJSONResponse(ProtectedResourceMetadata.model_validate(document))


async def describe_server(settings: OAuthSettings, request: Request) -> Response:
    issuer = issuer_of(request, settings)
    document = {
        "issuer": issuer,
        "authorization_endpoint": f"{issuer}{PREFIX}/authorize",
        "token_endpoint": f"{issuer}{PREFIX}/token",
        "revocation_endpoint": f"{issuer}{PREFIX}/revoke",
        "scopes_supported": [SCOPE, "offline_access"],
        "response_types_supported": ["code"],
        "response_modes_supported": ["query"],
        "grant_types_supported": GRANT_TYPES,
        "code_challenge_methods_supported": ["S256"],
        "token_endpoint_auth_methods_supported": AUTH_METHODS,
        "token_endpoint_auth_signing_alg_values_supported": ALGORITHMS,
        "revocation_endpoint_auth_methods_supported": AUTH_METHODS,
        "revocation_endpoint_auth_signing_alg_values_supported": ALGORITHMS,
        "ui_locales_supported": ["pt-BR"],
        "authorization_response_iss_parameter_supported": True,
        "client_id_metadata_document_supported": settings.oauth_client_documents != "off",
    }
    if settings.oauth_dynamic_registration:
        document["registration_endpoint"] = f"{issuer}{PREFIX}/register"
    return PydanticJSONResponse(OAuthMetadata.model_validate(document))


def _as_typed(path: str) -> str:
    """claude.ai wants the resource to be the very address that was pasted, last slash included."""
    return f"{MCP_PATH}/" if path.endswith(f"{MCP_PATH}/") else MCP_PATH
